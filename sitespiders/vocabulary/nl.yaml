# Dutch. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [prijs]
multiples: {million: [miljoen, mln]}
price_lead_in: [vanaf]
range_joiner: [tot]
starting_from: [vanaf]
current_price: [nu, voor]
former_price: [adviesprijs, normaal, oude, eerder, voorheen]
saving: [bespaar*, korting, voordeel]
saving_after: [korting]
unit_price: [(kilo|liter|meter)-prijs]
per_after: [p/]
instalment: [maandelijks, per maand]
instalment_after: [maandelijks]
period: [maand, mnd]
member_price: [leden(prijs), met code (*)]
member_price_after: [met (*) (*) (coupon|voucher|code), voor leden]
shipping: [verzendkosten]
free: [gratis]
tax: [btw]
excluding: [zonder]
other_amount: [boven]
other_amount_after: [statiegeld]

# Product titles
synonyms:
  for: [voor]
  with: [met]
  wireless: [draadloos, draadloze]
  headphones: [koptelefoon]
  coffee: [koffie]
colours:
  black: [zwart]
  white: [wit]
  grey: [grijs]
  silver: [zilver]
  gold: [goud]
  blue: [blauw]
  red: [rood]
  green: [groen]
  yellow: [geel]
  pink: [roze]
  purple: [paars]
  brown: [bruin]
  orange: [oranje]
variants:
  wearer/men: [heren]
  wearer/women: [dames]
accessories:
  case: [hoesje, hoes]
  charger: [oplader]
advert_label: [gesponsord, advertentie]
promotion: [aanbieding, actie, nieuw, uitverkoop, opruiming, gratis (verzending|bezorging)]
sales_talk: [prijzen, kopen, aanbiedingen]
filler: [de, en, van, op]
size_label: [maat]

# Quantities
unit_price_ending: [prijs]
units:
  piece: [stuks, flessen, blikjes, zakjes]
pack_of: [(set|box) van]
not_units: [ons]
each_of: [van]

# Spreadsheets
spreadsheet_true: [waar]
price_list_headings:
  name: [naam, (product|artikel)naam]
  price: [verkoopprijs]
  sale_price: [(actie|aanbiedings)prijs]
  cost: [(inkoop|kost)prijs]
  min_price: [minimumprijs]
  max_price: [maximumprijs]
  shipping: [verzendkosten]
  vat: [btw (tarief|percentage)]
  attribute: [kleur, maat]
vague_headings:
  name: [omschrijving, beschrijving]
  price: [reguliere prijs]
rival_heading: [concurrenten, concurrentie]
query_heading: [zoekterm(en), zoekopdracht]
quantity_heading: [aantal, hoeveelheid]
total_row: [(sub|eind|)totaal]

# Product pages
add_to_cart: [(toevoegen aan|in) (*) winkel*]
buy: [bestellen <end>, bestel nu <end>]
notify_me: [houd mij op de hoogte]
price_on_request: [prijs op aanvraag]
plain_price_label: [slechts]
reduced_from: [van]
reduced_to: [voor]
prices_are_in: [prijzen ... in]
suggestions_heading: [gerelateerde, vergelijkbare, anderen bekeken, alternatie*]
listing_control: [sorteren, sorteer*]
results_counted: [producten, resultaten]
items_counted: [artikelen]
count_of: [van (de)]
count_lead_in: [toont, gevonden]
count_follower: [voor, gevonden]
sku_label: [productcode, artikel-(nummer|nr)]
gtin_label: [streepjescode]
mpn_label: [fabrikantcode]
brand_label: [merk]
size_picker: [maat]
stock_of_something_else: [bijna, afhalen, winkel(s), zolang]
stock_of_the_product: [online uitverkocht]
apology: [helaas]

# Lists of products
results_heading: ["*resultaten"]
teasers_heading: [populair*, aanbevolen]
price_condition: [met (*) (coupon|code|voucher|app)]
brand_lead_in: [door]
next_page: [volgende]
load_more: [(toon|laad) meer, meer (tonen|laden)]
page_in_url: [pagina]
search_stem: [zoek]

# Pages that hold no offers
no_results: [0 resultaten, geen (zoek)resultaten, geen (producten|artikelen) gevonden,
  niets gevonden]
page_not_found: [niet gevonden]
out_of_order: [onderhoud*]
bot_wall_title: [toegang geweigerd]
bot_wall: [geen robot]
wall_title:
  sign in: [<start> (inloggen|aanmelden) <end>]
  postcode: [(vul|voer) (je|uw) postcode in, kies (je|uw|een) winkel]
  consent: [voordat (je|u) (verdergaat|doorgaat), cookie-instellingen, wij gebruiken cookies]
wall_demand:
  sign in: [log in om, (moet|dient) ... (inloggen|ingelogd)]
  postcode: [postcode in om]
consent_topic: [toestemming]
consent_button: [(alles|alle cookies|) accepteren, accepteer, akkoord]

# Stock and condition
in_stock: [op voorraad, leverbaar]
out_of_stock: [uitverkocht, niet (meer|direct|) (op voorraad|leverbaar|beschikbaar|verkrijgbaar),
  <start> verkocht <end>, geen voorraad, niet (meer) te bestellen]
in_the_future: [binnenkort, spoedig, snel weer]
back_order: [in nabestelling]
discontinued: [uit (het) assortiment]
stock_label: [voorraad]
answer_no: [nee]
condition_new: [nieuw(e)]
condition_used: [tweedehands, (zo goed) als nieuw, gebruikt(e), 2e-hands, tweede-kans(je),
  2de-hands, open doos, showmodel]
condition_refurbished: [gereviseerd(e)]
not_a_condition: [gebruikt (voor|in|met|als|worden|door),
  (niet|nooit|veel|worden|wordt) gebruikt(e)]
