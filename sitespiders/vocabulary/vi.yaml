# Vietnamese. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [còn hàng]
out_of_stock: [hết hàng]
