"""Values as feeds, spreadsheets and terminals should hold them."""

import re
from dataclasses import fields
from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache
from operator import attrgetter
from typing import Any, get_args

from sitespiders.items import FIELDS, Offer

# The fields of an offer that JSON has no type for.
_TYPED_FIELDS = [
    spec.name for spec in fields(Offer) if {Decimal, datetime}.intersection(get_args(spec.type))
]
_field_values = attrgetter(*FIELDS)
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠")
_NOT_XML_TEXT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def serialize_value(value: Any) -> Any:
    """Write money as plain digits and times as ISO 8601 in UTC; leave anything else."""
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, datetime):
        return _format_time(value)
    return value


@lru_cache(maxsize=64)  # a page's offers share one time
def _format_time(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def make_printable(text: str) -> str:
    """Blank out what would drive a terminal: control characters, and those that reverse text."""
    return _UNSAFE.sub(" ", text)


def strip_non_xml(text: str) -> str:
    """Take out the characters that XML, and so a workbook, can't hold."""
    return _NOT_XML_TEXT.sub("", text)


def offer_to_record(offer: Offer) -> dict[str, Any]:
    """Return the offer as a JSON feed holds it."""
    record = dict(zip(FIELDS, _field_values(offer), strict=True))
    for name in _TYPED_FIELDS:
        if (value := record[name]) is not None:
            record[name] = serialize_value(value)
    record.update(offer.extra)
    return record


def escape_cell(value: Any) -> Any:
    """Serialize a CSV cell, with an apostrophe before text that a spreadsheet would run."""
    if value is None or (type(value) is str and value[:1].isalnum()):
        return value  # nearly every cell, at a fraction of the cost
    if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS):
        return f"'{value}"
    return serialize_value(value)


def unescape_cell(cell: str) -> str:
    """Undo `escape_cell`."""
    return cell[1:] if cell.startswith("'") and escape_cell(cell[1:]) == cell else cell
