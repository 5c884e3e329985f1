"""A page's search forms, as a browser would send them."""

import re
from urllib.parse import urldefrag

from lxml.html import HtmlElement
from scrapy.http import TextResponse
from scrapy.utils.response import get_base_url
from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding, resolve_encoding

from sitespiders.learning.search.addresses import QUERY_NAME, SEARCH_WORDS
from sitespiders.learning.search.methods import QUERY, Pairs, Search
from sitespiders.page.document import get_html_root
from sitespiders.urls import absolute_url, clean_url

_SAYS_SEARCH = re.compile(rf"{SEARCH_WORDS}|\bfind\b|query|keyword", re.IGNORECASE)
_OTHER_PURPOSE = re.compile(
    r"newsletter|subscri|log-?in|sign-?(?:in|up)|e-?mail|post-?code|postal|\bzip|locator"
    r"|coupon|voucher|basket|\bcart\b|quantity|\bqty\b|comment|contact|track|price",
    re.IGNORECASE,
)
_TOKEN = re.compile(
    r".*(?:[cx]srf|token|nonce|form_?key|session|sessid|viewstate|eventvalidation).*|sid",
    re.IGNORECASE,
)
_LABELS = ("action", "id", "class", "name", "role", "placeholder", "aria-label", "title", "alt")
_BUTTONS = ("submit", "button", "image", "reset", "file")


def search_forms(page: TextResponse) -> list[Search]:
    """The likeliest first. A form that may sign up, log in or buy is never among them."""
    if (root := get_html_root(page)) is None:
        return []
    ranked = []
    for form in root.iter("form"):
        controls = _controls(form, root)
        boxes = [each for each in controls if _type(each) in ("text", "search")]
        box = max(boxes, key=_box_merit, default=None)
        if box is None or (merit := _merit(form, box, controls)) <= 0:
            continue
        if search := _search(page, form, box, controls):
            ranked.append((merit, search))
    searches = [search for _, search in sorted(ranked, key=lambda each: -each[0])]
    return [search for index, search in enumerate(searches) if search not in searches[:index]]


def box_names(page: TextResponse) -> set[str]:
    """The parameters in which the page's own forms send a query."""
    return {
        name for form in search_forms(page) for name, value in form.parameters if value == QUERY
    }


def legacy_encoding(page: TextResponse) -> str | None:
    """The page's charset, in which its forms are sent, unless that is UTF-8 or mere guesswork."""
    stated = http_content_type_encoding((page.headers.get("Content-Type") or b"").decode("latin-1"))
    is_known = stated or html_body_declared_encoding(page.body) or not page.body.isascii()
    return page.encoding if is_known and not page.encoding.startswith("utf") else None


def _controls(form: HtmlElement, root: HtmlElement) -> list[HtmlElement]:
    # Old shops put the form between a table's rows, where the parser may close it at once.
    own = form.xpath(".//*[@name]") or form.xpath(
        "following::*[@name][not(ancestor::form)][preceding::form[1][count(. | $form) = 1]]",
        form=form,
    )
    attached = root.xpath("//*[@name][@form = $id]", id=form.get("id")) if form.get("id") else []
    return [
        each
        for each in dict.fromkeys([*own, *attached])
        if each.tag in ("input", "select", "textarea", "button")
        and each.get("name")
        and "disabled" not in each.attrib
    ]


def _type(control: HtmlElement) -> str:
    default = {"input": "text", "button": "submit"}.get(control.tag)
    return str((control.get("type") or default).lower() if default else control.tag)


def _labels(*elements: HtmlElement) -> str:
    return " ".join(element.get(name, "") for element in elements for name in _LABELS)


def _box_merit(box: HtmlElement) -> int:
    is_named_so = bool(QUERY_NAME.fullmatch(box.get("name")))
    return 2 * (_type(box) == "search") + 2 * is_named_so + bool(_SAYS_SEARCH.search(_labels(box)))


def _merit(form: HtmlElement, box: HtmlElement, controls: list[HtmlElement]) -> float:
    if any(_type(each) in ("password", "email", "file") for each in controls):
        return 0
    buttons = form.xpath(".//button | .//input[@type='submit' or @type='image']")
    captions = " ".join(f"{_labels(b)} {b.get('value', '')} {b.text_content()}" for b in buttons)
    merit = _box_merit(box) + 2 * bool(_SAYS_SEARCH.search(f"{_labels(form)} {captions}"))
    # Not the action's host, which may be called anything.
    purpose = re.sub(r"//[^/\s]*", "", _labels(form))
    if _OTHER_PURPOSE.search(f"{purpose} {box.get('name')} {box.get('id')}"):
        return merit - 4
    # A lone box that is sent by GET changes nothing, so it is worth a try.
    return merit or (0.5 if _method(form) == "GET" else 0)


def _method(form: HtmlElement) -> str:
    return "POST" if form.get("method", "").strip().upper() == "POST" else "GET"


def _search(
    page: TextResponse, form: HtmlElement, box: HtmlElement, controls: list[HtmlElement]
) -> Search | None:
    action = form.get("action", "").strip()
    if not (address := absolute_url(get_base_url(page), action) if action else page.url):
        return None
    address = re.sub(r"(?i);jsessionid=[^?]*", "", clean_url(urldefrag(address).url))
    pairs = _sent(controls, box)
    tokens = [(name, value) for name, value in pairs if value != QUERY and _TOKEN.fullmatch(name)]
    return Search(
        "the search form",
        address if _method(form) == "POST" else address.partition("?")[0],
        [pair for pair in pairs if pair not in tokens],
        _method(form),
        _encoding(form, page),
        tokens,
    )


def _sent(controls: list[HtmlElement], box: HtmlElement) -> Pairs:
    """What pressing Enter in the box sends."""
    pressed = next((each for each in controls if _type(each) == "submit"), None)
    pairs = []
    for control in controls:
        name, kind = control.get("name"), _type(control)
        if control is box:
            pairs.append((name, QUERY))
        elif kind == "select":
            pairs += [(name, value) for value in _chosen(control)]
        elif kind in ("checkbox", "radio"):
            pairs += [(name, control.get("value", "on"))] if "checked" in control.attrib else []
        elif (kind not in _BUTTONS or control is pressed) and name != box.get("name"):
            pairs.append((name, control.get("value", "")))
    return pairs


def _chosen(select: HtmlElement) -> list[str]:
    options = select.xpath(".//option[@selected]")
    if not options and "multiple" not in select.attrib:
        options = select.xpath(".//option")[:1]
    return [option.get("value", option.text_content().strip()) for option in options]


def _encoding(form: HtmlElement, page: TextResponse) -> str | None:
    accepted = map(resolve_encoding, re.findall(r"[\w-]+", form.get("accept-charset", "")))
    encoding = next(filter(None, accepted), None) or legacy_encoding(page)
    return None if encoding == "utf-8" else encoding
