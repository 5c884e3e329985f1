# Lithuanian. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [(yra|turime) sandėlyje]
out_of_stock: [išparduota, nėra sandėlyje, neturime]
