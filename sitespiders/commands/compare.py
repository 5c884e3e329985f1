"""scrapy compare FEED..."""

import argparse
import sys

from scrapy.exceptions import UsageError
from scrapy.utils.conf import feed_process_params_from_cli

from sitespiders.terminal.command import BaseCommand, add_comparison_options


class Command(BaseCommand):
    def syntax(self) -> str:
        return "[options] FEED..."

    def short_desc(self) -> str:
        return "Compare the offers in saved feeds (JSON, JSON Lines, CSV or xlsx)"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add_comparison_options(parser)
        parser.add_argument(
            "-O",
            "--overwrite-output",
            metavar="FILE",
            action="append",
            help="write the offers, each once, to FILE (or FILE:FORMAT; - is standard output)",
        )

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        if opts.overwrite_output:
            feeds = feed_process_params_from_cli(
                self.settings, [], overwrite_output=opts.overwrite_output
            )
            self.settings.set("FEEDS", feeds, priority="cmdline")
        super().process_options(args, opts)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from sitespiders.workflows.compare import compare_feeds

        if not args:
            raise UsageError("Name at least one feed.")
        comparison, report = compare_feeds(args, self.settings, bool(opts.overwrite_output))
        self.show_comparison(comparison)
        if report:
            print(f"Report: {report}", file=sys.stderr)
