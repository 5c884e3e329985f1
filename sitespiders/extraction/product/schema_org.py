"""Parses JSON-LD, even broken, and microdata into schema.org nodes: dicts with lower-case keys."""

import html
import json
import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import islice
from typing import Any

from lxml.etree import XPath

from sitespiders.page.document import Page
from sitespiders.page.elements import Element
from sitespiders.page.price_tags import is_shown_struck
from sitespiders.page.shown_text import iter_pieces
from sitespiders.prices.parsing import Price

Thing = dict[str, Any]

PRODUCT_TYPES = frozenset(
    {"product", "productgroup", "productmodel", "individualproduct", "someproducts"}
)
# These are products only where they are offered for sale.
GOODS_TYPES = frozenset(
    {"book", "car", "vehicle", "motorcycle", "videogame", "musicalbum", "drug", "dietarysupplement"}
)
OFFER_TYPES = frozenset({"offer", "aggregateoffer"})
MAX_TEXT_LENGTH = 2_000
_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>]*=[^<>]*)?/?>")
_ENTITY = re.compile(r"&#?\w+;")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\ufeff\ud800-\uf8ff]")
_UNFILLED = re.compile(r"\{\{|\$\{|\$[a-z_]+$")
_PLACEHOLDERS = frozenset({"", "null", "none", "undefined", "n/a", "-", "false"})

MAX_JSON_DEPTH = 30
# json_repair's time grows steeply with length and with brackets left open.
MAX_REPAIR_LENGTH = 40_000
MAX_UNCLOSED = 8
# Bulky, and never about the offer.
_SKIPPED_KEYS = frozenset({"review", "reviews", "description", "@context", "aggregaterating"})
_WRAPPERS = re.compile(r"^(?:\s|\ufeff|//|/\*|\*/|<!\[CDATA\[|<!--)++")
_TRAILING_COMMA = re.compile(r",\s*(?=[}\]])")
_DECIMAL_COMMA = re.compile(r"""(rice"\s*:\s*)(\d[\d.]*,\d[\d.]*)""")
_NEXT_VALUE = re.compile(r"[\s;,]*(?=[{\[])")
_DECODER = json.JSONDecoder(strict=False, parse_float=Decimal)

_PRICE_PROPERTIES = frozenset({"price", "lowprice", "highprice", "minprice"})
_LINK_PROPERTIES = frozenset(
    {"url", "image", "contenturl", "availability", "itemcondition", "pricetype"}
)
_SKIPPED_PROPERTIES = frozenset(
    {"description", "reviewbody", "articlebody", "text", "review", "reviews"}
)
_WANTED_TYPES = PRODUCT_TYPES | GOODS_TYPES | OFFER_TYPES | {"itemlist"}
_FIND_TYPES = XPath("//@itemtype")
_FIND_PROPERTIES = XPath("descendant::*[@itemprop]")
MAX_PROPERTIES = 10_000
MAX_PIECES = 20

PriceReader = Callable[[Element], Price | None]


def shorten_name(name: str) -> str:
    """Return `product` for `https://schema.org/Product` and for `schema:Product`."""
    return name.strip().rstrip("/").rpartition("/")[2].rpartition(":")[2].lower()


def get_types(thing: Thing) -> set[str]:
    return {shorten_name(name) for name in as_list(thing.get("@type")) if isinstance(name, str)}


def as_list(value: Any) -> list[Any]:
    if isinstance(value, list):
        return [inner for item in value for inner in (item if isinstance(item, list) else [item])]
    return [] if value is None else [value]


def get_things(thing: Thing, *keys: str) -> list[Thing]:
    return [value for key in keys for value in as_list(thing.get(key)) if isinstance(value, dict)]


def get_property_text(
    thing: Thing, *keys: str, inner: tuple[str, ...] = ("name", "@value")
) -> str | None:
    """Return the first text under any of `keys`; of a nested node, its `inner` property."""
    for key in keys:
        for value in as_list(thing.get(key)):
            choices = map(value.get, inner) if isinstance(value, dict) else [value]
            for choice in choices:
                if text := clean_markup_text(next(iter(as_list(choice)), None)):
                    return text
    return None


def clean_markup_text(value: object) -> str | None:
    """Remove the tags, entities and placeholders that templates leave in markup."""
    if isinstance(value, bool) or not isinstance(value, str | int | Decimal):
        return None
    text = str(value).strip()[:MAX_TEXT_LENGTH]
    for _ in range(2):
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    text = " ".join(_CONTROLS.sub(" ", _TAG.sub(" ", text)).split())
    return None if text.lower() in _PLACEHOLDERS or _UNFILLED.match(text) else text


def read_json_ld(scripts: Sequence[Element]) -> list[Thing]:
    """Return the top nodes of every block, with references by @id filled in."""
    every_node: list[Thing] = []
    blocks = [
        _normalise(value, every_node, MAX_JSON_DEPTH)
        for script in scripts
        if "ld+json" in script.get("type", "").lower()
        for value in _parse_block(script.text or "")
    ]
    _resolve_references(every_node)
    tops = (top for block in blocks for top in (block if isinstance(block, list) else [block]))
    return [top for top in tops if isinstance(top, dict)]


def _parse_block(text: str) -> list[Any]:
    text = _WRAPPERS.sub("", text).strip()
    if escaped := re.match(r"[\s{\[]*&(amp;)?(?:quot|#0?34|#x22);", text):
        text = html.unescape(html.unescape(text) if escaped[1] else text)
    try:
        return list(_decode_values(text))
    except (ValueError, ArithmeticError, RecursionError):
        return _repair_block(text)


def _decode_values(text: str) -> Iterator[Any]:
    """Yield each value in `text`. Templates print several in a block, or add a semicolon."""
    value, end = _DECODER.raw_decode(text)
    yield value
    while following := _NEXT_VALUE.match(text, end):
        value, end = _DECODER.raw_decode(text, following.end())
        yield value


def _repair_block(text: str) -> list[Any]:
    if not re.search("product|offer", text, re.I):
        return []
    text = text[max(text.find("{"), 0) :] if text[0] not in "{[" else text
    # What follows the last brace may be half a price.
    text = _DECIMAL_COMMA.sub(r'\1"\2"', _TRAILING_COMMA.sub("", text[: text.rfind("}") + 1]))
    try:
        return list(_decode_values(text))
    except (ValueError, ArithmeticError, RecursionError):
        unclosed = sum(map(text.count, "{[")) - sum(map(text.count, "}]"))
        if len(text) > MAX_REPAIR_LENGTH or unclosed > MAX_UNCLOSED:
            return []
    from json_repair import loads

    try:
        return [loads(text)]
    except (ValueError, RecursionError):
        return []


def _normalise(value: Any, every_node: list[Thing], depth: int) -> Any:
    if not isinstance(value, list | dict):
        return value
    if not depth:
        return None
    if isinstance(value, list):
        return [_normalise(item, every_node, depth - 1) for item in value]
    node = {
        name: _normalise(item, every_node, depth - 1)
        for key, item in value.items()
        if (name := shorten_name(str(key))) not in _SKIPPED_KEYS
    }
    if "@type" not in node and "type" in node:
        node["@type"] = node["type"]
    every_node.append(node)
    return node


def _resolve_references(nodes: list[Thing]) -> None:
    """Give each mere reference the properties of its node. The result may hold cycles."""
    named = [node for node in nodes if isinstance(node.get("@id"), str)]
    fullest = {node["@id"]: node for node in sorted(named, key=len)}
    for node in named:
        if node.keys() <= {"@id", "@type"}:
            node.update(fullest[node["@id"]])
    for node in nodes:
        for key in ("offers", "brand", "seller", "isvariantof"):
            if isinstance(node.get(key), str):
                node[key] = fullest.get(node[key], node[key])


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
            names = {
                shorten_name(name) for name in element.get("itemprop").split()
            } - _SKIPPED_PROPERTIES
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
        if name in _PRICE_PROPERTIES:
            return element.get("value") or self._read_price(element)
        link = element.get("href") or element.get("data-src") or element.get("src")
        if name in _LINK_PROPERTIES and link:
            return link
        pieces = islice(iter_pieces(element, self._page.tag_finder.is_hidden_or_struck), MAX_PIECES)
        return element.get("value") or (" " if name == "name" else "").join(
            run for run, _ in pieces
        )


def read_microdata(page: Page, read_price: PriceReader) -> list[Thing]:
    """Return the products and offers that are no property of another.

    Unlike extruct, this keeps the element of a shown price, to read it as it is shown.
    """
    reader = _MicrodataReader(page, read_price)
    tops: list[Thing] = []
    budget = MAX_PROPERTIES
    for stated in _FIND_TYPES(page.root):
        if budget <= 0:
            break
        scope = stated.getparent()
        if scope not in reader.items and not _WANTED_TYPES.isdisjoint(
            map(shorten_name, stated.split())
        ):
            reader.items[scope] = {"@type": stated.split()}
            tops.append(reader.items[scope])
            properties = _FIND_PROPERTIES(scope)[:budget]
            budget -= len(properties)
            reader.read_properties(properties)
    return tops


def _opens_item(element: Element, names: set[str]) -> bool:
    if element.get("itemscope") is not None:
        return True
    return (
        element.get("itemtype") is not None
        and len(element) > 0
        and _PRICE_PROPERTIES.isdisjoint(names)
    )
