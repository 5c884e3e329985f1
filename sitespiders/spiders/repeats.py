"""Keeps one offer for a product, however many of a site's pages show it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import compress
from urllib.parse import urlsplit

from sitespiders.extraction.page_content import PageContent
from sitespiders.items import Offer
from sitespiders.spiders.address_sets import DigestSet
from sitespiders.spiders.link_rules import page_key
from sitespiders.urls import address_key, site_and_port

# A last part of a path that names one product, wherever in the site it stands.
_SLUG = re.compile(r"/([^/]*\w-\w[^/]*)/?$")


@dataclass
class KnownOffers:
    """The offers that a site has given, and those that wait for the page where they belong."""

    _known: DigestSet = field(default_factory=DigestSet)
    _held: list[tuple[Offer, str, list[str]]] = field(default_factory=list)

    def sift(self, content: PageContent, page_url: str, keep_all: bool) -> list[Offer]:
        """Return the page's offers that no other page has given, or may yet give."""
        offers = content.offers
        new = [keep_all or not self._has(offer, page_url, content.originals) for offer in offers]
        for offer, is_new in zip(offers, new, strict=True):
            if is_new and content.originals:
                self._held.append((offer, page_url, content.originals))
                self._known.add(_describe_at(offer, page_url, offer.name))
            else:
                self._add(offer, page_url)  # a repeat too: other pages may point to this one
        return [] if content.originals else list(compress(offers, new))

    def release(self) -> Iterator[Offer]:
        """Yield the held offers that no page turned out to have, those at short addresses first."""
        held, self._held = sorted(self._held, key=lambda entry: (len(entry[1]), entry[1])), []
        for offer, page_url, originals in held:
            if not self._has(offer, page_url, originals):
                yield offer
            self._add(offer, page_url)

    def _add(self, offer: Offer, page_url: str) -> None:
        self._known.add(_describe(offer))
        self._known.add(_describe_at(offer, page_url, offer.name))
        # A review form may show a product with less than its own page does.
        self._known.add(_describe_at(offer, page_url))
        self._known.add((page_key(page_url), _get_terms(offer), None, None, None))

    def _has(self, offer: Offer, page_url: str, originals: list[str]) -> bool:
        plainer = (_describe_at(offer, url, offer.name) for url in _iter_plainer_urls(page_url))
        linked = (_describe_at(offer, url) for url in originals)
        return any(key in self._known for key in (_describe(offer), *plainer, *linked))


def _get_terms(offer: Offer) -> tuple[object, ...]:
    price = offer.price and offer.price.normalize()
    return price, offer.currency, offer.seller


def _describe(offer: Offer) -> tuple[object, ...]:
    """Return what is the same on each page of a product. Name and price alone are not enough."""
    parts = urlsplit(offer.url)
    slug = _SLUG.search(parts.path) if not parts.query else None
    place = slug[1] if slug else address_key(offer.url)
    if offer.sku or offer.gtin or offer.image:
        place = ""
    looks = offer.name, offer.variant, offer.sku, offer.gtin, offer.image, place
    return site_and_port(offer.url), *looks, offer.condition, offer.availability, _get_terms(offer)


def _describe_at(offer: Offer, url: str, name: str | None = None) -> tuple[object, ...]:
    return page_key(url), _get_terms(offer), name, offer.variant, offer.sku or offer.gtin


def _iter_plainer_urls(url: str) -> Iterator[str]:
    """Yield the addresses that have one parameter less, none at all, or a shorter path."""
    address, _, query = url.partition("#")[0].partition("?")
    if pairs := query.split("&") if query else []:
        yield address
    for place in range(len(pairs) if len(pairs) > 1 else 0):
        yield f"{address}?{'&'.join(pairs[:place] + pairs[place + 1 :])}"
    folders = address.rstrip("/").split("/")
    for end in range(4, len(folders)):
        yield from ("/".join(folders[:end]) + ending for ending in ("", "/"))
