"""What a page states about its product: JSON-LD, microdata, OpenGraph, its title and heading."""

import re
from functools import cached_property

from sitespiders.extraction.product.heading import Heading, find_heading, title_parts
from sitespiders.extraction.product.json_ld import json_ld_things
from sitespiders.extraction.product.markup import MarkedProduct, marked_products
from sitespiders.extraction.product.microdata import microdata_things
from sitespiders.extraction.product.opengraph import opengraph_offer
from sitespiders.extraction.product.things import clean_text
from sitespiders.page.document import Page
from sitespiders.page.elements import Element
from sitespiders.page.price_tags import TagFinder
from sitespiders.prices.currencies import currency_code
from sitespiders.urls import clean_url

# A search is quickest when it starts from a rare letter.
_ITEM_TYPE = re.compile(rb"ype(?<=item[tT]ype)")
_ALL_PRICES_IN = re.compile(rb"rices (?:[\w,]+ ){0,6}in (?:\w+ ){0,2}\(?([A-Z]{3})\b")


class ProductSources:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.url = clean_url(page.url)
        self.opengraph = opengraph_offer(page.meta)
        self.title = clean_text(page.title) or ""
        self.json_ld = marked_products(json_ld_things(page.get_elements("script")), "json-ld")

    @cached_property
    def announced_currency(self) -> str | None:
        """That of a note such as "All prices are in AUD"."""
        codes = {
            currency_code(code.decode()) for code in _ALL_PRICES_IN.findall(self.page.response.body)
        }
        return codes.pop() if len(codes) == 1 else None

    @cached_property
    def microdata(self) -> list[MarkedProduct]:
        if not _ITEM_TYPE.search(self.page.response.body):
            return []
        # Without the page's currency, which must not overrule that of other markup.
        finder = TagFinder(self.page.styles, self.page.locale, None)
        things = microdata_things(self.page, finder.read_element)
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
        return find_heading(self.page.root, self.page.get_elements("h1"), known)

    @property
    def anchor(self) -> Element:
        """Where reading starts: the product's name or, failing that, the top of the content."""
        if self.heading:
            return self.heading.element
        places = (next(self.page.root.iter(tag), None) for tag in ("main", "body"))
        return next((place for place in places if place is not None), self.page.root)

    @cached_property
    def canonical(self) -> str | None:
        links = (link for link in self.page.get_elements("link") if link.get("rel") == "canonical")
        return next((self.page.resolve_url(link.get("href")) for link in links), None)
