"""What was read from a page: its key, and how it is written down."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import fields
from decimal import Decimal
from functools import cache
from hashlib import sha256
from importlib.resources import files
from importlib.resources.abc import Traversable
from operator import attrgetter
from typing import Any

import parsel
from lxml import etree
from pydantic import BaseModel
from scrapy.http import TextResponse

from sitespiders import __version__
from sitespiders.description.model import Description
from sitespiders.extraction.content import PageContent
from sitespiders.items import Offer
from sitespiders.outcomes import PageError, Status

_READING_CODE = ("",)
_OFFER_FIELDS = tuple(each.name for each in fields(Offer))
_values_of = attrgetter(*_OFFER_FIELDS)
_DECIMAL = "\0"


class _HoldsCode(Exception):
    pass


def recipe_key(recipe: object) -> bytes | None:
    """A digest of how pages are read, or None where that includes a function of the user's."""
    try:
        return sha256(_code_key() + ascii(_spelt_out(recipe)).encode()).digest()
    except _HoldsCode:
        return None


def result_key(recipe: bytes, response: TextResponse) -> bytes:
    flags = [flag in response.flags for flag in ("cut", "rendered")]
    headers = [response.headers.get(name) for name in ("Content-Type", "Content-Language")]
    digest = sha256(ascii((recipe, response.url, headers, flags)).encode())
    digest.update(response.body)
    return digest.digest()


def to_bytes(content: PageContent) -> bytes:
    parts = vars(content) | {"offers": [_values_of(offer) for offer in content.offers]}
    return json.dumps(parts, default=_tagged, separators=(",", ":")).encode()


def from_bytes(stored: bytes) -> PageContent:
    parts = json.loads(stored, object_hook=_untagged)
    offers = [Offer(**dict(zip(_OFFER_FIELDS, row, strict=True))) for row in parts["offers"]]
    error = parts["error"] and PageError(Status(parts["error"][0]), parts["error"][1])
    return PageContent(**parts | {"offers": offers, "error": error})


def _tagged(value: object) -> dict[str, str]:
    if not isinstance(value, Decimal):
        raise TypeError(f"can't store a {type(value).__name__}")
    return {_DECIMAL: str(value)}


def _untagged(value: dict[str, Any]) -> Any:
    return Decimal(value[_DECIMAL]) if _DECIMAL in value else value


def _spelt_out(value: Any) -> Any:
    """Unlike a model's repr, this leaves out no field and shortens no pattern."""
    if isinstance(value, BaseModel):
        own_name = value.id if isinstance(value, Description) else None
        return own_name, [_spelt_out(getattr(value, name)) for name in type(value).model_fields]
    if isinstance(value, Mapping):
        return {key: _spelt_out(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_spelt_out(item) for item in value]
    if callable(value):
        raise _HoldsCode
    return (value.pattern, value.flags) if isinstance(value, re.Pattern) else value


@cache
def _code_key() -> bytes:
    """The source counts too: a checkout or a redeployed egg changes while __version__ does not."""
    digest = sha256(ascii((__version__, parsel.__version__, etree.LIBXML_VERSION)).encode())
    for name in _READING_CODE:
        for source in _sources(files("sitespiders") / name):
            digest.update(source)
    return digest.digest()


def _sources(place: Traversable) -> Iterator[bytes]:
    if place.name.endswith((".py", ".json", ".yaml")):
        yield place.read_bytes()
    elif place.is_dir() and place.name != "__pycache__":
        for child in sorted(place.iterdir(), key=attrgetter("name")):
            yield from _sources(child)
