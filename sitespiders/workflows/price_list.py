"""Checking the user's price list from a program: `check_prices()`, and a watch with `against`."""

import logging
from collections.abc import Iterable
from datetime import UTC, datetime
from os import PathLike
from typing import Any

from scrapy.settings import BaseSettings

from sitespiders import limits
from sitespiders.comparison.comparing import latest
from sitespiders.comparison.report.price_list_data import get_line_record
from sitespiders.comparison.saved_feeds import outcomes_of
from sitespiders.description.catalog import Sites
from sitespiders.items import Offer
from sitespiders.pipelines import report
from sitespiders.runner.configuration import GivenSettings, load_settings
from sitespiders.runner.crawl import search_shops
from sitespiders.runner.outputs import check_outputs
from sitespiders.workflows.list_search.spider import ListSpider

logger = logging.getLogger(__name__)


def check_prices(
    price_list: str | PathLike[str],
    offers: Iterable[Offer] | None = None,
    *,
    sites: Sites = None,
    undercut: object = None,
    min_margin: object = None,
    vat: object = None,
    settings: GivenSettings = None,
) -> list[dict[str, Any]]:
    """Set a price list beside `offers`, or else beside what `sites` have, and suggest prices.

    Each line comes back with the fields of the JSON report, its amounts as decimals and its
    `offers` as Offers. Raises InputError and SearchError as `search` does.
    """
    loaded = load_settings(settings)
    given = {"AGAINST": price_list, "UNDERCUT": undercut, "MIN_MARGIN": min_margin, "VAT": vat}
    loaded.setdict({name: value for name, value in given.items() if value is not None}, "cmdline")
    report.check_settings(loaded)
    check_outputs(loaded)
    path = report.report_path(loaded)
    if offers is None:
        began = datetime.now(UTC)
        loaded.set("REPORT", None, "cmdline")  # or the crawl would compare them too
        arguments = build_search_arguments(loaded)
        result = search_shops(ListSpider, loaded, settings, sites=sites, **arguments)
        comparison = report.compare_offers(result.offers, result.outcomes, loaded, began=began)
    else:
        offers = list(offers)
        comparison = report.compare_offers(offers, outcomes_of(latest(offers)), loaded)
    for warning in comparison.warnings:
        logger.warning("%s", warning)
    if path:
        report.write_report(comparison, path)
    return [
        get_line_record(line, comparison.currency) | {"offers": [r.offer for r in line.rivals]}
        for line in comparison.price_list or ()
    ]


def build_search_arguments(settings: BaseSettings) -> dict[str, Any]:
    """Build the list spider's arguments that look up the lines of AGAINST."""
    return {"finder": report.load_line_finder(settings), "limit": limits.SEARCH_MAX_OFFERS}
