"""Fill in what the markup left empty, from the rest of the page."""

import re

from sitespiders.extraction.cleaning import clean_gtin
from sitespiders.extraction.product.addresses import own_address
from sitespiders.extraction.product.codes import number_in_url
from sitespiders.extraction.product.heading import words_of
from sitespiders.extraction.product.sources import ProductSources
from sitespiders.extraction.product.state import state_codes
from sitespiders.extraction.product.surroundings import Surroundings
from sitespiders.extraction.product.things import clean_text
from sitespiders.items import Offer
from sitespiders.urls import site_of

_LAST_PART = re.compile(r"(.+) [|–—·»:-]+ (.+)")


def page_name(sources: ProductSources) -> str | None:
    """The product's name, for a page whose JSON-LD and microdata give none."""
    heading = clean_text(sources.heading.text) if sources.heading else None
    tagged = sources.opengraph.name
    if tagged and sources.opengraph.price and not (heading and heading in tagged):
        return _without_shop(tagged, sources)
    return heading or _without_shop(tagged or sources.title or None, sources)


def add_codes(
    offer: Offer,
    sources: ProductSources,
    around: Surroundings,
    labelled: dict[str, str],
    number: str | None,
) -> None:
    """Codes for a page's only offer. `number` is the markup's productID."""
    if offer.sku and (shown := labelled.get("sku")):
        is_shown = any(offer.sku in line.text for line in around.lines)
        # Shoppers quote the code that they can see, so it wins over an internal one.
        if not is_shown or (shown in sources.url and shown not in offer.sku):
            offer.sku = shown
    _add(offer, labelled)
    if not (offer.sku and offer.gtin and offer.brand) and offer.name:
        _add(offer, state_codes(sources.page.get_elements("script"), offer.name))
    kind, _, code = (number or "").rpartition(":")
    if kind.lower() in ("isbn", "ean", "upc", "gtin"):
        offer.gtin, code = offer.gtin or clean_gtin(code), ""
    spare = sources.opengraph.sku or (code if " " not in code.strip() else None)
    # A barcode is the maker's number for the product, so the shop's own is preferred.
    choices = (None if clean_gtin(spare) else spare), number_in_url(sources.url), spare
    offer.sku = offer.sku or next(filter(None, choices), None)


def add_addresses(offer: Offer, sources: ProductSources, *, has_variants: bool) -> None:
    declared = sources.page.resolve_url(offer.url)
    if declared and has_variants:
        offer.url = declared
    else:
        declared = declared or sources.page.resolve_url(sources.opengraph.url) or sources.canonical
        offer.url = own_address(declared, sources.url)
    offer.site = site_of(sources.url)
    offer.image = sources.page.resolve_url(offer.image) or sources.page.resolve_url(
        sources.opengraph.image
    )


def _add(offer: Offer, codes: dict[str, str]) -> None:
    for field, value in codes.items():
        if not getattr(offer, field):
            setattr(offer, field, value)


def _without_shop(title: str | None, sources: ProductSources) -> str | None:
    parts = _LAST_PART.fullmatch(title or "")
    if not parts:
        return title
    shop = words_of(f"{sources.opengraph.shop or ''} {site_of(sources.url)}")
    ending = words_of(parts[2])
    is_shop = " | " in parts[0] or ending <= shop or parts[2].replace(" ", "").lower() in shop
    return parts[1] if is_shop else title
