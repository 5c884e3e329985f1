"""Watching for drift during a crawl, and repairing for that run where AUTO_REPAIR allows."""

import logging
from collections import Counter
from collections.abc import Callable, Mapping

from scrapy.crawler import Crawler
from scrapy.http import TextResponse

from sitespiders.description.model import Description
from sitespiders.errors import InputError
from sitespiders.extraction.content import PageContent
from sitespiders.formats.scalars import parse_boolean
from sitespiders.learning.drift import PRICES_LEAPT, Baseline
from sitespiders.learning.samples import known_offers, load_sample
from sitespiders.outcomes import PageError, Status
from sitespiders.spiders.state import CrawlState

logger = logging.getLogger(__name__)

MIN_CONFIDENCE = 0.8
MAX_ATTEMPTS = 3
Read = Callable[[Description], PageContent]


class DriftMonitor:
    def __init__(self, crawler: Crawler, descriptions: Mapping[str, Description]) -> None:
        self._crawler = crawler
        self._descriptions = descriptions
        self._may_repair = parse_boolean("AUTO_REPAIR", crawler.settings["AUTO_REPAIR"])
        self._baselines = {site: _baseline(each) for site, each in descriptions.items()}
        self._repairs: dict[str, Description] = {}
        self._attempts: Counter[str] = Counter()
        self._sites_with_suspect_prices: set[str] = set()

    def extract_content(self, response: TextResponse, state: CrawlState, read: Read) -> PageContent:
        """What `read` makes of the page with the shop's description, or with a repair of it."""
        site, is_first = state.site, response.meta.get("page") == 0
        # A repair is held to the essentials: a redesign may well drop pictures or stock.
        if (repaired_description := self._repairs.get(site)) is not None:
            content = self._flag_drift(read(repaired_description), response, site, in_full=False)
            if not _has_drifted(content):
                return self._mark_repaired(content, state)
        content = self._flag_drift(read(self._descriptions[site]), response, site, in_full=is_first)
        # Past the last page, shops show other products, so only a first page is learnt from.
        if (
            is_first
            and _has_drifted(content)
            and (repaired_description := self._repair(response, site))
        ):
            repaired = self._flag_drift(read(repaired_description), response, site, in_full=False)
            if repaired.offers and not repaired.error:
                self._repairs[site] = repaired_description
                return self._mark_repaired(repaired, state)
        return self._drop_suspect_prices(content, state)

    def _drop_suspect_prices(self, content: PageContent, state: CrawlState) -> PageContent:
        """A rule that finds instalments or cents would win comparisons and set off alerts."""
        if content.error and PRICES_LEAPT in content.error.cause:
            self._sites_with_suspect_prices.add(state.site)
        elif not (content.is_listing and state.site in self._sites_with_suspect_prices):
            return content
        for offer in content.offers:
            offer.price = offer.regular_price = None
        state.add_note("those prices were left out")
        return content

    def _flag_drift(
        self, content: PageContent, response: TextResponse, site: str, in_full: bool
    ) -> PageContent:
        baseline = self._baselines[site]
        if baseline is None or content.error or not content.offers:
            return content
        if changes := baseline.drift(content.offers, response.url, in_full):
            content.error = PageError(Status.LAYOUT_CHANGED, ", ".join(changes))
        return content

    def _repair(self, response: TextResponse, site: str) -> Description | None:
        if not self._may_repair or self._attempts[site] >= MAX_ATTEMPTS:
            return None
        from sitespiders.learning.repair import repair_description

        self._attempts[site] += 1
        description = self._descriptions[site]
        try:
            repair = repair_description(description, response, known_offers(description))
        except InputError as error:
            logger.warning("%s was not repaired: %s", site, error)
            return None
        if repair.changes and repair.confidence < MIN_CONFIDENCE:
            logger.warning(
                "%s was not repaired, as the repair is doubtful: %s", site, " ".join(repair.doubts)
            )
            return None
        return repair.description if repair.changes else None

    def _mark_repaired(self, content: PageContent, state: CrawlState) -> PageContent:
        for offer in content.offers:
            offer.repaired = True
        state.can_be_whole = False  # rows that the repair misses have not vanished
        self._crawler.stats.set_value(f"sites/{state.site}/repaired", True)
        state.add_note(
            f"layout changed; repaired for this run only: see `scrapy repair {state.site}`"
        )
        return content


def _has_drifted(content: PageContent) -> bool:
    return content.error is not None and content.error.status == Status.LAYOUT_CHANGED


def _baseline(description: Description) -> Baseline | None:
    """A damaged sample is no reason to give no offers."""
    try:
        sample = load_sample(description)
    except InputError as error:
        logger.warning("Drift is not checked against this sample: %s", error)
        return None
    return Baseline(description, sample) if sample else None
