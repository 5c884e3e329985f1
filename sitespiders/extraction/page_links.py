"""Finds the links on a page that a crawl may follow."""

import re
from collections.abc import Iterable

from lxml import etree
from scrapy.utils.sitemap import Sitemap

from sitespiders.description.model import Description
from sitespiders.extraction.rules.evaluation import find_all
from sitespiders.extraction.rules.field_values import find_link
from sitespiders.page.document import Page
from sitespiders.urls import absolute_url, unwrap_redirect

_LINKS = etree.XPath(
    "//a/@href | //area/@href | //frame/@src | //iframe/@src | //link[@rel='next']/@href",
    smart_strings=False,
)


def find_all_links(page: Page) -> list[str]:
    """Return absolute addresses. One that is not http(s) stays as written, to be counted."""
    return [] if page.is_json else _resolve_links(_LINKS(page.root), page)


def find_next_links(description: Description, page: Page) -> list[str]:
    entries = [entry for entry in description.next if entry.on.search(page.url)]
    on_page = find_all_links(page) if any(entry.links for entry in entries) else []
    links: list[str] = []
    for entry in entries:
        if entry.links:
            # The pattern may fit only where an advert's link leads.
            leads = (x if entry.links.search(x) else unwrap_redirect(x) for x in on_page)
            links += filter(entry.links.search, leads)
        else:
            found = find_all(entry.rules or (), page)
            links += _resolve_links((find_link(match, "href") for match in found), page)
    return links


def _resolve_links(links: Iterable[str], page: Page) -> list[str]:
    stripped = (link.strip() for link in links)
    return [absolute_url(page.base_url, link) or link for link in stripped if link]


_SITEMAP_START = re.compile(rb"<(?:\w+:)?(?:urlset|sitemapindex)[\s>]")


def find_sitemap_links(body: bytes) -> list[str] | None:
    """Return the pages or further sitemaps that `body` lists, or None if it is no sitemap."""
    if not _SITEMAP_START.search(body[:2000]):
        return None
    return [entry["loc"] for entry in Sitemap(body.lstrip()) if entry.get("loc")]
