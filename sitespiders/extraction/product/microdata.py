"""Read microdata. Unlike extruct, this keeps a shown price's element, to read it as shown."""

from collections.abc import Callable
from itertools import islice

from lxml.etree import XPath
from lxml.html import HtmlElement

from sitespiders.extraction.product.things import (
    GOODS_TYPES,
    OFFER_TYPES,
    PRODUCT_TYPES,
    Thing,
    short_name,
)
from sitespiders.page.text import is_struck, text_pieces
from sitespiders.prices.parsing import Price

_PRICES = frozenset({"price", "lowprice", "highprice", "minprice"})
_LINKS = frozenset({"url", "image", "contenturl", "availability", "itemcondition", "pricetype"})
_SKIPPED = frozenset({"description", "reviewbody", "articlebody", "text", "review", "reviews"})
_WANTED = PRODUCT_TYPES | GOODS_TYPES | OFFER_TYPES | {"itemlist"}
_TYPES = XPath("//@itemtype")
_PROPERTIES = XPath("descendant::*[@itemprop]")
MAX_PROPERTIES = 10_000
MAX_PIECES = 20

PriceReader = Callable[[HtmlElement], Price | None]


def microdata_things(root: HtmlElement, read_price: PriceReader) -> list[Thing]:
    """The products and offers that are no property of another."""
    items: dict[HtmlElement, Thing] = {}
    tops: list[Thing] = []
    budget = MAX_PROPERTIES
    for stated in _TYPES(root):
        if budget <= 0:
            break
        scope = stated.getparent()
        if scope not in items and not _WANTED.isdisjoint(map(short_name, stated.split())):
            items[scope] = {"@type": stated.split()}
            tops.append(items[scope])
            properties = _PROPERTIES(scope)[:budget]
            budget -= len(properties)
            _read_properties(properties, items, read_price)
    return tops


def _read_properties(
    properties: list[HtmlElement], items: dict[HtmlElement, Thing], read_price: PriceReader
) -> None:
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
            value = items.get(element) or _value(element, name, read_price)
            _add(items[above], name, value, element)


def _opens_item(element: HtmlElement, names: set[str]) -> bool:
    if element.get("itemscope") is not None:
        return True
    return element.get("itemtype") is not None and len(element) > 0 and _PRICES.isdisjoint(names)


def _add(owner: Thing, name: str, value: object, element: HtmlElement) -> None:
    if name == "price" and any(map(is_struck, (element, element.getparent()))):
        name = "struckprice"
    owner.setdefault(name, []).append(value)


def _value(element: HtmlElement, name: str, read_price: PriceReader) -> object:
    if content := element.get("content", "").strip():
        return content
    if name in _PRICES:
        return element.get("value") or read_price(element)
    if name in _LINKS and (link := element.get("href") or _image_address(element)):
        return link
    pieces = [text for text, _ in islice(text_pieces(element), MAX_PIECES)]
    return element.get("value") or (" " if name == "name" else "").join(pieces)


def _image_address(element: HtmlElement) -> str | None:
    return element.get("data-src") or element.get("src") or None
