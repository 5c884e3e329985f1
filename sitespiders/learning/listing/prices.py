"""Which of a row's sums is the price to pay, and which the old one."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from sitespiders.learning.listing.page import Page
from sitespiders.learning.listing.sums import PAYABLE, WORDY, Place, Sum, sums_in
from sitespiders.page.elements import (
    Element,
    common_ancestor,
    label,
    own_text,
    short_text,
    shown,
)
from sitespiders.prices.roles import Role

# The merit of a place that the user's example points to; nothing else comes near it.
_TAUGHT = 100
# Old price over price where the whole shop has 5, 10, 15 or 20% off.
_ROUND_DISCOUNTS = frozenset(round(Decimal(100) / (100 - off), 2) for off in (5, 10, 15, 20))
_TAX = re.compile(
    r"\b(vat|tax\w*|gst|mwst|ust|btw|iva|tva|moms|mva|dph|kdv|alv|pdv|ндс|áfa|ht|ttc|net|netto|gross"
    r"|brutto|[ei][nx]cl?|[ei][nx]kl)\b|税"
)


@dataclass
class Prices:
    """One row's prices. Each list holds the tags that show the same sum, the best first."""

    sums: list[Sum]
    current: list[Sum] = field(default_factory=list)
    former: list[Sum] = field(default_factory=list)
    # Was the price one of several, with nothing on the page to confirm the choice?
    guessed: bool = False


def row_prices(
    page: Page,
    rows: Sequence[Element],
    known: Sequence[Decimal | None],
    taught: Sequence[tuple[Decimal | None, Decimal | None]],
) -> list[Prices]:
    """`known` is each row's earlier price; `taught`, its price and old price as the user says."""
    sums = [sums_in(page, row) for row in rows]
    _weigh_places(sums, known)
    _apply_examples(sums, taught)
    _mark_untaxed(sums, any(map(_mentions_tax, rows[:5])))
    priced = [_choose(each) for each in sums]
    if sum(bool(each.current) for each in priced) < sum(map(bool, sums)) / 3:
        for each in (each for row in sums for each in row if each.hearsay and not each.struck):
            each.role = None
        priced = [_choose(each) for each in sums]
    _drop_stand_ins(priced)
    return priced


def _weigh_places(sums: list[list[Sum]], known: Sequence[Decimal | None]) -> None:
    """A price's place is filled in most rows, with differing sums, and with the known ones."""
    values: dict[Place, list[Decimal]] = defaultdict(list)
    confirmed = Counter[Place]()
    for row, earlier in zip(sums, known, strict=True):
        for each in row:
            values[each.place].append(each.tag.value)
            confirmed[each.place] += each.tag.value == earlier
    for each in (each for row in sums for each in row):
        seen = values[each.place]
        each.merit += 2 * len(seen) / len(sums) - 2 * (len(seen) > 2 and len(set(seen)) == 1)
        each.merit += 3 * confirmed[each.place] / (sum(map(bool, known)) or 1)


def _apply_examples(
    sums: list[list[Sum]], taught: Sequence[tuple[Decimal | None, Decimal | None]]
) -> None:
    roles = {
        each.place: role
        for row, values in zip(sums, taught, strict=True)
        for value, role in zip(values, (Role.CURRENT, Role.FORMER), strict=True)
        for each in row
        if each.tag.value == value
    }
    for each in (each for row in sums for each in row if each.place in roles and not each.struck):
        each.role, each.hearsay = roles[each.place], False
        each.merit += _TAUGHT * (each.role is Role.CURRENT)


def _mentions_tax(row: Element) -> bool:
    return any(_TAX.search(f"{label(each)} {own_text(each).lower()}") for each in shown(row))


def _mark_untaxed(sums: list[list[Sum]], is_mentioned: bool) -> None:
    """Of two places whose sums differ by one rate in nearly all rows, the lower is before tax."""
    rates = Counter(
        (low.place, high.place, round(high.tag.value / low.tag.value, 2))
        for row in sums
        for low in row[:8]
        for high in row[:8]
        if low.role is None and high.role in PAYABLE
        if low.tag.value < high.tag.value < low.tag.value * Decimal("1.28")
    )
    enough = max(3, 0.8 * sum(map(bool, sums)))
    untaxed = {
        low
        for (low, _, rate), count in rates.items()
        if count >= enough and (is_mentioned or rate not in _ROUND_DISCOUNTS)
    }
    for each in (each for row in sums for each in row if each.place in untaxed and not each.role):
        each.role, each.hearsay = Role.BEFORE_TAX, True


def _choose(sums: list[Sum]) -> Prices:
    sums = sorted(sums, key=lambda each: -each.merit)
    live = [each for each in sums if each.role in PAYABLE and each.tag.letters < 5 * WORDY]
    # "Regular price" is the price where no other is shown.
    live = live or [e for e in sums if e.role in (Role.FORMER, Role.BEFORE_TAX) and not e.struck]
    if not live:
        return Prices(sums)
    best, guessed = live[0], False
    former = next((e for e in sums if e.role is Role.FORMER and e.tag.value > best.tag.value), None)
    rival = next((each for each in live if _rivals(best, each)), None)
    if rival and best.merit < _TAUGHT / 2 and not _heads_tiers(best, live):
        best, former, guessed = _settle(best, rival, former)
    return Prices(sums, _showing(best, sums), _showing(former, sums) if former else [], guessed)


def _heads_tiers(best: Sum, sums: list[Sum]) -> bool:
    """Is it the price of one piece, above ever lower ones for larger quantities?"""
    tiers = [each.tag.value for each in sums if each.place[:-1] == best.place[:-1]]
    return len(tiers) > 2 and tiers == sorted(set(tiers), reverse=True)


def _rivals(best: Sum, other: Sum) -> bool:
    """Do the two stand side by side with nothing to tell them apart?"""
    low, high = sorted((best.tag.value, other.tag.value))
    if low == high or low < high / 10 or other.tag.letters >= WORDY or other.merit < best.merit - 4:
        return False
    if len({best.tag.currency, other.tag.currency} - {None}) > 1:
        return False
    if other.captioned and not best.captioned:
        return False
    if best.role is Role.CURRENT and other.role is None and other.tag.value < best.tag.value:
        return False
    around = short_text(common_ancestor([best.tag.element, other.tag.element]), 70)
    return around is not None and other.tag.has_sign == best.tag.has_sign


def _settle(best: Sum, rival: Sum, former: Sum | None) -> tuple[Sum, Sum | None, bool]:
    """The price, the old price, and whether that is a guess."""
    low, high = sorted((best, rival), key=lambda each: each.tag.value)
    if former and former.tag.value > high.tag.value:
        # Below the old price, the lower of two is for card holders or the like.
        return (low if low.role and not high.role else high), former, True
    if low.role and not high.role:
        return low, high, False
    return low, high, True


def _showing(best: Sum, sums: list[Sum]) -> list[Sum]:
    """The sum, and its copies for screen readers or other screens."""
    return [
        best,
        *(
            each
            for each in sums
            if each is not best and each.tag.value == best.tag.value and each.role is best.role
        ),
    ]


def _drop_stand_ins(priced: list[Prices]) -> None:
    """A place that loses to the price in other rows ("3 used from") isn't the price when alone."""
    won = Counter(each.place for row in priced for each in row.current[:1])
    lost = Counter(
        each.place
        for row in priced
        for each in row.sums
        if row.current and each not in row.former and each.tag.value != row.current[0].tag.value
    )
    old = Counter(each.place for row in priced for each in row.former if each.tag.letters)
    for row in (each for each in priced if each.current and each.current[0].merit < _TAUGHT / 2):
        best = row.current[0]
        is_labelled_old = best.tag.letters and old[best.place] > 1
        if is_labelled_old or lost[best.place] > max(1, won[best.place]):
            row.current, row.former = [], []
