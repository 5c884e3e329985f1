"""A product's recorded prices as the lines of a step chart, and the words of its legend."""

from collections.abc import Iterable, Iterator, Mapping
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
# As many as report.css has.
_COLOURS = 12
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
    colour: int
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


def shop_colours(sites: Iterable[str]) -> dict[str, int]:
    return {site: place % _COLOURS for place, site in enumerate(sorted(sites))}


def build_chart(product: Product, colours: Mapping[str, int]) -> Chart | None:
    """Lay out the recorded prices, without shipping and all at today's exchange rate."""
    recorded = [own for own in product.history if own.is_absent or own.ranked.trend]
    series = [own for own in recorded if not own.ranked.suspicious]
    trends = [own.trend for own in series]
    if not _is_worth_drawing(trends):
        return None
    chart = Chart(
        [],
        list(_list_left_out(product, series)),
        low=min(trend.low for trend in trends),
        high=max(trend.high for trend in trends),
        start=min(trend.points[0].at for trend in trends),
        end=max(trend.last_seen for trend in trends),
    )
    colours = _separate_colours({x.ranked.offer.site: colours[x.ranked.offer.site] for x in series})
    for place, own in enumerate(series):
        marker = _MARKERS[place % len(_MARKERS)]
        chart.lines.append(_draw(own, colours[own.ranked.offer.site], marker, chart))
    return chart


def _is_worth_drawing(trends: list[Trend]) -> bool:
    looks = [at for trend in trends for at in (trend.first_seen, trend.last_seen)]
    is_long = bool(looks) and max(looks) - min(looks) >= MIN_FLAT_SPAN
    return is_long or any(trend.low < trend.high for trend in trends)


def _separate_colours(colours: Mapping[str, int]) -> dict[str, int]:
    """Give a spare colour to a shop that shares its own, as it may on a page of many shops."""
    spare = (colour for colour in range(_COLOURS) if colour not in colours.values())
    chosen: dict[str, int] = {}
    for site, colour in colours.items():
        chosen[site] = next(spare, colour) if colour in chosen.values() else colour
    return chosen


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


def _draw(series: Series, colour: int, marker: str, chart: Chart) -> Line:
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
    return Line(series, colour, marker, path, unwatched, x, y)


def _x(at: datetime, chart: Chart) -> float:
    span = chart.end - chart.start
    return round(100 * ((at - chart.start) / span), 1) if span else 100


def _y(price: Decimal, chart: Chart) -> float:
    span = chart.high - chart.low
    return round(float(100 * (chart.high - price) / span), 1) if span else 50
