# Finnish. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [varastossa]
out_of_stock: [loppuunmyyty, (varasto) loppu, ei (varastossa|saatavilla)]
