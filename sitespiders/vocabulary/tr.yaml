# Turkish. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [stokta]
out_of_stock: [tükendi, (stokta|stoklarımızda) (yok*|bulunm*)]
pre_order: [ön sipariş*]
