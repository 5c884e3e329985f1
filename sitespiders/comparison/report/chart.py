"""A product's recorded prices as the lines of a step chart."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal

from sitespiders.comparison.products import Product, Series
from sitespiders.comparison.trends import Trend

# A price that has never moved is worth a line only once it has been watched this long.
MIN_FLAT_SPAN = timedelta(days=1)


@dataclass(frozen=True)
class Line:
    series: Series
    # An SVG path and its end, in percent of the chart from its top left.
    path: str
    x: float
    y: float


@dataclass(frozen=True)
class Chart:
    lines: list[Line]
    low: Decimal
    high: Decimal
    start: datetime
    end: datetime


def build_chart(product: Product) -> Chart | None:
    """Lay out the recorded prices, without shipping and all at today's exchange rate."""
    series = [own for own in product.history if own.is_absent or own.ranked.trend]
    if not any(own.is_absent or _is_worth_drawing(own.trend) for own in series):
        return None
    trends = [own.trend for own in series]
    chart = Chart(
        [],
        low=min(trend.low for trend in trends),
        high=max(trend.high for trend in trends),
        start=min(trend.points[0].at for trend in trends),
        end=max(trend.last_seen for trend in trends),
    )
    # The best offer is drawn last, on top.
    chart.lines.extend(_line(own, chart) for own in reversed(series))
    return chart


def _is_worth_drawing(trend: Trend) -> bool:
    return trend.low < trend.high or trend.last_seen - trend.first_seen >= MIN_FLAT_SPAN


def _line(series: Series, chart: Chart) -> Line:
    trend = series.trend
    first, *changes = trend.points
    start = f"M{_x(first.at, chart)} {_y(first.price, chart)}"
    steps = "".join(f"H{_x(point.at, chart)}V{_y(point.price, chart)}" for point in changes)
    x, y = _x(trend.last_seen, chart), _y(trend.points[-1].price, chart)
    return Line(series, f"{start}{steps}H{x}", x, y)


def _x(at: datetime, chart: Chart) -> float:
    span = chart.end - chart.start
    return round(100 * ((at - chart.start) / span), 1) if span else 100


def _y(price: Decimal, chart: Chart) -> float:
    span = chart.high - chart.low
    return round(float(100 * (chart.high - price) / span), 1) if span else 50
