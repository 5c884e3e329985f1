"""Reading and writing the user's files."""

from importlib.resources.abc import Traversable
from pathlib import Path
from uuid import uuid4

from w3lib.encoding import read_bom

from sitespiders.errors import InputError


def read_bytes(path: Traversable, max_bytes: int | None = None) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(-1 if max_bytes is None else max_bytes + 1)
    except OSError as error:
        raise InputError(f"can't be read: {error.strerror or error}", path) from error
    if max_bytes is not None and len(data) > max_bytes:
        raise InputError(f"is larger than the limit of {max_bytes:,} bytes", path)
    return data


def read_text(path: Traversable, max_bytes: int | None = None) -> str:
    """Read a file in UTF-8, UTF-16 with a byte order mark, or Windows-1252."""
    data = read_bytes(path, max_bytes)
    encoding, mark = read_bom(data)
    try:
        return data.removeprefix(mark or b"").decode(encoding or "utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def write_file(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step, so that a failure leaves the old file whole."""
    draft = path.with_name(f".{path.name}.{uuid4().hex}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"can't be written: {error.strerror or error}", path) from error
