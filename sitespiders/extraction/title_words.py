"""A title or a query as words that are spelt one way, and what is known about those words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

from sitespiders import vocabulary
from sitespiders.extraction.quantities import MAX_TITLE_LENGTH, Measure, measures_in

# Stands among a title's words where one clause ends and the next begins.
BREAK = ","
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30fa\u30fc-\u30ff\u4e00-\u9fff\uac00-\ud7af"
_PART = rf"(?:[^\W_{_UNSPACED}]|[\u0900-\u0dff])+"
_JOINT = re.compile("[-./,]")
_PLUS = re.compile(r"(?<=[^\W_])\+(?![^\W_])")
_ENERGY_CLASS = re.compile(r"\ba\++(?!\w)")
_APOSTROPHE = re.compile(r"(?<=[^\W\d])'(?=\w)")
_NUMBER_SIGN = r"\bn(?:[or]?\.|°|o) ?(?=\d)"
_SHOP_DOMAIN = r"(?<= )(?:at )?[a-z][a-z-]+\.(?:com|net|co\.uk)\b"
_NUMBER = re.compile(r"(?:v\.?)?(\d+(?:[.,]\d{1,2})?)(?:st|nd|rd|th|\.x)?")
_GLUED_CAPACITY = re.compile(r"b(?<=\d[gt]b)(?=ssd|hdd|ram)")
_COUNTED = re.compile(r"(\d{1,2})-([^\W\d]{4,})")
_TWO_CODES = re.compile("/".join([r"(?=[^/]*\d)[a-z\d-]{6,}"] * 2))
_NUMBERED = re.compile(r"(gen|mk|mark|size|uk|us|eu)\.?(\d{1,2}|ii|iii|iv)")


@dataclass(frozen=True, slots=True)
class KnownWords:
    """The vocabulary's words for titles, folded. en.yaml explains each list."""

    # The English word for each other spelling, two-word phrase and translation.
    spellings: dict[str, str]
    # What each colour or variant word chooses: `black` a colour, `wired` a connection.
    choices: dict[str, str]
    accessories: frozenset[str]
    parts: frozenset[str]
    product_kinds: frozenset[str]
    editions: frozenset[str]
    imitations: frozenset[str]
    sales_talk: frozenset[str]
    filler: frozenset[str]


class ParsedTitle(NamedTuple):
    # In their standard spelling, with BREAK between clauses.
    words: list[str]
    # The same words before they were respelt: `kaffee` for `coffee`, `1 kg` for `1000g`.
    written: list[str]
    # By their words.
    measures: dict[str, Measure]
    # The folded title, in which the measures have their places.
    text: str


@cache
def known_words() -> KnownWords:
    table, folded = vocabulary.table, vocabulary.folded_words
    variants = {f"colour/{word}": others for word, others in table("colours").items()}
    variants |= table("variants")
    return KnownWords(
        spellings={
            vocabulary.fold(spelling): key.rpartition("/")[2]
            for entries in (table("synonyms"), table("accessories"), table("parts"), variants)
            for key, spellings in entries.items()
            for spelling in spellings
        },
        choices={word: kind for kind, word in (key.split("/") for key in variants)},
        accessories=frozenset(table("accessories")),
        parts=frozenset(table("parts")),
        product_kinds=folded("product_kinds"),
        editions=folded("editions"),
        imitations=folded("imitations"),
        sales_talk=folded("sales_talk"),
        filler=folded("filler", "product_kinds"),
    )


def title_words(text: str) -> list[str]:
    """Split a title or query into words: WH-1000XM5 is wh1000xm5, and 1 kg is 1000g."""
    return [word for word in parse_title(text).words if word != BREAK]


@lru_cache(maxsize=1024)  # matching and query fit each ask for a title
def parse_title(title: str) -> ParsedTitle:
    text = vocabulary.fold(title[:MAX_TITLE_LENGTH]).replace(" w/", " with ")
    text = _APOSTROPHE.sub("", text) if "'" in text else text
    text = _PLUS.sub(" plus", _ENERGY_CLASS.sub("a", text)) if "+" in text else text
    text = _noise().sub(" ", text)
    text = _GLUED_CAPACITY.sub("b ", text)
    text = re.sub(r"\bcu\.? ?ft\b", "cuft", text) if "ft" in text else text
    parsed, done = ParsedTitle([], [], {}, text), 0
    for measure in measures_in(text):
        _add_respelt(parsed, _split_words(text[done : measure.start]))
        word = f"{measure.amount.normalize():f}{measure.unit}"
        parsed.words.append(word)
        parsed.written.append(text[measure.start : measure.end])
        parsed.measures[word] = measure
        done = measure.end
    _add_respelt(parsed, _split_words(text[done:]))
    return parsed


def accessory_kinds(words: Sequence[str]) -> frozenset[str]:
    """Find the accessories that a title's first clause names as the thing on sale."""
    known = known_words()
    if known.accessories.isdisjoint(words) and known.parts.isdisjoint(words):
        return frozenset()
    head = list(takewhile(lambda word: word not in (BREAK, "with"), words))
    if any(known.choices.get(word) == "battery" for word in head):
        head = [word for word in head if word != "battery"]
    # "Dyson V15 filter" is a filter; "filter coffee" and "stand mixer" are not.
    return known.accessories.intersection(head).union(
        word
        for word, after in pairwise((*head, "for"))
        if word in known.parts
        and (after == "for" or after in known.choices or after.endswith("pack"))
    )


def split_at_for(words: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    """Split a title into the words about the thing itself, and those about what it is for."""
    imitations = known_words().imitations
    for place, word in enumerate(
        words if "for" in words or not imitations.isdisjoint(words) else ()
    ):
        if word == "for" or word in imitations:
            return words[:place], words[place + 1 :]
    return words, ()


def _split_words(text: str) -> list[str]:
    chunks = _chunk(text.isascii()).findall(text)
    return [word for chunk in chunks for word in _split_chunk(chunk)]


@lru_cache(maxsize=8192)
def _split_chunk(chunk: str) -> Sequence[str]:
    if chunk.isalpha():
        return ("mark", chunk[2:]) if chunk in ("mkii", "mkiii", "mkiv") else (chunk,)
    if chunk in ",|([:;+" or chunk in (" - ", ". "):
        return (BREAK,)
    if number := _NUMBER.fullmatch(chunk):
        return (number[1].replace(",", ".").removesuffix(".0"),)
    if halves := _NUMBERED.fullmatch(chunk) or _COUNTED.fullmatch(chunk):
        return halves.groups()
    if chunk.isalnum():
        return (chunk,)
    if _TWO_CODES.fullmatch(chunk):
        return [_JOINT.sub("", code) for code in chunk.split("/")]
    parts = _JOINT.split(chunk)
    return ["".join(parts)] if any(map(str.isdigit, chunk)) else parts


def _add_respelt(title: ParsedTitle, words: list[str]) -> None:
    spellings, openings = known_words().spellings, _phrase_openings()
    previous = ""
    for word in words:
        if previous in openings and (standard := spellings.get(phrase := f"{previous} {word}")):
            title.words[-1], title.written[-1], previous = standard, phrase, ""
        else:
            title.words.append(spellings.get(word, word))
            title.written.append(word)
            previous = word


@cache
def _phrase_openings() -> frozenset[str]:
    return frozenset(phrase.split()[0] for phrase in known_words().spellings if " " in phrase)


@cache
def _chunk(is_ascii: bool) -> re.Pattern[str]:
    """Match a word, a code or a break. The wide ranges that other scripts need are slow."""
    part, unspaced = ("[a-z0-9]+", "") if is_ascii else (_PART, f"[{_UNSPACED}]+|")
    word = rf"{part}(?:(?:[-./]|(?<=\d),(?=\d\b)){part})*"
    return re.compile(rf"{word}|{unspaced}[,|(\[:;+]| - |(?<=\w{{5}})\. ")


@cache
def _noise() -> re.Pattern[str]:
    phrases = vocabulary.phrases_to_regex(vocabulary.folded_words("title_noise"))
    return re.compile(rf"\b(?=\w)(?:{phrases}(?: 20\d\d\b)?|{_NUMBER_SIGN}|{_SHOP_DOMAIN})")
