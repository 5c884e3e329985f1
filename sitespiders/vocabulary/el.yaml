# Greek. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [τιμή]
current_price: [τελική τιμή]
former_price: [αρχική τιμή, πριν]
saving: [κερδίζετε, όφελος, έκπτωση]
shipping: [μεταφορικά]
free: [δωρεάν]
tax: [φπα]
before_tax: [χωρίς φπα]
per: [ανά, το]

# Quantities
units:
  piece: [τεμ, τμχ, τεμάχια]
  g: [γραμ]

# Spreadsheets
price_list_headings:
  name: [όνομα (προϊόντος), προϊόν, ονομασία, τίτλος]
  price: [τιμή (πώλησης|λιανικής)]
  sale_price: [τιμή προσφοράς]
  cost: [κόστος, τιμή αγοράς]
  min_price: [ελάχιστη τιμή]
  max_price: [μέγιστη τιμή]
  currency: [νόμισμα]
vague_headings:
  name: [περιγραφή]
heading_with_tax: [με φπα]
heading_without_tax: [χωρίς φπα]
total_row: [σύνολο]

# Product pages
add_to_cart: [(προσθήκη) στο καλάθι]
buy: [αγορά <end>]
notify_me: [ειδοποίησέ με, ειδοποιήστε με]
price_on_request: [τιμή κατόπιν (αιτήματος|επικοινωνίας)]
plain_price_label: [μόνο]
reduced_from: [από]
reduced_to: [σε]
prices_are_in: [τιμές ... σε]
suggestions_heading: [(σχετικά|παρόμοια) προϊόντα]
listing_control: [ταξινόμηση]
results_counted: [προϊόντα, αποτελέσματα]
sku_label: [κωδικός (προϊόντος)]
gtin_label: [γραμμωτός κώδικας]
mpn_label: [κωδικός κατασκευαστή]
brand_label: [μάρκα, κατασκευαστής]
size_picker: [μέγεθος]
stock_of_something_else: [κατάστημα, μέγεθος]
stock_of_the_product: [εξαντλήθηκε online]
apology: [λυπούμαστε, δυστυχώς]

# Pages that hold no offers
no_results: [δεν βρέθηκαν]
page_not_found: [η σελίδα δεν (βρέθηκε|υπάρχει)]
out_of_order: [υπό συντήρηση]
bot_wall_title: [δεν επιτρέπεται η πρόσβαση]
bot_wall: [δεν (είστε|είμαι) ρομπότ]

# Stock and condition
in_stock: [διαθέσιμο]
out_of_stock: [εξαντλ*, μη διαθέσιμο]
in_the_future: [σύντομα]
condition_new: [καινούρ(γ)ι(ο|α)]
condition_used: [μεταχειρισμέν*, σαν καινούρ(γ)ι(ο|α), εκθεσιακό]
condition_refurbished: [ανακατασκευασμέν*]
