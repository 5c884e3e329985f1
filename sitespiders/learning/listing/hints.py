"""What is known of a page before it is read: the query, the user's example, the sample's offers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from math import ceil
from statistics import fmean
from urllib.parse import parse_qsl, urlsplit

from sitespiders.extraction.query_fit import share_in_text
from sitespiders.items import Offer

_QUERY_PARAMETER = re.compile(r"[qks]|.*(query|search|keyword|term|text|word|such).*", re.I)
_RESULTS = re.compile(r"r[eéi]sult|treffer|ergebnis|wynik|результат|найден|結果|结果|결과", re.I)
MAX_NAMES_CHECKED = 24


def folded(text: str) -> str:
    """Text as it is compared: without case or white space."""
    return "".join(text.casefold().split())


def query_in(url: str) -> str | None:
    pairs = parse_qsl(urlsplit(url).query)
    return next((value for key, value in pairs if _QUERY_PARAMETER.fullmatch(key)), None)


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
    known: Sequence[Offer] = ()
    shown_prices: frozenset[Decimal] = frozenset()

    @cached_property
    def prices(self) -> set[Decimal | None]:
        return {*self.shown_prices, *(offer.price for offer in self.known)}

    @cached_property
    def known_names(self) -> set[str]:
        return {folded(offer.name) for offer in self.known if offer.name}

    def recognise(self, name: str | None, url: str | None) -> Offer | None:
        """The known offer that a row is, if its link or its name is that of one alone."""
        return self._by_key.get(url or "") or self._by_key.get(folded(name or ""))

    @cached_property
    def _by_key(self) -> dict[str, Offer]:
        keyed = [(key, each) for each in self.known for key in (each.url, folded(each.name or ""))]
        counts = Counter(key for key, _ in keyed)
        return {key: offer for key, offer in keyed if key and counts[key] == 1}

    def announces_results(self, heading: str) -> bool:
        return bool(_RESULTS.search(heading) or self.share_asked_for([heading]))

    def share_asked_for(self, names: Sequence[str | None]) -> float:
        """The share of the query's words that an average name has."""
        if not (self.query and names):
            return 0
        # An even sample of a long list tells as much as all of it.
        sample = names[:: ceil(len(names) / MAX_NAMES_CHECKED)]
        return fmean(share_in_text(name or "", self.query) for name in sample)

    def fit(self, texts: list[str], links: Sequence[set[str | None]]) -> float:
        """How much likelier a list is for its cards' texts and their links; 1 is neutral."""
        urls = {offer.url for offer in self.known}
        seen = sum(
            bool(urls & own) or any(name in text for name in self.known_names)
            for text, own in zip(map(folded, texts), links, strict=True)
        )
        return (1 + 2 * self.share_asked_for(texts)) * (1 + 3 * min(seen, 4) / 4)
