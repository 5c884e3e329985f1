# Indonesian. en.yaml explains each concept, and docs/languages.md the notation.

# Prices
price: [harga]
former_price: [harga (awal|normal|asli)]
saving: [hemat]
shipping: [ongkir, ongkos kirim]

# Stock and condition
in_stock: [tersedia]
out_of_stock: [stok habis, tidak tersedia]
