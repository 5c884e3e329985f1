"""Read microdata. Unlike extruct, this keeps a shown price's element, to read it as shown."""

from collections.abc import Callable
from itertools import islice

from lxml.etree import XPath

from sitespiders.extraction.product.things import (
    GOODS_TYPES,
    OFFER_TYPES,
    PRODUCT_TYPES,
    Thing,
    short_name,
)
from sitespiders.page.document import Page
from sitespiders.page.elements import Element
from sitespiders.page.price_tags import is_shown_struck
from sitespiders.page.shown_text import iter_pieces
from sitespiders.prices.parsing import Price

_PRICES = frozenset({"price", "lowprice", "highprice", "minprice"})
_LINKS = frozenset({"url", "image", "contenturl", "availability", "itemcondition", "pricetype"})
_SKIPPED = frozenset({"description", "reviewbody", "articlebody", "text", "review", "reviews"})
_WANTED = PRODUCT_TYPES | GOODS_TYPES | OFFER_TYPES | {"itemlist"}
_TYPES = XPath("//@itemtype")
_PROPERTIES = XPath("descendant::*[@itemprop]")
MAX_PROPERTIES = 10_000
MAX_PIECES = 20

PriceReader = Callable[[Element], Price | None]


class _MicrodataReader:
    def __init__(self, page: Page, read_price: PriceReader) -> None:
        self.items: dict[Element, Thing] = {}
        self._page = page
        self._read_price = read_price

    def read_properties(self, properties: list[Element]) -> None:
        items = self.items
        for element in properties:
            above = element.getparent()
            while above not in items and above.get("itemscope") is None:
                above = above.getparent()
            # A nested item that is no property is read on its own, if it is wanted at all.
            if above not in items:
                continue
            names = {short_name(name) for name in element.get("itemprop").split()} - _SKIPPED
            if names and _opens_item(element, names):
                items[element] = {"@type": element.get("itemtype", "").split()}
            for name in names:
                value = items.get(element) or self._read_value(element, name)
                key = "struckprice" if name == "price" and self._is_struck(element) else name
                items[above].setdefault(key, []).append(value)

    def _is_struck(self, element: Element) -> bool:
        return is_shown_struck([element, element.getparent()], self._page.styles)

    def _read_value(self, element: Element, name: str) -> object:
        if content := element.get("content", "").strip():
            return content
        if name in _PRICES:
            return element.get("value") or self._read_price(element)
        link = element.get("href") or element.get("data-src") or element.get("src")
        if name in _LINKS and link:
            return link
        pieces = islice(iter_pieces(element, self._page.tag_finder.is_hidden_or_struck), MAX_PIECES)
        return element.get("value") or (" " if name == "name" else "").join(
            run for run, _ in pieces
        )


def microdata_things(page: Page, read_price: PriceReader) -> list[Thing]:
    """Return the products and offers that are no property of another.

    Unlike extruct, this keeps the element of a shown price, to read it as it is shown.
    """
    reader = _MicrodataReader(page, read_price)
    tops: list[Thing] = []
    budget = MAX_PROPERTIES
    for stated in _TYPES(page.root):
        if budget <= 0:
            break
        scope = stated.getparent()
        if scope not in reader.items and not _WANTED.isdisjoint(map(short_name, stated.split())):
            reader.items[scope] = {"@type": stated.split()}
            tops.append(reader.items[scope])
            properties = _PROPERTIES(scope)[:budget]
            budget -= len(properties)
            reader.read_properties(properties)
    return tops


def _opens_item(element: Element, names: set[str]) -> bool:
    if element.get("itemscope") is not None:
        return True
    return element.get("itemtype") is not None and len(element) > 0 and _PRICES.isdisjoint(names)
