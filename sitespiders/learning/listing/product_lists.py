"""Finds the page's lists of products, and tells the results from carousels and menus.

A card is the element that holds one product. A side box is a menu, a carousel or the like.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, takewhile
from statistics import mean, median_low

from sitespiders import vocabulary
from sitespiders.learning.listing.hints import Hints
from sitespiders.learning.listing.row_stock import parse_stock_class
from sitespiders.page.class_names import compile_kinds, get_names, is_named, one_name_says
from sitespiders.page.document import Page
from sitespiders.page.elements import (
    Element,
    contains,
    find_common_ancestor,
    get_classes,
    iter_content,
    iter_lineage,
)
from sitespiders.page.shown_text import get_own_text, get_short_text
from sitespiders.page.visibility import SIDE_PARTS, is_hidden

# A list's score is its length to the power of LENGTH_EXPONENT, times the factors that apply.
LIST_FACTORS = {
    "a card has no name of its own": 0.1,
    "a card has no link of its own": 0.4,
    "a card has no picture": 0.45,
    "in a side box": 0.15,
    "in the main part": 1.3,
}
LENGTH_EXPONENT = 0.6
MAX_LISTS = 12
# A text or a link is a card's own if no greater share of the cards has it.
MAX_SHARE_WITH_OWN = 0.25
# With more letters beside it, a price may be part of a name.
MAX_LETTERS_IN_PRICE = 19
# Where every card has classes of its own, comparing each with all the others would take long.
MAX_GROUPS_COMPARED = 50
MAX_CARDS_SAMPLED = 12
# Fewer elements with classes such as "box box-1" may be the parts of a page.
MIN_NUMBERED_CARDS = 6

# Telling the lines of a grid from cards
MIN_CARDS_A_LINE = 1.5
MIN_RELATIVE_COMPLETENESS = 0.8
MAX_LINES_AROUND_SLIDERS = 5

# The share of their usual parts that two boxes' cards have in common, or a card with the others.
MIN_PARTS_IN_SECOND_BOX = 0.7
MIN_PARTS_IN_SIMILAR_CARD = 0.4

# Strips of other products among the results
MAX_SHARE_IN_STRIP = 0.4
MAX_TIMES_USUAL_AMOUNTS = 2
MIN_PRICES_IN_CAROUSEL = 3

# An element with so many classes is a card, whose classes name its tags and categories.
MIN_CLASSES_OF_CARD = 7
MAX_PARTS_IN_HEADER = 2
MAX_HEADING_LENGTH = 200
MAX_SIDE_HEADING_LENGTH = 60

_HEADINGS = ("h2", "h3", "h4")
_SIDE_TAGS = frozenset({"aside", "nav", "header", "footer", "dialog"})
_LETTERS = re.compile(r"[^\W\d_]{2}")
_SERIAL_NUMBER = re.compile(r"\d{3}")


@dataclass(frozen=True)
class ProductList:
    cards: list[Element]
    score: float
    # The share of the cards that have a name, a link and a picture of their own.
    completeness: float
    is_in_side_box: bool


def find_product_lists(page: Page, hints: Hints) -> list[ProductList]:
    """Return lists that don't overlap, the likeliest results first."""
    groups = (group for group in iter_priced_groups(page) if len(group) > 1)
    rated = sorted((_rate(page, group, hints) for group in groups), key=lambda found: -found.score)
    lists: list[ProductList] = []
    taken: set[Element] = set()
    for found in rated:
        if len(lists) == MAX_LISTS:
            break
        if not taken.isdisjoint(found.cards) or any(_are_grid_lines(found, by) for by in rated):
            continue
        others = [
            other.cards
            for other in rated
            if other is not found and not (other.is_in_side_box or found.is_in_side_box)
        ]
        cards = _complete_list(page, hints, found.cards, others)
        lists.append(ProductList(cards, found.score, found.completeness, found.is_in_side_box))
        for card in cards:
            taken.update(card.iter(), card.iterancestors())
    return lists


def iter_priced_groups(page: Page) -> Iterator[list[Element]]:
    """Yield the groups of elements with prices in them that are alike, under parents that are."""
    waiting = [[page.root]]
    while waiting:
        children = (child for parent in waiting.pop() for child in parent)
        names = _map_shared_names(list(filter(page.get_price_tags, children)))
        groups_by_kind: dict[tuple[str, bool], list[list[Element]]] = {}
        for child, own in names.items():
            groups = groups_by_kind.setdefault((child.tag, is_side_box(child)), [])
            for group in groups[-MAX_GROUPS_COMPARED:]:
                if _are_named_alike(names[group[0]], own, child.tag):
                    group.append(child)
                    break
            else:
                groups.append([child])
        for groups in groups_by_kind.values():
            yield from groups
            waiting += groups


def _map_shared_names(elements: list[Element]) -> dict[Element, set[str]]:
    """Return each element's names. Where all of many have one of their own, leave those out."""
    names = {element: _get_shared_names(element) for element in elements}
    counts = Counter(name for own in names.values() for name in own)
    shared = {name for name, count in counts.items() if count > 1}
    are_numbered = all(own & shared and own - shared for own in names.values())
    if are_numbered and len(elements) >= MIN_NUMBERED_CARDS:
        return {element: own & shared for element, own in names.items()}
    return names


def _are_alike(one: Element, other: Element) -> bool:
    return _are_named_alike(_get_shared_names(one), _get_shared_names(other), one.tag)


def _are_named_alike(ours: set[str], theirs: set[str], tag: str) -> bool:
    if not ours or not theirs:
        return ours == theirs or tag in ("li", "tr", "article")
    return len(ours & theirs) > min(len(ours), len(theirs)) / 2


def _get_shared_names(element: Element) -> set[str]:
    """Return the classes, or else the id, that the element's like in the list may have too."""
    names = set(filter(_is_shared_class, get_classes(element)))
    identifier = element.get("id", "")
    return names or ({identifier} if re.fullmatch(r"\D+", identifier) else names)


@lru_cache(maxsize=4096)
def _is_shared_class(name: str) -> bool:
    is_passing = compile_kinds("alternating").match(name) or parse_stock_class(name)
    return not (is_passing or _SERIAL_NUMBER.search(name))


# Rating a list


def _rate(page: Page, cards: list[Element], hints: Hints) -> ProductList:
    texts = [_list_possible_names(page, card) for card in cards]
    links = [set(map(page.get_link, page.find_anchors(card))) for card in cards]
    parts = zip(_have_their_own(texts), _have_their_own(links), cards, strict=True)
    completeness = mean(
        (1 if has_name else LIST_FACTORS["a card has no name of its own"])
        * (1 if has_link else LIST_FACTORS["a card has no link of its own"])
        * (1 if _has_picture(card) else LIST_FACTORS["a card has no picture"])
        for has_name, has_link, card in parts
    )
    middle = cards[len(cards) // 2]
    is_aside = is_in_side_box(middle)
    score = len(cards) ** LENGTH_EXPONENT * completeness
    if is_aside:
        score *= LIST_FACTORS["in a side box"]
    elif any(box.tag == "main" or is_named(box, "results") for box in iter_lineage(middle)):
        score *= LIST_FACTORS["in the main part"]
    score *= hints.rate_list([" ".join(pieces) for pieces in texts], links)
    return ProductList(cards, score, completeness, is_aside)


def _list_possible_names(page: Page, card: Element) -> list[str]:
    prices = {
        part
        for tag in page.get_price_tags(card)
        if tag.letter_count <= MAX_LETTERS_IN_PRICE
        for part in tag.list_parts()
    }
    pieces = (
        text
        for element in iter_content(card)
        if element not in prices
        for text in (get_own_text(element), element.get("alt", ""), element.get("title", ""))
    )
    return [text for text in pieces if _LETTERS.search(text)]


def _have_their_own(values: Sequence[Collection[object]]) -> list[bool]:
    """Tell for each card whether one of its values is one that few other cards have."""
    counts = Counter(value for own in values for value in set(own) if value)
    few = max(1, len(values) * MAX_SHARE_WITH_OWN)
    return [any(0 < counts[value] <= few for value in own) for own in values]


def _has_picture(card: Element) -> bool:
    return any(
        part.tag in ("img", "picture") or "url(" in part.get("style", "") for part in card.iter("*")
    )


def _are_grid_lines(outer: ProductList, inner: ProductList) -> bool:
    """Tell whether `outer`'s members are not cards but lines, each with several of `inner`'s."""
    enough = MIN_CARDS_A_LINE * len(outer.cards)
    is_as_complete = inner.completeness >= MIN_RELATIVE_COMPLETENESS * outer.completeness
    if len(inner.cards) < enough or not is_as_complete:
        return False
    lines = set(outer.cards)
    inside = sum(not lines.isdisjoint(card.iterancestors()) for card in inner.cards)
    # Real cards may each hold a slider of their variants.
    return inside >= enough and (not inner.is_in_side_box or len(lines) <= MAX_LINES_AROUND_SLIDERS)


# From some of a list's cards to all of them, and to no others


def _complete_list(
    page: Page, hints: Hints, cards: list[Element], others: list[list[Element]]
) -> list[Element]:
    """Add the cards of those `others` that continue this list, and drop inserted products."""
    more = [card for group in others if _continues(page, hints, cards, group) for card in group]
    members = {*cards, *more}
    united = [card for card in (*cards, *more) if members.isdisjoint(card.iterancestors())]
    return _add_own_wrappers(_drop_strips(page, hints, _add_similar_cards(page, united or cards)))


def _continues(page: Page, hints: Hints, first: list[Element], second: list[Element]) -> bool:
    """Tell whether `second` is more of the same results. A list apart has its own heading."""
    one, other = first[0], second[0]
    if one.tag != other.tag or not _are_alike(one, other):
        return False
    top = find_common_ancestor([one, other])
    if top in (one, other):
        return False
    ours, theirs = _find_usual_parts(first), _find_usual_parts(second)
    if len(ours & theirs) < MIN_PARTS_IN_SECOND_BOX * len(ours | theirs):
        return False
    cards = {*_add_similar_cards(page, first), *_add_similar_cards(page, second)}
    boxes = (list(iter_lineage(card, top))[-2] for card in (one, other))
    earlier, later = sorted(boxes, key=top.index)
    is_announced = all(map(hints.is_results_heading, _list_headings(earlier, cards)))
    return is_announced and not _list_headings(later, cards)


def _list_headings(box: Element, cards: set[Element]) -> list[str]:
    """Return the headings right before the box, or in it before its first card."""
    before = islice(box.itersiblings("*", preceding=True), 1)
    inside = takewhile(lambda part: part not in cards, iter_content(box))
    headings = (part for part in (*before, *inside) if part.tag in _HEADINGS)
    return list(filter(None, (get_short_text(part, MAX_HEADING_LENGTH) for part in headings)))


def _add_similar_cards(page: Page, cards: list[Element]) -> list[Element]:
    """Add the list's other cards: those without a price, or with other wrappers or classes."""
    members = set(cards)
    parents = {card.getparent() for card in cards}
    holders = {ancestor for card in cards for ancestor in card.iterancestors()}
    usual = _find_usual_parts(cards)

    def belongs(element: Element) -> bool:
        if element.tag != cards[0].tag or not page.find_anchors(element):
            return False
        is_sibling = element.getparent() in parents
        is_named_alike = bool(get_classes(element)) and _are_alike(cards[0], element)
        enough = len(usual) * MIN_PARTS_IN_SIMILAR_CARD
        return (is_sibling or is_named_alike) and len(usual & _get_parts(element)) >= enough

    found, waiting = [], [find_common_ancestor(cards)]
    while waiting:
        element = waiting.pop()
        if element in members or (element not in holders and belongs(element)):
            found.append(element)
        elif element in holders or not is_side_box(element):
            waiting.extend(element.iterchildren("*", reversed=True))
    return found


def _drop_strips(page: Page, hints: Hints, cards: list[Element]) -> list[Element]:
    """Drop the strips of other products that shops put between and after their results."""
    members = set(cards)
    cards_in = Counter(ancestor for card in cards for ancestor in card.iterancestors())
    [(main_box, in_main_box)] = Counter(card.getparent() for card in cards).most_common(1)

    def is_strip(box: Element) -> bool:
        if not 1 < cards_in[box] < MAX_SHARE_IN_STRIP * len(cards):
            return False
        if in_main_box > len(cards) / 2 and contains(main_box, box):
            return True
        headings = _list_headings(box, members)
        is_first = contains(box, cards[0])
        return bool(headings) and not (is_first and any(map(hints.is_results_heading, headings)))

    strips = set(filter(is_strip, cards_in))
    amount_counts = [len({tag.amount for tag in page.get_price_tags(card)}) for card in cards]
    most = MAX_TIMES_USUAL_AMOUNTS * median_low(list(filter(None, amount_counts)) or [0])
    kept = [
        card
        for card, count in zip(cards, amount_counts, strict=True)
        if strips.isdisjoint(card.iterancestors())
        and not (count > most and _holds_carousel(page, card))
    ]
    # Where every box has a heading, the results are in sections.
    return kept if len(kept) > len(cards) / 2 else cards


def _holds_carousel(page: Page, card: Element) -> bool:
    return any(
        len(page.get_price_tags(box)) >= MIN_PRICES_IN_CAROUSEL
        and is_side_box(box)
        and len(box.findall(".//img")) > 1
        for box in card.iter("*")
    )


def _find_usual_parts(cards: list[Element]) -> set[tuple[str, ...]]:
    sample = cards[:: len(cards) // MAX_CARDS_SAMPLED + 1]
    counts = Counter(part for card in sample for part in _get_parts(card))
    return {part for part, count in counts.items() if count > len(sample) / 2}


def _get_parts(card: Element) -> set[tuple[str, ...]]:
    """Return the tag and first class of each element in the card."""
    return {(part.tag, *get_classes(part)[:1]) for part in iter_content(card)}


def _add_own_wrappers(cards: list[Element]) -> list[Element]:
    """Widen each card to the wrappers that are its alone, as its link or picture may be there."""
    cards_in = Counter(ancestor for card in cards for ancestor in card.iterancestors())
    lineages = [
        [card, *(box for box in card.iterancestors() if cards_in[box] == 1)] for card in cards
    ]
    height = median_low(map(len, lineages))
    return [lineage[:height][-1] for lineage in lineages]


# Side boxes


def is_in_side_box(element: Element) -> bool:
    return any(is_side_box(box) and not _is_page_wrapper(box) for box in iter_lineage(element))


def is_side_box(element: Element) -> bool:
    if element.tag in ("html", "body", "main"):
        return False
    return (
        element.tag in _SIDE_TAGS
        or is_hidden(element)
        or _is_named_side_box(element)
        or _has_side_heading(element)
    )


def _is_page_wrapper(box: Element) -> bool:
    """Tell the box around everything, of which a class such as "menu-open" makes no side box."""
    has_title = box.xpath("boolean(.//h1 | .//main | .//form)")
    return bool(has_title and box.xpath("count(.//a) > count(//a) div 2"))


def _is_named_side_box(element: Element) -> bool:
    is_card = len(get_classes(element)) >= MIN_CLASSES_OF_CARD or element.tag == "li"
    return not is_card and one_name_says(get_names(element), *SIDE_PARTS, "side_column")


def _has_side_heading(box: Element) -> bool:
    """Tell whether the box opens with or follows a heading such as "You may also like"."""
    first = next(iter(box), None)
    header = [] if first is None else list(islice(first, MAX_PARTS_IN_HEADER + 1))
    nested = header[0] if 0 < len(header) <= MAX_PARTS_IN_HEADER else None
    return any(map(_is_side_heading, (first, nested, box.getprevious())))


def _is_side_heading(element: Element | None) -> bool:
    if element is None or element.tag not in _HEADINGS or element.find(".//a") is not None:
        return False
    text = get_short_text(element, MAX_SIDE_HEADING_LENGTH) or ""
    if not vocabulary.mentions(text, "suggestions_heading", "teasers_heading"):
        return False
    # On the page of the category "Accessories", that heading stands over the results.
    title = element.getroottree().findtext("head/title") or ""
    return text.casefold() not in title.casefold()
