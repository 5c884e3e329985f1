"""Booleans and numbers as users type them in arguments, settings and files."""

import math
import re
from contextlib import suppress
from decimal import Decimal
from typing import Any, TypeVar

from sitespiders.errors import InputError

Number = TypeVar("Number", int, float)

_BOOLEANS = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0", ""), False),
}


def as_boolean(value: Any) -> bool | None:
    """Return the boolean that `value` spells, or None if it spells none. Empty is false."""
    return _BOOLEANS.get(str(value or "").strip().lower())


def as_decimal(text: str) -> Decimal | None:
    """Return a number from 0 up that has a dot or a comma for its decimals, or else None."""
    found = re.fullmatch(r"\s*(\d{0,12}[.,]?\d{1,12})\s*", text)
    return Decimal(found[1].replace(",", ".")) if found else None


def parse_boolean(name: str, value: Any) -> bool:
    """Return the argument or setting `name` as a boolean, or raise InputError."""
    if (parsed := as_boolean(value)) is None:
        raise InputError(f"{name} must be true or false, not {value!r}")
    return parsed


def parse_number(name: str, value: Any, kind: type[Number], least: float = 0) -> Number | None:
    """Return the argument or setting `name` as a number, or raise InputError. Empty is None."""
    if value in (None, ""):
        return None
    with suppress(TypeError, ValueError, OverflowError):
        if math.isfinite(parsed := kind(value)) and parsed >= least:
            return parsed
    expected = "a whole number" if kind is int else "a number"
    raise InputError(f"{name} must be {expected} from {least:g} up, not {value!r}")
