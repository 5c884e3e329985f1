# Russian. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [цена]
cents: [коп]
multiples: {thousand: [тыс], million: [млн]}
price_lead_in: [от]
starting_from: [от]
current_price: [сейчас]
former_price: [старая, было, обычная, раньше, ранее, вместо]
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
  pro: [про]
  max: [макс]
  plus: [плюс]
  ultra: [ультра]
  mini: [мини]
  lite: [лайт]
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
advert_label: [реклама]
promotion: [акция, распродажа, скидка, новинка, хит (продаж)]
sales_talk: [купить]
size_label: [размер]

# Quantities
units:
  g: [гр]
  piece: [шт, штук(и), уп, упаков(ки|ок), пакетик(а|ов), бутыл(ки|ок), бан(ки|ок), капсул(ы),
    таблет(ки|ок)]
  m2: [кв(.)( )м]
  rpm: [об/мин]
not_units: [в]
each_of: [по]

# Spreadsheets
price_list_headings:
  name: [(наименование|название) (товара), товар]
  price: [цена продажи, розничная цена]
  sale_price: [акционная цена, цена со скидкой]
  cost: [закупочная цена, цена закупки, себестоимость]
  min_price: [мин(имальная) цена]
  max_price: [макс(имальная) цена]
  shipping: [стоимость доставки]
  vat: [ставка ндс]
  currency: [валюта]
vague_headings:
  name: [описание]
  price: [базовая цена]
rival_heading: [конкурент(ы|а|ов|)]
query_heading: [запрос(ы)]
quantity_heading: [количество, кол-во]
url_heading: [ссылка]
total_row: [итог(о), всего]

# Product pages
add_to_cart: [(добавить) в корзину]
buy: [купить]
notify_me: [(сообщить|уведомить|узнать) о (поступлении|наличии)]
price_on_request: [цена по запросу]
plain_price_label: [всего]
reduced_from: [с]
reduced_to: [до]
prices_are_in: [цены ... в]
suggestions_heading: [похожие, рекомендуем*]
listing_control: [сортир*]
results_counted: [товар*]
count_of: [из]
count_lead_in: [найдено, показано]
page_word: [страница]
sku_label: [артикул, арт, код (товара)]
gtin_label: [штрих-код]
mpn_label: [(код|артикул) производителя]
brand_label: [бренд, производитель]
size_picker: [размер]
stock_of_something_else: [самовывоз*, размер*, почти]
stock_of_the_product: [нет в наличии во всех]
apology: [к сожалению, извините]

# Lists of products
results_heading: [результат*, найден*]
teasers_heading: [рекоменд*, смотрели, популярн*]
price_condition: [(с|по) (*) промокод*]
next_page: [далее, дальше, впер(е|ё)д, следующая]
home_page: [главная]
load_more: [показать (ещё|еще)]
search_stem: [поиск, poisk]

# Pages that hold no offers
no_results: [ничего не (найдено|нашлось|нашли), товары не найдены]
page_not_found: [ошибка 404, не найден*]
out_of_order: [технические работы]
bot_wall_title: [доступ (ограничен|запрещен|запрещён)]
bot_wall: [вы не робот]
wall_title:
  sign in: [<start> (вход|авторизация|войти) <end>]
  postcode: [выберите (ваш) (город|магазин)]
wall_demand:
  sign in: [(войдите|авторизуйтесь) ... чтобы]
consent_button: [принять]

# Stock and condition
in_stock: [в наличии]
out_of_stock: [(нет|не) в наличии, нет на складе, распродан*, закончился, отсутствует, недоступ*,
  нет в продаже, товар продан]
in_the_future: [скоро, ожидается]
pre_order: [предзаказ*]
back_order: [под заказ]
discontinued: [снят с производства]
condition_new: [нов(ый|ое|ая)]
condition_used: [б/у, как нов(ый|ое|ая), б.у, бывш(ий|ая|ее) в употреблении, уценка, уцен(е|ё)нн*,
  подержанн*, витринный образец]
condition_refurbished: [восстановленн*, восстановлен(а|о|)]
condition_damaged: [на запчасти]
not_a_condition: [не б/у, не б.у, не восстановленн*]
condition_lookalike: [восстановленн*, восстановлен(а|о|)]
