"""Reads all that a crawl needs from one page, as a value that can be cached."""

from dataclasses import dataclass, field

from scrapy.http import TextResponse

from sitespiders.description.model import Description
from sitespiders.extraction.page_links import find_all_links, find_next_links
from sitespiders.extraction.rules.evaluation import find_all
from sitespiders.extraction.rules.offers import build_page, get_policies, read_offers
from sitespiders.extraction.rules.policies import Policy, is_listing
from sitespiders.extraction.single_hit import read_single_hit
from sitespiders.items import SOLD_OUT, Offer
from sitespiders.outcomes import PageError, Status
from sitespiders.page import diagnosis
from sitespiders.page.diagnosis import is_soft_404
from sitespiders.page.document import Page

_NOT_DESCRIBED = "no POLICY or NEXT pattern matches this address"


@dataclass
class PageContent:
    offers: list[Offer] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    is_listing: bool = False
    # Why there are no offers, or why these are not all, or not whole.
    error: PageError | None = None
    # By the `until` of PAGES.
    is_last: bool = False
    # What shows that a search landed on a product's own page, where one did.
    single_hit: str | None = None


def read_with_description(
    description: Description, response: TextResponse, search_url: str | None = None
) -> PageContent:
    """Read a page. `search_url` is what was asked for, if this is a search's first answer."""
    page = build_page(description, response)
    if error := diagnosis.find_block(page):
        return PageContent(error=error)
    policies = get_policies(description, page.url)
    listing = any(map(is_listing, policies))
    content = PageContent(
        read_offers(description, page), find_next_links(description, page), listing
    )
    if search_url and (hit := read_single_hit(description, page, search_url, content.offers)):
        content = PageContent(hit[0], is_last=True, single_hit=hit[1])
        policies, listing = [], False
    elif description.pages and page.is_json and content.links and not content.offers:
        # Its products all have their offers behind links, as those with variants may.
        content.is_listing = False
    if description.pages and description.pages.until and not content.single_hit:
        content.is_last = any(
            found is not False for found in find_all(description.pages.until, page)
        )
    if error := diagnosis.find_truncation(page):
        # The last row may have lost its sale price to the cut.
        content.offers, content.error = content.offers[: -1 if listing else None], error
    elif not content.offers:
        content.error = _explain_no_offers(description, page, policies, content)
    elif not any(offer.price for offer in content.offers):
        _explain_no_prices(page, policies, content)
    return content


def read_without_description(
    response: TextResponse,
    default_currency: str | None,
    with_links: bool,
    asked_url: str | None = None,
    only_selected: bool = False,
) -> PageContent:
    """Read a product page. `only_selected` keeps just the variant that its address selects."""
    from sitespiders.extraction.product import read_page

    page = Page(response)
    if error := diagnosis.find_block(page):
        return PageContent(error=error)
    found = read_page(page, default_currency, asked_url)
    if only_selected:
        found = found.keep_selected()
    error = diagnosis.find_truncation(page)
    if not found.offers and not error:
        status = Status.BLOCKED if found.kind == "bot wall" else Status.NO_PRODUCT
        error = PageError(status, str(found.kind))
    return PageContent(found.offers, find_all_links(page) if with_links else [], error=error)


def _explain_no_offers(
    description: Description, page: Page, policies: list[Policy], content: PageContent
) -> PageError | None:
    if content.links and not content.is_listing:
        return None
    error = diagnosis.explain_empty(page)
    described = policies or any(entry.on.search(page.url) for entry in description.next)
    if not described and error != PageError(Status.NO_RESULTS, ""):
        return PageError(Status.LAYOUT_CHANGED, _NOT_DESCRIBED)
    if policies and not any(policies):
        return PageError(Status.NO_PRODUCT, "no product") if error.cause else error
    return error


def _explain_no_prices(page: Page, policies: list[Policy], content: PageContent) -> None:
    if not content.is_listing and is_soft_404(page):
        content.offers, content.error = [], diagnosis.NO_SUCH_PAGE
    elif any("price" in policy for policy in policies) and _shows_prices(page, content):
        cause = "the page shows prices but the price rule found none"
        content.error = PageError(Status.LAYOUT_CHANGED, cause)


def _shows_prices(page: Page, content: PageContent) -> bool:
    if content.is_listing or page.is_json:
        return diagnosis.count_prices(page) >= len(content.offers)
    from sitespiders.extraction.product import read_page

    # Beside a sold-out product, only its neighbours have prices.
    return any(
        offer.price and offer.availability not in SOLD_OUT for offer in read_page(page).offers
    )
