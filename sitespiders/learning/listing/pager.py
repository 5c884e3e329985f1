"""Learns the rule for the link to the next page of results."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from operator import itemgetter
from urllib.parse import urlsplit

from sitespiders import vocabulary
from sitespiders.learning.listing.css_selectors import POSITION_COST, Chain, index_page, list_steps
from sitespiders.learning.listing.induction import RawRule
from sitespiders.learning.search.addresses import find_page_number
from sitespiders.page.class_names import (
    get_name_words,
    get_name_words_around,
    is_named,
    names_say,
)
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, iter_lineage
from sitespiders.page.shown_text import get_short_text
from sitespiders.urls import site_of

NEXT_WEIGHTS = {
    "says next or more": 2.0,
    "only shows an arrow": 1.0,
    "says nothing else, or says page": 1.0,
    "in a pager": 1.0,
    "leads to the following number": 2.0,
    "leads to a later number": 1.0,
    "leads to an earlier number": -1.0,
}
MIN_NEXT_SCORE = 3.0
# A selector for all the page numbers may cost more than one position, but must name none.
MAX_NUMBERS_COST = POSITION_COST + 2
MAX_LINK_TEXT = 30
MAX_NUMBER_TEXT = 12
# How many elements, from a link outwards, may name it, be its pager, or be its item in that.
LEVELS_NAMING_LINK = 2
LEVELS_TO_PAGER = 5
LEVELS_TO_ITEM = 2

_ARROW = re.compile(r"[>›→»❯▶]{1,2}")
_MAY_NAME_A_PAGE = re.compile(r"\d|cursor|after")
_LATER_PAGE = re.compile(r"(?:https?:|/|(?=\?)).*(?:=|page/)\d")
_CAPTIONS = ("aria-label", "title", "alt")


def learn_next_rules(page: Page) -> list[RawRule]:
    """Return alternatives that go on finding the next page, on later pages too."""
    marked = {
        link.tag: {"css": f'{link.tag}[rel="{link.get("rel")}"]::attr(href)'}
        for link in page.root.iter("a", "link")
        if link.get("rel", "").lower() == "next" and _stays_in_shop(page, link)
    }
    if "a" in marked:
        return [marked["a"]]
    anchors = [anchor for anchor in page.root.iter("a") if _stays_in_shop(page, anchor)]
    best = max(anchors, key=lambda anchor: _score(page, anchor), default=None)
    is_found = best is not None and _score(page, best) >= MIN_NEXT_SCORE
    # Some shops put <link rel="next"> on the first page only.
    if is_found and (rule := _find_rule(page, best)):
        return [*marked.values(), rule]
    return (
        [*marked.values()]
        or list(islice(_iter_number_rules(page, anchors), 1))
        or list(islice(_iter_button_rules(page), 1))
    )


def says_load_more(text: str) -> bool:
    return bool(vocabulary.pattern("load_more").fullmatch(vocabulary.lower(text)))


def _stays_in_shop(page: Page, anchor: Element) -> bool:
    url = page.get_link(anchor)
    return url is not None and url != page.url and site_of(url) == site_of(page.url)


def _score(page: Page, anchor: Element) -> float:
    text = get_short_text(anchor, MAX_LINK_TEXT)
    if text is None:
        return 0
    captions = [part.get(name) for part in anchor.iter("*") for name in _CAPTIONS if part.get(name)]
    words, bare_text = " ".join([text, *captions]), text.strip(" >›→»")
    inner_names = map(get_name_words, anchor.iterdescendants("*"))
    names = " ".join([get_name_words_around(anchor, LEVELS_NAMING_LINK), *inner_names])
    says_more = any(map(says_load_more, (bare_text, *captions)))
    says_next = says_more or vocabulary.mentions(words, "next_page") or names_say(names, "next")
    is_arrow = bool(_ARROW.fullmatch(text)) or (not text and names_say(names, "arrow_onward"))
    if not (says_next or is_arrow) or _leads_elsewhere(f"{words} {get_name_words(anchor)}"):
        return 0
    if not (_is_in_pager(anchor) or _MAY_NAME_A_PAGE.search(anchor.get("href"))):
        return 0
    url = page.get_link(anchor) or ""
    number, own_number = find_page_number(url), find_page_number(page.url) or 1
    evidence = {
        "says next or more": says_next,
        "only shows an arrow": not says_next,
        "in a pager": _is_in_pager(anchor),
        # A card's "See more" leads to its product.
        "says nothing else, or says page": (says_more and _is_same_path(url, page.url))
        or vocabulary.lower(bare_text) in vocabulary.words("next_page")
        or vocabulary.mentions(words, "page_in_url"),
        "leads to the following number": number == own_number + 1,
        "leads to a later number": number is not None and number > own_number + 1,
        "leads to an earlier number": number is not None and number <= own_number,
    }
    return sum(NEXT_WEIGHTS[sign] * holds for sign, holds in evidence.items())


def _leads_elsewhere(words: str) -> bool:
    return vocabulary.mentions(words, "not_next_page") or names_say(words, "slide")


def _is_same_path(url: str, other: str) -> bool:
    return urlsplit(url).path == urlsplit(other).path


def _is_in_pager(anchor: Element) -> bool:
    return any(
        is_named(box, "pager") or names_say(box.get("aria-label", ""), "pager")
        for box in islice(iter_lineage(anchor), LEVELS_TO_PAGER)
    )


def _list_chains(page: Page, anchor: Element) -> list[tuple[Chain, float]]:
    return sorted(index_page(page).list_chains(anchor), key=itemgetter(1))


def _lead_to_same_page(page: Page, matches: Iterable[Element], anchor: Element) -> bool:
    return set(map(page.get_link, matches)) - {None} == {page.get_link(anchor)}


# A link that says "next"


def _find_rule(page: Page, anchor: Element) -> RawRule | None:
    """Name the link, but not by position, nor by a class that "previous" will share."""
    for chain, cost in _list_chains(page, anchor):
        css = str(chain)
        says_next = vocabulary.mentions(re.sub(r"[\W_]|(?=[A-Z][a-z])", " ", css), "next_page")
        is_lasting = says_next and cost < POSITION_COST and not re.search(r"\d", css)
        if is_lasting and _lead_to_same_page(page, index_page(page).select(chain), anchor):
            return {"css": f"{css}::attr(href)"}
    for predicate in _iter_predicates(anchor):
        # Outside the pager, another page may have a product whose name holds the word.
        scopes = list(_iter_scopes(anchor))
        for scope in (*(scope for scope in scopes if names_say(scope, "pager")), "", *scopes):
            xpath = f"{scope}//a[{predicate}]"
            if _lead_to_same_page(page, page.root.xpath(xpath), anchor):
                return {"xpath": f"{xpath}/@href"}
    return None


def _iter_predicates(anchor: Element) -> Iterator[str]:
    """Yield XPath predicates for what the link says or shows."""
    text = anchor.xpath("normalize-space()")
    if word := _find_next_word(text):
        yield f'contains(., "{word}")'
    if text and '"' not in text and not text.isdecimal():
        yield f'normalize-space()="{text}"'
    for element in anchor.iter("*"):
        for attribute in (*_CAPTIONS, "class"):
            value = element.get(attribute, "")
            names = re.findall(r"[\w-]+", value)
            onward = (name for name in names if names_say(name, "next", "arrow_onward"))
            if word := _find_next_word(value) or next(onward, None):
                predicate = f'contains(@{attribute}, "{word}")'
                yield predicate if element is anchor else f".//*[{predicate}]"


def _find_next_word(text: str) -> str | None:
    found = vocabulary.pattern("next_page", "load_more").search(vocabulary.lower(text))
    return text[found.start() : found.end()] if found else None


def _iter_scopes(anchor: Element) -> Iterator[str]:
    for ancestor in islice(anchor.iterancestors(), LEVELS_TO_PAGER - 1):
        for step in list_steps(ancestor):
            if step.startswith("."):
                yield f'//*[contains(@class, "{step[1:]}")]'


def _iter_button_rules(page: Page) -> Iterator[RawRule]:
    """Yield rules for the address that a "Load more" button keeps for its script."""
    for button in page.root.iter("button", "a"):
        for name, value in button.items():
            if not (_LATER_PAGE.match(value) and re.fullmatch(r"data-[\w-]+", name)):
                continue
            says_more = says_load_more(get_short_text(button, MAX_LINK_TEXT) or "")
            for predicate in _iter_predicates(button) if says_more else ():
                xpath = f"//{button.tag}[{predicate}]/@{name}"
                # Where each card has such a button, they lead to the products.
                if set(page.root.xpath(xpath)) == {value}:
                    yield {"xpath": xpath}


# A pager of bare numbers


def _iter_number_rules(page: Page, anchors: list[Element]) -> Iterator[RawRule]:
    """Yield rules for the link after the current number, or else for all the numbers."""
    following = str((find_page_number(page.url) or 1) + 1)
    for anchor in anchors:
        if get_short_text(anchor, MAX_NUMBER_TEXT) not in (following, "2"):
            continue
        if not _is_in_pager(anchor) and find_page_number(page.get_link(anchor) or "") is None:
            continue
        yield from _iter_rules_after_current(page, anchor)
        for chain, cost in _list_chains(page, anchor):
            is_lasting = cost < MAX_NUMBERS_COST and "nth-child" not in str(chain)
            if is_lasting and _are_page_numbers(index_page(page).select(chain)):
                yield {"css": f"{chain}::attr(href)"}


def _are_page_numbers(links: list[Element]) -> bool:
    texts = [get_short_text(link, MAX_NUMBER_TEXT) for link in links]
    return None not in texts and sum(str(text).isdecimal() for text in texts) >= len(texts) / 2


def _iter_rules_after_current(page: Page, anchor: Element) -> Iterator[RawRule]:
    for item in islice(iter_lineage(anchor), LEVELS_TO_ITEM):
        current = next(item.itersiblings("*", preceding=True), None)
        steps = [] if current is None else list(list_steps(current))
        boxes = islice(item.iterancestors(), LEVELS_TO_ITEM)
        pagers = [step for box in boxes for step in list_steps(box) if names_say(step, "pager")]
        for step in (step for step in steps if names_say(step, "current_page")):
            css = f"{step} + a" if item is anchor else f"{step} + {item.tag} a"
            for scoped in (*(f"{pager} {css}" for pager in pagers), css):
                if _lead_to_same_page(page, page.root.cssselect(scoped), anchor):
                    yield {"css": f"{scoped}::attr(href)"}
