"""What one page may ask for, and how its requests fare."""

from contextlib import suppress
from typing import Any
from urllib.parse import urljoin, urlsplit

from playwright import async_api as playwright
from scrapy import Request
from scrapy.http import TextResponse

from sitespiders.middlewares.browser.proxy import FilteringProxy, endpoint_of
from sitespiders.middlewares.credentials import HAS_SECRETS
from sitespiders.outcomes import PageError, Status
from sitespiders.urls import is_web_url, site_and_port, site_of

_NEVER_LOADED = ("image", "font", "media", "texttrack", "manifest", "ping")
_MAY_BRING_OFFERS = ("fetch", "xhr", "script")
_BLOCKING = (403, 429)
_LEFT_TO_THE_BROWSER = (
    *("accept", "accept-encoding", "content-length", "content-type", "cookie", "host"),
    *("if-modified-since", "if-none-match", "proxy-authorization", "referer", "user-agent"),
)


class PageTraffic:
    """Routes one page's requests, and records those that are pending or have failed."""

    def __init__(self, request: Request, document: TextResponse, proxy: FilteringProxy) -> None:
        self.request, self.document, self.proxy = request, document, proxy
        self.pending: set[playwright.Request] = set()
        self.failures: list[PageError] = []
        # What may only be a tracker that an ad-blocking name server keeps away.
        self.possible_failure: PageError | None = None
        # Where the page tried to go instead. Scrapy follows that as it does any redirect.
        self.redirect_url: str | None = None
        self.has_loaded = self._has_document = False
        headers = request.headers.to_unicode_dict().items()
        self._own_headers = {
            str(name).lower(): value
            for name, value in headers
            if name.lower() not in _LEFT_TO_THE_BROWSER
        }

    async def watch(self, page: playwright.Page, request: Request) -> None:
        self._page = page
        page.on("load", lambda _: setattr(self, "has_loaded", True))
        page.on("request", self._started)
        page.on("websocket", lambda socket: self.proxy.admit(socket.url))
        page.on("response", self._answered)
        page.on("requestfinished", lambda finished: self.pending.discard(finished))
        page.on("requestfailed", self._failed)
        page.on("popup", _close_popup)
        await page.route("**", self._route)
        if self._own_headers or self.request.meta.get(HAS_SECRETS):
            # Not by the route, whose headers would follow a redirect to another site.
            self._devtools = await page.context.new_cdp_session(page)
            self._devtools.on("Fetch.requestPaused", self._set_headers)
            await self._devtools.send("Fetch.enable")

    @property
    def is_waiting_for_shop(self) -> bool:
        return any(self._is_shop_url(request.url) for request in self.pending)

    async def _route(self, route: playwright.Route, asked: playwright.Request) -> None:
        with suppress(playwright.Error):  # the page may have closed meanwhile
            is_main = asked.is_navigation_request() and asked.frame == self._page.main_frame
            if is_main and not self._has_document:
                self._has_document = True
                await route.fulfill(headers=self._document_headers(), body=self._document_text())
            elif is_main and asked.method == "GET":
                self.redirect_url = asked.url
                await route.fulfill(status=204)
            elif asked.resource_type in _NEVER_LOADED:
                await route.abort()
            else:
                await route.continue_()

    async def _set_headers(self, paused: dict[str, Any]) -> None:
        """Add the shop's headers to a request to it, and tell others no more than its origin."""
        url, headers = paused["request"]["url"], paused["request"]["headers"]
        headers = {name.lower(): value for name, value in headers.items()}
        is_downgrade = self.document.url.startswith("https:") and not url.startswith("https:")
        if is_web_url(url) and site_and_port(url) == site_and_port(self.document.url):
            headers |= {} if is_downgrade else self._own_headers
        elif "referer" in headers:
            headers["referer"] = urljoin(headers["referer"], "/")
        listed = [{"name": name, "value": value} for name, value in headers.items()]
        with suppress(playwright.Error):
            await self._devtools.send(
                "Fetch.continueRequest", {"requestId": paused["requestId"], "headers": listed}
            )

    def _document_text(self) -> bytes:
        stated = self.request.encoding  # other than UTF-8 only by the description's ENCODING
        document = self.document if stated == "utf-8" else self.document.replace(encoding=stated)
        return document.text.encode(errors="replace")

    def _document_headers(self) -> dict[str, str]:
        headers = {"content-type": "text/html; charset=utf-8"}
        cookies = b"\n".join(self.document.headers.getlist("Set-Cookie")).decode(errors="replace")
        return headers | ({"set-cookie": cookies} if cookies else {})

    def _started(self, asked: playwright.Request) -> None:
        if is_web_url(asked.url) and asked.resource_type not in _NEVER_LOADED:
            self.proxy.admit(asked.url)
            if asked.resource_type in _MAY_BRING_OFFERS:
                self.pending.add(asked)

    def _answered(self, answer: playwright.Response) -> None:
        status = answer.status
        is_fault = status >= 500 or status in _BLOCKING
        if is_fault and answer.request in self.pending:
            self.pending.discard(answer.request)
            if status != 403 or self._is_shop_url(answer.url):
                kind = Status.BLOCKED if status in _BLOCKING else Status.FAILED
                self.failures.append(_page_error(kind, answer.url, f"got HTTP {status}"))

    def _failed(self, asked: playwright.Request) -> None:
        if asked not in self.pending:
            return
        self.pending.discard(asked)
        if refusal := self.proxy.refusals.get(endpoint_of(asked.url)):
            self.possible_failure = refusal
        elif "ERR_ABORTED" not in (asked.failure or ""):
            error = _page_error(Status.FAILED, asked.url, f"failed ({asked.failure})")
            if self._is_shop_url(asked.url):
                self.failures.append(error)
            elif asked.resource_type != "script":
                self.possible_failure = self.possible_failure or error

    def _is_shop_url(self, url: str) -> bool:
        return f".{site_of(url)}".endswith(f".{site_of(self.document.url)}")


def _page_error(status: Status, url: str, what: str) -> PageError:
    parts = urlsplit(url)
    return PageError(status, f"the page's request to {parts.hostname}{parts.path[:100]} {what}")


async def _close_popup(page: playwright.Page) -> None:
    with suppress(playwright.Error):
        await page.close()
