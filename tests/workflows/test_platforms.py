"""Each platform's description, against responses of the shape that the platform documents."""

import json
from decimal import Decimal
from urllib.parse import urlencode

import pytest

from sitespiders import load_description
from sitespiders.outcomes import Status
from tests.crawls import ask, run
from tests.loopback import Reply
from tests.workflows.shops import FORM, STOCK, Shop, page

SHOPIFY_ROBOTS = "User-agent: *\nDisallow: /cart\nDisallow: /search\nDisallow: /*?*oseid=*\n"


def paged(pages, visit):
    return next(iter(pages[int(visit.params["page"]) - 1 :]), [])


def shopify(visit):
    def variant(id, title, price, was=None, available=True):
        return {"id": id, "title": title, "price": price, "compare_at_price": was} | {
            "available": available, "sku": f"S{id}", "featured_image": None,
        }  # fmt: skip

    def product(title, *variants):
        handle = title.lower().replace(" ", "-")
        return {
            "title": title,
            "handle": handle,
            "vendor": "Aldra",
            "product_type": "Drinkware" if title == "Mug" else "",
            "tags": ["camping", "gift idea"] if "Travel" in title else [],
            "variants": variants,
            "images": [],
        }

    sizes = variant(1, "1 l", "20.00", "25.00"), variant(2, "2 l", "1.250", "0.00", False)
    pages = [
        [product("Steel Kettle", *sizes)],
        [product("Mug", variant(3, "Default Title", "5.00"))],
        [product("Travel Kettle", variant(4, "Default Title", "15.00"))],
    ]
    return {"products": paged(pages, visit)}


def woocommerce(visit):
    def product(id, name, price, regular, code="GBP", unit=2, spread=None, **more):
        prices = {"price": price, "regular_price": regular, "price_range": spread}
        prices |= {"currency_code": code, "currency_minor_unit": unit}
        return {"id": id, "name": name, "permalink": f"/product/{id}/", "prices": prices} | {
            "variation": "", "sku": "", "is_in_stock": True, "is_on_backorder": False, **more,
        }  # fmt: skip

    if visit.params.get("type") == "variation":
        assert visit.params["parent"] == "4"
        return [product(5, "Hob kettle", "4500", "4500", variation="Size: L", is_in_stock=False)]
    spread = {"min_amount": "4000", "max_amount": "4500"}
    pages = [
        [product(1, "Tom&#8217;s kettle &amp; stand", "1105", "1500")],
        [
            product(2, "Iron kettle", "3000", "3000", "JPY", 0, is_on_backorder=True),
            product(3, "Brass kettle", "12500", "12500", "KWD", 3),
            product(4, "Hob kettle", "4000", "4000", spread=spread, variations=[{"id": 5}]),
            product(6, "Kettle to order", "0", "0"),
        ],
    ]
    return paged(pages, visit) if visit.params["search"] == "kettle" else []


def magento(visit, with_page_info=True):
    def product(name, sku, price, regular, stock="IN_STOCK"):
        least = {
            "final_price": {"value": price, "currency": "EUR"},
            "regular_price": {"value": regular},
        }
        return {
            "name": name,
            "sku": sku,
            "stock_status": stock,
            "price_range": {"minimum_price": least},
        }

    variants = [
        {
            "attributes": [{"label": "Red"}, {"label": "1 l"}],
            "product": product("K-R", "K-R", 30, 35),
        },
        {
            "attributes": [{"label": "Blue"}],
            "product": product("K-B", "K-B", 32.5, 32.5, "OUT_OF_STOCK"),
        },
    ]
    pages = [
        [
            product("Kettle", "K", 30, 35)
            | {"url_key": "kettle", "url_suffix": ".html", "variants": variants}
        ],
        [product("Glass kettle", "G", 19.99, 19.99) | {"url_key": "glass", "url_suffix": None}],
    ]
    sent = json.loads(visit.body)
    assert "kettle" not in sent["query"] and "fragment" not in sent["query"]
    assert sent["query"].count("{") == sent["query"].count("}")
    number = sent["variables"]["currentPage"]
    if sent["variables"]["search"] != "kettle":
        return {
            "data": {"products": {"items": [], "page_info": {"current_page": 1, "total_pages": 0}}}
        }
    if number > 2:
        message = f"currentPage value {number} specified is greater than the 2 page(s) available."
        return {"errors": [{"message": message}], "data": {"products": None}}
    info = {"page_info": {"current_page": number, "total_pages": 2}} if with_page_info else {}
    return {"data": {"products": {"items": pages[number - 1], **info}}}


def prestashop(visit):
    def product(id, name, amount, regular):
        amounts = {"price_amount": amount, "regular_price_amount": regular}
        shown = f"{amount:.2f}\N{NO-BREAK SPACE}€".replace(".", ",")
        return {"name": name, "url": f"/{id}-kettle.html", "price": shown, "cover": None, **amounts}

    assert (visit.params["controller"], visit.params["s"]) == ("search", "kettle")
    pages = [[product(1, "Bouilloire", 22.944, 28.68)], [product(2, "Théière", 1200, 1200)]]
    pagination = {"current_page": int(visit.params["page"]), "pages_count": 2}
    return {"products": paged(pages, visit), "pagination": pagination, "rendered_products": ""}


PLATFORMS = {
    "shopify": (
        {"/products.json": shopify, "/robots.txt": SHOPIFY_ROBOTS},
        '<script>Shopify.currency = {"active":"CAD","rate":"1.0"};</script>',
        {
            (
                "Steel Kettle - 1 l",
                "/products/steel-kettle?variant=1",
                "20",
                "25",
                "CAD",
                "InStock",
            ),
            (
                "Steel Kettle - 2 l",
                "/products/steel-kettle?variant=2",
                "1.25",
                None,
                "CAD",
                "OutOfStock",
            ),
            ("Travel Kettle", "/products/travel-kettle", "15", None, "CAD", "InStock"),
        },
    ),
    "woocommerce": (
        {"/wp-json/wc/store/v1/products": woocommerce},
        '<meta name="generator" content="WooCommerce 9.4.1">',
        {
            ("Tom’s kettle & stand", "/product/1/", "11.05", "15", "GBP", "InStock"),
            ("Iron kettle", "/product/2/", "3000", None, "JPY", "BackOrder"),
            ("Brass kettle", "/product/3/", "12.5", None, "KWD", "InStock"),
            ("Hob kettle - Size: L", "/product/5/", "45", None, "GBP", "OutOfStock"),
            ("Kettle to order", "/product/6/", None, None, "GBP", "InStock"),
        },
    ),
    "magento": (
        {"/graphql": magento},
        '<script type="text/x-magento-init">{}</script>',
        {
            ("Kettle - Red / 1 l", "/kettle.html", "30", "35", "EUR", "InStock"),
            ("Kettle - Blue", "/kettle.html", "32.5", None, "EUR", "OutOfStock"),
            ("Glass kettle", "/glass", "19.99", None, "EUR", "InStock"),
        },
    ),
    "prestashop": (
        {"/index.php": prestashop},
        '<script>var prestashop = {"currency":{"name":"Euro","iso_code":"EUR"}};</script>',
        {
            ("Bouilloire", "/1-kettle.html", "22.94", "28.68", "EUR", None),
            ("Théière", "/2-kettle.html", "1200", None, "EUR", None),
        },
    ),
}


def rows_of(result, server):
    def digits(amount):
        return amount and f"{amount.normalize():f}"

    return {
        (
            o.name,
            o.url.removeprefix(server.url),
            digits(o.price),
            digits(o.regular_price),
            o.currency,
            o.availability,
        )
        for o in result.offers
    }


@pytest.mark.parametrize("platform", PLATFORMS)
def test_learn_recognises_a_platform_whose_rows_then_all_come(serve, command, folder, platform):
    routes, marker, rows = PLATFORMS[platform]
    server = serve(routes | {"/": page(FORM, marker)})
    assert command("learn", server.url, "--query", "kettle", "--name", "shop").code == 0
    written = load_description(folder / "shop.yaml").written
    assert (written["EXTENDS"], written["QHANDL"]) == (platform, f"{server.url}/")
    assert written.keys() <= {"NAME", "EXTENDS", "QHANDL", "CURRENCY"}

    with (folder / "shop.yaml").open("a") as file:
        file.write("LOCALE: de-DE\n")  # an API's dot stays a decimal mark
    result = ask(folder / "shop.yaml")
    assert (rows_of(result, server), result.outcome.status) == (rows, Status.OK)
    assert command("verify").code == 0


@pytest.mark.parametrize("platform", ["shopify", "woocommerce", "magento"])
def test_a_query_that_finds_nothing_is_no_fault(serve, platform):
    shop = {"EXTENDS": platform, "QHANDL": serve(PLATFORMS[platform][0]).url}
    assert ask(shop, 'sofa "3" \\ {page}').outcome.status == Status.NO_RESULTS


def test_magentos_error_past_the_last_page_is_no_failure_but_others_are(serve):
    server = serve({"/graphql": magento})
    shop = {"EXTENDS": "magento", "QHANDL": server.url}
    assert ask(shop).outcome.pages == 2
    server.routes["/graphql"] = lambda visit: magento(visit, with_page_info=False)
    assert (ask(shop).outcome.pages, ask(shop).outcome.status) == (3, Status.OK)
    down = {"errors": [{"message": "Internal server error"}]}
    server.routes["/graphql"] = lambda v: magento(v) if b'Page": 1' in v.body else down
    assert ask(shop).outcome.status == Status.PARTIAL
    server.routes["/graphql"] = lambda visit: magento(visit) | down
    assert (ask(shop).outcome.offers, ask(shop).outcome.whole_queries) == (3, [])


def test_prestashop_may_answer_with_its_themes_page(serve):
    card = """<div id="js-product-list"><article class="product-miniature">
        <h2 class="product-title"><a href="/1-mug.html">Mug</a></h2>
        <span class="regular-price">€14.00</span><span class="price">€11.90</span>
        <li class="product-flag out_of_stock">Out-of-Stock</li></article></div>"""
    server = serve({"/search": page(card)})
    [offer] = ask({"EXTENDS": "prestashop", "QHANDL": f"{server.url}/search"}).offers
    assert (offer.price, offer.regular_price, offer.availability) == (
        Decimal("11.9"),
        14,
        "OutOfStock",
    )


def test_a_prestashop_category_serves_as_a_catalogue(serve):
    def category(visit):
        visit.target += "&controller=search&s=kettle"
        return prestashop(visit)

    server = serve({"/3-kitchen": category, "/robots.txt": "User-agent: *\nDisallow: /*=search"})
    assert ask({"EXTENDS": "prestashop", "QHANDL": server.url}).outcome.status == Status.ROBOTS
    shop = {"EXTENDS": "prestashop", "QHANDL": server.url + "/3-kitchen?page={page}"}
    assert ask(shop | {"METHOD": "PLAIN", "CATALOGUE": True}, "theiere").names == ["Théière"]


def test_a_closed_api_leaves_ordinary_learning(serve, command, folder):
    home = page(FORM, PLATFORMS["woocommerce"][1])
    closed = Reply({"code": "rest_forbidden"}, 401)
    server = serve(Shop().routes | {"/": home, "/wp-json/wc/store/v1/products": closed})
    assert command("learn", server.url, "--query", "kettle", "--name", "shop").code == 0
    assert load_description(folder / "shop.yaml").extends is None
    assert len(ask(folder / "shop.yaml").offers) == len(STOCK)


def test_a_forbidden_results_page_leads_to_the_platforms_catalogue(serve, command):
    routes, marker, _ = PLATFORMS["shopify"]
    server = serve(routes | {"/": page(FORM, marker)})
    assert "runs on shopify" in command("learn", f"{server.url}/search?q=kettle").out
    assert "/search" not in {visit.path for visit in server.visits}


@pytest.mark.parametrize("route", ["", "/?rest_route=/wc/store/v1/products"])
def test_woocommerce_may_list_only_products_with_variations(serve, route):
    def api(visit):
        return [row for row in woocommerce(visit) if row["id"] in (4, 5)]

    def from_page_two(visit):
        visit.target = visit.target.replace("&page=2", "&page=3").replace("&page=1", "&page=2")
        return api(visit)

    server = serve({"/": from_page_two, "/wp-json/wc/store/v1/products": from_page_two})
    result = ask({"EXTENDS": "woocommerce", "QHANDL": server.url + route})
    assert [(offer.variant, offer.price) for offer in result.offers] == [("Size: L", 45)]
    assert result.outcome.status == Status.OK


class WordPress:
    """Searches and pages as the Store API's source does, here two products at a time."""

    def __init__(self, serve, root):
        self.root = root
        self.server = serve({"/": self.home, root.partition("?")[0] + self.rest: self.api})
        self.shop = {"EXTENDS": "woocommerce", "QHANDL": self.server.url}

    @property
    def rest(self):
        return "" if "?" in self.root else "wc/store/v1/products"

    def home(self, visit):
        link = f'<{self.server.url}{self.root}>; rel="https://api.w.org/"'
        return Reply(page(FORM, PLATFORMS["woocommerce"][1]), headers={"Link": link})

    def api(self, visit):
        asked, number = visit.params, int(visit.params.get("page", 1))
        if asked.get("type") == "variation":
            rows = [row for row in WARES if str(row["parent"]) in asked["parent"].split(",")]
        else:
            wanted = asked["search"].lower()
            rows = [row for row in WARES if wanted in row["name"].lower() and not row["parent"]]
        onward = f"<{self.server.url}{visit.path}?{urlencode(asked | {'page': number + 1})}>"
        link = f'{onward}; rel="next"' if rows[2 * number :] else None
        return Reply(rows[2 * number - 2 :][:2], headers={"X-WP-Total": len(rows), "Link": link})


def ware(id, name, price, parent=0, variation="", spread=None, variations=()):
    prices = {"price": price, "price_range": spread, "currency_code": "GBP"}
    return {"id": id, "name": name, "permalink": f"/?p={id}", "parent": parent} | {
        "variation": variation, "variations": variations, "is_in_stock": True,
        "prices": prices | {"currency_minor_unit": 2},
    }  # fmt: skip


SPREAD = {"spread": {"min_amount": "100", "max_amount": "900"}}
WARES = [
    ware(1, "Fenwold Hob Kettle", "100", variations=[{"id": 11}], **SPREAD),
    ware(2, "Fenwold Teapot", "100", variations=[{"id": 21}], **SPREAD),
    ware(3, "Fenwold Steel Kettle", "3600"),
    ware(4, "Fenwold Kettle and Mug Set", "100", **SPREAD),
    ware(5, "Orrin WX-2000 Kettle", "1800"),
    ware(21, "Fenwold Teapot", "100", 2, "Size: S"),
    ware(22, "Fenwold Teapot", "900", 2, "Size: L"),
    ware(11, "Fenwold Hob Kettle", "100", 1, "Size: S"),
    ware(12, "Fenwold Hob Kettle", "900", 1, "Size: L"),
]


@pytest.mark.parametrize("root", ["/wp-json/", "/index.php?rest_route=/", "/index.php/wp-json/"])
def test_woocommerce_finds_words_that_are_no_phrase_wherever_its_api_is(serve, root):
    result = ask(WordPress(serve, root).shop, "kettles fenwold")
    assert {offer.url.rpartition("=")[2]: offer.price for offer in result.offers} == {
        "3": 36, "4": None, "11": 1, "12": 9,
    }  # fmt: skip
    assert result.outcome.whole_queries == ["kettles fenwold"]


def test_woocommerce_is_sent_a_second_word_if_the_first_is_spelt_otherwise(serve):
    site = WordPress(serve, "/wp-json/")
    assert ask(site.shop, "orrin wx2000").names == ["Orrin WX-2000 Kettle"]
    assert [visit.params["search"] for visit in site.server.pages] == ["wx2000", "orrin", "orrin"]


def test_learn_writes_the_address_that_wordpress_names(serve, command, folder):
    site = WordPress(serve, "/index.php?rest_route=/")
    assert command("learn", site.server.url, "--query", "teapot", "--name", "shop").code == 0
    written = load_description(folder / "shop.yaml").written
    assert written["QHANDL"] == f"{site.server.url}/index.php?rest_route=/wc/store/v1/products"


def test_an_api_that_is_nowhere_keeps_its_own_error(serve):
    outcome = ask({"EXTENDS": "woocommerce", "QHANDL": serve({"/": page(FORM)}).url}).outcome
    assert (outcome.status, outcome.cause) == (Status.FAILED, "HTTP 404 Not Found")


def test_many_queries_read_shopifys_catalogue_once_each_with_its_own_limit(serve):
    server = serve(PLATFORMS["shopify"][0])
    shop, queries = (
        {"EXTENDS": "shopify", "QHANDL": server.url},
        ["kettle", "drinkware", "camping kettle", "sofa"],
    )
    result = run(queries=queries, sites=shop, limit=2)
    assert sorted((offer.query, offer.name) for offer in result.offers) == [
        ("camping kettle", "Travel Kettle"),
        ("drinkware", "Mug"),
        ("kettle", "Steel Kettle - 1 l"),
        ("kettle", "Steel Kettle - 2 l"),
    ]
    assert (result.outcome.whole_queries, result.outcome.cut_off) == (queries[1:], True)
    assert (len(server.pages), result.offers[0].extra) == (4, {})
