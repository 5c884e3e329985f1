"""A page's tree, for someone who is writing rules."""

from collections.abc import Iterator

from sitespiders.extraction.rules.node_paths import Node, children, walk
from sitespiders.formats.feed_values import make_printable
from sitespiders.learning.listing import find_unique_css
from sitespiders.learning.listing.hints import compact_text
from sitespiders.page.elements import Element
from sitespiders.page.shown_text import get_text

_SHOWN_ATTRIBUTES = ("id", "class", "name", "itemprop", "href", "src")
_TEXT_WIDTH = 100


def tree_lines(root: Element) -> Iterator[str]:
    for path, node, _ in walk(root):
        yield make_printable(f"{path}  {_label(node)}")


def found_lines(root: Element, text: str) -> Iterator[str]:
    """List the innermost nodes that hold `text`, which may run across several children."""
    wanted = compact_text(text)
    for path, node, parent in walk(root):
        if not _holds(node, wanted):
            continue
        below = children(node)
        is_leaf = len(below) == 1 and isinstance(below[0], str)
        if isinstance(node, str):
            if len(children(parent)) > 1:  # else its element was just named
                yield make_printable(f"{path}  {find_unique_css(parent)}")
        elif is_leaf or not any(_holds(child, wanted) for child in below):
            yield make_printable(f"{path}  {find_unique_css(node)}")


def _holds(node: Node, wanted: str) -> bool:
    return wanted in compact_text(node if isinstance(node, str) else "".join(node.itertext()))


def _label(node: Node) -> str:
    if isinstance(node, str):
        return f'"{_shortened(get_text(node))}"'
    shown = [name for name in _SHOWN_ATTRIBUTES if node.get(name)]
    attributes = "".join(f' {name}="{_shortened(node.get(name))}"' for name in shown)
    return f"<{node.tag}{attributes}>"


def _shortened(text: str) -> str:
    return text if len(text) <= _TEXT_WIDTH else f"{text[: _TEXT_WIDTH - 1]}…"
