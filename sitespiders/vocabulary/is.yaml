# Icelandic. en.yaml explains each concept, and docs/contributing.md#adding-a-language the notation.

# Prices
price: [verð]
current_price: [verð nú, tilboð(sverð)]
former_price: [(verð) áður, fullt verð, listaverð]
saving: [þú sparar, sparnaður, afsláttur]
saving_after: [afsláttur]
unit_price: [kílóverð, lítraverð, einingarverð]
instalment_after: [á mánuði]
period: [mán, mánuð*]
member_price: [klúbbverð, félagsverð]
shipping: [sendingarkostnaður, sendingargjald, heimsending]
free: [frí(tt), ókeypis]
tax: [vsk]
including: [með]
excluding: [án]

# Product titles
colours:
  black: [svartur, svört]
  white: [hvítur, hvít, hvítt]
  blue: [blár, blátt]
  red: [rauður, rauð, rautt]
  green: [grænn, græn, grænt]
accessories:
  case: [hulstur]
  charger: [hleðslutæki]

# Quantities
units:
  piece: [stk, stykki]

# Spreadsheets
price_list_headings:
  name: [(vöru)heiti, nafn, vara]
  price: [söluverð]
  sale_price: [tilboðsverð]
  cost: [innkaupsverð, kostnaðarverð]
  min_price: [lágmarksverð]
  max_price: [hámarksverð]
  currency: [gjaldmiðill]
total_row: [samtals]

# Product pages
add_to_cart: [(setja|bæta|setja vöru|) í körfu]
buy: [kaupa (núna) <end>]
sku_label: [vörunúmer, vörunr.]
brand_label: [vörumerki, framleiðandi]

# Pages that hold no offers
no_results: [engar niðurstöður, engar vörur fundust]
page_not_found: [síða(n) fannst ekki]

# Stock and condition
in_stock: [(til) á lager]
out_of_stock: [uppsel(t|d|dur), ekki (til) á lager]
pre_order: [forsala, forpöntun]
back_order: [sérpöntun]
condition_new: [nýtt, nýr]
condition_used: [notað(ur), notuð, eins og (nýtt|nýr)]
condition_refurbished: [uppger(ður|ð|t)]
