# Bulgarian. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [цена]
cents: [ст]
former_price: [стара, преди, вместо]
saving: [спестявате]
shipping: [доставка]
free: [безплатн*]
tax: [ддс]
including: [с]
excluding: [без]
per: [за]

# Quantities
each_of: [по]
units:
  piece: [бр, броя]

# Spreadsheets
price_list_headings:
  name: [име (на продукта), продукт]
  price: [продажна цена]
  sale_price: [промо(ционална) цена]
  cost: [доставна цена, себестойност]
  min_price: [минимална цена]
  max_price: [максимална цена]
total_row: [общо, всичко]

# Product pages
add_to_cart: [добави в (количката|кошницата)]
buy: [купи <end>]
notify_me: [уведоми ме]
price_on_request: [цена (при|по) запитване]
plain_price_label: [само]
reduced_from: [от]
reduced_to: [на]
prices_are_in: [цени(те) ... в]
suggestions_heading: [(подобни|свързани) продукти]
listing_control: [(подреди|сортирай) по]
results_counted: [продукта, резултата]
sku_label: [(продуктов|арт.) (код|номер), код на продукта]
gtin_label: [баркод]
mpn_label: [код на производителя]
brand_label: [марка, производител]
size_picker: [размер]
stock_of_something_else: [магазин*, размер*]
stock_of_the_product: [изчерпан* онлайн]
apology: [съжаляваме, за съжаление]

# Pages that hold no offers
no_results: [няма (намерени) резултати, не са намерени (продукти|резултати)]
page_not_found: [страницата не (е намерена|съществува)]
out_of_order: [профилактика]
bot_wall_title: [достъпът е отказан]
bot_wall: [не сте робот]

# Stock and condition
in_stock: [в наличност]
out_of_stock: [изчерпан*, не е наличен, няма наличност]
in_the_future: [скоро]
condition_new: [нов(а|о|)]
condition_used: [употребяван*, втора (ръка|употреба), като нов(а|о|), разопакован(а|о|)]
condition_refurbished: [реновиран(а|о|), рефабрикуван(а|о|)]
