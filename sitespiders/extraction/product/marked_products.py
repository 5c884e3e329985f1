"""Turns schema.org nodes and OpenGraph tags into the products and offers that they describe."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, time
from decimal import Decimal
from functools import cached_property
from typing import Any

from sitespiders.extraction.availability import parse_availability, parse_condition
from sitespiders.extraction.codes import clean_gtin, convert_isbn
from sitespiders.extraction.product.schema_org import (
    GOODS_TYPES,
    OFFER_TYPES,
    PRODUCT_TYPES,
    Thing,
    as_list,
    clean_markup_text,
    get_property_text,
    get_things,
    get_types,
    shorten_name,
)
from sitespiders.items import FIELDS, Offer
from sitespiders.prices.currencies import NO_DECIMALS, currency_code
from sitespiders.prices.parsing import Price, machine_amount, read_price
from sitespiders.prices.price_units import parse_price_unit

_GTIN_KEYS = ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "ean", "upc", "isbn")
_HOLDER_KEYS = ("@graph", "mainentity", "about", "object", "itemreviewed", "mainentityofpage")
_LIST_KEYS = ("itemlistelement", "item")
MAX_DEPTH = 6
_SHARED_FIELDS = ("name", "brand", "image", "url", "condition", "seller", "shop")

_GROUPED = re.compile(r"\d{1,3}\.(?!000)\d{3}")
_USUAL_TRAITS = ("size", "color")

_FORMER_TYPES = frozenset({"strikethroughprice", "listprice", "msrp", "srp", "regularprice"})
_CONDITIONAL_KEYS = ("validformembertier", "billingduration", "membershippointsearned")
_PART_PRICES = frozenset({"installment", "subscription", "downpayment", "activationfee"})
_CHARGES = frozenset({"deliverychargespecification", "paymentchargespecification"})
_ONE_PIECE = (None, "C62", "EA", "H87")


class MarkedProduct:
    """A product as one source describes it. Its offers' `site` is empty, and `url` may be."""

    def __init__(self, thing: Thing, source: str, *, listed: bool) -> None:
        self._thing = thing
        self._group = next(iter(get_things(thing, "isvariantof")), {})
        self._source = source
        # One entry of a list, as in a category or a row of suggestions.
        self.listed = listed
        self.name = get_property_text(thing, "name") or get_property_text(self._group, "name")
        addresses = (_get_url(node, "url") for node in (thing, *get_things(thing, "offers")[:1]))
        self.url = next(filter(None, addresses), None)

    @cached_property
    def offers(self) -> list[Offer]:
        variants = [v for v in get_things(self._thing, "hasvariant", "model") if "offers" in v]
        offers = []
        for product in variants or [self._thing]:
            group = self._thing if variants else self._group
            built = _build_offers(
                _name_variant(product, self.name) if variants else product, self._source
            )
            if len(built) == 1 and (variants or group or "inproductgroupwithid" in product):
                built[0].variant = built[0].variant or _read_traits(product, group)
            offers += built
        for parent in filter(None, (self._thing if variants else None, self._group)):
            shared = _read_shared_fields(parent)
            for offer in offers:
                fill_offer(offer, shared, same_variant=False)
        return offers

    @property
    def is_group(self) -> bool:
        return "productgroup" in get_types(self._thing) and "hasvariant" not in self._thing

    @cached_property
    def highest_price(self) -> Decimal | None:
        """The top of the price range, where that is all that it gives."""
        nodes = get_things(self._thing, "offers")
        if len(self.offers) != 1 or not (lowest := self.offers[0].price):
            return None
        prices = filter(None, (_get_price(node, "highprice", "maxprice") for node in nodes))
        is_range = all(map(_is_range, nodes))
        return next((price.amount for price in prices if is_range and price.amount > lowest), None)

    @property
    def has_expired(self) -> bool:
        """Whether all its prices are past their date."""
        products = (self._thing, *get_things(self._thing, "hasvariant"))
        nodes = [node for product in products for node in get_things(product, "offers")]
        return bool(nodes) and all(map(_has_expired, nodes))

    @property
    def range_size(self) -> int:
        """How many offers its price range stands for."""
        counts = (
            get_property_text(offer, "offercount") or ""
            for offer in get_things(self._thing, "offers")
        )
        return next((int(count) for count in counts if count.isdecimal() and len(count) < 9), 0)

    @property
    def number(self) -> str | None:
        """The shop's number for it, where that isn't called a SKU."""
        return get_property_text(self._thing, "productid")


def find_marked_products(tops: list[Thing], source: str) -> list[MarkedProduct]:
    """Find every product among the nodes. An offer outside any product is one without a name."""
    found = _group_variants(list(_find_products(tops, MAX_DEPTH, listed=False, seen=set())))
    owned = {
        get_property_text(part, "@id")
        for thing, _ in found
        for part in get_things(thing, "offers", "hasvariant")
        if part.get("@id") != thing.get("@id")
    } - {None}
    return [
        MarkedProduct(thing, source, listed=listed)
        for thing, listed in found
        if get_property_text(thing, "@id") not in owned
    ]


def fill_offer(offer: Offer, other: Offer, *, same_variant: bool = True) -> None:
    """Give `offer` what it lacks from `other`; of another variant, only what variants share."""
    for name in FIELDS if same_variant else _SHARED_FIELDS:
        if getattr(offer, name) in (None, ""):
            setattr(offer, name, getattr(other, name))


def _find_products(
    things: list[Thing], depth: int, *, listed: bool, seen: set[int]
) -> Iterator[tuple[Thing, bool]]:
    for thing in things:
        if id(thing) in seen or not depth:
            continue
        seen.add(id(thing))
        types = get_types(thing)
        if types & PRODUCT_TYPES or (types & GOODS_TYPES and "offers" in thing):
            yield thing, listed
        elif types & OFFER_TYPES:
            item = next(iter(get_things(thing, "itemoffered")), {"name": thing.get("name")})
            yield item | {"offers": thing, "@id": thing.get("@id")}, listed
        else:
            held = get_things(thing, *_HOLDER_KEYS, *(["offers"] if "webpage" in types else []))
            yield from _find_products(held, depth - 1, listed=listed, seen=seen)
            yield from _find_products(
                get_things(thing, *_LIST_KEYS), depth - 1, listed=True, seen=seen
            )


def _group_variants(found: list[tuple[Thing, bool]]) -> list[tuple[Thing, bool]]:
    """Move variants that only point to their group into it."""
    groups = {
        key: thing
        for thing, _ in found
        if "productgroup" in get_types(thing) and "hasvariant" not in thing
        for key in (get_property_text(thing, "@id"), get_property_text(thing, "productgroupid"))
        if key
    }
    rest = []
    for thing, listed in found:
        key = get_property_text(
            thing, "isvariantof", "inproductgroupwithid", inner=("@id", "productgroupid")
        )
        if key in groups and groups[key] is not thing and "offers" in thing:
            groups[key].setdefault("hasvariant", []).append(thing)
        else:
            rest.append((thing, listed))
    return rest


def _name_variant(variant: Thing, group_name: str | None) -> Thing:
    """Return the variant under a name that tells both the product and the variant."""
    name = get_property_text(variant, "name")
    if name in (None, group_name):
        name = " / ".join(
            filter(None, (get_property_text(variant, key) for key in ("color", "size")))
        )
    elif group_name and len(name) >= len(group_name):
        return variant
    return variant | {"name": _join_names(group_name, name)}


def _read_traits(variant: Thing, group: Thing) -> str | None:
    """Read the variant's size, colour and so on, in the order that its group names them."""
    named = [shorten_name(key) for key in as_list(group.get("variesby")) if isinstance(key, str)]
    values = [get_property_text(variant, key) for key in named or _USUAL_TRAITS]
    if not any(values):
        parts = get_things(variant, "additionalproperty")
        named_parts = [p for p in parts if (get_property_text(p, "name") or "").lower() in named]
        values = [get_property_text(part, "value") for part in named_parts]
    return " / ".join(filter(None, values)) or None


def _is_range(node: Thing) -> bool:
    return "aggregateoffer" in get_types(node) or "lowprice" in node


def _drop_ranges(nodes: list[Thing]) -> list[Thing]:
    """Leave out a "from" price that stands beside the offers that it sums up."""
    if len(nodes) < 2:
        return nodes
    exact = [node for node in nodes if not _is_range(node) and _read_prices(node)[0]]
    conditions = {_read_shared_fields(node).condition or "new" for node in exact}
    return [
        node
        for node in nodes
        if not _is_range(node) or (_read_shared_fields(node).condition or "new") not in conditions
    ]


def _build_offers(product: Thing, source: str) -> list[Offer]:
    nodes = [offer for node in get_things(product, "offers", "offer") for offer in _unbundle(node)]
    nodes = [node for node in nodes if _is_for_anyone(node)] or nodes or [product]
    # Variants each have their own address or code, and one's date says nothing of the others.
    current = {_get_identity(node) for node in nodes if _is_valid_now(node)}
    nodes = [node for node in nodes if _is_valid_now(node) or _get_identity(node) not in current]
    offers = [_build_offer(node, source) for node in _drop_ranges(nodes)]
    offers = [offer for offer in offers if offer.price or offer.sku] or offers[:1]
    described = _read_shared_fields(product)
    # Offers with codes of their own are variants, and the product's codes are one variant's.
    are_variants = len({(offer.sku, offer.gtin) for offer in offers}) > 1
    for offer in offers:
        offer.name = _join_names(described.name, offer.name if len(offers) > 1 else None)
        offer.variant = offer.variant if len(offers) > 1 else None
        is_it = not are_variants or (offer.sku is not None and offer.sku == described.sku)
        fill_offer(offer, described, same_variant=is_it)
    return offers


def _get_identity(node: Thing) -> tuple[str | None, ...]:
    return _get_url(node, "url"), get_property_text(node, "sku"), get_property_text(node, "seller")


def _is_valid_now(node: Thing) -> bool:
    """Tell whether today is within the dates of an offer or a price, if it has any.

    `priceValidUntil` is not asked: templates fill it in to please search engines.
    """
    if "validthrough" not in node and "validfrom" not in node:
        return True
    start, end = _read_time(node, "validfrom", time.min), _read_time(node, "validthrough", time.max)
    now = datetime.now(UTC)
    return (start or now) <= now <= (end or now)


def _read_time(node: Thing, key: str, time_of_day: time) -> datetime | None:
    text = get_property_text(node, key) or ""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    if len(text) <= len("2000-01-01"):
        moment = datetime.combine(moment, time_of_day)
    # An empty date comes out of many templates as 1970.
    return moment.replace(tzinfo=moment.tzinfo or UTC) if moment.year > 1970 else None


def _has_expired(offer: Thing) -> bool:
    """Tell whether the offer is past its date, or has only prices that are."""
    parts = [part for part in get_things(offer, "pricespecification") if _is_item_price(part)]
    if not _is_valid_now(offer):
        return True
    if not parts or any(map(_is_valid_now, parts)):
        return False
    return _get_amount(offer) in (None, *map(_get_amount, parts))


def _unbundle(node: Thing) -> list[Thing]:
    """Return the offers inside an AggregateOffer, or else the node itself."""
    shared = {key: node[key] for key in ("pricecurrency", "availability") if key in node}
    inner = [shared | offer for offer in get_things(node, "offers")]
    return inner if any(_read_prices(offer)[0] for offer in inner) else [node]


def _build_offer(node: Thing, source: str) -> Offer:
    offer = _read_shared_fields(node)
    # An offer without an address may have its variant's as its id.
    if not offer.url and "?" in (identifier := get_property_text(node, "@id") or ""):
        offer.url = identifier.partition("#")[0]
    for item in get_things(node, "itemoffered")[:1]:
        fill_offer(offer, _read_shared_fields(item))
        offer.variant = _read_traits(item, {})
    offer.price, offer.regular_price, offer.currency = _read_prices(node)
    _add_price_unit(offer, node)
    offer.source = source if offer.price else None
    offer.shipping = _read_shipping(node, offer.currency)
    offer.seller = get_property_text(node, "seller", "offeredby")
    return offer


def _read_shared_fields(thing: Thing) -> Offer:
    """Read the fields that both a product and an offer can have."""
    return Offer(
        site="",
        url=_get_url(thing, "url") or "",
        name=get_property_text(thing, "name"),
        image=_get_url(thing, "image"),
        brand=get_property_text(thing, "brand", "manufacturer"),
        sku=get_property_text(thing, "sku"),
        gtin=_get_gtin(thing),
        mpn=get_property_text(thing, "mpn"),
        condition=parse_condition(get_property_text(thing, "itemcondition", inner=("@id", "name"))),
        availability=parse_availability(_get_stock(thing)),
    )


def _get_stock(thing: Thing) -> object:
    stated = thing.get("availability")
    if isinstance(stated, bool):
        return stated
    return get_property_text(thing, "availability", inner=("@id", "name", "@type"))


def _get_url(thing: Thing, key: str) -> str | None:
    return get_property_text(thing, key, inner=("contenturl", "url", "@id"))


def _get_gtin(thing: Thing) -> str | None:
    stated = (clean_gtin(value) for key in _GTIN_KEYS for value in as_list(thing.get(key)))
    isbn = get_property_text(thing, "isbn")
    return next(filter(None, stated), None) or (convert_isbn(isbn) if isbn else None)


def _join_names(product: str | None, variant: str | None) -> str | None:
    if not product or not variant or variant == "Default Title":
        return product or variant
    if product.casefold() in variant.casefold():
        return variant
    return f"{product} - {variant}"


def _read_prices(offer: Thing) -> tuple[Decimal | None, Decimal | None, str | None]:
    """Read the price to pay, the higher one that it replaces, and their currency."""
    specifications = [
        part for part in get_things(offer, "pricespecification") if _is_item_price(part)
    ]
    if valid := list(filter(_is_valid_now, specifications)):
        # The offer's own price may still be that of a sale which has ended.
        ended = [_get_amount(part) for part in specifications if not _is_valid_now(part)]
        if ended and _get_amount(offer) in ended:
            offer = offer | {"price": None}
        specifications = valid
    elif specifications and _get_amount(offer) and not _has_expired(offer):
        specifications = []
    former = [part for part in specifications if _get_price_type(part) in _FORMER_TYPES]
    current = [part for part in specifications if _get_price_type(part) not in _FORMER_TYPES]
    current.sort(key=lambda part: (_get_price_type(part) != "saleprice", _is_before_tax(part)))
    sale = [part for part in current if _get_price_type(part) == "saleprice"]
    with_tax = current if any(map(_is_before_tax, current)) and len(current) > 1 else []
    nodes = (*sale, *with_tax, offer, *current, *former)
    prices = [
        price for node in nodes if (price := _get_price(node, "price", "lowprice", "minprice"))
    ]
    currency = _get_currency(offer, *specifications)
    if not prices:
        return None, None, currency
    before = (*former, *([offer] if sale else []))
    higher = [_get_price(offer, "struckprice"), *(_get_price(part, "price") for part in before)]
    regular = next((p.amount for p in higher if p and p.amount > prices[0].amount), None)
    return prices[0].amount, regular, prices[0].currency or currency


def _add_price_unit(offer: Offer, node: Thing) -> None:
    """Take the price of a kilo or the like, where the markup has no other price."""
    for part in get_things(node, "pricespecification"):
        unit, price = _read_unit(part), _get_price(part, "price")
        is_current = _is_for_anyone(part) and _get_price_type(part) not in _FORMER_TYPES
        if unit and price and is_current and offer.price in (None, price.amount):
            if _is_item_price(part):
                return
            offer.price, offer.currency = price.amount, offer.currency or price.currency
            # Other amounts, such as 750 ml, are how much one piece holds.
            offer.price_per = unit if " " not in unit or unit.startswith("100 ") else None
            return


def _read_unit(specification: Thing) -> str | None:
    """Read the `kg` or `100 g` that a specification's price is for."""
    measure = next(iter(get_things(specification, "referencequantity")), specification)
    names = filter(None, (get_property_text(measure, key) for key in ("unitcode", "unittext")))
    amount = _get_price(measure, "value")
    texts = (f"{amount.amount:f} {name}" if amount else name for name in names)
    return next(filter(None, map(parse_price_unit, texts)), None)


def _read_shipping(offer: Thing, currency: str | None) -> Decimal | None:
    """Read the shipping rate, where the markup gives only one."""
    details = get_things(offer, "shippingdetails")
    rates = [rate for detail in details for rate in get_things(detail, "shippingrate")]
    rates += [
        part
        for part in get_things(offer, "pricespecification")
        if "deliverychargespecification" in get_types(part)
    ]
    amounts = {
        _parse_shipping(next(iter(as_list(rate.get("value", rate.get("price")))), None))
        for rate in rates
        if _get_currency(rate) in (None, currency)
    }
    return amounts.pop() if len(amounts) == 1 else None


def _parse_shipping(value: object) -> Decimal | None:
    """Parse a shipping rate, which can be zero though a price can't."""
    text = str(value).strip()
    return Decimal(0) if "0" in text and not text.strip("0.,") else machine_amount(value)


def _is_for_anyone(node: Thing) -> bool:
    """Tell whether the price is neither a member's, a bulk price nor an instalment."""
    if any(node.get(key) for key in _CONDITIONAL_KEYS):
        return False
    least = (
        _get_price(quantity, "minvalue", "value")
        for quantity in get_things(node, "eligiblequantity")
    )
    if any(quantity and quantity.amount > 1 for quantity in least):
        return False
    return shorten_name(get_property_text(node, "pricecomponenttype") or "") not in _PART_PRICES


def _is_item_price(specification: Thing) -> bool:
    measures = get_things(specification, "referencequantity")
    # With a `valueReference`, the quantity is what the piece holds, and that is the unit's size.
    by_the_piece = any("valuereference" in measure for measure in measures) or (
        all(get_property_text(part, "unitcode", "unittext") in _ONE_PIECE for part in measures)
        and not _read_unit(specification)
    )
    return (
        by_the_piece and _is_for_anyone(specification) and not get_types(specification) & _CHARGES
    )


def _get_price_type(specification: Thing) -> str:
    return shorten_name(get_property_text(specification, "pricetype", inner=("@id",)) or "")


def _is_before_tax(specification: Thing) -> bool:
    flags = as_list(specification.get("valueaddedtaxincluded"))
    return any(shorten_name(str(flag)) == "false" for flag in flags)


def _get_currency(*nodes: Thing) -> str | None:
    codes = (currency_code(get_property_text(node, "pricecurrency", "currency")) for node in nodes)
    return next(filter(None, codes), None)


def _get_price(node: Thing, *keys: str) -> Price | None:
    prices = (
        _parse_price(value, _get_currency(node)) for key in keys for value in as_list(node.get(key))
    )
    return next(filter(None, prices), None)


def _get_amount(node: Thing) -> Decimal | None:
    price = _get_price(node, "price")
    return price.amount if price else None


def _parse_price(value: Any, currency: str | None) -> Price | None:
    if isinstance(value, dict):
        value = value.get("@value", value.get("value"))
    # 50.700 dong can only be thousands, since nothing is priced in parts of one.
    is_grouped = currency in NO_DECIMALS and isinstance(value, str) and _GROUPED.fullmatch(value)
    if isinstance(value, str) and (is_grouped or value.strip(" 0123456789.")):
        value = read_price(value, currency=currency)
    if isinstance(value, Price):
        return Price(value.amount, currency or value.currency)
    amount = machine_amount(value)
    return Price(amount, currency) if amount else None


def read_opengraph(tags: dict[str, str]) -> Offer:
    """Read whatever the tags say, whether or not they describe a product."""

    def tag(*names: str) -> str | None:
        keys = (f"{prefix}:{name}" for name in names for prefix in ("product", "og", "og:product"))
        return next(
            filter(None, (clean_markup_text(tags[key]) for key in keys if key in tags)), None
        )

    amounts = [machine_amount(tag(name)) for name in ("sale_price:amount", "price:amount", "price")]
    price = next(filter(None, amounts), None)
    former = machine_amount(tag("original_price:amount", "price:standard_amount")) or amounts[1]
    return Offer(
        site="",
        url=tag("url") or "",
        name=tag("title"),
        shop=tag("site_name"),
        image=tag("image", "image:secure_url", "image:url"),
        price=price,
        regular_price=former if price and former and former > price else None,
        currency=currency_code(tag("price:currency", "sale_price:currency")),
        shipping=_parse_shipping(tag("shipping_cost:amount")),
        availability=parse_availability(tag("availability")),
        condition=parse_condition(tag("condition")),
        brand=tag("brand"),
        sku=tag("sku", "retailer_item_id", "retailer_part_no"),
        gtin=clean_gtin(tag("gtin", "ean", "upc", "isbn")),
        mpn=tag("mfr_part_no", "mpn"),
        source="opengraph" if price else None,
    )


def is_tagged_as_product(tags: dict[str, str]) -> bool:
    kind = tags.get("og:type", "").lower()
    return "product" in kind and "group" not in kind
