"""The price tags in one row, and what the row itself says that each is."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import permutations

from sitespiders.page.class_names import is_named
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, get_slot, iter_lineage
from sitespiders.page.price_tags import PAYABLE_ROLES, PriceTag
from sitespiders.page.shown_text import get_short_text
from sitespiders.prices.parsing import machine_amount
from sitespiders.prices.roles import Role

_PERCENT = re.compile(r"(\d{1,2})(?:[.,]\d+)? ?%|% ?(\d{1,2})")
_DISCOUNT = re.compile(r"(\w+:? ?)?-?\s?(\d+ ?%|% ?\d+)( ?\w+)?")
_CONDITION = re.compile(
    r"\b(with|after|mit|avec|con|com|met|med|s|z|с|по) (\w+ )?"
    r"(coupon|code|voucher|card|app|cup[oó][mn]|c[oó]digo|codice|gutschein|k[oó]d(em)?|промокод\w*)\b"
)
_LESSER_ROLES = (Role.BEFORE_TAX, Role.INSTALMENT, Role.MEMBER, Role.SHIPPING, Role.SAVING)
# So many letters beside an amount say something about it.
WORDY = 8

Place = tuple[object, ...]


@dataclass(eq=False)
class PriceCandidate:
    """A price tag, with the role and the merit that it has in its row."""

    tag: PriceTag
    place: Place
    role: Role | None
    # Is the role only what a neighbour's words or a class name suggest?
    is_role_indirect: bool
    merit: float
    # Do words of no known meaning go with it, as in "13 sellers from"?
    has_caption: bool


def find_candidates(page: Page, row: Element) -> list[PriceCandidate]:
    """Return a candidate for each of the row's price tags that a shopper may see."""
    tags = [_confine(tag, row) for tag in page.get_price_tags(row)]
    stated = _find_attribute_prices(row) if len(tags) > 1 else set()
    candidates, seen = [], Counter[Place]()
    for order, tag in enumerate(tags):
        attributes = (name for box in tag.boxes for name in _list_price_attributes(box))
        place = (*get_slot(tag.element, row), *attributes)
        seen[place] += 1
        role = Role.FORMER if tag.is_struck else _find_role(tag, tags)
        has_caption = role is None and _measure_caption(tag.boxes[-1]) >= WORDY
        merit = _rate(tag, row, role) - 0.25 * min(order, 4) + 0.8 * (tag.amount in stated)
        candidates.append(
            PriceCandidate(
                tag,
                (*place, seen[place]),
                role,
                role is not tag.role,
                merit - has_caption,
                has_caption,
            )
        )
    candidates = _drop_hidden(candidates, row)
    if len({candidate.tag.amount for candidate in candidates}) > 1:
        percents = [int(a or b) for a, b in _PERCENT.findall(get_short_text(row, 2000) or "")]
        _mark_saving(candidates[:8], percents)
        _mark_discounted(candidates[:8], percents)
    return candidates


def _confine(tag: PriceTag, row: Element) -> PriceTag:
    """Keep the row out of the tag's boxes: its classes are about the product, not the price."""
    if row not in tag.boxes:
        return tag
    return replace(tag, boxes=tag.boxes[: tag.boxes.index(row)] or [row])


def _drop_hidden(candidates: list[PriceCandidate], row: Element) -> list[PriceCandidate]:
    """Where a plain price is shown, drop the hidden amounts that are no copy of a shown one."""
    if len(candidates) < 2:
        return candidates
    shown = [candidate for candidate in candidates if not candidate.tag.is_hidden_in(row)]
    if not any(
        candidate.role in PAYABLE_ROLES and not candidate.has_caption for candidate in shown
    ):
        return candidates
    amounts = {candidate.tag.amount for candidate in shown}
    return [candidate for candidate in candidates if candidate.tag.amount in amounts]


def _find_attribute_prices(row: Element) -> set[Decimal | None]:
    """Find the prices that the row hands to scripts, such as its basket button's."""
    values = row.xpath("descendant-or-self::*/@*[contains(name(), 'price')]")
    return {machine_amount(str(value)) for value in values[:6]}


def _list_price_attributes(element: Element) -> list[str]:
    return [name for name in element.attrib if name.startswith("data-") and "price" in name]


def _measure_caption(box: Element) -> int:
    text = _DISCOUNT.sub("", get_short_text(box, 200) or "")
    return sum(1 if letter < "\u2e80" else 3 for letter in text if letter.isalpha())


def _mark_saving(candidates: list[PriceCandidate], percents: list[int]) -> None:
    """Of two amounts that add up to a third, mark as saved the one that a percentage confirms."""
    for saved, paid, old in permutations(candidates, 3) if percents else ():
        if saved.tag.amount + paid.tag.amount == old.tag.amount and not paid.tag.is_struck:
            share = 100 * saved.tag.amount / old.tag.amount
            if abs(share - 50) > 1 and any(abs(share - percent) < 1 for percent in percents):
                saved.role, saved.is_role_indirect = Role.SAVING, False
                if paid.is_role_indirect and paid.role is Role.SAVING:
                    paid.role = None


def _mark_discounted(candidates: list[PriceCandidate], percents: list[int]) -> None:
    """Mark as old an amount from which a stated percentage or saving leads to another."""
    payable = [
        candidate
        for candidate in candidates
        if candidate.role in PAYABLE_ROLES and candidate.tag.letter_count < 1.5 * WORDY
    ]
    savings = {candidate.tag.amount for candidate in candidates if candidate.role is Role.SAVING}
    for low, high in permutations(payable, 2):
        off = high.tag.amount - low.tag.amount
        is_stated = any(abs(100 * off / high.tag.amount - percent) < 1 for percent in percents)
        if off > 0 and (is_stated or off in savings) and high.role is None:
            high.role, high.is_role_indirect = Role.FORMER, False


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
    if said in PAYABLE_ROLES and _CONDITION.search(_get_words_after(tag.boxes[-1])):
        return Role.MEMBER
    return said or tag.named_role


def _get_words_after(box: Element) -> str:
    """Return the box's text, and a condition that comes right after it."""
    after = str(box.xpath("normalize-space(following::text()[normalize-space()][1])"))[:40]
    is_sequel = _CONDITION.match(after.lower())
    return f"{get_short_text(box, 120)} {after if is_sequel else ''}".lower()


def _rate(tag: PriceTag, row: Element, role: Role | None) -> float:
    around = list(iter_lineage(tag.element, row))[:-1] or [row]
    return float(
        1.5 * any(is_named(box, "price") for box in around[:3])
        + 1.0 * (role is Role.CURRENT)
        + 1.0 * (tag.element.get("itemprop") == "price")
        + 1.0 * tag.has_sign
        - min(tag.letter_count / WORDY, 4) * (0.3 if role is Role.CURRENT else 1)
        - 2.0 * any(box.tag in ("button", "label", "option") for box in around)
        - 1.5 * tag.is_hidden_in(around[-1])
    )
