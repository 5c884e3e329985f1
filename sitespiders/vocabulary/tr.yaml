# Turkish. en.yaml explains each concept, and docs/languages.md the notation.

# Prices
price: [fiyat(ı)]
current_price: [kdv dahil]
former_price: [eski, piyasa]
saving: [indirim, kazancınız]
instalment: [taksit]
shipping: [kargo]
free: [ücretsiz]
tax: [kdv]
before_tax: [kdv hariç]

# Product titles
synonyms:
  for: [için]
colours:
  black: [siyah]
  white: [beyaz]
  blue: [mavi]
  red: [kırmızı]
  green: [yeşil]
accessories:
  case: [kılıf]

# Quantities
units:
  piece: [adet]

# Stock and condition
in_stock: [stokta]
out_of_stock: [tükendi, (stokta|stoklarımızda) (yok*|bulunm*)]
pre_order: [ön sipariş*]
