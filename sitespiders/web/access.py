"""Who may use the server."""

import hmac
import os
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import Self
from urllib.parse import urlsplit

from fastapi import HTTPException, Request, Response
from scrapy.settings import BaseSettings

from sitespiders.errors import InputError

# The paths that are for people: other sites may link to them, and each takes the sign-in form.
PAGES = ("/", "/history")
_COOKIE_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True)
class Access:
    """Lets in those with the token or, if there is none, only this machine's programs."""

    host: str
    token: str | None = field(default=None, repr=False)

    @classmethod
    def from_settings(cls, host: str, settings: BaseSettings) -> Self:
        token = str(settings["SERVE_TOKEN"] or os.environ.get("SITESPIDERS_TOKEN", "")).strip()
        if not (token.isascii() and token.isprintable()):
            raise InputError("the token must be printable ASCII, so that a header can carry it")
        return cls(host, token or None)

    def check(self, request: Request) -> None:
        if not self.token and not self._is_own_name(request.headers.get("host", "")):
            # A page elsewhere can point its own name at 127.0.0.1, but not hide that name.
            raise HTTPException(403, "without a token, this server answers only as localhost")
        if self.token and _is_signing_in(request) and "sec-fetch-site" not in request.headers:
            return  # a proxy may have changed its Host, and its form must hold the token anyway
        if _is_from_another_site(request):
            raise HTTPException(403, "other sites' pages may not use this server")
        if self.token and not (_is_signing_in(request) or self._has_token(request)):
            cause = "this server needs its token, as Authorization: Bearer TOKEN"
            raise HTTPException(401, cause, {"WWW-Authenticate": "Bearer"})

    def is_token(self, given: str) -> bool:
        return bool(self.token) and _are_equal(_digest(given.strip()), _digest(self.token or ""))

    def set_cookie(self, request: Request, response: Response) -> None:
        """Set a cookie that proves the token without holding it."""
        response.set_cookie(
            _cookie_name(request),
            _digest(self.token or ""),
            max_age=_COOKIE_SECONDS,
            path=None,  # so the browser keeps it from a proxy's other sub-paths
            secure=request.scope["scheme"] == "https",
            httponly=True,
            samesite="lax",
        )

    def _has_token(self, request: Request) -> bool:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return self.is_token(given)
        return _are_equal(request.cookies.get(_cookie_name(request), ""), _digest(self.token or ""))

    def _is_own_name(self, host_header: str) -> bool:
        try:
            name = urlsplit(f"//{host_header}").hostname or ""
            return name in ("localhost", self.host.lower()) or ip_address(name).is_loopback
        except ValueError:
            return False


def _is_from_another_site(request: Request) -> bool:
    """Did another site's page send this? A link that a person follows to ours doesn't count."""
    headers = request.headers
    if (site := headers.get("sec-fetch-site")) is None:
        origin = headers.get("origin")
        return origin is not None and origin.partition("://")[2] != headers.get("host")
    is_click = headers.get("sec-fetch-user") == "?1" and headers.get("sec-fetch-dest") == "document"
    is_visit = is_click and request.method == "GET" and request.scope["path"] in PAGES
    return site not in ("same-origin", "none") and not is_visit


def _is_signing_in(request: Request) -> bool:
    return request.method == "POST" and request.scope["path"] in PAGES


def _cookie_name(request: Request) -> str:
    """Name the cookie by port: two servers on one machine may have two tokens."""
    return f"sitespiders-{request.scope['server'][1]}"


def _digest(token: str) -> str:
    return hmac.new(token.encode(errors="replace"), b"search page", "sha256").hexdigest()


def _are_equal(one: str, other: str) -> bool:
    return hmac.compare_digest(one.encode(errors="replace"), other.encode(errors="replace"))
