# Czech. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [skladem]
out_of_stock: [vyprodáno, není (skladem|dostupn*), nedostupn*, není možné (*) (koupit|objednat)]
pre_order: [předobjedn*]
back_order: [na objednávku]
discontinued: [prodej (skončil|ukončen)]
condition_new: [nov(ý|é)]
condition_used: [použit*]
condition_refurbished: [repasovan*]
