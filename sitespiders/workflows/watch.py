"""One run through a watch list: crawl, compare with the conditions, and send the alerts."""

import sys

from scrapy.settings import Settings

from sitespiders.errors import InputError, SearchError
from sitespiders.history.alerts.notifications import SendError, redact_target
from sitespiders.history.alerts.watch_list import Watch
from sitespiders.history.alerts.watcher import Watcher, to_single_line
from sitespiders.history.database import connect
from sitespiders.history.store import drop_incomplete_offers
from sitespiders.items import Offer
from sitespiders.outcomes import Status
from sitespiders.runner.crawl import crawl


class WatchRun:
    def __init__(self, url: str, settings: Settings) -> None:
        # Without its memory a run would repeat every alert, so it stops here if the store is down.
        with connect(url):
            self.url = url
        self.settings = settings
        self.has_failed = False
        self._offers_by_source: dict[tuple[object, ...], list[Offer]] = {}

    def check(self, watch: Watch) -> None:
        """Crawl and send alerts. Those left from earlier runs are sent even if the crawl fails."""
        watcher = Watcher(watch, self.url, self.settings.get("COMPARE_CURRENCY"))
        source = (watch.query, watch.url, *watch.sites)
        if source not in self._offers_by_source:
            self._offers_by_source[source] = self._crawl(watch)
        if self._offers_by_source[source]:
            _print_status(watch, "; ".join(watcher.observe(self._offers_by_source[source])))
        self._deliver(watcher)

    def _crawl(self, watch: Watch) -> list[Offer]:
        try:
            if watch.url:
                result = crawl("product", self.settings, urls=[watch.url], selected=True)
            else:
                result = crawl("site", self.settings, query=watch.query, sites=watch.sites or None)
        except (InputError, SearchError) as error:
            self._fail(watch, str(error))
            return []
        for problem in result.problems:
            _print_status(watch, problem)
        for outcome in result.outcomes:
            if outcome.status is not Status.OK:
                _print_status(watch, f"{outcome.site}: {outcome.status_text}")
        has_changed = any(outcome.status is Status.LAYOUT_CHANGED for outcome in result.outcomes)
        if result.has_failed:
            self._fail(watch, "the crawl failed" if result.is_broken else "nothing could be read")
        elif has_changed and not any(offer.price for offer in result.offers):
            self._fail(watch, "no price could be read")
        return drop_incomplete_offers(self.url, result.offers, result.outcomes)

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
        print(to_single_line(f"error: {watch.subject}: {cause}"), file=sys.stderr)


def _print_status(watch: Watch, text: str) -> None:
    print(to_single_line(f"{watch.subject}: {text}"), file=sys.stderr)
