"""Cleans an offer's values before it is stored."""

import re
from decimal import Decimal
from operator import attrgetter

from sitespiders.extraction.availability import parse_availability
from sitespiders.extraction.codes import clean_gtin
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
