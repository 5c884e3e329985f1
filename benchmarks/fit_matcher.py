"""Fit the matcher's trees and write weights.json: python -m benchmarks.fit_matcher DATA"""

import argparse
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from benchmarks.matching_data import Labelled, read_set, result_pages, searches
from sitespiders.comparison import matching
from sitespiders.comparison.matching.features import TITLE_FEATURES
from sitespiders.comparison.matching.records import Record, build_records
from sitespiders.comparison.matching.scoring import (
    CONTEXT_FEATURES,
    ComparedPairs,
    Link,
    Rivals,
    Tree,
    Trees,
    compare_pairs,
)

# The catalogues have far more pairs, but one search is what most runs match.
SEARCH_WEIGHT = 4
THINNED = (0.5, 0.3, 0.2, 0.1)
SEARCH_SHARES = (1, 0.7, 0.5, 0.3)


@dataclass
class Lesson:
    """One set: the pairs that matching would compare, and those with a label."""

    name: str
    records: list[Record]
    candidates: ComparedPairs
    examples: ComparedPairs
    same: list[bool]
    weight: float


def lessons(data: Path) -> list[Lesson]:
    """Never a -test set, nor near-variants: those only measure."""
    folders = sorted((data / "matching").iterdir())
    sets = [read_set(each) for each in folders if not each.name.endswith(("-test", "variants"))]
    sets += [each.thinned(share) for each in sets if each.lists_every_match for share in THINNED]
    return [
        *(_lesson(labelled, 1) for labelled in sets),
        *(_lesson(search, SEARCH_WEIGHT) for search in searches(SEARCH_SHARES)),
        *(_lesson(page, 1) for page in result_pages(data)),
    ]


def fit(lessons: Sequence[Lesson]) -> dict[str, Any]:
    rows = [lesson.examples.rows for lesson in lessons]
    titles = _boost(
        lessons, rows, TITLE_FEATURES, max_iter=250, learning_rate=0.08, max_features=0.3
    )
    trees = Trees(titles, [*TITLE_FEATURES])
    rows = [_context_rows(lesson, trees) for lesson in lessons]
    return {"titles": titles, "context": _boost(lessons, rows, CONTEXT_FEATURES, max_iter=80)}


def _lesson(labelled: Labelled, weight: float) -> Lesson:
    records = build_records(labelled.offers)
    candidates = compare_pairs(records)
    record_at = {place: at for at, record in enumerate(records) for place in record.places}
    labels: dict[Link, bool] = {}
    if len(labelled.offers) > 100 and labelled.lists_every_match:
        across = (link for link in candidates.links if len({records[at].sites for at in link}) > 1)
        labels = dict.fromkeys(across, False)
    for places, same in labelled.labels.items():
        one, other = sorted(record_at[place] for place in places)
        if one != other and (
            same or records[one].title.key_words != records[other].title.key_words
        ):
            labels[one, other] = same
    examples = compare_pairs(records, labels)
    same_products = [labels[link] for link in examples.links]
    return Lesson(labelled.name, records, candidates, examples, same_products, weight)


def _context_rows(lesson: Lesson, trees: Trees) -> np.ndarray:
    candidates, examples = lesson.candidates, lesson.examples
    rivals = Rivals(lesson.records, candidates.links, trees.log_odds(candidates.rows))
    return rivals.rows(examples.links, trees.log_odds(examples.rows))


def _boost(
    lessons: Sequence[Lesson], rows: list[np.ndarray], features: dict[str, int], **options: float
) -> dict[str, Any]:
    booster = HistGradientBoostingClassifier(
        monotonic_cst=list(features.values()),
        max_depth=4,
        min_samples_leaf=30,
        l2_regularization=5,
        early_stopping=False,
        random_state=0,
        **options,
    ).fit(
        np.vstack(rows),
        [same for lesson in lessons for same in lesson.same],
        [lesson.weight for lesson in lessons for _ in lesson.same],
    )
    # scikit-learn has no public way to these trees; the check below notices if this one changes.
    trees = [_tree(each.nodes, 0, [*features]) for (each,) in booster._predictors]
    stored = {"bias": round(booster._baseline_prediction.item(), 4), "trees": trees}
    exported = Trees(stored, [*features]).log_odds(np.vstack(rows))
    if np.abs(exported - booster.decision_function(np.vstack(rows))).mean() > 0.01:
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
