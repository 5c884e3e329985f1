"""Keep each shop's DELAY, and wait when it asks us to."""

import asyncio
import random
import time
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.httpobj import urlparse_cached

from sitespiders import limits
from sitespiders.outcomes import Status
from sitespiders.spiders.failures import PageRefused, RequestNotNeeded

_NAP_SECONDS = 0.1
_IN_LINE_SECONDS = 0.005
_UNSTATED_PAUSE_SECONDS = 1.0


@dataclass
class Pace:
    next_turn: float = 0.0
    resume: float = 0.0
    line: list[Request] = field(default_factory=list)


# One for the process, so that a shop's DELAY holds across concurrent searches.
_paces: defaultdict[tuple[str, str], Pace] = defaultdict(Pace)


class PacingMiddleware:
    """Stands behind the cache, so that a cached page waits for nothing."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.jitter = crawler.settings.getfloat("DOWNLOAD_DELAY_JITTER")

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> Request | None:
        pace = _pace_of(request)
        is_page = request.callback is not NO_CALLBACK
        # Naps rather than a lock, so that a crawl that is stopped never waits behind another.
        pace.line.append(request)
        try:
            while wait := self._wait(request, pace, is_page):
                if is_page and self._takes_no_requests():
                    return request  # back into the queue, which JOBDIR keeps
                if not self.crawler.engine.running:
                    raise RequestNotNeeded
                await asyncio.sleep(min(wait, _NAP_SECONDS))
        finally:
            pace.line.remove(request)
        if is_page:
            pace.next_turn = time.monotonic() + self._delay(request)
        return None

    def _takes_no_requests(self) -> bool:
        """Is the crawl stopping, for whatever reason, or behind with its items?"""
        engine = self.crawler.engine
        return not engine.running or (
            engine.needs_backout() and not engine.downloader.needs_backout()
        )

    def _wait(self, request: Request, pace: Pace, is_page: bool) -> float:
        needs = getattr(self.crawler.spider, "needs", None)
        if needs and not needs(request):
            raise RequestNotNeeded
        now = time.monotonic()
        if (pause := pace.resume - now) > limits.MAX_RETRY_AFTER_SECONDS:
            raise PageRefused(Status.BLOCKED, f"the shop asks us to stay away for {pause:.0f} s")
        if not is_page:
            return max(pause, 0)
        return max(pause, pace.next_turn - now, 0 if pace.line[0] is request else _IN_LINE_SECONDS)

    def process_response(self, request: Request, response: Response) -> Response:
        if response.status in (429, 503):
            asked = _retry_after(response)
            if asked is None and response.status == 429:
                asked = _UNSTATED_PAUSE_SECONDS
            if asked:
                pace = _pace_of(request)
                pace.resume = max(pace.resume, time.monotonic() + asked)
                self.crawler.stats.inc_value("pacing/pauses")
        return response

    def _delay(self, request: Request) -> float:
        delay: float = request.meta.get("delay", 0) * (1 + random.uniform(-1, 1) * self.jitter)
        return max(delay, float(request.meta.get("least_delay", 0)))


def _pace_of(request: Request) -> Pace:
    host = urlparse_cached(request).netloc.removeprefix("www.")
    return _paces[request.meta.get("download_slot", ""), host]


def _retry_after(response: Response) -> float | None:
    stated = (response.headers.get("Retry-After") or b"").decode("latin-1").strip()
    try:
        return min(float(stated), 86_400)
    except ValueError:
        try:
            return (parsedate_to_datetime(stated) - datetime.now(UTC)).total_seconds()
        except (TypeError, ValueError):
            return None
