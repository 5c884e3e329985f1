"""Lists of queries and of addresses, as people save them."""

import json
import logging
import os
import re
from pathlib import Path
from typing import Any

from sitespiders.errors import InputError
from sitespiders.extraction.query_fit import clean_query
from sitespiders.formats.files import read_text
from sitespiders.formats.tables import read_rows
from sitespiders.formats.workbooks import is_workbook
from sitespiders.urls import add_scheme, find_addresses, is_web_url, redact_address
from sitespiders.vocabulary import fold_to_key
from sitespiders.vocabulary.headings import (
    fields_by_heading,
    is_heading,
    is_total_label,
)

logger = logging.getLogger(__name__)

_SCHEME = re.compile(r"[a-z][\w+.-]+:", re.IGNORECASE)  # two letters or more: C: is a drive
_HOST = re.compile(r"(?:[\w-]+\.)+[a-z]{2,}(?::\d+)?(?P<path>[/?]\S*)?", re.IGNORECASE)
_LIST_SUFFIXES = (".txt", ".csv", ".tsv", ".lst", ".list", ".dat", ".xls", ".xlsx")
_ROWS_ABOVE_HEADER = 10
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
    """Read queries from a list, a JSON array (as Scrapyd can carry one), or a file."""
    if isinstance(given, str) and given.startswith('["'):
        try:
            given = json.loads(given)
        except ValueError as error:
            raise InputError(f"queries is not a JSON array: {error}") from None
    if not isinstance(given, str | os.PathLike):
        return distinct_queries(given)
    path = Path(given).expanduser()
    queries = distinct_queries(line for line in _query_cells(path) if not is_comment(line))
    if not queries:
        raise InputError("holds no queries", path)
    return queries


def distinct_queries(queries: Any) -> list[str]:
    spelt = (clean_query(str(text)) for text in queries)
    distinct = list(dict.fromkeys(filter(None, spelt)))
    if broken := [query for query in distinct if re.search("[\ud800-\udfff]", query)]:
        raise InputError(f"the query {broken[0]!a} is not in this terminal's charset")
    return distinct


def is_comment(line: str) -> bool:
    return bool(re.match(r"\s*#\D", line))


def _query_cells(path: Path) -> list[str]:
    if not is_table(path):
        return read_text(path).splitlines()
    rows = [cells for _, cells in read_rows(path, _is_query_heading)]
    if rows and is_total_label(next(filter(None, rows[-1]))) and len(rows[-1]) > 1:
        rows.pop()
    if header := _find_query_heading(rows[:_ROWS_ABOVE_HEADER]):
        index, column = header
        return [
            "".join(row[column : column + 1]) for row in rows[index + 1 :] if row != rows[index]
        ]
    return [next(filter(None, cells), "") for cells in rows]


def _find_query_heading(rows: list[list[str]]) -> tuple[int, int] | None:
    """Find the row and column of the heading for queries, or else of that for products' names."""
    cells = {(at, col): cell for at, row in enumerate(rows) for col, cell in enumerate(row)}
    queries = (place for place, cell in cells.items() if is_heading(cell, "query_heading"))
    names = (
        (at, col)
        for (at, col), cell in cells.items()
        # Further down a plain list, such a word is a query.
        if _is_query_heading(cell) and (at == 0 or len(rows[at]) > 1)
    )
    return next(queries, None) or next(names, None)


def _is_query_heading(cell: str) -> bool:
    field = fields_by_heading("price_list_headings").get(fold_to_key(cell))
    return field == "name" or is_heading(cell, "query_heading")


def is_table(path: Path) -> bool:
    return path.suffix.lower() in (".csv", ".tsv") or is_workbook(path)


def read_urls(given: Any) -> list[str]:
    """Read URLs from a list, a text of one or more, or a file."""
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
    url = add_scheme(text.strip())
    if not is_web_url(url):
        raise InputError(f"{redact_address(text.strip())!r} is no http(s) address", file, line)
    return url


def _urls_in(path: Path) -> list[str]:
    urls: list[str] = []
    column = slice(None)
    for line, cells in _url_rows(path):
        if cells[0].startswith("#"):
            continue
        found = next(filter(None, map(find_addresses, cells[column])), None)
        if found:
            urls += [checked_url(url, path, line) for url in found]
        elif not urls:  # a title or the headings
            named = [at for at, cell in enumerate(cells) if is_heading(cell, "url_heading")]
            column = slice(named[0], named[0] + 1) if named else column
        elif wrong := next((cell for cell in cells[column] if "://" in cell), None):
            checked_url(wrong, path, line)
        elif any(cells[column]) and not any(map(is_total_label, cells)):
            logger.warning("%s:%d: skipped, as it holds no address", path, line)
    return urls


def _url_rows(path: Path) -> list[tuple[int, list[str]]]:
    """Read a file's rows. One that holds only URLs is not split at their commas."""
    if is_table(path):
        return read_rows(path, lambda cell: bool(find_addresses(cell)))
    lines = [(n, line.strip()) for n, line in enumerate(read_text(path).splitlines(), 1)]
    rows = [(number, [line]) for number, line in lines if line]
    is_plain = all(find_addresses(line) in ([], [add_scheme(line)]) for _, (line,) in rows)
    return rows if is_plain else read_rows(path)
