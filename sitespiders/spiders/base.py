"""The base of our spiders: polite requests, a CrawlState for each shop, and named failures."""

import logging
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from datetime import UTC, datetime
from functools import cached_property, partial
from typing import Any, NamedTuple, Protocol, Self
from urllib.parse import unquote, urljoin, urlsplit

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response, TextResponse, XmlResponse
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from sitespiders import limits
from sitespiders.addon import configure_shop_spider
from sitespiders.description.model import Description
from sitespiders.description.secrets import Concealer, Secrets
from sitespiders.extraction.page_content import PageContent
from sitespiders.formats.scalars import parse_number
from sitespiders.items import Offer
from sitespiders.outcomes import PageError, SiteOutcome, Status
from sitespiders.spiders import arguments
from sitespiders.spiders.failures import RequestNotNeeded, page_error_from
from sitespiders.spiders.link_rules import LinkRules, list_own_addresses, page_key
from sitespiders.spiders.log_redaction import start_redacting
from sitespiders.spiders.options import DownloadOptions
from sitespiders.spiders.render_flags import with_shortfalls
from sitespiders.spiders.signals import request_ended, run_problem
from sitespiders.spiders.state import CrawlState, StateKey, outcome_of
from sitespiders.urls import has_secrets, is_web_url, site_and_port, without_login, without_secrets

logger = logging.getLogger(__name__)

_START_MIDDLEWARE = "scrapy.spidermiddlewares.start.StartSpiderMiddleware"

Output = Iterator[Offer | Request]


class Progress(NamedTuple):
    done: int
    total: int
    unit: str


class ContentCache(Protocol):
    """What a spider needs of the result cache."""

    def get_or_extract(
        self, response: TextResponse, extract: Callable[[], PageContent], recipe: tuple[object, ...]
    ) -> PageContent: ...


class ShopSpider(Spider):
    """Counts every request against its shop and query, so that it can tell how each shop went."""

    argument_names: tuple[str, ...] = ()
    limit: Any = None
    queries: Any = ()
    download_options: DownloadOptions
    # Set by the cache middleware, where that is enabled.
    result_cache: ContentCache | None = None
    # Set by the extension that keeps the crawl in JOBDIR.
    job: Any = None
    is_in_shell = False

    def __init__(self, name: str | None = None, **kwargs: Any) -> None:
        arguments.join_argument("queries", kwargs)
        arguments.refuse_misspelt(kwargs, (*self.argument_names, "limit", "tag"))
        super().__init__(name, **kwargs)
        self.limit = parse_number("limit", self.limit, int) or None
        # With JOBDIR, this is replaced by the state of the run that is resumed.
        self.state: dict[str, Any] = {}
        self.own_fields: list[str] = []
        # By the key in a request's meta.
        self.secrets: dict[str, Secrets] = {}
        # What `prepare` found that the summary must tell.
        self.warnings: list[str] = []
        # The files that the crawl reads, each with what it is. No output may be one of them.
        given = (getattr(self, name, None) for name in ("queries", "urls", "shopping_list"))
        self.input_files: list[tuple[Any, str]] = [(file, "read by this run") for file in given]

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        start_redacting()
        configure_shop_spider(settings)  # `scrapy shell` freezes them before it makes a spider

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider.is_in_shell = crawler.settings.frozen
        if not spider.is_in_shell:
            # Again, since `scrapy crawl` applies the project's settings after update_settings.
            configure_shop_spider(crawler.settings)
        arguments.check_scrapy_settings(crawler.settings)
        spider.download_options = DownloadOptions.from_settings(crawler.settings)
        if not spider.is_in_shell:
            spider._adjust_settings()
        # Offers are counted as they leave the spider: a receiver of item_scraped costs far more.
        crawler.signals.connect(spider._uncount_offer, signals.item_dropped)
        crawler.signals.connect(spider._uncount_offer, signals.item_error)
        crawler.signals.connect(spider._note_address, signals.response_downloaded)
        if spider.has_foreign_start:
            crawler.signals.connect(spider._adopt_start_request, signals.request_scheduled)
        spider.prepare()
        return spider

    def _adjust_settings(self) -> None:
        # These are now each shop's defaults, which the queue and the pacing middleware keep.
        self.settings.set("DOWNLOAD_DELAY", 0, "cmdline")
        self.settings.set("CONCURRENT_REQUESTS_PER_DOMAIN", limits.MAX_CONCURRENCY, "cmdline")
        if self.has_foreign_start:
            # The command stops at its own depth, which the summary would call a broken-off crawl.
            self.settings.set("LOG_SUMMARY", False, "spider")
        else:
            # `start` yields nothing for it to mark, and every offer would pass through it.
            self.settings["SPIDER_MIDDLEWARES"].set(_START_MIDDLEWARE, None, "cmdline")

    async def start(self) -> AsyncIterator[Request]:
        for message in self.warnings:
            self.crawler.signals.send_catch_log(run_problem, message=message, fatal=False)
        for states in self.states_by_site().values():
            for request in self.start_queries(states):
                # Not yielded: Ctrl-C must not come between counting a request and queueing it.
                self.crawler.engine.crawl(request)
        return
        yield

    def start_queries(self, states: list[CrawlState]) -> Iterator[Request]:
        """Start one shop's queries. In a SESSION they take turns: it may hold the last search."""
        for state in states:
            if not state.started:
                yield from self.first_requests(state)
            if self.has_session(state) and not state.is_finished:
                return

    def has_session(self, state: CrawlState) -> bool:
        return state.site in self.secrets and bool(self.secrets[state.site].description.session)

    def add_address(self, url: str) -> None:
        """Take note of the login and keys in an address that is given with no description."""
        if has_secrets(url):
            site = site_and_port(url)
            if site not in self.secrets:
                home = {"QHANDL": urljoin(without_login(url), "/")}
                self.secrets[site] = Secrets(Description.model_validate(home))
            self.secrets[site].add_address(url)

    @cached_property
    def concealer(self) -> Concealer:
        """Keeps this crawl's written secrets out of the cache and JOBDIR."""
        shops = self.secrets.values()
        proxies = [self.download_options.proxy, *(shop.description.http_proxy for shop in shops)]
        passwords = [urlsplit(proxy).password or "" for proxy in proxies if proxy]
        written = (value for shop in shops for value in shop.written_values)
        return Concealer([*written, *passwords, *map(unquote, passwords)])

    def prepare(self) -> None:
        """Check the arguments, before any request."""

    def new_states(self) -> Iterable[CrawlState]:
        """Return an unstarted state for each shop and query."""
        raise NotImplementedError

    def first_requests(self, state: CrawlState) -> Iterable[Request]:
        raise NotImplementedError

    def request_for(self, url: str) -> Request | None:
        """Build the request for a URL that a command names, or None if it is of no known shop."""
        return None

    def next_requests(self, state: CrawlState) -> Iterable[Request]:
        """Return the requests that there is room for, now that one has ended."""
        return ()

    def last_output(self, state: CrawlState) -> Output:
        """Yield the offers and requests that were kept until nothing else is left."""
        return iter(())

    def steer(
        self, produced: list[Offer | Request], request: Request, state: CrawlState
    ) -> list[Offer | Request]:
        """Have the last word on what follows from a request, before its state may finish."""
        return produced

    def after_finishing(self, state: CrawlState) -> Iterator[Request]:
        """Yield the requests that have waited for this state."""
        if self.has_session(state):
            yield from self.start_queries(self.states_by_site()[state.site])

    def parse_page(self, response: TextResponse, state: CrawlState) -> Output:
        """Yield a page's offers, and the requests that follow from it."""
        raise NotImplementedError

    def handle_failure(self, request: Request, state: CrawlState, failure: Failure) -> Output:
        """Record a page that could not be fetched."""
        assert failure.value is not None
        state.add_failure(request.url, page_error_from(failure.value, request))
        return iter(())

    def concurrency(self, site: str) -> int:
        return self.download_options.concurrency

    @property
    def has_foreign_start(self) -> bool:
        """Has a command such as `scrapy parse`, `fetch` or `shell` taken the place of `start`?"""
        return self.is_in_shell or type(self).start is not ShopSpider.start

    @property
    def crawl_states(self) -> dict[StateKey, CrawlState]:
        if "crawl_states" not in self.state:
            self.state["crawl_states"] = {} if self.has_foreign_start else self._first_states()
        states: dict[StateKey, CrawlState] = self.state["crawl_states"]
        return states

    def state_of(self, request: Request) -> CrawlState | None:
        key = request.meta.get("crawl_state")
        return self.crawl_states.get(key) if key else None

    def states_by_site(self) -> dict[str, list[CrawlState]]:
        by_site: dict[str, list[CrawlState]] = {}
        for state in self.crawl_states.values():
            by_site.setdefault(state.site, []).append(state)
        return by_site

    def outcomes(self) -> list[SiteOutcome]:
        unfinished = PageError(Status.FAILED, "the crawl was stopped before the shop was read")
        if self.settings.getfloat("CLOSESPIDER_TIMEOUT"):
            unfinished = PageError(Status.TIMED_OUT, "time ran out before the shop was read")
        return [outcome_of(states, unfinished) for states in self.states_by_site().values()]

    def list_progress(self) -> dict[str, Progress]:
        """Say how far each shop with several searches has come."""
        return {
            site: Progress(sum(state.is_finished for state in states), len(states), "queries")
            for site, states in self.states_by_site().items()
            if len(states) > 1
        }

    def build_request(
        self, url: str, state: CrawlState, download_options: DownloadOptions, **options: Any
    ) -> Request:
        meta = download_options.meta(state.site) | {
            "crawl_state": state.key,
            "depth": 0,
        }
        meta |= {"cookiejar": meta["crawl_state"], **options.pop("meta", {})}
        request = Request(
            without_login(url),
            self.parse,
            errback=self.on_error,
            meta=meta,
            dont_filter=True,
            **options,
        )
        state.started = True
        state.requested += 1
        state.waiting += 1
        return request

    def may_follow(
        self, link: str, depth: int, state: CrawlState, rules: LinkRules, again: bool = False
    ) -> bool:
        """Decide on a link, and count it. `again` lets a page be fetched a second time."""
        key = page_key(link)
        # A slow page may show a shorter way to a page whose links were too deep before.
        if not again and key in state.seen_links and depth >= state.depths.get(key, 0):
            reason: str | None = "repeat"
        else:
            reason = rules.reason_to_skip(link, depth, state)
        if not reason and not again and self.stops_at_limit(state):
            reason = "limit"
        if not reason and state.requested >= rules.max_pages:
            reason, state.at_max_pages = "max_pages", rules.max_pages
        if not reason:
            state.seen_links.add(key)
            if rules.depth is not None:
                state.depths[key] = depth
        self.crawler.stats.inc_value(f"links/skipped/{reason}" if reason else "links/followed")
        return not reason

    def get_limit(self, state: CrawlState) -> int | None:
        limit: int | None = self.limit
        return limit

    def stops_at_limit(self, state: CrawlState) -> bool:
        """Note and tell whether `limit` is reached. Ask only where there is more to read."""
        limit = self.get_limit(state)
        if limit is None or not all(quota.is_full(limit) for quota in state.quotas.values()):
            return False
        state.mark_cut_off(self.limit_note)
        return True

    @property
    def limit_note(self) -> str:
        return f"stopped at the limit of {self.limit} offers"

    def needs(self, request: Request) -> bool:
        """Is the page of a queued request still of use?"""
        state = self.state_of(request)
        return not state or bool(request.meta.get("rows")) or not self.stops_at_limit(state)

    def extract_content(
        self,
        response: TextResponse,
        state: CrawlState,
        extract: Callable[[], PageContent],
        recipe: tuple[object, ...],
    ) -> PageContent:
        """Return what `extract` makes of the page, with each offer's query and time filled in.

        It is cached under `recipe`, which must hold all that `extract` uses besides the page.
        """
        cache = None if response.meta.get("dont_cache") else self.result_cache
        try:
            content = cache.get_or_extract(response, extract, recipe) if cache else extract()
        except Exception as error:  # such as a registered function's
            logger.error("Reading %s failed", without_secrets(response.url), exc_info=True)
            return PageContent(error=PageError(Status.FAILED, f"reading it raised {error!r}"))
        seen_at = response.meta.get("seen_at") or datetime.now(UTC)
        aliases = [] if content.is_listing else list_own_addresses(response)
        for offer in content.offers:
            offer.site, offer.query, offer.seen_at = state.site, state.query, seen_at
            if aliases:
                offer.aliases = [url for url in (*offer.aliases, *aliases) if url != offer.url]
        return with_shortfalls(content, response, state)

    def parse(self, response: Response, **kwargs: Any) -> list[Offer | Request]:
        if not response.request or (state := self.state_of(response.request)) is None:
            logger.error(
                "No description is for %s; name one with -a sites=ID", site_and_port(response.url)
            )
            return []
        state.count_page(response.meta.get("cached_at"))
        self.crawler.signals.send_catch_log(request_ended, request=response.request)
        if response.meta["depth"] == 0 and response.meta.get("given", True):
            state.home_sites.add(site_and_port(response.url))
        state.seen_links.add(page_key(response.url))
        handle = partial(self.parse_page, _as_text(response), state)
        return self._collect_output(handle, response.request, state)

    def on_error(self, failure: Failure) -> list[Offer | Request]:
        request: Request = failure.request  # type: ignore[attr-defined]
        state = self.crawl_states[request.meta["crawl_state"]]
        self.crawler.signals.send_catch_log(request_ended, request=request)
        is_needed = not isinstance(failure.value, RequestNotNeeded)
        handle = partial(self.handle_failure, request, state, failure) if is_needed else tuple
        return self._collect_output(handle, request, state)

    def _collect_output(
        self, handle: Callable[[], Iterable[Offer | Request]], request: Request, state: CrawlState
    ) -> list[Offer | Request]:
        secrets, failed = self.secrets.get(request.meta.get("secrets", "")), len(state.failed_pages)
        try:
            produced = list(handle())
            produced += self.next_requests(state)
            if state.waiting == 1:
                produced += self.last_output(state)
            produced = self.steer(produced, request, state)
        except Exception as error:
            state.add_failure(request.url, PageError(Status.FAILED, f"reading it raised {error!r}"))
            self._end_request(state, secrets, failed)
            for waiting in self.after_finishing(state) if state.is_finished else ():
                self.crawler.engine.crawl(waiting)  # one page's fault must not end the shop's turn
            raise
        self._end_request(state, secrets, failed)
        if self.has_foreign_start:
            _log_page_errors(state, failed, request.url, produced)
        elif state.is_finished:
            produced += self.after_finishing(state)
        offers = [item for item in produced if isinstance(item, Offer)]
        if secrets:
            for offer in offers:
                secrets.redact_offer(offer)
        state.offers += len(offers)
        if any(offer.doubt for offer in offers):
            state.can_be_whole = False  # history leaves such an offer out, and it has not vanished
        return produced

    def _end_request(self, state: CrawlState, secrets: Secrets | None, failed: int) -> None:
        state.end_request()
        if state.is_finished:
            state.finish()
        if secrets:
            state.redact(secrets, failed)

    def _first_states(self) -> dict[StateKey, CrawlState]:
        return {state.key: state for state in self.new_states()}

    def _adopt_start_request(self, request: Request) -> None:
        """Make a command's own request one of ours, with its shop's headers, proxy and pace."""
        meta = request.meta
        is_first = self.is_in_shell or meta.get("is_start_request")
        if "crawl_state" in meta or not is_first or not is_web_url(request.url):
            return
        if own := self.request_for(request.url):
            meta.update(own.meta | meta)
            request.headers.update({**own.headers, **request.headers})
            request.errback = request.errback or (None if self.is_in_shell else own.errback)
            request.dont_filter = True

    def _note_address(self, response: Response, request: Request) -> None:
        if response.ip_address and (state := self.state_of(request)):
            state.is_public = state.is_public or response.ip_address.is_global

    def _uncount_offer(self, item: Any) -> None:
        if isinstance(item, Offer):
            of_site = (state for state in self.crawl_states.values() if state.site == item.site)
            if state := self.crawl_states.get((item.site, item.query)) or next(of_site, None):
                state.offers -= 1


def _log_page_errors(
    state: CrawlState, failed: int, url: str, produced: list[Offer | Request]
) -> None:
    """Say why a page gave nothing, for a command that prints no summary."""
    errors = [PageError(page.status, page.cause) for page in state.failed_pages[failed:]]
    for error in errors or ([] if produced else [state.error_if_empty]):
        logger.warning("%s: %s", url, ": ".join(filter(None, error)))


def _as_text(response: Response) -> TextResponse:
    """Treat whatever is not XML as a page, since shops mislabel their content."""
    if isinstance(response, XmlResponse) and b"<html" not in response.body[:1000].lower():
        return response
    return response if isinstance(response, HtmlResponse) else response.replace(cls=HtmlResponse)
