"""Titles that name a product but sell something else: its case, a copy, a bundle, six of it."""

from sitespiders.comparison.matching.pairs import Pair, Side
from sitespiders.comparison.matching.titles import CODE, MEASURE, PLAIN, Title
from sitespiders.extraction.title_words import known_words

# More pieces than this make up one puzzle or building set.
_LARGEST_MULTIPACK = 150


def sells_something_else(side: Side, pair: Pair) -> bool:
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
        pair.side_of(other).telling
    ) > 2 and known_words().product_kinds.isdisjoint(other.kinds)
    if title.accessories <= known_words().parts and says_much_else:
        return False
    # "Rugged Armor for Galaxy S24" is an accessory too, though it does not say which.
    return not other.is_for_something or len(other.own_words) > 5


def _is_for_the_other(side: Side, pair: Pair) -> bool:
    title, other = side.title, side.other
    if not title.is_for_something or title.accessories & other.accessories:
        return False
    own = [word for word in title.own_words if title.kinds[word] != PLAIN]
    if len(own) > 1 and set(own).isdisjoint(side.unshared):
        return False
    if _sells_as_its_own(title, pair) or (pair.stem and any(pair.stem in word for word in own)):
        return False
    named = [word for word in other.own_words if other.kinds[word] != PLAIN][:3]
    return sum(title.spells(word) and word not in own for word in named) >= max(1, len(named) - 1)


def _sells_as_its_own(title: Title, pair: Pair) -> bool:
    """Is the shared code this title's part number, and not that of the thing it fits?"""
    fits = title.words[len(title.own_words) :]
    fits_the_other = known_words().product_kinds.intersection(
        pair.side_of(title).other.own_words, fits
    )
    return pair.same_part_number or (pair.shares_part_number_of(title) and not fits_the_other)


def _is_imitation(side: Side, pair: Pair) -> bool:
    if not side.title.imitation or side.other.imitation:
        return False
    # Makers sell their own spare parts as replacements, too.
    return not pair.shares_part_number or side.title.lead in side.telling


def _is_multipack(side: Side, pair: Pair) -> bool:
    counts = side.title.amounts.get("pack")
    if not counts or "pack" in side.other.amounts or not 1 < max(counts) <= _LARGEST_MULTIPACK:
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
