# Bulgarian. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [в наличност]
out_of_stock: [изчерпан*, не е наличен, няма наличност]
