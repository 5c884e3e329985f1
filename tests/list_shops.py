"""Invented goods, and loopback shops that search them in different ways."""

import random
from dataclasses import dataclass, field, replace
from decimal import Decimal
from html import escape

from stdnum import ean

from sitespiders.comparison.price_list.lines import PriceListLine
from tests.loopback import Reply

KINDS = ("Kettle", "Toaster", "Monitor", "Keyboard", "Drill", "Headphones", "Router", "Blender")
COLOURS = ("Black", "White", "Red", "Blue")


@dataclass(frozen=True)
class Good:
    brand: str
    series: str
    model: str
    kind: str
    colour: str
    gtin: str
    price: Decimal
    # Added to its title, such as "(Used)".
    note: str = ""
    in_stock: bool = True

    @property
    def name(self):
        return f"{self.brand} {self.series} {self.model} {self.kind} {self.colour}"

    @property
    def path(self):
        return f"/p/{self.gtin}-{len(self.note)}-{int(self.in_stock)}"


def make_goods(count, brands, seed=0):
    """Make goods of so many brands. A third of the models come in two colours."""
    chance, goods, codes = random.Random(seed), [], set()

    def word():
        return "".join(
            chance.choice("bdfklmnprstvz") + chance.choice("aeiou") for _ in "abc"
        ).title()

    names = [word() + "x" for _ in range(brands)]
    while len(goods) < count:
        model = f"{chance.choice('BDKQTXZ')}{chance.choice('BDKQTXZ')}{chance.randint(100, 999)}"
        if model in codes:
            continue
        codes.add(model)
        common = chance.choice(names), word() + "n", model, chance.choice(KINDS)
        for colour in chance.sample(COLOURS, chance.choice((1, 1, 2))):
            digits = f"952{len(goods):09}"
            price = Decimal(chance.randint(2000, 9000)) / 100
            goods.append(Good(*common, colour, digits + ean.calc_check_digit(digits), price))
    return goods[:count]


def as_lines(goods, **fields):
    return [
        PriceListLine(line=at, name=good.name, gtin=good.gtin, price=good.price, **fields)
        for at, good in enumerate(goods, 2)
    ]


@dataclass
class Shop:
    """Its `routes` serve it. `finds` is "words", "any word", "phrase", "barcodes" or "all"."""

    goods: list
    finds: str = "words"
    knows_barcodes: bool = False
    shows_barcodes: bool = False
    # Another order of words than the list's, and a word of its own.
    rewords: bool = False
    page_size: int = 24
    # It links to its next page and states its total, or has numbered pages, or cuts results off.
    paging: str = "links"
    has_details: bool = False
    lists_all_unasked: bool = False
    keys: dict = field(default_factory=dict)

    def __post_init__(self):
        self.restock(self.goods)

    def restock(self, goods):
        self.goods = goods
        self._words = [set(self.title(good).lower().split()) for good in goods]
        self._by_path = {good.path: good for good in goods}

    def title(self, good):
        if self.rewords:
            return (
                f"{good.kind} {good.model} {good.series} {good.brand} Home {good.colour}{good.note}"
            )
        return good.name + good.note

    @property
    def routes(self):
        pages = dict.fromkeys(self._by_path, self._product)
        return pages | {"/search": self._results}

    def describe(self, server):
        rules = {
            "ROWS": {"css": "li"},
            "name": {"css": "a"},
            "url": {"css": "a::attr(href)"},
            "price": {"css": "b"},
            "availability": {"css": "i"},
        } | ({"gtin": {"css": "u"}} if self.shows_barcodes and not self.has_details else {})
        description = {"QHANDL": f"{server.url}/search", "POLICY": {"/search": rules}, "NEXT": []}
        description |= (
            {"METHOD": "PLAIN", "CATALOGUE": True} if self.finds == "all" else {"KEY": "q"}
        )
        if self.paging == "links":
            description["NEXT"].append(["/search", {"css": "a.next::attr(href)"}])
        elif self.paging == "numbers":
            description["PAGES"] = {"parameter": "page"}
        if self.has_details:
            description["NEXT"].append(["/search", "/p/"])
            description["POLICY"]["/p/"] = {
                "name": {"css": "h1"},
                **{name: rules[name] for name in ("price", "availability")},
                "gtin": {"css": "u"},
            }
        return description | self.keys

    def find(self, query):
        words = set(query.split())
        if self.finds == "all" or (not words and self.lists_all_unasked):
            return self.goods
        if query.isdigit() and (self.knows_barcodes or self.finds == "barcodes"):
            return [good for good in self.goods if good.gtin == query]
        if not words or self.finds == "barcodes":
            return []
        if self.finds == "phrase":
            return [good for good in self.goods if query in self.title(good).lower()]
        shared = [(len(words & own), at) for at, own in enumerate(self._words)]
        least = 1 if self.finds == "any word" else len(words)
        ranked = sorted((pair for pair in shared if pair[0] >= least), key=lambda pair: -pair[0])
        return [self.goods[at] for _, at in ranked]

    def _results(self, visit):
        query, page = visit.params.get("q", ""), int(visit.params.get("page", 1))
        found = self.find(query.lower())
        shown = found[(page - 1) * self.page_size : page * self.page_size]
        rows = "".join(
            f'<li><a href="{good.path}">{escape(self.title(good))}</a> {self._terms(good)}</li>'
            for good in shown
        )
        head = f"<p>{len(found)} results</p>" if self.paging == "links" else ""
        has_next = self.paging == "links" and len(found) > page * self.page_size
        link = f'<a class="next" rel="next" href="/search?q={query}&amp;page={page + 1}">Next</a>'
        body = f"{head}<ul>{rows}</ul>{link * has_next}" if rows else "<p>No results found.</p>"
        return f"<html><body>{body}</body></html>"

    def _product(self, visit):
        if (good := self._by_path.get(visit.path)) is None:
            return Reply("Not found", 404)
        title = escape(self.title(good))
        main = f"<h1>{title}</h1> {self._terms(good)} <button>Add to basket</button>"
        return f"<html><head><title>{title}</title></head><body><main>{main}</main></body></html>"

    def _terms(self, good):
        stock = "In stock" if good.in_stock else "Sold out"
        barcode = f"<u>{good.gtin}</u>" * (self.shows_barcodes or self.has_details)
        return f'<b class="price">€{good.price:.2f}</b> <i>{stock}</i> {barcode}'


def cheaper(good, by=1, **changes):
    return replace(good, price=good.price - by, **changes)
