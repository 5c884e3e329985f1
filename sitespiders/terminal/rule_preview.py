"""What learn and repair show of their rules: the first rows, the confidence and the changes."""

import shutil
from collections.abc import Iterator, Sequence
from difflib import unified_diff

from sitespiders.comparison.report.wording import count, money
from sitespiders.items import Offer
from sitespiders.learning.confidence import SURE
from sitespiders.terminal.layout import cell, fitted, right_aligned

_MAX_ROWS_SHOWN = 5
_MIN_NAME_WIDTH = 20


def row_lines(offers: Sequence[Offer]) -> Iterator[str]:
    """Lay out the first offers. A link has a line of its own, to be clicked or copied."""
    if not (shown := offers[:_MAX_ROWS_SHOWN]):
        return
    table = [("Name", "Brand", "Price", "Was", "Stock"), *map(_cells, shown)]
    columns = [column for column in zip(*table, strict=True) if any(column[1:])]
    widths = [max(cell(text).cell_len for text in column) for column in columns]
    room = shutil.get_terminal_size().columns - sum(widths[1:]) - 2 * len(widths)
    name_width = min(widths[0], max(room, _MIN_NAME_WIDTH))
    for (name, *rest), offer in zip(zip(*columns, strict=True), [None, *shown], strict=True):
        cells = [fitted(cell(name), name_width), *map(right_aligned, map(cell, rest), widths[1:])]
        yield "".join(f"  {text.plain}" for text in cells)
        if offer:
            yield f"    {offer.url}"
    if len(offers) > len(shown):
        yield f"  and {count(len(offers) - len(shown), 'more row')}"


def confidence_line(confidence: float) -> str:
    word = "sure" if confidence >= SURE else "not sure; check these rows against the shop's page"
    return f"Confidence: {confidence:.0%} ({word})."


def diff_lines(old: str, new: str, name: str) -> Iterator[str]:
    """Show the changes with little context, as other lines of a description may hold a password."""
    sides = old.splitlines(), new.splitlines()
    return unified_diff(*sides, name, f"{name} (repaired)", n=1, lineterm="")


def _cells(offer: Offer) -> tuple[str, ...]:
    return (
        offer.full_name or "(no name)",
        offer.brand or "",
        money(offer.price, offer.currency) if offer.price else "no price",
        money(offer.regular_price, offer.currency) if offer.regular_price else "",
        offer.availability or "",
    )
