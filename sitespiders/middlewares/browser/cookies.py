"""Cookies between Scrapy's jar, which keeps the session, and a browser that keeps nothing."""

from collections.abc import Iterable, Mapping
from http.cookiejar import Cookie
from typing import Any


def for_browser(cookie: Cookie) -> Any:
    host = cookie.domain
    if host.count(".") == 1:  # the jar spells a name without dots as name.local
        host = host.removesuffix(".local")
    return {
        "name": cookie.name,
        "value": cookie.value or "",
        "domain": host,
        "path": cookie.path,
        "secure": cookie.secure,
    }


def changes(
    before: Iterable[Mapping[str, Any]], after: Iterable[Mapping[str, Any]], host: str
) -> list[str]:
    """Set-Cookie headers that tell the jar what the page's scripts and requests did."""
    old, new = _values(before, host), _values(after, host)
    deleted = [f"{name}=; {place}; Max-Age=0" for name, place in old if (name, place) not in new]
    return deleted + [
        f"{name}={value}; {place}"
        for (name, place), value in new.items()
        if old.get((name, place)) != value
    ]


def _values(cookies: Iterable[Mapping[str, Any]], host: str) -> dict[tuple[str, str], str]:
    return {
        (cookie["name"], _place(cookie)): cookie["value"]
        for cookie in cookies
        if cookie["domain"] == host
        or (cookie["domain"].startswith(".") and f".{host}".endswith(cookie["domain"]))
    }


def _place(cookie: Mapping[str, Any]) -> str:
    domain = f"; Domain={cookie['domain']}" if cookie["domain"].startswith(".") else ""
    return f"Path={cookie['path']}{domain}{'; Secure' if cookie['secure'] else ''}"
