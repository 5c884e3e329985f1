"""A cached page: which requests it answers, and how it is written down."""

import json
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from hashlib import sha256
from typing import Self

from scrapy import Request
from scrapy.http import Headers, Response
from scrapy.http.request import NO_CALLBACK
from scrapy.responsetypes import responsetypes

from sitespiders.middlewares.browser.shortfalls import UNSETTLED
from sitespiders.page.kinds import is_bot_wall
from sitespiders.spiders.failures import PAST_THE_LAST_PAGE

CONDITIONS = (b"If-None-Match", b"If-Modified-Since")
# The description's cookies count through `request.cookies`; a session's through the slot's scope.
_NOT_IN_KEY = (b"Accept-Encoding", b"Cookie", b"Referer", *CONDITIONS)
_RENEWED_BY_304 = (b"Set-Cookie", b"Etag")


def request_key(request: Request) -> bytes:
    """A digest, so that the secrets in a request don't reach the disk."""
    headers = sorted(pair for pair in request.headers.items() if pair[0] not in _NOT_IN_KEY)
    render = request.meta.get("render")
    url = request.url if render else request.url.partition("#")[0]
    parts = (request.method, url, request.body, headers, request.cookies or None)
    return sha256(ascii((parts, request.meta.get("proxy"), render)).encode()).digest()


@dataclass(frozen=True)
class CachedPage:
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
        """The headers that let the shop answer "not modified"."""
        response = self.response
        # A rendered page's prices come from elsewhere than the document that would be confirmed.
        if response.status != 200 or "rendered" in response.flags:
            return {}
        validators = (response.headers.get("Etag"), _telling_date(response.headers))
        return {name: value for name, value in zip(CONDITIONS, validators, strict=True) if value}

    def confirmed_by(self, not_modified: Response) -> Self:
        headers = self.response.headers.copy()
        for name in _RENEWED_BY_304:
            if values := not_modified.headers.getlist(name):
                headers.setlist(name, values)
        response = self.response.replace(headers=headers)
        return replace(self, response=response, seen_at=datetime.now(UTC))


def _telling_date(headers: Headers) -> bytes | None:
    """Last-Modified, unless the page could have changed again within that same second."""
    modified, sent = headers.get("Last-Modified"), headers.get("Date")
    if not (modified and sent):
        return modified
    try:
        is_past = parsedate_to_datetime(modified.decode()) < parsedate_to_datetime(sent.decode())
    except (TypeError, ValueError):
        return None
    return modified if is_past else None


_REDIRECTS = (301, 302, 303, 307, 308)
# These all mean that there are no rules to obey.
_NO_ROBOTS_FILE = (400, 401, 403, 404, 410)
_NOT_WHOLE = frozenset({"cut", "dataloss", "download_stopped", UNSETTLED})


def is_redirect(response: Response) -> bool:
    return response.status in _REDIRECTS and "Location" in response.headers


def may_keep(request: Request, response: Response) -> bool:
    if not _is_an_answer(request, response) or _NOT_WHOLE.intersection(response.flags):
        return False
    return not _may_have_broken_off(response) and not is_bot_wall(response)


def _is_an_answer(request: Request, response: Response) -> bool:
    if request.callback is NO_CALLBACK:
        return response.status in (200, *_NO_ROBOTS_FILE)
    if request.meta.get("page") and response.status in PAST_THE_LAST_PAGE:
        return True
    return response.status == 200 and bool(response.body)


def _may_have_broken_off(response: Response) -> bool:
    """Where the shop stated no length, only its closing tag shows that a page is whole."""
    if "partial" not in response.flags or b"<html" not in response.body[:2000].lower():
        return False
    return b"</html>" not in response.body.lower()
