"""The sums in one row, and what the row itself says that each is."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import permutations, takewhile

from sitespiders.learning.listing.page import Page
from sitespiders.page.elements import (
    Element,
    label,
    lineage,
    short_text,
    slot,
)
from sitespiders.page.price_tags import PRICE_LABEL, PriceTag
from sitespiders.page.text import is_hidden, is_struck
from sitespiders.prices.parsing import machine_amount
from sitespiders.prices.roles import Role

_LABEL_ROLES = {
    Role.SAVING: r"sav(e|ed|ings?)|economy|coupon|cashback|bonus|points?|rewards?",
    Role.UNIT: r"unit price|price (per )?unit|per|ppu|base ?unit|grundpreis|calculation",
    Role.INSTALMENT: r"install?ments?|month\w*|financ\w+|credit|emi|parcel\w+|cuotas?",
    Role.SHIPPING: r"ship\w*|delivery|postage|versand\w*",
    Role.MEMBER: r"members?|club\w*|loyalty|subscri\w+|vip",
    Role.BEFORE_TAX: r"(ex|excl|excluding|without|no) (vat|tax)|exvat|netto|price tax",
    Role.FORMER: r"old|was|before|previous|prev|origin\w*|orig|regular|rrp|msrp|mrp|uvp|compare"
    r"|(?<!product )list price|strike\w*|del",
    Role.CURRENT: r"sale|special|final|current|now|new|actual|offer|selling|discounted|ins",
}
_ROLE_PATTERNS = {role: re.compile(rf"\b({words})\b") for role, words in _LABEL_ROLES.items()}
_PERCENT = re.compile(r"(\d{1,2})(?:[.,]\d+)? ?%|% ?(\d{1,2})")
_DISCOUNT = re.compile(r"(\w+:? ?)?-?\s?(\d+ ?%|% ?\d+)( ?\w+)?")
_CONDITION = re.compile(
    r"\b(with|after|mit|avec|con|com|met|med|s|z|с|по) (\w+ )?"
    r"(coupon|code|voucher|card|app|cup[oó][mn]|c[oó]digo|codice|gutschein|k[oó]d(em)?|промокод\w*)\b"
)
_LESSER = (Role.BEFORE_TAX, Role.INSTALMENT, Role.MEMBER, Role.SHIPPING, Role.SAVING)
PAYABLE = (None, Role.CURRENT)
WORDY = 8

Place = tuple[object, ...]


@dataclass(eq=False)
class Sum:
    """A price tag, seen from its row."""

    tag: PriceTag
    place: Place
    role: Role | None
    struck: bool
    # Is the role only what a neighbour's words or a class name suggest?
    hearsay: bool
    merit: float
    # Do words of no known meaning go with it, as in "13 sellers from"?
    captioned: bool


def sums_in(page: Page, row: Element) -> list[Sum]:
    tags = page.tags_in(row)
    stated = _stated_in_attributes(row) if len(tags) > 1 else set()
    sums, seen = [], Counter[Place]()
    for order, tag in enumerate(tags):
        line = list(lineage(tag.element, row))[:-1] or [row]
        own = _own_wrappers(page, tag, line)
        place = (*slot(tag.element, row), *(name for each in own for name in _data_names(each)))
        seen[place] += 1
        struck = any(is_struck(each) for each in own) or any(e.tag in ("del", "s") for e in line)
        role = Role.FORMER if struck else _role(_without_borrowed_role(tag, tags), own)
        merit = _merit(tag, line, role) - 0.25 * min(order, 4) + 0.8 * (tag.value in stated)
        captioned = role is None and _caption_length(own[-1]) >= WORDY
        hearsay, merit = role is not tag.role, merit - captioned
        sums.append(Sum(tag, (*place, seen[place]), role, struck, hearsay, merit, captioned))
    if len({each.tag.value for each in sums}) > 1:
        percents = [int(a or b) for a, b in _PERCENT.findall(short_text(row, 2000) or "")]
        _mark_saving(sums[:8], percents)
        _mark_discounted(sums[:8], percents)
    return sums


def _without_borrowed_role(tag: PriceTag, tags: Sequence[PriceTag]) -> PriceTag:
    """In `<b>£12</b> <i>ex VAT £10</i>` the words belong to the sum in their own element."""
    is_taken = any(each.role is tag.role_nearby and each.value < tag.value for each in tags)
    return replace(tag, role_nearby=None) if is_taken and tag.role_nearby in _LESSER else tag


def _stated_in_attributes(row: Element) -> set[Decimal | None]:
    """Prices that the row hands to scripts, such as its basket button's."""
    values = row.xpath("descendant-or-self::*/@*[contains(name(), 'price')]")
    return {machine_amount(str(value)) for value in values[:6]}


def _caption_length(wrapper: Element) -> int:
    text = _DISCOUNT.sub("", short_text(wrapper, 200) or "")
    return sum(1 if letter < "\u2e80" else 3 for letter in text if letter.isalpha())


def _mark_saving(sums: list[Sum], percents: list[int]) -> None:
    """Of two sums that add up to a third, the one that is the stated percentage of it is saved."""
    for saved, paid, old in permutations(sums, 3) if percents else ():
        if saved.tag.value + paid.tag.value == old.tag.value and not paid.struck:
            share = 100 * saved.tag.value / old.tag.value
            if abs(share - 50) > 1 and any(abs(share - percent) < 1 for percent in percents):
                saved.role, saved.hearsay = Role.SAVING, False
                paid.role = None if paid.hearsay and paid.role is Role.SAVING else paid.role


def _mark_discounted(sums: list[Sum], percents: list[int]) -> None:
    """Where a stated percentage or saving leads from one sum to another, the first is the old."""
    live = [each for each in sums if each.role in PAYABLE and each.tag.letters < 1.5 * WORDY]
    savings = {each.tag.value for each in sums if each.role is Role.SAVING}
    for low, high in permutations(live, 2):
        off = high.tag.value - low.tag.value
        is_stated = any(abs(100 * off / high.tag.value - percent) < 1 for percent in percents)
        if off > 0 and (is_stated or off in savings) and high.role is None:
            high.role, high.hearsay = Role.FORMER, False


def _own_wrappers(page: Page, tag: PriceTag, line: list[Element]) -> list[Element]:
    """The tag's element, and those around it that hold no other sum and little else."""

    def is_own(wrapper: Element) -> bool:
        alone = all(other.value == tag.value for other in page.tags_in(wrapper))
        return alone and short_text(wrapper, 60) is not None

    return [line[0], *takewhile(is_own, line[1:4])]


def _data_names(element: Element) -> list[str]:
    return [name for name in element.attrib if name.startswith("data-") and "price" in name]


def _role(tag: PriceTag, own: list[Element]) -> Role | None:
    named = (
        role
        for wrapper in own
        for role, pattern in _ROLE_PATTERNS.items()
        if pattern.search(f"{wrapper.tag} {label(wrapper)}")
    )
    said, called = tag.role or tag.role_nearby, next(named, None)
    if tag.letters and any(each.tag == "button" for each in own):
        return Role.OTHER
    if said is Role.CURRENT and "coupon" in label(tag.element):
        return Role.MEMBER
    if said in PAYABLE and _CONDITION.search(_words_after(own[-1])):
        return Role.MEMBER
    return said or called


def _words_after(wrapper: Element) -> str:
    """The wrapper's text, and a condition that comes right after it."""
    after = str(wrapper.xpath("normalize-space(following::text()[normalize-space()][1])"))[:40]
    is_sequel = _CONDITION.match(after.lower())
    return f"{short_text(wrapper, 120)} {after if is_sequel else ''}".lower()


def _merit(tag: PriceTag, line: list[Element], role: Role | None) -> float:
    return float(
        1.5 * any(PRICE_LABEL.search(label(each)) for each in line[:3])
        + 1.0 * (role is Role.CURRENT)
        + 1.0 * (tag.element.get("itemprop") == "price")
        + 1.0 * tag.has_sign
        - min(tag.letters / WORDY, 4) * (0.3 if role is Role.CURRENT else 1)
        - 2.0 * any(each.tag in ("button", "label", "option") for each in line)
        - 1.5 * any(map(is_hidden, line))
    )
