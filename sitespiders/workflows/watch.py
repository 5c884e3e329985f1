"""One run through a watch list: crawl, compare with the conditions, and send the alerts."""

import sys
from dataclasses import replace
from datetime import UTC, datetime

from scrapy.settings import Settings

from sitespiders.errors import InputError, SearchError
from sitespiders.history.alerts.notifications import SendError, redact_target
from sitespiders.history.alerts.suspects import Suspects
from sitespiders.history.alerts.undercuts import PriceListWatcher
from sitespiders.history.alerts.watch_list import PRICING_KEYS, Watch
from sitespiders.history.alerts.watcher import OtherGoods, Watcher, to_single_line
from sitespiders.history.database import connect
from sitespiders.history.recording import Recorded, record_crawl
from sitespiders.items import offer_key
from sitespiders.outcomes import Status
from sitespiders.pipelines.report import compare_offers, comparison_options, load_fresh_options
from sitespiders.runner.crawl import crawl
from sitespiders.runner.result import CrawlResult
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
        self._by_source: dict[tuple[object, ...], tuple[CrawlResult, Recorded]] = {}

    def check(self, watch: Watch) -> None:
        """Crawl and send alerts. Those left from earlier runs are sent even if the crawl fails."""
        source = (watch.query, watch.url, watch.against, *watch.sites)
        if source not in self._by_source:
            self._by_source[source] = self._record(self._crawl(watch))
        result, recorded = self._by_source[source]
        if watch.against:
            self._check_price_list(watch, result, recorded)
            return
        offers, currencies = result.offers, [watch.under.currency] if watch.under else []
        options, warnings = load_fresh_options(self.settings, offers, result.outcomes, currencies)
        for warning in warnings:
            _print_status(watch, warning)
        watcher = Watcher(watch, self.url, options)
        try:
            if offers:
                _print_status(watch, "; ".join(watcher.observe(offers, recorded)))
        except OtherGoods as error:
            self._fail(watch, str(error))
        self._deliver(watcher)

    def _check_price_list(self, watch: Watch, result: CrawlResult, recorded: Recorded) -> None:
        watcher = PriceListWatcher(watch, self.url, self.options)
        if result.outcomes and not result.has_failed:
            held = {offer_key(offer) for _, offer in recorded.held}
            doubt = "its price waits for a later run to confirm it"
            offers = [replace(o, doubt=doubt) if offer_key(o) in held else o for o in result.offers]
            settings = self._price_list_settings(watch)
            comparison = compare_offers(offers, result.outcomes, settings, began=self.began)
            for note in (watcher.observe_lines(comparison), *comparison.warnings):
                _print_status(watch, note)
        self._deliver(watcher)

    def _price_list_settings(self, watch: Watch) -> Settings:
        keys = watch.model_dump(include={"against", *PRICING_KEYS}, exclude_none=True)
        settings = self.settings.copy()
        settings.setdict({key.upper(): value for key, value in keys.items()}, "cmdline")
        settings.set("HISTORY_URL", self.url, "cmdline")
        return settings

    def _record(self, result: CrawlResult) -> tuple[CrawlResult, Recorded]:
        offers = result.offers
        is_suspect = Suspects(offers, self.options.rates).includes
        # A pipeline that lost offers would make them look dropped by the shop.
        outcomes = [] if result.is_broken else result.outcomes
        return result, record_crawl(self.url, offers, outcomes, self.began, is_suspect)

    def _crawl(self, watch: Watch) -> CrawlResult:
        try:
            if watch.url:
                result = crawl("product", self.settings, urls=[watch.url], selected=True)
            elif watch.against:
                arguments = build_search_arguments(self._price_list_settings(watch))
                result = crawl("site", self.settings, sites=watch.sites or None, **arguments)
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
        has_changed = any(outcome.status is Status.LAYOUT_CHANGED for outcome in result.outcomes)
        if result.has_failed:
            self._fail(watch, "the crawl failed" if result.is_broken else "nothing could be read")
        elif has_changed and not any(offer.price for offer in result.offers):
            self._fail(watch, "no price could be read")
        return result

    def _deliver(self, watcher: Watcher) -> None:
        printed = set()
        for number, target in enumerate(watcher.targets, 1):
            try:
                for alert in watcher.deliver(target):
                    if alert not in printed:
                        print(alert, end="\n\n", flush=True)
                    printed.add(alert)
            except SendError as error:
                cause = f"sending to target {number} ({redact_target(target)}) failed"
                self._fail(watcher.watch, f"{cause}, and the next run tries again: {error}")

    def _fail(self, watch: Watch, cause: str) -> None:
        self.has_failed = True
        print(to_single_line(f"error: {watch.label}: {cause}"), file=sys.stderr)


def _print_status(watch: Watch, text: str) -> None:
    print(to_single_line(f"{watch.label}: {text}"), file=sys.stderr)
