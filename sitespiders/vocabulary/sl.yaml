# Slovenian. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [na zalogi]
out_of_stock: [ni na zalogi, razprodano]
