"""A line for each shop that moves while it is read."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call

from sitespiders.spiders.base import ShopSpider
from sitespiders.terminal.cells import cell
from sitespiders.terminal.summary import counts


@contextmanager
def live_progress(crawler: Crawler) -> Iterator[None]:
    spinner = Spinner("dots", style="cyan")

    def draw(spider: ShopSpider) -> None:
        live.update(_table(spider, spinner), refresh=True)

    def start(spider: ShopSpider) -> None:
        create_looping_call(draw, spider).start(0.1, now=False)

    console = Console(stderr=True)
    with Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False) as live:
        crawler.signals.connect(start, signals.spider_opened)
        yield


def _table(spider: ShopSpider, spinner: Spinner) -> Table:
    table = Table.grid(padding=(0, 1))
    states = spider.states_by_site()
    for outcome in spider.outcomes():
        is_done = all(state.is_finished for state in states[outcome.site])
        mark = Text("✓", "green") if outcome.was_read else Text("✗", "red")
        table.add_row(
            mark if is_done else spinner.render(time.monotonic()),
            cell(outcome.site),
            counts(outcome),
            str(outcome.status) if is_done else "",
        )
    return table
