"""Cleans an offer's values before it is stored."""

import re
from decimal import Decimal
from itertools import cycle
from operator import attrgetter

from sitespiders.extraction.availability import parse_availability
from sitespiders.extraction.title_facts import add_title_facts
from sitespiders.items import Offer
from sitespiders.prices.parsing import read_price
from sitespiders.prices.price_units import parse_price_unit
from sitespiders.urls import absolute_url, clean_url, unwrap_redirect

_TEXT_FIELDS = ("name", "brand", "shop", "seller", "condition", "sku", "mpn", "variant")
_CHECKED_FIELDS = ("price", "gtin", "availability", "image")
_checked_values = attrgetter(*_CHECKED_FIELDS)
_AVAILABILITIES = (None, "InStock", "OutOfStock", "PreOrder", "BackOrder", "Discontinued")
# Control characters, invisible marks, and halves of characters that no file can hold.
_UNPRINTABLE = re.compile("[\0-\b\x0e-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\ufeff\ud800-\udfff]")


def clean(offer: Offer, locale: str | None, default_currency: str | None) -> list[str]:
    """Clean `offer` in place, and return the fields whose values were of no use."""
    for name in _TEXT_FIELDS:
        if (value := getattr(offer, name)) is not None:
            setattr(offer, name, clean_text(value))
    for name, value in offer.extra.items():
        offer.extra[name] = clean_text(value) if isinstance(value, str) else value
    offer.url = clean_url(unwrap_redirect(offer.url))
    given = _checked_values(offer)
    _clean_prices(offer, locale, default_currency)
    offer.image = offer.image and absolute_url(offer.url, offer.image)
    offer.gtin = offer.gtin and clean_gtin(offer.gtin)
    if offer.availability not in _AVAILABILITIES:
        offer.availability = parse_availability(str(offer.availability))
    offer.price_per = parse_price_unit(str(offer.price_per)) if offer.price_per else None
    add_title_facts(offer)
    if (kept := _checked_values(offer)) == given:
        return []
    changes = zip(_CHECKED_FIELDS, given, kept, strict=True)
    return [name for name, before, after in changes if before and after is None]


def clean_text(text: object) -> str | None:
    text = str(text)
    return " ".join((text if text.isprintable() else _UNPRINTABLE.sub("", text)).split()) or None


def _clean_prices(offer: Offer, locale: str | None, default_currency: str | None) -> None:
    for name in ("price", "regular_price"):
        value = getattr(offer, name)
        if value is not None and not (isinstance(value, Decimal) and value > 0):
            price = read_price(value, locale, offer.currency)
            setattr(offer, name, price and price.amount)
            offer.currency = offer.currency or (price.currency if price else None)
            if price and name == "price":
                offer.price_per = offer.price_per or price.per
    if offer.price is not None:
        offer.currency = offer.currency or default_currency
        if offer.regular_price is not None and offer.regular_price <= offer.price:
            offer.regular_price = None


_GTIN = re.compile(r"(?:(?:GTIN|EAN|UPC|ISBN|JAN)(?:-?(?:8|1[0234]|A)\b)?\W*)?([\d -]+X?)", re.I)


def clean_gtin(text: object) -> str | None:
    """Return the digits of a GTIN-8, -12, -13 or -14 whose check digit is right, or None.

    An ISBN-10 becomes its GTIN-13, and a UPC that lost its leading zero gets it back.
    """
    found = _GTIN.fullmatch(str(text).strip()) if isinstance(text, str | int) else None
    if not found or not found[1].isascii():
        return None
    digits = found[1].replace(" ", "").replace("-", "")
    if len(digits) == 10 and "isbn" in found[0].lower():
        return convert_isbn(digits)
    if len(digits) == 11 and isinstance(text, int):
        digits = "0" + digits
    if len(digits) not in (8, 12, 13, 14) or not digits.isdecimal() or not int(digits):
        return None
    return digits if _check_digit(digits[:-1]) == digits[-1] else None


def convert_isbn(text: str) -> str | None:
    from stdnum import isbn

    return str(isbn.compact(isbn.to_isbn13(text))) if isbn.is_valid(text) else None


def _check_digit(digits: str) -> str:
    weighted = zip(reversed(digits), cycle((3, 1)))
    return str(-sum(int(digit) * weight for digit, weight in weighted) % 10)
