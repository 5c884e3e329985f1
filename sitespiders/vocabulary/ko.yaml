# Korean. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [가격]
current_price: [판매가]
former_price: [정가]
saving: [할인액, 적립(금)]
member_price: [회원가]
shipping: [배송비]
free: [무료]

# Product titles
colours:
  black: [블랙]
  white: [화이트]
accessories:
  case: [케이스]

# Quantities
units:
  piece: [개, 개입, 입, 병, 캔, 봉, 팩]

# Spreadsheets
price_list_headings:
  name: [상품명, 제품명, 품명]
  price: [판매가(격)]
  sale_price: [할인가(격)]
  cost: [원가, 매입가]
  min_price: [최저 판매가]
  max_price: [최고 판매가]
  shipping: [배송비]
  currency: [통화]
rival_heading: [경쟁사]
query_heading: [검색어]
quantity_heading: [수량]
total_row: [합계, 총계]

# Product pages
add_to_cart: [장바구니]
buy: [구매하기, 바로 구매]
notify_me: [재입고 알림]
price_on_request: [가격 문의]
plain_price_label: [단돈]
reduced_from: [기존]
reduced_to: [에서]
prices_are_in: [모든 가격은]
suggestions_heading: [(관련|추천) 상품]
listing_control: [정렬]
results_counted: [개의 상품]
sku_label: [상품 (번호|코드)]
gtin_label: [바코드]
mpn_label: [모델 번호]
brand_label: [브랜드]
size_picker: [사이즈]
stock_of_something_else: [(매장|사이즈)]
stock_of_the_product: [온라인 품절]
apology: [죄송]

# Lists of products
results_heading: [결과]
teasers_heading: [추천]
next_page: [다음]
search_stem: [검색]

# Pages that hold no offers
no_results: [검색 결과가 없]
page_not_found: [찾을 수 없]
out_of_order: [점검 중]
bot_wall_title: [접근이 (거부|차단)되었습니다]
bot_wall: [로봇이 아(님|닙)]
wall_title:
  sign in: [<start> 로그인 <end>]
wall_demand:
  sign in: [로그인이 필요]

# Stock and condition
in_stock: [재고 있음]
out_of_stock: [품절, 재고 없음, 판매 종료]
pre_order: [예약 판매]
discontinued: [단종]
condition_new: [새상품]
condition_used: [중고, 개봉품, 전시상품]
condition_refurbished: [리퍼]
not_a_condition: [중고(등|생|딩), 미개봉품, 리퍼블릭, (슬|그|클|스트)리퍼, (이|집|초)중고]
condition_lookalike: [리퍼]
