"""Follows node paths on an lxml tree, counting as Perl's HTML::TreeBuilder does."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

from sitespiders.description.selectors import IndexRange, NodePath
from sitespiders.page.elements import Element
from sitespiders.page.shown_text import BLOCK_TAGS

Node = Element | str

_BLANK = " \t\r\n\f"


def children(node: Node) -> list[Node]:
    if isinstance(node, str):
        return []
    found = _list_elements_and_text(node)
    if node.tag == "html" and not (found and getattr(found[0], "tag", None) == "head"):
        found.insert(0, etree.Element("head"))
    return found


def _list_elements_and_text(parent: Element) -> list[Node]:
    found: list[Node] = []
    text, before = parent.text or "", None
    for child in parent:
        if isinstance(child.tag, str):
            # Blank text beside a block is no child.
            between_inline = before is not None and BLOCK_TAGS.isdisjoint((before.tag, child.tag))
            if text.strip(_BLANK) or (text and between_inline):
                found.append(text)
            found.append(child)
            text, before = "", child
        text += child.tail or ""  # text on both sides of a comment is one run
    if text.strip(_BLANK):
        found.append(text)
    return found


def follow(path: NodePath, top: list[Node]) -> list[tuple[tuple[int, ...], Node]]:
    """Return the nodes at `path` among `top`, each with the steps that the slice's ranges took."""
    reached: list[tuple[tuple[int, ...], Any]] = [((), None)]
    for depth, part in enumerate(path):
        reached = [
            ((*steps, *taken), child)
            for steps, node in reached
            for taken, child in _pick(part, children(node) if depth else top)
        ]
    return reached


def _pick(part: int | IndexRange, nodes: list[Node]) -> list[tuple[tuple[int, ...], Node]]:
    if isinstance(part, int):
        return [((), node) for node in nodes[part : part + 1]]
    stop = None if part.end is None else part.end + 1
    return [((count,), node) for count, node in enumerate(nodes[part.start : stop : part.step])]


def walk(root: Element) -> Iterator[tuple[str, Node, Element | None]]:
    """Yield every node of a page in order, with its path and its parent."""
    waiting: list[tuple[str, Node, Element | None]] = [("0", root, None)]
    while waiting:
        path, node, parent = waiting.pop()
        yield path, node, parent
        below = [(f"{path}.{index}", child, node) for index, child in enumerate(children(node))]
        waiting.extend(reversed(below))
