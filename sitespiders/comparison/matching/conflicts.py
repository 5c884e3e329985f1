"""Differences that make two titles two products, however alike they are otherwise."""

from itertools import product

from rapidfuzz.distance import Levenshtein

from sitespiders.comparison.matching.add_ons import sells_something_else
from sitespiders.comparison.matching.editions import is_other_edition
from sitespiders.comparison.matching.model_codes import codes_differ, has_suffix
from sitespiders.comparison.matching.pairs import Pair, among
from sitespiders.comparison.matching.titles import CHOICE, EDITION, NAME, Title
from sitespiders.extraction.title_words import known_words

_SIZES = frozenset({"gb", "g", "ml", "pack"})


def details_differ(one: Title, other: Title) -> bool:
    """Another colour, size, capacity or count. Quick, so it is tried before anything else."""
    for kind, ours in one.choices.items():
        if (theirs := other.choices.get(kind)) and not (ours <= theirs or theirs <= ours):
            return True
    return any(_amounts_differ(one, other, unit) for unit in one.amounts if unit in _SIZES)


def conflicts(pair: Pair) -> bool:
    """Every reason but the details for which these titles can't be one product."""
    mutual = (
        codes_differ,
        _leads_differ,
        _ratings_differ,
        _makers_differ,
        _names_differ,
        _things_differ,
    )
    return any(differ(pair) for differ in mutual) or any(
        is_other_edition(side, pair) or has_suffix(side, pair) or sells_something_else(side, pair)
        for side in pair.sides
    )


def _amounts_differ(one: Title, other: Title, unit: str) -> bool:
    ours, theirs = one.amounts[unit], other.amounts.get(unit)
    if not theirs or ours == theirs or among(ours, theirs, unit) or among(theirs, ours, unit):
        return False
    # 64 MB beside 2 TB is a cache beside a capacity.
    return unit != "gb" or (max(ours) < 500 * max(theirs) and max(theirs) < 500 * max(ours))


def _ratings_differ(pair: Pair) -> bool:
    """Inches, watts and the like. Shops quote these too freely for them to outweigh a code."""
    one, other = pair.titles
    return not pair.shares_full_code and any(
        _amounts_differ(one, other, unit) for unit in one.amounts
    )


def _makers_differ(pair: Pair) -> bool:
    one, other = pair.titles
    if one.mpn and other.mpn and one.mpn not in other.joined and other.mpn not in one.joined:
        return True
    return bool(one.brand and other.brand) and not (
        _names_brand_of(one, other) or _names_brand_of(other, one)
    )


def _names_brand_of(title: Title, other: Title) -> bool:
    return other.brand[0] in title.kinds or other.brand[0] in "".join(title.brand)


def _leads_differ(pair: Pair) -> bool:
    """Each title opens with a name that the other lacks: most likely, two brands."""
    one, other = pair.titles
    if len(pair.stem) > 5 or pair.shares_part_number:
        return False
    return Levenshtein.normalized_similarity(one.lead, other.lead) < 0.7 and all(
        side.title.lead in side.telling and side.title.kinds[side.title.lead] == NAME
        for side in pair.sides
    )


def _things_differ(pair: Pair) -> bool:
    ours, theirs = (known_words().product_kinds.intersection(title.kinds) for title in pair.titles)
    return bool(ours and theirs) and ours.isdisjoint(theirs) and not pair.stem


def _names_differ(pair: Pair) -> bool:
    """Eagle, beside Aero: two names in one place, and little else differs."""
    one, other = pair.titles
    ours, theirs = (
        [word for word in side.telling if side.title.kinds[word] in (NAME, CHOICE, EDITION)]
        for side in pair.sides
    )
    if len(ours) + len(theirs) > 3 or not pair.differs_only_in(*ours, *theirs):
        return False
    if any(len(word) > 11 and word.isascii() for word in ours + theirs):
        return False  # A compound, and so more likely a translation than a model's name.
    if len(pair.stem) > 7 or pair.shares_part_number:
        return False
    return any(
        one.before(word) == other.before(rival)
        and (len(pair.code) < 5 or one.before(word) == pair.code)
        and Levenshtein.normalized_similarity(word, rival) < 0.6
        for word, rival in product(ours, theirs)
    )
