# Lithuanian. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [kaina]
current_price: [su pvm]
former_price: [sena kaina, anksčiau, buvo]
saving: [sutaup*]
shipping: [pristatymas]
free: [nemokam*]
tax: [pvm]
excluding: [be]
per: [už]

# Quantities
units:
  piece: [vnt]

# Spreadsheets
price_list_headings:
  name: [(prekės) pavadinimas, prekė]
  price: [pardavimo kaina]
  sale_price: [akcijos kaina]
  cost: [pirkimo kaina, savikaina]
  min_price: [minimali kaina]
  max_price: [maksimali kaina]
  currency: [valiuta]
total_row: [(iš) viso]

# Product pages
add_to_cart: [į krepšelį]
buy: [pirkti]
notify_me: [pranešti ... (bus|atsiras)]
price_on_request: [kaina pagal užklausą]
plain_price_label: [tik]
reduced_from: [nuo]
reduced_to: [iki]
prices_are_in: [kainos nurodytos]
suggestions_heading: [panašios prekės]
listing_control: [rūšiuoti, rikiuoti]
results_counted: [rezultat*]
sku_label: [(produkto|prekės) kodas]
gtin_label: [brūkšninis kodas]
mpn_label: [gamintojo kodas]
brand_label: [prekės ženklas, gamintojas]
size_picker: [dydis]
stock_of_something_else: [parduotuvėje, dydis]
stock_of_the_product: [išparduota internetu]
apology: [deja, atsiprašome]

# Pages that hold no offers
no_results: [(rezultatų|nieko) nerasta]
page_not_found: [puslapis nerastas]
out_of_order: [techniniai darbai]
bot_wall_title: [prieiga uždrausta]
bot_wall: [nesate robotas]

# Stock and condition
in_stock: [(yra|turime) sandėlyje]
out_of_stock: [išparduota, nėra sandėlyje, neturime]
in_the_future: [netrukus]
condition_new: [nauja(s)]
condition_used: [naudota(s), kaip nauja(s)]
condition_refurbished: [atnaujinta(s)]
condition_lookalike: [atnaujinta(s)]
