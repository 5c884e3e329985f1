# Indonesian. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [tersedia]
out_of_stock: [stok habis, tidak tersedia]
