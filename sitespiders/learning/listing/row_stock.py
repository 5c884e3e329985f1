"""Finds where a row says whether its product can be had: in a notice, or in its own class."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from sitespiders.extraction.availability import parse_availability, stock_wording
from sitespiders.learning.listing.hints import compact_text
from sitespiders.page.class_names import compile_kinds, get_whole_classes, is_named, split_name
from sitespiders.page.elements import (
    Element,
    Slot,
    get_classes,
    get_slot,
    iter_content,
    iter_lineage,
)
from sitespiders.page.shown_text import get_own_text, get_short_text
from sitespiders.page.visibility import is_hidden

MAX_NOTICE_LENGTH = 40
# A "sold out" that so many of the rows have is a template's, which a style sheet hides.
TEMPLATE_SHARE = 0.9

_WORD_START = re.compile(r"^|(?<=[-_])(?![-_])|(?<=[a-z])(?=[A-Z])")


class StockClass(NamedTuple):
    """A class such as `product--sold-out`, taken apart."""

    prefix: str
    state: str

    @property
    def is_in_stock(self) -> bool:
        return parse_availability(self.state) == "InStock"


def find_stock_notices(rows: Sequence[Element], names: list[str]) -> list[Element | None]:
    """Return each row's notice, if some rows are sold out or the shop has a place for stock."""
    notices = [_read_notices(row, name) for row, name in zip(rows, names, strict=True)]
    states_at: dict[Slot, list[str]] = defaultdict(list)
    for row, own in zip(rows, notices, strict=True):
        for element, state in own.items():
            states_at[get_slot(element, row)].append(state)
    kinds_at = {slot: set(states) for slot, states in states_at.items()}

    def is_informative(element: Element, row: Element) -> bool:
        slot = get_slot(element, row)
        share = len(states_at[slot]) / len(rows)
        if kinds_at[slot] == {"InStock"}:
            return is_named(element, "stock") and share >= 1 / 2
        return len(kinds_at[slot]) > 1 or share < TEMPLATE_SHARE

    chosen = []
    for row, own in zip(rows, notices, strict=True):
        informative = [element for element in own if is_informative(element, row)]
        chosen.append(min(informative, key=lambda notice: own[notice] == "InStock", default=None))
    return chosen


def _read_notices(row: Element, name: str) -> dict[Element, str]:
    states = {}
    for element in filter(get_own_text, iter_content(row)):
        text = get_short_text(element, MAX_NOTICE_LENGTH)
        if not text or compact_text(text.rstrip(".…")) in compact_text(name):
            continue
        state = parse_availability(text) if stock_wording(text) else None
        if state and not any(map(is_hidden, iter_lineage(element, row))):
            states[element] = state
    return states


# A class on the row itself


@lru_cache(maxsize=4096)
def parse_stock_class(name: str) -> StockClass | None:
    """Read a class that states the product's stock, unlike `product_tag-sold-out`."""
    for start in _WORD_START.finditer(name):
        prefix, state = name[: start.start()], name[start.start() :]
        is_of_row = all(map(compile_kinds("row").fullmatch, split_name(prefix).split()))
        if (is_of_row or prefix.endswith("--")) and _is_stock_state(state):
            return StockClass(prefix, state)
    return None


def find_stock_class_holder(row: Element, core: Element) -> Element | None:
    """Find the box with a stock class, from the `core` around name, link and price outwards."""
    boxes = iter_lineage(core, row)
    return next((box for box in boxes if any(map(parse_stock_class, get_classes(box)))), None)


def write_stock_class_rules(
    rows: Sequence[Element], holders: Sequence[Element | None]
) -> list[dict[str, Any]]:
    """Return a rule for the classes that deny stock, then one for those that affirm it.

    Both also know the usual states that this page doesn't show.
    """
    found = {holder: row for row, holder in zip(rows, holders, strict=True) if holder is not None}
    if not found:
        return []
    [(xpath, _)] = Counter(map(_write_class_xpath, found, found.values())).most_common(1)
    names = (name for holder in found for name in get_classes(holder))
    classes = set(filter(None, map(parse_stock_class, names)))
    prefix = _write_choice(re.escape(stock_class.prefix) for stock_class in classes)
    rules = []
    for kind in ("not_in_stock", "in_stock"):
        usual = _list_usual_states(kind)
        states = (own.state for own in classes if own.is_in_stock == (kind == "in_stock"))
        others = {state for state in states if not re.fullmatch("|".join(usual), state, re.I)}
        pattern = rf"(?i)(?<!\S){prefix}({'|'.join([*usual, *sorted(others)])})(?!\S)"
        rules.append({"xpath": xpath, "filter": [{"regex": pattern.replace(r"\-", "-")}]})
    return rules


def _is_stock_state(text: str) -> bool:
    if not re.fullmatch(r"[\w-]+", text) or not parse_availability(text):
        return False
    words = split_name(text)
    wording = stock_wording(words)
    usual = "|".join(_list_usual_states("not_in_stock"))
    return (wording is not None and wording[1:] == (0, len(words))) or bool(
        re.fullmatch(usual, words)
    )


def _list_usual_states(kind: str) -> list[str]:
    return [name.replace("-", ".?") for name in sorted(get_whole_classes(kind))]


def _write_class_xpath(holder: Element, row: Element) -> str:
    """Reach the holder by its path, and by its link, which a badge beside it lacks."""
    if holder is row:
        return "@class"
    boxes = list(iter_lineage(holder, row))[:-1]
    steps = "/".join(box.tag if box.tag.isalnum() else "*" for box in reversed(boxes))
    has_link = next(holder.iter("a"), None) is not None
    return f"{steps}{'[descendant-or-self::a]' if has_link else ''}/@class"


def _write_choice(patterns: Iterable[str]) -> str:
    distinct = sorted(set(patterns))
    return distinct[0] if len(distinct) == 1 else f"(?:{'|'.join(distinct)})"
