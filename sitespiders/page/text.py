"""An element's text as a shopper reads it, with split prices put back together."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from lxml.html import HtmlElement

from sitespiders.prices.amounts import plain_text

UNSHOWN_TAGS = frozenset({"script", "style", "template", "noscript", "svg", "head", "iframe"})
_STRUCK_TAGS = frozenset({"del", "s", "strike"})
_STRUCK_CLASS = re.compile(
    r"strike|line-?through|crossed|barr[eé]|tachado|riscado|streich|durchgestrichen|a-text-price"
    r"|(?<![a-z])(?:(?:old|was|before|previous|former|compare(?:[-_]?at)?)[-_]*price"
    r"|price[-_]*(?:old|was|before|previous|compare))(?![a-z])"
)
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ENDS_IN_WHOLE = re.compile(
    r"(?<![\d.,])(?P<digits>\d{1,3}(?:[ '.,]\d{3})+|\d+)(?P<tail> ?[.,]| ?[€$£])? ?$"
)
_CENTS = re.compile(r" ?(?P<mark>[.,] ?)?(?P<digits>\d\d)(?![\d.,:/]| ?%)(?P<rest>\D{0,12})")
_CENTS_CLASS = re.compile(r"cent(?!er|r)|decimal|fraction|penn|pence|minor|sup|\bdec\b|kop|grosz")
_SIGN_NEARBY = re.compile(r"[$€£¥₹₽₺]|\b(?:kr|zł|kč|lei|chf|eur|usd|r)\b", re.I)

Piece = tuple[str, HtmlElement]


def is_struck(element: HtmlElement) -> bool:
    if not isinstance(element.tag, str):  # a comment
        return False
    if element.tag in _STRUCK_TAGS or "line-through" in element.get("style", ""):
        return True
    return _is_struck_class(element.get("class", ""))


@lru_cache(maxsize=4096)
def _is_struck_class(names: str) -> bool:
    # "has-old-price" marks the box around both prices.
    return any(
        _STRUCK_CLASS.search(name) and not re.search(r"(?<![a-z])(?:has|with|no|not)[-_]", name)
        for name in _WORD_START.sub("-", names).lower().split()
    )


def is_hidden(element: HtmlElement) -> bool:
    style = element.get("style")
    if style and "display:none" in style.replace(" ", "").lower():
        return True
    return element.get("hidden") is not None


def text_pieces(element: HtmlElement, *, with_everything: bool = False) -> Iterator[Piece]:
    """Each run of text and the element that holds it; struck and hidden parts only on request."""
    pending: list[HtmlElement | Piece] = [element]
    while pending:
        node = pending.pop()
        if isinstance(node, tuple):
            yield node
            continue
        if node.text:
            yield node.text, node
        for child in reversed(node):
            if child.tail:
                pending.append((child.tail, node))
            is_text = isinstance(child.tag, str) and child.tag not in UNSHOWN_TAGS
            if is_text and (with_everything or not (is_struck(child) or is_hidden(child))):
                pending.append(child)


def join_pieces(pieces: Iterable[Piece]) -> tuple[str, list[int]]:
    """The pieces as one `plain_text`, and where in it each starts."""
    text, starts = "", []
    for raw, holder in pieces:
        piece = plain_text(raw)
        if piece and text:
            text, piece = _attach(text, piece, holder, spaced=raw[0].isspace())
        starts.append(len(text))
        text += piece
    return text, starts


def _attach(text: str, piece: str, holder: HtmlElement, *, spaced: bool) -> tuple[str, str]:
    """`text` and `piece`, rewritten so that one may follow the other."""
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


def _are_cents(cents: re.Match[str], holder: HtmlElement, before: str) -> bool:
    """Do two digits in an element of their own complete the number before them?"""
    rest, parent = cents["rest"].strip(), holder.getparent()
    has_sign = bool(_SIGN_NEARBY.search(before))
    if has_sign and _SIGN_NEARBY.search(rest):
        return False
    if holder.tag == "sup" or (parent is not None and parent.tag == "sup"):
        return True
    if _CENTS_CLASS.search(holder.get("class", "").lower()):
        return True
    if is_struck(holder) or holder.tag == "ins" or _follows_struck(holder):
        return False
    if has_sign:
        return rest in ("", "*")
    if not rest and parent is not None and "price" in parent.get("class", "").lower():
        return True
    return holder.tag == "small" or (len(rest) <= 3 and bool(_SIGN_NEARBY.search(rest)))


def _follows_struck(holder: HtmlElement) -> bool:
    neighbours = holder.getprevious(), *holder[:1]
    return any(node is not None and is_struck(node) for node in neighbours)
