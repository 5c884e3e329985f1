# Persian. en.yaml explains each concept, and docs/languages.md the notation.

# Prices
price: [قیمت]
former_price: [قیمت قبلی]
saving: [سود شما]
shipping: [هزینه ارسال]

# Stock and condition
in_stock: [موجود (است|در انبار)]
out_of_stock: [ناموجود]
