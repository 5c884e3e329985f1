"""How far a crawl has come with each shop. It pickles, so that JOBDIR resumes it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from sitespiders.outcomes import FailedPage, PageError, SiteOutcome, Status
from sitespiders.urls import without_secrets


@dataclass
class CrawlState:
    """The progress, failures and seen links of one shop for one query."""

    site: str
    query: str | None = None
    shop: str | None = None
    # The sites that links may lead to: where we started, and where that redirected.
    home_sites: set[str] = field(default_factory=set)
    seen_links: set[str] = field(default_factory=set)
    # The least depth at which each page was reached, where depth is limited.
    depths: dict[str, int] = field(default_factory=dict)
    # Links to detail pages whose rows may still come, with their depth and their page's charset.
    deferred_links: dict[str, tuple[int, str]] = field(default_factory=dict)
    seen_rows: set[int] = field(default_factory=set)
    # False where the pages are only a choice of the shop's, so nothing can be called gone.
    can_be_whole: bool = True
    started: bool = False
    requested: int = 0
    waiting: int = 0
    pages: int = 0
    # `taken` offers count towards the limit; `offers` came through the pipelines.
    taken: int = 0
    offers: int = 0
    at_limit: bool = False
    at_max_pages: int | None = None
    failed_pages: list[FailedPage] = field(default_factory=list)
    # What to say if it ends with no offer although nothing failed.
    error_if_empty: PageError = field(default=PageError(Status.NO_RESULTS, ""))
    notes: list[str] = field(default_factory=list)
    began: float = field(default_factory=time.time)
    ended: float | None = None

    @property
    def is_finished(self) -> bool:
        return self.started and not self.waiting

    @property
    def is_whole(self) -> bool:
        lacks_pages = self.failed_pages or self.at_limit or self.at_max_pages
        return self.can_be_whole and self.is_finished and not lacks_pages

    def add_failure(self, url: str, error: PageError) -> None:
        self.failed_pages.append(FailedPage(without_secrets(url), *error))

    def add_note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def end_request(self) -> None:
        """Count one request as ended, well or badly."""
        self.waiting -= 1
        self.ended = time.time()

    def forget_seen(self) -> None:
        """Free the memory that only an unfinished crawl needs."""
        self.seen_links, self.seen_rows, self.depths = set(), set(), {}


def outcome_of(states: Sequence[CrawlState], unfinished: PageError) -> SiteOutcome:
    """Sum up how one shop went. `unfinished` is the error of states that were broken off."""
    first = states[0]
    offers = sum(state.offers for state in states)
    failed = [page for state in states for page in state.failed_pages]
    status, causes = _status_and_causes(states, offers, failed, unfinished)
    notes = [note for state in states for note in state.notes]
    ended = max(
        (state.ended or state.began) if state.is_finished else time.time() for state in states
    )
    return SiteOutcome(
        site=first.site,
        shop=first.shop,
        status=status,
        cause="; ".join(dict.fromkeys(filter(None, [*causes, *notes]))) or None,
        offers=offers,
        pages=sum(state.pages for state in states),
        seconds=round(ended - first.began, 2),
        failed_pages=failed,
        whole_queries=[state.query or "" for state in states if state.is_whole],
    )


def _status_and_causes(
    states: Sequence[CrawlState], offers: int, failed: list[FailedPage], unfinished: PageError
) -> tuple[Status, list[str]]:
    # A page that holds no product says less about a shop than one that failed.
    errors = sorted(
        (PageError(page.status, page.cause) for page in failed),
        key=lambda error: error.status == Status.NO_PRODUCT,
    )
    causes = [_summarize_failures(failed, named=bool(offers))] if failed else []
    if max_pages := next((state.at_max_pages for state in states if state.at_max_pages), None):
        errors.append(PageError(Status.PARTIAL, f"stopped at MAX_PAGES ({max_pages})"))
        causes.append(errors[-1].cause)
    if not all(state.is_finished for state in states):
        errors.append(unfinished)
        causes.append(unfinished.cause)
    if not errors:
        return (Status.OK, []) if offers else _empty_status_and_causes(states)
    if any(error.status == Status.LAYOUT_CHANGED for error in errors):
        return Status.LAYOUT_CHANGED, causes
    return Status.PARTIAL if offers else errors[0].status, causes


def _empty_status_and_causes(states: Sequence[CrawlState]) -> tuple[Status, list[str]]:
    return states[0].error_if_empty.status, [state.error_if_empty.cause for state in states]


def _summarize_failures(failed: list[FailedPage], named: bool) -> str:
    causes = list(dict.fromkeys(page.cause for page in failed))
    listed = ", ".join(causes[:3]) + (", ..." if len(causes) > 3 else "")
    if len(failed) > 1:
        return f"{len(failed)} pages: {listed}"
    return f"1 page: {listed}" if named else listed
