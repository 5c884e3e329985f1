"""Small questions about lxml elements."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import TypeAlias

from lxml.html import HtmlElement

Element: TypeAlias = HtmlElement
Slot = tuple[str, ...]

UNSHOWN = frozenset({"head", "script", "style", "template", "svg", "noscript", "select", "iframe"})

_HOOK = re.compile(r"itemprop$|data-(test|qa|e2e|auto|hook|component|widget|role|selenium|cy$|ui$)")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_NUMBERED = re.compile(r"[-_]\d{2,}\b")


def shown(top: Element) -> Iterator[Element]:
    """`top` and its descendants in page order, less scripts, drawings and the like."""
    waiting = [top]
    while waiting:
        element = waiting.pop()
        if isinstance(element.tag, str) and element.tag not in UNSHOWN:
            yield element
            waiting.extend(reversed(element))


def lineage(element: Element, top: Element | None = None) -> Iterator[Element]:
    """The element, then its ancestors as far as `top`."""
    yield element
    if element is not top:
        for ancestor in element.iterancestors():
            yield ancestor
            if ancestor is top:
                return


def holds(outer: Element, inner: Element) -> bool:
    return any(each is outer for each in lineage(inner))


def common_ancestor(elements: Iterable[Element]) -> Element:
    first, *others = elements
    line = list(lineage(first))
    heights = {element: height for height, element in enumerate(line)}
    meetings = (next(heights[up] for up in lineage(each) if up in heights) for each in others)
    return line[max(meetings, default=0)]


def own_text(element: Element) -> str:
    """The text that stands directly in the element."""
    runs = [element.text or "", *(child.tail or "" for child in element)]
    return " ".join(" ".join(runs).split())


def first_run(element: Element) -> str:
    """The first piece of the text that stands directly in the element."""
    runs = (element.text, *(child.tail for child in element))
    return next((" ".join(run.split()) for run in runs if run and run.strip()), "")


def short_text(element: Element, most: int) -> str | None:
    """The element's text with a space at every tag, or None if it is longer than `most`."""
    words: list[str] = []
    length = 0
    for run in _runs(element):
        words += run.split()
        length += len(run.strip())
        if length > most * 4 and len(" ".join(words)) > most:
            return None
    text = " ".join(words)
    return text if len(text) <= most else None


def _runs(top: Element) -> Iterator[str]:
    waiting: list[Element | str] = [top]
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            yield node
        elif isinstance(node.tag, str) and node.tag not in UNSHOWN:
            yield node.text or ""
            for child in reversed(node):
                waiting += (child.tail or "", child)


def classes(element: Element) -> list[str]:
    return list(element.get("class", "").split())


def label(element: Element) -> str:
    """What the page's author calls the element, as lower-case words."""
    names = [
        value if name in ("class", "id", "role") or is_hook(name) else name
        for name, value in element.items()
        if name in ("class", "id", "role", "itemprop") or name.startswith("data-")
    ]
    return words_of(" ".join(names))


def labels(element: Element, levels: int, top: Element | None = None) -> str:
    return " ".join(map(label, islice(lineage(element, top), levels)))


def is_hook(attribute: str) -> bool:
    """Is this an attribute whose value names the element for tests or for machines?"""
    return bool(_HOOK.match(attribute))


@lru_cache(maxsize=8192)
def words_of(identifier: str) -> str:
    """`finalPrice__box` gives `final price box`."""
    return " ".join(_WORD.findall(identifier)).lower()


def slot(element: Element, row: Element) -> Slot:
    """The element's place in its row; the same for the elements that play one part in each."""
    line = list(lineage(element, row))[:-1]
    return tuple(f"{each.tag} {_NUMBERED.sub('', each.get('class', ''))}" for each in line[:3])
