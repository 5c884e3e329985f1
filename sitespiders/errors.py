"""The errors that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches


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
