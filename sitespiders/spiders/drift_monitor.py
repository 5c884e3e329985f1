"""Watch for drift during a crawl, and repair for that run where AUTO_REPAIR allows."""

import logging
from collections import Counter
from collections.abc import Callable, Mapping

from scrapy.crawler import Crawler
from scrapy.http import TextResponse

from sitespiders.description.model import Description
from sitespiders.errors import InputError, get_program_name
from sitespiders.extraction.page_content import PageContent
from sitespiders.formats.scalars import parse_boolean
from sitespiders.learning.confidence import SURE
from sitespiders.learning.drift import Baseline, Drift
from sitespiders.learning.samples import load_known_offers, load_sample
from sitespiders.outcomes import PageError, Status
from sitespiders.spiders.state import CrawlState

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
Extract = Callable[[Description], PageContent]


class DriftMonitor:
    """Compares each page's offers with the description's sample."""

    def __init__(self, crawler: Crawler, descriptions: Mapping[str, Description]) -> None:
        self._crawler = crawler
        self._descriptions = descriptions
        self._may_repair = parse_boolean("AUTO_REPAIR", crawler.settings["AUTO_REPAIR"])
        self._baselines = {site: _load_baseline(given) for site, given in descriptions.items()}
        self._repairs: dict[str, Description] = {}
        self._attempts: Counter[str] = Counter()
        self._suspect_sites: set[str] = set()

    def extract_content(
        self, response: TextResponse, state: CrawlState, extract: Extract
    ) -> PageContent:
        """Extract a page with the shop's description, or with a repair of it."""
        site, is_first = state.site, response.meta.get("page") == 0
        # A repair is held to the essentials: a redesign may well drop pictures or stock.
        if (repair := self._repairs.get(site)) is not None:
            content = extract(repair)
            self._flag_drift(content, response, site, in_full=False)
            if not _has_drifted(content):
                return self._mark_repaired(content, state)
        content = extract(self._descriptions[site])
        drift = self._flag_drift(content, response, site, in_full=is_first)
        # Past the last page, shops show other products, so only a first page is learnt from.
        if is_first and _has_drifted(content) and (repair := self._repair(response, site)):
            repaired = extract(repair)
            self._flag_drift(repaired, response, site, in_full=False)
            if repaired.offers and not repaired.error:
                self._repairs[site] = repair
                return self._mark_repaired(repaired, state)
        if drift.has_suspect_prices:
            self._suspect_sites.add(site)
        if drift.has_suspect_prices or (content.is_listing and site in self._suspect_sites):
            _drop_suspect_prices(content, state)
        return content

    def _flag_drift(
        self, content: PageContent, response: TextResponse, site: str, in_full: bool
    ) -> Drift:
        """Set the error of content that differs from the sample, and return how it differs."""
        baseline = self._baselines[site]
        if baseline is None or content.error or content.single_hit or not content.offers:
            return Drift()
        drift = baseline.find_drift(content.offers, response.url, in_full)
        if drift.changes:
            content.error = PageError(Status.LAYOUT_CHANGED, ", ".join(drift.changes))
        return drift

    def _repair(self, response: TextResponse, site: str) -> Description | None:
        if not self._may_repair or self._attempts[site] >= MAX_ATTEMPTS:
            return None
        from sitespiders.learning.repair import repair_description

        self._attempts[site] += 1
        description = self._descriptions[site]
        try:
            repair = repair_description(description, response, load_known_offers(description))
        except InputError as error:
            logger.warning("%s was not repaired: %s", site, error)
            return None
        if repair.changes and repair.confidence < SURE:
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
            "layout changed; repaired for this run only: "
            f"see `{get_program_name()} repair {state.site}`"
        )
        return content


def _drop_suspect_prices(content: PageContent, state: CrawlState) -> None:
    """Clear prices that are far from the sample's. They would set off false alerts."""
    for offer in content.offers:
        offer.price = offer.regular_price = None
    state.add_note("those prices were left out")


def _has_drifted(content: PageContent) -> bool:
    return content.error is not None and content.error.status == Status.LAYOUT_CHANGED


def _load_baseline(description: Description) -> Baseline | None:
    """Load what drift is measured against. A damaged sample is no reason to give no offers."""
    try:
        sample = load_sample(description)
    except InputError as error:
        logger.warning("Drift is not checked against this sample: %s", error)
        return None
    return Baseline(description, sample) if sample else None
