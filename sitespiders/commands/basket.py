"""scrapy basket LIST"""

import argparse
from pathlib import Path

from scrapy.exceptions import UsageError

from sitespiders.formats.scalars import parse_number
from sitespiders.terminal.command import ComparingCommand, add_report_option


class Command(ComparingCommand):
    takes_files = True

    def syntax(self) -> str:
        return "[options] LIST"

    def short_desc(self) -> str:
        return "Find the cheapest way to buy a shopping list, shipping included"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--max-shops", metavar="N", help="order from at most N shops")
        add_report_option(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from sitespiders.workflows.basket import build_basket_arguments
        from sitespiders.workflows.list_search.spider import ListSpider

        if len(args) != 1:
            raise UsageError("Name one shopping list.")
        max_shops = parse_number("--max-shops", opts.max_shops, int, least=1)
        basket = build_basket_arguments(Path(args[0]).expanduser(), max_shops)
        self.settings.set("AGAINST", None, "cmdline")  # a project's own price list plays no part
        self.compare(ListSpider, self.build_shop_args(opts) | basket)
