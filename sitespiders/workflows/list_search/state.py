"""How far a list's crawl has come with each search and each shop. It pickles, for JOBDIR.

The requests that follow from a page are held here, and let go as their search needs them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from sitespiders.comparison.lookup.finder import Sighting
from sitespiders.comparison.lookup.plan import ShopPlan
from sitespiders.comparison.lookup.search import FurtherPages, Search
from sitespiders.description.rules import ESSENTIAL_FIELDS
from sitespiders.outcomes import ListOutcome, SiteOutcome, Status
from sitespiders.spiders.coverage import Coverage
from sitespiders.spiders.link_rules import page_key
from sitespiders.spiders.paging import FURTHER_PAGE
from sitespiders.spiders.state import CrawlState, StateKey

# A request as `Request.to_dict` gives it.
Held = dict[str, Any]

_SHUT_OUT = (Status.BLOCKED, Status.ROBOTS, Status.REFUSED)


@dataclass(kw_only=True)
class SearchState(CrawlState):
    """The crawl of one search of a plan."""

    search: Search
    number: int
    held_pages: list[Held] = field(default_factory=list)
    held_rows: list[tuple[list[Sighting], Held]] = field(default_factory=list)
    # Links of no row, which may lead to variants or to products.
    held_links: list[Held] = field(default_factory=list)
    # Was the page that is under way more than a guess at a further one?
    was_announced: bool = True
    finished_offers: int = 0
    # Results went unread or were misread, and whether a line still waited for them.
    has_gaps: bool = False
    was_cut_short: bool = False
    # Its first page got no answer, or a server's error.
    is_unanswered: bool = False
    # The shop said that there is no such page.
    is_gone: bool = False

    @property
    def key(self) -> StateKey:
        return self.site, None, str(self.number)

    @property
    def waiting_rows(self) -> list[Sighting]:
        return [row for rows, _ in self.held_rows for row in rows]

    @property
    def has_faults(self) -> bool:
        lacks_pages = self.failed_pages or self.cut_off or self.shortfall or self.at_max_pages
        is_misread = any(self.unfilled.get(name) for name in ESSENTIAL_FIELDS)
        return bool(lacks_pages or is_misread or self.has_gaps)

    @property
    def has_failed_at_search(self) -> bool:
        return not self.search.url and super().has_failed_at_search

    @property
    def is_shop_down(self) -> bool:
        """Did it fail in a way that says more of the shop than of the query?"""
        is_shut_out = any(page.status in _SHUT_OUT for page in self.failed_pages)
        return self.is_unanswered or (is_shut_out and not self.search.rows)

    def choose_next(self, is_detail: Callable[[str], bool]) -> list[Held]:
        """Choose the held requests to send now. With none, the search is over."""
        search, more = self.search, self._find_more()
        links = self.held_links
        if not search.is_for_one and (links[1:] or any(is_detail(link["url"]) for link in links)):
            links = []  # a guess can afford one link a page, such as that to its variants
        if not (more or links):
            is_read = not (self.held_links or self.has_faults)
            search.reach_end(is_read, self.coverage.has_all_results)
        if chosen := self._take_rows(search.choose_rows(self.waiting_rows)):
            return chosen
        # Beside rows, a link to a product's page is most likely an advert, so it comes last.
        results = [link for link in links if not (search.last_rows and is_detail(link["url"]))]
        search.close_answered(more, only_sure=bool(results))
        if not search.list_waiting():
            return []
        may_follow = search.wants_more(FurtherPages(is_stated=True))
        if results and may_follow:
            return [links.pop(links.index(results[0]))]
        if chosen := self._take_rows(search.choose_other_rows(self.waiting_rows)):
            return chosen
        if more and search.wants_more(more):
            self.was_announced = more.is_stated
            return [self.held_pages.pop(0)]
        if links and may_follow:
            return [links.pop(0)]
        self.was_cut_short = search.is_for_one and bool(more or links)
        return []

    def take_for_catalogue(self) -> list[Held]:
        """Let every request go, but those of rows that no line can be."""
        held = self._take_rows(self.search.choose_rows(self.waiting_rows))
        held += [*self.held_pages, *self.held_links]
        self.held_pages, self.held_links = [], []
        return held

    def use_fetched(self, fetched: dict[str, list[Sighting]]) -> None:
        """Take the offers of the rows and links whose pages this run has read already."""
        held = [*(request for _, request in self.held_rows), *self.held_links]
        known = {url: fetched.get(page_key(url)) for url in (request["url"] for request in held)}
        for seen in filter(None, known.values()):
            self.search.add_offers([found for found in seen if not self.search.has_seen(found)])
        self.held_rows = [pair for pair in self.held_rows if not known[pair[1]["url"]]]
        self.held_links = [link for link in self.held_links if not known[link["url"]]]

    def finish(self) -> None:
        if self.held_pages or self.held_links:  # left on purpose, which is no shortfall
            self.coverage, self.has_gaps = Coverage(), True
        if self.has_gaps or self.held_rows:
            self.can_be_whole = False
        super().finish()

    def forget_faults(self) -> None:
        """Keep a guess that came to nothing out of the shop's summary."""
        self.can_be_whole = self.is_whole
        self.failed_pages, self.unfilled, self.notes = [], {}, []
        self.cut_off, self.shortfall, self.at_max_pages = False, None, None
        self.error_if_empty = CrawlState.error_if_empty

    def _find_more(self) -> FurtherPages | None:
        """Say what the pages show of further ones, if there is one to ask for."""
        coverage = self.coverage
        is_linked = any(FURTHER_PAGE in held["meta"] for held in self.held_pages)
        is_stated = is_linked or bool(coverage.find_shortfall(self.followed_pages))
        if coverage.has_all_results and not is_stated:
            self.held_pages = []
        if not self.held_pages:
            return None
        left = coverage.stated_pages - coverage.pages
        if unread := coverage.results and max(coverage.stated_results - coverage.results, 0):
            left = max(left, -(-unread * coverage.pages // coverage.results))
        return FurtherPages(is_stated, left if left > 0 else None)

    def _take_rows(self, chosen: Sequence[Sighting]) -> list[Held]:
        wanted = set(map(id, chosen))
        taken = [held for rows, held in self.held_rows if not wanted.isdisjoint(map(id, rows))]
        self.held_rows = [pair for pair in self.held_rows if wanted.isdisjoint(map(id, pair[0]))]
        return taken


@dataclass(kw_only=True)
class ShopState(CrawlState):
    """A shop's plan and its searches. It makes no request, but gives every shop an outcome."""

    plan: ShopPlan
    searches: list[SearchState] = field(default_factory=list)
    # By `page_key`: what each product's page gave, and those that can stand in for their rows.
    fetched: dict[str, list[Sighting]] = field(default_factory=dict)
    standalone: set[str] = field(default_factory=set)
    # The queries that a catalogue's skipped rows fit, which its reading can't call whole.
    skipped_queries: set[str] = field(default_factory=set)
    # The places of the lines whose rival's address failed. A search can't stand in for it, as the
    # offer there may have any title.
    unread_addresses: set[int] = field(default_factory=set)
    redirects: dict[str, str] = field(default_factory=dict)
    started: bool = True
    can_be_whole: bool = False

    @property
    def key(self) -> StateKey:
        return (self.site,)

    def add_lines(self, outcome: SiteOutcome, limit_note: str) -> ListOutcome:
        """Add to the shop's outcome which lines it was not properly asked for, and why."""
        plan, lines = self.plan, self.plan.lines
        missed = plan.list_missed_in_part()
        cut = [state.search for state in self.searches if missed and state.was_cut_short]
        notes = [outcome.cause]
        if cut:
            is_at_limit = any(search.is_at_limit for search in cut)
            notes.append(limit_note if is_at_limit else "stopped where results no longer fitted")
        if plan.has_given_up and lines.open:
            notes.append(f"given up with {len(lines.open):,} of {len(lines.places):,} lines to go")
        values = {spec.name: getattr(outcome, spec.name) for spec in fields(outcome)}
        numbers = [line.line for line in lines.finder.lines]
        unread = *missed, *lines.unsure, *self.unread_addresses
        return replace(
            ListOutcome(**values),
            cause="; ".join(filter(None, notes)) or None,
            cut_off=outcome.cut_off or bool(cut),
            whole_queries=list(dict.fromkeys([*outcome.whole_queries, *self._list_covered()])),
            unread_lines=frozenset(numbers[at] for at in unread),
            unasked_lines=frozenset(numbers).difference(numbers[at] for at in lines.places),
            redirects=self.redirects,
            addressed_lines=frozenset(numbers[at] for at in lines.addresses_left),
        )

    def _list_covered(self) -> list[str]:
        """List the queries that weren't sent, since pages that were read whole hold their rows."""
        if self.plan.has_read_catalogue:
            queries = (query for own in self.plan.lines.finder.queries for query in own.values())
            return [query for query in queries if query not in self.skipped_queries]
        whole = {state.search for state in self.searches if state.is_whole}
        return [query for query, search in self.plan.list_implied_queries() if search in whole]
