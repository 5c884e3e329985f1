"""Tell a product's own page, whose lists are only suggestions, from a page of results."""

import re
from collections.abc import Sequence
from itertools import takewhile

from sitespiders.learning.listing.hints import Hints
from sitespiders.learning.listing.page import Page
from sitespiders.learning.listing.side_boxes import is_at_the_side
from sitespiders.learning.listing.sums import PAYABLE, WORDY
from sitespiders.page.document import meta_tags
from sitespiders.page.elements import Element, common_ancestor, labels, lineage, short_text
from sitespiders.page.price_tags import PRICE_LABEL, PriceTag

_FILTER = re.compile(r"filter|facet|refine|range|slider")
MAX_SUMS = 6


def is_about_one_product(page: Page, cards: Sequence[Element], hints: Hints) -> bool:
    """Does the page's title have a price of its own, apart from the list?"""
    in_list = {tag for card in cards for tag in page.tags_in(card)}
    is_declared = meta_tags(page.root).get("og:type", "").lower() == "product"
    for title in page.root.iter("h1"):
        if hints.query and hints.announces_results(short_text(title, 200) or ""):
            return False
        around = common_ancestor([title, cards[0]])
        if around in cards:
            continue
        sums = takewhile(lambda tag: tag not in in_list, page.tags_in(around))
        own = {tag.value for tag in sums if _is_on_offer(tag, is_declared)}
        if 0 < len(own) <= MAX_SUMS:
            return True
    return False


def _is_on_offer(tag: PriceTag, is_declared: bool) -> bool:
    """Not a filter's bound, a banner's promise or another product's teaser."""
    called = labels(tag.element, 5)
    is_control = any(each.tag in ("a", "label", "li") for each in lineage(tag.element))
    if is_control or _FILTER.search(called) or is_at_the_side(tag.element):
        return False
    is_plain = tag.role in PAYABLE and tag.role_nearby in PAYABLE and tag.letters < WORDY
    return is_plain and bool(is_declared or tag.value % 1 or PRICE_LABEL.search(called))
