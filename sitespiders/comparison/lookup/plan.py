"""Chooses what to ask one shop next for the lines of a list.

A line is closed when its product is found, or when every way to ask for it has been tried. It
counts as not sold only if each of those searches was read to its end. All of this pickles.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sitespiders import limits
from sitespiders.comparison.lookup.finder import LineFinder, Sighting
from sitespiders.comparison.lookup.queries import QueryKind, list_prefixes
from sitespiders.comparison.lookup.search import LINES_A_PAGE, Search, ShopLines

# The chance that a way finds a product that the shop has, before the shop has shown anything.
PRIORS = {QueryKind.NAME: 0.8, QueryKind.CODE: 0.7, QueryKind.MODEL: 0.6, QueryKind.WORD: 0.3}
# A way that has found so many lines works at this shop.
PROVEN_AFTER = 3
# The requests, for each new line, that may be lost on searches for many lines at once.
RISK = 0.05
# Such a search is for at least so many lines, and one for everything for so many.
MIN_SHARING, MIN_LISTING = 4, 40
# While no name or model has found anything, one word is tried for the first lines, then for some.
WORD_TRIALS, WORD_TRIAL_EVERY = 3, 10


class Hint(NamedTuple):
    """What found a line at a shop. With neither, it is asked for in its own ways."""

    query: str | None = None
    # The product's own page, where that can be read in place of the search.
    url: str | None = None


class ShopPlan:
    """The searches of one shop for a list, each chosen by what the earlier ones gave."""

    def __init__(
        self,
        finder: LineFinder,
        addresses: Mapping[int, Sequence[str]],
        first_way: QueryKind | None,
        limit: int | None,
    ) -> None:
        """`first_way` is NAME, WORD or CATALOGUE, or None for a shop that has only `addresses`."""
        places = list(range(len(finder.lines)) if first_way else addresses)
        self.lines = ShopLines(finder, places, limit, dict.fromkeys(places))
        self.lines.addresses_left.update({place: len(urls) for place, urls in addresses.items()})
        self.hints: dict[int, Hint] = {}
        self.has_given_up = False
        self._first_way, self._queries = first_way, finder.queries
        self._addresses = deque((at, url) for at, urls in addresses.items() for url in urls)
        self._turns = deque(places)
        self._active: list[Search] = []
        self._busy: Counter[int] = Counter()
        self._asked: dict[str | None, Search] = {}
        # For each line, the searches that didn't find it.
        self._tried: defaultdict[int, list[Search]] = defaultdict(list)
        # For each way: the lines that it found, and its requests for lines that were found.
        self._hits: Counter[QueryKind] = Counter()
        self._tries: Counter[QueryKind] = Counter()
        self._sent: Counter[QueryKind] = Counter()
        # The lines that have a query as their own, and those whose names begin with it.
        self._askers: defaultdict[str, list[int]] = defaultdict(list)
        self._sharers: defaultdict[str, list[int]] = defaultdict(list)
        self._credit = RISK * len(places)
        self._finished = self._failures = 0
        self._has_answered = self._has_second_round = False
        for place in places if first_way else ():
            for query in self._queries[place].values():
                self._askers[query].append(place)
            for prefix in self._list_prefixes(place):
                self._sharers[prefix].append(place)

    def remember(self, hints: Mapping[int, Hint]) -> None:
        """Start from what an earlier run found, with the searches that answered most lines."""
        self.hints = hints = {**hints, **self.hints}  # a job that is resumed has newer ones
        uses = Counter(hint.query for hint in hints.values())
        uses[None] = 0
        self._turns = deque(sorted(self._turns, key=lambda at: -uses[hints.get(at, Hint()).query]))
        self._credit = RISK * (len(self.lines.places) - len(hints))

    @property
    def has_read_catalogue(self) -> bool:
        return None in self._asked and self._asked[None].is_exhausted

    def list_missed_in_part(self) -> list[int]:
        """List the lines that weren't found, and weren't asked for in full either."""
        missed = (place for place in self.lines.places if place not in self.lines.found)
        return [place for place in missed if not self._was_asked_in_full(place)]

    def list_implied_queries(self) -> Iterator[tuple[str, Search]]:
        """Yield each query that was not sent, with the broader search that stood for it."""
        for place in self._tried:
            for way, query in self._queries[place].items():
                if query not in self._asked and (broader := self._find_broader(place, way)):
                    yield query, broader

    def start_searches(self, concurrency: int) -> Iterator[Search]:
        """Yield the searches to begin now.

        They go one at a time while each still teaches something, or answers several lines.
        """
        is_rich = len(self.lines.found) >= LINES_A_PAGE * self._finished
        at_once = 1 if is_rich else min(concurrency, 1 + self._finished // PROVEN_AFTER)
        while len(self._active) < at_once and not self.has_given_up:
            if (search := self._choose_search()) is None:
                return
            self._active.append(search)
            self._sent[search.way] += 1
            self._busy.update(search.places)
            if not search.url:
                self._asked[search.query] = search
            yield search

    def finish(
        self,
        search: Search,
        is_read: bool,
        unread_rows: Sequence[Sighting],
        is_shop_down: bool,
        pages: Mapping[int, str],
    ) -> None:
        """End a search. `pages` has, by their `id`, the addresses of offers for a later run."""
        search.finish(is_read)
        self._active.remove(search)
        self._busy.subtract(search.places)
        self._finished += 1
        for place, offers in search.answers.items():
            if not search.url and search.way is not QueryKind.CATALOGUE:
                is_alone = len(offers) == 1 and not self.lines.finder.takes_any_product
                page = pages.get(id(offers[0])) if is_alone else None
                self.hints[place] = Hint(
                    search.query if self._is_best(place, search) else None, page
                )
                self._count_hit(place, search)
        may_be = self.lines.finder.may_be
        unsettled = {at for row in unread_rows for at in row.near if may_be(at, row.offer)}
        for place in reversed(search.list_waiting()):
            is_own = self.lines.get_way(place, search.query) is not QueryKind.SHARED
            if is_own or place not in unsettled:
                self._tried[place].append(search)
            self._turns.appendleft(place)
        if search.way is QueryKind.SHARED:
            self._credit += len(search.answers) - search.cost
        if is_shop_down or not search.is_a_guess:
            self._failures = self._failures + 1 if is_shop_down else 0
        self._has_answered |= not is_shop_down
        most = limits.LIST_MAX_LATER_FAILURES if self._has_answered else limits.LIST_MAX_FAILURES
        self.has_given_up |= self._failures >= most
        self.lines.is_name_failing = self._has_name_failed()
        search.seen, search.last_rows, search.answers, search.places = [], [], {}, []

    def _is_best(self, place: int, search: Search) -> bool:
        """Tell whether to repeat a search: it paid for its pages, or another way had failed."""
        was_needed = any(earlier.is_for_one for earlier in self._tried.get(place, ()))
        return was_needed or search.way is QueryKind.NAME or search.cost <= len(search.answers)

    def _count_hit(self, place: int, search: Search) -> None:
        """Count for the way that found a line, and against those that missed it."""
        if search.query and self.lines.get_way(place, search.query) is search.way:
            self._hits[search.way] += 1
            self._tries[search.way] += search.cost
            self._tries.update(earlier.way for earlier in self._tried.get(place, ()))

    def _has_name_failed(self) -> bool:
        was_tried = self._sent[QueryKind.NAME] or self._first_way is QueryKind.WORD
        return bool(was_tried and not self._hits[QueryKind.NAME])

    def _choose_search(self) -> Search | None:
        lines = self.lines
        if self._addresses:
            place, url = self._addresses.popleft()
            return Search(
                lines, QueryKind.ADDRESS, lines.finder.get_main_query(place), [place], url
            )
        if self._first_way is QueryKind.CATALOGUE and None not in self._asked:
            is_due = lines.open and not self._active
            return Search(lines, QueryKind.CATALOGUE, None, list(lines.open)) if is_due else None
        while self._turns or self._begin_second_round():
            place = self._turns.popleft()
            if place in lines.open and not self._busy[place]:
                if search := self._choose_for(place):
                    return search
                del lines.open[place]
                if self._was_asked_in_full(place):
                    self.hints[place] = Hint()
        return None

    def _begin_second_round(self) -> bool:
        """Ask by one word for the lines that were missed before that proved to be needed."""
        if self._active or self._has_second_round or not self._hits[QueryKind.WORD]:
            return False
        self._has_second_round = True
        self._turns.extend(place for place in self.lines.places if place not in self.lines.found)
        self.lines.open = dict.fromkeys(self._turns)
        return bool(self._turns)

    def _choose_for(self, place: int) -> Search | None:
        if self._first_way in (None, QueryKind.CATALOGUE):
            return None
        hint, tried = self.hints.get(place, Hint()), self._tried.get(place, ())
        if hint.url and not any(search.way is QueryKind.KNOWN_PAGE for search in tried):
            query = self.lines.finder.get_main_query(place)
            return Search(self.lines, QueryKind.KNOWN_PAGE, query, [place], hint.url)
        if hint.query is not None and hint.query not in self._asked:
            return self._build_search(hint.query)
        if place not in self.hints and (prefix := self._choose_prefix(place)) is not None:
            return self._build_search(prefix)
        untried = {
            query: self._rate(way, query)
            for way, query in self._queries[place].items()
            if query not in self._asked and not self._find_broader(place, way)
            if self._is_needed(way) or self._is_word_on_trial(place)
        }
        return self._build_search(max(untried, key=untried.__getitem__)) if untried else None

    def _build_search(self, query: str) -> Search:
        lines = self.lines
        askers = lines.list_open(self._askers.get(query, ()))
        way = lines.get_way(askers[0], query) if askers else QueryKind.SHARED
        hinted = {place: None for place, hint in self.hints.items() if hint.query == query}
        sharers = () if askers else self._sharers.get(query, ())
        places = lines.list_open(dict.fromkeys([*askers, *sharers, *hinted]))
        return Search(lines, way, query, places, answered_before=hinted)

    def _list_prefixes(self, place: int) -> list[str]:
        return ["", *list_prefixes(self._queries[place].get(QueryKind.NAME, ""))]

    def _choose_prefix(self, place: int) -> str | None:
        """Choose the broadest search that the line shares with others, while such searches pay."""
        chosen, most = None, 0
        for prefix in reversed(self._list_prefixes(place) if self._credit >= 1 else ()):
            if prefix in self._asked:
                break
            sharing = len(self.lines.list_open(self._sharers[prefix]))
            # Of two for the same lines, the longer has fewer rows of no use.
            if sharing > max(most, (MIN_SHARING if prefix else MIN_LISTING) - 1):
                chosen, most = prefix, sharing
        return chosen

    def _is_needed(self, way: QueryKind) -> bool:
        return way is not QueryKind.WORD or way is self._first_way or bool(self._hits[way])

    def _is_word_on_trial(self, place: int) -> bool:
        if self._hits[QueryKind.NAME] or self._hits[QueryKind.MODEL]:
            return False
        return self._sent[QueryKind.WORD] < WORD_TRIALS or not place % WORD_TRIAL_EVERY

    def _find_broader(self, place: int, way: QueryKind) -> Search | None:
        """Find a complete search for a part of a query, in a way that works at this shop."""
        query = self._queries[place][way].casefold()
        for search in self._tried.get(place, ()) if way is not QueryKind.CODE else ():
            part = (search.query or "").casefold()
            is_proven = search.way is not QueryKind.CODE and self._hits[search.way] >= PROVEN_AFTER
            if search.is_complete and is_proven and part and part in query:
                return search
        return None

    def _rate(self, way: QueryKind, query: str) -> float:
        """Estimate how many lines a request will answer."""
        lines, chance = self.lines, self._get_chance(way)
        if way is QueryKind.MODEL and not lines.finder.takes_any_product:
            # It finds what the name finds, and saves that search where the shop lacks the line.
            if self._tries[way] < PROVEN_AFTER <= self._hits[QueryKind.NAME]:
                chance = self._get_chance(QueryKind.NAME) * PRIORS[QueryKind.NAME]
            closed = len(lines.places) - len(lines.open)
            chance *= 2 - (len(lines.found) + 1) / (closed + 1)
        sharing = len(lines.list_open(self._askers[query])) if self._is_needed(way) else 1
        return chance * min(sharing, PROVEN_AFTER)

    def _get_chance(self, way: QueryKind) -> float:
        prior = 1 if way is self._first_way is QueryKind.WORD else PRIORS[way]
        return (self._hits[way] + prior) / (self._tries[way] + 1)

    def _was_asked_in_full(self, place: int) -> bool:
        if self._first_way in (None, QueryKind.CATALOGUE):
            return self.has_read_catalogue
        tried = self._tried.get(place, ())
        read = {search.query for search in tried if search.is_exhausted and not search.url}
        return all(
            query in read or not self._is_needed(way) or self._find_broader(place, way)
            for way, query in self._queries[place].items()
        )
