"""The generic spider: queries through descriptions."""

import logging
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from scrapy import Request
from scrapy.http import TextResponse
from twisted.python.failure import Failure

from sitespiders.description.model import Description
from sitespiders.description.search_request import build_search_request
from sitespiders.errors import InputError
from sitespiders.extraction.page_content import PageContent, read_with_description
from sitespiders.extraction.query_fit import fits_query
from sitespiders.extraction.rules.offers import add_charges, get_policies, join
from sitespiders.formats import lists
from sitespiders.items import Offer
from sitespiders.outcomes import PageError, Status
from sitespiders.spiders import arguments
from sitespiders.spiders.base import Output, ShopSpider
from sitespiders.spiders.drift_monitor import DriftMonitor
from sitespiders.spiders.failures import PAST_THE_LAST_PAGE
from sitespiders.spiders.link_rules import get_asked_url, page_key, unseen_rows, was_redirected_away
from sitespiders.spiders.options import DescribedShop
from sitespiders.spiders.state import CrawlState
from sitespiders.urls import site_and_port, without_secrets

logger = logging.getLogger(__name__)

_NOTHING_ON_DETAIL_PAGES = PageError(
    Status.LAYOUT_CHANGED, "the rules found nothing on the linked pages"
)


class SiteSpider(ShopSpider):
    """Sends each query to each described shop, and follows its paging and detail links."""

    name = "site"
    argument_names = ("query", "queries", "sites")
    query: Any = None
    queries: Any = None
    sites: Any = None

    def prepare(self) -> None:
        listed = lists.read_queries(self.queries) if self.queries else []
        self.queries = lists.distinct_queries([self.query or "", *listed])
        descriptions = arguments.catalog_from(self.settings).select(self.sites)
        depth = self.settings.getint("DEPTH_LIMIT") or None
        self.shops = {
            site: DescribedShop.of(description, self.download_options, depth)
            for site, description in descriptions.items()
        }
        self.drift_monitor = DriftMonitor(self.crawler, descriptions)
        names = (name for shop in descriptions.values() for name in shop.own_fields)
        self.own_fields = list(dict.fromkeys(names))
        for site, shop in self.shops.items():
            self._check_query(site, shop)

    def _check_query(self, site: str, shop: DescribedShop) -> None:
        description = shop.description
        if description.needs_query and not (self.queries or self.has_foreign_start):
            raise InputError(f"{site} needs a query: add -a query=... or -a queries=FILE")
        ignores_query = not (description.needs_query or description.catalogue)
        if self.queries and ignores_query and description.method != "PLAIN":
            logger.warning("%s has no KEY and no {query}, so it is not sent the query", site)

    def concurrency(self, site: str) -> int:
        shop = self.shops.get(site)
        return shop.download_options.concurrency if shop else super().concurrency(site)

    def new_states(self) -> Iterable[CrawlState]:
        return (
            CrawlState(site, query, shop.description.name, {site_and_port(shop.address)})
            for site, shop in self.shops.items()
            for query in self.queries or [None]
        )

    def first_requests(self, state: CrawlState) -> Iterable[Request]:
        return [self._results_page_request(state, 0)]

    def request_for(self, url: str) -> Request | None:
        if (site := self._site_for(url)) is None:
            return None
        shop, query = self.shops[site], next(iter(self.queries), None)
        new = CrawlState(site, query, shop.description.name, {site_and_port(shop.address)})
        state = self.crawl_states.setdefault((site, query), new)
        state.can_be_whole = False
        search = build_search_request(shop.description, query)
        is_search = search.method == "GET" and page_key(search.url) == page_key(url)
        options = shop.options(url, state.home_sites) | {"meta": {"page": 0} if is_search else {}}
        return self.build_request(url, state, shop.download_options, **options)

    def _site_for(self, url: str) -> str | None:
        """Choose a description by the URL's host and then its POLICY, or take the one named."""
        host = site_and_port(url)
        sites = [site for site, shop in self.shops.items() if site_and_port(shop.address) == host]
        if not sites and self.sites and len(self.shops) == 1:
            sites = list(self.shops)
        with_policy = [site for site in sites if get_policies(self.shops[site].description, url)]
        return next(iter(with_policy or sites), None)

    def parse_page(self, response: TextResponse, state: CrawlState) -> Output:
        description = self.shops[state.site].description
        content = self.drift_monitor.extract_content(
            response, state, partial(self._extract_with, response, state)
        )
        if response.meta.get("rows") and was_redirected_away(response, content):
            content = PageContent(
                error=PageError(Status.FAILED, "it redirects to another kind of page")
            )
        if content.error:
            self._record_error(content, content.error, response, state)
        found = unseen_rows(content, response, state)
        self.crawler.stats.inc_value("rows/repeated", len(content.offers) - len(found))
        if rows := response.meta.get("rows"):
            offers = join(rows, found)
            state.taken += len(offers) - len(rows)
        else:
            fitting = [
                offer
                for offer in found
                if not description.catalogue or fits_query(offer, state.query or "")
            ]
            offers = self.within_limit(fitting, state)
        known = state.requested + len(state.deferred_links)
        yield from self._follow(content.links, offers, response, state)
        # Where the offers are all on detail pages, new links stand for new rows.
        has_news = (
            bool(found)
            if content.is_listing
            else state.requested + len(state.deferred_links) > known
        )
        goes_on = description.paging and has_news and not content.is_last
        if (page := response.meta.get("page")) is not None and goes_on:
            yield from self._next_results_page(state, page + 1)

    def _extract_with(
        self, response: TextResponse, state: CrawlState, description: Description
    ) -> PageContent:
        search_url = get_asked_url(response) if response.meta.get("page") == 0 else None
        extract = partial(read_with_description, description, response, search_url)
        return self.extract_content(response, state, extract, (description, search_url))

    def handle_failure(self, request: Request, state: CrawlState, failure: Failure) -> Output:
        status = getattr(getattr(failure.value, "response", None), "status", None)
        if not (request.meta.get("page") and status in PAST_THE_LAST_PAGE):
            super().handle_failure(request, state, failure)
        return self._with_charges(request.meta.get("rows", ()), state)

    def _record_error(
        self, content: PageContent, error: PageError, response: TextResponse, state: CrawlState
    ) -> None:
        is_first = response.meta.get("page") == 0
        is_past_the_end = bool(response.meta.get("page")) and not content.offers
        if error.status in (Status.NO_RESULTS, Status.NO_PRODUCT):
            if is_first or (error.cause and not content.is_listing and not is_past_the_end):
                state.error_if_empty = error if is_first else _NOTHING_ON_DETAIL_PAGES
        elif is_past_the_end and error.status == Status.LAYOUT_CHANGED and not content.is_last:
            state.can_be_whole = False  # suggestions, most likely, but perhaps rows that we miss
            state.add_note("the last page shows prices but no rows")
        elif not (is_past_the_end and content.is_last):
            state.add_failure(response.url, error)

    def _follow(
        self, links: list[str], offers: list[Offer], response: TextResponse, state: CrawlState
    ) -> Output:
        """Yield requests for the links, each with the rows that lead to it; then the other rows."""
        shop, depth = self.shops[state.site], response.meta["depth"] + 1
        waiting: dict[str, list[Offer]] = {}
        if links and not response.meta.get("rows"):
            for offer in offers:
                waiting.setdefault(page_key(offer.url), []).append(offer)
            waiting.pop(page_key(without_secrets(response.url)), None)
        held: set[int] = set()
        for link in links:
            rows = waiting.pop(page_key(link), []) if waiting else []
            if not rows and link not in state.deferred_links and shop.is_detail(link):
                state.deferred_links[link] = depth, response.encoding
            elif not rows and link in state.deferred_links:
                self.crawler.stats.inc_value("links/skipped/repeat")
            elif self.may_follow(link, depth, state, shop.link_rules, again=bool(rows)):
                held.update(map(id, rows))
                yield self._link_request(link, state, depth, response.encoding, rows)
        yield from self._with_charges([offer for offer in offers if id(offer) not in held], state)

    def last_requests(self, state: CrawlState) -> Iterable[Request]:
        deferred_links, state.deferred_links = state.deferred_links, {}
        for link, (depth, encoding) in deferred_links.items():
            if self.may_follow(link, depth, state, self.shops[state.site].link_rules):
                yield self._link_request(link, state, depth, encoding, [])

    def _link_request(
        self, link: str, state: CrawlState, depth: int, encoding: str, rows: list[Offer]
    ) -> Request:
        shop = self.shops[state.site]
        options = shop.options(link, state.home_sites, encoding)
        # Details go first, so that few rows are held at a time.
        options |= {"meta": {"depth": depth, "rows": rows}, "priority": int(bool(rows))}
        return self.build_request(link, state, shop.download_options, **options)

    def _with_charges(self, offers: Iterable[Offer], state: CrawlState) -> Iterator[Offer]:
        for offer in offers:
            add_charges(offer, self.shops[state.site].description)
            yield offer

    def _next_results_page(self, state: CrawlState, page: int) -> Output:
        max_pages = self.shops[state.site].link_rules.max_pages
        if self.stops_at_limit(state):
            return
        if state.requested >= max_pages:
            state.at_max_pages = max_pages
        else:
            yield self._results_page_request(state, page)

    def _results_page_request(self, state: CrawlState, page: int) -> Request:
        shop = self.shops[state.site]
        search = build_search_request(shop.description, state.query, page)
        if search.method == "GET":
            state.seen_links.add(page_key(search.url))
        options = shop.options(search.url, state.home_sites)
        if search.content_type:
            options["headers"] = {"Content-Type": search.content_type} | options["headers"]
        return self.build_request(
            search.url,
            state,
            shop.download_options,
            method=search.method,
            body=search.body,
            meta={"page": page},
            **options,
        )
