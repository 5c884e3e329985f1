# Arabic. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [متوفر*]
out_of_stock: [غير متوفر*, نفد(ت)]
