"""Stores each condition's state between runs, and the alerts that have yet to be sent."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Float, Update, select

from sitespiders.history.alerts.conditions import AlertState
from sitespiders.history.database import column_in, connect, transaction, upsert
from sitespiders.history.schema import alerts, subscriptions

# How long a run that was killed while sending keeps the others from its alerts.
CLAIM = timedelta(minutes=10)
_STORED = ("identity", "seen_at", "unsent", *AlertState._fields)


class Alert(NamedTuple):
    subscription: str
    identity: str
    text: str


class Entry(NamedTuple):
    seen_at: datetime
    unsent: str | None
    state: AlertState


class Memory:
    """What one subscription remembers, by the identity of an offer or of whatever it judges."""

    def __init__(self, entries: dict[str, Entry]) -> None:
        self.entries = entries

    def get(self, key: str) -> AlertState | None:
        return self.entries[key].state if key in self.entries else None

    def is_newer(self, key: str, at: datetime) -> bool:
        """Tell whether an overlapping run has seen it since."""
        return key in self.entries and self.entries[key].seen_at > at

    def put(self, key: str, at: datetime, state: AlertState, alert: str | None = None) -> None:
        """Store a state. An alert replaces an unsent one."""
        unsent = self.entries[key].unsent if key in self.entries else None
        self.entries[key] = Entry(at, alert or unsent, state)

    def forget(self, key: str) -> None:
        self.entries.pop(key, None)


@contextmanager
def open_memory(url: str, subscription: str) -> Iterator[Memory]:
    """Yield a subscription's memory, and store its states and alerts in one transaction."""
    is_own = alerts.c.subscription == subscription
    with transaction(url) as connection:
        found = connection.execute(select(*alerts.c[_STORED]).where(is_own))
        stored = {key: Entry(at, unsent, AlertState(*state)) for key, at, unsent, *state in found}
        memory = Memory(dict(stored))
        yield memory
        rows = [
            (subscription, key, entry.seen_at, entry.unsent, *entry.state)
            for key, entry in memory.entries.items()
            if entry != stored.get(key)
        ]
        upsert(connection, alerts, ("subscription", *_STORED), rows)
        if forgotten := list(stored.keys() - memory.entries.keys()):
            connection.execute(alerts.delete().where(is_own, alerts.c.identity.in_(forgotten)))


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
    url: str, keys: Sequence[str], choose: Callable[[list[Alert]], list[Alert]]
) -> Iterator[list[Alert]]:
    """Keep the chosen unsent alerts from other runs. They count as sent unless the block raises."""
    taken = _claim(url, keys, choose)
    sent = False
    try:
        yield taken
        sent = True
    finally:
        if taken:
            _release(url, taken, sent)


def _claim(
    url: str, keys: Sequence[str], choose: Callable[[list[Alert]], list[Alert]]
) -> list[Alert]:
    now = datetime.now(UTC)
    waiting = (
        select(alerts.c.subscription, alerts.c.identity, alerts.c.unsent)
        .where(column_in(alerts.c.subscription, keys), alerts.c.unsent.is_not(None))
        .where(alerts.c.claimed_until.is_(None) | (alerts.c.claimed_until < now))
        .order_by(alerts.c.price.cast(Float).nulls_last(), alerts.c.identity)
    )
    with transaction(url) as connection:
        found = [Alert(*row) for row in connection.execute(waiting)]
        taken = choose(found) if found else []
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
