"""One page, read once: its price tags, its links, and how it writes money."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any

from scrapy.http import TextResponse

from sitespiders.description.model import Description
from sitespiders.extraction.rules.fields import FieldReader
from sitespiders.learning.listing.selectors import Index
from sitespiders.page import model
from sitespiders.page.elements import Element, lineage
from sitespiders.page.price_tags import PriceTag, TagFinder


class Page:
    """`description` lends its LOCALE, CURRENCY and ENCODING; values are read as a crawl would."""

    def __init__(self, response: TextResponse, description: Description) -> None:
        self.scope = model.Page(response, description.encoding)
        self.reader = FieldReader(description, self.scope)
        self._urls: dict[str, str | None] = {}
        self._lenient = False

    def lenient(self) -> "Page":
        """The same elements, with numbers that only may be prices counted as such."""
        other = Page(self.scope.response, self.reader.description)
        other.scope, other.reader, other._lenient = self.scope, self.reader, True
        return other

    @property
    def root(self) -> Element:
        return self.scope.root

    @cached_property
    def index(self) -> Index:
        return Index([self.root])

    @cached_property
    def _tags(self) -> dict[Element, list[PriceTag]]:
        held = defaultdict(list)
        for tag in TagFinder(self.reader.locale, self.reader.currency, self._lenient).tags(
            self.root
        ):
            for holder in lineage(tag.element):
                held[holder].append(tag)
        return held

    @cached_property
    def priced(self) -> frozenset[Element]:
        return frozenset(self._tags)

    def tags_in(self, element: Element) -> Sequence[PriceTag]:
        return self._tags.get(element, ())

    def amount(self, found: Any) -> Decimal | None:
        price = None if found is None else self.reader.price(found)
        return price.amount if price else None

    def anchors(self, element: Element) -> list[Element]:
        """The links in the element, or the one around it, that lead to another page."""
        anchors = (*element.iter("a"), *element.iterancestors("a"))
        return [anchor for anchor in anchors if self.link(anchor)]

    def link(self, element: Element, attribute: str | None = "href") -> str | None:
        written = element.get(attribute or "href", "").strip()
        if written not in self._urls:
            self._urls[written] = None if written.startswith("#") else self.reader.link(written)
        return self._urls[written]
