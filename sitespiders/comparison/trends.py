"""What past prices say about today's."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import chain, pairwise
from typing import NamedTuple

from sitespiders.items import Offer

# An honest sale can have begun before we looked. After this long, that no longer explains it.
LONG_WATCH = timedelta(days=30)
# Two looks that are further apart say nothing of the time between them.
MAX_GAP = timedelta(days=3)


@dataclass(frozen=True)
class PricePoint:
    at: datetime
    price: Decimal


@dataclass(frozen=True)
class Trend:
    """An offer's recorded prices in its current currency: oldest first, one point a change."""

    points: list[PricePoint]
    first_seen: datetime
    last_seen: datetime
    # Was it ever recorded with a price and no `regular_price`, that is, not on sale?
    seen_off_sale: bool = False
    # The prices that it showed only while it couldn't be bought.
    unavailable: frozenset[Decimal] = frozenset()
    # The looks that are more than MAX_GAP apart, in pairs.
    gaps: tuple[tuple[datetime, datetime], ...] = ()

    @property
    def low(self) -> Decimal:
        return min(point.price for point in self.points)

    @property
    def high(self) -> Decimal:
        return max(point.price for point in self.points)

    def get_price(self, at: datetime) -> Decimal:
        """Return the last price that was seen by then."""
        earlier = (point for point in reversed(self.points) if point.at <= at)
        return next(earlier, self.points[0]).price

    def including(self, price: Decimal, at: datetime) -> "Trend":
        """Return the trend with this observation, whether or not the store has it yet."""
        before = [point for point in self.points if point.at <= at]
        points = self.points
        if not before or before[-1].price != price:
            points = [*before, PricePoint(at, price), *self.points[len(before) :]]
        first_seen, last_seen = min(self.first_seen, at), max(self.last_seen, at)
        around = (at, self.first_seen), *self.gaps, (self.last_seen, at)
        parts = (pairwise((a, at, b) if a < at < b else (a, b)) for a, b in around)
        gaps = tuple((start, end) for start, end in chain(*parts) if end - start > MAX_GAP)
        return replace(self, points=points, first_seen=first_seen, last_seen=last_seen, gaps=gaps)

    def is_all_time_low(self, price: Decimal) -> bool:
        """Tell whether no recorded price is lower. A price that has never moved is no low."""
        return bool(self.points) and price <= self.low and price < self.high

    def never_reached(self, regular_price: Decimal) -> bool:
        """Tell whether we watched long enough to see this sale's "old" price, and never did."""
        if not self.points or self.high >= regular_price:
            return False
        watched_long = self.last_seen - self.first_seen >= LONG_WATCH
        return self.seen_off_sale or self.low < self.high or watched_long


class StoredProduct(NamedTuple):
    """What the history knows of a product."""

    id: str
    # Of the products that turned out to be this one.
    former_ids: list[str]
    # Its offers that this run didn't find, each as it was last seen.
    absent: list[tuple[Offer, Trend]]
