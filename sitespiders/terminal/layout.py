"""Cells and lines of a table, laid out by hand: a link must stay on one line to be copied."""

from collections.abc import Iterable, Iterator

from rich.console import Console
from rich.style import Style
from rich.text import Text

from sitespiders.comparison.products import Comparison, RankedOffer
from sitespiders.formats.feed_values import make_printable

MAX_SHOP_WIDTH = 18
STYLES = {"good": "green", "plain": "", "warn": "yellow", "bad": "red"}
_MAX_WIDTH = 120


def cell(text: str, style: str | Style = "") -> Text:
    """Make a cell of text from a shop, which must be neither markup nor a control sequence."""
    return Text.assemble((make_printable(text), style))


def fitted(text: Text, width: int) -> Text:
    copy = text.copy()
    copy.truncate(width, overflow="ellipsis", pad=True)
    return copy


def right_aligned(text: Text, width: int) -> Text:
    return Text(" " * (width - text.cell_len)) + text


class Layout:
    """What the table of products and that of a price list share."""

    def __init__(self, comparison: Comparison, console: Console) -> None:
        self.comparison = comparison
        self.currency = comparison.currency
        self.console = console
        self.width = max(60, min(console.width, _MAX_WIDTH))

    def _shop(self, ranked: RankedOffer, width: int) -> Text:
        return fitted(cell(ranked.shop, Style(link=ranked.link)), width)

    def _command(self, command: str, indent: int) -> Text:
        """Show a command that undoes a match, on one line so that it can be copied."""
        return Text(f"{' ' * indent}if wrong: ", "yellow") + cell(command, "dim")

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
