"""Product pages, read with no description."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import urljoin, urlsplit

from scrapy import Request
from scrapy.http import TextResponse
from scrapy.linkextractors import IGNORED_EXTENSIONS
from scrapy.utils.sitemap import sitemap_urls_from_robots
from twisted.python.failure import Failure

from sitespiders import limits
from sitespiders.description.field_types import compile_pattern, to_list
from sitespiders.description.model import Render
from sitespiders.description.secrets import Secrets
from sitespiders.errors import InputError
from sitespiders.extraction.page_content import read_without_description
from sitespiders.extraction.sitemaps import (
    is_named_as_sitemap,
    is_sitemap,
    is_sitemap_index,
    iter_sitemap_links,
)
from sitespiders.formats.scalars import parse_boolean, parse_number
from sitespiders.items import Offer
from sitespiders.learning.samples import list_own_files
from sitespiders.learning.search.addresses import is_home
from sitespiders.outcomes import PageError, Status
from sitespiders.page.truncation import CUT, MAY_HAVE_BROKEN_OFF, TRUNCATION_FLAGS
from sitespiders.page.walls import WALLS
from sitespiders.spiders import arguments, lists
from sitespiders.spiders.address_sets import Backlog
from sitespiders.spiders.base import Output, ShopSpider
from sitespiders.spiders.failures import PageRefused
from sitespiders.spiders.link_rules import LinkRules, get_asked_url, page_key
from sitespiders.spiders.repeats import KnownOffers
from sitespiders.spiders.state import CrawlState
from sitespiders.urls import is_web_url, site_and_port, site_of, without_login

# Files, and links that do something rather than show something.
_NEVER_FOLLOWED = re.compile(
    rf"\.(?:{'|'.join(map(re.escape, IGNORED_EXTENSIONS))})(?:$|[?#])"
    r"|add[-_]?to[-_]?(?:cart|basket|wishlist)|/(?:cart|basket|checkout|log-?out)(?:$|[/?])",
    re.IGNORECASE,
)
_ROBOTS = "/robots.txt"
_SITEMAP_CUT = PageError(Status.FAILED, "the sitemap is larger than the protocol allows")
# A request takes a hundred times the memory of its address, so only these are made ahead.
MAX_WAITING = 2 * limits.MAX_CONCURRENCY


@dataclass
class Frontier:
    """What is left to fetch of one site, and what it has given."""

    given: Backlog = field(default_factory=Backlog)
    # The pages of the sitemap that was read last, and the sitemaps after it.
    listed: Backlog = field(default_factory=Backlog)
    sitemaps: Backlog = field(default_factory=Backlog)
    # The sites at which robots.txt says that the sitemaps are kept.
    sitemap_hosts: set[str] = field(default_factory=set)
    # Where a home page's sitemaps are looked for. It is no failure if they aren't there.
    guesses: list[str] = field(default_factory=list)
    offers: KnownOffers = field(default_factory=KnownOffers)
    # How many pages of each kind had no product.
    kinds: Counter[str] = field(default_factory=Counter)

    def add_sitemaps(self, links: Iterable[str], depth: int) -> None:
        """Queue those of products first, or a blog's posts might use up max_pages."""
        self.sitemaps.extend(sorted(links, key=lambda link: "product" not in link.lower()), depth)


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
        "sitemaps",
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
    sitemaps: Any = None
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
        # With `selected`, each address stands for one product, as a watched one does.
        self.sitemaps = (
            not self.selected if self.sitemaps is None else parse_boolean("sitemaps", self.sitemaps)
        )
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

    def _get_frontier(self, state: CrawlState) -> Frontier:
        frontiers: dict[str, Frontier] = self.state.setdefault("frontiers", {})
        if state.site not in frontiers:
            frontiers[state.site] = Frontier()
        return frontiers[state.site]

    def first_requests(self, state: CrawlState) -> Iterable[Request]:
        distinct = []
        for url in self.given[state.site]:
            # A fragment such as #93=50 selects a variant.
            choice = url.partition("#")[2]
            if (key := page_key(url) + choice * ("=" in choice)) not in state.seen_links:
                state.seen_links.add(key)
                distinct.append(url)
        self._get_frontier(state).given.extend(distinct, depth=0)
        return self.next_requests(state)

    def next_requests(self, state: CrawlState) -> Iterator[Request]:
        frontier = self._get_frontier(state)
        if (frontier.given or frontier.listed) and self.stops_at_limit(state):
            frontier.given.clear()
            frontier.listed.clear()
        while frontier.given and state.waiting < MAX_WAITING:
            yield self._request(frontier.given.pop()[0], state, depth=0, given=True)
            state.requested -= 1  # max_pages bounds what we find, not what we were given
        while frontier.listed and state.waiting < MAX_WAITING:
            link, depth = frontier.listed.pop()
            yield from self._follow([link], depth, state)

    def last_output(self, state: CrawlState) -> Output:
        """Go on to the next sitemap, one at a time. After the last, release the held offers."""
        frontier = self._get_frontier(state)
        while frontier.sitemaps:
            link, depth = frontier.sitemaps.pop()
            is_hosted = is_web_url(link) and site_and_port(link) in frontier.sitemap_hosts
            rules = replace(self.link_rules, offsite=self.link_rules.offsite or is_hosted)
            if self.may_follow(link, depth, state, rules):
                yield self._request(link, state, depth, given=False, is_sitemap=True)
                return
        yield from self._within_limit(list(frontier.offers.release()), state)

    def request_for(self, url: str) -> Request:
        site = site_of(url)
        self._add_secrets([url])
        state = self.crawl_states.setdefault((site, None), CrawlState(site, can_be_whole=False))
        return self._request(url, state, depth=0, given=True)

    def parse_page(self, response: TextResponse, state: CrawlState) -> Output:
        if is_sitemap(response.body):
            self._read_sitemap(response, state)
        elif urlsplit(get_asked_url(response)).path == _ROBOTS:
            self._read_robots(response, state)
        else:
            yield from self._read_product_page(response, state)

    def _read_sitemap(self, response: TextResponse, state: CrawlState) -> None:
        frontier, depth = self._get_frontier(state), response.meta["depth"]
        is_whole = set(response.flags).isdisjoint(TRUNCATION_FLAGS)
        if not is_whole:
            state.add_failure(
                response.url, _SITEMAP_CUT if CUT in response.flags else MAY_HAVE_BROKEN_OFF
            )
        state.error_if_empty = PageError(Status.NO_PRODUCT, "a sitemap with no product page")
        links = iter_sitemap_links(response.body, is_whole)
        if is_sitemap_index(response.body):
            sites = state.home_sites | frontier.sitemap_hosts
            frontier.add_sitemaps(self._note_other_sites(links, sites, state), depth)
        else:
            frontier.listed.extend(self._note_other_sites(links, state.home_sites, state), depth)

    def _note_other_sites(
        self, links: Iterable[str], own_sites: set[str], state: CrawlState
    ) -> Iterator[str]:
        is_noted = self.link_rules.offsite
        for link in links:
            if not is_noted and is_web_url(link) and site_and_port(link) not in own_sites:
                state.add_note(f"the sitemap's pages at {site_and_port(link)} need -a offsite=true")
                is_noted = True
            yield link

    def _read_robots(self, response: TextResponse, state: CrawlState) -> None:
        links = list(sitemap_urls_from_robots(response.body, response.url))
        frontier = self._get_frontier(state)
        if links and frontier.guesses:
            frontier.guesses.clear()
            frontier.sitemaps.clear()
        frontier.sitemap_hosts.update(map(site_and_port, filter(is_web_url, links)))
        frontier.add_sitemaps(links, response.meta["depth"])
        if not links and response.meta["given"]:
            state.add_failure(response.url, PageError(Status.NO_PRODUCT, "it names no sitemap"))

    def _read_product_page(self, response: TextResponse, state: CrawlState) -> Output:
        depth, is_given = response.meta["depth"], response.meta["given"]
        with_links = depth < self.depth
        recipe = (
            self.default_currency,
            with_links,
            get_asked_url(response),
            self.selected,
            not is_given,
        )
        content = self.extract_content(
            response, state, lambda: read_without_description(response, *recipe), recipe
        )
        if content.error:
            self._record_error(content.error, response, state)
        offers = self._get_frontier(state).offers.sift(content, response.url, keep_all=is_given)
        yield from self._within_limit(offers, state)
        yield from self._follow(content.originals, depth, state)
        page_links = [link for link in content.links if not _NEVER_FOLLOWED.search(link)]
        self.crawler.stats.inc_value(
            "links/skipped/not_a_page", len(content.links) - len(page_links)
        )
        yield from self._follow(page_links, depth + 1, state)

    def handle_failure(self, request: Request, state: CrawlState, failure: Failure) -> Output:
        error = failure.value
        is_forbidden = isinstance(error, PageRefused) and error.error.status == Status.ROBOTS
        if request.meta.get("redirect_urls", [request.url])[0] in self._get_frontier(state).guesses:
            return iter(())
        if is_forbidden and not request.meta["given"]:
            state.add_note("robots.txt keeps us from some links")
            return iter(())
        return super().handle_failure(request, state, failure)

    def _within_limit(self, offers: list[Offer], state: CrawlState) -> list[Offer]:
        quota = state.quotas[None]
        kept = offers if self.limit is None else offers[: max(self.limit - quota.taken, 0)]
        quota.taken += len(kept)
        state.shop = state.shop or next((offer.shop for offer in kept if offer.shop), None)
        if len(kept) < len(offers):
            self.stops_at_limit(state)
        return kept

    def _record_error(self, error: PageError, response: TextResponse, state: CrawlState) -> None:
        frontier, asked = self._get_frontier(state), get_asked_url(response)
        if asked in frontier.guesses:
            return
        is_shop = response.meta["given"] and self.sitemaps and not self.depth and is_home(asked)
        if is_shop and error.status == Status.NO_PRODUCT:
            frontier.guesses = [urljoin(response.url, path) for path in (_ROBOTS, "/sitemap.xml")]
            frontier.sitemaps.extend(frontier.guesses, depth=0)
            state.error_if_empty = error._replace(cause=f"{error.cause}, and no sitemap was found")
            return
        was_sent_there = response.meta["given"] or response.meta.get("redirect_urls")
        if error in WALLS.values() and not was_sent_there:
            error = PageError(Status.NO_PRODUCT, "no product")  # the shop's own sign-in page, say
        if error.status == Status.NO_PRODUCT:
            self.crawler.stats.inc_value(f"pages/no_product/{error.cause.replace(' ', '_')}")
        if error.status != Status.NO_PRODUCT or (response.meta["given"] and not self.depth):
            state.add_failure(response.url, error)
            return
        frontier.kinds[error.cause] += 1
        counted = ", ".join(f"{kind}: {count}" for kind, count in frontier.kinds.items())
        state.error_if_empty = PageError(Status.NO_PRODUCT, counted)

    def _follow(self, links: list[str], depth: int, state: CrawlState) -> Iterator[Request]:
        for link in links:
            if self.may_follow(link, depth, state, self.link_rules):
                yield self._request(link, state, depth, given=False)

    def _request(
        self, url: str, state: CrawlState, depth: int, given: bool, is_sitemap: bool = False
    ) -> Request:
        download_options, site = self.download_options, site_and_port(url)
        if (secrets := self.secrets.get(site)) is not None:
            described = download_options.for_description(secrets.description)
            delay = described.delay if self.delay is None else download_options.delay
            render = Render.model_validate({}) if described.render else None
            download_options = replace(described, secrets=site, delay=delay, render=render)
        if is_sitemap or is_named_as_sitemap(url):
            timeout = max(download_options.timeout, limits.SITEMAP_TIMEOUT_SECONDS)
            timeout = download_options.overrides.get("timeout", timeout)
            download_options = replace(download_options, render=None, timeout=timeout)
        meta = {"depth": depth, "given": given, "may_be_sitemap": self.sitemaps}
        return self.build_request(url, state, download_options, meta=meta)
