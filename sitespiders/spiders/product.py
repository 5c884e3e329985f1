"""Product pages, read with no description."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from scrapy import Request
from scrapy.http import TextResponse
from scrapy.linkextractors import IGNORED_EXTENSIONS
from twisted.python.failure import Failure

from sitespiders import limits
from sitespiders.description.field_types import compile_pattern, to_list
from sitespiders.description.model import Render
from sitespiders.description.secrets import Secrets
from sitespiders.errors import InputError
from sitespiders.extraction.page_content import read_without_description
from sitespiders.extraction.page_links import find_sitemap_links
from sitespiders.formats.scalars import parse_boolean, parse_number
from sitespiders.items import Offer
from sitespiders.learning.samples import list_own_files
from sitespiders.outcomes import PageError, Status
from sitespiders.page.document import Page
from sitespiders.page.truncation import find_truncation
from sitespiders.page.walls import WALLS
from sitespiders.spiders import arguments, lists
from sitespiders.spiders.base import Output, ShopSpider
from sitespiders.spiders.failures import PageRefused
from sitespiders.spiders.link_rules import LinkRules, get_asked_url, page_key
from sitespiders.spiders.state import CrawlState
from sitespiders.urls import is_web_url, site_and_port, site_of, without_login

# Files, and links that do something rather than show something.
_NEVER_FOLLOWED = re.compile(
    rf"\.(?:{'|'.join(map(re.escape, IGNORED_EXTENSIONS))})(?:$|[?#])"
    r"|add[-_]?to[-_]?(?:cart|basket|wishlist)|/(?:cart|basket|checkout|log-?out)(?:$|[/?])",
    re.IGNORECASE,
)


class ProductSpider(ShopSpider):
    """Reads the given pages and sitemaps, and the pages that they link to down to `depth`."""

    name = "product"
    argument_names = (
        "urls",
        "depth",
        "exclude",
        "offsite",
        "delay",
        "max_pages",
        "render",
        "selected",
        "sites",
    )
    urls: Any = None
    depth: Any = None
    exclude: Any = None
    offsite: Any = None
    delay: Any = None
    max_pages: Any = None
    render: Any = None
    selected: Any = None
    sites: Any = None

    def prepare(self) -> None:
        if not (self.urls or self.has_foreign_start):
            raise InputError("name a page, a sitemap or a file of them: -a urls=...")
        self.given: dict[str, list[str]] = {}
        urls = lists.read_urls(self.urls or ())
        for url in urls:
            self.given.setdefault(site_of(url), []).append(without_login(url))
        self.depth = parse_number("depth", self.depth, int) or 0
        self.max_pages = parse_number("max_pages", self.max_pages, int, 1) or limits.MAX_PAGES
        offsite = parse_boolean("offsite", self.offsite)
        self.link_rules = LinkRules(self.max_pages, self.depth, self._excluded(), offsite)
        if (delay := parse_number("delay", self.delay, float)) is not None:
            self.download_options = replace(self.download_options, delay=delay)
        if parse_boolean("render", self.render):
            self.download_options = replace(self.download_options, render=Render.model_validate({}))
        self.selected = parse_boolean("selected", self.selected)
        self.default_currency = arguments.default_currency(self.settings)
        self._add_secrets(urls)

    def _add_secrets(self, urls: list[str]) -> None:
        """Use the SESSION of a site's description, and the login and keys in the addresses."""
        catalog = arguments.catalog_from(self.settings)
        named = catalog.select(self.sites).values() if self.sites else None
        for description in catalog.find_sessions(urls) if named is None else named:
            site = site_and_port(description.qhandl or "")
            if (other := self.secrets.get(site)) is None:
                self.secrets[site] = Secrets.load(description)
                self.input_files += list_own_files(description)
            elif other.description.site != description.site:
                ids = f"{other.description.site} and {description.site}"
                raise InputError(f"{ids} both have a SESSION at {site}; name one with -a sites=ID")
        for url in urls:
            self.add_address(url)

    def _excluded(self) -> list[re.Pattern[str]]:
        try:
            return [compile_pattern(text) for text in to_list(self.exclude or [])]
        except ValueError as error:
            raise InputError(f"exclude: {error}") from None

    def new_states(self) -> Iterable[CrawlState]:
        for site, urls in self.given.items():
            yield CrawlState(site, home_sites=set(map(site_and_port, urls)), can_be_whole=False)

    def first_requests(self, state: CrawlState) -> Iterable[Request]:
        for url in self.given[state.site]:
            # A fragment such as #93=50 selects a variant.
            choice = url.partition("#")[2]
            if (key := page_key(url) + choice * ("=" in choice)) not in state.seen_links:
                state.seen_links.add(key)
                yield self._request(url, state, depth=0, given=True)
        state.requested = 0  # max_pages bounds what we find, not what we were given

    def request_for(self, url: str) -> Request:
        site = site_of(url)
        self._add_secrets([url])
        state = self.crawl_states.setdefault((site, None), CrawlState(site, can_be_whole=False))
        return self._request(url, state, depth=0, given=True)

    def parse_page(self, response: TextResponse, state: CrawlState) -> Output:
        depth = response.meta["depth"]
        if (listed := find_sitemap_links(response.body)) is not None:
            if response.flags and (error := find_truncation(Page(response))):
                state.add_failure(response.url, error)
            state.error_if_empty = PageError(Status.NO_PRODUCT, "a sitemap with no product page")
            elsewhere = {site_and_port(url) for url in listed if is_web_url(url)} - state.home_sites
            if elsewhere and not self.link_rules.offsite:
                state.add_note(f"the sitemap's pages at {min(elsewhere)} need -a offsite=true")
            yield from self._follow(listed, depth, state)
            return
        recipe = self.default_currency, depth < self.depth, get_asked_url(response), self.selected
        content = self.extract_content(
            response, state, lambda: read_without_description(response, *recipe), recipe
        )
        if content.error:
            self._record_error(content.error, response, state)
        for offer in self._within_limit(content.offers, state):
            state.shop = state.shop or offer.shop
            yield offer
        page_links = [link for link in content.links if not _NEVER_FOLLOWED.search(link)]
        self.crawler.stats.inc_value(
            "links/skipped/not_a_page", len(content.links) - len(page_links)
        )
        yield from self._follow(page_links, depth + 1, state)

    def handle_failure(self, request: Request, state: CrawlState, failure: Failure) -> Output:
        error = failure.value
        is_forbidden = isinstance(error, PageRefused) and error.error.status == Status.ROBOTS
        if is_forbidden and not request.meta["given"]:
            state.add_note("robots.txt keeps us from some links")
            return iter(())
        return super().handle_failure(request, state, failure)

    def _within_limit(self, offers: list[Offer], state: CrawlState) -> list[Offer]:
        quota = state.quotas[None]
        kept = offers if self.limit is None else offers[: max(self.limit - quota.taken, 0)]
        quota.taken += len(kept)
        if len(kept) < len(offers):
            self.stops_at_limit(state)
        return kept

    def _record_error(self, error: PageError, response: TextResponse, state: CrawlState) -> None:
        was_sent_there = response.meta["given"] or response.meta.get("redirect_urls")
        if error in WALLS.values() and not was_sent_there:
            error = PageError(Status.NO_PRODUCT, "no product")  # the shop's own sign-in page, say
        if error.status == Status.NO_PRODUCT:
            self.crawler.stats.inc_value(f"pages/no_product/{error.cause.replace(' ', '_')}")
        if error.status != Status.NO_PRODUCT or (response.meta["given"] and not self.depth):
            state.add_failure(response.url, error)
            return
        kinds = self.state.setdefault("kinds", {}).setdefault(state.site, Counter())
        kinds[error.cause] += 1
        counted = ", ".join(f"{kind}: {count}" for kind, count in kinds.items())
        state.error_if_empty = PageError(Status.NO_PRODUCT, counted)

    def _follow(self, links: list[str], depth: int, state: CrawlState) -> Output:
        for link in links:
            if self.may_follow(link, depth, state, self.link_rules):
                yield self._request(link, state, depth, given=False)

    def _request(self, url: str, state: CrawlState, depth: int, given: bool) -> Request:
        is_sitemap = re.search(r"\.xml(?:\.gz)?(?:$|\?)", url)
        download_options, site = self.download_options, site_and_port(url)
        if (secrets := self.secrets.get(site)) is not None:
            described = download_options.for_description(secrets.description)
            delay = described.delay if self.delay is None else download_options.delay
            render = Render.model_validate({}) if described.render else None
            download_options = replace(described, secrets=site, delay=delay, render=render)
        if is_sitemap:
            download_options = replace(download_options, render=None)
        return self.build_request(
            url, state, download_options, meta={"depth": depth, "given": given}
        )
