"""Values as feeds, spreadsheets and terminals should hold them."""

import re
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from sitespiders.items import FIELDS, Offer

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠")
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def serialize_value(value: Any) -> Any:
    """Write money as plain digits and times as ISO 8601 in UTC; leave anything else."""
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
    return value


def make_printable(text: str) -> str:
    """Blank out what would drive a terminal: control characters, and those that reverse text."""
    return _UNSAFE.sub(" ", text)


def offer_to_record(offer: Offer) -> dict[str, Any]:
    """Return the offer as a JSON feed holds it."""
    return {name: serialize_value(getattr(offer, name)) for name in FIELDS} | offer.extra


def escape_cell(value: Any) -> Any:
    """Serialize a CSV cell, with an apostrophe before text that a spreadsheet would run."""
    if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS):
        return f"'{value}"
    return serialize_value(value)


def unescape_cell(cell: str) -> str:
    """Undo `escape_cell`."""
    return cell[1:] if cell.startswith("'") and escape_cell(cell[1:]) == cell else cell
