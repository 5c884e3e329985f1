"""Finds a page's search forms, and fills them as a browser would."""

import re
from operator import itemgetter
from urllib.parse import urldefrag

from lxml.html import HtmlElement
from scrapy.http import TextResponse
from scrapy.utils.response import get_base_url
from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding, resolve_encoding

from sitespiders.description.model import QUERY
from sitespiders.learning.search.addresses import (
    Pairs,
    Search,
    is_query_name,
    mentions_search,
)
from sitespiders.page.class_names import names_say
from sitespiders.page.document import get_html_root
from sitespiders.page.shown_text import get_text
from sitespiders.urls import absolute_url, clean_url

# A form whose score is above 0 is tried as a search.
FORM_WEIGHTS = {
    "the box is of the type search": 2.0,
    "the box is named like a query": 2.0,
    "the box's labels say search": 1.0,
    "the form or its button says search": 2.0,
    "named for another purpose": -4.0,
    # It changes nothing, so it is worth a try.
    "sent by GET, with no other sign": 0.5,
}

_TOKEN = re.compile(
    r".*(?:[cx]srf|token|nonce|form_?key|session|sessid|viewstate|eventvalidation).*|sid",
    re.IGNORECASE,
)
_LABELS = ("action", "id", "class", "name", "role", "placeholder", "aria-label", "title", "alt")
_BUTTONS = ("submit", "button", "image", "reset", "file")


def find_search_forms(page: TextResponse) -> list[Search]:
    """Return the searches, the likeliest first. No form that may sign up, log in or buy is one."""
    if (root := get_html_root(page)) is None:
        return []
    scored = []
    for form in root.iter("form"):
        controls = _list_controls(form, root)
        boxes = [control for control in controls if _get_type(control) in ("text", "search")]
        box = max(boxes, key=_score_box, default=None)
        if box is None or (score := _score_form(form, box, controls)) <= 0:
            continue
        if search := _build_search(page, form, box, controls):
            scored.append((score, search))
    searches = [search for _, search in sorted(scored, key=itemgetter(0), reverse=True)]
    return [search for index, search in enumerate(searches) if search not in searches[:index]]


def find_box_names(page: TextResponse) -> set[str]:
    """Return the parameters in which the page's own forms send a query."""
    pairs = (pair for search in find_search_forms(page) for pair in search.parameters)
    return {name for name, value in pairs if value == QUERY}


def find_legacy_encoding(page: TextResponse) -> str | None:
    """Return the charset in which the page's forms are sent, unless it is UTF-8 or a guess."""
    stated = http_content_type_encoding((page.headers.get("Content-Type") or b"").decode("latin-1"))
    is_known = stated or html_body_declared_encoding(page.body) or not page.body.isascii()
    return page.encoding if is_known and not page.encoding.startswith("utf") else None


def _list_controls(form: HtmlElement, root: HtmlElement) -> list[HtmlElement]:
    # Old shops put the form between a table's rows, where the parser may close it at once.
    own = form.xpath(".//*[@name]") or form.xpath(
        "following::*[@name][not(ancestor::form)][preceding::form[1][count(. | $form) = 1]]",
        form=form,
    )
    attached = root.xpath("//*[@name][@form = $id]", id=form.get("id")) if form.get("id") else []
    return [
        control
        for control in dict.fromkeys([*own, *attached])
        if control.tag in ("input", "select", "textarea", "button")
        and control.get("name")
        and "disabled" not in control.attrib
    ]


def _get_type(control: HtmlElement) -> str:
    default = {"input": "text", "button": "submit"}.get(control.tag)
    return str((control.get("type") or default).lower() if default else control.tag)


def _join_labels(*elements: HtmlElement) -> str:
    return " ".join(element.get(name, "") for element in elements for name in _LABELS)


def _says_search(labels: str) -> bool:
    return mentions_search(labels) or names_say(labels, "search_box")


def _score_box(box: HtmlElement) -> float:
    evidence = {
        "the box is of the type search": _get_type(box) == "search",
        "the box is named like a query": is_query_name(box.get("name")),
        "the box's labels say search": _says_search(_join_labels(box)),
    }
    return sum(FORM_WEIGHTS[sign] * holds for sign, holds in evidence.items())


def _score_form(form: HtmlElement, box: HtmlElement, controls: list[HtmlElement]) -> float:
    if any(_get_type(control) in ("password", "email", "file") for control in controls):
        return 0
    buttons = form.xpath(".//button | .//input[@type='submit' or @type='image']")
    captions = (f"{button.get('value', '')} {get_text(button)}" for button in buttons)
    score = _score_box(box)
    if _says_search(" ".join([_join_labels(form, *buttons), *captions])):
        score += FORM_WEIGHTS["the form or its button says search"]
    # Not the action's host, which may be called anything.
    purpose = re.sub(r"//[^/\s]*", "", _join_labels(form))
    if names_say(f"{purpose} {box.get('name')} {box.get('id')}", "other_form"):
        return score + FORM_WEIGHTS["named for another purpose"]
    return score or FORM_WEIGHTS["sent by GET, with no other sign"] * (_get_method(form) == "GET")


def _get_method(form: HtmlElement) -> str:
    return "POST" if form.get("method", "").strip().upper() == "POST" else "GET"


def _build_search(
    page: TextResponse, form: HtmlElement, box: HtmlElement, controls: list[HtmlElement]
) -> Search | None:
    action = form.get("action", "").strip()
    if not (address := absolute_url(get_base_url(page), action) if action else page.url):
        return None
    address = re.sub(r"(?i);jsessionid=[^?]*", "", clean_url(urldefrag(address).url))
    pairs = _list_sent_pairs(controls, box)
    tokens = [(name, value) for name, value in pairs if value != QUERY and _TOKEN.fullmatch(name)]
    return Search(
        "the search form",
        address if _get_method(form) == "POST" else address.partition("?")[0],
        [pair for pair in pairs if pair not in tokens],
        _get_method(form),
        _find_encoding(form, page),
        tokens,
    )


def _list_sent_pairs(controls: list[HtmlElement], box: HtmlElement) -> Pairs:
    """Return what pressing Enter in the box sends."""
    pressed = next((control for control in controls if _get_type(control) == "submit"), None)
    pairs = []
    for control in controls:
        name, kind = control.get("name"), _get_type(control)
        if control is box:
            pairs.append((name, QUERY))
        elif kind == "select":
            pairs += [(name, value) for value in _list_chosen_options(control)]
        elif kind in ("checkbox", "radio"):
            pairs += [(name, control.get("value", "on"))] if "checked" in control.attrib else []
        elif (kind not in _BUTTONS or control is pressed) and name != box.get("name"):
            pairs.append((name, control.get("value", "")))
    return pairs


def _list_chosen_options(select: HtmlElement) -> list[str]:
    options = select.xpath(".//option[@selected]")
    if not options and "multiple" not in select.attrib:
        options = select.xpath(".//option")[:1]
    return [option.get("value", get_text(option)) for option in options]


def _find_encoding(form: HtmlElement, page: TextResponse) -> str | None:
    accepted = map(resolve_encoding, re.findall(r"[\w-]+", form.get("accept-charset", "")))
    encoding = next(filter(None, accepted), None) or find_legacy_encoding(page)
    return None if encoding == "utf-8" else encoding
