"""The watch list that `scrapy watch` reads (see docs/history.md)."""

import re
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainValidator,
    RootModel,
    model_validator,
)

from sitespiders.comparison.price_list.suggestions import parse_rules
from sitespiders.description.field_types import to_list
from sitespiders.errors import InputError
from sitespiders.formats.scalars import as_boolean, as_decimal
from sitespiders.formats.yamlfile import FileModel, KeyPathError, YamlDocument
from sitespiders.history.alerts.notifications import check_target
from sitespiders.history.alerts.variants import check_variant
from sitespiders.prices.parsing import Price, parse_price
from sitespiders.urls import check_web_url, redact_addresses

# No thousands marks and at most two decimals, so that no amount can be read two ways.
_AMOUNT = re.compile(r"([^\d\s.,+%-]*)\s*(\d+(?:[.,]\d\d?)?)\s*([^\d\s,+%-]*)")
PRICING_KEYS = ("undercut", "min_margin", "vat")


def _parse_limit(text: Any) -> Price:
    parts = _AMOUNT.fullmatch(str(text).strip())
    amount = as_decimal(parts[2]) if parts else None
    if not parts or not amount or (parts[1] and parts[3]):
        raise ValueError(f"expected an amount such as 1299 or 19.99 EUR, not {text!r}")
    sign = parts[1] or parts[3]
    if not sign:
        return Price(amount, None)
    named = parse_price(f"1 {sign.upper() if len(sign) == 3 else sign}")
    if not named or not named.currency or named.amount != 1:
        raise ValueError(f"{sign!r} doesn't name one currency; write its code, as in {amount} USD")
    return Price(amount, named.currency)


def _parse_percentage(text: Any) -> Decimal:
    number, sign, rest = str(text).strip().partition("%")
    percent = as_decimal(number) if sign and not rest else None
    if not percent or percent >= 100:
        raise ValueError(f"expected a percentage between 0 and 100, such as 10%, not {text!r}")
    return percent


def _parse_change(text: Any) -> Decimal | None:
    """Return the smallest move that counts, in percent, or None if the condition is off."""
    if (is_on := as_boolean(text)) is not None:
        return Decimal(0) if is_on else None
    if "%" not in str(text):
        raise ValueError(f"expected true, or a percentage such as 5%, not {text!r}")
    return _parse_percentage(text)


def _comma_separated(value: Any) -> Any:
    return [part.strip() for part in value.split(",")] if isinstance(value, str) else value


Targets = Annotated[list[Annotated[str, AfterValidator(check_target)]], BeforeValidator(to_list)]
Address = Annotated[str, AfterValidator(check_web_url)]


class Watch(FileModel):
    query: str | None = None
    url: Address | None = None
    # One product at several addresses.
    urls: list[Address] = Field(default=[], min_length=1)
    variant: Annotated[str, AfterValidator(check_variant)] | None = None
    sites: Annotated[list[str], BeforeValidator(_comma_separated)] = []
    under: Annotated[Price, PlainValidator(_parse_limit)] | None = None
    drop: Annotated[Decimal, PlainValidator(_parse_percentage)] | None = None
    back_in_stock: bool = False
    change: Annotated[Decimal | None, PlainValidator(_parse_change)] = None
    all_time_low: bool = False
    used: bool = False
    all_results: bool = False
    # A price list, and the rules for the price that its alerts suggest.
    against: str | None = None
    undercut: str | None = None
    min_margin: str | None = None
    vat: str | None = None
    notify: Targets = Field(default=[], repr=False)

    @property
    def subject(self) -> str:
        """What is watched. It is part of the stored keys, so its form must never change."""
        addresses = " ".join(sorted(set(self.urls)))
        return (self.query or self.url or addresses or self.against or "").strip()

    @property
    def label(self) -> str:
        """The subject for messages, without an address's login or keys."""
        if self.against:
            return Path(self.against).name
        first, *others = dict.fromkeys(self.urls or [self.subject])
        more = f" and {len(others)} more" if others else ""
        variant = f" ({self.variant})" if self.variant else ""
        return f"{redact_addresses(first)}{more}{variant}"

    @property
    def judges_prices(self) -> bool:
        return bool(self.under or self.drop or self.change is not None or self.all_time_low)

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.against:
            return self._check_price_list_keys()
        if stray := self.model_fields_set.intersection(PRICING_KEYS):
            raise KeyPathError("goes with against", min(stray))
        if not self.subject or (self.query and self.url):
            raise ValueError("a watch needs either a query or a url, or urls, or against")
        if self.urls and (self.query or self.url):
            raise KeyPathError(f"doesn't go with {'query' if self.query else 'url'}", "urls")
        if not (self.judges_prices or self.back_in_stock):
            names = "under, drop, change, all_time_low or back_in_stock"
            raise ValueError(f"a watch needs a condition: {names}")
        if (self.url or self.urls) and self.sites:
            raise KeyPathError("goes with a query, not with a url", "sites")
        return self

    def _check_price_list_keys(self) -> Self:
        if stray := self.model_fields_set - {"against", "sites", "notify", *PRICING_KEYS}:
            raise KeyPathError("doesn't go with against", min(stray))
        parse_rules(self.undercut, self.min_margin, self.vat)
        return self


class WatchList(FileModel):
    watches: list[Watch] = Field(min_length=1)
    notify: Targets = Field(default=[], repr=False)


class _BareList(RootModel[list[Watch]]):
    root: list[Watch] = Field(min_length=1)


def load_watches(path: Path) -> list[Watch]:
    """The file's watches, each with its own targets or else the file's."""
    try:
        return _read_watches(path)
    except InputError as error:
        # A slip in the YAML can turn a target into a key, which the message would quote.
        raise InputError(re.sub(r"(\w+://)\S+", r"\1…", str(error))) from None


def _read_watches(path: Path) -> list[Watch]:
    document = YamlDocument.read(path)
    if isinstance(document.data, list):
        watches, targets = document.validate(_BareList).root, []
    else:
        whole = document.validate(WatchList)
        watches, targets = whole.watches, whole.notify
    return [_complete_watch(watch, targets, path.parent) for watch in watches]


def _complete_watch(watch: Watch, targets: list[str], folder: Path) -> Watch:
    # Cron starts in another folder, so a description's path is taken from the watch file's.
    sites = [str(folder / site) if (folder / site).is_file() else site for site in watch.sites]
    against = watch.against and str((folder / Path(watch.against).expanduser()).resolve())
    changes = {"notify": watch.notify or targets, "sites": sites, "against": against}
    return watch.model_copy(update=changes)
