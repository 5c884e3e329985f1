# Hindi. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [कीमत, क़ीमत, मूल्य]
current_price: [(बिक्री|ऑफ़र|ऑफर) (मूल्य|कीमत)]
former_price: [(पुरानी|मूल|पिछली) कीमत, (मूल|अधिकतम खुदरा) मूल्य, एमआरपी]
saving: [बचत, छूट]
saving_after: [की (बचत|छूट), बचाएं, बचाएँ]
per: [प्रति]
instalment: [ईएमआई, (मासिक) (किस्त|किश्त)]
period: [माह, महीना, महीने]
member_price: [सदस्य]
shipping: [(डिलीवरी|शिपिंग) (शुल्क|चार्ज)]
free: [मुफ़्त, मुफ्त, निःशुल्क]
tax: [जीएसटी]

# Product titles
colours:
  black: [काला, काली, ब्लैक]
  white: [सफ़ेद, सफेद]
  blue: [नीला, नीली]
  red: [लाल]
  green: [हरा, हरी]
accessories:
  case: [कवर, केस]
  charger: [चार्जर]

# Quantities
units:
  kg: [किलो(ग्राम), किग्रा]
  piece: [पीस]

# Spreadsheets
price_list_headings:
  name: [(उत्पाद का) नाम, उत्पाद]
  price: [(बिक्री|विक्रय) मूल्य]
  sale_price: [ऑफ़र मूल्य]
  cost: [लागत, (खरीद|क्रय) मूल्य]
  min_price: [न्यूनतम मूल्य]
  max_price: [अधिकतम मूल्य]
  currency: [मुद्रा]
total_row: [कुल (योग)]

# Product pages
add_to_cart: [कार्ट में (जोड़ें|डालें)]
buy: [(अभी) (खरीदें|ख़रीदें) <end>]
sku_label: [(उत्पाद|प्रोडक्ट) कोड]
brand_label: [ब्रांड]

# Pages that hold no offers
no_results: [कोई (परिणाम|नतीजा|उत्पाद) नहीं]
page_not_found: [(पेज|पृष्ठ) नहीं मिला]

# Stock and condition
in_stock: [स्टॉक में (है), उपलब्ध (है)]
out_of_stock: [स्टॉक में (उपलब्ध) नहीं, स्टॉक (खत्म|ख़त्म|समाप्त), उपलब्ध नहीं, अनुपलब्ध,
  आउट ऑफ स्टॉक]
pre_order: [प्री-ऑर्डर]
condition_new: [नया, नई]
condition_used: [पुराना, इस्तेमाल किया, सेकंड हैंड]
condition_refurbished: [नवीनीकृत, रीफर्बिश्ड]
not_a_condition: [पुराना नहीं]
condition_lookalike: [पुराना]
condition_by_model_only: [पुराना]
