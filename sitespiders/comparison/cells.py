"""Amounts, codes and times, as a spreadsheet leaves them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from sitespiders.extraction.cleaning import clean_gtin

_ABSENT = frozenset({"", "-", "–", "—", "n/a", "#n/a", "na", "null", "none", "nan"})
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


class CellError(ValueError):
    """The message reads on from the cell's column and text."""


def is_absent(text: str) -> bool:
    return text.casefold() in _ABSENT


@dataclass(frozen=True)
class Amounts:
    """Reads the amounts of one file, whose other cells say whether 1.234 is over a thousand."""

    decimal_mark: str | None

    @classmethod
    def of(cls, cells: Iterable[str], default: str | None = None) -> "Amounts":
        numbers = {_number(cell) for cell in cells}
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
            marks = [self.decimal_mark or _refuse_to_guess(number)]
        whole, _, fraction = number.partition(marks[0])
        amount = Decimal(f"0{re.sub('[.,]', '', whole)}.{fraction}")
        # 19.989999999999998 is what a binary float made of 19.99.
        return Decimal(f"{round(amount, 8).normalize():f}") if len(fraction) > 10 else amount


def currency_sign(text: str) -> str:
    """What stands beside an amount: `€` in `12,50 €`."""
    found = None if _EXPONENT.fullmatch(text) else _AMOUNT.fullmatch(text)
    return f"{found['before']} {found['after']}".strip(" \xa0\u202f-–") if found else ""


def read_code(text: str) -> str:
    """An SKU, MPN or GTIN, which a spreadsheet may have taken for a number."""
    text = re.sub(r'^="(.*)"$|^\'(\d+)$', r"\1\2", text)
    exponent = _EXPONENT.fullmatch(text) if "+" in text else None
    if exponent is None:
        return text
    if len(exponent[1] or "") < int(exponent[2]):
        raise CellError("has lost digits in a spreadsheet (format that column as text)")
    return f"{Decimal(text.replace(',', '.')):f}"


def read_gtin(text: str) -> str:
    """With the leading zeros that a spreadsheet drops."""
    digits = re.sub(r"[.,]0{1,2}$|[\s.,'’-]", "", read_code(text))
    gtin = clean_gtin(digits.zfill(8 if len(digits) <= 8 else 12))
    if len(digits) < 6 or not gtin:
        raise CellError("is not a valid GTIN")
    return gtin


@dataclass(frozen=True)
class Times:
    """Reads the times of one column, whose other cells say whether 01/02 is in January."""

    day_formats: tuple[str, ...]

    @classmethod
    def of(cls, cells: Iterable[str]) -> "Times":
        days = {_CLOCK.sub("", cell) for cell in cells if re.match(r"\d\d?[/-]\d", cell)}
        orders = (each for each in (_DAY_FIRST, _MONTH_FIRST) if all(_days(d, each) for d in days))
        return cls((*_SURE_DAYS, *(form for order in orders for form in order)))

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
