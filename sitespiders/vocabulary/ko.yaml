# Korean. en.yaml explains each concept, and docs/languages.md the notation.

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

# Stock and condition
in_stock: [재고 있음]
out_of_stock: [품절, 재고 없음, 판매 종료]
pre_order: [예약 판매]
discontinued: [단종]
condition_new: [새상품]
condition_used: [중고]
