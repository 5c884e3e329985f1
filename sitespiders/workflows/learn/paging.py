"""Finds how a learnt shop leads to more results, where its page has no link to the next."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from sitespiders import vocabulary
from sitespiders.errors import SearchError
from sitespiders.extraction.page_content import read_with_description
from sitespiders.items import Offer
from sitespiders.learning.confidence import Doubt
from sitespiders.learning.listing import find_unique_css
from sitespiders.learning.listing.induction import RawRule
from sitespiders.learning.listing.learner import EVERY_PAGE
from sitespiders.learning.listing.pager import says_load_more
from sitespiders.learning.search.addresses import find_pages_key
from sitespiders.learning.search.cursors import (
    CursorGuess,
    list_cursor_guesses,
    list_stated_numbers,
)
from sitespiders.outcomes import Status
from sitespiders.page.document import Page
from sitespiders.page.extent import find_extent
from sitespiders.page.shown_text import get_text
from sitespiders.prices.locales import split_locale
from sitespiders.runner.fetcher import PageFetcher
from sitespiders.urls import drop_parameters
from sitespiders.workflows.learn.proposal import Proposal

MAX_CURSOR_GUESSES = 6
_MARKED_AS_NEXT = "[rel=next]::attr(href), a.next::attr(href), .next > a::attr(href)"
_NO_PAGING = (
    "No second page of results was seen, so {}. A query that finds more products settles it."
)
_UNKNOWN_PAGING = Doubt(
    "The answer tells of a next page, but not how to ask for it, so only the first is read. "
    "Give learn the address of the second page, or write PAGES."
)


def add_paging(proposal: Proposal, fetcher: PageFetcher | None) -> Proposal:
    """Add NEXT, PAGES or a button to press. Without a `fetcher`, nothing is tried."""
    if "NEXT" in proposal.written:
        return proposal
    page = Page(proposal.page)
    if page.find_header_links("next"):
        return proposal.with_keys({"NEXT": [[EVERY_PAGE, {"link": "next"}]]})
    if "RENDER" in proposal.written and (button := _find_more_button(page)):
        return proposal.with_keys({"RENDER": {"more": button}})
    if numbered := _find_numbers(proposal, page, fetcher):
        return numbered
    if page.is_json:
        return _add_api_paging(proposal, page, fetcher)
    guess = {_build_results_pattern(proposal): _guess_next_rules(page)}
    doubt = Doubt(_NO_PAGING.format("NEXT is a guess"))
    return proposal.with_keys({"NEXT": guess}).with_doubt(doubt)


def _find_numbers(proposal: Proposal, page: Page, fetcher: PageFetcher | None) -> Proposal | None:
    """Count by the page number or the offset that the address has."""
    pairs = [*parse_qsl(urlsplit(page.url).query), *list_stated_numbers(page)]
    pages = find_pages_key(pairs, len(proposal.offers))
    if not pages or pages["parameter"] not in dict(parse_qsl(urlsplit(page.url).query)):
        return None
    numbered = proposal.with_keys({"PAGES": pages})
    return numbered if fetcher is None or _turns_pages(numbered, fetcher) else None


def _add_api_paging(proposal: Proposal, page: Page, fetcher: PageFetcher | None) -> Proposal:
    """Try the cursors that the answer holds, then the offset that it states, then a page number."""
    guesses = list_cursor_guesses(page)
    for guess in guesses[:MAX_CURSOR_GUESSES] if fetcher else ():
        attempt = _with_cursor(proposal, guess)
        if fetcher and guess.value and _turns_pages(attempt, fetcher, proposal.offers, guess.value):
            return attempt
    stated = find_pages_key(list_stated_numbers(page), len(proposal.offers))
    usual = [{"parameter": "page"}, {"parameter": "page", "start": 0}]
    for pages in [stated] * bool(stated and stated not in usual) + usual:
        numbered = proposal.with_keys({"PAGES": pages})
        if fetcher and _turns_pages(numbered, fetcher, proposal.offers):
            return numbered
    if untried := [guess for guess in guesses if not (guess.value and fetcher)]:
        doubt = Doubt(_NO_PAGING.format("PAGES is a guess"))
        return _with_cursor(proposal, untried[0]).with_doubt(doubt)
    if guesses or find_extent(page, with_counts=False).next_pages:
        return proposal.with_doubt(_UNKNOWN_PAGING)
    return proposal.with_doubt(Doubt(_NO_PAGING.format("only the first is read")))


def _with_cursor(proposal: Proposal, guess: CursorGuess) -> Proposal:
    """Add PAGES, and take out the cursor of an address that was copied from a later page."""

    def is_later(name: str, value: str) -> bool:
        return name == guess.pages["parameter"] and len(value) > 1  # a first one may be * or 0

    written = dict(proposal.written, QHANDL=drop_parameters(proposal.written["QHANDL"], is_later))
    if isinstance(fixed := written.pop("PARAM", None), dict):
        fixed = {name: value for name, value in fixed.items() if not is_later(name, value)}
    keys = {"PAGES": guess.pages} | ({"PARAM": fixed} if fixed else {})
    return replace(proposal, written=written).with_keys(keys)


def _guess_next_rules(page: Page) -> list[RawRule]:
    """Follow a link that is marked as the next, or says so in English or the page's language."""
    languages = vocabulary.load().languages
    own = languages.get(split_locale(page.locale)[0] or "")
    files = [languages["en"], own] if own else languages.values()
    words = "|".join(dict.fromkeys(word for file in files for word in file.phrases("next_page")))
    says_next = rf'//a[re:test(., "^\s*({words})( page)?\W*$", "i")]/@href'
    return [{"css": _MARKED_AS_NEXT}, {"xpath": says_next}]


def _build_results_pattern(proposal: Proposal) -> str:
    """Match results pages only: one hit may lead to a product, whose "next" is another product."""
    path = urlsplit(proposal.written["QHANDL"]).path.partition("{")[0]
    is_distinct = len(path) > 1 and path in proposal.page.url
    return re.sub(r"[^\w/.%-]", ".", path) if is_distinct else EVERY_PAGE


def _find_more_button(page: Page) -> str | None:
    """Find the one such button on the page. Several belong to filters or to the cards."""
    buttons = page.root.xpath("//button | //*[@role='button']") if page.is_html else []
    more = [button for button in buttons if says_load_more(get_text(button))]
    return find_unique_css(more[0]) if len(more) == 1 else None


def _turns_pages(
    proposal: Proposal, fetcher: PageFetcher, seen: Sequence[Offer] = (), cursor: Any = None
) -> bool:
    """Tell whether the second page has other rows than the first. An empty one has.

    A guess must also begin with the rows that were `seen`: page 1 may be a shop's second.
    """
    description = proposal.description

    def fetch_names(index: int) -> set[str | None]:
        page = fetcher.results(description, proposal.query, index, cursor)
        content = read_with_description(description, page)
        if content.error and content.error.status in (Status.FAILED, Status.BLOCKED):
            raise SearchError(content.error.cause)
        return {offer.full_name for offer in content.offers}

    names = {offer.full_name for offer in seen}
    try:
        first = names if cursor else fetch_names(0)
        if not first or 2 * len(first & names) < len(names):
            return False
        second = fetch_names(1)
    except SearchError:
        return False
    return not second or not second <= first
