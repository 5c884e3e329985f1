"""Results that a list shows and its ROWS rule passes over, such as a card restyled for a sale."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from lxml import etree

from sitespiders import vocabulary
from sitespiders.items import Offer
from sitespiders.page.document import Page
from sitespiders.page.elements import Element
from sitespiders.page.shown_text import get_spaced_text
from sitespiders.page.visibility import is_outside_product
from sitespiders.urls import target_key

MAX_ROW_LENGTH = 1000


def has_unmatched_rows(page: Page, rows: Sequence[object], offers: Sequence[Offer]) -> bool:
    """Tell whether an element among the rows has a price, and links to a product that we lack."""
    others = [other for other in _list_neighbours(rows) if _may_be_result(other, page)]
    if not others:
        return False
    read = {target_key(offer.url) for offer in offers}
    folders = {_get_first_folder(offer.url) for offer in offers}
    for other in others:
        links = [link for anchor in other.iter("a") if (link := page.get_link(anchor))]
        is_new = read.isdisjoint(map(target_key, links))
        if is_new and not folders.isdisjoint(map(_get_first_folder, links)):
            return True
    return False


def _list_neighbours(found: Sequence[object]) -> list[Element]:
    """Return the rows' siblings that have a row's tag, and neither are nor hold a row."""
    rows = set(filter(etree.iselement, found))
    places = {(row.getparent(), row.tag) for row in rows}
    return [
        other
        for parent, tag in places
        if parent is not None
        for other in parent.iterchildren(tag)
        if other not in rows and rows.isdisjoint(other.iterdescendants())
    ]


def _may_be_result(element: Element, page: Page) -> bool:
    if is_outside_product(element) or not page.tag_finder.find_in_tree(element):
        return False
    return not vocabulary.mentions(get_spaced_text(element, MAX_ROW_LENGTH), "advert_label")


def _get_first_folder(url: str) -> tuple[str, str]:
    """Return what the addresses of a shop's products share, and its banners' seldom do."""
    parts = urlsplit(url)
    return parts.netloc, parts.path.strip("/").rpartition("/")[0].partition("/")[0]
