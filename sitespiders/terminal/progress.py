"""A line for each shop that moves while it is read."""

import asyncio
import sys
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from math import ceil

from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text
from scrapy.crawler import Crawler

from sitespiders.runner.result import CrawlResult
from sitespiders.spiders.base import Progress, ShopSpider
from sitespiders.terminal.layout import cell

_REFRESH_SECONDS = 0.1
# Drawing takes at most about one part in this many of a crawl's time.
_DRAWING_RATIO = 20
# The time left is reckoned from so many of the latest steps, and from more than these.
_MAX_STEPS, _MIN_STEPS = 100, 3


class ProgressNotes:
    """Says how far each shop of a crawl has come, and how long the rest should take."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._estimates: defaultdict[str, TimeLeft] = defaultdict(TimeLeft)

    def __call__(self) -> dict[str, str]:
        spider, now = self._crawler.spider, time.monotonic()
        by_site = spider.list_progress() if isinstance(spider, ShopSpider) else {}
        return {site: self._estimates[site].describe(step, now) for site, step in by_site.items()}


class TimeLeft:
    """Estimates one shop's time from its latest pace, since the first lines are the cheapest."""

    def __init__(self) -> None:
        self._steps: deque[tuple[float, int]] = deque(maxlen=_MAX_STEPS)

    def describe(self, progress: Progress, now: float) -> str:
        steps, (done, total, unit) = self._steps, progress
        if steps and done < steps[-1][1]:  # lines are asked for again
            steps.clear()
        if not steps or done > steps[-1][1]:
            steps.append((now, done))
        note = f"{done:,}/{total:,} {unit}"
        if len(steps) <= _MIN_STEPS or done == total:
            return note
        since, before = steps[0]
        return f"{note}, {_format_wait((now - since) / (done - before) * (total - done))} left"


def _format_wait(seconds: float) -> str:
    if seconds < 55:
        return f"{5 * ceil(seconds / 5)} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


@contextmanager
def live_progress(
    get_result: Callable[[], CrawlResult], get_notes: Callable[[], Mapping[str, str]] = dict
) -> Iterator[Callable[[], None]]:
    """Show the result so far, if standard error is a terminal. A site may have a note.

    Gives a function that starts the display. Call it in the event loop that does the work, so that
    the result is never read while it changes.
    """
    if not sys.stderr.isatty():
        yield lambda: None
        return
    spinner = Spinner("dots", style="cyan")

    def refresh() -> None:
        began = time.monotonic()
        live.update(_build_table(get_result(), get_notes(), spinner), refresh=True)
        pause = max(_REFRESH_SECONDS, (time.monotonic() - began) * _DRAWING_RATIO)
        asyncio.get_event_loop().call_later(pause, refresh)

    console = Console(stderr=True)
    with Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False) as live:
        yield refresh


def _build_table(result: CrawlResult, notes: Mapping[str, str], spinner: Spinner) -> Table:
    table = Table.grid(padding=(0, 1))
    for outcome in result.outcomes:
        is_done = outcome.site not in result.pending
        mark = Text("✓", "green") if outcome.was_read else Text("✗", "red")
        table.add_row(
            mark if is_done else spinner.render(time.monotonic()),
            cell(outcome.site),
            outcome.counts_text,
            str(outcome.status) if is_done else "",
            cell(notes.get(outcome.site, ""), "dim"),
        )
    return table
