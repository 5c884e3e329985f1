"""Reads the lines of text that a shopper sees around one element, such as a product's name."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

from sitespiders import vocabulary
from sitespiders.page.elements import Element
from sitespiders.page.shown_text import Piece, is_currency_sign, join_pieces
from sitespiders.page.visibility import is_outside_product
from sitespiders.prices.amounts import plain_text, with_plain_cents

MAX_ELEMENTS_BEFORE = 60
MAX_DEPTH = 60
MAX_TEXT_LENGTH = 300
MAX_PIECES = 40
_INLINE_TAGS = frozenset(
    {"a", "abbr", "b", "bdi", "bdo", "big", "data", "del", "em", "font", "i", "img", "ins", "label"}
    | {"link", "mark", "meta", "s", "small", "span", "strike", "strong", "sub", "sup", "u", "wbr"}
)
_CENTS_OR_MARK = re.compile(r"[.,]?\d\d|[.,]-?")


@dataclass(slots=True)
class Line:
    """Pieces of text that are read as one, and where in `text` each starts."""

    pieces: list[Piece]
    text: str
    starts: list[int]
    # Lines from the element that reading started at: its own is 0, and earlier ones are negative.
    place: int = 0

    @property
    def holder(self) -> Element:
        return self.pieces[0][1]

    def get_holder_at(self, position: int) -> Element:
        earlier = sum(start <= position for start in self.starts)
        return self.pieces[max(earlier - 1, 0)][1]


class _LineReader:
    """Gathers lines from an element outwards, in one direction, until its budget is spent."""

    def __init__(self, budget: int, *, backwards: bool) -> None:
        self.budget = budget
        self.backwards = backwards
        self.lines: list[list[Piece]] = []
        self.line_ended = True

    def read_beyond(self, node: Element) -> None:
        self.line_ended = True
        while (parent := node.getparent()) is not None and self.budget > 0:
            if not self.backwards:
                self.add(node.tail, parent)
            self.read_all(node.itersiblings(preceding=self.backwards), parent, MAX_DEPTH)
            if self.backwards:
                self.add(parent.text, parent)
            self.line_ended |= parent.tag not in _INLINE_TAGS
            node = parent

    def read_all(self, children: Iterable[Element], parent: Element, depth: int) -> None:
        for child in children:
            if self.budget <= 0:
                return
            self.budget -= 1
            if (tail := child.tail) and tail.isspace():
                tail = None
            if tail and self.backwards:
                self.add(tail, parent)
            if depth and not is_outside_product(child):
                self.read(child, depth - 1)
            if tail and not self.backwards:
                self.add(tail, parent)

    def read(self, element: Element, depth: int) -> None:
        tag = element.tag
        if tag == "header" and self.backwards:
            return
        text = _get_caption(element) if tag in ("input", "img") else element.text
        if text and text.isspace():
            text = None
        is_block = tag not in _INLINE_TAGS
        self.line_ended |= is_block
        if text and not self.backwards:
            self.add(text, element)
        if len(element):
            self.read_all(reversed(element) if self.backwards else element, element, depth)
        if text and self.backwards:
            self.add(text, element)
        self.line_ended |= is_block

    def add(self, text: str | None, holder: Element) -> None:
        if not text or text.isspace():
            return
        if self.line_ended:
            self.lines.append([])
            self.line_ended = False
        self.lines[-1].append((text, holder))


def read_lines_around(start: Element, reach: int) -> list[Line]:
    """Return the element's own lines and those around it, up to `reach` elements after it."""
    before = _LineReader(MAX_ELEMENTS_BEFORE, backwards=True)
    before.read_beyond(start)
    after = _LineReader(reach, backwards=False)
    after.read(start, MAX_DEPTH)
    after.read_beyond(start)
    earlier = _join_split_prices(pieces[::-1] for pieces in reversed(before.lines))
    lines = earlier + _join_split_prices(after.lines)
    return [_build_line(pieces, place) for place, pieces in enumerate(lines, -len(earlier))]


def _build_line(pieces: list[Piece], place: int) -> Line:
    if len(pieces) == 1:
        text = plain_text(pieces[0][0].strip()[:MAX_TEXT_LENGTH])
        return Line(pieces, with_plain_cents(text) if len(text) < 20 else text, [0], place)
    return Line(pieces, *join_pieces(pieces[:MAX_PIECES]), place)


def _get_caption(field: Element) -> str | None:
    """Return the words on a button, or on a picture that stands for a button or a stock notice."""
    if field.tag == "img":
        words = field.get("alt")
        return words if words and vocabulary.lower(words) in _get_pictured_phrases() else None
    is_button = field.get("type") in ("submit", "button", "image")
    return field.get("value") or field.get("alt") if is_button else None


@cache
def _get_pictured_phrases() -> frozenset[str]:
    phrases = vocabulary.words("in_stock", "out_of_stock", "add_to_cart")
    return frozenset(phrase.replace("-", " ") for phrase in phrases)


def _join_split_prices(lines: Iterable[list[Piece]]) -> list[list[Piece]]:
    joined: list[list[Piece]] = []
    for pieces in lines:
        if joined and _are_one_price(joined[-1][-1], pieces[0]):
            joined[-1] += pieces
        else:
            joined.append(pieces)
    return joined


@lru_cache(maxsize=1024)
def _is_part_of_a_price(text: str) -> bool:
    return bool(_CENTS_OR_MARK.fullmatch(text)) or is_currency_sign(text)


def _are_one_price(left: Piece, right: Piece) -> bool:
    """Tell whether these are parts of one price, in blocks that styles set side by side."""
    one, other = left[0].strip(), right[0].strip()
    if len(one) > 12 or len(other) > 12 or right[1].tag in ("li", "td"):
        return False
    if not (_is_part_of_a_price(one) or _is_part_of_a_price(other)):
        return False
    parent = right[1].getparent()
    if parent is None:
        return False
    return parent is left[1] or (parent is left[1].getparent() and len(parent) <= 4)
