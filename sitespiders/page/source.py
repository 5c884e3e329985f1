"""Parses a response's source into the tree that a browser would build, or into JSON."""

import json
import re
from functools import cache, lru_cache
from typing import Any
from weakref import WeakKeyDictionary

from lxml import etree, html
from parsel import Selector
from scrapy.http import HtmlResponse, Response, TextResponse, XmlResponse
from w3lib.encoding import html_body_declared_encoding, resolve_encoding

from sitespiders.page.elements import NON_TEXT_TAGS, Element

_LOOSE_CHARSET = re.compile(rb"<meta[^<>]*; ?charset=([\w-]+)", re.I)
_END_TAGS = re.compile(r"</(?:body|html)\s*>", re.I)
_HEAD_TAGS = NON_TEXT_TAGS | {"meta", "link", "base", "noframes", "object"}
_trees: WeakKeyDictionary[Response, Element] = WeakKeyDictionary()


def decode_response(response: Response, encoding: str | None) -> TextResponse:
    """Return the response in `encoding`, or else in its own. One that is no text becomes empty."""
    if not isinstance(response, TextResponse):
        return HtmlResponse(response.url, encoding="utf-8", flags=response.flags)
    if "rendered" in response.flags:
        return response
    encoding = encoding or _find_overlooked_charset(response)
    is_right = encoding is None or encoding == response.encoding
    return response if is_right else response.replace(encoding=encoding)


def parse_response(response: TextResponse) -> Element:
    """Return the response's tree, which is made once and freed as soon as the response is."""
    if response not in _trees:
        root = _parse(response)
        if isinstance(root, html.HtmlElement):
            if _has_content_after_body(root):
                root = parse_html(_END_TAGS.sub("", response.text))
            root.getroottree().parser.set_element_class_lookup(_build_class_lookup())
            _move_content_out_of_head(root)
        _trees[response] = root
    return _trees[response]


def parse_html(text: str) -> Element:
    return Selector(text=text, type="html").root


def load_json(text: str) -> Any:
    """Return the JSON that `text` is, or None."""
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


@lru_cache(maxsize=2)
def parse_script_data(text: str) -> Any:
    """Return the JSON that `text` is, or the first object or array in its JavaScript."""
    if (data := load_json(text)) is not None:
        return data
    import chompjs

    try:
        return chompjs.parse_js_object(str(text), loader_kwargs={"strict": False})
    except (ValueError, RecursionError):
        return None


def _find_overlooked_charset(response: TextResponse) -> str | None:
    """Find the charset of a meta tag whose misspelled `http-equiv` left Scrapy to guess."""
    if response.encoding.startswith("utf"):
        return None
    tag = _LOOSE_CHARSET.search(response.body[:4096])
    header = response.headers.get("Content-Type") or b""
    if not tag or b"charset" in header.lower() or html_body_declared_encoding(response.body):
        return None
    return resolve_encoding(tag[1].decode())


def _parse(response: TextResponse) -> Element:
    if isinstance(response, HtmlResponse) and response.body and response.encoding == "utf-8":
        # A fifth quicker than response.selector, which decodes the page and encodes it again.
        return Selector(body=response.body, type="html").root
    # Not response.selector: its cycle would keep the tree until Python's rare full collection.
    kind = "xml" if isinstance(response, XmlResponse) else "html"
    return Selector(text=response.text, type=kind).root


@cache
def _build_class_lookup() -> etree.ElementClassLookup:
    """Give elements the classes that lxml.html does, without its Python call for each one."""
    others = etree.ElementDefaultClassLookup(html.HtmlElement, html.HtmlComment)
    lookup = etree.ElementNamespaceClassLookup(others)
    lookup.get_namespace(None).update(
        {
            "form": html.FormElement,
            "input": html.InputElement,
            "label": html.LabelElement,
            "select": html.SelectElement,
            "textarea": html.TextareaElement,
        }
    )
    return lookup


def _has_content_after_body(root: Element) -> bool:
    """Tell whether an early `</body>` or `</html>` cut something off. Browsers ignore both."""
    body = root.find("body")
    if body is not None and (body.tail or "").strip():
        return True
    after = (*root.itersiblings("*"), *(() if body is None else body.itersiblings("*")))
    return bool(after)


def _move_content_out_of_head(root: Element) -> None:
    """Start the body where a browser would: libxml2 doesn't at `<main>` or other HTML5 tags."""
    head = root.find("head")
    strays = () if head is None else head.iterchildren("*")
    first = next((child for child in strays if _is_content(child)), None)
    if first is None:
        return
    body = root.find("body")
    if body is None:
        body = etree.SubElement(root, "body")
    moved = [first, *first.itersiblings()]
    moved[-1].tail, body.text = (moved[-1].tail or "") + (body.text or ""), None
    body[:0] = moved


def _is_content(element: Element) -> bool:
    return element.tag not in _HEAD_TAGS and bool(len(element) or (element.text or "").strip())
