# Latvian. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [cena]
former_price: [iepriekš]
saving: [ietaupi*]
shipping: [piegāde]
free: [bezmaksas, bez maksas]
tax: [pvn]
excluding: [bez]
per: [par]

# Quantities
units:
  piece: [gab]

# Spreadsheets
price_list_headings:
  name: [nosaukums, prece]
  price: [pārdošanas cena]
  sale_price: [akcijas cena]
  cost: [iepirkuma cena, pašizmaksa]
  min_price: [minimālā cena]
  max_price: [maksimālā cena]
total_row: [kopā]

# Product pages
add_to_cart: [(ielikt|pievienot) groz*]
buy: [pirkt]
notify_me: [paziņot ... pieejam*]
price_on_request: [cena pēc pieprasījuma]
plain_price_label: [tikai]
reduced_from: [no]
reduced_to: [uz]
prices_are_in: [cenas norādītas]
suggestions_heading: [(līdzīgi|saistītie) produkti, līdzīgas preces]
listing_control: [kārtot]
results_counted: [rezultāti, produkti]
sku_label: [(produkta|preces) kods]
gtin_label: [svītrkods]
mpn_label: [ražotāja kods]
brand_label: [zīmols, ražotājs]
size_picker: [izmērs]
stock_of_something_else: [veikalā, izmērs]
stock_of_the_product: [izpārdots internetā]
apology: [diemžēl]

# Pages that hold no offers
no_results: [nekas netika atrasts, nav rezultātu]
page_not_found: [lapa (nav|netika) atrasta]
out_of_order: [tehniskie darbi]
bot_wall_title: [piekļuve liegta]
bot_wall: [neesat robots]

# Stock and condition
in_stock: [noliktavā, ir pieejams]
out_of_stock: [nav (pieejam*|noliktavā), izpārdots]
in_the_future: [drīzumā]
condition_new: [jaun(s|a)]
condition_used: [lietot(s|a), kā jaun(s|a)]
condition_refurbished: [atjaunot(s|a)]
condition_lookalike: [atjaunot(s|a)]
