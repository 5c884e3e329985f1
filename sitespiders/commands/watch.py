"""scrapy watch FILE: check a watch list once, as from cron."""

import argparse
from pathlib import Path

from scrapy.exceptions import UsageError

from sitespiders.history.location import require_history_url
from sitespiders.terminal.command import BaseCommand, add_fresh_option


class Command(BaseCommand):
    def syntax(self) -> str:
        return "[options] FILE"

    def short_desc(self) -> str:
        return "Check a watch list once, and send alerts on price drops and restocks"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add_fresh_option(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from sitespiders.history.alerts.watch_list import load_watches
        from sitespiders.workflows.watch import WatchRun

        if len(args) != 1:
            raise UsageError("name one watch list")
        watches = load_watches(Path(args[0]))
        run = WatchRun(require_history_url(self.settings), self.settings)
        run.check(*watches)
        self.exitcode = int(run.has_failed)
