# Danish. en.yaml explains each concept, and docs/languages.md the notation.

# Prices
price: [pris]
starting_from: [fra]
current_price: [tilbud*]
former_price: [før(pris), vejl, normalpris]
saving: [spar, rabat]
unit_price: [(kilo|liter|meter)-pris]
per: [pr.]
period: [md]
member_price: [medlem*]
shipping: [fragt]
free: [gratis, fri]
tax: [moms]
excluding: [ekskl, uden]
other_amount_after: [pant]

# Product titles
filler: [og, til]

# Stock and condition
in_stock: [på lager]
out_of_stock: [udsolgt, (ikke|ej) (i|på) lager, (ikke|ej) (længere) tilgængelig*]
pre_order: [forudbestil*]
back_order: [restordre]
condition_new: [ny]
condition_used: [brugt*]
