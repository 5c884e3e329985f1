"""A product's recorded prices as the lines of a step chart, and the words of its legend."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from sitespiders.comparison.products import Product, RankedOffer, Series
from sitespiders.comparison.ranking import is_used
from sitespiders.comparison.trends import PricePoint, Trend

# A price that has never moved is worth a line only once it has been watched this long.
MIN_FLAT_SPAN = timedelta(days=1)
# Lines end in these by turns, so that colour is not all that tells them apart.
_MARKERS = "●■▲◆▼"


class Step(NamedTuple):
    """A price in the legend's list of dates, and the one before it."""

    point: PricePoint
    change: Decimal | None
    # The look before this one, if that was long ago.
    unseen_since: datetime | None


@dataclass(frozen=True)
class Line:
    series: Series
    marker: str
    # SVG paths in percent of the chart from its top left: the time that was watched, and the rest.
    path: str
    unwatched: str
    # Where it ends.
    x: float
    y: float

    @property
    def label(self) -> str:
        return _label(self.series.ranked)

    @property
    def steps(self) -> list[Step]:
        trend = self.series.trend
        since = {end: start for start, end in trend.gaps}
        changes = [None, *(new.price - old.price for old, new in pairwise(trend.points))]
        pairs = zip(trend.points, changes, strict=True)
        return [Step(point, change, since.get(point.at)) for point, change in pairs]


@dataclass(frozen=True)
class Chart:
    # The best offer's first.
    lines: list[Line]
    # The priced offers that have no line, each with the reason.
    left_out: list[str]
    low: Decimal
    high: Decimal
    start: datetime
    end: datetime


def build_chart(product: Product) -> Chart | None:
    """Lay out the recorded prices, without shipping and all at today's exchange rate."""
    recorded = [own for own in product.history if own.is_absent or own.ranked.trend]
    series = [own for own in recorded if not own.ranked.suspicious]
    if not any(own.is_absent or _is_worth_drawing(own.trend) for own in series):
        return None
    trends = [own.trend for own in series]
    chart = Chart(
        [],
        list(_list_left_out(product, series)),
        low=min(trend.low for trend in trends),
        high=max(trend.high for trend in trends),
        start=min(trend.points[0].at for trend in trends),
        end=max(trend.last_seen for trend in trends),
    )
    for place, own in enumerate(series):
        chart.lines.append(_draw(own, _MARKERS[place % len(_MARKERS)], chart))
    return chart


def _is_worth_drawing(trend: Trend) -> bool:
    return trend.low < trend.high or trend.last_seen - trend.first_seen >= MIN_FLAT_SPAN


def _list_left_out(product: Product, drawn: list[Series]) -> Iterator[str]:
    shown = {id(own.ranked) for own in drawn}
    absent = [own.ranked for own in product.history if own.is_absent]
    for ranked in (*product.offers, *absent, *product.absent_without_rate):
        if ranked.offer.price and id(ranked) not in shown:
            why = "suspicious price" if ranked.suspicious else "no recorded price"
            yield f"{_label(ranked)} ({'no exchange rate' if ranked.price is None else why})"


def _label(ranked: RankedOffer) -> str:
    offer = ranked.offer
    seller = f"sold by {offer.seller}" if offer.seller not in (None, ranked.shop) else None
    condition = offer.condition if is_used(offer) else None
    return ", ".join(filter(None, (ranked.shop, seller, condition)))


def _draw(series: Series, marker: str, chart: Chart) -> Line:
    """Draw steps while the offer was watched, and a straight line across each gap."""
    trend = series.trend
    starts = [trend.points[0].at, *(end for _, end in trend.gaps)]
    ends = [*(start for start, _ in trend.gaps), trend.last_seen]

    def place(at: datetime) -> str:
        return f"{_x(at, chart)} {_y(trend.get_price(at), chart)}"

    path = ""
    for start, end in zip(starts, ends, strict=True):
        changes = (point for point in trend.points if start < point.at <= end)
        steps = "".join(f"H{_x(point.at, chart)}V{_y(point.price, chart)}" for point in changes)
        path += f"M{place(start)}{steps}H{_x(end, chart)}"
    unwatched = "".join(f"M{place(start)}L{place(end)}" for start, end in trend.gaps)
    x, y = _x(trend.last_seen, chart), _y(trend.points[-1].price, chart)
    return Line(series, marker, path, unwatched, x, y)


def _x(at: datetime, chart: Chart) -> float:
    span = chart.end - chart.start
    return round(100 * ((at - chart.start) / span), 1) if span else 100


def _y(price: Decimal, chart: Chart) -> float:
    span = chart.high - chart.low
    return round(float(100 * (chart.high - price) / span), 1) if span else 50
