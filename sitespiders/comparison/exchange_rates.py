"""Exchange rates: the European Central Bank's, and the user's own."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal, InvalidOperation
from functools import cache
from importlib.resources import as_file, files

from babel.numbers import get_currency_precision

from sitespiders.errors import InputError

_RATES_FORM = 'give units per euro, as in TWD=35.2,RUB=90 or {"TWD": 35.2}'
_ROUNDING = Context(prec=MAX_PREC, rounding=ROUND_HALF_UP)


@dataclass(frozen=True)
class Rate:
    per_euro: Decimal
    # The day of the bank's rate. None for the user's own.
    day: date | None = None


@dataclass(frozen=True)
class Rates:
    own: Mapping[str, Decimal] = field(default_factory=dict)

    def get(self, currency: str | None) -> Rate | None:
        if currency and currency in self.own:
            return Rate(self.own[currency])
        return _bank_rates().get(currency or "")

    def convert(self, amount: Decimal, source: str | None, target: str | None) -> Decimal | None:
        """Convert an amount and round it as prices are; None where a rate is missing."""
        if source == target:
            return amount
        sold, bought = self.get(source), self.get(target)
        if sold is None or bought is None:
            return None
        return rounded(amount * bought.per_euro / sold.per_euro, target)


def rounded(amount: Decimal, currency: str | None) -> Decimal:
    """Round to the currency's smallest coin, or finer for what costs less than ten of those."""
    places = get_currency_precision(currency or "EUR")
    if 0 < amount.scaleb(places) < 10:
        places += 2
    return amount.quantize(Decimal(1).scaleb(-places), context=_ROUNDING)


def parse_rates(setting: object) -> Rates:
    """Read RATES: a mapping, the same as JSON text, or `CODE=rate` pairs."""
    pairs = _pairs(setting) if isinstance(setting, str) else (setting or {})
    if not isinstance(pairs, Mapping):
        raise InputError(f"RATES can't be read; {_RATES_FORM}")
    own = {currency_code(code, "RATES"): _rate(code, rate) for code, rate in pairs.items()}
    if own.pop("EUR", 1) != 1:
        raise InputError(f"RATES can't change the euro; {_RATES_FORM}")
    return Rates(own)


def currency_code(text: object, setting: str) -> str:
    code = str(text).strip().upper()
    if not re.fullmatch("[A-Z]{3}", code):
        raise InputError(f"{setting}: {text!r} is not a currency code such as USD")
    return code


def _pairs(text: str) -> object:
    if not text.lstrip().startswith(("{", "[")):
        entries = (entry.partition("=") for entry in text.split(",") if entry.strip())
        pairs = {code: rate for code, _, rate in entries}
        return pairs if all(pairs.values()) else None
    try:
        return json.loads(text, parse_float=Decimal)
    except ValueError:
        return None


def _rate(code: object, value: object) -> Decimal:
    try:
        if Decimal("1e-12") < (rate := Decimal(str(value))) < Decimal("1e12"):
            return rate
    except InvalidOperation:
        pass
    raise InputError(f"RATES: {value!r} is not a rate for {code}; {_RATES_FORM}")


@cache
def _bank_rates() -> dict[str, Rate]:
    """Load the bank's latest table only, so that a currency it has dropped has no stale rate."""
    import currency_converter

    with as_file(files(currency_converter) / "eurofxref.csv") as latest:
        bank = currency_converter.CurrencyConverter(str(latest), decimal=True)
    day = bank.bounds["EUR"].last_date
    return {code: Rate(bank.convert(1, "EUR", code), day) for code in bank.currencies}
