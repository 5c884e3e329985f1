"""Answer from the cache while a page is fresh, and revalidate it afterwards."""

from datetime import UTC, datetime
from hashlib import sha256
from typing import Any, Self
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from sitespiders.middlewares.cache.extension import TRAIL, Cache
from sitespiders.middlewares.cache.pages import (
    CONDITIONS,
    CachedPage,
    is_redirect,
    may_keep,
    request_key,
)
from sitespiders.middlewares.cache.store import Slot
from sitespiders.spiders.arguments import number

# Redirects wait here until they have led to a page that is kept, and not to a bot wall.
_HELD = "cache_held_redirects"


class CacheMiddleware:
    """Scrapy's own serves a stale page when the shop is down, and knows nothing of sessions."""

    def __init__(self, crawler: Crawler, cache: Cache) -> None:
        self.stats = crawler.stats
        self.cache = cache
        window = "HTTPCACHE_EXPIRATION_SECS"
        self.fresh_for = number(window, crawler.settings[window], float) or 0
        self.first_keys: dict[Any, bytes] = {}
        self.looked_up: WeakKeyDictionary[Request, tuple[Slot, CachedPage | None]]
        self.looked_up = WeakKeyDictionary()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if (cache := crawler.get_extension(Cache)) is None:
            raise NotConfigured
        return cls(crawler, cache)

    def process_request(self, request: Request) -> Response | None:
        # A retry or a redirect is a copy of the request before it.
        request.meta.pop("seen_at", None)
        for name in CONDITIONS:
            request.headers.pop(name, None)
        if request.meta.get("dont_cache"):
            return None
        slot = self._slot(request)
        stored = self.cache.store.get(slot)
        page = CachedPage.from_bytes(stored) if stored else None
        if page and page.is_fresh(self.fresh_for):
            self.stats.inc_value("httpcache/hit")
            request.meta["seen_at"] = page.seen_at
            self.looked_up[request] = slot, None
            return page.response
        self.stats.inc_value("httpcache/miss")
        conditions = page.conditions() if page and request.method == "GET" else {}
        request.headers.update(conditions)
        self.looked_up[request] = slot, page if conditions else None
        return None

    def process_response(self, request: Request, response: Response) -> Response:
        slot, stale = self.looked_up.pop(request, (None, None))
        if slot is None:
            return response
        if "cached" in response.flags:
            self._arrive(request, response, slot)
            return response
        page = CachedPage(response, datetime.now(UTC))
        if is_confirmed := stale is not None and response.status == 304:
            self.stats.inc_value("httpcache/revalidate")
            page = stale.confirmed_by(response)
        request.meta["seen_at"] = page.seen_at
        if "Set-Cookie" in page.response.headers:  # or two queries would get one session
            slot = slot._replace(is_shared=False)
        if is_redirect(response):
            request.meta[_HELD] = (*request.meta.get(_HELD, ()), (slot, page.to_bytes()))
        elif is_confirmed or may_keep(request, response):
            self.stats.inc_value("httpcache/store")
            self.cache.store.put(slot, page.to_bytes())
        else:
            self._give_up(request, response, slot)
            return response
        self._arrive(request, page.response, slot)
        return page.response

    def _slot(self, request: Request) -> Slot:
        """A page asked for with a session's cookie belongs to the request that began the session.

        The cookie's value, which is new in every crawl, is no part of it.
        """
        key, meta = request_key(request), request.meta
        first = self.first_keys.setdefault(meta.get("cookiejar"), key)
        if trail := meta.get(TRAIL):
            scope = sha256(trail[-1].key + trail[-1].scope).digest()
        else:
            scope = first if meta.get("depth") or meta.get("page") else key
        sent = request.headers.get("Cookie")
        has_session = sent is not None and sent.count(b";") >= len(request.cookies)
        is_circling = request.url in meta.get("redirect_urls", ())
        return Slot(key, scope, is_shared=not has_session and not is_circling)

    def _arrive(self, request: Request, response: Response, slot: Slot) -> None:
        request.meta[TRAIL] = (*request.meta.get(TRAIL, ()), slot)
        if not is_redirect(response):
            for held in request.meta.pop(_HELD, ()):
                self.cache.store.put(*held)

    def _give_up(self, request: Request, response: Response, slot: Slot) -> None:
        self.stats.inc_value("httpcache/uncacheable")
        self.cache.forget(request.meta.get(TRAIL, ()))
        # A shop that is busy has not taken back its page.
        if response.status < 500 and response.status != 429:
            self.cache.store.delete(slot)
