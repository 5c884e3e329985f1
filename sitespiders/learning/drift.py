"""Whether a page's offers are still like those of the sample."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from sitespiders.description.model import Description
from sitespiders.extraction.query_fit import fits_query
from sitespiders.extraction.rules.offers import get_policies
from sitespiders.items import FIELDS, SOLD_OUT, Offer
from sitespiders.learning.samples import SAMPLED_FIELDS, Sample
from sitespiders.prices.parsing import read_price
from sitespiders.urls import is_web_url, without_secrets

_ESSENTIAL = ("name", "url", "price")
# Shops show these only where they apply.
_OCCASIONAL = ("regular_price", "condition", "price_per")
# Codes are digits for one maker and letters for the next.
_CODES = ("sku", "mpn", "gtin")
_NEARLY_ALL = 0.9
_ENOUGH_ROWS = 3
_PRICE_LEAP = 5
PRICES_LEAPT = f"the sample's products cost {_PRICE_LEAP} times more or less than they did"
_NUMBER = re.compile(r"\W{0,2}\d[\d\s.,]*\W{0,2}")
_SHORT_WITH_DIGITS = re.compile(r"\D{0,5}\d[\d\s.,']*\D{0,5}")


class Baseline:
    """What the sample says of the pages that are read by the same policies."""

    def __init__(self, description: Description, sample: Sample) -> None:
        self._description = description
        self._policies = get_policies(description, sample.url)
        self._then = _Rows(sample.offers, sample.url)
        named = dict.fromkeys(name for policy in self._policies for name in policy)
        known = (*SAMPLED_FIELDS, *description.own_fields)
        self._fields = [name for name in named if name in known and name not in _OCCASIONAL]
        self._usual = {name for name in self._fields if self._then.always_has(name)}
        self._kinds = {name: self._then.kind_of(name) for name in self._fields}
        self._prices = {(each.url, each.name): each.price for each in sample.offers}

    def drift(self, offers: Sequence[Offer], page_url: str, in_full: bool) -> list[str]:
        """What has changed, in words. Unless `in_full`, only name, url and price are judged."""
        if get_policies(self._description, page_url) != self._policies:
            return []
        now = _Rows(offers, without_secrets(page_url))
        fields = [name for name in self._fields if in_full or name in _ESSENTIAL]
        changes = (self._emptiness(name, now) or self._new_kind(name, now) for name in fields)
        return [*filter(None, changes), *self._same_names(offers), *self._leaps(offers)]

    def _emptiness(self, name: str, now: "_Rows") -> str | None:
        values, is_essential = now.values(name), name in _ESSENTIAL
        lacking = values.count(None)
        if name not in self._usual or lacking < (2 if is_essential else _ENOUGH_ROWS):
            return None
        if lacking == len(values):
            return f"{name} has gone empty"
        if is_essential and lacking >= max(_ENOUGH_ROWS, len(values) * 2 / 3):
            return f"{name} is empty in {lacking} of {len(values)} rows"
        return None

    def _new_kind(self, name: str, now: "_Rows") -> str | None:
        was = self._kinds[name]
        kind = now.kind_of(name) if was else None
        if kind in (None, was) or (name in _CODES and {kind, was} == {"text", "a number"}):
            return None
        return f"{name} was {was} and is now {kind}"

    def _same_names(self, offers: Sequence[Offer]) -> Iterator[str]:
        """A name rule that now finds a button. Sellers of one book share a name honestly."""
        if len({offer.url for offer in offers}) < _ENOUGH_ROWS or not (name := offers[0].name):
            return
        query = offers[0].query
        is_constant = all(offer.name == name for offer in offers)
        used_to_vary = len(set(self._then.values("name"))) > 1
        if is_constant and used_to_vary and not (query and fits_query(offers[0], query)):
            yield f"name is {name[:40]!r} in every row"

    def _leaps(self, offers: Sequence[Offer]) -> Iterator[str]:
        """A price rule that now finds cents, a rating or an instalment."""
        pairs = [(self._prices.get((each.url, each.name)), each.price) for each in offers]
        ratios = [max(then / now, now / then) for then, now in pairs if then and now]
        leaps = sum(ratio >= _PRICE_LEAP for ratio in ratios)
        if leaps >= max(_ENOUGH_ROWS, _NEARLY_ALL * len(ratios)):
            yield PRICES_LEAPT


class _Rows:
    def __init__(self, offers: Sequence[Offer], page_url: str) -> None:
        self.offers, self.page_url = offers, page_url

    def values(self, name: str) -> list[Any]:
        """Sold-out rows often lose their price and link, so they don't count for those."""
        offers = self.offers
        if name in ("price", "currency", "shipping", "url"):
            offers = [offer for offer in offers if offer.availability not in SOLD_OUT]
        found = (getattr(each, name) if name in FIELDS else each.extra.get(name) for each in offers)
        return [None if name == "url" and value == self.page_url else value for value in found]

    def always_has(self, name: str) -> bool:
        values = self.values(name)
        if name == "availability" and SOLD_OUT.issuperset(values):
            return False  # perhaps only a "sold out" badge is read
        if name in _ESSENTIAL:
            return values.count(None) < len(values) / 4
        return len(values) >= _ENOUGH_ROWS and values.count(None) <= len(values) * (1 - _NEARLY_ALL)

    def kind_of(self, name: str) -> str | None:
        """The kind of nearly all of a field's texts, if they have one."""
        kinds = Counter(_kind(value) for value in self.values(name) if isinstance(value, str))
        if kinds.total() < (2 if name in _ESSENTIAL else _ENOUGH_ROWS):
            return None
        kind, count = kinds.most_common(1)[0]
        return kind if count >= _NEARLY_ALL * kinds.total() else None


def _kind(text: str) -> str:
    if text.startswith("http") and is_web_url(text):
        return "a link"
    price = read_price(text) if _SHORT_WITH_DIGITS.fullmatch(text) else None
    if price and (price.currency or re.search("[$£€¥]", text)):
        return "a price"
    return "a number" if _NUMBER.fullmatch(text) else "text"
