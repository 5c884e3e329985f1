"""Turn schema.org nodes into the products that they describe."""

from collections.abc import Iterator
from functools import cached_property

from sitespiders.extraction.availability import parse_availability, parse_condition
from sitespiders.extraction.cleaning import clean_gtin, gtin_of_isbn
from sitespiders.extraction.product.markup_prices import is_for_anyone, prices_of, shipping_of
from sitespiders.extraction.product.things import (
    GOODS_TYPES,
    OFFER_TYPES,
    PRODUCT_TYPES,
    Thing,
    as_list,
    text_in,
    things_in,
    types_of,
)
from sitespiders.items import FIELDS, Offer

_GTIN_KEYS = ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "ean", "upc", "isbn")
_HOLDERS = ("@graph", "mainentity", "about", "object", "itemreviewed", "mainentityofpage")
_LIST_KEYS = ("itemlistelement", "item")
_MAX_DEPTH = 6
_SHARED_FIELDS = ("name", "brand", "image", "url", "condition", "seller", "shop")


class MarkedProduct:
    """A product as one source describes it. Its offers' `site` is empty, and `url` may be."""

    def __init__(self, thing: Thing, source: str, *, listed: bool) -> None:
        self._thing = thing
        self._group = next(iter(things_in(thing, "isvariantof")), {})
        self._source = source
        # One entry of a list, as in a category or a row of suggestions.
        self.listed = listed
        self.name = text_in(thing, "name") or text_in(self._group, "name")
        addresses = (_address(node, "url") for node in (thing, *things_in(thing, "offers")[:1]))
        self.url = next(filter(None, addresses), None)

    @cached_property
    def offers(self) -> list[Offer]:
        variants = [v for v in things_in(self._thing, "hasvariant", "model") if "offers" in v]
        named = [_named(variant, self.name) for variant in variants]
        offers = [one for each in named or [self._thing] for one in _offers(each, self._source)]
        for parent in filter(None, (self._thing if variants else None, self._group)):
            shared = _described(parent)
            for offer in offers:
                fill(offer, shared, same_variant=False)
        return offers

    @property
    def range_size(self) -> int:
        """How many offers its price range stands for."""
        counts = (text_in(offer, "offercount") or "" for offer in things_in(self._thing, "offers"))
        return next((int(count) for count in counts if count.isdecimal() and len(count) < 9), 0)

    @property
    def number(self) -> str | None:
        """The shop's number for it, where that isn't called a SKU."""
        return text_in(self._thing, "productid")


def marked_products(tops: list[Thing], source: str) -> list[MarkedProduct]:
    """Every product among the nodes. An offer outside any product is one without a name."""
    found = _grouped(list(_find(tops, _MAX_DEPTH, listed=False, seen=set())))
    owned = {
        text_in(part, "@id")
        for thing, _ in found
        for part in things_in(thing, "offers", "hasvariant")
        if part.get("@id") != thing.get("@id")
    } - {None}
    return [
        MarkedProduct(thing, source, listed=listed)
        for thing, listed in found
        if text_in(thing, "@id") not in owned
    ]


def fill(offer: Offer, other: Offer, *, same_variant: bool = True) -> None:
    """Give `offer` what it lacks from `other`; of another variant, only what variants share."""
    for name in FIELDS if same_variant else _SHARED_FIELDS:
        if getattr(offer, name) in (None, ""):
            setattr(offer, name, getattr(other, name))


def _find(
    things: list[Thing], depth: int, *, listed: bool, seen: set[int]
) -> Iterator[tuple[Thing, bool]]:
    for thing in things:
        if id(thing) in seen or not depth:
            continue
        seen.add(id(thing))
        types = types_of(thing)
        if types & PRODUCT_TYPES or (types & GOODS_TYPES and "offers" in thing):
            yield thing, listed
        elif types & OFFER_TYPES:
            item = next(iter(things_in(thing, "itemoffered")), {"name": thing.get("name")})
            yield item | {"offers": thing, "@id": thing.get("@id")}, listed
        else:
            held = things_in(thing, *_HOLDERS, *(["offers"] if "webpage" in types else []))
            yield from _find(held, depth - 1, listed=listed, seen=seen)
            yield from _find(things_in(thing, *_LIST_KEYS), depth - 1, listed=True, seen=seen)


def _grouped(found: list[tuple[Thing, bool]]) -> list[tuple[Thing, bool]]:
    """Move variants that only point to their group into it."""
    groups = {
        key: thing
        for thing, _ in found
        if "productgroup" in types_of(thing) and "hasvariant" not in thing
        for key in (text_in(thing, "@id"), text_in(thing, "productgroupid"))
        if key
    }
    rest = []
    for thing, listed in found:
        key = text_in(thing, "isvariantof", "inproductgroupwithid", inner=("@id", "productgroupid"))
        if key in groups and groups[key] is not thing and "offers" in thing:
            groups[key].setdefault("hasvariant", []).append(thing)
        else:
            rest.append((thing, listed))
    return rest


def _named(variant: Thing, group_name: str | None) -> Thing:
    """The variant, under a name that tells both which product and which variant it is."""
    name = text_in(variant, "name")
    if name in (None, group_name):
        name = " / ".join(filter(None, (text_in(variant, key) for key in ("color", "size"))))
    elif group_name and len(name) >= len(group_name):
        return variant
    return variant | {"name": _variant_name(group_name, name)}


def _offers(product: Thing, source: str) -> list[Offer]:
    nodes = [each for node in things_in(product, "offers", "offer") for each in _unbundled(node)]
    nodes = [node for node in nodes if is_for_anyone(node)] or nodes or [product]
    offers = [_offer(node, source) for node in nodes]
    offers = [offer for offer in offers if offer.price or offer.sku] or offers[:1]
    described = _described(product)
    # Offers with codes of their own are variants, and the product's codes are one variant's.
    are_variants = len({(offer.sku, offer.gtin) for offer in offers}) > 1
    for offer in offers:
        offer.name = _variant_name(described.name, offer.name if len(offers) > 1 else None)
        is_it = not are_variants or (offer.sku is not None and offer.sku == described.sku)
        fill(offer, described, same_variant=is_it)
    return offers


def _unbundled(node: Thing) -> list[Thing]:
    """The offers inside an AggregateOffer, or else the node itself."""
    shared = {key: node[key] for key in ("pricecurrency", "availability") if key in node}
    inner = [shared | each for each in things_in(node, "offers")]
    return inner if any(prices_of(each)[0] for each in inner) else [node]


def _offer(node: Thing, source: str) -> Offer:
    offer = _described(node)
    for item in things_in(node, "itemoffered")[:1]:
        fill(offer, _described(item))
    offer.price, offer.regular_price, offer.currency = prices_of(node)
    offer.source = source if offer.price else None
    offer.shipping = shipping_of(node, offer.currency)
    offer.seller = text_in(node, "seller", "offeredby")
    return offer


def _described(thing: Thing) -> Offer:
    """What products and offers can both say."""
    return Offer(
        site="",
        url=_address(thing, "url") or "",
        name=text_in(thing, "name"),
        image=_address(thing, "image"),
        brand=text_in(thing, "brand", "manufacturer"),
        sku=text_in(thing, "sku"),
        gtin=_gtin(thing),
        mpn=text_in(thing, "mpn"),
        condition=parse_condition(text_in(thing, "itemcondition", inner=("@id", "name"))),
        availability=parse_availability(_stock(thing)),
    )


def _stock(thing: Thing) -> object:
    stated = thing.get("availability")
    if isinstance(stated, bool):
        return stated
    return text_in(thing, "availability", inner=("@id", "name", "@type"))


def _address(thing: Thing, key: str) -> str | None:
    return text_in(thing, key, inner=("contenturl", "url", "@id"))


def _gtin(thing: Thing) -> str | None:
    stated = (clean_gtin(value) for key in _GTIN_KEYS for value in as_list(thing.get(key)))
    isbn = text_in(thing, "isbn")
    return next(filter(None, stated), None) or (gtin_of_isbn(isbn) if isbn else None)


def _variant_name(product: str | None, variant: str | None) -> str | None:
    if not product or not variant or variant == "Default Title":
        return product or variant
    if product.casefold() in variant.casefold():
        return variant
    return f"{product} - {variant}"
