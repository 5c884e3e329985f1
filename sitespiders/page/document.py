"""Small readings of a response's one parsed tree."""

import re
from collections.abc import Iterable
from typing import Any
from weakref import WeakKeyDictionary

from lxml.html import HtmlElement
from parsel import Selector
from scrapy.http import HtmlResponse, Response, TextResponse
from w3lib.encoding import html_body_declared_encoding, resolve_encoding

_LOOSE_CHARSET = re.compile(rb"<meta[^<>]*; ?charset=([\w-]+)", re.I)
_trees: WeakKeyDictionary[Response, HtmlElement] = WeakKeyDictionary()


def html_root(response: Response) -> HtmlElement | None:
    """The response's tree, if it is HTML. Never change it."""
    if not isinstance(response, TextResponse):
        return None
    try:
        root = parsed(response)
    except (ValueError, RecursionError):
        return None
    return root if isinstance(root, HtmlElement) else None


def parsed(response: TextResponse) -> Any:
    """The response's tree or JSON, made once and freed as soon as the response is."""
    if isinstance(response, HtmlResponse) and response.body and response.encoding == "utf-8":
        if response not in _trees:
            # A fifth quicker than response.selector, which decodes the page and encodes it again.
            _trees[response] = Selector(body=response.body, type="html").root
        return _trees[response]
    selector = response.selector
    # With this cycle, hundreds of trees would wait for Python's rare full collection.
    selector.response = None
    return selector.root


def in_its_own_charset(response: Response) -> Response:
    """Decoded as its meta tag says, where a misspelled `http-equiv` left Scrapy to guess."""
    tag = _LOOSE_CHARSET.search(response.body[:4096])
    if not tag or not isinstance(response, TextResponse):
        return response
    named = resolve_encoding(tag[1].decode())
    header = response.headers.get("Content-Type") or b""
    was_guessed = b"charset" not in header.lower() and not html_body_declared_encoding(
        response.body
    )
    if named and was_guessed and not response.encoding.startswith("utf"):
        return response.replace(encoding=named)
    return response


def meta_tags(root: HtmlElement) -> dict[str, str]:
    """The first content of each meta tag, by its name in lower case."""
    return contents_of(root.iter("meta"))


def contents_of(metas: Iterable[HtmlElement]) -> dict[str, str]:
    tags: dict[str, str] = {}
    for meta in metas:
        get = meta.get
        name = get("property") or get("name") or get("itemprop") or get("http-equiv")
        if name and (content := get("content", "").strip()):
            tags.setdefault(name.strip().lower(), content)
    return tags


def text_of(element: HtmlElement) -> str:
    return " ".join(" ".join(element.itertext()).split())


def title_of(root: HtmlElement) -> str:
    title = next(root.iter("title"), None)
    return text_of(title) if title is not None else ""
