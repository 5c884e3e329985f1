# Croatian. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [na (stanju|zalihi)]
out_of_stock: [nema na (stanju|zalihi), rasprodano, nije dostupn*]
