"""scrapy dispatch QUERY"""

import argparse
import asyncio
import sys

from sitespiders.commands import search
from sitespiders.formats.feed_values import make_printable


class Command(search.Command):
    requires_crawler_process = False
    default_limit = 0

    def syntax(self) -> str:
        return "[options] [QUERY]"

    def short_desc(self) -> str:
        return "Search your shops on the Scrapyd nodes in scrapy.cfg, and compare their offers"

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from sitespiders.pipelines.report import price_list_queries
        from sitespiders.scrapyd.distributed_search import DistributedSearch
        from sitespiders.terminal.progress import live_progress

        spider_args = self.build_spider_args(args, opts, price_list_queries(self.settings))
        distributed = DistributedSearch(spider_args, self.settings, _tell)
        dispatcher = distributed.dispatcher

        async def run_jobs() -> None:
            start_progress()
            await dispatcher.run(distributed.targets)

        with live_progress(dispatcher.get_result, dispatcher.get_node_names) as start_progress:
            asyncio.run(run_jobs())
        try:
            if comparison := distributed.write_output():
                self.show_comparison(comparison)
        finally:
            self.show_result(dispatcher.get_result())


def _tell(event: str) -> None:
    print(make_printable(event), file=sys.stderr, flush=True)
