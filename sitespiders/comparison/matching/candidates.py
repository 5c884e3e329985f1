"""The pairs of titles worth comparing: a few for each, however many there are."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, count, pairwise
from typing import TYPE_CHECKING

import numpy as np

from sitespiders.comparison.matching.titles import WITH_DIGITS, Title

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

_ALL_PAIRS_UP_TO = 60
_NEIGHBOURS = 24
# Past this many titles, a third as many neighbours lose few matches and save much time.
_MANY_TITLES = 20_000
# A neighbour much less alike than a title's nearest is not its match.
_SHARE_OF_NEAREST = 0.3
# Within one shop, only titles this alike can be one product listed twice.
_LISTED_TWICE = 0.5
# A title looks up its rarest terms until they have led to this many others.
_LOOK_UP_BUDGET = 3000
_ATOM = re.compile(r"\d{2,}|\D{2,}")


def candidate_pairs(titles: Sequence[Title], sites: Sequence[object]) -> list[tuple[int, int]]:
    """Return the pairs of titles that share enough to be worth comparing."""
    if len(titles) <= _ALL_PAIRS_UP_TO:
        terms = [set(_terms(title)) for title in titles]
        pairs = combinations(range(len(titles)), 2)
        return [(one, other) for one, other in pairs if not terms[one].isdisjoint(terms[other])]
    return sorted({*_nearest(titles, sites), *_saying_the_same(titles)})


def _saying_the_same(titles: Sequence[Title]) -> Iterator[tuple[int, int]]:
    """Chain the titles that differ only in filler, which may be too many to be neighbours."""
    last: dict[tuple[str, ...], int] = {}
    for place, title in enumerate(titles):
        if title.key_words in last:
            yield last[title.key_words], place
        last[title.key_words] = place


def _terms(title: Title) -> Iterator[str]:
    """Yield words, neighbours joined, and pieces of codes, which shops space and cut freely."""
    yield from title.brand
    yield from map("".join, pairwise(title.words[:8]))
    yield "".join(title.words[-3:])
    for word, kind in title.kinds.items():
        yield word
        if kind in WITH_DIGITS:
            yield from _ATOM.findall(word)
            yield from (word[start : start + 5] for start in range(len(word) - 4))
        else:
            yield word[:4]


def _nearest(titles: Sequence[Title], sites: Sequence[object]) -> list[tuple[int, int]]:
    from sparse_dot_topn import sp_matmul_topn

    vectors = _vectors(titles)
    by_term = vectors.T.tocsr()
    queries = _within_budget(vectors, np.diff(by_term.indptr))
    neighbours = _NEIGHBOURS if len(titles) <= _MANY_TITLES else _NEIGHBOURS // 3
    near = sp_matmul_topn(queries, by_term, top_n=neighbours + 1).tocoo()
    site_ids: defaultdict[object, int] = defaultdict(count().__next__)
    site = np.array([site_ids[shops] for shops in sites])
    at_home = site[near.row] == site[near.col]
    nearest = np.zeros(len(titles))
    np.maximum.at(nearest, near.row[~at_home], near.data[~at_home])
    needed = np.where(at_home, _LISTED_TWICE, _SHARE_OF_NEAREST * nearest[near.row])
    keep = (near.data > needed) & (near.row != near.col)
    rows, columns = near.row[keep].astype(np.int64), near.col[keep].astype(np.int64)
    keys = np.unique(np.minimum(rows, columns) * len(titles) + np.maximum(rows, columns))
    return [divmod(key, len(titles)) for key in keys.tolist()]


def _vectors(titles: Sequence[Title]) -> "csr_matrix":
    """Build TF-IDF rows of length 1, each with its rarest terms first."""
    from scipy.sparse import csr_matrix

    ids: defaultdict[str, int] = defaultdict(count().__next__)
    terms, ends = array("i"), [0]
    for title in titles:
        terms.extend(map(ids.__getitem__, dict.fromkeys(_terms(title))))
        ends.append(len(terms))
    rows = np.repeat(np.arange(len(titles)), np.diff(ends))
    counts = np.bincount(terms)
    columns = np.asarray(terms)[np.lexsort((counts[terms], rows))]
    weights = np.log1p(len(titles) / counts)[columns]
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    return csr_matrix((weights.astype(np.float32), columns, ends), (len(titles), len(ids)))


def _within_budget(vectors: "csr_matrix", counts: np.ndarray) -> "csr_matrix":
    spent = np.concatenate(([0], np.cumsum(counts[vectors.indices], dtype=np.int64)))
    at_row_start = np.repeat(spent[vectors.indptr[:-1]], np.diff(vectors.indptr))
    queries = vectors.copy()
    queries.data[spent[1:] - at_row_start > _LOOK_UP_BUDGET] = 0
    queries.eliminate_zeros()
    return queries
