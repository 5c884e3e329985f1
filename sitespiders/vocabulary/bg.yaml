# Bulgarian. en.yaml explains each concept, and docs/languages.md the notation.

# Prices
price: [цена]
former_price: [стара]
saving: [спестявате]
shipping: [доставка]
tax: [ддс]
including: [с]
excluding: [без]

# Stock and condition
in_stock: [в наличност]
out_of_stock: [изчерпан*, не е наличен, няма наличност]
