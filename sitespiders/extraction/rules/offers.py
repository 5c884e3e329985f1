"""Builds the offers that a description finds on a page."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal
from typing import TYPE_CHECKING

from scrapy.http import TextResponse

from sitespiders.description.model import Description
from sitespiders.extraction.rules.field_values import FieldReader
from sitespiders.extraction.rules.policies import Item, Policy, is_listing, read_items
from sitespiders.extraction.title_facts import add_title_facts
from sitespiders.extraction.trace import get_trace
from sitespiders.items import FIELDS, Offer, tell_apart
from sitespiders.page.document import Page
from sitespiders.prices.roles import Role
from sitespiders.urls import address_key, site_of, without_secrets

if TYPE_CHECKING:
    from sitespiders.extraction.product.reader import ReadResult

# Amounts that not everyone pays, or not now, or not for the whole thing.
_SIDE_ROLES = (Role.FORMER, Role.INSTALMENT, Role.MEMBER, Role.SHIPPING, Role.OTHER)


def extract(description: Description, response: TextResponse) -> list[Offer]:
    """Return the offers on one page, by every policy whose pattern matches its URL."""
    offers = read_offers(description, build_page(description, response))
    for offer in offers:
        add_charges(offer, description)
        add_title_facts(offer)
    return offers


def build_page(description: Description, response: TextResponse) -> Page:
    """Return the page, read with the description's ENCODING, LOCALE and CURRENCY."""
    return Page(response, description.encoding, description.locale, description.currency)


def get_policies(description: Description, url: str) -> list[Policy]:
    return [policy for pattern, policy in description.policy if pattern.search(url)]


def read_offers(
    description: Description,
    page: Page,
    policies: list[Policy] | None = None,
    reader: FieldReader | None = None,
) -> list[Offer]:
    """Return the page's offers at the prices that it shows, without TAX and SHIPPING.

    `policies` are by default those whose pattern matches the page's address.
    """
    reader = reader or FieldReader(page)
    policies = get_policies(description, page.url) if policies is None else policies
    rows = [
        item for policy in policies if is_listing(policy) for item in read_items(policy, reader)
    ]
    _drop_side_prices(rows)
    wholes = _combine_policies([policy for policy in policies if policy and not is_listing(policy)])
    blank = _build_blank_offer(description, page)
    offers = [_build_offer(item, blank) for policy in wholes for item in read_items(policy, reader)]
    if not all(policies):
        from sitespiders.extraction.product import read_page

        offers = join(adopt_offers(description, page, read_page(page)), offers)
    elif len(offers) == 1 and not rows and any("availability" in policy for policy in wholes):
        offers[0].availability = offers[0].availability or _read_restock(page)
    offers = [_build_offer(item, blank) for item in rows] + offers
    _tell_apart(offers, blank.url)
    return offers


def _drop_side_prices(rows: list[Item]) -> None:
    """Clear a price that is only an old one, an instalment, a deposit or a member's.

    Where most of a list's prices are such, as with subscriptions, the rule means them.
    """
    priced = [row for row in rows if row.get("price")]
    odd = [row for row in priced if row["price"].role in _SIDE_ROLES]
    is_lone_old_price = len(priced) == 1 and priced[0]["price"].role is Role.FORMER
    if len(odd) * 2 > len(priced) and not is_lone_old_price:
        return
    for row in odd:
        price = row.pop("price")
        if price.role is Role.FORMER:
            row["regular_price"] = row.get("regular_price") or price
        if trace := get_trace():
            trace.notes.append(
                f"{price.amount} is left out: it is not a price to pay ({price.role})."
            )


def _read_restock(page: Page) -> str | None:
    """Give `InStock` where a rule's "sold out" notice has given way to a buy button."""
    from sitespiders.extraction.product import read_page

    found = read_page(page).offers
    return "InStock" if found and found[0].availability == "InStock" else None


def _combine_policies(policies: list[Policy]) -> list[Policy]:
    """Combine policies that read different fields of the whole page, and so describe one item."""
    combined: list[Policy] = []
    for policy in policies:
        if combined and combined[-1].keys().isdisjoint(policy):
            combined[-1] = combined[-1] | policy
        else:
            combined.append(policy)
    return combined


def _build_blank_offer(description: Description, page: Page) -> Offer:
    return Offer(
        site=description.id or site_of(page.url),
        shop=description.name,
        url=without_secrets(page.url),
        extra=dict.fromkeys(description.own_fields),
    )


def adopt_offers(description: Description, page: Page, found: "ReadResult") -> list[Offer]:
    """Return what the product reader found, as offers of the described shop."""
    blank = _build_blank_offer(description, page)
    offers = [
        replace(offer, site=blank.site, shop=blank.shop or offer.shop, extra=dict(blank.extra))
        for offer in found.offers
    ]
    for offer in offers:
        offer.url = without_secrets(offer.url)
    if description.tax and found.reader:
        _remove_tax(offers, found.reader.list_shown_amounts(), 1 + description.tax / 100)
    if trace := get_trace():
        trace.add_product(found, offers)
    return offers


def _remove_tax(offers: list[Offer], shown: list[Decimal], factor: Decimal) -> None:
    """Go back to the net prices where the reader chose gross ones, since TAX is yet to be added."""
    gross = offers[0].price if offers else None
    if not gross or not any(abs(net * factor - gross) <= Decimal("0.01") for net in shown):
        return
    if trace := get_trace():
        trace.notes.append(
            "The page shows the price with and without tax. TAX is added to the net one."
        )
    for offer in offers:
        offer.price = offer.price and round(offer.price / factor, 2)
        offer.regular_price = offer.regular_price and round(offer.regular_price / factor, 2)


def _build_offer(item: Item, blank: Offer) -> Offer:
    extra = {name: item.pop(name, None) for name in blank.extra}
    price, regular = item.pop("price", None), item.pop("regular_price", None)
    shop, url = item.pop("shop", None) or blank.shop, item.pop("url", None) or blank.url
    offer = Offer(site=blank.site, shop=shop, url=url, extra=extra, **item)
    if price:
        offer.price, offer.currency = price.amount, offer.currency or price.currency
        offer.source, offer.price_per = offer.source or "rule", offer.price_per or price.per
    if regular and (not price or regular.amount > price.amount):
        offer.regular_price = regular.amount
    if trace := get_trace():
        trace.add_offer(item, offer)
    return offer


def _tell_apart(offers: list[Offer], page_url: str) -> None:
    """Give the offers distinct keys, but for exact repeats of a linked row."""
    firsts: dict[object, Offer] = {}
    originals = [
        firsts.setdefault(id(offer) if offer.url == page_url else get_row_key(offer), offer)
        for offer in offers
    ]
    tell_apart(list(firsts.values()))
    for offer, original in zip(offers, originals, strict=True):
        offer.twin = original.twin


def get_row_key(offer: Offer) -> tuple[object, ...]:
    """Return the values that make a row the same row again, on this page or another."""
    return (
        *(address_key(offer.url), offer.name, offer.variant, offer.price, offer.sku, offer.gtin),
        *(offer.seller, offer.condition, *offer.extra.values()),
    )


def add_charges(offer: Offer, description: Description) -> None:
    if offer.price is None:
        return
    if description.tax:
        offer.price = _add_tax(offer.price, description.tax, offer.currency)
        if offer.regular_price:
            offer.regular_price = _add_tax(offer.regular_price, description.tax, offer.currency)
        offer.tax_added = description.tax
    if description.shipping and offer.shipping is None:
        free_from = description.shipping.free_from
        is_free = free_from is not None and offer.price >= free_from
        offer.shipping = Decimal(0) if is_free else description.shipping.cost


def _add_tax(amount: Decimal, percentage: Decimal, currency: str | None) -> Decimal:
    from babel.numbers import get_currency_precision

    places = max(
        get_currency_precision(currency or ""), -int(amount.normalize().as_tuple().exponent)
    )
    return (amount * (1 + percentage / 100)).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


# What is true of one variant need not be of the next.
_OF_THE_AMOUNT = {"regular_price", "price_per"}
_OF_THE_PRICE = _OF_THE_AMOUNT | {"price", "currency", "source", "tax_added", "shipping"}
_OF_THE_VARIANT = _OF_THE_PRICE | {
    *("variant", "sku", "gtin", "mpn", "availability", "seller", "condition")
}


def join(rows: Sequence[Offer], details: Sequence[Offer]) -> list[Offer]:
    """Join rows to their detail page. That page wins, but no variant gets another's price."""
    if not rows or not details:
        return [*rows, *details]
    if len(details) > 1:
        joined = [_fill_gaps(detail, rows[0], _OF_THE_VARIANT) for detail in details]
    elif len(rows) > 1:
        joined = [_fill_gaps(row, details[0], _OF_THE_VARIANT) for row in rows]
    else:
        same_price = details[0].price in (None, rows[0].price)
        joined = [_fill_gaps(details[0], rows[0], () if same_price else _OF_THE_AMOUNT)]
    tell_apart(joined)
    return joined


def _fill_gaps(offer: Offer, other: Offer, except_for: Iterable[str]) -> Offer:
    gaps = [name for name in FIELDS if getattr(offer, name) is None and name not in except_for]
    if "price" in gaps and other.price is not None:
        gaps.append("seen_at")  # the price's time: one of the two pages may be from the cache
    extra = other.extra | {name: value for name, value in offer.extra.items() if value is not None}
    return replace(
        offer, extra=offer.extra | extra, **{name: getattr(other, name) for name in gaps}
    )
