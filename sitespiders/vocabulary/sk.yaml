# Slovak. en.yaml explains each concept, and docs/languages.md the notation.

# Prices
price: [cena]
current_price: [akčná]
former_price: [pôvodn*]
saving: [ušetríte, úspora]
instalment: [splátky]
instalment_after: [mesačne]
shipping: [doprava]
tax: [dph]
including: [s]
excluding: [bez]
other_amount: [nad]

# Stock and condition
in_stock: [skladom, na sklade]
out_of_stock: [vypredané, nie je (skladom|na sklade), nedostupn*, nie je možné (*) (kúpiť|objednať)]
back_order: [na objednávku]
condition_new: [nov(ý|é)]
condition_used: [použit*]
condition_refurbished: [repasovan*]
