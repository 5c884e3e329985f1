# Polish. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [cena]
cents: [gr]
multiples: {thousand: [tys], million: [mln]}
starting_from: [od]
current_price: [teraz]
former_price: [regularna, katalogowa, najniższa cena ..., poprzedni*, stara, przed obniżką,
  wcześniej, było, zamiast]
saving: [oszczędzasz, zniżka, rabat]
unit_price: [cena jednostkowa]
per: [za]
instalment: [rat(y), rata (już)]
instalment_after: [miesięcznie]
period: [mies*]
member_price: [klub*, z (*) (kartą|kodem)]
member_price_after: [z (*) (*) (kartą|kodem)]
shipping: [dostawa, wysyłka]
free: [darmow*]
excluding: [bez]
other_amount: [powyżej]

# Product titles
synonyms:
  for: [dla]
colours:
  black: [czarny]
  white: [biały]
  grey: [szary]
  silver: [srebrny]
  blue: [niebieski]
  red: [czerwony]
  green: [zielony]
advert_label: [sponsorowan(e|y), reklama]
promotion: [promocja, wyprzedaż, nowość, okazja, darmowa dostawa]
sales_talk: [kup, oferty]
filler: [do, na]

# Quantities
units:
  piece: [szt, sztuk, sztuki, torebek, saszetek]
not_units: [wata]
each_of: [po]

# Spreadsheets
price_list_headings:
  name: [nazwa (produktu|towaru|), towar, tytuł]
  price: [cena (sprzedaży|detaliczna)]
  sale_price: [cena promocyjna]
  cost: [cena zakupu, koszt]
  min_price: [cena minimalna]
  max_price: [cena maksymalna]
  shipping: [koszt (dostawy|wysyłki)]
  vat: [stawka vat]
  currency: [waluta]
  parent: [nadrzędny]
vague_headings:
  name: [opis]
  price: [cena regularna]
rival_heading: [konkurencja, konkurent]
query_heading: [zapytanie, fraza]
quantity_heading: [ilość, liczba]
total_row: [razem, łącznie, ogółem]

# Product pages
add_to_cart: [(dodaj) do koszyka]
buy: [kup teraz]
notify_me: [powiadom* ... dost(e|ę)p*]
price_on_request: [zapytaj o cenę]
plain_price_label: [tylko]
reduced_from: [z]
reduced_to: [na]
prices_are_in: [ceny ... w]
suggestions_heading: [podobne, polecane]
listing_control: [sortuj]
results_counted: [produktów, wyników]
count_of: [z]
count_lead_in: [znaleziono, pokazano]
count_follower: [dla]
page_word: [strona]
sku_label: [kod produktu, "indeks :"]
gtin_label: [kod (ean(-13)|upc|isbn|gtin|kreskowy)]
mpn_label: [kod producenta]
brand_label: [marka, producent]
size_picker: [rozmiar]
stock_of_something_else: [salon*, rozmiar*, prawie]
stock_of_the_product: [niedostępn* online]
apology: [niestety, przepraszamy]

# Lists of products
results_heading: [wynik*]
teasers_heading: [bestsellery, ostatnio]
price_condition: [z (*) kod(em)]
next_page: [następna, dalej]
home_page: [strona główna]
load_more: [pokaż więcej]
search_stem: [szuk]

# Pages that hold no offers
no_results: [brak wyników, nie znale(ziono|źliśmy)]
page_not_found: [nie (znaleziono|istnieje), nie została znaleziona]
out_of_order: [przerwa techniczna]
bot_wall_title: [odmowa dostępu]
bot_wall: [nie jesteś robotem]
wall_title:
  sign in: [<start> (logowanie|zaloguj się) <end>]
  postcode: [(podaj|wpisz) kod pocztowy, wybierz sklep]
wall_demand:
  sign in: [zaloguj się ... (aby|żeby)]
consent_topic: [prywatnoś*]
consent_button: [(za)akceptuj*, zgadzam się]

# Stock and condition
in_stock: [dostępny, w magazynie, na stanie]
out_of_stock: [niedostępn*, brak (w magazynie|na stanie|towaru|produktu|w sprzedaży), wyprzedan*]
in_the_future: [wkrótce, niebawem, niedługo]
pre_order: [przedsprzeda*]
back_order: [na zamówienie]
discontinued: [wycofany]
condition_new: [now(y|a)]
condition_used: [jak now(y|a), używan(y|a|e), powystawow(y|a|e), poleasingow(y|a|e)]
condition_refurbished: [odnowion*]
not_a_condition: [używan(y|a|e) (do|w|przez), nie używan(y|a|e)]
