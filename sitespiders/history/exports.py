"""Rows of history as CSV, a workbook, JSON or JSON Lines."""

import io
import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from sitespiders.errors import InputError
from sitespiders.formats.appending import append_file, check_appendable
from sitespiders.formats.feed_values import serialize_value
from sitespiders.formats.files import write_file
from sitespiders.formats.tables import build_table

_FORMATS = ("csv", "xlsx", "json", "jsonl", "jsonlines", "jl")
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
            raise InputError("name a .csv, .xlsx, .json or .jsonl file, or add :csv", argument)
        return cls(None if name == "-" else Path(name), format, append)

    def write(self, columns: Sequence[str], rows: Rows) -> None:
        content = self._build(columns, rows)
        if self.path is None:
            sys.stdout.buffer.write(content)
        elif self.append:
            check_appendable(self.path, self.format, columns)
            append_file(self.path, io.BytesIO(content), self.format)
        else:
            write_file(self.path, content)

    def _build(self, columns: Sequence[str], rows: Rows) -> bytes:
        if self.format in ("csv", "xlsx"):
            cells = ([_cell(row[name]) for name in columns] for row in rows)
            return build_table(self.format, "History", columns, cells)
        if self.format == "json":
            return ("[\n" + ",\n".join(map(_json, rows)) + "\n]\n").encode()
        return "".join(f"{_json(row)}\n" for row in rows).encode()


def _json(value: Any) -> str:
    return _ENCODER.encode(value)


def _cell(value: Any) -> Any:
    return _json(value) if type(value) is list else value
