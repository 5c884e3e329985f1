"""A description that `learn` has put together, with the page that it was tried on."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from scrapy.http import TextResponse

from sitespiders.description.model import Description
from sitespiders.description.yaml_loader import load_description
from sitespiders.description.yaml_writer import MAX_INLINE_LENGTH
from sitespiders.extraction.query_fit import fits_query
from sitespiders.extraction.rules.offers import extract
from sitespiders.items import Offer
from sitespiders.learning.listing import Lesson
from sitespiders.learning.search.addresses import first_page_of
from sitespiders.learning.taxes import are_before_tax

_ORDER = (
    *("NAME", "EXTENDS", "QHANDL", "METHOD", "KEY", "PARAM", "CATALOGUE", "ENCODING"),
    *("LOCALE", "CURRENCY", "RENDER", "PAGES", "NEXT", "POLICY"),
)

_BEFORE_TAX = "The page shows these prices without tax; add TAX with the percentage."


@dataclass(frozen=True)
class Proposal:
    written: dict[str, Any]
    page: TextResponse
    query: str | None
    # How the shop is asked, in a sentence.
    basis: str
    confidence: float = 1.0
    doubts: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, lesson: Lesson, keys: dict[str, Any], page: TextResponse, query: str | None, basis: str
    ) -> Self:
        """The lesson's rules, with `keys` that say how to ask."""
        rules = {k: v for k, v in lesson.written.items() if k not in ("QHANDL", "METHOD")}
        if (
            len(repr(rules.get("NEXT"))) > MAX_INLINE_LENGTH
        ):  # a long pair reads badly as a list of lists
            rules["NEXT"] = dict(rules["NEXT"])
        doubts = (*lesson.doubts, *([_BEFORE_TAX] if are_before_tax(lesson.offers, page) else []))
        return cls(rules, page, query, basis, lesson.confidence, doubts).plus(keys)

    @classmethod
    def catalogue(cls, lesson: Lesson, page: TextResponse, query: str | None) -> Self:
        """For a list that takes no query, such as a category."""
        keys = {"QHANDL": first_page_of(page.url), "METHOD": "PLAIN", "CATALOGUE": True}
        basis = "The page is read as a catalogue: a search keeps the rows that fit its query."
        return cls.of(lesson, keys, page, query, basis)

    @cached_property
    def description(self) -> Description:
        return load_description(self.written)

    @cached_property
    def offers(self) -> list[Offer]:
        return extract(self.description, self.page)

    @property
    def fitting(self) -> list[Offer]:
        return [offer for offer in self.offers if fits_query(offer, self.query or "")]

    @property
    def answers_query(self) -> bool:
        words = (self.query or "").split()
        return any(fits_query(offer, word) for offer in self.offers for word in words)

    def plus(self, keys: dict[str, Any]) -> Self:
        merged = self.written | keys
        return replace(self, written={key: merged[key] for key in _ORDER if key in merged} | merged)

    def doubting(self, sentence: str, weight: float = 0) -> Self:
        confidence = round(self.confidence * (1 - weight), 2)
        return replace(self, confidence=confidence, doubts=(*self.doubts, sentence))
