"""Reading and writing the user's files."""

import errno
import math
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources.abc import Traversable
from pathlib import Path
from tempfile import gettempdir
from typing import IO
from uuid import uuid4

import charset_normalizer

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
    # The last options switch off judging by how the text looks, which misreads short files: the
    # first of the charsets that decodes all of it wins.
    text = charset_normalizer.from_bytes(
        read_bytes(path, max_bytes),
        cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"],
        preemptive_behaviour=False,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        language_threshold=math.inf,
    ).best()
    if text is None:
        raise InputError("is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8", path)
    return str(text)


def write_file(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step, so that a failure leaves the old file whole."""
    with replacing(path) as draft:
        draft.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Give a draft that then takes the file's place. A link to it and its permissions stay."""
    target = Path(os.path.realpath(path))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        can_rename = os.access(target.parent, os.W_OK) and not target.is_char_device()
        folder = target.parent if can_rename else Path(gettempdir())
        draft = folder / f".{target.name[:50]}.{uuid4().hex}"
        try:
            with draft.open("xb") as file:
                if target.is_file():
                    shutil.copymode(target, draft)
                yield file
            if not (can_rename and _rename(draft, target)):
                shutil.copyfile(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise write_error(error, path) from error


def _rename(draft: Path, target: Path) -> bool:
    """Rename, unless the file is mounted on its own, as in a container."""
    try:
        draft.replace(target)
    except OSError as error:
        if error.errno != errno.EBUSY:
            raise
        return False
    return True


def write_error(error: OSError, file: object) -> InputError:
    return InputError(f"can't be written: {error.strerror or error}", file)


def is_same_file(one: Path, other: Path) -> bool:
    """Do two paths lead to one file, be it through a link, or one that is yet to be made?"""
    one, other = (Path(os.path.realpath(path)) for path in (one, other))
    try:
        return one == other or one.samefile(other)
    except OSError:
        return False
