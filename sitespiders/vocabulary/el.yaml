# Greek. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [διαθέσιμο]
out_of_stock: [εξαντλ*, μη διαθέσιμο]
