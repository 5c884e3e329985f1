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
from sitespiders.description.secrets import Secrets
from sitespiders.errors import InputError
from sitespiders.extraction.page_content import PageContent, read_with_description
from sitespiders.extraction.query_fit import fits_query
from sitespiders.extraction.rules.offers import add_charges, get_policies, join
from sitespiders.items import Offer
from sitespiders.learning.samples import list_own_files
from sitespiders.outcomes import PageError, Status
from sitespiders.page.diagnosis import UNEXPLAINED
from sitespiders.page.extent import find_named_page
from sitespiders.spiders import arguments, lists
from sitespiders.spiders.base import Output, ShopSpider
from sitespiders.spiders.coverage import NUMBERED_PAGE
from sitespiders.spiders.doubts import add_doubt, find_detail_doubt, find_listing_doubt
from sitespiders.spiders.drift_monitor import DriftMonitor
from sitespiders.spiders.failures import PAST_THE_LAST_PAGE
from sitespiders.spiders.link_rules import (
    get_asked_url,
    group_rows,
    leads_back_to_itself,
    page_key,
    unseen_rows,
    was_redirected_away,
)
from sitespiders.spiders.options import DescribedShop
from sitespiders.spiders.row_limit import RowGroup, choose_rows, count_rows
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
            self.secrets[site] = Secrets.load(shop.description)
            self.warnings += [f"{site}: {warning}" for warning in shop.description.warnings]
            self.input_files += list_own_files(shop.description)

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
        description, rows = self.shops[state.site].description, response.meta.get("rows")
        content = self.drift_monitor.extract_content(
            response, state, partial(self._extract_with, response, state)
        )
        if rows and was_redirected_away(response, content):
            content = PageContent(
                error=PageError(Status.FAILED, "it redirects to another kind of page")
            )
        if content.error:
            self._record_error(content, content.error, response, state)
        expected = content.filled.keys() & description.expected_fields
        filled = {name: has_value for name, has_value in content.filled.items() if name in expected}
        state.count_fields(filled, len(content.offers))
        found = unseen_rows(content, response, state)
        self.crawler.stats.inc_value("rows/repeated", len(content.offers) - len(found))
        if rows:
            offers = join(rows, found)
            state.taken += len(offers) - len(rows)
            if doubt := find_detail_doubt(description, rows, content, response):
                add_doubt(offers, doubt)
                if not state.failed_pages:
                    state.add_note("offers whose own pages show no price set off no alert")
            yield from self._follow(content.links, response, state)
            yield from self._with_charges(offers, state)
        else:
            yield from self._parse_results(response, state, content, found)

    def _parse_results(
        self, response: TextResponse, state: CrawlState, content: PageContent, found: list[Offer]
    ) -> Output:
        """Yield what follows from a page that no row led to. `found` are its new offers."""
        description, page = self.shops[state.site].description, response.meta.get("page")
        fitting = [
            offer
            for offer in found
            if not description.catalogue or fits_query(offer, state.query or "")
        ]
        groups, links = group_rows(fitting, content.links, response)
        if doubt := find_listing_doubt(content):
            add_doubt((row for group in groups if not group.link for row in group.rows), doubt)
        state.held_rows += groups
        known = state.requested + len(state.deferred_links)
        requests = list(self._follow(links, response, state))
        # Where the offers are all on detail pages, new links stand for new rows.
        has_news = (
            bool(found)
            if content.is_listing
            else state.requested + len(state.deferred_links) > known
        )
        if has_news:
            self._add_coverage(response, state, content, found, requests)
        elif page and not (content.offers or content.links):
            state.coverage.add_empty_page()
        elif page and content.extent:
            state.coverage.add_repeated_page(
                content.extent, map(page_key, content.extent.next_pages)
            )
        elif page is None and leads_back_to_itself(response, content):
            state.coverage.open_ends[page_key(response.url)] = [""]
        if page is not None and description.paging and has_news and not content.is_last:
            requests += self._next_results_page(state, page + 1)
        yield from requests
        yield from self._release_rows(state, may_wait=state.waiting > 1)

    def _add_coverage(
        self,
        response: TextResponse,
        state: CrawlState,
        content: PageContent,
        found: list[Offer],
        requests: list[Request],
    ) -> None:
        """Note what a page of results says of the rest, and whether the crawl goes on from it."""
        shop, page_url = self.shops[state.site], without_secrets(response.url)
        is_numbered = response.meta.get("page") is not None
        has_linked_rows = any(offer.url != page_url for offer in found)
        # A product's page may list its sellers, and link to the next product.
        if not content.extent or (found and not (is_numbered or has_linked_rows)):
            return
        onward = [request.url for request in requests if shop.may_be_results(request.url)]
        state.followed_pages.update(map(page_key, onward))
        own_key = page_key(response.url)
        next_pages = [url for url in content.extent.next_pages if page_key(url) != own_key]
        # Pages spell their links to one page in several ways.
        numbers = set(map(find_named_page, next_pages)) - {None}
        followed = (link for link in content.links if page_key(link) in state.followed_pages)
        if onward or (numbers and not numbers.isdisjoint(map(find_named_page, followed))):
            next_pages = []
        name = NUMBERED_PAGE if is_numbered else own_key
        new_rows = len(found) if content.is_listing else 0
        state.coverage.add_page(name, content.extent, new_rows, map(page_key, next_pages))

    def _extract_with(
        self, response: TextResponse, state: CrawlState, description: Description
    ) -> PageContent:
        search_url = get_asked_url(response) if response.meta.get("page") == 0 else None
        extract = partial(read_with_description, description, response, search_url)
        return self.extract_content(response, state, extract, (description, search_url))

    def handle_failure(self, request: Request, state: CrawlState, failure: Failure) -> Output:
        status = getattr(getattr(failure.value, "response", None), "status", None)
        rows = request.meta.get("rows", ())
        if request.meta.get("page") and status in PAST_THE_LAST_PAGE:
            state.coverage.add_empty_page()
        else:
            super().handle_failure(request, state, failure)
            failed = state.failed_pages[-1]
            # A page that is never fetched can't make one day's reading differ from the next.
            if failed.status not in (Status.ROBOTS, Status.REFUSED):
                add_doubt(rows, f"its own page failed: {failed.cause}")
        return self._with_charges(rows, state)

    def _record_error(
        self, content: PageContent, error: PageError, response: TextResponse, state: CrawlState
    ) -> None:
        is_first = response.meta.get("page") == 0
        is_past_the_end = bool(response.meta.get("page")) and not content.offers
        if error == UNEXPLAINED and (content.is_listing or is_first) and not is_past_the_end:
            state.can_be_whole = False
            if not is_first:
                state.mark_cut_off("a linked page of results has no rows, and doesn't say why")
        if error.status in (Status.NO_RESULTS, Status.NO_PRODUCT):
            if is_first or (error.cause and not content.is_listing and not is_past_the_end):
                state.error_if_empty = error if is_first else _NOTHING_ON_DETAIL_PAGES
        elif is_past_the_end and error.status == Status.LAYOUT_CHANGED and not content.is_last:
            # Suggestions, most likely, but perhaps rows that we miss.
            state.mark_cut_off("the last page shows prices but no rows")
        elif not (is_past_the_end and content.is_last):
            state.add_failure(response.url, error)

    def _follow(
        self, links: list[str], response: TextResponse, state: CrawlState
    ) -> Iterator[Request]:
        """Yield requests for the links that no row of this page has."""
        shop, depth = self.shops[state.site], response.meta["depth"] + 1
        for link in links:
            if link in state.deferred_links:
                self.crawler.stats.inc_value("links/skipped/repeat")
            elif shop.is_detail(link):
                state.deferred_links[link] = depth, response.encoding
            elif self.may_follow(link, depth, state, shop.link_rules):
                yield self._link_request(link, state, depth, response.encoding, [])
            elif shop.link_rules.reason_to_skip(link, depth, state) == "depth" and (
                page_key(link) not in state.seen_links and shop.may_be_results(link)
            ):
                state.mark_cut_off(f"stopped at DEPTH ({shop.link_rules.depth})")

    def _release_rows(self, state: CrawlState, may_wait: bool) -> Output:
        """Yield the held rows that the limit has room for, or the requests for their pages."""
        groups = state.held_rows
        others: list[RowGroup] = []
        if self.limit is not None:
            groups, others = choose_rows(groups, state.query, self.limit - state.taken, may_wait)
        state.taken += count_rows(groups)
        state.held_rows = others
        if others and not may_wait:
            self.stops_at_limit(state)
            state.held_rows = []
        rules = self.shops[state.site].link_rules
        for rows, link, depth, encoding in groups:
            if link and self.may_follow(link, depth, state, rules, again=True):
                yield self._link_request(link, state, depth, encoding, rows)
                continue
            if link and not rules.reason_to_skip(link, depth, state):
                add_doubt(rows, "its own page is beyond MAX_PAGES")
            yield from self._with_charges(rows, state)

    def last_output(self, state: CrawlState) -> Output:
        yield from self._release_rows(state, may_wait=False)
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

    def _next_results_page(self, state: CrawlState, page: int) -> Iterator[Request]:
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
