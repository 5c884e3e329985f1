"""Says why a page gave nothing, so that an honest "no results" is never confused with a fault."""

import re
from itertools import islice
from urllib.parse import urlsplit

from scrapy.http import Response

from sitespiders import vocabulary
from sitespiders.outcomes import PageError, Status
from sitespiders.page.class_names import names_say
from sitespiders.page.document import Page
from sitespiders.page.elements import NON_TEXT_TAGS, Element, iter_lineage
from sitespiders.page.price_tags import PAYABLE_ROLES, count_signed_amounts, looks_like_money
from sitespiders.page.shown_text import ElementTest, get_spaced_text
from sitespiders.page.visibility import is_hidden
from sitespiders.page.walls import (
    WALLS,
    find_announced_wall,
    find_demand,
    find_unannounced_wall,
    get_text_beside_notices,
    has_place_for_results,
)
from sitespiders.prices.amounts import find_amounts, plain_text
from sitespiders.prices.locales import conventions
from sitespiders.prices.parsing import roles_of
from sitespiders.prices.roles import Role

BLANK_WHEN_RENDERED = PageError(Status.FAILED, "even in Chromium the page has hardly any text")
NO_SUCH_PAGE = PageError(Status.FAILED, "the shop says that there is no such page")
OUT_OF_ORDER = PageError(Status.FAILED, "the shop says that it is out of order")
# It may be a search that found nothing, or a notice in words that we don't know.
UNEXPLAINED = PageError(
    Status.NO_RESULTS, "the page has no rows and no prices, and doesn't say why"
)

MAX_NOTICE_TEXT = 1_000
MAX_SHELL_TEXT = 100
# A wall has little to say, though its scripts may be long.
MAX_WALL_BYTES = 300_000
MAX_WALL_TEXT = 2_000
MAX_WALL_LINKS = 40
_WALL_SCRIPTS = (
    b"_cf_chl_opt",
    b"captcha-delivery.com",
    b"px-captcha",
    b"/errors/validateCaptcha",
    b"_Incapsula_Resource?CWUDNSAI",
    b"_Incapsula_Resource?SWUDNSAI",
    b"AwsWafIntegration",
    b"bm-verify",
    b"/.well-known/sgcaptcha",
    b"anubis_challenge",
)
MAX_SUGGESTIONS = 24
_TITLE_SEPARATOR = re.compile(r" [|–-] ")
_SENTENCE_END = re.compile(r"(?<=[.!]) ")
_MESSAGE_KEYS = ("message", "detail", "msg", "reason")
_JSON_PRICE = re.compile(r'"[^"]*(?:price|amount|cost)[^"]*"\s*:\s*"?[^\d",}{\[]{0,4}[1-9]', re.I)


def find_block(page: Page) -> PageError | None:
    """Return the error for a page that is worthless whatever the rules are."""
    if _is_bot_wall(page):
        return PageError(Status.BLOCKED, "the shop answered with a bot wall")
    return None


def find_wall(page: Page) -> PageError | None:
    """Return the error for a sign-in, postcode or other wall, on a page that gave no price."""
    if not page.is_html:
        return None
    if wall := find_announced_wall(page):
        return wall
    return None if count_prices(page) or says_no_results(page) else find_unannounced_wall(page)


def is_out_of_order(page: Page) -> bool:
    text = page.main_text if page.is_html else ""
    return len(text) < MAX_NOTICE_TEXT and vocabulary.mentions(text, "out_of_order")


def explain_empty(page: Page) -> PageError:
    """Return the cause for a page on which the rules found nothing."""
    if page.is_json:
        return _explain_empty_json(page)
    start = page.response.text[:1000].strip()
    if not start or start[0] in "{[" or "\0" in start:
        return PageError(Status.FAILED, "the answer is empty, broken or not text")
    if wall := find_wall(page):
        return wall
    prices = count_prices(page)
    # Beside prices, the "no matches" of a side column is a filter's and not the search's.
    if says_no_results(page, lambda element: bool(prices) and element.tag == "aside"):
        return PageError(Status.NO_RESULTS, "")
    if prices:
        shown = "a price" if prices == 1 else f"{prices} prices"
        return PageError(
            Status.LAYOUT_CHANGED, f"the page shows {shown} but the rules found nothing"
        )
    if is_soft_404(page):
        return NO_SUCH_PAGE
    if is_out_of_order(page):
        return OUT_OF_ORDER
    if page.get_elements("script") and len(get_text_beside_notices(page)) < MAX_SHELL_TEXT:
        if "rendered" in page.response.flags:
            return BLANK_WHEN_RENDERED
        return PageError(Status.FAILED, "the page has scripts but little text; it may need RENDER")
    if page.is_html and has_place_for_results(page):
        return PageError(Status.NO_RESULTS, "the page has no rows and no prices")
    return WALLS["sign in"] if names_say(urlsplit(page.url).path, "sign_in") else UNEXPLAINED


def find_errors_beside_data(page: Page) -> PageError | None:
    """Return the error of a GraphQL answer that has left out some of its rows or their fields."""
    errors = (
        page.data.get("errors") if isinstance(page.data, dict) and "data" in page.data else None
    )
    if not (isinstance(errors, list) and errors):
        return None
    message = errors[0].get("message") if isinstance(errors[0], dict) else errors[0]
    return PageError(Status.FAILED, f"the answer lacks a part: {str(message)[:200]}")


def count_prices(page: Page) -> int:
    """Count the amounts outside menus and banners that look like the price of something."""
    if page.is_json:
        return len(_JSON_PRICE.findall(page.response.text))
    text = page.main_text
    spans = find_amounts(text, conventions(None), None)
    return sum(
        role in (*PAYABLE_ROLES, Role.FORMER, Role.BEFORE_TAX) and looks_like_money(text, span)
        for span, role in zip(spans, roles_of(text, spans), strict=True)
    )


def is_bot_wall(response: Response) -> bool:
    """Tell whether a challenge or a refusal came in place of the page that was asked for."""
    return _is_bot_wall(Page(response))


def says_no_results(page: Page, skip: ElementTest | None = None) -> bool:
    """Tell whether the page says that the search found nothing, outside the parts to `skip`."""
    if not page.is_html:
        return False
    text = get_spaced_text(
        page.root, 50_000, lambda part: _is_beside_results(part) or bool(skip and skip(part))
    )
    text = plain_text(text)
    # Among rows of prices the words are more likely a widget's, unless they head the page.
    if count_signed_amounts(text) + _count_cart_buttons(text) > MAX_SUGGESTIONS:
        text = ". ".join(_list_headings(page))
    return any(vocabulary.mentions(part, "no_results") for part in _SENTENCE_END.split(text))


def is_soft_404(page: Page) -> bool:
    """Tell whether the page's title or main heading says that there is no such page."""
    headings = _list_headings(page) if page.is_html else []
    texts = {*headings, *map(_drop_shop_name, headings)}
    return any(vocabulary.mentions(text, "page_not_found") for text in texts)


def _is_bot_wall(page: Page) -> bool:
    body = page.response.body
    if len(body) > MAX_WALL_BYTES or body.count(b"<a ") > MAX_WALL_LINKS or not page.is_html:
        return False
    text = plain_text(get_spaced_text(page.root, MAX_WALL_TEXT, is_hidden))
    if len(text) >= MAX_WALL_TEXT or count_signed_amounts(text) or _count_cart_buttons(text):
        return False
    headings = _list_headings(page)
    if any(map(_is_wall_heading, headings)):
        return True
    # Under a heading of its own, a page with more to say only has a captcha in some form.
    if len(text) > 600 and len(headings) > 1:
        return False
    has_form = page.root.xpath("//input[@type='email']|//textarea")
    if vocabulary.mentions(text, "bot_wall") and not has_form:
        return True
    return len(text) < 300 and any(script in body for script in _WALL_SCRIPTS)


def _explain_empty_json(page: Page) -> PageError:
    data = page.data
    fields = data if isinstance(data, dict) else {}
    # An answer with a list in it, however empty, is one of results, and its message only a remark.
    has_list = "[" in page.response.text
    message = None if has_list else next(filter(None, map(fields.get, _MESSAGE_KEYS)), None)
    if message and vocabulary.mentions(str(message), "no_results"):
        return PageError(Status.NO_RESULTS, "")
    if error := fields.get("errors") or fields.get("error") or _as_refusal(message, fields):
        if wall := find_demand(re.sub(r"[\W_]+", " ", str(error)[:200])):
            return wall
        return PageError(Status.FAILED, f"the shop answered with an error: {str(error)[:200]}")
    if count_prices(page):
        return PageError(
            Status.LAYOUT_CHANGED, "the answer holds prices but the rules found nothing"
        )
    return PageError(Status.NO_RESULTS, "")


def _as_refusal(message: object, fields: dict[str, object]) -> object:
    """Return the message, unless the rest of the answer counts 0 or says that all went well."""
    is_fine = any(value is True or (value == 0 and value is not False) for value in fields.values())
    return None if is_fine or str(message).casefold() in ("ok", "success") else message


def _count_cart_buttons(text: str) -> int:
    return len(vocabulary.pattern("add_to_cart").findall(vocabulary.lower(text)))


def _is_wall_heading(heading: str) -> bool:
    words = re.sub(r"\W+$", "", vocabulary.lower(_drop_shop_name(heading)))
    return words in vocabulary.words("bot_wall_title") or vocabulary.mentions(heading, "bot_wall")


def _drop_shop_name(title: str) -> str:
    return _TITLE_SEPARATOR.split(title)[0]


def _list_headings(page: Page) -> list[str]:
    """Return the title and the main headings that are shown."""
    shown = (
        get_spaced_text(heading, 300)
        for heading in islice(page.get_elements("h1"), 3)
        if not any(box.tag in NON_TEXT_TAGS or is_hidden(box) for box in iter_lineage(heading))
    )
    return [text[:300] for text in (page.title, *shown)]


def _is_beside_results(element: Element) -> bool:
    """Tell whether the element may keep a "no results" of its own ready, as a search box does."""
    if element.tag in ("nav", "footer", "select", "dialog") or is_hidden(element):
        return True
    names = f"{element.get('class', '')} {element.get('id', '')}"
    return element.tag != "body" and names_say(names, "search_widget")
