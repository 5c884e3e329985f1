# Turkish. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [fiyat(ı)]
cents: [kuruş]
multiples: {million: [milyon]}
current_price: [kdv dahil]
former_price: [eski, piyasa, önceki]
saving: [indirim, kazancınız]
instalment: [taksit]
shipping: [kargo]
free: [ücretsiz]
tax: [kdv]
before_tax: [kdv hariç]

# Product titles
synonyms:
  for: [için]
colours:
  black: [siyah]
  white: [beyaz]
  blue: [mavi]
  red: [kırmızı]
  green: [yeşil]
accessories:
  case: [kılıf]

# Quantities
units:
  piece: [adet, "'l(i|u) (paket)"]

# Spreadsheets
price_list_headings:
  name: [ürün (adı), isim, başlık]
  price: [satış fiyatı]
  sale_price: [indirimli (satış) fiyat(ı)]
  cost: [alış fiyatı, maliyet]
  min_price: [(minimum|taban|en düşük) fiyat]
  max_price: [(maksimum|tavan|en yüksek) fiyat]
  shipping: [kargo ücreti]
  vat: [kdv oranı]
  currency: [para birimi]
vague_headings:
  name: [açıklama]
  price: [normal fiyat]
rival_heading: [rakip(ler)]
heading_with_tax: [kdv dahil]
heading_without_tax: [kdv hariç]
query_heading: [arama]
quantity_heading: [adet, miktar]
total_row: [(genel|ara|) toplam]

# Product pages
add_to_cart: [sepete ekle]
buy: [hemen al <end>, satın al <end>]
notify_me: [gelince haber ver]
price_on_request: [fiyat sorunuz]
plain_price_label: [sadece]
reduced_from: [önce]
reduced_to: [yerine]
prices_are_in: [tüm fiyatlar]
suggestions_heading: [benzer]
listing_control: [sırala*]
results_counted: [sonuç, ürün bulundu]
page_word: [sayfa]
sku_label: [(stok|mal|ürün) kodu]
gtin_label: [barkod]
mpn_label: [üretici kodu]
brand_label: [marka]
size_picker: [beden]
stock_of_something_else: [mağaza*, beden*]
stock_of_the_product: [internette tükendi]
apology: [üzgünüz, maalesef]

# Lists of products
results_heading: [sonuç*]
next_page: [sonraki]

# Pages that hold no offers
no_results: [(sonuç|ürün) bulunamadı]
page_not_found: [bulunamadı]
out_of_order: [bakım çalışması]
bot_wall_title: [erişim (engellendi|reddedildi)]
bot_wall: [robot olmadığınızı]
wall_title:
  sign in: [<start> (giriş yap|üye girişi) <end>]
wall_demand:
  sign in: [için giriş yap*]
consent_topic: [çerez*]
consent_button: [(tümünü) kabul]

# Stock and condition
in_stock: [stokta]
out_of_stock: [tükendi, (stokta|stoklarımızda) (yok*|bulunm*)]
in_the_future: [yakında]
pre_order: [ön sipariş*]
condition_new: [yeni, sıfır]
condition_used: [ikinci el, kullanılmış, (yeni|sıfır) gibi, 2. el, teşhir ürünü, kutusu açık]
condition_refurbished: [yenilenmiş]
