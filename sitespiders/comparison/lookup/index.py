"""Finds the few lines of a long list that an offer may be for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from sitespiders.comparison.matching.titles import NAME, WITH_DIGITS, Title
from sitespiders.comparison.price_list.lines import PriceListLine
from sitespiders.extraction.codes import code_key, mpn_key
from sitespiders.items import Offer

_PIECE_LENGTH = 4
# A line is filed under every word that at most so many lines have, and under its rarest.
_RARE = 3
# It is filed under its second rarest too, unless more lines than this have that.
_COMMON = 40


class LineIndex:
    """Files lines under their codes and rare words.

    A word counts by its rarest four letters, so that plurals, compounds and spacing don't hide it.
    """

    def __init__(self, lines: Sequence[PriceListLine], titles: Sequence[Title]) -> None:
        words = [list(map(_cut_word, _list_naming_words(title))) for title in titles]
        uses = Counter(piece for own in words for piece in set().union(*own))
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        for place, (line, own) in enumerate(zip(lines, words, strict=True)):
            rarest = {min((uses[piece], piece) for piece in pieces) for pieces in own}
            keys = {
                piece
                for rank, (count, piece) in enumerate(sorted(rarest))
                if not rank or count <= (_COMMON if rank == 1 else _RARE)
            }
            for key in keys | list_codes(line):
                self._places[key].append(place)

    def find(self, offer: Offer, title: Title) -> set[int]:
        """Return the places of the lines that share a code or a rare word with the offer."""
        words = [*title.kinds, *title.brand, *(offer.search_words or "").casefold().split()]
        singulars = (word.removesuffix("s") for word in words)
        keys = {*words, *singulars, *_cut([*words, title.joined]), *list_codes(offer)}
        return {place for key in keys & self._places.keys() for place in self._places[key]}


def list_codes(thing: Offer | PriceListLine) -> set[str]:
    codes = code_key(thing.gtin), mpn_key(thing.mpn), code_key(thing.sku)
    return {code.lstrip("0") for code in codes} - {""}


def _list_naming_words(title: Title) -> list[str]:
    naming = [word for word, kind in title.kinds.items() if kind == NAME or kind in WITH_DIGITS]
    return naming or list(title.kinds)


def _cut_word(word: str) -> set[str]:
    stem = word if len(word) <= _PIECE_LENGTH else word.removesuffix("s")
    return set(_cut([stem])) or {word}


def _cut(texts: Iterable[str]) -> Iterator[str]:
    for text in texts:
        yield from (text[at : at + _PIECE_LENGTH] for at in range(len(text) - _PIECE_LENGTH + 1))
