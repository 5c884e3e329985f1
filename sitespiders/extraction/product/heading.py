"""Find the element that names the page's product."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from sitespiders.page.elements import Element
from sitespiders.page.shown_text import get_spaced_text
from sitespiders.page.visibility import is_outside_product

_WORD = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]|[^\W\u3040-\u9fff\uac00-\ud7af]+")
_CLOSE, _SAME = 0.6, 0.85
_MOST_H1 = 6
MAX_TRIED = 60
MAX_NAME_LENGTH = 400
_NAMED_ELEMENTS = (
    "descendant::*[self::div or self::span or self::p or self::td or self::b or self::strong]"
    "[@itemprop='name' or contains(@class,'itle') or contains(@class,'ame')"
    " or contains(@id,'itle') or contains(@id,'ame') or self::b or self::strong]"
)


@dataclass(frozen=True)
class Heading:
    element: Element
    text: str
    # How well it agrees with what the page's title and markup call the page, from 0 to 1.
    agreement: float


@lru_cache(maxsize=512)
def words_of(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text[:MAX_NAME_LENGTH].casefold()))


def likeness(left: str, right: str) -> float:
    """The share of words that two names have in common."""
    one, other = words_of(left), words_of(right)
    return 2 * len(one & other) / (len(one) + len(other)) if one and other else 0.0


def title_parts(title: str) -> list[str]:
    """A page title, and its parts: `Kettle | Hobnook` also names just the kettle."""
    parts = re.split(r" [|–—·»:-]+ |: |｜", title)
    return [title, max(parts, key=len)] if len(parts) > 1 else [title]


def find_heading(root: Element, h1s: Sequence[Element], names: Sequence[str]) -> Heading | None:
    """The h1 that agrees best with `names`, unless a lesser element clearly agrees better."""
    best = _best(h1s, names)
    # Where every tile has an h1, one that merely resembles the title is some other product's.
    if best and best.agreement < _SAME and len(h1s) > _MOST_H1:
        best = None
    if best and best.agreement >= _CLOSE:
        return best
    needed = max(_CLOSE, best.agreement + 0.4 if best else 0)
    lesser = _best(root.iter("h2", "h3", "h4"), names)
    if not lesser or lesser.agreement < needed:
        lesser = _best(root.xpath(_NAMED_ELEMENTS), names)
    if not best and (not lesser or lesser.agreement < needed):
        lesser = _best(_quoting(root, names), names)
    return lesser if lesser and lesser.agreement >= needed else best


def _quoting(root: Element, names: Sequence[str]) -> list[Element]:
    """Elements of any kind whose text has the first words of the shortest of `names`."""
    start = " ".join(min(filter(None, names), key=len, default="").split()[:2])
    if " " not in start or not start.isprintable():
        return []
    body = root.find("body")
    if body is None or start not in body.text_content():  # far quicker than the search
        return []
    texts = body.xpath("descendant::text()[contains(., $start)]", start=start)
    return [text.getparent() for text in texts if text.is_text and len(text) <= MAX_NAME_LENGTH]


def _agreement(text: str, name: str) -> float:
    """A title that opens with `text` and adds a slogan agrees with it, though many words differ."""
    opens = text.count(" ") > 1 and 2 * len(text) >= len(name) and name.startswith(text)
    return max(likeness(text, name), _SAME * opens)


def _best(elements: Iterable[Element], names: Sequence[str]) -> Heading | None:
    headings = [
        Heading(element, text, max((_agreement(text, name) for name in names), default=0.0))
        for element in islice(elements, MAX_TRIED * 5)
        if len(element) < 12
        and 0 < len(text := get_spaced_text(element, MAX_NAME_LENGTH)) <= MAX_NAME_LENGTH
    ]
    headings.sort(key=lambda heading: -heading.agreement)
    close = [each for each in headings[:MAX_TRIED] if each.agreement >= headings[0].agreement - 0.2]
    in_sight = (each for each in close if not _is_aside(each.element))
    return next(in_sight, close[0] if close and close[0].element.tag == "h1" else None)


def _is_aside(element: Element) -> bool:
    """In a link, a breadcrumb, a pop-up or the like?"""
    if element.tag != "h1" and next(element.iter("a"), None) is not None:
        return True
    around = (element, *element.iterancestors())
    return any(each.tag == "a" or is_outside_product(each) for each in around[:-2])
