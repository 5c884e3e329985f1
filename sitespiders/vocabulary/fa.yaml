# Persian. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [قیمت]
multiples: {thousand: [هزار], million: [میلیون]}
former_price: [قیمت قبلی]
saving: [سود شما]
shipping: [هزینه ارسال]
free: [رایگان]

# Quantities
units:
  piece: [عدد, عددی]

# Spreadsheets
price_list_headings:
  name: [نام (کالا|محصول|), کالا]
  price: [قیمت فروش]
  sale_price: [قیمت (فروش) ویژه]
  cost: [قیمت خرید]
  min_price: [حداقل قیمت]
  max_price: [حداکثر قیمت]
  currency: [واحد پول]
total_row: [جمع (کل)]

# Product pages
add_to_cart: [افزودن به سبد]
buy: [خرید <end>]
notify_me: [موجود شد ... (خبرم|اطلاع)]
price_on_request: [استعلام قیمت]
plain_price_label: [فقط]
reduced_from: [از]
reduced_to: [به]
prices_are_in: [قیمت ... به]
suggestions_heading: [(محصولات|کالاهای) (مشابه|مرتبط)]
listing_control: [مرتب سازی]
results_counted: [نتیجه]
sku_label: [(کد|شناسه) (محصول|کالا)]
gtin_label: [بارکد]
mpn_label: [شماره فنی]
brand_label: [برند]
size_picker: [سایز]
stock_of_something_else: [(شعبه|سایز)]
stock_of_the_product: [ناموجود در همه]
apology: [متاسفانه]

# Pages that hold no offers
no_results: [نتیجه ... یافت نشد]
page_not_found: [صفحه ... (یافت|پیدا) نشد]
out_of_order: [در حال (تعمیر|بروزرسانی)]
bot_wall_title: [دسترسی غیرمجاز]
bot_wall: [ربات نیست*]

# Stock and condition
in_stock: [موجود (است|در انبار)]
out_of_stock: [ناموجود]
condition_new: [نو]
condition_used: [دست دوم, کارکرده, در حد نو]
condition_refurbished: [بازسازی شده]
