"""The rows of a feed or a price list, typed by the names of their columns."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sitespiders import vocabulary
from sitespiders.comparison.cells import (
    Amounts,
    CellError,
    Times,
    currency_sign,
    is_absent,
    read_code,
    read_gtin,
)
from sitespiders.errors import InputError
from sitespiders.formats.feed_values import unescape_cell
from sitespiders.formats.scalars import as_boolean
from sitespiders.formats.tables import Table
from sitespiders.prices.currencies import currency_code, currency_of_sign, known_sign

_MONEY = ("price", "regular_price", "shipping")


@dataclass(frozen=True)
class SheetRow:
    line: int
    # Text by field name, and by the headings that name no field.
    cells: dict[str, str]
    others: dict[str, str | None]


def rows_of(table: Table, fields: Mapping[int, str], path: Path) -> list[SheetRow]:
    """`fields` says which columns, by their places, hold which fields."""
    places: dict[str, int] = {}
    for place, name in fields.items():
        if places.setdefault(name, place) != place:
            both = f"{table.headings[places[name]]!r} and {table.headings[place]!r}"
            cause = f"columns {both} may each be the {name}; rename one"
            raise InputError(cause, path, table.header_line)
    others = {text: at for at, text in enumerate(table.headings) if text and at not in fields}
    return [
        SheetRow(
            line,
            {name: unescape_cell(cells[place]) for name, place in places.items() if cells[place]},
            {
                unescape_cell(text): unescape_cell(cells[place]) or None
                for text, place in others.items()
            },
        )
        for line, cells in table.rows
    ]


class Sheet:
    """A doubtful amount stops the reading. A doubtful code or time is left out, with a warning."""

    def __init__(
        self,
        path: Path,
        rows: list[SheetRow],
        decimal_mark: str | None = None,
        default_currency: str | None = None,
    ) -> None:
        self._path = path
        self._default_currency = default_currency
        self._unclear_sign: str | None = None
        money = (row.cells[name] for row in rows for name in _MONEY if name in row.cells)
        self._amounts = Amounts.of(money, decimal_mark)
        times = Times.of(row.cells["seen_at"] for row in rows if "seen_at" in row.cells)
        self._left_out: defaultdict[tuple[str, str], list[tuple[int, str]]] = defaultdict(list)
        self._readers: dict[str, Callable[[str], Any]] = {
            **dict.fromkeys(("price", "regular_price"), self._money),
            "shipping": lambda text: self._money("0" if _is_free(text) else text),
            "tax_added": lambda text: self._amounts.read(text.removesuffix("%")),
            "currency": _currency,
            "condition": str,
            "gtin": read_gtin,
            "sku": read_code,
            "mpn": read_code,
            "seen_at": times.read,
            "repaired": _is_true,
        }

    def values(self, row: SheetRow) -> dict[str, Any]:
        values = {name: self._value(name, text, row.line) for name, text in row.cells.items()}
        currency = values.get("currency")
        for name in _MONEY:
            currency = self._currency_with(name, row, currency)
        if not currency and not sign_in(row, "price"):
            currency = self._default_currency
        return values | {"price": values.get("price") or None, "currency": currency}

    def _currency_with(self, name: str, row: SheetRow, stated: str | None) -> str | None:
        """The row's currency, which the sign beside one of its amounts tells or must agree with."""
        if not (sign := sign_in(row, name)):
            return stated
        meant = currency_of_sign(sign, stated or self._default_currency, None)
        if stated and meant != stated:
            cause = f"the {name} is in {meant or sign}, but its currency is {stated}"
            raise InputError(cause, self._path, row.line)
        if not meant and self._unclear_sign not in (None, sign):
            cause = f"has amounts in {self._unclear_sign} and in {sign}; add a currency column"
            raise InputError(cause, self._path, row.line)
        self._unclear_sign = self._unclear_sign if meant else sign
        return meant

    @property
    def warnings(self) -> list[str]:
        return [
            f"{self._path}:{line}: {name} {text!r} {cause}, so it was left out"
            + (f", as on {len(more):,} more line{'s' * (len(more) > 1)}." if more else ".")
            for (name, cause), ((line, text), *more) in self._left_out.items()
        ]

    def _value(self, name: str, text: str, line: int) -> Any:
        if name not in self._readers:
            return text
        try:
            return None if is_absent(text) else self._readers[name](text)
        except CellError as error:
            if name in (*_MONEY, "tax_added", "currency"):
                raise InputError(f"{name} {text!r} {error}", self._path, line) from error
            self._left_out[name, str(error)].append((line, text))
            return None

    def _money(self, text: str) -> Any:
        if currency_sign(text) and not _known_sign_in(text):
            raise CellError("is not an amount")
        return self._amounts.read(text)


def sign_in(row: SheetRow, name: str) -> str | None:
    """The currency sign or code beside one of the row's amounts."""
    return _known_sign_in(row.cells.get(name, ""))


def _known_sign_in(amount: str) -> str | None:
    sign = currency_sign(amount)
    return (known_sign(sign.rstrip(".")) or currency_code(sign)) if sign else None


def _is_true(text: str) -> bool:
    return bool(as_boolean(text)) or vocabulary.lower(text) in vocabulary.words("spreadsheet_true")


def _is_free(text: str) -> bool:
    return text[0].isalpha() and bool(vocabulary.pattern("free").fullmatch(vocabulary.lower(text)))


def _currency(text: str) -> str:
    code = text.upper() if re.fullmatch("[A-Za-z]{3}", text) else currency_code(text)
    if not code:
        raise CellError("is not a currency code such as USD")
    return code
