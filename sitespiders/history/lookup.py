"""Finds the known offers that a crawl's readings may be, and has them recognised."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import fields
from datetime import datetime
from functools import partial
from operator import itemgetter
from typing import Any

from sqlalchemy import Column, Connection, select

from sitespiders.history.database import column_in, connect
from sitespiders.history.identity import (
    Candidates,
    KnownOffer,
    Lookups,
    Reading,
    Recogniser,
    describe,
    group_readings,
    make_identity,
    to_lookup,
)
from sitespiders.history.schema import aliases, finds, offers, query_key
from sitespiders.items import Offer
from sitespiders.urls import address_key

# A name, code or page that more offers share says nothing, and would be loaded for every batch.
MAX_SHARED = 1_000
MAX_LISTED = 50_000
_KNOWN_COLUMNS = [offers.c[spec.name] for spec in fields(KnownOffer) if spec.name != "aliases"]


class OfferFinder:
    """Finds the offers of one crawl in the store, batch by batch. It writes nothing."""

    def __init__(self, began: datetime) -> None:
        self._began = began
        self._recogniser = Recogniser()
        self._common: set[int] = set()

    def find(self, connection: Connection, seen: Iterable[Offer], is_last: bool) -> list[Reading]:
        """Return the readings, each with its known offer, which has no id if it is new.

        Until `is_last`, one that may be a changed offer gets none: a row that is still to come
        could prove to be that offer.
        """
        recogniser, candidates = self._recogniser, Candidates()
        readings = group_readings(seen)
        addresses = {to_lookup(reading.offer.site, reading.address) for reading in readings}
        _load(connection, candidates, offers.c.by_address, addresses)
        if any(reading.offer.aliases for reading in readings):
            _load_aliases(connection, candidates)
        changed = [
            reading for reading in readings if not recogniser.take_if_unchanged(reading, candidates)
        ]
        self._load_near(connection, candidates, changed)
        identities = _IdentityMaker(connection, changed)
        searches: defaultdict[object, list[Reading]] = defaultdict(list)
        for reading in changed:
            searches[reading.offer.site, reading.offer.query].append(reading)
        for search in searches.values():
            left = [
                reading
                for reading in search
                if not recogniser.take_if_unchanged(reading, candidates)
            ]
            unsure = {
                reading: None for reading in left if recogniser.has_candidates(reading, candidates)
            }
            if is_last and left:
                load = partial(self._load_listed, connection, candidates, left[0].offer)
                recogniser.take_rest(left, candidates, load)
            for reading in left:
                is_open = reading in unsure and (
                    not is_last or recogniser.needs_price(reading, candidates)
                )
                if not (reading.known or is_open):
                    known = KnownOffer.from_offer(identities.make(reading.offer), reading.offer)
                    recogniser.take(reading, known)
                    if len(searches) > 1:
                        candidates.add(reading, known)
        return readings

    def _load_listed(
        self, connection: Connection, candidates: Candidates, offer: Offer
    ) -> list[KnownOffer]:
        """Load what the offer's query found at its shop before this crawl, the latest first."""
        rows = connection.execute(
            select(offers.c.id, *_KNOWN_COLUMNS)
            .select_from(offers.join(finds))
            .where(finds.c.query == query_key(offer.query), finds.c.still_found)
            .where(offers.c.site == offer.site, offers.c.last_seen < self._began)
            .where(offers.c.vanished_at.is_(None), offers.c.by_address.is_not(None))
            .order_by(offers.c.last_seen.desc())
            .limit(MAX_LISTED)
        )
        return [candidates.by_id.setdefault(key, KnownOffer(*row)) for key, *row in rows]

    def _load_near(
        self, connection: Connection, candidates: Candidates, readings: Sequence[Reading]
    ) -> None:
        if not readings:
            return
        by_column = map(set, zip(*(reading.lookups for reading in readings), strict=True))
        wanted = dict(zip(Lookups._fields, by_column, strict=True))
        wanted["by_page"].update(key for reading in readings for key in reading.alias_lookups)
        for column in (*offers.c[Lookups._fields[1:]], aliases.c.by_page):
            keys = wanted[column.name] - self._common - {None}
            counts = _load(connection, candidates, column, keys)
            for key in (key for key, count in counts.items() if count > MAX_SHARED):
                self._common.add(key)
                del candidates.by_lookup[key]
        _load_aliases(connection, candidates)


def load_known_offers(url: str, identities: Sequence[str]) -> list[KnownOffer]:
    """Return those of these that the store has, without their aliases."""
    wanted = select(*_KNOWN_COLUMNS).where(column_in(offers.c.identity, identities))
    with connect(url) as connection:
        return [KnownOffer(*row) for row in connection.execute(wanted)]


def _load(
    connection: Connection, candidates: Candidates, column: Column[Any], keys: Iterable[int]
) -> Counter[int]:
    """Add the offers that have these lookups to the candidates. Returns how many each has."""
    source = offers if column.table is offers else offers.join(aliases)
    wanted = select(column, offers.c.id, *_KNOWN_COLUMNS).select_from(source)
    rows = connection.execute(wanted.where(column_in(column, keys))).all()
    for key, offer_id, *row in rows:
        if (known := candidates.by_id.get(offer_id)) is None:
            known = candidates.by_id[offer_id] = KnownOffer(*row)
            candidates.by_description[describe(known, address_key(known.url))].append(known)
        candidates.by_lookup[key].append(known)
    return Counter(map(itemgetter(0), rows))


def _load_aliases(connection: Connection, candidates: Candidates) -> None:
    lacking = (offer_id for offer_id, known in candidates.by_id.items() if not known.aliases)
    wanted = select(*aliases.c["offer_id", "address"]).where(column_in(aliases.c.offer_id, lacking))
    for offer_id, address in connection.execute(wanted):
        candidates.by_id[offer_id].aliases.append(address)


class _IdentityMaker:
    """Makes identities that no other offer has."""

    def __init__(self, connection: Connection, readings: Sequence[Reading]) -> None:
        self._connection = connection
        self._first = {id(reading.offer): make_identity(reading.offer) for reading in readings}
        self._used = self._find_used(list(self._first.values()))

    def make(self, offer: Offer) -> str:
        identity, attempt = self._first[id(offer)], 0
        while identity in self._used:
            attempt += 1
            identity = make_identity(offer, attempt)
            self._used |= self._find_used([identity])
        self._used.add(identity)
        return identity

    def _find_used(self, identities: Sequence[str]) -> set[str]:
        wanted = select(offers.c.identity).where(column_in(offers.c.identity, identities))
        return set(self._connection.scalars(wanted)) if identities else set()
