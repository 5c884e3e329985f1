"""Chooses an offer's price, between what the markup states and what the page shows."""

from decimal import ROUND_HALF_UP, Decimal

from sitespiders import vocabulary
from sitespiders.extraction.availability import parse_condition
from sitespiders.extraction.product.price_evidence import (
    ENOUGH_FOR_A_PRICE,
    ENOUGH_TO_OVERRULE_MARKUP,
    MAX_LINES_APART,
    MAX_TAX_FACTOR,
    PriceCandidate,
    find_former_price,
)
from sitespiders.items import Offer
from sitespiders.page.price_tags import PAYABLE_ROLES
from sitespiders.prices.parsing import joins_a_range
from sitespiders.prices.roles import Role

_CLEAR_LEAD = 3.0
# Where two kinds of markup disagree, the page need only break the tie.
_LEAD_AMONG_SOURCES = 1.5
MAX_LINES_IN_BOX = 5
# Rates of VAT and GST in per cent, the commoner first.
_TAX_PERCENTAGES = "20 19 21 10 25 23 22 24 15 18 7 5 9 16 17 27 8.1 7.7 25.5 13 12 11 8 6 5.5"
_TAX_FACTORS = [1 + Decimal(rate) / 100 for rate in _TAX_PERCENTAGES.split()]
# From here up, a whole price is likely to have been rounded to one.
MIN_PRICE_WITHOUT_CENTS = 1000


def get_best_price(candidates: list[PriceCandidate]) -> PriceCandidate | None:
    return candidates[0] if candidates and candidates[0].score >= ENOUGH_FOR_A_PRICE else None


def settle_price(offer: Offer, candidates: list[PriceCandidate]) -> str | None:
    """Check the price of a page's only offer. If the page's own replaces it, return why."""
    best = get_best_price(candidates)
    reason = _find_reason_to_overrule(best, offer, candidates) if best else None
    if best and reason:
        _take_price(offer, best)
    _add_what_is_shown(offer, candidates)
    return reason


def settle_variant_prices(
    offers: list[Offer], candidates: list[PriceCandidate], *, is_first_shown: bool
) -> str | None:
    """Check the variants' prices, as `settle_price` does. The page shows only one of them.

    `is_first_shown` tells that the page's form or SKU says that this is the first.
    """
    first, best = offers[0], get_best_price(candidates)
    stated, currency = first.price, first.currency
    prices = [offer.price for offer in offers if offer.price]
    reason = None
    if best and stated and (is_first_shown or best.amount not in prices):
        if factor := _find_common_factor(best, first, prices, candidates):
            reason = "markup is in cents" if factor < 1 else _describe_tax(factor)
            for offer in offers:
                _scale_prices(offer, factor, best.amount)
        elif is_first_shown or len(set(prices)) == 1 or _is_set_aside(first, candidates):
            reason = _overrule_variant(offers, best, candidates, is_first_shown)
    _add_what_is_shown(first, candidates)
    for offer in offers:
        if offer.price == first.price and offer.seller == first.seller:
            offer.regular_price = offer.regular_price or first.regular_price
            offer.price_per = offer.price_per or first.price_per
        if offer.currency == currency and offer.source == first.source:
            offer.currency = first.currency
    return reason


def is_lowest_of_a_range(price: Decimal | None, candidates: list[PriceCandidate]) -> bool:
    """Tell whether the page shows the price after "from", or as the start of a range."""
    tags = [candidate.tag for candidate in candidates if candidate.is_own]
    return any(
        vocabulary.mentions(low.label, "starting_from")
        or any(
            high.line is low.line and high.amount > low.amount and joins_a_range(high.label.strip())
            for high in tags
        )
        for low in tags
        if low.amount == price
    )


def _overrule_variant(
    offers: list[Offer], best: PriceCandidate, candidates: list[PriceCandidate], is_sure: bool
) -> str | None:
    first = offers[0]
    stated, currency = first.price, first.currency
    is_of_a_sibling = any(offer.price == best.amount for offer in offers)
    if is_of_a_sibling and not (is_sure and _is_set_aside(first, candidates)):
        return None
    if is_lowest_of_a_range(best.amount, candidates):
        return None
    if not (reason := _find_reason_to_overrule(best, first, candidates)):
        return None
    is_dearer = stated is not None and best.amount > stated and best.tag.currency == currency
    for offer in offers:
        if offer.price == stated and offer.seller == first.seller:
            _take_price(offer, best)
        elif offer.price and is_dearer and offer.seller == first.seller:
            offer.doubt = "the page shows another variant at more than its markup says"
    return reason


def _find_common_factor(
    best: PriceCandidate, first: Offer, prices: list[Decimal], candidates: list[PriceCandidate]
) -> Decimal | None:
    """Find what turns every stated price into a shown one: a tax, or cents into a whole."""
    if best.role not in PAYABLE_ROLES or best.amount in prices:
        return None
    # A page that doesn't show the selected variant shows the cheapest.
    for stated in filter(None, (first.price, min(prices))):
        same = _find_same(stated, first.currency, best, candidates)
        if stated == best.amount * 100 and not same:
            return Decimal("0.01")
        is_net = all(candidate.role is Role.BEFORE_TAX for candidate in same)
        is_same_currency = best.tag.currency in (None, first.currency) or not first.currency
        if is_net and is_same_currency and (factor := find_tax_factor(stated, best.amount)):
            return factor
    return None


def _scale_prices(offer: Offer, factor: Decimal, shown: Decimal) -> None:
    def scale(amount: Decimal) -> Decimal:
        unit = _get_rounding(shown)
        scaled = (amount * factor).quantize(unit, ROUND_HALF_UP)
        return shown if abs(scaled - shown) <= unit else scaled

    if offer.price:
        offer.price, offer.source = scale(offer.price), "page"
        # Templates that give one price in cents may give the other whole.
        offer.regular_price = (
            scale(offer.regular_price) if offer.regular_price and factor > 1 else None
        )


def _describe_tax(factor: Decimal) -> str:
    return f"it is a price in markup with {(100 * factor - 100).normalize():f}% tax"


def _take_price(offer: Offer, best: PriceCandidate) -> None:
    offer.price, offer.regular_price, offer.source = best.amount, None, "page"
    offer.currency, offer.price_per = best.tag.currency, None
    if best.role is Role.SECOND_HAND:
        offer.condition = parse_condition(best.tag.line.text) or "used"


def _add_what_is_shown(offer: Offer, candidates: list[PriceCandidate]) -> None:
    """Take the currency and the former price from where the page shows the offer's price."""
    same = _find_same(offer.price, None, None, candidates)
    if not same:
        return
    if same[0].tag.has_sign:
        offer.currency = same[0].tag.currency or offer.currency
    offer.price_per = offer.price_per or _find_shown_unit(same)
    formers = (
        find_former_price(candidate, candidates)
        for candidate in same
        if candidate.score >= ENOUGH_FOR_A_PRICE
    )
    offer.regular_price = offer.regular_price or next(filter(None, formers), None)


def _find_shown_unit(same: list[PriceCandidate]) -> str | None:
    """Find the unit that the amount is shown for, unless it is one piece's too: £2 (£2/kg)."""
    first = same[0].tag.line.place
    near = [
        candidate.tag
        for candidate in same
        if abs(candidate.tag.line.place - first) <= MAX_LINES_APART and not candidate.is_hidden
    ]
    units = {tag.price.per for tag in near}
    return units.pop() if len(units) == 1 else None


def _find_same(
    price: Decimal | None,
    currency: str | None,
    best: PriceCandidate | None,
    candidates: list[PriceCandidate],
) -> list[PriceCandidate]:
    """Find where the page shows a stated price."""
    same = [candidate for candidate in candidates if candidate.amount == price and candidate.is_own]
    # A currency converter changes the markup's currency and the page, but leaves the amount.
    if best and currency and best.tag.currency == currency:
        return [candidate for candidate in same if candidate.tag.currency in (None, currency)]
    return same


def _is_set_aside(offer: Offer, candidates: list[PriceCandidate]) -> bool:
    """Tell whether the page shows the offer's price, but only as one that isn't paid."""
    same = _find_same(offer.price, None, None, candidates)
    return bool(same) and all(candidate.role not in PAYABLE_ROLES for candidate in same)


def _find_reason_to_overrule(
    best: PriceCandidate, offer: Offer, candidates: list[PriceCandidate]
) -> str | None:
    if offer.price is None:
        return "no markup states one"
    if best.amount == offer.price or best.role not in PAYABLE_ROLES:
        return None
    same = _find_same(offer.price, offer.currency, best, candidates)
    if same and all(candidate.role not in PAYABLE_ROLES for candidate in same):
        reason = f"the page shows the price in markup only as a {same[0].role} price"
        return reason if _replaces(best, same) else None
    if not same and offer.price in (best.amount * 100, best.amount / 1000):
        return "markup is in cents" if offer.price > best.amount else "markup groups thousands"
    if not best.tag.has_sign:
        return None
    is_same_currency = best.tag.currency in (None, offer.currency) or not offer.currency
    factor = find_tax_factor(offer.price, best.amount) if is_same_currency else None
    if factor and not same and best.score >= ENOUGH_FOR_A_PRICE + _LEAD_AMONG_SOURCES:
        return _describe_tax(factor)
    margin = _LEAD_AMONG_SOURCES if _is_far_off(best, offer, candidates) else 0
    if best.score < ENOUGH_TO_OVERRULE_MARKUP + margin:
        return None
    lead = _LEAD_AMONG_SOURCES if "stated in markup" in best.evidence else _CLEAR_LEAD
    if not same:
        return "the page doesn't show the price in markup"
    return (
        "it clearly outscores the price in markup" if best.score - same[0].score >= lead else None
    )


def find_tax_factor(net: Decimal, gross: Decimal) -> Decimal | None:
    """Return 1.19 if `gross` is `net` with 19% tax, and so on for the rates that countries have."""
    slack = _get_rounding(gross)
    fitting = (factor for factor in _TAX_FACTORS if abs(net * factor - gross) <= slack)
    return next(fitting, None) if net < gross else None


def _get_rounding(shown: Decimal) -> Decimal:
    return Decimal("0.01") if shown < MIN_PRICE_WITHOUT_CENTS or shown % 1 else Decimal(1)


def _replaces(best: PriceCandidate, same: list[PriceCandidate]) -> bool:
    """Tell whether `best` is the real price, where the stated one is shown as another kind."""
    stated = same[0]
    if stated.role is Role.FORMER:
        is_plain = any("struck through" in candidate.evidence for candidate in same) or best.role
        return find_former_price(best, same) is not None and bool(
            is_plain or best.score > stated.score
        )
    if stated.role is Role.BEFORE_TAX:
        return stated.amount < best.amount < stated.amount * MAX_TAX_FACTOR
    if stated.role is Role.SECOND_HAND:
        return False
    is_near = abs(best.tag.line.place - stated.tag.line.place) <= MAX_LINES_IN_BOX
    return is_near and (stated.tag.role is not None or best.score >= ENOUGH_TO_OVERRULE_MARKUP)


def _is_far_off(best: PriceCandidate, offer: Offer, candidates: list[PriceCandidate]) -> bool:
    """Tell whether `best` is so far from the stated price that it is likely a fee or a total."""
    if offer.price is None or offer.price <= 1 or best.tag.currency != offer.currency:
        return False
    # Then the page itself says what the stated amount is.
    same = _find_same(offer.price, None, None, candidates)
    if same and all(c.is_of_another_option or c.tag.currency != offer.currency for c in same):
        return False
    return not offer.price / 2 <= best.amount <= offer.price * 2
