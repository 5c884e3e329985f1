"""One run through a watch list: crawl, compare with the conditions, and send the alerts."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from scrapy.settings import Settings

from sitespiders.comparison.ranking import ComparisonOptions
from sitespiders.errors import InputError, SearchError
from sitespiders.history.alerts.best_offer import BestOfferWatcher
from sitespiders.history.alerts.messages import deliver, to_single_line
from sitespiders.history.alerts.notifications import SendError, redact_target
from sitespiders.history.alerts.suspects import SuspectPrices
from sitespiders.history.alerts.undercuts import PriceListWatcher
from sitespiders.history.alerts.watch_list import PRICING_KEYS, Watch
from sitespiders.history.alerts.watcher import NotOffered, Watcher
from sitespiders.history.database import connect
from sitespiders.history.recording import RecordingResult, record_crawl
from sitespiders.items import Offer, offer_key
from sitespiders.outcomes import Status
from sitespiders.pipelines.report import compare_offers, comparison_options, load_fresh_options
from sitespiders.runner.crawl import crawl
from sitespiders.runner.result import CrawlResult
from sitespiders.workflows.list_search.spider import ListSpider
from sitespiders.workflows.price_list import build_search_arguments


class WatchRun:
    def __init__(self, url: str, settings: Settings) -> None:
        # Without its memory a run would repeat every alert, so it stops here if the store is down.
        with connect(url):
            self.url = url
        self.options = comparison_options(settings)
        # Each crawl is recorded here, whole, since the alerts need the identities that it gets.
        self.settings = settings.copy()
        self.settings.set("HISTORY_URL", "", "cmdline")
        self.began = datetime.now(UTC)
        self.has_failed = False
        self._crawled: dict[tuple[object, ...], CrawlResult] = {}
        self._recorded: dict[tuple[object, ...], RecordingResult] = {}

    def check(self, *watches: Watch) -> None:
        """Crawl for all the watches, and then send each target its alerts together.

        Those left from earlier runs are sent even if the crawls fail.
        """
        watchers: list[Watcher] = []
        try:
            for watch in watches:
                watchers.append(self._observe(watch))
        except Exception:
            self._deliver(watchers)  # or one broken watch would silence the others for good
            raise
        self._deliver(watchers)

    def _observe(self, watch: Watch) -> Watcher:
        if watch.urls:
            return self._observe_pages(watch)
        result = self._read(watch)
        recorded = self._record(watch, result, result.offers)
        if failure := _find_failure(result):
            self._fail(watch, failure)
        if watch.against:
            return self._observe_price_list(watch, result, recorded)
        watcher = Watcher(watch, self.url, self._load_options(watch, [result]))
        try:
            if result.offers:
                _print_status(watch, "; ".join(watcher.observe(result.offers, recorded)))
        except NotOffered as error:
            self._fail(watch, str(error))
        return watcher

    def _observe_pages(self, watch: Watch) -> Watcher:
        pages = {url: watch.model_copy(update={"url": url, "urls": []}) for url in watch.urls}
        results = {url: self._read(page) for url, page in pages.items()}
        watcher = BestOfferWatcher(watch, self.url, self._load_options(watch, [*results.values()]))
        offers = [offer for result in results.values() for offer in result.offers]
        for url, result in results.items():
            try:
                watcher.add_page(url, result.offers, self._record(pages[url], result, offers))
            except NotOffered as error:
                self._fail(pages[url], str(error))
        if offers:
            _print_status(watch, "; ".join(watcher.observe_pages()))
        if all(map(_find_failure, results.values())):
            self._fail(watch, "nothing could be read")
        return watcher

    def _load_options(self, watch: Watch, results: Sequence[CrawlResult]) -> ComparisonOptions:
        offers = [offer for result in results for offer in result.offers]
        outcomes = [outcome for result in results for outcome in result.outcomes]
        currencies = [watch.under.currency] if watch.under else []
        options, warnings = load_fresh_options(self.settings, offers, outcomes, currencies)
        for warning in warnings:
            _print_status(watch, warning)
        return options

    def _observe_price_list(
        self, watch: Watch, result: CrawlResult, recorded: RecordingResult
    ) -> Watcher:
        watcher = PriceListWatcher(watch, self.url, self.options)
        if result.outcomes and not result.has_failed:
            held = {offer_key(offer) for _, offer in recorded.held}
            doubt = "its price waits for a later run to confirm it"
            offers = [
                replace(offer, doubt=doubt) if offer_key(offer) in held else offer
                for offer in result.offers
            ]
            settings = self._price_list_settings(watch)
            comparison = compare_offers(offers, result.outcomes, settings, began=self.began)
            for note in (watcher.observe_lines(comparison), *comparison.warnings):
                _print_status(watch, note)
        return watcher

    def _price_list_settings(self, watch: Watch) -> Settings:
        keys = watch.model_dump(include={"against", *PRICING_KEYS}, exclude_none=True)
        settings = self.settings.copy()
        settings.setdict({key.upper(): value for key, value in keys.items()}, "cmdline")
        settings.set("HISTORY_URL", self.url, "cmdline")
        return settings

    def _read(self, watch: Watch) -> CrawlResult:
        """Crawl, unless another watch of this run has asked the same."""
        if (source := _get_source(watch)) not in self._crawled:
            self._crawled[source] = self._crawl(watch)
        return self._crawled[source]

    def _record(
        self, watch: Watch, result: CrawlResult, rivals: Sequence[Offer]
    ) -> RecordingResult:
        """Record a crawl once. A price without a history is judged by those of `rivals`."""
        if (source := _get_source(watch)) not in self._recorded:
            is_suspect = SuspectPrices(rivals, self.options.rates).includes
            # A pipeline that lost offers would make them look dropped by the shop.
            outcomes = [] if result.is_broken else result.outcomes
            self._recorded[source] = record_crawl(
                self.url, result.offers, outcomes, self.began, is_suspect
            )
        return self._recorded[source]

    def _crawl(self, watch: Watch) -> CrawlResult:
        try:
            if watch.url:
                result = crawl(
                    "product", self.settings, urls=[watch.url], selected=not watch.variant
                )
            elif watch.against:
                arguments = build_search_arguments(self._price_list_settings(watch))
                arguments |= {"sites": watch.sites or None, "hints_url": self.url}
                result = crawl(ListSpider, self.settings, **arguments)
            else:
                result = crawl("site", self.settings, query=watch.query, sites=watch.sites or None)
        except (InputError, SearchError) as error:
            self._fail(watch, str(error))
            return CrawlResult()
        for problem in result.problems:
            _print_status(watch, problem)
        for outcome in result.outcomes:
            if outcome.status_text:
                _print_status(watch, f"{outcome.site}: {outcome.status_text}")
        return result

    def _deliver(self, watchers: Sequence[Watcher]) -> None:
        by_target: defaultdict[str, list[Watcher]] = defaultdict(list)
        for watcher in watchers:
            for target in watcher.targets:
                by_target[target].append(watcher)
        printed = set()
        for target, senders in by_target.items():
            labels = {
                key: sender.watch.label
                for sender in senders
                for key in sender.list_subscriptions(target)
            }
            try:
                for alert in deliver(self.url, target, labels):
                    if alert not in printed:
                        print(alert, end="\n\n", flush=True)
                    printed.add(alert)
            except SendError as error:
                number = senders[0].targets.index(target) + 1
                cause = f"sending to target {number} ({redact_target(target)}) failed"
                self._fail(senders[0].watch, f"{cause}, and the next run tries again: {error}")

    def _fail(self, watch: Watch, cause: str) -> None:
        self.has_failed = True
        print(to_single_line(f"error: {watch.label}: {cause}"), file=sys.stderr)


def _get_source(watch: Watch) -> tuple[object, ...]:
    reads_all_variants = bool(watch.url and watch.variant)
    return watch.query, watch.url, reads_all_variants, watch.against, *watch.sites


def _find_failure(result: CrawlResult) -> str | None:
    if result.has_failed:
        return "the crawl failed" if result.is_broken else "nothing could be read"
    has_changed = any(outcome.status is Status.LAYOUT_CHANGED for outcome in result.outcomes)
    has_price = any(offer.price for offer in result.offers)
    return "no price could be read" if has_changed and not has_price else None


def _print_status(watch: Watch, text: str) -> None:
    print(to_single_line(f"{watch.label}: {text}"), file=sys.stderr)
