"""scrapy demo [QUERY]"""

import argparse
import sys
import threading
from contextlib import suppress
from typing import TYPE_CHECKING

from sitespiders.commands import search
from sitespiders.errors import get_program_name

if TYPE_CHECKING:
    from sitespiders.demo import RunningShops


class Command(search.Command):
    def syntax(self) -> str:
        return "[options] [QUERY]"

    def short_desc(self) -> str:
        return "Start the demo shops on this machine, search them and compare their offers"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "--shops-only",
            action="store_true",
            help="only run the shops, until Ctrl-C, to try other commands on them",
        )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from sitespiders.demo import QUERY
        from sitespiders.demo.shop_server import serve_demo_shops

        with serve_demo_shops(self.settings) as shops:
            if opts.shops_only:
                _keep_running(shops)
                return
            if not (args or opts.queries or self.settings["AGAINST"] or "query" in opts.spargs):
                args = [QUERY]
                print(f'Searching the demo shops for "{QUERY}".', file=sys.stderr)
            self.settings.set("REPORT_NOTE", _explain_dead_links(), "spider")
            super().execute(args, opts)
        print(_explain_dead_links(), file=sys.stderr)


def _explain_dead_links() -> str:
    return (
        "The demo's shops and prices are invented. The shops have stopped, so their links lead "
        f"nowhere.\nTo search them in a browser, run `{get_program_name()} serve --demo`."
    )


def _keep_running(shops: "RunningShops") -> None:
    for site, url in shops.urls.items():
        print(f"{site:12} {url}", flush=True)
    print("Other commands need -s ALLOW_PRIVATE=127.0.0.1. Ctrl-C stops.", file=sys.stderr)
    with suppress(KeyboardInterrupt):
        threading.Event().wait()
