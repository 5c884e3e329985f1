# Japanese. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [価格]
not_a_label: [非会員, 割引価格]
current_price: [販売価格, 税込(み)]
current_price_after: [税込]
former_price: [定価, 参考価格, 通常価格]
saving: [割引]
other_amount: [実質]
saving_after: [引き]
instalment: [月々, 月額]
member_price: [会員(価格)]
shipping: [送料]
free: [無料]
before_tax: [税抜(き), 税別, 本体]
before_tax_after: [税抜, 税別, + 税]
other_amount_after: [以上]

# Product titles
colours:
  black: [黒, ブラック]
  white: [白, ホワイト]
  silver: [シルバー]
  blue: [青, ブルー]
  red: [赤, レッド]
  green: [グリーン]
  yellow: [イエロー]
  pink: [ピンク]
accessories:
  case: [ケース]

# Quantities
advert_label: [スポンサー]
promotion: [セール, 送料無料, 特価, 新発売]
units:
  piece: [個, 本, 袋, 缶, 枚]
after_unit: [入, 缶, 袋, セ, パ]

# Spreadsheets
price_list_headings:
  name: [商品名, 品名, 名前]
  price: [販売価格, 売価]
  sale_price: [セール価格, 特価]
  cost: [原価, 仕入(れ)(価格|値)]
  min_price: [(最低|下限)価格]
  max_price: [(最高|上限)価格]
  shipping: [送料]
  vat: [(消費)税率]
  currency: [通貨]
vague_headings:
  price: [標準価格, 単価]
rival_heading: [競合]
heading_with_tax: [税込(み)]
heading_without_tax: [税抜(き), 税別]
query_heading: [キーワード, 検索語]
quantity_heading: [数量, 個数]
total_row: [合計, 小計, 総計]

# Product pages
add_to_cart: [カートに(入れる|追加), (買い物)かごに(入れる|追加)]
buy: [(今すぐ)(購入する|買う)]
notify_me: [(再)入荷(お知らせ|通知)]
price_on_request: [価格(は)お問い合わせ]
plain_price_label: [わずか]
reduced_from: [旧価格]
reduced_to: [から]
prices_are_in: [価格は(すべて|全て)]
suggestions_heading: [関連商品, おすすめ]
listing_control: [並び替え]
results_counted: [件の(商品|結果)]
items_counted: [件]
count_lead_in: [全]
count_follower: [中]
sku_label: [商品(番号|コード), 品番]
gtin_label: [janコード]
mpn_label: [型番]
brand_label: [ブランド]
size_picker: [サイズ]
stock_of_something_else: [(店舗|サイズ)]
stock_of_the_product: [オンライン在庫(切れ|なし)]
apology: [(申し訳|あいにく)]

# Lists of products
results_heading: [結果]
teasers_heading: [最近]
next_page: [次へ, 次の]
load_more: [もっと見る]
search_stem: [検索]

# Pages that hold no offers
no_results: [見つかりませんでした, 該当する商品(が|は)(ありません|ございません)]
page_not_found: [見つかりません]
out_of_order: [メンテナンス中]
bot_wall_title: [アクセスが拒否されました]
bot_wall: [ロボットではない]
wall_title:
  sign in: [<start> ログイン <end>]
  postcode: [郵便番号を入力]
wall_demand:
  sign in: [ログインしてください, ログインが必要]
consent_button: [同意]

# Stock and condition
in_stock: [在庫(あり|有)]
out_of_stock: [在庫(切れ|なし|がありません), 売(り)切(れ), 品切(れ), 完売, 入荷待ち]
pre_order: [予約(受付|販売|商品)]
back_order: [(お)取(り)寄せ]
discontinued: [販売終了, 生産終了]
condition_new: [新品]
condition_used: [中古, 新品同様, 開封品, 開封済, 展示品]
condition_refurbished: [整備済, 再生品, リファービッシュ]
condition_damaged: [ジャンク品]
not_a_condition: [未開封品, 中古ではありません]
