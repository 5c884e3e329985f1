"""Converts between what rules look into: a page, an element, a piece of source, and JSON."""

import html
import json
import re
from decimal import Decimal
from functools import lru_cache
from typing import Any

from lxml import etree

from sitespiders.extraction.rules.node_paths import Node, children
from sitespiders.page.document import Page
from sitespiders.page.elements import Element
from sitespiders.page.shown_text import get_text
from sitespiders.page.source import parse_html, parse_script_data

_ENTITY = re.compile(r"&#?\w+;")
_TAG = re.compile(r"</?[a-zA-Z!]")


class Markup(str):
    """Text cut out of HTML source, tags and entities still in it."""


class Figure(str):
    """Text meant for machines, such as a JSON number: its decimal mark is the dot."""


def as_tree(scope: Any) -> Element | None:
    if etree.iselement(scope):
        return scope
    if isinstance(scope, Page):
        return scope.root
    return _parse_fragment(scope) if isinstance(scope, str) else None


def get_top_nodes(scope: Any) -> list[Node]:
    """Return what the first index of a node path counts: a page's html, or a row's children."""
    if isinstance(scope, Page):
        return [scope.root]
    tree = as_tree(scope)
    if tree is not None and isinstance(scope, str):
        tree = tree.find("body")
    return [] if tree is None else children(tree)


def as_source(scope: Any) -> str:
    """Return the text that regex and between search. It is Markup where it is HTML."""
    if isinstance(scope, Page):
        return scope.response.text if scope.is_json else Markup(scope.response.text)
    if etree.iselement(scope):
        if scope.tag == "script":
            return str(scope.text or "")
        return Markup(etree.tostring(scope, encoding="unicode", method="html", with_tail=False))
    return scope if isinstance(scope, str) else json.dumps(scope, ensure_ascii=False, default=str)


def as_data(scope: Any) -> Any:
    if isinstance(scope, Page):
        return scope.data
    if etree.iselement(scope):
        return parse_script_data("".join(scope.itertext()))
    if isinstance(scope, Markup) and "&quot;" in scope and '"' not in scope:
        return parse_script_data(html.unescape(scope))
    return parse_script_data(scope) if isinstance(scope, str) else scope


def as_text(found: Any) -> str:
    if isinstance(found, Markup):
        if _TAG.search(found):
            return get_text(_parse_fragment(found))
        # Only whole entities: html.unescape alone would turn ?a=1&copy=2 into ?a=1©=2.
        return get_text(_ENTITY.sub(lambda entity: html.unescape(entity[0]), found))
    if isinstance(found, str) or etree.iselement(found):
        return get_text(found)
    if isinstance(found, Decimal | float):
        return format(Decimal(str(found)), "f")
    return json.dumps(found, ensure_ascii=False, default=str)


@lru_cache(maxsize=2)  # each field of a row asks again
def _parse_fragment(text: str) -> Element:
    return parse_html(text if "<body" in text[:5000].lower() else f"<body>{text}")
