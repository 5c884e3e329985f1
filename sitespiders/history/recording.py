"""Writes a crawl's offers and prices, and marks the offers that have vanished.

Every call blocks, and may raise HistoryError.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal
from operator import attrgetter, itemgetter

from sqlalchemy import ColumnElement, Connection, bindparam, exists, func, select

from sitespiders.history.database import column_in, transaction, upsert
from sitespiders.history.evidence import CrawlEvidence
from sitespiders.history.identity import KnownOffer, Lookups, Reading
from sitespiders.history.lookup import OfferFinder
from sitespiders.history.price_history import PriceState, get_price_state, merge_spans
from sitespiders.history.schema import aliases, finds, offers, prices, query_key
from sitespiders.history.store import load_spans, searchable
from sitespiders.items import Offer
from sitespiders.outcomes import SiteOutcome

# A price that is less than this share of the last one, or the last one of it, is more often
# an instalment, a lost digit or a slip of the shop's than a true change.
PLAUSIBLE_SHARE = Decimal("0.4")
# A second reading confirms such a price if it is this near to it.
CONFIRMING_SHARE = Decimal("0.8")
# The most offers that wait for the end of a crawl to be recognised, which bounds the memory.
MAX_WAITING = 10_000

_DETAILS = ("site", "url", "shop", "brand", "seller", "condition", "mpn", "variant")
_KEPT = (
    *("identity", "name", "sku", "gtin", "price", "currency", "availability"),
    *("first_seen", "last_seen", "vanished_at", "held_price", "held_at"),
)
_details, _kept = attrgetter(*_DETAILS), attrgetter(*_KEPT)
_time = itemgetter(0)
_searched = attrgetter("name", "brand", "sku", "gtin", "mpn", "variant")

Sighting = tuple[datetime, Offer, Reading]
Observations = dict[datetime, PriceState]


@dataclass
class RecordingResult:
    """What became of some offers."""

    # With their identities: those that may set off an alert.
    sound: list[tuple[str, Offer]] = field(default_factory=list)
    # Those whose price waits for a later run to confirm it.
    held: list[tuple[str, Offer]] = field(default_factory=list)


class Recorder:
    """Records one crawl, in batches that may come in any order and repeat an offer."""

    def __init__(
        self,
        url: str,
        began: datetime,
        is_suspect: Callable[[Offer], bool] | None = None,
        partly_read: Collection[str] = (),
    ) -> None:
        """`is_suspect` tells an implausible price where an offer has no earlier one to go by.

        `partly_read` are the sites that are known to have more rows than the crawl got.
        """
        self.partly_read = partly_read
        self.url = url
        self.began = began
        self.is_suspect = is_suspect
        self._finder = OfferFinder(began)
        self._waiting: list[Offer] = []

    def add(self, seen: Sequence[Offer], is_last: bool = False) -> RecordingResult:
        """Write the offers. Those whose link or name has changed wait for the last batch."""
        batch = [offer for offer in seen if not offer.doubt]
        if is_last := is_last or len(self._waiting) >= MAX_WAITING:
            batch, self._waiting = [*self._waiting, *batch], []
        if not batch:
            return RecordingResult()
        with transaction(self.url) as connection:
            readings = self._finder.find(connection, batch, is_last)
            self._waiting += (
                sighting
                for reading in readings
                if not reading.known
                for sighting in reading.sightings
            )
            return self._write(connection, readings)

    def _write(self, connection: Connection, readings: list[Reading]) -> RecordingResult:
        now, recorded = datetime.now(UTC), RecordingResult()
        by_offer: defaultdict[KnownOffer, list[Sighting]] = defaultdict(list)
        for reading in readings:
            if reading.is_guess and reading.offer.site in self.partly_read:
                continue  # only a read that has the missing look-alikes can say which this is
            for offer in reading.sightings:
                # Rows that say nothing of price or stock, as in a meta search, begin no history.
                if (known := reading.known) and (known.id or offer.price or offer.availability):
                    at = offer.seen_at or now
                    by_offer[known].append(
                        (at if at.tzinfo is UTC else at.astimezone(UTC), offer, reading)
                    )
        same: list[tuple[object, ...]] = []
        changed: list[tuple[object, ...]] = []
        observed = {}
        # There, a row at a new price may be the look-alike of one on a page that we didn't get.
        with_twins = {reading.offer.site for reading in readings if reading.has_twin}
        unsure = with_twins.intersection(self.partly_read)
        for known, sightings in by_offer.items():
            sightings.sort(key=_time)
            observed[known] = self._observe(known, sightings, recorded, known.site in unsure)
            at, offer, reading = sightings[-1]
            if at == known.last_seen:
                words = searchable(" ".join(filter(None, _searched(offer))))
                row = (words, *_kept(known), *_details(offer))
                if reading.is_unchanged and known.id:
                    same.append(row)
                else:
                    changed.append((*row, *reading.get_lookups_of(known)))
        stored = [known.id for known in by_offer if known.id]
        names = ("search_text", *_KEPT, *_DETAILS)
        upsert(connection, offers, names, same, key=["identity"])
        upsert(connection, offers, (*names, *Lookups._fields), changed, key=["identity"])
        _load_ids(connection, [known for known in by_offer if not known.id])
        _write_prices(connection, observed, stored)
        _write_finds(connection, by_offer)
        _write_aliases(connection, readings)
        return recorded

    def _observe(
        self,
        known: KnownOffer,
        sightings: list[Sighting],
        recorded: RecordingResult,
        is_unsure: bool,
    ) -> Observations:
        """Bring a known offer up to date, and return what goes into its price history."""
        observations = {}
        for at, offer, _ in sightings:
            is_sound = self._is_sound(known, offer, at, is_unsure and not (offer.sku or offer.gtin))
            (recorded.sound if is_sound else recorded.held).append((known.identity, offer))
            if is_sound:
                observations[at] = get_price_state(offer)
            if known.last_seen is None or at >= known.last_seen:
                _update(known, offer, at, is_sound)
        return observations

    def _is_sound(self, known: KnownOffer, offer: Offer, at: datetime, is_unsure: bool) -> bool:
        if not offer.price:
            return True
        if known.price is None or known.currency != offer.currency:
            if not (self.is_suspect and self.is_suspect(offer)):
                return True
        elif offer.price == known.price or (
            not is_unsure and is_plausible(offer.price, known.price)
        ):
            return True
        if known.held_at is None:
            return at == known.last_seen  # the same page, read by a mended rule
        # Neither the same page from the cache nor another search of the same run confirms it.
        is_later_run = known.held_at < min(at, self.began)
        return is_later_run and _are_near(offer.price, known.held_price, CONFIRMING_SHARE)


def record_crawl(
    url: str,
    seen: Sequence[Offer],
    outcomes: Sequence[SiteOutcome],
    began: datetime,
    is_suspect: Callable[[Offer], bool] | None = None,
) -> RecordingResult:
    """Record a crawl that has ended, as the pipeline does while one runs."""
    partly_read = {outcome.site for outcome in outcomes if outcome.may_lack_offers}
    recorder, whole = Recorder(url, began, is_suspect, partly_read), RecordingResult()
    for start in range(0, len(seen), MAX_WAITING):
        end = start + MAX_WAITING
        part = recorder.add(seen[start:end], is_last=end >= len(seen))
        whole.sound += part.sound
        whole.held += part.held
    evidence = CrawlEvidence(began)
    evidence.note(seen)
    record_vanished(url, outcomes, evidence)
    return whole


def record_vanished(url: str, outcomes: Iterable[SiteOutcome], evidence: CrawlEvidence) -> None:
    """Mark the offers that a whole read of a query no longer found."""
    for outcome in outcomes:
        if queries := evidence.list_whole_queries(outcome):
            read_at = evidence.get_read_time(outcome)
            with transaction(url) as connection:
                for query in queries:
                    _mark_vanished(connection, outcome.site, query, read_at, evidence.began)


def is_plausible(price: Decimal, usual: Decimal) -> bool:
    return _are_near(price, usual, PLAUSIBLE_SHARE)


def _are_near(price: Decimal, other: Decimal | None, share: Decimal) -> bool:
    return other is not None and min(price, other) >= share * max(price, other)


def _update(known: KnownOffer, offer: Offer, at: datetime, is_sound: bool) -> None:
    known.first_seen, known.last_seen = known.first_seen or at, at
    if known.vanished_at and known.vanished_at <= at:
        known.vanished_at = None
    # What one page leaves out is still true, and still tells the offer tomorrow.
    known.name = offer.name or known.name
    known.sku, known.gtin = offer.sku or known.sku, offer.gtin or known.gtin
    if is_sound:
        known.availability = offer.availability
        if offer.price:
            known.price, known.currency = offer.price, offer.currency
            known.held_price = known.held_at = None
    elif offer.price and not _are_near(offer.price, known.held_price, CONFIRMING_SHARE):
        known.held_price, known.held_at = offer.price, at


def _load_ids(connection: Connection, new: list[KnownOffer]) -> None:
    wanted = column_in(offers.c.identity, [known.identity for known in new])
    ids = dict(connection.execute(select(offers.c.identity, offers.c.id).where(wanted)).all())
    for known in new:
        known.id = ids[known.identity]


def _write_prices(
    connection: Connection, observed: Mapping[KnownOffer, Observations], stored_ids: list[int]
) -> None:
    earliest = min((at for observations in observed.values() for at in observations), default=None)
    stored = load_spans(connection, stored_ids, since=earliest) if earliest else {}
    written, dropped = [], []
    for known, observations in observed.items():
        if known.id not in stored and len(observations) == 1:
            written += [(known.id, at, at, *terms) for at, terms in observations.items()]
            continue
        before = {span.first_seen: span for span in stored.get(known.id or 0, ())}
        for span in merge_spans(before.values(), observations):
            if before.pop(span.first_seen, None) != span:
                written.append((known.id, span.first_seen, span.last_seen, *span.terms))
        dropped += [{"key": known.id, "start": start} for start in before]
    if dropped:
        same = (prices.c.offer_id == bindparam("key"), prices.c.first_seen == bindparam("start"))
        connection.execute(prices.delete().where(*same), dropped)
    names = ("offer_id", "first_seen", "last_seen", *PriceState._fields)
    upsert(connection, prices, names, written)


def _write_finds(connection: Connection, by_offer: Mapping[KnownOffer, list[Sighting]]) -> None:
    rows = [
        (query_key(offer.query), known.id, True, None)
        for known, sightings in by_offer.items()
        for _, offer, _ in sightings
    ]
    names = ("query", "offer_id", "still_found", "missed_at")
    was_missed = "NOT finds.still_found OR finds.missed_at IS NOT NULL"
    upsert(connection, finds, names, rows, only_if=was_missed)


def _write_aliases(connection: Connection, readings: list[Reading]) -> None:
    rows = [
        (key, reading.known.id, address)
        for reading in readings
        if reading.offer.aliases and reading.known and reading.known.id
        for key, address in zip(reading.alias_lookups, reading.aliases, strict=True)
    ]
    upsert(connection, aliases, ("by_page", "offer_id", "address"), rows)


def _mark_vanished(
    connection: Connection, site: str, query: str, read_at: datetime, began: datetime
) -> None:
    """Mark the offers that a query no longer finds.

    Where most of a query's offers are missed at once, a later run must miss them too.
    """

    def of_offer(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
        return exists().where(offers.c.id == finds.c.offer_id, offers.c.site == site, *conditions)

    used_to_find = (finds.c.query == query_key(query)) & finds.c.still_found
    is_missed, is_first_miss = offers.c.last_seen < read_at, finds.c.missed_at.is_(None)
    listed, missed = connection.execute(
        select(func.count(), func.count().filter(is_missed))
        .select_from(finds.join(offers))
        .where(used_to_find, is_first_miss, offers.c.site == site, offers.c.vanished_at.is_(None))
    ).one()
    is_sure = finds.c.missed_at < min(read_at, began)
    if 2 * missed > listed:
        waiting = finds.update().where(used_to_find, is_first_miss, of_offer(is_missed))
        connection.execute(waiting.values(missed_at=read_at))
    else:
        is_sure |= is_first_miss
    connection.execute(
        offers.update()
        .where(offers.c.id.in_(select(finds.c.offer_id).where(used_to_find, is_sure)))
        .where(offers.c.site == site, is_missed, offers.c.vanished_at.is_(None))
        .values(vanished_at=read_at)
    )
    # Otherwise an offer that only another query still finds would vanish at every run.
    gone = finds.update().where(used_to_find, is_sure, of_offer(is_missed))
    connection.execute(gone.values(still_found=False))
