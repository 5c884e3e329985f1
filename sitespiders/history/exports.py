"""Rows of history as CSV, JSON or JSON Lines."""

import csv
import io
import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from sitespiders.errors import InputError
from sitespiders.formats.appending import append_file, check_appendable
from sitespiders.formats.feed_values import escape_cell, serialize_value
from sitespiders.formats.files import write_file

_FORMATS = ("csv", "json", "jsonl", "jsonlines", "jl")
_ENCODER = json.JSONEncoder(default=serialize_value, ensure_ascii=False)

Rows = Sequence[dict[str, Any]]


@dataclass(frozen=True)
class Export:
    # None is standard output.
    path: Path | None
    format: str
    append: bool

    @classmethod
    def parse(cls, argument: str, append: bool) -> Self:
        """From FILE or FILE:FORMAT, as Scrapy's -o and -O take them."""
        name, _, format = argument.rpartition(":")
        if not name or format not in _FORMATS:
            name, format = argument, Path(argument).suffix[1:].lower()
        if format not in _FORMATS:
            raise InputError("name a .csv, .json or .jsonl file, or add :csv to it", argument)
        return cls(None if name == "-" else Path(name), format, append)

    def write(self, columns: Sequence[str], rows: Rows) -> None:
        if self.format == "csv":
            text = _csv(columns, rows)
        elif self.format == "json":
            text = "[\n" + ",\n".join(map(_json, rows)) + "\n]\n"
        else:
            text = "".join(f"{_json(row)}\n" for row in rows)
        if self.path is None:
            sys.stdout.buffer.write(text.encode())
        elif self.append:
            check_appendable(self.path, self.format, columns)
            append_file(self.path, io.BytesIO(text.encode()), self.format)
        else:
            write_file(self.path, text)


def _csv(columns: Sequence[str], rows: Rows) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows(
        [value if (value := row[name]) is None else _cell(value) for name in columns]
        for row in rows
    )
    return text.getvalue()


def _json(value: Any) -> str:
    return _ENCODER.encode(value)


def _cell(value: Any) -> Any:
    if type(value) is str and value[:1].isalnum():
        return value  # nearly every cell, at a fraction of the cost
    return _json(value) if type(value) is list else escape_cell(value)
