"""A checked price list as JSON's records and as a table. docs/price-list.md promises the names."""

from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any

from sitespiders.comparison.price_list.columns import ADDED_PREFIX, AMOUNTS, IDENTIFYING
from sitespiders.comparison.price_list.lines import CheckedLine
from sitespiders.comparison.price_list.reading import OwnTable
from sitespiders.comparison.products import Comparison, Standing
from sitespiders.comparison.report import price_list_wording, wording
from sitespiders.comparison.spreadsheets import AmountReader, CellError, currency_sign
from sitespiders.formats.feed_values import unescape_cell
from sitespiders.formats.scalars import as_decimal
from sitespiders.formats.tables import build_csv, normalize_heading
from sitespiders.formats.workbooks import TypedCell, build_workbook
from sitespiders.outcomes import SiteOutcome

_NO_TABLE = OwnTable([], [], {}, ",", AmountReader("."))
# A longer whole number in a column that we don't know is more likely a code than a count.
_MAX_COUNT_DIGITS = 7


def get_line_fields(line: CheckedLine, currency: str | None) -> dict[str, Any]:
    """Return what every format says of a line, with amounts as decimals."""
    own, rival, suggestion = line.own, line.cheapest, line.suggestion
    match = rival and line.get_match(rival)
    return {
        **{name: getattr(own, name) for name in ("line", *IDENTIFYING)},
        "status": str(line.status),
        "currency": own.currency if line.total is None else currency,
        "your_price": own.price if line.total is None else line.total,
        "cheapest_shop": rival and rival.shop,
        "cheapest_total": rival and rival.total,
        "gap": line.gap,
        "gap_percent": line.gap_percent,
        "cheapest_url": rival and rival.link,
        "product_id": line.product_id,
        "cheapest_name": rival and rival.offer.full_name,
        "match_confidence": match and match.confidence,
        "match_reason": match and match.reason,
        "previous_cheapest_total": line.previous_cheapest and line.previous_cheapest.total,
        "position": line.position,
        "margin_percent": line.margin_percent,
        "suggested_price": suggestion.price,
        "suggested_currency": suggestion.currency,
        "suggested_margin_percent": suggestion.margin_percent,
        "suggested_why": suggestion.why,
        "actions": [str(action) for action in line.actions],
    }


def get_line_record(line: CheckedLine, currency: str | None) -> dict[str, Any]:
    """Return a line as JSON and the Python interface give it, but for its offers."""
    rival = line.cheapest
    return get_line_fields(line, currency) | {
        "gap_is_estimate": bool(line.gap is not None and rival and rival.total_is_estimate),
        "unread_sites": line.unread_sites,
        "nearest_misses": [
            {name: getattr(miss.offer, name) for name in ("site", "url", "price", "currency")}
            | {"name": miss.offer.full_name, "likeness": round(miss.likeness, 2)}
            | {"reason": miss.reason}
            for miss in line.near_misses
        ],
    }


def build_price_list_table(comparison: Comparison, lines: list[CheckedLine], format: str) -> bytes:
    """Write the user's own rows and columns as they came, with ours added on the right."""
    own = comparison.own_table or _NO_TABLE
    added = {line.own.line: _get_added_cells(line, comparison) for line in lines}
    names = _name_added_columns(own.headings, [name for name, _ in next(iter(added.values()))])
    copy = _copy_for_workbook if format == "xlsx" else _copy_for_text
    rows = []
    for number, cells in own.rows or [(line.own.line, []) for line in lines]:
        ours = [added[number][place][1] if number in added else None for place in names]
        rows.append([*(copy(cell, place, own) for place, cell in enumerate(cells)), *ours])
    headings = [*own.headings, *names.values()]
    if format == "xlsx":
        notes = [*comparison.warnings, *price_list_wording.footnotes(comparison)]
        return build_workbook({"Price list": [headings, *rows], "Notes": zip(["Notes", *notes])})
    if format == "csv" and own.delimiter == ";":
        return build_csv(headings, rows, ";", own.amounts.decimal_mark or ".")
    return build_csv(headings, rows, "\t" if format == "tsv" else ",")


def _get_added_cells(line: CheckedLine, comparison: Comparison) -> list[tuple[str, Any]]:
    fields = get_line_fields(line, comparison.currency)
    fields["actions"] = "; ".join(fields["actions"])
    if confidence := fields["match_confidence"]:
        fields["match_confidence"] = Decimal(f"{confidence:.2f}")
    # For importing: an empty cell would wipe the price of a line that has no suggestion.
    fields["new_price"] = line.suggestion.price or line.own.price
    fields["nearest_misses"] = "; ".join(map(price_list_wording.near_miss, line.near_misses))
    commands = (wording.correction(match, comparison) for match in line.matches)
    fields["match_commands"] = "\n".join(filter(None, commands))
    shops = [(outcome.site, _shop_cell(line, outcome)) for outcome in comparison.sites]
    return [*fields.items(), *shops, ("notes", "; ".join(_notes(line, comparison)))]


def _name_added_columns(own: list[str], names: list[str]) -> dict[int, str]:
    """Head our columns, by place, so that no importer takes one for a column of the user's."""
    taken = set(map(normalize_heading, own))
    headings = {}
    for place, name in enumerate(names):
        is_taken = normalize_heading(name) in taken
        if not (is_taken and name in IDENTIFYING):
            headings[place] = ADDED_PREFIX + name if is_taken else name
            taken.add(normalize_heading(name))
    return headings


def _copy_for_text(cell: str, place: int, own: OwnTable) -> Any:
    """Pass a negative number on as one, or it would be escaped like a formula."""
    number = as_decimal(cell[1:]) if cell.startswith("-") else None
    return cell if number is None else -number


def _copy_for_workbook(cell: str, place: int, own: OwnTable) -> Any:
    """Make numbers of a CSV file's amounts and counts. Codes stay text."""
    if own.delimiter is None or not cell:
        return cell
    field = own.fields.get(place)
    is_plain = as_decimal(cell) is not None and not (cell.startswith("0") and cell[1:2].isdigit())
    is_count = field is None and is_plain and len(cell) <= _MAX_COUNT_DIGITS
    if field in AMOUNTS or is_count:
        with suppress(CellError):
            return _with_sign(own.amounts.read(cell), currency_sign(cell))
    return unescape_cell(cell)


def _with_sign(amount: Decimal, sign: str) -> Any:
    return TypedCell.of(amount, f'0.00#### "{sign}"') if sign and '"' not in sign else amount


def _shop_cell(line: CheckedLine, outcome: SiteOutcome) -> Any:
    """Give a number only where the shop competes, so that a spreadsheet's MIN is right."""
    ranked = line.at(outcome.site)
    if ranked is None:
        return wording.unread_status(outcome) if outcome.site in line.unread_sites else None
    if ranked.standing is not Standing.RANKED:
        return str(ranked.standing)
    return ranked.total if ranked.is_sound_rival else price_list_wording.why_unsound(ranked)


def _notes(line: CheckedLine, comparison: Comparison) -> Iterator[str]:
    if line.sold_out:
        yield price_list_wording.sold_out(line, comparison.currency)
    if (rival := line.cheapest) is None:
        yield from [wording.FEED_NOTE] * wording.is_of_saved_offers(comparison)
        return
    yield from (mark.text for mark in wording.caveats(rival))
    if estimate := rival.estimated_shipping:
        yield f"shipping unknown, estimated at {wording.money(estimate, comparison.currency)}"
    elif rival.total_is_estimate:
        yield "shipping unknown"
