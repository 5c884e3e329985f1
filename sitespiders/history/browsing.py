"""Lists recorded products a page at a time. Every call blocks, and may raise HistoryError."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Float, Select, cast, exists, func, select, true

from sitespiders.comparison.product_history import add_history
from sitespiders.comparison.products import Product, RankedOffer
from sitespiders.comparison.ranking import ComparisonOptions, rank
from sitespiders.comparison.trends import MAX_GAP, PricePoint, Trend
from sitespiders.history.database import column_in, connect, is_missing_file
from sitespiders.history.price_history import Span, StoredOffer, build_latest_trend
from sitespiders.history.schema import members, offers, prices
from sitespiders.history.store import build_query_conditions, fits_words, load_spans, select_offers
from sitespiders.items import SOLD_OUT, Offer

PAGE_SIZE = 20
# A page tests no more offers against the query, which is slow.
MAX_TESTED = 1_000

_DESCRIBED = tuple(
    name for name in StoredOffer._fields if name not in ("identity", "vanished_at", "product_id")
)


class View(StrEnum):
    FELL = "fell"
    BACK = "back"
    ALL = "all"


class Entry(NamedTuple):
    """A product, and the offer for which it is listed."""

    product: Product
    currency: str | None
    ranked: RankedOffer
    spans: list[Span]
    vanished_at: datetime | None

    def get_first_price(self, since: datetime) -> PricePoint:
        """Return the price that a period began with, and when it was last seen."""
        own = [span for span in self.spans if span.terms.currency == self.ranked.offer.currency]
        priced = [(x, x.terms.price) for x in own if x.terms.price]
        span, price = next((x for x in reversed(priced) if x[0].first_seen < since), priced[0])
        return PricePoint(span.last_seen, price)

    @property
    def back_at(self) -> datetime:
        """The first look after the last one that found it sold out."""
        out = max(span.first_seen for span in self.spans if span.terms.availability in SOLD_OUT)
        return min(span.first_seen for span in self.spans if span.first_seen > out)


class EntryPage(NamedTuple):
    entries: list[Entry]
    # The `start` of the next page, if there may be one.
    next_start: int | None


def load_page(
    url: str, view: View, query: str, since: datetime, start: int, options: ComparisonOptions
) -> EntryPage | None:
    """Load the products of a view's offers, from the `start`th. None if nothing is recorded."""
    if is_missing_file(url):
        return None
    with connect(url) as connection:
        if not connection.execute(select_offers().limit(1)).first():
            return None
        is_found, may_fit = build_query_conditions(connection, query)
        wanted = _select_view(view, since).where(may_fit | is_found)
        rows = connection.execute(wanted.offset(start).limit(MAX_TESTED + 1)).all()
        ids = [offer_id for offer_id, is_listed in rows if is_listed]
        described = select_offers().add_columns(is_found).where(column_in(offers.c.id, ids))
        if view is not View.ALL:
            described = described.where(_has_current_price())
        known = {
            row[0]: (StoredOffer._make(row[1:-1]), row[-1]) for row in connection.execute(described)
        }
        chosen: dict[str | int, tuple[int, StoredOffer]] = {}
        next_start = start + MAX_TESTED if ids[MAX_TESTED:] else None
        for place, offer_id in enumerate(ids[:MAX_TESTED], start):
            if offer_id not in known:
                continue
            offer, was_found = known[offer_id]
            key = offer.product_id or offer_id
            if key in chosen or not (was_found or fits_words(offer, query)):
                continue
            if len(chosen) == PAGE_SIZE:
                next_start = place
                break
            chosen[key] = offer_id, offer
        return EntryPage(_load_entries(connection, list(chosen.values()), options), next_start)


def _select_view(view: View, since: datetime) -> Select[Any, bool]:
    """Select offers' ids in order, and whether each is listed. Those that aren't come last."""
    recorded = select(offers.c.id).where(offers.c.price.is_not(None))
    if view is View.ALL:
        return recorded.add_columns(true()).order_by(offers.c.search_text, offers.c.id)
    present = recorded.where(offers.c.last_seen >= since, offers.c.vanished_at.is_(None))
    if view is View.FELL:
        share = cast(offers.c.price, Float) / _select_first_price(since)
        can_be_had = func.coalesce(offers.c.availability, "").not_in(sorted(SOLD_OUT))
        return present.add_columns(share < 1).where(can_be_had).order_by(share, offers.c.id)
    is_out = prices.c.availability.in_(sorted(SOLD_OUT))
    own = prices.c.offer_id == offers.c.id
    out_at = select(func.max(prices.c.first_seen)).where(own, is_out).correlate(offers)
    later = prices.alias("later")
    back_at = (
        select(func.min(later.c.first_seen))
        .where(later.c.offer_id == offers.c.id, later.c.first_seen > out_at.scalar_subquery())
        .scalar_subquery()
    )
    return (
        present.add_columns(back_at >= since)
        .where(offers.c.availability == "InStock")
        .where(offers.c.id.in_(select(prices.c.offer_id).where(is_out)))
        .order_by(back_at.desc(), offers.c.id)
    )


def _select_first_price(since: datetime) -> ColumnElement[Any]:
    """Select the amount of `Entry.get_first_price`."""
    amount = cast(prices.c.price, Float)
    own = select(amount).where(prices.c.offer_id == offers.c.id, amount > 0).limit(1)
    own = own.where(prices.c.currency.is_not_distinct_from(offers.c.currency))
    before = own.where(prices.c.first_seen < since).order_by(prices.c.first_seen.desc())
    first = own.order_by(prices.c.first_seen)
    return func.coalesce(before.scalar_subquery(), first.scalar_subquery(), type_=Float)


def _has_current_price() -> ColumnElement[bool]:
    """Match the offers whose last look gave a price, and not one that waits to be confirmed."""
    is_latest = (prices.c.offer_id == offers.c.id) & (prices.c.last_seen == offers.c.last_seen)
    return exists().where(is_latest, cast(prices.c.price, Float) > 0)


def _load_entries(
    connection: Connection, chosen: Sequence[tuple[int, StoredOffer]], options: ComparisonOptions
) -> list[Entry]:
    product_ids = [offer.product_id for _, offer in chosen if offer.product_id]
    placed = select(members.c.identity).where(column_in(members.c.product_id, product_ids))
    wanted = select_offers().where(offers.c.identity.in_(placed)).order_by(offers.c.id)
    families: defaultdict[str | None, dict[int, StoredOffer]] = defaultdict(dict)
    for row in connection.execute(wanted):
        families[row.product_id][row.id] = StoredOffer._make(row[1:])
    groups = [{offer_id: offer} | families[offer.product_id] for offer_id, offer in chosen]
    spans = load_spans(connection, [offer_id for group in groups for offer_id in group])
    entries = (_build_entry(group, spans, options) for group in groups)
    return list(filter(None, entries))


def _build_entry(
    group: dict[int, StoredOffer], spans: dict[int, list[Span]], options: ComparisonOptions
) -> Entry | None:
    """Make one product of these offers, of which the first is the listed one."""
    last = {key: x for key in group if (x := _build_last_offer(group[key], spans[key]))}
    listed_id, stored = next(iter(group.items()))
    if listed_id not in last:
        return None
    offer, _ = last[listed_id]
    options = replace(options, currency=options.currency or offer.currency)
    # The legend dates an absent offer's price, which must not pass for today's.
    recently = max(own.last_seen for _, own in last.values()) - MAX_GAP
    absent = [key for key in last if group[key].vanished_at or last[key][1].last_seen < recently]
    present = {id(x): (x, own) for key, (x, own) in last.items() if key not in absent}
    ranked = rank([x for x, _ in present.values()], options)
    for own in ranked:
        own.trend = present[id(own.offer)][1]
    name = offer.full_name or offer.url
    product = Product(id=stored.product_id or "", name=name, offers=ranked, reasons=[])
    add_history(product, [last[key] for key in absent], options)
    judged = [*ranked, *(own.ranked for own in product.history), *product.absent_without_rate]
    listed = next(own for own in judged if own.offer is offer)
    return Entry(product, options.currency, listed, spans[listed_id], stored.vanished_at)


def _build_last_offer(stored: StoredOffer, spans: Sequence[Span]) -> tuple[Offer, Trend] | None:
    """Return an offer as it was when it last had a price, and its trend."""
    if not (found := build_latest_trend(spans)):
        return None
    trend, currency = found
    offer = Offer(
        **{name: getattr(stored, name) for name in _DESCRIBED},
        price=trend.points[-1].price,
        currency=currency,
        availability=spans[-1].terms.availability,
        seen_at=trend.last_seen,
    )
    return offer, trend
