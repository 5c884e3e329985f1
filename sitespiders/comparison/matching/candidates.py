"""The pairs of titles worth comparing: a few for each, however many there are."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, count, pairwise
from operator import add
from typing import TYPE_CHECKING

import numpy as np

from sitespiders.comparison.matching.titles import WITH_DIGITS, Title

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

_ALL_PAIRS_UP_TO = 60
# How many neighbours a title gets, and how alike they must be beside its nearest.
_NEIGHBOURS = (24, 0.3)
# Past this many titles, fewer neighbours lose few matches and save much time.
_MANY_TITLES = 20_000
_FEWER_NEIGHBOURS = (6, 0.5)
# Within one shop, only titles this alike can be one product listed twice.
_LISTED_TWICE = 0.5
# A title looks up its rarest terms until they have led to this many others.
_LOOK_UP_BUDGET = 3000
_ATOM = re.compile(r"\d{2,}|\D{2,}")


def candidate_pairs(titles: Sequence[Title], sites: Sequence[object]) -> Iterator[tuple[int, int]]:
    """Yield the pairs of titles that share enough to be worth comparing."""
    if len(titles) <= _ALL_PAIRS_UP_TO:
        terms = [set(_terms(title)) for title in titles]
        pairs = combinations(range(len(titles)), 2)
        return ((one, other) for one, other in pairs if not terms[one].isdisjoint(terms[other]))
    chained = [one * len(titles) + other for one, other in _saying_the_same(titles)]
    keys = np.union1d(_nearest(titles, sites), np.array(chained, np.int64))
    return (divmod(int(key), len(titles)) for key in keys)


def find_most_alike(
    titles: Sequence[Title], asked: list[int], among: list[int], limit: int
) -> list[list[tuple[int, float]]]:
    """List, for each title `asked` about, the places and cosines of its nearest `among` these."""
    from sparse_dot_topn import sp_matmul_topn

    if not (asked and among):
        return [[] for _ in asked]
    vectors = _vectors(titles)
    near = sp_matmul_topn(vectors[asked], vectors[among].T.tocsr(), top_n=limit, sort=True)
    columns, cosines = near.indices.tolist(), near.data.tolist()
    return [
        [(among[columns[at]], round(cosines[at], 2)) for at in range(start, end)]
        for start, end in pairwise(near.indptr.tolist())
    ]


def _saying_the_same(titles: Sequence[Title]) -> Iterator[tuple[int, int]]:
    """Chain the titles that differ only in filler, which may be too many to be neighbours."""
    last: dict[tuple[str, ...], int] = {}
    for place, title in enumerate(titles):
        if title.key_words in last:
            yield last[title.key_words], place
        last[title.key_words] = place


def _terms(title: Title) -> list[str]:
    """List words, neighbours joined, and pieces of codes, which shops space and cut freely."""
    words, model = title.words, title.model
    terms = [*title.brand, *title.kinds, *map(add, words[:7], words[1:8]), "".join(words[-3:])]
    terms += [model[:length] for length in range(6, len(model) + 1, 2)]
    for word, kind in title.kinds.items():
        if kind in WITH_DIGITS:
            terms += _ATOM.findall(word)
            terms += [word[start : start + 5] for start in range(len(word) - 4)]
        elif len(word) > 4:
            terms.append(word[:4])
    return terms


def _nearest(titles: Sequence[Title], sites: Sequence[object]) -> np.ndarray:
    """Find each title's neighbours. A pair is one number: the first's place, then the second's."""
    from sparse_dot_topn import sp_matmul_topn

    vectors = _vectors(titles)
    by_term = vectors.T.tocsr()
    queries = _within_budget(vectors, np.diff(by_term.indptr))
    neighbours, share = _NEIGHBOURS if len(titles) <= _MANY_TITLES else _FEWER_NEIGHBOURS
    near = sp_matmul_topn(queries, by_term, top_n=neighbours + 1).tocoo()
    site_ids: defaultdict[object, int] = defaultdict(count().__next__)
    site = np.array([site_ids[shops] for shops in sites])
    at_home = site[near.row] == site[near.col]
    nearest = np.zeros(len(titles))
    np.maximum.at(nearest, near.row[~at_home], near.data[~at_home])
    needed = np.where(at_home, _LISTED_TWICE, share * nearest[near.row])
    keep = (near.data > needed) & (near.row != near.col)
    rows, columns = near.row[keep].astype(np.int64), near.col[keep].astype(np.int64)
    return np.asarray(np.minimum(rows, columns) * len(titles) + np.maximum(rows, columns))


def _vectors(titles: Sequence[Title]) -> "csr_matrix":
    """Build TF-IDF rows of length 1, each with its rarest terms first."""
    from scipy.sparse import csr_matrix

    ids: defaultdict[str, int] = defaultdict(count().__next__)
    terms, ends = array("i"), [0]
    for title in titles:
        terms.extend(map(ids.__getitem__, dict.fromkeys(_terms(title))))
        ends.append(len(terms))
    width = len(ids)
    ids.clear()  # the peak of memory is here
    rows = np.repeat(np.arange(len(titles), dtype=np.int32), np.diff(ends))
    counts = np.bincount(terms).astype(np.int32)
    columns = np.asarray(terms)[np.lexsort((counts[terms], rows))]
    weights = np.log1p(len(titles) / counts).astype(np.float32)[columns]
    weights /= np.sqrt(np.bincount(rows, weights**2)).astype(np.float32)[rows]
    return csr_matrix((weights, columns, ends), (len(titles), width))


def _within_budget(vectors: "csr_matrix", counts: np.ndarray) -> "csr_matrix":
    spent = np.concatenate(([0], np.cumsum(counts[vectors.indices], dtype=np.int64)))
    at_row_start = np.repeat(spent[vectors.indptr[:-1]], np.diff(vectors.indptr))
    queries = vectors.copy()
    queries.data[spent[1:] - at_row_start > _LOOK_UP_BUDGET] = 0
    queries.eliminate_zeros()
    return queries
