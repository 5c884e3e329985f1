"""Rules for the price that also hold in the kinds of row that the page doesn't show."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from math import inf

from sitespiders.description.selectors import compile_css
from sitespiders.learning.listing.induction import OWN_TEXT, Goal, Reader, Rule, Spot, induce
from sitespiders.learning.listing.prices import Prices
from sitespiders.learning.listing.selectors import Chain, Index
from sitespiders.page.class_names import is_named, names_say
from sitespiders.page.elements import Element, get_classes
from sitespiders.page.shown_text import get_short_text


def price_goal(index: Index, spots: Sequence[Sequence[Spot]], read: Reader) -> Goal:
    def surcharge(chain: Chain) -> float:
        """A bare `span` would find the first old price or badge that a row gains."""
        return 2.0 * index.is_vague(chain)

    return Goal(
        spots, read, wrong=3, unwanted=1.5, may_wrap=_is_price_box, bias=_bias, surcharge=surcharge
    )


def price_rules(index: Index, goal: Goal, prices: Sequence[Prices]) -> list[Rule]:
    on_sale = {bool(row.former) for row in prices if row.current}
    own = _inside_the_box(index, goal) if on_sale == {False} else []
    # Where no rule agrees with every row's reading, some rows were probably misread.
    rules = own or induce(index, goal) or induce(index, replace(goal, wrong=0.5))
    if len(rules) > 1 or len(on_sale) > 1 or not rules:
        return rules
    css = rules[0]["css"]
    if css.endswith(OWN_TEXT) and on_sale == {False}:
        # A loose price gets an element of its own when it is reduced.
        whole = {"css": css.removesuffix(OWN_TEXT)}
        return [*rules, whole] if _agrees(whole, index, goal) else rules
    if own or names_say(css, "sale_or_regular"):
        return rules + [each for each in _box_rules(index, goal) if each not in rules]
    return rules


def _inside_the_box(index: Index, goal: Goal) -> list[Rule]:
    """A price that stands right in its box may gain an old one beside it that only CSS strikes."""
    elements = {spots[0].element for spots in goal.spots if spots}
    for element in elements:
        names = [_is_called_price(each) for each in (element, *islice(element.iterancestors(), 2))]
        if names != [True, True, False] or is_named(element, "sale_or_regular"):
            return []
    # The old price is likely to share a plain "price" class, but not a second one.
    has_two = all(sum(map(_names_price, get_classes(each))) > 1 for each in elements)
    narrow = replace(
        goal,
        bias=lambda element: 0 if element in elements else inf,
        surcharge=lambda chain: 2 * (has_two and str(chain).endswith(".price")),
    )
    rules = induce(index, narrow)
    return rules if len(rules) == 1 and _names_price(rules[0]["css"]) else []


def _box_rules(index: Index, goal: Goal) -> list[Rule]:
    """Where all rows are on sale, or none, the box around the price serves the other kind."""
    boxes = [_box_of(spots[0], goal.read) if spots else [] for spots in goal.spots]
    if list(map(bool, boxes)) != list(map(bool, goal.spots)):
        return []
    rules = induce(index, replace(goal, spots=boxes, wrong=0, unwanted=0))[:1]
    are_cells = all(box.element.tag == "td" for row in boxes for box in row)
    telling = (each for each in rules if are_cells or _names_price(each["css"]))
    return [each for each in telling if _agrees(each, index, goal)]


def _agrees(rule: Rule, index: Index, goal: Goal) -> bool:
    """A spare rule must give each row its price, and nothing where there is none."""
    select = compile_css(rule["css"])
    return all(
        next(filter(None, (goal.read(each, None) for each in select(row))), None)
        == (goal.read(*spots[0]) if spots else None)
        for row, spots in zip(index.scopes, goal.spots, strict=True)
    )


def _box_of(price: Spot, read: Reader) -> list[Spot]:
    around = islice(price.element.iterancestors(), 3)
    boxes = (each for each in around if _is_price_box(each) or _is_price_cell(each))
    return [Spot(box) for box in boxes if read(box, None) == read(*price)][:1]


def _names_price(text: str) -> bool:
    return names_say(text, "price")


def _is_called_price(element: Element) -> bool:
    return is_named(element, "price")


def _is_price_box(element: Element) -> bool:
    return _is_called_price(element) and get_short_text(element, 120) is not None


def _is_price_cell(element: Element) -> bool:
    return element.tag == "td" and get_short_text(element, 40) is not None


def _bias(element: Element) -> float:
    """A box around the price still reads rightly on the day that it gains a struck one."""
    if not _is_called_price(element):
        return 1.2
    parent = element.getparent()
    is_boxed = parent is not None and _is_called_price(parent)
    return 0.7 if is_boxed and not is_named(element, "price_to_pay") else 0.0
