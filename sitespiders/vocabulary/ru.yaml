# Russian. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [в наличии]
out_of_stock: [(нет|не) в наличии, нет на складе, распродан*, закончился, отсутствует, недоступ*,
  нет в продаже, товар продан]
pre_order: [предзаказ*]
back_order: [под заказ]
discontinued: [снят с производства]
condition_new: [нов(ый|ое|ая)]
condition_used: [б/у]
condition_refurbished: [восстановлен*]
