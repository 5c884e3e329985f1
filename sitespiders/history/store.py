"""Reads recorded offers and their prices. Every call blocks, and may raise HistoryError."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, and_, exists, false, func, or_, select

from sitespiders.comparison.trends import Trend
from sitespiders.extraction.query_fit import QueryJudge, fits_query
from sitespiders.extraction.siblings import list_models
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
from sitespiders.history.schema import (
    aliases,
    finds,
    make_storable,
    members,
    offers,
    prices,
    query_key,
)
from sitespiders.items import Offer, offer_key
from sitespiders.urls import address_key, is_web_url

# SQLite limits an expression's depth, and this many words have long since found their offer.
_MAX_WORDS = 50
_ROWS_AT_ONCE = 500
# `history` groups no more offers than this into products, which takes a few seconds.
MAX_GROUPED = 5_000


def load_trends(url: str, seen: Sequence[Offer]) -> dict[str, Trend]:
    """By `offer_key`, the trend of each offer that has recorded prices in its present currency."""
    if not seen or is_missing_file(url):
        return {}
    with connect(url) as connection:
        return {
            offer_key(offer): trend
            for _, offer, spans in iter_known_offers(connection, seen)
            if (trend := build_trend(spans, offer.currency))
        }


def iter_known_offers(
    connection: Connection, seen: Sequence[Offer]
) -> Iterator[tuple[int, Offer, list[Span]]]:
    """Yield those of a run's offers that the store has, each with its id there and its spans."""
    readings = OfferFinder(datetime.now(UTC)).find(connection, seen, is_last=True)
    known = [
        (reading.known.id, reading.offer)
        for reading in readings
        if reading.known and reading.known.id
    ]
    for chunk in split_into_chunks(known):
        spans = load_spans(connection, [offer_id for offer_id, _ in chunk])
        yield from ((offer_id, offer, spans[offer_id]) for offer_id, offer in chunk)


def load_price_histories(url: str, query: str = "", limit: int | None = None) -> list[PriceHistory]:
    """The offers that `query` names or has found, those that it names first."""
    if is_missing_file(url):
        return []
    with connect(url) as connection:
        found = _find_offers(connection, query, limit)
        histories = []
        for chunk in split_into_chunks(found):
            spans = load_spans(connection, [offer_id for offer_id, _ in chunk])
            histories += [PriceHistory.of(offer, spans[offer_id]) for offer_id, offer in chunk]
        return list(filter(None, histories))


def load_named_offers(url: str, query: str, limit: int) -> list[StoredOffer]:
    """The offers of `load_price_histories`, without their prices."""
    if is_missing_file(url):
        return []
    with connect(url) as connection:
        return [offer for _, offer in _find_offers(connection, query, limit)]


def _find_offers(
    connection: Connection, query: str, limit: int | None
) -> list[tuple[int, StoredOffer]]:
    order = (offers.c.search_text, offers.c.site, offers.c.id)
    listed = select_offers().order_by(*order)
    named = dict(islice(_find_named(connection, listed, query), limit))
    if query and len(named) != limit:
        named.update(_fetch_offers(connection, listed.where(_was_found_by(query))))
    return list(islice(named.items(), limit))


def load_changes(url: str, query: str, since: datetime) -> list[PriceChange]:
    """Drops, rises, vanished and new offers: in that order, and the largest moves first."""
    if is_missing_file(url):
        return []
    moved = exists().where(prices.c.offer_id == offers.c.id, prices.c.first_seen >= since)
    listed = select_offers().where(moved | (offers.c.vanished_at >= since))
    changes: list[PriceChange] = []
    with connect(url) as connection:
        # Testing a name against the query is slow, and needless for what the query has found.
        was_found = _was_found_by(query) if query else false()
        found = dict(_fetch_offers(connection, listed.where(was_found)))
        found.update(_find_named(connection, listed.where(~was_found), query))
        for chunk in split_into_chunks(sorted(found)):
            rows = connection.execute(
                select(*prices.c["offer_id", "first_seen", "currency", "price"])
                .where(column_in(prices.c.offer_id, chunk), prices.c.price.is_not(None))
                .where(_is_recent(since, with_price=True))
                .order_by(prices.c.offer_id, prices.c.first_seen)
            ).all()
            for offer_id, own in groupby(rows, itemgetter(0)):
                changes += iter_changes(found[offer_id], map(itemgetter(1, 2, 3), own), since)
    return sorted(changes, key=PriceChange.importance)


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
        wanted = wanted.where(_is_recent(since))
    spans = defaultdict(list)
    rows = connection.execute(wanted.order_by(prices.c.offer_id, prices.c.first_seen)).all()
    for offer_id, first_seen, last_seen, *terms in rows:
        spans[offer_id].append(Span(first_seen, last_seen, PriceState(*terms)))
    return spans


def searchable(text: str) -> str:
    """Text as it is searched, so that wh1000xm5 finds WH-1000XM5."""
    return text.casefold().replace("-", "")


def _is_recent(since: datetime, with_price: bool = False) -> ColumnElement[bool]:
    """Match each offer's spans from the last that began before `since`."""
    later = prices.alias()
    follows = exists().where(
        later.c.offer_id == prices.c.offer_id,
        later.c.first_seen > prices.c.first_seen,
        later.c.first_seen < since,
    )
    return ~(follows.where(later.c.price.is_not(None)) if with_price else follows)


def select_offers() -> Select[Any]:
    placed = offers.outerjoin(members, offers.c.identity == members.c.identity)
    columns = *offers.c["id", *StoredOffer._fields[:-1]], members.c.product_id
    return select(*columns).select_from(placed).where(offers.c.price.is_not(None))


def _fetch_offers(connection: Connection, wanted: Select[Any]) -> Iterator[tuple[int, StoredOffer]]:
    with connection.execute(wanted) as result:
        for rows in result.partitions(_ROWS_AT_ONCE):
            yield from [(row[0], StoredOffer._make(row[1:])) for row in rows]


def _was_found_by(query: str) -> ColumnElement[bool]:
    is_same = func.lower(finds.c.query) == func.lower(query_key(query))
    return offers.c.id.in_(select(finds.c.offer_id).where(is_same))


def _find_named(
    connection: Connection, listed: Select[Any], query: str
) -> Iterator[tuple[int, StoredOffer]]:
    """Yield the offers at an address, or that fit the words, which the database narrows down."""
    if product_id := _find_product(connection, query):
        return _fetch_offers(connection, listed.where(members.c.product_id == product_id))
    if is_web_url(query):
        return _fetch_offers(connection, listed.where(_at_address(connection, query)))
    found = _fetch_offers(connection, listed.where(_named(query)))
    fitting = (pair for pair in found if fits_words(pair[1], query)) if query else found
    return _with_siblings_last(list(fitting), query) if list_models(query) else fitting


def build_query_conditions(
    connection: Connection, query: str
) -> tuple[ColumnElement[bool], ColumnElement[bool]]:
    """Match the offers that a query surely means, and those that it means if they `fits_words`."""
    if not query:
        return offers.c.id.is_not(None), false()
    if product_id := _find_product(connection, query):
        own = select(members.c.identity).filter_by(product_id=product_id).correlate(None)
        return offers.c.identity.in_(own), false()
    if is_web_url(query):
        return _at_address(connection, query), false()
    recorded = connection.scalars(select(finds.c.query).distinct())
    asked = [text for text in recorded if text.lower() == query_key(query).lower()]
    was_found = exists().where(finds.c.query.in_(asked), finds.c.offer_id == offers.c.id)
    return was_found if asked else false(), _named(query)


def _with_siblings_last(
    found: list[tuple[int, StoredOffer]], query: str
) -> Iterator[tuple[int, StoredOffer]]:
    judge = QueryJudge(query, (offer for _, offer in found))
    return iter(sorted(found, key=lambda pair: judge.is_sibling(pair[1])))


def fits_words(offer: StoredOffer, query: str) -> bool:
    """Tell whether an offer fits the query, in which a word may also be its site."""
    words = [word for word in query.split() if word != offer.site]
    return not words or fits_query(offer, " ".join(words))


def _find_product(connection: Connection, product_id: str) -> str | None:
    """Return the id that a product has now, which after a merge is another."""
    founders = select(members.c.product_id).filter_by(founded=make_storable(product_id))
    found: str | None = connection.scalar(founders.limit(1))
    return found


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
    # A title may have the curly form of an apostrophe or an inch mark.
    query = (make_storable(query) or "").replace("'", " ").replace('"', " ")
    return and_(
        offers.c.id.is_not(None),
        *(
            or_(
                _has_text(searchable(word)),
                offers.c.site == word,
            )
            for word in query.split()[:_MAX_WORDS]
        ),
    )


def _has_text(word: str) -> ColumnElement[bool]:
    """Match the offers whose text holds the word. Turkish i, ı, İ and I are one letter here."""
    text: ColumnElement[str] = offers.c.search_text
    as_typed = text.contains(word, autoescape=True)
    if "i" not in word and "ı" not in word:
        return as_typed
    # Case folding leaves the dot of İ as a character of its own.
    for old, new in (("ı", "i"), ("\u0307", "")):
        text, word = func.replace(text, old, new, type_=text.type), word.replace(old, new)
    # Replacing is slow, so it comes second.
    return as_typed | text.contains(word, autoescape=True)
