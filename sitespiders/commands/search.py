"""scrapy search QUERY"""

import argparse
import sys
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from scrapy.crawler import Crawler
from scrapy.exceptions import UsageError

from sitespiders.pipelines import report
from sitespiders.spiders import signals
from sitespiders.terminal.crawl_command import CrawlingCommand

DEFAULT_LIMIT = 50


class Command(CrawlingCommand):
    def syntax(self) -> str:
        return "[options] QUERY"

    def short_desc(self) -> str:
        return "Search your shops and compare their offers"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--sites", metavar="A,B", help="ids or paths (default: all of yours)")
        parser.add_argument("--queries", metavar="FILE", help="a file with a query on each line")
        parser.add_argument(
            "--limit",
            metavar="N",
            help=f"most offers from a shop for a query; 0 for all (default: {DEFAULT_LIMIT})",
        )
        report.add_comparison_options(parser)

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        report.apply_comparison_options(opts, self.settings)
        if unknown := [arg for arg in args if arg.startswith("--")]:
            raise UsageError(f"Unknown option {unknown[0]}")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from sitespiders.terminal.comparison import print_comparison

        comparisons = []

        def keep(comparison: Any) -> None:
            comparisons.append(comparison)

        spider_args = self._spider_arguments(args, opts)
        crawler = self.create_crawler("site")
        crawler.signals.connect(keep, signals.comparison_ready)
        with _progress(crawler):
            self.crawl(crawler, wants_comparison=True, **spider_args)
        if comparisons and "stdout:" not in self.settings.getdict("FEEDS"):
            print_comparison(comparisons[0])
            sys.stdout.flush()
        self.conclude(crawler)

    def _spider_arguments(self, args: list[str], opts: argparse.Namespace) -> dict[str, Any]:
        from sitespiders.formats.lists import read_queries

        queries = read_queries(opts.queries) if opts.queries else []
        queries += report.price_list_queries(self.settings)
        given = {"query": " ".join(args), "queries": queries, "sites": opts.sites}
        given["limit"] = opts.limit
        stated = {name: value for name, value in given.items() if value}
        spider_args: dict[str, Any] = {"limit": DEFAULT_LIMIT} | opts.spargs | stated
        if not (spider_args.get("query") or spider_args.get("queries")):
            raise UsageError("Say what to search for.")
        return spider_args


def _progress(crawler: Crawler) -> AbstractContextManager[None]:
    if not sys.stderr.isatty():
        return nullcontext()
    from sitespiders.terminal.progress import live_progress

    return live_progress(crawler)
