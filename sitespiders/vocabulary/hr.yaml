# Croatian. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [cijena]
former_price: [stara, redovna, prije, umjesto]
saving: [ušteda]
shipping: [dostava]
free: [besplatn*]
tax: [pdv]
excluding: [bez]
per: [po]

# Quantities
each_of: [po]
units:
  piece: [kom, komada]

# Spreadsheets
price_list_headings:
  name: [naziv (proizvoda|artikla|), proizvod]
  price: [prodajna cijena, mpc]
  sale_price: [akcijska cijena]
  cost: [nabavna cijena]
  min_price: [minimalna cijena]
  max_price: [maksimalna cijena]
total_row: [ukupno]

# Product pages
add_to_cart: [(dodaj) u košaric*]
buy: [kupi <end>]
notify_me: [obavijesti me]
price_on_request: [cijena na upit]
plain_price_label: [samo]
reduced_from: [s(a)]
reduced_to: [na]
prices_are_in: [cijene ... u]
suggestions_heading: [(slični|povezani) proizvodi]
listing_control: [(sortiraj|poredaj)]
results_counted: [proizvoda, rezultata]
sku_label: [šifra]
gtin_label: [barkod]
mpn_label: [šifra proizvođača]
brand_label: [marka, proizvođač]
size_picker: [veličina]
stock_of_something_else: [poslovnic*, veličin*]
stock_of_the_product: [rasprodano online]
apology: [nažalost]

# Pages that hold no offers
no_results: [nema rezultata]
page_not_found: [stranica (nije pronađena|ne postoji)]
out_of_order: [radovi na održavanju]
bot_wall_title: [pristup odbijen]
bot_wall: [niste robot]

# Stock and condition
in_stock: [na (stanju|zalihi)]
out_of_stock: [nema na (stanju|zalihi), rasprodano, nije dostupn*]
in_the_future: [uskoro]
condition_new: [nov(o|a|i)]
condition_used: [kao nov(o|a|i), rabljen(a|o|i|), polovn(i|a|o)]
condition_refurbished: [obnovljen(a|o|i|)]
condition_lookalike: [obnovljen(a|o|i|)]
