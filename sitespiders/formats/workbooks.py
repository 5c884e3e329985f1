"""Excel workbooks (.xlsx), read as rows of text and written from typed values.

openpyxl is slow to import, so that waits until a workbook turns up.
"""

import io
import re
import warnings
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, time
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any, Self
from zipfile import BadZipFile, ZipFile

from sitespiders import limits
from sitespiders.errors import InputError
from sitespiders.formats.feed_values import strip_non_xml
from sitespiders.formats.files import read_bytes

# A row's number and its cells.
Row = tuple[int, list[str]]

_ZIP_START, _OLD_EXCEL_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# What a damaged archive raises, from zipfile, the XML parsers and openpyxl's checks.
_DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, OSError, RuntimeError, SyntaxError),
    *(LookupError, TypeError, ValueError, AttributeError, OverflowError),
)
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s>/]")
# The parts of a workbook that openpyxl would lose or spoil if it saved it again.
_FRAGILE_PART = re.compile(r"xl/(?:charts|media|pivot\w+|vbaProject|externalLinks|slicer\w*)\b")
_FORMAT_TEXT = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')
_FORMAT_SIGN = re.compile(r'\[\$([^\]-]+)|"([^"]+)"|(?<![\[_])([$€£¥])')
_MAX_SHEET_ROWS = 1_048_576
_MIN_WIDTH, _MAX_WIDTH = 8, 50
_ROWS_MEASURED = 200


class TypedCell(str):
    """The text of a cell that holds a number, a date or a boolean, with that value."""

    value: Any
    number_format: str

    @classmethod
    def of(cls, value: Any, number_format: str = "General") -> Self:
        cell = cls(_show(value, number_format))
        cell.value, cell.number_format = value, number_format
        return cell

    @property
    def is_number(self) -> bool:
        return isinstance(self.value, int | float | Decimal) and not isinstance(self.value, bool)

    @property
    def unit(self) -> str:
        """What the format shows beside the number, such as `€`."""
        found = _FORMAT_SIGN.findall(self.number_format.partition(";")[0])
        return next(filter(None, ("".join(groups).strip() for groups in found)), "")


def is_workbook(path: Path) -> bool:
    """Tell a workbook by its first bytes, whatever its name."""
    try:
        if not path.is_file():  # a pipe can be read only once
            return False
        with path.open("rb") as file:
            return file.read(4) in (_ZIP_START, _OLD_EXCEL_START)
    except OSError:
        return False


def read_sheets(path: Path) -> dict[str, list[Row]]:
    """Read the rows that aren't blank, by the name of each visible sheet."""
    with _opened(path) as (data, archive):
        sheets = _load_cells(data, path, results=True)
        parts = (name for name in archive.namelist() if "worksheets/" in name)
        if any(_FORMULA.search(archive.read(name)) for name in parts):
            formulas = _load_cells(data, path, results=False)
            sheets = {name: _fill_in_formulas(sheets[name], formulas[name]) for name in sheets}
        return {name: list(_text_rows(rows)) for name, rows in sheets.items()}


def build_workbook(sheets: Mapping[str, Iterable[Sequence[Any]]]) -> bytes:
    """Write each sheet's rows, the first of which is its headings.

    Rows that a sheet has no room for go on in another.
    """
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    for title, given in sheets.items():
        rows = iter(given)
        headings = next(rows, ())
        _add_sheet(book, title, headings, list(islice(rows, _MAX_SHEET_ROWS - 1)))
        while more := list(islice(rows, _MAX_SHEET_ROWS - 1)):
            _add_sheet(book, title, headings, more)
    book.save(output := io.BytesIO())
    return output.getvalue()


def check_extendable(path: Path) -> None:
    """Raise InputError for a workbook that would lose something if rows were added to it."""
    with _opened(path) as (_, archive):
        if any(map(_FRAGILE_PART.match, archive.namelist())):
            cause = "has charts, pictures, macros or links that adding rows would lose"
            raise InputError(f"{cause}; name another file", path)


def extend_workbook(path: Path, headings: Row, rows: Iterable[Sequence[Any]], sheet: str) -> bytes:
    """Return the workbook with these headings in their row of a sheet, and `rows` at its end."""
    from openpyxl import load_workbook

    check_extendable(path)
    with _opened(path) as (data, _):
        book = load_workbook(io.BytesIO(data), rich_text=True)
    target = book[sheet]
    for column, heading in enumerate(headings[1], 1):
        if heading and target.cell(headings[0], column).value is None:
            _fill(target.cell(headings[0], column), heading)
    filled = (cells for cells in target.iter_rows() if any(c.value is not None for c in cells))
    last = max((cells[0].row for cells in filled), default=headings[0])
    for last, row in enumerate(rows, last + 1):  # noqa: B020 (the filter needs the last number)
        if last > _MAX_SHEET_ROWS:
            raise InputError("has no room for more rows; name another file", path)
        for column, value in enumerate(row, 1):
            _fill(target.cell(last, column), value)
    if target.auto_filter.ref:
        target.auto_filter.ref = f"A{headings[0]}:{target.cell(last, len(headings[1])).coordinate}"
    book.save(output := io.BytesIO())
    return output.getvalue()


def read_added_rows(data: bytes) -> list[list[str]]:
    """Read back the rows of a workbook that `build_workbook` made, its headings first."""
    sheets = _load_cells(data, None, results=True).values()
    tables = [[cells for _, cells in _text_rows(rows)] for rows in sheets]
    return [*tables[0][:1], *(row for rows in tables for row in rows[1:])]


@contextmanager
def _opened(path: Path) -> Iterator[tuple[bytes, ZipFile]]:
    """Give a workbook's bytes and archive, once it is known to unpack within the limit."""
    data = read_bytes(path, limits.WORKBOOK_MAX_BYTES)
    if data.startswith(_OLD_EXCEL_START):
        raise InputError("is an .xls workbook or has a password; save it as plain .xlsx", path)
    try:
        with ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            # zipfile unpacks no more of a part than the size that is stated here.
            if sum(part.file_size for part in archive.infolist()) > limits.WORKBOOK_MAX_BYTES:
                limit = f"{limits.WORKBOOK_MAX_BYTES // 1024**2} MB"
                raise InputError(f"unpacks to more than the limit of {limit}; save it as CSV", path)
            yield data, archive
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(
            "is damaged, or no .xlsx workbook; save it as .xlsx or CSV", path
        ) from error


def _load_cells(data: bytes, path: Path | None, results: bool) -> dict[str, dict[int, Any]]:
    """Load each visible sheet's rows by number, with its formulas' `results` or their text."""
    from openpyxl import load_workbook

    book = load_workbook(io.BytesIO(data), read_only=True, data_only=results, keep_links=False)
    sheets: dict[str, dict[int, Any]] = {}
    size = 0
    for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
        sheet.reset_dimensions()  # programs often misstate them
        rows = sheets[sheet.title] = {}
        for number, cells in enumerate(sheet.iter_rows(), 1):
            size += len(cells) or 1
            if path and size > limits.WORKBOOK_MAX_CELLS:
                limit = f"{limits.WORKBOOK_MAX_CELLS:,} cells"
                raise InputError(f"spans more than the limit of {limit}; save it as CSV", path)
            if cells:
                rows[number] = cells
    return sheets


def _fill_in_formulas(results: dict[int, Any], formulas: dict[int, Any]) -> dict[int, Any]:
    """Put a formula's text where no program has worked out its result, lest it pass for empty."""
    return {
        number: [
            formula if result.value is None and result.data_type == "n" else result
            for result, formula in zip(cells, formulas[number], strict=True)
        ]
        for number, cells in results.items()
    }


def _text_rows(rows: dict[int, Any]) -> Iterator[Row]:
    for number, cells in rows.items():
        texts = list(map(_read_cell, cells))
        while texts and not texts[-1]:
            texts.pop()
        if texts:
            yield number, texts


def _read_cell(cell: Any) -> str:
    if cell.value is None:
        return ""
    if isinstance(cell.value, str) or cell.data_type == "f":
        return str(getattr(cell.value, "text", cell.value)).replace("_x000D_", "").strip()
    return TypedCell.of(cell.value, cell.number_format or "General")


def _show(value: Any, number_format: str) -> str:
    """Spell a value with every digit that it has, and the zeros that its format adds."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat()
    if not isinstance(value, int | float | Decimal):
        return str(value)
    digits = _FORMAT_TEXT.sub("", number_format).partition(";")[0].strip()
    # A spreadsheet keeps 15 digits. The exponent of a longer code shows that it has lost some.
    text = f"{value:.15g}" if isinstance(value, float) else str(value)
    if "e" in text.lower():
        return text.upper()
    if "%" in digits:
        return f"{(Decimal(text) * 100).normalize():f}%"
    whole, _, fraction = text.partition(".")
    padding, _, places = digits.partition(".")
    whole = whole.zfill(len(padding)) if set(padding) == {"0"} else whole
    return f"{whole}.{fraction.ljust(places.count('0'), '0')}".removesuffix(".")


def _add_sheet(book: Any, title: str, headings: Sequence[Any], rows: list[Sequence[Any]]) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    sheet = book.create_sheet(title)
    for place, heading in enumerate(headings):
        lengths = (len(str(row[place] or "")) for row in rows[:_ROWS_MEASURED] if row[place:])
        width = max(len(str(heading)) + 2, *lengths, _MIN_WIDTH)
        sheet.column_dimensions[get_column_letter(place + 1)].width = min(width + 2, _MAX_WIDTH)
    if len(headings) > 1:
        sheet.freeze_panes = "A2"
        sheet.auto_filter.ref = f"A1:{get_column_letter(len(headings))}{len(rows) + 1}"
    header = [_fill(WriteOnlyCell(sheet), heading) for heading in headings]
    for cell in header:
        cell.font = Font(name="Calibri", size=11, bold=True)
    sheet.append(header)
    for row in rows:
        sheet.append([None if v in (None, "") else _fill(WriteOnlyCell(sheet), v) for v in row])


def _fill(cell: Any, value: Any) -> Any:
    """Put a value in a cell. Text stays text, however much it looks like a number or a formula."""
    if isinstance(value, TypedCell):
        cell.value, cell.number_format = value.value, value.number_format
    elif isinstance(value, Decimal):
        places = len(f"{value:f}".partition(".")[2])
        cell.value, cell.number_format = value, f"0.{'0' * places}".removesuffix(".")
    elif isinstance(value, datetime):
        moment = value.astimezone(UTC) if value.tzinfo else value
        cell.value = moment.replace(tzinfo=None, microsecond=0)
    elif isinstance(value, int | float):
        cell.value = value
    elif value not in (None, ""):
        cell.value = text = strip_non_xml(str(value))
        if cell.data_type != "s" or not text[:1].isalpha():
            # The prefix keeps it text after someone has edited the cell, too.
            cell.data_type, cell.quotePrefix = "s", True
    return cell
