# Hungarian. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [ár]
multiples: {thousand: [ezer], million: [millió]}
former_price: [eredeti, régi, előző, korábbi, korábban]
saving: [megtakarítás]
unit_price: [egységár]
instalment: [havi, részlet*]
instalment_after: [havonta]
shipping: [szállítási (díj|költség)]
free: [ingyenes]
tax: [áfa]
before_tax: [nettó]

# Quantities
piece_lookalikes: [db]
units:
  piece: [darab(os), db-os]

# Spreadsheets
price_list_headings:
  name: [megnevezés, (termék)név, termék]
  price: [eladási ár]
  sale_price: [akciós ár]
  cost: [beszerzési ár]
  min_price: [minimum ár]
  max_price: [maximum ár]
  currency: [pénznem]
rival_heading: [versenytárs(ak)]
heading_with_tax: [bruttó]
heading_without_tax: [nettó]
total_row: [összesen]

# Product pages
add_to_cart: [kosárba]
buy: [megveszem]
notify_me: [értesítést kérek]
price_on_request: [ár kérésre]
plain_price_label: [csak]
reduced_from: [előtte]
reduced_to: [helyett]
prices_are_in: [az árak]
suggestions_heading: [(hasonló|kapcsolódó) termékek]
listing_control: [rendezés]
results_counted: [találat]
sku_label: [cikkszám, termékkód]
gtin_label: [vonalkód]
mpn_label: [gyártói cikkszám]
brand_label: [márka, gyártó]
size_picker: [méret]
stock_of_something_else: [üzlet*, méret*]
stock_of_the_product: [online elfogyott]
apology: [sajnos]

# Lists of products
results_heading: [találat*]
next_page: [következő]
search_stem: [keres]

# Pages that hold no offers
no_results: [nincs találat]
page_not_found: [nem található]
out_of_order: [karbantartás*]
bot_wall_title: [hozzáférés megtagadva]
bot_wall: [nem (vagy|vagyok) robot]

# Stock and condition
in_stock: [raktáron, készleten]
out_of_stock: [elfogyott, nincs (raktáron|készleten), nem (elérhető|rendelhető|kapható)]
in_the_future: [hamarosan]
condition_new: [új]
condition_used: [használt, mint az új, bontott]
condition_refurbished: [felújított]
condition_lookalike: [bontott]
