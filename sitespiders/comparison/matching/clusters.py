"""Joins records into products in rounds, surest first and never across a conflict."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import count, product
from typing import NamedTuple

import numpy as np

from sitespiders.comparison.matching.conflicts import (
    are_variants,
    find_conflict,
    have_full_code,
    is_slight,
    pair_up,
)
from sitespiders.comparison.matching.group_features import (
    GROUP_FEATURES,
    GroupComparer,
    GroupPairs,
    Links,
)
from sitespiders.comparison.matching.records import FORBIDDEN, GTIN, PRICE_UNIT, Record
from sitespiders.comparison.matching.titles import (
    FILLER,
    NAME,
    Pair,
    Title,
)
from sitespiders.extraction.codes import SHORT_CODE_LENGTH

# The chance that a join needs in each round. Later rounds see the groups that earlier ones made.
ROUNDS = (0.85, 0.7, 0.55, 0.45, 0.42, 0.42)
# The chance of titles that say the same. Shops do give two things one title.
SAME_TITLE = 0.95
# Of the titles that state the same facts, so many are checked for conflicts with a newcomer.
MAX_REPRESENTATIVES = 12
# Log-odds this close don't choose between two variants.
_TOO_CLOSE = 0.7
# Between two whole catalogues that share this much, a match needs a little less proof.
_WIDE_OVERLAP = 0.2
_BENEFIT_OF_DOUBT = 0.1
_FAR_MORE = 3
_OVERLAP = [*GROUP_FEATURES].index("overlap_of_shops")
_BEST_LOG_ODDS = [*GROUP_FEATURES].index("best_log_odds")

# Gives the log-odds that each pair of groups is one product.
Judge = Callable[[GroupPairs, "Clusters"], np.ndarray]


class JoinCause(Enum):
    USER = auto()
    GTIN = auto()
    MPN = auto()
    TITLE = auto()


class Join(NamedTuple):
    """Why a record is in its cluster: the partner that brought it in, and the chance of that."""

    cause: JoinCause
    record: int
    partner: int
    chance: float


@dataclass(slots=True, eq=False)
class Cluster:
    members: list[int]
    keys: dict[str, str]
    shops: frozenset[str]
    offers: int


class Clusters:
    """The records' clusters so far. A cluster is known by the place of its first member."""

    def __init__(self, records: Sequence[Record]) -> None:
        self._records = records
        self.by_record = [
            Cluster([place], record.keys, record.shops, len(record.places))
            for place, record in enumerate(records)
        ]
        # For each record, the least sure join between it and the heart of its cluster.
        self.weakest: list[Join | None] = [None] * len(records)
        self._possible = array("q")

    def __iter__(self) -> Iterator[Cluster]:
        return iter(dict.fromkeys(self.by_record))

    def join_by_identifiers(self) -> None:
        """Join the records that the match file, a GTIN or a brand's MPN says are one product."""
        records = self._records
        self._join_by_key(JoinCause.USER, (record.forced for record in records))
        gtins = ([record.keys[GTIN]] if GTIN in record.keys else [] for record in records)
        self._join_by_key(JoinCause.GTIN, gtins)
        self._join_by_key(JoinCause.MPN, (_makers_number(record.title) for record in records))

    def join_by_titles(self, links: Links, judge: Judge) -> None:
        """Join the clusters that `judge` finds likely, asking again as they grow."""
        if not len(links.possible):
            return
        self._possible.frombytes(
            np.sort(links.possible @ np.array([len(self._records), 1])).tobytes()
        )
        comparer = GroupComparer(self._records, links, _TOO_CLOSE)
        has_grown = True
        for needed in ROUNDS:
            if has_grown:
                groups = np.array([cluster.members[0] for cluster in self.by_record])
                pairs = comparer.compare(groups, [cluster.shops for cluster in self.by_record])
                chances = self._find_chances(pairs, judge(pairs, self))
            has_grown = self._join_likely(pairs, chances, needed)

    def _find_chances(self, pairs: GroupPairs, log_odds: np.ndarray) -> np.ndarray:
        # The trees' steps leave ties, which the titles' own odds break.
        chances = 1 / (1 + np.exp(-log_odds - pairs.rows[:, _BEST_LOG_ODDS] / 100))
        wordings = self._wordings[pairs.best_links]
        is_same = wordings[:, 0] == wordings[:, 1]
        return np.asarray(np.where(is_same, np.maximum(chances, SAME_TITLE), chances))

    @cached_property
    def _wordings(self) -> np.ndarray:
        """Number the records so that those whose titles differ only in filler are alike."""
        numbers: defaultdict[tuple[str, ...], int] = defaultdict(count().__next__)
        titles = (record.title for record in self._records)
        return np.array(
            [numbers[one.key_words if len(one.key_words) > 1 else one.words] for one in titles]
        )

    def _join_likely(self, pairs: GroupPairs, chances: np.ndarray, needed: float) -> bool:
        """Run one round, and tell whether it joined anything."""
        is_wide = pairs.rows[:, _OVERLAP] > _WIDE_OVERLAP
        likely = np.flatnonzero(chances >= needed - _BENEFIT_OF_DOUBT * is_wide)
        grown, refused = set[Cluster](), set[tuple[Cluster, Cluster]]()
        for place in likely[np.argsort(-chances[likely], kind="stable")].tolist():
            one, other = pairs.best_links[place].tolist()
            ours, theirs = self.by_record[one], self.by_record[other]
            if ours is theirs or (ours, theirs) in refused:
                continue
            # What is known of two groups that have both grown since is out of date.
            if ours in grown and theirs in grown and chances[place] < SAME_TITLE:
                continue
            if self._is_ambiguous(pairs.groups[place], pairs.ties[place]):
                continue
            link = self._records[one].title, self._records[other].title
            if self._may_join(JoinCause.TITLE, one, other) and self._agree(link, ours, theirs):
                grown.add(self._join(JoinCause.TITLE, one, other, float(chances[place])))
            else:
                refused |= {(ours, theirs), (theirs, ours)}
        return bool(grown)

    def _is_ambiguous(self, groups: np.ndarray, ties: np.ndarray) -> bool:
        """Tell whether one side fits two variants equally.

        An offer that names no colour fits the black one and the white one, so it joins neither.
        Nor does one that names no model join one of a range.
        """
        rivalries = (
            (self.by_record[partner], self.by_record[rival])
            for partner, rivals in zip(groups.tolist()[::-1], ties.tolist(), strict=True)
            for rival in rivals
            if rival >= 0
        )
        return any(
            are_variants(ours.title, theirs.title)
            for partner, rival in rivalries
            if not self._is_outlier(rival, partner)
            for ours, theirs in self._pair_up(partner, rival)
        )

    def _is_outlier(self, small: Cluster, large: Cluster) -> bool:
        """Tell whether `small` is likelier a misdescribed `large` than a variant of it.

        It has the same full code, far fewer shops have it, and none lists it beside the other.
        """
        if len(large.shops) < _FAR_MORE * len(small.shops) or not large.shops.isdisjoint(
            small.shops
        ):
            return False
        pairs = self._pair_up(small, large)
        return any(have_full_code(ours.title, theirs.title) for ours, theirs in pairs)

    def _join_by_key(self, cause: JoinCause, keys: Iterable[Iterable[object]]) -> None:
        """Join the records that share a key, whatever their titles say."""
        firsts: defaultdict[object, list[int]] = defaultdict(list)
        for place, own_keys in enumerate(keys):
            for key in own_keys:
                fitting = (
                    first
                    for first in firsts[key][:MAX_REPRESENTATIVES]
                    if self._may_join(cause, first, place)
                )
                if (first := next(fitting, None)) is None:
                    firsts[key].append(place)
                elif self.by_record[first] is not self.by_record[place]:
                    self._join(cause, first, place, 1.0)

    def _may_join(self, cause: JoinCause, one: int, other: int) -> bool:
        ours, theirs = sorted((self.by_record[one].keys, self.by_record[other].keys), key=len)
        clashes = [key for key, value in ours.items() if theirs.get(key, value) != value]
        if cause is JoinCause.GTIN and PRICE_UNIT in clashes:
            return False
        if cause in (JoinCause.USER, JoinCause.GTIN):
            return not any(key.startswith(FORBIDDEN) for key in clashes)
        return not clashes

    def _agree(self, link: tuple[Title, Title], ours: Cluster, theirs: Cluster) -> bool:
        """Check the titles between two clusters, of which `link` are the most alike.

        Slight conflicts are outweighed if they are the fewer, and the clusters share a code.
        """
        pairs = list(product(self._representatives(ours), self._representatives(theirs)))
        slight = 0
        for one, other in pairs:
            first, second = self._records[one], self._records[other]
            if self._is_possible(one, other) or not (first.title.words and second.title.words):
                continue
            if not (pair := pair_up(first, second)):
                return False
            if find_conflict(pair):
                if not is_slight(pair):
                    return False
                slight += 1
        if not slight:
            return True
        return 2 * slight < len(pairs) and len(Pair(*link).stem) >= SHORT_CODE_LENGTH

    def _is_possible(self, one: int, other: int) -> bool:
        """Tell whether two records are known to have no conflict."""
        key = min(one, other) * len(self._records) + max(one, other)
        place = bisect_left(self._possible, key)
        return place < len(self._possible) and self._possible[place] == key

    def _pair_up(self, ours: Cluster, theirs: Cluster) -> Iterable[tuple[Record, Record]]:
        sides = (
            map(self._records.__getitem__, self._representatives(side)) for side in (ours, theirs)
        )
        return product(next(sides), next(sides))

    def _representatives(self, cluster: Cluster) -> list[int]:
        if len(cluster.members) <= MAX_REPRESENTATIVES:
            return cluster.members
        by_facts = {_facts(self._records[member].title): member for member in cluster.members}
        return list({*cluster.members[:MAX_REPRESENTATIVES], *by_facts.values()})

    def _join(self, cause: JoinCause, one: int, other: int, chance: float) -> Cluster:
        newcomer, host = sorted((other, one), key=lambda at: self.by_record[at].offers)
        small, large = self.by_record[newcomer], self.by_record[host]
        join = Join(cause, newcomer, host, chance)
        if large.offers == 1:
            self.weakest[host] = Join(cause, host, newcomer, chance)
        for member in small.members:
            self.by_record[member] = large
            if (known := self.weakest[member]) is None or chance < known.chance:
                self.weakest[member] = join
        large.members += small.members
        large.keys, large.shops = large.keys | small.keys, large.shops | small.shops
        large.offers += small.offers
        return large


def _makers_number(title: Title) -> list[tuple[str, str]]:
    return [(title.brand[0], title.mpn)] if title.brand and title.mpn else []


def _facts(title: Title) -> tuple[object, ...]:
    stated = frozenset(word for word, kind in title.kinds.items() if kind not in (NAME, FILLER))
    return stated, title.accessories, title.imitation, title.brand
