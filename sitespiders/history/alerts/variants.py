"""Tells whether an offer is the variant that a watch names."""

import re

from sitespiders.items import Offer
from sitespiders.vocabulary.notation import fold

_BETWEEN_OPTIONS = re.compile(r"\s[/\u2013\u2014-]\s|,\s|[|;()]")
# "X-Large", "10.5", "1/2", "M&S" and "Men's" are one word each.
_WORD = re.compile(r"\w+(?:(?:['\u2019&-]|(?<=\d)[./](?=\d))\w+)*\+?")
# So are "128 GB" and "42 2/3".
_GAP_IN_MEASURE = re.compile(r"(?<=\d)\s+(?=[^\W\d]{1,2}\b|\d/\d)")
_SIZE = re.compile(r"x*[sml]|.*\d.*")


def check_variant(variant: str) -> str:
    if not _split_words(variant):
        raise ValueError(f"expected a variant such as M / Blue, not {variant!r}")
    return variant.strip()


def is_variant(offer: Offer, variant: str) -> bool:
    """Tell whether the offer has all of the variant's options, each whole and in any order."""
    if offer.sku and offer.sku.casefold() == variant.casefold():
        return True
    wanted = _split_words(variant)
    if not offer.variant:
        return wanted <= _split_words(offer.name or "")
    if wanted == _split_words(offer.variant):
        return True
    found: set[str] = set()
    for option in _BETWEEN_OPTIONS.split(offer.variant):
        heading, _, value = option.rpartition(":")
        words = _split_words(value)
        # "Blue" is not "Light Blue", but a size is an option by itself, as in "Blue M".
        if _are_sizes(words - wanted) or _are_sizes(words & wanted):
            found |= words | _split_words(heading)
    return wanted <= found


def _split_words(text: str) -> set[str]:
    text = re.sub(r"(?<=\d),(?=\d)", ".", fold(text))
    return set(_WORD.findall(_GAP_IN_MEASURE.sub("", text)))


def _are_sizes(words: set[str]) -> bool:
    return all(map(_SIZE.fullmatch, words))
