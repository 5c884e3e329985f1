"""Stores each condition's state between runs, and the alerts that have yet to be sent."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Connection, Float, Row, Update, select

from sitespiders.history.alerts.watch_list import AlertState, Condition
from sitespiders.history.database import connect, transaction, upsert
from sitespiders.history.price_history import PriceState, get_price_state
from sitespiders.history.schema import alerts, subscriptions
from sitespiders.items import Offer

# How long a run that was killed while sending keeps the others from its alerts.
CLAIM = timedelta(minutes=10)
_WRITTEN = ("subscription", "identity", "seen_at", "unsent", *AlertState._fields)


class Alert(NamedTuple):
    subscription: str
    identity: str
    text: str


def observe(
    url: str,
    subscription: str,
    condition: Condition,
    offers: Sequence[tuple[str, Offer]],
    earlier: Mapping[str, PriceState],
    word: Callable[[Offer, str], str],
) -> None:
    """Judge the offers, and store the alerts as unsent in the same transaction.

    Each offer comes with its identity. `earlier` has the terms to start from, by identity,
    for offers new to this subscription.
    """
    now = datetime.now(UTC)
    with transaction(url) as connection:
        stored = _rows(connection, subscription)
        rows = []
        for key, offer in offers:
            at = offer.seen_at or now
            row = stored.get(key)
            if row and at < row.seen_at:  # An overlapping run has seen it since.
                continue
            memory = _remembered(row) if row else _first_memory(condition, earlier.get(key))
            memory, news = condition.judge(memory, get_price_state(offer))
            unsent = word(offer, news) if news else row and row.unsent
            # Even with nothing to remember, the row says which goods a watched page showed.
            rows.append((subscription, key, at, unsent, *(memory or AlertState(False))))
        upsert(connection, alerts, _WRITTEN, rows)


def update(
    url: str,
    subscription: str,
    judges: Mapping[str, Callable[[AlertState | None], tuple[AlertState, str | None]]],
    at: datetime,
) -> None:
    """Do as `observe` for what is no offer: each identity's judge gives its state and its alert."""
    with transaction(url) as connection:
        stored = _rows(connection, subscription)
        rows = []
        for key, judge in judges.items():
            if not (row := stored.get(key)) or row.seen_at <= at:
                memory, alert = judge(_remembered(row) if row else None)
                rows.append((subscription, key, at, alert or (row and row.unsent), *memory))
        upsert(connection, alerts, _WRITTEN, rows)


def list_identities(url: str, keys: Sequence[str]) -> list[str]:
    """Return the offers that these subscriptions have judged."""
    wanted = select(alerts.c.identity).where(alerts.c.subscription.in_(keys))
    with connect(url) as connection:
        return list(connection.scalars(wanted.distinct()))


def keep_currency(url: str, keys: Sequence[str], proposed: str | None) -> str | None:
    """Return the currency that these subscriptions have, or else give them the proposed one."""
    wanted = select(subscriptions.c.currency).where(subscriptions.c.subscription.in_(keys))
    with transaction(url) as connection:
        if currency := connection.scalar(wanted) or proposed:
            rows = [(key, currency) for key in keys]
            upsert(connection, subscriptions, ("subscription", "currency"), rows)
        return currency


@contextmanager
def claimed(
    url: str, keys: Sequence[str], how_many: Callable[[list[str]], int]
) -> Iterator[list[Alert]]:
    """The first unsent alerts, kept from other runs. They count as sent unless the block raises."""
    taken = _claim(url, keys, how_many)
    sent = False
    try:
        yield taken
        sent = True
    finally:
        if taken:
            _release(url, taken, sent)


def _claim(url: str, keys: Sequence[str], how_many: Callable[[list[str]], int]) -> list[Alert]:
    now = datetime.now(UTC)
    waiting = (
        select(alerts.c.subscription, alerts.c.identity, alerts.c.unsent)
        .where(alerts.c.subscription.in_(keys), alerts.c.unsent.is_not(None))
        .where(alerts.c.claimed_until.is_(None) | (alerts.c.claimed_until < now))
        .order_by(alerts.c.price.cast(Float).nulls_last(), alerts.c.identity)
    )
    with transaction(url) as connection:
        found = [Alert(*row) for row in connection.execute(waiting)]
        taken = found[: how_many([alert.text for alert in found])]
        for alert in taken:
            connection.execute(_update(alert).values(claimed_until=now + CLAIM))
    return taken


def _release(url: str, taken: list[Alert], sent: bool) -> None:
    with transaction(url) as connection:
        for alert in taken:
            connection.execute(_update(alert).values(claimed_until=None))
            if sent:
                # Newer news, stored while this was being sent, stays unsent.
                same = alerts.c.unsent == alert.text
                connection.execute(_update(alert).where(same).values(unsent=None))


def _update(alert: Alert) -> Update:
    return alerts.update().filter_by(subscription=alert.subscription, identity=alert.identity)


def _rows(connection: Connection, subscription: str) -> dict[str, Row[Any]]:
    rows = connection.execute(select(alerts).filter_by(subscription=subscription))
    return {row.identity: row for row in rows}


def _remembered(row: Row[Any]) -> AlertState:
    return AlertState(row.armed, row.price, row.currency)


def _first_memory(condition: Condition, terms: PriceState | None) -> AlertState | None:
    """Only a memory that is still armed: nobody was told what the earlier terms would have said."""
    memory = condition.judge(None, terms)[0] if terms else None
    return memory if memory and memory.armed else None
