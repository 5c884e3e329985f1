"""Keep secrets out of the log records of Scrapy and of ours."""

import logging
from contextlib import suppress
from functools import cache
from typing import Any

from sitespiders.description.placeholders import IN_USE
from sitespiders.errors import InputError, SearchError
from sitespiders.urls import redact_addresses

_LOGGERS = ("scrapy", "sitespiders", "twisted", "asyncio", "py.warnings")


@cache
def start_redacting() -> None:
    """Redact each record as it is made. A filter would see the records of only one logger."""
    make_plain_record = logging.getLogRecordFactory()

    def make_record(*args: Any, **kwargs: Any) -> logging.LogRecord:
        record = make_plain_record(*args, **kwargs)
        if (record.name or "").startswith(_LOGGERS):
            _redact_record(record)
        return record

    logging.setLogRecordFactory(make_record)


def _redact_record(record: logging.LogRecord) -> None:
    with suppress(TypeError, ValueError, KeyError):  # a handler will say what is wrong with it
        if (hidden := _redact(message := record.getMessage())) != message:
            record.msg, record.args = hidden, ()
    if record.exc_info and isinstance(error := record.exc_info[1], InputError | SearchError):
        # As where Scrapy's own commands start a spider of ours. The message says it all.
        record.msg, record.args, record.exc_info = _redact(str(error)), (), None
    elif record.exc_info:
        record.exc_text = _redact(logging.Formatter().formatException(record.exc_info))


def _redact(text: str) -> str:
    text = redact_addresses(text)
    for secrets in filter(None, list(IN_USE)):
        text = secrets.redact_message(text)
    return text
