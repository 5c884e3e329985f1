"""The errors and the advice that users are meant to read."""

import sys
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import PurePath


class InputError(ValueError):
    """A file, argument or setting that can't be used. Commands show it without a traceback."""

    def __init__(self, cause: str, file: object = None, line: int | None = None) -> None:
        place = ":".join(str(part) for part in (file, line) if part is not None)
        super().__init__(f"{place}: {cause}" if place else cause)


class SearchError(RuntimeError):
    """No shop could be read. The message gives each one's cause."""


def unknown_name_message(kind: str, name: str, known: Iterable[str]) -> str:
    spellings = {spelling.casefold(): spelling for spelling in known}
    if nearest := get_close_matches(name.casefold(), spellings, n=1):
        return f"unknown {kind} {name!r}; did you mean {spellings[nearest[0]]}?"
    return f"unknown {kind} {name!r}; expected one of {', '.join(spellings.values())}"


def get_program_name() -> str:
    """Return what the user types before a command such as `learn`, for advice that names one."""
    started = PurePath(sys.argv[0] if sys.argv else "")
    if started.match("sitespiders/__main__.py"):
        return "python -m sitespiders"
    # In a project that has only our add-on, `scrapy` has not loaded our commands.
    has_our_commands = started.stem == "scrapy" and "sitespiders.commands.learn" in sys.modules
    return "scrapy" if has_our_commands else "sitespiders"
