"""Reading the user's own price list."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from sitespiders.comparison.price_list import shop_exports
from sitespiders.comparison.price_list.columns import (
    AMOUNTS,
    IDENTIFYING,
    REPEATED,
    Column,
    drop_added_columns,
    find_columns,
    is_header,
    is_own_name,
)
from sitespiders.comparison.price_list.lines import PriceListLine
from sitespiders.comparison.price_list.shop_exports import ListRow
from sitespiders.comparison.spreadsheets import (
    AmountReader,
    Sheet,
    SheetRow,
    is_absent,
    rows_of,
    sign_in,
)
from sitespiders.errors import InputError
from sitespiders.formats.tables import Table, read_table
from sitespiders.formats.workbooks import Row
from sitespiders.prices.currencies import currency_code
from sitespiders.urls import find_addresses, is_web_url
from sitespiders.vocabulary.headings import is_total_label

_EXPECTED = "a price column, and name, gtin, mpn or sku"
_LINE_FIELDS = frozenset(spec.name for spec in fields(PriceListLine))


class OwnTable(NamedTuple):
    """The list as its file has it, less any title and rows of sums."""

    headings: list[str]
    rows: list[Row]
    # The field of each column that has one, by place.
    fields: dict[int, str]
    # None for a workbook.
    delimiter: str | None
    amounts: AmountReader
    # How it was read, where that isn't plain.
    notes: Sequence[str] = ()


class PriceList(NamedTuple):
    lines: list[PriceListLine]
    table: OwnTable
    warnings: list[str]


def read_price_list(path: Path) -> PriceList:
    """Read a price list. Raises InputError for a doubtful amount or heading, or a missing one."""
    table = _read_table(path)
    columns = find_columns(table, path)
    entries = _name_cells(table, columns, path)
    sums = {entry.row.line for entry in entries if _is_total(entry.row)}
    entries = shop_exports.complete_variants([e for e in entries if e.row.line not in sums])
    strays = [entry.row.line for entry in entries if entry.has_price and not _names(entry.row)]
    entries = [entry for entry in entries if _names(entry.row)]
    if not entries:
        raise InputError("has no lines under its header", path)
    rows = [entry.row for entry in entries]
    sign = _find_heading_sign(table, columns, path)
    sheet = Sheet(path, rows, default_currency=currency_code(sign))
    calendar = shop_exports.SaleCalendar(rows, path, datetime.now(UTC))
    lines = [_build_line(entry, sheet.values(entry.row), sign, calendar, path) for entry in entries]
    skipped = [f"{path}:{line}: rows with no name or code were left out." for line in strays[:1]]
    own = _build_own_table(table, columns, sums, sheet.amounts)
    return PriceList(lines, own, [*table.warnings, *skipped, *sheet.warnings])


def _read_table(path: Path) -> Table:
    if not shop_exports.is_xml(path):
        return drop_added_columns(read_table(path, is_header, _EXPECTED))
    table = shop_exports.read_merchant_xml(path)
    if not is_header(table.headings):
        raise InputError("has no items with a price, and a title, gtin, mpn or id", path)
    return table


def _build_own_table(
    table: Table, columns: Mapping[int, Column], sums: set[int], amounts: AmountReader
) -> OwnTable:
    translated = [
        f"“{table.headings[at]}” as {column.field}"
        for at, column in columns.items()
        if column.field in AMOUNTS and not is_own_name(table.headings[at], column)
    ]
    notes = [f"Your list was read with {', '.join(translated)}."] if translated else []
    if sums:
        numbers = ", ".join(map(str, sorted(sums)[:10])) + ", …" * (len(sums) > 10)
        notes.append(f"Rows of sums were left out: line {numbers}.")
    rows = [row for row in table.rows if row[0] not in sums]
    names = {at: column.field for at, column in columns.items()}
    return OwnTable(table.headings, rows, names, table.delimiter, amounts, notes)


def _name_cells(table: Table, columns: Mapping[int, Column], path: Path) -> list[ListRow]:
    single = {at: column.field for at, column in columns.items() if column.field not in REPEATED}
    if "sku" not in single.values():  # as in Google's files
        single = {at: "sku" if field == "id" else field for at, field in single.items()}
    if "cost" not in single.values():  # only a margin needs it
        single = {at: field for at, field in single.items() if field != "vat"}
    entries = []
    for row, (_, cells) in zip(rows_of(table, single, path), table.rows, strict=True):
        shop_exports.simplify_cells(row)
        entries.append(entry := ListRow(row))
        for at, column in columns.items():
            if column.field in REPEATED and not is_absent(cells[at]):
                entry.repeated.setdefault(column.field, []).append(cells[at])
    return entries


def _names(row: SheetRow) -> list[str]:
    return [row.cells[field] for field in IDENTIFYING if field in row.cells]


def _is_total(row: SheetRow) -> bool:
    """Tell a row of sums, which has such a label and nothing else to know a product by."""
    labels = _names(row) or [text for text in (*row.cells.values(), *row.others.values()) if text]
    return (all if _names(row) else any)(map(is_total_label, labels))


def _find_heading_sign(table: Table, columns: Mapping[int, Column], path: Path) -> str | None:
    """Return the currency that the headings of the amounts name. They must agree on it."""
    signs = {at: c.sign for at, c in columns.items() if c.sign and c.field in AMOUNTS}
    if len({currency_code(sign) for sign in signs.values()} - {None}) > 1:
        headings = " and ".join(repr(table.headings[at]) for at in signs)
        raise InputError(f"columns {headings} differ in currency", path, table.header_line)
    return max(signs.values(), key=lambda sign: bool(currency_code(sign)), default=None)


def _build_line(
    entry: ListRow,
    values: dict[str, Any],
    heading_sign: str | None,
    calendar: shop_exports.SaleCalendar,
    path: Path,
) -> PriceListLine:
    row = entry.row
    for name in ("cost", "min_price", "max_price"):
        values[name] = values.get(name) or None  # shop systems write 0 for "not set"
    if values["min_price"] and values["max_price"] and values["min_price"] > values["max_price"]:
        cause = f"min_price {values['min_price']} is above max_price {values['max_price']}"
        raise InputError(cause, path, row.line)
    line = PriceListLine(
        line=row.line,
        sign=sign_in(row, "price") or sign_in(row, "sale_price") or heading_sign,
        urls=_read_addresses(entry, path),
        **{name: value for name, value in values.items() if name in _LINE_FIELDS},
    )
    if values.get("sale_price") and calendar.is_on_sale(row):
        return replace(line, price=values["sale_price"], is_on_sale=line.price is not None)
    return line


def _read_addresses(entry: ListRow, path: Path) -> tuple[str, ...]:
    """Read the rivals' addresses. Other text in their columns, such as a price, is passed over."""
    urls = [url for cell in entry.repeated.get("urls", ()) for url in find_addresses(cell)]
    if wrong := next((url for url in urls if not is_web_url(url)), None):
        raise InputError(f"{wrong!r} is no http(s) address", path, entry.row.line)
    return tuple(dict.fromkeys(urls))
