# Hebrew. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [במלאי]
out_of_stock: [אזל*, (אינו|לא|חסר) במלאי]
