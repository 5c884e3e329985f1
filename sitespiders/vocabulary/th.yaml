# Thai. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [ราคา]
former_price: [ราคาปกติ]
saving: [ประหยัด]
shipping: [ค่า(จัด)ส่ง]
free: [ฟรี]

# Quantities
units:
  piece: [ชิ้น, ขวด, ซอง]

# Spreadsheets
price_list_headings:
  name: [ชื่อ(สินค้า), สินค้า]
  price: [ราคาขาย]
  sale_price: [ราคา(พิเศษ|โปรโมชั่น)]
  cost: [ต้นทุน, ราคาทุน]
  min_price: [ราคาต่ำสุด]
  max_price: [ราคาสูงสุด]
  currency: [สกุลเงิน]
total_row: [รวม(ทั้งหมด)]

# Product pages
add_to_cart: [(เพิ่ม|หยิบ)(ใส่|ลง|ลงใน)(ตะกร้า|รถเข็น)]
buy: [ซื้อเลย]
notify_me: [แจ้งเตือนเมื่อ(มีสินค้า|สินค้า)]
price_on_request: [สอบถามราคา]
plain_price_label: [เพียง]
reduced_from: [จาก]
reduced_to: [เหลือ]
prices_are_in: [ราคาทั้งหมดเป็น]
suggestions_heading: [สินค้า(ที่เกี่ยวข้อง|แนะนำ|ใกล้เคียง)]
listing_control: [เรียง(ตาม|โดย)]
results_counted: [ผลลัพธ์]
sku_label: [รหัสสินค้า]
gtin_label: [บาร์โค้ด]
mpn_label: [หมายเลขรุ่น]
brand_label: [(แบรนด์|ยี่ห้อ)]
size_picker: [(ไซส์|ขนาด)]
stock_of_something_else: [(สาขา|ไซส์)]
stock_of_the_product: [สินค้าหมดทุกสาขา]
apology: [ขออภัย]

# Pages that hold no offers
no_results: [ไม่พบ(ผลลัพธ์|ผลการค้นหา|สินค้าที่)]
page_not_found: [ไม่พบหน้า]
out_of_order: [ปิดปรับปรุง]
bot_wall_title: [การเข้าถึงถูกปฏิเสธ]
bot_wall: [ไม่ใช่(หุ่นยนต์|โปรแกรมอัตโนมัติ)]

# Stock and condition
in_stock: [มีสินค้า]
out_of_stock: [สินค้าหมด, ไม่มีสินค้า]
condition_new: [ใหม่]
condition_used: [มือสอง, เหมือนใหม่]
condition_refurbished: [รีเฟอร์บิช]
