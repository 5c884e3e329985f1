"""The base of the commands that are one crawl: crawl, search and demo."""

import argparse
import asyncio
import atexit
import gc
import logging
import sys
from typing import Any

from scrapy.commands import BaseRunSpiderCommand
from scrapy.crawler import Crawler
from scrapy.settings import Settings

from sitespiders.errors import InputError, unknown_name_message
from sitespiders.runner.result import Verdict
from sitespiders.terminal.command import (
    INTERRUPTED,
    PlainErrorCommand,
    add_fresh_option,
    apply_fresh_option,
)
from sitespiders.terminal.summary import summary_lines

logger = logging.getLogger(__name__)


class CrawlingCommand(PlainErrorCommand, BaseRunSpiderCommand):
    requires_crawler_process = True
    settings: Settings

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add_fresh_option(parser)

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        apply_fresh_option(opts, self.settings)
        _collect_garbage_less_often()

    def create_crawler(self, spider_name: str) -> Crawler:
        assert self.crawler_process
        names = self.crawler_process.spider_loader.list()
        if spider_name not in names:
            raise InputError(unknown_name_message("spider", spider_name, names))
        return self._create_crawler(spider_name)

    def crawl(self, crawler: Crawler, **spider_args: Any) -> None:
        assert self.crawler_process
        task = self.crawler_process.crawl(crawler, **spider_args)
        self.crawler_process.start()
        if isinstance(task, asyncio.Task) and task.done():
            task.result()
        if self.crawler_process.bootstrap_failed:
            self.exitcode = 1

    def conclude(self, crawler: Crawler) -> None:
        """Print the summary, and set the exit status."""
        if (verdict := crawler.get_extension(Verdict)) is None:
            return
        for line in summary_lines(verdict.outcomes, verdict.problems):
            print(line, file=sys.stderr)
            if self.settings["LOG_FILE"]:
                logger.warning("%s", line)
        if verdict.was_interrupted or verdict.has_failed:
            self.exitcode = INTERRUPTED if verdict.was_interrupted else 1


def _collect_garbage_less_often() -> None:
    """Python would spend a fifth of a crawl looking for cycles among modules and offers."""
    gc.freeze()
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
