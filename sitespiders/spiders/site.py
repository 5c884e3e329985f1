"""The generic spider: queries through descriptions."""

import logging
from collections.abc import Iterable, Iterator
from functools import partial
from http import HTTPStatus
from typing import Any

from scrapy import Request
from scrapy.http import Response, TextResponse
from twisted.python.failure import Failure

from sitespiders.description.model import Description
from sitespiders.description.search_request import build_search_request
from sitespiders.description.secrets import Secrets
from sitespiders.errors import InputError
from sitespiders.extraction.page_content import PageContent, read_with_description
from sitespiders.extraction.page_links import find_api_address, get_api_home
from sitespiders.extraction.query_fit import list_search_terms
from sitespiders.extraction.rules.offers import add_charges, get_policies, join
from sitespiders.items import Offer
from sitespiders.learning.samples import list_own_files
from sitespiders.outcomes import PageError, Status
from sitespiders.page.diagnosis import UNEXPLAINED
from sitespiders.page.document import Page
from sitespiders.page.extent import find_named_page
from sitespiders.spiders import arguments, lists
from sitespiders.spiders.base import Output, ShopSpider
from sitespiders.spiders.coverage import NUMBERED_PAGE, Coverage
from sitespiders.spiders.drift_monitor import DriftMonitor
from sitespiders.spiders.failures import PAST_THE_LAST_PAGE, page_error_from
from sitespiders.spiders.link_rules import (
    get_asked_url,
    group_rows,
    leads_back_to_itself,
    page_key,
    sort_by_query,
    unseen_rows,
    was_redirected_away,
)
from sitespiders.spiders.options import DescribedShop
from sitespiders.spiders.paging import (
    FURTHER_PAGE,
    are_all_known,
    digest_page,
    end_pages,
    is_past_the_end,
    may_end_with,
    split_further_pages,
)
from sitespiders.spiders.row_limit import Quota, RowGroup, choose_rows, count_rows
from sitespiders.spiders.state import CrawlState
from sitespiders.spiders.unsound_rows import add_doubt, find_detail_doubt, find_listing_doubt
from sitespiders.urls import site_and_port, without_secrets

logger = logging.getLogger(__name__)

# In the meta of a request for the page that links to an API: the search's address and error.
_FAILED_SEARCH = "failed_search"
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
        descriptions = self.select_descriptions()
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

    def select_descriptions(self) -> dict[str, Description]:
        return arguments.catalog_from(self.settings).select(self.sites)

    @property
    def has_queries(self) -> bool:
        return bool(self.queries)

    def _check_query(self, site: str, shop: DescribedShop) -> None:
        description = shop.description
        if description.needs_query and not (self.has_queries or self.has_foreign_start):
            raise InputError(f"{site} needs a query: add -a query=... or -a queries=FILE")
        ignores_query = not (description.needs_query or description.catalogue)
        if self.has_queries and ignores_query and description.method != "PLAIN":
            logger.warning("%s has no KEY and no {query}, so it is not sent the query", site)

    def concurrency(self, site: str) -> int:
        shop = self.shops.get(site)
        return shop.download_options.concurrency if shop else super().concurrency(site)

    def new_states(self) -> Iterable[CrawlState]:
        queries: list[str | None] = self.queries or [None]
        for site, shop in self.shops.items():
            groups = [queries] if shop.is_same_for_all_queries else [[query] for query in queries]
            yield from (self._new_state(site, group) for group in groups)

    def _new_state(self, site: str, queries: list[str | None]) -> CrawlState:
        shop, query = self.shops[site], queries[0]
        state = CrawlState(site, query, shop.description.name, {site_and_port(shop.address)})
        state.quotas = {query: Quota() for query in queries}
        state.terms = list_search_terms(query) if shop.description.phrase_search and query else []
        return state

    def first_requests(self, state: CrawlState) -> Iterable[Request]:
        return [self._results_page_request(state, 0)]

    def request_for(self, url: str) -> Request | None:
        if (site := self._site_for(url)) is None:
            return None
        shop, query = self.shops[site], next(iter(self.queries), None)
        state = self.crawl_states.setdefault((site, query), self._new_state(site, [query]))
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
        if failed_search := response.meta.get(_FAILED_SEARCH):
            yield from self._search_at_api_root(response, state, failed_search)
            return
        content = self.drift_monitor.extract_content(
            response, state, partial(self.extract_with, response, state)
        )
        if content.error and (home := self._api_home_request(response, state, content.error)):
            yield home
            return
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
            self._hold_for_other_queries(response, state, found)
            offers = join(rows, found)
            for offer in offers:
                offer.query = rows[0].query
            state.quotas[rows[0].query].taken += len(offers) - len(rows)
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
        shop, page = self.shops[state.site], response.meta.get("page")
        links = self._hold_rows(response, state, content, found)
        further, links = split_further_pages(links, response, content, shop, state)
        is_stale = not found and (content.is_listing or are_all_known(links, state))
        digest = digest_page(content, links) if is_stale else 0
        known = state.requested + len(state.deferred_links)
        requests = list(self._follow(links, response, state))
        if not (is_stale and is_past_the_end(digest, response, state)):
            requests += self._follow(further, response, state, {FURTHER_PAGE: digest})
        elif content.extent:
            state.coverage.add_page_past_the_end(content.extent)
        # Where the offers are all on detail pages, new links stand for new rows.
        has_news = (
            bool(found)
            if content.is_listing
            else state.requested + len(state.deferred_links) > known
        )
        if has_news:
            self._add_coverage(response, state, content, found, requests)
        elif page:
            end_pages(response, content, state)
        elif page is None and leads_back_to_itself(response, content):
            state.coverage.open_ends[page_key(response.url)] = [""]
        if page is not None and shop.description.paging and has_news and not content.is_last:
            requests += self._next_results_page(state, page + 1, content.cursor)
        yield from requests
        yield from self._release_rows(state, may_wait=state.waiting > 1)

    def _hold_rows(
        self, response: TextResponse, state: CrawlState, content: PageContent, found: list[Offer]
    ) -> list[str]:
        """Give each query its rows, and return the page's links that are no such row's."""
        by_query = {state.query: found}
        if self.shops[state.site].description.catalogue or state.terms not in ([], [state.query]):
            by_query = sort_by_query(found, state.quotas)
        doubt, claimed = find_listing_doubt(content), set()
        for query, rows in by_query.items():
            groups, links = group_rows(rows, content.links, response)
            if doubt:
                add_doubt((row for group in groups if not group.link for row in group.rows), doubt)
            state.quotas[query].held_rows += groups
            claimed.update(set(content.links).difference(links))
            for group in groups if len(state.quotas) > 1 else ():
                if group.link:
                    state.claims.setdefault(page_key(group.link), set()).add(query)
        return [link for link in content.links if link not in claimed]

    def _hold_for_other_queries(
        self, response: TextResponse, state: CrawlState, details: list[Offer]
    ) -> None:
        """Give a catalogue's detail page to the queries that fit it, but didn't fit its row."""
        if claimants := state.claims.pop(page_key(get_asked_url(response)), None):
            for query, rows in sort_by_query(details, state.quotas.keys() - claimants).items():
                state.quotas[query].held_rows += group_rows(rows, [], response)[0]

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
        state.coverage.has_unmatched_rows |= content.has_unmatched_rows
        state.coverage.repeats += len(content.offers) - len(found)
        state.coverage.add_page(name, content.extent, new_rows, map(page_key, next_pages))

    def extract_with(
        self, response: TextResponse, state: CrawlState, description: Description
    ) -> PageContent:
        search_url = get_asked_url(response) if response.meta.get("page") == 0 else None
        query = state.query if description.has_query_in_next else None
        headers = repr(list(map(response.headers.getlist, description.header_names)))
        extract = partial(read_with_description, description, response, search_url, query)
        recipe = description, search_url, query, headers
        return self.extract_content(response, state, extract, recipe)

    def handle_failure(self, request: Request, state: CrawlState, failure: Failure) -> Output:
        assert failure.value is not None
        response = getattr(failure.value, "response", None)
        rows = request.meta.get("rows", ())
        if failed_search := request.meta.get(_FAILED_SEARCH):
            state.add_failure(*failed_search)
        elif response and response.status in PAST_THE_LAST_PAGE and may_end_with(request, state):
            state.coverage.add_empty_page()
        elif (
            response
            and response.status == HTTPStatus.NOT_FOUND
            and (
                home := self._api_home_request(
                    response, state, page_error_from(failure.value, request)
                )
            )
        ):
            return iter([home])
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
        is_beyond = bool(response.meta.get("page")) and not content.offers
        if error == UNEXPLAINED and (content.is_listing or is_first) and not is_beyond:
            state.can_be_whole = False
            if not is_first:
                state.mark_cut_off("a linked page of results has no rows, and doesn't say why")
        if error.status in (Status.NO_RESULTS, Status.NO_PRODUCT):
            if is_first or (error.cause and not content.is_listing and not is_beyond):
                state.error_if_empty = error if is_first else _NOTHING_ON_DETAIL_PAGES
        elif is_beyond and error.status == Status.LAYOUT_CHANGED and not content.is_last:
            # Suggestions, most likely, but perhaps rows that we miss.
            state.mark_cut_off("the last page shows prices but no rows")
        elif not (is_beyond and content.is_last):
            state.add_failure(response.url, error)

    def _follow(
        self,
        links: list[str],
        response: TextResponse,
        state: CrawlState,
        meta: dict[str, Any] | None = None,
    ) -> Iterator[Request]:
        """Yield requests for the links that no row of this page has."""
        shop, depth = self.shops[state.site], response.meta["depth"] + 1
        for link in links:
            if link in state.deferred_links:
                self.crawler.stats.inc_value("links/skipped/repeat")
            elif shop.is_detail(link):
                state.deferred_links[link] = depth, response.encoding
            elif self.may_follow(link, depth, state, shop.link_rules):
                request = self._link_request(link, state, depth, response.encoding, [])
                request.meta.update(meta or {})
                yield request
            elif shop.link_rules.reason_to_skip(link, depth, state) == "depth" and (
                page_key(link) not in state.seen_links and shop.may_be_results(link)
            ):
                state.mark_cut_off(f"stopped at DEPTH ({shop.link_rules.depth})")

    def _release_rows(self, state: CrawlState, may_wait: bool) -> Output:
        """Yield the held rows that the limit has room for, or the requests for their pages."""
        groups: list[RowGroup] = []
        for query, quota in state.quotas.items():
            chosen, quota.held_rows = quota.held_rows, []
            if (limit := self.get_limit(state)) is not None:
                room = limit - quota.taken
                chosen, quota.held_rows = choose_rows(chosen, query, room, may_wait)
            quota.taken += count_rows(chosen)
            groups += chosen
            if quota.held_rows and not may_wait:
                quota.held_rows, quota.is_cut_off = [], True
                state.add_note(self.limit_note)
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
        if not deferred_links:
            yield from self._search_next_term(state)

    def _search_next_term(self, state: CrawlState) -> Iterator[Request]:
        """Send another word of the query, where nothing that the last one found fits it."""
        has_failed = state.failed_pages or state.coverage.find_shortfall(state.followed_pages)
        if state.terms[1:] and not (has_failed or state.quotas[state.query].taken):
            state.terms, state.seen_rows, state.coverage = state.terms[1:], set(), Coverage()
            yield from self._next_results_page(state, 0)

    def _api_home_request(
        self, response: Response, state: CrawlState, error: PageError
    ) -> Request | None:
        """Ask for the page that links to the API, if a search met a page in the API's place."""
        shop = self.shops[state.site]
        home = get_api_home(shop.description)
        if not home or state.address or response.meta.get("page") != 0:
            return None
        if error.status == Status.BLOCKED or (response.status == 200 and Page(response).is_json):
            return None
        options = shop.options(home, state.home_sites)
        meta = {_FAILED_SEARCH: (response.url, error)}
        return self.build_request(home, state, shop.download_options, meta=meta, **options)

    def _search_at_api_root(
        self, home: TextResponse, state: CrawlState, failed_search: tuple[str, PageError]
    ) -> Iterator[Request]:
        state.address = find_api_address(self.shops[state.site].description, Page(home))
        if state.address:
            address = without_secrets(state.address)
            state.add_note(f"its API is at {address}; as QHANDL, that saves two requests")
            yield self._results_page_request(state, 0)
        else:
            state.add_failure(*failed_search)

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

    def _next_results_page(
        self, state: CrawlState, page: int, cursor: Any = None
    ) -> Iterator[Request]:
        max_pages = self.shops[state.site].link_rules.max_pages
        if self.stops_at_limit(state):
            return
        if state.requested >= max_pages:
            state.at_max_pages = max_pages
        else:
            yield self._results_page_request(state, page, cursor)

    def _results_page_request(self, state: CrawlState, page: int, cursor: Any = None) -> Request:
        shop = self.shops[state.site]
        description, sent = shop.description, next(iter(state.terms), state.query)
        if state.address:
            description = description.model_copy(update={"qhandl": state.address})
        search = build_search_request(description, sent, page, cursor)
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
            meta={"page": page, "cursor": cursor},
            **options,
        )
