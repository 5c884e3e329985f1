# Vietnamese. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [giá]
multiples: {thousand: [nghìn, ngàn], million: [triệu], billion: [tỷ, tỉ]}
former_price: [giá gốc, giá cũ]
saving: [tiết kiệm]
instalment: [trả góp]
shipping: [phí vận chuyển]
free: [miễn phí]

# Quantities
not_units: [von]
units:
  piece: [cái, gói, chai, hộp]

# Spreadsheets
price_list_headings:
  name: [tên (sản phẩm|hàng|), sản phẩm]
  price: [giá bán]
  sale_price: [giá khuyến mãi]
  cost: [giá (vốn|nhập)]
  min_price: [giá tối thiểu]
  max_price: [giá tối đa]
  currency: [tiền tệ]
total_row: [tổng (cộng)]

# Product pages
add_to_cart: [thêm vào giỏ]
buy: [mua ngay]
notify_me: [(thông báo|báo) (cho tôi) khi có hàng]
price_on_request: [giá liên hệ]
plain_price_label: [chỉ]
reduced_from: [từ]
reduced_to: [còn]
prices_are_in: [giá ... bằng]
suggestions_heading: [sản phẩm (liên quan|tương tự)]
listing_control: [sắp xếp]
results_counted: [kết quả]
sku_label: [mã (sp|sản phẩm)]
gtin_label: [mã vạch]
mpn_label: [mã nhà sản xuất]
brand_label: [thương hiệu]
size_picker: [kích (cỡ|thước)]
stock_of_something_else: [cửa hàng, kích cỡ]
stock_of_the_product: [hết hàng (online|trực tuyến)]
apology: [rất tiếc, xin lỗi]

# Pages that hold no offers
no_results: [không tìm thấy]
page_not_found: [không tìm thấy trang]
out_of_order: [đang bảo trì]
bot_wall_title: [truy cập bị từ chối]
bot_wall: [không phải (là) (người máy|robot)]

# Stock and condition
in_stock: [còn hàng]
out_of_stock: [hết hàng]
in_the_future: [sắp]
condition_new: [mới]
condition_used: [đã qua sử dụng, như mới, hàng cũ, cũ, hàng trưng bày]
condition_refurbished: [tân trang]
condition_lookalike: [cũ]
