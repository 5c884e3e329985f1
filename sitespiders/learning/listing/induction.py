"""From the elements that hold a field in each row to the few rules that find them."""

from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from math import inf
from typing import Any, NamedTuple

from sitespiders.extraction.rules.scopes import as_text
from sitespiders.learning.listing.selectors import Chain, Index
from sitespiders.page.elements import Element, get_classes, iter_lineage

Rule = dict[str, Any]
Reader = Callable[[Element, str | None], Hashable | None]
Values = tuple[Hashable | None, ...]

OWN_TEXT = "::text"
MAX_ALTERNATIVES = 4
MAX_SHAPES = 8
_WRAPPERS = 3


class Spot(NamedTuple):
    """Where a value stands: in an element's whole text, its OWN_TEXT, or one of its attributes."""

    element: Element
    attribute: str | None = None


@dataclass(frozen=True)
class Candidate:
    css: str
    cost: float
    values: Values


@dataclass(frozen=True)
class Goal:
    """What a field's rules should give, row by row."""

    spots: Sequence[Sequence[Spot]]
    read: Reader
    # What a value costs where another was wanted, and where none was; a right one earns 1.
    wrong: float = 1.0
    unwanted: float = 0.3
    # For each row, values that do no harm where none was wanted.
    harmless: Sequence[Container[Hashable]] = ()
    # Further elements that a rule may find without that being luck.
    also_right: Sequence[Element] = ()
    # May a rule name this element, which holds a spot and reads the same, instead of the spot?
    may_wrap: Callable[[Element], bool] = lambda element: False
    # Added to the cost of a selector that ends at this element.
    bias: Callable[[Element], float] = lambda element: 0.0
    # Added to the cost of a selector for what it says or fails to; infinity forbids it.
    surcharge: Callable[[Chain], float] = lambda chain: 0.0


def induce(index: Index, goal: Goal) -> list[Rule]:
    """Alternatives, in order, that give the most rows their wanted value and few a wrong one."""
    read = cache(goal.read)
    wanted = tuple(read(*spots[0]) if spots else None for spots in goal.spots)
    candidates = _candidates(index, goal, read, wanted)
    # One step of a selector's cost weighs as much as a small share of the rows.
    thrift = 0.02 + 0.004 * sum(value is not None for value in wanted)

    def worth(rules: list[Candidate]) -> float:
        given = _first_values(rules, len(wanted))
        earned = sum(_earning(goal, row, value, wanted[row]) for row, value in enumerate(given))
        return earned - thrift * sum(rule.cost + 1 for rule in rules)

    chosen: list[Candidate] = []
    for _ in range(2 * MAX_ALTERNATIVES):
        best = max(_variations(chosen, candidates), key=worth)
        if best == chosen:
            break
        chosen = best
    return [{"css": rule.css} for rule in chosen]


def as_written(rules: list[Rule]) -> Rule | list[Rule]:
    return rules[0] if len(rules) == 1 else rules


def _earning(goal: Goal, row: int, given: Hashable | None, wanted: Hashable | None) -> float:
    if given is None:
        return 0.0
    if wanted is None:
        return -0.01 if goal.harmless and given in goal.harmless[row] else -goal.unwanted
    return 1.0 if given == wanted else -goal.wrong


def _first_values(rules: list[Candidate], rows: int) -> Values:
    values: Values = (None,) * rows
    for rule in rules:
        values = tuple(b if a is None else a for a, b in zip(values, rule.values, strict=True))
    return values


def _variations(chosen: list[Candidate], candidates: list[Candidate]) -> Iterator[list[Candidate]]:
    """The list as it is, and with one rule taken out, put in or exchanged."""
    yield chosen
    for place in range(len(chosen) + 1):
        before, after = chosen[:place], chosen[place:]
        yield before + after[1:]
        for candidate in candidates:
            yield [*before, candidate, *after[1:]]
            if after and len(chosen) < MAX_ALTERNATIVES:
                yield [*before, candidate, *after]


def _candidates(index: Index, goal: Goal, read: Reader, wanted: Values) -> list[Candidate]:
    """The cheapest selector for each different outcome."""
    targets = [
        [each for spot in spots[:4] for each in _wrapped(spot, row, goal) if read(*each) == value]
        for row, spots, value in zip(index.scopes, goal.spots, wanted, strict=True)
    ]
    costs: dict[tuple[Chain, str | None], float] = {}
    for element, attribute in _samples(index, targets):
        bias = goal.bias(element)
        for chain, cost in index.chains(element, reach=4):
            costs.setdefault((chain, attribute), cost + bias + goal.surcharge(chain))
    aimed_at = {*goal.also_right, *(element for spots in targets for element, _ in spots)}
    cheapest: dict[Values, Candidate] = {}
    for (chain, attribute), cost in costs.items():
        values, luck = _outcome(index, chain, attribute, read, aimed_at)
        candidate = Candidate(f"{chain}{_ending(attribute)}", cost + luck, values)
        if values not in cheapest or candidate.cost < cheapest[values].cost:
            cheapest[values] = candidate
    return [each for each in cheapest.values() if each.cost < inf]


def _wrapped(spot: Spot, row: Element, goal: Goal) -> Iterator[Spot]:
    yield spot
    for wrapper in list(iter_lineage(spot.element, row))[1 : _WRAPPERS + 1]:
        if goal.may_wrap(wrapper) or as_text(wrapper) == as_text(spot.element):
            yield Spot(wrapper, spot.attribute)


def _ending(attribute: str | None) -> str:
    return f"::attr({attribute})" if attribute and attribute != OWN_TEXT else attribute or ""


def _outcome(
    index: Index, chain: Chain, attribute: str | None, read: Reader, aimed_at: set[Element]
) -> tuple[Values, float]:
    """Each row's first value, and a cost for luck: a match that wasn't meant, or one of several."""
    values: list[Hashable | None] = [None] * len(index.scopes)
    ambiguous, crowded, unmeant = set(), set(), 0
    for element in index.select(chain):
        row = index.scope_of[element]
        if element not in aimed_at:
            crowded.add(row)
        if row not in ambiguous and (value := read(element, attribute)) is not None:
            if values[row] is None:
                values[row] = value
                unmeant += element not in aimed_at
            elif values[row] != value:
                ambiguous.add(row)
    filled = sum(value is not None for value in values) or 1
    if unmeant > filled / 2:
        return tuple(values), inf
    # Another element's text may one day read as a value; it won't grow an attribute.
    crowding = 0 if attribute else 2 * len(crowded) / len(values)
    return tuple(values), crowding + (2 * len(ambiguous) + 6 * unmeant) / filled


def _samples(index: Index, targets: list[list[Spot]]) -> Iterator[Spot]:
    """The spots of one row of each common shape."""
    by_shape: dict[Hashable, list[list[Spot]]] = {}
    for row, spots in zip(index.scopes, targets, strict=True):
        if spots:
            by_shape.setdefault(_shape(spots[0], row), []).append(spots)
    for spots, *_ in sorted(by_shape.values(), key=len, reverse=True)[:MAX_SHAPES]:
        yield from spots


def _shape(spot: Spot, row: Element) -> Hashable:
    line = list(iter_lineage(spot.element, row))[:-1]
    return spot.attribute, *((each.tag, *get_classes(each), *each.keys()) for each in line[:4])
