"""CSV files, as people type them and spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from sitespiders.errors import InputError
from sitespiders.formats.files import read_text

Row = tuple[int, list[str]]

# In order of preference: a file with semicolons has commas in its numbers too.
_DELIMITERS = "\t;,|"
_NO_DELIMITER = "\x1f"
_DECLARED = re.compile(r'"?sep=(.)"?[\t;,]*(?=[\r\n])', re.IGNORECASE)
_ROWS_SAMPLED = 100


@dataclass(frozen=True)
class Table:
    """A file's headings as it spells them, and rows with one cell for each."""

    delimiter: str
    header_line: int
    headings: list[str]
    rows: list[Row]


def read_rows(path: Path) -> list[Row]:
    """Read the line number and stripped cells of each row that isn't blank.

    Where no delimiter splits most rows alike, the file is a plain list: one cell a line.
    """
    text, delimiters = _read(path)
    best = max(delimiters, key=lambda delimiter: _regularity(text, delimiter))
    if len(delimiters) == 1 or _regularity(text, best) > 0.5:
        return list(_rows(text, best, path))
    try:
        return list(_rows(text, _NO_DELIMITER, path))
    except InputError:
        # Not a spreadsheet's column, so its quotation marks are part of the text.
        lines = enumerate(text.splitlines(), 1)
        return [(number, [line.strip()]) for number, line in lines if line.strip()]


def read_table(path: Path, is_header: Callable[[list[str]], bool], expected: str) -> Table:
    """Read the rows under the first row whose `normalize_heading`s satisfy `is_header`.

    `expected` names the columns for the message about a file that has no such row.
    """
    text, delimiters = _read(path)
    for delimiter in delimiters:
        for line, headings in _sample(text, delimiter):
            if is_header([normalize_heading(heading) for heading in headings]):
                rows = _rows(text, delimiter, path, after=line)
                # Files that were joined end to end repeat their header.
                body = [_fitted(row, headings, path) for row in rows if row[1] != headings]
                return Table(delimiter, line, headings, body)
    raise InputError(f"has no header row with {expected}", path)


def normalize_heading(heading: str) -> str:
    """Spell a heading as a key: `Regular Price` and `regular-price` are both `regular_price`."""
    return "_".join(re.findall(r"[^\W_]+", heading.casefold()))


def _read(path: Path) -> tuple[str, str]:
    """Return the text, and the delimiters that it may have."""
    text = read_text(path)
    if text.startswith(("PK\x03\x04", "ÐÏ\x11")):
        raise InputError("is a workbook or an archive; save it as CSV", path)
    declared = _DECLARED.match(text)
    return (text[declared.end() :], declared[1]) if declared else (text, _DELIMITERS)


def _reader(text: str, delimiter: str, strict: bool) -> Iterator[Row]:
    file = io.StringIO(text, newline="")
    reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if any(stripped := [cell.strip() for cell in cells]):
                yield line, stripped
            line = reader.line_num + 1
    except csv.Error as error:
        raise csv.Error(line, error) from error


def _rows(text: str, delimiter: str, path: Path, after: int = 0) -> Iterator[Row]:
    try:
        yield from (row for row in _reader(text, delimiter, strict=True) if row[0] > after)
    except csv.Error as error:
        line, cause = error.args
        raise InputError(f"isn't valid CSV ({cause}); check its quotes", path, line) from error


def _sample(text: str, delimiter: str) -> list[Row]:
    try:
        return list(islice(_reader(text, delimiter, strict=False), _ROWS_SAMPLED))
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
