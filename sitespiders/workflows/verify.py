"""Checking descriptions: their form, their samples, and their shops."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from importlib.resources.abc import Traversable

from scrapy.http import TextResponse

from sitespiders.description.catalog import Catalog
from sitespiders.description.model import Description
from sitespiders.description.search_request import build_search_request
from sitespiders.description.shipped import descriptions_in
from sitespiders.errors import InputError, SearchError
from sitespiders.extraction.page_content import read_with_description
from sitespiders.learning.samples import Sample, list_differences, load_sample, save_sample
from sitespiders.outcomes import Status
from sitespiders.runner.configuration import NO_OUTPUT
from sitespiders.runner.crawl import crawl
from sitespiders.runner.fetcher import PageFetcher

# Enough for the first page of results and a few of its detail pages.
_LIVE_OFFERS = 5
_LINKS_TRIED = 3
_EXAMPLE_FOLDERS = ("demo", "examples", "platforms")


@dataclass
class VerifyResult:
    site: str
    passed: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    details: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Verifier:
    catalog: Catalog
    fetcher: PageFetcher
    live: bool = False
    record: bool = False
    query: str | None = None
    page: str | None = None

    def verify(self, sites: Sequence[str]) -> Iterator[VerifyResult]:
        """Check `sites`, by default all the user's. The shipped ones stay offline."""
        own: dict[str, str | Traversable] = {site: site for site in sites}
        examples = {} if sites or self.live else self._examples()
        if not (own := own or dict(self.catalog.paths())) and not examples:
            raise InputError(f"there are no descriptions in {self.catalog.folder}")
        for site, source in (own | examples).items():
            result = VerifyResult(site)
            try:
                self._check(self.catalog.load(source), result)
            except (InputError, SearchError) as error:
                result.faults.append(str(error))
            except Exception as error:  # such as a registered function's
                result.faults.append(f"reading its page raised {error!r}")
            yield result

    def _examples(self) -> dict[str, Traversable]:
        return {
            f"{folder}/{site}": path
            for folder in _EXAMPLE_FOLDERS
            for site, path in descriptions_in(self.catalog.folder / folder).items()
        }

    def _check(self, description: Description, result: VerifyResult) -> None:
        if self.record:
            result.passed.append(f"recorded {self._record(description)}")
        sample = load_sample(description)
        if sample is None:
            result.passed.append("valid, with no sample")
        elif lines := list_differences(sample.offers, sample.replay(description)):
            result.faults.append("differs from its sample")
            result.details += lines
        else:
            result.passed.append(f"the sample's offers match ({len(sample.offers)})")
        result.passed += description.warnings
        if self.live:
            self._check_live(description, sample, result)

    def _check_live(
        self, description: Description, sample: Sample | None, result: VerifyResult
    ) -> None:
        query = self.query or (sample.query if sample else None)
        if description.needs_query and not query:
            raise InputError("has no sample to take a query from; add --query")
        settings = self.fetcher.settings.copy()
        settings.setdict(NO_OUTPUT | {"AUTO_REPAIR": False}, "cmdline")
        [outcome] = crawl(
            "site", settings, query=query, sites=description, limit=_LIVE_OFFERS
        ).outcomes
        if outcome.status == Status.OK:
            result.passed.append("the shop gives offers")
        else:
            result.faults.append(f"live: {outcome.status_text}")

    def _record(self, description: Description) -> str:
        query = self.query or _sample_query(description)
        if self.page:
            page = self.fetcher.given(
                description, self.page, build_search_request(description, query).url
            )
        else:
            page = self.fetcher.results(description, query)
        return str(save_sample(description, self._find_page_with_offers(description, page), query))

    def _find_page_with_offers(self, description: Description, page: TextResponse) -> TextResponse:
        """Return the page or, where results only link to their offers, the first such page."""
        content = read_with_description(description, page)
        if content.error:
            cause = ": ".join(filter(None, content.error))
            raise SearchError(f"nothing was recorded: {cause}")
        for link in [] if content.offers or self.page else content.links[:_LINKS_TRIED]:
            linked = self.fetcher.given(description, link, link)
            if read_with_description(description, linked).offers:
                return linked
        return page


def _sample_query(description: Description) -> str | None:
    """Return the sample's query. A damaged sample must not stand in the way of a new one."""
    try:
        sample = load_sample(description)
    except InputError:
        return None
    return sample.query if sample else None
