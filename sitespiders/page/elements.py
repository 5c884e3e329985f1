"""Moves about an lxml tree."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from lxml.html import HtmlElement

Element: TypeAlias = HtmlElement
Slot = tuple[str, ...]

# What is in these is no text of the page.
NON_TEXT_TAGS = frozenset(
    {"head", "title", "script", "style", "template", "noscript", "svg", "iframe"}
)
_NUMBERED = re.compile(r"[-_]\d{2,}\b")


def iter_content(top: Element) -> Iterator[Element]:
    """Yield `top` and its descendants in page order, less scripts, drawings and drop-down lists."""
    waiting = [top]
    while waiting:
        element = waiting.pop()
        tag = element.tag
        if isinstance(tag, str) and tag not in NON_TEXT_TAGS and tag != "select":
            yield element
            waiting.extend(reversed(element))


def iter_lineage(element: Element, top: Element | None = None) -> Iterator[Element]:
    """Yield the element, then its ancestors up to and including `top`."""
    yield element
    if element is not top:
        for ancestor in element.iterancestors():
            yield ancestor
            if ancestor is top:
                return


def contains(outer: Element, inner: Element) -> bool:
    return any(element is outer for element in iter_lineage(inner))


def find_common_ancestor(elements: Iterable[Element]) -> Element:
    first, *others = elements
    lineage = list(iter_lineage(first))
    heights = {element: height for height, element in enumerate(lineage)}
    meetings = (
        next(heights[up] for up in iter_lineage(other) if up in heights) for other in others
    )
    return lineage[max(meetings, default=0)]


def get_classes(element: Element) -> list[str]:
    return list(element.get("class", "").split())


def get_slot(element: Element, row: Element) -> Slot:
    """Return the element's place in its row, which is the same for its like in other rows."""
    boxes = list(iter_lineage(element, row))[:-1]
    return tuple(f"{box.tag} {_NUMBERED.sub('', box.get('class', ''))}" for box in boxes[:3])
