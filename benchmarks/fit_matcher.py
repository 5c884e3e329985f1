"""Fit the matcher's trees and write weights.json: python -m benchmarks.fit_matcher DATA"""

import argparse
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from benchmarks.matching_data import (
    UNSEEN_CATALOGUE,
    Labelled,
    read_set,
    result_pages,
    searches,
    searches_in,
)
from sitespiders.comparison import matching
from sitespiders.comparison.matching.clusters import Clusters
from sitespiders.comparison.matching.features import TITLE_FEATURES
from sitespiders.comparison.matching.group_features import GROUP_FEATURES, GroupPairs
from sitespiders.comparison.matching.records import build_records
from sitespiders.comparison.matching.scoring import (
    ComparedPairs,
    Tree,
    Trees,
    compare_pairs,
    score_links,
)

ONLY_MEASURED = ("-test", "near-variants", UNSEEN_CATALOGUE)
# The catalogues have far more pairs, but one search is what most runs match.
SEARCH_WEIGHT = 4
# Many shops make many pairs of each product, which would drown the other sets.
MANY_SHOPS_WEIGHT = 0.8
# Two large groups count for more than two titles, but not for all their pairs.
PAIRS_POWER = 0.75
# A set of chosen pairs has few, and those are hard ones.
CHOSEN_PAIRS_WEIGHT = 2
TWO_SHOPS_WEIGHT = 1.5
THINNED = (0.5, 0.3, 0.2, 0.1)
SEARCH_SHARES = (1, 0.7, 0.5, 0.3)
REPEATED = 0.1
SEARCHES_IN_A_CATALOGUE = 40


@dataclass
class Examples:
    rows: np.ndarray
    same: np.ndarray
    weights: np.ndarray


class Lesson:
    """One set: the pairs that matching would compare, and what is known of them."""

    def __init__(self, labelled: Labelled, weight: float) -> None:
        self.name, self.weight = labelled.name, weight
        self.records = build_records(labelled.offers)
        self.candidates = list(compare_pairs(self.records))
        self._is_whole = labelled.lists_every_match
        self._offers = [
            [(labelled.offers[at].site, labelled.products[at]) for at in record.places]
            for record in self.records
        ]
        record_at = {place: at for at, one in enumerate(self.records) for place in one.places}
        known = {tuple(sorted(map(record_at.get, places))) for places in labelled.labels}
        self._different = {
            frozenset(labelled.products[place] for place in places)
            for places, same in labelled.labels.items()
            if not same
        }
        if self._is_whole:
            batches = self.candidates
        else:
            batches = list(compare_pairs(self.records, sorted(k for k in known if k[0] != k[1])))
        self.title_examples = [self._label_titles(batch) for batch in batches]

    def label_groups(self, judge: Trees | None, titles: Trees) -> Examples:
        """Cluster the set as `judge` would, and label the pairs of groups that come up."""
        seen: dict[tuple[bytes, bytes], tuple[np.ndarray, float, int]] = {}

        def note_and_judge(pairs: GroupPairs, clusters: Clusters) -> np.ndarray:
            for groups, row in zip(pairs.groups, pairs.rows, strict=True):
                if (key := (groups.tobytes(), row[:8].tobytes())) not in seen:
                    members = (clusters.by_record[group].members for group in groups)
                    seen[key] = (row, *self._share_same(*members))
            return judge.log_odds(pairs.rows) if judge else pairs.rows[:, 1]

        clusters = Clusters(self.records)
        clusters.join_by_identifiers()
        clusters.join_by_titles(score_links(self.candidates, titles), note_and_judge)
        known = [example for example in seen.values() if example[2]]
        return Examples(
            np.array([row for row, _, _ in known]).reshape(-1, len(GROUP_FEATURES)),
            np.array([share > 0.5 for _, share, _ in known], bool),
            self.weight * np.array([pairs for _, _, pairs in known]) ** PAIRS_POWER,
        )

    def _label_titles(self, batch: ComparedPairs) -> Examples:
        verdicts = [self._share_same([one], [other]) for one, other in batch.possible.tolist()]
        shares, pairs = np.array(verdicts).reshape(-1, 2).T
        titles = [record.title for record in self.records]
        # Titles that say the same are joined whatever a label says, so it would only mislead.
        is_worded_apart = [
            titles[one].key_words != titles[other].key_words for one, other in batch.possible
        ]
        kept = (pairs > 0) & ((shares > 0.5) | np.array(is_worded_apart, bool))
        return Examples(batch.rows[kept], shares[kept] > 0.5, np.full(kept.sum(), self.weight))

    def _share_same(self, ours: Iterable[int], theirs: Iterable[int]) -> tuple[float, int]:
        """Return the share of known pairs across shops that are one product, and their number."""
        sides = ([offer for at in side for offer in self._offers[at]] for side in (ours, theirs))
        verdicts = [
            one == other
            for (shop, one), (other_shop, other) in product(*sides)
            if shop != other_shop
            if self._is_whole or one == other or frozenset((one, other)) in self._different
        ]
        return sum(verdicts) / max(len(verdicts), 1), len(verdicts)


def lessons(data: Path) -> list[Lesson]:
    found = []
    for folder in sorted((data / "matching").iterdir()):
        if folder.name.endswith(ONLY_MEASURED):
            continue
        labelled = read_set(folder)
        if folder.name.startswith("pricerunner"):
            parts = [labelled, *searches_in(labelled, SEARCHES_IN_A_CATALOGUE)]
            found += (Lesson(part, MANY_SHOPS_WEIGHT) for part in parts)
        elif labelled.lists_every_match:
            found.append(Lesson(labelled, TWO_SHOPS_WEIGHT))
            found += (Lesson(labelled.thinned(share), 1) for share in THINNED)
        else:
            found.append(Lesson(labelled, CHOSEN_PAIRS_WEIGHT))
    found += (Lesson(search, SEARCH_WEIGHT) for search in searches(SEARCH_SHARES, REPEATED))
    return found + [Lesson(page, 1) for page in result_pages(data)]


def fit(lessons: Sequence[Lesson]) -> dict[str, Any]:
    titles = fit_titles(lessons)
    return {"titles": titles, "groups": fit_groups(lessons, Trees(titles, [*TITLE_FEATURES]))}


def fit_titles(lessons: Sequence[Lesson]) -> dict[str, Any]:
    examples = [batch for lesson in lessons for batch in lesson.title_examples]
    return _boost(examples, TITLE_FEATURES, max_iter=260, learning_rate=0.1, max_features=0.3)


def fit_groups(lessons: Sequence[Lesson], titles: Trees) -> dict[str, Any]:
    """Fit on the groups that the titles alone lead to, and then on those that this fit leads to."""
    judge = None
    for _ in range(2):
        examples = [lesson.label_groups(judge, titles) for lesson in lessons]
        stored = _boost(
            examples, GROUP_FEATURES, max_iter=140, learning_rate=0.08, max_features=0.5
        )
        judge = Trees(stored, [*GROUP_FEATURES])
    return stored


def _boost(
    examples: Sequence[Examples], features: dict[str, int], **options: float
) -> dict[str, Any]:
    rows, same, weights = (
        np.concatenate([getattr(part, name) for part in examples])
        for name in ("rows", "same", "weights")
    )
    booster = HistGradientBoostingClassifier(
        monotonic_cst=list(features.values()),
        max_depth=5,
        min_samples_leaf=30,
        l2_regularization=5,
        early_stopping=False,
        random_state=0,
        **options,
    ).fit(rows, same, weights)
    # scikit-learn has no public way to these trees; the check below notices if this one changes.
    trees = [_tree(tree.nodes, 0, [*features]) for (tree,) in booster._predictors]
    stored = {"bias": round(booster._baseline_prediction.item(), 4), "trees": trees}
    exported = Trees(stored, [*features]).log_odds(rows[::20])
    if np.abs(exported - booster.decision_function(rows[::20])).mean() > 0.01:
        raise SystemExit("The exported trees don't agree with the fitted ones.")
    return stored


def _tree(nodes: np.ndarray, place: int, names: list[str]) -> Tree:
    node = nodes[place]
    if node["is_leaf"]:
        return round(float(node["value"]), 4)
    branches = (_tree(nodes, node[side], names) for side in ("left", "right"))
    return [names[node["feature_idx"]], round(float(node["num_threshold"]) + 5e-6, 5), *branches]


def _one_tree_a_line(weights: dict[str, Any]) -> str:
    stages = (
        f'"{name}": {{"bias": {stage["bias"]}, "trees": [\n'
        + ",\n".join(map(json.dumps, stage["trees"]))
        + "\n]}"
        for name, stage in weights.items()
    )
    return "{\n" + ",\n".join(stages) + "\n}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds matching/ and listings/")
    weights = fit(lessons(parser.parse_args().data))
    Path(matching.__file__).with_name("weights.json").write_text(_one_tree_a_line(weights))


if __name__ == "__main__":
    main()
