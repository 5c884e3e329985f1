# Finnish. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [hinta]
current_price: [nyt, tarjous*, verollinen]
former_price: [norm, ovh, alkuperäinen, normaalihinta, ennen, aiemmin]
saving: [säästä*]
unit_price: [(kilo|litra|yksikkö)hinta]
period: [kk]
member_price: [jäsen*]
shipping: [toimituskulut]
free: [ilmainen]
tax: [alv]
before_tax: [veroton]
before_tax_after: [alv. 0]

# Quantities
storage: [kiintolevy*, muisti*, <number> gt]
unit_price_ending: [hinta]
units:
  piece: [kpl]

# Spreadsheets
price_list_headings:
  name: [nimi, tuote, tuotteen nimi, nimike]
  price: [myyntihinta]
  sale_price: [(tarjous|ale)hinta]
  cost: [ostohinta]
  min_price: [(vähimmäis|minimi)hinta]
  max_price: [(enimmäis|maksimi)hinta]
  currency: [valuutta]
vague_headings:
  name: [kuvaus]
rival_heading: [kilpailija(t)]
heading_with_tax: [verollinen]
heading_without_tax: [veroton, alv 0]
query_heading: [hakusana]
quantity_heading: [määrä, kpl]
total_row: [yhteensä]

# Product pages
add_to_cart: [lisää (ostos)koriin]
buy: [osta (nyt) <end>]
notify_me: [ilmoita ... saatavilla]
price_on_request: [kysy hinta(a)]
plain_price_label: [vain]
reduced_from: [ennen]
reduced_to: [nyt]
prices_are_in: [hinnat ovat]
suggestions_heading: [(samankaltaiset|vastaavat|liittyvät) tuotteet, tutustu myös]
listing_control: [(järjestä|lajittele)]
results_counted: [tuotetta, tulosta]
page_word: [sivu]
sku_label: [tuote(numero|koodi)]
gtin_label: [viivakoodi, ean-koodi]
mpn_label: [valmistajan (tuote)koodi]
brand_label: [tuotemerkki, valmistaja]
size_picker: [koko]
stock_of_something_else: [myymäl*, melkein]
stock_of_the_product: [loppu verkkokaupasta]
apology: [valitettavasti]

# Lists of products
results_heading: [hakutulo*]
next_page: [seuraava]
load_more: [näytä lisää]
search_stem: [haku]

# Pages that hold no offers
no_results: [ei (haku)tuloksia]
page_not_found: [ei löy(dy|tynyt)]
out_of_order: [huoltokatko*]
bot_wall_title: [pääsy (estetty|evätty)]
bot_wall: [(et|en) ole robotti]
wall_title:
  sign in: [<start> kirjaudu (sisään) <end>]
  postcode: [valitse myymälä]
wall_demand:
  sign in: [kirjaudu (sisään) nähdäksesi]
consent_topic: [eväste*]
consent_button: [hyväksy]

# Stock and condition
in_stock: [varastossa]
out_of_stock: [loppuunmyyty, (varasto) loppu, ei (varastossa|saatavilla)]
in_the_future: [pian, tulossa]
condition_new: [uusi]
condition_used: [käytetty, kuin uusi, käytetyt, avattu pakkaus]
condition_refurbished: [kunnostettu, tehdashuollettu]
