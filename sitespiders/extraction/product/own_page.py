"""Tells whether a page is a product's own, and where that page is if it isn't.

A list of one result has most of the signs of such a page, and so has a review form.
"""

from urllib.parse import urlsplit

from sitespiders import vocabulary
from sitespiders.extraction.product.heading import measure_likeness
from sitespiders.extraction.product.marked_products import is_tagged_as_product
from sitespiders.extraction.product.product_signs import LISTING_SIGNS, is_listing_control
from sitespiders.extraction.product.reader import ProductReader
from sitespiders.items import Offer
from sitespiders.page.document import Page
from sitespiders.page.elements import Element
from sitespiders.page.shown_text import get_text
from sitespiders.urls import address_key

_AGAINST = LISTING_SIGNS | {"many buy buttons", "it is the home page"}
_FOR_SALE = frozenset({"a buy button", "a stock notice", "a labelled SKU or GTIN"})
_SAME_NAME = 0.6

MAX_VARIANT_PAGES = 30
_HEADINGS = ("h1", "h2", "h3")


def find_proof_of_own_page(reader: ProductReader, offer: Offer, was_redirected: bool) -> str | None:
    """Say what shows that the answer to a search is this offer's own page, if anything does."""
    sources, heading = reader.sources, reader.sources.heading
    marked = [product.name for product in reader.products if product.name and not product.listed]
    if heading is None:
        is_titled = marked and reader.is_vouched_for() and not _find_links(reader, offer)
        return "its markup describes the product that its title names" if is_titled else None
    names = marked or [offer.name or ""]
    if _heads_results(heading.text) or not any(_are_alike(heading.text, name) for name in names):
        return None
    links = _find_links(reader, offer)
    if any(_are_alike(get_text(link), heading.text) for link in links):
        return None
    if marked or is_tagged_as_product(sources.page.meta):
        is_main = heading.element.tag == "h1" or reader.is_vouched_for() or was_redirected
        return "its markup describes the product that its heading names" if is_main else None
    signs = set(reader.list_signs())
    if links or not signs.isdisjoint(_AGAINST):
        return None
    if was_redirected:
        return "the search was redirected to a page about one product"
    is_for_sale = "a price of its own" in signs and not signs.isdisjoint(_FOR_SALE)
    is_main = heading.element.tag == "h1" or heading.agreement >= _SAME_NAME
    return "its heading has a price and a way to buy" if is_for_sale and is_main else None


def _find_links(reader: ProductReader, offer: Offer) -> list[Element]:
    """Find the links to another page that the offer's name or price stands with, as in a row."""
    sources, page = reader.sources, reader.sources.page
    shown = (c.tag for c in reader.candidates if c.is_own and c.amount == offer.price)
    tag = next(shown, None)
    links = reader.around.find_card_links_before(tag.element) if tag else []
    links += page.find_anchors(sources.heading.element) if sources.heading else []
    return [
        link
        for link in links
        if page.get_link(link) not in (sources.url, sources.page.canonical_url)
    ]


def _heads_results(text: str) -> bool:
    is_about_a_search = vocabulary.starts_with(text, "search_stem", "results_heading")
    return is_about_a_search or is_listing_control(text)


def _are_alike(one: str, other: str) -> bool:
    return measure_likeness(one, other) >= _SAME_NAME


def find_original_pages(page: Page, offer: Offer, has_buy_button: bool) -> list[str]:
    """Return the pages of which one may be where `offer` really is.

    A review form or a printable view links to its product by the product's name, in a heading or
    from an address below the product's. A parent that can't be bought links to its variants.
    """
    name, own = (offer.name or "").casefold(), {address_key(page.url), address_key(offer.url)}
    above, variants = [], []
    for anchor in page.root.iter("a"):
        text = get_text(anchor).casefold()
        is_heading = bool(text) and _is_heading(anchor)
        if not (is_heading or (name and text.startswith(name))):
            continue
        if not (link := page.get_link(anchor)) or address_key(link) in own:
            continue
        signs = is_heading, text == name, _is_below(page.url, link)
        if sum(signs) > 1:
            above.append(link)
        elif name and text.startswith(name) and text != name:
            variants.append(link)
    if above:
        return above[:1]
    variants = list(dict.fromkeys(variants))
    is_parent = 0 < len(variants) <= MAX_VARIANT_PAGES and not (offer.sku or offer.gtin)
    return variants if is_parent and not has_buy_button else []


def _is_heading(anchor: Element) -> bool:
    heading = next(anchor.iterancestors(*_HEADINGS), None)
    return heading is not None and get_text(heading) == get_text(anchor)


def _is_below(url: str, other: str) -> bool:
    path, other_path = (urlsplit(address).path.strip("/") for address in (url, other))
    return bool(other_path) and path.startswith(f"{other_path}/")
