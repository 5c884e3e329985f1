"""Weigh the amounts that a page shows, to find the product's own price."""

from collections.abc import Collection, Iterator, Set
from dataclasses import dataclass
from decimal import Decimal

from lxml.html import HtmlElement

from sitespiders.extraction.product.comparisons import is_qualified_beside_plain, unlabelled_formers
from sitespiders.extraction.product.surroundings import ShownAmount, Surroundings
from sitespiders.extraction.product.wording import PRICE_WORD
from sitespiders.page.class_names import names_a_price, names_of, role_in_names
from sitespiders.page.text import is_struck
from sitespiders.prices.roles import Role

WEIGHTS = {
    # Where it stands
    "beside the name": 3.0,
    "near the name": 2.0,
    "within sight of the name": 1.0,
    "well above the name": -1.5,
    "near a buy button": 1.5,
    "first plausible amount after the name": 1.0,
    "in a link to another page": -3.0,
    "beside a picture that leads to another page": -2.0,
    "beside a box to tick": -5.0,
    "belongs to another product": -9.0,
    # How it is written
    "has a currency sign": 1.0,
    "alone on its line": 1.0,
    "set apart in the heading": 1.0,
    "inside a sentence": -2.5,
    "after words that don't call it a price": -2.0,
    "struck through": -7.0,
    "undercuts a former price beside it": 1.5,
    # What its element is called
    "element named as a price": 2.0,
    "element named as the current price": 0.5,
    "element named as a former, unit or net price": -2.5,
    "element named as no price of the product": -5.0,
    # What the words beside it say
    "labelled as the current price": 1.0,
    "labelled as a former price": -3.0,
    "labelled as before tax": -3.0,
    "labelled as second hand": -3.0,
    "labelled as a unit price": -4.0,
    "labelled as no price of the product": -7.0,
    # How it compares with the amounts beside it
    "the higher of an old and a new price": -3.0,
    "has conditions, beside a price with none": -1.5,
    "a unit or net price with no other in sight": 2.0,
    # What else agrees
    "stated in markup": 2.5,
}
ENOUGH_FOR_A_PRICE = 5.0
ENOUGH_TO_OVERRULE_MARKUP = 8.0

_LABELS = {
    Role.CURRENT: "labelled as the current price",
    Role.FORMER: "labelled as a former price",
    Role.BEFORE_TAX: "labelled as before tax",
    Role.SECOND_HAND: "labelled as second hand",
    Role.UNIT: "labelled as a unit price",
}
_NAMES = dict.fromkeys(
    (Role.FORMER, Role.UNIT, Role.BEFORE_TAX), "element named as a former, unit or net price"
)
# Some themes label every price "Regular price". Other labels count for more than markup does.
_BACKED_BY_MARKUP = (None, Role.CURRENT, Role.FORMER, Role.SECOND_HAND)
_FORMER_WITHIN_LINES = 3


@dataclass
class Candidate:
    shown: ShownAmount
    evidence: list[str]
    # What the label, the strike or the element's name makes of it.
    role: Role | None

    @property
    def value(self) -> Decimal:
        return self.shown.value

    @property
    def score(self) -> float:
        return sum(WEIGHTS[each] for each in self.evidence)

    @property
    def is_own(self) -> bool:
        return "belongs to another product" not in self.evidence


def weigh(around: Surroundings, stated: Collection[Decimal], struck: Set[str]) -> list[Candidate]:
    """The page's amounts, likeliest first.

    `stated` are the prices in its markup, and `struck` the classes that its styles strike through.
    """
    candidates = [_candidate(amount, around, struck) for amount in around.amounts]
    _compare([each for each in candidates if each.is_own and each.shown.has_sign], around, stated)
    plausible = (each for each in candidates if each.score >= ENOUGH_FOR_A_PRICE)
    if first := next((each for each in plausible if 0 <= each.shown.line.place <= 20), None):
        first.evidence.append("first plausible amount after the name")
    for candidate in candidates:
        if candidate.role in (None, Role.CURRENT) and former_price(candidate, candidates):
            candidate.evidence.append("undercuts a former price beside it")
        if candidate.value in stated and candidate.shown.role in _BACKED_BY_MARKUP:
            candidate.evidence.append("stated in markup")
    return sorted(candidates, key=lambda candidate: -candidate.score)


def former_price(current: Candidate, candidates: list[Candidate]) -> Decimal | None:
    """The higher, struck or "was" price that stands nearest to `current`."""
    formers = [
        (abs(other.shown.line.place - current.shown.line.place), other.value)
        for other in candidates
        if other.role is Role.FORMER
        and other.is_own
        and current.value < other.value < 12 * current.value
        and other.shown.currency == current.shown.currency
    ]
    return next((value for lines, value in sorted(formers) if lines <= _FORMER_WITHIN_LINES), None)


def _compare(own: list[Candidate], around: Surroundings, stated: Collection[Decimal]) -> None:
    amounts = [
        each.shown for each in own if each.role is each.shown.role or each.role is Role.CURRENT
    ]
    formers = list(unlabelled_formers(amounts, around, stated))
    for each in own:
        if each.role is None and each.shown in formers:
            each.role = Role.FORMER
            each.evidence.append("the higher of an old and a new price")
    payable = [each for each in own if each.role in (None, Role.CURRENT)]
    for each in payable:
        rivals = [other.shown for other in payable if other.score >= each.score - 1]
        if each.role is None and is_qualified_beside_plain(each.shown, rivals):
            each.evidence.append("has conditions, beside a price with none")
    if len({each.value for each in own}) == 1:
        for each in own:
            if each.shown.role in (Role.UNIT, Role.BEFORE_TAX):
                each.evidence.append("a unit or net price with no other in sight")


def _candidate(amount: ShownAmount, around: Surroundings, classes: Set[str]) -> Candidate:
    boxes = around.boxes_of(amount.holder)[:4] or [amount.holder]
    names = [names_of(box) for box in boxes]
    named_role = next(filter(None, map(role_in_names, names[:3])), None)
    struck = any(
        is_struck(box) or not classes.isdisjoint(box.get("class", "").split()) for box in boxes[:3]
    )
    evidence = [*_of_place(amount, around), *_of_writing(amount)]
    if struck:
        evidence.append("struck through")
    if any(map(_is_extra, boxes[:3])):
        evidence.append("beside a box to tick")
    if any(map(names_a_price, names)):
        evidence.append("element named as a price")
    if named_role is Role.CURRENT:
        evidence.append("element named as the current price")
    elif named_role and amount.role is None:
        evidence.append(_NAMES.get(named_role, "element named as no price of the product"))
    if amount.role:
        evidence.append(_LABELS.get(amount.role, "labelled as no price of the product"))
    return Candidate(amount, evidence, Role.FORMER if struck else amount.role or named_role)


def _is_extra(box: HtmlElement) -> bool:
    """The label of a checkbox, which offers something on top of the product."""
    if box.tag != "label":
        return False
    fields = (box.getprevious(), *box.iter("input"))
    return any(field is not None and field.get("type") == "checkbox" for field in fields)


def _of_place(amount: ShownAmount, around: Surroundings) -> Iterator[str]:
    place = amount.line.place
    if -2 <= place <= 10:
        yield "beside the name"
    elif -6 <= place <= 25:
        yield "near the name"
    elif 0 < place <= 60:
        yield "within sight of the name"
    elif place < 0:
        yield "well above the name"
    if any(-3 <= button.place - place <= 14 for button in around.buy_buttons):
        yield "near a buy button"
    if around.is_neighbour(amount.holder):
        yield "belongs to another product"
    elif around.is_in_link(amount.holder):
        yield "in a link to another page"
    elif place > 10 and around.is_beside_picture_link(amount.holder):
        yield "beside a picture that leads to another page"


def _of_writing(amount: ShownAmount) -> Iterator[str]:
    if amount.has_sign:
        yield "has a currency sign"
    if amount.line.place and amount.role is None and _is_other_label(amount.label):
        yield "after words that don't call it a price"
    if len(amount.words) <= 20:
        yield "alone on its line"
    elif not amount.line.place:
        if len(amount.line.pieces) > 1 and len(amount.holder.text or "") < 15:
            yield "set apart in the heading"
    elif len(amount.words) > 60 and not names_a_price(names_of(amount.holder)):
        yield "inside a sentence"


def _is_other_label(label: str) -> bool:
    return sum(map(str.isalpha, label)) > 3 and not PRICE_WORD.search(label.lower())
