"""Where a row says whether its product can be had."""

from collections import defaultdict
from collections.abc import Sequence

from sitespiders.extraction.availability import parse_availability, stock_wording
from sitespiders.learning.listing.hints import folded
from sitespiders.learning.listing.induction import Spot
from sitespiders.page.class_names import is_named
from sitespiders.page.elements import Element, Slot, get_slot, iter_content, iter_lineage
from sitespiders.page.shown_text import get_own_text, get_short_text
from sitespiders.page.visibility import is_hidden


def row_stock(rows: Sequence[Element], names: list[str]) -> list[list[Spot]]:
    """Nothing, unless some rows are sold out or the shop has a place for stock in each."""
    said = [_statements(row, name) for row, name in zip(rows, names, strict=True)]
    by_slot: dict[Slot, list[str]] = defaultdict(list)
    for row, own in zip(rows, said, strict=True):
        for element, state in own.items():
            by_slot[get_slot(element, row)].append(state)
    spots = []
    for row, own in zip(rows, said, strict=True):
        telling = [each for each in own if _tells(each, by_slot[get_slot(each, row)], len(rows))]
        telling.sort(key=lambda each: own[each] == "InStock")
        spots.append([Spot(each) for each in telling[:1]])
    return spots


def _tells(element: Element, states: list[str], rows: int) -> bool:
    if set(states) == {"InStock"}:
        return is_named(element, "stock") and len(states) >= rows / 2
    # A "sold out" that every row has is a template's, which a style sheet hides.
    return len(set(states)) > 1 or len(states) < rows * 0.9


def _statements(row: Element, name: str) -> dict[Element, str]:
    found = {}
    for element in iter_content(row):
        text = get_short_text(element, 40) if get_own_text(element) else None
        if text and folded(text.rstrip(".…")) in folded(name):
            continue
        state = parse_availability(text) if text and stock_wording(text) else None
        if state and not any(map(is_hidden, iter_lineage(element, row))):
            found[element] = state
    return found
