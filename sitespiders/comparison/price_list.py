"""The user's own price list."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from babel.numbers import is_currency

from sitespiders import vocabulary
from sitespiders.comparison.products import PriceListLine
from sitespiders.comparison.spreadsheets import Sheet, rows_of, sign_in
from sitespiders.errors import InputError
from sitespiders.extraction.quantities import measures_in
from sitespiders.formats.tables import Table, normalize_heading, read_table

_SIGNS = {"€": "EUR", "£": "GBP"}


class PriceList(NamedTuple):
    lines: list[PriceListLine]
    warnings: list[str]


def read_price_list(path: Path) -> PriceList:
    """Read a CSV price list. Raises InputError for a doubtful amount or a missing column."""
    table = read_table(path, _is_header, "a price column, and name, gtin, mpn or sku")
    fields = _fields(table)
    rows = rows_of(table, fields, path)
    if not rows:
        raise InputError("has no lines under its header", path)
    heading = next(table.headings[at] for at, name in fields.items() if name == "price")
    sheet = Sheet(path, rows, default_currency=_currency_in(heading))
    lines = [PriceListLine(line=r.line, sign=sign_in(r, "price"), **sheet.values(r)) for r in rows]
    return PriceList(lines, sheet.warnings)


def queries_for(lines: Iterable[PriceListLine]) -> list[str]:
    """Build up to three queries a line: its name, its model and its code.

    Most shops find only titles with every word, and many know no codes, so ask in three ways.
    """
    queries = []
    for line in lines:
        code = line.gtin or line.mpn or (None if line.name else line.sku)
        queries += [line.name, _model_name(line.name or ""), code]
    return list(dict.fromkeys(" ".join(query.split()) for query in queries if query))


def _model_name(name: str) -> str | None:
    """Cut a name after its model code or before its size, to the part that shops word alike."""
    words = name.split()
    for place, word in enumerate(words):
        if any(map(str.isdigit, word)):
            is_size = any(
                measure.start == 0
                for measure in measures_in(vocabulary.fold(" ".join(words[place:])))
            )
            kept = words[: place if is_size else place + 1]
            return " ".join(kept).rstrip(",;:-–( ") if len(kept) > 1 else None
    return None


def _field(key: str) -> str | None:
    """Return the field that a heading names. `Price (EUR)` is the price too."""
    stem, _, last = key.rpartition("_")
    fields = _fields_by_heading()
    return fields.get(key) or (fields.get(stem) if is_currency(last.upper()) else None)


@cache
def _fields_by_heading() -> dict[str, str]:
    return {
        normalize_heading(heading): field
        for field, headings in vocabulary.table("price_list_headings").items()
        for heading in (field, *headings)
    }


def _is_header(keys: list[str]) -> bool:
    fields = set(map(_field, keys))
    return "price" in fields and bool(fields & {"name", "gtin", "mpn", "sku"})


def _fields(table: Table) -> dict[int, str]:
    """Return the fields by column. A field's own name beats another word for it."""
    keys = [normalize_heading(heading) for heading in table.headings]
    if "name" not in keys and {"description"} < {key for key in keys if _field(key) == "name"}:
        keys[keys.index("description")] = ""
    named = {at: name for at, key in enumerate(keys) if (name := _field(key))}
    return {at: name for at, name in named.items() if keys[at] == name or name not in keys}


def _currency_in(heading: str) -> str | None:
    code = normalize_heading(heading).rpartition("_")[2].upper()
    return code if is_currency(code) else next((_SIGNS[c] for c in heading if c in _SIGNS), None)
