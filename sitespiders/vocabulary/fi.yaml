# Finnish. en.yaml explains each concept, and docs/languages.md the notation.

# Prices
price: [hinta]
current_price: [nyt, tarjous*, verollinen]
former_price: [norm, ovh, alkuperäinen, normaalihinta]
saving: [säästä*]
unit_price: [(kilo|litra|yksikkö)hinta]
period: [kk]
member_price: [jäsen*]
shipping: [toimituskulut]
free: [ilmainen]
tax: [alv]
before_tax: [veroton]
before_tax_after: [alv. 0]

# Stock and condition
in_stock: [varastossa]
out_of_stock: [loppuunmyyty, (varasto) loppu, ei (varastossa|saatavilla)]
