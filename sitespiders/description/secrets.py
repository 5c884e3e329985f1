"""What a shop is sent that nobody else may see, and how to take it out of a text."""

import html
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from functools import cached_property
from hashlib import sha256
from itertools import pairwise
from typing import Self
from urllib.parse import parse_qsl, quote, quote_plus, unquote, urlsplit

from w3lib.http import basic_auth_header

from sitespiders.description.model import Description
from sitespiders.description.placeholders import (
    IN_USE,
    MARK,
    SECRET,
    find_marked_names,
    iter_named_texts,
    make_mark,
    make_variable_name,
    with_marks,
)
from sitespiders.errors import InputError
from sitespiders.items import Offer
from sitespiders.urls import drop_parameters, is_secret_name, site_and_port

HIDDEN = "***"
MIN_LENGTH = 4
# From these lengths on, even plain words or digits are not on a page by chance.
_LONG_SECRET, _LONG_KEPT_VALUE = 8, 20
_ORDINARY = re.compile(r"(?:(?:[A-Z]?[a-z]+|[A-Z]{1,3}|\d+)(?:[-_.,:/\s]+|$))+")
_RANDOM = re.compile(r"(?=.*[a-zA-Z]\d)(?=.*\d[a-zA-Z])[\w+/=.-]{16,}", re.ASCII)
_SLUG = re.compile(r"[g-zG-Z].*[-.]|[-.].*[g-zG-Z]")  # unlike a UUID
# Parameters that choose goods or their order, whatever their values look like.
_SELECTING = re.compile(
    r"id|sku|.*(?:product|item|variant|cat|collection|brand|model|dep|store|sort|order|filter"
    r"|field|type|lang|locale|currency|query|view|include|index|route).*",
    re.IGNORECASE,
)
_STAND_IN = re.compile(rb"\0secret:[0-9a-f]{16}")
_OFFER_TEXTS = [spec.name for spec in fields(Offer) if spec.name not in ("site", "query")]


class Secrets:
    """One shop's secrets in one crawl.

    Those from the environment and the kept values are filled in for their marks. Those that a
    description or an address spells out are known by their names, or by looking like a key.
    """

    def __init__(self, description: Description) -> None:
        self.description = description
        self.address = with_marks(description.qhandl or "", description.kept_names)
        self._logins: set[tuple[str, str]] = set()
        self._values: dict[str, str] = {}
        # The parameters that carry each mark.
        self._carriers: list[tuple[str, str]] = []
        # Every value that a mark has had. `_masks` has the spellings that are surely that value.
        self._known: set[str] = set()
        self._masks: dict[str, str] = {}
        # Written secrets: parameters to leave out of addresses, and values to hide anywhere.
        self._parameters: set[tuple[str, str]] = set()
        self._written: set[str] = set()
        self.add_address(self.address, is_search=description.needs_query)
        for name, value in _iter_sent_values(description):
            self._add_sent_value(name, value, may_be_key=True)
        IN_USE.add(self)

    @classmethod
    def load(cls, description: Description) -> Self:
        """Read the description's secrets from the environment, or raise InputError."""
        secrets = cls(description)
        if missing := secrets.read_environment():
            cause = f"needs a secret: set {' and '.join(missing)} in the environment"
            raise InputError(cause, description.path or description.site)
        return secrets

    def read_environment(self) -> list[str]:
        """Take the secrets that are set, and return the variables of the others."""
        missing = []
        for name in self.description.secret_names:
            variable = make_variable_name(self.description.site, name)
            if value := os.environ.get(variable, "").strip("\r\n"):
                self.set_value(name, value)
            else:
                missing.append(variable)
        return missing

    def add_address(self, url: str, is_search: bool = False) -> None:
        """Take note of the login and the keys in an address that the user gave."""
        parts = urlsplit(url)
        if parts.username is not None:
            self._logins.add((unquote(parts.username), unquote(parts.password or "")))
            self._add_sent_value("password", unquote(parts.password or parts.username), True)
            if len(self._logins) > 1:
                raise InputError(f"the addresses at {site_and_port(url)} have different logins")
        # In /item.php?key=A12, the key is all that names the product.
        has_own_path = is_search or re.search(r"[-\d]", parts.path)
        for name, value in parse_qsl(parts.query):
            if has_own_path or name.lower() != "key":
                self._add_sent_value(name, value, may_be_key=is_search)
        segments = parts.path.split("/") if is_search else []
        for before, segment in pairwise(segments):
            is_random = _RANDOM.fullmatch(segment) and not _SLUG.search(segment)
            if is_random or (is_secret_name(before) and _stands_out(segment)):
                self._add_sent_value("key", segment)

    def set_value(self, name: str, value: str) -> None:
        """Give a secret or a kept value its value. Earlier ones stay hidden."""
        mark = make_mark(name)
        self._values[mark] = value
        self._known.add(value)
        is_long = len(value) >= (_LONG_SECRET if name.startswith(SECRET) else _LONG_KEPT_VALUE)
        for spelling in _spell(value):
            if (is_long or _stands_out(value)) and not value.isdecimal():  # JSON has them unquoted
                self._masks[spelling] = mark
            for carrier in (carrier for carrier, other in self._carriers if other == mark):
                self._masks[f"{carrier}={spelling}"] = f"{carrier}={mark}"
        self._forget_patterns()

    def is_own_site(self, url: str, with_steps: bool = False) -> bool:
        """May the address be sent secrets? Not over http, if the description says https."""
        steps = self.description.step_urls if with_steps else ()
        return any(
            site_and_port(url) == site_and_port(own)
            and (url.startswith("https:") or not own.startswith("https:"))
            for own in (self.address, *steps)
        )

    @property
    def authorization(self) -> bytes | None:
        """The header for the login in the address."""
        for login in self._logins:
            user, password = map(self.fill, login)
            return basic_auth_header(user, password, "utf-8")
        return None

    @property
    def written_values(self) -> set[str]:
        """The secrets that the description or an address spells out."""
        return self._written | {value for _, value in self._parameters}

    def fill(self, text: str, escape: Callable[[str], str] = str) -> str:
        """Put in the values. The mark of one that is yet to be kept stays."""
        return MARK.sub(
            lambda mark: escape(self._values[mark[0]]) if mark[0] in self._values else mark[0], text
        )

    def mask(self, text: str) -> str:
        """Undo `fill`, where a value is surely the value and not a word or number like it."""
        if not any(spelling in text for spelling in self._masks):
            return text
        return self._mask_pattern.sub(lambda found: self._masks[found[0]], text)

    def clean_address(self, url: str) -> str:
        """Leave out the parameters that hold a secret."""
        url = self.mask(url)
        if not self._data_pattern.search(url):
            return url
        return drop_parameters(
            url,
            lambda name, value: (
                (name, value) in self._parameters or bool(self._value_pattern.search(value))
            ),
        )

    def redact(self, text: str) -> str:
        """Hide what is surely a secret, in a page or in a value from one."""
        if not self._data_pattern.search(text := self.mask(text)):
            return text
        return self._data_pattern.sub(
            lambda found: found[0].partition("=")[0] + f"={HIDDEN}" if found["pair"] else HIDDEN,
            text,
        )

    def redact_message(self, text: str) -> str:
        """Hide whatever may be a secret, in a text that nothing is read from."""
        return self._message_pattern.sub(HIDDEN, self.redact(text))

    def redact_page(self, text: str) -> str:
        """Redact a page for a sample. A secret of digits, such as a postcode, becomes 0."""
        values = self._known | self._written
        numbers = [value for value in values if value.isdecimal() and len(value) >= MIN_LENGTH]
        return self.redact(_compile_tokens(numbers).sub("0", text))

    def redact_offer(self, offer: Offer) -> None:
        for name in _OFFER_TEXTS:
            value = getattr(offer, name)
            if isinstance(value, str):
                redact = self.redact_message if name == "doubt" else self._redact_value
                setattr(offer, name, redact(value))
            elif isinstance(value, list):
                value[:] = map(self._redact_value, value)
            elif isinstance(value, dict):
                value.update(
                    {key: text and self._redact_value(text) for key, text in value.items()}
                )

    def __bool__(self) -> bool:
        """Is there anything to hide?"""
        return bool(self._parameters or self._written or self._known or self.description.session)

    def _redact_value(self, text: str) -> str:
        is_address = text.startswith(("http://", "https://"))
        return self.redact(self.clean_address(text) if is_address else text)

    def _add_sent_value(self, name: str, value: str, may_be_key: bool = False) -> None:
        """Sort out one value that is sent. With `may_be_key`, its looks can make it a secret."""
        if find_marked_names(value):
            self._carriers += [(name, value)] * bool(MARK.fullmatch(value))
            return
        if not value or "{" in value:
            return
        is_short = len(value) < MIN_LENGTH or value.isdecimal()
        is_named = is_secret_name(name) and (may_be_key or not is_short)
        if is_named or (may_be_key and _stands_out(value) and not _SELECTING.fullmatch(name)):
            self._parameters.add((name, value))
            # The second is for "Bearer abc".
            for part in {value, value.rpartition(" ")[2]}:
                is_plain = len(part) < _LONG_SECRET and not _stands_out(part)
                if _RANDOM.fullmatch(part) or (is_named and not is_plain):
                    self._written.add(part)
            self._forget_patterns()

    def _forget_patterns(self) -> None:
        for name in ("_mask_pattern", "_value_pattern", "_data_pattern", "_message_pattern"):
            vars(self).pop(name, None)

    @cached_property
    def _mask_pattern(self) -> re.Pattern[str]:
        return _compile_tokens(self._masks)

    @cached_property
    def _value_pattern(self) -> re.Pattern[str]:
        values = _compile_tokens(text for value in self._written for text in _spell(value))
        return re.compile(f"{MARK.pattern}|{values.pattern}", re.ASCII)

    @cached_property
    def _data_pattern(self) -> re.Pattern[str]:
        pairs = _compile_tokens(
            f"{name}={text}" for name, value in self._parameters for text in _spell(value)
        )
        return re.compile(f"(?P<pair>{pairs.pattern})|{self._value_pattern.pattern}", re.ASCII)

    @cached_property
    def _message_pattern(self) -> re.Pattern[str]:
        values = self._known | {value for _, value in self._parameters}
        return _compile_tokens(
            text for value in values if len(value) >= MIN_LENGTH for text in _spell(value)
        )


class Concealer:
    """Swaps written secrets for their digests in what is stored to be read again, and back."""

    def __init__(self, values: Iterable[str] = ()) -> None:
        texts = {text for value in values if len(value) >= MIN_LENGTH for text in _spell(value)}
        secrets = sorted((text.encode(errors="replace") for text in texts), key=len, reverse=True)
        self._stand_ins = {
            secret: b"\0secret:" + sha256(secret).hexdigest()[:16].encode() for secret in secrets
        }
        self._secrets = {stand_in: secret for secret, stand_in in self._stand_ins.items()}
        self._pattern = re.compile(b"|".join(map(re.escape, secrets)))

    def conceal(self, data: bytes) -> bytes:
        if not self._stand_ins:
            return data
        return self._pattern.sub(lambda found: self._stand_ins[found[0]], data)

    def reveal(self, data: bytes) -> bytes:
        """Undo `conceal`, or raise KeyError if the data had a secret that is no longer in use."""
        return _STAND_IN.sub(lambda found: self._secrets[found[0]], data)


def edit_bytes(data: bytes, change: Callable[[str], str]) -> bytes:
    """Change a body as text, leaving its other bytes as they are, whatever its charset."""
    return change(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")


def _iter_sent_values(description: Description) -> Iterator[tuple[str, str]]:
    kept = description.kept_names
    yield from ((name, with_marks(value, kept)) for name, value in description.param)
    yield from iter_named_texts(with_marks([description.body, description.cookies], kept))
    for name, value in with_marks(description.headers, kept).items():
        if is_secret_name(name) or _RANDOM.fullmatch(value):  # the others name types and agents
            yield name, value
    for step in description.session:
        yield from iter_named_texts(with_marks(step.fields, kept))
        yield from parse_qsl(urlsplit(with_marks(step.url, kept)).query)


def _stands_out(value: str) -> bool:
    """Is it unlike the words and numbers that a page holds anyway?"""
    is_one_word = len(value) >= MIN_LENGTH and len(value.split()) <= 2
    return is_one_word and value.isascii() and not _ORDINARY.fullmatch(value)


def _spell(value: str) -> set[str]:
    """Return the ways in which an address, HTML and JSON write a value."""
    in_json = json.dumps(value)[1:-1]
    plain = {value, html.escape(value), in_json, in_json.replace("/", "\\/")}
    quoted = {quote(value, "", errors="replace"), quote_plus(value, errors="replace")}
    return plain | quoted | {quote(text, "", errors="replace") for text in (*quoted, in_json)}


def _compile_tokens(texts: Iterable[str]) -> re.Pattern[str]:
    """Match any of the texts, but not as a part of a longer word or number."""
    choices = "|".join(map(re.escape, sorted(set(texts), key=len, reverse=True))) or "(?!)"
    start = r"(?:(?<![A-Za-z0-9])|(?<=%[0-9A-Fa-f]{2})|(?<=%25[0-9A-F]{2})|(?<=\\u00[0-9a-f]{2}))"
    return re.compile(f"{start}(?:{choices})(?![A-Za-z0-9])")
