"""What a title says, and what each of two titles says that the other does not."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from sys import intern
from typing import Final, NamedTuple, Self

from sitespiders import vocabulary
from sitespiders.extraction.codes import FULL_CODE_LENGTH, PROCESSOR, SPECIFICATION
from sitespiders.extraction.title_facts import find_condition
from sitespiders.extraction.title_words import (
    BREAK,
    ParsedTitle,
    accessory_kinds,
    known_words,
    parse_title,
    split_at_for,
    title_words,
)

# Kinds of word. A spec (DDR4, 1080p) looks like a code, but many products share it.
NAME: Final = "name"
FILLER: Final = "filler"
CHOICE: Final = "choice"
EDITION: Final = "edition"
MEASURE: Final = "measure"
NUMBER: Final = "number"
SPEC: Final = "spec"
CODE: Final = "code"
WITH_DIGITS = frozenset({NUMBER, SPEC, CODE})
_DESCRIPTIVE = frozenset({FILLER, SPEC, MEASURE})

_RUN = re.compile(r"[^\W_]+")
_CAPITALS = re.compile(r"\b[A-Z]{3}\b")
_SIZE_WORDS = {"s": "small", "m": "medium", "l": "large"}
_SET_OFF = re.compile(r"(?: - |[(|,] ?)([a-z\d][a-z\d./-]{3,})(?=\)|$| \|)")
_NOTHING: frozenset[str] = frozenset()

# Inches, feet and ounces are rounded when shops convert them; 1 TB is also written 1024 GB.
_TOLERANCE = {"mm": 0.025, "g": 0.015, "ml": 0.015, "gb": 0.025, "mp": 0.06, "cuft": 0.02}
_PIECE_LENGTH = 4


@dataclass(slots=True, eq=False)
class Title:
    words: tuple[str, ...]
    kinds: dict[str, str]
    # The words that are not filler, sorted.
    key_words: tuple[str, ...]
    name: str
    brand: tuple[str, ...]
    mpn: str
    # The text without spaces or punctuation, and a bit for each place where they stood.
    joined: str
    joints: int
    codes: tuple[str, ...]
    # The likeliest model code, with the pieces that spaces may have split off: NN E27 JW.
    model: str
    # Codes that stand alone, as in "Tripod (VCT-R640)": shops add letters of their own to these.
    part_numbers: tuple[str, ...]
    choices: dict[str, frozenset[str]]
    amounts: dict[str, tuple[float, ...]]
    accessories: frozenset[str]
    # The words before any "for", "compatible" or "replacement".
    own_words: Sequence[str]
    imitation: bool
    # ICE may be part of a model's name, where Ice is more likely a word.
    capitals: str
    # The first word that says anything: usually the brand.
    lead: str
    # What comes with it after a plus sign.
    extras: tuple[str, ...]

    @classmethod
    def parse(cls, name: str, brand: str = "", mpn: str = "") -> Self:
        """Analyse an offer's name, with its brand and its folded MPN."""
        parsed = parse_title(name)
        if mpn and mpn not in "".join(_RUN.findall(parsed.text)):
            parsed = parse_title(f"{name} ({mpn})")
        words = tuple(map(intern, filter(BREAK.__ne__, parsed.words)))
        kinds = dict(zip(words, map(_kind, words), strict=True))
        kinds |= dict.fromkeys(parsed.measures, MEASURE)
        if not known_words().sales_talk.isdisjoint(kinds):
            kinds |= dict.fromkeys(_about_the_shop(words, kinds), FILLER)
        if stated := find_condition(name):
            kinds |= {
                word: FILLER for word in title_words(" ".join(stated.phrases)) if word in kinds
            }
        runs = _RUN.findall(parsed.text)
        part_numbers = _part_numbers(name, parsed.text, kinds)
        kinds |= dict.fromkeys(part_numbers, CODE)
        if any(
            measure.unit == "gb" and measure.amount >= 4 for measure in parsed.measures.values()
        ):
            # A computer shares its processor's number with many others.
            kinds |= dict.fromkeys(filter(PROCESSOR.fullmatch, words), SPEC)
        return cls(
            words=words,
            kinds=kinds,
            key_words=tuple(sorted([word for word, kind in kinds.items() if kind != FILLER])),
            name=name,
            brand=brand_words(brand),
            mpn=mpn,
            joined="".join(runs),
            joints=_joints(runs),
            codes=tuple([word for word, kind in kinds.items() if kind == CODE]),
            model=_find_model(words, kinds),
            part_numbers=part_numbers,
            choices=_choices(words, parsed.text),
            amounts=_amounts(parsed),
            accessories=accessory_kinds(parsed.words) or _NOTHING,
            own_words=split_at_for(words)[0],
            capitals="" if name.isupper() else " ".join(_CAPITALS.findall(name)).lower(),
            lead=next((word for word in words if kinds[word] != FILLER), ""),
            extras=tuple(split_at_for(title_words(parsed.text.partition(" + ")[2]))[0][:3])
            if " + " in name
            else (),
            imitation=words[:1] == ("for",) or not known_words().imitations.isdisjoint(words),
        )

    @property
    def is_for_something(self) -> bool:
        return len(self.own_words) < len(self.words)

    def endings(self, code: str) -> Iterator[str]:
        """Yield what follows `code` up to the next joint, wherever it is written: "" if nothing."""
        start = self.joined.find(code)
        while start >= 0:
            if self.joints >> start & 1 or self.joined[start - 1].isdigit() != code[0].isdigit():
                end = start + len(code)
                later = self.joints >> end
                yield self.joined[end : end + (later & -later).bit_length() - 1]
            start = self.joined.find(code, start + 1)

    def measure_start(self, code: str) -> int:
        """Count how much of a code's start is here. "X45 Washer" has no W of X45W."""
        length = len(code) if code in self.joined else 0
        while length < len(code) and code[: length + 1] in self.joined:
            length += 1
        end = self.joined.find(code[:length]) + length
        opens_a_word = length > 1 and self.joints >> (end - 1) & 0b1111 == 1
        return length - opens_a_word

    def spells(self, word: str) -> bool:
        """Tell whether the word is here, however it is spaced or hyphenated."""
        return word in self.kinds or (word in self.joined and "" in self.endings(word))

    def before(self, word: str) -> str:
        place = self.words.index(word)
        return self.words[place - 1] if place else ""


@lru_cache(maxsize=4096)
def brand_words(brand: str) -> tuple[str, ...]:
    return tuple(word for word in title_words(brand) if word not in known_words().filler)


@lru_cache(maxsize=65536)
def _kind(word: str) -> str:
    known = known_words()
    for kind, words in ((EDITION, known.editions), (FILLER, known.filler), (CHOICE, known.choices)):
        if word in words:
            return kind
    if not any(map(str.isdigit, word)):
        return NAME
    if word.replace(".", "").isdigit():
        return NUMBER if len(word) < 5 or "." in word else CODE
    return SPEC if SPECIFICATION.fullmatch(word) else CODE


def _about_the_shop(words: Sequence[str], kinds: dict[str, str]) -> Iterator[str]:
    sales_talk = known_words().sales_talk
    for place, word in enumerate(words):
        if place > 2 and word in sales_talk:
            yield from (w for w in words[place:] if kinds[w] == NAME and w not in words[:place])
            return


def _part_numbers(name: str, text: str, kinds: dict[str, str]) -> tuple[str, ...]:
    set_off = ("".join(_RUN.findall(code)) for code in _SET_OFF.findall(text))
    return tuple(
        code
        for code in set_off
        if (kind := kinds.get(code)) == CODE
        or (kind == NUMBER and not code.startswith(("19", "20")))
        or (kind == NAME and len(code) > 4 and name.endswith(code.upper()) and not name.isupper())
    )


def _find_model(words: Sequence[str], kinds: dict[str, str]) -> str:
    best = ""
    for place, word in enumerate(words):
        if kinds[word] == CODE or (kinds[word] == NUMBER and len(word) > 2):
            start, end = place, place + 1
            if place > 1 and not word[:2].isalpha() and _is_piece(words[place - 1], kinds):
                start -= 1
            while end < min(place + 3, len(words)) and _is_piece(words[end], kinds):
                end += 1
            model = "".join(words[start:end])
            if len(model) > len(best) and not (kinds[word] == NUMBER and start == place):
                best = model
    return best


def _is_piece(word: str, kinds: dict[str, str]) -> bool:
    return len(word) <= _PIECE_LENGTH and kinds[word] in (NAME, CODE)


def _joints(runs: Sequence[str]) -> int:
    joints, place = 1, 0
    for run in runs:
        place += len(run)
        joints |= 1 << place
    return joints


def _choices(words: Sequence[str], text: str) -> dict[str, frozenset[str]]:
    choices = known_words().choices
    parts = vocabulary.folded_words("coloured_parts")
    chosen = [
        (choices[word], word)
        for word, following in pairwise((*words, ""))
        if word in choices and not (following in parts and choices[word] == "colour")
    ]
    if "watch" in words:  # Steel is what it is made of; the colour is the dial's.
        chosen = [(kind, word) for kind, word in chosen if word != "stainless"]
    for label, size, last in _size_pattern().findall(text):
        system = f"{label} size" if label in ("uk", "us", "eu") else "size"
        chosen.append((system, _SIZE_WORDS.get(size or last, size.replace(",", ".") or last)))
    return _by_kind(tuple(chosen))


@lru_cache(maxsize=4096)  # so that titles share these, which saves much memory
def _by_kind(chosen: tuple[tuple[str, str], ...]) -> dict[str, frozenset[str]]:
    return {kind: frozenset(word for its, word in chosen if its == kind) for kind, _ in chosen}


@cache
def _size_pattern() -> re.Pattern[str]:
    labels = "|".join(map(re.escape, sorted(vocabulary.folded_words("size_label"))))
    return re.compile(
        rf"\b({labels}|uk|us|eu)[.:]? ?"
        r"(\d{1,2}(?:[.,]5)?\+?|x{0,3}[sl]|m)(?![\w-])"
        r"|(?:[,(|] ?|[/-] |(?<=[a-z]{3}) )(x{0,3}[sl]|m)\)?$"
    )


def _amounts(parsed: ParsedTitle) -> dict[str, tuple[float, ...]]:
    amounts: dict[str, tuple[float, ...]] = {}
    for measure in parsed.measures.values():
        amounts[measure.unit] = (*amounts.get(measure.unit, ()), float(measure.amount))
    return amounts


class Side(NamedTuple):
    """A pair as one of its titles sees it."""

    title: Title
    other: Title
    unshared: list[str]
    # Of those, the words that are more than description, and the ones that may be model numbers.
    significant: list[str]
    models: list[str]


class Pair:
    """Two titles side by side.

    `code` is the longest code in both; `stem` may have letters added in one of them.
    """

    __slots__ = ("code", "sides", "stem", "titles")

    def __init__(self, one: Title, other: Title) -> None:
        ours, theirs = _spaced_otherwise(one, other), _spaced_otherwise(other, one)
        self.titles = (one, other)
        self.sides = (_side(one, other, ours, theirs), _side(other, one, theirs, ours))
        shared = [code for code in one.codes if code in other.kinds or code in ours]
        shared += [code for code in other.codes if code in theirs]
        self.code = max(shared, key=len) if shared else ""
        shared += [code for code in one.codes if len(code) > 3 and code in other.joined]
        shared += [code for code in other.codes if len(code) > 3 and code in one.joined]
        self.stem = max(shared, key=len) if shared else ""

    @property
    def shares_full_code(self) -> bool:
        return len(self.stem) >= FULL_CODE_LENGTH

    @property
    def shares_part_number(self) -> bool:
        return any(map(self.shares_part_number_of, self.titles))

    @property
    def same_part_number(self) -> bool:
        one, other = self.titles
        return not set(one.part_numbers).isdisjoint(other.part_numbers)

    def shares_part_number_of(self, title: Title) -> bool:
        return bool(self.stem) and any(self.stem in number for number in title.part_numbers)

    def side_of(self, title: Title) -> Side:
        return self.sides[title is not self.titles[0]]

    def differs_only_in(self, *words: str) -> bool:
        ours, theirs = self.sides
        return set(words).issuperset(ours.significant + theirs.significant)


def are_among(amounts: Sequence[float], others: Sequence[float], unit: str) -> bool:
    tolerance = _TOLERANCE.get(unit, 0)
    if unit in ("g", "ml") and all(map(float.is_integer, (*amounts, *others))):
        tolerance = 0  # Nothing was converted.
    return all(
        any(abs(amount - other) <= tolerance * amount for other in others) for amount in amounts
    )


def _spaced_otherwise(title: Title, other: Title) -> list[str]:
    """Find the words that the other title spaces in another way."""
    kinds, joined = other.kinds, other.joined
    return [
        word for word in title.kinds if word not in kinds and word in joined and other.spells(word)
    ]


def _side(title: Title, other: Title, ours: list[str], theirs: list[str]) -> Side:
    unshared, significant, models = [], [], []
    others = other.kinds
    # A590 IS is all there in A590IS.
    wholes = " ".join(theirs)
    for word, kind in title.kinds.items():
        if word in others or word in ours or word in wholes:
            continue
        if (kind == NAME and _has_name(other, word)) or (kind == MEASURE and _has(other, word)):
            continue
        unshared.append(word)
        if kind not in _DESCRIPTIVE:
            significant.append(word)
        # The V of a 91V tyre is not volts.
        if kind in WITH_DIGITS or (kind == MEASURE and word[-1] in "vw"):
            models.append(word)
    return Side(title, other, unshared, significant, models)


def _has_name(title: Title, word: str) -> bool:
    """Look for a word in the title's brand, in its singular or plural, or inside a compound."""
    stem = word.removesuffix("s")
    return word in title.brand or (len(stem) > 3 and stem in title.joined)


def _has(title: Title, measure: str) -> bool:
    unit = measure.lstrip("0123456789.")
    amounts = title.amounts.get(unit)
    return amounts is not None and are_among([float(measure.removesuffix(unit))], amounts, unit)
