"""Pieces of a table on a terminal."""

from rich.style import Style
from rich.text import Text

from sitespiders.formats.feed_values import make_printable


def cell(text: str, style: str | Style = "") -> Text:
    """Make a cell of text from a shop, which must be neither markup nor a control sequence."""
    return Text.assemble((make_printable(text), style))


def fitted(text: Text, width: int) -> Text:
    copy = text.copy()
    copy.truncate(width, overflow="ellipsis", pad=True)
    return copy


def right_aligned(text: Text, width: int) -> Text:
    return Text(" " * (width - text.cell_len)) + text
