"""scrapy explain URL_OR_FILE [--site ID]"""

import argparse

from scrapy.exceptions import UsageError

from sitespiders.terminal.command import BaseCommand, add_fresh_option, print_lines


class Command(BaseCommand):
    def syntax(self) -> str:
        return "[options] URL_OR_FILE"

    def short_desc(self) -> str:
        return "Show how one page is read, and why a value was taken or dropped"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_argument
        add("--site", metavar="ID", help="read it with this description, not the product reader")
        add("--query", help="with --site and no page, explain the first page of its results")
        add("--find", metavar="TEXT", help="show only the rows and offers that have these words")
        add("--url", help="the address that a saved page stands for")
        add("--render", action="store_true", help="load a product page in Chromium")
        add_fresh_option(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from sitespiders.workflows.explain import explain_page, read_one_page

        if len(args) > 1 or not (args or opts.site):
            raise UsageError("Name one address or file.")
        if opts.query and not opts.site:
            raise UsageError("--query goes with --site.")
        if opts.render and opts.site:
            raise UsageError("With --site, the description's RENDER decides.")
        page = next(iter(args), None)
        read = read_one_page(self.settings, page, opts.site, opts.query, opts.url, opts.render)
        print_lines(explain_page(read, opts.find))
