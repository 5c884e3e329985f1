# Thai. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [มีสินค้า]
out_of_stock: [สินค้าหมด, ไม่มีสินค้า]
