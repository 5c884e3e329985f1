# Italian. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [disponibile, disponibilità immediata, in magazzino]
out_of_stock: [esaurit(o|a), non (è) (più) disponibile, <start> venduto <end>, terminato,
  non in (stock|magazzino)]
pre_order: [preordin*, prenota]
back_order: [su ordinazione]
discontinued: [fuori produzione]
condition_new: [nuov(o|a)]
condition_used: [usat(o|a), come nuovo]
condition_refurbished: [ricondizionat*]
condition_damaged: [danneggiato]
