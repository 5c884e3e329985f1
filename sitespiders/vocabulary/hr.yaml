# Croatian. en.yaml explains each concept, and docs/languages.md the notation.

# Prices
price: [cijena]
former_price: [stara, redovna]
saving: [ušteda]
shipping: [dostava]
tax: [pdv]
excluding: [bez]

# Stock and condition
in_stock: [na (stanju|zalihi)]
out_of_stock: [nema na (stanju|zalihi), rasprodano, nije dostupn*]
