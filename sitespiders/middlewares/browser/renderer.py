"""Render a fetched document in Chromium, with the crawl's cookies."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import asynccontextmanager, closing, suppress
from http.cookiejar import Cookie
from typing import Any

from playwright.async_api import Browser, BrowserContext, Error, Page
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.cookies import CookiesMiddleware
from scrapy.http import HtmlResponse, Response, TextResponse
from scrapy.settings import BaseSettings
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler
from scrapy_playwright.page import PageMethod

from sitespiders import limits
from sitespiders.middlewares.browser.chromium import CHROMIUM, first_line
from sitespiders.middlewares.browser.executable import find_chromium
from sitespiders.middlewares.browser.proxy import FilteringProxy, endpoint_of
from sitespiders.middlewares.browser.render_steps import RenderSteps, check_rendered_page
from sitespiders.middlewares.browser.traffic import PageTraffic
from sitespiders.middlewares.guard import AddressGuardMiddleware
from sitespiders.outcomes import Status
from sitespiders.spiders.arguments import mapping_setting
from sitespiders.spiders.failures import PageRefused

_NO_WEBRTC = "delete window.RTCPeerConnection; delete window.webkitRTCPeerConnection;"
_GRACE_SECONDS = 10


class _NeverLoads(Exception):
    """Keeps scrapy-playwright from waiting for a load event that one hung tracker holds back."""


class Renderer:
    """Renders each page in a context and proxy of its own, whose closing ends all that it began."""

    def __init__(self, crawler: Crawler, is_wanted: Callable[[], bool]) -> None:
        self.crawler, self.is_wanted = crawler, is_wanted
        self.options = launch_options(crawler.settings)
        guard = crawler.get_downloader_middleware(AddressGuardMiddleware)
        self.guard = guard or AddressGuardMiddleware(crawler)
        # It is handed open pages, and so starts no driver of its own.
        self.handler = ScrapyPlaywrightDownloadHandler(crawler)
        self.handler.config.target_closed_max_retries = 0

    async def close(self) -> None:
        try:
            await self.handler.close()
        finally:
            await CHROMIUM.release(self)

    async def render(self, request: Request, document: TextResponse) -> tuple[Response, bool]:
        """Return the page, or the redirect that its script made; and whether to try again."""
        async with CHROMIUM.room:
            browser = await CHROMIUM.hold(self, self.options)
            proxy = FilteringProxy(self.guard, request)
            await proxy.start()
            try:
                with closing(proxy):
                    async with self._context(browser, request, proxy) as context:
                        return await self._visit(context, PageTraffic(request, document, proxy))
            except TimeoutError:
                cause = (
                    f"the page's scripts did not end within {request.meta['download_timeout']:g} s"
                )
                raise PageRefused(Status.TIMED_OUT, cause) from None
            except Error as error:
                raise PageRefused(Status.FAILED, f"in Chromium: {first_line(error)}") from None

    @asynccontextmanager
    async def _context(
        self, browser: Browser, request: Request, proxy: FilteringProxy
    ) -> AsyncIterator[BrowserContext]:
        opening = browser.new_context(
            proxy={"server": proxy.url, "bypass": "<-loopback>"},
            user_agent=(request.headers.get("User-Agent") or b"").decode("latin-1") or None,
            ignore_https_errors=not self.crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"),
            accept_downloads=False,
            service_workers="block",
        )
        opened = asyncio.create_task(opening)
        try:
            context = await asyncio.shield(opened)  # so that it is closed, even if we are cancelled
            await context.add_init_script(_NO_WEBRTC)
            await context.route("**", lambda route: route.abort())  # all but our page: popups
            await self._copy_cookies(context, request)
            yield context
        finally:
            with suppress(Error):
                await (await opened).close()
            self.crawler.stats.inc_value("render/pages_closed")

    async def _copy_cookies(self, context: BrowserContext, request: Request) -> None:
        middleware = self.crawler.get_downloader_middleware(CookiesMiddleware)
        for cookie in list(middleware.jars[request.meta.get("cookiejar")]) if middleware else ():
            with suppress(Error):  # Chromium is stricter than the jar
                await context.add_cookies([_cookie_for_browser(cookie)])

    async def _visit(self, context: BrowserContext, traffic: PageTraffic) -> tuple[Response, bool]:
        request, document = traffic.request, traffic.document
        steps, before = RenderSteps(traffic, self.is_wanted), await context.cookies()
        most = steps.timeout * (2 + steps.render.scroll + steps.render.clicks) + _GRACE_SECONDS
        async with asyncio.timeout(most):
            html = await self._load(await context.new_page(), steps)
        headers = document.headers.copy()
        for name in ("Content-Length", "Etag", "Last-Modified"):
            headers.pop(name, None)
        for cookie in _cookie_changes(
            before, await context.cookies(), endpoint_of(document.url)[0]
        ):
            headers.appendlist("Set-Cookie", cookie)
        if traffic.redirect_url:
            headers["Location"] = traffic.redirect_url
            return Response(document.url, 303, headers), False
        headers["Content-Type"] = "text/html; charset=utf-8"
        # Not the browser's address, which a script may have changed to one that no POLICY matches.
        body = html.encode(errors="replace")
        page = HtmlResponse(document.url, 200, headers, body, ["rendered", *steps.flags])
        return page, self.is_wanted() and check_rendered_page(page, request, steps)

    async def _load(self, page: Page, steps: RenderSteps) -> str:
        try:
            loaded = await self.handler.download_request(_playwright_request(page, steps))
        except _NeverLoads:
            return "" if steps.traffic.redirect_url else await page.content()
        return str(loaded.text)


def launch_options(settings: BaseSettings) -> dict[str, Any]:
    given = mapping_setting(settings, "PLAYWRIGHT_LAUNCH_OPTIONS")
    return {"executable_path": find_chromium(settings)} | given


def _playwright_request(page: Page, steps: RenderSteps) -> Request:
    """Build the request for scrapy-playwright. None of it could be pickled in the real one."""
    meta: dict[str, Any] = {
        "playwright": True,
        "playwright_page": page,
        "playwright_include_page": True,
        "playwright_page_init_callback": steps.traffic.watch,
        "playwright_page_goto_kwargs": {"wait_until": "commit"},
        "playwright_page_methods": [PageMethod(_run_steps, steps)],
    }
    return Request(steps.traffic.document.url, meta=meta)


async def _run_steps(page: Page, steps: RenderSteps) -> None:
    await steps.run(page)
    if await page.evaluate("document.documentElement.outerHTML.length") > limits.RENDER_MAX_BYTES:
        raise PageRefused(Status.FAILED, "the page's scripts made it too large to read")
    if not steps.traffic.has_loaded:
        raise _NeverLoads


def _cookie_for_browser(cookie: Cookie) -> Any:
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


def _cookie_changes(
    before: Iterable[Mapping[str, Any]], after: Iterable[Mapping[str, Any]], host: str
) -> list[str]:
    """Build the Set-Cookie headers that tell the jar what the page's scripts and requests did."""
    old, new = _cookie_values(before, host), _cookie_values(after, host)
    deleted = [f"{name}=; {place}; Max-Age=0" for name, place in old if (name, place) not in new]
    return deleted + [
        f"{name}={value}; {place}"
        for (name, place), value in new.items()
        if old.get((name, place)) != value
    ]


def _cookie_values(cookies: Iterable[Mapping[str, Any]], host: str) -> dict[tuple[str, str], str]:
    return {
        (cookie["name"], _cookie_scope(cookie)): cookie["value"]
        for cookie in cookies
        if cookie["domain"] == host
        or (cookie["domain"].startswith(".") and f".{host}".endswith(cookie["domain"]))
    }


def _cookie_scope(cookie: Mapping[str, Any]) -> str:
    domain = f"; Domain={cookie['domain']}" if cookie["domain"].startswith(".") else ""
    return f"Path={cookie['path']}{domain}{'; Secure' if cookie['secure'] else ''}"
