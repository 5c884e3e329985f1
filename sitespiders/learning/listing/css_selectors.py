"""The CSS selectors that could name an element, and an index that tries thousands quickly.

A step is a simple selector, such as `span.price`. Each has a cost: the higher, the sooner a change
to the shop will break it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple
from weakref import WeakKeyDictionary

from sitespiders.page.class_names import compile_kinds, is_test_hook, names_say, split_name
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, get_classes, iter_lineage

COSTS = {
    # A class, an id or another name
    "name of a topic": 1.0,
    "name of a topic and of looks": 1.4,
    "other name": 1.5,
    "name of looks, or a very short one": 3.1,
    "name of a state": 3.6,
    "generated name": 4.0,
    "random or odd class": 5.0,
    # Added to that
    "each letter of the name": 0.005,
    "in a test hook": -0.3,
    "with its tag": 0.1,
    "as a data attribute": 0.45,
    "only the start of a class": 0.6,
    "only the end of an id": 0.8,
    "only the start of an id": 1.2,
    # Steps without a name
    "tag with a meaning": 1.6,
    "has a title or an address": 2.8,
    "other tag": 3.0,
    "role, type or label": 3.2,
    "inline style": 5.0,
    "position": 6.0,
    # A field's rule that names its row's place would fit this page alone.
    "position of the row": 600.0,
    # Joining two steps
    "combinator": 0.3,
    "child in place of descendant": 0.05,
}
POSITION_COST = COSTS["position"]
CHILD, DESCENDANT = " > ", " "

# How many of its cheapest steps are tried for an element, for an ancestor, and along a path.
MAX_OWN_STEPS = 8
MAX_ANCESTOR_STEPS = 4
MAX_PATH_STEPS = 2
# How many ancestors may take part in a selector.
USUAL_REACH = 4
WIDEST_REACH = 12

MAX_VALUE_LENGTH = 60
MIN_NAME_LENGTH = 3
# The lasting start of a class, and the hash after it.
MIN_STEM_LENGTH = 6
MIN_HASH_LENGTH = 5
# The lengths at which a run of letters may be random, and below which a word is a fragment.
RANDOM_LENGTHS = range(4, 9)
MIN_WORD_LENGTH = 3

_IDENTIFIER = re.compile(r"-?[A-Za-z_][\w-]*", re.ASCII)
_QUOTABLE = re.compile(rf"[^\"\\\s][^\"\\\n\r\f]{{0,{MAX_VALUE_LENGTH - 1}}}")
_MEANINGFUL_TAG = re.compile(r"h[1-6]|a|img|del|s|strike|ins|article|main|\w+-.+")
_VAGUE_STEP = re.compile(r"(div|span|p|a|li|ul|td|tr|tbody|table|font)(:nth-child.*)?")
# Utility classes with a size, such as mt-2 and span12.
_SIZE_CLASS = re.compile(r"(^|[-_])(span|[mp][trblxy]?-?|[whz]-)\d+($|[-_])")
# CSS-in-JS libraries put a run of random letters beside their own marker class.
_STYLED_MARKER = re.compile(r"(^|[ -])sc-\w|__[A-Z]\w+-[a-z\d]{5,8}-\d")
_STYLED_RANDOM = re.compile("[A-Za-z]{5,7}")
_STYLED_STEM = re.compile(r"(.{6,}?-)sc-\w+|(\w+__[A-Z]\w+-)[a-z\d]{5,8}-\d+$")
_DIGITS_AMONG_LETTERS = re.compile(r"\d{3}|\d[A-Za-z].*\d|[A-Za-z]\d+[A-Za-z]|^\d+[A-Za-z]{3}")
_ODD_CAPITALS = re.compile(r"[a-z][A-Z]{2}|[A-Z]{3}[a-z]")
_NO_VOWELS = re.compile("[^aeiouy]{5}|^[^aeiouy]{4}$")

Costed = tuple[str, float]


class Chain(NamedTuple):
    """A selector: steps from the outermost on. Only the first combinator may be DESCENDANT."""

    steps: tuple[str, ...]
    combinators: tuple[str, ...] = ()

    def __str__(self) -> str:
        pairs = zip(self.steps, (*self.combinators, ""), strict=True)
        return "".join(step + combinator for step, combinator in pairs)

    def put_under(self, step: str) -> "Chain":
        return Chain((step, *self.steps), (CHILD, *self.combinators))


class SelectorIndex:
    """The elements of some scopes (a page, or its rows) by the steps that match them."""

    def __init__(self, scopes: Sequence[Element]) -> None:
        self.scopes = scopes
        self.scope_number: dict[Element, int] = {}
        self._steps: dict[Element, dict[str, float]] = {}
        self._matching: dict[str, list[Element]] = defaultdict(list)
        self._by_parent: dict[str, dict[Element, list[int]]] = {}
        self._below: dict[str, set[Element]] = {}
        parents = {scope.getparent() for scope in scopes} - {None}
        positions = dict(pair for parent in parents for pair in _list_child_positions(parent))
        for number, scope in enumerate(scopes):
            position = positions.get(scope) or _get_position_step(scope)
            self._add(scope, number, position)
            self._steps[scope][position] = COSTS["position of the row"]

    def select(self, chain: Chain) -> list[Element]:
        """Return what the selector matches, in page order."""
        first, *others = chain.steps
        found = self._matching[first]
        for step, combinator in zip(others, chain.combinators, strict=True):
            if combinator == CHILD:
                found = self._select_children(found, step)
            else:
                below = self._find_descendants(first)
                found = [element for element in self._matching[step] if element in below]
        return found

    def is_vague(self, chain: Chain) -> bool:
        """Tell whether it names only its scope, positions, and tags that could hold anything."""
        scope = self._steps[self.scopes[0]]
        return all(_VAGUE_STEP.fullmatch(step) or step in scope for step in chain.steps)

    def list_chains(self, element: Element, reach: int = USUAL_REACH) -> list[tuple[Chain, float]]:
        """Return selectors that match the element, with their costs."""
        own = self._list_best_steps(element, MAX_OWN_STEPS)
        chains = [(Chain((step,)), cost) for step, cost in own]
        lineage = list(iter_lineage(element, self.scopes[self.scope_number[element]]))[: reach + 1]
        for ancestor in lineage[1:]:
            for outer, outer_cost in self._list_best_steps(ancestor, MAX_ANCESTOR_STEPS):
                for step, cost in own:
                    total = outer_cost + cost + COSTS["combinator"]
                    chains.append((Chain((outer, step), (DESCENDANT,)), total))
                    if ancestor is lineage[1]:
                        total += COSTS["child in place of descendant"]
                        chains.append((Chain((outer, step), (CHILD,)), total))
        chains += self._iter_paths(lineage, by_position=False)
        chains += self._iter_paths(lineage, by_position=True)
        return chains

    def _add(self, scope: Element, number: int, position: str) -> None:
        waiting = [(scope, position)]
        while waiting:
            element, position = waiting.pop()
            self.scope_number[element] = number
            self._steps[element] = list_steps(element) | {position: POSITION_COST}
            for step in self._steps[element]:
                self._matching[step].append(element)
            waiting += reversed(_list_child_positions(element))

    def _select_children(self, parents: list[Element], step: str) -> list[Element]:
        matching = self._matching[step]
        if step not in self._by_parent:
            self._by_parent[step] = defaultdict(list)
            for place, element in enumerate(matching):
                self._by_parent[step][element.getparent()].append(place)
        by_parent = self._by_parent[step]
        places = (place for parent in by_parent.keys() & parents for place in by_parent[parent])
        return [matching[place] for place in sorted(places)]

    def _find_descendants(self, step: str) -> set[Element]:
        if step not in self._below:
            below = self._below[step] = set()
            for element in self._matching[step]:
                if element not in below:
                    below.update(element.iterdescendants())
        return self._below[step]

    def _iter_paths(
        self, lineage: list[Element], by_position: bool
    ) -> Iterator[tuple[Chain, float]]:
        """Yield ever longer runs of children, for markup in which little has a name."""
        taken = -1 if by_position else 0
        first, cost = self._list_best_steps(lineage[0], 1)[taken]
        chain = Chain((first,))
        for ancestor in lineage[1:]:
            steps = self._list_best_steps(ancestor, MAX_PATH_STEPS)
            for step, step_cost in steps:
                yield chain.put_under(step), cost + step_cost + COSTS["combinator"]
            step, step_cost = steps[taken]
            chain, cost = chain.put_under(step), cost + step_cost + COSTS["combinator"]

    def _list_best_steps(self, element: Element, most: int) -> list[Costed]:
        """Return the cheapest steps and the bare tag, by cost, and last the position."""
        tag, *named, position = self._steps[element].items()
        # `div.x` is only worth trying where it says more than `.x`.
        useful = [
            (step, cost)
            for step, cost in named
            if not step.startswith(tag[0])
            or len(self._matching[step]) < len(self._matching[step.removeprefix(tag[0])])
        ]
        cheapest = sorted(useful, key=itemgetter(1))[:most]
        return [*sorted([*cheapest, tag], key=itemgetter(1)), position]


_page_indexes: WeakKeyDictionary[Page, SelectorIndex] = WeakKeyDictionary()


def index_page(page: Page) -> SelectorIndex:
    """Return the index of the whole page, which is built once."""
    if page not in _page_indexes:
        _page_indexes[page] = SelectorIndex([page.root])
    return _page_indexes[page]


def find_unique_css(element: Element) -> str:
    """Return a short selector that finds just this element in its page."""
    index = SelectorIndex([element.getroottree().getroot()])
    for chain, _ in sorted(index.list_chains(element, WIDEST_REACH), key=itemgetter(1)):
        if index.select(chain) == [element]:
            return str(chain)
    return CHILD.join(map(_get_position_step, reversed(list(iter_lineage(element)))))


# The steps of one element


def list_steps(element: Element) -> dict[str, float]:
    """Return the simple selectors that match the element, with their costs."""
    tag = _escape_tag(element)
    steps = {tag: COSTS["tag with a meaning" if _MEANINGFUL_TAG.fullmatch(tag) else "other tag"]}
    for step, cost in _iter_named_steps(element):
        steps[step] = cost
        steps[tag + step] = cost + COSTS["with its tag"]
    return steps


def _list_child_positions(parent: Element) -> list[tuple[Element, str]]:
    children = enumerate(parent.iterchildren("*"), 1)
    return [(child, f"{_escape_tag(child)}:nth-child({place})") for place, child in children]


def _get_position_step(element: Element) -> str:
    place = 1 + len(list(element.itersiblings("*", preceding=True)))
    return f"{_escape_tag(element)}:nth-child({place})"


def _escape_tag(element: Element) -> str:
    return str(element.tag if element.tag.isalnum() else re.sub(r"([^\w-])", r"\\\1", element.tag))


def _iter_named_steps(element: Element) -> Iterator[Costed]:
    is_styled = _STYLED_MARKER.search(element.get("class", ""))
    for name in get_classes(element):
        if is_styled and _STYLED_RANDOM.fullmatch(name) and not compile_kinds("topic").search(name):
            yield f".{name}", COSTS["random or odd class"]
        else:
            yield from _list_class_steps(name)
    for attribute, value in element.items():
        yield from _list_attribute_steps(attribute, value[: MAX_VALUE_LENGTH + 1])


@lru_cache(maxsize=8192)
def _list_class_steps(name: str) -> list[Costed]:
    if not _IDENTIFIER.fullmatch(name):
        is_usable = _QUOTABLE.fullmatch(name)
        return [(f'[class~="{name}"]', COSTS["random or odd class"])] if is_usable else []
    steps = [(f".{name}", _cost_name(name))]
    if stem := _find_stem(name):
        steps.append((f'[class*="{stem}"]', _cost_name(stem) + COSTS["only the start of a class"]))
    return steps


@lru_cache(maxsize=8192)
def _list_attribute_steps(attribute: str, value: str) -> list[Costed]:
    if attribute == "id":
        return _list_id_steps(value)
    if not _IDENTIFIER.fullmatch(attribute):
        return []
    steps = []
    if _QUOTABLE.fullmatch(value) and (cost := _cost_value(attribute, value)):
        steps.append((f'[{attribute}="{value}"]', cost))
    if attribute.startswith("data-") and not is_test_hook(attribute):
        steps.append((f"[{attribute}]", _cost_name(attribute) + COSTS["as a data attribute"]))
    elif attribute in ("title", "href"):
        steps.append((f"[{attribute}]", COSTS["has a title or an address"]))
    return steps


def _cost_value(attribute: str, value: str) -> float | None:
    """Return the cost of asking for this value of the attribute, or None if that is no use."""
    if is_test_hook(attribute) or attribute == "itemtype":
        if re.search(r"\d", value):
            return COSTS["generated name"]
        return _cost_name(value) + COSTS["in a test hook"]
    if attribute in ("role", "name", "type", "aria-label", "rel"):
        return COSTS["role, type or label"]
    return (
        COSTS["inline style"] if attribute in ("style", "color") and "url(" not in value else None
    )


def _list_id_steps(value: str) -> list[Costed]:
    if not _IDENTIFIER.fullmatch(value):
        return []
    if not re.search(r"\d", value):
        return [(f"#{value}", _cost_name(value))]
    whole = (f"#{value}", POSITION_COST)
    if end := re.search(r"\d(_[A-Za-z]{4,})$", value):
        return [(f'[id$="{end[1]}"]', _cost_name(end[1]) + COSTS["only the end of an id"]), whole]
    if start := re.match(r"([A-Za-z_-]{3,}[_-])\w*\d", value):
        cost = _cost_name(start[1]) + COSTS["only the start of an id"]
        return [(f'[id^="{start[1]}"]', cost), whole]
    return [whole]


def _cost_name(name: str) -> float:
    return COSTS[_classify_name(name)] + COSTS["each letter of the name"] * len(name)


def _classify_name(name: str) -> str:
    if is_generated(name):
        return "generated name"
    if names_say(name, "state"):
        return "name of a state"
    # Not split at capitals: utility classes have none, and `priceText` is no matter of looks.
    is_of_looks = compile_kinds("looks").search(name.replace("_", "-")) or _SIZE_CLASS.search(name)
    if names_say(name, "topic"):
        return "name of a topic and of looks" if is_of_looks else "name of a topic"
    is_weak = is_of_looks or len(name) < MIN_NAME_LENGTH
    return "name of looks, or a very short one" if is_weak else "other name"


# Generated names


def is_brittle(css: str) -> bool:
    return "nth-child" in css or any(map(is_generated, re.findall(r"[.#]([\w-]+)", css)))


def is_generated(name: str) -> bool:
    """Tell whether the name looks generated, so that the next build of the shop will change it."""
    return any(map(_looks_random, re.split(r"[-_\W]+", name))) or name.startswith(("css-", "sc-"))


def _looks_random(part: str) -> bool:
    if _DIGITS_AMONG_LETTERS.search(part):
        return True
    if len(part) < RANDOM_LENGTHS.start or names_say(part, "topic"):
        return False
    words = split_name(part).split()
    is_choppy = len(words) > 1 and min(map(len, words)) < MIN_WORD_LENGTH
    if len(part) in RANDOM_LENGTHS and (is_choppy or _ODD_CAPITALS.search(part)):
        return True
    return any(map(_NO_VOWELS.search, words))


def _find_stem(name: str) -> str | None:
    """Find the lasting start of a class that a bundler ends with a hash: `Card_price__x7Yq2`."""
    if styled := _STYLED_STEM.match(name):
        return styled[1] or styled[2]
    for joint in re.finditer(r"(?<=[a-z]{3})(_+|-+)", name):
        stem, rest = name[: joint.end()], name[joint.end() :]
        if len(stem) >= MIN_STEM_LENGTH and not is_generated(stem) and _is_hash(rest):
            return stem
    return None


def _is_hash(text: str) -> bool:
    has_more_words = re.search(r"__|--|^[a-z]{3,}[A-Z_-]", text)
    return len(text) >= MIN_HASH_LENGTH and not has_more_words and is_generated(text)
