"""What a crawl's offers say about those that it did not find. This imports nothing heavy."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from sitespiders.items import Offer
from sitespiders.outcomes import SiteOutcome


@dataclass
class CrawlEvidence:
    """It pickles, so that a crawl resumed from JOBDIR knows its earlier parts."""

    began: datetime
    # Each site's earliest `seen_at`, cached pages included. All that the crawl found was seen
    # then or later, so an offer last seen before then is on no page.
    oldest_pages: dict[str, datetime] = field(default_factory=dict)
    # The sites and queries that gave an unsound reading, which may be of any missing offer.
    doubted: set[tuple[str, str]] = field(default_factory=set)
    # An offer that we failed to record would look as if the shop had dropped it.
    has_gaps: bool = False

    def note(self, offers: Sequence[Offer]) -> None:
        for site, seen_at in {(offer.site, offer.seen_at or self.began) for offer in offers}:
            at = seen_at.astimezone(UTC)
            self.oldest_pages[site] = min(self.oldest_pages.get(site, at), at)
        self.doubted.update((offer.site, offer.query or "") for offer in offers if offer.doubt)

    def list_whole_queries(self, outcome: SiteOutcome) -> list[str]:
        """Return the queries that prove an offer gone if they no longer find it."""
        whole = [] if self.has_gaps else outcome.whole_queries
        return [query for query in whole if (outcome.site, query) not in self.doubted]

    def get_read_time(self, outcome: SiteOutcome) -> datetime:
        """Return when the shop gave the oldest page of this crawl, if only an empty one."""
        return self.oldest_pages.get(outcome.site) or outcome.cached_at or self.began
