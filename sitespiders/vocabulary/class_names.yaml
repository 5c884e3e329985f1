# What the authors of pages call their elements: the words in a class, an id or a test hook.
#
# A name is split into lower-case words first, so `old price` matches `old-price`, `tile__oldPrice`
# and `oldprice`. A `*` at either end stands for any more letters, and a `$` for the name's end.

# Whole class names, not words.
whole_classes:
  hiding: [hidden, hide, d-none, is-hidden, u-hidden, ng-hide, aok-hidden, a-hidden, invisible,
    uk-hidden, tw-hidden, no-display, display-none]
  # On a box around the product's name.
  sold_out: [outofstock, out-of-stock, soldout, sold-out, is-outofstock, is-out-of-stock,
    is-soldout, is-sold-out, product-outofstock, product-out-of-stock, product-soldout,
    product-sold-out, product--outofstock, product--out-of-stock, product--soldout,
    product--sold-out]
  # On the body.
  product_page: [single-product, template-product, catalog-product-view, page-product]
  # On a row of a list, with any mark or none in place of each hyphen.
  in_stock: [in-stock]
  not_in_stock: [out-of-stock, sold-out, unavailable, on-back-order, back-order, pre-order]

kinds:
  price: ["*price*", "*preis*", "*prix*", "*precio*", "*preco*", "*prezzo*", "*prijs*",
    "*pris", "priser", cena, cost, prc, fiyat, harga, hinta, kaina, pret, gia]
  amount: [amount, money, pricing]
  product_heading: [product title, product name]
  cents: [cent, cents, "centavo*", "centime*", "*pricecent*", "*decimal*", "*fraction*", "penn*",
    "*pence*", "*minor*", "sup*", dec, "kop*", "grosz*"]
  currency_icon: ["*currency*", "*rupee*", "*rouble*", "*ruble*", inr, rs, rub, rur, eur, euro, usd,
    gbp, try, kr, yen, won]
  struck: ["*strike*", "*line through*", "*crossed*", "*barre", barred, "*tachado*", "*riscado*",
    "*streich*", "*durchgestrichen*", a text price, old price, was price, before price,
    previous price, former price, compare price, compare at price, price old, price was,
    price before, price previous, price compare]
  # With one of these a name describes a box, as `has-old-price` does, and not what is in it.
  describes_box: [has, with, "no", not, "on", and, prices]
  coupon: ["*coupon*"]
  # Classes that only the reduced rows have, or only the others.
  sale_or_regular: [sale, special, "discount*", reduced, new, ins, regular, normal, base]
  price_to_pay: [price to pay, final price, current price, actual price, selling price, "price final*",
    "price current*", "price actual*"]

  name: ["*name*", "*title*", "*titel*", heading, caption, nom, nombre, nome, titre, titulo]
  not_the_name: [brand, vendor, manufacturer, maker, seller, shop, store, merchant, category,
    author, rating, review, reviews, star, stars, badge, button, btn, sku, spec, specs, feature,
    features, stock, delivery, shipping, "promo*", desc]
  stock: ["*stock*", "availab*", inventory, status, lager, lieferung, bestand, verfuegbarkeit,
    dispo, disponibilite, disponibilidad, estoque, voorraad]
  # One of the notices that a theme keeps in every page and shows with styles.
  message: [badge, notify, alert, back, out, sold, "no", error, outofstock, soldout, nostock]
  variant_picker: ["*swatch*", "*legend*", sizes, "option*", size$, color$, colors$, colour$,
    colours$]
  chosen: [selected, active, checked, chosen, swatch select]
  buy_box: [buy box, purchase box]
  buy_button: ["*add to cart*", "*add to basket*", "*add to bag*", "*buy button*", "*buy btn*",
    "*buy now*"]
  results: [main, result, results]
  pager: ["*pagin*", "*paging*", "*pager*", "*pagn*", pages, "*page numbers*", "*page nav*",
    "*page link*"]
  disabled: ["*disabled*", inactive]
  more_results: ["*load more*", "*infinite*", "*pagin*", "*pager*", "*mehr laden*"]
  result_list: [result, results, products, product list, product grid, listing, app, root]
  # A count or a button in one of these is not about the results.
  beside_results: [facet, facets, filter option, filter item, filter list, sidebar, menu, megamenu,
    footer, "*mini cart*", basket, related, "recommend*", "suggest*", carousel, "review*", usp, banner,
    "*auto complete*", "*dropdown*"]
  # A box that lies over a page, or along its edge.
  notice: ["*cookie*", "*consent*", gdpr, cmp, "*onetrust*", banner, modal, popup, dialog, drawer,
    dropdown, sidebar, newsletter]
  postcode_field: ["*post code*", "*postal*", "zip*", plz, postleitzahl, pin code, cep, cap,
    "postnum*", "postnr", psc, "*kod pocztowy*"]
  result_count: ["toolbar*", result count, results count, product count, products count]
  sign_in: [login, log in, signin, sign in, anmelden, connexion]
  current_page: [current, active, selected]
  # A picture that is not the product's.
  ornament: ["*icon*", "*badge*", "*logo*", "*rating*", "*star*", "*flag*", "*swatch*", "*sprite*",
    "*label*", "*emblem*"]

  # Parts of a page beside its main content.
  suggestions: [related, "recommend*", reco, recs, up sell, up sells, cross sell, cross sells,
    xsell, similar, recently, viewed, "suggest*"]
  carousel: [carousel, swiper, slick, splide, owl, glide]
  navigation: [menu, megamenu, navigation, footer]
  overlay: [modal, drawer]
  basket: [mini cart]
  # The rest may also be or hold a page's results, or else a product's own price.
  extras: [sponsored, accessories, popup, popover, dialog, tooltip, nav, navbar, breadcrumb,
    breadcrumbs, cookie, cookies, newsletter, reviews, comments, announcement, header cart,
    top cart, side cart, cart header, cart top, cart side, cart mini]
  filter: ["filter*", "facet*"]
  range_control: ["*refine*", "*range*", "*slider*", "*filter*", "*facet*"]
  side_column: [sidebar, slider, dropdown, best seller, best sellers, trending, popular]
  # These keep a "no results" of their own ready.
  search_widget: ["*auto complete*", "*auto suggest*", "*predictive*", "*typeahead*", "*dropdown*",
    "*modal*", "*popup*", "*mini cart*"]

  # For the selectors that the learner writes: names that say what an element is, how it looks,
  # what state it is in, and which view of the list it belongs to.
  topic: ["price*", "name*", "title*", "product*", "result*", "item*", "card*", "list*", "grid*",
    "link*", "image*", "stock*", "strike*", "next*", "page*", "pagi*"]
  looks: [col, cols, row, flex, xs, sm, md, lg, xl, text, font, bg, color, size, bold, normal,
    small, medium, large, left, right, center, block, inline, relative, absolute, clearfix, hidden,
    border, rounded, gap, items, justify, spacing, overflow, clamp, truncate, transition, duration,
    shadow, motion, group, cursor, object, leading, pointer, align, fade, gray, grey, black, white,
    red, green, blue, serif, hide, opacity]
  state: [first, last, odd, even, active, selected, hover, loaded, "lazy*", instock, is, has]
  one_view: ["*grid*", list view, view list, list mode, mode list, list layout, layout list,
    display list, as list, gallery view, view gallery, tile view, tiles view, view tiles,
    table view, view table]
  maybe_one_view: [list$, tiles$]
  # The start of a class that only some cards of a list have.
  alternating: ["first*", "last*", "odd*", "even*", "active*", "alt*"]

  # Parts of a row.
  brand: [brand, brand name, vendor, manufacturer, maker, constructeur, fabricant, marque, marca,
    fabricante, produttore, marke, hersteller, merk, marka, producent, vyrobce]
  not_the_brand: [seller, merchant, id, code, url, slug, count, color, colour, primary,
    secondary, bg, text brand, border brand, btn, button, brand new, brand red, brand green,
    brand blue, brand dark, brand light]
  # May stand before the state in a row's stock class, as in `product-is-sold-out`.
  row: [is, product, prod, item, card, tile, row, result, stock, status, state, availability]
  tax: [vat, "tax*", gst, mwst, btw, iva, tva, moms, ht, ttc, net, netto, gross, brutto, inc, incl,
    exc, excl, inkl, exkl]
  action: ["*cart*", "*basket*", "*wish*", "*compare*", "*login*", "*review*", "*quick view*"]
  picture: ["*image*", "img*", "*thumb*", "*picture*", "*photo*", "*media*"]
  placeholder_picture: ["*placeholder*", blank, "*spacer*", "*loading*", pixel gif, pixel png, svg]
  next: [next]
  arrow_onward: [right]
  slide: ["slide*", carousel, swiper]

  # Forms and addresses.
  search_box: [find, "*query*", "*keyword*"]
  other_form: ["*newsletter*", "*subscri*", "*login*", log in, "sign in*", "sign up*", "*email*",
    e mail, "*post code*", "*postal*", "zip*", "*locator*", "*coupon*", "*voucher*", "*basket*",
    cart, "*quantity*", qty, "*comment*", "*contact*", "*track*", "*price*"]
  paging: ["*next*", "*pag*", "*more*", "*offset*", "*start*"]

  # The keys of JSON objects, with those of the objects around them. A `^` is the name's start.
  name_key: [name$, title$, label$, headline$, description$, nom$, nombre$, nome$, titel$]
  description_key: ["*descr*"]
  not_the_name_key: ["*brand*", "*categor*", "*seller*", "*vendor*", "*type*", "*image*", "*color*",
    "*colour*", "*badge*", "*shop*", "*store*"]
  money_key: [amount$, mrp$, msrp$, rrp$, cents$, pence$, gross$, pricing now$, pricing was$,
    pricing current$, pricing sale$, pricing list$]
  not_the_price_key: [per, "sav*", discount, "percent*", "ship*", delivery, "instal*", "month*",
    member, club, id, count, quantity, "max*", "high*", currency, type, digits, precision, valid,
    date, rate, minor unit, weight, fee, description, ^tax$, ^tax amount$, ^tax value$,
    ^tax cents$, ^vat$, ^vat amount$, ^vat value$, ^vat cents$, price tax$, price tax amount$,
    price tax value$, price tax cents$, price vat$, price vat amount$, price vat value$,
    price vat cents$]
  # The exception to that.
  discount_price_key: [discount price]
  before_tax_key: [net, netto, ex tax, ex vat, excl tax, excl vat, excluding tax, excluding vat,
    without tax, without vat, before tax, before vat]
  unit_price_key: [unit]
  former_price_key: [old, was, before, previous, "orig*", regular, list, compare, rrp, msrp, mrp,
    "strike*", crossed, base]
  current_price_key: [sale, special, final, current, now, selling, "discount*", actual, "promo*"]
  cents_key: [cent, cents, minor, pence]
  decimal_places_key: ["*minor unit*", "*fraction digits*"]
  currency_key: ["*currency*"]
  stock_key: ["*availability$", "*availability status$", "*stock$", "*available$", "*stock status$"]
  link_key: [url, link, href, uri, permalink, path]
  slug_key: [slug$, handle$, url key$, id$, sku$]
  # Beside a list of results, or inside a paging_key there.
  paging_key: [^meta$, ^metadata$, "pag*", ^links$, ^info$]
  result_count_key: [^total$, ^count$, ^total count$, ^total results$, ^total items$, ^total hits$,
    ^total products$, ^total elements$, ^total records$, ^total matches$, ^result count$,
    ^results count$, ^num found$, ^num results$, ^nb hits$, ^number of results$]
  page_count_key: [^total pages$, ^nb pages$, ^num pages$, ^page count$, ^pages count$, ^last page$]
  has_more_key: [^has next$, ^has next page$, ^has more$, ^has more results$, ^next$, ^next page$,
    ^next url$, ^next link$, ^next page url$, ^next cursor$, ^next page token$]
  # The value that asks for the next page, and the parameter that takes it.
  cursor_key: ["*cursor*", "*after$", "next*", "*page token$", "continuation*", "*scroll id$",
    ^bookmark$, ^page info$, "last*key$", ^last id$]
  not_the_next_key: ["prev*", "*before*", start cursor, first, current, "has*", url, link]
  variants_key: ["*variant*"]
  side_list_key: ["*recommend*", "*related*", "*similar*", "*recent*", "*carousel*", "*suggest*",
    "*facet*", "*filter*", "*cart*", "*menu*"]

# What a name says that a price is; the first role that fits is taken. A word in `with_price`
# counts only as a whole name or in a name that says "price". One in `anywhere` also counts in any
# other name of an element that holds little but the price.
roles:
  saving:
    anywhere: [save, saved, saving, savings, economy, coupon, cashback, bonus, point, points,
      reward, rewards]
    with_price: [diff]
  unit:
    anywhere: [unit price, price unit, per, ppu, base unit, grundpreis, calculation]
    with_price: [unit, measure]
  instalment:
    anywhere: [installment, installments, instalment, instalments, "month*", "financ*", credit,
      emi, parcela, parcelas, parcelado, parcelamento, cuota, cuotas]
  shipping:
    anywhere: ["ship*", delivery, postage, freight, "versand*"]
  member:
    anywhere: [member, members, "club*", loyalty, "subscri*", vip, wholesale]
    with_price: [tier, bulk, trade]
  former:
    anywhere: [old, was, previous, original, rrp, msrp, mrp, uvp, "strike*", del]
    with_price: [regular, list, before, prev, orig, "origin*", compare]
  before tax:
    anywhere: [ex vat, ex tax, excl vat, excl tax, excluding vat, excluding tax, without vat,
      without tax, novat, notax, netto, price tax]
    with_price: [excl, excluding, net]
  current:
    anywhere: [sale, special, final, current, now, new, actual, offer, selling, discounted, ins]
    with_price: [sales, our, ourprice, main]
