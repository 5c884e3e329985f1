"""A pair of titles as the numbers that the model weighs."""

from collections import Counter
from collections.abc import Sequence
from math import log, sqrt
from typing import NamedTuple

from rapidfuzz.distance import Indel, LCSseq, Prefix

from sitespiders.comparison.matching.titles import (
    CHOICE,
    CODE,
    EDITION,
    FILLER,
    MEASURE,
    NAME,
    NUMBER,
    SPEC,
    Pair,
    Side,
    Title,
)

# As if this many unrelated titles were there too, so that in one search
# the words of the query, which every title has, still count for something.
_UNSEEN_TITLES = 300
_FILLER_WEIGHT = 0.5


class Rarity:
    """How rare each word is among the titles at hand, as a weight up to 1.

    `length` is that of a title's vector of weights.
    """

    def __init__(self, titles: Sequence[Title]) -> None:
        counts = Counter(word for title in titles for word in title.kinds)
        plain = Counter(
            word for title in titles for word, kind in title.kinds.items() if kind == FILLER
        )
        total = len(titles) + _UNSEEN_TITLES
        self.weights = {
            word: log(total / count, total) * (_FILLER_WEIGHT if plain[word] > count / 2 else 1)
            for word, count in counts.items()
        }
        self.length = {
            title: sqrt(sum(self.weights[word] ** 2 for word in title.kinds)) for title in titles
        }


class Surplus(NamedTuple):
    """What one title says and the other lacks. Words count by their rarity."""

    share: float
    early_share: float
    names: float
    early_names: float
    rarest_name: float
    inner_names: float
    first_word: float
    codes: float
    numbers: float
    specs: float
    measures: float
    choices: float
    editions: float
    filler: float
    brand: float
    title_length: float


# Each feature, and whether more of it speaks for a match (1), against one (-1) or either way (0).
TITLE_FEATURES = {
    "cosine": 1,
    "shared_weight": 1,
    "spelling": 1,
    "opening": 1,
    "code_length": 1,
    "code_rarity": 1,
    "part_numbers_found": 1,
    "code_stem": 1,
    "code_likeness": 0,
    "least_model_length": 0,
    "most_model_length": 0,
    "models_found": 1,
    "model_in_common": 1,
    "model_opening": 1,
    "model_changes": -1,
    "shared_numbers": 1,
    "shared_measures": 1,
    "swapped_words": -1,
    "telling_differences": -1,
    **{
        f"{end}_{name}": 0 if name == "title_length" else -1
        for end in ("least", "most")
        for name in Surplus._fields
    },
}
_EARLY = [1 / (1 + (place / 7) ** 3) for place in range(1000)]


def title_features(pair: Pair, rarity: Rarity) -> list[float]:
    """Compute the values of TITLE_FEATURES, in order."""
    ours, theirs = pair.sides
    one, other, weight = ours.title, theirs.title, rarity.weights
    shared = [word for word in one.kinds if word in other.kinds]
    kinds = [one.kinds[word] for word in shared]
    squares = sum([weight[word] ** 2 for word in shared])
    surpluses = _surplus(ours, rarity), _surplus(theirs, rarity)
    return [
        squares / (rarity.length[one] * rarity.length[other]),
        squares,
        Indel.normalized_similarity(one.joined, other.joined),
        Indel.normalized_similarity(one.joined[:30], other.joined[:30]),
        len(pair.code),
        weight.get(pair.code, 0),
        any(map(other.spells, one.part_numbers)) + any(map(one.spells, other.part_numbers)),
        *_near_codes(ours, theirs),
        *_compare_models(one, other),
        kinds.count(NUMBER),
        kinds.count(MEASURE),
        _swapped(ours, theirs, weight),
        sum(
            [
                surplus.names + surplus.codes + surplus.numbers + surplus.choices + surplus.editions
                for surplus in surpluses
            ]
        ),
        *map(min, *surpluses),
        *map(max, *surpluses),
    ]


def _surplus(side: Side, rarity: Rarity) -> Surplus:
    title, weight = side.title, rarity.weights
    words, kinds, unshared = title.words, title.kinds, side.unshared
    by_kind = dict.fromkeys((NAME, CODE, NUMBER, SPEC, MEASURE, CHOICE, EDITION, FILLER), 0.0)
    squares = early = early_names = rarest = inner = 0.0
    for word in unshared:
        place, rare = words.index(word), weight[word]
        by_kind[kinds[word]] += rare
        squares += rare * rare
        early += rare * _EARLY[place]
        if kinds[word] == NAME:
            early_names += rare * _EARLY[place]
            rarest = max(rarest, rare * _EARLY[place])
            if place and words[place - 1] not in unshared and kinds[words[place - 1]] != FILLER:
                inner += rare * _EARLY[place]
    brand = title.brand
    return Surplus(
        squares / rarity.length[title] ** 2,
        early / min(len(words), 8),
        by_kind[NAME],
        early_names,
        rarest,
        inner,
        words[0] in unshared and kinds[words[0]] != FILLER,
        by_kind[CODE],
        by_kind[NUMBER],
        by_kind[SPEC],
        by_kind[MEASURE],
        by_kind[CHOICE],
        by_kind[EDITION],
        by_kind[FILLER],
        bool(brand) and brand[0] not in side.other.brand and brand[0] not in side.other.joined,
        len(kinds),
    )


def _near_codes(ours: Side, theirs: Side) -> tuple[float, float]:
    """Measure the longest start of a code that both titles have, and how alike the rest are."""
    stem, likeness = 0, 0.0
    for side in (ours, theirs):
        for code in side.title.codes[:4]:
            if code[: stem + 1] in side.other.joined:
                stem = max(stem, side.other.measure_start(code))
    for code in ours.models[:4]:
        for rival in theirs.models[:4]:
            likeness = max(likeness, Indel.normalized_similarity(code, rival))
    return stem, likeness


def _compare_models(one: Title, other: Title) -> tuple[int, ...]:
    """Measure how much of the two model codes agrees, and how much of the shorter doesn't."""
    ours, theirs = one.model, other.model
    least, most = sorted((len(ours), len(theirs)))
    found = sum(
        len(model)
        for model, title in ((ours, other), (theirs, one))
        if model in title.joined and title.measure_start(model) == len(model)
    )
    common = LCSseq.similarity(ours, theirs)
    return least, most, found, common, Prefix.similarity(ours, theirs), least - common


def _swapped(ours: Side, theirs: Side, weight: dict[str, float]) -> float:
    """Weigh different names after the same word: Eagle where the other title has Aero."""
    slots = {
        ours.title.before(word): weight[word] * _EARLY[ours.title.words.index(word)]
        for word in ours.unshared
        if ours.title.kinds[word] != FILLER
    }
    return max(
        (
            min(slots.get(theirs.title.before(word), 0), weight[word])
            for word in theirs.unshared
            if theirs.title.kinds[word] != FILLER
        ),
        default=0,
    )
