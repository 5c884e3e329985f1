"""The model: trees that weigh two titles, and trees that weigh two groups of them."""

import json
from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import islice
from typing import Any, NamedTuple, Self

import numpy as np

from sitespiders.comparison.matching.candidates import candidate_pairs
from sitespiders.comparison.matching.conflicts import find_conflict, is_slight, pair_up
from sitespiders.comparison.matching.features import TITLE_FEATURES, Rarity, title_features
from sitespiders.comparison.matching.group_features import GROUP_FEATURES, Links
from sitespiders.comparison.matching.records import Record

# A leaf's log-odds, or [feature, threshold, tree if at most that, tree if above].
Tree = float | list[Any]
_ROWS_AT_ONCE = 500
# So many pairs' features are held at a time.
_PAIRS_AT_ONCE = 20_000
_SHARED_CODE = [[*TITLE_FEATURES].index(name) for name in ("code_stem", "model_opening")]

Link = tuple[int, int]


class Trees:
    """Boosted decision trees, as weights.json holds them.

    All are filled out to one depth, so that a step down is one array operation.
    """

    def __init__(self, stored: dict[str, Any], features: Sequence[str]) -> None:
        trees = stored["trees"]
        self._bias = stored["bias"]
        self._names = list(features)
        self._depth = max(map(_tree_depth, trees))
        self._nodes = 2 ** (self._depth + 1)
        self._roots = np.arange(len(trees)) * self._nodes
        self._feature = np.zeros(len(trees) * self._nodes, dtype=np.intp)
        # A threshold, or at the bottom the log-odds.
        self._number = np.zeros(len(trees) * self._nodes)
        for root, tree in zip(self._roots, trees, strict=True):
            self._lay_out(tree, root, 1)

    def log_odds(self, rows: np.ndarray) -> np.ndarray:
        starts = range(0, len(rows), _ROWS_AT_ONCE)
        parts = [self._descend(rows[start : start + _ROWS_AT_ONCE]) for start in starts]
        return np.concatenate([np.empty(0), *parts])

    def _descend(self, rows: np.ndarray) -> np.ndarray:
        values, row_starts = rows.ravel(), np.arange(len(rows))[:, None] * rows.shape[1]
        node = np.ones((1, len(self._roots)), dtype=np.intp)
        for _ in range(self._depth):
            at = self._roots + node
            node = 2 * node + (values[row_starts + self._feature[at]] > self._number[at])
        return np.asarray(self._number[self._roots + node].sum(axis=1) + self._bias)

    def _lay_out(self, tree: Tree, root: int, node: int) -> None:
        if isinstance(tree, list):
            feature, self._number[root + node], low, high = tree
            self._feature[root + node] = self._names.index(feature)
        elif node < self._nodes // 2:
            low = high = tree
        else:
            self._number[root + node] = tree
            return
        self._lay_out(low, root, 2 * node)
        self._lay_out(high, root, 2 * node + 1)


def _tree_depth(tree: Tree) -> int:
    return 1 + max(map(_tree_depth, tree[2:])) if isinstance(tree, list) else 0


class Model(NamedTuple):
    titles: Trees
    groups: Trees

    @classmethod
    def from_weights(cls, weights: dict[str, Any]) -> Self:
        return cls(
            Trees(weights["titles"], [*TITLE_FEATURES]),
            Trees(weights["groups"], [*GROUP_FEATURES]),
        )


@cache
def shipped_model() -> Model:
    return Model.from_weights(json.loads((files(__package__) / "weights.json").read_bytes()))


class ComparedPairs(NamedTuple):
    """Pairs of records: those that nothing rules out, their TITLE_FEATURES, and those that
    keep any two groups apart.
    """

    possible: np.ndarray
    rows: np.ndarray
    conflicting: np.ndarray


def compare_pairs(
    records: Sequence[Record], pairs: Iterable[Link] | None = None
) -> Iterator[ComparedPairs]:
    """Compare these pairs, or else the candidates, and yield them a batch at a time."""
    titles = [record.title for record in records]
    if pairs is None:
        pairs = candidate_pairs(titles, [record.shops for record in records])
    rarity = Rarity(titles)
    remaining = (link for link in pairs if titles[link[0]].words and titles[link[1]].words)
    while batch := list(islice(remaining, _PAIRS_AT_ONCE)):
        possible, conflicting, values = array("i"), array("i"), array("f")
        for link in batch:
            one, other = records[link[0]], records[link[1]]
            if not (pair := pair_up(one, other)):
                conflicting.extend(link)
            elif not find_conflict(pair):
                possible.extend(link)
                values.extend(title_features(pair, rarity))
            elif not is_slight(pair):
                conflicting.extend(link)
        yield ComparedPairs(
            np.asarray(possible).reshape(-1, 2),
            np.asarray(values).reshape(-1, len(TITLE_FEATURES)),
            np.asarray(conflicting).reshape(-1, 2),
        )


def score_links(batches: Iterable[ComparedPairs], trees: Trees) -> Links:
    """Weigh each possible pair by its titles alone."""
    none = np.empty((0, 2), np.int32)
    parts = [Links(none, np.empty(0), np.empty(0), none)]
    for possible, rows, conflicting in batches:
        codes = rows[:, _SHARED_CODE].max(axis=1)
        parts.append(Links(possible, trees.log_odds(rows), codes, conflicting))
    return Links(*map(np.concatenate, zip(*parts, strict=True)))
