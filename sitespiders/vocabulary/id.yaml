# Indonesian. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [harga]
multiples: {thousand: [rb, ribu], million: [jt, juta], billion: [miliar, milyar]}
former_price: [harga (awal|normal|asli), sebelumnya]
saving: [hemat]
shipping: [ongkir, ongkos kirim]
free: [gratis]

# Quantities
not_units: [unsur]
units:
  piece: [buah, bungkus]

# Spreadsheets
price_list_headings:
  name: [nama (produk|barang|), produk]
  price: [harga jual]
  sale_price: [harga (promo|diskon|obral)]
  cost: [harga (beli|modal|pokok)]
  min_price: [harga minimum]
  max_price: [harga maksimum]
  currency: [mata uang]
rival_heading: [pesaing]
total_row: [jumlah]

# Product pages
add_to_cart: [(tambah|masukkan|tambahkan) (ke) keranjang]
buy: [beli]
notify_me: [(ingatkan|beri tahu) saya]
price_on_request: [hubungi (kami) untuk harga]
plain_price_label: [hanya]
reduced_from: [dari]
reduced_to: [(men)jadi]
prices_are_in: [harga ... dalam]
suggestions_heading: [produk (terkait|serupa)]
listing_control: [urutkan]
results_counted: [hasil]
sku_label: [kode produk]
gtin_label: [kode batang]
mpn_label: [nomor model]
brand_label: [merek]
size_picker: [ukuran]
stock_of_something_else: [ukuran, hampir]
stock_of_the_product: [habis di semua]
apology: [maaf]

# Pages that hold no offers
no_results: [tidak ada hasil]
page_not_found: [(halaman|produk) tidak ditemukan]
out_of_order: [(dalam|sedang) (pemeliharaan|perbaikan)]
bot_wall_title: [akses ditolak]
bot_wall: [bukan robot]

# Stock and condition
in_stock: [tersedia]
out_of_stock: [stok habis, tidak tersedia]
in_the_future: [segera kembali, akan]
condition_new: [baru]
condition_used: [bekas, seperti baru]
condition_refurbished: [rekondisi]
not_a_condition: [bekas (jerawat|luka), bukan bekas]
condition_lookalike: [bekas]
