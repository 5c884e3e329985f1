"""Differences that make two titles two products, however alike they are otherwise.

The tests come in four groups: details and names, model codes, editions, and add-ons such as a case
or a multipack.
"""

import re
from itertools import pairwise, product

from rapidfuzz.distance import Levenshtein

from sitespiders.comparison.matching.titles import (
    CHOICE,
    CODE,
    EDITION,
    FILLER,
    MEASURE,
    NAME,
    NUMBER,
    SPEC,
    WITH_DIGITS,
    Pair,
    Side,
    Title,
    are_among,
)
from sitespiders.extraction.title_words import known_words

_SIZES = frozenset({"gb", "g", "ml", "pack"})

_DIGIT_RUN = re.compile(r"\d+")
_REGIONS = frozenset({"na", "us", "uk", "eu", "de"})

# A product's name is over after this many telling words; the rest describes it.
_NAME_LENGTH = 8
_SEQUEL_NUMBERS = frozenset("23456789")

# More pieces than this make up one puzzle or building set.
MAX_MULTIPACK = 150


def details_differ(one: Title, other: Title) -> bool:
    """Look for another colour, size, capacity or count. It is quick, so it is tried first."""
    for kind, ours in one.choices.items():
        if (theirs := other.choices.get(kind)) and not (ours <= theirs or theirs <= ours):
            return True
    return any(_amounts_differ(one, other, unit) for unit in one.amounts if unit in _SIZES)


def conflicts(pair: Pair) -> bool:
    """Look for any reason but the details why these titles can't be one product."""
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
    if (
        not theirs
        or ours == theirs
        or are_among(ours, theirs, unit)
        or are_among(theirs, ours, unit)
    ):
        return False
    # 64 MB beside 2 TB is a cache beside a capacity.
    return unit != "gb" or (max(ours) < 500 * max(theirs) and max(theirs) < 500 * max(ours))


def _ratings_differ(pair: Pair) -> bool:
    """Compare inches, watts and the like, which shops quote too freely to outweigh a code."""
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
    """Tell whether each title opens with a name that the other lacks: most likely two brands."""
    one, other = pair.titles
    if len(pair.stem) > 5 or pair.shares_part_number:
        return False
    return Levenshtein.normalized_similarity(one.lead, other.lead) < 0.7 and all(
        side.title.lead in side.significant and side.title.kinds[side.title.lead] == NAME
        for side in pair.sides
    )


def _things_differ(pair: Pair) -> bool:
    ours, theirs = (known_words().product_kinds.intersection(title.kinds) for title in pair.titles)
    return bool(ours and theirs) and ours.isdisjoint(theirs) and not pair.stem


def _names_differ(pair: Pair) -> bool:
    """Look for two names in one place when little else differs: Eagle, beside Aero."""
    one, other = pair.titles
    ours, theirs = (
        [word for word in side.significant if side.title.kinds[word] in (NAME, CHOICE, EDITION)]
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


def has_suffix(side: Side, pair: Pair) -> bool:
    """Look for a model code with letters added: Forerunner 265, beside 265S."""
    return any(
        _changes_model(code, ending, side, pair)
        for code in side.models
        if code in side.other.joined and len(pair.code) <= max(len(code), 6)
        for ending in side.other.endings(code)
    )


def codes_differ(pair: Pair) -> bool:
    """Look for model codes that are nearly the same: WH-1000XM4, beside WH-1000XM5."""
    ours, theirs = pair.sides
    return any(
        code not in rival and rival not in code and _are_rivals(code, rival, pair)
        for code, rival in product(ours.models[:6], theirs.models[:6])
    )


def _changes_model(code: str, ending: str, side: Side, pair: Pair) -> bool:
    title, other = side.title, side.other
    longer = next((word for word in other.kinds if word.endswith(code + ending)), None)
    if not longer or len(ending) > 3 or ending in _REGIONS or title.spells(longer):
        return False
    if title.kinds[code] == SPEC and len(code) > 6 and not ending.isalpha():
        return False
    if len(code) < 3 and not _stands_for(longer, code + ending, title.before(code), other):
        return False
    if longer in other.part_numbers or code in title.part_numbers:
        named_alike = len(pair.code) >= max(len(code) - 2, 4) and code.startswith(pair.code)
        return pair.differs_only_in(code, longer) and not (
            named_alike or _ends_in_colour(longer, pair, ending)
        )
    # One letter is not enough here: a silver 265S is not a 265.
    return len(ending) == 1 or not _abbreviates_colour(ending, other)


def _stands_for(word: str, text: str, before: str, title: Title) -> bool:
    """Tell whether this is the 3S of "Master 3S", rather than any word that ends so."""
    if word == text:
        return title.kinds[word] != SPEC and title.before(word) == before
    return word == before + text


def _are_rivals(code: str, rival: str, pair: Pair) -> bool:
    one, other = pair.titles
    set_off = (code in one.part_numbers) + (rival in other.part_numbers)
    likeness = Levenshtein.normalized_similarity(code, rival)
    same_digits = _DIGIT_RUN.findall(code) == _DIGIT_RUN.findall(rival)
    same_stem = same_digits and rival.startswith(code[:-3])
    # Beside a maker's number, a shop's own stock number says nothing.
    if set_off == 2 and likeness < 0.4:
        return False
    if same_stem and set_off and (_ends_in_colour(code, pair) or _ends_in_colour(rival, pair)):
        return False
    if pair.differs_only_in(code, rival) and abs(len(code) - len(rival)) <= 2:
        return True
    if len(pair.code) > len(code) and (pair.shares_full_code or pair.shares_part_number):
        return False
    in_one_place = one.before(code) == other.before(rival)
    if _DIGIT_RUN.sub("0", code) == _DIGIT_RUN.sub("0", rival):
        return in_one_place or not code[0].isdigit() or len(code) == len(rival) > 3
    if set_off:
        return likeness >= 0.7 and not same_digits
    return likeness >= 0.7 or (in_one_place and abs(len(code) - len(rival)) <= 1)


def _ends_in_colour(code: str, pair: Pair, ending: str = "") -> bool:
    tails = {code[-2:], code[-3:], ending} - {""}
    return any(_abbreviates_colour(tail, title) for tail in tails for title in pair.titles)


def _abbreviates_colour(letters: str, title: Title) -> bool:
    """Tell whether letters stand for the title's colour: BK, BLK or a printer's K for black."""
    pattern = "black" if letters == "k" else ".*".join(map(re.escape, letters))
    return any(re.match(pattern, colour) for colour in title.choices.get("colour", ()))


def is_other_edition(side: Side, pair: Pair) -> bool:
    """Look for one more word that makes another product of a name: Pro, Ti, II."""
    title = side.title
    for word in side.significant:
        kind = title.kinds[word]
        if kind == EDITION:
            differs = _is_edition(word, side, pair)
        elif len(word) <= 3 and kind in (NAME, NUMBER) and _may_be_suffix(word, title):
            differs = _is_sequel(word, side, pair)
        else:
            continue
        if differs and not (pair.same_part_number or _is_what_it_fits(word, title, pair)):
            return True
    return _repeats_edition(title, side.other)


def _may_be_suffix(word: str, title: Title) -> bool:
    return word.isascii() and (len(word) < 3 or not word.isalpha() or word in title.capitals)


def _is_edition(word: str, side: Side, pair: Pair) -> bool:
    """Tell whether a word makes another edition: Pixel 8 Pro, beside Pixel 8."""
    title, before = side.title, side.title.before(word)
    if pair.differs_only_in(word) and not pair.shares_full_code:
        return True
    if not before or before in side.unshared or not _is_in_name(word, title):
        return False
    if title.kinds[before] in WITH_DIGITS:
        return pair.code == before or not pair.shares_full_code
    return len(pair.stem) < 5


def _is_sequel(word: str, side: Side, pair: Pair) -> bool:
    """Tell whether a short word makes a sequel: Phoenix GS, or EOS R6 II beside EOS R6."""
    title, before = side.title, side.title.before(word)
    if not before or (pair.shares_full_code and before != pair.code):
        return False
    if word in _SEQUEL_NUMBERS and before in ("mark", "generation"):
        return before in side.unshared
    if (
        before in side.unshared
        or title.kinds[before] == FILLER
        or pair.shares_part_number_of(title)
    ):
        return False
    place = title.words.index(word)
    counts_something = any(
        following in side.significant for following in title.words[place + 1 : place + 2]
    )
    return pair.differs_only_in(word) or (
        word in _SEQUEL_NUMBERS and 1 < place < 5 and not counts_something
    )


def _repeats_edition(title: Title, other: Title) -> bool:
    """Look for an edition word said once more: MacBook Pro M3 Pro, beside MacBook Pro M3."""
    name = title.words[:_NAME_LENGTH]
    return len(set(name)) < len(name) and any(
        (title.kinds[before], title.kinds[word]) == (CODE, EDITION)
        and name.count(word) > other.words.count(word) > 0
        and not other.spells(before + word)
        for before, word in pairwise(name)
    )


def _is_what_it_fits(word: str, title: Title, pair: Pair) -> bool:
    """Tell whether a word is only about what an accessory fits.

    Once an accessory's own code agrees, the list of what it fits may differ.
    """
    return pair.code in title.own_words and word not in title.own_words


def _is_in_name(word: str, title: Title) -> bool:
    earlier = title.words[: title.words.index(word)]
    return sum(title.kinds[earlier_word] != FILLER for earlier_word in earlier) < _NAME_LENGTH


def sells_something_else(side: Side, pair: Pair) -> bool:
    """Tell whether a title names the product but sells its case, a copy, a bundle or six of it."""
    return (
        _is_named_accessory(side, pair)
        or _is_for_the_other(side, pair)
        or _is_imitation(side, pair)
        or _is_multipack(side, pair)
        or _is_bundle(side, pair)
    )


def _is_named_accessory(side: Side, pair: Pair) -> bool:
    title, other = side.title, side.other
    if not title.accessories or not title.accessories.isdisjoint(other.kinds):
        return False
    if _sells_as_its_own(title, pair):
        return False
    if pair.differs_only_in(*known_words().accessories, *known_words().parts):
        return bool(other.accessories) or not other.is_for_something
    if other.accessories:
        return not pair.code
    # Many things are a cable or a stand, whether or not another long title says so.
    says_much_else = len(
        pair.side_of(other).significant
    ) > 2 and known_words().product_kinds.isdisjoint(other.kinds)
    if title.accessories <= known_words().parts and says_much_else:
        return False
    # "Rugged Armor for Galaxy S24" is an accessory too, though it does not say which.
    return not other.is_for_something or len(other.own_words) > 5


def _is_for_the_other(side: Side, pair: Pair) -> bool:
    title, other = side.title, side.other
    if not title.is_for_something or title.accessories & other.accessories:
        return False
    own = [word for word in title.own_words if title.kinds[word] != FILLER]
    if len(own) > 1 and set(own).isdisjoint(side.unshared):
        return False
    if _sells_as_its_own(title, pair) or (pair.stem and any(pair.stem in word for word in own)):
        return False
    named = [word for word in other.own_words if other.kinds[word] != FILLER][:3]
    return sum(title.spells(word) and word not in own for word in named) >= max(1, len(named) - 1)


def _sells_as_its_own(title: Title, pair: Pair) -> bool:
    """Tell whether the shared code is this title's part number, not that of what it fits."""
    fits = title.words[len(title.own_words) :]
    fits_the_other = known_words().product_kinds.intersection(
        pair.side_of(title).other.own_words, fits
    )
    return pair.same_part_number or (pair.shares_part_number_of(title) and not fits_the_other)


def _is_imitation(side: Side, pair: Pair) -> bool:
    if not side.title.imitation or side.other.imitation:
        return False
    # Makers sell their own spare parts as replacements, too.
    return not pair.shares_part_number or side.title.lead in side.significant


def _is_multipack(side: Side, pair: Pair) -> bool:
    counts = side.title.amounts.get("pack")
    if not counts or "pack" in side.other.amounts or not 1 < max(counts) <= MAX_MULTIPACK:
        return False
    if pair.shares_part_number_of(side.title):
        return False
    return not any(f"{count:.0f}" in side.other.kinds for count in counts)


def _is_bundle(side: Side, pair: Pair) -> bool:
    title = side.title
    if not title.extras or side.other.extras or pair.shares_part_number:
        return False
    return any(
        word in side.unshared and title.kinds[word] in (CODE, MEASURE) for word in title.extras
    )
