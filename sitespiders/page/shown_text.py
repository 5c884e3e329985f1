"""Reads an element's text as a shopper does, with split prices put back together."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from lxml import etree

from sitespiders.page.class_names import names_say
from sitespiders.page.elements import NON_TEXT_TAGS, Element, iter_lineage
from sitespiders.page.visibility import is_struck
from sitespiders.prices.amounts import plain_text
from sitespiders.prices.currencies import MAX_SIGN_LENGTH, is_money, known_sign

# A run of text, and the element that it stands directly in.
Piece = tuple[str, Element]
ElementTest = Callable[[Element], bool]

# Those of Perl's HTML::Tagset, then the blocks of HTML5.
_BLOCK_NAMES = """
    address applet area base bgsound blockquote body br button caption center col colgroup dd del
    dir div dl dt fieldset form frame frameset h1 h2 h3 h4 h5 h6 head hr html iframe ilayer ins
    isindex label legend li link map menu meta multicol noframes nolayer noscript object ol
    optgroup option p param script style table tbody td textarea tfoot th thead title tr ul
    article aside details dialog figcaption figure footer header main nav section summary template
"""
BLOCK_TAGS = frozenset(_BLOCK_NAMES.split())
_WORD_BREAKING_TAGS = BLOCK_TAGS - {"del", "ins", "label"}
_CODE_TAGS = ("script", "style", "template")

_ENDS_IN_WHOLE = re.compile(
    r"(?<![\d.,])(?P<digits>\d{1,3}(?:[ '.,]\d{3})+|\d+)(?P<tail> ?[.,]| ?[€$£])? ?$"
)
_CENTS = re.compile(r" ?(?P<mark>[.,] ?)?(?P<digits>\d\d)(?![\d.,:/]| ?%)(?P<rest>\D{0,12})")
_WORD_OR_SYMBOL = re.compile(r"[^\W\d]+|[^\w\s.,]")


def iter_pieces(top: Element, skip: ElementTest | None = None) -> Iterator[Piece]:
    """Yield each run of text in `top`, less scripts and the descendants that `skip` is true of."""
    waiting: list[Element | Piece] = [top]
    while waiting:
        node = waiting.pop()
        if isinstance(node, tuple):
            yield node
        elif node is top or not (skip and skip(node)):
            if text := node.text:
                yield text, node
            for child in reversed(node):
                if tail := child.tail:
                    waiting.append((tail, node))
                tag = child.tag
                if isinstance(tag, str) and tag not in NON_TEXT_TAGS:
                    waiting.append(child)


def get_own_pieces(element: Element) -> list[Piece]:
    """Return the runs of text that stand directly in the element."""
    return [(run, element) for run in (element.text, *(child.tail for child in element)) if run]


def get_own_text(element: Element) -> str:
    """Return the text that stands directly in the element."""
    runs = [element.text or "", *(child.tail or "" for child in element)]
    return " ".join(" ".join(runs).split())


def get_first_own_text(element: Element) -> str:
    """Return the first run of the text that stands directly in the element."""
    return next((" ".join(run.split()) for run, _ in get_own_pieces(element) if run.strip()), "")


def get_text_after(element: Element) -> str:
    """Return the first run of text after the element's end."""
    for box in iter_lineage(element):
        runs = chain([box.tail], chain.from_iterable(map(_iter_runs, box.itersiblings())))
        if run := next((run for run in runs if run and not run.isspace()), None):
            return " ".join(run.split())
    return ""


def _iter_runs(node: Element) -> Iterator[str | None]:
    """Yield the text in a node, and the text that follows it."""
    if isinstance(node.tag, str) and node.tag not in NON_TEXT_TAGS:
        yield from (run for run, _ in iter_pieces(node))
    yield node.tail


def get_spaced_text(top: Element, enough: int, skip: ElementTest | None = None) -> str:
    """Return the text with a space at every tag. Reading stops once it is longer than `enough`."""
    runs = []
    length = -1
    for piece, _ in iter_pieces(top, skip):
        if run := " ".join(piece.split()):
            runs.append(run)
            length += len(run) + 1
            if length > enough:
                break
    return " ".join(runs)


def get_short_text(element: Element, max_length: int) -> str | None:
    """Return the text with a space at every tag, or None if it is longer than `max_length`."""
    text = get_spaced_text(element, max_length, _is_drop_down)
    return text if len(text) <= max_length else None


def get_text(node: Element | str, skip: ElementTest | None = None) -> str:
    """Return all of a node's text, with a space only where a block starts or ends."""
    if isinstance(node, str):
        return " ".join(node.split())
    if not len(node):
        return " ".join((node.text or "").split())
    runs: list[str] = []
    walker = etree.iterwalk(node, events=("start", "end", "comment", "pi"))
    for event, element in walker:
        if element.tag in _WORD_BREAKING_TAGS:
            runs.append(" ")
        if event != "start":
            runs.append((element is not node and element.tail) or "")
        elif element is not node and (element.tag in _CODE_TAGS or (skip and skip(element))):
            walker.skip_subtree()
        else:
            runs.append(element.text or "")
    return " ".join("".join(runs).split())


def is_currency_sign(text: str) -> bool:
    """Tell whether `text` is a currency's sign or code in any country, or is the rand's R."""
    sign = known_sign(text) if len(text) <= MAX_SIGN_LENGTH else None
    return sign is not None and (sign == "R" or is_money(sign, ()))


def join_pieces(pieces: Iterable[Piece]) -> tuple[str, list[int]]:
    """Return the pieces as one `plain_text`, and where in it each starts."""
    text, starts = "", []
    for raw, holder in pieces:
        piece = plain_text(raw)
        if piece and text:
            text, piece = _attach(text, piece, holder, spaced=raw[0].isspace())
        starts.append(len(text))
        text += piece
    return text, starts


def _is_drop_down(element: Element) -> bool:
    return bool(element.tag == "select")


def _attach(text: str, piece: str, holder: Element, *, spaced: bool) -> tuple[str, str]:
    """Rewrite `text` and `piece` so that one may follow the other."""
    if text in ("-", "(-") and not spaced:
        return text, piece
    goes_on = piece[0].isdecimal() or piece[0] in ".,"
    whole = _ENDS_IN_WHOLE.search(text[-24:]) if goes_on else None
    if not whole:
        return text + " ", piece
    number = text[: len(text) - len(whole["tail"] or "")]
    tail = (whole["tail"] or "").strip()
    mark, sign = (tail, "") if tail in (".", ",") else ("", tail)
    cents = _CENTS.fullmatch(piece)
    if cents and (mark or cents["mark"] or _are_cents(cents, holder, text[-24:])):
        return number + ("," if "." in whole["digits"] else "."), (
            cents["digits"] + sign + cents["rest"]
        )
    if sign:
        return text + " ", piece
    if piece[0] in ".,":
        return number, piece
    if mark:
        return number + mark, piece
    # A space alone would make "size 42" and "199 €" one number.
    is_group = len(whole["digits"]) == 1 and len(text) < 5
    return text + (" " if is_group else " | "), piece


def _are_cents(cents: re.Match[str], holder: Element, before: str) -> bool:
    """Tell whether two digits in an element of their own complete the number before them."""
    rest, parent = cents["rest"].strip(), holder.getparent()
    has_sign = _has_sign(before)
    if has_sign and _has_sign(rest):
        return False
    if holder.tag == "sup" or (parent is not None and parent.tag == "sup"):
        return True
    if names_say(holder.get("class", ""), "cents"):
        return True
    if is_struck(holder) or holder.tag == "ins" or _follows_struck(holder):
        return False
    if has_sign:
        return rest in ("", "*")
    if not rest and parent is not None and names_say(parent.get("class", ""), "price"):
        return True
    return holder.tag == "small" or (len(rest) <= 3 and _has_sign(rest))


def _follows_struck(holder: Element) -> bool:
    neighbours = holder.getprevious(), *holder[:1]
    return any(node is not None and is_struck(node) for node in neighbours)


def _has_sign(text: str) -> bool:
    return any(map(is_currency_sign, _WORD_OR_SYMBOL.findall(text)))
