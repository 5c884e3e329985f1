"""An offer's prices over time: spans without a change, and the trend and changes they show."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from itertools import groupby, pairwise
from typing import Any, NamedTuple, Self

from sitespiders.comparison.trends import MAX_GAP, PricePoint, Trend
from sitespiders.items import SOLD_OUT, Offer, add_variant_to_name


class PriceState(NamedTuple):
    price: Decimal | None
    currency: str | None
    regular_price: Decimal | None
    availability: str | None
    shipping: Decimal | None = None


class Span(NamedTuple):
    first_seen: datetime
    last_seen: datetime
    terms: PriceState


def get_price_state(offer: Offer) -> PriceState:
    return PriceState(
        offer.price, offer.currency, offer.regular_price, offer.availability, offer.shipping
    )


def merge_spans(spans: Iterable[Span], observations: dict[datetime, PriceState]) -> list[Span]:
    """The spans with the observations worked in, whenever those were made.

    Of two readings of one moment the later stands: it is the same page, read by a mended rule.
    But a rule that broke, and finds no price on a cached page, erases none.
    A long time between two looks parts their spans, so that a chart can show it.
    """
    spans = list(spans)
    known = {at: span.terms for span in spans for at in (span.first_seen, span.last_seen)}
    known |= {at: terms for at, terms in observations.items() if terms.price or at not in known}
    result: list[Span] = []
    for at, terms in sorted(known.items()):
        continues = result and result[-1].terms == terms
        if continues and at - (last := result[-1].last_seen) > MAX_GAP:
            continues = any(span.first_seen <= last and at <= span.last_seen for span in spans)
        result.append(Span(result.pop().first_seen if continues else at, at, terms))
    return result


class StoredOffer(NamedTuple):
    identity: str
    site: str
    shop: str | None
    name: str | None
    url: str
    brand: str | None
    seller: str | None
    condition: str | None
    sku: str | None
    gtin: str | None
    mpn: str | None
    vanished_at: datetime | None
    variant: str | None
    # None until a comparison or `history` has grouped it.
    product_id: str | None = None

    @property
    def full_name(self) -> str | None:
        return add_variant_to_name(self.name, self.variant)


# Fields that a release adds go last in an export, so that the columns keep their places.
_FIRST_FIELDS, _LATER_FIELDS = StoredOffer._fields[:12], StoredOffer._fields[12:]


def build_trend(spans: Sequence[Span], currency: str | None) -> Trend | None:
    """The prices in one currency. A page that showed no price is no change of price."""
    priced = [
        (span, price)
        for span in spans
        if (price := span.terms.price) is not None and span.terms.currency == currency
    ]
    if not priced:
        return None
    available = {price for span, price in priced if span.terms.availability not in SOLD_OUT}
    runs = groupby(priced, key=lambda pair: pair[1])
    between = ((old.last_seen, new.first_seen) for (old, _), (new, _) in pairwise(priced))
    return Trend(
        points=[PricePoint(next(run)[0].first_seen, price) for price, run in runs],
        first_seen=priced[0][0].first_seen,
        last_seen=priced[-1][0].last_seen,
        seen_off_sale=any(span.terms.regular_price is None for span, _ in priced),
        unavailable=frozenset(price for _, price in priced if price not in available),
        gaps=tuple((start, end) for start, end in between if end - start > MAX_GAP),
    )


def build_latest_trend(spans: Sequence[Span]) -> tuple[Trend, str | None] | None:
    """Return the trend in the currency of the latest price, and that currency."""
    currencies = [span.terms.currency for span in spans if span.terms.price is not None]
    trend = build_trend(spans, currencies[-1]) if currencies else None
    return (trend, currencies[-1]) if trend else None


@dataclass(frozen=True)
class PriceHistory:
    """One row of `scrapy history`, in the currency of the offer's latest price."""

    COLUMNS = (
        *_FIRST_FIELDS,
        *("currency", "current", "low", "high", "availability", "first_seen", "last_seen"),
        *("prices", *_LATER_FIELDS),
    )

    offer: StoredOffer
    trend: Trend
    currency: str | None
    # None when the offer has vanished, or its page last showed no price.
    current: Decimal | None
    availability: str | None
    last_seen: datetime

    @classmethod
    def of(cls, offer: StoredOffer, spans: Sequence[Span]) -> Self | None:
        if not (found := build_latest_trend(spans)):
            return None
        _, last_seen, terms = spans[-1]
        current = None if offer.vanished_at else terms.price
        return cls(offer, *found, current, terms.availability, last_seen)

    def as_row(self) -> dict[str, Any]:
        return self.offer._asdict() | {
            "currency": self.currency,
            "current": self.current,
            "low": self.trend.low,
            "high": self.trend.high,
            "availability": self.availability,
            "first_seen": self.trend.first_seen,
            "last_seen": self.last_seen,
            "prices": [{"at": point.at, "price": point.price} for point in self.trend.points],
        }


class ChangeKind(StrEnum):
    DROP = "drop"
    RISE = "rise"
    VANISHED = "vanished"
    NEW = "new"


_KIND_RANKS = {kind: rank for rank, kind in enumerate(ChangeKind)}


@dataclass(slots=True)
class PriceChange:
    """One row of `scrapy history --since`."""

    COLUMNS = ("change", "at", "currency", "old_price", "price", "percent", *StoredOffer._fields)

    offer: StoredOffer
    kind: ChangeKind
    at: datetime
    currency: str | None
    old_price: Decimal | None
    price: Decimal | None
    percent: Decimal | None = None

    def importance(self) -> tuple[int, float, str, datetime]:
        size = abs(float(self.percent or 0))
        return _KIND_RANKS[self.kind], -size, self.offer.name or "", self.at

    def as_row(self) -> dict[str, Any]:
        own = (str(self.kind), self.at, self.currency, self.old_price, self.price, self.percent)
        return dict(zip(self.COLUMNS, own + self.offer, strict=True))


def iter_changes(
    offer: StoredOffer, prices: Iterable[tuple[datetime, str | None, Decimal]], since: datetime
) -> Iterator[PriceChange]:
    """Yield what has happened to the offer. A change of currency is no rise or drop.

    `prices` are the start, currency and amount of each span that has a price, oldest first.
    """
    old_currency = old = None
    for at, currency, price in prices:
        if at >= since and old is None:
            yield PriceChange(offer, ChangeKind.NEW, at, currency, None, price)
        elif at >= since and old and currency == old_currency and price != old:
            kind = ChangeKind.DROP if price < old else ChangeKind.RISE
            percent = Decimal(f"{(price / old - 1) * 100:.1f}")
            yield PriceChange(offer, kind, at, currency, old, price, percent)
        old_currency, old = currency, price
    if old is not None and offer.vanished_at and offer.vanished_at >= since:
        yield PriceChange(offer, ChangeKind.VANISHED, offer.vanished_at, old_currency, old, None)
