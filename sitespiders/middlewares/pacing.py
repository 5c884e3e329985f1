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

from sitespiders import limits
from sitespiders.outcomes import Status
from sitespiders.spiders.base import ShopSpider
from sitespiders.spiders.failures import PageRefused, RequestNotNeeded
from sitespiders.urls import site_and_port

_POLL_SECONDS = 0.1
_BEHIND_ANOTHER_SECONDS = 0.005
_UNSTATED_PAUSE_SECONDS = 1.0


@dataclass
class Pace:
    """When a host may next be asked, and the requests that wait for it."""

    next_turn: float = 0.0
    paused_until: float = 0.0
    waiting: list[Request] = field(default_factory=list)


# By host, for the whole process: a delay holds across crawls, and across descriptions of one shop.
_paces: defaultdict[str, Pace] = defaultdict(Pace)


class PacingMiddleware:
    """Holds each request until its host's turn. Behind the cache, so a cached page never waits."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.jitter = crawler.settings.getfloat("DOWNLOAD_DELAY_JITTER")

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> Request | None:
        pace = _pace_of(request)
        is_page = request.callback is not NO_CALLBACK
        # Polling rather than a lock, so that a crawl that is stopped never waits behind another.
        pace.waiting.append(request)
        try:
            while wait := self._seconds_to_wait(request, pace):
                if is_page and self._takes_no_requests():
                    return request  # back into the queue, which JOBDIR keeps
                if not self.crawler.engine.running:
                    raise RequestNotNeeded
                await asyncio.sleep(min(wait, _POLL_SECONDS))
        finally:
            pace.waiting.remove(request)
        if _takes_a_turn(request):
            pace.next_turn = time.monotonic() + self._delay(request)
        return None

    def _takes_no_requests(self) -> bool:
        """Is the crawl stopping, for whatever reason, or behind with its items?"""
        engine = self.crawler.engine
        return not engine.running or (
            engine.needs_backout() and not engine.downloader.needs_backout()
        )

    def _seconds_to_wait(self, request: Request, pace: Pace) -> float:
        spider = self.crawler.spider
        if isinstance(spider, ShopSpider) and not spider.needs(request):
            raise RequestNotNeeded
        now = time.monotonic()
        if (pause := pace.paused_until - now) > limits.MAX_RETRY_AFTER_SECONDS:
            raise PageRefused(Status.BLOCKED, f"the shop asks us to stay away for {pause:.0f} s")
        if not _takes_a_turn(request):
            return max(pause, 0)
        return max(
            pause,
            pace.next_turn - now,
            0 if pace.waiting[0] is request else _BEHIND_ANOTHER_SECONDS,
        )

    def process_response(self, request: Request, response: Response) -> Response:
        if response.status in (429, 503):
            asked = _retry_after(response)
            if asked is None and response.status == 429:
                asked = _UNSTATED_PAUSE_SECONDS
            if asked:
                pace = _pace_of(request)
                pace.paused_until = max(pace.paused_until, time.monotonic() + asked)
                self.crawler.stats.inc_value("pacing/pauses")
        return response

    def _delay(self, request: Request) -> float:
        delay: float = request.meta.get("delay", 0) * (1 + random.uniform(-1, 1) * self.jitter)
        return max(delay, float(request.meta.get("crawl_delay", 0)))


def _takes_a_turn(request: Request) -> bool:
    """Pages and the steps of SESSION do. robots.txt doesn't."""
    return request.callback is not NO_CALLBACK or "delay" in request.meta


def _pace_of(request: Request) -> Pace:
    return _paces[site_and_port(request.url)]


def _retry_after(response: Response) -> float | None:
    stated = (response.headers.get("Retry-After") or b"").decode("latin-1").strip()
    try:
        return min(float(stated), 86_400)
    except ValueError:
        try:
            return (parsedate_to_datetime(stated) - datetime.now(UTC)).total_seconds()
        except (TypeError, ValueError):
            return None
