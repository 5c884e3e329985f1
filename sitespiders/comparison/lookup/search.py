"""One search of a shop for some lines of a list: which it has answered, and whether to read on."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sitespiders.comparison.lookup.finder import LineFinder, Sighting
from sitespiders.comparison.lookup.queries import QueryKind
from sitespiders.comparison.price_list.rivals import choose_at_address
from sitespiders.comparison.ranking import is_used
from sitespiders.extraction.query_fit import fits_query, share_of_query
from sitespiders.items import SOLD_OUT, Offer

# A search for many lines is read on if it has at most so many pages left for each of them,
CHEAP_PAGES = 0.15
# or else while each page has held so many of them, give or take so many pages for each.
LINES_A_PAGE, SPARE_PAGES = 1.5, 0.025
# After so many pages of one size that had no next page, such a page is taken to be the last.
MAX_DEAD_ENDS = 3
# A shop ranks its results well if the first of several pages had so many lines, and no later one.
RANKS_WELL_AFTER = 10
# A search for a code that gives no more rows than this was understood, whatever their titles.
MAX_ROWS_OF_A_CODE = 3


class FurtherPages(NamedTuple):
    """What a search shows of its further pages."""

    is_stated: bool
    pages: int | None = None


@dataclass
class ShopLines:
    """Where the lines of a list stand at one shop, and what its pages have shown of its habits."""

    finder: LineFinder
    # The lines' places in the list, and the most rows to read for one of them.
    places: list[int]
    limit: int | None
    open: dict[int, None] = field(default_factory=dict)
    found: set[int] = field(default_factory=set)
    # Found by a near match only, which the comparison may yet refuse.
    unsure: set[int] = field(default_factory=set)
    # For each line, how many of its rivals' addresses here are still to be read.
    addresses_left: Counter[int] = field(default_factory=Counter)
    # The shop has several offers of one product, so one of them doesn't answer a line.
    lists_twice: bool = False
    # Whole names have found nothing so far.
    is_name_failing: bool = False
    # The rows of a page that had a next one, and of the largest search.
    page_size: int = 0
    most_rows: int = 0
    # By a page's rows: how often the next page, which nothing announced, was empty.
    dead_ends: Counter[int] = field(default_factory=Counter)
    # The lines that their own searches found on the first of several pages, and on a later one.
    found_first: int = 0
    found_later: int = 0

    def list_open(self, places: Iterable[int]) -> list[int]:
        return [place for place in places if place in self.open]

    def get_way(self, place: int, query: str | None) -> QueryKind:
        """Tell what a query is to a line: one of its own, or else shared."""
        own = self.finder.queries[place].items()
        return next((way for way, text in own if text == query), QueryKind.SHARED)


@dataclass(eq=False)
class Search:
    """One query or address, and the places of the lines that it is sent for."""

    lines: ShopLines
    way: QueryKind
    query: str | None
    places: list[int]
    url: str | None = None
    # The lines that it answered in an earlier run.
    answered_before: Collection[int] = ()
    # Its requests, less those for the pages of rows.
    cost: int = 0
    rows: int = 0
    last_rows: list[Offer] = field(default_factory=list)
    seen: list[Sighting] = field(default_factory=list)
    # The lines that it has closed, with their offers.
    answers: dict[int, list[Offer]] = field(default_factory=dict)
    # The lines that its rows may be, and the pages since the last that added one.
    promising: set[int] = field(default_factory=set)
    dry_pages: int = 0
    # Read to its end, and moreover not cut short by the shop itself, for all we can tell.
    is_exhausted: bool = False
    is_complete: bool = False

    @property
    def is_a_guess(self) -> bool:
        """Nothing is lost if it fails: its lines have searches of their own."""
        return self.way in (QueryKind.SHARED, QueryKind.KNOWN_PAGE)

    @property
    def is_for_one(self) -> bool:
        """Is it one of some line's own queries?"""
        return self.way in (QueryKind.NAME, QueryKind.CODE, QueryKind.MODEL, QueryKind.WORD)

    @property
    def is_at_limit(self) -> bool:
        return self.lines.limit is not None and max(self.rows, self.cost) >= self.lines.limit

    def list_waiting(self) -> list[int]:
        return self.lines.list_open(self.places)

    def has_seen(self, sighting: Sighting) -> bool:
        return any(sighting is other for other in self.seen)

    def add_page(self, rows: Sequence[Sighting], is_results: bool, was_announced: bool) -> None:
        """Count a page that no row led to, with the rows that wait for their own pages."""
        lines, before = self.lines, len(self.promising)
        if is_results and self.last_rows and rows:
            lines.page_size = max(lines.page_size, len(self.last_rows))
        elif is_results and not was_announced:
            lines.dead_ends[len(self.last_rows)] += 1
        self.cost += 1
        self.rows += len(rows)
        self.last_rows = [row.offer for row in rows] if is_results else self.last_rows
        for row in rows:
            unseen = (place for place in lines.list_open(row.near) if place not in self.promising)
            self.promising.update([at for at in unseen if lines.finder.may_be(at, row.offer)])
        self.dry_pages = 0 if len(self.promising) > before else self.dry_pages + 1

    def add_offers(self, seen: Sequence[Sighting]) -> None:
        """Take in finished offers, and close the other lines whose very products they are."""
        lines = self.lines
        self.seen += (found for found in seen if found.near or self.is_for_one or self.url)
        in_stock: dict[int, list[Offer]] = {}
        for offer, _, sure in seen:
            for place in sure:
                if self._counts(place, offer) and offer.availability not in SOLD_OUT:
                    in_stock.setdefault(place, []).append(offer)
        has_sellers = len({sighting.offer.seller for sighting in seen} - {None}) > 1
        lines.lists_twice |= has_sellers or any(offers[1:] for offers in in_stock.values())
        if self.way is QueryKind.CATALOGUE or self.url or lines.lists_twice:
            return
        for place in lines.list_open(in_stock):
            if (
                lines.get_way(place, self.query) is QueryKind.SHARED
                and not lines.addresses_left[place]
            ):
                self._close(place, in_stock[place])

    def choose_query(self, sighting: Sighting) -> str | None:
        """Choose the query to file an offer under, so that the history knows it for a line's."""
        (offer, near, sure), finder = sighting, self.lines.finder
        ways = {self.lines.get_way(place, self.query) for place in sure or near}
        if self.url or not ways.isdisjoint((QueryKind.NAME, QueryKind.CODE, QueryKind.MODEL)):
            return self.query
        if not sure and self.way in (QueryKind.NAME, QueryKind.CODE, QueryKind.MODEL):
            return self.query
        if likely := sure or [place for place in near if finder.may_be(place, offer)]:
            queries = filter(None, map(finder.get_main_query, likely))
            return max(queries, key=lambda query: share_of_query(offer, query), default=None)
        return self.query or next(self.list_fitted_queries(sighting), None)

    def list_fitted_queries(self, sighting: Sighting) -> Iterator[str]:
        offer, queries = sighting.offer, self.lines.finder.queries
        own = (query for place in sighting.near for query in queries[place].values())
        return (query for query in own if fits_query(offer, query, offer.search_words))

    def choose_rows(self, rows: Sequence[Sighting]) -> list[Sighting]:
        """Choose the rows whose own pages will most likely answer a line."""
        finder = self.lines.finder
        if self.way is QueryKind.CATALOGUE:
            return [row for row in rows if any(finder.may_be(at, row.offer) for at in row.near)]
        matched = finder.match(self._list_trusting(), [*self.seen, *rows]) if rows else {}
        wanted = {id(offer) for offers in matched.values() for offer in offers}
        return [row for row in rows if id(row.offer) in wanted or self.lines.list_open(row.sure)]

    def choose_other_rows(self, rows: Sequence[Sighting]) -> list[Sighting]:
        """Choose the next row whose page may show a missing line's barcode or variant."""
        lines = self.lines
        askers = [
            at
            for at in self.list_waiting()
            if lines.get_way(at, self.query) is not QueryKind.SHARED
        ]
        matched = self._match(askers) if rows else {}
        is_understood = self.way is QueryKind.CODE and self.rows <= MAX_ROWS_OF_A_CODE
        for place in (place for place in askers if place not in matched):
            for row in rows:
                is_near = place in row.near or self._fits(row.offer)
                if is_understood or (is_near and lines.finder.may_be(place, row.offer)):
                    return [row]
        return []

    def close_answered(self, more: FurtherPages | None, only_sure: bool = False) -> None:
        """Close the lines that it has found, unless further pages may hold more of them."""
        for place, offers in self._match(self._list_trusting()).items():
            if only_sure and (self.lines.lists_twice or not self._is_sure(place)):
                continue
            if not (more and self._may_go_on(place, offers, more)):
                self._close(place, offers)
                if self.is_for_one:
                    self.lines.found_first += self.cost == 1 and bool(more and more.is_stated)
                    self.lines.found_later += self.cost > 1

    def wants_more(self, more: FurtherPages) -> bool:
        """Tell whether another page is worth its request."""
        lines, waiting = self.lines, self.list_waiting()
        is_own = any(lines.get_way(place, self.query) is not QueryKind.SHARED for place in waiting)
        if is_own and not self.is_at_limit:
            ranks_well = lines.found_first >= RANKS_WELL_AFTER and not lines.found_later
            return not (ranks_well and self.last_rows) or any(map(self._fits, self.last_rows))
        if more.pages is not None and not CHEAP_PAGES * len(waiting) < more.pages < len(waiting):
            return more.pages < len(waiting)
        spare = SPARE_PAGES * len(self.places)
        has_paid = self.cost <= len(self.promising) / LINES_A_PAGE + spare
        return has_paid and self.dry_pages <= spare and len(waiting) > 1

    def reach_end(self, is_read: bool, has_total: bool) -> None:
        """Note that no page is left. `has_total` says that the shop's count agrees with ours."""
        lines = self.lines
        # A shop may show only its first so many results, and not say so.
        is_uncut = (
            has_total or self.rows < max(lines.most_rows, 1) or self.rows > lines.page_size > 0
        )
        self.is_exhausted, self.is_complete = is_read, is_read and is_uncut

    def finish(self, is_read: bool) -> None:
        """Close what it has found. `is_read` is false if a page failed or was left."""
        lines = self.lines
        self.is_exhausted = is_read and (self.is_exhausted or self.way is QueryKind.CATALOGUE)
        self.is_complete &= is_read
        lines.most_rows = max(lines.most_rows, self.rows)
        if self.way is QueryKind.ADDRESS:
            self._finish_address(self.places[0])
        elif self.way is QueryKind.KNOWN_PAGE:
            # Where it is sold out, the shop may have listed the product anew.
            for place, offers in self._match(self.list_waiting()).items():
                if not lines.lists_twice and any(
                    offer.availability not in SOLD_OUT for offer in offers
                ):
                    self._close(place, offers)
        elif self.way is not QueryKind.CATALOGUE or not is_read:
            self.close_answered(None, only_sure=self.way is QueryKind.CATALOGUE)

    def _finish_address(self, place: int) -> None:
        lines = self.lines
        lines.addresses_left[place] -= 1
        offers = choose_at_address(lines.finder.lines[place], [s.offer for s in self.seen])
        if any(not offer.doubt for offer in offers):
            lines.found.add(place)
        if place in lines.found and not lines.addresses_left[place]:
            lines.open.pop(place, None)

    def _list_trusting(self) -> list[int]:
        """List the waiting lines for which its nearest offer is the nearest that the shop has."""
        waiting = self.list_waiting()
        if self.is_complete or self.way is QueryKind.CATALOGUE:
            return waiting
        lines = self.lines
        # Of a broader query's results, the shop may have left out one that fits and is cheaper.
        is_enough = not lines.finder.takes_any_product or lines.is_name_failing
        ways = {
            QueryKind.NAME,
            QueryKind.CODE,
            *((QueryKind.MODEL, QueryKind.WORD) if is_enough else ()),
        }
        known = self.answered_before if self.is_exhausted else ()
        return [at for at in waiting if at in known or lines.get_way(at, self.query) in ways]

    def _match(self, places: Collection[int]) -> dict[int, list[Offer]]:
        matched = self.lines.finder.match(places, self.seen) if places else {}
        counted = {
            at: [offer for offer in found if self._counts(at, offer)]
            for at, found in matched.items()
        }
        return {place: offers for place, offers in counted.items() if offers}

    def _counts(self, place: int, offer: Offer) -> bool:
        """A used listing or an unsound reading is no reason to stop looking."""
        is_read = not offer.doubt and (offer.price or offer.availability in SOLD_OUT)
        wants_used = bool(self.lines.finder.lines[place].condition)
        return bool(is_read) and (wants_used or not is_used(offer))

    def _may_go_on(self, place: int, offers: list[Offer], more: FurtherPages) -> bool:
        """Tell whether the next page may hold a better offer for a line that has one."""
        lines, rows = self.lines, self.last_rows
        wants_all = lines.finder.takes_any_product or lines.lists_twice
        if not (more.is_stated or (wants_all and self._may_be_full())):
            return False
        is_buyable = any(offer.availability not in SOLD_OUT for offer in offers)
        if is_buyable and not lines.lists_twice and self._is_sure(place):
            return any(self._fits(row) and lines.finder.may_be(place, row) for row in rows[-1:])
        return not rows or any(map(self._fits, rows[len(rows) // 2 :]))

    def _may_be_full(self) -> bool:
        lines, rows = self.lines, len(self.last_rows)
        if lines.page_size:
            return rows >= lines.page_size
        return rows >= max(lines.most_rows, 2) and lines.dead_ends[rows] < MAX_DEAD_ENDS

    def _fits(self, row: Offer) -> bool:
        return not row.name or fits_query(row, self.query or "", row.search_words)

    def _is_sure(self, place: int) -> bool:
        return any(place in sighting.sure for sighting in self.seen)

    def _close(self, place: int, offers: list[Offer]) -> None:
        lines = self.lines
        del lines.open[place]
        lines.found.add(place)
        self.answers[place] = offers
        if not (lines.finder.takes_any_product or self._is_sure(place)):
            lines.unsure.add(place)
