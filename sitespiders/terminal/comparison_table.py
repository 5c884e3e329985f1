"""A comparison as text for a terminal or a pipe."""

import sys
from collections.abc import Iterable, Iterator
from itertools import groupby

from rich.console import Console
from rich.style import Style
from rich.text import Text

from sitespiders.comparison.products import CheckedLine, Comparison, Fit, Product, RankedOffer
from sitespiders.comparison.report import wording
from sitespiders.terminal.cells import cell, fitted, right_aligned

MAX_PRODUCTS = 500
_MAX_WIDTH = 120
_MAX_SHOP_WIDTH = 18
_STYLES = {"good": "green", "plain": "", "warn": "yellow", "bad": "red"}


def print_comparison(comparison: Comparison) -> None:
    """Print the table to standard output, and its warnings to standard error."""
    console = Console(highlight=False)
    table = _Table(comparison, console)
    lines = Text("\n").join(table.lines())
    if lines:
        console.print(lines, soft_wrap=True)
    for warning in comparison.warnings:
        print(f"warning: {cell(warning)}", file=sys.stderr)


class _Table:
    """Laid out by hand, because a link must stay on one line to be copied or clicked."""

    def __init__(self, comparison: Comparison, console: Console) -> None:
        self.comparison = comparison
        self.currency = comparison.currency
        self.console = console
        self.width = max(60, min(console.width, _MAX_WIDTH))
        self.products = comparison.products[:MAX_PRODUCTS]
        shown = [ranked for product in self.products for ranked in product.offers]
        costs = (len(wording.cost(ranked, self.currency)) for ranked in shown)
        self.cost_width = min(max(costs, default=0), 16)
        shops = (cell(ranked.shop).cell_len for ranked in shown)
        self.shop_width = min(max(shops, default=0), _MAX_SHOP_WIDTH)
        self.longest_link = max((len(ranked.link or "") for ranked in shown), default=0)

    def lines(self) -> Iterator[Text]:
        if self.comparison.price_list is None:
            yield from self._products()
        else:
            yield from self._price_list(self.comparison.price_list)
        for note in self._footnotes():
            yield from self._wrapped(cell(note, "dim"))

    def _products(self) -> Iterator[Text]:
        for heading, products in groupby(self.products, self._heading):
            if heading:
                yield from (self._rule(heading), Text())
            for product in products:
                yield from self._product(product)
                yield Text()

    def _heading(self, product: Product) -> str:
        query = product.query if len(self.comparison.queries) > 1 else None
        rest = None if product.fit is Fit.MATCH else "Accessories and other results"
        return ": ".join(filter(None, (query, rest)))

    def _product(self, product: Product) -> Iterator[Text]:
        name = cell(product.name, "bold")
        saving = wording.saving(product, self.currency)
        spread = cell(f"spread {saving}" if saving else "", "green")
        *lines, last = self._wrapped(name, self.width - (spread.cell_len + 2) * bool(spread))
        yield from lines
        yield fitted(last, self.width - spread.cell_len) + spread if spread else last
        for ranked in product.offers:
            yield from self._offer(ranked, ranked is product.best)

    def _offer(self, ranked: RankedOffer, is_best: bool) -> Iterator[Text]:
        style = "bold green" if is_best else "" if ranked.can_win else "dim"
        cost = wording.cost(ranked, self.currency).rjust(self.cost_width)
        start = Text.assemble((f" {'*' if is_best else ' '} {cost}  ", style))
        yield from self._packed(start + self._shop(ranked, self.shop_width), self._notes(ranked))
        # On a terminal, the other offers' shops are links; a pipe gets every address.
        if ranked.link and (is_best or not ranked.offer.price or not self.console.is_terminal):
            indent = min(start.cell_len, max(3, self.width - self.longest_link))
            yield Text(" " * indent) + cell(ranked.link, "dim")

    def _notes(self, ranked: RankedOffer) -> list[Text]:
        seller = ranked.offer.seller
        return [
            cell(ranked.offer.variant or ""),
            cell(wording.breakdown(ranked, self.currency), "dim"),
            cell(wording.unit_price(ranked, self.currency)),
            *(cell(mark.text, _STYLES[mark.tone]) for mark in wording.marks(ranked)),
            cell(f"sold by {seller}" if seller and seller != ranked.shop else "", "dim"),
            *(cell(f"{name}: {text}") for name, text in wording.details(ranked.offer)),
        ]

    def _price_list(self, lines: list[CheckedLine]) -> Iterator[Text]:
        headings = ("Your product", "Yours", "Cheapest", "Shop", "Gap", "")
        if matched := [line for line in lines if line.rivals]:
            yield self._columns(*(cell(heading, "bold") for heading in headings))
            yield Text("─" * self.width, "dim")
        for line in matched:
            yield from self._line(line)
            yield Text()
        if unmatched := [line for line in lines if not line.rivals]:
            yield self._rule(f"Matched nothing: {wording.count(len(unmatched), 'line')}")
            for line in unmatched:
                own = f"line {line.own.line}, {wording.own_cost(line, self.currency)}"
                yield from self._wrapped(cell(line.own.label) + Text(f" ({own})", "dim"))
                yield from self._unread_shops(line)
            yield Text()

    def _line(self, line: CheckedLine) -> Iterator[Text]:
        rival, tone = line.cheapest, _STYLES[wording.gap_tone(line)]
        yield from self._wrapped(cell(line.own.label, "bold"))
        yield self._columns(
            Text(f"  line {line.own.line}", "dim"),
            cell(wording.own_cost(line, self.currency)),
            cell(wording.cost(rival, self.currency) if rival else "none"),
            self._shop(rival, _MAX_SHOP_WIDTH) if rival else Text(),
            *(cell(part, tone) for part in wording.gap(line, self.currency)),
        )
        shops = (
            line.at(site) for site in dict.fromkeys(ranked.offer.site for ranked in line.rivals)
        )
        yield from self._packed(Text(), [self._shop_cell(ranked) for ranked in shops if ranked])
        yield from self._unread_shops(line)
        if rival and rival.link and not self.console.is_terminal:
            yield Text("  ") + cell(rival.link, "dim")

    def _unread_shops(self, line: CheckedLine) -> Iterator[Text]:
        if shops := wording.unread_shops(line, self.comparison):
            yield from self._packed(Text(), [cell(f"may still be sold by {shops}", "yellow")])

    def _shop_cell(self, ranked: RankedOffer) -> Text:
        unknown = (
            ranked.offer.price and ranked.offer.shipping is None and not ranked.estimated_shipping
        )
        cost = f" {wording.cost(ranked, self.currency)}{' + shipping' if unknown else ''}"
        label = Text.assemble(cell(ranked.shop, Style(dim=True, link=ranked.link)), (cost, "dim"))
        for mark in wording.caveats(ranked):
            label += Text(" ") + cell(f"({mark.text})", _STYLES[mark.tone])
        return label

    def _columns(self, first: Text, own: Text, rival: Text, shop: Text, *gap: Text) -> Text:
        right = [
            right_aligned(own, 12),
            right_aligned(rival, 12),
            Text(" ") + fitted(shop, _MAX_SHOP_WIDTH),
        ]
        rest = Text(" ").join([*right, right_aligned(gap[0], 12), right_aligned(gap[1], 8)])
        row = fitted(first, max(self.width - rest.cell_len, 0)) + rest
        row.rstrip()
        return row

    def _footnotes(self) -> Iterator[str]:
        left_out = len(self.comparison.products) - len(self.products)
        if left_out and self.comparison.price_list is None:
            yield f"{wording.count(left_out, 'more product')} not shown; --report has them all."
        if not (self.products or self.comparison.price_list):
            return
        if self.comparison.price_list is None and any(product.best for product in self.products):
            yield "* marks a product's best offer."
        yield from wording.footnotes(self.comparison)
        if troubled := wording.sites_with_problems(self.comparison):
            shops = ", ".join(
                f"{outcome.shop or outcome.site} ({wording.site_status(outcome)})"
                for outcome in troubled
            )
            yield f"Offers may be missing from {shops}."

    def _shop(self, ranked: RankedOffer, width: int) -> Text:
        return fitted(cell(ranked.shop, Style(link=ranked.link)), width)

    def _rule(self, heading: str) -> Text:
        line = Text.assemble(("── ", "dim"), cell(heading, "bold"), (f" {'─' * self.width}", "dim"))
        line.truncate(self.width, overflow="crop")
        return line

    def _packed(self, start: Text, notes: Iterable[Text]) -> Iterator[Text]:
        """Put the notes after `start`, and under each other where they don't fit beside."""
        indent = start.cell_len + 2
        rows: list[Text] = []
        for note in filter(None, notes):
            if rows and indent + rows[-1].cell_len + 3 + note.cell_len <= self.width:
                rows[-1] += Text(" · ", "dim") + note
            else:
                rows += self._wrapped(note, self.width - indent)
        for place, row in enumerate(rows or [Text()]):
            yield (Text(" " * indent) if place else start + Text("  ")) + row

    def _wrapped(self, text: Text, width: int | None = None) -> list[Text]:
        width = max(width or self.width, 10)
        return [text] if text.cell_len <= width else list(text.wrap(self.console, width))
