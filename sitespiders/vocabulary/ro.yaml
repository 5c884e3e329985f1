# Romanian. en.yaml explains each concept, and docs/languages.md the notation.

# Prices
price: [preț]
current_price: [acum]
former_price: [vechi, prp]
saving: [reducere]
instalment_after: [lunar]
shipping: [(cost|taxă|taxa) (de) (livrare|transport)]
tax: [tva]
before_tax: [fără tva]
before_tax_after: [fără tva]

# Product titles
filler: [și]

# Stock and condition
in_stock: [(în|in) stoc]
out_of_stock: [(stoc) epuizat*, indisponibil*, nu (este|e) (în|in) stoc, lipsă stoc]
