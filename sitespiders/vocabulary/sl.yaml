# Slovenian. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [cena]
former_price: [stara, redna cena, prej, namesto]
saving: [prihranek]
shipping: [dostava]
free: [brezplačn*]
tax: [ddv]
excluding: [brez]
per: [na]

# Quantities
units:
  piece: [kos(ov)]

# Spreadsheets
price_list_headings:
  name: [izdelek, ime (izdelka)]
  price: [maloprodajna cena]
  sale_price: [znižana cena]
  cost: [nakupna cena]
  min_price: [najnižja cena]
  max_price: [najvišja cena]
total_row: [skupaj]

# Product pages
add_to_cart: [(dodaj) v košaric*]
buy: [kupi <end>]
notify_me: [obvesti me]
price_on_request: [cena na (povpraševanje|zahtevo)]
plain_price_label: [samo]
reduced_from: [z]
reduced_to: [na]
prices_are_in: [cene ... v]
suggestions_heading: [(podobni|sorodni) izdelki]
listing_control: [razvrsti]
results_counted: [izdelkov, rezultatov]
sku_label: [šifra]
gtin_label: [črtna koda]
mpn_label: [šifra proizvajalca]
brand_label: [(blagovna) znamka, proizvajalec]
size_picker: [velikost]
stock_of_something_else: [poslovalnic*, velikost*]
stock_of_the_product: [razprodano na spletu]
apology: [žal]

# Pages that hold no offers
no_results: [ni (zadetkov|rezultatov)]
page_not_found: [strani ni mogoče najti, stran ne obstaja]
out_of_order: [vzdrževalna dela]
bot_wall_title: [dostop zavrnjen]
bot_wall: [niste robot]

# Stock and condition
in_stock: [na zalogi]
out_of_stock: [ni na zalogi, razprodano]
in_the_future: [kmalu]
condition_new: [nov(o|a)]
condition_used: [kot nov(o|a), rabljen(a|o|i|), odprta embalaža]
condition_refurbished: [obnovljen(a|o|i|)]
