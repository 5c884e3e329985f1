"""Tells the pages that nothing should be learnt from, and says why."""

from collections.abc import Sequence
from itertools import takewhile

from scrapy.http import TextResponse

from sitespiders.errors import InputError
from sitespiders.items import Offer
from sitespiders.learning.listing.hints import Example, Hints
from sitespiders.learning.listing.product_lists import (
    MAX_HEADING_LENGTH,
    is_in_side_box,
    is_side_box,
)
from sitespiders.learning.listing.row_prices import LETTERS_IN_LABEL
from sitespiders.page.class_names import get_name_words_around, names_say
from sitespiders.page.diagnosis import find_wall, is_bot_wall, says_no_results
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, find_common_ancestor, iter_lineage
from sitespiders.page.price_tags import PAYABLE_ROLES, PriceTag
from sitespiders.page.shown_text import get_short_text

# So many products make it likelier that "no results" is hidden in the markup than that it is meant.
FULL_PAGE = 16
# Products with this share of the query's words are results, whatever the page says.
MIN_FIT_OF_RESULTS = 0.5
MAX_AMOUNTS_OF_ONE_PRODUCT = 6
MAX_LEVELS_NAMING_PRICE = 5

_NO_RESULTS = "the page says that there are no results; try a query that finds several products"


class CannotLearn(InputError):
    """The page has no list of products. The message says why."""


class NeedsRendering(CannotLearn):
    """The page has no list of products, but its scripts may load one."""


def check_is_readable(response: TextResponse) -> None:
    """Raise CannotLearn for a bot wall, or for what is not text."""
    if not isinstance(response, TextResponse):
        raise CannotLearn("the response is neither HTML nor JSON")
    if is_bot_wall(response):
        raise CannotLearn("the shop answered with a bot wall, not with results")


def check_are_results(page: Page, hints: Hints, offers: Sequence[Offer]) -> None:
    """Raise CannotLearn for the products that a shop shows when a search finds nothing."""
    names = [f"{offer.brand or ''} {offer.name or ''}" for offer in offers]
    if hints.measure_fit(names) < MIN_FIT_OF_RESULTS and _says_no_results(page):
        raise CannotLearn(_NO_RESULTS)


def explain_no_list(page: Page, hints: Hints) -> CannotLearn:
    """Return the error for a page on which no list was found."""
    if _says_no_results(page):
        return CannotLearn(_NO_RESULTS)
    if wall := find_wall(page):
        return CannotLearn(wall.cause)
    if hints.example != Example():
        return CannotLearn(
            "no list of products on the page holds the example; copy it as the page shows it"
        )
    if page.is_json:
        return CannotLearn(
            "the JSON holds no list of products with names and prices; are there no results?"
        )
    if page.get_price_tags(page.root):
        return NeedsRendering(
            "the page shows prices but no list of products; use a page with several results, "
            "or RENDER if a script loads them"
        )
    return NeedsRendering(
        "the products are not in the response; if a script loads them, try RENDER"
    )


def is_product_page(page: Page, cards: Sequence[Element], hints: Hints) -> bool:
    """Tell whether the page's heading has a price of its own, which makes the cards suggestions."""
    in_list = {tag for card in cards for tag in page.get_price_tags(card)}
    is_declared = page.meta.get("og:type", "").lower() == "product"
    for heading in page.get_elements("h1"):
        text = get_short_text(heading, MAX_HEADING_LENGTH) or ""
        if hints.query and hints.is_results_heading(text):
            return False
        around = find_common_ancestor([heading, cards[0]])
        if around is cards[0]:
            continue
        before_list = takewhile(lambda tag: tag not in in_list, page.get_price_tags(around))
        amounts = {tag.amount for tag in before_list if _is_own_price(tag, is_declared)}
        if 0 < len(amounts) <= MAX_AMOUNTS_OF_ONE_PRODUCT:
            return True
    return False


def _is_own_price(tag: PriceTag, is_declared_product: bool) -> bool:
    """Tell a product's price from a filter's bound, a banner's promise or another's teaser."""
    names = get_name_words_around(tag.element, MAX_LEVELS_NAMING_PRICE)
    is_control = any(box.tag in ("a", "label", "li") for box in iter_lineage(tag.element))
    if is_control or names_say(names, "range_control") or is_in_side_box(tag.element):
        return False
    is_payable = tag.role in PAYABLE_ROLES and tag.role_nearby in PAYABLE_ROLES
    is_plain = is_payable and tag.letter_count < LETTERS_IN_LABEL
    return is_plain and bool(is_declared_product or tag.amount % 1 or names_say(names, "price"))


def _says_no_results(page: Page) -> bool:
    """Look outside side boxes, since a search box's drop-down holds "no results" on every page."""
    return says_no_results(page, lambda box: is_side_box(box) and box.find(".//h1") is None)
