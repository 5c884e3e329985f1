# Chinese. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [价(格), 價(格)]
not_a_label: [非会员(价), 非會員(價)]
current_price: [现价, 售价]
former_price: [原价, 原價, 市场价]
saving: [节省, 立省]
instalment: [分期]
member_price: [会员(价), 會員(價)]
shipping: [运费]
free: [包邮]
before_tax: [未稅]
per: [每]

# Quantities
after_unit: [装, 裝, 入, 瓶, 袋, 罐, 盒]
units:
  piece: [个, 件, 瓶, 罐, 包, 盒]
  g: [公克]
  kg: [公斤]

# Spreadsheets
price_list_headings:
  name: [(商品|产品|)名称, (商品|產品|)名稱]
  price: [售(价|價), 销售价(格), 零售价]
  sale_price: [促销价, 促銷價, 特(价|價)]
  cost: [成本(价|價|), 进(货)价, 進價]
  min_price: [最低(售)(价|價)]
  max_price: [最高(售)(价|價)]
  shipping: [运费, 運費]
  currency: [货币, 币种, 貨幣]
vague_headings:
  price: [单价, 單價]
rival_heading: [竞争对手, 競爭對手]
query_heading: [关键词, 關鍵字]
quantity_heading: [数量, 數量]
total_row: [合计, 总计, 總計]

# Product pages
add_to_cart: [加入(购物车|購物車)]
buy: [立即(购买|購買)]
notify_me: [(到货|貨到|到貨)通知]
price_on_request: [价格面议, 價格面議]
plain_price_label: [仅售, 僅售]
reduced_from: [从, 從]
reduced_to: [降至]
prices_are_in: [所有(价格|價格)(均)(以|为|為)]
suggestions_heading: [(相关|相關)(商品|产品|產品), 猜你(喜欢|喜歡)]
listing_control: [排序]
results_counted: [(个结果|個結果)]
count_lead_in: [共, 找到]
sku_label: [商品(编号|編號), 货号]
gtin_label: [(条形码|條碼)]
mpn_label: [(型号|型號)]
brand_label: [品牌]
size_picker: [(尺码|尺碼|尺寸)]
stock_of_something_else: [(门店|門市|尺码|尺碼)]
stock_of_the_product: [(线上|線上)(缺货|缺貨|售罄)]
apology: [抱歉]

# Lists of products
results_heading: [结果, 結果]
teasers_heading: [最近]
next_page: [下一(页|頁)]
search_stem: [搜索]

# Pages that hold no offers
no_results: [没有找到, 未找到, 找不到]
page_not_found: [(页面|商品)不存在, 找不到]
out_of_order: [(维护|維護)中]
bot_wall_title: [(访问被拒绝|拒絕存取)]
bot_wall: [人机验证, 安全验证, 滑动验证]
wall_title:
  sign in: [<start> (登录|登入) <end>]
wall_demand:
  sign in: [(请先登录|請先登入)]

# Stock and condition
in_stock: [有(货|貨), 现货, 現貨]
out_of_stock: [缺(货|貨), 无货, 無貨, 没(有)货, 售罄, 售完, 已下架]
pre_order: [预售, 預購]
discontinued: [停产]
condition_new: [全新]
condition_used: [二手, (几乎|幾乎|近)全新, 拆封, 福利品]
condition_refurbished: [翻新]
not_a_condition: [(未|不)拆封, 非(二手|翻新), 二手烟, 翻新(漆|剂|膏)]
advert_label: [广告]
promotion: [促销, 特价, 包邮, 新品]
