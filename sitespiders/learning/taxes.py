"""Whether a shop shows its prices without tax, which only the user can put right."""

from collections.abc import Sequence

from scrapy.http import TextResponse

from sitespiders.items import Offer
from sitespiders.page.document import Page
from sitespiders.page.shown_text import get_spaced_text
from sitespiders.prices.amounts import find_amounts, plain_text
from sitespiders.prices.locales import conventions
from sitespiders.prices.parsing import roles_of
from sitespiders.prices.roles import Role

_TEXT_SEARCHED = 100_000


def are_before_tax(offers: Sequence[Offer], response: TextResponse) -> bool:
    """Does the page label most of these offers' prices so, as in "£71.25 ex VAT"?"""
    page = Page(response)
    if not page.is_html:
        return False
    text = plain_text(get_spaced_text(page.root, _TEXT_SEARCHED))
    amounts = find_amounts(text, conventions(page.locale), None)
    roles = zip(amounts, roles_of(text, amounts), strict=True)
    net = {amount.value for amount, role in roles if role == Role.BEFORE_TAX}
    return sum(offer.price in net for offer in offers) > len(offers) / 2
