"""Containers that keep a crawl's memory flat, however many addresses it meets."""

import zlib
from array import array
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable
from hashlib import blake2b
from itertools import islice

_URLS_IN_A_PACK = 500


class DigestSet:
    """A set that keeps eight bytes of each text or tuple, and so can only be asked."""

    def __init__(self) -> None:
        self._digests = array("Q")

    def add(self, value: object) -> None:
        place, digest, is_there = self._find(value)
        if not is_there:
            self._digests.insert(place, digest)

    def __contains__(self, value: object) -> bool:
        return self._find(value)[2]

    def _find(self, value: object) -> tuple[int, int, bool]:
        digest = int.from_bytes(blake2b(ascii(value).encode(), digest_size=8).digest())
        place = bisect_left(self._digests, digest)
        return place, digest, place < len(self._digests) and self._digests[place] == digest


class Backlog:
    """A queue of addresses, each with its depth, compressed until their turn is near."""

    def __init__(self) -> None:
        self._packs: deque[tuple[bytes, int]] = deque()
        self._unpacked: deque[tuple[str, int]] = deque()

    def extend(self, urls: Iterable[str], depth: int) -> None:
        rest = iter(urls)
        while pack := list(islice(rest, _URLS_IN_A_PACK)):
            self._packs.append((zlib.compress("\0".join(pack).encode(errors="replace")), depth))

    def pop(self) -> tuple[str, int]:
        if not self._unpacked:
            pack, depth = self._packs.popleft()
            self._unpacked += ((url, depth) for url in zlib.decompress(pack).decode().split("\0"))
        return self._unpacked.popleft()

    def clear(self) -> None:
        self._packs.clear()
        self._unpacked.clear()

    def __bool__(self) -> bool:
        return bool(self._unpacked or self._packs)
