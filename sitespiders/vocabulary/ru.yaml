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
instalment: [в кредит, рассрочк*]
period: [мес*]
member_price: [(по|с) (*) карт(е|ой)]
member_price_after: [(по|с) карт(е|ой)]
shipping: [доставка]
free: [бесплатн*]
tax: [ндс]
including: [с]
excluding: [без]

# Product titles
synonyms:
  for: [для]
  with: [с]
  milk: [молоко]
colours:
  black: [черный, черная]
  white: [белый, белая]
  grey: [серый]
  silver: [серебристый]
  gold: [золотой]
  blue: [синий]
  red: [красный]
  green: [зеленый]
  yellow: [желтый]
  pink: [розовый]
  purple: [фиолетовый]
  brown: [коричневый]
variants:
  wearer/men: [мужские]
  wearer/women: [женские]
accessories:
  case: [чехол]
  strap: [ремешок]
sales_talk: [купить]
size_label: [размер]

# Quantities
units:
  mg: [мг]
  g: [г, гр]
  kg: [кг]
  ml: [мл]
  l: [л]
  mb: [мб]
  gb: [гб]
  tb: [тб]
  mm: [мм]
  cm: [см]
  m: [м]
  w: [вт]
  piece: [шт]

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
