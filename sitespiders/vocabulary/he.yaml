# Hebrew. en.yaml explains each concept, and docs/languages.md the notation.

# Prices
price: [מחיר]
former_price: [במקום, מחיר קודם]
saving: [חיסכון]
shipping: [משלוח]

# Stock and condition
in_stock: [במלאי]
out_of_stock: [אזל*, (אינו|לא|חסר) במלאי]
