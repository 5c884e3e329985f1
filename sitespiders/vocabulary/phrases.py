"""Finds the phrases of a concept in a text, without compiling them all.

One regex for a concept in every language takes up to 50 ms to compile, and a run needs dozens.
So phrases are looked up by a text's words, and each is compiled once a text has all of its own.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache

from sitespiders.vocabulary.notation import (
    SPACED_LETTER,
    WORD_END,
    WORD_START,
    is_spaced,
    lower,
    phrase_to_regex,
)

# A phrase is filed under so many letters from the start of one of its words.
KEY_LENGTH = 4
_KEYS = re.compile(f"({SPACED_LETTER}{{1,{KEY_LENGTH}}}){SPACED_LETTER}*")
_LETTERS = re.compile(f"{SPACED_LETTER}+")
_PLAIN_WORDS = re.compile(rf"({SPACED_LETTER[:-1]} ]+)(\*?)")
# A phrase in a script without spaces is filed under one of its letters.
_UNSPACED = re.compile(rf"(?!{SPACED_LETTER})[^\W\d]")
_PLACEHOLDER = re.compile(r"<\w+>")
_LITERAL = re.compile(r"[^ *.-]+")
_AT_WORD_START, _AT_WORD_END = re.compile(WORD_START).match, re.compile(WORD_END).match


class Texts:
    """Texts, such as a page's lines, made ready to be asked about many concepts."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.lowered = list(map(lower, texts))
        self.keys = list(map(_list_keys, self.lowered))
        self.joined = "\n".join(self.lowered)


class Phrases:
    """Expanded phrases, with the methods of a compiled regex. Give it text from `lower`.

    Of the phrases that match at one place, the longest wins.
    """

    def __init__(self, phrases: Iterable[str]) -> None:
        self._by_key: defaultdict[str, list[str]] = defaultdict(list)
        # For the few phrases in which no word surely starts, such as `*trockner`.
        self._by_part: defaultdict[str, list[str]] = defaultdict(list)
        for phrase in phrases:
            if key := _find_key(phrase):
                self._by_key[key].append(phrase)
            else:
                self._by_part[next(iter(_list_literals(phrase)), "")].append(phrase)
        self._keys = frozenset(self._by_key)

    def search(self, text: str) -> re.Match[str] | None:
        matches = self.find_overlapping(text)
        return min(matches, key=_order) if matches else None

    def match(self, text: str, start: int = 0) -> re.Match[str] | None:
        return min(self.match_each(text, start), key=_order, default=None)

    def fullmatch(self, text: str) -> re.Match[str] | None:
        matches = (_compile(phrase).fullmatch(text) for phrase in self._find_candidates(text))
        return next(filter(None, matches), None)

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        end = 0
        for found in sorted(self.find_overlapping(text), key=_order):
            if found.start() >= end:
                end = found.end()
                yield found

    def findall(self, text: str) -> list[str]:
        return [found[0] for found in self.finditer(text)]

    def sub(self, new: str | Callable[[re.Match[str]], str], text: str) -> str:
        parts, end = [], 0
        for found in self.finditer(text):
            parts += [text[end : found.start()], new if isinstance(new, str) else new(found)]
            end = found.end()
        return "".join([*parts, text[end:]])

    def match_each(self, text: str, start: int) -> list[re.Match[str]]:
        """Return a match for every phrase that stands at `start`."""
        return [
            found
            for phrase in self._find_candidates(text)
            if (found := _compile(phrase).match(text, start)) and _is_whole(found, phrase)
        ]

    def find_overlapping(self, text: str) -> list[re.Match[str]]:
        """Return a match for every place of every phrase, in no order."""
        matches = []
        for phrase in self._find_candidates(text):
            search, start = _compile(phrase).search, 0
            while start <= len(text) and (found := search(text, start)):
                if _is_whole(found, phrase):
                    matches.append(found)
                start = found.start() + 1
        return matches

    def sift(self, texts: Texts) -> list[int]:
        """Return the indexes of the texts that may have a phrase. The others surely have none."""
        has_none = self._keys.isdisjoint
        indexes = {index for index, keys in enumerate(texts.keys) if not has_none(keys)}
        for part in filter(texts.joined.__contains__, self._by_part):
            indexes.update(index for index, text in enumerate(texts.lowered) if part in text)
        return sorted(indexes)

    def _find_candidates(self, text: str) -> list[str]:
        phrases = []
        for key in self._keys.intersection(_recall_keys(text)):
            phrases += self._by_key[key]
        for part in self._by_part:
            if part in text:
                phrases += self._by_part[part]
        return phrases and _keep_those_spelt_in(text, phrases)


# Phrases, or what may stand between them: a regex's match, or any text of a length in a range.
Step = Phrases | re.Pattern[str] | range


def find_ends(steps: Sequence[Step], text: str, start: int) -> set[int]:
    """Find where `steps` can end, if they follow one another from `start`."""
    places = {start}
    for step in steps:
        if isinstance(step, Phrases):
            places = {found.end() for place in places for found in step.match_each(text, place)}
        elif isinstance(step, range):
            places = {place + length for place in places for length in step}
        else:
            places = {found.end() for place in places if (found := step.match(text, place))}
        if not places:
            break
    return places


def find_spans(steps: Sequence[Step], text: str) -> list[tuple[int, int]]:
    """Find every start and end of `steps` in a row."""
    first, *rest = steps
    assert not isinstance(first, range)
    heads = first.find_overlapping(text) if isinstance(first, Phrases) else first.finditer(text)
    return [(head.start(), end) for head in heads for end in find_ends(rest, text, head.end())]


def _keep_those_spelt_in(text: str, phrases: list[str]) -> list[str]:
    spelt = []
    for phrase in phrases:
        for literal in _list_literals(phrase):
            if literal not in text:
                break
        else:
            spelt.append(phrase)
    return spelt


def _list_keys(text: str) -> list[str]:
    starts = _KEYS.findall(text)
    return starts if text.isascii() else starts + _UNSPACED.findall(text)


# One text is often asked about several concepts in a row.
_recall_keys = lru_cache(maxsize=4)(_list_keys)


@cache
def _find_key(phrase: str) -> str | None:
    """Find what `_list_keys` must give for any text that has the phrase."""
    if plain := _PLAIN_WORDS.fullmatch(phrase):
        longest = max(plain[1].split(), key=len)
        if len(longest) >= KEY_LENGTH or not plain[2]:
            return longest[:KEY_LENGTH]
    if not is_spaced(phrase):
        return next(filter(str.isalpha, _UNSPACED.findall(phrase)), None)
    bare = _PLACEHOLDER.sub("0", phrase)
    best = ""
    for word in _LETTERS.finditer(bare):
        # A dot, a hyphen and the spaces beside them may be left out, which joins two words.
        before, after = bare[: word.start()], bare[word.end() :]
        starts = not (before.endswith("*") or before.rstrip().endswith(("-", ".")))
        ends = not (after.startswith("*") or after.lstrip().startswith(("-", ".")))
        if starts and (ends or len(word[0]) >= KEY_LENGTH) and len(word[0]) > len(best):
            best = word[0]
    return best[:KEY_LENGTH] or None


@cache
def _list_literals(phrase: str) -> tuple[str, ...]:
    """List the parts that a text must have as they are, the longest first."""
    if phrase.isalpha():
        return (phrase,)
    return tuple(sorted(_LITERAL.findall(_PLACEHOLDER.sub(" ", phrase)), key=len, reverse=True))


@cache
def _compile(phrase: str) -> re.Pattern[str]:
    # The tests for a word's start and end are slow to compile, so they are made apart. Only a gap
    # needs one inside, to know how far to reach.
    has_gap = "..." in phrase and is_spaced(phrase)
    return re.compile(phrase_to_regex(phrase) + WORD_END * has_gap)


def _is_whole(found: re.Match[str], phrase: str) -> bool:
    text = found.string
    is_bounded = _AT_WORD_START(text, found.start()) and _AT_WORD_END(text, found.end())
    return bool(is_bounded) or not is_spaced(phrase)


def _order(found: re.Match[str]) -> tuple[int, int]:
    return found.start(), -found.end()
