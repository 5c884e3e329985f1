"""Why a page gave nothing: an honest "no results" must not be confused with a fault."""

import re
from copy import deepcopy

from lxml import etree
from scrapy.http import HtmlResponse

from sitespiders import limits
from sitespiders.outcomes import PageError, Status
from sitespiders.page.kinds import is_bot_wall, is_soft_404, says_no_results
from sitespiders.page.model import Page
from sitespiders.prices.amounts import find_amounts, plain_text
from sitespiders.prices.locales import conventions
from sitespiders.prices.parsing import roles_of
from sitespiders.prices.roles import Role

_MAIN_TEXT = etree.XPath(
    "//body//text()[not(ancestor::script or ancestor::style or ancestor::template"
    " or ancestor::noscript or ancestor::select or ancestor::nav or ancestor::aside"
    " or ancestor::header[not(ancestor::li or ancestor::article)]"
    " or ancestor::footer[not(ancestor::li or ancestor::article)])]",
    smart_strings=False,
)
_JSON_PRICE = re.compile(r'"[^"]*(?:price|amount|cost)[^"]*"\s*:\s*"?[^\d",}{\[]{0,4}[1-9]', re.I)
_WITH_CENTS = re.compile(r"(?<![.,])\d+[.,]\d\d(?![.,]?\d)")
BLANK_WHEN_RENDERED = PageError(Status.FAILED, "even in Chromium the page has hardly any text")
NO_SUCH_PAGE = PageError(Status.FAILED, "the shop says that there is no such page")
_OUT_OF_ORDER = re.compile(
    r"maintenance|temporarily unavailable|something went wrong|an error (?:has )?occurred"
    r"|(?:server|database|fatal) error|try again later|wartung|mantenimiento|manuten[zç]|onderhoud",
    re.IGNORECASE,
)
_NOTICE_MAX_TEXT = 1_000
_SHELL_MAX_TEXT = 100
_TEXT_SEARCHED = 200_000


def unreadable(page: Page) -> PageError | None:
    """What makes the page worthless whatever the rules are."""
    if not page.is_json and is_bot_wall(page.response):
        return PageError(Status.BLOCKED, "the shop answered with a bot wall")
    return None


def cut_short(page: Page) -> PageError | None:
    """Why only the start of the page was read."""
    if "cut" in page.response.flags:
        return PageError(Status.FAILED, "the page was cut at PAGE_MAX_BYTES")
    if not page.is_json and _last_depth(page) > limits.PAGE_MAX_NESTING:
        limit = f"the limit of {limits.PAGE_MAX_NESTING:,} elements"
        return PageError(Status.FAILED, f"the page is nested deeper than {limit}")
    return None


def why_empty(page: Page) -> PageError:
    """For a page on which the rules found nothing."""
    if page.is_json:
        return _why_empty_json(page)
    start = page.response.text[:1000].strip()
    if not start or start[0] in "{[" or "\0" in start:
        return PageError(Status.FAILED, "the answer is empty, broken or not text")
    prices = count_prices(page)
    if says_no_results(page.response) and not (prices and _only_a_side_box_says_so(page)):
        return PageError(Status.NO_RESULTS, "")
    if prices:
        shown = "a price" if prices == 1 else f"{prices} prices"
        return PageError(
            Status.LAYOUT_CHANGED, f"the page shows {shown} but the rules found nothing"
        )
    if is_soft_404(page.response):
        return NO_SUCH_PAGE
    if len(text := _main_text(page)) < _NOTICE_MAX_TEXT and _OUT_OF_ORDER.search(text):
        return PageError(Status.FAILED, "the shop says that it is out of order")
    if len(text) < _SHELL_MAX_TEXT and page.root.find(".//script") is not None:
        if "rendered" in page.response.flags:
            return BLANK_WHEN_RENDERED
        return PageError(Status.FAILED, "the page has scripts but little text; it may need RENDER")
    return PageError(Status.NO_RESULTS, "the page has no rows and no prices")


def count_prices(page: Page) -> int:
    """How many amounts outside menus and banners look like the price of something."""
    if page.is_json:
        return len(_JSON_PRICE.findall(page.response.text))
    text = _main_text(page)
    amounts = find_amounts(text, conventions(None), None)
    return sum(
        bool(amount.value)
        and role in (None, Role.CURRENT, Role.FORMER, Role.BEFORE_TAX)
        and (amount.has_sign or bool(_WITH_CENTS.search(text, amount.start, amount.end)))
        for amount, role in zip(amounts, roles_of(text, amounts), strict=True)
    )


def _why_empty_json(page: Page) -> PageError:
    data = page.data
    if isinstance(data, dict) and (error := data.get("errors") or data.get("error")):
        return PageError(Status.FAILED, f"the shop answered with an error: {str(error)[:200]}")
    if count_prices(page):
        return PageError(
            Status.LAYOUT_CHANGED, "the answer holds prices but the rules found nothing"
        )
    return PageError(Status.NO_RESULTS, "")


def _only_a_side_box_says_so(page: Page) -> bool:
    """A filter's or a suggestion list's "no matches" is not the search's."""
    root = deepcopy(page.root)
    etree.strip_elements(root, "aside", "nav", with_tail=False)
    return not says_no_results(HtmlResponse(page.url, body=etree.tostring(root, method="html")))


def _main_text(page: Page) -> str:
    return plain_text(" ".join(_MAIN_TEXT(page.root))[:_TEXT_SEARCHED])


def _last_depth(page: Page) -> int:
    """The depth of the last element, which is where a parser that gave up stopped."""
    depth, element = 1, page.root
    while (element := next(element.iterchildren(reversed=True), None)) is not None:
        depth += 1
    return depth
