"""Chooses an offer's price, between what the markup states and what the page shows."""

from decimal import Decimal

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
from sitespiders.prices.roles import Role

_CLEAR_LEAD = 3.0
# Where two kinds of markup disagree, the page need only break the tie.
_LEAD_AMONG_SOURCES = 1.5
MAX_LINES_IN_BOX = 5


def get_best_price(candidates: list[PriceCandidate]) -> PriceCandidate | None:
    return candidates[0] if candidates and candidates[0].score >= ENOUGH_FOR_A_PRICE else None


def settle_price(offer: Offer, candidates: list[PriceCandidate], *, has_variants: bool) -> None:
    best = get_best_price(candidates)
    same = [
        candidate
        for candidate in candidates
        if candidate.amount == offer.price and candidate.is_own
    ]
    if best and best.amount != offer.price and _overrules(best, offer, same, has_variants):
        offer.price, offer.regular_price, offer.source = best.amount, None, "page"
        offer.currency, offer.price_per = best.tag.currency, None
        if best.role is Role.SECOND_HAND:
            offer.condition = parse_condition(best.tag.line.text) or "used"
        same = [
            candidate
            for candidate in candidates
            if candidate.amount == best.amount and candidate.is_own
        ]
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


def apply_to_variant(settled: Offer, stated: Decimal, variant: Offer) -> None:
    """Apply to another variant what the page did to the one whose markup gave `stated`."""
    if variant.price == stated and variant.seller == settled.seller:
        variant.price, variant.source = settled.price, settled.source
        variant.price_per = variant.price_per or settled.price_per
        variant.regular_price = variant.regular_price or settled.regular_price
    elif variant.price and settled.price and stated == settled.price * 100:
        variant.price, variant.regular_price = variant.price.scaleb(-2), None


def _overrules(
    best: PriceCandidate, offer: Offer, same: list[PriceCandidate], has_variants: bool
) -> bool:
    """Tell whether `best` should replace the stated price, which the page shows as `same`."""
    if offer.price is None:
        return not has_variants
    if best.role not in PAYABLE_ROLES:
        return False
    if same and all(candidate.role not in PAYABLE_ROLES for candidate in same):
        return _replaces(best, same)
    # Markup in cents, or with a dot between the thousands.
    if not same and offer.price in (best.amount * 100, best.amount / 1000):
        return True
    if has_variants or best.score < ENOUGH_TO_OVERRULE_MARKUP or not best.tag.has_sign:
        return False
    if _is_far_off(best, offer) and best.score < ENOUGH_TO_OVERRULE_MARKUP + _LEAD_AMONG_SOURCES:
        return False
    lead = _LEAD_AMONG_SOURCES if "stated in markup" in best.evidence else _CLEAR_LEAD
    return not same or best.score - same[0].score >= lead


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


def _is_far_off(best: PriceCandidate, offer: Offer) -> bool:
    """Tell whether `best` is so far from the stated price that it is likely a fee or a total."""
    if offer.price is None or offer.price <= 1 or best.tag.currency != offer.currency:
        return False
    return not offer.price / 2 <= best.amount <= offer.price * 2
