"""The offer, and what tells it from the others of a run."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, KeysView, Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from decimal import Decimal
from hashlib import blake2b
from typing import Any

from itemadapter import ItemAdapter
from itemadapter.adapter import AdapterInterface

from sitespiders.urls import address_key

SOLD_OUT = frozenset({"OutOfStock", "Discontinued"})
_WORD = re.compile(r"\w+")


@dataclass(kw_only=True, slots=True)
class Offer:
    """One thing for sale at one shop. docs/offers.md describes the fields."""

    site: str
    shop: str | None = None
    query: str | None = None
    name: str | None = None
    price: Decimal | None = None
    currency: str | None = None
    regular_price: Decimal | None = None
    shipping: Decimal | None = None
    availability: str | None = None
    condition: str | None = None
    url: str
    image: str | None = None
    brand: str | None = None
    seller: str | None = None
    sku: str | None = None
    gtin: str | None = None
    mpn: str | None = None
    source: str | None = None
    seen_at: datetime | None = None
    affiliate_url: str | None = None
    tax_added: Decimal | None = None
    repaired: bool | None = None
    # Why this reading is unsound. Such an offer sets off no alert and enters no history.
    doubt: str | None = None
    # What sets it apart from its siblings on the page, such as "M / Blue".
    variant: str | None = None
    # Such as "kg" or "100 g", where the price is for that unit and not for one piece.
    price_per: str | None = None
    # The description's own fields. ItemAdapter, and so every feed, shows them beside the rest.
    extra: dict[str, str | None] = field(default_factory=dict)
    # Set by `tell_apart`. Part of the key, and not exported.
    twin: str = field(default="", repr=False)
    # Only the title gives the condition, which is then no part of the key. Not exported.
    is_condition_inferred: bool = field(default=False, repr=False, compare=False)
    # Such as its tags, by which a query finds it in a catalogue. Not exported.
    search_words: str | None = field(default=None, repr=False)
    # Its row was an advert, which may stand for a row of another page. Not exported.
    is_advert: bool = field(default=False, repr=False, compare=False)
    # Its page's other addresses: canonical, fetched, or moved for good. Not exported.
    aliases: list[str] = field(default_factory=list, repr=False)

    @property
    def full_name(self) -> str | None:
        """The name with the variant, for wherever an offer is shown or matched by its name."""
        return add_variant_to_name(self.name, self.variant)


FIELDS = tuple(spec.name for spec in fields(Offer) if spec.repr and spec.name != "extra")
_FIELD_SET = frozenset(FIELDS)


def add_variant_to_name(name: str | None, variant: str | None) -> str | None:
    """Return `Jacket - M / Blue`, or just the name if it has the variant's words already."""
    if not name or not variant:
        return name or variant
    has_it = set(_WORD.findall(variant.casefold())) <= set(_WORD.findall(name.casefold()))
    return name if has_it else f"{name} - {variant}"


def offer_key(offer: Offer, address: str | None = None) -> str:
    """Return what tells an offer from the others of one run or feed. Nothing stores it."""
    parts = "\0".join((*_identifying(offer, address), offer.twin))
    return blake2b(parts.encode(errors="replace"), digest_size=16).hexdigest()


def tell_apart(offers: Sequence[Offer]) -> None:
    """Give offers of one page that would share a key one each: by name, then by price."""
    alike: defaultdict[tuple[str, ...], list[Offer]] = defaultdict(list)
    for offer in offers:
        alike[_identifying(offer)].append(offer)
        offer.twin = ""
    for group in (group for group in alike.values() if len(group) > 1):
        are_named_apart = len({offer.name for offer in group}) > 1
        earlier: Counter[str] = Counter()
        for offer in sorted(group, key=lambda offer: offer.price or 0):
            name = (offer.name or "") if are_named_apart else ""
            offer.twin = f"{name}#{earlier[name]}" if earlier[name] else name
            earlier[name] += 1


def _identifying(offer: Offer, address: str | None = None) -> tuple[str, ...]:
    thing = offer.sku or offer.gtin or (offer.name or "").casefold()
    condition = None if offer.is_condition_inferred else offer.condition
    terms = offer.seller or "", condition or "new", offer.variant or ""
    return offer.site, address or address_key(offer.url), thing, *terms


class OfferAdapter(AdapterInterface):
    """Shows an offer as one flat mapping, the description's own fields included."""

    @classmethod
    def is_item_class(cls, item_class: type) -> bool:
        return issubclass(item_class, Offer)

    @classmethod
    def get_field_names_from_class(cls, item_class: type) -> list[str]:
        return list(FIELDS)

    def field_names(self) -> KeysView[str]:
        return dict.fromkeys(self).keys()

    def __getitem__(self, name: str) -> Any:
        return getattr(self.item, name) if name in _FIELD_SET else self.item.extra[name]

    def __setitem__(self, name: str, value: Any) -> None:
        if name in _FIELD_SET:
            setattr(self.item, name, value)
        else:
            self.item.extra[name] = value

    def __delitem__(self, name: str) -> None:
        if name in _FIELD_SET:
            setattr(self.item, name, None)
        else:
            del self.item.extra[name]

    def __iter__(self) -> Iterator[str]:
        return iter((*FIELDS, *self.item.extra))

    def __len__(self) -> int:
        return len(FIELDS) + len(self.item.extra)


ItemAdapter.ADAPTER_CLASSES = (OfferAdapter, *ItemAdapter.ADAPTER_CLASSES)
