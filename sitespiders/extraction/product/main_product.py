"""Picks the page's own product out of the markup, by name and address, and gathers its offers."""

from dataclasses import replace
from operator import attrgetter

from sitespiders.extraction.product.heading import measure_likeness, split_words
from sitespiders.extraction.product.marked_products import MarkedProduct, fill_offer
from sitespiders.extraction.product.sources import ProductSources
from sitespiders.extraction.product.variants import VARIANT_PARAMETER, get_parameters, get_path
from sitespiders.items import Offer
from sitespiders.urls import site_of

MAX_BLOCKS = 250
_TELLING_FIELDS = ("sku", "gtin", "variant", "seller", "condition", "currency")
_SAME_NAME = 0.7
_OWN_ADDRESS = 0.75
_OTHER_ADDRESS = -0.25


def find_main_products(
    sources: ProductSources, products: list[MarkedProduct]
) -> list[MarkedProduct]:
    """Find those of one source's products that the page is about: one, or its variants."""
    named = [product for product in products if product.name]
    unnamed = [product for product in products if not product.name and not product.listed]
    loose = unnamed if len(unnamed) == 1 else []
    if not named:
        return loose
    names = {product.name for product in named}
    # Tiles that all give the page's address say nothing by it.
    by_address = len({product.name for product in named if _rate_url(sources, product) > 0}) < 3
    fits = [
        _rate_name(sources, product) + _rate_url(sources, product) * by_address for product in named
    ]
    best = named[fits.index(max(fits))]
    alone = len(names) == 1 and not best.listed
    if alone and _is_suggestion(sources, best):
        return []
    if max(fits) < (0 if alone else _SAME_NAME):
        return _find_variants_of_heading(sources, named)
    if best.listed and len(names) > 1 and _rate_url(sources, best) <= 0:
        return []
    own = [product for product in named if product is best or _is_variant(sources, product, best)]
    has_price = any(offer.price for product in own for offer in product.offers)
    return own + (loose if not has_price and len(names) < 3 else [])


def collect_offers(products: list[MarkedProduct]) -> list[Offer]:
    """Return one source's offers once each, though a theme and its add-ons may repeat them."""
    offers: list[Offer] = []
    blocks = sorted(
        products[:MAX_BLOCKS],
        key=lambda block: (-_count_priced(block.offers), bool(block.highest_price)),
    )
    for product in blocks:
        block = _drop_repeats(product.offers)
        if offers and (not _count_priced(block) or _is_parent(product, blocks[0], offers)):
            offers = merge_offers(offers, block)
            continue
        earlier = offers[:MAX_BLOCKS]
        for offer in block:
            if twin := next((known for known in earlier if not _are_different(known, offer)), None):
                fill_offer(twin, _drop_other_prices_details(offer, twin))
            else:
                offers.append(offer)
    return offers


def _is_parent(product: MarkedProduct, fullest: MarkedProduct, variants: list[Offer]) -> bool:
    """Tell whether the block speaks for the product as a whole, at its lowest or usual price."""
    if product.highest_price or product.is_group:
        return len(product.offers) == 1 and (len(variants) > 1 or not fullest.highest_price)
    if len(product.offers) > 1 or _count_priced(fullest.offers) < 2:
        return False
    offer = product.offers[0]
    is_a_variant = offer.variant or any(map(VARIANT_PARAMETER.search, get_parameters(offer.url)))
    is_listed = offer.sku and any(offer.sku == variant.sku for variant in variants)
    is_second_hand = (offer.condition or "new") != (variants[0].condition or "new")
    has_sellers = len({variant.seller for variant in variants}) > 1
    is_same_name = offer.name in (None, fullest.name)
    return is_same_name and not (is_a_variant or is_listed or is_second_hand or has_sellers)


def merge_offers(richer: list[Offer], poorer: list[Offer]) -> list[Offer]:
    """Return the offers of the more trusted source, with their gaps filled from the other."""
    if not richer or not poorer:
        return richer or poorer
    if len(richer) == 1 and not richer[0].price and len(poorer) > 1 and poorer[0].price:
        richer, poorer = poorer, richer
    by_sku = {offer.sku: offer for offer in poorer if offer.sku}
    for offer in richer:
        same = by_sku.get(offer.sku or "") or (poorer[0] if len(richer) == 1 else None)
        if same:
            fill_offer(offer, _drop_other_prices_details(same, offer))
        fill_offer(offer, poorer[0], same_variant=False)
        offer.currency = offer.currency or poorer[0].currency
    return richer


def _drop_other_prices_details(other: Offer, offer: Offer) -> Offer:
    is_same_price = offer.price in (None, other.price)
    return other if is_same_price else replace(other, regular_price=None, price_per=None)


def _count_priced(offers: list[Offer]) -> int:
    return sum(offer.price is not None for offer in offers)


def _drop_repeats(offers: list[Offer]) -> list[Offer]:
    traits = attrgetter(*_TELLING_FIELDS, "name", "url", "price", "availability")
    return list({traits(offer): offer for offer in offers}.values())


def _are_different(left: Offer, right: Offer) -> bool:
    if left.sku and left.sku == right.sku and left.seller == right.seller:
        return (left.condition or "new") != (right.condition or "new")
    pairs = [(getattr(left, name), getattr(right, name)) for name in _TELLING_FIELDS]
    if "?" in left.url and "?" in right.url:
        pairs.append((left.url.partition("?")[2], right.url.partition("?")[2]))
    if left.price != right.price:
        pairs.append((left.name, right.name))
    return any(one and other and one != other for one, other in pairs)


def _rate_name(sources: ProductSources, product: MarkedProduct) -> float:
    names = [*sources.titles, *([sources.heading.text] if sources.heading else [])]
    return max(measure_likeness(product.name or "", name) for name in names)


def _rate_url(sources: ProductSources, product: MarkedProduct) -> float:
    url = sources.page.resolve_url(product.url)
    if not url:
        return 0
    own = (sources.url, sources.page.canonical_url)
    return (
        _OWN_ADDRESS
        if any(own_url and _is_same_page(url, own_url) for own_url in own)
        else _OTHER_ADDRESS
    )


def _is_suggestion(sources: ProductSources, product: MarkedProduct) -> bool:
    """Tell whether the product is a linked one with a longer name, such as "Cover for …"."""
    if (
        not sources.heading
        or sources.heading.agreement < _SAME_NAME
        or _rate_url(sources, product) >= 0
    ):
        return False
    more = split_words(product.name or "") - split_words(f"{sources.heading.text} {sources.title}")
    return len(more) > 1 and product.url in sources.page.root.xpath(
        "descendant::a[@itemprop='url']/@href"
    )


def _is_variant(sources: ProductSources, other: MarkedProduct, best: MarkedProduct) -> bool:
    if other.listed and not best.listed:
        return False
    if _rate_url(sources, other) < _rate_url(sources, best) and _rate_url(sources, other) < 0:
        return False
    is_here = (
        _rate_url(sources, other) > 0 and measure_likeness(other.name or "", best.name or "") >= 0.5
    )
    return is_here or split_words(other.name or "") == split_words(best.name or "")


def _find_variants_of_heading(
    sources: ProductSources, products: list[MarkedProduct]
) -> list[MarkedProduct]:
    """Find the products that give the page's address and whose names extend its heading."""
    wanted = split_words(sources.heading.text) if sources.heading else frozenset()
    own = [
        product
        for product in products
        if not product.listed
        and _rate_url(sources, product) > 0
        and wanted <= split_words(product.name or "")
    ]
    return own if len(wanted) > 1 else []


def _is_same_page(url: str, page_url: str) -> bool:
    """Tell whether the two have one path, and no parameter with different values."""
    if get_path(url) != get_path(page_url):
        return False
    ours, theirs = get_parameters(url), get_parameters(page_url)
    differing = (key for key in ours.keys() & theirs.keys() if ours[key] != theirs[key])
    return all(key.startswith(("variant", "attribute_", "size", "color")) for key in differing)


def _choose_own_url(declared: str | None, fetched: str) -> str:
    """Choose the declared address, unless it is the home page or drops the fetched variant."""
    if not declared or (not get_path(declared) and not get_parameters(declared)):
        return fetched
    lost = get_parameters(fetched).items() - get_parameters(declared).items()
    return fetched if any(VARIANT_PARAMETER.search(key) for key, _ in lost) else declared


def add_urls(offer: Offer, sources: ProductSources, *, has_variants: bool) -> None:
    declared = sources.page.resolve_url(offer.url)
    if declared and has_variants:
        offer.url = declared
    else:
        declared = (
            declared
            or sources.page.resolve_url(sources.opengraph.url)
            or sources.page.canonical_url
        )
        offer.url = _choose_own_url(declared, sources.url)
    offer.site = site_of(sources.url)
    offer.image = sources.page.resolve_url(offer.image) or sources.page.resolve_url(
        sources.opengraph.image
    )
