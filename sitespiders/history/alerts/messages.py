"""An alert's text, and the messages that carry many alerts at once."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from sitespiders.comparison.ranking import is_used
from sitespiders.comparison.report.wording import count, day, money
from sitespiders.formats.feed_values import make_printable
from sitespiders.history.alerts import notifications, outbox
from sitespiders.history.alerts.notifications import MessageLimits
from sitespiders.history.alerts.outbox import Alert
from sitespiders.items import Offer

NAME_LENGTH = 200
# So many alerts get a line each, if one message can't hold them in full.
MIN_FOR_DIGEST = 10
_BETWEEN_ALERTS = "\n\n"
# What `write_alert` gives. An alert is stored as its text.
_ALERT = re.compile(r"(?P<news>.*)\n(?P<price>.*?) at (?P<shop>.*), seen (?P<day>.*) \S+ UTC\n.*")
_TIME = re.compile(r" \d\d:\d\d UTC$", re.MULTILINE)


class Message(NamedTuple):
    body: str
    # The alerts that it tells, in full.
    texts: list[str]


def write_alert(offer: Offer, news: str) -> str:
    """Return an alert's text. It has its time, because a retried alert may be sent much later."""
    price = money(offer.price, offer.currency) if offer.price else "no price shown"
    shipping = f" + {money(offer.shipping, offer.currency)} shipping" if offer.shipping else ""
    used = f" ({offer.condition})" if is_used(offer) else ""
    doubt = " (read by automatic repair; check the price)" if offer.repaired else ""
    seen = (offer.seen_at or datetime.now(UTC)).astimezone(UTC)
    lines = (
        f"{(offer.full_name or offer.site)[:NAME_LENGTH]}{used}: {news}{doubt}",
        f"{price}{shipping} at {offer.shop or offer.site}, seen {day(seen)} {seen:%H:%M} UTC",
        offer.affiliate_url or offer.url,
    )
    return "\n".join(map(to_single_line, lines))


def to_single_line(text: str) -> str:
    return " ".join(make_printable(text).split())


def deliver(url: str, target: str, labels: Mapping[str, str]) -> Iterator[str]:
    """Send a target all that it is owed, and yield each alert once it is sent.

    `labels` has the target's subscriptions in the watch list's order, each with its watch's label.
    """
    limits = notifications.measure_limits(target) if target else MessageLimits()
    places = {label: place for place, label in enumerate(dict.fromkeys(labels.values()))}
    message = Message("", [])

    def choose(owed: list[Alert]) -> list[Alert]:
        nonlocal message
        owed.sort(key=lambda alert: places[labels[alert.subscription]])
        # Two watches may have the same news of one offer.
        distinct = {_without_time(alert.text): alert.text for alert in owed}
        message = _build_message(list(distinct.values()), limits)
        told = set(map(_without_time, message.texts))
        return [alert for alert in owed if _without_time(alert.text) in told]

    while True:
        with outbox.claimed(url, list(labels), choose) as alerts:
            if alerts and target:
                title = _write_title([labels[alert.subscription] for alert in alerts], message)
                notifications.send(target, to_single_line(title), message.body)
        if not alerts:
            return
        yield from message.texts


def _without_time(text: str) -> str:
    return _TIME.sub("", text)


def _build_message(texts: list[str], limits: MessageLimits) -> Message:
    """Put as many of the first alerts as fit into one message, and at least one."""
    number = _count_fitting(texts, limits)
    if number < len(texts) >= MIN_FOR_DIGEST:
        digest = _build_digest(texts, limits)
        if len(digest.texts) > number:
            return digest
    return Message(_BETWEEN_ALERTS.join(texts[:number]), texts[:number])


def _count_fitting(texts: Sequence[str], limits: MessageLimits) -> int:
    characters, lines = limits.characters, limits.lines + 1
    for number, text in enumerate(texts):
        characters -= len(text) + len(_BETWEEN_ALERTS)
        lines -= (text + _BETWEEN_ALERTS).count("\n")
        if characters < 0 or lines < 0:
            return max(number, 1)
    return len(texts)


def _build_digest(texts: list[str], limits: MessageLimits) -> Message:
    """Give each alert one line without its link, under a heading for its shop and day."""
    sections: defaultdict[str, list[str]] = defaultdict(list)
    characters, told = limits.characters, []
    for text in texts:
        if parts := _ALERT.fullmatch(text):
            heading = f"At {parts['shop']}, seen {parts['day']}:\n"
            line = f"{parts['price']} {parts['news']}"
        else:
            heading, line = "", "; ".join(text.splitlines()[:-1])
        characters -= len(line) + 1 + (0 if heading in sections else len(heading) + 1)
        if characters < 0:
            break
        sections[heading].append(line)
        told.append(text)
    blocks = (heading + "\n".join(lines) for heading, lines in sections.items())
    return Message(_BETWEEN_ALERTS.join(blocks), told)


def _write_title(labels: list[str], message: Message) -> str:
    first, *others = dict.fromkeys(labels)
    if not others or len(message.texts) == 1:
        return f"Price alert: {first}"
    shops = {parts["shop"] if (parts := _ALERT.fullmatch(text)) else "" for text in message.texts}
    where = f" at {min(shops)[:NAME_LENGTH]}" if len(shops) == 1 and all(shops) else ""
    return f"{count(len(message.texts), 'price alert')}{where}"
