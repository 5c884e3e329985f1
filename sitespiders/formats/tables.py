"""Tables in CSV files and workbooks, as people type them and spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import Any

from sitespiders.errors import InputError
from sitespiders.formats.feed_values import escape_cell
from sitespiders.formats.files import read_text
from sitespiders.formats.workbooks import Row, build_workbook, is_workbook, read_sheets

# In order of preference: a file with semicolons has commas in its numbers too.
_DELIMITERS = "\t;,|"
_NO_DELIMITER = "\x1f"
_DECLARED = re.compile(r'"?sep=(.)"?[\t;,]*(?=[\r\n])', re.IGNORECASE)
_ROWS_SAMPLED = 100
_HEADINGS_QUOTED = 12


class NoHeaderError(InputError):
    """A table has no row with the headings that are looked for."""


@dataclass(frozen=True)
class Table:
    """A file's headings as it spells them, and rows with one cell for each."""

    # None for a workbook.
    delimiter: str | None
    header_line: int
    headings: list[str]
    rows: list[Row]
    warnings: list[str] = field(default_factory=list)


def read_rows(path: Path, is_heading: Callable[[str], bool] = bool) -> list[Row]:
    """Read the line number and stripped cells of each row that isn't blank.

    Where no delimiter splits most rows alike, the file is a plain list: one cell a line.
    Of a workbook, this reads the first sheet with such a heading, or else with anything.
    """
    if is_workbook(path):
        sheets = [rows for rows in read_sheets(path).values() if rows]
        for rows in sheets:
            if any(is_heading(cell) for _, cells in rows[:_ROWS_SAMPLED] for cell in cells):
                return rows
        return next(iter(sheets), [])
    text, delimiters = _read(path)
    best = max(delimiters, key=lambda delimiter: _regularity(text, delimiter))
    if len(delimiters) == 1 or _regularity(text, best) > 0.5:
        return _rows(text, best, path)
    try:
        return _rows(text, _NO_DELIMITER, path)
    except InputError:
        # Not a spreadsheet's column, so its quotation marks are part of the text.
        lines = enumerate(text.splitlines(), 1)
        return [(number, [line.strip()]) for number, line in lines if line.strip()]


def read_table(path: Path, is_header: Callable[[list[str]], bool], expected: str) -> Table:
    """Read the rows under the first row that satisfies `is_header`.

    `expected` names the columns for the message about a file that has no such row.
    """
    if is_workbook(path):
        return _read_sheet(path, is_header, expected)
    text, delimiters = _read(path)
    for delimiter in delimiters:
        for line, headings in _sample(text, delimiter):
            if is_header(headings):
                body = _under(_rows(text, delimiter, path), line, headings)
                return Table(delimiter, line, headings, [_fitted(r, headings, path) for r in body])
    best = max(delimiters, key=lambda delimiter: _regularity(text, delimiter))
    raise _no_header(path, expected, _sample(text, best))


def build_table(
    format: str, title: str, headings: Sequence[str], rows: Iterable[Sequence[Any]]
) -> bytes:
    """Write a table as `xlsx`, in a sheet with this title, or as `csv` or `tsv`."""
    if format == "xlsx":
        return build_workbook({title: chain([headings], rows)})
    return build_csv(headings, rows, "\t" if format == "tsv" else ",")


def build_csv(
    headings: Sequence[str], rows: Iterable[Sequence[Any]], delimiter: str, decimal_mark: str = "."
) -> bytes:
    """Write UTF-8 text in which no cell is a formula."""

    def with_mark(value: Any) -> Any:
        cell = escape_cell(value)
        return cell.replace(".", decimal_mark) if isinstance(value, Decimal) else cell

    text, write_cell = io.StringIO(), escape_cell if decimal_mark == "." else with_mark
    writer = csv.writer(text, delimiter=delimiter)
    writer.writerows(map(write_cell, row) for row in chain([headings], rows))
    return text.getvalue().encode(errors="replace")


def normalize_heading(heading: str) -> str:
    """Spell a heading as a key: `Regular Price` and `regular-price` are both `regular_price`."""
    return "_".join(re.findall(r"[^\W_]+", heading.casefold()))


def _read_sheet(path: Path, is_header: Callable[[list[str]], bool], expected: str) -> Table:
    """Read the first sheet that has such a header, and warn of any other that has one."""
    sheets = read_sheets(path)
    headers = {
        name: header
        for name, rows in sheets.items()
        if (header := next((row for row in rows[:_ROWS_SAMPLED] if is_header(row[1])), None))
    }
    if not headers:
        raise _no_header(path, expected, next(filter(None, sheets.values()), [])[:_ROWS_SAMPLED])
    name, *others = headers
    line, headings = headers[name]
    body = _under(sheets[name], line, headings)
    headings = headings + [""] * (max((len(row) for _, row in body), default=0) - len(headings))
    left = ", ".join(map(repr, others))
    warnings = [f"{path}: only the sheet {name!r} was read, not {left}."] if others else []
    return Table(None, line, headings, [_fitted(row, headings, path) for row in body], warnings)


def _no_header(path: Path, expected: str, rows: list[Row]) -> InputError:
    """Build the error, quoting the row that is most likely the header."""
    cause = f"has no header row with {expected}"
    line, cells = max(rows, key=lambda row: sum(map(bool, row[1])), default=(0, []))
    if len(headings := [repr(cell[:40]) for cell in cells if cell]) > 1:
        more = ", …" * (len(headings) > _HEADINGS_QUOTED)
        cause += f"; line {line} has {', '.join(headings[:_HEADINGS_QUOTED])}{more}"
    return NoHeaderError(cause, path)


def _under(rows: list[Row], header_line: int, headings: list[str]) -> list[Row]:
    # Files that were joined end to end repeat their header.
    return [row for row in rows if row[0] > header_line and row[1] != headings]


def _read(path: Path) -> tuple[str, str]:
    """Return the text, and the delimiters that it may have."""
    text = read_text(path)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # as for a product's description
    declared = _DECLARED.match(text)
    return (text[declared.end() :], declared[1]) if declared else (text, _DELIMITERS)


def _reader(text: str, delimiter: str, **options: Any) -> Iterator[Row]:
    file = io.StringIO(text, newline="")
    reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True, **options)
    line = 1
    try:
        for cells in reader:
            if any(stripped := [cell.strip() for cell in cells]):
                yield line, stripped
            line = reader.line_num + 1
    except csv.Error as error:
        raise csv.Error(line, error) from error


def _rows(text: str, delimiter: str, path: Path) -> list[Row]:
    try:
        return list(_reader(text, delimiter, strict=True))
    except csv.Error as error:
        if delimiter == "\t":  # which many programs write with no quoting
            return list(_reader(text, delimiter, quoting=csv.QUOTE_NONE))
        line, cause = error.args
        raise InputError(f"isn't valid CSV ({cause}); check its quotes", path, line) from error


def _sample(text: str, delimiter: str) -> list[Row]:
    try:
        return list(islice(_reader(text, delimiter), _ROWS_SAMPLED))
    except csv.Error:
        return []


def _regularity(text: str, delimiter: str) -> float:
    """Measure the share of rows that `delimiter` splits into the same number of cells."""
    widths = Counter(len(cells) for _, cells in _sample(text, delimiter))
    alike = max((count for width, count in widths.items() if width > 1), default=0)
    return alike / max(widths.total(), 1)


def _fitted(row: Row, headings: list[str], path: Path) -> Row:
    line, cells = row
    if any(cells[len(headings) :]):
        cause = f"has {len(cells)} cells under {len(headings)} headings"
        raise InputError(f"{cause}; put quotes around a cell that holds a separator", path, line)
    return line, (cells + [""] * len(headings))[: len(headings)]
