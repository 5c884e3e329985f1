"""Decides which product each remembered offer belongs to now, and which id each product keeps.

Prices are stored by offer, so an offer that changes its product takes its prices along.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from sitespiders.comparison.matching import Overrides, are_ruled_out, group_offers
from sitespiders.items import Offer


@dataclass(eq=False, slots=True)
class Member:
    """An offer of this run or an earlier one, and its place among the stored products."""

    identity: str
    offer: Offer
    # Its row in `offers`. An offer that was only ever read from a feed has none.
    offer_id: int | None = None
    product_id: str | None = None
    # The id that was first given to a group with this offer. An id follows its founders.
    founded: str | None = None
    # Did the match file hold its product together?
    is_forced: bool = False
    has_vanished: bool = False


@dataclass(eq=False)
class Family:
    """The members of one product: those that this run found, and those that it didn't."""

    present: list[Member] = field(default_factory=list)
    absent: list[Member] = field(default_factory=list)
    # Its own first, then those of the products that it took in.
    ids: list[str] = field(default_factory=list)

    @property
    def members(self) -> list[Member]:
        return [*self.present, *self.absent]


def place_absent(
    families: Sequence[Family], absent: Sequence[Member], overrides: Overrides | None
) -> list[Family]:
    """Add absent offers to the families that they belong to, and return the rest's families.

    The run's own groups stand. The absent are matched with them anew, so that a correction, or a
    title that now tells two products apart, reaches the offers that are gone.
    """
    if not absent:
        return []
    # A family of known offers, with none absent, has met every known offer before.
    concerned = {None, *(member.product_id for member in absent)}
    has_unplaced = any(member.product_id is None for member in absent)
    homes = {
        member: family
        for family in families
        if has_unplaced or any(own.product_id in concerned for own in family.present)
        for member in family.present
    }
    members = {id(member.offer): member for member in (*homes, *absent)}
    loose: list[list[Member]] = []
    for group in group_offers([member.offer for member in members.values()], overrides):
        matched = [members[id(offer)] for offer in group.offers]
        if not (gone := [member for member in matched if member not in homes]):
            continue
        for member in gone if group.is_forced else ():
            member.is_forced = True
        votes = Counter(homes[member] for member in matched if member in homes)
        home = max(votes, key=votes.__getitem__, default=None)
        if home and (votes[home] == len(home.present) or _may_join(gone, home, overrides)):
            home.absent += gone
        else:
            loose.append(gone)
    return _place_loose(loose, families, overrides)


def _place_loose(
    loose: list[list[Member]], families: Sequence[Family], overrides: Overrides | None
) -> list[Family]:
    """Leave what matched no present offer in its product, unless something speaks against that.

    The matcher may merely miss the offers that once vouched for it.
    """
    heirs: defaultdict[str | None, set[Family]] = defaultdict(set)
    for family in families:
        for member in family.members:
            heirs[member.product_id].add(family)
    others = []
    for gone in sorted(loose, key=len, reverse=True):
        former = {member.product_id for member in gone} - {None}
        options = {family for product_id in former for family in heirs[product_id]}
        is_plain = len(options) == 1 and not any(member.is_forced for member in gone)
        if is_plain and _may_join(gone, home := options.pop(), overrides):
            home.absent += gone
        else:
            others.append(home := Family(absent=gone))
        for product_id in former:
            heirs[product_id].add(home)
    return others


def _may_join(gone: Iterable[Member], family: Family, overrides: Overrides | None) -> bool:
    ours, theirs = ([member.offer for member in side] for side in (gone, family.members))
    return not are_ruled_out(ours, theirs, overrides)


def hand_down_ids(
    families: Sequence[Family],
    get_creation: Callable[[str], datetime],
    make_id: Callable[[Family], str],
) -> None:
    """Give each family its ids, and each member its product.

    An id goes to the family with most of its founders, then with most of its last members. So a
    product that is split keeps it in its larger part, and a merge that is undone gives both back.
    """
    claims: defaultdict[str, Counter[Family]] = defaultdict(Counter)
    for family in families:
        for member in family.members:
            if member.founded:
                claims[member.founded][family] += 1
    for product_id, founders in claims.items():
        max(founders, key=lambda x: _weigh_claim(x, product_id, founders)).ids.append(product_id)
    for family in families:
        members = family.members
        sizes = Counter(member.product_id for member in members)
        family.ids.sort(key=lambda own: (get_creation(own), -sizes[own], own))
        if is_new := not family.ids:
            family.ids.append(make_id(family))
        for member in members:
            member.product_id = family.ids[0]
            if is_new or member.founded not in family.ids:
                member.founded = family.ids[0] if is_new else None


def _weigh_claim(family: Family, product_id: str, founders: Counter[Family]) -> tuple[int, ...]:
    kept = sum(member.product_id == product_id for member in family.members)
    return founders[family], kept, len(family.present)
