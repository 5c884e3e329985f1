# Czech. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [cena]
multiples: {thousand: [tis]}
starting_from: [od]
current_price: [nyní, akční]
former_price: [původn*, běžná, předtím, dříve, před slevou]
saving: [ušetříte, sleva, úspora]
unit_price: [(měrná|jednotková) cena]
per: [za]
instalment: [splátky]
instalment_after: [měsíčně]
period: [měs*]
member_price: [klub*]
shipping: [doprava]
free: [zdarma]
tax: [dph]
including: [s]
excluding: [bez]
other_amount: [nad]

# Quantities
each_of: [po]
units:
  piece: [ks, kus(y|ů)]

# Spreadsheets
price_list_headings:
  name: [název (produktu|zboží|), zboží]
  price: [prodejní cena]
  sale_price: [akční cena]
  cost: [nákupní cena]
  min_price: [minimální cena]
  max_price: [maximální cena]
  shipping: [poštovné]
  vat: [sazba dph]
  currency: [měna]
vague_headings:
  name: [popis]
rival_heading: [konkurence]
heading_with_tax: [vč(etně) dph]
query_heading: [dotaz]
quantity_heading: [množství, počet]
total_row: [celkem, součet]

# Product pages
add_to_cart: [(*) do košík*]
buy: [koupit]
notify_me: [hlídat dostupnost]
price_on_request: [cena na (dotaz|vyžádání)]
plain_price_label: [jen, pouze]
reduced_from: [z]
reduced_to: [na]
prices_are_in: [ceny ... v]
suggestions_heading: [podobné, související, alternativ*]
listing_control: [(se)řadit]
results_counted: [produktů, výsledků]
count_lead_in: [nalezeno, zobrazeno]
page_word: [strana, stránka]
sku_label: [k(o|ó)d (produktu|zboží)]
gtin_label: [čárový kód]
mpn_label: [kód výrobce]
brand_label: [značka, výrobce]
size_picker: [velikost]
stock_of_something_else: [prodejn*, velikost*]
stock_of_the_product: [vyprodáno online]
apology: [bohužel, omlouváme se]

# Lists of products
results_heading: [výsledk*]
teasers_heading: [nejprodávanější]
price_condition: [s (*) kód(em)]
next_page: [další]
search_stem: [hleda]

# Pages that hold no offers
no_results: [žádné výsledky, nic jsme nenašli, nebyl* nalezen*]
page_not_found: [nenalezen*]
out_of_order: [(probíhá) údržba]
bot_wall_title: [přístup (odepřen|zamítnut)]
bot_wall: [nejste robot]
wall_title:
  sign in: [<start> (přihlášení|přihlásit se) <end>]
  postcode: [zadejte psč]
wall_demand:
  sign in: [pro zobrazení ... přihla*]
consent_button: [přijmout, souhlasím]

# Stock and condition
in_stock: [skladem]
out_of_stock: [vyprodáno, není (skladem|dostupn*), nedostupn*, není možné (*) (koupit|objednat)]
in_the_future: [brzy, již brzy]
pre_order: [předobjedn*]
back_order: [na objednávku]
discontinued: [prodej (skončil|ukončen)]
condition_new: [nov(ý|é)]
condition_used: [jako nov(ý|é), použit(ý|á|é|o), rozbalen(o|ý|á|é), zánovní, bazar(ový|ové|)]
condition_refurbished: [repasovan*]
not_a_condition: [použit(ý|á|é|o) (pro|k|na)]
condition_lookalike: [bazar]
condition_by_model_only: [bazar]
