"""Run RENDER's steps on an open page (wait, scroll, press "more"), and check the result."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from playwright.async_api import Page
from scrapy import Request
from scrapy.http import HtmlResponse

from sitespiders import limits
from sitespiders.description.model import Render
from sitespiders.middlewares.browser.traffic import PageTraffic
from sitespiders.outcomes import PageError, Status
from sitespiders.page import diagnosis, document
from sitespiders.spiders.failures import PageRefused
from sitespiders.spiders.render_flags import BROKE_OFF, MORE_LEFT, SCROLLS_ON, UNSETTLED

Check = Callable[[], Awaitable[bool]]

SAYS_NO_RESULTS = PageError(Status.NO_RESULTS, "")
_POLL_SECONDS = 0.05
# For how long nothing must happen before a page counts as done, as probably done, as paused.
_LONG_QUIET, _QUIET, _PAUSE = 2.0, 0.6, 0.2
# Tickers and carousels never rest.
_RESTLESS_SECONDS = 3.0
_SIZE = "() => document.getElementsByTagName('*').length"
_HTML = "most => document.documentElement?.outerHTML.slice(0, most) ?? ''"
_SCROLL = """() => {
  for (const box of document.querySelectorAll('html, body, main, section, div, ul'))
    if (box.scrollHeight > box.clientHeight + 1) box.scrollTop = box.scrollHeight;
  window.dispatchEvent(new Event('scroll'));
}"""


def diagnose(response: HtmlResponse) -> PageError:
    """Say what a crawl would report if the rules found nothing on the page."""
    page = document.Page(response)
    return diagnosis.find_block(page) or diagnosis.explain_empty(page)


class RenderSteps:
    """Runs the steps on one page. A step that hangs past `timeout` raises TimeoutError."""

    def __init__(self, traffic: PageTraffic, is_wanted: Callable[[], bool]) -> None:
        meta = traffic.request.meta
        self.render: Render = meta["render"]
        self.timeout: float = meta["download_timeout"]
        # `wait` usually names something on the listing, which a row's own page lacks.
        self.is_detail = bool(meta.get("rows"))
        self.traffic, self.is_wanted = traffic, is_wanted
        self.missed_wait = False
        self.flags: list[str] = []

    async def run(self, page: Page) -> None:
        self.page = page
        await self._with_timeout(self._load)
        if self.missed_wait or self.traffic.redirect_url:
            return
        if await self._repeat(self._scroll, self.render.scroll):
            self.flags.append(SCROLLS_ON)
        if self.render.more and BROKE_OFF not in self.flags:
            went_on = (
                await self._repeat(self._press, self.render.clicks) or self.traffic.redirect_url
            )
            if went_on and await self._with_timeout(self._can_press):
                self.flags.append(MORE_LEFT)
        self.traffic.redirect_url = None

    async def _diagnose(self) -> PageError:
        html = (await self.page.evaluate(_HTML, limits.PAGE_MAX_BYTES)).encode(errors="replace")
        return diagnose(HtmlResponse(self.page.url, body=html, encoding="utf-8"))

    async def _with_timeout(self, step: Check) -> bool:
        self.deadline = time.monotonic() + self.timeout
        async with asyncio.timeout(self.timeout + _LONG_QUIET):
            return await step()

    async def _load(self) -> bool:
        if not self.render.wait:
            await self._settle(_QUIET)
            if (await self._diagnose()).status != Status.LAYOUT_CHANGED:  # no price yet
                await self._settle(_LONG_QUIET)
        elif await self._wait():
            await self._settle(_PAUSE)
        else:
            self.missed_wait = True
        if self.traffic.is_waiting_for_shop or (self.missed_wait and self.traffic.pending):
            self._note_stall()
        return True

    async def _wait(self) -> bool:
        while not await self._settle(_LONG_QUIET, until=self._has_appeared):
            if self._is_over or self.is_detail or self.traffic.failures:
                return False
            error = await self._diagnose()
            if error.status == Status.BLOCKED or error == SAYS_NO_RESULTS:
                return False
        return True

    async def _has_appeared(self) -> bool:
        return await self.page.locator(f"css={self.render.wait}").count() > 0

    async def _repeat(self, step: Check, most: int) -> bool:
        """Repeat a step, and tell whether the page still grew at the last one allowed."""
        for _ in range(most):
            failed_before, self.traffic.possible_failure = len(self.traffic.failures), None
            self.traffic.pending.clear()  # what is still open, such as a long poll, brings no rows
            if await self._with_timeout(step):
                continue
            if self.traffic.pending and self._is_over:
                self._note_stall()
            elif self.traffic.possible_failure:  # it came with a step that brought nothing
                self.traffic.failures.append(self.traffic.possible_failure)
            if self.traffic.failures[failed_before:]:
                self.flags.append(BROKE_OFF)
            return False
        return most > 0

    async def _scroll(self) -> bool:
        return await self._grows_by(lambda: self.page.evaluate(_SCROLL))

    async def _press(self) -> bool:
        # A button may be away while its rows load.
        if not await self._settle(_QUIET * 2, until=self._can_press):
            return False
        button = self.page.locator(f"css={self.render.more}").filter(visible=True).first
        # Sent to the button itself, so that a cookie banner over it doesn't matter.
        return await self._grows_by(lambda: button.dispatch_event("click"))

    async def _can_press(self) -> bool:
        buttons = self.page.locator(f"css={self.render.more}").filter(visible=True)
        return bool(await buttons.evaluate_all("all => all.length && !all[0].disabled"))

    async def _grows_by(self, action: Callable[[], Awaitable[object]]) -> bool:
        before, failed_before = await self.page.evaluate(_SIZE), len(self.traffic.failures)

        async def has_grown() -> bool:
            return bool(await self.page.evaluate(_SIZE) > before + 1)  # a spinner is not growth

        await action()
        await self._settle(_LONG_QUIET, until=has_grown)
        await self._settle(_PAUSE)
        # An error message makes a page grow too.
        has_failed = len(self.traffic.failures) > failed_before
        return not has_failed and bool(await self.page.evaluate(_SIZE) > before)

    async def _settle(self, quiet: float, until: Check | None = None) -> bool:
        """Wait for `until`, and say if it came; or for `quiet` seconds in which nothing happens."""
        size, began = None, time.monotonic()
        busy = shop_busy = began
        while not (until and await until()):
            last_size, size = size, await self.page.evaluate(_SIZE)
            now = time.monotonic()
            busy = now if size != last_size or self.traffic.pending else busy
            shop_busy = now if self.traffic.is_waiting_for_shop else shop_busy
            is_patient = self.traffic.pending and quiet == _LONG_QUIET
            is_restless = not is_patient and now - shop_busy > _RESTLESS_SECONDS + quiet
            if self._is_over or now - busy >= quiet or is_restless:
                return False
            await asyncio.sleep(_POLL_SECONDS)
        return True

    @property
    def _is_over(self) -> bool:
        is_late = time.monotonic() > self.deadline
        return is_late or bool(self.traffic.redirect_url) or not self.is_wanted()

    def _note_stall(self) -> None:
        cause = f"the page's own requests were not answered within {self.timeout:g} s"
        self.traffic.failures.append(PageError(Status.TIMED_OUT, cause))


def check_rendered_page(page: HtmlResponse, request: Request, steps: RenderSteps) -> bool:
    """Flag or refuse a page that is incomplete, and tell whether to try it again."""
    traffic = steps.traffic
    if not (traffic.failures or traffic.possible_failure or steps.missed_wait):
        return False
    if_empty = diagnose(page)
    shows_prices = if_empty.status == Status.LAYOUT_CHANGED
    # Without what RENDER waits for, its prices may be placeholders.
    is_unready = steps.missed_wait and shows_prices and not steps.is_detail
    failure = traffic.failures[-1] if traffic.failures else None
    if failure is None and (is_unready or not (shows_prices or if_empty == SAYS_NO_RESULTS)):
        failure = traffic.possible_failure
    is_blank = steps.missed_wait and if_empty.status == Status.FAILED and _is_first(request)
    if is_unready or (is_blank and not failure):
        raise PageRefused(*(failure or _wait_timeout_error(steps)))
    if failure is None:
        return False
    page.flags.append(UNSETTLED)
    request.meta[UNSETTLED] = failure
    return failure.status == Status.FAILED and (BROKE_OFF in page.flags or not shows_prices)


def _is_first(request: Request) -> bool:
    """Is this the first page? A later one may be blank because the results have run out."""
    return not (request.meta.get("page") or request.meta.get("depth"))


def _wait_timeout_error(steps: RenderSteps) -> PageError:
    cause = f"{steps.render.wait!r} did not appear within {steps.timeout:g} s"
    return PageError(Status.TIMED_OUT, cause)
