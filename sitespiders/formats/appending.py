"""Adding rows to a saved CSV, JSON or XML file or a workbook, so that it stays valid."""

import csv
import io
import json
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from lxml import etree

from sitespiders.errors import InputError
from sitespiders.formats import workbooks
from sitespiders.formats.files import read_bytes, read_text, replacing
from sitespiders.formats.tables import normalize_heading

JSON_LINES = ("jsonlines", "jsonl", "jl")
# These have a heading or a closing bracket, so that bytes can't simply be added.
STRUCTURED = ("csv", "json", "xml", "xlsx")

_SEPARATOR_LINE = re.compile(r"(?:\"?sep=.*\n)?", re.IGNORECASE)
_XML_ROOT = re.compile(rb"<[^?!][^>]*>\s*")


def has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def check_appendable(path: Path, format: str, headings: Iterable[str] = ()) -> None:
    """Raise InputError if rows in `format`, with these `headings`, can't be added to the file."""
    if not has_content(path):
        return
    if format == "json":
        _read_json_array(path)
    elif format == "xml":
        _read_xml(path)
    elif format == "xlsx":
        workbooks.check_extendable(path)
        _place_columns(_find_sheet(path)[1][1], list(headings), path)
    elif format == "csv" and (headings := list(headings)):
        _place_columns(next(_csv_rows(read_text(path)), []), headings, path)
    elif format in JSON_LINES and _read_start(path).lstrip().startswith((b"[", b"\xff\xfe")):
        raise _cannot_append("holds no JSON Lines in UTF-8", path)


def append_file(path: Path, added: IO[bytes], format: str, encoding: str = "utf-8") -> None:
    """Add the rows of `added`, a whole file in `format`, in one step: all of them or none."""
    with taking_turns(path), replacing(path) as draft:
        if not has_content(path):
            shutil.copyfileobj(added, draft)
        elif format == "json":
            draft.write(_join_json(path, added.read().decode(encoding)).encode(encoding))
        elif format == "xml":
            draft.write(_join_xml(path, added.read()))
        elif format == "xlsx":
            draft.write(_join_workbook(path, added.read()))
        elif format == "csv" and not _skip_equal_heading(path, added, encoding):
            draft.write(_join_csv(path, added.read().decode(encoding), encoding))
        else:
            with path.open("rb") as old:
                shutil.copyfileobj(old, draft)
            if format in ("csv", *JSON_LINES):
                draft.write(missing_line_end(path))
            shutil.copyfileobj(added, draft)


def missing_line_end(path: Path) -> bytes:
    """Return the line end that the file's last line lacks, if it does."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 1, 0))
        return b"" if file.read(1) in (b"", b"\n") else b"\n"


@contextmanager
def taking_turns(path: Path) -> Iterator[None]:
    """Make runs that change one file take turns. It locks the folder, as the file is replaced."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
                folder = os.open(path.resolve().parent, os.O_RDONLY)
                stack.callback(os.close, folder)
                fcntl.flock(folder, fcntl.LOCK_EX)
        yield


def _cannot_append(cause: str, path: Path) -> InputError:
    return InputError(f"{cause}, so it can't be appended to; name another file, or use -O", path)


def _read_start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(100)


def _read_json_array(path: Path) -> str:
    text = read_text(path).strip() or "[]"
    try:
        if isinstance(json.loads(text), list):
            return text
    except (ValueError, RecursionError):
        pass
    raise _cannot_append("is not one JSON array", path)


def _join_json(path: Path, added: str) -> str:
    parts = (text.strip()[1:-1].strip("\r\n") for text in (_read_json_array(path), added))
    return "[\n" + ",\n".join(part for part in parts if part.strip()) + "\n]\n"


def _read_xml(path: Path) -> tuple[bytes, bytes]:
    """Split the file before the end tag of its root."""
    data = read_bytes(path)
    try:
        root = etree.fromstring(data, etree.XMLParser(resolve_entities=False, huge_tree=True))
    except etree.XMLSyntaxError:
        raise _cannot_append("is not well-formed XML", path) from None
    items, end_tag, rest = data.rpartition(f"</{root.tag}".encode())
    if not end_tag:
        raise _cannot_append("is no list of items in XML", path)
    return items, end_tag + rest


def _join_xml(path: Path, added: bytes) -> bytes:
    items, end = _read_xml(path)
    return items + _XML_ROOT.split(added, 1)[-1].rpartition(b"</")[0] + end


def _skip_equal_heading(path: Path, added: IO[bytes], encoding: str) -> bool:
    """Move past the heading of `added` if the file has the same, and is in the same charset."""
    try:
        with path.open(encoding=encoding, newline="") as old:
            heading = old.readline()
            while old.read(1 << 20):
                pass
    except UnicodeError:
        return False
    if added.readline().rstrip() == heading.rstrip().encode(encoding):
        return True
    added.seek(0)
    return False


def _join_csv(path: Path, added: str, encoding: str) -> bytes:
    """Put each added value under its heading. New columns go last, and the separator stays."""
    text = read_text(path)
    old_rows, new_rows = list(_csv_rows(text)), list(_csv_rows(added))
    if len(new_rows) < 2 and old_rows:
        return read_bytes(path)
    headings = old_rows[0] if old_rows else []
    headings += [""] * (max(map(len, old_rows), default=0) - len(headings))
    places = _place_columns(headings, new_rows[0] if new_rows else [], path)
    output = io.StringIO()
    output.write(_split_separator_line(text)[0])
    writer = csv.writer(output, delimiter=_find_delimiter(text))
    writer.writerow(headings)
    writer.writerows(row + [""] * (len(headings) - len(row)) for row in old_rows[1:])
    for row in new_rows[1:]:
        cells = dict(zip(places, row, strict=False))
        writer.writerow(cells.get(place, "") for place in range(len(headings)))
    # A spreadsheet that saved it in its own charset needs the mark to know UTF-8.
    is_plain = read_bytes(path) == text.encode(encoding, "replace")
    return output.getvalue().encode(encoding if is_plain else "utf-8-sig", "replace")


def _find_sheet(path: Path) -> tuple[str, workbooks.Row]:
    """Return the name of a workbook's first sheet, and its first row."""
    for name, rows in workbooks.read_sheets(path).items():
        return name, rows[0] if rows else (1, [])
    raise _cannot_append("has no visible sheet", path)


def _join_workbook(path: Path, added: bytes) -> bytes:
    names, *new_rows = workbooks.read_added_rows(added)
    if not new_rows:
        return read_bytes(path)
    sheet, (line, headings) = _find_sheet(path)
    places = _place_columns(headings, names, path)
    placed = (dict(zip(places, row, strict=False)) for row in new_rows)
    rows = ([cells.get(place) for place in range(len(headings))] for cells in placed)
    return workbooks.extend_workbook(path, (line, headings), rows, sheet)


def _place_columns(headings: list[str], names: list[str], path: Path) -> list[int]:
    """Return the column of each name. Those that `headings` lacks are added to it."""
    places: list[int] = []
    width = len(headings)
    for name in names:
        alike = [
            place
            for place, heading in enumerate(headings[:width])
            if place not in places
            and (heading == name or heading not in names)
            and normalize_heading(heading) == normalize_heading(name)
        ]
        places.append(alike[0] if alike else len(headings))
        headings += [] if alike else [name]
    if width and names and min(places) >= width:
        raise _cannot_append("has none of these columns in its first line", path)
    return places


def _split_separator_line(text: str) -> tuple[str, str]:
    """Split off a first line such as `sep=;`."""
    line = found[0] if (found := _SEPARATOR_LINE.match(text)) else ""
    return line, text[len(line) :]


def _find_delimiter(text: str) -> str:
    heading = _split_separator_line(text)[1].lstrip().partition("\n")[0]
    return max(",;\t|", key=heading.count)


def _csv_rows(text: str) -> Iterator[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    file = io.StringIO(_split_separator_line(text)[1], newline="")
    return filter(None, csv.reader(file, delimiter=_find_delimiter(text)))
