"""One page, with each reading of it made once and only when it is asked for."""

import re
from functools import cached_property

from lxml.html import HtmlElement
from scrapy.http import Response

from sitespiders.extraction.product.addresses import absolute
from sitespiders.extraction.product.heading import Heading, find_heading, title_parts
from sitespiders.extraction.product.json_ld import json_ld_things
from sitespiders.extraction.product.markup import MarkedProduct, marked_products
from sitespiders.extraction.product.microdata import microdata_things
from sitespiders.extraction.product.opengraph import opengraph_offer
from sitespiders.extraction.product.things import clean_text
from sitespiders.page.document import contents_of
from sitespiders.page.shown_price import currency_from, locale_from, price_of_element
from sitespiders.prices.currencies import currency_code
from sitespiders.urls import clean_url

# Gathered in one pass, since each pass over a large tree is slow.
_TAGS = ("meta", "script", "link", "base", "title", "h1", "style")
# A search is quickest when it starts from a rare letter.
_ITEM_TYPE = re.compile(rb"ype(?<=item[tT]ype)")
_ALL_PRICES_IN = re.compile(rb"rices (?:[\w,]+ ){0,6}in (?:\w+ ){0,2}\(?([A-Z]{3})\b")


class Page:
    def __init__(self, response: Response, root: HtmlElement, locale: str | None) -> None:
        self.root = root
        self.url = clean_url(response.url)
        self._body = response.body
        self.elements: dict[str, list[HtmlElement]] = {tag: [] for tag in _TAGS}
        for top in (root, *root.itersiblings("*")):  # what follows </html> is a second root
            for element in top.iter(*_TAGS):
                self.elements[element.tag].append(element)
        self.tags = contents_of(self.elements["meta"])
        self.locale = locale or locale_from(root, self.tags, self.url)
        self.opengraph = opengraph_offer(self.tags)
        self.title = next((clean_text(each.text) for each in self.elements["title"]), None) or ""
        self.json_ld = marked_products(json_ld_things(self.elements["script"]), "json-ld")

    @property
    def currency(self) -> str | None:
        return currency_from(self.tags, self.elements["script"], self.url)

    @cached_property
    def announced_currency(self) -> str | None:
        """That of a note such as "All prices are in AUD"."""
        codes = {currency_code(code.decode()) for code in _ALL_PRICES_IN.findall(self._body)}
        return codes.pop() if len(codes) == 1 else None

    @cached_property
    def microdata(self) -> list[MarkedProduct]:
        if not _ITEM_TYPE.search(self._body):
            return []
        things = microdata_things(self.root, lambda each: price_of_element(each, self.locale))
        return marked_products(things, "microdata")

    @cached_property
    def titles(self) -> list[str]:
        """What the page calls itself."""
        return [
            part for text in (self.opengraph.name, self.title) for part in title_parts(text or "")
        ]

    @cached_property
    def heading(self) -> Heading | None:
        names = {each.name for each in (*self.json_ld, *self.microdata) if each.name}
        known = [*self.titles, *(names if len(names) <= 2 else ())]
        return find_heading(self.root, self.elements["h1"], known)

    @property
    def anchor(self) -> HtmlElement:
        """Where reading starts: the product's name or, failing that, the top of the content."""
        if self.heading:
            return self.heading.element
        places = (next(self.root.iter(tag), None) for tag in ("main", "body"))
        return next((place for place in places if place is not None), self.root)

    @cached_property
    def canonical(self) -> str | None:
        links = (link for link in self.elements["link"] if link.get("rel") == "canonical")
        return next((self.absolute(link.get("href")) for link in links), None)

    def absolute(self, address: str | None) -> str | None:
        return absolute(self._base, address)

    @cached_property
    def _base(self) -> str:
        bases = (absolute(self.url, base.get("href")) for base in self.elements["base"])
        return next(filter(None, bases), self.url)
