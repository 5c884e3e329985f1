"""Spider arguments and settings, which arrive as text from the command line and Scrapyd."""

import json
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from itertools import count, takewhile
from typing import Any

from scrapy.settings import BaseSettings, default_settings
from scrapy.utils.misc import load_object

from sitespiders.description.catalog import Catalog
from sitespiders.description.field_types import check_currency
from sitespiders.errors import InputError

# Linux refuses to start a process that has one argument of 128 KiB.
_PART_LENGTH = 100_000


def mapping_setting(settings: BaseSettings, name: str) -> dict[Any, Any]:
    try:
        return settings.getdict(name)
    except (json.JSONDecodeError, TypeError, ValueError):
        raise InputError(f'{name} must be a mapping; after -s, JSON like {{"a": "b"}}') from None


def check_scrapy_settings(settings: BaseSettings) -> None:
    """Refuse a mistyped `-s` value, which Scrapy would meet with a traceback in mid-start."""
    for name, default in vars(default_settings).items():
        if isinstance(default, int | float) and isinstance(value := settings[name], str):
            try:
                settings.getbool(name) if isinstance(default, bool) else float(value)
            except ValueError:
                expected = "True or False" if isinstance(default, bool) else "a number"
                raise InputError(f"{name} must be {expected}, not {value!r}") from None


def default_currency(settings: BaseSettings) -> str | None:
    try:
        return check_currency(code) if (code := settings["DEFAULT_CURRENCY"]) else None
    except ValueError as error:
        raise InputError(f"DEFAULT_CURRENCY: {error}") from None


def refuse_misspelt(given: Iterable[str], known: Iterable[str]) -> None:
    """Refuse a near miss such as `site=a`. Other unknown arguments may be for a feed's name."""
    known = list(known)
    for name in given:
        if name not in known and (nearest := get_close_matches(name.lower(), known, 1, 0.8)):
            raise InputError(f"unknown spider argument {name!r}; did you mean {nearest[0]}?")


def split_argument(name: str, text: str) -> dict[str, str]:
    """Cut a long argument into several, which fit on the command line of a Scrapyd job."""
    starts = range(0, len(text), _PART_LENGTH)
    return {_part_name(name, n): text[at : at + _PART_LENGTH] for n, at in enumerate(starts)}


def join_argument(name: str, arguments: dict[str, Any]) -> None:
    """Undo `split_argument`, in place."""
    names = list(takewhile(arguments.__contains__, (_part_name(name, n) for n in count())))
    if len(names) > 1:
        arguments[name] = "".join(map(arguments.pop, names))


def _part_name(name: str, number: int) -> str:
    return f"_part{number}" if number else name


def catalog_from(settings: BaseSettings) -> Catalog:
    names = mapping_setting(settings, "DESCRIPTION_FUNCTIONS")
    functions = {name: _function(name, given) for name, given in names.items()}
    return Catalog(settings["DESCRIPTIONS_DIR"], functions, settings["SETTINGS_MODULE"])


def _function(name: str, given: Any) -> Callable[..., Any]:
    try:
        function: Callable[..., Any] = load_object(given)
    except (ImportError, NameError, TypeError, ValueError) as error:
        raise InputError(f"DESCRIPTION_FUNCTIONS: can't load {name}: {error}") from error
    return function
