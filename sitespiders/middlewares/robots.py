"""Obey robots.txt as RFC 9309 has it, fetched with the shop's own proxy and timeout."""

import asyncio
import re
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadTimeoutError, IgnoreRequest, NotConfigured
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.robotstxt import RobotParser, decode_robotstxt
from scrapy.utils.httpobj import urlparse_cached
from scrapy.utils.misc import build_from_crawler, load_object

from sitespiders import limits
from sitespiders.outcomes import Status
from sitespiders.page.diagnosis import is_bot_wall
from sitespiders.spiders.failures import PageRefused, RequestNotNeeded, page_error_from

_INHERITED = ("download_slot", "download_timeout", "proxy")
_AGENT_LINE = re.compile(r"\s*user[- ]?agent(?:\s*:|\s)\s*(\*(?![^\s#])|[\w-]*)", re.IGNORECASE)
# What the groups are renamed to, since parsers take any part of our name for the whole.
_US, _OTHERS = "us", "others"


class RobotsMiddleware:
    """Refuses the pages that robots.txt forbids, and passes its Crawl-delay to the pacer.

    Scrapy's own asks for robots.txt without the request's proxy, ignores Crawl-delay, and allows
    everything where the file is out of reach.
    """

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        agent = crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"]
        self.token = find_product_token(agent or "")
        self.parsers: dict[str, asyncio.Task[RobotParser | None]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        return cls(crawler)

    async def process_request(self, request: Request) -> Request | None:
        if request.meta.get("dont_obey_robotstxt"):
            return None
        url = urlparse_cached(request)
        address = f"{url.scheme}://{url.netloc}/robots.txt"
        if address not in self.parsers:
            self.parsers[address] = asyncio.create_task(self._load(address, request))
        try:
            parser = await self.parsers[address]
        except RequestNotNeeded:
            if request.callback is NO_CALLBACK:
                raise
            return request  # the crawl is stopping, and a resumed one must ask for this page
        except PageRefused as refusal:
            raise PageRefused(*refusal.error) from None  # one for each page, or its traceback grows
        if parser and not parser.allowed(request.url, _US):
            self.crawler.stats.inc_value("robotstxt/forbidden")
            raise PageRefused(Status.ROBOTS, "the shop's robots.txt forbids this page")
        if parser and (asked := parser.crawl_delay(_US)):
            request.meta["crawl_delay"] = min(asked, limits.MAX_RETRY_AFTER_SECONDS)
        return None

    async def _load(self, address: str, page: Request) -> RobotParser | None:
        """Return the rules, or None where there are none. Raises if they can't be known."""
        response = await self._fetch(address, page)
        if response is None or 300 <= response.status < 500:
            return None
        if response.status >= 500:
            cause = f"the shop's robots.txt gives HTTP {response.status}"
            if is_bot_wall(response):
                raise PageRefused(Status.BLOCKED, f"{cause}, with a bot wall")
            raise PageRefused(Status.ROBOTS, f"{cause}, which forbids every page for now")
        parser_class = load_object(self.crawler.settings["ROBOTSTXT_PARSER"])
        rules = _rename_groups(decode_robotstxt(response.body, None), self.token).encode()
        parser: RobotParser = build_from_crawler(parser_class, self.crawler, rules)
        return parser

    async def _fetch(self, address: str, page: Request) -> Response | None:
        meta = {name: page.meta[name] for name in _INHERITED if name in page.meta}
        request = Request(address, NO_CALLBACK, meta=meta | {"dont_obey_robotstxt": True})
        if credentials := page.headers.get("Proxy-Authorization"):
            request.headers["Proxy-Authorization"] = credentials
        try:
            return await self.crawler.engine.download_async(request)
        except RequestNotNeeded:
            raise
        except IgnoreRequest as error:
            if isinstance(error, PageRefused) and error.error.status != Status.REFUSED:
                raise
            return None  # its redirects lead nowhere, which counts as no file
        except Exception as error:
            del self.parsers[address]  # a later page asks again
            if isinstance(error, DownloadTimeoutError):
                cause = f"no answer for robots.txt within {meta.get('download_timeout', 0):g} s"
                raise PageRefused(Status.TIMED_OUT, cause) from None
            raise PageRefused(*page_error_from(error, request)) from None


def find_product_token(user_agent: str) -> str:
    """Return the crawler's own name: `foobot` of `Mozilla/5.0 (compatible; Foobot/1.0)`."""
    patterns = (r"\b(sitespiders)/", r"compatible; *([\w-]+)", r"([\w-]*)")
    return next(found[1] for text in patterns if (found := re.search(text, user_agent.lower())))


def _rename_groups(robots: str, token: str) -> str:
    lines = robots.splitlines()
    for number, line in enumerate(lines):
        if (found := _AGENT_LINE.match(line)) and found[1] != "*":
            lines[number] = f"User-agent: {_US if found[1].lower() == token else _OTHERS}"
    return "\n".join(lines)
