import numpy as np

from sitespiders.comparison.matching.scoring import Trees


def test_trees_of_uneven_depth_add_up():
    stored = {"bias": 1, "trees": [["a", 0.5, -2.0, ["b", 3, 10.0, 20.0]], 0.25]}
    rows = np.array([[0.5, 9], [0.6, 3], [0.6, 4]])
    assert Trees(stored, ["a", "b"]).log_odds(rows).tolist() == [-0.75, 11.25, 21.25]
