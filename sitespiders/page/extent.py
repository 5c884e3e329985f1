"""Finds what a page of results says of the rest: a next page, and how many there are in all."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any
from urllib.parse import urlsplit

from lxml import etree

from sitespiders import vocabulary
from sitespiders.page.class_names import (
    get_name_words_around,
    get_names,
    names_say,
    one_name_says,
)
from sitespiders.page.document import Page
from sitespiders.page.elements import NON_TEXT_TAGS, Element, iter_lineage
from sitespiders.page.shown_text import get_short_text
from sitespiders.page.visibility import is_hidden

MAX_LABEL_LENGTH = 30
MAX_COUNT_LENGTH = 120
MAX_JSON_DEPTH = 6
_TEXTS_WITH_DIGITS = etree.XPath(
    "//body//*[not(self::script or self::style or self::a or self::option)]"
    "/text()[translate(., '0123456789', '') != .][not(ancestor::a)]"
)
_TOTAL_HEADERS = ("X-Total-Count", "X-WP-Total")
EXTENT_HEADERS = ("Link", *_TOTAL_HEADERS)
_NUMBER = r"(?<![\d.,])(?:\d{1,3}(?:[ .,'\xa0\u202f]\d{3})+|\d{1,9})(?![.,]?\d)"
# "1-24 of 312" is surer than "312 products", and that than "312 items", which a pack may hold.
_DOUBT: dict[str | None, int] = {"counted": 1, "headed": 2, "led": 2, "followed": 2, "bare": 3}
# A count in one of these is a category's, a choice's or an advert's.
_NO_PLACE_FOR_A_COUNT = NON_TEXT_TAGS | {"a", "aside", "button", "footer", "option", "label"}


@dataclass
class Extent:
    """What one page says of the whole list."""

    # Addresses of the next page. An empty one stands for a button, or for a flag in JSON.
    next_pages: list[str] = field(default_factory=list)
    # There are at least so many results, and so many pages.
    results: int = 0
    pages: int = 0


def find_extent(page: Page, with_counts: bool) -> Extent:
    """Read the signs of further results. Counts in the text cost more, and one page's suffice."""
    totals = (_to_count(total) for name in _TOTAL_HEADERS for total in page.get_header(name))
    extent = Extent(page.find_header_links("next"), max(totals, default=0))
    if page.is_json:
        _add_json_signs(extent, page)
    elif page.is_html:
        _add_pager(extent, page)
        if with_counts:
            _add_counts(extent, page)
    return extent


@lru_cache(maxsize=4096)  # a shop's menu is the same on every page
def find_named_page(url: str) -> int | None:
    """Return the number by which an address names a page, as `?page=2` and `/page/2` do."""
    found = _compile_page_in_url().search(url)
    return int(found[1]) if found else None


def _add_pager(extent: Extent, page: Page) -> None:
    onward = []
    same_search = f"{urlsplit(page.url).path}?"
    for anchor in page.root.iter("a", "link"):
        if (rel := anchor.get("rel")) and "next" in rel.lower().split():
            onward.append(anchor)
        href = anchor.get("href", "")
        number = find_named_page(href)
        if number is None and not (href.startswith("?") or same_search in href):
            continue
        text = get_short_text(anchor, MAX_LABEL_LENGTH)
        if number and text == str(number) and _is_offered(anchor):
            extent.pages = max(extent.pages, number)
        elif text == "2" and names_say(get_name_words_around(anchor, 4), "pager"):
            extent.pages = max(extent.pages, 2)  # its address may count rows, not pages
        elif text is not None and _says_next(anchor, text):
            onward.append(anchor)
    for element in filter(_is_offered, onward):
        if url := page.get_link(element):
            extent.next_pages.append(url)
    # On a rendered page, RENDER's own steps tell whether there is more.
    may_have_button = (
        not (extent.next_pages or extent.pages) and "rendered" not in page.response.flags
    )
    if may_have_button and any(map(_loads_more, page.root.iter("button"))):
        extent.next_pages.append("")


def _says_next(anchor: Element, text: str) -> bool:
    label = vocabulary.lower(f"{text} {anchor.get('aria-label', '')}").strip(" >›→»")
    if vocabulary.mentions(label, "not_next_page"):
        return False
    words = label.split()
    if words and words[0] in vocabulary.words("next_page"):
        return len(words) == 1 or find_named_page(anchor.get("href")) is not None
    is_named_next = names_say(get_name_words_around(anchor, 2), "next") and len(text) <= 2
    return is_named_next or _loads_more(anchor)


def _loads_more(element: Element) -> bool:
    """Tell "Load more" from the "Show more" that unfolds a text or a filter."""
    text = vocabulary.lower(get_short_text(element, MAX_LABEL_LENGTH) or "")
    if not vocabulary.pattern("load_more").fullmatch(text) or not _is_offered(element):
        return False
    names = f"{get_name_words_around(element, 2)} {text}"
    is_of_results = vocabulary.mentions(text, "results_counted") or names_say(names, "more_results")
    return is_of_results and not _is_beside_results(element.getparent())


def _is_offered(link: Element) -> bool:
    """Tell whether a visitor can follow the link. A last page often keeps one that is off."""
    if link.tag == "link":
        return True
    if link.get("aria-disabled") == "true" or link.get("disabled") is not None:
        return False
    is_off = names_say(get_name_words_around(link, 2), "disabled")
    return not is_off and not any(map(is_hidden, iter_lineage(link)))


def _add_counts(extent: Extent, page: Page) -> None:
    """Read lines such as "312 results", "Showing 1-24 of 312" and "Page 1 of 13"."""
    holders = dict.fromkeys(
        text.getparent().getparent() if text.is_tail else text.getparent()
        for text in _TEXTS_WITH_DIGITS(page.root)
    )
    totals = []
    for holder in holders:
        for line in _iter_lines(holder):
            found = _compile_counts().match(line)
            if found and not _is_beside_results(holder):
                count = _to_count(found[found.lastgroup or 0])
                if found.lastgroup == "pages":
                    extent.pages = max(extent.pages, count)
                elif found.lastgroup != "bare" or names_say(
                    get_name_words_around(holder, 2), "result_count"
                ):
                    totals.append((_DOUBT.get(found.lastgroup, 0), count))
                break
    # Of several that are equally sure, the smallest is the safest.
    extent.results = max(extent.results, min(totals, default=(0, 0))[1])


def _iter_lines(holder: Element) -> Iterator[str]:
    """Yield the short texts that a number may be part of, the longest first."""
    boxes = [holder] if holder.tag in ("p", "div", "h1", "h2") else [*iter_lineage(holder)][:2]
    for box in reversed(boxes):
        if text := get_short_text(box, MAX_COUNT_LENGTH):
            yield vocabulary.lower(text)


def _is_beside_results(element: Element) -> bool:
    return any(
        box.tag in _NO_PLACE_FOR_A_COUNT
        or is_hidden(box)
        or (box.tag != "body" and one_name_says(get_names(box), "beside_results"))
        for box in iter_lineage(element)
    )


@cache
def _compile_counts() -> re.Pattern[str]:
    of, things = vocabulary.regex("count_of"), vocabulary.regex("results_counted", "items_counted")
    lead_in = vocabulary.regex("count_lead_in", "results_counted", "results_heading")
    query = r"""["“„«'‘][^"”“»'’]{1,60}["”“»'’]"""
    end = rf"(?:\W*$|\W*{things})"
    items, follower = vocabulary.regex("items_counted"), vocabulary.regex("count_follower")
    start = rf"(?:(?:{lead_in}|{query})\W*)"
    return re.compile(
        rf"\W*(?:{vocabulary.regex('page_word')} \d+ ?(?:{of}|/) ?(?P<pages>\d{{1,6}})\W*$"
        rf"|(?:{lead_in}\W*){{0,2}}\d+ ?(?:[-–—]|{vocabulary.regex('range_joiner')}) ?\d+ "
        rf"(?:{things} )?{of} (?P<ranged>{_NUMBER}){end}"
        rf"|(?:(?:{lead_in}\W*){{1,2}}|(?=.*{things}))"
        rf"\d+ (?:{things} )?{of} (?P<part>{_NUMBER}){end}"
        rf"|(?:{start}{{0,4}}|.*\()(?P<counted>{_NUMBER})\+? ?"
        rf"{vocabulary.regex('results_counted')}"
        rf"(?:\W*$| {follower}| \w+ {query}|\W+{lead_in}\W*\d)"
        rf"|{start}{{0,4}}(?P<followed>{_NUMBER})\+? ?{items} ?{follower}(?!(?<=[a-z])\W*\d)"
        rf"|{start}{{1,4}}(?P<led>{_NUMBER})\+? ?{items}\W*$"
        rf"|(?P<bare>{_NUMBER})\+? ?{items}\W*$"
        rf"|.*{vocabulary.regex('results_heading')}.*\((?P<headed>{_NUMBER})\)$)"
    )


@cache
def _compile_page_in_url() -> re.Pattern[str]:
    words = "|".join(map(re.escape, sorted(vocabulary.words("page_in_url"))))
    return re.compile(
        rf"(?:[?&;](?:p|pg|(?:current_?)?(?:{words})(?:d|_?n[a-z]*)?)=|/(?:{words})[-/]?)"
        r"(\d{1,6})(?![\w-])",
        re.IGNORECASE,
    )


def _add_json_signs(extent: Extent, page: Page) -> None:
    """Read the keys beside the longest list. A basket or a filter may have a total of its own."""
    _, holders = _find_longest_list(page.data, MAX_JSON_DEPTH)
    for key, value in (pair for holder in holders for pair in _iter_paging_keys(holder)):
        if names_say(key, "page_count_key"):
            extent.pages = max(extent.pages, _to_count(value))
        elif names_say(key, "result_count_key"):
            count = value.get("value") if isinstance(value, dict) else value
            extent.results = max(extent.results, _to_count(count))
        elif names_say(key, "has_more_key") and value and value != "false":
            is_link = isinstance(value, str) and value.startswith(("http", "/", "?"))
            extent.next_pages.append((is_link and page.resolve_url(value)) or "")


def _find_longest_list(data: Any, depth: int) -> tuple[int, list[dict[str, Any]]]:
    """Return the length of the longest list of objects, and the objects that lead to it."""
    if isinstance(data, list):
        return sum(isinstance(item, dict) for item in data), []
    if not isinstance(data, dict) or not depth:
        return 0, []
    lists = (
        _find_longest_list(value, depth - 1)
        for key, value in data.items()
        if not names_say(key, "side_list_key")
    )
    length, holders = max(lists, key=lambda found: found[0], default=(0, []))
    return length, [data, *holders] if length else [data]


def _iter_paging_keys(holder: dict[str, Any], depth: int = 2) -> Iterator[tuple[str, Any]]:
    for key, value in holder.items():
        yield key, value
        if depth and isinstance(value, dict) and names_say(key, "paging_key"):
            yield from _iter_paging_keys(value, depth - 1)


def _to_count(value: Any) -> int:
    is_count = type(value) in (int, str) and re.fullmatch(_NUMBER, str(value))
    return int(re.sub(r"\D", "", str(value))) if is_count else 0
