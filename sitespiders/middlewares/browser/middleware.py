"""Run the scripts of pages whose request says `render`."""

from typing import TYPE_CHECKING, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.retry import get_retry_request
from scrapy.http import HtmlResponse, Response
from scrapy.http.request import NO_CALLBACK

from sitespiders.middlewares.body_limit import BodyLimitMiddleware
from sitespiders.middlewares.browser.executable import find_chromium
from sitespiders.page.truncation import TRUNCATION_FLAGS
from sitespiders.spiders.failures import RequestNotNeeded

if TYPE_CHECKING:
    from sitespiders.middlewares.browser.renderer import Renderer


class RenderMiddleware:
    """Gives a page to Chromium, once it has been fetched under the same rules as any other."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.renderer: Renderer | None = None
        crawler.signals.connect(self.close, signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        if request.meta.get("render") and not self.renderer:
            find_chromium(self.crawler.settings)

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        if not request.meta.get("render") or not _needs_rendering(response):
            return response
        if self.renderer is None:
            from sitespiders.middlewares.browser.renderer import Renderer

            self.renderer = Renderer(self.crawler, self._is_running)
        page, is_lacking = await self.renderer.render(request, response.replace(cls=HtmlResponse))
        if not self._is_running():
            if request.callback is NO_CALLBACK:
                raise RequestNotNeeded  # a step of SESSION, which no queue keeps
            return request  # its steps were cut short; back into the queue, which JOBDIR keeps
        assert self.crawler.spider
        if is_lacking and (again := get_retry_request(request, spider=self.crawler.spider)):
            return again
        limit = self.crawler.get_downloader_middleware(BodyLimitMiddleware)
        return limit.process_response(request, page) if limit else page

    async def close(self) -> None:
        if self.renderer:
            await self.renderer.close()

    def _is_running(self) -> bool:
        return self.crawler.engine.running


def _needs_rendering(response: Response) -> bool:
    if response.status != 200 or {"cached", *TRUNCATION_FLAGS}.intersection(response.flags):
        return False
    start = response.body[:1000].lstrip().lower()
    is_html = isinstance(response, HtmlResponse) or b"<html" in start
    return is_html and bool(start) and not start.startswith((b"{", b"["))
