# Swedish. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [pris]
cents: [öre]
starting_from: [från]
label_filler: [du]
current_price: [kampanj*]
former_price: [ord, ordinarie, tidigare, förr, normalpris]
saving: [spara, rabatt]
unit_price: [(kilo|liter|meter|enhets|jämför)-pris, jmf]
instalment: [delbetal*]
period: [mån]
member_price: [medlem*]
member_price_after: [för medlemmar]
shipping: [frakt]
free: [gratis, fri]
tax: [moms]
excluding: [exkl, utan]
other_amount: [över]
other_amount_after: [pant]

# Product titles
colours:
  black: [svart]
advert_label: [sponsrad, annons]
promotion: [rea, kampanj, nyhet, fri frakt]
sales_talk: [köp, erbjuder]
filler: [och]

# Quantities
unit_price_ending: [pris]
units:
  piece: [st, styck]

# Spreadsheets
price_list_headings:
  name: [(produkt)namn, benämning]
  price: [försäljningspris, utpris]
  sale_price: [(rea|kampanj)pris]
  cost: [inköpspris, inpris, kostnad]
  min_price: [lägsta pris, minimipris]
  max_price: [högsta pris, maxpris]
  shipping: [fraktkostnad, frakt]
  vat: [momssats]
vague_headings:
  name: [beskrivning]
  price: [ordinarie pris]
rival_heading: [konkurrenter]
query_heading: [sökord]
quantity_heading: [antal]
total_row: [summa, totalt]

# Product pages
add_to_cart: [lägg (till) i (varu*|kund*)]
buy: [köp (nu) <end>]
notify_me: [bevaka <end>]
price_on_request: [pris på förfrågan]
plain_price_label: [endast]
reduced_from: [från]
reduced_to: [till]
prices_are_in: [priser ... i]
suggestions_heading: [liknande, relaterade]
listing_control: [sortera]
results_counted: [produkter, träffar]
count_of: [av]
count_lead_in: [visar]
count_follower: [för]
page_word: [sida]
sku_label: [(artikel|art.)-(nummer|nr)]
gtin_label: [streckkod]
mpn_label: [tillverkarens artikelnummer]
brand_label: [(varu)märke]
size_picker: [(välj) storlek]
stock_of_something_else: [butik*, storlek*, nästan]
stock_of_the_product: [slut(såld) online]
apology: [tyvärr]

# Lists of products
results_heading: ["*resultat"]
teasers_heading: [populära]
price_condition: [med (*) (kod|kupong|app)]
next_page: [nästa]
load_more: [visa (fler|mer)]
search_stem: [sök, sok]

# Pages that hold no offers
no_results: [inga (sök)(resultat|träffar), inga produkter (hittades|matchade)]
page_not_found: [hittades inte, kunde inte hittas]
out_of_order: [underhåll(sarbete)]
bot_wall_title: [åtkomst nekad]
bot_wall: [inte är en robot]
wall_title:
  sign in: [<start> logga in <end>]
  postcode: [ange (ditt) postnummer, välj butik]
wall_demand:
  sign in: [logga in för att]
consent_topic: [kakor]
consent_button: [godkänn, acceptera]

# Stock and condition
in_stock: [(i|på) lager]
out_of_stock: [slutsåld*, slut (i|på) lager, tillfälligt slut, (ej|inte) (i|på) lager,
  (ej|inte) (längre) tillgänglig*]
in_the_future: [snart]
pre_order: [förbeställ*]
back_order: [beställningsvara]
discontinued: [utgått]
condition_new: [ny]
condition_used: [begagnad*, som ny, demoex, öppnad förpackning]
condition_refurbished: [rekonditionerad(e), renoverad(e)]
