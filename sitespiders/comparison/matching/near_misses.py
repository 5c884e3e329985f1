"""The offers that came nearest to matching one that found no partner, and what kept each away."""

from collections.abc import Sequence
from typing import NamedTuple

from sitespiders.comparison.matching.candidates import find_most_alike
from sitespiders.comparison.matching.conflicts import find_any_conflict
from sitespiders.comparison.matching.records import GTIN, PRICE_UNIT, Record, build_records
from sitespiders.items import Offer

# A title less alike than this is no near miss.
MIN_LIKENESS = 0.2
_KEY_CLASHES = {GTIN: "another GTIN", PRICE_UNIT: "priced by another unit"}


class NearMiss(NamedTuple):
    offer: Offer
    # Of the two titles, from 0 to 1.
    likeness: float
    # Such as "another capacity".
    reason: str


def find_near_misses(
    wanted: Sequence[Offer], offers: Sequence[Offer], limit: int = 3
) -> list[list[NearMiss]]:
    """List, for each of `wanted`, the nearest of `offers`: one for each title, nearest first."""
    everything = [*offers, *wanted]
    records = build_records(everything)
    record_at = {place: at for at, record in enumerate(records) for place in record.places}
    asked = [record_at[place] for place in range(len(offers), len(everything))]
    on_offer = [at for at, record in enumerate(records) if record.places[0] < len(offers)]
    nearest = find_most_alike([record.title for record in records], asked, on_offer, limit)
    return [
        [
            NearMiss(offers[records[at].places[0]], likeness, _explain(records[own], records[at]))
            for at, likeness in found
            if likeness >= MIN_LIKENESS
        ]
        for own, found in zip(asked, nearest, strict=True)
    ]


def _explain(one: Record, other: Record) -> str:
    for key, reason in _KEY_CLASHES.items():
        if key in one.keys and other.keys.get(key, one.keys[key]) != one.keys[key]:
            return reason
    return find_any_conflict(one.title, other.title) or "not alike enough, or as like another"
