"""Turn a price as a shop writes it into an amount and a currency."""

import html
import re
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache

from sitespiders import vocabulary
from sitespiders.prices.amounts import (
    NUMBER,
    PriceSpan,
    decimal_of,
    find_amounts,
    gaps_around,
    plain_text,
    with_plain_cents,
)
from sitespiders.prices.currencies import currency_of_sign, is_money, known_sign
from sitespiders.prices.locales import conventions
from sitespiders.prices.price_units import unit_around
from sitespiders.prices.roles import Role, roles_between

MAX_TEXT_LENGTH = 2_000
MIN_AMOUNT = Decimal(10) ** -6
MAX_AMOUNT = Decimal(10) ** 15
_ONE_NUMBER = re.compile(rf"([^\d.,]{{0,5}})((?=\d)(?:{NUMBER}))(\D{{0,5}})")
_MACHINE_NUMBER = re.compile(r"\d{1,15}(?:\.\d{1,20})?|\.\d{1,20}")
_WORD_CHARACTER = re.compile(r"\w")
_PREFERENCE = {Role.CURRENT: 0, None: 1, Role.BEFORE_TAX: 2, Role.FORMER: 3}


@dataclass(frozen=True, slots=True)
class Price:
    amount: Decimal
    currency: str | None
    # Such as "kg", where the text says that the amount is for that unit.
    per: str | None = field(default=None, repr=False, compare=False)
    # What its label or its markup makes of it, where no plainer amount stood beside it.
    role: Role | None = field(default=None, repr=False, compare=False)


def parse_price(text: str, locale: str | None = None) -> Price | None:
    """Read the price in `text`, or None if it holds none. Zero is no price.

    `locale` (`de-DE`, `de_DE` or `de`) settles whether `1.299` is about one or about a thousand,
    and which currency `$`, `kr` or `¥` is. Of several amounts, the one to pay now is taken.
    """
    return read_price(text, locale)


def read_price(text: str, locale: str | None = None, currency: str | None = None) -> Price | None:
    """Read a price as `parse_price` does; `currency` is that of a bare amount or a shared sign."""
    if not isinstance(text, str):
        amount = machine_amount(text)
        return Price(amount, currency) if amount else None
    text = with_plain_cents(plain_text(html.unescape(text.strip()[:MAX_TEXT_LENGTH])))
    local = conventions(locale)
    simple = _ONE_NUMBER.fullmatch(text)
    if simple and (meaning := _lone_sign(simple[1], simple[4], currency, local.currency)):
        amount = decimal_of(simple[2], local, meaning[0], has_sign=meaning[1])
        return Price(amount, meaning[0]) if 0 < amount < MAX_AMOUNT else None
    best, role = _amount_to_pay(text, find_amounts(text, local, currency))
    if not best or not 0 < best.value < MAX_AMOUNT:
        return None
    unit = unit_around(text[: best.start], text[best.end :])
    return Price(best.value, best.currency, unit, role)


def machine_amount(value: object) -> Decimal | None:
    """Read a JSON number or a markup attribute, whose decimal mark is the dot. Zero is None."""
    if isinstance(value, bool) or not isinstance(value, str | int | float | Decimal):
        return None
    if isinstance(value, str) and not _MACHINE_NUMBER.fullmatch(value := value.strip()):
        price = read_price(value)
        return price.amount if price else None
    amount = Decimal(repr(value) if isinstance(value, float) else value)
    if not amount.is_finite() or not MIN_AMOUNT < amount < MAX_AMOUNT:
        return None
    # 19.989999999999998 and 19.9900 are a float's and a database's way to say 19.99.
    if len(f"{amount:f}".partition(".")[2]) > 3:
        amount = round(amount, 6)
        return (round(amount, 2) if round(amount, 2) == amount else amount.normalize()) or None
    return Decimal(f"{amount:f}")


@lru_cache(maxsize=1024)
def _lone_sign(
    before: str, after: str, stated: str | None, local: str | None
) -> tuple[str | None, bool] | None:
    """Return the currency and whether a sign gave it, if the number has at most one sign."""
    if not before and not after:
        return stated, False
    sign = None if before and after else known_sign((before or after).strip())
    if sign and is_money(sign, (stated, local)):
        return currency_of_sign(sign, stated, local), True
    return None


def _amount_to_pay(text: str, amounts: list[PriceSpan]) -> tuple[PriceSpan | None, Role | None]:
    money = signed_amounts(text, amounts) or bare_prices(text, amounts)
    roles = roles_of(text, money)
    ranked = [
        (_PREFERENCE.get(role, len(_PREFERENCE)), index)
        for index, role in enumerate(roles)
        if role is not Role.SAVING
    ]
    if not ranked:
        return None, None
    rank, index = min(ranked)
    best = money[index]
    # Two prices side by side, with nothing said of either, are the old and the new one.
    if (rank, index + 1) in ranked:
        other = money[index + 1]
        if not text[best.end : other.start].strip() and other.currency == best.currency:
            index += 0 < other.value < best.value
    return money[index], roles[index]


def signed_amounts(text: str, amounts: list[PriceSpan]) -> list[PriceSpan]:
    """Keep the amounts that have a currency sign."""
    _share_sign_over_range(text, amounts)
    return [amount for amount in amounts if amount.has_sign]


def _share_sign_over_range(text: str, amounts: list[PriceSpan]) -> None:
    """Give the first amount of `10 - 20 €` the currency of the second."""
    if len(amounts) != 2 or amounts[0].has_sign:
        return
    low, high = amounts
    sign_follows = high.has_sign and text[high.start].isdecimal()
    in_range = low.value < high.value and joins_a_range(text[low.end : high.start].strip())
    if sign_follows and in_range and _may_precede_a_price(text[: low.start]):
        low.currency, low.has_sign = high.currency, True


def bare_prices(text: str, amounts: list[PriceSpan]) -> list[PriceSpan]:
    """Return the first number, if no word beside it makes it anything other than a price."""
    return [
        amount
        for amount in amounts[:1]
        if _may_precede_a_price(text[: amount.start]) and _may_follow_a_price(text[amount.end :])
    ]


def joins_a_range(text: str) -> bool:
    return text in ("-", "~", "〜") or text in vocabulary.words("range_joiner")


def _may_precede_a_price(text: str) -> bool:
    if not _WORD_CHARACTER.search(text):
        return True
    lead_ins = vocabulary.pattern("price", "price_lead_in").find_overlapping(vocabulary.lower(text))
    return any(not _WORD_CHARACTER.search(text, found.end()) for found in lead_ins)


def _may_follow_a_price(text: str) -> bool:
    rest = text.lstrip(" *.,()-")
    if not rest or re.match(r"/ ?\D", rest):
        return True
    return bool(vocabulary.pattern("price_follower").match(vocabulary.lower(rest)))


def roles_of(text: str, amounts: list[PriceSpan]) -> list[Role | None]:
    """Tell the role of each amount from the words around it."""
    return roles_between(gaps_around(text, amounts))
