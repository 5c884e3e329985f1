"""The watch list that `scrapy watch` reads (see docs/alerts.md), and its alert conditions.

A condition's `judge` takes its stored state for an offer and the offer's current price. It returns
the state to store next, and the reason for an alert, if any. What a page omits changes nothing.
"""

import re
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainValidator,
    RootModel,
    model_validator,
)

from sitespiders.comparison.exchange_rates import Rates
from sitespiders.comparison.price_list.suggestions import parse_rules
from sitespiders.comparison.report.wording import money
from sitespiders.errors import InputError
from sitespiders.formats.yamlfile import FileModel, KeyPathError, YamlDocument
from sitespiders.history.alerts.notifications import check_target
from sitespiders.history.price_history import PriceState
from sitespiders.items import SOLD_OUT
from sitespiders.prices.parsing import Price, parse_price
from sitespiders.urls import redact_addresses

# No thousands marks and at most two decimals, so that no amount can be read two ways.
_AMOUNT = re.compile(r"([^\d\s.,+%-]*)\s*(\d+(?:[.,]\d\d?)?)\s*([^\d\s,+%-]*)")
PRICING_KEYS = ("undercut", "min_margin", "vat")


def _limit(text: Any) -> Price:
    parts = _AMOUNT.fullmatch(str(text).strip())
    amount = Decimal(parts[2].replace(",", ".")) if parts else None
    if not parts or not amount or (parts[1] and parts[3]):
        raise ValueError(f"expected an amount such as 1299 or 19.99 EUR, not {text!r}")
    sign = parts[1] or parts[3]
    if not sign:
        return Price(amount, None)
    named = parse_price(f"1 {sign.upper() if len(sign) == 3 else sign}")
    if not named or not named.currency or named.amount != 1:
        raise ValueError(f"{sign!r} doesn't name one currency; write its code, as in {amount} USD")
    return Price(amount, named.currency)


def _percentage(text: Any) -> Decimal:
    parts = re.fullmatch(r"(\d+(?:[.,]\d+)?)\s*%", str(text).strip())
    if not parts or not 0 < (percent := Decimal(parts[1].replace(",", "."))) < 100:
        raise ValueError(f"expected a percentage between 0 and 100, such as 10%, not {text!r}")
    return percent


def _web_address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("expected an address that begins with http:// or https://")
    return url


def _one_or_many(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _comma_separated(value: Any) -> Any:
    return [each.strip() for each in value.split(",")] if isinstance(value, str) else value


Targets = Annotated[
    list[Annotated[str, AfterValidator(check_target)]], BeforeValidator(_one_or_many)
]


class Watch(FileModel):
    query: str | None = None
    url: Annotated[str, AfterValidator(_web_address)] | None = None
    sites: Annotated[list[str], BeforeValidator(_comma_separated)] = []
    under: Annotated[Price, PlainValidator(_limit)] | None = None
    drop: Annotated[Decimal, PlainValidator(_percentage)] | None = None
    back_in_stock: bool = False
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
        return (self.query or self.url or self.against or "").strip()

    @property
    def label(self) -> str:
        """The subject for messages, without an address's login or keys."""
        return Path(self.against).name if self.against else redact_addresses(self.subject)

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.against:
            return self._check_price_list_keys()
        if stray := self.model_fields_set.intersection(PRICING_KEYS):
            raise KeyPathError("goes with against", min(stray))
        if not self.subject or (self.query and self.url):
            raise ValueError("a watch needs either a query or a url, or against")
        if not (self.under or self.drop or self.back_in_stock):
            raise ValueError("a watch needs a condition: under, drop or back_in_stock")
        if self.url and self.sites:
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
    return [_completed(watch, targets, path.parent) for watch in watches]


def _completed(watch: Watch, targets: list[str], folder: Path) -> Watch:
    # Cron starts in another folder, so a description's path is taken from the watch file's.
    sites = [str(folder / site) if (folder / site).is_file() else site for site in watch.sites]
    against = watch.against and str((folder / Path(watch.against).expanduser()).resolve())
    changes = {"notify": watch.notify or targets, "sites": sites, "against": against}
    return watch.model_copy(update=changes)


class AlertState(NamedTuple):
    armed: bool
    price: Decimal | None = None
    currency: str | None = None


Verdict = tuple[AlertState | None, str | None]


@dataclass(frozen=True)
class Under:
    """Remembers the price that it last told of, until the offer stops being a deal.

    That price is in the offer's own currency, so that a change of rates is never news twice.
    """

    limit: Decimal
    currency: str | None
    rates: Rates

    def judge(self, memory: AlertState | None, now: PriceState) -> Verdict:
        if now.availability in SOLD_OUT:
            return AlertState(True), None
        price = now.price and self.rates.convert(now.price, now.currency, self.currency)
        if not now.price or price is None:
            return memory, None
        told = memory.price if memory and memory.currency == now.currency else None
        if price >= self.limit and (told or 0) < now.price:
            return AlertState(True), None
        if price >= self.limit or (told is not None and now.price >= told):
            return memory, None
        from_here = AlertState(False, now.price, now.currency)
        if memory and memory.price is not None and told is None:
            return from_here, None  # the same deal, shown in another currency
        about = "" if now.currency == self.currency else f"about {money(price, self.currency)}, "
        return from_here, f"{about}under {money(self.limit, self.currency)}"


@dataclass(frozen=True)
class Drop:
    """Remembers the highest price since its last alert, so that small cuts add up."""

    percent: Decimal

    def judge(self, memory: AlertState | None, now: PriceState) -> Verdict:
        if not now.price:
            return memory, None
        from_here = AlertState(True, now.price, now.currency)
        if not memory or not memory.price or memory.currency != now.currency:
            return from_here, None
        if now.availability in SOLD_OUT:
            return memory, None
        fall = (memory.price - now.price) * 100 / memory.price
        if fall < self.percent:
            return (from_here if fall < 0 else memory), None
        return from_here, f"down {fall:.0f}% from {money(memory.price, now.currency)}"


@dataclass(frozen=True)
class BackInStock:
    """Armed by an offer that can't be had now."""

    def judge(self, memory: AlertState | None, now: PriceState) -> Verdict:
        if not now.availability:
            return memory, None
        if now.availability != "InStock":
            return AlertState(True), None
        return AlertState(False), "back in stock" if memory and memory.armed else None


Condition = Under | Drop | BackInStock
