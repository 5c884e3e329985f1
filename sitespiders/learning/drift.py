"""Tells whether a page's offers are still like those of the sample."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from sitespiders.description.model import Description
from sitespiders.extraction.query_fit import fits_query
from sitespiders.extraction.rules.offers import get_policies
from sitespiders.items import FIELDS, SOLD_OUT, Offer
from sitespiders.learning.samples import SAMPLED_FIELDS, Sample
from sitespiders.page.price_tags import count_signed_amounts
from sitespiders.prices.amounts import plain_text
from sitespiders.urls import is_web_url, without_secrets

_ESSENTIAL = ("name", "url", "price")
# Shops show these only where they apply.
_OCCASIONAL = ("regular_price", "condition", "price_per")
# Codes are digits for one maker and letters for the next.
_CODES = ("sku", "mpn", "gtin")
NEARLY_ALL = 0.9
# So many rows are needed to judge a field, or one of the essential ones.
MIN_ROWS = 3
MIN_ROWS_IF_ESSENTIAL = 2
# An essential field was usual if less than the first share lacked it, and has broken at the second.
USUAL_SHARE_EMPTY = 1 / 4
BROKEN_SHARE_EMPTY = 2 / 3
SUSPECT_PRICE_RATIO = 5
MAX_QUOTED_LENGTH = 40
_NUMBER = re.compile(r"\W{0,2}\d[\d\s.,]*\W{0,2}")
_SHORT_WITH_DIGITS = re.compile(r"\D{0,5}\d[\d\s.,']*\D{0,5}")


class Drift(NamedTuple):
    """How a page's offers differ from the sample's."""

    # In words for the user.
    changes: Sequence[str] = ()
    # Are the prices so far from the sample's that their rule must be finding something else?
    has_suspect_prices: bool = False


class Baseline:
    """What the sample says of the pages that are read by the same policies."""

    def __init__(self, description: Description, sample: Sample) -> None:
        self._description = description
        self._policies = get_policies(description, sample.url)
        self._sample = _PageOffers(sample.offers, sample.url)
        named = dict.fromkeys(name for policy in self._policies for name in policy)
        known = (*SAMPLED_FIELDS, *description.own_fields)
        self._fields = [name for name in named if name in known and name not in _OCCASIONAL]
        self._usual = {name for name in self._fields if self._sample.usually_has(name)}
        self._kinds = {name: self._sample.find_kind(name) for name in self._fields}
        self._prices = {(offer.url, offer.name): offer.price for offer in sample.offers}

    def find_drift(self, offers: Sequence[Offer], page_url: str, in_full: bool) -> Drift:
        """Compare a page's offers with the sample's; unless `in_full`, only name, url and price."""
        if get_policies(self._description, page_url) != self._policies:
            return Drift()
        now = _PageOffers(offers, without_secrets(page_url))
        changes = [
            self._describe_gaps(name, now) or self._describe_new_kind(name, now)
            for name in self._fields
            if in_full or name in _ESSENTIAL
        ]
        changes.append(self._describe_constant_name(offers))
        if are_suspect := self._are_prices_suspect(offers):
            changes.append(
                f"the sample's products cost {SUSPECT_PRICE_RATIO} times more or less than they did"
            )
        return Drift(list(filter(None, changes)), are_suspect)

    def _describe_gaps(self, name: str, now: "_PageOffers") -> str | None:
        values = now.list_values(name)
        lacking = values.count(None)
        if name not in self._usual or lacking < _get_min_rows(name):
            return None
        if lacking == len(values):
            return f"{name} has gone empty"
        if name in _ESSENTIAL and lacking >= max(MIN_ROWS, BROKEN_SHARE_EMPTY * len(values)):
            return f"{name} is empty in {lacking} of {len(values)} rows"
        return None

    def _describe_new_kind(self, name: str, now: "_PageOffers") -> str | None:
        was = self._kinds[name]
        kind = now.find_kind(name) if was else None
        if kind in (None, was) or (name in _CODES and {kind, was} == {"text", "a number"}):
            return None
        return f"{name} was {was} and is now {kind}"

    def _describe_constant_name(self, offers: Sequence[Offer]) -> str | None:
        """Notice a name rule that now finds a button. Sellers of one book share a name honestly."""
        if len({offer.url for offer in offers}) < MIN_ROWS or not (name := offers[0].name):
            return None
        query = offers[0].query
        is_constant = all(offer.name == name for offer in offers)
        used_to_vary = len(set(self._sample.list_values("name"))) > 1
        if is_constant and used_to_vary and not (query and fits_query(offers[0], query)):
            return f"name is {name[:MAX_QUOTED_LENGTH]!r} in every row"
        return None

    def _are_prices_suspect(self, offers: Sequence[Offer]) -> bool:
        """Notice a price rule that now finds cents, a rating or an instalment."""
        pairs = [(self._prices.get((offer.url, offer.name)), offer.price) for offer in offers]
        ratios = [max(then / now, now / then) for then, now in pairs if then and now]
        far_off = sum(ratio >= SUSPECT_PRICE_RATIO for ratio in ratios)
        return far_off >= max(MIN_ROWS, NEARLY_ALL * len(ratios))


class _PageOffers:
    def __init__(self, offers: Sequence[Offer], page_url: str) -> None:
        self.offers, self.page_url = offers, page_url

    def list_values(self, name: str) -> list[Any]:
        """List a field's values. Sold-out rows often lose their price and link, and don't count."""
        offers = self.offers
        if name in ("price", "currency", "shipping", "url"):
            offers = [offer for offer in offers if offer.availability not in SOLD_OUT]
        values = (
            getattr(offer, name) if name in FIELDS else offer.extra.get(name) for offer in offers
        )
        return [None if name == "url" and value == self.page_url else value for value in values]

    def usually_has(self, name: str) -> bool:
        values = self.list_values(name)
        if name == "availability" and SOLD_OUT.issuperset(values):
            return False  # perhaps only a "sold out" badge is read
        if name in _ESSENTIAL:
            return values.count(None) < USUAL_SHARE_EMPTY * len(values)
        return len(values) >= MIN_ROWS and values.count(None) <= len(values) * (1 - NEARLY_ALL)

    def find_kind(self, name: str) -> str | None:
        """Return the kind of nearly all of a field's texts, if they have one."""
        texts = (value for value in self.list_values(name) if isinstance(value, str))
        kinds = Counter(map(_classify, texts))
        if kinds.total() < _get_min_rows(name):
            return None
        kind, count = kinds.most_common(1)[0]
        return kind if count >= NEARLY_ALL * kinds.total() else None


def _get_min_rows(field: str) -> int:
    return MIN_ROWS_IF_ESSENTIAL if field in _ESSENTIAL else MIN_ROWS


def _classify(text: str) -> str:
    if text.startswith("http") and is_web_url(text):
        return "a link"
    if _SHORT_WITH_DIGITS.fullmatch(text) and count_signed_amounts(plain_text(text)):
        return "a price"
    return "a number" if _NUMBER.fullmatch(text) else "text"
