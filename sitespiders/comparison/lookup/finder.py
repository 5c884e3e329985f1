"""Tells, while a crawl runs, which of a shop's offers are for which lines of a list."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from sitespiders.comparison.lookup.queries import QueryKind, build_queries, choose_words
from sitespiders.comparison.matching import Overrides
from sitespiders.comparison.matching.conflicts import details_differ, find_any_conflict
from sitespiders.comparison.matching.titles import (
    FILLER,
    MEASURE,
    NAME,
    SPEC,
    WITH_DIGITS,
    Pair,
    Title,
    brand_words,
)
from sitespiders.comparison.price_list.lines import PriceListLine
from sitespiders.comparison.price_list.rivals import match_offers
from sitespiders.extraction.codes import code_key, gtin_key, is_full_code, mpn_key
from sitespiders.extraction.query_fit import MIN_PARTIAL_SHARE, fits_query, share_of_query
from sitespiders.extraction.title_facts import find_price_unit
from sitespiders.extraction.title_words import known_words
from sitespiders.items import Offer

# Of the other lines that may claim an offer, so many take part in its matching.
_MAX_NEIGHBOURS = 30

_PIECE_LENGTH = 4
# A line is filed under every word that at most so many lines have, and under its rarest.
_RARE = 3
# It is filed under its second rarest too, unless more lines than this have that.
_COMMON = 40


class Sighting(NamedTuple):
    """An offer, with the places in the list of the lines that it is for, or comes near."""

    offer: Offer
    near: list[int]
    # Nothing else that the shop may sell can be nearer to these.
    sure: list[int]


class LineFinder:
    """Knows a price list's lines, by their places in it."""

    # Does any of several products answer a line, so that all of its results must be read?
    takes_any_product = False

    def __init__(self, lines: Sequence[PriceListLine], overrides: Overrides | None = None) -> None:
        self.lines, self._overrides = lines, overrides
        self.queries = list(map(build_queries, lines))
        words = choose_words([queries.get(QueryKind.NAME, "") for queries in self.queries])
        for queries, word in zip(self.queries, words, strict=True):
            if word and word not in queries.values():
                queries[QueryKind.WORD] = word
        self.titles = [Title.parse(line.name or "", line.brand or "") for line in lines]
        self._index = LineIndex(lines, self.titles)

    def get_main_query(self, place: int) -> str | None:
        return next(iter(self.queries[place].values()), None)

    def examine(self, offer: Offer) -> Sighting:
        title = parse_offer(offer)
        near = [at for at in sorted(self._index.find(offer, title)) if self._is_near(at, offer)]
        return Sighting(offer, near, [place for place in near if self._is_sure(place, offer)])

    def match(self, places: Collection[int], seen: Sequence[Sighting]) -> dict[int, list[Offer]]:
        """Return the offers that the comparison will most likely give each of these lines."""
        found = _list_sure(places, seen)
        if seen and (unsure := [place for place in places if place not in found]):
            others = dict.fromkeys(at for sighting in seen for at in sighting.sure or sighting.near)
            rivals = [place for place in others if place not in unsure][:_MAX_NEIGHBOURS]
            lines = [self.lines[place] for place in (*unsure, *rivals)]
            matched = match_offers(lines, [sighting.offer for sighting in seen], self._overrides)
            found |= {at: offers for at, offers in zip(unsure, matched, strict=False) if offers}
        return found

    def may_be(self, place: int, row: Offer) -> bool:
        """Tell whether a row's own page may show it to be the line's product."""
        line, ours, theirs = self.lines[place], self.titles[place], parse_offer(row)
        if line.gtin and row.gtin and not row.variant and _have_one_gtin(line, row):
            return True
        return not find_any_conflict(ours, theirs)

    def _is_near(self, place: int, offer: Offer) -> bool:
        """Tell whether an offer has a line's code, its model or half of its words."""
        queries = self.queries[place]
        return (
            not list_codes(self.lines[place]).isdisjoint(list_codes(offer))
            or (
                QueryKind.NAME in queries
                and share_of_query(offer, queries[QueryKind.NAME]) >= MIN_PARTIAL_SHARE
            )
            or any(
                fits_query(offer, queries[way])
                for way in (QueryKind.MODEL, QueryKind.CODE)
                if way in queries
            )
        )

    def _is_sure(self, place: int, offer: Offer) -> bool:
        line = self.lines[place]
        if bool(offer.price_per) != bool(find_price_unit(line.name or "")):
            return False
        if line.gtin and offer.gtin:
            is_sure = _have_one_gtin(line, offer)
        else:
            is_sure = self._say_the_same(self.titles[place], parse_offer(offer))
            is_sure = is_sure and not _makers_differ(line, offer)
        if is_sure and self._overrides and self._overrides.different:
            return bool(match_offers([line], [offer], self._overrides)[0])
        return is_sure

    def _say_the_same(self, ours: Title, theirs: Title) -> bool:
        """Tell whether titles differ only in words that can't set two products apart."""
        if not (ours.words and theirs.words) or details_differ(ours, theirs):
            return False
        pair = Pair(ours, theirs)
        has_code = is_full_code(pair.code) and not self.takes_any_product
        kinds = known_words().product_kinds
        for side in pair.sides:
            harmless = {FILLER, NAME, SPEC} if has_code else {FILLER}
            if has_code and side.title is theirs:
                harmless.add(MEASURE)
            if any(side.title.kinds[w] not in harmless and w not in kinds for w in side.unshared):
                return False
        return not find_any_conflict(ours, theirs)


def parse_offer(offer: Offer) -> Title:
    return _parse_title(offer.full_name or "", offer.brand or "")


@lru_cache(maxsize=4096)
def _parse_title(name: str, brand: str) -> Title:
    return Title.parse(name, brand)


def _list_sure(places: Collection[int], seen: Iterable[Sighting]) -> dict[int, list[Offer]]:
    found: defaultdict[int, list[Offer]] = defaultdict(list)
    for sighting in seen:
        for place in sighting.sure:
            if place in places:
                found[place].append(sighting.offer)
    return dict(found)


def _have_one_gtin(line: PriceListLine, offer: Offer) -> bool:
    return gtin_key(line.gtin) == gtin_key(offer.gtin)


def _makers_differ(line: PriceListLine, offer: Offer) -> bool:
    """Look for another part number, or a title that doesn't name the line's brand."""
    ours, theirs = mpn_key(line.mpn), mpn_key(offer.mpn)
    title = parse_offer(offer)
    lacks_brand = any(
        not (title.spells(w) or w in title.brand) for w in brand_words(line.brand or "")[:1]
    )
    return lacks_brand or bool(ours and theirs and ours != theirs)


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
