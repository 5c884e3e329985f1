"""The rows of a feed or a price list: amounts, codes and times as a spreadsheet leaves them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

from sitespiders import vocabulary
from sitespiders.errors import InputError
from sitespiders.extraction.codes import clean_gtin
from sitespiders.formats.feed_values import unescape_cell
from sitespiders.formats.scalars import as_boolean, as_decimal
from sitespiders.formats.tables import Table
from sitespiders.formats.workbooks import TypedCell
from sitespiders.prices.currencies import currency_code, currency_of_sign, known_sign

_MONEY = ("price", "regular_price", "sale_price", "cost", "min_price", "max_price", "shipping")
# No country's rate comes near, so such a figure is an amount of tax.
_MAX_VAT = 50

_AMOUNT = re.compile(r"(?P<before>[^\d+−(-]*?)(?P<number>[.,]?\d[\d.,'’\s]*)(?P<after>\D*)")
_EXPONENT = re.compile(r"\d(?:[.,](\d+))?E\+?(\d{1,2})", re.IGNORECASE)
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_WRITTEN_WITH = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d*)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d*)?"),
}
MAX_DIGITS = 24
_DAY_ZERO = datetime(1899, 12, 30, tzinfo=UTC)
_CLOCK = re.compile(r"[ T,]+(\d\d?):(\d\d)(?::(\d\d))?\s*([AP]M)?\s*(?:Z|UTC)?$", re.IGNORECASE)
_DAY_FIRST, _MONTH_FIRST = ("%d/%m/%Y", "%d/%m/%y"), ("%m/%d/%Y", "%m/%d/%y")
_SURE_DAYS = (
    *("%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d.%m.%y"),
    *("%d/%b/%Y", "%d/%b/%y", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"),
)


@dataclass(frozen=True)
class SheetRow:
    line: int
    # Text by field name, and by the headings that name no field.
    cells: dict[str, str]
    others: dict[str, str | None]


def rows_of(table: Table, fields: Mapping[int, str], path: Path) -> list[SheetRow]:
    """Name the cells of each row. `fields` gives the field of a column by its place."""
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
            {name: _plain(name, cells[place]) for name, place in places.items() if cells[place]},
            {
                unescape_cell(text): str(unescape_cell(cells[place])) or None
                for text, place in others.items()
            },
        )
        for line, cells in table.rows
    ]


def _plain(name: str, cell: str) -> str:
    """Undo our own escape, and put the wide digits of East Asian keyboards in their usual form."""
    if name in (*_MONEY, "vat", "gtin", "currency") and not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell)
    return unescape_cell(cell)


class Sheet:
    """Turns the cells of one file into typed values.

    A doubtful amount stops the reading. A doubtful code or time is left out, with a warning.
    """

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
        self.amounts = AmountReader.for_cells(money, decimal_mark)
        dated = {row.line: row.cells["seen_at"] for row in rows if "seen_at" in row.cells}
        times = TimeReader.for_past_cells(dated.values())
        self._guesses = [
            f"{path}:{line}: seen_at {text!r} may be day first or month first, and was read as "
            f"{times.read(text):%Y-%m-%d} (write it in that form)."
            for line, text in dated.items()
            if text == times.guessed
        ][:1]
        self._left_out: defaultdict[tuple[str, str], list[tuple[int, str]]] = defaultdict(list)
        self._readers: dict[str, Callable[[str], Any]] = {
            **dict.fromkeys(_MONEY, self._money),
            "shipping": lambda text: self._money("0" if _is_free(text) else text),
            "tax_added": lambda text: self.amounts.read(text.removesuffix("%")),
            "vat": read_vat,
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
        """Return the row's currency, which the sign beside an amount gives or must agree with."""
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
        return self._guesses + [
            f"{self._path}:{line}: {name} {text!r} {cause}, so it was left out"
            + (f", as on {len(more):,} more line{'s' * (len(more) > 1)}." if more else ".")
            for (name, cause), ((line, text), *more) in self._left_out.items()
        ]

    def _value(self, name: str, text: str, line: int) -> Any:
        if name not in self._readers:
            return str(text)
        try:
            return None if is_absent(text) else self._readers[name](text)
        except CellError as error:
            if name in (*_MONEY, "tax_added", "vat", "currency"):
                raise InputError(f"{name} {text!r} {error}", self._path, line) from error
            self._left_out[name, str(error)].append((line, text))
            return None

    def _money(self, text: str) -> Any:
        if currency_sign(text) and not _known_sign_in(text):
            raise CellError("is not an amount")
        return self.amounts.read(text)


def sign_in(row: SheetRow, name: str) -> str | None:
    """Return the currency sign or code beside one of the row's amounts."""
    cell = row.cells.get(name, "")
    if isinstance(cell, TypedCell) and cell.unit and "currency" not in row.cells:
        return _known_sign_in(f"1 {cell.unit}")
    return _known_sign_in(cell)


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


class CellError(ValueError):
    """A cell that can't be read. The message follows the cell's column and text."""


def is_absent(text: str) -> bool:
    return not text.strip("-–—") or text.casefold() in vocabulary.words("no_value")


def _is_number_cell(text: str) -> bool:
    """Tell whether a workbook holds this as a number, whose dot is then surely decimal."""
    return isinstance(text, TypedCell) and text.is_number


@dataclass(frozen=True)
class AmountReader:
    """Reads the amounts of one file, whose other cells say whether 1.234 is over a thousand."""

    decimal_mark: str | None

    @classmethod
    def for_cells(cls, cells: Iterable[str], default: str | None = None) -> "AmountReader":
        numbers = {_number(cell) for cell in cells if not _is_number_cell(cell)}
        marks = {sure[0] for sure in map(_possible_marks, numbers) if len(sure) == 1}
        return cls(None if len(marks) > 1 else next(iter(marks), default))

    def read(self, text: str) -> Decimal:
        if _EXPONENT.fullmatch(text):
            return Decimal(f"{Decimal(text.replace(',', '.')):f}")
        number = _number(text)
        marks = _possible_marks(number)
        if not marks:
            raise CellError("is not an amount")
        if _EITHER_WAY.fullmatch(number):
            mark = "." if _is_number_cell(text) else self.decimal_mark
            marks = [mark or _refuse_to_guess(number)]
        whole, _, fraction = number.partition(marks[0])
        amount = Decimal(f"0{re.sub('[.,]', '', whole)}.{fraction}")
        # 19.989999999999998 is what a binary float made of 19.99.
        return Decimal(f"{round(amount, 8).normalize():f}") if len(fraction) > 10 else amount


def currency_sign(text: str) -> str:
    """Return what stands beside an amount: `€` in `12,50 €`."""
    found = None if _EXPONENT.fullmatch(text) else _AMOUNT.fullmatch(text)
    return f"{found['before']} {found['after']}".strip(" \xa0\u202f-–") if found else ""


def read_vat(text: str) -> Decimal:
    """Read a rate of tax as a percentage: `20%`, `20` and `0.2` are all 20."""
    rate = as_decimal(text.removesuffix("%"))
    if rate is not None and rate < 1 and not text.endswith("%"):
        rate *= 100
    if rate is None or rate >= _MAX_VAT:
        raise CellError("is not a rate of tax such as 20%")
    return rate


def read_code(text: str) -> str:
    """Read an SKU, MPN or GTIN, which a spreadsheet may have taken for a number."""
    text = re.sub(r'^="(.*)"$|^\'(\d+)$', r"\1\2", str(text))
    exponent = _EXPONENT.fullmatch(text) if "+" in text else None
    if exponent is None:
        return text
    if len(exponent[1] or "") < int(exponent[2]):
        raise CellError("has lost digits in a spreadsheet (format that column as text)")
    return f"{Decimal(text.replace(',', '.')):f}"


def read_gtin(text: str) -> str:
    """Read a GTIN, restoring the leading zeros that a spreadsheet drops."""
    digits = re.sub(r"[.,]0{1,2}$|[\s.,'’-]", "", read_code(text))
    gtin = clean_gtin(digits.zfill(8 if len(digits) <= 8 else 12))
    if len(digits) < 6 or not gtin:
        raise CellError("is not a valid GTIN")
    return gtin


@dataclass(frozen=True)
class TimeReader:
    """Reads the times of one column, whose other cells say whether 01/02 is in January."""

    day_formats: tuple[str, ...]
    # A cell that the other order would read as another day.
    guessed: str | None = None

    @classmethod
    def for_cells(cls, cells: Iterable[str]) -> "TimeReader":
        days = {_CLOCK.sub("", cell) for cell in cells if re.match(r"\d\d?[/-]\d", cell)}
        orders = (
            order for order in (_DAY_FIRST, _MONTH_FIRST) if all(_days(d, order) for d in days)
        )
        return cls((*_SURE_DAYS, *(form for order in orders for form in order)))

    @classmethod
    def for_past_cells(cls, cells: Iterable[str]) -> "TimeReader":
        """Settle the order for times that have passed, since an undated price could win.

        It is the one with no day in the future, then with the days closest together, then with
        the earlier days.
        """
        texts = list(dict.fromkeys(cells))
        reader = cls.for_cells(texts)
        days = {text: _CLOCK.sub("", text) for text in texts if re.match(r"\d\d?[/-]\d", text)}
        unclear = (text for text, day in days.items() if len(_days(day, reader.day_formats)) > 1)
        if (guessed := next(unclear, None)) is None:
            return reader
        tomorrow = datetime.now(UTC) + timedelta(days=1)

        def weigh(order: tuple[str, ...]) -> tuple[bool, timedelta, datetime]:
            read = [one for day in set(days.values()) for one in _days(day, order)]
            return max(read) > tomorrow, max(read) - min(read), max(read)

        return cls((*_SURE_DAYS, *min(_DAY_FIRST, _MONTH_FIRST, key=weigh)), guessed)

    def read(self, text: str) -> datetime:
        if re.fullmatch(r"\d{5}(?:[.,]\d+)?", text):
            seconds = round(float(text.replace(",", ".")) * 24 * 60 * 60)
            return _DAY_ZERO + timedelta(seconds=seconds)
        with suppress(ValueError, OverflowError):
            time = datetime.fromisoformat(text)
            return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
        days = _days(_CLOCK.sub("", text), self.day_formats)
        if len(days) != 1:
            cause = "may be day first or month first" if days else "is not a date"
            raise CellError(f"{cause} (write it as 2026-01-31)")
        return days.pop() + _clock(text)


def _number(text: str) -> str:
    found = _AMOUNT.fullmatch(text)
    return re.sub(r"['’\s]", "", found["number"]) if found else ""


def _possible_marks(number: str) -> list[str]:
    if not 0 < len(number) <= MAX_DIGITS:
        return []
    return [mark for mark, form in _WRITTEN_WITH.items() if form.fullmatch(number)]


def _refuse_to_guess(number: str) -> str:
    whole, decimal = re.sub("[.,]", "", number), number.replace(",", ".")
    raise CellError(f"is ambiguous: write {whole} for thousands, or {decimal}0 for decimals")


def _days(text: str, formats: Iterable[str]) -> set[datetime]:
    days = set()
    for form in formats:
        with suppress(ValueError):
            days.add(datetime.strptime(text.replace("-", "/"), form).replace(tzinfo=UTC))
    return days


def _clock(text: str) -> timedelta:
    found = _CLOCK.search(text)
    if found is None:
        return timedelta()
    hours, minutes, seconds = (int(part or 0) for part in found.groups()[:3])
    if half := found[4]:
        hours = hours % 12 + (12 if half.upper() == "PM" else 0)
    return timedelta(hours=hours, minutes=minutes, seconds=seconds)
