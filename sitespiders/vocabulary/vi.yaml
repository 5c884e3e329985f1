# Vietnamese. en.yaml explains each concept, and docs/languages.md the notation.

# Prices
price: [giá]
former_price: [giá gốc]
saving: [tiết kiệm]
instalment: [trả góp]
shipping: [phí vận chuyển]

# Stock and condition
in_stock: [còn hàng]
out_of_stock: [hết hàng]
