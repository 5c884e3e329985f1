"""A description's sample: a saved page, and the offers that it should give.

That of shop.yaml is the folder shop.sample beside it. docs/verify-and-repair.md has the format.
"""

import gzip
import json
import zlib
from dataclasses import dataclass, replace
from decimal import Decimal
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from scrapy.http import HtmlResponse, TextResponse

from sitespiders.description.field_types import Encoding
from sitespiders.description.model import Description
from sitespiders.description.rules import normalize_field_name
from sitespiders.errors import InputError
from sitespiders.extraction.rules.offers import build_page, join, read_offers
from sitespiders.formats.feed_values import offer_to_record
from sitespiders.formats.files import read_bytes, read_text, write_file
from sitespiders.formats.yamlfile import YamlDocument
from sitespiders.items import FIELDS, Offer
from sitespiders.urls import is_web_url, without_secrets

PAGE_FILE = "page.gz"
EXPECTED_FILE = "expected.json"
_NOT_FROM_THE_PAGE = (
    *("site", "shop", "query", "source", "seen_at"),
    *("tax_added", "repaired", "doubt"),
)
SAMPLED_FIELDS = tuple(name for name in FIELDS if name not in _NOT_FROM_THE_PAGE)


def _web_url(url: str) -> str:
    if not is_web_url(url):
        raise ValueError("expected an address that starts with http:// or https://")
    return url


class _Row(BaseModel):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True, defer_build=True)
    __pydantic_extra__: dict[str, str | None]

    price: Annotated[Decimal, Field(gt=0)] | None = None
    regular_price: Decimal | None = None
    shipping: Decimal | None = None


class _Expected(BaseModel):
    model_config = ConfigDict(defer_build=True)

    url: Annotated[str, AfterValidator(_web_url)]
    encoding: Encoding = "utf-8"
    query: str | None = None
    offers: list[_Row] = Field(min_length=1)


@dataclass(frozen=True)
class Sample:
    folder: Traversable
    url: str
    encoding: str
    query: str | None
    offers: list[Offer]

    def replay(self, description: Description) -> list[Offer]:
        """What the description makes of the saved page today."""
        file = self.folder / PAGE_FILE
        try:
            body = gzip.decompress(read_bytes(file))
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"can't be unpacked: {error}", file) from error
        return _offers_in(description, self.url, body, self.encoding)


def load_sample(description: Description) -> Sample | None:
    folder = _folder_of(description)
    if folder is None or not folder.is_dir():
        return None
    file = folder / EXPECTED_FILE
    try:
        data = json.loads(read_text(file))
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error.msg}", file, error.lineno) from None
    expected = YamlDocument(data, file).validate(_Expected)
    offers = [_offer(row.model_dump(), description, expected) for row in expected.offers]
    return Sample(folder, expected.url, expected.encoding, expected.query, offers)


def known_offers(description: Description) -> list[Offer]:
    """What the description gave while it worked, with any fields that were added to it since."""
    if (sample := load_sample(description)) is None:
        return []
    replayed = {(each.url, each.name): [each] for each in sample.replay(description)}
    return [join(replayed.get((each.url, each.name), []), [each])[0] for each in sample.offers]


def save_sample(description: Description, response: TextResponse, query: str | None) -> Path:
    """Keep the page and its offers beside the description's file."""
    folder, url = _folder_of(description), without_secrets(response.url)
    if not isinstance(folder, Path):
        raise InputError("is inside a package, so no sample can be put beside it", description.path)
    offers = _offers_in(description, url, response.body, response.encoding)
    if not offers:
        raise InputError(f"finds no offers at {url}, so that makes no sample", description.path)
    expected = {
        "url": url,
        "encoding": response.encoding,
        "query": query,
        "offers": [sampled_values(offer) for offer in offers],
    }
    text = json.dumps(expected, indent=1, ensure_ascii=False) + "\n"
    write_file(folder / PAGE_FILE, gzip.compress(response.body, mtime=0))
    write_file(folder / EXPECTED_FILE, text.encode(errors="backslashreplace"))
    return folder


def list_own_files(description: Description) -> list[tuple[Traversable, str]]:
    """Return the files of a description and of its sample, each with what it is."""
    folder = _folder_of(description)
    sample = [folder / name for name in (PAGE_FILE, EXPECTED_FILE)] if folder else []
    files = [(file, "a description") for file in description.files]
    return files + [(file, "part of a sample") for file in sample]


def sampled_values(offer: Offer) -> dict[str, str]:
    """The fields that a sample keeps, as text."""
    return {
        name: value
        for name, value in offer_to_record(offer).items()
        if value is not None and name not in _NOT_FROM_THE_PAGE
    }


def _folder_of(description: Description) -> Traversable | None:
    beside: Traversable | None = getattr(description.path, "parent", None)
    return None if beside is None else beside / f"{description.id}.sample"


def _offers_in(description: Description, url: str, body: bytes, encoding: str) -> list[Offer]:
    """Without TAX and SHIPPING: repair looks for these prices on the page."""
    flags = ["rendered"] if description.render else []
    response = HtmlResponse(url, body=body, encoding=encoding, flags=flags)
    return read_offers(description, build_page(description, response))


def _offer(row: dict[str, Any], description: Description, expected: _Expected) -> Offer:
    # A description's own field, such as `Variant`, may have become one of ours since.
    row = {normalize_field_name(name): value for name, value in row.items()}
    own = {name: value for name, value in row.items() if name not in FIELDS}
    blank = Offer(site=description.id or "", url=expected.url, query=expected.query, extra=own)
    return replace(
        blank, **{name: row[name] for name in SAMPLED_FIELDS if row.get(name) is not None}
    )
