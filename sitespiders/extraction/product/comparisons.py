"""What amounts that stand together say of each other, in any language."""

import re
from collections.abc import Collection, Iterator
from decimal import Decimal
from itertools import pairwise

from sitespiders.extraction.product.surroundings import Surroundings
from sitespiders.extraction.product.wording import PRICE_WORD
from sitespiders.page.price_tags import PriceTag
from sitespiders.prices.roles import Role

_TOGETHER_WITHIN_LINES = 2
_DEEPEST_CUT = 5
_WORD = re.compile(r"[^\W\d]+")
_FROM, _TO = re.compile(r"(?:de|van|da|von)\W*"), re.compile(r"\W*(?:por|voor|a|auf)\W*")
_PERCENTAGE = re.compile(r"(?:- ?|save |(?=\d\d? ?% off))(\d\d?) ?%", re.I)


def unlabelled_formers(
    amounts: list[PriceTag], around: Surroundings, stated: Collection[Decimal]
) -> Iterator[PriceTag]:
    """The old prices among `amounts` that no known label or tag gives away."""
    plain = [each for each in amounts if each.role is not Role.SAVING]
    savings = [each for each in amounts if each.role is Role.SAVING]
    for first, second in pairwise(plain):
        low, high = sorted((first, second), key=lambda each: each.amount)
        if not _may_be_a_cut(low, high):
            continue
        if (
            any(_is_difference(saving, low, high) for saving in savings)
            or (high is first and _says_from_to(high, low))
            or (high.amount not in stated and _are_side_by_side(first, second))
            or _has_badge(low, high, around)
        ):
            yield high


def is_qualified_beside_plain(amount: PriceTag, rivals: list[PriceTag]) -> bool:
    """Words that we don't know set a condition on it, and a price without any stands beside it."""
    others = (each for each in rivals if each.amount != amount.amount and _are_near(each, amount))
    return amount.line.place != 0 and _is_qualified(amount) and not all(map(_is_qualified, others))


def _is_qualified(amount: PriceTag) -> bool:
    words = _WORD.findall(amount.words.lower())
    other = "".join(word for word in words if not PRICE_WORD.search(word))
    return len(other.encode()) > 4


def _are_near(one: PriceTag, other: PriceTag) -> bool:
    return abs(one.line.place - other.line.place) <= _TOGETHER_WITHIN_LINES


def _may_be_a_cut(low: PriceTag, high: PriceTag) -> bool:
    if high.role or low.role not in (None, Role.CURRENT) or low.currency != high.currency:
        return False
    return low.amount < high.amount < _DEEPEST_CUT * low.amount and _are_near(low, high)


def _is_difference(saving: PriceTag, low: PriceTag, high: PriceTag) -> bool:
    return saving.amount == high.amount - low.amount and _are_near(saving, low)


def _says_from_to(high: PriceTag, low: PriceTag) -> bool:
    return bool(_FROM.fullmatch(high.label.lower()) and _TO.fullmatch(low.label.lower()))


def _are_side_by_side(first: PriceTag, second: PriceTag) -> bool:
    """Alone on a line, with nothing but a space between them."""
    return first.line is second.line and first.words == second.label == " "


def _has_badge(low: PriceTag, high: PriceTag, around: Surroundings) -> bool:
    """Is a percentage beside two bare amounts their difference?"""
    if {*_WORD.findall(f"{low.words} {high.words}".lower())} - {"off", "save"}:
        return False
    first, last = sorted((low.line.place, high.line.place))
    near = (line.text for line in around.lines if first - 1 <= line.place <= last + 1)
    badges = (int(each) for text in near for each in _PERCENTAGE.findall(text))
    cut = 100 - 100 * low.amount / high.amount
    return any(abs(badge - cut) < 1 for badge in badges)
