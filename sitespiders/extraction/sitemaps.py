"""Reads sitemaps, as XML or as text, one address at a time."""

import re
from collections.abc import Iterator
from io import BytesIO

from scrapy.utils.sitemap import Sitemap

_XML_START = re.compile(rb"<(?:\w+:)?(urlset|sitemapindex)[\s>]")
_TEXT_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*https?://[^\s<>\"]+[ \t]*(?:[\r\n]|\Z)")
_SITEMAP_NAME = re.compile(r"(?:\.xml|\.txt|sitemaps?[^/.]*)(?:\.gz)?(?:$|\?)|[?&]sitemap\b", re.I)
MAX_START_BYTES = 4000


def is_sitemap(body: bytes) -> bool:
    """Tell by a body's first bytes."""
    start = body[:MAX_START_BYTES]
    return bool(_TEXT_START.match(start) or _XML_START.search(start))


def is_sitemap_index(body: bytes) -> bool:
    root = _XML_START.search(body[:MAX_START_BYTES])
    return root is not None and root[1] == b"sitemapindex"


def is_named_as_sitemap(url: str) -> bool:
    return bool(_SITEMAP_NAME.search(url))


def iter_sitemap_links(body: bytes, is_whole: bool = True) -> Iterator[str]:
    """Yield the addresses in a sitemap. Of one that broke off, the last may be only a half."""
    links = _iter_links(body)
    held = next(links, None)
    for link in links:
        yield str(held)
        held = link
    if held and is_whole:
        yield held


def _iter_links(body: bytes) -> Iterator[str]:
    if _TEXT_START.match(body[:MAX_START_BYTES]):
        lines = (line.decode("utf-8-sig", errors="replace").split("\r") for line in BytesIO(body))
        return filter(None, (part.strip() for parts in lines for part in parts))
    return filter(None, (entry.get("loc") for entry in Sitemap(body.lstrip())))
