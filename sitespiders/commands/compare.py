"""scrapy compare FEED..."""

import argparse
import sys
from pathlib import Path

from scrapy.exceptions import UsageError
from scrapy.settings import Settings
from scrapy.utils.conf import feed_process_params_from_cli

from sitespiders.errors import SearchError
from sitespiders.items import Offer
from sitespiders.pipelines import report
from sitespiders.terminal.command import PlainErrorCommand


class Command(PlainErrorCommand):
    settings: Settings

    def syntax(self) -> str:
        return "[options] FEED..."

    def short_desc(self) -> str:
        return "Compare the offers in saved feeds (JSON, JSON Lines or CSV)"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        report.add_comparison_options(parser)
        parser.add_argument(
            "-O",
            "--overwrite-output",
            metavar="FILE",
            action="append",
            help="write the offers, each once, to FILE (or FILE:FORMAT; - is standard output)",
        )

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        report.apply_comparison_options(opts, self.settings)
        if opts.overwrite_output:
            feeds = feed_process_params_from_cli(
                self.settings, [], overwrite_output=opts.overwrite_output
            )
            self.settings.set("FEEDS", feeds, priority="cmdline")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from sitespiders.comparison.products import latest
        from sitespiders.comparison.saved_feeds import outcomes_of
        from sitespiders.pipelines.exporters import write_feeds
        from sitespiders.spiders.arguments import default_currency
        from sitespiders.terminal.comparison import print_comparison

        if not args:
            raise UsageError("Name at least one feed.")
        report.check_settings(self.settings)
        if report_file := report.report_path(self.settings):
            report.refuse_to_overwrite(report_file, args)
        offers, warnings = _read(args, default_currency(self.settings))
        distinct = latest(offers)
        comparison = report.compare_offers(offers, outcomes_of(distinct), self.settings)
        comparison.warnings += warnings
        if opts.overwrite_output:
            write_feeds(distinct, self.settings)
        if report_file:
            report.write_report(comparison, report_file)
        if "stdout:" not in self.settings.getdict("FEEDS"):
            print_comparison(comparison)
        if report_file:
            print(f"Report: {report_file}", file=sys.stderr)


def _read(paths: list[str], currency: str | None) -> tuple[list[Offer], list[str]]:
    from sitespiders.comparison.saved_feeds import read_feed

    offers, warnings = [], []
    for path in paths:
        feed = read_feed(Path(path), currency)
        offers += feed.offers
        warnings += feed.warnings if feed.offers else [f"{path} holds no offers."]
    if not offers:
        raise SearchError(f"no offers in {', '.join(paths)}")
    return offers, warnings
