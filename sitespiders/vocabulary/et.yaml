# Estonian. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [laos, saadaval]
out_of_stock: [(pole|ei ole) (*) (saadaval|laos), läbi müüdud, laost otsas]
