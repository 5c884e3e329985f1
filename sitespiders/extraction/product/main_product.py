"""Pick the page's own product out of its markup, and merge what the sources say of it."""

from dataclasses import replace
from operator import attrgetter

from sitespiders.extraction.product.addresses import is_same_page
from sitespiders.extraction.product.heading import likeness, words_of
from sitespiders.extraction.product.markup import MarkedProduct, fill
from sitespiders.extraction.product.sources import ProductSources
from sitespiders.items import Offer

MAX_BLOCKS = 250
_TELLING_FIELDS = ("sku", "gtin", "seller", "condition", "currency")
_SAME_NAME = 0.7
_OWN_ADDRESS = 0.75
_OTHER_ADDRESS = -0.25


def main_products(sources: ProductSources, products: list[MarkedProduct]) -> list[MarkedProduct]:
    """Those of one source's products that the page is about: one, or its variants."""
    named = [each for each in products if each.name]
    unnamed = [each for each in products if not each.name and not each.listed]
    loose = unnamed if len(unnamed) == 1 else []
    if not named:
        return loose
    names = {each.name for each in named}
    # Tiles that all give the page's address say nothing by it.
    by_address = len({each.name for each in named if _place(sources, each) > 0}) < 3
    fits = [_fit(sources, each) + _place(sources, each) * by_address for each in named]
    best = named[fits.index(max(fits))]
    alone = len(names) == 1 and not best.listed
    if alone and _is_suggestion(sources, best):
        return []
    if max(fits) < (0 if alone else _SAME_NAME):
        return _variants_of_heading(sources, named)
    if best.listed and len(names) > 1 and _place(sources, best) <= 0:
        return []
    own = [each for each in named if each is best or _is_variant(sources, each, best)]
    has_price = any(offer.price for each in own for offer in each.offers)
    return own + (loose if not has_price and len(names) < 3 else [])


def offers_of(products: list[MarkedProduct]) -> list[Offer]:
    """One source's offers. A theme and its add-ons often each describe the same ones."""
    offers: list[Offer] = []
    for product in sorted(products[:MAX_BLOCKS], key=lambda each: -_priced(each.offers)):
        block = _distinct(product.offers)
        if offers and not _priced(block):
            offers = merged(offers, block)
            continue
        earlier = offers[:MAX_BLOCKS]
        for offer in block:
            if twin := next((each for each in earlier if not _differ(each, offer)), None):
                fill(twin, _without_other_price(offer, twin))
            else:
                offers.append(offer)
    return offers


def merged(richer: list[Offer], poorer: list[Offer]) -> list[Offer]:
    """The offers of the more trusted source, their gaps filled from the other."""
    if not richer or not poorer:
        return richer or poorer
    if len(richer) == 1 and not richer[0].price and len(poorer) > 1 and poorer[0].price:
        richer, poorer = poorer, richer
    by_sku = {offer.sku: offer for offer in poorer if offer.sku}
    for offer in richer:
        same = by_sku.get(offer.sku or "") or (poorer[0] if len(richer) == 1 else None)
        if same:
            fill(offer, _without_other_price(same, offer))
        fill(offer, poorer[0], same_variant=False)
        offer.currency = offer.currency or poorer[0].currency
    return richer


def _without_other_price(other: Offer, offer: Offer) -> Offer:
    return other if offer.price in (None, other.price) else replace(other, regular_price=None)


def _priced(offers: list[Offer]) -> int:
    return sum(offer.price is not None for offer in offers)


def _distinct(offers: list[Offer]) -> list[Offer]:
    traits = attrgetter(*_TELLING_FIELDS, "name", "url", "price", "availability")
    return list({traits(offer): offer for offer in offers}.values())


def _differ(left: Offer, right: Offer) -> bool:
    if left.sku and left.sku == right.sku and left.seller == right.seller:
        return (left.condition or "new") != (right.condition or "new")
    pairs = [(getattr(left, name), getattr(right, name)) for name in _TELLING_FIELDS]
    if "?" in left.url and "?" in right.url:
        pairs.append((left.url.partition("?")[2], right.url.partition("?")[2]))
    if left.price != right.price:
        pairs.append((left.name, right.name))
    return any(one and other and one != other for one, other in pairs)


def _fit(sources: ProductSources, product: MarkedProduct) -> float:
    names = [*sources.titles, *([sources.heading.text] if sources.heading else [])]
    return max(likeness(product.name or "", name) for name in names)


def _place(sources: ProductSources, product: MarkedProduct) -> float:
    url = sources.page.resolve_url(product.url)
    if not url:
        return 0
    own = (sources.url, sources.canonical)
    return _OWN_ADDRESS if any(each and is_same_page(url, each) for each in own) else _OTHER_ADDRESS


def _is_suggestion(sources: ProductSources, product: MarkedProduct) -> bool:
    """Under another address and a longer name, as "Cover for …" is on a page with no markup."""
    if (
        not sources.heading
        or sources.heading.agreement < _SAME_NAME
        or _place(sources, product) >= 0
    ):
        return False
    more = words_of(product.name or "") - words_of(f"{sources.heading.text} {sources.title}")
    return len(more) > 1 and product.url in sources.page.root.xpath(
        "descendant::a[@itemprop='url']/@href"
    )


def _is_variant(sources: ProductSources, other: MarkedProduct, best: MarkedProduct) -> bool:
    if other.listed and not best.listed:
        return False
    if _place(sources, other) < _place(sources, best) and _place(sources, other) < 0:
        return False
    is_here = _place(sources, other) > 0 and likeness(other.name or "", best.name or "") >= 0.5
    return is_here or words_of(other.name or "") == words_of(best.name or "")


def _variants_of_heading(
    sources: ProductSources, products: list[MarkedProduct]
) -> list[MarkedProduct]:
    """Blocks that all give the page's address and all extend its heading."""
    wanted = words_of(sources.heading.text) if sources.heading else frozenset()
    own = [
        each
        for each in products
        if not each.listed and _place(sources, each) > 0 and wanted <= words_of(each.name or "")
    ]
    return own if len(wanted) > 1 else []
