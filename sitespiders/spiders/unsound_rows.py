"""Why a row's reading is unsound. An offer in doubt sets off no alert and enters no history."""

from collections.abc import Iterable, Sequence

from scrapy.http import TextResponse

from sitespiders.description.model import Description
from sitespiders.description.rules import IDENTIFYING_FIELDS
from sitespiders.extraction.page_content import PageContent
from sitespiders.extraction.rules.offers import get_policies
from sitespiders.items import SOLD_OUT, Offer
from sitespiders.outcomes import Status


def add_doubt(offers: Iterable[Offer], doubt: str) -> None:
    for offer in offers:
        offer.doubt = offer.doubt or doubt


def find_listing_doubt(content: PageContent) -> str | None:
    """Say why rows can't be known again: without their names or links they pass for new offers."""
    lost = (name for name in IDENTIFYING_FIELDS if not content.filled.get(name, True))
    name = next(lost, None) if content.is_listing and len(content.offers) > 1 else None
    return f"the rule for {name} found nothing in any row" if name else None


def find_detail_doubt(
    description: Description, rows: Sequence[Offer], content: PageContent, response: TextResponse
) -> str | None:
    """Say why a detail page can't vouch for its rows.

    A listing often shows another price than the page does: the lowest variant's, or one without
    tax. On a day when the page gives none, the row's would pass for a change.
    """
    error = content.error
    if error and error.status in (Status.FAILED, Status.BLOCKED, Status.TIMED_OUT):
        return f"its own page failed: {error.cause}"
    policies = get_policies(description, response.url)
    was_redirected = bool(response.meta.get("redirect_urls"))
    if not (was_redirected and not policies) and all(
        policy and "price" not in policy for policy in policies
    ):
        return None
    if any(offer.price or offer.availability in SOLD_OUT for offer in content.offers):
        return None
    has_row_price = any(row.price and row.availability not in SOLD_OUT for row in rows)
    return "its own page gave no price" if has_row_price else None
