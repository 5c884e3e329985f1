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

kinds:
  price: ["*price*", "*preis*", "*prix*", "*precio*", "*preco*", "*prezzo*", "*prijs*",
    "*pris", "priser", cena, cost, prc, fiyat, harga, hinta, kaina, pret, gia]
  amount: [amount, money, pricing]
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
  price_to_pay: [final price, current price, actual price, selling price, "price final*",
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
  buy_button: ["*add to cart*", "*add to basket*", "*add to bag*", "*buy button*", "*buy btn*",
    "*buy now*"]
  results: [main, result, results]
  pager: ["*pagin*", "*paging*", "*pager*", "*pagn*", pages, "*page numbers*", "*page nav*",
    "*page link*"]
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
