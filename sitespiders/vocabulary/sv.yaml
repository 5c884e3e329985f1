# Swedish. en.yaml explains each concept, and docs/languages.md the notation.

# Prices
price: [pris]
starting_from: [från]
label_filler: [du]
current_price: [kampanj*]
former_price: [ord, ordinarie, tidigare, förr, normalpris]
saving: [spara, rabatt]
unit_price: [(kilo|liter|meter|enhets|jämför)-pris, jmf]
instalment: [delbetal*]
period: [mån]
member_price: [medlem*]
member_price_after: [för medlemmar]
shipping: [frakt]
free: [gratis, fri]
tax: [moms]
excluding: [exkl, utan]
other_amount: [över]
other_amount_after: [pant]

# Product titles
colours:
  black: [svart]
sales_talk: [köp, erbjuder]
filler: [och]

# Quantities
units:
  in: [tum]

# Stock and condition
in_stock: [(i|på) lager]
out_of_stock: [slutsåld*, slut (i|på) lager, tillfälligt slut, (ej|inte) (i|på) lager,
  (ej|inte) (längre) tillgänglig*]
pre_order: [förbeställ*]
back_order: [beställningsvara]
discontinued: [utgått]
condition_new: [ny]
condition_used: [begagnad*]
