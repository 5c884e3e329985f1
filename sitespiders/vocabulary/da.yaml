# Danish. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [pris]
cents: [øre]
starting_from: [fra]
current_price: [tilbud*]
former_price: [før(pris), vejl, normalpris, tidligere]
saving: [spar, rabat]
unit_price: [(kilo|liter|meter)-pris]
per: [pr.]
unit_price_ending: [pris]
period: [md]
member_price: [medlem*]
shipping: [fragt]
free: [gratis, fri]
tax: [moms]
excluding: [ekskl, uden]
other_amount_after: [pant]

# Product titles
filler: [og, til]

# Quantities
units:
  piece: [stk, styk]

# Spreadsheets
price_list_headings:
  name: [(produkt|vare|)navn, vare]
  price: [salgspris]
  sale_price: [tilbudspris]
  cost: [indkøbspris, kostpris]
  min_price: [(mindste|minimums)pris]
  max_price: [maksimumspris]
vague_headings:
  name: [beskrivelse]
query_heading: [søgeord]
quantity_heading: [antal]
total_row: [i alt]

# Product pages
add_to_cart: [læg i (kurv*|indkøbskurv*), tilføj til kurv*]
buy: [køb (nu) <end>]
notify_me: [giv mig besked]
price_on_request: [pris på forespørgsel, ring for pris]
plain_price_label: [kun]
reduced_from: [fra]
reduced_to: [til]
prices_are_in: [priser ... i]
suggestions_heading: [(relaterede|lignende) (produkter|varer), andre købte]
listing_control: [sort(é|e)r (efter|på)]
results_counted: [produkter, resultater]
count_of: [af]
count_lead_in: [viser]
page_word: [side]
sku_label: [vare-(nummer|nr)]
gtin_label: [stregkode]
mpn_label: [producentens varenummer]
brand_label: [mærke]
size_picker: [(vælg) størrelse]
stock_of_something_else: [butik*, størrelse*, næsten]
stock_of_the_product: [udsolgt online]
apology: [desværre, beklager]

# Lists of products
results_heading: ["*resultater"]
teasers_heading: [populære]
price_condition: [med (*) (kode|kupon|app)]
next_page: [næste]
load_more: [vis (flere|mere)]
search_stem: [søg]

# Pages that hold no offers
no_results: [ingen resultater, ingen produkter (fundet|matcher)]
page_not_found: [ikke fundet]
out_of_order: [vedligeholdelse]
bot_wall_title: [adgang nægtet]
bot_wall: [ikke er en robot]
wall_title:
  sign in: [<start> log ind <end>]
  postcode: [indtast (dit) postnummer, vælg butik]
wall_demand:
  sign in: [log ind for at]
consent_button: [accepter, tillad]

# Stock and condition
in_stock: [på lager]
out_of_stock: [udsolgt, (ikke|ej) (i|på) lager, (ikke|ej) (længere) tilgængelig*]
in_the_future: [snart]
pre_order: [forudbestil*]
back_order: [restordre]
condition_new: [ny]
condition_used: [som ny, brugt(e), demo(vare|model)]
condition_refurbished: [renoveret, istandsat]
not_a_condition: [brugt til, aldrig brugt]
