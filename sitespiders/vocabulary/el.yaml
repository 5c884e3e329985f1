# Greek. en.yaml explains each concept, and docs/languages.md the notation.

# Prices
price: [τιμή]
current_price: [τελική τιμή]
former_price: [αρχική τιμή]
saving: [κερδίζετε, όφελος, έκπτωση]
shipping: [μεταφορικά]
tax: [φπα]
before_tax: [χωρίς φπα]

# Stock and condition
in_stock: [διαθέσιμο]
out_of_stock: [εξαντλ*, μη διαθέσιμο]
