"""Find the page's lists of products, and tell the results from carousels and menus."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import mean

from sitespiders.learning.listing.gathering import alike, gathered
from sitespiders.learning.listing.hints import Hints
from sitespiders.learning.listing.side_boxes import is_at_the_side, is_side_box
from sitespiders.page.class_names import is_named
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, iter_content, iter_lineage
from sitespiders.page.shown_text import get_own_text

MAX_LISTS = 12
_LETTERS = re.compile(r"[^\W\d_]{2}")


@dataclass(frozen=True)
class ProductList:
    cards: list[Element]
    score: float
    # The share of the cards that have a name, a link and a picture of their own.
    completeness: float
    at_the_side: bool


def product_lists(page: Page, hints: Hints) -> list[ProductList]:
    """Lists that don't overlap, the likeliest results first."""
    groups = [group for group in repeated(page) if len(group) > 1]
    rated = sorted((_rate(page, group, hints) for group in groups), key=lambda each: -each.score)
    lists: list[ProductList] = []
    taken: set[Element] = set()
    for each in rated:
        if len(lists) == MAX_LISTS:
            break
        if taken.isdisjoint(each.cards) and not any(_are_boxes_of(each, other) for other in rated):
            others = [
                o.cards for o in rated if o is not each and not (o.at_the_side or each.at_the_side)
            ]
            cards = gathered(page, hints, each.cards, others)
            lists.append(ProductList(cards, each.score, each.completeness, each.at_the_side))
            for card in cards:
                taken.update(card.iter(), card.iterancestors())
    return lists


def _are_boxes_of(outer: ProductList, inner: ProductList) -> bool:
    """Are `outer`'s members not cards but the grid's lines, each with several of `inner`'s?"""
    if len(inner.cards) < 1.5 * len(outer.cards) or inner.completeness < 0.8 * outer.completeness:
        return False
    boxes = set(outer.cards)
    inside = sum(not boxes.isdisjoint(card.iterancestors()) for card in inner.cards)
    # Real cards may each hold a slider of their variants.
    return inside >= 1.5 * len(boxes) and (not inner.at_the_side or len(boxes) < 6)


def repeated(page: Page) -> Iterator[list[Element]]:
    """Groups of elements with prices in them that are alike, under parents that are alike."""
    waiting = [[page.root]]
    while waiting:
        parents = waiting.pop()
        kinds: dict[tuple[str, bool], list[list[Element]]] = {}
        for child in (
            child for parent in parents for child in parent if page.get_price_tags(child)
        ):
            groups = kinds.setdefault((child.tag, is_side_box(child)), [])
            if group := next((each for each in groups if alike(each[0], child)), None):
                group.append(child)
            else:
                groups.append([child])
        for groups in kinds.values():
            yield from groups
            waiting += groups


def _rate(page: Page, cards: list[Element], hints: Hints) -> ProductList:
    texts = [_texts(page, card) for card in cards]
    links = [{page.get_link(each) for each in page.find_anchors(card)} for card in cards]
    parts = zip(_has_its_own(texts), _has_its_own(links), map(_has_picture, cards), strict=True)
    completeness = mean(
        (1 if named else 0.1) * (1 if linked else 0.4) * (1 if pictured else 0.45)
        for named, linked, pictured in parts
    )
    line = list(iter_lineage(cards[len(cards) // 2]))
    at_the_side = is_at_the_side(line[0])
    place = 0.15 if at_the_side else 1.3 if any(map(_is_main, line)) else 1.0
    fit = hints.fit([" ".join(pieces) for pieces in texts], links)
    score = len(cards) ** 0.6 * completeness * place * fit
    return ProductList(cards, score, completeness, at_the_side)


def _is_main(element: Element) -> bool:
    return element.tag == "main" or is_named(element, "results")


def _texts(page: Page, card: Element) -> list[str]:
    """The pieces of a card that could be its name."""
    prices = {
        part
        for tag in page.get_price_tags(card)
        if tag.letter_count < 20
        for part in tag.list_parts()
    }
    pieces = (
        text
        for element in iter_content(card)
        if element not in prices
        for text in (get_own_text(element), element.get("alt", ""), element.get("title", ""))
    )
    return [text for text in pieces if _LETTERS.search(text)]


def _has_its_own(things: Sequence[Sequence[object] | set[str | None]]) -> list[bool]:
    """For each card, whether it has a thing that few other cards have."""
    counts = Counter(thing for each in things for thing in set(each) if thing)
    few = max(1, len(things) // 4)
    return [any(0 < counts[thing] <= few for thing in each) for each in things]


def _has_picture(card: Element) -> bool:
    return any(
        each.tag in ("img", "picture") or "url(" in each.get("style", "") for each in card.iter("*")
    )
