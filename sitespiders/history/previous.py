"""Loads the offers as they were before a run, for a price list's "what changed"."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, func, select

from sitespiders.comparison.price_list.changes import PreviousOffers, find_sighting_times
from sitespiders.comparison.ranking import MAX_AGE
from sitespiders.history.database import column_in, connect, is_missing_file, split_into_chunks
from sitespiders.history.price_history import Span
from sitespiders.history.schema import finds, offers, query_key
from sitespiders.history.store import iter_known_offers, load_spans
from sitespiders.items import SOLD_OUT, Offer, offer_key
from sitespiders.outcomes import SiteOutcome, Status

# How long a shop that is asked and can't be read still counts as having what it had.
REMEMBERED_FOR = timedelta(days=30)
_STORED_FIELDS = (
    *("site", "shop", "name", "variant", "url"),
    *("brand", "seller", "condition", "sku", "gtin", "mpn"),
)


def load_past(
    url: str,
    seen: Sequence[Offer],
    outcomes: Sequence[SiteOutcome],
    queries: Collection[str],
    began: datetime | None = None,
) -> PreviousOffers:
    """Load what the run's offers were before it, and what else these queries used to find.

    The result is the same whether or not the run itself has been recorded yet. This blocks, and
    may raise HistoryError.
    """
    times = find_sighting_times(seen)
    began = began or min(times.values(), default=None)
    if began is None or is_missing_file(url):
        return PreviousOffers()
    with connect(url) as connection:
        found, present = {}, set()
        for offer_id, offer, spans in iter_known_offers(connection, seen):
            present.add(offer_id)
            key = offer_key(offer)
            if earlier := _as_it_was(offer, spans, times.get(key, began)):
                found[key] = earlier
        rows = [row for row in _load_found_by(connection, queries, began) if row.id not in present]
        absent = dict(_load_absent(connection, rows, _Run(seen, outcomes, began)))
    missed = (absent[row.id] for row in rows if row.id in absent and row.gone_at)
    return PreviousOffers(found, list(absent.values()), frozenset(map(offer_key, missed)))


class _Run:
    """What a run tells about the offers that it didn't find."""

    def __init__(
        self, seen: Sequence[Offer], outcomes: Sequence[SiteOutcome], began: datetime
    ) -> None:
        self.began = began
        self.sites = {outcome.site for outcome in outcomes}
        self.is_saved = any(outcome.status is Status.UNKNOWN for outcome in outcomes)
        self._starts = {
            outcome.site: outcome.cached_at for outcome in outcomes if outcome.cached_at
        }
        for offer in seen:
            if offer.seen_at:
                start = self._starts.get(offer.site, offer.seen_at)
                self._starts[offer.site] = min(start, offer.seen_at)

    def get_start(self, site: str) -> datetime:
        return self._starts.get(site, self.began)

    def concerns(self, row: Any) -> bool:
        """Tell whether the run should have found this offer, for all that was known before it."""
        if row.gone_at and row.gone_at < self.get_start(row.site):
            return False
        if self.is_saved:  # a shop that failed is simply not in the feed
            return bool(row.last_seen >= self.began - MAX_AGE)
        return row.site in self.sites


def _load_found_by(connection: Connection, queries: Collection[str], began: datetime) -> list[Any]:
    missed_at = func.min(finds.c.missed_at).filter(finds.c.missed_at > offers.c.last_seen)
    gone_at = func.coalesce(missed_at, offers.c.vanished_at)
    columns = offers.c["id", "last_seen", *_STORED_FIELDS]
    rows: dict[int, Any] = {}
    for chunk in split_into_chunks(sorted({query_key(query) for query in queries})):
        wanted = (
            select(*columns, gone_at.label("gone_at"))
            .select_from(finds.join(offers))
            .where(column_in(finds.c.query, chunk), offers.c.last_seen >= began - REMEMBERED_FOR)
            .group_by(offers.c.id)
        )
        rows |= {row.id: row for row in connection.execute(wanted)}
    return list(rows.values())


def _load_absent(
    connection: Connection, rows: Sequence[Any], run: _Run
) -> Iterator[tuple[int, Offer]]:
    for chunk in split_into_chunks(list(filter(run.concerns, rows))):
        spans = load_spans(connection, [row.id for row in chunk])
        for row in chunk:
            stored = {name: getattr(row, name) for name in _STORED_FIELDS}
            offer = Offer(**stored)
            if earlier := _as_it_was(offer, spans[row.id], run.get_start(row.site)):
                yield row.id, earlier


def _as_it_was(offer: Offer, spans: Sequence[Span], before: datetime) -> Offer | None:
    """Return the offer on its last terms before a time. A page with no price is no change."""
    for first_seen, last_seen, terms in reversed(spans):
        earlier = replace(offer, seen_at=min(last_seen, before), doubt=None, **terms._asdict())
        if first_seen < before and (earlier.price or earlier.availability in SOLD_OUT):
            if earlier.shipping is None:  # as in what an earlier release recorded
                earlier.shipping = offer.shipping
            return earlier
    return None
