"""A product's prices over time, at every shop that has or had it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal

from sitespiders.comparison.products import Lowest, Product, RankedOffer, Series
from sitespiders.comparison.ranking import ComparisonOptions, is_used, rank
from sitespiders.comparison.trends import PricePoint, Trend
from sitespiders.items import Offer


def add_history(
    product: Product, absent: Sequence[tuple[Offer, Trend]], options: ComparisonOptions
) -> None:
    """Set a product's history and lowest price, from its offers and those that it had before."""
    series = [_convert(own, _get_trend(own), options) for own in product.offers if own.offer.price]
    if absent:
        # Beside today's offers, so that a last price that was far from theirs is suspicious too.
        trends = {id(offer): trend for offer, trend in absent}
        everything = [*(ranked.offer for ranked in product.offers), *(offer for offer, _ in absent)]
        ranked = rank(everything, replace(options, newest=None, trends={}))
        gone = [earlier for earlier in ranked if id(earlier.offer) in trends]
        product.absent_without_rate = [earlier for earlier in gone if earlier.price is None]
        series += [
            _convert(earlier, trends[id(earlier.offer)], options, is_absent=True)
            for earlier in gone
        ]
    product.history = list(filter(None, series))
    product.lowest = lowest = _find_lowest(product.history, options.used_can_win)
    for own in product.offers:
        own.was_cheaper_elsewhere = bool(lowest and own.price and lowest.price < own.price)


def _get_trend(ranked: RankedOffer) -> Trend:
    """Return an offer's trend, which without a history is what this run saw."""
    offer = ranked.offer
    at, price = offer.seen_at or datetime.now(UTC), offer.price or Decimal(0)
    trend = ranked.trend or Trend([PricePoint(at, price)], at, at)
    is_first_sight = not any(point.price == price and point.at < at for point in trend.points)
    if is_first_sight and (offer.doubt or ranked.is_sold_out):
        return replace(trend, unavailable=trend.unavailable | {price})
    return trend


def _convert(
    ranked: RankedOffer, trend: Trend, options: ComparisonOptions, is_absent: bool = False
) -> Series | None:
    """Put a trend into the comparison's currency, at today's rate. None if there is no rate."""
    if ranked.price is None:
        return None
    if (currency := ranked.offer.currency or None) != options.currency:

        def convert(price: Decimal) -> Decimal:
            return options.rates.convert(price, currency, options.currency) or price

        points = [PricePoint(point.at, convert(point.price)) for point in trend.points]
        trend = replace(
            trend, points=points, unavailable=frozenset(map(convert, trend.unavailable))
        )
    return Series(ranked, trend, is_absent)


def _find_lowest(history: Iterable[Series], used_can_win: bool) -> Lowest | None:
    """Find the lowest sound price, and the last time that it began. New goods come first."""
    options = [
        (is_used(series.ranked.offer) and not used_can_win, Lowest(point.price, point.at, series))
        for series in history
        if not series.ranked.suspicious
        for point in series.trend.points
        if point.price not in series.trend.unavailable
    ]
    options.sort(key=lambda pair: (pair[0], pair[1].price, -pair[1].at.timestamp()))
    return options[0][1] if options else None
