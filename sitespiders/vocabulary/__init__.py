"""What we know of each language, from one YAML file a language. See docs/contributing.md.

`en.yaml` declares and explains every concept. A lookup merges all the languages, because pages
often misstate theirs. Files are read and patterns compiled on first use, so call these functions
where the words are needed and not at import time.
"""

import re
from functools import cache
from importlib.resources import files

from sitespiders.vocabulary.language_files import Vocabulary
from sitespiders.vocabulary.notation import fold, fold_to_key, lower, phrases_to_regex
from sitespiders.vocabulary.phrases import Phrases

__all__ = [
    "Phrases",
    "fold",
    "fold_to_key",
    "folded_regex",
    "folded_words",
    "load",
    "lower",
    "mentions",
    "pattern",
    "phrases_to_regex",
    "regex",
    "starts_with",
    "table",
    "words",
]

_FIRST_WORD = re.compile(r"\w")


@cache
def load() -> Vocabulary:
    """Read the language files that ship with the package."""
    return Vocabulary(files(__name__))


@cache
def words(*concepts: str) -> frozenset[str]:
    """Return the phrases of these concepts, with their brackets spelt out, for exact lookups."""
    if len(concepts) == 1:
        return frozenset(load().phrases(*concepts))
    return frozenset().union(*map(words, concepts))


@cache
def folded_words(*concepts: str) -> frozenset[str]:
    """Return `words`, for lookups in text that has been through `fold`."""
    return frozenset(map(fold, words(*concepts)))


@cache
def table(concept: str) -> dict[str, list[str]]:
    """Return the phrases by key, for a concept written as `colours: {black: [schwarz]}`."""
    return load().table(concept)


@cache
def regex(*concepts: str) -> str:
    """Return a regex without groups, to build a larger one from. `pattern` starts far quicker."""
    return phrases_to_regex(words(*concepts))


@cache
def folded_regex(*concepts: str) -> str:
    """Return `regex`, for text that has been through `fold`."""
    return phrases_to_regex(folded_words(*concepts))


@cache
def pattern(*concepts: str) -> Phrases:
    """Return a pattern for any phrase of these concepts, as whole words of `lower(text)`."""
    return Phrases(words(*concepts))


def mentions(text: str, *concepts: str) -> bool:
    """Tell whether a phrase of these concepts is anywhere in `text`, in any letter case."""
    return pattern(*concepts).search(lower(text)) is not None


def starts_with(text: str, *concepts: str) -> bool:
    """Tell whether the first word of `text` starts a phrase of these concepts."""
    first_word = _FIRST_WORD.search(text)
    return bool(first_word and pattern(*concepts).match_each(lower(text), first_word.start()))
