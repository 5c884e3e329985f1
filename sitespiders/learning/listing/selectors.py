"""Candidate selectors for an element, and an index that tries thousands of them quickly."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from sitespiders.learning.listing.steps import POSITION, position_step, steps_of
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, iter_lineage

CHILD, DESCENDANT = " > ", " "
_JOINT_COST = 0.3
_VAGUE_STEP = re.compile(r"(div|span|p|a|li|ul|td|tr|tbody|table|font)(:nth-child.*)?")


class Chain(NamedTuple):
    """A selector: steps from the outermost on, with joints. Only the first may be DESCENDANT."""

    steps: tuple[str, ...]
    joints: tuple[str, ...] = ()

    def __str__(self) -> str:
        return "".join(a + b for a, b in zip(self.steps, (*self.joints, ""), strict=True))

    def under(self, step: str, joint: str) -> "Chain":
        return Chain((step, *self.steps), (joint, *self.joints))


class Index:
    """The elements of some scopes (a page, or its rows) by the steps that match them."""

    def __init__(self, scopes: Sequence[Element]) -> None:
        self.scopes = scopes
        self.scope_of: dict[Element, int] = {}
        self._steps: dict[Element, dict[str, float]] = {}
        self._by_parent: dict[str, dict[Element, list[int]]] = {}
        self._matching: dict[str, list[Element]] = defaultdict(list)
        self._below: dict[str, set[Element]] = {}
        for number, scope in enumerate(scopes):
            self._add(scope, number, position_step(scope))
            # A field's rule that names its row's place would fit this page alone.
            self._steps[scope][position_step(scope)] = 100 * POSITION

    def _add(self, scope: Element, number: int, position: str) -> None:
        waiting = [(scope, position)]
        while waiting:
            element, position = waiting.pop()
            self.scope_of[element] = number
            self._steps[element] = steps_of(element) | {position: POSITION}
            for step in self._steps[element]:
                self._matching[step].append(element)
            children = [child for child in element if isinstance(child.tag, str)]
            for place, child in reversed(list(enumerate(children, 1))):
                waiting.append((child, position_step(child, place)))

    def select(self, chain: Chain) -> list[Element]:
        """What the selector matches, in page order."""
        first, *others = chain.steps
        found = self._matching[first]
        for step, joint in zip(others, chain.joints, strict=True):
            if joint == CHILD:
                found = self._children(found, step)
            else:
                below = self._descendants(first)
                found = [each for each in self._matching[step] if each in below]
        return found

    def is_vague(self, chain: Chain) -> bool:
        """Beyond its scope, does it name only positions and tags that could hold anything?"""
        scope = self._steps[self.scopes[0]]
        return all(_VAGUE_STEP.fullmatch(step) or step in scope for step in chain.steps)

    def _children(self, parents: list[Element], step: str) -> list[Element]:
        if step not in self._by_parent:
            self._by_parent[step] = defaultdict(list)
            for place, each in enumerate(self._matching[step]):
                self._by_parent[step][each.getparent()].append(place)
        by_parent = self._by_parent[step]
        places = sorted(place for each in by_parent.keys() & parents for place in by_parent[each])
        return [self._matching[step][place] for place in places]

    def _descendants(self, step: str) -> set[Element]:
        if step not in self._below:
            below = self._below[step] = set()
            for element in self._matching[step]:
                if element not in below:
                    below.update(element.iterdescendants())
        return self._below[step]

    def chains(self, element: Element, reach: int = 6) -> Iterator[tuple[Chain, float]]:
        """Selectors that match the element, with their costs. `reach` ancestors may take part."""
        own = self._best_steps(element, 8)
        for step, cost in own:
            yield Chain((step,)), cost
        line = list(iter_lineage(element, self.scopes[self.scope_of[element]]))
        for height, ancestor in enumerate(line[1 : reach + 1]):
            for outer, outer_cost in self._best_steps(ancestor, 4):
                for step, cost in own:
                    total = outer_cost + cost + _JOINT_COST
                    yield Chain((outer, step), (DESCENDANT,)), total
                    if height == 0:
                        yield Chain((outer, step), (CHILD,)), total + 0.05
        yield from self._paths(line[: reach + 1], by_position=False)
        yield from self._paths(line[: reach + 1], by_position=True)

    def _paths(self, line: list[Element], by_position: bool) -> Iterator[tuple[Chain, float]]:
        """Ever longer runs of children, for markup in which little has a name."""
        for first, cost in self._best_steps(line[0], 1)[-1 if by_position else 0 :][:1]:
            chain = Chain((first,))
            for ancestor in islice(line, 1, None):
                steps = self._best_steps(ancestor, 2)
                for step, step_cost in steps:
                    yield chain.under(step, CHILD), cost + step_cost + _JOINT_COST
                step, step_cost = steps[-1 if by_position else 0]
                chain, cost = chain.under(step, CHILD), cost + step_cost + _JOINT_COST

    def _best_steps(self, element: Element, most: int) -> list[tuple[str, float]]:
        """The cheapest steps, then the bare tag, and last the position."""
        tag, *marks, position = self._steps[element].items()
        # `div.x` is only worth trying where it says more than `.x`.
        useful = [
            (step, cost)
            for step, cost in marks
            if not step.startswith(tag[0])
            or len(self._matching[step]) < len(self._matching[step.removeprefix(tag[0])])
        ]
        return [*sorted([*sorted(useful, key=_cost)[:most], tag], key=_cost), position]


def _cost(step: tuple[str, float]) -> float:
    return step[1]


def css_for(element: Element) -> str:
    """A short selector that finds just this element in its page."""
    root = element.getroottree().getroot()
    index = Index([root])
    for chain, _ in sorted(index.chains(element, reach=12), key=lambda each: each[1]):
        if index.select(chain) == [element]:
            return str(chain)
    return CHILD.join(map(position_step, reversed(list(iter_lineage(element)))))


_page_indexes: WeakKeyDictionary[Page, Index] = WeakKeyDictionary()


def index_page(page: Page) -> Index:
    """Return the index of the whole page, which is built once."""
    if page not in _page_indexes:
        _page_indexes[page] = Index([page.root])
    return _page_indexes[page]
