"""Decides whether a page without trustworthy markup is about one product, many, or none."""

import re
from itertools import islice
from urllib.parse import urlsplit

from sitespiders import vocabulary
from sitespiders.extraction.product.marked_products import is_tagged_as_product
from sitespiders.extraction.product.price_choice import get_best_price
from sitespiders.extraction.product.price_evidence import PriceCandidate
from sitespiders.extraction.product.sources import ProductSources
from sitespiders.extraction.product.surroundings import Surroundings
from sitespiders.items import SOLD_OUT
from sitespiders.page.class_names import get_whole_classes, is_named
from sitespiders.page.document import MAX_MAIN_TEXT
from sitespiders.page.elements import Element, get_classes
from sitespiders.page.price_tags import count_signed_amounts
from sitespiders.page.shown_text import get_spaced_text, get_text
from sitespiders.prices.amounts import plain_text

SIGNS_OF_A_PRODUCT = {
    "a price of its own": 2,
    "that price stands out beside the name": 1,
    "a buy button": 2,
    "a lone buy button further off": 1,
    "a stock notice": 1,
    "sold out, or priced on request": 2,
    "a labelled SKU or GTIN": 1,
    "OpenGraph calls it a product": 2,
    "OpenGraph gives a price": 3,
    "no price, but the page is named as one product's": 5,
    "no price, but the heading is named as a product's": 2,
    "no price, but an empty place for one": 1,
    "sorting controls or a count of results": -4,
    "a row of other products comes first": -2,
    "many buy buttons": -3,
    "marked as an article": -2,
    "nothing on it repeats its title": -1,
    "it is the home page": -1,
}
ENOUGH_FOR_A_PRODUCT = 3
LISTING_SIGNS = frozenset(
    {"sorting controls or a count of results", "a row of other products comes first"}
)

_COUNT = re.compile(r"\(?\d[\d,.]* ?")
_TILES_OF_A_CATEGORY = 3
_BOXES_BESIDE_HEADING = 3


def list_product_signs(
    sources: ProductSources,
    around: Surroundings,
    candidates: list[PriceCandidate],
    codes: dict[str, str],
    availability: str | None,
) -> list[str]:
    best = get_best_price(candidates)
    on_request = is_priced_on_request(around)
    stands_out = best and sources.heading and _stands_out(best, around)
    # Without these signs, the related products of one that has no price would make a category.
    heading = sources.heading.element if sources.heading and not best else None
    has_empty_price = heading is not None and _has_empty_price(heading)
    seen = {
        "a price of its own": best,
        "that price stands out beside the name": stands_out,
        "a buy button": around.buy_buttons,
        "a lone buy button further off": best and _has_only_distant_button(around),
        "a stock notice": availability or on_request,
        "sold out, or priced on request": availability in SOLD_OUT or on_request,
        "a labelled SKU or GTIN": codes.keys() & {"sku", "gtin"},
        "OpenGraph calls it a product": is_tagged_as_product(sources.page.meta),
        "OpenGraph gives a price": sources.opengraph.price,
        "no price, but the page is named as one product's": heading is not None
        and not get_whole_classes("product_page").isdisjoint(_get_body_classes(heading)),
        "no price, but the heading is named as a product's": heading is not None
        and is_named(heading, "product_heading"),
        "no price, but an empty place for one": has_empty_price,
        "sorting controls or a count of results": _has_listing_controls(around, best),
        "a row of other products comes first": not has_empty_price
        and _opens_with_neighbours(candidates, best),
        "many buy buttons": len(around.buy_buttons) > 5,
        # Plug-ins for search engines call every page of a blog's shop an article.
        "marked as an article": sources.page.meta.get("og:type") == "article"
        and not (stands_out and best and best.tag.is_named_price),
        "nothing on it repeats its title": not sources.heading and not sources.opengraph.price,
        "it is the home page": not sources.heading
        and urlsplit(sources.url)[2:4] in (("", ""), ("/", "")),
    }
    return [sign for sign, is_seen in seen.items() if is_seen]


def is_product(signs: list[str]) -> bool:
    return sum(SIGNS_OF_A_PRODUCT[sign] for sign in signs) >= ENOUGH_FOR_A_PRODUCT


def is_priced_on_request(around: Surroundings) -> bool:
    near = (line.text for line in around.lines if 0 < line.place <= 12 and len(line.text) < 60)
    return any(vocabulary.mentions(text, "price_on_request") for text in near)


def is_category_page(sources: ProductSources, around: Surroundings | None) -> bool:
    """Tell whether a page that has no product of its own shows several others."""
    if len({product.name for product in (*sources.json_ld, *sources.microdata)}) > 1:
        return True
    if around and around.cards:
        return True
    text = plain_text(get_spaced_text(sources.page.root, MAX_MAIN_TEXT))
    return count_signed_amounts(text) > _TILES_OF_A_CATEGORY


def _get_body_classes(element: Element) -> list[str]:
    return [name for body in element.iterancestors("body") for name in get_classes(body)]


def _has_empty_price(heading: Element) -> bool:
    following = islice(heading.itersiblings("*"), _BOXES_BESIDE_HEADING)
    return any(is_named(box, "price") and not get_text(box) for box in following)


def _has_only_distant_button(around: Surroundings) -> bool:
    return not around.buy_buttons and bool(around.distant_buy_buttons)


def _stands_out(best: PriceCandidate, around: Surroundings) -> bool:
    evidence = set(best.evidence)
    if "beside the name" not in evidence or "after words that don't call it a price" in evidence:
        return False
    if "element named as a price" in evidence:
        return True
    between = [line.text for line in around.lines if 0 < line.place < best.tag.line.place]
    words = "".join([*between, best.tag.label])
    return best.tag.has_sign and not any(map(str.isalpha, words))


def _has_listing_controls(around: Surroundings, best: PriceCandidate | None) -> bool:
    """Look for sorting controls above the price. Those below it belong to the reviews."""
    end = best.tag.line.place if best and not best.is_distant else 40
    return any(is_listing_control(line.text) for line in around.lines if -8 <= line.place <= end)


def is_listing_control(text: str) -> bool:
    """Tell whether the line is like "Sort by", "24 results" or "24 kettles: sort by"."""
    count = _COUNT.match(text)
    if count and vocabulary.starts_with(text[count.end() :], "results_counted"):
        return True
    after_count = text[count.end() :].partition(" ")[2] if count else ""
    return any(vocabulary.starts_with(part, "listing_control") for part in (text, after_count))


def _opens_with_neighbours(candidates: list[PriceCandidate], best: PriceCandidate | None) -> bool:
    end = best.tag.line.place if best and not best.is_distant else 60
    earlier = {candidate.tag.line.place for candidate in candidates if not candidate.is_own}
    return sum(0 < place < end for place in earlier) >= _TILES_OF_A_CATEGORY
