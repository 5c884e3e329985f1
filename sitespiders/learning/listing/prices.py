"""Which of a row's sums is the price to pay, and which the old one."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from sitespiders.learning.listing.price_candidates import (
    WORDY,
    Place,
    PriceCandidate,
    find_candidates,
)
from sitespiders.page.class_names import get_name_words
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, find_common_ancestor, iter_content
from sitespiders.page.price_tags import PAYABLE_ROLES
from sitespiders.page.shown_text import get_own_text, get_short_text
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

    candidates: list[PriceCandidate]
    current: list[PriceCandidate] = field(default_factory=list)
    former: list[PriceCandidate] = field(default_factory=list)
    # Was the price one of several, with nothing on the page to confirm the choice?
    guessed: bool = False


def row_prices(
    page: Page,
    rows: Sequence[Element],
    known: Sequence[Decimal | None],
    taught: Sequence[tuple[Decimal | None, Decimal | None]],
) -> list[Prices]:
    """`known` is each row's earlier price; `taught`, its price and old price as the user says."""
    candidates = [find_candidates(page, row) for row in rows]
    _weigh_places(candidates, known)
    _apply_examples(candidates, taught)
    _mark_untaxed(candidates, any(map(_mentions_tax, rows[:5])))
    priced = [_choose(candidate) for candidate in candidates]
    if sum(bool(candidate.current) for candidate in priced) < sum(map(bool, candidates)) / 3:
        for candidate in (
            candidate
            for row in candidates
            for candidate in row
            if candidate.is_role_indirect and not candidate.tag.is_struck
        ):
            candidate.role = None
        priced = [_choose(candidate) for candidate in candidates]
    _drop_stand_ins(priced)
    return priced


def _weigh_places(candidates: list[list[PriceCandidate]], known: Sequence[Decimal | None]) -> None:
    """A price's place is filled in most rows, with differing sums, and with the known ones."""
    values: dict[Place, list[Decimal]] = defaultdict(list)
    confirmed = Counter[Place]()
    for row, earlier in zip(candidates, known, strict=True):
        for candidate in row:
            values[candidate.place].append(candidate.tag.amount)
            confirmed[candidate.place] += candidate.tag.amount == earlier
    for candidate in (candidate for row in candidates for candidate in row):
        seen = values[candidate.place]
        candidate.merit += 2 * len(seen) / len(candidates) - 2 * (
            len(seen) > 2 and len(set(seen)) == 1
        )
        candidate.merit += 3 * confirmed[candidate.place] / (sum(map(bool, known)) or 1)


def _apply_examples(
    candidates: list[list[PriceCandidate]], taught: Sequence[tuple[Decimal | None, Decimal | None]]
) -> None:
    roles = {
        candidate.place: role
        for row, values in zip(candidates, taught, strict=True)
        for value, role in zip(values, (Role.CURRENT, Role.FORMER), strict=True)
        for candidate in row
        if candidate.tag.amount == value
    }
    for candidate in (
        candidate
        for row in candidates
        for candidate in row
        if candidate.place in roles and not candidate.tag.is_struck
    ):
        candidate.role, candidate.is_role_indirect = roles[candidate.place], False
        candidate.merit += _TAUGHT * (candidate.role is Role.CURRENT)


def _mentions_tax(row: Element) -> bool:
    return any(
        _TAX.search(f"{get_name_words(candidate)} {get_own_text(candidate).lower()}")
        for candidate in iter_content(row)
    )


def _mark_untaxed(candidates: list[list[PriceCandidate]], is_mentioned: bool) -> None:
    """Of two places whose sums differ by one rate in nearly all rows, the lower is before tax."""
    rates = Counter(
        (low.place, high.place, round(high.tag.amount / low.tag.amount, 2))
        for row in candidates
        for low in row[:8]
        for high in row[:8]
        if low.role is None and high.role in PAYABLE_ROLES
        if low.tag.amount < high.tag.amount < low.tag.amount * Decimal("1.28")
    )
    enough = max(3, 0.8 * sum(map(bool, candidates)))
    untaxed = {
        low
        for (low, _, rate), count in rates.items()
        if count >= enough and (is_mentioned or rate not in _ROUND_DISCOUNTS)
    }
    for candidate in (
        candidate
        for row in candidates
        for candidate in row
        if candidate.place in untaxed and not candidate.role
    ):
        candidate.role, candidate.is_role_indirect = Role.BEFORE_TAX, True


def _choose(candidates: list[PriceCandidate]) -> Prices:
    candidates = sorted(candidates, key=lambda candidate: -candidate.merit)
    live = [
        candidate
        for candidate in candidates
        if candidate.role in PAYABLE_ROLES and candidate.tag.letter_count < 5 * WORDY
    ]
    # "Regular price" is the price where no other is shown.
    live = live or [
        candidate
        for candidate in candidates
        if candidate.role in (Role.FORMER, Role.BEFORE_TAX) and not candidate.tag.is_struck
    ]
    if not live:
        return Prices(candidates)
    best, guessed = live[0], False
    former = next(
        (
            candidate
            for candidate in candidates
            if candidate.role is Role.FORMER and candidate.tag.amount > best.tag.amount
        ),
        None,
    )
    rival = next((candidate for candidate in live if _rivals(best, candidate)), None)
    if rival and best.merit < _TAUGHT / 2 and not _heads_tiers(best, live):
        best, former, guessed = _settle(best, rival, former)
    return Prices(
        candidates,
        _showing(best, candidates),
        _showing(former, candidates) if former else [],
        guessed,
    )


def _heads_tiers(best: PriceCandidate, candidates: list[PriceCandidate]) -> bool:
    """Is it the price of one piece, above ever lower ones for larger quantities?"""
    tiers = [
        candidate.tag.amount for candidate in candidates if candidate.place[:-1] == best.place[:-1]
    ]
    return len(tiers) > 2 and tiers == sorted(set(tiers), reverse=True)


def _rivals(best: PriceCandidate, other: PriceCandidate) -> bool:
    """Do the two stand side by side with nothing to tell them apart?"""
    low, high = sorted((best.tag.amount, other.tag.amount))
    if (
        low == high
        or low < high / 10
        or other.tag.letter_count >= WORDY
        or other.merit < best.merit - 4
    ):
        return False
    if len({best.tag.currency, other.tag.currency} - {None}) > 1:
        return False
    if other.has_caption and not best.has_caption:
        return False
    if best.role is Role.CURRENT and other.role is None and other.tag.amount < best.tag.amount:
        return False
    around = get_short_text(find_common_ancestor([best.tag.element, other.tag.element]), 70)
    return around is not None and other.tag.has_sign == best.tag.has_sign


def _settle(
    best: PriceCandidate, rival: PriceCandidate, former: PriceCandidate | None
) -> tuple[PriceCandidate, PriceCandidate | None, bool]:
    """The price, the old price, and whether that is a guess."""
    low, high = sorted((best, rival), key=lambda candidate: candidate.tag.amount)
    if former and former.tag.amount > high.tag.amount:
        # Below the old price, the lower of two is for card holders or the like.
        return (low if low.role and not high.role else high), former, True
    if low.role and not high.role:
        return low, high, False
    return low, high, True


def _showing(best: PriceCandidate, candidates: list[PriceCandidate]) -> list[PriceCandidate]:
    """The sum, and its copies for screen readers or other screens."""
    return [
        best,
        *(
            candidate
            for candidate in candidates
            if candidate is not best
            and candidate.tag.amount == best.tag.amount
            and candidate.role is best.role
        ),
    ]


def _drop_stand_ins(priced: list[Prices]) -> None:
    """A place that loses to the price in other rows ("3 used from") isn't the price when alone."""
    won = Counter(candidate.place for row in priced for candidate in row.current[:1])
    lost = Counter(
        candidate.place
        for row in priced
        for candidate in row.candidates
        if row.current
        and candidate not in row.former
        and candidate.tag.amount != row.current[0].tag.amount
    )
    old = Counter(
        candidate.place for row in priced for candidate in row.former if candidate.tag.letter_count
    )
    for row in (
        candidate
        for candidate in priced
        if candidate.current and candidate.current[0].merit < _TAUGHT / 2
    ):
        best = row.current[0]
        is_labelled_old = best.tag.letter_count and old[best.place] > 1
        if is_labelled_old or lost[best.place] > max(1, won[best.place]):
            row.current, row.former = [], []
