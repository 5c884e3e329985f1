"""The chance that two records are one product: first by their titles, then among their rivals."""

import json
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import combinations, compress
from typing import Any, NamedTuple, Self

import numpy as np

from sitespiders.comparison.matching.candidates import candidate_pairs
from sitespiders.comparison.matching.conflicts import conflicts, details_differ
from sitespiders.comparison.matching.features import TITLE_FEATURES, Rarity, title_features
from sitespiders.comparison.matching.records import Record
from sitespiders.comparison.matching.titles import Pair, Title

# A leaf's log-odds, or [feature, threshold, tree if at most that, tree if above].
Tree = float | list[Any]
_ROWS_AT_ONCE = 500

Link = tuple[int, int]
# As in TITLE_FEATURES. A rival is another record of the shop that the partner is from.
CONTEXT_FEATURES = {
    "title_log_odds": 1,
    "least_lead_over_rivals": 1,
    "most_lead_over_rivals": 1,
    "least_lead_over_free_rivals": 1,
    "least_lead_over_all": 1,
    "most_lead_over_all": 1,
    "through_a_third": 1,
    "overlap_of_shops": 1,
}
_NO_CHANCE = -8.0
# Keeps the few offers of one search from passing for two shops' whole range.
_UNSEEN_RECORDS = 200

# A product with this chance is a serious alternative.
_POSSIBLE = 0.2
# Log-odds this close don't choose between two products.
_TOO_CLOSE = 0.7
MAX_ALTERNATIVES = 12
# Between two whole catalogues that share this much, a match needs a little less proof.
_WIDE_OVERLAP = 0.2
_BENEFIT_OF_DOUBT = 0.5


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
    context: Trees

    @classmethod
    def from_weights(cls, weights: dict[str, Any]) -> Self:
        return cls(
            Trees(weights["titles"], [*TITLE_FEATURES]),
            Trees(weights["context"], [*CONTEXT_FEATURES]),
        )


@cache
def shipped_model() -> Model:
    return Model.from_weights(json.loads((files(__package__) / "weights.json").read_bytes()))


@dataclass
class ComparedPairs:
    """The pairs that nothing rules out, each with a row of TITLE_FEATURES."""

    links: list[Link]
    rows: np.ndarray


def compare_pairs(records: Sequence[Record], pairs: Iterable[Link] | None = None) -> ComparedPairs:
    """Compute the features of these pairs, or of the candidates, dropping any that conflict."""
    titles = [record.title for record in records]
    if pairs is None:
        pairs = candidate_pairs(titles, [record.sites for record in records])
    rarity, links, values = Rarity(titles), [], array("f")
    for link in pairs:
        one, other = titles[link[0]], titles[link[1]]
        if not (one.words and other.words) or details_differ(one, other):
            continue
        if not conflicts(pair := Pair(one, other)):
            links.append(link)
            values.extend(title_features(pair, rarity))
    return ComparedPairs(links, np.asarray(values).reshape(-1, len(TITLE_FEATURES)))


def _overlaps(records: Sequence[Record], sure: Iterable[Link]) -> dict[frozenset[str], float]:
    """Measure, for two shops, the share of their records with a sure match in the other.

    Where nearly all have one, the best of poor candidates is probably right. Elsewhere it is not.
    """
    sizes = Counter(record.sites[0] for record in records)
    matched: defaultdict[frozenset[str], set[int]] = defaultdict(set)
    for link in sure:
        if len(shops := frozenset(records[at].sites[0] for at in link)) > 1:
            matched[shops].update(link)
    return {
        shops: len(found) / (2 * min(sizes[shop] for shop in shops) + _UNSEEN_RECORDS)
        for shops, found in matched.items()
    }


class Rivals:
    """Each record's neighbours, and the log-odds that their titles give them."""

    def __init__(
        self, records: Sequence[Record], links: Sequence[Link], log_odds: np.ndarray
    ) -> None:
        self._sites = [frozenset(record.sites) for record in records]
        self._homes = [record.sites[0] for record in records]
        self._overlap = _overlaps(records, compress(links, log_odds > 1))
        self.near: defaultdict[int, dict[int, float]] = defaultdict(dict)
        # Best first, so that the search for a rival ends at the first.
        for place in np.argsort(-log_odds, kind="stable").tolist():
            one, other = links[place]
            self.near[one][other] = self.near[other][one] = float(log_odds[place])

    def rows(self, links: Sequence[Link], log_odds: np.ndarray) -> np.ndarray:
        """Build a row of CONTEXT_FEATURES for each link."""
        values = array("f")
        for (one, other), odds in zip(links, log_odds.tolist(), strict=True):
            values.extend(self._row(one, other, odds))
        return np.asarray(values).reshape(-1, len(CONTEXT_FEATURES))

    def _row(self, one: int, other: int, odds: float) -> tuple[float, ...]:
        rivals = self._best_rival(one, other), self._best_rival(other, one)
        anyone = self._best_elsewhere(one, other), self._best_elsewhere(other, one)
        return (
            odds,
            min(odds - max(rivals), 6),
            min(odds - min(rivals), 6),
            min(odds - max(self._best_free(one, other), self._best_free(other, one)), 6),
            odds - max(anyone),
            odds - min(anyone),
            self._through_a_third(one, other),
            self._overlap.get(frozenset((self._homes[one], self._homes[other])), 0),
        )

    def _best_rival(self, record: int, partner: int) -> float:
        shops = self._sites[partner]
        for third, odds in self.near[record].items():
            if third != partner and not shops.isdisjoint(self._sites[third]):
                return odds
        return _NO_CHANCE

    def _best_free(self, record: int, partner: int) -> float:
        """Return the odds of the best rival that has no clearly better match of its own."""
        shops = self._sites[partner]
        for third, odds in self.near[record].items():
            is_rival = third != partner and not shops.isdisjoint(self._sites[third])
            if is_rival and self._best_rival(third, record) < odds + 1:
                return odds
        return _NO_CHANCE

    def _best_elsewhere(self, record: int, partner: int) -> float:
        for third, odds in self.near[record].items():
            if third != partner and self._sites[third] != self._sites[record]:
                return odds
        return _NO_CHANCE

    def _through_a_third(self, one: int, other: int) -> float:
        ours, theirs, shops = (
            self.near[one],
            self.near[other],
            (self._sites[one], self._sites[other]),
        )
        thirds = (third for third in ours.keys() & theirs.keys() if self._sites[third] not in shops)
        return max((min(ours[third], theirs[third]) for third in thirds), default=_NO_CHANCE)


def link(one: int, other: int) -> Link:
    return (one, other) if one < other else (other, one)


def match_chances(records: Sequence[Record], model: Model) -> dict[Link, float]:
    """Return the chance of a match for each pair worth comparing. Conflicting pairs are absent."""
    titles, compared = [record.title for record in records], compare_pairs(records)
    log_odds = model.titles.log_odds(compared.rows)
    rivals = Rivals(records, compared.links, log_odds)
    context = rivals.rows(compared.links, log_odds)
    overlapping = context[:, [*CONTEXT_FEATURES].index("overlap_of_shops")] > _WIDE_OVERLAP
    in_context = model.context.log_odds(context) + _BENEFIT_OF_DOUBT * overlapping
    # The trees' steps leave ties, which the titles' own odds break.
    likelihoods = 1 / (1 + np.exp(-in_context - log_odds / 100))
    chances = {
        (one, other): 1.0 if _say_the_same(titles[one], titles[other]) else chance
        for (one, other), chance in zip(compared.links, likelihoods.tolist(), strict=True)
    }
    return chances | dict.fromkeys(_ambiguous(titles, rivals, chances), 0.0)


def _say_the_same(one: Title, other: Title) -> bool:
    return one.words == other.words or (len(one.key_words) > 1 and one.key_words == other.key_words)


def _ambiguous(
    titles: Sequence[Title], rivals: Rivals, chances: dict[Link, float]
) -> Iterator[Link]:
    """Yield the pairs of a record that fits two variants equally.

    An offer that names no colour fits the black one and the white one, so it joins neither.
    """
    for vague, near in rivals.near.items():
        possible = [other for other in near if chances[link(vague, other)] >= _POSSIBLE]
        for one, other in combinations(possible[:MAX_ALTERNATIVES], 2):
            if near[one] - near[other] < _TOO_CLOSE and details_differ(titles[one], titles[other]):
                yield from (link(vague, one), link(vague, other))
