# Lithuanian. en.yaml explains each concept, and docs/languages.md the notation.

# Prices
price: [kaina]
current_price: [su pvm]
former_price: [sena kaina]
saving: [sutaup*]
shipping: [pristatymas]
tax: [pvm]
excluding: [be]

# Stock and condition
in_stock: [(yra|turime) sandėlyje]
out_of_stock: [išparduota, nėra sandėlyje, neturime]
