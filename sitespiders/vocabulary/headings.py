"""The headings and labels in users' tables, in any of our languages."""

import re
from functools import cache

from sitespiders import vocabulary
from sitespiders.vocabulary import fold_to_key

_COUNT = re.compile(r"\(.*\)\W*$")


def is_heading(text: str, *concepts: str) -> bool:
    """Tell whether the whole of a cell is a phrase of these concepts."""
    return fold_to_key(text) in _keys(*concepts)


def is_total_label(text: str) -> bool:
    """Tell whether a cell labels a row of sums, as do `Total:` and `Summe (12 Artikel)`."""
    return len(text) < 40 and is_heading(_COUNT.sub("", text), "total_row")


@cache
def fields_by_heading(concept: str) -> dict[str, str]:
    """Return the key of a table of headings for each `fold_to_key` under it."""
    table = vocabulary.table(concept)
    return {fold_to_key(heading): field for field in table for heading in table[field]}


@cache
def _keys(*concepts: str) -> frozenset[str]:
    return frozenset(map(fold_to_key, vocabulary.words(*concepts))) - {""}
