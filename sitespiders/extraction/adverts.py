"""Rows that a shop shows again as adverts, and links that go through its click counter."""

import re
from collections import defaultdict
from functools import cache
from urllib.parse import parse_qsl

from sitespiders import vocabulary
from sitespiders.items import Offer, tell_apart
from sitespiders.urls import (
    clean_url,
    is_redirect_link,
    site_and_port,
    target_key,
    unwrap_redirect,
)

# Rows that state different values of these are different offers, wherever they lead.
_TELLING_FIELDS = ("seller", "condition", "variant", "sku")
_OFF = ("0", "false")


def drop_adverts(
    rows: list[Offer], links: list[str], page_url: str
) -> tuple[list[Offer], list[str]]:
    """Return a listing's rows without the adverts for other rows, and the links to follow.

    A link that holds its target gives way to it, so that no advert is clicked.
    """
    has_repeats = len({target_key(row.url) for row in rows}) < len(rows)
    if not (has_repeats or any(is_redirect_link(row.url) for row in rows)):
        return rows, links
    is_advert = [_remove_label(row) or _is_paid_link(row.url) for row in rows]
    plain: defaultdict[object, list[Offer]] = defaultdict(list)
    for row, is_paid in zip(rows, is_advert, strict=True):
        for mark in () if is_paid else _list_marks(row, page_url):
            plain[mark].append(row)
    kept, new_links = [], {}
    for row, is_paid in zip(rows, is_advert, strict=True):
        link, marks = row.url, _list_marks(row, page_url)
        # Where the link doesn't say where it leads, only the name and the price can.
        mark = marks[-1 if is_redirect_link(unwrap_redirect(link)) else 0]
        original = _find_original(row, plain[mark]) if is_paid else None
        if original is None:
            kept.append(row)
            # Where every link is a redirect, none is a sign of an advert.
            row.is_advert = is_paid and not all(is_advert)
            # A target on another site may not be followed, though the shop's own link may.
            if site_and_port(target := unwrap_redirect(link)) == site_and_port(page_url):
                row.url = clean_url(target)
        if link != (original or row).url:
            new_links[link] = original or row
    if any(is_advert):
        tell_apart(kept)
    rewritten = (
        new_links[key].url if (key := clean_url(link)) in new_links else link for link in links
    )
    return kept, list(rewritten)


def _is_paid_link(url: str) -> bool:
    """Tell whether a link goes through a click counter, or has a label such as `promoted=1`."""
    words = (
        word for pair in parse_qsl(url.partition("?")[2]) if pair[1] not in _OFF for word in pair
    )
    return is_redirect_link(url) or not vocabulary.words("advert_label").isdisjoint(words)


def _list_marks(row: Offer, page_url: str) -> list[object]:
    shown = ((row.name or "").casefold(), row.price)
    return [shown] if row.url == page_url else [target_key(row.url), shown]


def _find_original(advert: Offer, rows: list[Offer]) -> Offer | None:
    for row in rows:
        pairs = ((getattr(advert, name), getattr(row, name)) for name in _TELLING_FIELDS)
        if all(value in (None, other) for value, other in pairs):
            return row
    return None


def _remove_label(row: Offer) -> bool:
    """Take a word such as "Sponsored" off the start or end of a name, and tell if there was one."""
    found = _label_pattern().fullmatch(vocabulary.lower(row.name or ""))
    if found and row.name:
        row.name = row.name[slice(*found.span(found.lastgroup or 0))]
    return found is not None


@cache
def _label_pattern() -> re.Pattern[str]:
    label, gap = vocabulary.regex("advert_label"), r"[\s:|·–—\-\[\]()]"
    return re.compile(
        rf"{gap}*(?:{label}){gap}+(?P<after>.+)|(?P<before>.+?){gap}+(?:{label}){gap}*"
    )
