# Norwegian. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [på lager]
out_of_stock: [utsolgt, ikke (i|på) lager, ikke (lenger) tilgjengelig*]
back_order: [restordre]
discontinued: [utgått]
condition_new: [ny]
condition_used: [brukt*]
