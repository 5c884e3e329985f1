# Polish. en.yaml explains each concept, and docs/languages.md the notation.

# Prices
price: [cena]
starting_from: [od]
current_price: [teraz]
former_price: [regularna, katalogowa, najniższa cena ..., poprzedni*, stara, przed obniżką]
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
sales_talk: [kup, oferty]
filler: [do, na]

# Quantities
units:
  l: [litr(y|a|ów|)]
  piece: [szt, sztuk]

# Stock and condition
in_stock: [dostępny, w magazynie, na stanie]
out_of_stock: [niedostępn*, brak (w magazynie|na stanie|towaru|produktu|w sprzedaży), wyprzedan*]
pre_order: [przedsprzeda*]
back_order: [na zamówienie]
discontinued: [wycofany]
condition_new: [now(y|a)]
condition_used: [używan*]
condition_refurbished: [odnowion*]
