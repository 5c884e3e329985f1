"""Compare offers as the settings say, and write REPORT.

Every start imports this module, so the heavy parts are imported where they are used.
"""

from __future__ import annotations

import json
import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.settings import BaseSettings
from scrapy.utils.asyncio import run_in_thread
from w3lib.url import file_uri_to_path

from sitespiders.errors import InputError
from sitespiders.formats.appending import has_content
from sitespiders.formats.files import write_file
from sitespiders.formats.scalars import parse_boolean
from sitespiders.items import Offer
from sitespiders.outcomes import SiteOutcome, nothing_was_read
from sitespiders.pipelines.history import HistoryPipeline
from sitespiders.pipelines.item_conversion import ItemConverter
from sitespiders.spiders import signals
from sitespiders.spiders.base import ShopSpider

if TYPE_CHECKING:
    from sitespiders.comparison.basket.orders import BasketRequest
    from sitespiders.comparison.lookup.finder import LineFinder
    from sitespiders.comparison.matching import Group, Overrides
    from sitespiders.comparison.price_list.changes import PreviousOffers
    from sitespiders.comparison.price_list.reading import PriceList
    from sitespiders.comparison.price_list.suggestions import PricingRules
    from sitespiders.comparison.products import Comparison
    from sitespiders.comparison.ranking import ComparisonOptions
    from sitespiders.comparison.trends import StoredProduct, Trend

logger = logging.getLogger(__name__)

DEFAULT_MATCH_FILE = Path("matches.yaml")
_REPORT_SUFFIXES = (".html", ".htm", ".csv", ".tsv", ".xlsx", ".json")
_PLACEHOLDER = re.compile(r"%\((\w*)\)s")


class ComparePipeline:
    """Collects a crawl's offers, and compares them when it ends."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.offers: list[Offer] = []
        self.converter = ItemConverter(crawler.settings)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not (crawler.settings["REPORT"] or getattr(crawler.spider, "wants_comparison", False)):
            raise NotConfigured
        check_settings(crawler.settings)
        return cls(crawler)

    def process_item(self, item: Any) -> Any:
        if offer := self.converter.convert(item):
            self.offers.append(offer)
        return item

    async def close_spider(self) -> None:
        try:
            await self._compare(self.crawler.spider)
        except Exception as error:
            # Scrapy would only log this, and the run would seem to have gone well.
            expected = isinstance(error, InputError)
            message = f"Report: {error}" if expected else f"The comparison failed: {error!r}"
            logger.log(logging.INFO if expected else logging.ERROR, message, exc_info=not expected)
            self.crawler.signals.send_catch_log(signals.run_problem, message=message, fatal=True)

    async def _compare(self, spider: Any) -> None:
        settings, offers = self.crawler.settings, self._with_earlier_parts(spider)
        if isinstance(spider, ShopSpider):
            outcomes, queries = spider.outcomes(), spider.queries
        else:
            from sitespiders.comparison.comparing import latest
            from sitespiders.comparison.saved_feeds import outcomes_of

            offers = latest(offers)
            outcomes, queries = outcomes_of(offers), ()
        # Pipelines close together, and a product's offers are known by what the history records.
        if history := self.crawler.get_item_pipeline(HistoryPipeline):
            await history.closed.wait()
        evidence = spider.state.get("history") if isinstance(spider, ShopSpider) else None
        began = evidence and evidence.began
        basket = getattr(spider, "basket_request", None)
        compare = partial(compare_offers, offers, outcomes, settings, queries, began, basket)
        comparison = await run_in_thread(compare)
        if skipped := self.converter.describe_skipped("report"):
            logger.warning("%s", skipped)
            comparison.warnings.append(skipped)
        self.crawler.signals.send_catch_log(signals.comparison_ready, comparison=comparison)
        if path := report_path(settings, spider.name, getattr(spider, "_job", "")):
            if nothing_was_read(outcomes) and has_content(path):
                message = f"{path} is left as it was."
                self.crawler.signals.send_catch_log(signals.run_problem, message=message)
                return
            await run_in_thread(write_report, comparison, path)
            self.crawler.stats.set_value("compare/report", str(path))
            logger.info("Wrote the report to %s", path)

    def _with_earlier_parts(self, spider: Any) -> list[Offer]:
        """Add the offers from before a pause, and keep all in JOBDIR while there is more to do."""
        if not (self.crawler.settings["JOBDIR"] and hasattr(spider, "state")):
            return self.offers
        offers = [*spider.state.pop("compared_offers", ()), *self.offers]
        scheduler = self.crawler.engine.scheduler
        has_more = scheduler is not None and scheduler.has_pending_requests()
        if has_more or isinstance(spider, ShopSpider):  # whose state goes when its job is done
            spider.state["compared_offers"] = offers
        return offers


def check_settings(settings: BaseSettings) -> None:
    """Raise now what would otherwise go wrong after the crawl."""
    if report := report_path(settings):
        _report_suffix(report)
    comparison_options(settings)
    load_match_file(settings)
    _price_list(settings)
    _pricing_rules(settings)


def load_line_finder(settings: BaseSettings) -> LineFinder:
    """Load the lines of AGAINST, for a crawl to look them up."""
    from sitespiders.comparison.lookup.finder import LineFinder

    price_list = _price_list(settings)
    return LineFinder(price_list.lines if price_list else [], load_match_file(settings))


def price_list_queries(settings: BaseSettings) -> list[str]:
    """Return the queries for the lines of AGAINST."""
    if not (price_list := _price_list(settings)):
        return []
    from sitespiders.comparison.lookup.queries import queries_for

    return queries_for(price_list.lines)


def compare_offers(
    offers: Sequence[Offer],
    outcomes: Iterable[SiteOutcome],
    settings: BaseSettings,
    queries: Iterable[str] = (),
    began: datetime | None = None,
    basket: BasketRequest | None = None,
) -> Comparison:
    """Group and rank offers. This blocks: it reads files and the history, and may fetch rates.

    `began` is when the run that found them began, if that is known.
    """
    from sitespiders.comparison.comparing import compare

    price_list, outcomes = _price_list(settings), list(outcomes)
    own_currencies = {line.currency for line in price_list.lines} if price_list else set()
    options, rate_warnings = load_fresh_options(settings, offers, outcomes, own_currencies)
    trends, warnings = _trends(offers, settings)
    queries, rules = list(queries), _pricing_rules(settings)
    has_past = price_list and not warnings
    past, problems = _past(offers, outcomes, queries, began, settings) if has_past else (None, [])
    overrides = load_match_file(settings)
    remember = None if warnings else partial(_remember, settings, overrides, problems)
    comparison = compare(
        offers,
        replace(options, trends=trends),
        outcomes=outcomes,
        queries=queries,
        overrides=overrides,
        price_list=price_list.lines if price_list else None,
        rules=rules,
        past=past,
        remember=remember,
        basket=basket,
    )
    if (match_file := get_match_file(settings)) and match_file != DEFAULT_MATCH_FILE:
        comparison.match_file = str(match_file)
    comparison.note = settings["REPORT_NOTE"]
    comparison.warnings += [*rate_warnings, *warnings, *problems]
    comparison.warnings += basket.warnings if basket else ()
    if price_list:
        comparison.own_table = price_list.table
        comparison.warnings += price_list.warnings
        if rules.min_margin and not any(line.cost for line in price_list.lines):
            comparison.warnings.append("--min-margin does nothing: the price list gives no cost.")
    return comparison


def load_fresh_options(
    settings: BaseSettings,
    offers: Sequence[Offer],
    outcomes: Iterable[SiteOutcome],
    other_currencies: Iterable[str | None] = (),
) -> tuple[ComparisonOptions, list[str]]:
    """Return the options with the newest rates for these offers, and warnings. This blocks."""
    from sitespiders.pipelines.ecb_rates import refresh_rates

    options = comparison_options(settings)
    currencies = {options.currency, *other_currencies}
    rates, warnings = refresh_rates(options.rates, settings, offers, outcomes, currencies)
    return replace(options, rates=rates), warnings


def report_path(settings: BaseSettings, name: str = "compare", job: str = "") -> Path | None:
    """Fill in REPORT's placeholders. Outside Scrapyd, the time stands in for the job."""
    if not settings["REPORT"]:
        return None
    time = datetime.now(UTC).strftime("%Y-%m-%dT%H-%M-%S")
    values = {"name": name, "time": time, "job": job or time}
    try:
        path = _PLACEHOLDER.sub(lambda found: values[found[1]], str(settings["REPORT"]))
    except KeyError as error:
        raise InputError(f"REPORT may hold name, time and job, but not {error}") from error
    if path.startswith("file://"):
        return Path(file_uri_to_path(path))
    if "://" in path:
        raise InputError("REPORT must be a file on this machine")
    return Path(path).expanduser()


def write_report(comparison: Comparison, path: Path | str) -> None:
    from sitespiders.comparison.report.data import as_data, as_table

    suffix = _report_suffix(Path(path))
    if suffix == ".json":
        text = json.dumps(as_data(comparison), ensure_ascii=False, indent=2) + "\n"
    elif suffix in (".html", ".htm"):
        from sitespiders.comparison.report.html import render_report

        text = render_report(comparison)
    else:
        return write_file(Path(path), as_table(comparison, suffix[1:]))
    return write_file(Path(path), text.encode(errors="replace"))


def _report_suffix(path: Path) -> str:
    if path.suffix.lower() not in _REPORT_SUFFIXES:
        raise InputError("a report's name must end in .html, .xlsx, .csv, .tsv or .json", path)
    return path.suffix.lower()


def comparison_options(settings: BaseSettings) -> ComparisonOptions:
    from babel.numbers import is_currency

    from sitespiders.comparison.exchange_rates import parse_currency_code, parse_rates
    from sitespiders.comparison.ranking import ComparisonOptions
    from sitespiders.pipelines.ecb_rates import get_rates_url

    get_rates_url(settings)
    rates = parse_rates(settings["RATES"])
    asked = settings["COMPARE_CURRENCY"]
    currency = parse_currency_code(asked, "COMPARE_CURRENCY") if asked else None
    if currency and not (is_currency(currency) or currency in rates.own):
        raise InputError(f"COMPARE_CURRENCY: {asked!r} is not a currency code such as USD")
    used_can_win = parse_boolean("COMPARE_USED", settings["COMPARE_USED"])
    return ComparisonOptions(currency=currency, rates=rates, used_can_win=used_can_win)


def get_match_file(settings: BaseSettings) -> Path | None:
    name = settings["MATCH_FILE"]
    return None if name == "" else Path(name or DEFAULT_MATCH_FILE).expanduser()


def has_match_file(settings: BaseSettings) -> bool:
    """Tell whether there is one to read. Only the default one may be missing."""
    path = get_match_file(settings)
    return path is not None and (path != DEFAULT_MATCH_FILE or path.exists())


def load_match_file(settings: BaseSettings) -> Overrides | None:
    if not (has_match_file(settings) and (path := get_match_file(settings))):
        return None
    from sitespiders.comparison.matching import load_overrides

    return load_overrides(path)


def _price_list(settings: BaseSettings) -> PriceList | None:
    if not settings["AGAINST"]:
        return None
    from sitespiders.comparison.price_list.reading import read_price_list

    return read_price_list(Path(settings["AGAINST"]).expanduser())


def _pricing_rules(settings: BaseSettings) -> PricingRules:
    from sitespiders.comparison.price_list.suggestions import parse_rules

    return parse_rules(settings["UNDERCUT"], settings["MIN_MARGIN"], settings["VAT"])


def _past(
    offers: Sequence[Offer],
    outcomes: Sequence[SiteOutcome],
    queries: Iterable[str],
    began: datetime | None,
    settings: BaseSettings,
) -> tuple[PreviousOffers | None, list[str]]:
    """Load what the price list's rivals asked before, or give a warning that says why not."""
    from sitespiders.history.location import HistoryError, get_history_url

    if not (url := get_history_url(settings)):
        return None, []
    from sitespiders.history.previous import load_past

    asked = {
        *queries,
        *price_list_queries(settings),
        *(offer.query for offer in offers if offer.query),
    }
    try:
        return load_past(url, offers, outcomes, asked, began), []
    except HistoryError as error:
        return None, [f"What changed is left out: {error}"]


def _trends(offers: Sequence[Offer], settings: BaseSettings) -> tuple[dict[str, Trend], list[str]]:
    """Load the offers' recorded prices, or give a warning that says why there are none."""
    from sitespiders.history.location import get_history_url

    if not offers or not (url := get_history_url(settings)):
        return {}, []
    from sitespiders.history.location import HistoryError
    from sitespiders.history.store import load_trends

    try:
        return load_trends(url, offers), []
    except HistoryError as error:
        return {}, [f"Price history is left out: {error}"]


def _remember(
    settings: BaseSettings, overrides: Overrides | None, warnings: list[str], groups: list[Group]
) -> list[StoredProduct] | None:
    """Keep the groups as lasting products, or add a warning that says why not."""
    from sitespiders.history.location import HistoryError, get_history_url

    if not groups or not (url := get_history_url(settings)):
        return None
    from sitespiders.history.products import remember_products

    try:
        return remember_products(url, groups, overrides)
    except HistoryError as error:
        warnings.append(f"Product ids hold for this run only: {error}")
        return None
