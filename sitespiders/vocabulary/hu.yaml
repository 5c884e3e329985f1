# Hungarian. en.yaml explains each concept, and docs/languages.md the notation.

# Prices
price: [ár]
former_price: [eredeti, régi, előző]
saving: [megtakarítás]
unit_price: [egységár]
instalment: [havi, részlet*]
instalment_after: [havonta]
shipping: [szállítási (díj|költség)]
free: [ingyenes]
tax: [áfa]
before_tax: [nettó]

# Stock and condition
in_stock: [raktáron, készleten]
out_of_stock: [elfogyott, nincs (raktáron|készleten), nem (elérhető|rendelhető|kapható)]
