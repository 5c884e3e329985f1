"""Which column of a price list holds what."""

import re
from collections import defaultdict
from dataclasses import replace
from enum import IntEnum
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from sitespiders import vocabulary
from sitespiders.errors import InputError
from sitespiders.formats.tables import Table
from sitespiders.prices.currencies import CODES, known_sign
from sitespiders.vocabulary import fold_to_key
from sitespiders.vocabulary.headings import fields_by_heading

IDENTIFYING = ("name", "gtin", "mpn", "sku")
AMOUNTS = ("price", "sale_price", "min_price", "max_price", "cost", "shipping")
# A list may have several columns of these.
REPEATED = ("option", "attribute", "urls")
# Before the heading of a report's column whose name the list has already.
ADDED_PREFIX = "sitespiders_"

# The concepts that label these fields on product pages head their columns too.
_LABELS = {
    "price": "price",
    "gtin": "gtin_label",
    "mpn": "mpn_label",
    "sku": "sku_label",
    "brand": "brand_label",
    "vat": "tax",
}
_LACKS_TAX = "is without tax, and shops' prices include it; add a column with tax"
_HOLDS_TAX = "has tax in it, and a margin needs the cost without; add a column headed 'cost'"
_MAX_HEADING_LENGTH = 80
# The last word or sign of a heading, unless a slash makes it a unit or a market: "Price / ft".
_LAST_WORD = re.compile(r"(?:(?:\bin|(?<!/))[ _(\[-]+([^\W\d_]{2,}|\w+\$)|([€£$¥]))[.)\] ]*$", re.I)
# Google's: shipping(country:service:price).
_SUB_ATTRIBUTES = re.compile(r"\([\w ]+(?::[\w ]+)+\)$|\(price\)$", re.IGNORECASE)


class _Claim(IntEnum):
    """How surely a heading names its field. Of two columns, the earlier claim wins."""

    WITH_TAX = 0
    OWN_NAME = 1
    HEADING = 2
    LABEL = 3
    VAGUE = 4
    # A price without tax, or a cost with it.
    WRONG_BASIS = 5


class Column(NamedTuple):
    field: str
    claim: _Claim
    # The sign or code in a heading such as `Price (EUR)`.
    sign: str | None = None


def is_header(headings: list[str]) -> bool:
    fields = {column.field for column in map(parse_heading, headings) if column}
    return bool(fields & {"price", "sale_price"} and fields & {*IDENTIFYING, "id"})


def find_columns(table: Table, path: Path) -> dict[int, Column]:
    """Return the columns by place. Raises InputError where a heading leaves doubt."""
    claims: defaultdict[str, dict[int, Column]] = defaultdict(dict)
    for place, heading in enumerate(table.headings):
        if column := parse_heading(heading):
            claims[column.field][place] = column
    columns: dict[int, Column] = {}
    for field, rivals in claims.items():
        best = min(column.claim for column in rivals.values())
        chosen = {at: c for at, c in rivals.items() if c.claim == best or field in REPEATED}
        headings = [repr(table.headings[place]) for place in chosen]
        if best is _Claim.WRONG_BASIS:
            basis = _HOLDS_TAX if field == "cost" else _LACKS_TAX
            raise InputError(f"column {headings[0]} {basis}", path, table.header_line)
        if len(chosen) > 1 and field not in REPEATED:
            cause = f"columns {' and '.join(headings)} may each be the {field}"
            raise InputError(f"{cause}; head the right one {field!r}", path, table.header_line)
        columns |= chosen
    return dict(sorted(columns.items()))


def drop_added_columns(table: Table) -> Table:
    """Take out the columns that a report added to the list: from `line` to `notes`."""
    names = [heading.removeprefix(ADDED_PREFIX) for heading in table.headings]
    if "suggested_why" not in names:
        return table
    middle = names.index("suggested_why")
    start = max((at for at in range(middle) if names[at] == "line"), default=0)
    end = next((at + 1 for at in range(middle, len(names)) if names[at] == "notes"), len(names))
    if not is_header(headings := table.headings[:start] + table.headings[end:]):
        return table
    rows = [(line, cells[:start] + cells[end:]) for line, cells in table.rows]
    return replace(table, headings=headings, rows=rows)


def is_own_name(heading: str, column: Column) -> bool:
    return fold_to_key(heading) == fold_to_key(column.field)


@lru_cache(maxsize=1024)
def parse_heading(heading: str) -> Column | None:
    """Return what a heading names, or None. An amount's may add a currency, and "incl. VAT"."""
    if len(heading) > _MAX_HEADING_LENGTH or not fold_to_key(heading):
        return None
    heading = _SUB_ATTRIBUTES.sub("", heading)
    if column := _look_up(heading):
        return column._replace(sign=_split_sign(heading)[1] if column.field in AMOUNTS else None)
    if vocabulary.mentions(re.sub(r"[_\d]", " ", heading), "rival_heading"):
        return Column("urls", _Claim.HEADING)
    if (column := _look_up(re.sub(r"\d", "", heading))) and column.field in REPEATED:
        return column
    return _parse_amount_heading(heading)


def _parse_amount_heading(heading: str) -> Column | None:
    rest, sign = _split_sign(heading)
    rest, has_tax = _split_tax(rest)
    if not sign:
        rest, sign = _split_sign(rest)
    is_bare = has_tax is not None and not fold_to_key(rest)
    column = Column("price", _Claim.VAGUE) if is_bare else _look_up(rest)
    if column is None or column.field not in AMOUNTS:
        return None
    claim = max(column.claim, _Claim.HEADING)
    if has_tax is not None and has_tax == (column.field == "cost"):
        claim = _Claim.WRONG_BASIS
    elif has_tax and claim is not _Claim.VAGUE:
        claim = _Claim.WITH_TAX
    # Shipping without tax is no reason to refuse a list.
    is_usable = claim is not _Claim.WRONG_BASIS or column.field != "shipping"
    return Column(column.field, claim, sign) if is_usable else None


def _look_up(heading: str) -> Column | None:
    return _columns_by_key().get(fold_to_key(heading))


@cache
def _columns_by_key() -> dict[str, Column]:
    columns = {
        fold_to_key(label): Column(field, _Claim.LABEL)
        for field, concept in _LABELS.items()
        for label in vocabulary.words(concept)
    }
    tables = {"vague_headings": _Claim.VAGUE, "price_list_headings": _Claim.HEADING}
    for concept, claim in tables.items():
        columns |= {key: Column(field, claim) for key, field in fields_by_heading(concept).items()}
    own = (*IDENTIFYING, *AMOUNTS, "brand", "currency", "vat", "condition")
    columns |= {fold_to_key(field): Column(field, _Claim.OWN_NAME) for field in own}
    columns.pop("", None)
    return columns


def _split_sign(heading: str) -> tuple[str, str | None]:
    """Split a currency's code or sign off the end of a heading."""
    if not (found := _LAST_WORD.search(heading)):
        return heading, None
    word = found[1] or found[2]
    sign = word.upper() if word.upper() in CODES else known_sign(word)
    return (heading[: found.start()], sign) if sign else (heading, None)


def _split_tax(heading: str) -> tuple[str, bool | None]:
    """Take out the words that say whether an amount holds tax, and return what they say."""
    text = vocabulary.lower(heading).replace("_", " ")
    for has_tax, pattern in _tax_patterns().items():
        if found := pattern.search(text):
            return text[: found.start()] + text[found.end() :], has_tax
    return heading, None


@cache
def _tax_patterns() -> dict[bool, re.Pattern[str]]:
    tax = rf"[\W\d]*{vocabulary.regex('tax')}"
    lacks = vocabulary.regex("before_tax", "before_tax_after", "heading_without_tax")
    holds = vocabulary.regex("current_price_after", "heading_with_tax")
    return {
        False: re.compile(f"{vocabulary.regex('excluding', 'plus')}{tax}|{lacks}"),
        True: re.compile(f"{vocabulary.regex('including')}{tax}|{holds}"),
    }
