# Danish. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [på lager]
out_of_stock: [udsolgt, (ikke|ej) (i|på) lager, (ikke|ej) (længere) tilgængelig*]
pre_order: [forudbestil*]
back_order: [restordre]
condition_new: [ny]
condition_used: [brugt*]
