"""Weighs the price tags near the product's name, to find its own price."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from sitespiders import vocabulary
from sitespiders.extraction.product.surroundings import Surroundings
from sitespiders.page.class_names import get_names, names_say
from sitespiders.page.elements import Element
from sitespiders.page.price_tags import MAX_REDUCTION, PAYABLE_ROLES, PriceTag
from sitespiders.prices.roles import Role

WEIGHTS = {
    # Where it stands
    "beside the name": 3.0,
    "near the name": 2.0,
    "within sight of the name": 1.0,
    "well above the name": -1.5,
    "near a buy button": 1.5,
    "far from the name, but beside the page's only buy button": 1.5,
    "first plausible amount after the name": 1.0,
    "in a link to another page": -3.0,
    "beside a picture that leads to another page": -2.0,
    "beside a box to tick": -5.0,
    "belongs to another product": -9.0,
    "in an option that isn't chosen": -7.0,
    # How it is written
    "has a currency sign": 1.0,
    "alone on its line": 1.0,
    "opens its line, before labelled amounts": 1.0,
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
    "stated in the page's scripts": 2.0,
}
MAX_TAX_FACTOR = Decimal("1.3")
ENOUGH_FOR_A_PRICE = 5.0
ENOUGH_TO_OVERRULE_MARKUP = 8.0

_EVIDENCE_OF_LABEL = {
    Role.CURRENT: "labelled as the current price",
    Role.FORMER: "labelled as a former price",
    Role.BEFORE_TAX: "labelled as before tax",
    Role.SECOND_HAND: "labelled as second hand",
    Role.UNIT: "labelled as a unit price",
}
_EVIDENCE_OF_NAME = dict.fromkeys(
    (Role.FORMER, Role.UNIT, Role.BEFORE_TAX), "element named as a former, unit or net price"
)
# Some themes label every price "Regular price". Other labels count for more than markup does.
_BACKED_BY_MARKUP = (None, Role.CURRENT, Role.FORMER, Role.SECOND_HAND)
MAX_LINES_TO_FORMER = 3
MAX_LINES_APART = 2
MAX_LINES_TO_BUTTON = 14
_BY_DISTANT_BUTTON = "far from the name, but beside the page's only buy button"
_OF_NEARNESS = frozenset(sign for sign in WEIGHTS if sign.endswith(("the name", "a buy button")))
_WORD = re.compile(r"[^\W\d]+")
_PERCENTAGE = re.compile(r"(- ?)?(?<!\d)(\d\d?) ?%")


@dataclass
class PriceCandidate:
    """A price tag, with the keys of WEIGHTS that speak for and against it."""

    tag: PriceTag
    evidence: list[str]
    # What the label, the strike or the element's name makes of it.
    role: Role | None

    @property
    def amount(self) -> Decimal:
        return self.tag.amount

    @property
    def score(self) -> float:
        return sum(WEIGHTS[sign] for sign in self.evidence)

    @property
    def is_own(self) -> bool:
        return "belongs to another product" not in self.evidence

    @property
    def is_of_another_option(self) -> bool:
        return "in an option that isn't chosen" in self.evidence

    @property
    def is_distant(self) -> bool:
        """Whether it was found from a buy button, so that its line's place is from there."""
        return _BY_DISTANT_BUTTON in self.evidence

    @property
    def is_hidden(self) -> bool:
        return "hidden by a style rule" in self.evidence


def weigh_prices(around: Surroundings, stated: Collection[Decimal]) -> list[PriceCandidate]:
    """Return a candidate for each price tag near the name, the likeliest first.

    `stated` are the prices in the page's markup.
    """
    candidates = [_build_candidate(tag, around) for tag in around.tags]
    shown = [c for c in candidates if not (c.is_hidden or c.is_of_another_option)]
    own = [candidate for candidate in shown if candidate.is_own and candidate.tag.has_sign]
    _compare_neighbours(own, around, stated)
    for first, second in pairwise(own):
        is_opening = first.tag.line is second.tag.line and not first.tag.label
        is_labelled = second.role not in PAYABLE_ROLES and first.role is None
        if is_opening and is_labelled and "alone on its line" not in first.evidence:
            first.evidence.append("opens its line, before labelled amounts")
    for candidate in candidates:
        if candidate.score >= ENOUGH_FOR_A_PRICE and 0 <= candidate.tag.line.place <= 20:
            candidate.evidence.append("first plausible amount after the name")
            break
    for candidate in candidates:
        if candidate.role in PAYABLE_ROLES and find_former_price(candidate, shown):
            candidate.evidence.append("undercuts a former price beside it")
        if candidate.amount in stated and candidate.tag.role in _BACKED_BY_MARKUP:
            candidate.evidence.append("stated in markup")
    return sorted(candidates, key=lambda candidate: -candidate.score)


def weigh_distant_prices(around_button: Surroundings) -> list[PriceCandidate]:
    """Return the candidates beside a buy button that stands far from the name."""
    candidates = [
        candidate
        for candidate in weigh_prices(around_button, ())
        if -MAX_LINES_TO_BUTTON <= candidate.tag.line.place <= 2 and candidate.is_own
    ]
    for candidate in candidates:
        candidate.evidence = [sign for sign in candidate.evidence if sign not in _OF_NEARNESS]
        candidate.evidence.append(_BY_DISTANT_BUTTON)
    return sorted(candidates, key=lambda candidate: -candidate.score)


def confirm_by_scripts(candidates: list[PriceCandidate], amounts: Collection[Decimal]) -> None:
    """Add to the evidence for the prices that the page's scripts give the product too."""
    for candidate in candidates:
        is_stated = candidate.amount in amounts or candidate.amount * 100 in amounts
        if is_stated and candidate.role in PAYABLE_ROLES:
            candidate.evidence.append("stated in the page's scripts")
    candidates.sort(key=lambda candidate: -candidate.score)


def find_former_price(current: PriceCandidate, candidates: list[PriceCandidate]) -> Decimal | None:
    """Find the higher, struck or "was" price that stands nearest to `current`."""
    formers = [
        (abs(other.tag.line.place - current.tag.line.place), other.amount)
        for other in candidates
        if other.role is Role.FORMER
        and other.is_own
        and other.is_of_another_option == current.is_of_another_option
        and current.amount < other.amount < 12 * current.amount
        and other.tag.currency == current.tag.currency
    ]
    return next((value for lines, value in sorted(formers) if lines <= MAX_LINES_TO_FORMER), None)


def _compare_neighbours(
    own: list[PriceCandidate], around: Surroundings, stated: Collection[Decimal]
) -> None:
    tags = [
        candidate.tag
        for candidate in own
        if candidate.role is candidate.tag.role or candidate.role is Role.CURRENT
    ]
    formers = list(_find_unlabelled_formers(tags, around, stated))
    for candidate in own:
        if candidate.role is None and candidate.tag in formers:
            candidate.role = Role.FORMER
            candidate.evidence.append("the higher of an old and a new price")
    payable = [candidate for candidate in own if candidate.role in PAYABLE_ROLES]
    for candidate in payable:
        rivals = [other.tag for other in payable if other.score >= candidate.score - 1]
        if candidate.role is None and _is_qualified_beside_plain(candidate.tag, rivals):
            candidate.evidence.append("has conditions, beside a price with none")
    if len({candidate.amount for candidate in own}) == 1:
        for candidate in own:
            if candidate.tag.role in (Role.UNIT, Role.BEFORE_TAX):
                candidate.evidence.append("a unit or net price with no other in sight")


def _build_candidate(tag: PriceTag, around: Surroundings) -> PriceCandidate:
    named_role = tag.named_role
    # Where tax is added at the checkout, themes name the only price "without tax".
    if named_role is Role.BEFORE_TAX and not any(_is_taxed(tag, other) for other in around.tags):
        named_role = None
    evidence = [*_list_place_evidence(tag, around), *_list_writing_evidence(tag)]
    if tag.is_struck:
        evidence.append("struck through")
    # Scripts often reveal the only price, so being hidden counts only beside another.
    has_rival = any(other.amount != tag.amount for other in around.tags)
    if has_rival and around.get_boxes(tag.element) and tag.is_hidden_in(tag.boxes[-1]):
        evidence.append("hidden by a style rule")
    if any(map(_is_checkbox_label, tag.boxes[:3])):
        evidence.append("beside a box to tick")
    if tag.is_named_price:
        evidence.append("element named as a price")
    if named_role is Role.CURRENT:
        evidence.append("element named as the current price")
    elif named_role and tag.role is None:
        evidence.append(
            _EVIDENCE_OF_NAME.get(named_role, "element named as no price of the product")
        )
    if tag.role:
        evidence.append(_EVIDENCE_OF_LABEL.get(tag.role, "labelled as no price of the product"))
    return PriceCandidate(tag, evidence, Role.FORMER if tag.is_struck else tag.role or named_role)


def _is_taxed(net: PriceTag, other: PriceTag) -> bool:
    return net.amount < other.amount < net.amount * MAX_TAX_FACTOR


def _is_checkbox_label(box: Element) -> bool:
    """Tell whether the box labels a checkbox, which offers something on top of the product."""
    if box.tag != "label":
        return False
    fields = (box.getprevious(), *box.iter("input"))
    return any(field is not None and field.get("type") == "checkbox" for field in fields)


def _list_place_evidence(tag: PriceTag, around: Surroundings) -> Iterator[str]:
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
    if around.is_in_unchosen_option(tag.element):
        yield "in an option that isn't chosen"
    elif around.is_neighbour(tag.element):
        yield "belongs to another product"
    elif around.is_in_link(tag.element):
        yield "in a link to another page"
    elif place > 10 and around.is_beside_picture_link(tag.element):
        yield "beside a picture that leads to another page"


def _list_writing_evidence(tag: PriceTag) -> Iterator[str]:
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
    return sum(map(str.isalpha, label)) > 3 and not _names_plain_price(label)


def _names_plain_price(label: str) -> bool:
    label = vocabulary.lower(label)
    return _holds_price_word(label) or bool(_get_plain_labels().search(label))


def _holds_price_word(text: str) -> bool:
    """Tell whether "price" is in the text, even inside a compound such as "Sonderpreis"."""
    return any(word in text for word in vocabulary.words("price") if len(word) > 3)


def _get_plain_labels() -> vocabulary.Phrases:
    return vocabulary.pattern("price", "starting_from", "plain_price_label")


def _list_words(text: str) -> list[str]:
    return _WORD.findall(vocabulary.lower(text))


def _find_unlabelled_formers(
    tags: list[PriceTag], around: Surroundings, stated: Collection[Decimal]
) -> Iterator[PriceTag]:
    """Find the old prices that no known label or markup gives away."""
    plain = [tag for tag in tags if tag.role is not Role.SAVING]
    savings = [tag for tag in tags if tag.role is Role.SAVING]
    for first, second in pairwise(plain):
        low, high = sorted((first, second), key=lambda tag: tag.amount)
        if not _may_be_a_cut(low, high):
            continue
        if (
            any(_is_difference(saving, low, high) for saving in savings)
            or (high is first and _says_from_to(high, low))
            or (high.amount not in stated and _are_side_by_side(first, second))
            or _has_badge(low, high, around)
        ):
            yield high


def _is_qualified_beside_plain(tag: PriceTag, rivals: list[PriceTag]) -> bool:
    """Tell whether the tag has unknown words, and stands beside a price with none."""
    others = (rival for rival in rivals if rival.amount != tag.amount and _are_near(rival, tag))
    return tag.line.place != 0 and _is_qualified(tag) and not all(map(_is_qualified, others))


def _is_qualified(tag: PriceTag) -> bool:
    words = _list_words(_get_plain_labels().sub(" ", vocabulary.lower(tag.words)))
    other = "".join(word for word in words if not _holds_price_word(word))
    return len(other.encode()) > 4


def _are_near(one: PriceTag, other: PriceTag) -> bool:
    return abs(one.line.place - other.line.place) <= MAX_LINES_APART


def _may_be_a_cut(low: PriceTag, high: PriceTag) -> bool:
    if high.role or low.role not in PAYABLE_ROLES or low.currency != high.currency:
        return False
    return low.amount < high.amount < MAX_REDUCTION * low.amount and _are_near(low, high)


def _is_difference(saving: PriceTag, low: PriceTag, high: PriceTag) -> bool:
    return saving.amount == high.amount - low.amount and _are_near(saving, low)


def _says_from_to(high: PriceTag, low: PriceTag) -> bool:
    first, second = (" ".join(_list_words(tag.label)) for tag in (high, low))
    return first in vocabulary.words("reduced_from") and second in vocabulary.words("reduced_to")


def _are_side_by_side(first: PriceTag, second: PriceTag) -> bool:
    """Tell whether the two are alone on a line, with only a space between them."""
    return first.line is second.line and first.words == second.label == " "


def _has_badge(low: PriceTag, high: PriceTag, around: Surroundings) -> bool:
    """Tell whether a percentage beside two bare amounts is their difference."""
    saving_words = vocabulary.words("saving", "saving_after")
    # In "-25%, hitherto $60" the percentage tells what the unknown word means.
    is_explained = any(minus for minus, _ in _PERCENTAGE.findall(high.label))
    unknown = low.words if is_explained else f"{low.words} {high.words}"
    if not saving_words.issuperset(_list_words(unknown)):
        return False
    first, last = sorted((low.line.place, high.line.place))
    near = (line.text for line in around.lines if first - 1 <= line.place <= last + 1)
    badges = (
        int(percent)
        for text in near
        for minus, percent in _PERCENTAGE.findall(text)
        if minus or not saving_words.isdisjoint(_list_words(text))
    )
    cut = 100 - 100 * low.amount / high.amount
    return any(abs(badge - cut) < 1 for badge in badges)
