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
from sitespiders.learning.confidence import SURE, Doubt, compute_confidence
from sitespiders.learning.listing import LearntListing
from sitespiders.learning.search.addresses import drop_page_number

_KEY_ORDER = (
    *("NAME", "EXTENDS", "QHANDL", "METHOD", "KEY", "PARAM", "HEADERS", "COOKIES", "SESSION"),
    *("CATALOGUE", "ENCODING"),
    *("LOCALE", "CURRENCY", "RENDER", "PAGES", "NEXT", "POLICY"),
)


@dataclass(frozen=True)
class Proposal:
    written: dict[str, Any]
    page: TextResponse
    query: str | None
    # How the shop is asked, in a sentence.
    explanation: str
    # None for a shop whose rules are its platform's.
    listing: LearntListing | None = None
    # Those about the search and the paging, which the listing knows nothing of.
    own_doubts: tuple[Doubt, ...] = ()
    # The further queries that the rules read rightly, in words.
    checks: tuple[str, ...] = ()

    @classmethod
    def for_search(
        cls,
        listing: LearntListing,
        keys: dict[str, Any],
        page: TextResponse,
        query: str | None,
        explanation: str,
    ) -> Self:
        """Join the listing's rules to the `keys` that say how to send a query."""
        rules = {
            key: value for key, value in listing.written.items() if key not in ("QHANDL", "METHOD")
        }
        # A long pair reads badly as a list of lists.
        if len(repr(rules.get("NEXT"))) > MAX_INLINE_LENGTH:
            rules["NEXT"] = dict(rules["NEXT"])
        return cls(rules, page, query, explanation, listing).with_keys(keys)

    @classmethod
    def for_catalogue(cls, listing: LearntListing, page: TextResponse, query: str | None) -> Self:
        """Describe a list that takes no query, such as a category."""
        keys = {"QHANDL": drop_page_number(page.url), "METHOD": "PLAIN", "CATALOGUE": True}
        explanation = "The page is read as a catalogue: a search keeps the rows that fit its query."
        return cls.for_search(listing, keys, page, query, explanation)

    @cached_property
    def description(self) -> Description:
        return load_description(self.written)

    @cached_property
    def offers(self) -> list[Offer]:
        return extract(self.description, self.page)

    @property
    def fitting_offers(self) -> list[Offer]:
        return [
            offer
            for offer in self.offers
            if fits_query(offer, self.query or "", offer.search_words)
        ]

    @property
    def answers_query(self) -> bool:
        words = (self.query or "").split()
        return any(fits_query(offer, word) for offer in self.offers for word in words)

    @property
    def confidence(self) -> float:
        of_listing = self.listing.confidence if self.listing else 1
        return round(of_listing * compute_confidence(self.own_doubts), 2)

    @property
    def doubts(self) -> list[str]:
        of_listing = self.listing.doubts if self.listing else []
        return [*of_listing, *(doubt.sentence for doubt in self.own_doubts)]

    @property
    def needs_example(self) -> bool:
        """Whether it is the rules that are unsure, which an example from the user can settle."""
        return self.listing is not None and self.listing.confidence < SURE

    def with_keys(self, keys: dict[str, Any]) -> Self:
        merged = self.written | keys
        ordered = {key: merged[key] for key in _KEY_ORDER if key in merged}
        return replace(self, written=ordered | merged)

    def with_check(self, check: str) -> Self:
        return replace(self, checks=(*self.checks, check))

    def with_doubt(self, doubt: Doubt) -> Self:
        return replace(self, own_doubts=(*self.own_doubts, doubt))
