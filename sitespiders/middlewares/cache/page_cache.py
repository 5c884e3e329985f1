"""Answer from the cache while a page is fresh, and revalidate it afterwards."""

import json
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from hashlib import sha256
from typing import Any, Self
from weakref import WeakKeyDictionary

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Headers, Response
from scrapy.http.request import NO_CALLBACK
from scrapy.responsetypes import responsetypes

from sitespiders import limits
from sitespiders.formats.scalars import parse_number
from sitespiders.middlewares.cache.result_cache import TRAIL, ResultCache
from sitespiders.middlewares.cache.storage import CacheStorage, Slot, get_cache_folder
from sitespiders.page.diagnosis import is_bot_wall
from sitespiders.page.truncation import TRUNCATION_FLAGS
from sitespiders.spiders.base import ShopSpider
from sitespiders.spiders.failures import PAST_THE_LAST_PAGE
from sitespiders.spiders.render_flags import UNSETTLED

CONDITIONS = (b"If-None-Match", b"If-Modified-Since")
# The description's cookies count through `request.cookies`; a session's through the slot's scope.
_NOT_IN_KEY = (b"Accept-Encoding", b"Cookie", b"Referer", *CONDITIONS)
_RENEWED_BY_304 = (b"Set-Cookie", b"Etag")

_REDIRECTS = (301, 302, 303, 307, 308)
# These all mean that there are no rules to obey.
_NO_ROBOTS_FILE = (400, 401, 403, 404, 410)
_NOT_WHOLE = frozenset({*TRUNCATION_FLAGS, "dataloss", "download_stopped", UNSETTLED})

# Redirects wait here until they have led to a page that is kept, and not to a bot wall.
_HELD = "cache_held_redirects"


class CacheMiddleware:
    """Caches pages, and gives the spider a result cache in the same file.

    Scrapy's own serves a stale page when the shop is down, and knows nothing of sessions.
    """

    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        size = parse_number("HTTPCACHE_MAX_BYTES", settings["HTTPCACHE_MAX_BYTES"], int, least=1)
        self.storage = CacheStorage(get_cache_folder(settings), size or limits.HTTPCACHE_MAX_BYTES)
        crawler.signals.connect(self.storage.close, signals.engine_stopped)
        self.stats = crawler.stats
        if isinstance(crawler.spider, ShopSpider):
            self.storage.concealer = crawler.spider.concealer
            crawler.spider.result_cache = ResultCache(self.storage, self.stats)
        window = "HTTPCACHE_EXPIRATION_SECS"
        self.fresh_for = parse_number(window, settings[window], float) or 0
        self.first_keys: dict[Any, bytes] = {}
        self.looked_up: WeakKeyDictionary[Request, tuple[Slot, CachedPage | None]]
        self.looked_up = WeakKeyDictionary()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("HTTPCACHE_ENABLED"):
            raise NotConfigured
        return cls(crawler)

    def process_request(self, request: Request) -> Response | None:
        # A retry or a redirect is a copy of the request before it.
        request.meta.pop("seen_at", None)
        request.meta.pop("cached_at", None)
        for name in CONDITIONS:
            request.headers.pop(name, None)
        if request.meta.get("dont_cache"):
            return None
        slot = self._slot(request)
        stored = self.storage.get(slot)
        page = CachedPage.from_bytes(stored) if stored else None
        if page and page.is_fresh(self.fresh_for):
            self.stats.inc_value("httpcache/hit")
            request.meta["seen_at"] = request.meta["cached_at"] = page.seen_at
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
            self._extend_trail(request, response, slot)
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
        elif is_confirmed or is_cacheable(request, response):
            self.stats.inc_value("httpcache/store")
            self.storage.put(slot, page.to_bytes())
        else:
            self._discard(request, response, slot)
            return response
        self._extend_trail(request, page.response, slot)
        return page.response

    def _slot(self, request: Request) -> Slot:
        """Choose the slot of a request's page.

        A page asked for with a session's cookie belongs to the request that began the session.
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

    def _extend_trail(self, request: Request, response: Response, slot: Slot) -> None:
        """Add the slot to the request's trail, and store the redirects that led to a kept page."""
        request.meta[TRAIL] = (*request.meta.get(TRAIL, ()), slot)
        if not is_redirect(response):
            for held in request.meta.pop(_HELD, ()):
                self.storage.put(*held)

    def _discard(self, request: Request, response: Response, slot: Slot) -> None:
        """Drop what is stored for a page that can't be kept, and the redirects to it."""
        self.stats.inc_value("httpcache/uncacheable")
        self.storage.delete(*request.meta.get(TRAIL, ()))
        # A shop that is busy has not taken back its page.
        if response.status < 500 and response.status != 429:
            self.storage.delete(slot)


def request_key(request: Request) -> bytes:
    """Digest what sets a request apart, so that its secrets don't reach the disk."""
    headers = sorted(pair for pair in request.headers.items() if pair[0] not in _NOT_IN_KEY)
    render = request.meta.get("render")
    url = request.url if render else request.url.partition("#")[0]
    parts = (request.method, url, request.body, headers, request.cookies or None)
    return sha256(ascii((parts, request.meta.get("proxy"), render)).encode()).digest()


@dataclass(frozen=True)
class CachedPage:
    """A response as the cache keeps it."""

    response: Response
    # When the shop last confirmed it.
    seen_at: datetime

    def to_bytes(self) -> bytes:
        response = self.response
        headers = [
            (name.decode("latin-1"), value.decode("latin-1"))
            for name, values in response.headers.items()
            for value in values
        ]
        flags = [flag for flag in response.flags if flag != "cached"]
        head = [self.seen_at.timestamp(), response.url, response.status, headers, flags]
        return b"\n".join((json.dumps(head).encode(), response.body))

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        head, _, body = stored.partition(b"\n")
        timestamp, url, status, pairs, flags = json.loads(head)
        headers = Headers()
        for name, value in pairs:
            headers.appendlist(name.encode("latin-1"), value.encode("latin-1"))
        kind = responsetypes.from_args(headers=headers, url=url, body=body)
        response = kind(url, status, headers, body, [*flags, "cached"])
        return cls(response, datetime.fromtimestamp(timestamp, UTC))

    def is_fresh(self, seconds: float) -> bool:
        return 0 <= (datetime.now(UTC) - self.seen_at).total_seconds() < seconds

    def conditions(self) -> dict[bytes, bytes]:
        """Return the headers that let the shop answer "not modified"."""
        response = self.response
        # A rendered page's prices come from elsewhere than the document that would be confirmed.
        if response.status != 200 or "rendered" in response.flags:
            return {}
        validators = (response.headers.get("Etag"), _usable_last_modified(response.headers))
        return {name: value for name, value in zip(CONDITIONS, validators, strict=True) if value}

    def confirmed_by(self, not_modified: Response) -> Self:
        headers = self.response.headers.copy()
        for name in _RENEWED_BY_304:
            if values := not_modified.headers.getlist(name):
                headers.setlist(name, values)
        response = self.response.replace(headers=headers)
        return replace(self, response=response, seen_at=datetime.now(UTC))


def _usable_last_modified(headers: Headers) -> bytes | None:
    """Return Last-Modified, unless the page could have changed again within that second."""
    modified, sent = headers.get("Last-Modified"), headers.get("Date")
    if not (modified and sent):
        return modified
    try:
        is_past = parsedate_to_datetime(modified.decode()) < parsedate_to_datetime(sent.decode())
    except (TypeError, ValueError):
        return None
    return modified if is_past else None


def is_redirect(response: Response) -> bool:
    return response.status in _REDIRECTS and "Location" in response.headers


def is_cacheable(request: Request, response: Response) -> bool:
    """Is the response whole, and what the shop has to say about this page?"""
    if not _is_an_answer(request, response) or _NOT_WHOLE.intersection(response.flags):
        return False
    return not is_bot_wall(response)


def _is_an_answer(request: Request, response: Response) -> bool:
    if request.callback is NO_CALLBACK:
        return response.status in (200, *_NO_ROBOTS_FILE)
    if request.meta.get("page") and response.status in PAST_THE_LAST_PAGE:
        return True
    return response.status == 200 and bool(response.body)
