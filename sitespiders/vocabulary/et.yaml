# Estonian. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [hind]
former_price: [tavahind, enne]
saving: [säästad]
shipping: [saatekulu]
free: [tasuta]
before_tax: [km-ta]

# Quantities
units:
  piece: [tk]

# Spreadsheets
price_list_headings:
  name: [nimetus, toode, toote nimi]
  price: [müügihind]
  sale_price: [soodushind]
  cost: [ostuhind, omahind]
  min_price: [miinimumhind]
  max_price: [maksimumhind]
  currency: [valuuta]
total_row: [kokku]

# Product pages
add_to_cart: [lisa (ostu)korvi]
buy: [osta (kohe) <end>]
notify_me: [teavita mind]
price_on_request: [küsi hinda]
plain_price_label: [ainult]
reduced_from: [enne]
reduced_to: [nüüd]
prices_are_in: [hinnad on]
suggestions_heading: [(sarnased|seotud) tooted]
listing_control: [sorteeri*, järjesta]
results_counted: [toodet]
sku_label: [tootekood]
gtin_label: [(ribakood|triipkood)]
mpn_label: [tootja kood]
brand_label: [kaubamärk, tootja]
size_picker: [suurus]
stock_of_something_else: [kauplus*, suurus*]
stock_of_the_product: [e-poes (läbi müüdud|otsas)]
apology: [kahjuks]

# Pages that hold no offers
no_results: [(tulemusi|tooteid) ei leitud]
page_not_found: [lehte ei leitud]
out_of_order: [hooldustööd]
bot_wall_title: [juurdepääs keelatud]
bot_wall: [ei ole robot]

# Stock and condition
in_stock: [laos olemas, on laos, saadaval]
out_of_stock: [(pole|ei ole) (*) (saadaval|laos), läbi müüdud, laost otsas]
in_the_future: [peagi]
condition_new: [uus]
condition_used: [kasutatud, nagu uus]
condition_refurbished: [taastatud]
condition_lookalike: [taastatud]
