"""Tells the links to further pages of a list from the others, and where such a list ends."""

import re
from urllib.parse import urlsplit
from zlib import crc32

from scrapy import Request
from scrapy.http import TextResponse

from sitespiders.extraction.page_content import PageContent
from sitespiders.extraction.rules.offers import get_row_key
from sitespiders.learning.search.addresses import drop_page_number
from sitespiders.spiders.coverage import NUMBERED_PAGE
from sitespiders.spiders.link_rules import page_key
from sitespiders.spiders.options import DescribedShop
from sitespiders.spiders.state import CrawlState

# In the meta of a further page's request: the digest of the page before, if that had no news.
FURTHER_PAGE = "further_page"


def split_further_pages(
    links: list[str],
    response: TextResponse,
    content: PageContent,
    shop: DescribedShop,
    state: CrawlState,
) -> tuple[list[str], list[str]]:
    """Return the new links to further pages of this page's list, and all the other links."""
    unseen = (link for link in dict.fromkeys(links) if page_key(link) not in state.seen_links)
    lists = list(filter(shop.may_be_results, unseen))
    if len(lists) == 1 and _get_shape(lists[0]) == _get_shape(response.url):
        further = lists
    else:
        named = set(map(page_key, content.extent.next_pages if content.extent else ()))
        own = _get_list_key(response.url) if lists else None
        further = [link for link in lists if page_key(link) in named or _get_list_key(link) == own]
    state.has_several_lists = state.has_several_lists or len(further) < len(lists)
    return further, [link for link in links if link not in further]


def are_all_known(links: list[str], state: CrawlState) -> bool:
    return all(link in state.deferred_links or page_key(link) in state.seen_links for link in links)


def digest_page(content: PageContent, links: list[str]) -> int:
    """Digest what a page of results lists: its rows, or else its links. An empty one gives 0."""
    entries = map(get_row_key, content.offers) if content.is_listing else links
    return crc32("".join(sorted(map(ascii, entries))).encode())


def is_past_the_end(digest: int, response: TextResponse, state: CrawlState) -> bool:
    """Tell whether a page with nothing new ends its list.

    Where a crawl reads several lists, such as categories, another may have had this page's rows
    and not the next one's. Then only an empty page, or the same page twice, is the end.
    """
    before = response.meta.get(FURTHER_PAGE)
    return before is not None and (not state.has_several_lists or digest in (0, before))


def end_pages(response: TextResponse, content: PageContent, state: CrawlState) -> None:
    """Note what the page with nothing new, at which PAGES ends, shows of the list."""
    sent, coverage = response.meta.get("cursor"), state.coverage
    next_pages = content.extent.next_pages if content.extent else []
    if not (content.offers or content.links):
        coverage.add_empty_page()
        # An API that filters after it has cut a page may have an empty one in the middle.
        goes_on = sent and next_pages and not content.is_last and content.cursor != sent
        if goes_on and not coverage.has_all_results:
            state.mark_cut_off("stopped at an empty page that offers a next one")
    elif sent and response.meta["page"] == 1 and content.cursor == sent and content.offers[1:]:
        coverage.open_ends[NUMBERED_PAGE] = [""]  # the first page again: our cursor was ignored
    elif sent and response.meta["page"] > 1:
        coverage.add_empty_page()  # cursors have worked, so the shop repeats its last page
    elif content.extent:
        coverage.add_repeated_page(content.extent, map(page_key, next_pages))


def may_end_with(request: Request, state: CrawlState) -> bool:
    """Tell whether a refusal of this page can mean that the list has ended.

    We make up a page's number. A link or a cursor was the shop's own word that there is more.
    """
    if state.coverage.has_all_results and FURTHER_PAGE in request.meta:
        return True
    was_promised = request.meta.get("cursor") and NUMBERED_PAGE in state.coverage.open_ends
    return bool(request.meta.get("page")) and (state.coverage.has_all_results or not was_promised)


def _get_list_key(url: str) -> str:
    return page_key(drop_page_number(url))


def _get_shape(url: str) -> str:
    return re.sub(r"\d+", "", urlsplit(url).path)
