"""Finds what a shop calls itself."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from sitespiders import vocabulary
from sitespiders.extraction.product.schema_org import (
    get_property_text,
    get_things,
    get_types,
    read_json_ld,
)
from sitespiders.page.document import Page
from sitespiders.page.shown_text import get_text
from sitespiders.urls import site_of

MAX_NAME_LENGTH = 60
_TITLE_BREAK = re.compile(r" [|–—·»:-]+ |: |｜")


def find_shop_name(*pages: Page) -> str:
    """Return the name that one of the pages gives its shop, or else the first one's host."""
    sources = (_iter_stated_names, _iter_logo_names)
    names = (name for source in sources for page in pages if page.is_html for name in source(page))
    printable = re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", next(filter(None, names), ""))
    return printable[:MAX_NAME_LENGTH].strip() or site_of(pages[0].url)


def _iter_stated_names(page: Page) -> Iterator[str | None]:
    yield page.meta.get("og:site_name")
    tops = read_json_ld(page.get_elements("script"))
    for thing in (*tops, *(inner for top in tops for inner in get_things(top, "@graph"))):
        if not get_types(thing).isdisjoint({"website", "onlinestore"}):
            yield get_property_text(thing, "name")


def _iter_logo_names(page: Page) -> Iterator[str]:
    """Yield the parts of the title that a link to the home page repeats, as a logo does."""
    parts = [part.strip() for part in _TITLE_BREAK.split(page.title)]
    parts = [part for part in parts if vocabulary.lower(part) not in vocabulary.words("home_page")]
    for anchor in page.root.iter("a"):
        link = page.get_link(anchor)
        if link and site_of(link) == site_of(page.url) and urlsplit(link)[2:4] == ("/", ""):
            label = " ".join([get_text(anchor), *anchor.xpath(".//@alt | .//@aria-label")])
            label = label.casefold()
            yield from (part for part in parts if f" {part.casefold()} " in f" {label} ")
