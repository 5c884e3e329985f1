"""One product's offers, best first."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal
from statistics import median_high

from sitespiders.comparison.model import RankedOffer, Standing
from sitespiders.comparison.rates import Rates, rounded
from sitespiders.comparison.trends import Trend
from sitespiders.extraction.availability import parse_condition
from sitespiders.extraction.quantities import quantity_of
from sitespiders.items import SOLD_OUT, Offer, identity

# Under this share of its product's usual price, an offer is more likely a misreading,
# a deposit or another thing than a bargain.
_PLAUSIBLE_NEW = Decimal("0.5")
_PLAUSIBLE_USED = Decimal("0.25")
_STANDINGS = list(Standing)


@dataclass(frozen=True, kw_only=True)
class Terms:
    """What offers are compared by."""

    currency: str | None = None
    rates: Rates = field(default_factory=Rates)
    used_can_win: bool = False
    # By identity.
    trends: Mapping[str, Trend] = field(default_factory=dict)


def rank(offers: Sequence[Offer], terms: Terms) -> list[RankedOffer]:
    ranked = in_order(_costed(offer, terms) for offer in offers)
    _add_unit_prices(ranked, terms.currency)
    _flag_suspicious(ranked)
    for each in ranked if terms.trends else ():
        _add_history(each, terms.trends.get(identity(each.offer)))
    return ranked


def in_order(offers: Iterable[RankedOffer]) -> list[RankedOffer]:
    return sorted(offers, key=_place)


def is_used(offer: Offer) -> bool:
    """Used, refurbished, damaged: anything that isn't new."""
    return bool(offer.condition) and parse_condition(offer.condition) != "new"


def _costed(offer: Offer, terms: Terms) -> RankedOffer:
    if not offer.price:
        return RankedOffer(offer=offer, standing=Standing.NO_PRICE)
    price, total = (
        terms.rates.convert(amount, offer.currency or None, terms.currency)
        for amount in (offer.price, offer.price + (offer.shipping or 0))
    )
    if total is None:
        standing = Standing.NO_RATE
    elif offer.availability in SOLD_OUT:
        standing = Standing.SOLD_OUT
    elif is_used(offer) and not terms.used_can_win:
        standing = Standing.USED
    else:
        standing = Standing.RANKED
    return RankedOffer(offer=offer, standing=standing, price=price, total=total)


def _place(ranked: RankedOffer) -> tuple[object, ...]:
    """Of two equal totals, the one that is sure to be all there is to pay comes first."""
    offer = ranked.offer
    cost = (offer.currency or "", offer.price or 0) if ranked.total is None else ("", ranked.total)
    doubts = offer.shipping is None, offer.availability != "InStock"
    return _STANDINGS.index(ranked.standing), cost, doubts, offer.site, offer.url


def _add_unit_prices(ranked: list[RankedOffer], currency: str | None) -> None:
    """A title without a quantity takes the one that the product's other titles agree on."""
    quantities = [quantity_of(each.offer.name or "") for each in ranked]
    stated = set(filter(None, quantities))
    agreed = stated.pop() if len(stated) == 1 else None
    for each, own in zip(ranked, quantities, strict=True):
        quantity = own or agreed
        if quantity and each.price is not None:
            each.unit_price = rounded(each.price / quantity.amount, currency)
            each.unit = quantity.unit


def _flag_suspicious(ranked: list[RankedOffer]) -> None:
    priced = [(each, each.price) for each in ranked if each.price is not None]
    new_prices = [price for each, price in priced if not is_used(each.offer)]
    if not priced:
        return
    usual = median_high(new_prices or [price for _, price in priced])
    for each, price in priced:
        plausible = _PLAUSIBLE_USED if is_used(each.offer) else _PLAUSIBLE_NEW
        each.suspicious = price < usual * plausible


def _add_history(ranked: RankedOffer, recorded: Trend | None) -> None:
    offer = ranked.offer
    if recorded is None or not offer.price:
        return
    ranked.trend = trend = recorded.including(offer.price, offer.seen_at or datetime.now(UTC))
    ranked.all_time_low = not ranked.is_sold_out and trend.is_all_time_low(offer.price)
    if offer.regular_price and offer.regular_price > offer.price:
        ranked.unseen_regular_price = trend.never_reached(offer.regular_price)
