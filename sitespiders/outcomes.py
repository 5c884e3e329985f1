"""How reading one shop went."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple


class Status(StrEnum):
    OK = "ok"
    # As OK, but every page came from the cache: the shop was not asked now.
    CACHED = "cached"
    PARTIAL = "partial"
    NO_RESULTS = "no results"
    NO_PRODUCT = "no product"
    LAYOUT_CHANGED = "layout changed"
    ROBOTS = "robots.txt"
    BLOCKED = "blocked"
    TIMED_OUT = "timed out"
    REFUSED = "refused"
    FAILED = "failed"
    # Only the shop's offers are at hand, as in a saved feed.
    UNKNOWN = "unknown"


class PageError(NamedTuple):
    """Why a page gave nothing, or not all that it should."""

    status: Status
    cause: str


@dataclass(frozen=True)
class FailedPage:
    url: str
    status: Status
    cause: str


@dataclass(kw_only=True)
class SiteOutcome:
    site: str
    shop: str | None = None
    status: Status
    # Why the shop gave nothing, or not everything, in words for the user.
    cause: str | None = None
    offers: int = 0
    pages: int = 0
    seconds: float = 0.0
    failed_pages: list[FailedPage] = field(default_factory=list)
    # Queries whose every page was read, so that an offer missing from them is really gone.
    # A crawl without a query has "" here.
    whole_queries: list[str] = field(default_factory=list)
    # The shop has more than was read although no page failed, as at the limit of offers.
    cut_off: bool = False
    # If every page came from the cache: when the shop gave the oldest of them.
    cached_at: datetime | None = None
    # The shop answered from a public address.
    is_public: bool = False

    @property
    def was_read(self) -> bool:
        """Did the shop answer, if only to say that it has nothing?"""
        return self.offers > 0 or self.is_complete or self.status == Status.NO_PRODUCT

    @property
    def is_complete(self) -> bool:
        """Did the shop give all that was asked for, be that nothing?"""
        return self.status in (Status.OK, Status.CACHED, Status.NO_RESULTS)

    @property
    def may_lack_offers(self) -> bool:
        """Is it known that the shop may have offers that we don't?"""
        return self.cut_off or not (self.is_complete or self.status == Status.UNKNOWN)

    @property
    def status_text(self) -> str:
        """The status and its cause, for the user. Empty if there is nothing to tell."""
        if self.status == Status.OK:
            return self.cause or ""
        return f"{self.status}: {self.cause}" if self.cause else str(self.status)

    @property
    def counts_text(self) -> str:
        """The offers, pages and seconds, in columns of a fixed width."""
        offers = f"{self.offers:5} offer{' ' if self.offers == 1 else 's'}"
        pages = f"{self.pages:4} page{' ' if self.pages == 1 else 's'}"
        return f"{offers} {pages} {self.seconds:6.1f} s"


@dataclass(kw_only=True)
class ListOutcome(SiteOutcome):
    """How looking a list up in one shop went."""

    # The numbers of the lines that it may sell although it shows no offer for them.
    unread_lines: frozenset[int] = frozenset()
    # Those that give an address here, and those that give none at a shop that has no search.
    addressed_lines: frozenset[int] = frozenset()
    unasked_lines: frozenset[int] = frozenset()
    # Where the list's addresses led, if that was elsewhere.
    redirects: dict[str, str] = field(default_factory=dict, repr=False)


def nothing_was_read(outcomes: Sequence[SiteOutcome]) -> bool:
    """Were shops asked, and none could be read?"""
    return bool(outcomes) and not any(outcome.was_read for outcome in outcomes)
