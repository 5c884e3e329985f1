"""Reads and writes offers and their prices. Every call blocks, and may raise HistoryError."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import islice
from operator import attrgetter, itemgetter

from sqlalchemy import ColumnElement, Connection, and_, bindparam, exists, func, or_, select

from sitespiders.comparison.trends import Trend
from sitespiders.extraction.query_fit import fits_query
from sitespiders.history.database import (
    column_in,
    connect,
    is_missing_file,
    split_into_chunks,
    transaction,
    upsert,
)
from sitespiders.history.price_history import (
    PriceChange,
    PriceHistory,
    PriceState,
    Span,
    StoredOffer,
    build_trend,
    get_price_state,
    iter_changes,
    merge_spans,
)
from sitespiders.history.schema import finds, make_storable, offers, prices
from sitespiders.items import Offer, offer_key
from sitespiders.outcomes import SiteOutcome, Status
from sitespiders.urls import clean_url

# PostgreSQL's indexes take about 2,700 bytes a row.
_QUERY_KEY_LENGTH = 500
# SQLite limits an expression's depth, and this many words have long since found their offer.
_MAX_WORDS = 50
_UNREAD = (Status.FAILED, Status.TIMED_OUT, Status.BLOCKED)


def load_trends(url: str, seen: Iterable[Offer]) -> dict[str, Trend]:
    """By identity, the trend of each offer that has recorded prices in its present currency."""
    currencies = {offer_key(offer): offer.currency for offer in seen}
    return {
        key: trend
        for key, spans in load_spans_by_identity(url, list(currencies))
        if (trend := build_trend(spans, currencies[key]))
    }


def load_price_histories(url: str, query: str = "", limit: int | None = None) -> list[PriceHistory]:
    """The offers that `query` names or has found, those that it names first."""
    found = _search(url, query, limit=limit)
    return [history for offer, spans in found if (history := PriceHistory.of(offer, spans))]


def load_changes(url: str, query: str, since: datetime) -> list[PriceChange]:
    """Drops, rises, vanished and new offers: in that order, and the largest moves first."""
    moved = exists().where(prices.c.offer_id == offers.c.id, prices.c.first_seen >= since)
    found = _search(url, query, moved | (offers.c.vanished_at >= since))
    changes = (each for offer, spans in found for each in iter_changes(offer, spans))
    return sorted((each for each in changes if each.at >= since), key=PriceChange.importance)


def load_spans_by_identity(url: str, identities: Sequence[str]) -> Iterator[tuple[str, list[Span]]]:
    if not identities or is_missing_file(url):
        return
    with connect(url) as connection:
        for chunk in split_into_chunks(identities):
            keys = identities_by_id(connection, chunk)
            for offer_id, spans in load_spans(connection, list(keys)).items():
                yield keys[offer_id], spans


def drop_incomplete_offers(
    url: str, seen: Sequence[Offer], outcomes: Iterable[SiteOutcome]
) -> list[Offer]:
    """Without the rows that would pass for new offers only because their own page failed.

    Such a row lacks the SKU or the full name under which the store knows what is at its address.
    """
    pages = (page for outcome in outcomes for page in outcome.failed_pages)
    unread = {clean_url(page.url) for page in pages if page.status in _UNREAD}
    addresses = list(unread.intersection(offer.url for offer in seen))
    if not addresses or is_missing_file(url):
        return list(seen)
    known: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    with connect(url) as connection:
        for chunk in split_into_chunks(addresses):
            wanted = select(*offers.c["site", "url", "identity"]).where(offers.c.url.in_(chunk))
            for site, address, key in connection.execute(wanted):
                known[site, address].add(key)
    return [o for o in seen if offer_key(o) in known.get((o.site, o.url), [offer_key(o)])]


def identities_by_id(connection: Connection, identities: Sequence[str]) -> dict[int, str]:
    """Of those that the store has."""
    wanted = select(offers.c.id, offers.c.identity).where(column_in(offers.c.identity, identities))
    return dict(connection.execute(wanted).all())


def load_spans(
    connection: Connection, offer_ids: Sequence[int], since: datetime | None = None
) -> dict[int, list[Span]]:
    """Each offer's spans, oldest first; with `since`, from the last that began before then."""
    wanted = select(prices).where(column_in(prices.c.offer_id, offer_ids))
    if since is not None:
        later = prices.alias()
        follows = (later.c.offer_id == prices.c.offer_id, later.c.first_seen > prices.c.first_seen)
        wanted = wanted.where(~exists().where(*follows, later.c.first_seen < since))
    spans = defaultdict(list)
    rows = connection.execute(wanted.order_by(prices.c.offer_id, prices.c.first_seen)).all()
    for offer_id, first_seen, last_seen, *terms in rows:
        spans[offer_id].append(Span(first_seen, last_seen, PriceState(*terms)))
    return spans


def searchable(text: str) -> str:
    """Text as it is searched, so that wh1000xm5 finds WH-1000XM5."""
    return text.casefold().replace("-", "")


def query_key(query: str | None) -> str:
    return (make_storable(query) or "")[:_QUERY_KEY_LENGTH]


def _search(
    url: str, query: str, *conditions: ColumnElement[bool], limit: int | None = None
) -> Iterator[tuple[StoredOffer, list[Span]]]:
    if is_missing_file(url):
        return
    with connect(url) as connection:
        found = list(islice(_find_offers(connection, query, conditions), limit))
        for chunk in split_into_chunks(found):
            spans = load_spans(connection, [offer_id for offer_id, _ in chunk])
            yield from ((offer, spans[offer_id]) for offer_id, offer in chunk)


def _find_offers(
    connection: Connection, query: str, conditions: Sequence[ColumnElement[bool]]
) -> Iterator[tuple[int, StoredOffer]]:
    """Yield the offers that fit the query, then the others that shops have returned for it.

    The database narrows the offers down to those whose text holds the query's words.
    """
    listed = (
        select(*offers.c["id", *StoredOffer._fields])
        .where(*conditions)
        .order_by(offers.c.search_text, offers.c.site, offers.c.id)
    )
    fitting = set()
    with connection.execute(listed.where(_named(query))) as rows:
        for row in rows:
            if _fits(offer := StoredOffer._make(row[1:]), query):
                fitting.add(row.id)
                yield row.id, offer
    found_by = select(finds.c.offer_id).where(
        func.lower(finds.c.query) == func.lower(query_key(query))
    )
    for row in connection.execute(listed.where(offers.c.id.in_(found_by))).all():
        if row.id not in fitting:
            yield row.id, StoredOffer._make(row[1:])


def _fits(offer: StoredOffer, query: str) -> bool:
    words = [word for word in query.split() if word not in (offer.site, offer.url)]
    return not words or fits_query(offer, " ".join(words))


def _named(query: str) -> ColumnElement[bool]:
    query = (make_storable(query) or "").strip()
    if query.startswith(("http://", "https://")):
        return offers.c.url == query
    return and_(
        offers.c.id.is_not(None),
        *(
            or_(
                offers.c.search_text.contains(searchable(word), autoescape=True),
                offers.c.site == word,
            )
            for word in query.split()[:_MAX_WORDS]
        ),
    )


_DETAILS = ("site", "url", "shop", "name", "brand", "seller", "condition", "sku", "gtin", "mpn")
_details = attrgetter(*_DETAILS)
_searched = attrgetter("name", "brand", "sku", "gtin", "mpn")
_time = itemgetter(0)

Sightings = list[tuple[datetime, Offer]]


def record_offers(url: str, seen: Sequence[Offer]) -> None:
    """Store the offers, in any order and however often they come."""
    now = datetime.now(UTC)
    for chunk in split_into_chunks(seen):
        sightings: dict[str, Sightings] = defaultdict(list)
        for offer in chunk:
            sightings[offer_key(offer)].append(((offer.seen_at or now).astimezone(UTC), offer))
        with transaction(url) as connection:
            _record(connection, sightings)


def record_vanished(
    url: str, outcomes: Iterable[SiteOutcome], oldest_pages: Mapping[str, datetime]
) -> None:
    """Mark the offers that a whole read of a query no longer found.

    `oldest_pages` has each site's earliest `seen_at` in the crawl, cached pages included. All that
    the crawl found was seen then or later, so an offer last seen before then is on no page.
    """
    for outcome in outcomes:
        with transaction(url) as connection:
            for query in outcome.whole_queries:
                _mark_vanished(connection, outcome.site, query, oldest_pages[outcome.site])


def _record(connection: Connection, sightings: dict[str, Sightings]) -> None:
    _write_offers(connection, _with_history(connection, sightings))
    identities = identities_by_id(connection, list(sightings))
    by_id = {offer_id: sightings[key] for offer_id, key in sorted(identities.items())}
    earliest = min(at for each in sightings.values() for at, _ in each)
    _write_prices(connection, by_id, load_spans(connection, list(by_id), since=earliest))
    _write_finds(connection, by_id)
    back = column_in(offers.c.id, by_id), offers.c.vanished_at <= offers.c.last_seen
    connection.execute(offers.update().where(*back).values(vanished_at=None))


def _with_history(connection: Connection, sightings: dict[str, Sightings]) -> dict[str, Sightings]:
    """An offer's history begins with its first price: rows of a meta search never have one."""
    priced = {key for key, each in sightings.items() for _, offer in each if offer.price}
    known = identities_by_id(connection, list(sightings.keys() - priced))
    kept = priced.union(known.values())
    return {key: each for key, each in sightings.items() if key in kept}


def _write_offers(connection: Connection, sightings: dict[str, Sightings]) -> None:
    rows = []
    for key, each in sightings.items():
        at, offer = max(each, key=_time)
        words = " ".join(filter(None, _searched(offer)))
        rows.append((key, at, searchable(words), *_details(offer)))
    names = ("identity", "last_seen", "search_text", *_DETAILS)
    is_newer = "excluded.last_seen >= offers.last_seen"
    upsert(connection, offers, names, rows, key=["identity"], only_if=is_newer)


def _write_prices(
    connection: Connection, by_id: dict[int, Sightings], stored: Mapping[int, list[Span]]
) -> None:
    written, dropped = [], []
    for offer_id, sightings in by_id.items():
        before = {span.first_seen: span for span in stored.get(offer_id, ())}
        for span in merge_spans(
            before.values(), {at: get_price_state(offer) for at, offer in sightings}
        ):
            if before.pop(span.first_seen, None) != span:
                written.append((offer_id, span.first_seen, span.last_seen, *span.terms))
        for start in before:
            dropped.append({"key": offer_id, "start": start})
    if dropped:
        same = (prices.c.offer_id == bindparam("key"), prices.c.first_seen == bindparam("start"))
        connection.execute(prices.delete().where(*same), dropped)
    upsert(
        connection, prices, ("offer_id", "first_seen", "last_seen", *PriceState._fields), written
    )


def _write_finds(connection: Connection, by_id: dict[int, Sightings]) -> None:
    rows = [
        (query_key(offer.query), offer_id, True)
        for offer_id, sightings in by_id.items()
        for _, offer in sightings
    ]
    names = ("query", "offer_id", "still_found")
    upsert(connection, finds, names, rows, only_if="NOT finds.still_found")


def _mark_vanished(connection: Connection, site: str, query: str, read_at: datetime) -> None:
    used_to_find = (finds.c.query == query_key(query)) & finds.c.still_found
    missed = (offers.c.site == site) & (offers.c.last_seen < read_at)
    connection.execute(
        offers.update()
        .where(offers.c.id.in_(select(finds.c.offer_id).where(used_to_find)))
        .where(missed, offers.c.vanished_at.is_(None))
        .values(vanished_at=read_at)
    )
    # Otherwise an offer that only another query still finds would vanish at every run.
    connection.execute(
        finds.update()
        .where(used_to_find, exists().where(offers.c.id == finds.c.offer_id, missed))
        .values(still_found=False)
    )
