"""Finds how a learnt shop leads to more results, where its page has no link to the next."""

import re
from urllib.parse import urlsplit

from sitespiders import vocabulary
from sitespiders.errors import SearchError
from sitespiders.extraction.rules.offers import extract
from sitespiders.learning.confidence import Doubt
from sitespiders.learning.listing import find_unique_css
from sitespiders.learning.listing.induction import RawRule
from sitespiders.learning.listing.learner import EVERY_PAGE
from sitespiders.learning.listing.pager import says_load_more
from sitespiders.learning.search.addresses import find_pages_key
from sitespiders.page.document import Page
from sitespiders.page.shown_text import get_text
from sitespiders.prices.locales import split_locale
from sitespiders.runner.fetcher import PageFetcher
from sitespiders.workflows.learn.proposal import Proposal

_MARKED_AS_NEXT = "[rel=next]::attr(href), a.next::attr(href), .next > a::attr(href)"
_NO_PAGING = (
    "No second page of results was seen, so {}. A query that finds more products settles it."
)


def add_paging(proposal: Proposal, fetcher: PageFetcher | None) -> Proposal:
    """Add NEXT, PAGES or a button to press. Without a `fetcher`, nothing is tried."""
    if "NEXT" in proposal.written:
        return proposal
    page = Page(proposal.page)
    if "RENDER" in proposal.written and (button := _find_more_button(page)):
        return proposal.with_keys({"RENDER": {"more": button}})
    pages = find_pages_key(page.url, len(proposal.offers))
    if pages or (page.is_json and fetcher):
        numbered = proposal.with_keys({"PAGES": pages or {"parameter": "page"}})
        if fetcher is None or _obeys_page_number(numbered, fetcher):
            return numbered
    if page.is_json:
        return proposal.with_doubt(Doubt(_NO_PAGING.format("only the first is read")))
    guess = {_build_results_pattern(proposal): _guess_next_rules(page)}
    doubt = Doubt(_NO_PAGING.format("NEXT is a guess"))
    return proposal.with_keys({"NEXT": guess}).with_doubt(doubt)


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


def _obeys_page_number(proposal: Proposal, fetcher: PageFetcher) -> bool:
    """Tell whether the second page differs from the first. An empty one does."""
    description = proposal.description
    try:
        first, second = (
            extract(description, fetcher.results(description, proposal.query, index))
            for index in (0, 1)
        )
    except SearchError:
        return False
    return bool(first) and [offer.name for offer in first] != [offer.name for offer in second]
