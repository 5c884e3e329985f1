"""Offers from the feeds that crawls have saved, also after a trip through a spreadsheet."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from sitespiders.comparison.spreadsheets import Sheet, SheetRow, rows_of
from sitespiders.errors import InputError
from sitespiders.extraction.availability import parse_availability
from sitespiders.extraction.title_facts import add_title_facts, find_condition
from sitespiders.formats.files import read_text
from sitespiders.formats.tables import normalize_heading, read_table
from sitespiders.formats.workbooks import is_workbook
from sitespiders.items import FIELDS, Offer, tell_apart
from sitespiders.outcomes import SiteOutcome, Status
from sitespiders.prices.price_units import parse_price_unit
from sitespiders.urls import site_of
from sitespiders.vocabulary.headings import is_total_label

_FIELD_NAMES = {name.replace("_", ""): name for name in FIELDS}
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]]*")
_SURROGATES = re.compile("[\ud800-\udfff]")


class Feed(NamedTuple):
    offers: list[Offer]
    warnings: list[str]


def read_feed(path: Path, default_currency: str | None = None) -> Feed:
    """Read a feed in JSON, JSON Lines, CSV or a workbook."""
    rows, decimal_mark, warnings = _rows(path)
    # Such as a row of totals that someone added.
    strays = [row.line for row in rows if not _is_offer(row)]
    rows = list(filter(_is_offer, rows))
    sheet = Sheet(path, rows, decimal_mark, default_currency)
    offers = [_offer(sheet.values(row), row, path) for row in rows]
    _tell_rows_apart(rows, offers)
    skipped = [f"{path}:{line}: rows with no url or name were left out." for line in strays[:1]]
    return Feed(offers, [*warnings, *skipped, *sheet.warnings])


def outcomes_of(offers: list[Offer]) -> list[SiteOutcome]:
    """Build an outcome for each shop in a feed, which tells neither how it went nor who failed."""
    shops = {offer.site: offer.shop for offer in offers if offer.shop}
    return [
        SiteOutcome(site=site, shop=shops.get(site), status=Status.UNKNOWN, offers=count)
        for site, count in sorted(Counter(offer.site for offer in offers).items())
    ]


def _is_offer(row: SheetRow) -> bool:
    name = row.cells.get("name", "")
    is_total = is_total_label(row.cells.get("url", name))
    return bool("url" in row.cells or name) and not is_total


def _tell_rows_apart(rows: list[SheetRow], offers: list[Offer]) -> None:
    pages: defaultdict[tuple[str | None, ...], list[Offer]] = defaultdict(list)
    for row, offer in zip(rows, offers, strict=True):
        pages[offer.url, offer.query, row.cells.get("seen_at")].append(offer)
    for page in pages.values():
        # A page with nothing but copies of one row is a product page that was saved twice.
        if any(offer != page[0] for offer in page):
            tell_apart(page)


def _rows(path: Path) -> tuple[list[SheetRow], str | None, list[str]]:
    """Read the rows, the decimal mark to assume where none of them shows it, and warnings."""
    start = "table" if is_workbook(path) else read_text(path).lstrip()[:1]
    if not start:
        return [], None, []
    if start in "[{" and path.suffix.lower() not in (".csv", ".tsv"):
        return [_json_row(line, record, path) for line, record in _json_records(path)], ".", []
    table = read_table(path, _is_header, "a url column (is it a feed in JSON, CSV or xlsx?)")
    fields = {at: name for at, text in enumerate(table.headings) if (name := _field(text))}
    rows = rows_of(table, fields, path)
    as_we_write = table.delimiter == "," and not any("," in r.cells.get("price", "") for r in rows)
    return rows, "." if as_we_write else None, table.warnings


def _is_header(headings: list[str]) -> bool:
    keys = [normalize_heading(heading) for heading in headings]
    return len(keys) > 1 and ("url" in keys or ("price" in keys and "site" in keys))


def _field(heading: str) -> str | None:
    return (
        heading
        if heading in FIELDS
        else _FIELD_NAMES.get(normalize_heading(heading).replace("_", ""))
    )


def _json_records(path: Path) -> Iterator[tuple[int, Any]]:
    """Yield the objects of one list, of one a line, or of the lists that repeated `-o` leaves."""
    text = read_text(path)
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
    line, counted, end = 1, 0, 0
    while (gap := _BETWEEN_RECORDS.match(text, end)) and gap.end() < len(text):
        line, counted = line + text.count("\n", counted, gap.end()), gap.end()
        try:
            record, end = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            raise InputError(f"isn't valid JSON: {error.msg}", path, error.lineno) from error
        except RecursionError as error:
            raise InputError("is nested too deeply", path, line) from error
        yield line, record
    if text.lstrip().startswith("[") and not text.rstrip().endswith("]"):
        raise InputError("ends before its closing ]; was the crawl cut short?", path, line)


def _json_row(line: int, record: Any, path: Path) -> SheetRow:
    if not isinstance(record, dict):
        raise InputError("holds something other than an offer's fields", path, line)
    if "products" in record and "sites" in record:
        raise InputError("is a report; compare reads the feeds that -O writes", path)
    row = SheetRow(line, {}, {})
    for key, value in record.items():
        name, text = _field(key), _text(value)
        if name is None:
            row.others[key] = text
        elif text:
            row.cells[name] = text
    return row


def _text(value: Any) -> str | None:
    if value is None:
        return None
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return _SURROGATES.sub("\ufffd", text).strip()


def _offer(values: dict[str, Any], row: SheetRow, path: Path) -> Offer:
    url = values.pop("url", "")
    site = values.pop("site", None) or site_of(url) or values.get("shop")
    if not site:
        raise InputError("has an offer with neither a site nor a url", path, row.line)
    if "availability" in values:
        values["availability"] = parse_availability(values["availability"])
    offer = Offer(site=site, url=url, extra=row.others, **values)
    offer.price_per = parse_price_unit(offer.price_per or "")
    # A feed doesn't say where a condition came from. One that the title gives is taken as inferred.
    stated = find_condition(offer.full_name or "")
    offer.is_condition_inferred = bool(stated and stated.condition == offer.condition)
    add_title_facts(offer)
    return offer
