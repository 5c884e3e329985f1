"""Finds the element that names the page's product."""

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
MAX_H1 = 6
MAX_TRIED = 60
MAX_NAME_LENGTH = 400
# Asking for attributes is quicker than testing each element for them.
_SAYS_NAME = "[contains(., 'itle') or contains(., 'ame')]"
_NAMED_ELEMENTS = (
    f"(//@class{_SAYS_NAME} | //@id{_SAYS_NAME} | //@itemprop[. = 'name'])"
    "/parent::*[self::div or self::span or self::p or self::td] | //b | //strong"
)


@dataclass(frozen=True)
class Heading:
    element: Element
    text: str
    # How well it agrees with what the page's title and markup call the page, from 0 to 1.
    agreement: float


@lru_cache(maxsize=512)
def split_words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text[:MAX_NAME_LENGTH].casefold()))


def measure_likeness(left: str, right: str) -> float:
    """Return the share of words that two names have in common."""
    one, other = split_words(left), split_words(right)
    return 2 * len(one & other) / (len(one) + len(other)) if one and other else 0.0


def split_title(title: str) -> list[str]:
    """Return a title and its longest part, since `Kettle | Hobnook` also names just the kettle."""
    parts = re.split(r" [|–—·»:-]+ |: |｜", title)
    return [title, max(parts, key=len)] if len(parts) > 1 else [title]


def find_heading(root: Element, h1s: Sequence[Element], names: Sequence[str]) -> Heading | None:
    """Find the h1 that agrees best with `names`, or another element that clearly agrees better."""
    best = _choose_heading(h1s, names)
    # Where every tile has an h1, one that merely resembles the title is some other product's.
    if best and best.agreement < _SAME and len(h1s) > MAX_H1:
        best = None
    if best and best.agreement >= _CLOSE:
        return best
    needed = max(_CLOSE, best.agreement + 0.4 if best else 0)
    lesser = _choose_heading(root.iter("h2", "h3", "h4"), names)
    if not lesser or lesser.agreement < needed:
        lesser = _choose_heading(root.xpath(_NAMED_ELEMENTS), names)
    if not best and (not lesser or lesser.agreement < needed):
        lesser = _choose_heading(_find_quoting_elements(root, names), names)
    return lesser if lesser and lesser.agreement >= needed else best


def _find_quoting_elements(root: Element, names: Sequence[str]) -> list[Element]:
    """Find elements of any kind whose text has the first words of the shortest of `names`."""
    start = " ".join(min(filter(None, names), key=len, default="").split()[:2])
    if " " not in start or not start.isprintable():
        return []
    body = root.find("body")
    elements = () if body is None else body.iter("*")
    return [
        element
        for element in elements
        if (text := element.text) and len(text) <= MAX_NAME_LENGTH and start in text
    ]


def _rate_agreement(text: str, name: str) -> float:
    """Rate how alike the two are. A `name` that only adds a slogan to `text` counts as alike."""
    opens = text.count(" ") > 1 and 2 * len(text) >= len(name) and name.startswith(text)
    return max(measure_likeness(text, name), _SAME * opens)


def _choose_heading(elements: Iterable[Element], names: Sequence[str]) -> Heading | None:
    headings = [
        Heading(element, text, max((_rate_agreement(text, name) for name in names), default=0.0))
        for element in islice(elements, MAX_TRIED * 5)
        if len(element) < 12
        and 0 < len(text := get_spaced_text(element, MAX_NAME_LENGTH)) <= MAX_NAME_LENGTH
    ]
    headings.sort(key=lambda heading: -heading.agreement)
    close = [
        heading
        for heading in headings[:MAX_TRIED]
        if heading.agreement >= headings[0].agreement - 0.2
    ]
    in_sight = (heading for heading in close if not _is_aside(heading.element))
    return next(in_sight, close[0] if close and close[0].element.tag == "h1" else None)


def _is_aside(element: Element) -> bool:
    """Tell whether the element is in a link, a breadcrumb, a pop-up or the like."""
    if element.tag != "h1" and next(element.iter("a"), None) is not None:
        return True
    around = (element, *element.iterancestors())
    return any(box.tag == "a" or is_outside_product(box) for box in around[:-2])
