"""Finds the searches that a shop declares for machines: SearchAction and OpenSearch."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl, unquote, urldefrag

from parsel import Selector
from scrapy.http import TextResponse
from scrapy.utils.response import get_base_url

from sitespiders.description.field_types import to_list
from sitespiders.description.model import QUERY
from sitespiders.extraction.rules.scopes import as_data
from sitespiders.learning.search.addresses import Pairs, Search
from sitespiders.page.document import get_html_root
from sitespiders.urls import absolute_url, clean_url

_SLOT = re.compile(r"(?:\{|%7B)([\w:]+\??)(?:\}|%7D)", re.IGNORECASE)
_MICRODATA_TARGETS = (
    "//*[contains(@itemtype, 'SearchAction')]"
    "//*[@itemprop='target' or @itemprop='urlTemplate']/@*[name()='content' or name()='href']"
)
# What OpenSearch's other slots hold on a first page. Parameters with any other slot are dropped.
_FIRST_PAGE = {"startPage": "1", "startIndex": "1", "inputEncoding": "UTF-8"}


def iter_search_actions(page: TextResponse) -> Iterator[Search]:
    if (root := get_html_root(page)) is None:
        return
    scripts = root.xpath("//script[contains(@type, 'ld+json')][contains(., 'SearchAction')]")
    targets = [target for script in scripts for target in _iter_targets(as_data(script))]
    for target in dict.fromkeys([*targets, *root.xpath(_MICRODATA_TARGETS)]):
        template = absolute_url(get_base_url(page), _SLOT.sub(QUERY, target, count=1))
        if template and (search := _parse_template("the SearchAction", template)):
            yield search


def find_opensearch_link(page: TextResponse) -> str | None:
    root = get_html_root(page)
    links = [] if root is None else root.xpath("//link[contains(@type, 'opensearch')]/@href")
    return absolute_url(get_base_url(page), links[0]) if links else None


def iter_opensearches(document: TextResponse) -> Iterator[Search]:
    """Yield the searches of an OpenSearch description document that give HTML."""
    tree = Selector(text=document.text or "<empty/>", type="xml")
    for url in tree.xpath("//*[local-name()='Url'][contains(@type, 'html')]"):
        template = absolute_url(document.url, _fill_slots(url.attrib.get("template", "")))
        named = url.xpath("*[starts-with(local-name(), 'Param')][@name]")
        pairs = [(tag.attrib["name"], _fill_slots(tag.attrib.get("value", ""))) for tag in named]
        method = url.xpath("@*[local-name()='method']").get("").upper()
        method = "POST" if method == "POST" else "GET"
        if template and (search := _parse_template("OpenSearch", template, pairs, method)):
            yield search


def _iter_targets(data: Any) -> Iterator[str]:
    waiting = [data]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict) and "SearchAction" in str(value.get("@type")):
            for target in to_list(value.get("target")):
                templates = target.get("urlTemplate") if isinstance(target, dict) else target
                yield from (text for text in to_list(templates) if isinstance(text, str))
        elif isinstance(value, dict | list):
            waiting += reversed(list(value.values() if isinstance(value, dict) else value))


def _fill_slots(template: str) -> str:
    values = _FIRST_PAGE | {"searchTerms": QUERY, "searchTerms?": QUERY}
    return _SLOT.sub(lambda slot: values.get(slot[1], slot[0]), template)


def _parse_template(
    found_in: str, template: str, more: Pairs = (), method: str = "GET"
) -> Search | None:
    address, _, query = clean_url(urldefrag(template).url).partition("?")
    pairs = [
        (name, value)
        for name, value in (*parse_qsl(query, keep_blank_values=True), *more)
        if QUERY in value or not _SLOT.search(unquote(value))
    ]
    has_query = QUERY in address or any(QUERY in value for _, value in pairs)
    return Search(found_in, address, pairs, method) if has_query else None
