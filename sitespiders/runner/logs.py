"""Log lines without secrets, and without work for lines that nobody will see."""

import logging
import re
from typing import Any, Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.logformatter import LogFormatter, LogFormatterResult

from sitespiders.urls import without_secrets

_URL = re.compile(r"https?://[^\s>]+")
_LOGGERS_OF_URLS = (
    "scrapy.core.scraper",
    "scrapy.downloadermiddlewares.redirect",
    "scrapy.downloadermiddlewares.retry",
)


def _hide_secrets(record: logging.LogRecord) -> bool:
    record.msg = _URL.sub(lambda url: without_secrets(url[0]), record.getMessage())
    record.args = ()
    return True


for _name in _LOGGERS_OF_URLS:
    logging.getLogger(_name).addFilter(_hide_secrets)


class QuietLogFormatter(LogFormatter):
    is_verbose = True

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        formatter = cls()
        formatter.is_verbose = crawler.settings["LOG_LEVEL"] in ("DEBUG", logging.DEBUG)
        return formatter

    def crawled(  # type: ignore[override]
        self, request: Request, response: Response, spider: Spider
    ) -> LogFormatterResult | None:
        if not self.is_verbose:
            return None
        shown = (response.status, request.method, without_secrets(request.url), response.flags)
        return {"level": logging.DEBUG, "msg": "Crawled (%s) <%s %s> %s", "args": shown}

    def scraped(  # type: ignore[override]
        self, item: Any, response: Any, spider: Spider
    ) -> LogFormatterResult | None:
        if not self.is_verbose:
            return None
        return {"level": logging.DEBUG, "msg": "Scraped %(item)s", "args": {"item": item}}
