"""One product's offers, best first."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal
from statistics import median_high

from sitespiders.comparison.exchange_rates import Rates, rounded
from sitespiders.comparison.products import RankedOffer, Standing
from sitespiders.comparison.trends import Trend
from sitespiders.extraction.availability import parse_condition
from sitespiders.extraction.quantities import quantity_of, quantity_of_unit
from sitespiders.items import SOLD_OUT, Offer, offer_key

# Under this share of its product's usual price, an offer is more likely a misreading,
# a deposit or another thing than a bargain.
_PLAUSIBLE_NEW = Decimal("0.5")
_PLAUSIBLE_USED = Decimal("0.25")
_STANDINGS = list(Standing)


@dataclass(frozen=True, kw_only=True)
class ComparisonOptions:
    """The currency, rates and history that offers are ranked with."""

    currency: str | None = None
    rates: Rates = field(default_factory=Rates)
    used_can_win: bool = False
    # By offer_key.
    trends: Mapping[str, Trend] = field(default_factory=dict)


def rank(offers: Sequence[Offer], options: ComparisonOptions) -> list[RankedOffer]:
    """Order one product's offers, best first, with totals, unit prices and history marks."""
    ordered = in_order(_with_totals(offer, options) for offer in offers)
    _add_unit_prices(ordered, options.currency)
    _flag_suspicious(ordered)
    for ranked in ordered if options.trends else ():
        _add_history(ranked, options.trends.get(offer_key(ranked.offer)))
    return ordered


def in_order(offers: Iterable[RankedOffer]) -> list[RankedOffer]:
    return sorted(offers, key=_sort_key)


def is_used(offer: Offer) -> bool:
    """Tell whether an offer is used, refurbished, damaged or otherwise not new."""
    return bool(offer.condition) and parse_condition(offer.condition) != "new"


def _with_totals(offer: Offer, options: ComparisonOptions) -> RankedOffer:
    if not offer.price:
        return RankedOffer(offer=offer, standing=Standing.NO_PRICE)
    price, total = (
        options.rates.convert(amount, offer.currency or None, options.currency)
        for amount in (offer.price, offer.price + (offer.shipping or 0))
    )
    if total is None:
        standing = Standing.NO_RATE
    elif offer.availability in SOLD_OUT:
        standing = Standing.SOLD_OUT
    elif is_used(offer) and not options.used_can_win:
        standing = Standing.USED
    else:
        standing = Standing.RANKED
    return RankedOffer(offer=offer, standing=standing, price=price, total=total)


def _sort_key(ranked: RankedOffer) -> tuple[object, ...]:
    """Order by standing and total. Of equal totals, one with known shipping comes first."""
    offer = ranked.offer
    cost = (offer.currency or "", offer.price or 0) if ranked.total is None else ("", ranked.total)
    doubts = offer.shipping is None, offer.availability != "InStock"
    return _STANDINGS.index(ranked.standing), cost, doubts, offer.site, offer.url


def _add_unit_prices(offers: list[RankedOffer], currency: str | None) -> None:
    """Set each offer's price per kg, litre or piece.

    A title without a quantity takes the one that the product's other titles agree on.
    """
    quantities = [quantity_of(ranked.offer.full_name, ranked.offer.currency) for ranked in offers]
    stated = set(filter(None, quantities))
    agreed = stated.pop() if len(stated) == 1 else None
    for ranked, own in zip(offers, quantities, strict=True):
        per = ranked.offer.price_per
        quantity = quantity_of_unit(per) if per else own or agreed
        if quantity and ranked.price is not None:
            ranked.unit_price = rounded(ranked.price / quantity.amount, currency)
            ranked.unit = quantity.unit


def _flag_suspicious(offers: list[RankedOffer]) -> None:
    priced = [(ranked, ranked.price) for ranked in offers if ranked.price is not None]
    new_prices = [price for ranked, price in priced if not is_used(ranked.offer)]
    if not priced:
        return
    usual = median_high(new_prices or [price for _, price in priced])
    for ranked, price in priced:
        plausible = _PLAUSIBLE_USED if is_used(ranked.offer) else _PLAUSIBLE_NEW
        ranked.suspicious = price < usual * plausible


def _add_history(ranked: RankedOffer, recorded: Trend | None) -> None:
    offer = ranked.offer
    if recorded is None or not offer.price:
        return
    ranked.trend = trend = recorded.including(offer.price, offer.seen_at or datetime.now(UTC))
    ranked.all_time_low = not ranked.is_sold_out and trend.is_all_time_low(offer.price)
    if offer.regular_price and offer.regular_price > offer.price:
        ranked.unseen_regular_price = trend.never_reached(offer.regular_price)
