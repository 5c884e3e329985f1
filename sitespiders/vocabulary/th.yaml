# Thai. en.yaml explains each concept, and docs/languages.md the notation.

# Prices
price: [ราคา]
former_price: [ราคาปกติ]
saving: [ประหยัด]
shipping: [ค่า(จัด)ส่ง]

# Stock and condition
in_stock: [มีสินค้า]
out_of_stock: [สินค้าหมด, ไม่มีสินค้า]
