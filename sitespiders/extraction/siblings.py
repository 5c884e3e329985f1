"""What sets a title apart from the model that a query names: Pro, Ti, White, another pack size."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from sitespiders import vocabulary
from sitespiders.extraction.codes import (
    REGIONS,
    SPECIFICATION,
    is_colour_ending,
    is_full_code,
    may_be_left_off,
)
from sitespiders.extraction.quantities import Quantity, quantity_of
from sitespiders.extraction.title_facts import find_condition
from sitespiders.extraction.title_words import BREAK, known_words, parse_title, title_words

# So many neighbouring words may be one code: WH 1000 XM5.
MAX_JOINED_WORDS = 3
# After a full code, a longer word than this is the name of its range or a boast.
MAX_SUFFIX_LENGTH = 4
# With fewer words and no model code, a query names a kind of goods or a range.
MIN_NAME_WORDS = 3
_ROUNDING = 0.03
_SEQUELS = frozenset("23456789")
_CHIP = re.compile(r"(?:rtx|gtx?|rx)\d+\D*")
_CAPITALS = re.compile(r"\b[A-Z]{1,2}\b")


class Additions(NamedTuple):
    """What a title says beyond the query."""

    # It is another model or size, whatever else is on sale.
    is_sibling: bool = False
    # It is another model if the plain one is on sale too, and otherwise just the full name.
    is_marked: bool = False
    # Its own words, but for filler, its brand, its condition, sizes and long codes.
    words: frozenset[str] = frozenset()


@lru_cache(maxsize=256)
def list_models(query: str) -> tuple[str, ...]:
    """List the query's model codes and numbers. A size is none, and nor is 4K or DDR5."""
    parsed = parse_title(query)
    return tuple(
        word
        for word in parsed.words
        if any(map(str.isdigit, word)) and word not in parsed.measures
        if _CHIP.fullmatch(word) or not SPECIFICATION.fullmatch(word)
    )


@lru_cache(maxsize=4096)  # each judge of a query asks about each of its results
def is_whole_name(title: str, query: str) -> bool:
    """Tell whether a query is a maker and all of this product's name: Dyson Airwrap Complete."""
    asked, known = title_words(query), known_words()
    if len(asked) < MIN_NAME_WORDS or title_words(title)[: len(asked)] != asked:
        return False
    is_plain_word = any(asked[0] in kind for kind in (known.filler, known.choices, known.editions))
    return not (is_plain_word or _list_own_words(title, asked))


def find_additions(title: str, query: str, is_name: bool = False) -> Additions:
    """Compare a title with a query.

    One that has no model code and no size has no siblings, unless it `is_name` of a product.
    """
    wanted, offered = quantity_of(query), quantity_of(title)
    if wanted and offered and _is_other_amount(wanted, offered):
        return Additions(is_sibling=True)
    if wanted and not offered and _is_multipack(title) and not _is_multipack(query):
        return Additions(is_marked=True)
    if not ((models := list_models(query)) or is_name):
        return Additions()
    parsed, asked = parse_title(title), title_words(query)
    words, colours = parsed.words, _list_choices(parsed.words, "colour")
    places: list[tuple[int, str]] = []
    for model in models:
        found = list(_find_model(model, asked, words))
        # The 256 of "pixel 256" is all there in 256GB.
        if found and all(
            _is_other_ending(ending, code, colours) and words[place] not in parsed.measures
            for place, code, ending in found
        ):
            return Additions(is_sibling=True)
        places += ((place, code) for place, code, _ in found[:1])
    if not models and asked[-1] in words:
        places.append((words.index(asked[-1]), asked[-1]))
    marks = [_judge_next_word(title, place, code, asked) for place, code in places]
    is_multipack = offered is not None and offered.unit == "piece" and offered.amount > 1
    return Additions(
        is_sibling=any(mark.is_sibling for mark in marks),
        is_marked=any(mark.is_marked for mark in marks)
        or (is_multipack and wanted is None)
        or _has_edition_within(words, asked),
        words=_list_own_words(title, asked),
    )


def contradicts(title: str, query: str) -> bool:
    """Tell whether a title gives another size, colour or the like than the query does."""
    ours, theirs = parse_title(query), parse_title(title)
    for word, measure in ours.measures.items():
        units = (other.unit for other in theirs.measures.values())
        if word not in theirs.measures and measure.unit in units:
            return True
    choices = known_words().choices
    return any(
        word not in theirs.words and _list_choices(theirs.words, choices[word])
        for word in ours.words
        if word in choices
    )


def _is_other_amount(wanted: Quantity, offered: Quantity) -> bool:
    return wanted.unit == offered.unit and abs(wanted.amount / offered.amount - 1) > _ROUNDING


def _is_multipack(title: str) -> bool:
    """Tell "250 g, 4-pack", which is mostly four of them, from "250 g, 80 bags"."""
    parsed = parse_title(title)
    counts = (
        parsed.text[count.start : count.end]
        for count in parsed.measures.values()
        if count.unit == "pack" and count.amount > 1
    )
    return "twinpack" in parsed.words or any(
        "pack" in count or not count[0].isdigit() for count in counts
    )


def _list_choices(words: Sequence[str], kind: str) -> list[str]:
    choices = known_words().choices
    return [word for word in words if choices.get(word) == kind]


def _find_model(
    model: str, asked: Sequence[str], words: Sequence[str]
) -> Iterator[tuple[int, str, str]]:
    """Yield each place where the model ends, the code up to there, and what is added to it.

    The query's next words are no addition: "4070 ti" is all of RTX4070Ti.
    """
    place = asked.index(model)
    following = ["", *accumulate(asked[place + 1 : place + MAX_JOINED_WORDS])]
    for last, word in enumerate(words):
        for first in range(last, max(last - MAX_JOINED_WORDS, -1), -1):
            run = "".join(words[first : last + 1])
            start = run.rfind(model)
            end = start + len(model)
            if start < 0 or end <= len(run) - len(word):
                continue
            if not (model[0].isdigit() and run[:start][-1:].isdigit()):
                end += max(len(more) for more in following if run.startswith(more, end))
                yield last, run[:end], run[end:]
            break


def _is_other_ending(ending: str, code: str, colours: Sequence[str]) -> bool:
    """Tell whether letters added to a code make another model: P3S, but not K170BK."""
    if not ending or ending in REGIONS or may_be_left_off(ending, code):
        return False
    return not is_colour_ending(ending, code, colours)


def _judge_next_word(title: str, place: int, code: str, asked: Sequence[str]) -> Additions:
    """Judge the word that follows the model, and the query's words after that."""
    parsed, known = parse_title(title), known_words()
    words, after = [*parsed.words, "", ""], place + 1
    while words[after] in asked or words[after] in ("mark", "generation"):
        after += 1
    before, word, following = words[after - 1 : after + 2]
    if not word or word in code:
        return Additions()
    is_in_name = before not in parsed.measures and before not in known.filler
    if word in known.editions:
        is_minor = word in vocabulary.folded_words("minor_editions")
        is_boast = is_full_code(code) and len(word) > MAX_SUFFIX_LENGTH
        return Additions(is_in_name and not (is_minor or is_boast), not is_boast)
    if word in _SEQUELS:
        is_roman = parsed.written[after].isalpha() and parsed.written[after][0] in "iv"
        is_sequel = is_roman or before in ("mark", "generation") or following == "generation"
        return Additions(is_sequel, is_in_name and following in ("", BREAK))
    is_suffix = word not in known.filler and word.upper() in _CAPITALS.findall(title)
    return Additions(is_marked=is_in_name and is_suffix)


def _has_edition_within(words: Sequence[str], asked: Sequence[str]) -> bool:
    """Look for the Pro of "iPad Pro 11", where the query is "ipad 11"."""
    editions = known_words().editions
    return any(
        word in editions and word not in asked and before in asked and after in asked
        for before, word, after in zip(words, words[1:], words[2:], strict=False)
    )


def _list_own_words(title: str, asked: Sequence[str]) -> frozenset[str]:
    parsed, stated = parse_title(title), find_condition(title)
    condition = title_words(" ".join(stated.phrases)) if stated else ()
    plain = {BREAK, *condition, *parsed.measures, *asked}
    joined, filler = "".join(asked), known_words().filler
    return frozenset(
        word
        for word in parsed.words[1:]
        if not (word in plain or word in filler or (len(word) > 1 and word in joined))
        if word.isalpha() or not (len(word) > MAX_SUFFIX_LENGTH or SPECIFICATION.fullmatch(word))
    )
