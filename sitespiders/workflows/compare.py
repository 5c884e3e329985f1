"""Comparing the offers in saved feeds."""

from collections.abc import Sequence
from pathlib import Path

from scrapy.settings import BaseSettings

from sitespiders.comparison.comparing import latest
from sitespiders.comparison.products import Comparison
from sitespiders.comparison.saved_feeds import outcomes_of, read_feed
from sitespiders.errors import SearchError
from sitespiders.items import Offer
from sitespiders.pipelines import report
from sitespiders.runner.feeds import write_feeds
from sitespiders.runner.outputs import check_outputs
from sitespiders.spiders.arguments import default_currency


def compare_feeds(
    paths: Sequence[str], settings: BaseSettings, export: bool = False
) -> tuple[Comparison, Path | None]:
    """Compare the feeds' offers and write REPORT. Returns the comparison and the report's path.

    With `export`, the offers are also written to FEEDS, each once.
    """
    report.check_settings(settings)
    check_outputs(settings, [(path, "a feed") for path in paths])
    report_file = report.report_path(settings)
    offers, warnings = _read_feeds(paths, default_currency(settings))
    distinct = latest(offers)
    comparison = report.compare_offers(offers, outcomes_of(distinct), settings)
    comparison.warnings += warnings
    if export:
        write_feeds(distinct, settings)
    if report_file:
        report.write_report(comparison, report_file)
    return comparison, report_file


def _read_feeds(paths: Sequence[str], currency: str | None) -> tuple[list[Offer], list[str]]:
    offers, warnings = [], []
    for path in paths:
        feed = read_feed(Path(path), currency)
        offers += feed.offers
        warnings += feed.warnings if feed.offers else [f"{path} holds no offers."]
    if not offers:
        raise SearchError(f"no offers in {', '.join(paths)}")
    return offers, warnings
