# English, and the words and symbols that shops use in every language.
# This file declares every concept: another language's file may use only the concepts, and the keys
# of tables, that are here. docs/contributing.md#adding-a-language explains the notation.

# Prices

# The word "price".
price: [price, pricing]

# Like the word "price", makes a price of the bare number after it: "only 12.50".
price_lead_in: [now, only, from, was, sale, mrp, rrp, cost]

# May follow a bare number that is a price: "12.50 each".
price_follower: [each, ea, per, only, net, inc, incl, ex, excl, vat]

# Names the small coins after a price: "49 zł 99 gr". Each is one word.
cents: [cent(s)]

# Multiplies the number before it: "$1.2 million". Each is one word.
multiples:
  thousand: [thousand]
  lakh: [lakh(s), lac(s)]
  million: [million, mn]
  crore: [crore(s)]
  billion: [billion, bn]

# Joins the two ends of a range: "10 to 20 €".
range_joiner: [to]

# Stands before the lowest of several prices.
starting_from: [from]

# May stand between a label and its amount, as may price and starting_from: "RRP is $5".
label_filler: [is, of, at, only, just]

# Holds one of the labels below, and yet says nothing of the amount after it.
not_a_label: [our retail, free (shipping|delivery|postage|freight), (non|no) member*,
  non (club|prime|vip), of <number> for, discount price]

# Labels the price to pay. This and the concepts below stand before their amount, and those named
# ..._after follow it. Of several labels, the one that starts first decides.
current_price: [now, sale, special, (our|your) price, you pay, current, today, deal, offer, final,
  with (vat|tax|taxes|gst), inc(l)-vat]

# Follows the price to pay.
current_price_after: [gross, inc(l)-vat]

# Labels an old, usual or recommended price.
former_price: [was, before, previous(ly), original(ly), orig, regular(ly), reg, old, list, rrp,
  msrp, srp, m.r.p, retail, compare(d) (at|to|), normal(ly), usually, typical, don't pay,
  value(d) at, market price, lowest price ...]

# Follows such a price.
former_price_after: [rrp, msrp, value, retail]

# Labels the amount saved.
saving: [(save|saving|savings|saved) (up to|of|), discount, rebate, coupon, voucher, cashback]

# Follows the amount saved.
saving_after: [off, saving(s), discount, cashback, rebate]

# Labels the price of a kilo or the like. "Per kg" needs no entry: see per and measure.
unit_price: ["unit price:"]

# Joins a price to a measure or a period, before or after the price.
per: [per]

# The same, but only after the price: "$5 a kg".
per_after: [a, an]

# Ends a word that starts with the unit of the price after it: "Kilopreis".
unit_price_ending: []

# The same, but only before a period: "5 € im Monat".
per_period: []

# What a unit price may be for, besides the weights, volumes and lengths under units.
measure: [sq. *, count, ct, wash, sheet, serving, min, minute, dose, load, tablet, capsule]

# Labels one payment of several.
instalment: [<number> (x|×), (payment|instalment|installment)(s), monthly, financ*, emi, per month,
  lease, leasing]

# Follows one payment of several. "Per month" needs no entry: see per and period.
instalment_after: [monthly, p(/)m, (x|×) <number>]

# What an instalment is for.
period: [mo, mth, month, wk, week, fortnight, day]

# Labels a price that needs a membership, a card, a subscription or a code.
member_price: [member(s|'s|') (only|pay|), member (only|pay|), club(card), loyalty, vip, prime,
  trade (account|customer|customers), wholesale, student, subscri* (& save|and save|), autoship,
  with (code|coupon|card) (*)]

# Follows such a price.
member_price_after: [for (*) members, (when|if) you (sign|log|join|subscribe),
  member(s) (only|price), with (*) (club)card, clubcard,
  (with|after) (*) (*) (coupon|voucher|code|rebate|membership|subscription)]

# Labels the cost of delivery.
shipping: [(shipping|delivery|postage|freight) (cost|costs|fee|charge|), p&p]

# Follows the cost of delivery, and ends the text.
shipping_after: [(for) (shipping|delivery|postage)]

# Costs nothing.
free: [free]

# The name of the tax on sales.
tax: [vat, tax(es), gst]

# Stands before the name of a tax that is in the price.
including: [inc, incl, including]

# Stands before the name of a tax that is not in the price.
excluding: [ex, exc, excl, excluding, without, before]

# The same, but only after the price: "£10 plus VAT".
plus: [plus, +]

# Labels a price without tax, in other words than excluding and tax.
before_tax: [ex(cl)-vat]

# Follows such a price.
before_tax_after: [net, ex(cl)-vat]

# Labels an amount that is not this offer's price: a threshold, a deposit, a total.
other_amount: [(used|refurbished|new) from, last sold (for), trade in, rent(al),
  <several> (pcs|units|) for, <several> or more, (cart|basket|bag) total, over, above, under,
  order(s), spend, up to, minimum, deposit, subtotal, worth, estimate(d), (starting|opening) bid,
  gift-wrap*, warranty, earn, effective]

# Follows such an amount.
other_amount_after: [or more, and (up|over|above), gift-card, voucher, (with|after) (*) trade,
  deposit, down]

# Labels the price of a used item that is offered beside the new one.
second_hand_price: [used, refurbished, pre-owned, open box]

# Product titles

# Words and two-word phrases of titles, under the word that they are compared as. The concepts from
# here to filler take plain words and brackets only, and ignore accents.
synonyms:
  for: [fits, fit for, suitable for, compatible with, compatible for]
  compatible: []
  oc: [overclocked]
  cellular: [lte]
  usba: [usb a]
  microusb: [micro usb]
  digitaledition: [digital edition]
  with: [incl, including, includes, included]
  and: []
  pro: [professional, prof]
  max: []
  plus: []
  ultra: []
  mini: []
  lite: []
  standard: [std]
  deluxe: [dlx]
  premium: [prem]
  upgrade: [upg, upgr, upgrd, upsell]
  academic: [education, educational, edu, student edition, acad]
  edition: [ed]
  generation: [gen]
  mark: [mk]
  wifi: [wi fi]
  wd: [western digital]
  hp: [hewlett packard]
  tshirt: [t shirt]
  wireless: [cordless]
  headphones: [headphone, earbuds, earphones, headset]
  mouse: []
  keyboard: []
  speaker: [speakers, loudspeaker]
  coffee: []
  milk: []
  laptop: [notebook]
  watch: [smartwatch]
  smartphone: []
  motherboard: [mainboard]
  processor: [cpu]
  printer: []
  console: []
  toothbrush: []
  toothpaste: []
  kettle: []
  tv: [television, hdtv]
  camera: [cameras]
  vacuum: []
  shoes: [shoe, trainers, trainer, sneaker, sneakers]
  zero: [zero sugar, sugar free, sugarfree, no sugar]
  decaf: [decaffeinated, caffeine free]
  organic: []
  refill: [refills]
  kids: [kid, junior, jr, childrens, children, youth, toddler]
  tray: [oem, bulk]
  twinpack: [twin pack, 2x pack, duopack, multipack]
  aluminium: [aluminum, aluminium case, aluminum case]
  titanium: [titanium case]
  chargingcase: [charging case]
  jewelcase: [jewel case, jc]
  teabags: [tea bags]
  rackmount: [rack mount]
  hd: [high definition]
  speed: [high speed]
  performance: [high performance]
  quality: [high quality]
  powerbank: [power bank, portable charger]
  emount: [e mount]
  xlcapacity: [xl capacity, large capacity]
  bottommount: [bottom mount]
  wideangle: [wide angle]
  bluray: [blu ray]
  frontload: [front load, front loading]
  tower: [tower case]
  dualsim: [dual sim]
  ultrahd: [ultra hd, uhd]
  xl: [x large, extra large]
  xxl: [2xl, xx large]
  2: [ii, two]
  3: [iii, three]
  4: [iv, four]
  5: [five]
  6: [vi, six]
  7: [vii]
  8: [viii]
  topmount: [top mount]
  hdr: [hdr compatible]
  alexa: [alexa compatible]
  vesa: [vesa compatible, vesa mount]

# Two titles with different colours are two products.
colours:
  black: [blk]
  white: [wht]
  grey: [gray]
  silver: []
  gold: [golden]
  blue: []
  red: []
  green: []
  yellow: []
  pink: [rose]
  purple: [violet]
  brown: []
  orange: []
  graphite: []
  midnight: []
  starlight: []
  navy: []
  beige: []
  cyan: []
  magenta: []
  teal: []
  turquoise: []
  khaki: []
  burgundy: []
  ivory: []
  bronze: []
  copper: []
  charcoal: []
  anthracite: []
  lavender: []
  lilac: []
  coral: []
  obsidian: []
  porcelain: []
  hazel: []
  ultramarine: []
  bisque: []
  stainless: [steel, steel case, stainless steel]

# Other words that exclude each other, as kind/word: a mouse is wired or wireless.
variants:
  wearer/men: [mens, man]
  wearer/women: [womens, woman, ladies, wmns]
  wearer/boys: [boy]
  wearer/girls: [girl]
  battery/aa: []
  battery/aaa: []
  battery/aaaa: []
  size/xxs: []
  size/xs: []
  size/small: []
  size/medium: []
  size/large: []
  size/xl: []
  size/xxl: []
  size/xxxl: [3xl]
  camera kit/body: []
  camera kit/lens: [lenses]
  connection/wired: [corded]
  connection/wireless: []
  placing/internal: []
  placing/external: []
  bed/single: []
  bed/double: []
  bed/twin: []
  bed/queen: []
  bed/king: []
  side/left: []
  side/right: []
  end/front: []
  end/rear: []
  platform/ps3: [playstation 3]
  platform/ps4: [playstation 4]
  platform/ps5: [playstation 5]
  platform/xbox: []
  platform/nintendo: []
  platform/psp: []
  system/windows: [win]
  system/mac: [macintosh]
  grind/beans: [bean]
  grind/ground: []
  grind/instant: []
  fat/whole: []
  fat/semi: []
  fat/skimmed: [skim]
  fizz/still: []
  fizz/sparkling: []
  pet/dog: [dogs]
  pet/cat: [cats]
  pet/puppy: []
  pet/kitten: []
  hair care/shampoo: []
  hair care/conditioner: []
  scent/edt: []
  scent/edp: []
  scent/edc: []
  binding/paperback: []
  binding/hardcover: [hardback]
  binding/audiobook: []
  binding/ebook: []
  flavour/vanilla: []
  flavour/chocolate: [choc]
  flavour/strawberry: []
  flavour/raspberry: []
  flavour/cherry: []
  flavour/lemon: []
  flavour/lime: []
  flavour/mango: []
  flavour/banana: []
  flavour/peach: []
  flavour/caramel: []
  flavour/hazelnut: []
  flavour/almond: []
  flavour/coconut: []
  flavour/mint: [peppermint]
  flavour/chicken: []
  flavour/beef: []
  flavour/salmon: []
  flavour/lamb: []
  flavour/tuna: []

# Things that are sold for other things.
accessories:
  case: [cases, cover, covers, sleeve, pouch, folio, skin, skins, bumper]
  descaler: [descaling]
  protector: [protectors, tempered glass]
  strap: [straps, wristband, watchband]
  pads: [earpads, ear pads, cushions, eartips, ear tips]
  charger: [chargers]
  mount: [mounts, mounting, holder, bracket]
  sticker: [stickers, decal]

# The same, but the word may also describe the thing itself: filter coffee, a stand mixer.
parts:
  cradle: []
  cable: [cables, cord]
  adapter: [adaptor]
  stand: []
  dock: [docking]
  filter: [filters]
  battery: [batteries]
  bag: [bags]
  band: [bands, bracelet]
  remote: [remote control, remote controller]
  controller: []
  heads: [brush head]
  film: []
  propellers: []
  blades: []
  attachment: []
  lid: []
  grip: []
  hood: []
  headband: []
  warranty: []

# A title may leave its kind out, but a mouse is not a keyboard. Translate these under synonyms.
product_kinds: [headphones, mouse, keyboard, speaker, watch, tv, monitor, laptop, tablet,
  smartphone, camera, printer, console, vacuum, router, drone, kettle, shoes, toothbrush,
  toothpaste, motherboard, processor]

# Makes another product of the name before it: Pixel 8 Pro.
editions: [pro, max, plus, ultra, mini, lite, super, ti, xt, xtx, gre, se, fe, air, oled, slim, xl,
  fold, flip, neo, evo, qvo, elite, premium, deluxe, ultimate, platinum, signature, advanced,
  extreme, turbo, sport, nano, solar, cellular, classic, ice, anc, oc, lightning, usba, microusb,
  digitaledition, upgrade, academic, zero, diet, light, decaf, refill, kids, bundle, twinpack,
  sensitive, unsalted, gluten, lactose, vegan, intense, absolute, wide, maxv]

# Makes another product of a name with no code, if all else agrees: Airwrap Complete Long.
shapes: [long, short, tall, mid, narrow, petite, big, maxi, midi, jumbo, giant,
  travel, duo]

# Marks a copy of the maker's own product.
imitations: [compatible, replacement, replacements, remanufactured, refilled, generic, alternative,
  replica, dummy]

# From this word on, a page's title is about the shop.
sales_talk: [buy, prices, offers, reviews, overview, wholesale]

# One shop writes it and another leaves it out.
filler: [a, an, the, of, in, on, to, by, at, from, or, and, with, for, only, accessories,
  accessory, dvd, cd, ai, edition, originals, new, brand, genuine, original, official,
  authentic, latest, sealed, sale, offer, deal, buy, online, price, prices, cheap, best, free,
  shipping, delivery, fast, stock, uk, us, eu, version, model, series, generation, mark, type,
  size, gr, colour, color, finish, flavour, flavor, flavoured, scent, pack, packs, packet, set,
  box, boxed, retail, bottle, bottles, can, cans, tin, jar, tub, tube, carton, bag, each, value,
  item, unit, piece, pair, inc, llc, ltd, corp, co, company, used, refurbished, renewed,
  recertified, reconditioned, preowned, pre, owned, open, grade, excellent, good, condition,
  unlocked, sim, dualsim, simlock, smartphone, phone, mobile, android, wireless, bluetooth, noise,
  cancelling, canceling, cancellation, active, over, ear, headphones, earbuds, earphones, headset,
  true, stereo, portable, smart, digital, electric, electronic, rechargeable, automatic, compact,
  lightweight, waterproof, performance, quality, speed, internal, external, desktop, computer, pc,
  laptop, tablet, monitor, display, screen, tv, led, lcd, hd, fhd, full, ultrahd, hdr, ips,
  processor, cpu, graphics, graphic, card, video, nvidia, geforce, radeon, dlss, ray, tracing,
  memory, ram, storage, drive, hard, disk, disc, ssd, hdd, solid, state, nvme, pcie, sata, flash,
  mouse, keyboard, speaker, camera, mirrorless, console, game, games, printer, ink, cartridge,
  router, vacuum, cleaner, stick, machine, maker, appliance, kitchen, home, watch, smartwatch,
  running, shoes, unisex, adult, adults, toy, toys, building, kit, gift, alkaline, drink, soft,
  beverage, food, coffee, moisturising, moisturizing, software, system, technology, usb, gps, wifi]

# Is dropped from a title, since it looks like a number or a colour of the product.
title_noise: [page <number>, black friday, red eye,
  <number> (year|years|yr|yrs) (parts|labour|manufacturer|manufacturers|) (warranty|guarantee),
  case design]

# Marks a row as paid for, at the start or the end of its title.
advert_label: [sponsored (ad|listing|product|), promoted, advertisement, advert]

# Comes and goes in a title while the goods stay the same.
promotion: [(on|flash|summer|winter|spring|autumn|january|christmas|clearance|) sale, clearance,
  (special|limited|limited time|hot|top|lightning|) (offer|deal), (deal|offer) of the (day|week),
  new (in|arrival|listing|low price|price|), (just) reduced (to clear), price (drop|cut), promo(tion),
  discount(ed), bargain, best-seller, hot, popular, featured, (online) exclusive, last chance, now,
  black friday, cyber monday, free (shipping|delivery|postage|returns|p&p), (back) in stock,
  low stock, (only) <number> left, sold-out, out-of-stock]

# Says in a title that less or more than the usual product is sold.
other_contents: [(base|body|box|case|console|frame|head|shade|tool|unit) only, bare (tool|unit), pair]

# What a title or a link calls a site's first page.
home_page: [home, homepage, home page, start, shop, welcome]

# Stands before a clothing or shoe size.
size_label: [size, sz]

# Shops write this where they have no maker's part number.
no_part_number: [none, null, unknown, does not apply, not applicable]

# A colour before one of these is not the colour of the product.
coloured_parts: [door, doors, display, trim, handle, handles, knobs, porthole, interior, logo]

# Of the editions, those that also just describe a model. A query that lacks one still fits, unless
# the plain model is on sale too.
minor_editions: [oc, oled, anc, light, wide, lightning, usba, microusb]

# Quantities

# What follows a number in a title, in plain words and brackets only. A piece is anything counted.
# CLDR's words for every language are known already (cldr_units.json): list only what shops add.
units:
  mg: []
  g: [gr(s), gm(s)]
  kg: [kg(s), kilo(s)]
  oz: []
  lb: []
  ml: []
  cl: []
  dl: []
  l: [lt, ltr]
  floz: [fl(.)( )oz]
  pint: []
  qt: [qts]
  gal: [gals]
  mb: []
  gb: [gig]
  tb: []
  mm: []
  cm: []
  m: []
  in: ['"', "''", ”, ″]
  ft: []
  m2: [sqm, sq(.)( )m]
  sqft: [sq(.)( )ft]
  cuft: [cuft]
  w: []
  v: []
  mah: [mah]
  ah: [ah]
  hz: []
  mhz: []
  ghz: []
  mp: []
  percent: ["%"]
  piece: [pack(s), pk, pck, pc(s), piece(s), ct, count, can(s), capsules, caps, pods, tablets, tabs,
    bags, teabags, sachets, rolls, bottles, pouches, pots, jars, tins, cartons, bars]
  rpm: [rpm, spin]

# Stands before the number of pieces.
pack_of: [(pack|packet|set|box|case|lot) of]

# Says that a weight is that of one piece and not of the whole pack.
each: [each, pack of]

# Stands before an amount that is a basis and not the contents: "per 100 g".
per_amount: [per]

# Follows a weight that is not the product's: "20 g protein".
nutrient: [(of) (protein|fat|sugar)]

# The exceptions to that.
without_nutrient: [(protein|fat|sugar) free]

# Beside these, a weight or a volume is what the thing holds, bears or weighs.
durable_goods: [up to, max, capacity, load, mixer, kettle, fryer, cooker, oven, microwave, fridge,
  freezer, refrigerator, washing machine, washer, dryer, blender, vacuum, backpack, rucksack,
  suitcase, mug, flask, tumbler, scale(s), laptop, notebook, mouse, water bottle, bin, trash,
  garbage, pan, saucepan, casserole, bucket, tank, dumbbell(s), (instant|crock|stock) pot, stockpot,
  dutch oven, aquarium, cooler, bowl, humidifier, compressor, sprayer, heater,
  (storage|zipper|sandwich) (bag|bin|box|container)(s)]

# Beside these, 8G is gigabytes and not grams.
electronics: [rtx*, gtx*, geforce*, radeon*, graphic(s) card*, ryzen*, ssd*, microsd*, wi-fi*,
  router*, ram, lte, (g)ddr<number>*]

# CLDR has these for a unit, but after a number in a title they mostly mean something else.
not_units: [pt, t, pol, cal, inc, inca, cala, cale, colla, collas, toll, once, libre, font, oat,
  vat, wat, met, lit, gam, pao]

# These are bytes in French or Finnish and everyday words elsewhere, so they count only after a
# number that is a usual capacity.
capacity_lookalikes: [to, go, mo, gt, tt, mt]

# Shows that a title is about something that stores data.
storage: [ssd*, hdd, nvme, hard (disk|drive), micro-sd*, sd(hc|xc), nas, ram, cache, <number> gb]

# Stands before a number that is a version or starts a range: "USB 3 to HDMI".
version_label: [usb, sata, pcie, pci-e, thunderbolt, hdmi, type, gen, mode, level, cat, ps, m,
  age(s), size(s), from, up]

# In their titles, "to" joins two things.
adapters: [adapt(e|o)r(s), convert(e|o)r(s), cable(s), splitter(s), switch, lead, hub]

# In a script without spaces, a character that may follow a unit and leave it one.
after_unit: []

# Stands for the number in "half gallon".
half: [half]

# Pieces in one language, and another unit elsewhere. Beside them, an amount may be that of one.
piece_lookalikes: []

# Joins a number of pieces to the amount in each: "4 pots of 125 g".
each_of: [of]

# Spreadsheets

# The headings of a price list's columns, those of WooCommerce, Shopify and Google Merchant included.
# The concepts price and tax and those named ..._label head their columns too. Case,
# accents, spaces and punctuation don't count. From here to no_value: plain words and brackets only.
price_list_headings:
  name: [name, product, title, product (name|title), item (name)]
  price: [(our|my|your|selling|sell|sales|retail|variant) price]
  sale_price: [(special|offer|promo|promotional|discounted) price]
  # What the shop pays for the product.
  cost: [(cost|purchase|buying|buy) price, (unit|our|my|purchase|item) cost, cost per item,
    cost of goods (sold), cogs, variant cost]
  min_price: [(minimum|floor) price, price (floor|min), auto pricing min price]
  max_price: [(maximum|ceiling) price, price (ceiling|max), maximum retail price]
  # The rate of tax in the price.
  vat: [(vat|tax|gst) (rate|percent)]
  gtin: [ean, upc, barcode(s), isbn, ean 13, gtin 13, variant barcode(s), gtin upc ean or isbn]
  mpn: [(manufacturer) part number, google shopping (mpn|manufacturer part number mpn)]
  sku: [variant sku, (item|article) number]
  brand: [manufacturer, vendor]
  currency: [currency code]
  # Not the bare word for delivery, which may head its time.
  shipping: [(shipping|delivery) (cost|costs|fee|charge|price), postage, p&p]
  condition: [google shopping condition]
  # What sets a variant apart. It is added to the name. A number in these headings doesn't count.
  option: [variant, variation, option value]
  # The same, but added only to a row with a parent, or with another row's name.
  attribute: [attribute value(s), colo(u)r, size]
  # Rivals' addresses; see also rival_heading.
  urls: [urls, addresses, links]
  # What the rows of one product share, where only the first has its name.
  handle: [(url) handle]
  # The sku, or id:N, of the row that this one is a variation of.
  parent: [parent (sku)]
  id: [id]
  sale_starts: [date sale price starts, sale (starts|start date|from), special price from date]
  sale_ends: [date sale price ends, sale (ends|end date|until), special price to date]
  # Both days in one cell, with a slash between.
  sale_period: [sale price effective date]

# Headings that name these columns only where the list has no better one.
vague_headings:
  name: [article, (item|product|) description]
  price: [(regular|unit|shop|web|current) price]
  sku: [code, ref(erence)]
  brand: [brands, make]

# A word in the heading of a column of rivals' addresses.
rival_heading: [rival(s), competitor(s), competition]

# In a heading, says that the amounts hold tax. So do current_price_after, and including before tax.
heading_with_tax: [with (vat|tax|gst), (vat|tax|gst) inc(l|luded|lusive|)]

# Says that they don't. So do before_tax and before_tax_after, and excluding or plus before tax.
heading_without_tax: [(vat|tax|gst) ex(cl|cluded|clusive|)]

# The headings of a list of queries, of its quantities, and of a list of addresses.
query_heading: [query, queries, search (term|terms|), keyword(s), q]
quantity_heading: [quantity, quantities, qty, count, amount, units, pieces, pcs, how many]
url_heading: [(product|page|) (url|urls|link|links|address)]

# Labels a row of sums.
total_row: [(grand|sub|) total(s), sum, average]

# The option of a product that has no variants.
only_variant: [default title]

# Stands in a cell for a missing value.
no_value: [n/a, "#n/a", na, "null", none, nan]

# What a spreadsheet in this language makes of TRUE.
spreadsheet_true: []

# Product pages

# The start of the text on a button that puts the product in the basket.
add_to_cart: [add (*) to (*) (cart|basket|bag|trolley|order)]

# The start of the text on any other button that buys the product.
buy: [buy (it) (now) <end>, pre-order (now) <end>, order now]

# The start of the text that offers a waiting list in place of a buy button.
notify_me: [(notify|alert|e-mail) me <end>,
  (notify|alert|e-mail|tell|let) me ... (stock|availab*|back), join (the|our|) wait(ing)-list]

# Stands in place of a price.
price_on_request: [price (up)on (request|application),
  (call|contact us|log-in|sign in) (for|to see) (the) pric*, (call|contact|ask) (us) for a quot*,
  <start> p.o.a <end>]

# Goes with an ordinary price and sets no condition on it, as do price and starting_from.
plain_price_label: [only, just, buy, new, each]

# The whole label of the old price in "from £40 to £30".
reduced_from: [from]

# The whole label of the new price there.
reduced_to: [to]

# Comes before a currency's code in a note such as "All prices are in AUD".
prices_are_in: [prices ... in]

# Is among the first five words of a heading over other products.
suggestions_heading: [related, similar, recommend*,
  also (like*|bought|viewed|need*|love*|be inter*), (may|might) (like|need), bought together,
  goes well, pair(s) (well) with, instead, alternative*, accessories, recently viewed,
  complete the look, more from, other products, best-sellers, replacement model, successor]

# The start of a line that only a list of products has: its sorting, or which part is shown.
listing_control: [sort(ed) by, "sort :", order by, showing (all) <number>, (search) results for,
  <number> - <number> of (over) <number>]

# Follows the number of products in a list: "24 results".
results_counted: [results, products, items found]

# Labels the shop's own number for the product.
sku_label: ["sku (code|number|no|id|#|)", asin,
  "(product|item|article|art.|stock|web|catalog|catalogue|cat.|ad|style|post|listing)-(code|number|no|nr|num|id|ref|#)",
  ref(erence), "(item|code) :"]

# Labels the number under the barcode.
gtin_label: [(gtin|ean|upc|isbn|jan)(-10|-12|-13|-14|-code|), bar-code]

# Labels the maker's part number.
mpn_label: [mpn, "(manufacturer|manufacturer's|mfr.|mfg.) (part-|)(code|number|no|nr|id|ref|#)",
  "(part|model|item model)-(code|number|no|nr|num|id|ref|#)"]

# Labels the brand.
brand_label: [brand (name), manufacturer]

# The whole label of a choice of sizes.
size_picker: [(select|choose|select a|choose a|select your|choose your|) size]

# Shows that a sentence about stock is about a size, a store, a service or the future.
stock_of_something_else: [(image|photo|video|size|color|colour|option|store|review|offer|payment)(s),
  chat, list, if, manufacturer, pick-up, collect*, delivery, shipping, financ*, gift, for this item,
  to select, (service|server|page|site) (is|temporarily|currently), paypal, klarna,
  price (drop*|fall*|chang*|goe*), almost, nearly, before,
  (<start>|also|is|are|not|only|now|currently|item|product) available (in|with)]

# Shows that the sentence is about the product itself all the same.
stock_of_the_product: ["(this|the) (item|product) is (*) (out of stock|sold out) (<end>|,|!|and|but|online|for|due|with)",
  <start> (out of stock|sold out|unavailable) (online|for (home) delivery|in all),
  <start> available in (stock|<number> (- <number>) (*) (day|week)(s))]

# Opens a long sentence that says why the product can't be had.
apology: [sorry, unfortunately]

# Lists of products

# In a heading, says that a search's results follow.
results_heading: [result*]

# In a heading, says that the shop's own picks follow. So does suggestions_heading.
teasers_heading: [recently, best-sell*, trending, popular*, top (sell|pick|deal)*, deal(s) of]

# Beside a price in a list, says that it takes a code, a card or an app.
price_condition: [(with|after) (*) (coupon|code|voucher|card|app)]

# May stand before a product's brand, as may brand_label.
brand_lead_in: [by, vendor]

# Counts results, as results_counted does, but not by itself: "1-24 of 312 items", "312 items found".
items_counted: [items, matches, listings, offers]

# Stands between the results on a page and their total: "1-24 of 312".
count_of: [(out) of (over|about|more than|)]

# May stand before a count of results.
count_lead_in: [showing (all), displaying, viewing, (you have|you've) (viewed|seen), (we) found, about, total,
  (your) search (returned|found|), for, items, there are]

# May follow a count of results and its noun: "312 results for lamp".
count_follower: [for, found, match*, in total]

# The word "page", as in "Page 1 of 13".
page_word: [page]

# Leads to the next page, in plain words and brackets only.
next_page: [next]

# Shows that a link doesn't lead to the next page, though it says "next" or has an arrow.
not_next_page: [last, prev*, first, day, delivery]

# The whole text of a link or button that brings more results.
load_more: [(load|show|view|see) more (results|products|items|), more (results|products)]

# The word "page" as addresses spell it, in plain words only.
page_in_url: [page]

# How the words for "search" start, in addresses and forms. Plain words only.
search_stem: [search]

# Follows that in the name of a search box, as in searchTerm. Plain words and brackets only.
search_term: [query, term(s), text, string, key, keyword(s), word(s), param, for]

# Pages that hold no offers

# Says that a search found nothing. Take care that an empty basket doesn't say the same.
no_results: [no (search|matching|exact|) (result|results|matches|hits),
  nothing (was) (found|match*),
  no (matching) (product|item|record|article|offer|listing)(s) (*) (*) (found|match*),
  there (are|is) no product(s) (<end>|that|to|for|in this|available|on|with|listed),
  0 (search) (result|results|matches|hits), 0 (product|item)(s) (found|match*),
  found (0|no|nothing),
  (not|cannot|*n't|unable to) (find|match|return|yield) (any*|a match|results|products)]

# In a title or a main heading, says that there is no such page.
page_not_found: ["<start> (error|oops|oops!|oops,|) 404 <end>",
  "<start> (oops|oops!|) 404 (:|-|!|,|.) (error|page|not)", error 404, not found <end>,
  (page|product|item) ... (not|*n't|cannot|no longer) (be) (found|exist|exists),
  (can't|cannot|couldn't|could not|can not) (seem to) find (that|the|this|what),
  page (is) (unavailable|not available|missing), nothing (was) found]

# On a page with little else, says that the shop is down for now.
out_of_order: [maintenance, temporarily unavailable, something went wrong, an error (has) occurred,
  (server|database|fatal) error, try again later]

# The whole title or main heading of a page that refuses robots, less the shop's name.
bot_wall_title: [just a moment, one more step, attention required,
  access (to this page has been) denied, pardon our interruption, robot check, robot or human,
  security check(point), captcha, (human|bot) verification, request (rejected|blocked),
  (403) forbidden, ddos-guard, too many requests]

# Anywhere on a short page, asks for proof of being human or says that robots are refused.
bot_wall: [(verify|verifying|confirm|prove|make sure) (that) (you are|you're) (a|not a|) (human|robot|bot),
  "are you (a) (human|robot)?", checking (your browser|if the site connection),
  unusual (traffic|activity), automated (access|requests|traffic), you have been blocked,
  (enter|type) the characters you see, press (&|and) hold, think you were a bot,
  enable javascript and cookies to continue, enable js and disable any ad-blocker,
  incapsula incident, complete the (security check|captcha)]

# In a title or a main heading, less the shop's name, names a page that stands in for results.
wall_title:
  sign in: [<start> (please|customer|account|member|trade|) (sign|log)-(in|on) (required|) <end>,
    <start> (please) (sign|log)-in (to|or|first), (authentication|authorisation|authorization) required,
    session (has) (expired|timed out)]
  postcode: [(enter|confirm|set|what is|what's) (*) (*) (post-code|postal code|zip|pin-code),
    (choose|select|pick|set) (a|your) (*) (store|branch|location|region|country|area),
    where (*) (we|you) (*) deliver*, do we deliver]
  consent: [before you continue, (we) (value|respect|care about) your privacy,
    <start> your privacy (choices|matters|settings|) <end>, (we|site|website) use(s) cookies,
    (cookie|privacy) (consent|settings|preferences|choices|notice), <start> consent (required) <end>]
  age: [age (verification|check|gate), (verify|confirm) your age, are you (over|at least|of|) (18|21|legal)]
  queue: [waiting room, you are (now) in (line|the queue|a queue)]

# Anywhere on a page that shows no prices, says what the visitor must do first.
wall_demand:
  sign in: [(sign|log)-in ... to (see|view|continue|access|search|browse|shop),
    (sign|log)-in for (*) pric*, (must|need to|have to) (be) (sign|signed|log|logged)-in,
    please (sign|log)-in (<end>|first|again), (log-in|sign-in|authentication) (is) required,
    not (logged in|signed in|authenticated), session (has) (expired|timed out), unauthori(s|z)ed <end>]
  postcode: [(post-code|postal code|zip|pin-code|your (delivery) (address|location)) ... to (see|view|continue|start|browse|shop),
    (choose|select|pick) (a|your) (*) (store|branch|location|region|country) (first|to),
    (post-code|postal code|zip code) (is) required]
  consent: [(accept|allow|enable|agree to|consent to) ... cookies to (continue|see|view|use|access|browse),
    to continue ... (accept|allow|enable) (*) cookies, (cookies|consent) (is|are|) required]
  age: [(verify|confirm) your age, you (must be|are) (over|at least|) (18|21), are you (over|at least|) (18|21)]
  queue: [you are (now) in (line|the queue|a queue), your (place|position|number) in (the) (line|queue)]

# What a consent wall speaks of.
consent_topic: [cookie*, consent, privacy]

# The start of the text on the button that gives that consent.
consent_button: [(i) (accept|agree|consent), allow, yes]

# Stock and condition

# It can be bought now. Of all the stock phrases in a text, the one that starts first decides, so
# "not in stock" must be under out_of_stock.
in_stock: [in-stock, available, <number> (*) left, (low|limited) stock, ready to ship]

# It can't be bought now.
out_of_stock: [out-of-stock, sold-out, unavailable, no stock,
  (back|expected|due) in stock (soon|on|in|by), (when|once) ... (available|in stock),
  (not|no longer|isn't|none) (currently|yet|) (available|in stock),
  (notify|e-mail|tell|alert) me (when|if), 0 (*) (in stock|available|left),
  <start> coming soon <end>, (listing|ad|auction|sale|deal) (has|was|) (ended|expired|closed),
  <start> sold <end>, (has been|is) sold <end>,
  (can't|cannot) (currently) be (ordered|purchased|bought), no longer (for|on) sale, not for sale,
  awaiting stock, (available|in stock) (again) soon <end>]

# Says of a phrase of in_stock in the same clause that it is not so yet: "will be back in stock".
in_the_future: [will (soon) be, soon (back|to be), (coming|back) soon, shortly]

# It can be ordered before its release.
pre_order: [(available for|available to|available on|) pre-order*,
  (available for|available on|) pre-sale]

# It can be ordered, and the shop will then get it in.
back_order: [(available for|available to|available on|) back-order*, made to order, special order]

# It will not be sold again.
discontinued: [discontinued, no longer (made|manufactured|produced|sold|stocked)]

# Stands before a colon and a count or an answer, as in "Stock: 0". So may any phrase of in_stock.
stock_label: [availability, stock]

# The word "no".
answer_no: [no]

# The item is new. In a text with several conditions, the others win over this one.
condition_new: [new(condition), unused]

# The item has had an owner, or its box has been opened.
condition_used: [used(condition), pre-(owned|loved), second-hand, (like|as) new, open(ed)-box,
  box opened, ex-(display|demo), b-stock, pre-used, customer return(ed)]

# The item was used, and has been restored.
condition_refurbished: [renewed, remanufactured, recertified, refurb(ished|ed|),
  reconditioned]

# The item is broken.
condition_damaged: [damaged(condition), for parts, defect(ive), faulty, spares (or|and|&) repair(s)]

# Holds a word of the conditions above, and says nothing of the item's own.
not_a_condition: [used (for|in|with|by|to|as|on|at|when|while|under|during|indoor*|outdoor*),
  (be|is|are|being|been|when|not|never|most|often|also|best|multi|widely|commonly|frequently|mainly|easily) used,
  used-(look|optik|effect|wash*|waschung), the used,
  used (oil|cooking|coffee|capsule*|needle*|napp*|diaper*|tea),
  (not|non|never|no) (refurbished|renewed|reconditioned|damaged),
  (any|every|all|special|formal|multi|the|that) occasion,
  occasion-(wear|dress*|card*|hat*|shoe*|suit*|outfit*|bag*),
  (sweep*|with|a|no|silent|red|luminous) second-hand,
  (looks|look|feels|shine|shines|clean) like new, renewed (formula|energy|design|edition),
  damaged (hair|skin|nail*|screw*|bolt*|thread*|goods), open-box (spring|shel*|wrench|end|frame),
  for parts (cleaning|washer*|storage|and tools), (no|not) open-box,
  open-box (store|shop|outlet|returns)]

# Phrases of those conditions that titles also use in another sense. In a title they count where
# they are set apart or at an end, or beside a model number.
condition_lookalike: [renewed, (like|as) new, second-hand, damaged, defect(ive), faulty]

# Of those, the ones that being at an end of the title is not enough for.
condition_by_model_only: [damaged, defect(ive), faulty]
