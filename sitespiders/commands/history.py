"""scrapy history [QUERY]: what prices were, and what changed."""

import argparse
import gc
import re
import sys
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from scrapy.settings import BaseSettings

from sitespiders.errors import InputError
from sitespiders.history.location import HistoryError, require_history_url
from sitespiders.runner.outputs import Roles
from sitespiders.terminal.command import BaseCommand, print_warnings

if TYPE_CHECKING:
    from sitespiders.history.price_history import PriceChange, PriceHistory

_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


class Command(BaseCommand):
    takes_files = False

    def syntax(self) -> str:
        return "[options] [QUERY]"

    def short_desc(self) -> str:
        return "Show recorded prices, or what has changed lately"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "--since",
            metavar="WHEN",
            help="list drops, rises, and new and vanished offers since 12h, 1d, 2w or 2026-03-01",
        )
        parser.add_argument(
            "-o",
            "--output",
            metavar="FILE",
            action="append",
            default=[],
            help="append the rows to FILE (.csv, .xlsx, .json or .jsonl; -:csv prints them)",
        )
        parser.add_argument(
            "-O",
            "--overwrite-output",
            metavar="FILE",
            action="append",
            default=[],
            help="write the rows to FILE (.csv, .xlsx, .json or .jsonl), replacing it",
        )

    def list_outputs(self, opts: argparse.Namespace) -> Roles:
        from sitespiders.history.exports import Export

        exports = (Export.parse(name, False) for name in (*opts.output, *opts.overwrite_output))
        files = [(export.path, "export") for export in exports if export.path]
        return [*super().list_outputs(opts), *files]

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from sitespiders.extraction.query_fit import clean_query
        from sitespiders.history.exports import Export
        from sitespiders.history.price_history import PriceChange, PriceHistory

        url, query = require_history_url(self.settings), clean_query(" ".join(args))
        since = None if opts.since is None else parse_since(opts.since, datetime.now(UTC))
        exports = [Export.parse(name, append=True) for name in opts.output]
        exports += [Export.parse(name, append=False) for name in opts.overwrite_output]
        gc.disable()  # the rows hold no cycles, and looking for some takes a third of the time
        _group_offers(url, query, self.settings)
        found = _look_up(url, query, since, quiet=any(export.path is None for export in exports))
        for export in exports:
            columns = PriceChange.COLUMNS if since else PriceHistory.COLUMNS
            export.write(columns, [row.as_row() for row in found])
        if not found:
            print(_explain_empty(url, query, since), file=sys.stderr)


def parse_since(text: str, now: datetime) -> datetime:
    """Parse a length of time, or a date or time, which is local unless it says otherwise."""
    try:
        if length := re.fullmatch(r"(\d+(?:\.\d+)?) ?([mhdw])", text.strip()):
            return now - timedelta(**{_UNITS[length[2]]: float(length[1])})
        return datetime.fromisoformat(text.strip()).astimezone(UTC)
    except (ValueError, OverflowError):
        expected = "30m, 12h, 1d, 2w or a date such as 2026-03-01"
        raise InputError(f"--since takes {expected}, not {text!r}") from None


def _group_offers(url: str, query: str, settings: BaseSettings) -> None:
    """Find the products of offers that only plain crawls have seen, and obey new corrections."""
    from sitespiders.history.store import MAX_GROUPED, load_named_offers
    from sitespiders.pipelines.report import has_match_file, load_match_file

    # A longer list is shown as it is stored.
    found = load_named_offers(url, query, MAX_GROUPED + 1)
    has_work = any(offer.product_id is None for offer in found) or has_match_file(settings)
    if not (0 < len(found) <= MAX_GROUPED and has_work):
        return
    from sitespiders.history.products import update_products

    try:
        update_products(url, [offer.identity for offer in found], load_match_file(settings))
    except HistoryError as error:
        print_warnings([f"Some offers are shown without their product: {error}"])


def _look_up(
    url: str, query: str, since: datetime | None, quiet: bool
) -> "Sequence[PriceChange] | Sequence[PriceHistory]":
    """Load the rows, and print them unless `quiet`."""
    from sitespiders.history.store import load_changes, load_price_histories
    from sitespiders.terminal.history_table import print_changes, print_histories

    if since:
        changes = load_changes(url, query, since)
        if changes and not quiet:
            print_changes(changes)
        return changes
    histories = load_price_histories(url, query)
    if histories and not quiet:
        print_histories(histories)
    return histories


def _explain_empty(url: str, query: str, since: datetime | None) -> str:
    from sitespiders.history.database import redact_url
    from sitespiders.history.store import load_price_histories

    if not load_price_histories(url, limit=1):
        return f"Nothing is recorded at {redact_url(url)} yet. Every crawl and search adds to it."
    if since and load_price_histories(url, query, limit=1):
        return f"Nothing has changed since {since.astimezone():%Y-%m-%d %H:%M}."
    return f"No recorded offer matches {query!r}."
