# Norwegian. en.yaml explains each concept, and docs/languages.md the notation.

# Prices
price: [pris]
starting_from: [fra]
current_price: [nå, tilbud*]
former_price: [før(pris), veil, normalpris]
saving: [spar, rabatt]
unit_price: [(kilo|liter|meter|enhet|enhets|sammenlignings)-pris]
per: [pr.]
instalment: [delbetal*]
period: [mnd]
member_price: [medlem*]
shipping: [frakt]
free: [gratis, fri]
tax: [mva]
excluding: [ekskl, uten]
other_amount_after: [pant]

# Product titles
colours:
  black: [svart]
filler: [og, til]

# Stock and condition
in_stock: [på lager]
out_of_stock: [utsolgt, ikke (i|på) lager, ikke (lenger) tilgjengelig*]
back_order: [restordre]
discontinued: [utgått]
condition_new: [ny]
condition_used: [brukt*]
