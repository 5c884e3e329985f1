"""scrapy verify [SITE ...]"""

import argparse

from scrapy.exceptions import UsageError

from sitespiders.terminal.command import BaseCommand, print_lines

_MAX_DETAILS_SHOWN = 40


class Command(BaseCommand):
    def syntax(self) -> str:
        return "[options] [SITE ...]"

    def short_desc(self) -> str:
        return "Validate descriptions and replay their samples"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--live", action="store_true", help="ask each shop too")
        parser.add_argument("--record", action="store_true", help="save a new sample for each SITE")
        parser.add_argument("--query", help="for --live and --record (default: the sample's)")
        parser.add_argument("--page", metavar="URL_OR_FILE", help="the page for --record")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from sitespiders.comparison.report.wording import count
        from sitespiders.runner.fetcher import PageFetcher
        from sitespiders.spiders.arguments import catalog_from
        from sitespiders.workflows.verify import Verifier

        sites = [site.strip() for arg in args for site in arg.split(",") if site.strip()]
        _check_usage(sites, opts)
        catalog, fetcher = catalog_from(self.settings), PageFetcher(self.settings)
        verifier = Verifier(catalog, fetcher, opts.live, opts.record, opts.query, opts.page)
        failures = []
        for result in verifier.verify(sites):
            failures.append(bool(result.faults))
            text = "; ".join(result.faults or result.passed)
            print_lines([f"{'FAILED' if result.faults else 'ok':6}  {result.site}: {text}"])
            print_lines(f"          {line}" for line in result.details[:_MAX_DETAILS_SHOWN])
            if left_out := result.details[_MAX_DETAILS_SHOWN:]:
                print_lines([f"          and {count(len(left_out), 'more difference')}"])
        total = f"{sum(failures)} with faults" if any(failures) else "all in order"
        print_lines([f"{count(len(failures), 'description')}, {total}."])
        self.exitcode = int(any(failures))


def _check_usage(sites: list[str], opts: argparse.Namespace) -> None:
    if opts.record and not sites:
        raise UsageError("Name the sites to record.")
    if opts.page and not (opts.record and len(sites) == 1):
        raise UsageError("--page goes with --record and one site.")
    if opts.query and not (opts.record or opts.live):
        raise UsageError("--query goes with --live or --record.")
