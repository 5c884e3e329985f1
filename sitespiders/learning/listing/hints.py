"""What is known of a page before it is read: the query, the user's example, the sample's offers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import islice
from math import ceil
from statistics import fmean

from sitespiders import vocabulary
from sitespiders.extraction.query_fit import share_in_text
from sitespiders.items import Offer
from sitespiders.page.document import Page

# Each multiplies a list's score by up to 1 plus its weight.
LIST_WEIGHTS = {"has the query's words": 2.0, "has known offers": 3.0}
ENOUGH_KNOWN_OFFERS = 4
# An even sample of a long list tells as much as all of it.
MAX_NAMES_CHECKED = 24
MAX_CARDS_SEARCHED = 500


def compact_text(text: str | None) -> str:
    """Return the text as names are compared: without letter case or white space."""
    return "".join((text or "").casefold().split())


@dataclass(frozen=True)
class Example:
    """One product of the page, in the user's words."""

    name: str | None = None
    price: Decimal | None = None
    regular_price: Decimal | None = None


@dataclass(frozen=True)
class Hints:
    query: str | None = None
    example: Example = Example()
    # Offers that the description gave while it worked.
    known: Sequence[Offer] = ()
    # The prices in the HTML of a page whose whole list is only in its JSON.
    shown_prices: frozenset[Decimal] = frozenset()
    # The shop's answer to a query that finds nothing, on which ROWS should find nothing.
    empty_page: Page | None = None

    @cached_property
    def prices(self) -> set[Decimal | None]:
        return {*self.shown_prices, *(offer.price for offer in self.known)}

    @cached_property
    def known_names(self) -> set[str]:
        return {compact_text(offer.name) for offer in self.known if offer.name}

    def find_known_offer(self, name: str | None, url: str | None) -> Offer | None:
        """Return the one known offer with this link, or else with this name."""
        return self._offers_by_key.get(url or "") or self._offers_by_key.get(compact_text(name))

    def is_results_heading(self, heading: str) -> bool:
        return vocabulary.mentions(heading, "results_heading") or self.measure_fit([heading]) > 0

    def measure_fit(self, names: Sequence[str | None]) -> float:
        """Return the share of the query's words that an average name has."""
        if not (self.query and names):
            return 0
        sample = names[:: ceil(len(names) / MAX_NAMES_CHECKED)]
        return fmean(share_in_text(name or "", self.query) for name in sample)

    def rate_list(self, texts: list[str], links: Sequence[set[str | None]]) -> float:
        """Tell how much likelier a list is for its cards' texts and links; 1 is neutral."""
        urls = {offer.url for offer in self.known}
        cards = islice(zip(map(compact_text, texts), links, strict=True), MAX_CARDS_SEARCHED)
        known = sum(
            bool(urls & own) or any(name in text for name in self.known_names)
            for text, own in cards
        )
        for_query = LIST_WEIGHTS["has the query's words"] * self.measure_fit(texts)
        for_known = LIST_WEIGHTS["has known offers"] * min(known / ENOUGH_KNOWN_OFFERS, 1)
        return (1 + for_query) * (1 + for_known)

    @cached_property
    def _offers_by_key(self) -> dict[str, Offer]:
        keyed = [
            (key, offer) for offer in self.known for key in (offer.url, compact_text(offer.name))
        ]
        counts = Counter(key for key, _ in keyed)
        return {key: offer for key, offer in keyed if key and counts[key] == 1}
