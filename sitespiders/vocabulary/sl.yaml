# Slovenian. en.yaml explains each concept, and docs/languages.md the notation.

# Prices
price: [cena]
former_price: [stara, redna cena]
saving: [prihranek]
shipping: [dostava]
tax: [ddv]
excluding: [brez]

# Stock and condition
in_stock: [na zalogi]
out_of_stock: [ni na zalogi, razprodano]
