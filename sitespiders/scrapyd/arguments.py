"""Spider arguments and settings on their way to a job, which gets them on its command line."""

import json
import re
from collections.abc import Sequence
from itertools import count, takewhile

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from sitespiders import limits
from sitespiders.errors import InputError
from sitespiders.history.location import get_history_url

# Linux refuses to start a process that has one argument of 128 KiB.
_PART_LENGTH = 100_000
_ABOUT_THE_GATHERING = re.compile(
    r"FEED.*|REPORT|AGAINST|COMPARE_.*|RATES|MATCH_FILE|HISTORY_URL|JOBDIR|LOG_(FILE|ENABLED)"
)
_PASSWORD = re.compile(r"(?:://|^)[^\s:/]*:(?!//).*@|password=", re.IGNORECASE)


def split_queries(queries: Sequence[str]) -> dict[str, str]:
    text = json.dumps(queries)
    if len(text) > limits.DISPATCH_MAX_QUERY_BYTES:
        raise InputError(
            f"the queries are longer than the limit of {limits.DISPATCH_MAX_QUERY_BYTES:,} bytes; "
            "dispatch them in parts"
        )
    starts = range(0, len(text), _PART_LENGTH)
    return {_part_name(n): text[at : at + _PART_LENGTH] for n, at in enumerate(starts)}


def join_queries(arguments: dict[str, str]) -> None:
    """Undo `split_queries`, in place."""
    if names := list(takewhile(arguments.__contains__, map(_part_name, count()))):
        arguments["queries"] = "".join(map(arguments.pop, names))


def _part_name(number: int) -> str:
    return f"_part{number}" if number else "queries"


def job_settings(settings: BaseSettings) -> dict[str, str]:
    """What -s gave. The project's own settings are in the egg."""
    given = {
        str(name): str(value)
        for name, value in settings.items()
        if settings.getpriority(name) == SETTINGS_PRIORITIES["cmdline"]
        and not _ABOUT_THE_GATHERING.fullmatch(str(name))
    }
    for name, value in given.items():
        if _PASSWORD.search(value):
            raise InputError(
                f"{name} holds a password, and Scrapyd shows a job's settings in its log and in "
                "listjobs.json; put it in settings.py and deploy again"
            )
    return given | {"FEEDS": "{}", "REPORT": "", "HISTORY_URL": history_for_jobs(settings) or ""}


def history_for_jobs(settings: BaseSettings) -> str | None:
    """HISTORY_URL, unless it is a file on this machine or would show Scrapyd a password."""
    url = get_history_url(settings) or ""
    return url if url.startswith("postgres") and not _PASSWORD.search(url) else None
