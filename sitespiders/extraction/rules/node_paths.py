"""Node paths on an lxml tree, counted as Perl's HTML::TreeBuilder counts them."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

from sitespiders.description.selectors import IndexRange, NodePath

Element = Any
Node = Element | str

# Blank text beside one of these is no child: HTML::Tagset's list, then the blocks of HTML5.
_BLOCK_NAMES = """
    address applet area base bgsound blockquote body br button caption center col colgroup dd del
    dir div dl dt fieldset form frame frameset h1 h2 h3 h4 h5 h6 head hr html iframe ilayer ins
    isindex label legend li link map menu meta multicol noframes nolayer noscript object ol
    optgroup option p param script style table tbody td textarea tfoot th thead title tr ul
    article aside details dialog figcaption figure footer header main nav section summary template
"""
_BLOCKS = frozenset(_BLOCK_NAMES.split())
_BREAKS_WORDS = _BLOCKS - {"del", "ins", "label"}
_NOT_TEXT = ("script", "style", "template")
_BLANK = " \t\r\n\f"


def children(node: Node) -> list[Node]:
    if isinstance(node, str):
        return []
    found = _elements_and_text(node)
    if node.tag == "html" and not (found and getattr(found[0], "tag", None) == "head"):
        found.insert(0, etree.Element("head"))
    return found


def _elements_and_text(parent: Element) -> list[Node]:
    found: list[Node] = []
    text, before = parent.text or "", None
    for child in parent:
        if isinstance(child.tag, str):
            between_inline = before is not None and _BLOCKS.isdisjoint((before.tag, child.tag))
            if text.strip(_BLANK) or (text and between_inline):
                found.append(text)
            found.append(child)
            text, before = "", child
        text += child.tail or ""  # text on both sides of a comment is one run
    if text.strip(_BLANK):
        found.append(text)
    return found


def follow(path: NodePath, top: list[Node]) -> list[tuple[tuple[int, ...], Node]]:
    """The nodes at `path` among `top`, each with how many steps each run of the slice took."""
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
    """Every node of a page in order, with its path and its parent."""
    waiting: list[tuple[str, Node, Element | None]] = [("0", root, None)]
    while waiting:
        path, node, parent = waiting.pop()
        yield path, node, parent
        below = [(f"{path}.{index}", child, node) for index, child in enumerate(children(node))]
        waiting.extend(reversed(below))


def text_of(node: Node) -> str:
    """All of a node's text as a reader sees it, white space collapsed."""
    if isinstance(node, str):
        return " ".join(node.split())
    if not len(node):
        return " ".join((node.text or "").split())
    pieces: list[str] = []
    walker = etree.iterwalk(node, events=("start", "end", "comment", "pi"))
    for event, element in walker:
        if element.tag in _BREAKS_WORDS:
            pieces.append(" ")
        if event != "start":
            pieces.append((element is not node and element.tail) or "")
        elif element.tag in _NOT_TEXT and element is not node:
            walker.skip_subtree()
        else:
            pieces.append(element.text or "")
    return " ".join("".join(pieces).split())
