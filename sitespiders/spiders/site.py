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
from sitespiders.extraction.content import PageContent, read_with_description
from sitespiders.extraction.query_fit import fits_query
from sitespiders.extraction.rules.offers import add_charges, join
from sitespiders.formats import lists
from sitespiders.items import Offer
from sitespiders.outcomes import PageError, Status
from sitespiders.spiders import arguments
from sitespiders.spiders.base import Output, ShopSpider
from sitespiders.spiders.drift_monitor import DriftMonitor
from sitespiders.spiders.failures import PAST_THE_LAST_PAGE
from sitespiders.spiders.following import page_key, unseen_rows, was_sent_elsewhere
from sitespiders.spiders.options import DescribedShop
from sitespiders.spiders.state import CrawlState
from sitespiders.urls import site_and_port, without_secrets

logger = logging.getLogger(__name__)

_UNREAD_DETAILS = PageError(Status.LAYOUT_CHANGED, "the rules found nothing on the linked pages")


class SiteSpider(ShopSpider):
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
        names = (name for each in descriptions.values() for name in each.own_fields)
        self.own_fields = list(dict.fromkeys(names))
        for site, shop in self.shops.items():
            self._check_query(site, shop)

    def _check_query(self, site: str, shop: DescribedShop) -> None:
        description = shop.description
        if description.needs_query and not self.queries:
            raise InputError(f"{site} needs a query: add -a query=... or -a queries=FILE")
        ignores_query = not (description.needs_query or description.catalogue)
        if self.queries and ignores_query and description.method != "PLAIN":
            logger.warning("%s has no KEY and no {query}, so it is not sent the query", site)

    def concurrency(self, site: str) -> int:
        return self.shops[site].download_options.concurrency

    def new_readings(self) -> Iterable[CrawlState]:
        return (
            CrawlState(site, query, shop.description.name, {site_and_port(shop.address)})
            for site, shop in self.shops.items()
            for query in self.queries or [None]
        )

    def first_requests(self, reading: CrawlState) -> Iterable[Request]:
        return [self._results_page(reading, 0)]

    def use(self, response: TextResponse, reading: CrawlState) -> Output:
        description = self.shops[reading.site].description
        content = self.drift_monitor.content(
            response, reading, partial(self._read, response, reading)
        )
        if response.meta.get("rows") and was_sent_elsewhere(response, content):
            content = PageContent(
                error=PageError(Status.FAILED, "it redirects to another kind of page")
            )
        if content.error:
            self._record(content, content.error, response, reading)
        found = unseen_rows(content, response, reading)
        self.crawler.stats.inc_value("rows/repeated", len(content.offers) - len(found))
        if rows := response.meta.get("rows"):
            offers = join(rows, found)
            reading.taken += len(offers) - len(rows)
        else:
            fitting = [
                o for o in found if not description.catalogue or fits_query(o, reading.query or "")
            ]
            offers = self.within_limit(fitting, reading)
        known = reading.requested + len(reading.put_off)
        yield from self._follow(content.links, offers, response, reading)
        # Where the offers are all on detail pages, new links stand for new rows.
        has_news = (
            bool(found) if content.is_listing else reading.requested + len(reading.put_off) > known
        )
        goes_on = description.paging and has_news and not content.is_last
        if (page := response.meta.get("page")) is not None and goes_on:
            yield from self._next_results_page(reading, page + 1)

    def _read(self, response: TextResponse, reading: CrawlState, by: Description) -> PageContent:
        return self.content(response, reading, lambda: read_with_description(by, response), (by,))

    def give_up(self, request: Request, reading: CrawlState, failure: Failure) -> Output:
        status = getattr(getattr(failure.value, "response", None), "status", None)
        if not (request.meta.get("page") and status in PAST_THE_LAST_PAGE):
            super().give_up(request, reading, failure)
        return self._finished(request.meta.get("rows", ()), reading)

    def _record(
        self, content: PageContent, error: PageError, response: TextResponse, reading: CrawlState
    ) -> None:
        is_first = response.meta.get("page") == 0
        is_past_the_end = bool(response.meta.get("page")) and not content.offers
        if error.status in (Status.NO_RESULTS, Status.NO_PRODUCT):
            if is_first or (error.cause and not content.is_listing and not is_past_the_end):
                reading.if_empty = error if is_first else _UNREAD_DETAILS
        elif is_past_the_end and error.status == Status.LAYOUT_CHANGED and not content.is_last:
            reading.can_be_whole = False  # suggestions, most likely, but perhaps rows that we miss
            reading.note("the last page shows prices but no rows")
        elif not (is_past_the_end and content.is_last):
            reading.fail(response.url, error)

    def _follow(
        self, links: list[str], offers: list[Offer], response: TextResponse, reading: CrawlState
    ) -> Output:
        """Requests for the links, each carrying the rows that it leads to; then the other rows."""
        shop, depth = self.shops[reading.site], response.meta["depth"] + 1
        waiting: dict[str, list[Offer]] = {}
        if links and not response.meta.get("rows"):
            for offer in offers:
                waiting.setdefault(page_key(offer.url), []).append(offer)
            waiting.pop(page_key(without_secrets(response.url)), None)
        held: set[int] = set()
        for link in links:
            rows = waiting.pop(page_key(link), []) if waiting else []
            if not rows and link not in reading.put_off and shop.is_detail(link):
                reading.put_off[link] = depth, response.encoding
            elif not rows and link in reading.put_off:
                self.crawler.stats.inc_value("links/skipped/repeat")
            elif self.may_follow(link, depth, reading, shop.link_rules, again=bool(rows)):
                held.update(map(id, rows))
                yield self._linked_page(link, reading, depth, response.encoding, rows)
        yield from self._finished([offer for offer in offers if id(offer) not in held], reading)

    def last_requests(self, reading: CrawlState) -> Iterable[Request]:
        put_off, reading.put_off = reading.put_off, {}
        for link, (depth, encoding) in put_off.items():
            if self.may_follow(link, depth, reading, self.shops[reading.site].link_rules):
                yield self._linked_page(link, reading, depth, encoding, [])

    def _linked_page(
        self, link: str, reading: CrawlState, depth: int, encoding: str, rows: list[Offer]
    ) -> Request:
        shop = self.shops[reading.site]
        options = shop.options(link, reading.homes, encoding)
        # Details go first, so that few rows are held at a time.
        options |= {"meta": {"depth": depth, "rows": rows}, "priority": int(bool(rows))}
        return self.request(link, reading, shop.download_options, **options)

    def _finished(self, offers: Iterable[Offer], reading: CrawlState) -> Iterator[Offer]:
        for offer in offers:
            add_charges(offer, self.shops[reading.site].description)
            yield offer

    def _next_results_page(self, reading: CrawlState, page: int) -> Output:
        max_pages = self.shops[reading.site].link_rules.max_pages
        if self.stops_at_limit(reading):
            return
        if reading.requested >= max_pages:
            reading.at_max_pages = max_pages
        else:
            yield self._results_page(reading, page)

    def _results_page(self, reading: CrawlState, page: int) -> Request:
        shop = self.shops[reading.site]
        question = build_search_request(shop.description, reading.query, page)
        if question.method == "GET":
            reading.seen_links.add(page_key(question.url))
        options = shop.options(question.url, reading.homes)
        if question.content_type:
            options["headers"] = {"Content-Type": question.content_type} | options["headers"]
        return self.request(
            question.url,
            reading,
            shop.download_options,
            method=question.method,
            body=question.body,
            meta={"page": page},
            **options,
        )
