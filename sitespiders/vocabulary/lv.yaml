# Latvian. en.yaml explains each concept, and docs/languages.md the notation.

# Prices
price: [cena]
former_price: [iepriekš]
saving: [ietaupi*]
shipping: [piegāde]
tax: [pvn]
excluding: [bez]

# Stock and condition
in_stock: [noliktavā, ir pieejams]
out_of_stock: [nav (pieejam*|noliktavā), izpārdots]
