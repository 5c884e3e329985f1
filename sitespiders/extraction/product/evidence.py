"""Weigh the amounts that a page shows, to find the product's own price."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from decimal import Decimal

from sitespiders.extraction.product.comparisons import is_qualified_beside_plain, unlabelled_formers
from sitespiders.extraction.product.surroundings import Surroundings
from sitespiders.extraction.product.wording import PRICE_WORD
from sitespiders.page.class_names import get_names, names_say
from sitespiders.page.elements import Element
from sitespiders.page.price_tags import PriceTag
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
    "hidden by a style rule": -3.0,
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
MAX_TAX_FACTOR = Decimal("1.3")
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
    tag: PriceTag
    evidence: list[str]
    # What the label, the strike or the element's name makes of it.
    role: Role | None

    @property
    def amount(self) -> Decimal:
        return self.tag.amount

    @property
    def score(self) -> float:
        return sum(WEIGHTS[each] for each in self.evidence)

    @property
    def is_own(self) -> bool:
        return "belongs to another product" not in self.evidence


def weigh(around: Surroundings, stated: Collection[Decimal]) -> list[Candidate]:
    """The page's amounts, likeliest first.

    `stated` are the prices in its markup.
    """
    candidates = [_candidate(tag, around) for tag in around.tags]
    shown = [each for each in candidates if "hidden by a style rule" not in each.evidence]
    _compare([each for each in shown if each.is_own and each.tag.has_sign], around, stated)
    plausible = (each for each in candidates if each.score >= ENOUGH_FOR_A_PRICE)
    if first := next((each for each in plausible if 0 <= each.tag.line.place <= 20), None):
        first.evidence.append("first plausible amount after the name")
    for candidate in candidates:
        if candidate.role in (None, Role.CURRENT) and former_price(candidate, shown):
            candidate.evidence.append("undercuts a former price beside it")
        if candidate.amount in stated and candidate.tag.role in _BACKED_BY_MARKUP:
            candidate.evidence.append("stated in markup")
    return sorted(candidates, key=lambda candidate: -candidate.score)


def former_price(current: Candidate, candidates: list[Candidate]) -> Decimal | None:
    """The higher, struck or "was" price that stands nearest to `current`."""
    formers = [
        (abs(other.tag.line.place - current.tag.line.place), other.amount)
        for other in candidates
        if other.role is Role.FORMER
        and other.is_own
        and current.amount < other.amount < 12 * current.amount
        and other.tag.currency == current.tag.currency
    ]
    return next((value for lines, value in sorted(formers) if lines <= _FORMER_WITHIN_LINES), None)


def _compare(own: list[Candidate], around: Surroundings, stated: Collection[Decimal]) -> None:
    tags = [each.tag for each in own if each.role is each.tag.role or each.role is Role.CURRENT]
    formers = list(unlabelled_formers(tags, around, stated))
    for each in own:
        if each.role is None and each.tag in formers:
            each.role = Role.FORMER
            each.evidence.append("the higher of an old and a new price")
    payable = [each for each in own if each.role in (None, Role.CURRENT)]
    for each in payable:
        rivals = [other.tag for other in payable if other.score >= each.score - 1]
        if each.role is None and is_qualified_beside_plain(each.tag, rivals):
            each.evidence.append("has conditions, beside a price with none")
    if len({each.amount for each in own}) == 1:
        for each in own:
            if each.tag.role in (Role.UNIT, Role.BEFORE_TAX):
                each.evidence.append("a unit or net price with no other in sight")


def _candidate(tag: PriceTag, around: Surroundings) -> Candidate:
    named_role = tag.named_role
    # Where tax is added at the checkout, themes name the only price "without tax".
    if named_role is Role.BEFORE_TAX and not any(_is_taxed(tag, other) for other in around.tags):
        named_role = None
    evidence = [*_of_place(tag, around), *_of_writing(tag)]
    if tag.is_struck:
        evidence.append("struck through")
    if tag.is_hidden_in(tag.boxes[-1]) and around.boxes_of(tag.element):
        evidence.append("hidden by a style rule")
    if any(map(_is_extra, tag.boxes[:3])):
        evidence.append("beside a box to tick")
    if tag.is_named_price:
        evidence.append("element named as a price")
    if named_role is Role.CURRENT:
        evidence.append("element named as the current price")
    elif named_role and tag.role is None:
        evidence.append(_NAMES.get(named_role, "element named as no price of the product"))
    if tag.role:
        evidence.append(_LABELS.get(tag.role, "labelled as no price of the product"))
    return Candidate(tag, evidence, Role.FORMER if tag.is_struck else tag.role or named_role)


def _is_taxed(net: PriceTag, other: PriceTag) -> bool:
    return net.amount < other.amount < net.amount * MAX_TAX_FACTOR


def _is_extra(box: Element) -> bool:
    """The label of a checkbox, which offers something on top of the product."""
    if box.tag != "label":
        return False
    fields = (box.getprevious(), *box.iter("input"))
    return any(field is not None and field.get("type") == "checkbox" for field in fields)


def _of_place(tag: PriceTag, around: Surroundings) -> Iterator[str]:
    place = tag.line.place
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
    if around.is_neighbour(tag.element):
        yield "belongs to another product"
    elif around.is_in_link(tag.element):
        yield "in a link to another page"
    elif place > 10 and around.is_beside_picture_link(tag.element):
        yield "beside a picture that leads to another page"


def _of_writing(tag: PriceTag) -> Iterator[str]:
    if tag.has_sign:
        yield "has a currency sign"
    if tag.line.place and tag.role is None and _is_other_label(tag.label):
        yield "after words that don't call it a price"
    if len(tag.words) <= 20:
        yield "alone on its line"
    elif not tag.line.place:
        if len(tag.line.pieces) > 1 and len(tag.element.text or "") < 15:
            yield "set apart in the heading"
    elif len(tag.words) > 60 and not names_say(get_names(tag.element), "price", "amount"):
        yield "inside a sentence"


def _is_other_label(label: str) -> bool:
    return sum(map(str.isalpha, label)) > 3 and not PRICE_WORD.search(label.lower())
