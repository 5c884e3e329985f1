"""From some of a list's cards to all of them, and to no others."""

import re
from collections import Counter
from itertools import takewhile
from statistics import median_low

from sitespiders.learning.listing.hints import Hints
from sitespiders.learning.listing.side_boxes import is_side_box
from sitespiders.page.document import Page
from sitespiders.page.elements import (
    Element,
    contains,
    find_common_ancestor,
    get_classes,
    iter_content,
    iter_lineage,
)
from sitespiders.page.shown_text import get_short_text

_HEADINGS = ("h2", "h3", "h4")
_PASSING_CLASS = re.compile(r"^(first|last|odd|even|active|alt)|\d{3}")


def gathered(
    page: Page, hints: Hints, cards: list[Element], others: list[list[Element]]
) -> list[Element]:
    """`others` are the page's other groups of cards, of which some may continue this one."""
    more = [card for group in others if _continues(page, hints, cards, group) for card in group]
    members = {*cards, *more}
    united = [card for card in (*cards, *more) if members.isdisjoint(card.iterancestors())]
    return _widened(_without_inserts(page, hints, _with_lookalikes(page, united or cards)))


def alike(one: Element, other: Element) -> bool:
    ours, theirs = _lasting_names(one), _lasting_names(other)
    if not ours or not theirs:
        return ours == theirs or one.tag in ("li", "tr", "article")
    return len(ours & theirs) > min(len(ours), len(theirs)) / 2


def _lasting_names(element: Element) -> set[str]:
    names = {name for name in get_classes(element) if not _PASSING_CLASS.search(name)}
    identifier = element.get("id", "")
    return names or ({identifier} if re.fullmatch(r"\D+", identifier) else names)


def _continues(page: Page, hints: Hints, first: list[Element], other: list[Element]) -> bool:
    """Is `other` more of the same results, in a second box? A list apart has its own heading."""
    one, another = first[0], other[0]
    if one.tag != another.tag or not alike(one, another):
        return False
    top = find_common_ancestor([one, another])
    if top in (one, another):
        return False
    ours, theirs = _usual_parts(first), _usual_parts(other)
    if len(ours & theirs) < 0.7 * len(ours | theirs):
        return False
    cards = {*_with_lookalikes(page, first), *_with_lookalikes(page, other)}
    boxes = (list(iter_lineage(card, top))[-2] for card in (one, another))
    earlier, later = sorted(boxes, key=top.index)
    is_announced = all(map(hints.announces_results, _headings(earlier, cards)))
    return is_announced and not _headings(later, cards)


def _headings(box: Element, cards: set[Element]) -> list[str]:
    """Those that stand right before the box, or in it before its first card."""
    before = next(box.itersiblings("*", preceding=True), None)
    parts = takewhile(lambda each: each not in cards, iter_content(box))
    found = (each for each in (before, *parts) if each is not None and each.tag in _HEADINGS)
    return list(filter(None, (get_short_text(each, 200) for each in found)))


def _with_lookalikes(page: Page, cards: list[Element]) -> list[Element]:
    """Add the list's other cards: those without a price, or with other wrappers or classes."""
    members = set(cards)
    parents = {card.getparent() for card in cards}
    holders = {ancestor for card in cards for ancestor in card.iterancestors()}
    usual = _usual_parts(cards)

    def belongs(element: Element) -> bool:
        if element.tag != cards[0].tag or not page.find_anchors(element):
            return False
        placed = element.getparent() in parents
        named = bool(get_classes(element)) and alike(cards[0], element)
        return (placed or named) and len(usual & _parts(element)) >= len(usual) * 0.4

    found, waiting = [], [find_common_ancestor(cards)]
    while waiting:
        element = waiting.pop()
        if element in members or (element not in holders and belongs(element)):
            found.append(element)
        elif element in holders or not is_side_box(element):
            waiting.extend(reversed(list(element.iterchildren("*"))))
    return found


def _without_inserts(page: Page, hints: Hints, cards: list[Element]) -> list[Element]:
    """Less the strips of other products that shops put between and after their results."""
    members = set(cards)
    held = Counter(ancestor for card in cards for ancestor in card.iterancestors())
    home, at_home = Counter(card.getparent() for card in cards).most_common(1)[0]

    def is_strip(box: Element) -> bool:
        if at_home > len(cards) / 2 and contains(home, box):
            return True
        headings = _headings(box, members)
        is_first = contains(box, cards[0])
        return bool(headings) and not (is_first and any(map(hints.announces_results, headings)))

    strips = {box for box, count in held.items() if 1 < count < 0.4 * len(cards) and is_strip(box)}
    sums = [len({tag.amount for tag in page.get_price_tags(card)}) for card in cards]
    most = 2 * median_low([count for count in sums if count] or [0])
    kept = [
        card
        for card, count in zip(cards, sums, strict=True)
        if strips.isdisjoint(card.iterancestors())
        and not (count > most and _holds_carousel(page, card))
    ]
    # Where every box has a heading, the results are in sections.
    return kept if len(kept) > len(cards) / 2 else cards


def _holds_carousel(page: Page, card: Element) -> bool:
    boxes = (
        each for each in card.iter("*") if len(page.get_price_tags(each)) > 2 and is_side_box(each)
    )
    return any(len(box.findall(".//img")) > 1 for box in boxes)


def _usual_parts(cards: list[Element]) -> set[tuple[str, ...]]:
    some = cards[:: len(cards) // 12 + 1]
    parts = Counter(part for card in some for part in _parts(card))
    return {part for part, count in parts.items() if count > len(some) / 2}


def _parts(card: Element) -> set[tuple[str, ...]]:
    return {(each.tag, *get_classes(each)[:1]) for each in iter_content(card)}


def _widened(cards: list[Element]) -> list[Element]:
    """Each card with the wrappers that are its alone, since its link or picture may be there."""
    shared = Counter(ancestor for card in cards for ancestor in card.iterancestors())
    lines = [[card, *(up for up in card.iterancestors() if shared[up] == 1)] for card in cards]
    height = median_low(map(len, lines))
    return [line[:height][-1] for line in lines]
