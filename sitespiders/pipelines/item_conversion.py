"""Read the items of a project's own spiders as offers, for the report and the history."""

from collections import Counter, defaultdict
from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from itemadapter import ItemAdapter, is_item
from scrapy.http import HtmlResponse
from scrapy.settings import BaseSettings

from sitespiders.extraction.availability import parse_condition
from sitespiders.extraction.cleaning import clean, clean_text
from sitespiders.extraction.rules.field_values import FieldReader
from sitespiders.items import SOLD_OUT, Offer, offer_key
from sitespiders.page.document import Page
from sitespiders.prices.currencies import currency_code
from sitespiders.prices.parsing import read_price
from sitespiders.spiders.arguments import default_currency
from sitespiders.urls import is_web_url, site_of

# Each text field of an offer, and the item fields that may hold it.
_TEXT_FIELDS = {
    "name": ("name", "title"),
    "image": ("image", "image_url", "image_urls"),
    **{name: (name,) for name in ("shop", "query", "brand", "seller", "sku", "mpn", "variant")},
}


class UnusableItem(ValueError):
    """An item is no offer. The message says what it lacks."""


class ItemConverter:
    """Gives the offer that each item of one crawl stands for, and leaves the item as it is."""

    def __init__(self, settings: BaseSettings) -> None:
        self.default_currency = default_currency(settings)
        self.skipped: Counter[str] = Counter()
        self.saw_prices = False
        self._prices: defaultdict[str, list[Decimal | None]] = defaultdict(list)

    def convert(self, item: Any) -> Offer | None:
        """Return the item's offer, or None after counting why it has none."""
        if isinstance(item, Offer):
            return item
        fields = ItemAdapter(item if is_item(item) else {})
        self.saw_prices = self.saw_prices or "price" in fields
        try:
            offer = _offer_from(fields, self.default_currency)
        except UnusableItem as error:
            self.skipped[str(error)] += 1
            return None
        # Variants that share a page and a name would otherwise look like changes of one price.
        prices = self._prices[offer_key(offer)]
        if offer.price not in prices:
            prices.append(offer.price)
        if rank := prices.index(offer.price):
            offer.twin = f"#{rank}"
        return offer

    def describe_skipped(self, purpose: str) -> str | None:
        """Say how many items were left out of `purpose`, and why."""
        counts = ", ".join(f"{count} with {lack}" for lack, count in self.skipped.most_common())
        return f"Items were left out of the {purpose}: {counts}." if counts else None


def _offer_from(fields: ItemAdapter, default_currency: str | None) -> Offer:
    url = _text(fields, "url")
    if not url or not is_web_url(url):
        raise UnusableItem("no http(s) address in `url`")
    offer = Offer(site=_text(fields, "site") or site_of(url), url=url, seen_at=_seen_at(fields))
    for name, sources in _TEXT_FIELDS.items():
        setattr(offer, name, _text(fields, *sources))
    offer.gtin = _first(fields, "gtin", "ean")
    offer.availability = _availability(fields)
    if condition := _text(fields, "condition"):
        offer.condition = parse_condition(condition) or condition
    _fill_prices(offer, fields, default_currency)
    clean(offer, None, default_currency)
    if offer.price is None and offer.availability not in SOLD_OUT:
        raise UnusableItem("no amount in `price`")
    return offer


def _fill_prices(offer: Offer, fields: ItemAdapter, default_currency: str | None) -> None:
    sign = _text(fields, "currency")
    stated = currency_code(sign) or default_currency
    if (price := read_price(_first(fields, "price"), None, stated)) is None:
        return
    offer.price, offer.currency = price.amount, price.currency
    offer.price_per = _text(fields, "price_per") or price.per
    regular = read_price(_first(fields, "regular_price"), None, price.currency)
    if regular and regular.currency == price.currency:
        offer.regular_price = regular.amount
    if shipping := _text(fields, "shipping"):
        no_page = Page(HtmlResponse(offer.url, encoding="utf-8"), None, None, price.currency)
        offer.shipping = FieldReader(no_page).read_shipping(shipping)


def _availability(fields: ItemAdapter) -> str | None:
    stated = _first(fields, "availability", "in_stock")
    if isinstance(stated, bool):
        return "InStock" if stated else "OutOfStock"
    return _text(fields, "availability")


def _seen_at(fields: ItemAdapter) -> datetime:
    stated = _first(fields, "seen_at")
    with suppress(ValueError, OverflowError):
        moment = stated if isinstance(stated, datetime) else datetime.fromisoformat(str(stated))
        return moment.astimezone(UTC)
    return datetime.now(UTC)


def _text(fields: ItemAdapter, *names: str) -> str | None:
    value = _first(fields, *names)
    return (
        clean_text(value)
        if type(value) in (int, float, Decimal) or isinstance(value, str)
        else None
    )


def _first(fields: ItemAdapter, *names: str) -> Any:
    """Return the first value of these fields that isn't blank. Item loaders give lists."""
    for name in names:
        given = fields.get(name)
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is not None and not (isinstance(value, str) and not value.strip()):
                return value
    return None
