# Ukrainian. en.yaml explains each concept, and docs/languages.md the notation.

# Prices
price: [ціна]
former_price: [стара]
saving: [знижка]
shipping: [доставка]
tax: [пдв]
excluding: [без]

# Stock and condition
in_stock: [в наявності]
out_of_stock: [немає в наявності, закінчився, відсутній]
back_order: [під замовлення]
