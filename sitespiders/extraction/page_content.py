"""Reads all that a crawl needs from one page, as a value that can be cached."""

from dataclasses import dataclass, field
from typing import Any

from scrapy.http import TextResponse

from sitespiders.description.model import Description
from sitespiders.description.rules import ROWS
from sitespiders.extraction.adverts import drop_adverts
from sitespiders.extraction.page_links import find_all_links, find_cursor, find_next_links
from sitespiders.extraction.rules.evaluation import find_all
from sitespiders.extraction.rules.field_values import FieldReader
from sitespiders.extraction.rules.offers import build_page, get_policies, read_offers
from sitespiders.extraction.rules.policies import Policy, is_listing
from sitespiders.extraction.single_hit import read_single_hit
from sitespiders.extraction.trace import get_trace
from sitespiders.extraction.unmatched_rows import has_unmatched_rows
from sitespiders.items import SOLD_OUT, Offer, OfferAdapter
from sitespiders.outcomes import PageError, Status
from sitespiders.page import diagnosis
from sitespiders.page.diagnosis import is_soft_404
from sitespiders.page.document import Page
from sitespiders.page.extent import Extent, find_extent
from sitespiders.page.truncation import ENDS_EARLY, MAY_HAVE_BROKEN_OFF, find_truncation
from sitespiders.page.walls import find_announced_wall
from sitespiders.urls import without_secrets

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
    # What the `cursor` of PAGES found.
    cursor: Any = None
    # What a page of results says of the rest.
    extent: Extent | None = None
    # The list shows results that ROWS doesn't match.
    has_unmatched_rows: bool = False
    # Whether each field that has a rule here got a value in any offer.
    filled: dict[str, bool] = field(default_factory=dict)
    # What shows that a search landed on a product's own page, where one did.
    single_hit: str | None = None
    # Pages that may be where a product page's offers really are.
    originals: list[str] = field(default_factory=list)


def read_with_description(
    description: Description,
    response: TextResponse,
    search_url: str | None = None,
    query: str | None = None,
) -> PageContent:
    """Read a page. `search_url` is what was asked for, if this is a search's first answer."""
    page = build_page(description, response)
    if trace := get_trace():
        trace.page = page
    if error := diagnosis.find_block(page):
        return PageContent(error=error)
    policies = get_policies(description, page.url)
    listing = any(map(is_listing, policies))
    reader = FieldReader(page)
    offers = read_offers(description, page, policies, reader)
    content = PageContent(offers, find_next_links(description, page, query), listing)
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
    if description.pages and description.pages.cursor and not content.single_hit:
        content.cursor = find_cursor(description, page)
        content.is_last = content.is_last or content.cursor is None
    if (listing or search_url or not content.offers) and not content.single_hit:
        content.extent = find_extent(page, with_counts=bool(search_url))
    if error := find_truncation(page):
        _keep_what_is_sound(page, content, error)
    elif not content.offers:
        content.error = _explain_no_offers(description, page, policies, content)
    elif not any(offer.price for offer in content.offers):
        _explain_no_prices(page, policies, content)
    elif page.is_json:
        content.error = diagnosis.find_errors_beside_data(page)
    if content.offers:
        unruled = (ROWS,) if listing else (ROWS, "url")
        names = (name for policy in policies for name in policy if name not in unruled)
        content.filled = {name: _is_filled(name, content, page) for name in names}
        if listing and page.is_html:
            content.has_unmatched_rows = has_unmatched_rows(page, reader.rows, content.offers)
    _settle_addresses(content, page)
    return content


def _settle_addresses(content: PageContent, page: Page) -> None:
    own_url = without_secrets(page.url)
    if content.is_listing:
        content.offers, content.links = drop_adverts(content.offers, content.links, own_url)
    elif content.offers and page.is_html and (canonical := page.canonical_url):
        for offer in content.offers:
            offer.aliases = [canonical]


def read_without_description(
    response: TextResponse,
    default_currency: str | None,
    with_links: bool,
    asked_url: str | None = None,
    only_selected: bool = False,
    with_originals: bool = False,
) -> PageContent:
    """Read a product page. `only_selected` keeps just the variant that its address selects."""
    from sitespiders.extraction.product import read_page
    from sitespiders.extraction.product.own_page import find_original_pages

    page = Page(response)
    if error := diagnosis.find_block(page):
        return PageContent(error=error)
    found = read_page(page, default_currency, asked_url)
    if only_selected:
        found = found.keep_selected()
    if trace := get_trace():
        trace.page = page
        trace.add_product(found, found.offers)
    content = PageContent(found.offers, find_all_links(page) if with_links else [])
    if with_originals and found.offers and found.reader:
        has_button = bool(found.reader.around.buy_buttons)
        content.originals = find_original_pages(page, found.offers[0], has_button)
    if error := find_truncation(page):
        _keep_what_is_sound(page, content, error)
    elif not found.offers:
        status = Status.BLOCKED if found.kind == "bot wall" else Status.NO_PRODUCT
        wall = diagnosis.find_wall(page) if found.kind == "no product" else None
        content.error = wall or PageError(status, str(found.kind))
    return content


def _keep_what_is_sound(page: Page, content: PageContent, error: PageError) -> None:
    """Drop or doubt the offers of a page whose end is missing."""
    content.error = error
    if content.is_listing and ENDS_EARLY not in page.response.flags:
        del content.offers[-1:]  # it may have lost its sale price
    if error == MAY_HAVE_BROKEN_OFF or not content.is_listing:
        for offer in content.offers:
            offer.doubt = error.cause


def _is_filled(name: str, content: PageContent, page: Page) -> bool:
    if name == "url":
        page_url = without_secrets(page.url)
        return any(offer.url != page_url for offer in content.offers)
    if name == "price" and all(offer.availability in SOLD_OUT for offer in content.offers):
        return True
    adapters = map(OfferAdapter, content.offers)
    return any(adapter.get(name) is not None for adapter in adapters)


def _explain_no_offers(
    description: Description, page: Page, policies: list[Policy], content: PageContent
) -> PageError | None:
    if content.links and not content.is_listing:
        return find_announced_wall(page) if page.is_html else None
    error = diagnosis.explain_empty(page)
    described = policies or any(entry.on.search(page.url) for entry in description.next)
    if (
        not described
        and error.status != Status.BLOCKED
        and error != PageError(Status.NO_RESULTS, "")
    ):
        return PageError(Status.LAYOUT_CHANGED, _NOT_DESCRIBED)
    is_failure = error.status == Status.BLOCKED or error == diagnosis.OUT_OF_ORDER
    if policies and not any(policies) and not is_failure:
        return PageError(Status.NO_PRODUCT, "no product") if error.cause else error
    if (
        error.status == Status.NO_RESULTS
        and error.cause
        and content.extent
        and content.extent.results
    ):
        stated = f"the page states {content.extent.results:,} results"
        return PageError(Status.LAYOUT_CHANGED, f"{stated} but the rules found nothing")
    return error


def _explain_no_prices(page: Page, policies: list[Policy], content: PageContent) -> None:
    """Rules also match the menu and the heading of a page that stands in for the one asked for."""
    has_price_rule = any("price" in policy for policy in policies)
    if not content.is_listing and is_soft_404(page):
        content.offers, content.error = [], diagnosis.NO_SUCH_PAGE
    elif wall := _find_wall_among_offers(page, content, has_price_rule):
        content.offers, content.links, content.error = [], [], wall
    elif has_price_rule and _shows_prices(page, content):
        cause = "the page shows prices but the price rule found none"
        content.error = PageError(Status.LAYOUT_CHANGED, cause)


def _find_wall_among_offers(
    page: Page, content: PageContent, has_price_rule: bool
) -> PageError | None:
    if any(offer.availability for offer in content.offers) or not page.is_html:
        return None
    if not has_price_rule:
        return find_announced_wall(page)
    if wall := diagnosis.find_wall(page):
        return wall
    is_notice = diagnosis.is_out_of_order(page) and not diagnosis.count_prices(page)
    return diagnosis.OUT_OF_ORDER if is_notice else None


def _shows_prices(page: Page, content: PageContent) -> bool:
    if content.is_listing or page.is_json:
        return diagnosis.count_prices(page) >= len(content.offers)
    from sitespiders.extraction.product import read_page

    # Beside a sold-out product, only its neighbours have prices.
    return any(
        offer.price and offer.availability not in SOLD_OUT for offer in read_page(page).offers
    )
