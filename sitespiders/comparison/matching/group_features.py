"""Two groups of records as the numbers that the model weighs.

A pair of groups is judged by all the titles between them, and against the other groups that
either could join. Everything here works on whole arrays, since a catalogue has many such pairs.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sitespiders.comparison.matching.records import Record

# Each feature, and whether more of it speaks for a match (1), against one (-1) or either way (0).
# A rival is another group that one side could join instead, but not as well.
GROUP_FEATURES = {
    "best_log_odds": 1,
    "mean_log_odds": 1,
    "worst_log_odds": 1,
    "longest_shared_code": 1,
    "mean_shared_code": 1,
    "share_of_pairs_compared": 1,
    "least_shops": 0,
    "most_shops": 0,
    "repeats_of_a_vague_title": -1,
    "least_lead_over_rivals": 1,
    "most_lead_over_rivals": 1,
    "least_lead_over_all": 1,
    "most_lead_over_all": 1,
    "least_lead_over_lost": 1,
    "least_close_rivals": -1,
    "most_close_rivals": -1,
    "through_a_third": 1,
    "overlap_of_shops": 1,
    "least_model_length": 0,
    "most_model_length": 0,
}
# So many of a group's best alternatives are looked at.
MAX_ALTERNATIVES = 8
_NO_CHANCE = -8.0
# Groups whose best pair of titles has lower log-odds are only ever alternatives.
_HOPELESS = -4.0
_MAX_LEAD = 7.0
_CLOSE = 1.5
# Keeps the few offers of one search from passing for two shops' whole range.
_UNSEEN_RECORDS = 200


class Links(NamedTuple):
    """Pairs of records by their places, as arrays of two columns."""

    # Those that nothing rules out, and the log-odds that their titles give them.
    possible: np.ndarray
    log_odds: np.ndarray
    # For each of those, how much of a model code the two titles share, in characters.
    shared_codes: np.ndarray
    conflicting: np.ndarray


class GroupPairs(NamedTuple):
    """The pairs of groups that could join, each with a row of GROUP_FEATURES."""

    groups: np.ndarray
    # The two records whose titles are most alike.
    best_links: np.ndarray
    rows: np.ndarray
    # For either side, the rivals that fit it about as well, and -1 in the places left over.
    ties: np.ndarray


class _Edges(NamedTuple):
    """Pairs of groups, sorted by their keys, with what the links between them add up to."""

    keys: np.ndarray
    best_link: np.ndarray
    best: np.ndarray
    mean: np.ndarray
    worst: np.ndarray
    longest_code: np.ndarray
    mean_code: np.ndarray
    links: np.ndarray


class _PartnerRank(NamedTuple):
    """How a partner stands among one side's alternatives."""

    lead_over_rivals: np.ndarray
    lead_over_all: np.ndarray
    lead_over_lost: np.ndarray
    close_rivals: np.ndarray
    through_a_third: np.ndarray
    ties: np.ndarray


class GroupComparer:
    """Describes pairs of groups, for any grouping of one set of records."""

    def __init__(self, records: Sequence[Record], links: Links, tie: float) -> None:
        self._links, self._size, self._tie = links, len(records), tie
        self._shops = np.array([len(record.shops) for record in records])
        self._repeats = np.array(list(map(_count_vague_repeats, records)))
        self._model_lengths = np.array([len(record.title.model) for record in records])
        self._overlaps = _measure_overlaps(records, links)
        pairs = links.possible.tolist()
        shared = (not records[one].shops.isdisjoint(records[other].shops) for one, other in pairs)
        self._is_listed_twice = np.fromiter(shared, bool, len(pairs))

    def compare(self, groups: np.ndarray, shops: Sequence[frozenset[str]]) -> GroupPairs:
        """Describe the pairs of groups. `groups` has each record's, and `shops` each group's."""
        every = self._add_up_links(groups)
        is_open = self._find_open(every, groups, shops)
        edges = _Edges(*(column[is_open] for column in every))
        lost = np.full(self._size, _NO_CHANCE)
        for side in divmod(every.keys[~is_open], self._size):
            np.maximum.at(lost, side, every.mean[~is_open])
        chosen = _Edges(*(column[edges.best > _HOPELESS] for column in edges))
        one, other = divmod(chosen.keys, self._size)
        alternatives = _Alternatives(edges, self._size)
        ours, theirs = (
            alternatives.measure_standing(side, partner, _score(chosen), lost, self._tie)
            for side, partner in ((one, other), (other, one))
        )
        records = np.bincount(groups, minlength=self._size)
        sizes = np.bincount(groups, self._shops, self._size)
        repeats = np.bincount(groups, self._repeats, self._size) / np.maximum(records, 1)
        lengths = np.zeros(self._size)
        np.maximum.at(lengths, groups, self._model_lengths)
        columns = (
            *(chosen.best, chosen.mean, chosen.worst, chosen.longest_code, chosen.mean_code),
            chosen.links / (records[one] * records[other]),
            *_least_and_most(sizes[one], sizes[other]),
            np.maximum(repeats[one], repeats[other]),
            *_least_and_most(ours.lead_over_rivals, theirs.lead_over_rivals),
            *_least_and_most(ours.lead_over_all, theirs.lead_over_all),
            np.minimum(ours.lead_over_lost, theirs.lead_over_lost),
            *_least_and_most(ours.close_rivals, theirs.close_rivals),
            np.maximum(ours.through_a_third, theirs.through_a_third),
            self._overlaps[chosen.best_link],
            *_least_and_most(lengths[one], lengths[other]),
        )
        return GroupPairs(
            np.column_stack((one, other)),
            self._links.possible[chosen.best_link],
            np.stack(columns, axis=1, dtype=np.float32),
            np.stack((ours.ties, theirs.ties), axis=1),
        )

    def _add_up_links(self, groups: np.ndarray) -> _Edges:
        one, other = groups[self._links.possible].T
        keys, odds = _keys(one, other, self._size), self._links.log_odds
        across = np.flatnonzero(one != other)
        order = across[np.lexsort((-odds[across], keys[across]))]
        unique, starts, counts = np.unique(keys[order], return_index=True, return_counts=True)
        best, worst = order[starts], order[starts + counts - 1]
        codes = self._links.shared_codes[order]
        mean, mean_code = (np.add.reduceat(own, starts) / counts for own in (odds[order], codes))
        longest_code = np.maximum.reduceat(codes, starts)
        return _Edges(unique, best, odds[best], mean, odds[worst], longest_code, mean_code, counts)

    def _find_open(
        self, edges: _Edges, groups: np.ndarray, shops: Sequence[frozenset[str]]
    ) -> np.ndarray:
        """Mark the pairs with no known conflict, and no shop that sells both as two things."""
        ones, others = (side.tolist() for side in divmod(edges.keys, self._size))
        apart = (
            shops[one].isdisjoint(shops[other]) for one, other in zip(ones, others, strict=True)
        )
        twice, in_conflict = (
            _keys(groups[links[:, 0]], groups[links[:, 1]], self._size)
            for links in (self._links.possible[self._is_listed_twice], self._links.conflicting)
        )
        is_free = np.fromiter(apart, bool, len(ones)) | np.isin(edges.keys, twice)
        return np.asarray(is_free & ~np.isin(edges.keys, in_conflict))


class _Alternatives:
    """For each group, the others that it could join, best first."""

    def __init__(self, edges: _Edges, size: int) -> None:
        self._size = size
        # Each array ends with a blank, which a place past its end stands for.
        self._keys = np.append(edges.keys, size * size)
        self._scores_by_key = np.append(_score(edges), _NO_CHANCE)
        one, other = divmod(edges.keys, size)
        groups, scores = np.concatenate((one, other)), np.tile(_score(edges), 2)
        order = np.lexsort((-scores, groups))
        self._starts = np.searchsorted(groups[order], np.arange(size + 1))
        self._others = np.append(np.concatenate((other, one))[order], -1)
        self._scores = np.append(scores[order], _NO_CHANCE)

    def measure_standing(
        self, side: np.ndarray, partner: np.ndarray, score: np.ndarray, lost: np.ndarray, tie: float
    ) -> _PartnerRank:
        best_rival, best, third = (np.full(len(side), _NO_CHANCE) for _ in range(3))
        close, ties = np.zeros(len(side)), np.full((len(side), MAX_ALTERNATIVES), -1, np.int32)
        starts, ends = self._starts[side], self._starts[side + 1]
        for rank in range(MAX_ALTERNATIVES):
            rows = np.flatnonzero(starts + rank < ends)
            rows = rows[self._others[starts[rows] + rank] != partner[rows]]
            other, own = self._others[starts[rows] + rank], self._scores[starts[rows] + rank]
            with_partner = self._score_between(other, partner[rows])
            as_rival = np.where(with_partner < 0, own, _NO_CHANCE)
            best[rows] = np.maximum(best[rows], own)
            best_rival[rows] = np.maximum(best_rival[rows], as_rival)
            third[rows] = np.maximum(third[rows], np.minimum(own, with_partner))
            close[rows] += as_rival > score[rows] - _CLOSE
            ties[rows, rank] = np.where(as_rival > score[rows] - tie, other, -1)
        leads = (np.minimum(score - rival, _MAX_LEAD) for rival in (best_rival, best, lost[side]))
        return _PartnerRank(next(leads), next(leads), next(leads), close, third, ties)

    def _score_between(self, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        keys = _keys(one, other, self._size)
        places = np.searchsorted(self._keys, keys)
        return np.where(self._keys[places] == keys, self._scores_by_key[places], _NO_CHANCE)


def _count_vague_repeats(record: Record) -> float:
    """Count how often a shop repeats a title with no code or size, as it does for a whole range."""
    is_vague = not (record.title.model or record.title.amounts)
    return is_vague * (len(record.places) / len(record.shops) - 1)


def _score(edges: _Edges) -> np.ndarray:
    return np.asarray((edges.best + edges.mean) / 2)


def _keys(one: np.ndarray, other: np.ndarray, size: int) -> np.ndarray:
    return np.asarray(np.minimum(one, other).astype(np.int64) * size + np.maximum(one, other))


def _least_and_most(one: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.minimum(one, other), np.maximum(one, other)


def _measure_overlaps(records: Sequence[Record], links: Links) -> np.ndarray:
    """Measure, for each link's two shops, the share of their records with a sure match there.

    Where nearly all have one, the best of poor candidates is probably right. Elsewhere it is not.
    """
    homes = [min(record.shops) for record in records]
    sizes = Counter(homes)
    matched: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
    for one, other in links.possible[links.log_odds > 1].tolist():
        if homes[one] != homes[other]:
            matched[min(homes[one], homes[other]), max(homes[one], homes[other])].update(
                (one, other)
            )
    overlaps = {}
    for (one, other), found in matched.items():
        share = len(found) / (2 * min(sizes[one], sizes[other]) + _UNSEEN_RECORDS)
        overlaps[one, other] = overlaps[other, one] = share
    ones, others = (map(homes.__getitem__, side.tolist()) for side in links.possible.T)
    return np.array([overlaps.get(shops, 0) for shops in zip(ones, others, strict=True)])
