# Swedish. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [(i|på) lager]
out_of_stock: [slutsåld*, slut (i|på) lager, tillfälligt slut, (ej|inte) (i|på) lager,
  (ej|inte) (längre) tillgänglig*]
pre_order: [förbeställ*]
back_order: [beställningsvara]
discontinued: [utgått]
condition_new: [ny]
condition_used: [begagnad*]
