# Norwegian. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [pris]
cents: [øre]
starting_from: [fra]
current_price: [nå, tilbud*]
former_price: [før(pris), veil, normalpris]
saving: [spar, rabatt]
unit_price: [(kilo|liter|meter|enhet|enhets|sammenlignings)-pris]
per: [pr.]
unit_price_ending: [pris]
instalment: [delbetal*]
period: [mnd]
member_price: [medlem*]
shipping: [frakt]
free: [gratis, fri]
tax: [mva]
excluding: [ekskl, uten]
other_amount_after: [pant]

# Product titles
colours:
  black: [svart]
filler: [og, til]

# Quantities
units:
  piece: [stk]

# Spreadsheets
price_list_headings:
  name: [betegnelse]
  price: [utsalgspris]
  sale_price: [kampanjepris]
  cost: [innkjøpspris, innpris]
  min_price: [minstepris]
  max_price: [makspris]
query_heading: [søkeord]
quantity_heading: [antall]
total_row: [til sammen]

# Product pages
add_to_cart: [legg i handle*]
buy: [kjøp (nå) <end>]
notify_me: [(varsle meg|gi meg beskjed)]
price_on_request: [pris på forespørsel]
plain_price_label: [kun]
reduced_from: [fra]
reduced_to: [til]
prices_are_in: [priser ... i]
suggestions_heading: [(relaterte|lignende) produkter]
listing_control: [sorter (etter|på)]
results_counted: [produkter, treff]
sku_label: [vare-(nummer|nr)]
gtin_label: [strekkode]
mpn_label: [produsentens varenummer]
brand_label: [merke, produsent]
size_picker: [(velg) størrelse]
stock_of_something_else: [butikk*, størrelse*, nesten]
stock_of_the_product: [utsolgt på nett]
apology: [dessverre, beklager]

# Lists of products
results_heading: ["*resultater"]
teasers_heading: [populære]
price_condition: [med (*) (kode|kupong|app)]
next_page: [neste]
load_more: [vis (flere|mer)]
search_stem: [søk]

# Pages that hold no offers
no_results: [ingen (resultater|treff)]
page_not_found: [ikke funnet]
out_of_order: [vedlikehold]
bot_wall_title: [ingen tilgang]
bot_wall: [ikke er en robot]
wall_title:
  sign in: [<start> logg inn <end>]
  postcode: [velg butikk]
wall_demand:
  sign in: [logg inn for å]
consent_topic: [informasjonskapsler]
consent_button: [godta]

# Stock and condition
in_stock: [på lager]
out_of_stock: [utsolgt, ikke (i|på) lager, ikke (lenger) tilgjengelig*]
in_the_future: [snart]
back_order: [restordre]
discontinued: [utgått]
condition_new: [ny]
condition_used: [som ny, brukt(e), demovare]
condition_refurbished: [renovert]
not_a_condition: [brukt til, aldri brukt]
