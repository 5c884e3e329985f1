# Korean. en.yaml explains each concept, and docs/languages.md the notation.

# Stock and condition
in_stock: [재고 있음]
out_of_stock: [품절, 재고 없음, 판매 종료]
pre_order: [예약 판매]
discontinued: [단종]
condition_new: [새상품]
condition_used: [중고]
