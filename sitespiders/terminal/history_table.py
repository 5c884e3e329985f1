"""Price history as text for a terminal or a pipe."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import groupby, islice
from typing import NamedTuple

from rich.console import Console
from rich.text import Text

from sitespiders.comparison.report.wording import count, money
from sitespiders.history.price_history import ChangeKind, PriceChange, PriceHistory, StoredOffer
from sitespiders.items import SOLD_OUT
from sitespiders.terminal.layout import cell, fitted, right_aligned

MAX_ROWS = 500
_BARS = "▁▂▃▄▅▆▇█"
_SPARKLINE_LENGTH = 10
_SHOP_WIDTHS = range(10, 41)
_STYLES = {
    ChangeKind.DROP: "green",
    ChangeKind.RISE: "red",
    ChangeKind.VANISHED: "yellow",
    ChangeKind.NEW: "",
}


class _Row(NamedTuple):
    offer: StoredOffer
    cells: list[Text]
    note: str = ""
    # A line that closes its product.
    footer: str = ""


def print_histories(histories: Sequence[PriceHistory]) -> None:
    headings = ("Low", "High", "Current", "Last seen", "Trend".ljust(_SPARKLINE_LENGTH))
    products = defaultdict(list)
    for history in histories:
        products[history.offer.product_id or history.offer.identity].append(history)
    rows = (row for own in products.values() for row in _product_rows(own))
    _print(headings, list(islice(rows, MAX_ROWS)), len(histories))


def print_changes(changes: Sequence[PriceChange]) -> None:
    headings = ("Change", "Was", "Now", "By", "When")
    _print(headings, [_change_row(change) for change in changes[:MAX_ROWS]], len(changes))


def sparkline(prices: Sequence[Decimal]) -> str:
    """Draw a bar for each of the latest prices, between the lowest and the highest of all."""
    low, span = min(prices), max(prices) - min(prices)
    heights = (round((price - low) / span * (len(_BARS) - 1)) if span else 3 for price in prices)
    return "".join(_BARS[height] for height in heights)[-_SPARKLINE_LENGTH:]


def _product_rows(histories: Sequence[PriceHistory]) -> list[_Row]:
    *rows, last = map(_history_row, histories)
    product_id = last.offer.product_id
    return [*rows, last._replace(footer=f"product {product_id}" if product_id else "")]


def _history_row(history: PriceHistory) -> _Row:
    trend, currency, current = history.trend, history.currency, history.current
    absent = "vanished" if history.offer.vanished_at else "no price"
    is_low = current is not None and trend.is_all_time_low(current)
    cells = [
        _money(trend.low, currency),
        _money(trend.high, currency),
        _money(current, currency, "bold green" if is_low else "") or cell(absent, "yellow"),
        cell(f"{history.last_seen.astimezone():%Y-%m-%d}"),
        cell(sparkline([point.price for point in trend.points]).ljust(_SPARKLINE_LENGTH), "cyan"),
    ]
    sold_out = history.availability in SOLD_OUT and not history.offer.vanished_at
    return _Row(history.offer, cells, "sold out" if sold_out else "")


def _change_row(change: PriceChange) -> _Row:
    style = _STYLES[change.kind]
    cells = [
        cell(change.kind, style),
        _money(change.old_price, change.currency),
        _money(change.price, change.currency),
        cell("" if change.percent is None else f"{change.percent:+}%", style),
        cell(f"{change.at.astimezone():%Y-%m-%d %H:%M}"),
    ]
    return _Row(change.offer, cells)


def _money(amount: Decimal | None, currency: str | None, style: str = "") -> Text:
    return cell("" if amount is None else money(amount, currency), style)


def _print(headings: Sequence[str], rows: list[_Row], total: int) -> None:
    console = Console(highlight=False)
    lines = list(_lines([cell(heading, "bold") for heading in headings], rows, console))
    if total > len(rows):
        left_out = count(total - len(rows), "more row")
        lines.append(cell(f"{left_out} not shown; -O FILE has them all.", "dim"))
    for line in lines:
        line.rstrip()
    table = Text("\n").join(lines)
    console.print(table, soft_wrap=True)


def _lines(headings: list[Text], rows: list[_Row], console: Console) -> Iterator[Text]:
    """Lay out the rows. A name has a line of its own, so that nothing is cut at 80 columns."""
    columns = zip(headings, *(row.cells for row in rows), strict=True)
    widths = [2 + max(text.cell_len for text in column) for column in columns]
    shop_width = min(max(console.width - sum(widths), _SHOP_WIDTHS[0]), _SHOP_WIDTHS[-1])

    def line(first: Text, cells: list[Text]) -> Text:
        return Text().join([fitted(first, shop_width), *map(right_aligned, cells, widths)])

    yield line(cell("Offer", "bold"), headings)
    yield cell("─" * (shop_width + sum(widths)), "dim")
    for name, same in groupby(rows, key=_name):
        yield from cell(name, "bold").wrap(console, console.width)
        for row in same:
            yield line(cell(f"  {row.offer.shop or row.offer.site}"), row.cells)
            if row.footer:
                yield from (cell(f"  {row.footer}", "dim"), Text())


def _name(row: _Row) -> str:
    offer = row.offer
    notes = (
        offer.condition if offer.condition != "new" else None,
        f"sold by {offer.seller}" if offer.seller and offer.seller != offer.shop else None,
        row.note,
    )
    name, remarks = offer.full_name or offer.url, ", ".join(filter(None, notes))
    return f"{name} ({remarks})" if remarks else name
