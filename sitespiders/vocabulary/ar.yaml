# Arabic. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [(ال)سعر]
multiples: {thousand: [ألف], million: [مليون]}
former_price: [بدل(ا|اً) من, السعر السابق]
saving: [توفير]
shipping: [رسوم (الشحن|التوصيل)]
free: [مجان*]

# Quantities
units:
  piece: [قطعة, قطع, حبة]

# Spreadsheets
price_list_headings:
  name: [الاسم, (اسم) المنتج]
  price: [سعر البيع]
  sale_price: [سعر (التخفيض|العرض)]
  cost: [التكلفة, سعر (الشراء|التكلفة)]
  min_price: [أدنى سعر]
  max_price: [أعلى سعر]
  currency: [العملة]
total_row: [الإجمالي, المجموع]

# Product pages
add_to_cart: [(أضف|اضف|إضافة) (إلى|الى) (السلة|العربة|سلة|عربة), أضف (للسلة|للعربة)]
buy: [(اشتر|اشتري) الآن]
notify_me: [(أعلمني|أبلغني|نبهني) عند]
price_on_request: [السعر عند الطلب]
plain_price_label: [فقط]
reduced_from: [من]
reduced_to: [إلى]
prices_are_in: [الأسعار ب*]
suggestions_heading: [منتجات (مشابهة|ذات صلة), قد يعجبك]
listing_control: [ترتيب حسب]
results_counted: [(منتجات|نتائج)]
sku_label: [(رمز|رقم) المنتج]
gtin_label: [(ال)باركود]
mpn_label: [رقم (الموديل|الطراز)]
brand_label: [الماركة, العلامة التجارية]
size_picker: [المقاس]
stock_of_something_else: [(الفرع|الفروع|المقاس)]
stock_of_the_product: [غير متوفر في جميع]
apology: [(عذرا|عذراً|للأسف)]

# Pages that hold no offers
no_results: [لا توجد نتائج]
page_not_found: [الصفحة غير موجودة]
out_of_order: [(تحت|قيد) الصيانة]
bot_wall_title: [تم رفض الوصول]
bot_wall: [لست (روبوت*|برنامج روبوت)]

# Stock and condition
in_stock: [متوفر*]
out_of_stock: [غير متوفر*, نفد(ت)]
condition_new: [جديد*]
condition_used: [مستعمل*, علبة مفتوحة]
condition_refurbished: [مجدد(ة)]
not_a_condition: [غير مستعمل*]
condition_lookalike: [مجدد(ة)]
