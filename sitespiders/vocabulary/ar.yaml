# Arabic. en.yaml explains each concept, and docs/languages.md the notation.

# Prices
price: [(ال)سعر]
former_price: [بدل(ا|اً) من, السعر السابق]
saving: [توفير]
shipping: [رسوم (الشحن|التوصيل)]

# Stock and condition
in_stock: [متوفر*]
out_of_stock: [غير متوفر*, نفد(ت)]
