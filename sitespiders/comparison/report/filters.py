"""What the HTML report's filters and sorts work on.

The script ranks nothing. Each product is worded here for every choice of offers that the filters
can leave, and the script shows the wording that fits.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from sitespiders.comparison.products import Product, RankedOffer
from sitespiders.extraction.quantities import measures_in
from sitespiders.vocabulary import fold

_SEARCHED_FIELDS = ("full_name", "brand", "seller", "gtin", "mpn", "sku")
_WORD_AFTER_NUMBER = re.compile(r"\d[ -]?([^\W\d_]+)")


@dataclass
class ProductView:
    """A product with only the offers that each of `filters` shows."""

    product: Product
    filters: list[str]


def list_views(product: Product) -> list[ProductView]:
    """List a product's distinct views, the whole one first.

    Offers keep the standing that they have among all: a price that is suspicious beside the other
    shops' is no less so when those are hidden.
    """
    views: dict[tuple[int, ...], ProductView] = {}
    for name, shown in _apply_filters(product.offers):
        view = ProductView(replace(product, offers=shown), [])
        views.setdefault(tuple(map(id, shown)), view).filters.append(name)
    return list(views.values())


def list_filters(offers: Sequence[RankedOffer]) -> list[str]:
    """Name the filters that show any of these offers."""
    return [name for name, _ in _apply_filters(offers)]


def search_words(offers: Sequence[RankedOffer]) -> str:
    """Join the texts in which the filter box looks."""
    texts = [getattr(ranked.offer, name) for ranked in offers for name in _SEARCHED_FIELDS]
    return " ".join(dict.fromkeys(filter(None, [*texts, *(ranked.shop for ranked in offers)])))


def find_unit_words(offers: Iterable[RankedOffer]) -> list[str]:
    """Find the units in the titles, so that the filter box can take `2 tb` as one word."""
    titles = fold(" | ".join(ranked.offer.full_name or "" for ranked in offers))
    words = set(_WORD_AFTER_NUMBER.findall(titles))
    return sorted(word for word in words if measures_in(f"2{word}"))


def _apply_filters(offers: Sequence[RankedOffer]) -> Iterator[tuple[str, list[RankedOffer]]]:
    """Yield each filter that leaves any offers, as `all:SITE` or `buyable:SITE`, with those."""
    for site in ("", *dict.fromkeys(ranked.offer.site for ranked in offers)):
        of_site = [ranked for ranked in offers if site in ("", ranked.offer.site)]
        yield f"all:{site}", of_site
        if buyable := [ranked for ranked in of_site if not ranked.is_sold_out]:
            yield f"buyable:{site}", buyable
