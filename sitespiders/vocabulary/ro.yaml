# Romanian. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [preț]
current_price: [acum]
former_price: [vechi, prp, înainte, inițial, în loc de]
saving: [reducere]
instalment_after: [lunar]
shipping: [(cost|taxă|taxa) (de) (livrare|transport)]
free: [gratuit*]
tax: [tva]
before_tax: [fără tva]
before_tax_after: [fără tva]
per: [pe]

# Product titles
filler: [și]

# Quantities
not_units: [liber]
units:
  piece: [buc, bucăți]

# Spreadsheets
price_list_headings:
  name: [denumire (produs), nume (produs), produs]
  price: [preț (de) vânzare]
  sale_price: [preț (promoțional|redus)]
  cost: [preț (de) achiziție]
  min_price: [preț minim]
  max_price: [preț maxim]
rival_heading: [concurenți]
heading_with_tax: [cu tva]
heading_without_tax: [f(ă|a)r(ă|a) tva]
total_row: [total general]

# Product pages
add_to_cart: [adaug(a|ă) (î|i)n co*]
buy: [cumpără]
notify_me: [anunță-mă, alertă stoc]
price_on_request: [preț la cerere]
plain_price_label: [doar]
reduced_from: [de la]
reduced_to: [la]
prices_are_in: [prețuri(le) ... în]
suggestions_heading: [produse (similare|recomandate)]
listing_control: [(sortează|ordonează)]
results_counted: [produse, rezultate]
sku_label: [cod produs]
gtin_label: [cod (ean|de bare)]
mpn_label: [cod producător]
brand_label: [producător]
size_picker: [mărime]
stock_of_something_else: [showroom, mărime*, aproape]
stock_of_the_product: [epuizat online]
apology: [ne pare rău]

# Pages that hold no offers
no_results: [niciun rezultat]
page_not_found: [pagina nu (a fost găsită|există)]
out_of_order: [mentenanță]
bot_wall_title: [acces (interzis|refuzat)]
bot_wall: [nu (ești|sunteți) (un) robot]

# Stock and condition
in_stock: [(în|in) stoc]
out_of_stock: [(stoc) epuizat*, indisponibil*, nu (este|e) (în|in) stoc, lipsă stoc]
in_the_future: [în curând, revine]
condition_new: [nou(ă)]
condition_used: [folosit(ă), ca nou(ă), resigilat(ă)]
condition_refurbished: [recondiționat(ă), reconditionat(a)]
not_a_condition: [folosit(ă) (pentru|la|în)]
