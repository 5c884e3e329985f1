"""scrapy tree URL_OR_FILE"""

import argparse

from scrapy.exceptions import UsageError

from sitespiders.errors import SearchError
from sitespiders.terminal.command import BaseCommand


class Command(BaseCommand):
    def syntax(self) -> str:
        return "[options] URL_OR_FILE"

    def short_desc(self) -> str:
        return "Print a page's tree with node paths"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "--find", metavar="TEXT", help="print only the path and CSS selector of nodes with TEXT"
        )
        parser.add_argument("--render", action="store_true", help="load the page in Chromium")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from sitespiders.page.document import Page
        from sitespiders.runner.fetcher import open_page
        from sitespiders.terminal.page_tree import found_lines, tree_lines

        if len(args) != 1:
            raise UsageError("Name one address or file.")
        root = Page(open_page(args[0], self.settings, opts.render)).root
        lines = list(found_lines(root, opts.find) if opts.find else tree_lines(root))
        if not lines:
            raise SearchError(f"no node of the page holds {opts.find!r}")
        print(*lines, sep="\n")
