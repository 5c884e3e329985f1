"""A description's sample: a saved page, and the offers that it should give.

That of shop.yaml is the folder shop.sample beside it. docs/troubleshooting.md has the format.
"""

import gzip
import json
import zlib
from collections.abc import Callable, Iterator, Sequence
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
from sitespiders.description.secrets import Secrets, edit_bytes
from sitespiders.errors import InputError
from sitespiders.extraction.rules.offers import build_page, join, read_offers
from sitespiders.formats.feed_values import offer_to_record
from sitespiders.formats.files import read_bytes, read_text, write_file
from sitespiders.formats.yamlfile import YamlDocument
from sitespiders.items import FIELDS, Offer
from sitespiders.urls import check_web_url, without_secrets

PAGE_FILE = "page.gz"
EXPECTED_FILE = "expected.json"
_NOT_FROM_THE_PAGE = (
    *("site", "shop", "query", "source", "seen_at"),
    *("tax_added", "repaired", "doubt"),
)
SAMPLED_FIELDS = tuple(name for name in FIELDS if name not in _NOT_FROM_THE_PAGE)
_MONEY = ("price", "regular_price", "shipping")
# Ways to know a row again, surest first. Rows that are left over pair up in order.
_ROW_KEYS: tuple[Callable[[Offer], object], ...] = (
    lambda offer: (offer.url, offer.name, offer.sku),
    lambda offer: offer.url,
    lambda offer: offer.name,
    lambda offer: None,
)
MAX_LABEL_LENGTH = 40


class _Row(BaseModel):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True, defer_build=True)
    __pydantic_extra__: dict[str, str | None]

    price: Annotated[Decimal, Field(gt=0)] | None = None
    regular_price: Decimal | None = None
    shipping: Decimal | None = None


class _Expected(BaseModel):
    model_config = ConfigDict(defer_build=True)

    url: Annotated[str, AfterValidator(check_web_url)]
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
        """Return what the description makes of the saved page today."""
        file = self.folder / PAGE_FILE
        try:
            body = gzip.decompress(read_bytes(file))
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"can't be unpacked: {error}", file) from error
        return _read_offers(description, self.url, body, self.encoding)


def load_sample(description: Description) -> Sample | None:
    folder = _get_folder(description)
    if folder is None or not folder.is_dir():
        return None
    file = folder / EXPECTED_FILE
    try:
        data = json.loads(read_text(file))
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error.msg}", file, error.lineno) from None
    expected = YamlDocument(data, file).validate(_Expected)
    offers = [_build_offer(row.model_dump(), description, expected) for row in expected.offers]
    return Sample(folder, expected.url, expected.encoding, expected.query, offers)


def load_known_offers(description: Description) -> list[Offer]:
    """Return what the description gave while it worked, with any fields added to it since."""
    if (sample := load_sample(description)) is None:
        return []
    replayed = {(offer.url, offer.name): [offer] for offer in sample.replay(description)}
    return [join(replayed.get((offer.url, offer.name), []), [offer])[0] for offer in sample.offers]


def save_sample(description: Description, response: TextResponse, query: str | None) -> Path:
    """Keep the page and its offers beside the description's file, without its secrets."""
    secrets = Secrets(description)
    secrets.read_environment()
    url = secrets.redact(secrets.clean_address(without_secrets(response.url)))
    folder, body = _get_folder(description), edit_bytes(response.body, secrets.redact_page)
    if not isinstance(folder, Path):
        raise InputError("is inside a package, so no sample can be put beside it", description.path)
    offers = _read_offers(description, url, body, response.encoding)
    if not offers:
        raise InputError(f"finds no offers at {url}, so that makes no sample", description.path)
    expected = {
        "url": url,
        "encoding": response.encoding,
        "query": query,
        "offers": [_get_sampled_values(offer) for offer in offers],
    }
    text = json.dumps(expected, indent=1, ensure_ascii=False) + "\n"
    write_file(folder / PAGE_FILE, gzip.compress(body, mtime=0))
    write_file(folder / EXPECTED_FILE, text.encode(errors="backslashreplace"))
    return folder


def list_own_files(description: Description) -> list[tuple[Traversable, str]]:
    """Return the files of a description and of its sample, each with what it is."""
    folder = _get_folder(description)
    sample = [folder / name for name in (PAGE_FILE, EXPECTED_FILE)] if folder else []
    files = [(file, "a description") for file in description.files]
    return files + [(file, "part of a sample") for file in sample]


def _get_sampled_values(offer: Offer) -> dict[str, str]:
    """Return the fields that a sample keeps, as text."""
    return {
        name: value
        for name, value in offer_to_record(offer).items()
        if value is not None and name not in _NOT_FROM_THE_PAGE
    }


def _get_folder(description: Description) -> Traversable | None:
    beside: Traversable | None = getattr(description.path, "parent", None)
    return None if beside is None else beside / f"{description.id}.sample"


def _read_offers(description: Description, url: str, body: bytes, encoding: str) -> list[Offer]:
    """Read the offers without TAX and SHIPPING, as repair looks for these prices on the page."""
    flags = ["rendered"] if description.render else []
    response = HtmlResponse(url, body=body, encoding=encoding, flags=flags)
    return read_offers(description, build_page(description, response))


def _build_offer(row: dict[str, Any], description: Description, expected: _Expected) -> Offer:
    # A description's own field, such as `Variant`, may have become one of ours since.
    row = {normalize_field_name(name): value for name, value in row.items()}
    own = {name: value for name, value in row.items() if name not in FIELDS}
    blank = Offer(site=description.id or "", url=expected.url, query=expected.query, extra=own)
    return replace(
        blank, **{name: row[name] for name in SAMPLED_FIELDS if row.get(name) is not None}
    )


# Comparing offers with the sample's


def list_differences(expected: Sequence[Offer], found: Sequence[Offer]) -> list[str]:
    """Return a line for each field that differs, and for each row too few or too many."""
    if not found:
        return [f"no rows were found; the sample has {len(expected)}"]
    # A field that is newer than the sample has nothing to differ from.
    fields = {*FIELDS, *(name for offer in expected for name in offer.extra)}
    for name in ("variant", "price_per"):
        if not any(getattr(offer, name) for offer in expected):
            fields.remove(name)
    partners, surplus = _pair_rows(expected, found)
    lines = []
    for index, offer in enumerate(expected):
        row = f"row {index + 1} ({_format_label(offer)})"
        if (partner := partners.get(index)) is None:
            lines.append(f"{row}: is missing")
        else:
            lines += (f"{row}: {line}" for line in _iter_field_differences(offer, partner, fields))
    return lines + [f"a row that the sample lacks: {_format_label(offer)}" for offer in surplus]


def _pair_rows(
    expected: Sequence[Offer], found: Sequence[Offer]
) -> tuple[dict[int, Offer], list[Offer]]:
    """Return the found row for each expected one, and the rest. A lost row shifts no other."""
    partners: dict[int, Offer] = {}
    surplus = list(found)
    for key in _ROW_KEYS:
        waiting: dict[object, list[Offer]] = {}
        for offer in surplus:
            waiting.setdefault(key(offer), []).append(offer)
        for index, offer in enumerate(expected):
            if index not in partners and waiting.get(key(offer)):
                partners[index] = waiting[key(offer)].pop(0)
        taken = set(map(id, partners.values()))
        surplus = [offer for offer in surplus if id(offer) not in taken]
    return partners, surplus


def _iter_field_differences(expected: Offer, found: Offer, fields: set[str]) -> Iterator[str]:
    wanted, given = _get_sampled_values(expected), _get_sampled_values(found)
    for name in wanted | given:
        was, now = wanted.get(name), given.get(name)
        is_same = Decimal(was) == Decimal(now) if name in _MONEY and was and now else was == now
        # A buy button gives this, whatever the rules are.
        is_implied = (name, was, now) == ("availability", None, "InStock")
        if not (is_same or is_implied) and name in fields:
            yield f"{name}: expected {_format_value(was, name)}, got {_format_value(now, name)}"


def _format_value(value: str | None, name: str) -> str:
    return "nothing" if value is None else value if name in _MONEY else repr(value)


def _format_label(offer: Offer) -> str:
    label = offer.full_name or offer.url
    return (
        label if len(label) <= MAX_LABEL_LENGTH else label[: MAX_LABEL_LENGTH - len("...")] + "..."
    )
