"""Finds the pages that a page only shows a product for: the product's own, or its variants'."""

from urllib.parse import urlsplit

from sitespiders.items import Offer
from sitespiders.page.document import Page
from sitespiders.page.elements import Element
from sitespiders.page.shown_text import get_text
from sitespiders.urls import address_key

MAX_VARIANT_PAGES = 30
_HEADINGS = ("h1", "h2", "h3")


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
