"""Sends alerts through Apprise. Its URLs hold tokens, so no message here repeats one."""

import logging
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from typing import NamedTuple
from urllib.parse import unquote

from apprise import Apprise, NotifyBase, NotifyFormat, OverflowMode

# Room for the title, and in markup for escaping, which count against a service's limit too.
_TITLE_ROOM = 250
_USABLE_SHARE = 0.6


class SendError(RuntimeError):
    """A notification did not get through."""


class MessageLimits(NamedTuple):
    """What one message may hold."""

    characters: float = math.inf
    lines: float = math.inf


def check_target(target: str) -> str:
    _service(target)
    return target


def redact_target(target: str) -> str:
    return f"{target.partition('://')[0]}://…"


def send(target: str, title: str, body: str) -> None:
    """Send a body whole: in one notification, if it is within `measure_limits`."""
    service = _service(target)
    # Apprise would drop the lines that are too many.
    if body.count("\n") >= _count_lines(service):
        body = body.replace("\n", " | ")
    # One alert may be longer than an SMS. Split, it arrives whole.
    service.overflow_mode = OverflowMode.SPLIT
    # Chat services turn @everyone in a shop's text into a ping; a zero-width space stops that.
    body = re.sub(r"(?<![\w/])@(?=[\w&!])", "@\u200b", body)
    if _count_lines(service) < 1:
        title = ""
    with _private_log() as records:
        sent = Apprise(service).notify(body, title, body_format=NotifyFormat.TEXT)
    if not sent:
        warnings = (record.getMessage() for record in records if record.levelno >= logging.WARNING)
        raise SendError(_without_secrets(next(warnings, "the service gave no reason"), target))


def measure_limits(target: str) -> MessageLimits:
    service = _service(target)
    characters = service.body_maxlen * _USABLE_SHARE
    if service.notify_format == NotifyFormat.TEXT:
        characters = max(characters, service.body_maxlen - _TITLE_ROOM)
    return MessageLimits(characters, _count_lines(service))


def _count_lines(service: NotifyBase) -> float:
    """Return how many lines a body may have. Where a service has no title, ours takes one."""
    return (service.body_max_line_count or math.inf) - (service.title_maxlen <= 0)


def _service(target: str) -> NotifyBase:
    with _private_log():
        service = Apprise.instantiate(target)
    if service is None:
        raise ValueError("not a URL that Apprise can send to; see docs/history.md")
    return service


@contextmanager
def _private_log() -> Iterator[list[logging.LogRecord]]:
    """Keep all out of the log: Apprise, and any library that a service uses, quote the URL."""

    def refuse(record: logging.LogRecord) -> bool:
        return False

    kept, logger = BufferingHandler(capacity=10_000), logging.getLogger("apprise")
    handlers = list(filter(None, (*logging.getLogger().handlers, logging.lastResort)))
    logger.addHandler(kept)
    for handler in handlers:
        handler.addFilter(refuse)
    try:
        yield kept.buffer
    finally:
        logger.removeHandler(kept)
        for handler in handlers:
            handler.removeFilter(refuse)


def _without_secrets(message: str, target: str) -> str:
    """Any part of the URL may be its token, depending on the service."""
    rest = target.partition("://")[2]
    parts = set(re.findall(r"[^/:@?&=#]{4,}", f"{rest}/{unquote(rest)}"))
    for part in sorted(parts, key=len, reverse=True):
        message = message.replace(part, "…")
    return message
