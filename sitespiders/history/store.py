"""Reading the store. Everything here blocks, and raises HistoryError."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, and_, exists, func, or_, select

from sitespiders.comparison.trends import Trend
from sitespiders.history.bulk import among, chunks
from sitespiders.history.database import is_absent, reading
from sitespiders.history.location import HistoryError
from sitespiders.history.schema import finds, offers, prices, storable
from sitespiders.history.spans import Span, Terms
from sitespiders.history.summaries import Change, PriceHistory, StoredOffer, changes_of, trend_of
from sitespiders.items import Offer, identity
from sitespiders.outcomes import SiteOutcome, Status
from sitespiders.urls import clean_url

__all__ = [
    "HistoryError",
    "changes_since",
    "identities_by_id",
    "less_stand_ins",
    "load_spans",
    "price_histories",
    "query_key",
    "searchable",
    "spans_by_identity",
    "trends",
]

# PostgreSQL's indexes take about 2,700 bytes a row.
_QUERY_KEY_LENGTH = 500
# SQLite limits an expression's depth, and this many words have long since found their offer.
_MAX_WORDS = 50
_UNREAD = (Status.FAILED, Status.TIMED_OUT, Status.BLOCKED)


def trends(url: str, seen: Iterable[Offer]) -> dict[str, Trend]:
    """By identity, the trend of each offer that has recorded prices in its present currency."""
    currencies = {identity(offer): offer.currency for offer in seen}
    return {
        key: trend
        for key, spans in spans_by_identity(url, list(currencies))
        if (trend := trend_of(spans, currencies[key]))
    }


def price_histories(url: str, query: str = "", limit: int | None = None) -> list[PriceHistory]:
    """The offers that `query` names or has found, those that it names first."""
    order = (_named(query).desc(), offers.c.search_text, offers.c.site, offers.c.id)
    found = _search(url, _matching(query).order_by(*order).limit(limit))
    return [history for offer, spans in found if (history := PriceHistory.of(offer, spans))]


def changes_since(url: str, query: str, since: datetime) -> list[Change]:
    """Drops, rises, vanished and new offers: in that order, and the largest moves first."""
    moved = exists().where(prices.c.offer_id == offers.c.id, prices.c.first_seen >= since)
    found = _search(url, _matching(query).where(moved | (offers.c.vanished_at >= since)))
    changes = (each for offer, spans in found for each in changes_of(offer, spans))
    return sorted((each for each in changes if each.at >= since), key=Change.importance)


def spans_by_identity(url: str, identities: Sequence[str]) -> Iterator[tuple[str, list[Span]]]:
    if not identities or is_absent(url):
        return
    with reading(url) as connection:
        for chunk in chunks(identities):
            keys = identities_by_id(connection, chunk)
            for offer_id, spans in load_spans(connection, list(keys)).items():
                yield keys[offer_id], spans


def less_stand_ins(url: str, seen: Sequence[Offer], outcomes: Iterable[SiteOutcome]) -> list[Offer]:
    """Without the rows that would pass for new offers only because their own page failed.

    Such a row lacks the SKU or the full name under which the store knows what is at its address.
    """
    pages = (page for outcome in outcomes for page in outcome.failed_pages)
    unread = {clean_url(page.url) for page in pages if page.status in _UNREAD}
    addresses = list(unread.intersection(offer.url for offer in seen))
    if not addresses or is_absent(url):
        return list(seen)
    known: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    with reading(url) as connection:
        for chunk in chunks(addresses):
            wanted = select(*offers.c["site", "url", "identity"]).where(offers.c.url.in_(chunk))
            for site, address, key in connection.execute(wanted):
                known[site, address].add(key)
    return [o for o in seen if (o.site, o.url) not in known or identity(o) in known[o.site, o.url]]


def identities_by_id(connection: Connection, identities: Sequence[str]) -> dict[int, str]:
    """Of those that the store has."""
    wanted = select(offers.c.id, offers.c.identity).where(among(offers.c.identity, identities))
    return dict(connection.execute(wanted).all())


def load_spans(
    connection: Connection, offer_ids: Sequence[int], since: datetime | None = None
) -> dict[int, list[Span]]:
    """Each offer's spans, oldest first; with `since`, from the last that began before then."""
    wanted = select(prices).where(among(prices.c.offer_id, offer_ids))
    if since is not None:
        later = prices.alias()
        follows = (later.c.offer_id == prices.c.offer_id, later.c.first_seen > prices.c.first_seen)
        wanted = wanted.where(~exists().where(*follows, later.c.first_seen < since))
    spans = defaultdict(list)
    rows = connection.execute(wanted.order_by(prices.c.offer_id, prices.c.first_seen)).all()
    for offer_id, first_seen, last_seen, *terms in rows:
        spans[offer_id].append(Span(first_seen, last_seen, Terms(*terms)))
    return spans


def searchable(text: str) -> str:
    """Text as it is searched, so that wh1000xm5 finds WH-1000XM5."""
    return text.casefold().replace("-", "")


def query_key(query: str | None) -> str:
    return (storable(query) or "")[:_QUERY_KEY_LENGTH]


def _search(url: str, wanted: Select[Any]) -> Iterator[tuple[StoredOffer, list[Span]]]:
    if is_absent(url):
        return
    with reading(url) as connection:
        for chunk in chunks(connection.execute(wanted).all()):
            spans = load_spans(connection, [row.id for row in chunk])
            yield from ((StoredOffer._make(row[1:]), spans[row.id]) for row in chunk)


def _matching(query: str) -> Select[Any]:
    found_by = func.lower(finds.c.query) == func.lower(query_key(query))
    return select(*offers.c["id", *StoredOffer._fields]).where(
        _named(query) | offers.c.id.in_(select(finds.c.offer_id).where(found_by))
    )


def _named(query: str) -> ColumnElement[bool]:
    query = (storable(query) or "").strip()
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
