"""Finds the few rules that select given elements: a field's in each row, or the rows themselves."""

import re
from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from math import inf
from operator import itemgetter
from typing import Any, NamedTuple

from sitespiders.description.selectors import compile_css
from sitespiders.learning.confidence import Doubt
from sitespiders.learning.listing.css_selectors import (
    POSITION_COST,
    Chain,
    SelectorIndex,
    index_page,
    list_steps,
)
from sitespiders.learning.listing.row_stock import parse_stock_class
from sitespiders.page.class_names import names_say
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, find_common_ancestor, get_classes, iter_lineage
from sitespiders.page.shown_text import get_text

# A rule as a description writes it.
RawRule = dict[str, Any]
Reader = Callable[[Element, str | None], Hashable | None]
Values = tuple[Hashable | None, ...]

OWN_TEXT = "::text"

# A row that a field's rules read rightly earns 1. These are taken off that.
FIELD_PENALTIES = {
    "a harmless value where none is wanted": 0.01,
    "each unit of the selectors' cost": 0.02,
    "the same again for each row with a value": 0.004,
}
# Added to the cost of a field's selector, in full where it holds for every row.
FIELD_COSTS = {
    "one more alternative": 1.0,
    "also finds other elements": 2.0,
    "finds several values": 2.0,
    "is right by luck": 6.0,
    "names one view of the list": 1.5,
}
MAX_ALTERNATIVES = 4
MAX_LOCATIONS_A_ROW = 4
MAX_WRAPPERS = 3
# Selectors are taken from one row of each shape: of each kind of markup around the value.
MAX_SHAPES = 8
SHAPE_DEPTH = 4

# A card that ROWS finds earns 1. These are taken off that.
ROWS_PENALTIES = {
    "a card found twice": 1.0,
    "an element that is no card": 0.3,
    "the same again if it has a price": 0.7,
    # It would be read as one more row, with the first card's values.
    "the same again if it holds cards": 3.0,
    "each unit of the selector's cost": 0.03,
    "the same again for each card": 0.004,
}
ROWS_COSTS = {
    # The outermost is safest: another page's cards may hold more than these do.
    "each level inside the card": 0.05,
    "a bare tag": 2.0,
    "asks for a part": 2.0,
    # A price's markup differs in sale rows, which this page may lack.
    "that part is a price": 3.0,
    "one more selector after a comma": 2.0,
    # The shop, or its visitor, may switch between a grid and a list.
    "names a card of one view": 3.5,
    "names a container of one view": 2.0,
    "may name one view, as products-list does": 1.0,
    "names the stock, which other rows won't share": 6.0,
    "finds products on a page without results": 10.0,
}
MAX_ROWS_SELECTORS = 3
MAX_CHAINS_TRIED = 1500
MAX_CHAINS_NARROWED = 30
MAX_CARD_SHAPES = 4
MAX_LEVELS_IN_CARD = 6
ROWS_REACH = 10

# A class or an id that a combinator follows.
_CONTAINER = re.compile(r"[.#][\w-]+(?= )")
_OTHER_VIEW = {"grid": "list", "list": "grid", "Grid": "List", "List": "Grid"}


class Location(NamedTuple):
    """Where a value stands: in an element's whole text, its OWN_TEXT, or one of its attributes."""

    element: Element
    attribute: str | None = None


class Penalties(NamedTuple):
    """What a value costs where another was wanted, and where none was. A right one earns 1."""

    wrong: float = 1.0
    unwanted: float = 0.3


@dataclass(frozen=True)
class FieldGoal:
    """What a field's rules should give, row by row."""

    locations: Sequence[Sequence[Location]]
    read: Reader
    penalties: Penalties = field(default_factory=Penalties)
    # For each row, values that do no harm where none was wanted.
    harmless: Sequence[Container[Hashable]] = ()
    # Further elements that a rule may find without that being luck.
    also_right: Sequence[Element] = ()
    # May a rule name this element, which holds a location and reads the same, in its place?
    may_wrap: Callable[[Element], bool] = lambda element: False
    # Added to the cost of a selector that ends at this element.
    element_cost: Callable[[Element], float] = lambda element: 0.0
    # Added to the cost of a selector for what it says or fails to; infinity forbids it.
    chain_cost: Callable[[Chain], float] = lambda chain: 0.0


@dataclass(frozen=True)
class DraftPolicy:
    """What the learners of HTML and of JSON both give."""

    rules: dict[str, Any]
    doubts: list[Doubt]
    next_rules: list[RawRule] = field(default_factory=list)

    @classmethod
    def build(
        cls,
        rows: list[RawRule],
        fields: dict[str, list[RawRule]],
        doubts: list[Doubt],
        next_rules: Sequence[RawRule] = (),
    ) -> "DraftPolicy":
        written = {name: unwrap_single(rules) for name, rules in fields.items() if rules}
        return cls({"ROWS": unwrap_single(rows)} | written, doubts, list(next_rules))


def unwrap_single(rules: list[RawRule]) -> RawRule | list[RawRule]:
    """Return alternatives as a person would write them: a lone one without its list."""
    return rules[0] if len(rules) == 1 else rules


# The rules of a field


@dataclass(frozen=True)
class _FieldSelector:
    css: str
    cost: float
    values: Values


def induce_field_rules(index: SelectorIndex, goal: FieldGoal) -> list[RawRule]:
    """Return alternatives, in order, that give the most rows their value and few a wrong one."""
    read = cache(goal.read)
    wanted = tuple(read(*own[0]) if own else None for own in goal.locations)
    selectors = _list_field_selectors(index, goal, read, wanted)
    filled = sum(value is not None for value in wanted)
    cost_weight = (
        FIELD_PENALTIES["each unit of the selectors' cost"]
        + FIELD_PENALTIES["the same again for each row with a value"] * filled
    )

    def rate(rules: list[_FieldSelector]) -> float:
        given = _merge_values(rules, len(wanted))
        earned = sum(_rate_value(goal, row, value, wanted[row]) for row, value in enumerate(given))
        cost = sum(rule.cost + FIELD_COSTS["one more alternative"] for rule in rules)
        return earned - cost_weight * cost

    chosen: list[_FieldSelector] = []
    for _ in range(2 * MAX_ALTERNATIVES):
        best = max(_iter_variations(chosen, selectors), key=rate)
        if best == chosen:
            break
        chosen = best
    return [{"css": rule.css} for rule in chosen]


def _rate_value(
    goal: FieldGoal, row: int, given: Hashable | None, wanted: Hashable | None
) -> float:
    if given is None:
        return 0.0
    if wanted is not None:
        return 1.0 if given == wanted else -goal.penalties.wrong
    if goal.harmless and given in goal.harmless[row]:
        return -FIELD_PENALTIES["a harmless value where none is wanted"]
    return -goal.penalties.unwanted


def _merge_values(rules: list[_FieldSelector], row_count: int) -> Values:
    """Return each row's value from the first of the alternatives that gives one."""
    values: Values = (None,) * row_count
    for rule in rules:
        pairs = zip(values, rule.values, strict=True)
        values = tuple(later if first is None else first for first, later in pairs)
    return values


def _iter_variations(
    chosen: list[_FieldSelector], selectors: list[_FieldSelector]
) -> Iterator[list[_FieldSelector]]:
    """Yield the list as it is, and with one rule taken out, put in or exchanged."""
    yield chosen
    for place in range(len(chosen) + 1):
        before, after = chosen[:place], chosen[place:]
        yield before + after[1:]
        for selector in selectors:
            yield [*before, selector, *after[1:]]
            if after and len(chosen) < MAX_ALTERNATIVES:
                yield [*before, selector, *after]


def _list_field_selectors(
    index: SelectorIndex, goal: FieldGoal, read: Reader, wanted: Values
) -> list[_FieldSelector]:
    """Return the cheapest selector for each different set of values."""
    targets = [
        [
            target
            for location in own[:MAX_LOCATIONS_A_ROW]
            for target in _iter_with_wrappers(location, row, goal)
            if read(*target) == value
        ]
        for row, own, value in zip(index.scopes, goal.locations, wanted, strict=True)
    ]
    costs: dict[tuple[Chain, str | None], float] = {}
    for element, attribute in _sample_targets(index, targets):
        element_cost = goal.element_cost(element)
        for chain, cost in index.list_chains(element):
            if (chain, attribute) not in costs:
                if any(names_say(step, "one_view") for step in chain.steps):
                    cost += FIELD_COSTS["names one view of the list"]
                costs[chain, attribute] = cost + element_cost + goal.chain_cost(chain)
    meant = {*goal.also_right, *(element for own in targets for element, _ in own)}
    cheapest: dict[Values, _FieldSelector] = {}
    for (chain, attribute), cost in costs.items():
        values, luck = _try_chain(index, chain, attribute, read, meant)
        if values not in cheapest or cost + luck < cheapest[values].cost:
            css = f"{chain}{_write_pseudo_element(attribute)}"
            cheapest[values] = _FieldSelector(css, cost + luck, values)
    return [selector for selector in cheapest.values() if selector.cost < inf]


def _iter_with_wrappers(location: Location, row: Element, goal: FieldGoal) -> Iterator[Location]:
    yield location
    text = get_text(location.element)
    for wrapper in islice(iter_lineage(location.element, row), 1, MAX_WRAPPERS + 1):
        if goal.may_wrap(wrapper) or get_text(wrapper) == text:
            yield Location(wrapper, location.attribute)


def _write_pseudo_element(attribute: str | None) -> str:
    return f"::attr({attribute})" if attribute and attribute != OWN_TEXT else attribute or ""


def _try_chain(
    index: SelectorIndex, chain: Chain, attribute: str | None, read: Reader, meant: set[Element]
) -> tuple[Values, float]:
    """Return each row's first value, and a cost for matches that weren't meant."""
    values: list[Hashable | None] = [None] * len(index.scopes)
    ambiguous, crowded, lucky = set(), set(), 0
    for element in index.select(chain):
        row = index.scope_number[element]
        if element not in meant:
            crowded.add(row)
        if row not in ambiguous and (value := read(element, attribute)) is not None:
            if values[row] is None:
                values[row] = value
                lucky += element not in meant
            elif values[row] != value:
                ambiguous.add(row)
    filled = sum(value is not None for value in values) or 1
    if lucky > filled / 2:
        return tuple(values), inf
    cost = FIELD_COSTS["finds several values"] * len(ambiguous)
    cost = (cost + FIELD_COSTS["is right by luck"] * lucky) / filled
    # Another element's text may one day read as a value; it won't grow an attribute.
    if not attribute:
        cost += FIELD_COSTS["also finds other elements"] * len(crowded) / len(values)
    return tuple(values), cost


def _sample_targets(index: SelectorIndex, targets: list[list[Location]]) -> Iterator[Location]:
    """Yield the locations of one row of each common shape."""
    by_shape: dict[Hashable, list[list[Location]]] = {}
    for row, own in zip(index.scopes, targets, strict=True):
        if own:
            by_shape.setdefault(_get_shape(own[0], row), []).append(own)
    for rows in sorted(by_shape.values(), key=len, reverse=True)[:MAX_SHAPES]:
        yield from rows[0]


def _get_shape(location: Location, row: Element) -> Hashable:
    boxes = list(iter_lineage(location.element, row))[:-1][:SHAPE_DEPTH]
    return location.attribute, *((box.tag, *get_classes(box), *box.keys()) for box in boxes)


# The rule for ROWS


@dataclass(frozen=True)
class RowsSelector:
    css: str
    cost: float
    elements: frozenset[Element]


def induce_rows_selector(
    page: Page,
    cards: Sequence[Element],
    parts: Sequence[Sequence[Element]],
    empty_page: Page | None = None,
) -> RowsSelector:
    """Return a selector that finds each card once, and nothing else.

    `parts` are the elements that each card's row must hold: its name, its price and so on.
    On `empty_page`, it should find no product.
    """
    # For each card, the elements that could be its row, from the innermost out.
    levels = [
        list(iter_lineage(find_common_ancestor(needed or [card]), card))
        for card, needed in zip(cards, parts, strict=True)
    ]
    rater = _RowsRater(page, levels)
    plain = _list_plain_selectors(index_page(page), levels, empty_page)
    selectors = sorted(plain, key=rater.rate, reverse=True)
    widest = sorted(selectors, key=lambda selector: (-rater.count_cards(selector), selector.cost))
    selectors += _iter_narrowed(page, widest[:MAX_CHAINS_NARROWED], max(parts, key=len))
    best = max(selectors, key=rater.rate)
    if rater.count_cards(best) < len(cards):
        for _ in range(MAX_ROWS_SELECTORS - 1):
            best = max((best, *(_join(best, other) for other in selectors)), key=rater.rate)
    return best


class _RowsRater:
    def __init__(self, page: Page, levels: list[list[Element]]) -> None:
        self._priced = page.priced_elements
        self._card_number = {box: number for number, own in enumerate(levels) for box in own}
        self._around_cards = {box for own in levels for box in own[-1].iterancestors()}
        self._cost_weight = ROWS_PENALTIES["each unit of the selector's cost"]
        self._cost_weight += ROWS_PENALTIES["the same again for each card"] * len(levels)

    def count_cards(self, selector: RowsSelector) -> int:
        return len(set(map(self._card_number.get, selector.elements)) - {None})

    def rate(self, selector: RowsSelector) -> float:
        found, strays = self.count_cards(selector), selector.elements.difference(self._card_number)
        faults = {
            "a card found twice": len(selector.elements) - len(strays) - found,
            "an element that is no card": len(strays),
            "the same again if it has a price": len(strays & self._priced),
            "the same again if it holds cards": len(strays & self._around_cards),
        }
        penalty = sum(ROWS_PENALTIES[fault] * count for fault, count in faults.items())
        return found - penalty - self._cost_weight * selector.cost


def _list_plain_selectors(
    index: SelectorIndex, levels: list[list[Element]], empty_page: Page | None
) -> list[RowsSelector]:
    """Return the cheapest selector for each different set of elements."""
    costs: dict[Chain, float] = {}
    by_shape = {(len(own), own[-1].get("class"), own[0].get("class")): own for own in levels}
    shapes = list(by_shape.values())
    for own in (levels[0], *shapes[:: len(shapes) // MAX_CARD_SHAPES + 1]):
        for depth, element in enumerate(own[::-1][:MAX_LEVELS_IN_CARD]):
            for chain, cost in index.list_chains(element, ROWS_REACH):
                if chain not in costs:
                    cost += ROWS_COSTS["each level inside the card"] * depth
                    costs[chain] = cost + _cost_as_rows(chain, empty_page)
    ranked = sorted(costs.items(), key=itemgetter(1))
    # Long paths cost the most, but in bare tables they are all there is.
    paths = [(chain, cost) for chain, cost in ranked[MAX_CHAINS_TRIED:] if chain.combinators[1:]]
    cheapest: dict[frozenset[Element], RowsSelector] = {}
    for chain, cost in ranked[:MAX_CHAINS_TRIED] + paths:
        elements = frozenset(index.select(chain))
        cheapest.setdefault(elements, RowsSelector(str(chain), cost, elements))
    return list(cheapest.values())


def _cost_as_rows(chain: Chain, empty_page: Page | None) -> float:
    classes = (step.partition(".")[2] for step in chain.steps)
    evidence = {
        "a bare tag": str(chain).isalnum(),
        "names a card of one view": names_say(chain.steps[-1], "one_view"),
        "names a container of one view": any(
            names_say(step, "one_view") for step in chain.steps[:-1]
        ),
        "may name one view, as products-list does": any(
            names_say(step, "maybe_one_view") for step in chain.steps
        ),
        "names the stock, which other rows won't share": any(map(parse_stock_class, classes)),
        "finds products on a page without results": empty_page is not None
        and not empty_page.priced_elements.isdisjoint(index_page(empty_page).select(chain)),
    }
    return sum(ROWS_COSTS[sign] * holds for sign, holds in evidence.items())


def write_rows_rules(css: str, empty_page: Page | None) -> list[RawRule]:
    """Return the rule for `css`. If it needs a container of one view, add that for the other."""

    def switch_view(container: re.Match[str]) -> str:
        if not names_say(container[0], "one_view", "maybe_one_view"):
            return container[0]
        return re.sub("|".join(_OTHER_VIEW), lambda word: _OTHER_VIEW[word[0]], container[0])

    other = _CONTAINER.sub(switch_view, css)
    is_useful = other != css and not (empty_page and compile_css(other)(empty_page.root))
    return [{"css": css}, {"css": other}] if is_useful else [{"css": css}]


def _iter_narrowed(
    page: Page, selectors: list[RowsSelector], parts: Sequence[Element]
) -> Iterator[RowsSelector]:
    """Yield selectors that ask for a part as well, which leaves out headers and spacers."""
    steps = {step: cost for part in parts for step, cost in list_steps(part).items()}
    prices = page.priced_elements.intersection(parts)
    price_steps = {step for part in prices for step in list_steps(part)}
    for step, cost in steps.items():
        if cost >= POSITION_COST:
            continue
        cost += ROWS_COSTS["asks for a part"]
        cost += ROWS_COSTS["that part is a price"] * (step in price_steps)
        matches = index_page(page).select(Chain((step,)))
        holders = {box for match in matches for box in match.iterancestors()}
        for wide in selectors:
            yield RowsSelector(f"{wide.css}:has({step})", wide.cost + cost, wide.elements & holders)


def _join(one: RowsSelector, other: RowsSelector) -> RowsSelector:
    cost = one.cost + other.cost + ROWS_COSTS["one more selector after a comma"]
    return RowsSelector(f"{one.css}, {other.css}", cost, one.elements | other.elements)
