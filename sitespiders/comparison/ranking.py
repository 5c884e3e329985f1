"""One product's offers, best first."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from statistics import median, median_high

from sitespiders.comparison.exchange_rates import Rates, rounded
from sitespiders.comparison.products import RankedOffer, Standing
from sitespiders.comparison.trends import Trend
from sitespiders.extraction.availability import parse_condition
from sitespiders.extraction.quantities import quantity_of, quantity_of_unit
from sitespiders.items import Offer, offer_key

# Under this share of its product's usual price, an offer is more likely a misreading,
# a deposit or another thing than a bargain. Over this multiple, it is a placeholder or a pack.
_PLAUSIBLE_NEW = Decimal("0.5")
_PLAUSIBLE_USED = Decimal("0.25")
MAX_PLAUSIBLE = 4
# Of two prices so far apart, neither vouches for the product.
_ABSURD_RATIO = 500
# How much older than the comparison's newest a price may be, and still win.
MAX_AGE = timedelta(days=7)
_STANDINGS = list(Standing)


@dataclass(frozen=True, kw_only=True)
class ComparisonOptions:
    """The currency, rates and history that offers are ranked with."""

    currency: str | None = None
    rates: Rates = field(default_factory=Rates)
    used_can_win: bool = False
    # By offer_key.
    trends: Mapping[str, Trend] = field(default_factory=dict)
    # These two come from all of a comparison's offers: see `with_norms`.
    usual_shipping: Decimal | None = None
    newest: datetime | None = None


def find_commonest_currency(offers: Iterable[Offer], rates: Rates) -> str | None:
    """Return the currency of most prices. Of two as common, one that can be converted wins."""
    counts = Counter(offer.currency for offer in offers if offer.price and offer.currency)
    return min(counts, key=lambda code: (-counts[code], not rates.get(code), code), default=None)


def with_norms(options: ComparisonOptions, offers: Sequence[Offer]) -> ComparisonOptions:
    """Add what each offer is measured by: the usual paid shipping, and the newest price's time."""
    priced = [offer for offer in offers if offer.price]
    paid = [
        shipping
        for offer in priced
        if offer.shipping
        and (
            shipping := options.rates.convert(
                offer.shipping, offer.currency or None, options.currency
            )
        )
    ]
    return replace(
        options,
        usual_shipping=rounded(median(paid), options.currency) if paid else None,
        newest=max((offer.seen_at for offer in priced if offer.seen_at), default=None),
    )


def rank(offers: Sequence[Offer], options: ComparisonOptions) -> list[RankedOffer]:
    """Order one product's offers, best first, with totals, unit prices and history marks."""
    ordered = judge([_with_totals(offer, options) for offer in offers], options)
    _add_unit_prices(ordered, options.currency)
    for ranked in ordered if options.trends else ():
        _add_history(ranked, options.trends.get(offer_key(ranked.offer)))
    return ordered


def judge(
    offers: list[RankedOffer], options: ComparisonOptions, own_price: Decimal | None = None
) -> list[RankedOffer]:
    """Give one product's offers their standings, and order them.

    Where half of the prices are far under the other half, the user's `own_price` tells which
    half is right. Without it the dearer is taken to be.
    """
    current = [ranked for ranked in offers if ranked.price and not ranked.is_old]
    new = [ranked for ranked in current if not is_used(ranked.offer)]
    prices = [ranked.price for ranked in new or current if ranked.price]
    if own_price and prices and len(prices) % 2 == 0:
        prices.append(own_price)
    usual = median_high(prices or [Decimal(0)])
    is_absurd = len(prices) == 2 and usual > min(prices) * _ABSURD_RATIO
    for ranked in current:
        price = ranked.price or 0
        plausible = _PLAUSIBLE_USED if is_used(ranked.offer) else _PLAUSIBLE_NEW
        ranked.is_too_dear = price > usual * MAX_PLAUSIBLE or (is_absurd and price == usual)
        ranked.suspicious = ranked.is_too_dear or price < usual * plausible
    for ranked in offers:
        ranked.standing = _get_standing(ranked, options)
    return in_order(offers)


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
    estimate = options.usual_shipping if total is not None and offer.shipping is None else None
    return RankedOffer(
        offer=offer,
        standing=Standing.RANKED,
        price=price,
        total=total + estimate if total is not None and estimate else total,
        estimated_shipping=estimate,
        is_old=bool(offer.seen_at and options.newest and options.newest - offer.seen_at > MAX_AGE),
    )


def _get_standing(ranked: RankedOffer, options: ComparisonOptions) -> Standing:
    if ranked.total is None:
        return Standing.NO_RATE if ranked.offer.price else Standing.NO_PRICE
    if ranked.is_sold_out:
        return Standing.SOLD_OUT
    if ranked.is_old:
        return Standing.OLD
    if ranked.suspicious:
        return Standing.SUSPICIOUS
    return Standing.USED if is_used(ranked.offer) and not options.used_can_win else Standing.RANKED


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


def _add_history(ranked: RankedOffer, recorded: Trend | None) -> None:
    offer = ranked.offer
    if recorded is None or not offer.price:
        return
    ranked.trend = trend = recorded.including(offer.price, offer.seen_at or datetime.now(UTC))
    is_sound = not (ranked.is_sold_out or ranked.is_old or ranked.suspicious or offer.doubt)
    ranked.all_time_low = is_sound and trend.is_all_time_low(offer.price)
    if offer.regular_price and offer.regular_price > offer.price:
        ranked.unseen_regular_price = trend.never_reached(offer.regular_price)
