"""Small pages of results, in the manners that shops write them."""

from decimal import Decimal
from typing import NamedTuple

from scrapy.http import HtmlResponse

URL = "https://shop.example/search?q=kettle"


class Product(NamedTuple):
    name: str
    price: Decimal
    old: Decimal | None = None
    brand: str = ""

    @property
    def slug(self):
        return self.name.lower().replace(" ", "-")

    @property
    def url(self):
        return f"https://shop.example/p/{self.slug}"


def products(*rows):
    return [
        Product(name, Decimal(price), Decimal(old) if old else None, name.split()[0])
        for name, price, old in rows
    ]


KETTLES = products(
    ("Aldon Steel Kettle 1.7 l", "24.99", None),
    ("Brisk Glass Kettle", "31.50", "45.00"),
    ("Corvo Travel Kettle Mini", "12.95", None),
    ("Dunmore Copper Stove Kettle", "1289.00", None),
    ("Elva Gooseneck Kettle", "58.20", "64.90"),
    ("Fenwick Quiet Boil Kettle", "39.00", None),
    ("Gallo Retro Kettle Cream", "47.75", None),
    ("Hestia Smart Kettle", "99.99", "149.99"),
)
TOASTERS = products(
    ("Ingot Two Slot Toaster", "19.99", "29.99"),
    ("Jura Long Slot Toaster", "44.00", None),
    ("Kelso Bagel Toaster", "1035.10", "1100.00"),
    ("Lumo Glass Toaster", "72.45", None),
)
TEASERS = products(
    *((f"Teaser Mug {word}", f"{n + 3}.49", None) for n, word in enumerate("ABCDEFGHIJKL"))
)


def page(body, url=URL, lang="en-GB", head=""):
    html = f"""<html lang="{lang}"><head><title>Shop</title>{head}</head><body>
    <header><a href="/">Shop</a> <a href="/basket">Basket £0.00</a>
    <p>Free delivery over £50</p></header>{body}<footer><a href="/about">About</a></footer>
    </body></html>"""
    return HtmlResponse(url, body=html, encoding="utf-8")


def plain_card(p):
    price = f"<del>£{p.old}</del> <ins>£{p.price}</ins>" if p.old else f"£{p.price}"
    return f"""<li class="result"><a href="/p/{p.slug}"><img src="/i/{p.slug}.jpg"></a>
    <h2 class="title"><a href="/p/{p.slug}">{p.name}</a></h2><i class="maker">By {p.brand}</i>
    <p class="price">{price}</p><button>Add to basket</button></li>"""


def results(items=KETTLES, card=plain_card, before="", after="", box="ul", **options):
    cards = "".join(map(card, items))
    return page(f'{before}<main><{box} id="found">{cards}</{box}>{after}</main>', **options)


def summary(offers):
    return [(offer.name, offer.url, offer.price, offer.regular_price) for offer in offers]


def expected(items, with_old=True):
    return [(item.name, item.url, item.price, item.old if with_old else None) for item in items]


BOT_WALL = HtmlResponse(
    URL, body=b"<title>Just a moment...</title><p>Checking your browser</p>", encoding="utf-8"
)
NO_RESULTS = page(
    '<main><h1>No results for "kettle"</h1><h2>Have a look at these</h2><ul>'
    + "".join(map(plain_card, TEASERS))
    + "</ul></main>"
)
