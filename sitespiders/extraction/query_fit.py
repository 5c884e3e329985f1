"""How a query is spelt, and whether an offer fits it.

Catalogues, the comparison, price lists, watches, the history's search and learning all ask here.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Protocol

from sitespiders.extraction.quantities import quantity_of
from sitespiders.extraction.siblings import (
    MAX_JOINED_WORDS,
    Additions,
    contradicts,
    find_additions,
    is_whole_name,
    list_models,
)
from sitespiders.extraction.title_words import (
    BREAK,
    accessory_kinds,
    known_words,
    parse_title,
    split_at_for,
)
from sitespiders.vocabulary import fold

# A shorter word of the query is found only as a whole word: "pro" is not in "protector".
MIN_PART_LENGTH = 4
# A smaller whole number is a model's, and is not found in a measure or a code:
# "pixel 8" is not in "Pixel 7 8GB", though "pixel 256" is in "Pixel 7 256GB".
MIN_SIZE_NUMBER = 20
MAX_SEARCH_TERMS = 2
# With a smaller share of the query's words, an offer doesn't fit even partly.
MIN_PARTIAL_SHARE = 0.5
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_PIECE_OF_CODE = re.compile(r"\d+(?:\.\d+)?|[^\W\d]{2,}")
_PLURAL_ENDING = re.compile(r"(?:(?<=ss|sh|ch)|(?<=x))es$|(?<=\w[^\Ws\d])s$")
_QUOTED = re.compile(r"(?<!\w)(?:[“„«»”]([^“„«»]*)[”“»«]|[‘‚‹]([^‘‚‹]*)[’‘›])(?!\w)")
_INCH_MARK = re.compile(r"(?<=\d)[”“]")
_STRAIGHT_QUOTES = str.maketrans(dict.fromkeys("‘’", "'") | dict.fromkeys("“”„«»‚‹›", " "))


class Fit(StrEnum):
    """How an offer or a product answers a query, best first."""

    MATCH = "match"
    PARTLY = "partly"
    ACCESSORY = "accessory"
    OTHER = "other"


class Named(Protocol):
    """An offer, or a stored one."""

    @property
    def site(self) -> str: ...
    @property
    def full_name(self) -> str | None: ...
    @property
    def brand(self) -> str | None: ...
    @property
    def sku(self) -> str | None: ...
    @property
    def mpn(self) -> str | None: ...
    @property
    def gtin(self) -> str | None: ...


class QueryJudge:
    """Tells the thing that a query asks for from its siblings, its accessories and the rest.

    `results` are all that the query found. They show whether a word such as White or OC makes
    another model, as it does where the plain one is on sale too.
    """

    def __init__(self, query: str, results: Iterable[Named] = ()) -> None:
        self.query = query
        results = list(results)
        self._is_name = any(is_whole_name(offer.full_name or "", query) for offer in results)
        has_siblings = self._is_name or list_models(query) or quantity_of(query)
        found: list[tuple[str, Additions]] = [
            (offer.site, find_additions(offer.full_name or "", query, self._is_name))
            for offer in (results if has_siblings else ())
            if fits_query(offer, query) and not self.is_accessory(offer)
        ]
        with_plain = {site for site, additions in found if additions == Additions()}
        self._has_plain = bool(with_plain)
        self._sibling_words = _find_sibling_words(found, with_plain)

    def grade(self, offer: Named) -> Fit:
        share = share_of_query(offer, self.query)
        if self.is_accessory(offer):
            return Fit.ACCESSORY
        if share == 1:
            return Fit.PARTLY if self.is_sibling(offer) else Fit.MATCH
        return Fit.PARTLY if share >= MIN_PARTIAL_SHARE else Fit.OTHER

    def is_accessory(self, offer: Named) -> bool:
        return is_accessory(offer.full_name or "", self.query)

    def is_sibling(self, offer: Named) -> bool:
        """Tell whether the title adds something that makes it another model or pack."""
        additions = find_additions(offer.full_name or "", self.query, self._is_name)
        return (
            additions.is_sibling
            or (additions.is_marked and self._has_plain)
            or not self._sibling_words.isdisjoint(additions.words)
        )

    def is_something_else(self, offer: Named) -> bool:
        """Tell whether the title is a sibling's, or gives another model, size or colour."""
        title = offer.full_name or ""
        if self.is_sibling(offer):
            return True
        if share_of_query(offer, self.query) in (0, 1):
            return False
        lacks_model = any(not fits_query(offer, model) for model in list_models(self.query))
        return contradicts(title, self.query) or (lacks_model and bool(list_models(title)))


def _find_sibling_words(found: list[tuple[str, Additions]], with_plain: set[str]) -> set[str]:
    """Find the words by which a shop that sells the plain model sets another title apart."""
    choices = known_words().choices
    kinds: defaultdict[str | None, set[str]] = defaultdict(set)
    for word in (word for _, additions in found for word in additions.words):
        kinds[choices.get(word)].add(word)
    alone = (additions.words for site, additions in found if site in with_plain)
    # Where there are several colours, the title without one has merely left its own out.
    return {
        word
        for words in alone
        for word in words
        if len(words) == 1 and (word not in choices or len(kinds[choices[word]]) == 1)
    }


def clean_query(text: str) -> str:
    """Spell a pasted query as a keyboard would, since shops take a curly quote for a letter.

    Curly quotes around words go. An apostrophe or an inch mark stays, as a straight one.
    """
    text = _QUOTED.sub(r"\1\2", unicodedata.normalize("NFC", text))
    return " ".join(_INCH_MARK.sub('"', text).translate(_STRAIGHT_QUOTES).split())


def fits_query(offer: Named, query: str, search_words: str | None = None) -> bool:
    """Tell whether every word of the query is in the offer's name, brand or codes."""
    return share_of_query(offer, query, search_words) == 1


def share_of_query(offer: Named, query: str, search_words: str | None = None) -> float:
    """Return the share of the query's words that are in the offer's name, brand or codes."""
    # A GTIN is the same with any number of leading zeros.
    gtin = (offer.gtin or "").lstrip("0")
    gtins = [word for word in query.split() if gtin and word.lstrip("0") == gtin]
    others = filter(None, (offer.brand, offer.mpn, offer.sku, search_words, *gtins))
    return share_in_text(offer.full_name or "", query, *others)


def share_in_text(text: str, query: str, *more_texts: str) -> float:
    """Return the share of the query's words that are in a title, or in the texts beside it.

    Plurals, translations, other units, compounds (Kaffee in Kaffeebohnen) and other spacing count.
    """
    asked = _word_pairs(query)
    if not asked:
        return float(fold(query) in fold(text))
    offered = _get_offered_words(text, more_texts)
    is_found = [offered.has(word, written) for word, written in asked]
    for start in range(len(asked) if not all(is_found) else 0):
        for end in range(start + 2, min(start + MAX_JOINED_WORDS, len(asked)) + 1):
            if offered.has_joined("".join(written for _, written in asked[start:end])):
                is_found[start:end] = [True] * (end - start)
    return sum(is_found) / len(asked)


def list_search_terms(query: str) -> list[str]:
    """List what to send to a shop that looks for one literal phrase, the most telling first.

    Each is a word of the query, cut down to what its other spellings share with it.
    """
    terms = []
    for word in query.split():
        piece = max(re.split(r"[\W_]", word), key=len)
        singular = min(_singulars(piece.lower()), key=len)
        stem = piece[: len(singular) - (not piece.lower().startswith(singular))]  # batter(y|ies)
        terms.append(next((part for part in (stem, piece) if len(part) >= MIN_PART_LENGTH), word))
    return sorted(dict.fromkeys(terms), key=len, reverse=True)[:MAX_SEARCH_TERMS]


def is_accessory(title: str, query: str) -> bool:
    """Tell whether a title is an accessory for the thing that the query names."""
    words, asked = parse_title(title).words, parse_title(query).words
    if wanted := accessory_kinds(asked):
        return bool(accessory_kinds(words)) and wanted.isdisjoint(words)
    # Whoever asks for "maxtra 6 pack" wants the filters, and not the jug.
    has_asked_count = any(word.endswith("pack") and word in words for word in asked)
    if accessory_kinds(words).difference(asked) and not has_asked_count:
        return True
    own, target = split_at_for(words)
    named = [word for word in asked if word not in (BREAK, "for", "with", "and")]
    return "for" not in asked and (
        sum(word in target and word not in own for word in named)
        > sum(word in own for word in named)
    )


class _OfferedWords:
    """The words of an offer's texts, in the forms that a query's word is looked up in."""

    def __init__(self, title: str, more_texts: tuple[str, ...]) -> None:
        self._title = _word_pairs(title)
        self._pairs = [*self._title, *(pair for text in more_texts for pair in _word_pairs(text))]
        self._whole = {form for pair in self._pairs for form in pair}

    def has(self, word: str, written: str) -> bool:
        if written in self._whole or not self._whole.isdisjoint(_singulars(word)):
            return True
        if _NUMBER.fullmatch(word):
            is_size = "." in word or float(word) >= MIN_SIZE_NUMBER
            return is_size and word in self._pieces
        if word != written and written[0].isdigit():  # a measure, which counts only whole
            return False
        return word in self._pieces or self._spells(written) or self._has_part(word, written)

    def has_joined(self, run: str) -> bool:
        """Look for several words of the query written as one: iphone15 in iPhone15Pro."""
        starts = (word[len(run) :] for word in self._whole if word.startswith(run))
        return any(not rest or (run[-1].isdigit() and rest[0].isalpha()) for rest in starts)

    @cached_property
    def _pieces(self) -> set[str]:
        """Take the title's codes, measures and phrases apart: RTX4070Ti has rtx, 4070 and ti."""
        joined = (written for _, written in self._title if not written.isalpha())
        return set(_PIECE_OF_CODE.findall(" ".join(joined).replace(",", ".")))

    def _spells(self, word: str) -> bool:
        """Look for the word in the singular or the plural, and spaced in any way: Air Pods."""
        words = [part for _, written in self._pairs for part in written.split()]
        starts = (place for place, first in enumerate(words) if first[0] == word[0])
        runs = (run for at in starts for run in accumulate(words[at : at + MAX_JOINED_WORDS]))
        wanted = _singulars(word)
        return any(not wanted.isdisjoint(_singulars(run)) for run in runs)

    def _has_part(self, word: str, written: str) -> bool:
        """Look inside compounds and codes, but never inside a number: K100 is not in K1000."""
        stem = min(_singulars(written), key=len)
        part = stem if len(stem) >= MIN_PART_LENGTH else written
        if len(part) < MIN_PART_LENGTH and part.isascii() and part.isalpha():
            return False
        # "Womens" is another choice than "mens", not a compound of it.
        choices = known_words().choices
        kind = choices.get(word, "")
        text = " ".join(form for other, form in self._pairs if choices.get(other) != kind)
        if part.isalpha():
            return part in text
        spaced_freely = " ?".join(map(re.escape, part))
        start, end = r"(?<!\d)" * part[0].isdigit(), r"(?!\d)" * part[-1].isdigit()
        return re.search(start + spaced_freely + end, text) is not None


@lru_cache(maxsize=1)  # a catalogue's row meets each of the queries in turn
def _get_offered_words(title: str, more_texts: tuple[str, ...]) -> _OfferedWords:
    return _OfferedWords(title, more_texts)


@lru_cache(maxsize=1024)
def _word_pairs(text: str) -> tuple[tuple[str, str], ...]:
    """Return each word in its standard spelling and as it is written."""
    title = parse_title(text)
    return tuple(pair for pair in zip(title.words, title.written, strict=True) if pair[0] != BREAK)


@lru_cache(maxsize=4096)
def _singulars(word: str) -> frozenset[str]:
    """Return the word and what its singular may be: hoodies is hoodie, batteries is battery."""
    forms = {word, _PLURAL_ENDING.sub("", word)}
    if word.endswith("es") and len(word) > MIN_PART_LENGTH:
        forms |= {word[:-1], re.sub("ies$", "y", word)}
    return frozenset(forms)
