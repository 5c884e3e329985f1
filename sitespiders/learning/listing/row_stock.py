"""Finds where a row says whether its product can be had."""

from collections import defaultdict
from collections.abc import Sequence

from sitespiders.extraction.availability import parse_availability, stock_wording
from sitespiders.learning.listing.hints import compact_text
from sitespiders.learning.listing.induction import Location
from sitespiders.page.class_names import is_named
from sitespiders.page.elements import Element, Slot, get_slot, iter_content, iter_lineage
from sitespiders.page.shown_text import get_own_text, get_short_text
from sitespiders.page.visibility import is_hidden

MAX_NOTICE_LENGTH = 40
# A "sold out" that so many of the rows have is a template's, which a style sheet hides.
TEMPLATE_SHARE = 0.9


def find_stock_notices(rows: Sequence[Element], names: list[str]) -> list[list[Location]]:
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

    locations = []
    for row, own in zip(rows, notices, strict=True):
        informative = [element for element in own if is_informative(element, row)]
        informative.sort(key=lambda element: own[element] == "InStock")
        locations.append([Location(element) for element in informative[:1]])
    return locations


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
