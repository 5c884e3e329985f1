"""The prices in a schema.org Offer."""

from decimal import Decimal
from typing import Any

from sitespiders.extraction.product.things import (
    Thing,
    as_list,
    short_name,
    text_in,
    things_in,
    types_of,
)
from sitespiders.prices.currencies import currency_code
from sitespiders.prices.parsing import Price, machine_amount, read_price

_FORMER_TYPES = frozenset({"strikethroughprice", "listprice", "msrp", "srp", "regularprice"})
_CONDITIONAL_KEYS = ("validformembertier", "billingduration", "membershippointsearned")
_PART_PRICES = frozenset({"installment", "subscription", "downpayment", "activationfee"})
_CHARGES = frozenset({"deliverychargespecification", "paymentchargespecification"})
_ONE_PIECE = (None, "C62", "EA", "H87")


def prices_of(offer: Thing) -> tuple[Decimal | None, Decimal | None, str | None]:
    """The price to pay, the higher one that it replaces, and their currency."""
    specifications = [
        each for each in things_in(offer, "pricespecification") if _prices_the_item(each)
    ]
    former = [each for each in specifications if _price_type(each) in _FORMER_TYPES]
    current = [each for each in specifications if _price_type(each) not in _FORMER_TYPES]
    current.sort(key=lambda each: (_price_type(each) != "saleprice", _is_before_tax(each)))
    sale = [each for each in current if _price_type(each) == "saleprice"]
    with_tax = current if any(map(_is_before_tax, current)) and len(current) > 1 else []
    nodes = (*sale, *with_tax, offer, *current, *former)
    prices = [
        price for node in nodes if (price := _price_in(node, "price", "lowprice", "minprice"))
    ]
    currency = _currency_in(offer, *specifications)
    if not prices:
        return None, None, currency
    before = (*former, *([offer] if sale else []))
    higher = [_price_in(offer, "struckprice"), *(_price_in(each, "price") for each in before)]
    regular = next((p.amount for p in higher if p and p.amount > prices[0].amount), None)
    return prices[0].amount, regular, prices[0].currency or currency


def shipping_of(offer: Thing, currency: str | None) -> Decimal | None:
    """The shipping rate, where the markup gives only one."""
    details = things_in(offer, "shippingdetails")
    rates = [rate for each in details for rate in things_in(each, "shippingrate")]
    rates += [
        each
        for each in things_in(offer, "pricespecification")
        if "deliverychargespecification" in types_of(each)
    ]
    amounts = {
        shipping_amount(next(iter(as_list(rate.get("value", rate.get("price")))), None))
        for rate in rates
        if _currency_in(rate) in (None, currency)
    }
    return amounts.pop() if len(amounts) == 1 else None


def shipping_amount(value: object) -> Decimal | None:
    """Unlike a price, shipping can be zero."""
    text = str(value).strip()
    return Decimal(0) if "0" in text and not text.strip("0.,") else machine_amount(value)


def is_for_anyone(node: Thing) -> bool:
    """False for a member's price, a bulk price or an instalment."""
    if any(node.get(key) for key in _CONDITIONAL_KEYS):
        return False
    least = (_price_in(each, "minvalue", "value") for each in things_in(node, "eligiblequantity"))
    if any(quantity and quantity.amount > 1 for quantity in least):
        return False
    return short_name(text_in(node, "pricecomponenttype") or "") not in _PART_PRICES


def _prices_the_item(specification: Thing) -> bool:
    measures = things_in(specification, "referencequantity")
    by_the_piece = all(text_in(each, "unitcode", "unittext") in _ONE_PIECE for each in measures)
    return by_the_piece and is_for_anyone(specification) and not types_of(specification) & _CHARGES


def _price_type(specification: Thing) -> str:
    return short_name(text_in(specification, "pricetype", inner=("@id",)) or "")


def _is_before_tax(specification: Thing) -> bool:
    flags = as_list(specification.get("valueaddedtaxincluded"))
    return any(short_name(str(flag)) == "false" for flag in flags)


def _currency_in(*nodes: Thing) -> str | None:
    codes = (currency_code(text_in(node, "pricecurrency", "currency")) for node in nodes)
    return next(filter(None, codes), None)


def _price_in(node: Thing, *keys: str) -> Price | None:
    prices = (_price(value, _currency_in(node)) for key in keys for value in as_list(node.get(key)))
    return next(filter(None, prices), None)


def _price(value: Any, currency: str | None) -> Price | None:
    if isinstance(value, dict):
        value = value.get("@value", value.get("value"))
    if isinstance(value, str) and value.strip(" 0123456789."):
        value = read_price(value, currency=currency)
    if isinstance(value, Price):
        return Price(value.amount, currency or value.currency)
    amount = machine_amount(value)
    return Price(amount, currency) if amount else None
