"""One run through a watch list: crawl, judge, send, and say how it went."""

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
from sitespiders.runner.calls import crawl


class WatchRun:
    def __init__(self, url: str, settings: Settings) -> None:
        # Without its memory a run would repeat every alert, so it stops here if the store is down.
        with connect(url):
            self.url = url
        self.settings = settings
        self.failed = False
        self._found: dict[tuple[object, ...], list[Offer]] = {}

    def check(self, watch: Watch) -> None:
        """Whatever becomes of the crawl, alerts left over from earlier runs are sent."""
        watcher = Watcher(watch, self.url, self.settings.get("COMPARE_CURRENCY"))
        source = (watch.query, watch.url, *watch.sites)
        if source not in self._found:
            self._found[source] = self._crawl(watch)
        if self._found[source]:
            _say(watch, "; ".join(watcher.observe(self._found[source])))
        self._deliver(watcher)

    def _crawl(self, watch: Watch) -> list[Offer]:
        try:
            if watch.url:
                result = crawl("product", self.settings, urls=[watch.url])
            else:
                result = crawl("site", self.settings, query=watch.query, sites=watch.sites or None)
        except (InputError, SearchError) as error:
            self._fail(watch, str(error))
            return []
        for problem in result.problems:
            _say(watch, problem)
        for outcome in result.outcomes:
            if outcome.status is not Status.OK:
                _say(watch, f"{outcome.site}: {outcome.status_text}")
        has_changed = any(outcome.status is Status.LAYOUT_CHANGED for outcome in result.outcomes)
        if not any(outcome.was_read for outcome in result.outcomes):
            self._fail(watch, "nothing could be read")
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
        self.failed = True
        print(to_single_line(f"error: {watch.subject}: {cause}"), file=sys.stderr)


def _say(watch: Watch, text: str) -> None:
    print(to_single_line(f"{watch.subject}: {text}"), file=sys.stderr)
