"""Reading a shopping list, and the crawl that finds where to buy it."""

import re
from dataclasses import replace
from itertools import starmap
from pathlib import Path
from typing import Any

from sitespiders import limits
from sitespiders.comparison.basket.fit import BasketFinder
from sitespiders.comparison.basket.orders import BasketLine, BasketRequest
from sitespiders.errors import InputError
from sitespiders.extraction.query_fit import clean_query
from sitespiders.formats.feed_values import unescape_cell
from sitespiders.formats.files import read_text
from sitespiders.formats.tables import NoHeaderError, read_rows, read_table
from sitespiders.spiders.lists import is_comment, is_table
from sitespiders.vocabulary import fold_to_key
from sitespiders.vocabulary.headings import (
    fields_by_heading,
    is_heading,
    is_total_label,
)

# A spreadsheet may add decimals, and a person a sign for "times".
_QUANTITY = re.compile(r"[x×]? ?(\d{1,9})(?:[.,]00?)? ?[x×]?", re.IGNORECASE)
# What a notes app or a hand puts before a line, and "2 x " there. "2x500g" is a size.
_BULLET = re.compile(r"^\s*(?:[-*•–☐] +)?(?:\[ ?\] +)?")
_TIMES = re.compile(r"(\d{1,3}) ?[x×] +(?=[^\W\d])", re.IGNORECASE)
_NAME_HEADINGS = ("price_list_headings", "vague_headings")
_NO_QUERY = len(_NAME_HEADINGS) + 1


def build_basket_arguments(path: Path, max_shops: int | None) -> dict[str, Any]:
    """Build the list spider's arguments that find the cheapest way to buy a list."""
    lines, warnings = read_shopping_list(path)
    basket = BasketRequest(lines, max_shops, warnings=warnings)
    return {"finder": BasketFinder(lines), "basket_request": basket, "shopping_list": path}


def read_shopping_list(path: Path) -> tuple[list[BasketLine], list[str]]:
    """Read a list's lines, and warnings. Lines with one query become one."""
    warnings: list[str] = []
    lines: dict[str, BasketLine] = {}
    for number, text, amount in _read_cells(path, warnings):
        query = clean_query(unescape_cell(text))
        if is_comment(query) or is_total_label(query) or not (query or amount):
            continue
        if not query:
            warnings.append(f"{path}:{number}: a quantity with no query was left out.")
        elif quantity := _read_quantity(amount, path, number):
            line = lines.get(query.casefold()) or BasketLine(number, query, 0)
            lines[query.casefold()] = replace(line, quantity=line.quantity + quantity)
        else:
            warnings.append(f"{path}:{number}: {query!r} has a quantity of 0, so it was left out.")
    if not lines:
        raise InputError("holds nothing to buy", path)
    return list(lines.values()), warnings


def _read_cells(path: Path, warnings: list[str]) -> list[tuple[int, str, str]]:
    """Read each row's number, query and quantity."""
    try:
        table = read_table(path, _is_header, "a query column")
    except NoHeaderError:
        return _read_bare_rows(path)
    warnings += table.warnings
    headings, rows = table.headings, [row for row in table.rows if not is_total_label(row[1][0])]
    column = min(range(len(headings)), key=lambda at: _rank_as_query(headings[at]))
    counts = [at for at, heading in enumerate(headings) if is_heading(heading, "quantity_heading")]
    if counts[1:]:
        both = " and ".join(repr(headings[at]) for at in counts)
        cause = f"columns {both} may each be the quantity; rename one"
        raise InputError(cause, path, table.header_line)
    for at, heading in enumerate(() if counts else headings):
        numbers = [cells[at] for _, cells in rows if cells[at]]
        if numbers and all(text.isdigit() and len(text) < 4 for text in numbers):
            advice = "head it 'quantity' if that is what it holds"
            warnings.append(f"{path}: column {heading!r} was not read; {advice}.")
    return [(number, cells[column], cells[counts[0]] if counts else "") for number, cells in rows]


def _rank_as_query(heading: str) -> int:
    """Say how surely a heading is that of the queries, from 0 to `_NO_QUERY`."""
    key = fold_to_key(heading)
    names = (fields_by_heading(concept).get(key) == "name" for concept in _NAME_HEADINGS)
    return [is_heading(heading, "query_heading"), *names, True].index(True)


def _is_header(cells: list[str]) -> bool:
    """In a plain list, a word such as "item" may be a query, so it needs another column."""
    rank = min(map(_rank_as_query, cells))
    return rank == 0 or (rank < _NO_QUERY and sum(map(bool, cells)) > 1)


def _read_bare_rows(path: Path) -> list[tuple[int, str, str]]:
    if is_table(path):
        rows = [_name_bare_cells(number, cells, path) for number, cells in read_rows(path)]
    else:
        rows = list(starmap(_split_plain_line, enumerate(read_text(path).splitlines(), 1)))
    return rows[1:] if rows and _rank_as_query(rows[0][1]) < _NO_QUERY else rows


def _split_plain_line(number: int, line: str) -> tuple[int, str, str]:
    text = _BULLET.sub("", line)
    found = _TIMES.match(text)
    return (number, text[found.end() :], found[1]) if found else (number, text, "")


def _name_bare_cells(number: int, cells: list[str], path: Path) -> tuple[int, str, str]:
    """Read a row of a list with no headings: a query, and perhaps a quantity before or after it."""
    first, second, *rest = *filter(None, cells), "", ""
    if any(rest) or (second and not (_QUANTITY.fullmatch(first) or _QUANTITY.fullmatch(second))):
        raise InputError("has several columns; head them 'query' and 'quantity'", path, number)
    is_quantity_first = second and not _QUANTITY.fullmatch(second)
    return (number, second, first) if is_quantity_first else (number, first, second)


def _read_quantity(text: str, path: Path, line: int) -> int:
    found = _QUANTITY.fullmatch(text or "1")
    if not found or int(found[1]) > limits.BASKET_MAX_QUANTITY:
        expected = f"a whole number up to {limits.BASKET_MAX_QUANTITY:,}"
        raise InputError(
            f"quantity {text!r} is not {expected}; a size goes in the query", path, line
        )
    return int(found[1])
