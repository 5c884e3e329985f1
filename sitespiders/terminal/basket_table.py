"""A basket as text for a terminal or a pipe."""

from collections.abc import Iterator

from rich.style import Style
from rich.text import Text

from sitespiders.comparison.basket.orders import Basket, Order, Purchase
from sitespiders.comparison.report import basket_wording as words
from sitespiders.comparison.report import wording
from sitespiders.terminal.layout import STYLES, Layout, cell, fitted


class BasketTable(Layout):
    def lines(self, basket: Basket) -> Iterator[Text]:
        indent = max(len(f" {line.own.quantity:,} × ") for line in basket.lines)
        for order in basket.plan.orders:
            yield from self._order(order, indent)
            yield Text()
        if missing := basket.missing:
            yield self._rule(f"Not in the basket: {wording.count(len(missing), 'line')}")
            for line in missing:
                shops = words.unread_shops(line, self.comparison)
                yield from self._row(
                    f"{line.own.quantity:,} × ".rjust(indent), cell(line.own.query)
                )
                notes = [words.why_missing(line, basket), shops and f"may still be sold by {shops}"]
                yield from self._notes(indent, [cell(note, "yellow") for note in notes])
            yield Text()
        yield from self._sum(basket)
        for note in words.cautions(basket, self.comparison):
            yield from self._wrapped(cell(note, "yellow"))
        for note in words.footnotes(basket, self.comparison):
            yield from self._wrapped(cell(note, "dim"))

    def _order(self, order: Order, indent: int) -> Iterator[Text]:
        yield self._rule(words.sender(order))
        for purchase in order.purchases:
            yield from self._purchase(purchase, indent)
        note = words.shipping_note(order)
        label = Text("Shipping") + cell(note and f" ({note})", "dim")
        yield from self._row(" " * indent, label, cell(words.shipping(order, self.currency)))
        total = cell(words.total(order, self.currency), "bold")
        yield from self._row(" " * indent, cell("Order", "bold"), total)

    def _purchase(self, purchase: Purchase, indent: int) -> Iterator[Text]:
        own, ranked = purchase.line.own, purchase.ranked
        name = cell(ranked.offer.full_name or own.query, Style(link=ranked.link))
        total = cell(wording.money(purchase.total, self.currency))
        yield from self._row(f"{own.quantity:,} × ".rjust(indent), name, total)
        notes = [
            cell(f"for “{own.query}”", "dim"),
            cell(words.each(purchase, self.currency), "dim"),
        ]
        notes += [cell(mark.text, STYLES[mark.tone]) for mark in words.marks(purchase)]
        yield from self._notes(indent, notes)
        if ranked.link:
            yield Text(" " * indent) + cell(ranked.link, "dim")

    def _sum(self, basket: Basket) -> Iterator[Text]:
        plan, lines = basket.plan, wording.count(len(basket.lines), "line")
        if not plan.orders:
            yield Text("Nothing on the list can be bought.", "bold")
            return
        if missing := len(basket.missing):
            lines = f"{len(basket.lines) - missing:,} of {lines}"
        label = f"Total for {lines} from {wording.count(len(plan.sites), 'shop')}"
        yield from self._row(
            "", cell(label, "bold"), cell(words.total(plan, self.currency), "bold")
        )
        style = "green" if basket.saving else ""
        yield from self._wrapped(cell(words.single_shop(basket, self.currency), style))

    def _row(self, start: str, label: Text, amount: Text | None = None) -> Iterator[Text]:
        """Wrap a label after `start`, with an amount at the right of its first line."""
        room = self.width - len(start) - (amount.cell_len + 2 if amount else 0)
        first, *rest = self._wrapped(label, room)
        yield Text(start) + (fitted(first, room + 2) + amount if amount else first)
        yield from (Text(" " * len(start)) + line for line in rest)

    def _notes(self, indent: int, notes: list[Text]) -> Iterator[Text]:
        return self._packed(Text(" " * (indent - 2)), notes)
