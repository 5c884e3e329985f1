# Estonian. en.yaml explains each concept, and docs/languages.md the notation.

# Prices
price: [hind]
former_price: [tavahind]
saving: [säästad]
shipping: [saatekulu]
before_tax: [km-ta]

# Stock and condition
in_stock: [laos olemas, on laos, saadaval]
out_of_stock: [(pole|ei ole) (*) (saadaval|laos), läbi müüdud, laost otsas]
