"""Setting up the log."""

import logging
from pathlib import Path
from typing import Any, Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.logformatter import LogFormatter, LogFormatterResult
from scrapy.settings import Settings
from scrapy.utils.log import configure_logging, install_scrapy_root_handler

from sitespiders.errors import InputError, unknown_name_message
from sitespiders.formats.files import write_error
from sitespiders.spiders.log_redaction import start_redacting

_is_configured = False


def check_log_settings(settings: Settings) -> None:
    """Refuse a LOG_LEVEL or LOG_FILE that Scrapy would meet with a traceback."""
    if isinstance(level := settings["LOG_LEVEL"], str):
        if level.upper() not in (levels := logging.getLevelNamesMapping()):
            raise InputError(unknown_name_message("log level", level, levels))
        settings.set("LOG_LEVEL", level.upper(), settings.getpriority("LOG_LEVEL") or 0)
    if file := settings["LOG_FILE"]:
        try:
            Path(file).open("a").close()
        except OSError as error:
            raise InputError(f"the log can't be written: {error.strerror}", file) from None


def start_logging(settings: Settings) -> None:
    """Set up Scrapy's logging for crawls that run without its CrawlerProcess, which does so too."""
    global _is_configured
    check_log_settings(settings)
    if not _is_configured:  # a second time would double Twisted's messages
        _is_configured = True
        configure_logging(settings)
    elif settings.getbool("LOG_INSTALL_ROOT_HANDLER"):
        install_scrapy_root_handler(settings)
    # Each crawl opens the file again, and must not empty it.
    settings.set("LOG_FILE_APPEND", True, "cmdline")


def find_log_error() -> str | None:
    """Say why the log file lacks lines, if it does."""
    for handler in logging.root.handlers:
        if isinstance(handler, logging.FileHandler):
            try:
                handler.flush()
            except OSError as error:
                return str(write_error(error, handler.baseFilename))
    return None


class QuietLogFormatter(LogFormatter):
    """Builds no debug line that nobody will see."""

    is_verbose = True

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        start_redacting()
        formatter = cls()
        formatter.is_verbose = crawler.settings["LOG_LEVEL"] in ("DEBUG", logging.DEBUG)
        return formatter

    def crawled(  # type: ignore[override]
        self, request: Request, response: Response, spider: Spider
    ) -> LogFormatterResult | None:
        if not self.is_verbose:
            return None
        shown = (response.status, request.method, request.url, response.flags)
        return {"level": logging.DEBUG, "msg": "Crawled (%s) <%s %s> %s", "args": shown}

    def scraped(  # type: ignore[override]
        self, item: Any, response: Any, spider: Spider
    ) -> LogFormatterResult | None:
        if not self.is_verbose:
            return None
        return {"level": logging.DEBUG, "msg": "Scraped %(item)s", "args": {"item": item}}
