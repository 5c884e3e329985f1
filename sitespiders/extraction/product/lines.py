"""The lines of text that a shopper sees around the product's name."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from lxml.html import HtmlElement

from sitespiders.page.class_names import is_out_of_sight
from sitespiders.page.text import Piece, join_pieces
from sitespiders.prices.amounts import plain_text, with_plain_cents

_ELEMENTS_BEFORE = 60
_MAX_DEPTH = 60
_LONGEST_TEXT = 300
MAX_PIECES = 40
_INLINE_TAGS = frozenset(
    {"a", "abbr", "b", "bdi", "bdo", "big", "data", "del", "em", "font", "i", "img", "ins", "label"}
    | {"link", "mark", "meta", "s", "small", "span", "strike", "strong", "sub", "sup", "u", "wbr"}
)
_PART_OF_PRICE = re.compile(r"\s*(?:[.,]?\d\d|[.,]-?|[$€£¥₹₽]|R\$|zł|kr|Kč)\s*")
_PICTURED_WORDS = re.compile(r"(?:in|out of) stock|sold out|add to (?:cart|basket|bag)", re.I)


@dataclass(slots=True)
class Line:
    pieces: list[Piece]
    # Lines from the name: 0 is the name itself, and those before it are negative.
    place: int
    text: str
    starts: list[int]

    @property
    def holder(self) -> HtmlElement:
        return self.pieces[0][1]

    def holder_at(self, position: int) -> HtmlElement:
        earlier = sum(start <= position for start in self.starts)
        return self.pieces[max(earlier - 1, 0)][1]


class _Reader:
    """Gathers lines from an element outwards, in one direction, until its budget is spent."""

    def __init__(self, budget: int, *, backwards: bool) -> None:
        self.budget = budget
        self.backwards = backwards
        self.lines: list[list[Piece]] = []
        self.line_ended = True

    def read_beyond(self, node: HtmlElement) -> None:
        self.line_ended = True
        while (parent := node.getparent()) is not None and self.budget > 0:
            if not self.backwards:
                self.add(node.tail, parent)
            self.read_all(node.itersiblings(preceding=self.backwards), parent, _MAX_DEPTH)
            if self.backwards:
                self.add(parent.text, parent)
            self.line_ended |= parent.tag not in _INLINE_TAGS
            node = parent

    def read_all(self, children: Iterable[HtmlElement], parent: HtmlElement, depth: int) -> None:
        for child in children:
            if self.budget <= 0:
                return
            self.budget -= 1
            tail = child.tail
            if tail and self.backwards:
                self.add(tail, parent)
            if depth and not is_out_of_sight(child):
                self.read(child, depth - 1)
            if tail and not self.backwards:
                self.add(tail, parent)

    def read(self, element: HtmlElement, depth: int) -> None:
        tag = element.tag
        if tag == "header" and self.backwards:
            return
        text = _caption(element) if tag in ("input", "img") else element.text
        is_block = tag not in _INLINE_TAGS
        self.line_ended |= is_block
        if text and not self.backwards:
            self.add(text, element)
        if len(element):
            self.read_all(reversed(element) if self.backwards else element, element, depth)
        if text and self.backwards:
            self.add(text, element)
        self.line_ended |= is_block

    def add(self, text: str | None, holder: HtmlElement) -> None:
        if not text or text.isspace():
            return
        if self.line_ended:
            self.lines.append([])
            self.line_ended = False
        self.lines[-1].append((text, holder))


def lines_around(heading: HtmlElement, reach: int) -> list[Line]:
    """The heading's own lines and those around it, up to `reach` elements after it."""
    before = _Reader(_ELEMENTS_BEFORE, backwards=True)
    before.read_beyond(heading)
    after = _Reader(reach, backwards=False)
    after.read(heading, _MAX_DEPTH)
    after.read_beyond(heading)
    earlier = _with_prices_whole(pieces[::-1] for pieces in reversed(before.lines))
    lines = earlier + _with_prices_whole(after.lines)
    return [_line(pieces, place) for place, pieces in enumerate(lines, -len(earlier))]


def _line(pieces: list[Piece], place: int) -> Line:
    if len(pieces) == 1:
        text = plain_text(pieces[0][0].strip()[:_LONGEST_TEXT])
        return Line(pieces, place, with_plain_cents(text) if len(text) < 20 else text, [0])
    return Line(pieces, place, *join_pieces(pieces[:MAX_PIECES]))


def _caption(field: HtmlElement) -> str | None:
    """The words on a button, or on a picture that stands for a button or a stock notice."""
    if field.tag == "img":
        words = field.get("alt")
        return words if words and _PICTURED_WORDS.fullmatch(words) else None
    is_button = field.get("type") in ("submit", "button", "image")
    return field.get("value") or field.get("alt") if is_button else None


def _with_prices_whole(lines: Iterable[list[Piece]]) -> list[list[Piece]]:
    joined: list[list[Piece]] = []
    for pieces in lines:
        if joined and _one_price(joined[-1][-1], pieces[0]):
            joined[-1] += pieces
        else:
            joined.append(pieces)
    return joined


def _one_price(left: Piece, right: Piece) -> bool:
    """Are these the sign, whole or cents of a price, in blocks that styles set side by side?"""
    if not (_PART_OF_PRICE.fullmatch(right[0]) or _PART_OF_PRICE.fullmatch(left[0])):
        return False
    if len(left[0].strip()) > 12 or len(right[0].strip()) > 12 or right[1].tag in ("li", "td"):
        return False
    parent = right[1].getparent()
    if parent is None:
        return False
    return parent is left[1] or (parent is left[1].getparent() and len(parent) <= 4)
