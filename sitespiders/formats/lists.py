"""Lists of queries and of addresses, as people save them."""

import json
import logging
import os
import re
from pathlib import Path
from typing import Any

from sitespiders.errors import InputError
from sitespiders.formats.files import read_text
from sitespiders.formats.tables import normalize_heading, read_rows
from sitespiders.urls import is_web_url

logger = logging.getLogger(__name__)

_QUERY_HEADINGS = ("query", "queries", "search", "search_term", "keyword", "keywords", "q")
_URL_HEADINGS = re.compile(r"(?:product_?|page_?)?(?:urls?|links?|address)")
_ADDRESS = re.compile(r'https?://(?:(?![,;|]https?://)[^\s"<>])+', re.IGNORECASE)
_BARE_ADDRESS = re.compile(r"www\.\S+|(?:[\w-]+\.)+[a-z]{2,}(?::\d+)?/\S*", re.IGNORECASE)
_SCHEME = re.compile(r"[a-z][\w+.-]+:", re.IGNORECASE)  # two letters or more: C: is a drive
_HOST = re.compile(r"(?:[\w-]+\.)+[a-z]{2,}(?::\d+)?(?P<path>[/?]\S*)?", re.IGNORECASE)
_LIST_SUFFIXES = (".txt", ".csv", ".tsv", ".lst", ".list", ".dat", ".xls", ".xlsx")
_PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".mhtml", ".php", ".json", ".xml", ".gz")


def as_url(url_or_file: str) -> str | None:
    """Return the URL that an argument names, or None if it names a file.

    `shop.example` is a URL unless a file has that name. A scheme other than http(s) is an error.
    """
    text = url_or_file.strip()
    if os.path.isfile(text):  # noqa: PTH113 (Path raises for a name as long as a URL can be)
        return None
    if host := _HOST.fullmatch(text):
        suffixes = _LIST_SUFFIXES if host["path"] else _LIST_SUFFIXES + _PAGE_SUFFIXES
        return None if text.lower().endswith(suffixes) else checked_url(f"https://{text}")
    return checked_url(text) if _SCHEME.match(text) or text.lower().startswith("www.") else None


def read_queries(given: Any) -> list[str]:
    """Read queries from a list, a JSON array (as Scrapyd can carry one), or a text or CSV file."""
    if isinstance(given, str) and given.startswith('["'):
        try:
            given = json.loads(given)
        except ValueError as error:
            raise InputError(f"queries is not a JSON array: {error}") from None
    if not isinstance(given, str | os.PathLike):
        return distinct_queries(given)
    path = Path(given).expanduser()
    queries = distinct_queries(line for line in _query_cells(path) if not re.match(r"\s*#\D", line))
    if not queries:
        raise InputError("holds no queries", path)
    return queries


def distinct_queries(queries: Any) -> list[str]:
    distinct = list(dict.fromkeys(filter(None, (" ".join(str(text).split()) for text in queries))))
    if broken := [query for query in distinct if re.search("[\ud800-\udfff]", query)]:
        raise InputError(f"the query {broken[0]!a} is not in this terminal's charset")
    return distinct


def _query_cells(path: Path) -> list[str]:
    if path.suffix.lower() not in (".csv", ".tsv", ".xlsx", ".xls"):
        return read_text(path).splitlines()
    rows = [cells for _, cells in read_rows(path)]
    for index, cells in enumerate(rows[:10]):
        for column, cell in enumerate(cells):
            if normalize_heading(cell) in _QUERY_HEADINGS:
                return ["".join(row[column : column + 1]) for row in rows[index + 1 :]]
    return [next(filter(None, cells), "") for cells in rows]


def read_urls(given: Any) -> list[str]:
    """Read URLs from a list, a text of one or more, or a text or CSV file."""
    if not isinstance(given, str | os.PathLike):
        return list(dict.fromkeys(checked_url(str(url)) for url in given))
    text = str(given).strip()
    first, *others = re.split(r"[\s,;]+(?=https?://)", text)
    if url := as_url(first):
        return read_urls([url, *others])
    path = Path(text).expanduser()
    if not (urls := list(dict.fromkeys(_urls_in(path)))):
        raise InputError("holds no http(s) addresses", path)
    return urls


def checked_url(text: str, file: Path | None = None, line: int | None = None) -> str:
    url = text.strip()
    url = f"https://{url}" if _BARE_ADDRESS.fullmatch(url) else url
    if not is_web_url(url):
        raise InputError(f"{text.strip()!r} is no http(s) address", file, line)
    return url


def _urls_in(path: Path) -> list[str]:
    urls: list[str] = []
    column = slice(None)
    for line, cells in _url_rows(path):
        if cells[0].startswith("#"):
            continue
        found = next(filter(None, map(_addresses, cells[column])), None)
        if found:
            urls += [checked_url(url, path, line) for url in found]
        elif not urls:  # a title or the headings
            named = [
                i
                for i, cell in enumerate(cells)
                if _URL_HEADINGS.fullmatch(normalize_heading(cell))
            ]
            column = slice(named[0], named[0] + 1) if named else column
        elif wrong := next((cell for cell in cells[column] if "://" in cell), None):
            checked_url(wrong, path, line)
        elif any(cells[column]):
            logger.warning("%s:%d: skipped, as it holds no address", path, line)
    return urls


def _url_rows(path: Path) -> list[tuple[int, list[str]]]:
    """Read a file's rows. One that holds only URLs is not split at their commas."""
    lines = [(n, line.strip()) for n, line in enumerate(read_text(path).splitlines(), 1)]
    rows = [(number, [line]) for number, line in lines if line]
    is_plain = path.suffix.lower() not in (".csv", ".tsv", ".xlsx", ".xls") and all(
        _ADDRESS.fullmatch(line) or not _ADDRESS.search(line) for _, (line,) in rows
    )
    return rows if is_plain else read_rows(path)


def _addresses(cell: str) -> list[str]:
    return [cell] if _BARE_ADDRESS.fullmatch(cell) else _ADDRESS.findall(cell)
