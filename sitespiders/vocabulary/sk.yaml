# Slovak. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [cena]
current_price: [akčná]
former_price: [pôvodn*, predtým, bežná, pred zľavou]
saving: [ušetríte, úspora]
instalment: [splátky]
instalment_after: [mesačne]
shipping: [doprava]
free: [zadarmo, zdarma]
tax: [dph]
including: [s]
excluding: [bez]
other_amount: [nad]
per: [za]

# Quantities
each_of: [po]
units:
  piece: [ks, kus(y|ov)]

# Spreadsheets
price_list_headings:
  name: [názov (produktu|tovaru|), tovar]
  price: [predajná cena]
  sale_price: [akciová cena]
  cost: [nákupná cena]
  min_price: [minimálna cena]
  max_price: [maximálna cena]
rival_heading: [konkurencia]
total_row: [spolu, celkom]

# Product pages
add_to_cart: [(*) do košík*]
buy: [kúpiť]
notify_me: [(strážiť|sledovať) dostupnosť]
price_on_request: [cena na (dopyt|vyžiadanie)]
plain_price_label: [len, iba]
reduced_from: [z]
reduced_to: [na]
prices_are_in: [ceny ... v]
suggestions_heading: [podobné, príslušenstvo, súvisiace]
listing_control: [zoradiť]
results_counted: [produktov, výsledkov]
sku_label: [k(o|ó)d (produktu|tovaru)]
gtin_label: [čiarový kód]
mpn_label: [kód výrobcu]
brand_label: [značka, výrobca]
size_picker: [veľkosť]
stock_of_something_else: [predajn*, veľkos*]
stock_of_the_product: [vypredané online]
apology: [bohužiaľ, ľutujeme]

# Lists of products
results_heading: [výsledk*]
price_condition: [s (*) kód(om)]
next_page: [ďalšia]
search_stem: [hlada]

# Pages that hold no offers
no_results: [žiadne výsledky, nič sme nenašli]
page_not_found: [stránka (sa nenašla|nenájdená|neexistuje)]
out_of_order: [(prebieha) údržba]
bot_wall_title: [prístup (odmietnutý|zamietnutý)]
bot_wall: [nie ste robot]

# Stock and condition
in_stock: [skladom, na sklade]
out_of_stock: [vypredané, nie je (skladom|na sklade), nedostupn*, nie je možné (*) (kúpiť|objednať)]
in_the_future: [čoskoro]
back_order: [na objednávku]
condition_new: [nov(ý|é)]
condition_used: [ako nov(ý|é), použit(ý|á|é), rozbalen(ý|á|é), zánovn(ý|á|é)]
condition_refurbished: [repasovan*]
