# Hebrew. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [מחיר]
former_price: [במקום, מחיר קודם]
saving: [חיסכון]
shipping: [משלוח]
free: [חינם]

# Quantities
units:
  piece: ["יח'", יחידות]

# Spreadsheets
price_list_headings:
  name: [שם (מוצר|המוצר|), מוצר]
  price: [מחיר מכירה]
  sale_price: [מחיר מבצע]
  cost: [(מחיר) עלות]
  min_price: [מחיר מינימום]
  max_price: [מחיר מקסימום]
  currency: [מטבע]
total_row: [סהכ, סך הכל]

# Product pages
add_to_cart: [הוס* (לסל|לעגלה)]
buy: [(קנה|קנו) עכשיו]
notify_me: [(עדכנו|הודיעו) (אותי|לי)]
price_on_request: [מחיר לפי (בקשה|דרישה)]
plain_price_label: [רק]
reduced_from: [מ]
reduced_to: [ל]
prices_are_in: [המחירים ב*]
suggestions_heading: [מוצרים (דומים|קשורים)]
listing_control: [מיון לפי]
results_counted: [(מוצרים|תוצאות)]
sku_label: ['מק"ט', קוד מוצר]
gtin_label: [ברקוד]
mpn_label: ['מק"ט יצרן']
brand_label: [מותג, יצרן]
size_picker: [מידה]
stock_of_something_else: [(בסניף|בסניפים|מידה)]
stock_of_the_product: [אזל באתר]
apology: [מצטערים]

# Pages that hold no offers
no_results: [לא נמצאו (תוצאות|מוצרים)]
page_not_found: [(הדף|העמוד) לא נמצא]
out_of_order: [(בתחזוקה|עבודות תחזוקה)]
bot_wall_title: [הגישה נדחתה]
bot_wall: [(אינך|לא) רובוט]

# Stock and condition
in_stock: [במלאי]
out_of_stock: [אזל*, (אינו|לא|חסר) במלאי]
condition_new: [חדש(ה)]
condition_used: [משומש(ת), יד שנייה, כמו חדש(ה)]
condition_refurbished: [מחודש(ת)]
condition_lookalike: [מחודש(ת)]
