"""Repairing a description's file from today's page."""

from dataclasses import dataclass
from pathlib import Path

from scrapy.http import TextResponse

from sitespiders.description.model import Description
from sitespiders.description.search_request import build_search_request
from sitespiders.errors import InputError, SearchError
from sitespiders.extraction.rules.offers import build_page, read_offers
from sitespiders.formats.files import read_text, write_file
from sitespiders.learning.drift import Baseline, Drift
from sitespiders.learning.listing import CannotLearn
from sitespiders.learning.repair import Repair, repair_description
from sitespiders.learning.repair.edits import rewrite_file_text
from sitespiders.learning.samples import load_known_offers, load_sample, save_sample
from sitespiders.page.document import Page
from sitespiders.page.truncation import find_truncation
from sitespiders.runner.fetcher import PageFetcher


@dataclass(frozen=True)
class RepairResult:
    repair: Repair
    page: TextResponse
    query: str | None
    old_text: str
    new_text: str
    # How the page still differs from the sample, with the new rules.
    drift: list[str]

    def write(self) -> None:
        path = self.repair.description.path
        if not isinstance(path, Path):
            raise InputError("is inside a package, so it can't be written", path)
        write_file(path.resolve(), self.new_text)
        save_sample(self.repair.description, self.page, self.query)


def repair_file(
    description: Description, fetcher: PageFetcher, given: str | None, query: str | None
) -> RepairResult:
    """Repair from the page or file that is `given`, or else from the shop's results."""
    if description.path is None or description.qhandl is None:
        raise InputError("is a platform; repair a shop that extends it", description.path)
    sample = load_sample(description)
    query = query or (sample.query if sample else None)
    if given:
        page = fetcher.given(description, given, build_search_request(description, query).url)
    else:
        page = fetcher.results(description, query)
    repair = _repair(description, page)
    old_text = new_text = read_text(description.path)
    if repair.changes:
        is_json = description.path.name.lower().endswith(".json")
        new_text = rewrite_file_text(old_text, repair.changes, repair.description.written, is_json)
    offers = read_offers(repair.description, build_page(repair.description, page))
    for offer in offers:
        offer.query = query
    drift = Drift()
    if sample:
        drift = Baseline(repair.description, sample).find_drift(offers, page.url, in_full=True)
    return RepairResult(repair, page, query, old_text, new_text, list(drift.changes))


def _repair(description: Description, page: TextResponse) -> Repair:
    try:
        if page_error := find_truncation(Page(page)):
            raise CannotLearn(page_error.cause)
        return repair_description(description, page, load_known_offers(description))
    except CannotLearn as error:
        raise SearchError(f"{description.id} was not repaired: {error}") from None
