# Hungarian. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [raktáron, készleten]
out_of_stock: [elfogyott, nincs (raktáron|készleten), nem (elérhető|rendelhető|kapható)]
