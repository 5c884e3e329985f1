"""A line for each shop that moves while it is read."""

import asyncio
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from sitespiders.runner.result import CrawlResult
from sitespiders.terminal.cells import cell

_REFRESH_SECONDS = 0.1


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
        live.update(_build_table(get_result(), get_notes(), spinner), refresh=True)
        asyncio.get_event_loop().call_later(_REFRESH_SECONDS, refresh)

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
