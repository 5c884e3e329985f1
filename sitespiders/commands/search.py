"""scrapy search QUERY"""

import argparse
from functools import partial
from typing import Any

from scrapy import signals as scrapy_signals
from scrapy.exceptions import UsageError

from sitespiders import limits
from sitespiders.runner.result import get_result
from sitespiders.spiders import signals
from sitespiders.terminal.command import SpiderCommand, add_comparison_options


class Command(SpiderCommand):
    default_limit = limits.SEARCH_MAX_OFFERS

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
            help=f"most offers from a shop for a query; 0 for all (default: {self.default_limit})",
        )
        add_comparison_options(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from sitespiders.terminal.progress import live_progress

        comparisons = []

        def keep_comparison(comparison: Any) -> None:
            comparisons.append(comparison)

        spider_args = self.build_spider_args(args, opts)
        crawler = self.create_crawler("site")
        crawler.signals.connect(keep_comparison, signals.comparison_ready)
        with live_progress(partial(get_result, crawler)) as start_progress:
            crawler.signals.connect(start_progress, scrapy_signals.spider_opened)
            result = self.crawl(crawler, wants_comparison=True, **spider_args)
        if comparisons:
            self.show_comparison(comparisons[0])
        self.show_result(result)

    def build_spider_args(self, args: list[str], opts: argparse.Namespace) -> dict[str, Any]:
        from sitespiders.pipelines.report import price_list_queries
        from sitespiders.spiders.lists import read_queries

        queries = read_queries(opts.queries) if opts.queries else []
        queries += price_list_queries(self.settings)
        given = {"query": " ".join(args), "queries": queries, "sites": opts.sites}
        given["limit"] = opts.limit
        stated = {name: value for name, value in given.items() if value}
        spider_args: dict[str, Any] = {"limit": self.default_limit} | opts.spargs | stated
        if not (spider_args.get("query") or spider_args.get("queries")):
            raise UsageError("Say what to search for.")
        return spider_args
