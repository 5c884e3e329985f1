"""Keep what was extracted from a page, so that an unchanged page is not parsed twice."""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import fields
from decimal import Decimal
from functools import cache
from hashlib import sha256
from importlib.resources import files
from importlib.resources.abc import Traversable
from operator import attrgetter
from typing import Any

import babel
import parsel
from lxml import etree
from pydantic import BaseModel
from scrapy.http import TextResponse
from scrapy.statscollectors import StatsCollector

from sitespiders.description.model import Description
from sitespiders.extraction.page_content import PageContent
from sitespiders.items import Offer
from sitespiders.middlewares.cache.storage import CacheStorage, Slot
from sitespiders.outcomes import PageError, Status
from sitespiders.page.extent import EXTENT_HEADERS, Extent
from sitespiders.page.truncation import TRUNCATION_FLAGS

# In a request's meta: the slots of its page, and of the redirects that led to it.
TRAIL = "cache_trail"

_OFFER_FIELDS = tuple(field.name for field in fields(Offer))
_values_of = attrgetter(*_OFFER_FIELDS)
_DECIMAL = "\0"


class ResultCache:
    """Maps a page and the recipe that it was parsed with to its PageContent."""

    def __init__(self, storage: CacheStorage, stats: StatsCollector) -> None:
        self.storage = storage
        self.stats = stats
        # By id(), with the recipe itself held so that its id is not used again.
        self._recipes: dict[int, tuple[object, bytes | None]] = {}

    def get_or_extract(
        self, response: TextResponse, extract: Callable[[], PageContent], recipe: tuple[object, ...]
    ) -> PageContent:
        """Return what `extract` gives, or gave before. `recipe` is all it uses besides the page."""
        keys = [self._recipe_key(part) for part in recipe]
        slot = Slot(result_key(b"".join(filter(None, keys)), response))
        if all(keys) and (stored := self.storage.get(slot)):
            self.stats.inc_value("resultcache/hit")
            return from_bytes(stored)
        self.stats.inc_value("resultcache/miss")
        content = extract()
        if content.error and content.error.status in (Status.BLOCKED, Status.FAILED):
            # Only parsing shows that an answer is broken JSON, say, or a soft 404.
            self.storage.delete(*response.meta.get(TRAIL, ()))
        elif all(keys):
            with suppress(TypeError):
                self.storage.put(slot, to_bytes(content))
        return content

    def _recipe_key(self, part: object) -> bytes | None:
        if isinstance(part, str):  # such as an address, of which there is no end
            return recipe_key(part)
        if id(part) not in self._recipes:
            self._recipes[id(part)] = part, recipe_key(part)
        return self._recipes[id(part)][1]


class _HoldsCode(Exception):
    """A recipe includes a function, which may have changed since the last run."""


def recipe_key(recipe: object) -> bytes | None:
    """Digest how pages are parsed, or return None if that includes a function of the user's."""
    try:
        return sha256(_code_key() + ascii(_plain_values(recipe)).encode()).digest()
    except _HoldsCode:
        return None


def result_key(recipe: bytes, response: TextResponse) -> bytes:
    flags = [flag in response.flags for flag in (*TRUNCATION_FLAGS, "rendered")]
    names = ("Content-Type", "Content-Language", *EXTENT_HEADERS)
    headers = [response.headers.getlist(name) for name in names]
    digest = sha256(ascii((recipe, response.url, headers, flags)).encode())
    digest.update(response.body)
    return digest.digest()


def to_bytes(content: PageContent) -> bytes:
    parts = vars(content) | {"offers": [_values_of(offer) for offer in content.offers]}
    parts["extent"] = content.extent and vars(content.extent)
    return json.dumps(parts, default=_encode_decimal, separators=(",", ":")).encode()


def from_bytes(stored: bytes) -> PageContent:
    parts = json.loads(stored, object_hook=_decode_decimal)
    offers = [Offer(**dict(zip(_OFFER_FIELDS, row, strict=True))) for row in parts["offers"]]
    error = parts["error"] and PageError(Status(parts["error"][0]), parts["error"][1])
    extent = parts["extent"] and Extent(**parts["extent"])
    return PageContent(**parts | {"offers": offers, "error": error, "extent": extent})


def _encode_decimal(value: object) -> dict[str, str]:
    if not isinstance(value, Decimal):
        raise TypeError(f"can't store a {type(value).__name__}")
    return {_DECIMAL: str(value)}


def _decode_decimal(value: dict[str, Any]) -> Any:
    return Decimal(value[_DECIMAL]) if _DECIMAL in value else value


def _plain_values(value: Any) -> Any:
    """Turn a model into plain values. Its repr would leave out fields and shorten patterns."""
    if isinstance(value, BaseModel):
        own_name = value.id if isinstance(value, Description) else None
        return own_name, [_plain_values(getattr(value, name)) for name in type(value).model_fields]
    if isinstance(value, Mapping):
        return {key: _plain_values(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain_values(item) for item in value]
    if callable(value):
        raise _HoldsCode
    return (value.pattern, value.flags) if isinstance(value, re.Pattern) else value


@cache
def _code_key() -> bytes:
    """Digest our code and data, which change in a checkout or an egg while __version__ does not."""
    libraries = (parsel.__version__, etree.LIBXML_VERSION, babel.__version__)
    return digest_package(files("sitespiders")) + ascii(libraries).encode()


def digest_package(folder: Traversable) -> bytes:
    """Digest the name and content of every file. An egg is a zip file, with no useful times."""
    digest = sha256()
    for child in sorted(folder.iterdir(), key=attrgetter("name")):
        if child.name != "__pycache__" and not child.name.startswith("."):
            inner = digest_package(child) if child.is_dir() else sha256(child.read_bytes()).digest()
            digest.update(ascii(child.name).encode() + inner)
    return digest.digest()
