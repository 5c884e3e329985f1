"""Obey robots.txt, fetched with the shop's own proxy and timeout."""

import asyncio
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadTimeoutError, NotConfigured
from scrapy.http.request import NO_CALLBACK
from scrapy.robotstxt import RobotParser
from scrapy.utils.httpobj import urlparse_cached
from scrapy.utils.misc import build_from_crawler, load_object

from sitespiders import limits
from sitespiders.outcomes import Status
from sitespiders.spiders.failures import PageRefused

_INHERITED = ("download_slot", "download_timeout", "proxy")


class RobotsMiddleware:
    """Refuses the pages that robots.txt forbids, and passes its Crawl-delay to the pacer.

    Scrapy's own asks for robots.txt without the request's proxy, and ignores Crawl-delay.
    """

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.agent = crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"]
        self.parsers: dict[str, asyncio.Task[RobotParser | None]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("dont_obey_robotstxt"):
            return
        url = urlparse_cached(request)
        address = f"{url.scheme}://{url.netloc}/robots.txt"
        if address not in self.parsers:
            self.parsers[address] = asyncio.create_task(self._fetch(address, request))
        if (parser := await self.parsers[address]) is None:
            return
        if not parser.allowed(request.url, self.agent):
            self.crawler.stats.inc_value("robotstxt/forbidden")
            raise PageRefused(Status.ROBOTS, "the shop's robots.txt forbids this page")
        if asked := parser.crawl_delay(self.agent):
            request.meta["crawl_delay"] = min(asked, limits.MAX_RETRY_AFTER_SECONDS)

    async def _fetch(self, address: str, page: Request) -> RobotParser | None:
        meta = {name: page.meta[name] for name in _INHERITED if name in page.meta}
        request = Request(address, NO_CALLBACK, meta=meta | {"dont_obey_robotstxt": True})
        if credentials := page.headers.get("Proxy-Authorization"):
            request.headers["Proxy-Authorization"] = credentials
        try:
            response = await self.crawler.engine.download_async(request)
        except DownloadTimeoutError:
            # Its pages would hang too. A later one asks again.
            del self.parsers[address]
            cause = f"no answer for robots.txt within {meta.get('download_timeout', 0):g} s"
            raise PageRefused(Status.TIMED_OUT, cause) from None
        except Exception:  # the page's own request will fail with the real cause
            return None
        if response.status != 200:
            return None
        parser_class = load_object(self.crawler.settings["ROBOTSTXT_PARSER"])
        parser: RobotParser = build_from_crawler(parser_class, self.crawler, response.body)
        return parser
