# Polish. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [dostępny, w magazynie, na stanie]
out_of_stock: [niedostępn*, brak (w magazynie|na stanie|towaru|produktu|w sprzedaży), wyprzedan*]
pre_order: [przedsprzeda*]
back_order: [na zamówienie]
discontinued: [wycofany]
condition_new: [now(y|a)]
condition_used: [używan*]
condition_refurbished: [odnowion*]
