"""Reads a search that lands on a product's page, as many shops answer one with a single hit.

Listing rules match that page's related products, or mix them up with the product itself.
"""

from urllib.parse import urlsplit

from sitespiders.description.model import Description
from sitespiders.extraction.rules.offers import adopt_offers, get_policies, read_offers
from sitespiders.extraction.rules.policies import is_listing
from sitespiders.items import Offer
from sitespiders.page.document import Page

# With more rows than a product has suggestions, only markup or a redirect is worth a closer look.
MAX_SUGGESTIONS = 30


def read_single_hit(
    description: Description, page: Page, search_url: str, rows: list[Offer]
) -> tuple[list[Offer], str] | None:
    """Return the product's offers and what shows that this is its page, or None for a listing.

    `rows` are what the description's rules found on the page.
    """
    of_the_search = get_policies(description, search_url)
    policies = get_policies(description, page.url)
    for_listings = [policy for policy in policies if policy in of_the_search and is_listing(policy)]
    if not (page.is_html and description.needs_query) or (policies and not for_listings):
        return None
    was_redirected = urlsplit(search_url).path.strip("/") != urlsplit(page.url).path.strip("/")
    priced = [row for row in rows if row.price]
    if len(priced) > MAX_SUGGESTIONS and not (was_redirected or _mentions_product_markup(page)):
        return None
    from sitespiders.extraction.product import read_page
    from sitespiders.extraction.product.own_page import find_proof_of_own_page

    found = read_page(page)
    if not (found.offers and found.reader) or _are_offers_of(found.offers[0], priced):
        return None
    if not (proof := find_proof_of_own_page(found.reader, found.offers[0], was_redirected)):
        return None
    others = [policy for policy in policies if policy not in for_listings]
    offers = read_offers(description, page, others) if others else []
    is_read = any(offer.price for offer in offers)
    return (offers if is_read else adopt_offers(description, page, found)), proof


def _mentions_product_markup(page: Page) -> bool:
    blocks = (s.text or "" for s in page.get_elements("script") if "ld+json" in s.get("type", ""))
    return "product" in page.meta.get("og:type", "") or any("Product" in text for text in blocks)


def _are_offers_of(product: Offer, rows: list[Offer]) -> bool:
    """Tell whether the rules were written for this page, and read its sellers or variants."""
    are_told_apart = len({(row.seller, row.variant, row.condition) for row in rows}) > 1
    names = {row.name for row in rows}
    return are_told_apart and (len(names) == 1 or names <= {None, product.name})
