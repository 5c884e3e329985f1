"""Which offers are for the same product. docs/contributing.md describes the method."""

from collections.abc import Iterable

from sitespiders.comparison.matching.grouping import (
    Evidence,
    Group,
    NearMiss,
    are_ruled_out,
    find_near_misses,
    group_offers,
)
from sitespiders.comparison.matching.match_file import Overrides, load_overrides
from sitespiders.items import Offer

__all__ = [
    "Evidence",
    "Group",
    "NearMiss",
    "Overrides",
    "are_ruled_out",
    "find_near_misses",
    "group_offers",
    "load_overrides",
    "match",
]


def match(offers: Iterable[Offer]) -> list[list[Offer]]:
    """Group offers by product. Every offer is in exactly one group."""
    return [group.offers for group in group_offers(offers)]
