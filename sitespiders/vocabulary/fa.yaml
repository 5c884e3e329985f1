# Persian. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [موجود (است|در انبار)]
out_of_stock: [ناموجود]
