# Serbian. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [cena]
former_price: [stara, redovna]
saving: [ušteda]
shipping: [dostava]
free: [besplatn*]
tax: [pdv]
excluding: [bez]
per: [po]

# Quantities
units:
  piece: [kom, komada]

# Spreadsheets
price_list_headings:
  name: [назив, производ]
  price: [prodajna cena, продајна цена]
  sale_price: [akcijska cena]
  cost: [nabavna cena, набавна цена]
  min_price: [minimalna cena]
  max_price: [maksimalna cena]
total_row: [укупно]

# Product pages
add_to_cart: [(dodaj) u korpu, (додај) у корпу]
buy: [kupi <end>, купи <end>]
notify_me: [obavesti me]
price_on_request: [cena na upit]
plain_price_label: [samo]
reduced_from: [sa]
reduced_to: [na]
prices_are_in: [cene ... u]
suggestions_heading: [(slični|povezani) proizvodi]
listing_control: [sortiraj]
results_counted: [proizvoda, rezultata]
sku_label: [šifra, шифра]
gtin_label: [barkod]
mpn_label: [šifra proizvođača]
brand_label: [brend, proizvođač]
size_picker: [veličina]
stock_of_something_else: [prodavnic*, veličin*]
stock_of_the_product: [rasprodato online]
apology: [nažalost]

# Pages that hold no offers
no_results: [nema rezultata, нема резултата]
page_not_found: [stranica (nije pronađena|ne postoji), страница није пронађена]
out_of_order: [radovi na održavanju]
bot_wall_title: [pristup odbijen]
bot_wall: [niste robot]

# Stock and condition
in_stock: [na stanju]
out_of_stock: [nema na stanju, rasprodato, nije dostupn*]
in_the_future: [uskoro]
condition_new: [nov(o|a|i)]
condition_used: [kao nov(o|a|i), polovn(i|a|o|e), korišćen(a|o|i|), половн(и|а|о)]
condition_refurbished: [reparir(an|ana|ano)]
