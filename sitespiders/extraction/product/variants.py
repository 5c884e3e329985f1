"""Put the variant that the page has selected first."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from urllib.parse import parse_qsl, urlsplit

from sitespiders.extraction.product.addresses import chooses
from sitespiders.extraction.product.sources import ProductSources
from sitespiders.items import Offer

_CHOSEN_VALUES = (
    "descendant::option[@selected]/@value | descendant::input[@checked or @name='id']/@value"
)


def selected_first(
    offers: list[Offer], sources: ProductSources, shown_sku: str | None, shown_price: Decimal | None
) -> list[Offer]:
    """`offers` in page order, but for the one that the address, the form or the price picks."""
    if len(offers) < 2:
        return offers
    for is_selected in _tests(sources, shown_sku, shown_price):
        selected = [offer for offer in offers if is_selected(offer)]
        if 0 < len(selected) < len(offers):
            return [selected[0], *(offer for offer in offers if offer is not selected[0])]
    return offers


def _tests(
    sources: ProductSources, shown_sku: str | None, shown_price: Decimal | None
) -> Iterator[Callable[[Offer], bool]]:
    asked = _values_in(sources.url)
    yield lambda offer: bool(_values_in(offer.url)) and chooses(sources.url, offer.url)
    yield lambda offer: offer.sku in asked
    yield lambda offer: not asked and not _values_in(offer.url) and offer.url == sources.url
    chosen = set(sources.page.root.xpath(_CHOSEN_VALUES))
    yield lambda offer: offer.sku in chosen or not chosen.isdisjoint(_values_in(offer.url))
    yield lambda offer: shown_sku is not None and offer.sku == shown_sku
    yield lambda offer: shown_price is not None and offer.price == shown_price


def _values_in(url: str) -> set[str]:
    return {value for _, value in parse_qsl(urlsplit(url).query)}
