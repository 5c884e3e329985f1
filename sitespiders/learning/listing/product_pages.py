"""Tell a product's own page, whose lists are only suggestions, from a page of results."""

from collections.abc import Sequence
from itertools import takewhile

from sitespiders.learning.listing.hints import Hints
from sitespiders.learning.listing.price_candidates import WORDY
from sitespiders.learning.listing.side_boxes import is_at_the_side
from sitespiders.page.class_names import get_name_words_around, names_say
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, find_common_ancestor, iter_lineage
from sitespiders.page.price_tags import PAYABLE_ROLES, PriceTag
from sitespiders.page.shown_text import get_short_text

MAX_SUMS = 6


def is_about_one_product(page: Page, cards: Sequence[Element], hints: Hints) -> bool:
    """Does the page's title have a price of its own, apart from the list?"""
    in_list = {tag for card in cards for tag in page.get_price_tags(card)}
    is_declared = page.meta.get("og:type", "").lower() == "product"
    for title in page.root.iter("h1"):
        if hints.query and hints.announces_results(get_short_text(title, 200) or ""):
            return False
        around = find_common_ancestor([title, cards[0]])
        if around in cards:
            continue
        sums = takewhile(lambda tag: tag not in in_list, page.get_price_tags(around))
        own = {tag.amount for tag in sums if _is_on_offer(tag, is_declared)}
        if 0 < len(own) <= MAX_SUMS:
            return True
    return False


def _is_on_offer(tag: PriceTag, is_declared: bool) -> bool:
    """Not a filter's bound, a banner's promise or another product's teaser."""
    called = get_name_words_around(tag.element, 5)
    is_control = any(each.tag in ("a", "label", "li") for each in iter_lineage(tag.element))
    if is_control or names_say(called, "range_control") or is_at_the_side(tag.element):
        return False
    is_plain = (
        tag.role in PAYABLE_ROLES and tag.role_nearby in PAYABLE_ROLES and tag.letter_count < WORDY
    )
    return is_plain and bool(is_declared or tag.amount % 1 or names_say(called, "price"))
