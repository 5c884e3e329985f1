"""A comparison as text for a terminal or a pipe."""

import sys
from collections.abc import Iterator
from itertools import groupby

from rich.console import Console
from rich.text import Text

from sitespiders.comparison.products import Comparison, Product, RankedOffer
from sitespiders.comparison.report import price_list_wording, wording
from sitespiders.extraction.query_fit import Fit
from sitespiders.terminal.basket_table import BasketTable
from sitespiders.terminal.layout import MAX_SHOP_WIDTH, STYLES, Layout, cell, fitted
from sitespiders.terminal.price_list_table import PriceListTable

MAX_PRODUCTS = 500


def print_comparison(comparison: Comparison) -> None:
    """Print the table to standard output, and its warnings to standard error."""
    console = Console(highlight=False)
    table = _Table(comparison, console)
    lines = Text("\n").join(table.lines())
    if lines:
        console.print(lines, soft_wrap=True)
    for warning in comparison.warnings:
        print(f"warning: {cell(warning)}", file=sys.stderr)


class _Table(Layout):
    def __init__(self, comparison: Comparison, console: Console) -> None:
        super().__init__(comparison, console)
        self.products = comparison.products[:MAX_PRODUCTS]
        shown = [ranked for product in self.products for ranked in product.offers]
        costs = (len(wording.cost(ranked, self.currency)) for ranked in shown)
        self.cost_width = min(max(costs, default=0), 16)
        shops = (cell(ranked.shop).cell_len for ranked in shown)
        self.shop_width = min(max(shops, default=0), MAX_SHOP_WIDTH)
        self.longest_link = max((len(ranked.link or "") for ranked in shown), default=0)

    def lines(self) -> Iterator[Text]:
        if basket := self.comparison.basket:
            yield from BasketTable(self.comparison, self.console).lines(basket)
            return
        if self.comparison.price_list is None:
            yield from self._products()
        else:
            yield from PriceListTable(self.comparison, self.console).lines(
                self.comparison.price_list
            )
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
        for command in wording.corrections(product, self.comparison):
            yield self._command(command, 3)
        if lowest := wording.lowest(product, self.currency):
            yield from self._packed(Text(" "), [cell(lowest, "dim")])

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
        seller, match = ranked.offer.seller, ranked.match
        sure = wording.sureness(match) if match else wording.Badge("", "plain")
        return [
            cell(ranked.offer.variant or ""),
            cell(wording.breakdown(ranked, self.currency), "dim"),
            cell(wording.unit_price(ranked, self.currency)),
            *(cell(mark.text, STYLES[mark.tone]) for mark in wording.marks(ranked)),
            cell(f"sold by {seller}" if seller and seller != ranked.shop else "", "dim"),
            *(cell(f"{name}: {text}") for name, text in wording.details(ranked.offer)),
            cell(sure.text, STYLES[sure.tone] or "dim"),
            cell(f"“{ranked.offer.full_name}”" if match and match.is_doubtful else ""),
        ]

    def _footnotes(self) -> Iterator[str]:
        left_out = len(self.comparison.products) - len(self.products)
        if left_out and self.comparison.price_list is None:
            yield f"{wording.count(left_out, 'more product')} not shown; --report has them all."
        if not (self.products or self.comparison.price_list):
            return
        if self.comparison.price_list is None and any(product.best for product in self.products):
            yield "* marks a product's best offer."
        yield from price_list_wording.footnotes(self.comparison)
        if troubled := wording.sites_with_problems(self.comparison):
            shops = ", ".join(
                f"{outcome.shop or outcome.site} ({wording.site_status(outcome)})"
                for outcome in troubled
            )
            yield f"Offers may be missing from {shops}."
