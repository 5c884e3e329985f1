# Russian. en.yaml explains each concept, and docs/languages.md the notation.

# Prices
price: [цена]
price_lead_in: [от]
starting_from: [от]
current_price: [сейчас]
former_price: [старая, было, обычная]
saving: [экономия, скидка, выгода]
per: [за]
per_period: [в]
measure: [кг, л]
instalment: [в кредит, рассрочк*]
period: [мес*]
member_price: [(по|с) (*) карт(е|ой)]
member_price_after: [(по|с) карт(е|ой)]
shipping: [доставка]
free: [бесплатн*]
tax: [ндс]
including: [с]
excluding: [без]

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
