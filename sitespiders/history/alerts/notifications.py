"""Sends alerts through Apprise. Its URLs hold tokens, so no message here repeats one."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from urllib.parse import unquote

from apprise import Apprise, NotifyBase, NotifyFormat

BETWEEN_ALERTS = "\n\n"
# Room for the title and for escaping, which count against a service's limit too.
_USABLE_SHARE = 0.6


class SendError(RuntimeError):
    """A notification did not get through."""


def check_target(target: str) -> str:
    _service(target)
    return target


def redact_target(target: str) -> str:
    return f"{target.partition('://')[0]}://…"


def send(target: str, title: str, alerts: Sequence[str]) -> None:
    # Chat services turn @everyone in a shop's text into a ping; a zero-width space stops that.
    body = re.sub(r"(?<![\w/])@(?=[\w&!])", "@\u200b", BETWEEN_ALERTS.join(alerts))
    with _private_log() as records:
        sent = Apprise(_service(target)).notify(body, title, body_format=NotifyFormat.TEXT)
    if not sent:
        warnings = (each.getMessage() for each in records if each.levelno >= logging.WARNING)
        raise SendError(_without_secrets(next(warnings, "the service gave no reason"), target))


def how_many_fit(target: str, alerts: Sequence[str]) -> int:
    """How many of these go into one notification: a service may refuse a long one for ever."""
    room = _service(target).body_maxlen * _USABLE_SHARE
    for count, alert in enumerate(alerts):
        room -= len(alert) + len(BETWEEN_ALERTS)
        if room < 0:
            return max(count, 1)
    return len(alerts)


def _service(target: str) -> NotifyBase:
    with _private_log():
        service = Apprise.instantiate(target)
    if service is None:
        raise ValueError("not a URL that Apprise can send to; see docs/alerts.md")
    return service


@contextmanager
def _private_log() -> Iterator[list[logging.LogRecord]]:
    """Keep Apprise and its HTTP library out of the log, where they would quote the URL."""
    kept = BufferingHandler(capacity=10_000)
    loggers = {each: each.propagate for each in map(logging.getLogger, ("apprise", "urllib3"))}
    for logger in loggers:
        logger.addHandler(kept)
        logger.propagate = False
    try:
        yield kept.buffer
    finally:
        for logger, propagated in loggers.items():
            logger.removeHandler(kept)
            logger.propagate = propagated


def _without_secrets(message: str, target: str) -> str:
    """Any part of the URL may be its token, depending on the service."""
    rest = target.partition("://")[2]
    parts = set(re.findall(r"[^/:@?&=#]{4,}", f"{rest}/{unquote(rest)}"))
    for part in sorted(parts, key=len, reverse=True):
        message = message.replace(part, "…")
    return message
