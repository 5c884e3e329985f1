"""Tells whether only the start of a page was read."""

import re

from scrapy.http import Response, TextResponse

from sitespiders import limits
from sitespiders.outcomes import PageError, Status
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, iter_lineage

# Flags of a response: we stopped at PAGE_MAX_BYTES; the shop stopped within an element; the shop
# stopped without saying that this was the end.
CUT, ENDS_OPEN, ENDS_EARLY = TRUNCATION_FLAGS = "cut", "ends open", "ends early"
MAY_HAVE_BROKEN_OFF = PageError(Status.FAILED, "the page may have broken off before its end")
_DOCUMENT_START = re.compile(r"<(?:!doctype html|html|body)", re.I)
_DOCUMENT_END = re.compile(r"</(?:html|body)\s*>", re.I)
_ENDS = b"</html>", b"</urlset>", b"</sitemapindex>"
_START_TAG = re.compile(r"<[a-zA-Z]")
# HTML lets these go without an end tag.
_SELF_ENDING_NAMES = """html head body p li dt dd option optgroup tr td th thead tbody tfoot caption
colgroup rt rp area base br col embed hr img input link meta param source track wbr"""
_SELF_ENDING = frozenset(_SELF_ENDING_NAMES.split())


def find_truncation(page: Page) -> PageError | None:
    """Return the error for a page of which only the start was read."""
    flags = page.response.flags
    if CUT in flags:
        return PageError(Status.FAILED, "the page was cut at PAGE_MAX_BYTES")
    if ENDS_OPEN in flags or ENDS_EARLY in flags:
        return MAY_HAVE_BROKEN_OFF
    if not page.is_json and len(_list_last_elements(page)) > limits.PAGE_MAX_NESTING:
        limit = f"the limit of {limits.PAGE_MAX_NESTING:,} elements"
        return PageError(Status.FAILED, f"the page is nested deeper than {limit}")
    return None


def detect_break(response: Response, is_length_known: bool) -> str | None:
    """Return the flag for a body that may have broken off.

    Where only the closing of the connection ends a body, it must look whole. Where its length is
    known, a proxy may still have passed on half a page, but then only a clear sign counts.
    """
    if not isinstance(response, TextResponse) or response.body[-40:].rstrip().endswith(_ENDS):
        return None
    text = response.text.strip()
    if text.startswith(("{", "[")):
        is_balanced = sum(map(text.count, "{[")) == sum(map(text.count, "}]"))
        return None if is_length_known or is_balanced or Page(response).is_json else ENDS_OPEN
    if not text.startswith("<"):
        return None
    is_document = bool(_DOCUMENT_START.search(text, 0, 5000))
    if is_document and _DOCUMENT_END.search(text):
        return None
    ends_in_text = not text.endswith(">")
    if is_length_known:
        is_open = is_document and ends_in_text and _has_open_element(Page(response), text)
        return ENDS_OPEN if is_open else None
    if ends_in_text or _has_open_element(Page(response), text):
        return ENDS_OPEN
    return ENDS_EARLY if is_document else None


def _has_open_element(page: Page, source: str) -> bool:
    """Tell whether the source ends within a tag, or lacks an end tag after its last element."""
    if source.rfind("<") > source.rfind(">"):
        return True
    last_start = max((tag.start() for tag in _START_TAG.finditer(source)), default=0)
    tail = source[last_start:].lower()
    elements = [element for element in _list_last_elements(page) if isinstance(element.tag, str)]
    if tail.partition(">")[0].endswith("/"):
        elements = elements[1:]
    names = {element.tag.rpartition("}")[2].lower() for element in elements} - _SELF_ENDING
    return not all(re.search(rf"</(?:\w+:)?{re.escape(name)}\s*>", tail) for name in names)


def _list_last_elements(page: Page) -> list[Element]:
    """Return the last element, where a parser that gave up stopped, and then its ancestors."""
    element = page.root
    while (last := next(element.iterchildren("*", reversed=True), None)) is not None:
        element = last
    return list(iter_lineage(element))
