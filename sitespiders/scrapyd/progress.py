"""A line for each site that moves while the nodes work."""

import sys
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from sitespiders.formats.feed_values import make_printable
from sitespiders.scrapyd.dispatching import SiteRun
from sitespiders.terminal.summary import counts


def tell(event: str) -> None:
    print(make_printable(event), file=sys.stderr, flush=True)


def live_progress(runs: Sequence[SiteRun]) -> AbstractContextManager[object]:
    if not sys.stderr.isatty():
        return nullcontext()
    spinner = Spinner("dots", style="cyan")
    return Live(
        get_renderable=lambda: _table(runs, spinner),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )


def _table(runs: Sequence[SiteRun], spinner: Spinner) -> Table:
    table = Table.grid(padding=(0, 1))
    for run in runs:
        mark = Text("✓", "green") if run.outcome.was_read else Text("✗", "red")
        table.add_row(
            mark if run.is_over else spinner.render(time.monotonic()),
            Text(make_printable(run.site)),
            Text(make_printable(run.attempts[-1].node.name if run.attempts else "")),
            _so_far(run),
        )
    return table


def _so_far(run: SiteRun) -> str:
    if run.is_over:
        return f"{counts(run.outcome)} {run.outcome.status}"
    latest = run.attempts[-1].latest if run.attempts else None
    return counts(latest.sites[0]) if latest and latest.sites else "waiting"
