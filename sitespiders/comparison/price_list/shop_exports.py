"""What is peculiar to the product files of shop systems: variants' rows, sales, Google's XML.

Their headings are in the vocabulary with all others, so a translated or trimmed file works too.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from pathlib import Path
from typing import Any

from lxml import etree

from sitespiders.comparison.spreadsheets import CellError, SheetRow, TimeReader
from sitespiders.errors import InputError
from sitespiders.formats.files import read_bytes, read_text
from sitespiders.formats.tables import Table
from sitespiders.items import add_variant_to_name
from sitespiders.vocabulary.headings import is_heading

_CODES = ("sku", "gtin", "mpn")
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_SHIPPING_PRICE = re.compile(r"\d[\d.,]* ?[A-Z]{3}")


@dataclass
class ListRow:
    """A row of the list, with the cells of the columns that a list may have several of."""

    row: SheetRow
    repeated: dict[str, list[str]] = field(default_factory=dict)

    @property
    def has_price(self) -> bool:
        return "price" in self.row.cells or "sale_price" in self.row.cells


def complete_variants(rows: Sequence[ListRow]) -> list[ListRow]:
    """Give variants their product's name and brand, and leave out rows that aren't for sale.

    Shopify names a product only on the first row with its handle, and has a row for each further
    picture. WooCommerce has a row without a price for the parent of variations.
    """
    firsts: dict[str, ListRow] = {}
    parents = {key: entry for entry in rows for key in _references(entry.row)}
    not_for_sale = set()
    for entry in rows:
        cells = entry.row.cells
        parent = parents.get(cells.get("parent", ""))
        if parent and not parent.has_price:
            not_for_sale.add(parent.row.line)
        if "handle" in cells:
            parent = firsts.setdefault(cells["handle"], entry)
            if not (entry.has_price or cells.keys() & {"name", *_CODES}):
                not_for_sale.add(entry.row.line)
        for name in ("name", "brand"):
            if parent and name in parent.row.cells:
                cells.setdefault(name, parent.row.cells[name])
    kept = [entry for entry in rows if entry.row.line not in not_for_sale]
    _add_variants_to_names(kept)
    return kept


def simplify_cells(row: SheetRow) -> None:
    """Reduce the cells that hold several values to the one that a line has."""
    cells = row.cells
    if ":" in cells.get("shipping", ""):
        # Google's country:region:service:price, once for each rate. The first is the usual one.
        found = _SHIPPING_PRICE.search(cells["shipping"])
        cells["shipping"] = found[0] if found else cells["shipping"].rpartition(":")[2] or "-"
    if ":" in cells.get("vat", ""):  # Google's US sales tax, which is no part of the price
        cells["vat"] = "0"
    if found := re.match(r"(\d{8,14})\s*[,;|]\s*\d{8}", cells.get("gtin", "")):
        cells["gtin"] = found[1]
    if "&amp;" in cells.get("name", ""):
        cells["name"] = cells["name"].replace("&amp;", "&")


class SaleCalendar:
    """Tells which sale prices of one list hold at a given time."""

    def __init__(self, rows: Sequence[SheetRow], path: Path, now: datetime) -> None:
        self._path = path
        self._now = now
        self._times = TimeReader.for_cells(text for row in rows for text in _sale_dates(row))

    def is_on_sale(self, row: SheetRow) -> bool:
        """Tell whether the row's sale, if it has dates, has begun and not ended."""
        start, end = _sale_dates(row)
        try:
            has_begun = not start or self._read(start, time.min) <= self._now
            return has_begun and (not end or self._now <= self._read(end, time.max))
        except CellError as error:
            dates = " to ".join(repr(text) for text in (start, end) if text)
            raise InputError(f"the sale's date {dates} {error}", self._path, row.line) from error

    def _read(self, text: str, clock: time) -> datetime:
        """Read a time, which is local unless it says otherwise. A bare day gets the `clock`."""
        text = re.sub(r" (?=\d:)", " 0", text)  # WooCommerce writes 0:00:00
        moment = self._times.read(text)
        if _ISO_DAY.match(text) and re.search(r"(?:Z|:\d\d[+-]\d\d:?\d\d)$", text):
            return moment
        return datetime.combine(moment.date(), moment.time() if ":" in text else clock).astimezone()


def is_xml(path: Path) -> bool:
    return path.suffix.lower() in (".xml", ".rss", ".atom") and "<" in read_text(path)[:100]


def read_merchant_xml(path: Path) -> Table:
    """Read a Google Merchant file in RSS or Atom as the table that its text form would be."""
    try:
        root = etree.fromstring(read_bytes(path).lstrip(), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise InputError(f"isn't valid XML: {error.msg}", path, error.lineno) from error
    items = [(item.sourceline, _attributes(item)) for item in root.iter("{*}item", "{*}entry")]
    if not items:
        raise InputError("has no items, as a Google Merchant file would", path)
    # A file may be all on one line, and each row needs a number of its own.
    is_one_a_line = len({line for line, _ in items}) == len(items)
    headings = list(dict.fromkeys(name for _, attributes in items for name in attributes))
    rows = [
        (line if is_one_a_line else number, [attributes.get(name, "") for name in headings])
        for number, (line, attributes) in enumerate(items, 1)
    ]
    return Table(",", root.sourceline, headings, rows)


def _attributes(item: Any) -> dict[str, str]:
    attributes: dict[str, str] = {}
    for element in item.iterchildren(etree.Element):
        parts = [(part.text or "").strip() for part in element.iterchildren(etree.Element)]
        text = ":".join(parts) or (element.text or element.get("href", "")).strip()
        attributes.setdefault(etree.QName(element).localname, text)
    return attributes


def _references(row: SheetRow) -> list[str]:
    """List how WooCommerce's Parent column may name this row."""
    by_id = [f"id:{row.cells['id']}"] if "id" in row.cells else []
    return by_id + ([row.cells["sku"]] if "sku" in row.cells else [])


def _add_variants_to_names(rows: Sequence[ListRow]) -> None:
    """Add a row's options to its name, and the attributes of a variation or a namesake."""
    uses = Counter(entry.row.cells.get("name") for entry in rows)
    for entry in rows:
        if name := entry.row.cells.get("name"):
            values = entry.repeated.get("option", [])
            if uses[name] > 1 or "parent" in entry.row.cells:
                values = values + entry.repeated.get("attribute", [])
            new = [v for v in values if add_variant_to_name(name, v) != name]
            variant = " / ".join(value for value in new if not is_heading(value, "only_variant"))
            entry.row.cells["name"] = add_variant_to_name(name, variant) or name


def _sale_dates(row: SheetRow) -> tuple[str, str]:
    start, _, end = row.cells.get("sale_period", "").partition("/")
    return row.cells.get("sale_starts", start).strip(), row.cells.get("sale_ends", end).strip()
