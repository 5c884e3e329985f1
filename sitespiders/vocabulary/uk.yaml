# Ukrainian. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [ціна]
cents: [коп]
multiples: {thousand: [тис], million: [млн]}
former_price: [стара, було, раніше, замість]
saving: [знижка]
shipping: [доставка]
free: [безкоштовн*]
tax: [пдв]
excluding: [без]
per: [за]

# Quantities
each_of: [по]
units:
  piece: [шт, штук(и), пакетиків]

# Spreadsheets
price_list_headings:
  name: [(назва|найменування) (товару)]
  price: [ціна продажу, роздрібна ціна]
  sale_price: [акційна ціна]
  cost: [закупівельна ціна, собівартість]
  min_price: [мінімальна ціна]
  max_price: [максимальна ціна]
rival_heading: [конкуренти]
query_heading: [запит]
quantity_heading: [кількість]
url_heading: [посилання]
total_row: [разом, (у|в)сього]

# Product pages
add_to_cart: [(додати) (в кошик|у кошик|до кошика)]
buy: [купити]
notify_me: [повідомити про наявність]
price_on_request: [ціна за запитом]
plain_price_label: [лише]
reduced_from: [з]
reduced_to: [до]
prices_are_in: [ціни ... (в|у)]
suggestions_heading: [схожі, рекомендуємо]
listing_control: [сортува*]
results_counted: [товар*]
sku_label: [артикул, код товару]
gtin_label: [штрих-код]
mpn_label: [код виробника]
brand_label: [бренд, виробник]
size_picker: [розмір]
stock_of_something_else: [самовивіз, розмір*, майже]
stock_of_the_product: [немає в наявності в усіх]
apology: [на жаль, вибачте]

# Lists of products
results_heading: [результат*]
teasers_heading: [популярн*]
next_page: [далі, наступна]
load_more: [показати ще]
search_stem: [пошук]

# Pages that hold no offers
no_results: [нічого не знайдено]
page_not_found: [не знайдено]
out_of_order: [технічні роботи]
bot_wall_title: [доступ (обмежено|заборонено)]
bot_wall: [ви не робот]

# Stock and condition
in_stock: [в наявності]
out_of_stock: [немає в наявності, закінчився, відсутній]
in_the_future: [незабаром, очікується]
back_order: [під замовлення]
condition_new: [нов(ий|а|е)]
condition_used: [б/в, як нов(ий|а|е), вживан(ий|а|е|і), б/у, уцінка]
condition_refurbished: [відновлен(ий|а|е)]
not_a_condition: [не б/у, не б/в]
condition_lookalike: [відновлен(ий|а|е)]
