"""Differences that make two titles two products, however alike they are otherwise.

The tests come in four groups: details and names, model codes, editions, and add-ons such as a case
or a multipack.
"""

import re
from functools import lru_cache
from itertools import pairwise, product
from math import inf

from rapidfuzz.distance import Levenshtein, Prefix

from sitespiders import vocabulary
from sitespiders.comparison.matching.records import Record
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
from sitespiders.extraction.codes import (
    FULL_CODE_LENGTH,
    REGIONS,
    SHORT_CODE_LENGTH,
    abbreviates_colour,
    is_colour_ending,
    may_be_left_off,
)
from sitespiders.extraction.title_words import known_words

_SIZES = {"gb": "capacity", "g": "weight", "ml": "volume", "pt": "volume", "pack": "count"}
# Amounts so many times apart measure two things: 64 MB beside 2 TB is a cache beside a capacity.
_OF_ANOTHER_THING = {"gb": 500, "mm": 50}
_STEEL = frozenset({"stainless"})
# Shops call steel any of these, and mix them all up for one appliance.
_GREYS = _STEEL | {"silver", "grey", "graphite", "anthracite"}
_MAX_MILLILITRES_SOLD = 10_000

_DIGIT_RUN = re.compile(r"\d+")
_PROCESSOR_NUMBER = re.compile(r"(?:i[3579])?(?!20[012]\d$)\d{4,5}[a-z]{0,2}")

# A product's name is over after this many telling words; the rest describes it.
_NAME_LENGTH = 8
_SEQUEL_NUMBERS = frozenset("23456789")

# More pieces than this make up one puzzle or building set.
MAX_MULTIPACK = 150


def details_differ(one: Title, other: Title) -> str | None:
    """Look for another colour, size, capacity or count. It is quick, so it is tried first."""
    for kind, ours in one.choices.items():
        theirs = other.choices.get(kind)
        if not theirs or ours <= theirs or theirs <= ours:
            continue
        if not _are_one_grey(ours, theirs, one, other):
            return f"another {kind}"
    for unit in one.amounts:
        is_other = unit in _SIZES and _amounts_differ(one, other, unit)
        if is_other and not _is_loose_volume(one, other, unit):
            return f"another {_SIZES[unit]}"
    return None


def find_conflict(pair: Pair) -> str | None:
    """Say why these titles can't be one product, for any reason but the details."""
    ours, theirs = pair.sides
    if _find_rival_codes(pair) or has_suffix(ours, pair) or has_suffix(theirs, pair):
        return "another model"
    if _leads_differ(pair) or _makers_differ(pair):
        return "another brand or part number"
    if _ratings_differ(pair):
        return "another size or rating"
    if is_other_edition(ours, pair) or is_other_edition(theirs, pair):
        return "another edition"
    if _names_differ(pair) or _things_differ(pair):
        return "another name"
    if sells_something_else(ours, pair) or sells_something_else(theirs, pair):
        return "an accessory, copy or bundle"
    return None


def is_slight(pair: Pair) -> bool:
    """Tell whether a conflict is only something added to a code that both titles have.

    That keeps the two apart, but not their groups if most other titles agree.
    """
    if len(pair.stem) < SHORT_CODE_LENGTH or _makers_differ(pair) or _ratings_differ(pair):
        return False
    ours, theirs = pair.sides
    for code, rival in _find_rival_codes(pair):
        if not pair.shares_full_code or min(len(code), len(rival)) >= SHORT_CODE_LENGTH:
            return False
    sells_more = sells_something_else(ours, pair) or sells_something_else(theirs, pair)
    return not (sells_more or _names_differ(pair))


def find_any_conflict(one: Title, other: Title) -> str | None:
    """Say why two titles can't be one product. A title without words conflicts with none."""
    if not (one.words and other.words):
        return None
    if are_siblings(one, other):
        return "another model"
    return details_differ(one, other) or find_conflict(Pair(one, other))


def are_siblings(one: Title, other: Title) -> bool:
    """Spot two numbers of one range, with no code in common: KGN36VW beside KGN39VW.

    Most of a large catalogue's neighbours are these, and this is far quicker than a Pair.
    """
    if not (one.codes and other.codes):
        return False
    ours, theirs = max(one.codes, key=len), max(other.codes, key=len)
    if len(ours) < SHORT_CODE_LENGTH or len(theirs) < SHORT_CODE_LENGTH or ours.isdigit():
        return False
    for title, rival in ((one, other), (other, one)):
        for code in title.codes:
            if len(code) > 3 and code in rival.joined:
                return False
    is_alike = Levenshtein.normalized_similarity(ours, theirs) >= 0.5
    return is_alike and _digits_of(ours) != _digits_of(theirs)


def are_variants(one: Title, other: Title) -> bool:
    """Tell whether two titles are plainly two of one range, by a detail or by their codes."""
    if details_differ(one, other) or are_siblings(one, other):
        return True
    ours, theirs = (max(title.codes, key=len, default="") for title in (one, other))
    is_one_length = len(ours) == len(theirs) >= SHORT_CODE_LENGTH
    return is_one_length and 0 < Levenshtein.distance(ours, theirs) <= 2


def pair_up(one: Record, other: Record) -> Pair | None:
    """Put two records' titles side by side, unless they plainly differ or a shop sells both."""
    if are_siblings(one.title, other.title) or details_differ(one.title, other.title):
        return None
    pair = Pair(one.title, other.title)
    return pair if one.shops.isdisjoint(other.shops) or _is_listed_twice(pair) else None


def _is_listed_twice(pair: Pair) -> bool:
    """Tell whether two titles of one shop are for one product.

    A shop that words two titles differently usually means two products.
    """
    if any(pair.differs_only_in(*title.words[:1], *title.part_numbers) for title in pair.titles):
        return True
    kinds = {side.title.kinds[word] for side in pair.sides for word in side.significant}
    return kinds == {NAME} and len(pair.code) > FULL_CODE_LENGTH


def have_full_code(one: Title, other: Title) -> bool:
    """Tell whether either title has a full code of the other's, however spaced or extended."""
    return any(
        len(code) >= FULL_CODE_LENGTH and code in rival.joined
        for title, rival in ((one, other), (other, one))
        for code in title.codes
    )


def _are_one_grey(ours: frozenset[str], theirs: frozenset[str], one: Title, other: Title) -> bool:
    """Tell whether two sets of colours are alike but for their words for one metallic finish."""
    if ours.isdisjoint(_GREYS) or theirs.isdisjoint(_GREYS):
        return False
    rest, other_rest = sorted((ours - _GREYS, theirs - _GREYS), key=len)
    return rest <= other_rest and (_STEEL in (ours, theirs) or have_full_code(one, other))


def _is_loose_volume(one: Title, other: Title, unit: str) -> bool:
    """Tell whether the litres are one appliance's, which shops give gross, net or in parts."""
    return (
        unit == "ml"
        and min(*one.amounts[unit], *other.amounts[unit]) > _MAX_MILLILITRES_SOLD
        and have_full_code(one, other)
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
    times = _OF_ANOTHER_THING.get(unit, inf)
    return not (max(ours) >= times * max(theirs) or max(theirs) >= times * max(ours))


def _ratings_differ(pair: Pair) -> bool:
    """Compare inches, watts and the like, which shops quote too freely to outweigh a long code."""
    one, other = pair.titles
    if len(pair.stem) > FULL_CODE_LENGTH:
        return _screens_differ(one, other)
    return any(
        _amounts_differ(one, other, unit) and not (unit == "mhz" and _are_one_processor(one, other))
        for unit in one.amounts
    )


def _screens_differ(one: Title, other: Title) -> bool:
    """Look for two sizes in whole inches, since one long code may name a range of televisions."""
    ours, theirs = (
        {
            inches
            for size in title.amounts.get("mm", ())
            if (inches := round(size / 25.4, 3)) % 1 == 0
        }
        for title in (one, other)
    )
    return (
        len(ours) == len(theirs) == 1
        and min(*ours, *theirs) > 20
        and abs(min(ours) - min(theirs)) > 2
    )


def _are_one_processor(one: Title, other: Title) -> bool:
    """Tell whether both sell one processor, whose clock shops give at rest or at its peak."""
    # A computer or a memory module has gigabytes, and its clock does set it apart.
    if any(size >= 1 for title in (one, other) for size in title.amounts.get("gb", ())):
        return False
    return any(_PROCESSOR_NUMBER.fullmatch(word) and other.spells(word) for word in one.kinds)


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


def _find_rival_codes(pair: Pair) -> list[tuple[str, str]]:
    """Find model codes that are nearly the same: WH-1000XM4, beside WH-1000XM5."""
    ours, theirs = pair.sides
    return [
        (code, rival)
        for code in ours.models[:6]
        for rival in theirs.models[:6]
        if code not in rival and rival not in code and _are_rivals(code, rival, pair)
    ]


def _changes_model(code: str, ending: str, side: Side, pair: Pair) -> bool:
    title, other = side.title, side.other
    longer = next((word for word in other.kinds if word.endswith(code + ending)), None)
    if not longer or len(ending) > 3 or ending in REGIONS or title.spells(longer):
        return False
    # 1400 is all that 1400rpm says.
    if _is_cut_short(code, ending, side) or (
        code.isdigit() and other.kinds[longer] == MEASURE and len(ending) > 1
    ):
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
    is_short = len(code) < SHORT_CODE_LENGTH or code.isdigit()
    return not is_colour_ending(
        ending, code, _colours(other) if is_short else _colours(other, title)
    )


def _is_cut_short(code: str, ending: str, side: Side) -> bool:
    """Tell whether a title has a full code less the letters for colour or region, as shops do.

    That is no conflict, though it may leave the title between two variants.
    """
    title = side.title
    stems = (word[: -len(ending)] for word in side.other.kinds if word.endswith(code + ending))
    # UE55NU7400 is mostly there in "55 NU7400".
    ends = (stem[start:] for stem in stems for start in range(len(stem) - len(code)))
    written = max((end for end in ends if end in title.joined), key=len, default=code)
    return title.kinds[code] != SPEC and may_be_left_off(ending, written)


def _stands_for(word: str, text: str, before: str, title: Title) -> bool:
    """Tell whether this is the 3S of "Master 3S", rather than any word that ends so."""
    if word == text:
        return title.kinds[word] != SPEC and title.before(word) == before
    return word == before + text


def _are_rivals(code: str, rival: str, pair: Pair) -> bool:
    one, other = pair.titles
    set_off = (code in one.part_numbers) + (rival in other.part_numbers)
    likeness = Levenshtein.normalized_similarity(code, rival)
    same_digits = _digits_of(code) == _digits_of(rival)
    same_stem = same_digits and rival.startswith(code[:-3])
    # Beside a maker's number, a shop's own stock number says nothing.
    if set_off == 2 and likeness < 0.4:
        return False
    if same_stem and set_off and (_ends_in_colour(code, pair) or _ends_in_colour(rival, pair)):
        return False
    if same_digits and _differ_in_region(code, rival):
        return False
    is_same_shape = _shape_of(code) == _shape_of(rival)
    if pair.differs_only_in(code, rival) and abs(len(code) - len(rival)) <= 2:
        return is_same_shape or likeness >= 0.5 or len(pair.code) < FULL_CODE_LENGTH
    if len(pair.code) > len(code) and (pair.shares_full_code or pair.shares_part_number):
        return False
    in_one_place = one.before(code) == other.before(rival)
    if is_same_shape:
        return in_one_place or not code[0].isdigit() or len(code) == len(rival) > 3
    if set_off:
        return likeness >= 0.7 and not same_digits
    return likeness >= 0.7 or (in_one_place and abs(len(code) - len(rival)) <= 1)


@lru_cache(maxsize=8192)
def _digits_of(code: str) -> list[str]:
    return _DIGIT_RUN.findall(code)


@lru_cache(maxsize=8192)
def _shape_of(code: str) -> str:
    return _DIGIT_RUN.sub("0", code)


def _differ_in_region(code: str, rival: str) -> bool:
    """Tell KD55X85BU beside KD55X85BAEP from two colours, whose endings are of one length."""
    shared = Prefix.similarity(code, rival)
    return (
        shared > FULL_CODE_LENGTH and code[shared - 1].isalpha() and abs(len(code) - len(rival)) > 1
    )


def _ends_in_colour(code: str, pair: Pair, ending: str = "") -> bool:
    tails = {code[-2:], code[-3:], ending} - {""}
    return any(abbreviates_colour(tail, _colours(*pair.titles)) for tail in tails)


def _colours(*titles: Title) -> list[str]:
    return [colour for title in titles for colour in title.choices.get("colour", ())]


def is_other_edition(side: Side, pair: Pair) -> bool:
    """Look for one more word that makes another product of a name: Pro, Ti, II."""
    title = side.title
    for word in side.significant:
        kind = title.kinds[word]
        if pair.shares_full_code and len(word) > 1 and word in pair.stem:
            continue  # OLED55B8 says both "OLED" and "55".
        if kind == EDITION:
            differs = _is_edition(word, side, pair)
        elif word in vocabulary.folded_words("shapes") and not pair.stem:
            differs = pair.differs_only_in(word)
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
        # After a full code, a longer word is the name of its range or a boast.
        return not pair.shares_full_code or (pair.code == before and len(word) <= 4)
    return len(pair.stem) < 5


def _is_sequel(word: str, side: Side, pair: Pair) -> bool:
    """Tell whether a short word makes a sequel: Phoenix GS, or EOS R6 II beside EOS R6."""
    title, before = side.title, side.title.before(word)
    is_size = len(word) > 1 and word.isdigit()
    if not before or (pair.shares_full_code and (before != pair.code or is_size)):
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
    following = "".join(title.words[place + 1 : place + 2])
    if "series" in (before, following) and len(pair.stem) >= SHORT_CODE_LENGTH:
        return False
    return pair.differs_only_in(word) or (
        word in _SEQUEL_NUMBERS and 1 < place < 5 and following not in side.significant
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
