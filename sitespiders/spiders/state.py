"""How far a crawl has come with each shop. It pickles, so that JOBDIR resumes it."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from sitespiders.description.rules import ESSENTIAL_FIELDS, IDENTIFYING_FIELDS
from sitespiders.description.secrets import Secrets
from sitespiders.outcomes import FailedPage, PageError, SiteOutcome, Status
from sitespiders.spiders.address_sets import DigestSet
from sitespiders.spiders.coverage import Coverage
from sitespiders.spiders.row_limit import Quota
from sitespiders.urls import redact_address, without_secrets

# The site and its queries.
StateKey = tuple[str | None, ...]


@dataclass
class CrawlState:
    """The progress, failures and seen links of one shop for a query, or for all of them."""

    site: str
    query: str | None = None
    shop: str | None = None
    # The sites that links may lead to: where we started, and where that redirected.
    home_sites: set[str] = field(default_factory=set)
    seen_links: DigestSet = field(default_factory=DigestSet)
    # The pages of results that NEXT led to.
    followed_pages: set[str] = field(default_factory=set)
    # The least depth at which each page was reached, where depth is limited.
    depths: dict[str, int] = field(default_factory=dict)
    # Links to detail pages whose rows may still come, with their depth and their page's charset.
    deferred_links: dict[str, tuple[int, str]] = field(default_factory=dict)
    seen_rows: set[int] = field(default_factory=set)
    # For each query that the pages are read for. Many share one reading of a catalogue.
    quotas: dict[str | None, Quota] = field(default_factory=dict)
    # For each detail page that is still to come, which of those queries have a row for it.
    claims: dict[str, set[str | None]] = field(default_factory=dict)
    has_several_lists: bool = False
    # What is still to be sent for the query under PHRASE_SEARCH, from the current term on.
    terms: list[str] = field(default_factory=list)
    # In place of QHANDL, once API_ROOT has been looked for.
    address: str | None = None
    coverage: Coverage = field(default_factory=Coverage)
    # For each field with a rule: in how many offers it found nothing, or None once it has a value.
    unfilled: dict[str, int | None] = field(default_factory=dict)
    # False where the pages are only a choice of the shop's, so nothing can be called gone.
    can_be_whole: bool = True
    started: bool = False
    requested: int = 0
    waiting: int = 0
    pages: int = 0
    is_public: bool = False
    cached_pages: int = 0
    cached_at: datetime | None = None
    # Those that came through the pipelines.
    offers: int = 0
    cut_off: bool = False
    # Why the shop has more than the description reaches.
    shortfall: str | None = None
    at_max_pages: int | None = None
    failed_pages: list[FailedPage] = field(default_factory=list)
    # What to say if it ends with no offer although nothing failed.
    error_if_empty: PageError = field(default=PageError(Status.NO_RESULTS, ""))
    notes: list[str] = field(default_factory=list)
    began: float = field(default_factory=time.time)
    ended: float | None = None

    def __post_init__(self) -> None:
        self.quotas = self.quotas or {self.query: Quota()}

    @property
    def key(self) -> StateKey:
        return self.site, *self.quotas

    @property
    def is_finished(self) -> bool:
        return self.started and not self.waiting

    @property
    def is_whole(self) -> bool:
        lacks_pages = self.failed_pages or self.cut_off or self.shortfall or self.at_max_pages
        return self.can_be_whole and self.is_finished and not lacks_pages

    @property
    def has_failed_at_search(self) -> bool:
        """Did the request that carries its query fail, with nothing read?"""
        return bool(self.query and self.failed_pages and self.requested == 1 and not self.offers)

    @property
    def whole_queries(self) -> list[str]:
        quotas = self.quotas.items() if self.is_whole else ()
        return [query or "" for query, quota in quotas if not quota.is_cut_off]

    def add_failure(self, url: str, error: PageError) -> None:
        self.failed_pages.append(FailedPage(redact_address(without_secrets(url)), *error))

    def redact(self, secrets: Secrets, first_page: int) -> None:
        """Hide the secrets in the failed pages from `first_page` on. A shop may quote one."""
        hide = secrets.redact_message
        self.failed_pages[first_page:] = [
            FailedPage(hide(secrets.clean_address(page.url)), page.status, hide(page.cause))
            for page in self.failed_pages[first_page:]
        ]
        self.error_if_empty = self.error_if_empty._replace(cause=hide(self.error_if_empty.cause))

    def add_note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def mark_cut_off(self, note: str) -> None:
        self.cut_off = True
        self.add_note(note)

    def count_page(self, cached_at: datetime | None) -> None:
        self.pages += 1
        if cached_at:
            self.cached_pages += 1
            self.cached_at = min(self.cached_at or cached_at, cached_at)

    def count_fields(self, filled: Mapping[str, bool], offers: int) -> None:
        for name, has_value in filled.items():
            before = self.unfilled.get(name, 0)
            self.unfilled[name] = None if has_value or before is None else before + offers

    def end_request(self) -> None:
        """Count one request as ended, well or badly."""
        self.waiting -= 1
        self.ended = time.time()

    def finish(self) -> None:
        """Settle whether all was read, and free the memory that only an unfinished crawl needs."""
        if any(self.unfilled.get(name) for name in ESSENTIAL_FIELDS):
            self.can_be_whole = False  # such rows may be a menu, in place of the results
        if self.coverage.pages and not (self.failed_pages or self.cut_off or self.at_max_pages):
            self.shortfall = self.coverage.find_shortfall(self.followed_pages)
            if self.coverage.may_have_skipped_rows:
                self.mark_cut_off("rows came again on later pages, so others may have been missed")
            if self.coverage.has_unmatched_rows and not self.coverage.has_all_results:
                self.mark_cut_off("the list shows products that ROWS doesn't match")
        if self.query:
            self.seen_links, self.followed_pages, self.seen_rows = DigestSet(), set(), set()
            self.depths, self.coverage = {}, Coverage()


def outcome_of(states: Sequence[CrawlState], unfinished: PageError) -> SiteOutcome:
    """Sum up how one shop went. `unfinished` is the error of states that were broken off."""
    first = states[0]
    offers = sum(state.offers for state in states)
    failed = _list_failed_pages(states)
    status, causes = _status_and_causes(states, offers, failed, unfinished)
    notes = [note for state in states for note in state.notes]
    if status != Status.LAYOUT_CHANGED and (unfilled := _count_unfilled(states)):
        rules = "rules for" if len(unfilled) > 1 else "rule for"
        causes.append(f"the {rules} {', '.join(unfilled)} found nothing in any row")
        if any(unfilled.get(name, 0) > 1 for name in IDENTIFYING_FIELDS):
            status = Status.LAYOUT_CHANGED
    pages = sum(state.pages for state in states)
    cached_pages = sum(state.cached_pages for state in states)
    cached_at = min(filter(None, (state.cached_at for state in states)), default=None)
    is_cached = cached_pages == pages and not failed
    if cached_at and is_cached:
        status = Status.CACHED if status == Status.OK else status
        notes.append(f"the shop's answer of {cached_at:%Y-%m-%d %H:%M} UTC, from the cache")
    ended = max(
        (state.ended or state.began) if state.is_finished else time.time() for state in states
    )
    return SiteOutcome(
        site=first.site,
        shop=first.shop,
        status=status,
        cause="; ".join(dict.fromkeys(filter(None, [*causes, *notes]))) or None,
        offers=offers,
        pages=pages,
        seconds=round(ended - first.began, 2),
        failed_pages=failed,
        whole_queries=[query for state in states for query in state.whole_queries],
        cut_off=any(
            state.cut_off or quota.is_cut_off for state in states for quota in state.quotas.values()
        ),
        cached_at=cached_at if is_cached else None,
        is_public=any(state.is_public for state in states),
    )


def _list_failed_pages(states: Sequence[CrawlState]) -> list[FailedPage]:
    """List each failed address once. Searches that fail alike count as one, whatever the query."""
    searches: dict[tuple[Status, str], list[FailedPage]] = {}
    others: dict[str, FailedPage] = {}
    for state in states:
        for page in state.failed_pages:
            if state.has_failed_at_search:
                searches.setdefault((page.status, page.cause), []).append(page)
            else:
                others.setdefault(page.url, page)
    merged = [
        replace(first, cause=f"{first.cause}, for {len(more) + 1:,} queries") if more else first
        for first, *more in searches.values()
    ]
    return [*merged, *others.values()]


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
    if shortfall := next(filter(None, (state.shortfall for state in states)), None):
        errors.append(PageError(Status.PARTIAL, shortfall))
        causes.append(shortfall)
    if not all(state.is_finished for state in states):
        errors.append(unfinished)
        causes.append(unfinished.cause)
    if not errors:
        return (Status.OK, []) if offers else _empty_status_and_causes(states)
    if any(error.status == Status.LAYOUT_CHANGED for error in errors):
        return Status.LAYOUT_CHANGED, causes
    return Status.PARTIAL if offers else errors[0].status, causes


def _count_unfilled(states: Sequence[CrawlState]) -> dict[str, int]:
    """Count the rows of each rule that found nothing in any of them, whatever the query."""
    counts: dict[str, list[int | None]] = {}
    for state in states:
        for name, count in state.unfilled.items():
            counts.setdefault(name, []).append(count)
    totals = {name: sum(filter(None, rows)) for name, rows in counts.items() if None not in rows}
    return {name: rows for name, rows in totals.items() if rows > 1 or name in ESSENTIAL_FIELDS}


def _empty_status_and_causes(states: Sequence[CrawlState]) -> tuple[Status, list[str]]:
    return states[0].error_if_empty.status, [state.error_if_empty.cause for state in states]


def _summarize_failures(failed: list[FailedPage], named: bool) -> str:
    causes = list(dict.fromkeys(page.cause for page in failed))
    listed = ", ".join(causes[:3]) + (", ..." if len(causes) > 3 else "")
    if len(failed) > 1:
        return f"{len(failed)} pages: {listed}"
    return f"1 page: {listed}" if named else listed
