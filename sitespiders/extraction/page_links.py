"""Finds the links on a page that a crawl may follow."""

import re
from collections.abc import Iterable
from typing import Any

from lxml import etree

from sitespiders.description.model import QUERY, Description
from sitespiders.description.search_request import quote_query
from sitespiders.extraction.rules.evaluation import find_all
from sitespiders.extraction.rules.field_values import find_link
from sitespiders.extraction.rules.scopes import as_text
from sitespiders.page.document import Page
from sitespiders.urls import absolute_url, site_and_port, unwrap_redirect, without_login

_LINKS = etree.XPath(
    "//a/@href | //area/@href | //frame/@src | //iframe/@src | //link[@rel='next']/@href",
    smart_strings=False,
)


def find_all_links(page: Page) -> list[str]:
    """Return absolute addresses. One that is not http(s) stays as written, to be counted."""
    in_page = [] if page.is_json else _resolve_links(_LINKS(page.root), page)
    return in_page + page.find_header_links("next")


def find_next_links(description: Description, page: Page, query: str | None = None) -> list[str]:
    """Return the links that NEXT finds. `query` goes wherever it has {query}."""
    entries = [entry for entry in description.next if entry.on.search(page.url)]
    on_page = find_all_links(page) if any(entry.links for entry in entries) else []
    links: list[str] = []
    for entry in entries:
        if entry.links:
            pattern = _fill_pattern(entry.links, query, description.encoding)
            # The pattern may fit only where an advert's link leads.
            leads = (link if pattern.search(link) else unwrap_redirect(link) for link in on_page)
            links += filter(pattern.search, leads)
        else:
            quoted = quote_query(query or "", description.encoding)
            found = (find_link(match, "href") for match in find_all(entry.rules or (), page))
            links += _resolve_links((link.replace(QUERY, quoted) for link in found), page)
    return links


def get_api_home(description: Description) -> str | None:
    """Return the page that links to the API, if QHANDL has the path that API_ROOT names."""
    root, address = description.api_root, without_login(description.qhandl or "")
    return f"{address.partition(root.path)[0]}/" if root and root.path in address else None


def find_api_address(description: Description, home: Page) -> str | None:
    """Return QHANDL with the API's root where the page says that it is, if that is elsewhere."""
    if not (description.api_root and description.qhandl and get_api_home(description)):
        return None
    endpoint = description.qhandl.partition(description.api_root.path)[2]
    for root in home.find_related_urls(description.api_root.link):
        # The root is a folder, or a parameter's value. Either may have a language's after it.
        folder, _, parameters = root.rpartition("/")
        address = f"{folder}/{endpoint}{parameters}"
        if site_and_port(address) == site_and_port(home.url) and address != description.qhandl:
            return address
    return None


def find_cursor(description: Description, page: Page) -> Any:
    """Return the JSON value that asks for the next page, or None at the end."""
    rules = description.pages.cursor if description.pages else None
    last = next(reversed(find_all(rules or (), page)), None)  # each row may have one
    if last is None or isinstance(last, int | float | list | dict):
        return last or None
    return as_text(last) or None


def _fill_pattern(
    pattern: re.Pattern[str], query: str | None, encoding: str | None
) -> re.Pattern[str]:
    """Let {query} match the query, however a link spells it."""
    if QUERY not in pattern.pattern:
        return pattern
    words = (
        "|".join(map(re.escape, {word, quote_query(word, encoding)}))
        for word in (query or "").split()
    )
    spelt = r"(?:[ +_-]|%20)+".join(f"(?:{word})" for word in words) or "[^&#]*"
    return re.compile(pattern.pattern.replace(QUERY, f"(?i:{spelt})"), pattern.flags)


def _resolve_links(links: Iterable[str], page: Page) -> list[str]:
    stripped = (link.strip() for link in links)
    return [absolute_url(page.base_url, link) or link for link in stripped if link]
