"""Pages that nothing should be learnt from, and how to tell the user why."""

from collections.abc import Sequence

from scrapy.http import TextResponse

from sitespiders.learning.listing.drafts import CannotLearn
from sitespiders.learning.listing.hints import Example, Hints
from sitespiders.learning.listing.side_boxes import is_side_box
from sitespiders.page.diagnosis import is_bot_wall, says_no_results
from sitespiders.page.document import Page

# So many products make it likelier that "no results" is hidden in the markup than that it is meant.
FULL_PAGE = 16
_NO_RESULTS = "the page says that there are no results; try a query that finds several products"


def refuse_wall(response: TextResponse) -> None:
    if not isinstance(response, TextResponse):
        raise CannotLearn("the response is neither HTML nor JSON")
    if is_bot_wall(response):
        raise CannotLearn("the shop answered with a bot wall, not with results")


def refuse_suggestions(page: Page, hints: Hints, names: Sequence[str | None]) -> None:
    """A search that finds nothing often shows other products instead."""
    if hints.share_asked_for(names) < 0.5 and _finds_nothing(page):
        raise CannotLearn(_NO_RESULTS)


def why_no_list(page: Page, hints: Hints) -> str:
    if _finds_nothing(page):
        return _NO_RESULTS
    if hints.example != Example():
        return "no list of products on the page holds the example; copy it as the page shows it"
    if page.is_json:
        return "the JSON holds no list of products with names and prices; are there no results?"
    if page.get_price_tags(page.root):
        return (
            "the page shows prices but no list of products; use a page with several results, "
            "or RENDER if a script loads them"
        )
    return "the products are not in the response; if a script loads them, try RENDER"


def _finds_nothing(page: Page) -> bool:
    """A search box's drop-down holds "no results" on every page, so side boxes don't count."""
    return says_no_results(page, lambda box: is_side_box(box) and box.find(".//h1") is None)
