"""How a newly learnt shop leads to more results, where its page has no link to the next."""

import re
from urllib.parse import urlsplit

from sitespiders.errors import SearchError
from sitespiders.extraction.rules.offers import extract
from sitespiders.learning.listing import css_for
from sitespiders.learning.search.addresses import paging_in
from sitespiders.page.document import Page, get_html_root
from sitespiders.runner.fetcher import PageFetcher
from sitespiders.workflows.learn.proposal import Proposal

_USUAL_NEXT = [
    {"css": "[rel=next]::attr(href), a.next::attr(href), .next > a::attr(href)"},
    {"xpath": r'//a[re:test(., "^\s*(next|weiter|suivant|siguiente)( page)?\W*$", "i")]/@href'},
]
_MORE = re.compile(
    r"(?:load|show|view|see) more(?: results| products| items)?|more (?:results|products)"
    r"|mehr (?:laden|anzeigen)|(?:voir|afficher|charger) plus|(?:ver|cargar|mostrar) más",
    re.IGNORECASE,
)
_NO_PAGING = (
    "No second page of results was seen, so {}. A query that finds more products settles it."
)


def with_paging(proposal: Proposal, fetcher: PageFetcher | None) -> Proposal:
    """Without a `visitor`, nothing is fetched."""
    if "NEXT" in proposal.written:
        return proposal
    if "RENDER" in proposal.written and (button := _more_button(proposal)):
        return proposal.plus({"RENDER": {"more": button}})
    is_json = Page(proposal.page).is_json
    pages = paging_in(proposal.page.url, len(proposal.offers))
    if pages or (is_json and fetcher):
        numbered = proposal.plus({"PAGES": pages or {"parameter": "page"}})
        if fetcher is None or _has_second_page(numbered, fetcher):
            return numbered
    if is_json:
        return proposal.doubting(_NO_PAGING.format("only the first is read"))
    guess = {_results_pattern(proposal): _USUAL_NEXT}
    return proposal.plus({"NEXT": guess}).doubting(_NO_PAGING.format("NEXT is a guess"))


def _results_pattern(proposal: Proposal) -> str:
    """A search with one hit may lead to a product, whose "next" is another product."""
    path = urlsplit(proposal.written["QHANDL"]).path.partition("{")[0]
    is_distinct = len(path) > 1 and path in proposal.page.url
    return re.sub(r"[^\w/.%-]", ".", path) if is_distinct else "."


def _more_button(proposal: Proposal) -> str | None:
    """One button on the whole page: several belong to filters or to the cards."""
    root = get_html_root(proposal.page)
    buttons = [] if root is None else root.xpath("//button | //*[@role='button']")
    more = [each for each in buttons if _MORE.fullmatch(" ".join(each.text_content().split()))]
    return css_for(more[0]) if len(more) == 1 else None


def _has_second_page(proposal: Proposal, fetcher: PageFetcher) -> bool:
    """False only where the shop ignores the number. An empty second page shows that it counts."""
    description = proposal.description
    try:
        first, second = (
            extract(description, fetcher.results(description, proposal.query, index))
            for index in (0, 1)
        )
    except SearchError:
        return False
    return bool(first) and [each.name for each in first] != [each.name for each in second]
