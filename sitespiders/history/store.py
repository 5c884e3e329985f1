"""Reads recorded offers and their prices. Every call blocks, and may raise HistoryError."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import islice

from sqlalchemy import ColumnElement, Connection, and_, exists, func, or_, select

from sitespiders.comparison.trends import Trend
from sitespiders.extraction.query_fit import fits_query
from sitespiders.history.database import (
    column_in,
    connect,
    is_missing_file,
    split_into_chunks,
)
from sitespiders.history.identity import to_lookup
from sitespiders.history.lookup import OfferFinder
from sitespiders.history.price_history import (
    PriceChange,
    PriceHistory,
    PriceState,
    Span,
    StoredOffer,
    build_trend,
    iter_changes,
)
from sitespiders.history.schema import aliases, finds, make_storable, offers, prices
from sitespiders.items import Offer, offer_key
from sitespiders.urls import address_key, is_web_url

# PostgreSQL's indexes take about 2,700 bytes a row.
_QUERY_KEY_LENGTH = 500
# SQLite limits an expression's depth, and this many words have long since found their offer.
_MAX_WORDS = 50


def load_trends(url: str, seen: Sequence[Offer]) -> dict[str, Trend]:
    """By `offer_key`, the trend of each offer that has recorded prices in its present currency."""
    if not seen or is_missing_file(url):
        return {}
    with connect(url) as connection:
        readings = OfferFinder().find(connection, seen, is_last=True)
        known = [(x.known.id, x.offer) for x in readings if x.known and x.known.id]
        trends = {}
        for chunk in split_into_chunks(known):
            spans = load_spans(connection, [offer_id for offer_id, _ in chunk])
            for offer_id, offer in chunk:
                if trend := build_trend(spans[offer_id], offer.currency):
                    trends[offer_key(offer)] = trend
        return trends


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
            wanted = select(offers.c.id, offers.c.identity).where(
                column_in(offers.c.identity, chunk)
            )
            keys = dict(connection.execute(wanted).all())
            for offer_id, spans in load_spans(connection, list(keys)).items():
                yield keys[offer_id], spans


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
        .where(offers.c.price.is_not(None), *conditions)
        .order_by(offers.c.search_text, offers.c.site, offers.c.id)
    )
    fitting = set()
    with connection.execute(
        listed.where(_at_address(connection, query) if is_web_url(query) else _named(query))
    ) as rows:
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
    words = [word for word in query.split() if word != offer.site]
    return not words or is_web_url(query) or fits_query(offer, " ".join(words))


def _at_address(connection: Connection, url: str) -> ColumnElement[bool]:
    """Match the offers whose link is this one, whatever a search added to it, or once was."""
    address, sites = address_key(url), connection.scalars(select(offers.c.site).distinct()).all()
    keys = [to_lookup(site, address) for site in sites]
    linked = connection.execute(
        select(offers.c.id, offers.c.url).where(offers.c.by_address.in_(keys))
    )
    return or_(
        offers.c.url == make_storable(url),
        offers.c.id.in_([offer_id for offer_id, link in linked if address_key(link) == address]),
        offers.c.id.in_(select(aliases.c.offer_id).filter_by(address=make_storable(address))),
    )


def _named(query: str) -> ColumnElement[bool]:
    query = (make_storable(query) or "").strip()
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
