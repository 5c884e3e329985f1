"""Keeps products from run to run. Every call blocks, and may raise HistoryError.

Only a comparison and `history` come here, so a plain crawl never waits for the matcher.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from operator import attrgetter
from secrets import token_hex
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, select

from sitespiders.comparison.matching import Group, Overrides, group_offers
from sitespiders.comparison.matching.corrections import OfferNamer
from sitespiders.comparison.matching.match_file import OfferReference
from sitespiders.comparison.trends import StoredProduct
from sitespiders.history.database import column_in, connect, is_missing_file, transaction, upsert
from sitespiders.history.likeness import NameLikeness, compare_names
from sitespiders.history.lookup import OfferFinder
from sitespiders.history.price_history import build_latest_trend
from sitespiders.history.regrouping import Family, Member, hand_down_ids, place_absent
from sitespiders.history.schema import finds, make_storable, members, offers, products, query_key
from sitespiders.history.store import load_spans
from sitespiders.items import Offer
from sitespiders.urls import address_key

# Of the earlier offers that share only a query or a GTIN with a run, so many are matched with it.
MAX_ABSENT_CANDIDATES = 1_000

_RECORDED = (
    *("site", "url", "shop", "name", "brand", "seller"),
    *("condition", "sku", "gtin", "mpn", "variant"),
)
_DESCRIBED = (*_RECORDED, "price_per", "query")
_PLACED = ("identity", "product_id", "founded", "is_forced")
_get_description, _get_place = attrgetter(*_DESCRIBED), attrgetter(*_PLACED)


def remember_products(
    url: str, groups: Sequence[Group], overrides: Overrides | None = None
) -> list[StoredProduct]:
    """Store a run's groups as products. Returns each one's ids, and its absent offers' prices."""
    with connect(url) as connection:
        present = _recognise(connection, [offer for group in groups for offer in group.offers])
        update = _Update(connection, groups, present, overrides)
        remembered = _build_stored_products(connection, update.current)
    update.write(url)
    return remembered


def update_products(url: str, identities: Collection[str], overrides: Overrides | None) -> None:
    """Group those of these recorded offers that have no product yet, or a wrong one."""
    with connect(url) as connection:
        placed = _load_members(connection, column_in(members.c.identity, identities))
        lacking = set(identities) - {member.identity for member in placed}
        described, homes = (
            [member.offer for member in placed],
            [member.product_id for member in placed],
        )
        disobeyed = overrides.find_disobeyed(described, homes) if overrides else ()
        wanted = _load_products(connection, {homes[place] for place in disobeyed})
        # As in a search, the offers that are still listed are grouped first.
        listed = {member.product_id for member in wanted if not member.has_vanished}
        wanted = [
            member for member in wanted if not (member.has_vanished and member.product_id in listed)
        ]
        wanted += _load_unplaced(connection, column_in(offers.c.identity, lacking))
        if not wanted:
            return
        groups = group_offers([member.offer for member in wanted], overrides)
        update = _Update(
            connection, groups, {id(member.offer): member for member in wanted}, overrides
        )
    update.write(url)


def name_product(url: str, product_id: str) -> OfferReference | None:
    """Name, for the match file, one of a product's offers."""
    if is_missing_file(url):
        return None
    with connect(url) as connection:
        current = select(members.c.product_id).where(members.c.founded == product_id)
        own = _load_members(connection, members.c.product_id.in_(current))
        urls = {member.offer.url for member in own}
        namer = OfferNamer(
            [member.offer for member in _load_members(connection, column_in(members.c.url, urls))]
        )
    # Of a merged product, an offer of the part that had this id.
    own.sort(key=lambda member: member.founded != product_id)
    return next(filter(None, (namer.name(member.offer) for member in own)), None)


class _Update:
    """What a run's groups change in the stored products. Making it only reads."""

    def __init__(
        self,
        connection: Connection,
        groups: Sequence[Group],
        present: dict[int, Member],
        overrides: Overrides | None,
    ) -> None:
        """`present` has the member for each of the groups' offers, by the offer's `id`."""
        self._now = datetime.now(UTC)
        self._stored: dict[str, tuple[object, ...]] = {}
        self.current = [Family([present[id(offer)] for offer in group.offers]) for group in groups]
        first_ids = {family: group.id for family, group in zip(self.current, groups, strict=True)}
        absent = self._load_absent(connection, list(present.values()), set(first_ids.values()))
        self._families = [*self.current, *place_absent(self.current, absent, overrides)]
        wanted = {member.founded for member in (*present.values(), *absent) if member.founded}
        known = select(products).where(column_in(products.c.id, wanted.union(first_ids.values())))
        self._created: dict[str, datetime] = dict(connection.execute(known).all())

        def make_id(family: Family) -> str:
            first = first_ids.get(family)
            return first if first and first not in self._created else token_hex(8)

        hand_down_ids(self._families, self._created.__getitem__, make_id)
        for family, group in zip(self.current, groups, strict=True):
            is_forced = group.is_forced or any(member.is_forced for member in family.absent)
            for member in family.members:
                member.is_forced = is_forced

    def _load_absent(
        self, connection: Connection, present: list[Member], first_ids: set[str]
    ) -> list[Member]:
        """Tell the present offers their products, and load the others that may belong to them."""
        identities = {member.identity for member in present}
        own = members.c.product_id.in_(
            select(members.c.product_id).where(column_in(members.c.identity, identities))
        )
        stored = _load_members(connection, own)
        is_new = not identities <= {member.identity for member in stored}
        candidates = _load_absent_candidates(connection, present, first_ids, is_new)
        known = {member.identity: member for member in (*candidates, *stored)}
        self._stored = {key: _as_row(member) for key, member in known.items() if member.product_id}
        earlier = [known.pop(member.identity, None) for member in present]
        unrecorded = defaultdict(list)
        for member in known.values():
            if not member.offer_id:
                unrecorded[_get_listing(member.offer)].append(member)
        for member, before in zip(present, earlier, strict=True):
            # The history recognises an offer under a new title, but only one that it has recorded.
            listed = [before] if before else unrecorded.get(_get_listing(member.offer), [])
            is_recognised = before and member.offer_id
            if is_recognised or (
                len(listed) == 1 and _has_same_goods(member.offer, listed[0].offer)
            ):
                before = listed.pop()
                member.product_id, member.founded = before.product_id, before.founded
                known.pop(before.identity, None)
        return list(known.values())

    def write(self, url: str) -> None:
        new = [
            (family.ids[0], self._now)
            for family in self._families
            if family.ids[0] not in self._created
        ]
        rows = {
            member.identity: _as_row(member)
            for family in self._families
            for member in family.members
        }
        changed = [row for identity, row in rows.items() if self._stored.get(identity) != row]
        replaced = self._stored.keys() - rows.keys()
        if not (changed or replaced):
            return
        with transaction(url) as connection:
            upsert(connection, products, ("id", "created_at"), new, only_if="FALSE")
            connection.execute(members.delete().where(column_in(members.c.identity, replaced)))
            names = (*_PLACED, *_DESCRIBED, "placed_at")
            upsert(connection, members, names, [(*row, self._now) for row in changed])


def _recognise(connection: Connection, seen: Sequence[Offer]) -> dict[int, Member]:
    """Return a member for each offer, by its `id`, with the identity that it has or would get."""
    found = {}
    for reading in OfferFinder(datetime.now(UTC)).find(connection, seen, is_last=True):
        assert reading.known
        for offer in reading.sightings:
            found[id(offer)] = Member(reading.known.identity, offer, reading.known.id)
    return found


def _get_listing(offer: Offer) -> tuple[str | None, ...]:
    return offer.site, address_key(offer.url), offer.seller, offer.condition, offer.variant


def _has_same_goods(offer: Offer, before: Offer) -> bool:
    return (
        offer.name == before.name or compare_names(before.name, offer.name) >= NameLikeness.EXTENDED
    )


def _as_row(member: Member) -> tuple[object, ...]:
    return *_get_place(member), *map(make_storable, _get_description(member.offer))


def _load_absent_candidates(
    connection: Connection, present: Sequence[Member], first_ids: set[str], is_new: bool
) -> list[Member]:
    """Load earlier offers of other products, or of none, that may prove to be the present ones'.

    Those of other products were compared before, unless a present offer `is_new`.
    """
    queries = {query_key(member.offer.query).lower() for member in present}
    gtins = {member.offer.gtin for member in present if member.offer.gtin}
    recorded = connection.scalars(select(finds.c.query).distinct())
    asked = [query for query in recorded if query.lower() in queries]
    was_found = offers.c.id.in_(select(finds.c.offer_id).where(column_in(finds.c.query, asked)))
    identities = [member.identity for member in present]
    is_near = was_found | column_in(offers.c.gtin, gtins)
    is_absent = ~column_in(offers.c.identity, identities)
    candidates = _load_unplaced(connection, is_near & is_absent, MAX_ABSENT_CANDIDATES)
    if not is_new:
        return candidates
    is_tied = column_in(members.c.gtin, gtins) | column_in(members.c.founded, first_ids)
    is_asked = func.lower(func.coalesce(members.c.query, "")).in_(
        sorted(queries)[:MAX_ABSENT_CANDIDATES]
    )
    nearest = (
        select(members.c.product_id)
        .where(is_tied | is_asked | members.c.query.in_(asked[:MAX_ABSENT_CANDIDATES]))
        .order_by(func.coalesce(is_tied, False).desc(), members.c.placed_at.desc())
        .limit(MAX_ABSENT_CANDIDATES + len(present))
    )
    return candidates + _load_products(connection, set(connection.scalars(nearest)))


def _load_products(connection: Connection, product_ids: Iterable[str | None]) -> list[Member]:
    return _load_members(connection, column_in(members.c.product_id, filter(None, product_ids)))


def _load_members(connection: Connection, condition: ColumnElement[bool]) -> list[Member]:
    """Load members, with what a crawl has recorded of them since they were placed."""
    is_newer = offers.c.last_seen > members.c.placed_at
    wanted = (
        select(members, offers.c.id, offers.c.vanished_at, is_newer.label("is_newer"))
        .add_columns(*(offers.c[name].label(f"new_{name}") for name in _RECORDED))
        .select_from(members.outerjoin(offers, offers.c.identity == members.c.identity))
        .where(condition)
        .order_by(members.c.identity)
    )
    found = []
    for row in connection.execute(wanted):
        offer = _build_offer(row, _DESCRIBED)
        if row.is_newer:
            offer = replace(offer, **{name: getattr(row, f"new_{name}") for name in _RECORDED})
        place = row.product_id, row.founded, row.is_forced
        found.append(
            Member(row.identity, offer, row.id, *place, has_vanished=bool(row.vanished_at))
        )
    return found


def _load_unplaced(
    connection: Connection, condition: ColumnElement[bool], limit: int | None = None
) -> list[Member]:
    """Load recorded offers that have no product, the latest seen first."""
    wanted = (
        select(*offers.c["id", "identity", *_RECORDED])
        .select_from(offers.outerjoin(members, offers.c.identity == members.c.identity))
        .where(condition, members.c.identity.is_(None), offers.c.price.is_not(None))
        .order_by(offers.c.last_seen.desc(), offers.c.id)
        .limit(limit)
    )
    rows = connection.execute(wanted).all()
    if not rows:
        return []
    theirs = column_in(finds.c.offer_id, [row.id for row in rows])
    asked = dict(connection.execute(select(finds.c.offer_id, finds.c.query).where(theirs)).all())
    return [
        Member(row.identity, replace(_build_offer(row, _RECORDED), query=asked.get(row.id)), row.id)
        for row in rows
    ]


def _build_offer(row: Any, names: Sequence[str]) -> Offer:
    return Offer(**{name: getattr(row, name) for name in names})


def _build_stored_products(
    connection: Connection, families: Sequence[Family]
) -> list[StoredProduct]:
    spans = load_spans(
        connection,
        [member.offer_id for family in families for member in family.absent if member.offer_id],
    )
    remembered = []
    for family in families:
        absent = []
        for member in family.absent:
            if found := build_latest_trend(spans.get(member.offer_id or 0, ())):
                trend, currency = found
                price, at = trend.points[-1].price, trend.last_seen
                last = replace(member.offer, price=price, currency=currency, seen_at=at)
                absent.append((last, trend))
        remembered.append(StoredProduct(family.ids[0], family.ids[1:], absent))
    return remembered
