"""Chooses which of a row's price tags is the price to pay, and which the old one.

First each row says what its tags are. Then the rows are compared, place by place.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import chain, permutations

from sitespiders import vocabulary
from sitespiders.learning.listing.hints import Example
from sitespiders.page.class_names import is_named
from sitespiders.page.document import Page
from sitespiders.page.elements import (
    Element,
    find_common_ancestor,
    get_slot,
    iter_content,
    iter_lineage,
)
from sitespiders.page.price_tags import (
    MAX_CONTEXT_LENGTH,
    MAX_LABEL_LENGTH,
    MAX_LINE_LENGTH,
    MAX_TAG_LENGTH,
    PAYABLE_ROLES,
    PriceTag,
)
from sitespiders.page.shown_text import get_own_text, get_short_text, get_text_after
from sitespiders.prices.parsing import machine_amount
from sitespiders.prices.roles import Role

# A tag's score is the sum of these, each times how far it holds.
PRICE_WEIGHTS = {
    # In its row
    "element named as a price": 1.5,
    "called the current price": 1.0,
    "marked as the price for machines": 1.0,
    "has a currency sign": 1.0,
    "handed to scripts in an attribute": 0.8,
    "each earlier amount": -0.25,
    "each label's worth of words beside it": -1.0,
    "the same, if they call it the current price": -0.3,
    "has a caption of no known meaning": -1.0,
    "hidden": -1.5,
    "on a button or a choice": -2.0,
    # Its place, over all the rows
    "filled in every row": 2.0,
    "the same amount in every row": -2.0,
    "holds the known offers' prices": 3.0,
    "holds the user's example": 100.0,
}
MAX_EARLIER_COUNTED = 4
MAX_LABELS_COUNTED = 4
MAX_LEVELS_NAMING_PRICE = 3
MIN_ROWS_WITH_SAME_AMOUNT = 3

# Letters beside an amount: so many say something about it, and so many make it part of a sentence.
LETTERS_IN_LABEL = 8
MAX_LETTERS_BESIDE_DISCOUNT = 11
LETTERS_IN_SENTENCE = 40
LETTERS_AN_IDEOGRAPH = 3

# Two amounts side by side are rivals unless one scores this much less, or is this many times lower.
MAX_RIVAL_SCORE_GAP = 4.0
MAX_RIVAL_RATIO = 10
MIN_QUANTITY_TIERS = 3
# If fewer of the rows with tags get a price, the roles that were only inferred are dropped.
MIN_SHARE_PRICED = 1 / 3

# Finding a price before tax by one rate in nearly all rows
MAX_TAX_FACTOR = Decimal("1.28")
MIN_ROWS_WITH_RATE = 3
MIN_SHARE_WITH_RATE = 0.8
ROWS_SEARCHED_FOR_TAX = 5
# A whole shop may have so many percent off, which is no tax.
ROUND_DISCOUNTS = (5, 10, 15, 20)

MAX_TAGS_COMPARED = 8
MAX_PRICE_ATTRIBUTES = 6
MAX_ROW_TEXT = 2000

_PERCENTAGE = re.compile(r"(\d{1,2})(?:[.,]\d+)? ?%|% ?(\d{1,2})")
_DISCOUNT_BADGE = re.compile(r"(\w+:? ?)?-?\s?(\d+ ?%|% ?\d+)( ?\w+)?")
_FIRST_IDEOGRAPH = "\u2e80"
_LESSER_ROLES = (Role.BEFORE_TAX, Role.INSTALMENT, Role.MEMBER, Role.SHIPPING, Role.SAVING)

Place = tuple[object, ...]


@dataclass(eq=False)
class RowTag:
    """A price tag, with the role and the score that it has in its row."""

    tag: PriceTag
    # The same for its like in other rows.
    place: Place
    role: Role | None
    # Is the role only what a neighbour's words, a class name or arithmetic suggest?
    is_role_inferred: bool
    score: float
    # Do words of no known meaning go with it, as in "13 sellers from"?
    has_caption: bool
    is_example: bool = False

    @property
    def amount(self) -> Decimal:
        return self.tag.amount


@dataclass
class RowPrices:
    """One row's prices. `current` and `former` hold the tags of one amount, the best first."""

    candidates: list[RowTag]
    current: list[RowTag] = field(default_factory=list)
    former: list[RowTag] = field(default_factory=list)
    # Was the price one of several, with nothing on the page to confirm the choice?
    is_guessed: bool = False


def find_prices(
    page: Page,
    rows: Sequence[Element],
    known: Sequence[Decimal | None],
    example: Example,
    example_row: int,
) -> list[RowPrices]:
    """Choose each row's prices. `known` is each row's earlier price, where it has one."""
    candidates = [_list_candidates(page, row) for row in rows]
    _score_places(candidates, known)
    _apply_example(candidates, example, example_row)
    _mark_before_tax(candidates, any(map(_mentions_tax, rows[:ROWS_SEARCHED_FOR_TAX])))
    prices = list(map(_choose, candidates))
    if sum(bool(row.current) for row in prices) < MIN_SHARE_PRICED * sum(map(bool, candidates)):
        for candidate in chain.from_iterable(candidates):
            if candidate.is_role_inferred and not candidate.tag.is_struck:
                candidate.role = None
        prices = list(map(_choose, candidates))
    _drop_stand_ins(prices)
    return prices


def _weigh(evidence: Mapping[str, float]) -> float:
    return sum(PRICE_WEIGHTS[sign] * strength for sign, strength in evidence.items())


# What one row says of its tags


def _list_candidates(page: Page, row: Element) -> list[RowTag]:
    """Return a candidate for each of the row's price tags that a shopper may see."""
    tags = [_confine(tag, row) for tag in page.get_price_tags(row)]
    in_attributes = _find_attribute_prices(row) if len(tags) > 1 else set()
    candidates, seen = [], Counter[Place]()
    for order, tag in enumerate(tags):
        attributes = (name for box in tag.boxes for name in _list_price_attributes(box))
        place = (*get_slot(tag.element, row), *attributes)
        seen[place] += 1
        role = Role.FORMER if tag.is_struck else _find_role(tag, tags)
        has_caption = role is None and _measure_caption(tag.boxes[-1]) >= LETTERS_IN_LABEL
        evidence = _list_evidence(tag, row, role) | {
            "each earlier amount": min(order, MAX_EARLIER_COUNTED),
            "handed to scripts in an attribute": tag.amount in in_attributes,
            "has a caption of no known meaning": has_caption,
        }
        is_inferred = role is not tag.role
        candidates.append(
            RowTag(tag, (*place, seen[place]), role, is_inferred, _weigh(evidence), has_caption)
        )
    candidates = _drop_hidden(candidates, row)
    if len({candidate.amount for candidate in candidates}) > 1:
        stated = _PERCENTAGE.findall(get_short_text(row, MAX_ROW_TEXT) or "")
        percentages = [int(before or after) for before, after in stated]
        _mark_saving(candidates[:MAX_TAGS_COMPARED], percentages)
        _mark_discounted(candidates[:MAX_TAGS_COMPARED], percentages)
    return candidates


def _list_evidence(tag: PriceTag, row: Element, role: Role | None) -> dict[str, float]:
    boxes = list(iter_lineage(tag.element, row))[:-1] or [row]
    is_current = role is Role.CURRENT
    labels = min(tag.letter_count / LETTERS_IN_LABEL, MAX_LABELS_COUNTED)
    return {
        "element named as a price": any(
            is_named(box, "price") for box in boxes[:MAX_LEVELS_NAMING_PRICE]
        ),
        "called the current price": is_current,
        "marked as the price for machines": tag.element.get("itemprop") == "price",
        "has a currency sign": tag.has_sign,
        "each label's worth of words beside it": 0 if is_current else labels,
        "the same, if they call it the current price": labels if is_current else 0,
        "on a button or a choice": any(box.tag in ("button", "label", "option") for box in boxes),
        "hidden": tag.is_hidden_in(boxes[-1]),
    }


def _confine(tag: PriceTag, row: Element) -> PriceTag:
    """Keep the row out of the tag's boxes: its classes are about the product, not the price."""
    if row not in tag.boxes:
        return tag
    return replace(tag, boxes=tag.boxes[: tag.boxes.index(row)] or [row])


def _drop_hidden(candidates: list[RowTag], row: Element) -> list[RowTag]:
    """Where a plain price is shown, drop the hidden amounts that are no copy of a shown one."""
    if len(candidates) <= 1:
        return candidates
    shown = [candidate for candidate in candidates if not candidate.tag.is_hidden_in(row)]
    if all(candidate.role not in PAYABLE_ROLES or candidate.has_caption for candidate in shown):
        return candidates
    amounts = {candidate.amount for candidate in shown}
    return [candidate for candidate in candidates if candidate.amount in amounts]


def _find_attribute_prices(row: Element) -> set[Decimal | None]:
    """Find the prices that the row hands to scripts, such as its basket button's."""
    values = row.xpath("descendant-or-self::*/@*[contains(name(), 'price')]")
    return {machine_amount(str(value)) for value in values[:MAX_PRICE_ATTRIBUTES]}


def _list_price_attributes(element: Element) -> list[str]:
    return [name for name in element.attrib if name.startswith("data-") and "price" in name]


def _measure_caption(box: Element) -> int:
    text = _DISCOUNT_BADGE.sub("", get_short_text(box, MAX_LINE_LENGTH) or "")
    letters = filter(str.isalpha, text)
    return sum(1 if letter < _FIRST_IDEOGRAPH else LETTERS_AN_IDEOGRAPH for letter in letters)


def _find_role(tag: PriceTag, tags: Sequence[PriceTag]) -> Role | None:
    # In `<b>£12</b> <i>ex VAT £10</i>` the words belong to the amount in their own element.
    is_nearby_taken = tag.role_nearby in _LESSER_ROLES and any(
        other.role is tag.role_nearby and other.amount < tag.amount for other in tags
    )
    said = tag.role or (None if is_nearby_taken else tag.role_nearby)
    if tag.letter_count and any(box.tag == "button" for box in tag.boxes):
        return Role.OTHER
    if said is Role.CURRENT and is_named(tag.element, "coupon"):
        return Role.MEMBER
    if said in PAYABLE_ROLES and _has_condition(tag.boxes[-1]):
        return Role.MEMBER
    return said or tag.named_role


def _has_condition(box: Element) -> bool:
    """Tell whether words such as "with code" are in the box, or come right after it."""
    after = vocabulary.lower(get_text_after(box)[:MAX_LABEL_LENGTH])
    return bool(vocabulary.pattern("price_condition").match(after)) or vocabulary.mentions(
        get_short_text(box, MAX_TAG_LENGTH) or "", "price_condition"
    )


def _is_stated(part: Decimal, whole: Decimal, percentages: Sequence[int]) -> bool:
    return any(abs(100 * part / whole - percentage) < 1 for percentage in percentages)


def _mark_saving(candidates: list[RowTag], percentages: list[int]) -> None:
    """Of two amounts that add up to a third, mark as saved the one that a percentage confirms."""
    for saved, paid, old in permutations(candidates, 3) if percentages else ():
        if saved.amount + paid.amount != old.amount or paid.tag.is_struck:
            continue
        # At half price, either of the two could be the saving.
        is_half = abs(saved.amount / old.amount - Decimal("0.5")) <= Decimal("0.01")
        if not is_half and _is_stated(saved.amount, old.amount, percentages):
            saved.role, saved.is_role_inferred = Role.SAVING, False
            if paid.is_role_inferred and paid.role is Role.SAVING:
                paid.role = None


def _mark_discounted(candidates: list[RowTag], percentages: list[int]) -> None:
    """Mark as old an amount from which a stated percentage or saving leads to another."""
    payable = [
        candidate
        for candidate in candidates
        if candidate.role in PAYABLE_ROLES
        and candidate.tag.letter_count <= MAX_LETTERS_BESIDE_DISCOUNT
    ]
    savings = {candidate.amount for candidate in candidates if candidate.role is Role.SAVING}
    for low, high in permutations(payable, 2):
        off = high.amount - low.amount
        is_confirmed = off in savings or _is_stated(off, high.amount, percentages)
        if off > 0 and is_confirmed and high.role is None:
            high.role, high.is_role_inferred = Role.FORMER, False


# What the rows say together


def _score_places(rows: list[list[RowTag]], known: Sequence[Decimal | None]) -> None:
    """Favour a place that most rows fill, with differing amounts, and with the known ones."""
    amounts_at: dict[Place, list[Decimal]] = defaultdict(list)
    confirmed = Counter[Place]()
    for row, earlier in zip(rows, known, strict=True):
        for candidate in row:
            amounts_at[candidate.place].append(candidate.amount)
            confirmed[candidate.place] += candidate.amount == earlier
    known_count = sum(map(bool, known)) or 1
    scores = {
        place: _weigh(
            {
                "filled in every row": len(amounts) / len(rows),
                "the same amount in every row": len(amounts) >= MIN_ROWS_WITH_SAME_AMOUNT
                and len(set(amounts)) == 1,
                "holds the known offers' prices": confirmed[place] / known_count,
            }
        )
        for place, amounts in amounts_at.items()
    }
    for candidate in chain.from_iterable(rows):
        candidate.score += scores[candidate.place]


def _apply_example(rows: list[list[RowTag]], example: Example, example_row: int) -> None:
    """Give the example's roles to the places of its prices, in every row."""
    roles = {
        candidate.place: role
        for amount, role in ((example.price, Role.CURRENT), (example.regular_price, Role.FORMER))
        for candidate in rows[example_row]
        if candidate.amount == amount
    }
    for candidate in chain.from_iterable(rows):
        if candidate.place in roles and not candidate.tag.is_struck:
            candidate.role, candidate.is_role_inferred = roles[candidate.place], False
            candidate.is_example = candidate.role is Role.CURRENT
            candidate.score += _weigh({"holds the user's example": candidate.is_example})


def _mentions_tax(row: Element) -> bool:
    concepts = ("tax", "before_tax", "before_tax_after", "current_price_after")
    return any(
        is_named(element, "tax") or vocabulary.mentions(get_own_text(element), *concepts)
        for element in iter_content(row)
    )


def _mark_before_tax(rows: list[list[RowTag]], is_mentioned: bool) -> None:
    """Of two places whose amounts differ by one rate in nearly all rows, mark the lower."""
    factors = Counter(
        (low.place, high.place, round(high.amount / low.amount, 2))
        for row in rows
        for low, high in permutations(row[:MAX_TAGS_COMPARED], 2)
        if low.role is None and high.role in PAYABLE_ROLES
        if low.amount < high.amount < low.amount * MAX_TAX_FACTOR
    )
    enough = max(MIN_ROWS_WITH_RATE, MIN_SHARE_WITH_RATE * sum(map(bool, rows)))
    discounts = {round(Decimal(100) / (100 - off), 2) for off in ROUND_DISCOUNTS}
    places = {
        low
        for (low, _, factor), count in factors.items()
        if count >= enough and (is_mentioned or factor not in discounts)
    }
    for candidate in chain.from_iterable(rows):
        if candidate.place in places and not candidate.role:
            candidate.role, candidate.is_role_inferred = Role.BEFORE_TAX, True


# The choice


def _choose(candidates: list[RowTag]) -> RowPrices:
    candidates = sorted(candidates, key=lambda candidate: -candidate.score)
    payable = [
        candidate
        for candidate in candidates
        if candidate.role in PAYABLE_ROLES and candidate.tag.letter_count < LETTERS_IN_SENTENCE
    ]
    # "Regular price" is the price where no other is shown.
    payable = payable or [
        candidate
        for candidate in candidates
        if candidate.role in (Role.FORMER, Role.BEFORE_TAX) and not candidate.tag.is_struck
    ]
    if not payable:
        return RowPrices(candidates)
    best, is_guessed = payable[0], False
    formers = (candidate for candidate in candidates if candidate.role is Role.FORMER)
    former = next((candidate for candidate in formers if candidate.amount > best.amount), None)
    rival = next((candidate for candidate in payable if _are_rivals(best, candidate)), None)
    if rival and not best.is_example and not _heads_quantity_tiers(best, payable):
        best, former, is_guessed = _choose_between(best, rival, former)
    current, old = (list(_iter_copies(chosen, candidates)) for chosen in (best, former))
    return RowPrices(candidates, current, old, is_guessed)


def _heads_quantity_tiers(best: RowTag, candidates: list[RowTag]) -> bool:
    """Tell whether it is the price of one piece, above ever lower ones for larger quantities."""
    tiers = [other.amount for other in candidates if other.place[:-1] == best.place[:-1]]
    return len(tiers) >= MIN_QUANTITY_TIERS and tiers == sorted(set(tiers), reverse=True)


def _are_rivals(best: RowTag, other: RowTag) -> bool:
    """Tell whether the two stand side by side with nothing to tell them apart."""
    low, high = sorted((best.amount, other.amount))
    if not high / MAX_RIVAL_RATIO <= low < high or other.score < best.score - MAX_RIVAL_SCORE_GAP:
        return False
    if other.tag.letter_count >= LETTERS_IN_LABEL or (other.has_caption and not best.has_caption):
        return False
    if len({best.tag.currency, other.tag.currency} - {None}) > 1:
        return False
    if best.role is Role.CURRENT and other.role is None and other.amount < best.amount:
        return False
    around = find_common_ancestor([best.tag.element, other.tag.element])
    are_close = get_short_text(around, MAX_CONTEXT_LENGTH) is not None
    return are_close and other.tag.has_sign == best.tag.has_sign


def _choose_between(
    best: RowTag, rival: RowTag, former: RowTag | None
) -> tuple[RowTag, RowTag | None, bool]:
    """Return the price, the old price, and whether that is a guess."""
    low, high = sorted((best, rival), key=lambda candidate: candidate.amount)
    is_low_labelled = bool(low.role and not high.role)
    if former and former.amount > high.amount:
        # Below the old price, the lower of two is for card holders or the like.
        return (low if is_low_labelled else high), former, True
    return low, high, not is_low_labelled


def _iter_copies(chosen: RowTag | None, candidates: list[RowTag]) -> Iterator[RowTag]:
    """Yield the tag, then its copies for screen readers or other screens."""
    if chosen:
        yield chosen
        for other in candidates:
            if other is not chosen and other.amount == chosen.amount and other.role is chosen.role:
                yield other


def _drop_stand_ins(rows: list[RowPrices]) -> None:
    """Clear a price whose place loses to the price in other rows, as "3 used from" does."""
    priced = [row for row in rows if row.current]
    won = Counter(row.current[0].place for row in priced)
    lost = Counter(
        candidate.place
        for row in priced
        for candidate in row.candidates
        if candidate not in row.former and candidate.amount != row.current[0].amount
    )
    labelled_old = Counter(old.place for row in rows for old in row.former if old.tag.letter_count)
    for row in priced:
        best = row.current[0]
        is_old = best.tag.letter_count and labelled_old[best.place] > 1
        if not best.is_example and (is_old or lost[best.place] > max(1, won[best.place])):
            row.current, row.former = [], []
