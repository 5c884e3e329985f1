"""Crawls a single page with the real spiders and pipelines, and keeps a trace of the reading."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from dataclasses import dataclass, field
from itertools import chain
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request, signals
from scrapy.http import TextResponse
from scrapy.settings import Settings

from sitespiders.description.model import Description
from sitespiders.description.search_request import build_search_request
from sitespiders.description.secrets import Secrets
from sitespiders.errors import InputError, SearchError
from sitespiders.extraction.page_content import PageContent
from sitespiders.extraction.rules.offers import get_policies
from sitespiders.extraction.trace import Trace, tracing
from sitespiders.items import Offer
from sitespiders.learning.search.addresses import find_original_url
from sitespiders.runner.configuration import NO_OUTPUT
from sitespiders.runner.crawl import crawl
from sitespiders.runner.fetcher import open_page
from sitespiders.spiders.arguments import catalog_from
from sitespiders.spiders.base import Output, ShopSpider
from sitespiders.spiders.lists import as_url, checked_url
from sitespiders.spiders.options import DescribedShop
from sitespiders.spiders.product import ProductSpider
from sitespiders.spiders.site import SiteSpider
from sitespiders.spiders.state import CrawlState

# For a saved page that tells no address. Links need one to be resolved against.
PLACEHOLDER_URL = "https://shop.example/saved-page"


@dataclass
class ReadPage:
    """A page, and all that a crawl made of it."""

    response: TextResponse
    # As it was read, and as it came out of the pipelines.
    content: PageContent
    trace: Trace
    offers: list[Offer] = field(default_factory=list)
    # The requests that the crawl would have gone on with.
    requests: list[Request] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    secrets: list[Secrets] = field(default_factory=list)
    description: Description | None = None
    query: str | None = None
    file: str | None = None

    def find_detail_page(self, offer: Offer) -> str | None:
        """Find the address of the page that a crawl would join this row to."""
        waiting = (
            (request, row) for request in self.requests for row in request.meta.get("rows", ())
        )
        return next((request.url for request, row in waiting if row is offer), None)

    def redact(self, text: str) -> str:
        for secrets in self.secrets:
            text = secrets.redact_message(text)
        return text


def read_one_page(
    settings: Settings,
    url_or_file: str | None,
    site: str | None = None,
    query: str | None = None,
    url: str | None = None,
    render: bool = False,
) -> ReadPage:
    """Read the page, or without one the site's first answer to `query`. `url` is a file's own."""
    description = catalog_from(settings).load(site) if site else None
    address = as_url(url_or_file) if url_or_file else None
    saved = open_page(url_or_file, settings, render) if url_or_file and not address else None
    if url and not saved:
        raise InputError("--url is the address that a saved page stands for, so it needs a file")
    if saved:
        address = checked_url(url) if url else _find_address(saved, description, query)
    elif description and description.needs_query and not (address or query):
        raise InputError("name a page, or add --query", description.path)
    pages: list[ReadPage] = []
    arguments: dict[str, Any] = (
        {"sites": description, "query": query, "address": address}
        if description
        else {"urls": [address], "render": render}
    )
    spider = _OneSitePage if description else _OneProductPage
    # Our pipelines still change the offers, but none stores or sends them.
    settings = settings.copy()
    settings.setdict(NO_OUTPUT, priority="cmdline")
    result = crawl(spider, settings, saved=saved, pages=pages, **arguments)
    if not pages:
        outcome = result.outcomes[0]
        where = "".join(f"{page.url}: " for page in outcome.failed_pages[:1])
        raise SearchError(where + outcome.status_text)
    # Rules are repaired, and the page is read again, only where the first reading has failed.
    is_repaired = (any(offer.repaired for offer in page.content.offers) for page in pages)
    read = next((page for page, is_it in zip(pages, is_repaired, strict=True) if is_it), pages[0])
    read.offers, read.description, read.query = result.offers, description, query
    read.file = url_or_file if saved else None
    return read


def _find_address(saved: TextResponse, description: Description | None, query: str | None) -> str:
    original = find_original_url(saved)
    if description is None:
        return original or PLACEHOLDER_URL
    is_described = original and get_policies(description, original)
    return original if original and is_described else build_search_request(description, query).url


class _OnePage(ShopSpider):
    """Reads its first page as its other base class does, and follows nothing from it."""

    saved: TextResponse | None
    pages: list[ReadPage]

    @property
    def has_foreign_start(self) -> bool:
        return False

    async def start(self) -> AsyncIterator[Any]:
        if self.saved is None:
            async for request in super().start():
                yield request
            return
        # Scrapy would idle for five seconds, if the start ended with an offer still in a pipeline.
        is_through = asyncio.Event()

        def let_next_in() -> None:
            is_through.set()

        for signal in (signals.item_scraped, signals.item_dropped, signals.item_error):
            self.crawler.signals.connect(let_next_in, signal)
        for state in list(self.crawl_states.values()):
            for request in self.first_requests(state):
                for offer in self.parse(self.saved.replace(url=request.url, request=request)):
                    is_through.clear()
                    yield offer
                    await is_through.wait()

    def extract_content(
        self,
        response: TextResponse,
        state: CrawlState,
        extract: Callable[[], PageContent],
        recipe: tuple[object, ...],
    ) -> PageContent:
        self.result_cache = None  # a stored result has no trace
        with tracing() as trace:
            content = super().extract_content(response, state, extract, recipe)
        secrets = list(self.secrets.values())
        self.pages.append(ReadPage(response, content, trace, notes=state.notes, secrets=secrets))
        return content

    def parse_page(self, response: TextResponse, state: CrawlState) -> Output:
        requests = []
        for output in chain(super().parse_page(response, state), self.last_output(state)):
            if isinstance(output, Request):
                state.end_request()
                requests.append(output)
                yield from self.give_up_on(output, state)
            else:
                yield output
        if not self.pages:
            state.add_failure(response.url, state.error_if_empty._replace(cause="it is a sitemap"))
        for page in self.pages:
            page.requests = requests

    def give_up_on(self, request: Request, state: CrawlState) -> Iterable[Offer]:
        """Return the offers that were waiting for a page which is not fetched."""
        return ()


class _OneProductPage(_OnePage, ProductSpider):
    name = "explain-product"
    sitemaps = False

    def may_follow(self, *_: Any, **__: Any) -> bool:
        return False


class _OneSitePage(_OnePage, SiteSpider):
    name = "explain-site"
    address: str | None

    def _check_query(self, site: str, shop: DescribedShop) -> None:
        """An address stands in for the query."""

    def first_requests(self, state: CrawlState) -> Iterable[Request]:
        if self.address is None:
            return super().first_requests(state)
        shop = self.shops[state.site]
        self.secrets[state.site].add_address(self.address)
        is_search = urlsplit(self.address).path == urlsplit(shop.address).path
        options = shop.options(self.address, state.home_sites)
        meta = {"page": 0} if is_search else {}
        return [
            self.build_request(self.address, state, shop.download_options, meta=meta, **options)
        ]

    def give_up_on(self, request: Request, state: CrawlState) -> Iterable[Offer]:
        return self._with_charges(request.meta.get("rows", ()), state)
