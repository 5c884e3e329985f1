"""Which offers are for the same product. docs/matching.md describes the method."""

from collections.abc import Iterable

from sitespiders.comparison.matching.grouping import Group, group_offers
from sitespiders.comparison.matching.match_file import Overrides, load_overrides
from sitespiders.items import Offer

__all__ = [
    "Group",
    "Overrides",
    "group_offers",
    "load_overrides",
    "match",
]


def match(offers: Iterable[Offer]) -> list[list[Offer]]:
    """Group offers by product. Every offer is in exactly one group."""
    return [group.offers for group in group_offers(offers)]
