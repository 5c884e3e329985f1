"""Offers that say exactly the same about their product, which are compared only once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from sitespiders.comparison.matching.match_file import Overrides
from sitespiders.comparison.matching.titles import Title
from sitespiders.extraction.codes import clean_gtin, gtin_key, mpn_key
from sitespiders.extraction.quantities import quantity_of, quantity_of_unit
from sitespiders.items import Offer, offer_key
from sitespiders.vocabulary import fold

GTIN = "gtin"
FORBIDDEN = "different"
PRICE_UNIT = "price per"


@dataclass(slots=True, eq=False)
class Record:
    """The offers at `places`, which say exactly the same about their product."""

    title: Title
    # Records with different values under one key are different products.
    keys: dict[str, str]
    # The entries of the user's file that join this record to others.
    forced: tuple[int, ...]
    places: list[int] = field(default_factory=list)
    shops: frozenset[str] = frozenset()


def build_records(offers: Sequence[Offer], overrides: Overrides | None = None) -> list[Record]:
    """Collect identical offers into records, in an order independent of the offers' own."""
    keys, forced = _variant_keys(offers), defaultdict[int, tuple[int, ...]](tuple)
    if overrides:
        _apply(overrides.find_places(offers), keys, forced)
    units = list(map(get_price_unit, offers))
    for place, unit in enumerate(units) if any(units) else ():
        keys[place][PRICE_UNIT] = unit
    alike = defaultdict(list)
    for place, offer in enumerate(offers):
        own = keys.get(place, {})
        if offer.gtin and (gtin := clean_gtin(offer.gtin)):
            own[GTIN] = gtin_key(gtin)
        name = fold(offer.full_name or "")
        nameless = "" if any(map(str.isalnum, name)) else offer_key(offer)
        says = (name, fold(offer.brand or ""), mpn_key(offer.mpn), nameless)
        alike[*says, tuple(sorted(own.items())), forced.get(place, ())].append(place)
    return [
        Record(
            Title.parse(min(offers[place].full_name or "" for place in places), brand, mpn),
            dict(record_keys),
            entries,
            places,
            _shared(frozenset(offers[place].site for place in places)),
        )
        for (_, brand, mpn, _, record_keys, entries), places in sorted(alike.items())
    ]


@lru_cache(maxsize=1024)
def _shared(shops: frozenset[str]) -> frozenset[str]:
    """Return an equal set that other records hold already, which saves much memory."""
    return shops


def get_price_unit(offer: Offer) -> str:
    """Return the unit that the price is for, unless that is just what one piece holds."""
    unit = offer.price_per
    return unit if unit and quantity_of_unit(unit) != quantity_of(offer.full_name) else ""


def _variant_keys(offers: Sequence[Offer]) -> defaultdict[int, dict[str, str]]:
    """Give the variants on one page keys that keep them apart.

    One seller's SKUs on one page are its sizes or colours, even where they share a name.
    """
    pages = defaultdict(list)
    for place, offer in enumerate(offers):
        if offer.sku:
            pages[offer.url, offer.seller, offer.condition, offer.name].append(place)
    keys: defaultdict[int, dict[str, str]] = defaultdict(dict)
    for page, places in pages.items():
        for place in places if len(places) > 1 else ():
            keys[place][f"variant {page}"] = offers[place].sku or ""
    for place, offer in enumerate(offers):
        if offer.variant:
            # Variants often have an address each, which differs only in its query.
            keys[place][f"variant {offer.url.partition('?')[0]}"] = fold(offer.variant)
    return keys


def _apply(
    entries: dict[bool, list[list[set[int]]]],
    keys: defaultdict[int, dict[str, str]],
    forced: defaultdict[int, tuple[int, ...]],
) -> None:
    for number, entry in enumerate(entries[True]):
        for place in set[int]().union(*entry):
            forced[place] += (number,)
    for number, entry in enumerate(entries[False]):
        for rank, places in enumerate(entry):
            for place in places:
                keys[place][f"{FORBIDDEN} {number}"] = str(rank)
