"""The spiders and the middleware that only the server's crawls use."""

import time
from collections.abc import Iterable
from typing import Any

from scrapy import Request
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from sitespiders.outcomes import PageError, Status
from sitespiders.spiders.base import ShopSpider
from sitespiders.spiders.product import ProductSpider
from sitespiders.spiders.state import CrawlState

_ROBOTS_SECONDS = 600
_ROBOTS_MAX_FILES = 200
_ROBOTS_MAX_BYTES = 100_000


class OnePageSpider(ProductSpider):
    """Reads the page that it is given, even if that is a sitemap, and no other."""

    sitemaps = False

    def may_follow(self, link: str, depth: int, state: CrawlState, *_: Any, **__: Any) -> bool:
        state.error_if_empty = PageError(Status.NO_PRODUCT, "a sitemap; ask for one of its pages")
        return False


class IdleSpider(ShopSpider):
    """Asks for nothing, but has every component imported and its settings checked."""

    name = "idle"

    def new_states(self) -> Iterable[CrawlState]:
        return ()


class RobotsMemoryMiddleware:
    """Spares each search a round trip for robots.txt, even where the cache is off."""

    _known: dict[str, tuple[float, int, bytes]] = {}

    def process_request(self, request: Request) -> Response | None:
        until, status, body = self._known.get(request.url, (0, 0, b""))
        if request.callback is NO_CALLBACK and time.monotonic() < until:
            return Response(request.url, status, body=body, flags=["remembered"])
        return None

    def process_response(self, request: Request, response: Response) -> Response:
        url = request.meta.get("redirect_urls", [request.url])[0]
        is_robots = request.callback is NO_CALLBACK and url.endswith("/robots.txt")
        is_new = not {"remembered", "cached"}.intersection(response.flags)
        body = response.body if response.status == 200 else b""
        if is_robots and is_new and response.status in (200, 404, 410):
            self._remember(url, response.status, body)
        return response

    def _remember(self, url: str, status: int, body: bytes) -> None:
        self._known.pop(url, None)
        if len(body) <= _ROBOTS_MAX_BYTES:
            self._known[url] = time.monotonic() + _ROBOTS_SECONDS, status, body
        if len(self._known) > _ROBOTS_MAX_FILES:
            del self._known[next(iter(self._known))]
