"""scrapy search QUERY"""

import argparse
from collections.abc import Sequence
from typing import Any

from scrapy.exceptions import UsageError

from sitespiders.terminal.command import ComparingCommand, add_comparison_options


class Command(ComparingCommand):
    def syntax(self) -> str:
        return "[options] QUERY"

    def short_desc(self) -> str:
        return "Search your shops and compare their offers"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--queries", metavar="FILE", help="a file with a query on each line")
        add_comparison_options(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        spider_args = self.build_spider_args(args, opts)
        if not self.settings["AGAINST"]:
            self.compare("site", spider_args)
            return
        from sitespiders.pipelines.report import load_line_finder
        from sitespiders.workflows.list_search.spider import ListSpider

        self.compare(ListSpider, spider_args | {"finder": load_line_finder(self.settings)})

    def build_spider_args(
        self, args: list[str], opts: argparse.Namespace, more_queries: Sequence[str] = ()
    ) -> dict[str, Any]:
        from sitespiders.spiders.lists import read_queries

        queries = [*(read_queries(opts.queries) if opts.queries else ()), *more_queries]
        given = {"query": " ".join(args), "queries": queries}
        spider_args = self.build_shop_args(opts) | {name: x for name, x in given.items() if x}
        if not (spider_args.get("query") or spider_args.get("queries") or self.settings["AGAINST"]):
            raise UsageError("Say what to search for.")
        return spider_args
