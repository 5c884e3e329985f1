"""scrapy verify [SITE ...]"""

import argparse

from scrapy.exceptions import UsageError
from scrapy.settings import Settings

from sitespiders.terminal.command import PlainErrorCommand

_DETAILS_SHOWN = 40


class Command(PlainErrorCommand):
    settings: Settings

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
        from sitespiders.spiders.arguments import catalog_from
        from sitespiders.terminal.descriptions import show
        from sitespiders.workflows.fetcher import PageFetcher
        from sitespiders.workflows.verify import Verifier

        sites = [site.strip() for arg in args for site in arg.split(",") if site.strip()]
        _check_usage(sites, opts)
        catalog, fetcher = catalog_from(self.settings), PageFetcher(self.settings)
        verifier = Verifier(catalog, fetcher, opts.live, opts.record, opts.query, opts.page)
        failures = []
        for finding in verifier.findings(sites):
            failures.append(bool(finding.faults))
            said = "; ".join(finding.faults or finding.passed)
            show([f"{'FAILED' if finding.faults else 'ok':6}  {finding.site}: {said}"])
            show(f"          {line}" for line in finding.details[:_DETAILS_SHOWN])
            if left_out := finding.details[_DETAILS_SHOWN:]:
                show([f"          and {count(len(left_out), 'more difference')}"])
        verdict = f"{sum(failures)} with faults" if any(failures) else "all in order"
        show([f"{count(len(failures), 'description')}, {verdict}."])
        self.exitcode = int(any(failures))


def _check_usage(sites: list[str], opts: argparse.Namespace) -> None:
    if unknown := [site for site in sites if site.startswith("--")]:
        raise UsageError(f"Unknown option {unknown[0]}")
    if opts.record and not sites:
        raise UsageError("Name the sites to record.")
    if opts.page and not (opts.record and len(sites) == 1):
        raise UsageError("--page goes with --record and one site.")
    if opts.query and not (opts.record or opts.live):
        raise UsageError("--query goes with --live or --record.")
