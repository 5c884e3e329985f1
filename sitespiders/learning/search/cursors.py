"""Guesses how an API's answer leads to the next: which value is its cursor, and where that goes."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from sitespiders.learning.listing.json_fields import add_key
from sitespiders.learning.listing.json_lists import is_page_address
from sitespiders.page.class_names import names_say
from sitespiders.page.document import Page

MAX_DEPTH = 6
USUAL_PARAMETERS = ("cursor", "after", "page_token", "pageToken")
_LEAD_IN = re.compile(r"^(?:x-)?(?:next|end)[-_]?(.)", re.IGNORECASE)


class CursorGuess(NamedTuple):
    # The value for PAGES.
    pages: dict[str, Any]
    # The cursor in this answer. The last page has none.
    value: Any


class _Leaf(NamedTuple):
    path: str
    key: str
    value: Any


def list_cursor_guesses(page: Page) -> list[CursorGuess]:
    """Pair each value that is named like a cursor with the parameters that may take it."""
    leaves = list(_iter_leaves(page.data, "", "", MAX_DEPTH))
    cursors = [({"json": leaf.path}, leaf) for leaf in leaves if _is_cursor(leaf)]
    for name, values in page.response.headers.items():
        leaf = _Leaf("", name.decode("latin-1"), values[0].decode("latin-1"))
        cursors += [({"header": leaf.key}, leaf)] * _is_cursor(leaf)
    # An answer may also repeat the cursor that it was asked with, or give each row one.
    cursors.sort(key=lambda pair: (not _LEAD_IN.match(pair[1].key), "[" in pair[1].path))
    flags = (leaf for leaf in leaves if isinstance(leaf.value, bool) and "[" not in leaf.path)
    until = next((flag.path for flag in flags if names_say(flag.key, "has_more_key")), None)
    ending = {"until": {"json": f"{until} == `false`"}} if until else {}
    return [
        CursorGuess({"parameter": name, "cursor": rule} | ending, leaf.value)
        for rule, leaf in cursors
        for name in _list_parameters(leaf.key, page.url)
    ]


def list_stated_numbers(page: Page) -> list[tuple[str, str]]:
    """List the numbers beside an answer's rows, such as its offset and its page size."""
    leaves = _iter_leaves(page.data, "", "", MAX_DEPTH) if page.is_json else ()
    return [
        (key, str(value)) for path, key, value in leaves if "[" not in path and type(value) is int
    ]


def _iter_leaves(value: Any, path: str, key: str, depth: int) -> Iterator[_Leaf]:
    """Yield the plain values and nulls that are outside lists, or in a list's last object."""
    if isinstance(value, dict):
        for inner_key, inner in value.items() if depth else ():
            if not names_say(inner_key, "side_list_key"):
                yield from _iter_leaves(inner, add_key(path, inner_key), inner_key, depth - 1)
    elif isinstance(value, list):
        if value and isinstance(value[-1], dict):
            yield from _iter_leaves(value[-1], f"{path}[-1]", key, 1)
    else:
        yield _Leaf(path, key, value)


def _is_cursor(leaf: _Leaf) -> bool:
    if isinstance(leaf.value, bool | float) or is_page_address(leaf.value):
        return False
    if "[" in leaf.path:
        return leaf.key == "cursor"
    return names_say(leaf.key, "cursor_key") and not names_say(leaf.key, "not_the_next_key")


def _list_parameters(key: str, url: str) -> list[str]:
    """List the parameters that may take a cursor: `nextPageToken` mostly goes in `pageToken`."""
    pairs = parse_qsl(urlsplit(url).query, keep_blank_values=True)
    named = [name for name, _ in pairs if names_say(name, "cursor_key")]
    stem = _LEAD_IN.sub(lambda found: found[1].lower(), key)
    own = [stem.lower().removeprefix("x-").replace("-", "_")] if "-" in key else [stem, key]
    blank = [name for name, value in pairs if not value]
    if key.lower().startswith("end"):  # as GraphQL's connections have it
        own.insert(0, "after")
    return list(
        dict.fromkeys([*named, own[0], *blank, *USUAL_PARAMETERS[:2], *own, *USUAL_PARAMETERS])
    )
