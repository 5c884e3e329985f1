"""Which links a crawl follows."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import blake2b
from itertools import takewhile
from urllib.parse import urlsplit

from scrapy.http import TextResponse
from w3lib.url import canonicalize_url

from sitespiders.extraction.page_content import PageContent
from sitespiders.extraction.query_fit import fits_query
from sitespiders.extraction.rules.offers import get_row_key
from sitespiders.items import Offer
from sitespiders.spiders.row_limit import RowGroup
from sitespiders.spiders.state import CrawlState
from sitespiders.urls import clean_url, is_web_url, site_and_port, without_secrets


@dataclass(frozen=True)
class LinkRules:
    """A shop's bounds on the links that are followed."""

    max_pages: int
    depth: int | None = None
    exclude: Sequence[re.Pattern[str]] = ()
    offsite: bool = False

    def reason_to_skip(self, link: str, depth: int, state: CrawlState) -> str | None:
        """Name the stat that counts a link which is not followed, or return None to follow it."""
        if not is_web_url(link):
            scheme = link.partition(":")[0].lower()
            return scheme if scheme in ("javascript", "mailto") else "not_http"
        if not self.offsite and site_and_port(link) not in state.home_sites:
            return "offsite"
        if any(pattern.search(link) for pattern in self.exclude):
            return "excluded"
        if self.depth is not None and depth > self.depth:
            return "depth"
        return None


@lru_cache(maxsize=1024)
def page_key(url: str) -> str:
    """Return a key that is equal for two spellings of one page's address."""
    url = clean_url(url).partition("#")[0].replace("://www.", "://", 1)
    if not url.isascii() or "%" in url or " " in url or "&" in url or url.count("/") < 3:
        try:
            url = canonicalize_url(url)
        except ValueError:
            return url
    return url.partition("://")[2]


def get_asked_url(response: TextResponse) -> str:
    """Return the address that was requested, with its fragment and before any redirect."""
    asked = response.request.url if response.request else response.url
    return str(response.meta.get("redirect_urls", [asked])[0])


def unseen_rows(content: PageContent, response: TextResponse, state: CrawlState) -> list[Offer]:
    """Drop a listing's repeated rows. Rows without links are dropped only all together."""
    if not content.is_listing:
        return content.offers
    page_url, before = without_secrets(response.url), len(state.seen_rows)
    kept = []
    # Each linked row's place from the top and from the bottom. Adverts come and go at will.
    places: dict[int, tuple[int, int]] = {}
    ranked, rank = sum(not offer.is_advert for offer in content.offers), 0
    for offer in content.offers:
        is_linked = offer.url != page_url
        # On detail pages, equal rows without links are different products' variants or sellers.
        fingerprint = _row_fingerprint(offer, with_url=is_linked or bool(response.meta.get("rows")))
        if fingerprint not in state.seen_rows or not is_linked:
            kept.append(offer)
        state.seen_rows.add(fingerprint)
        if is_linked and not offer.is_advert:
            places.setdefault(fingerprint, (rank, ranked - rank))
            rank += 1
        if not is_linked and response.meta.get("page") and response.request.method == "POST":  # type: ignore[union-attr]
            offer.twin += f"@{response.meta['page']}"  # these pages all have one address
    if state.query and not response.meta.get("rows"):
        state.coverage.add_places(places)
    return kept if len(state.seen_rows) > before else []


def sort_by_query(
    rows: list[Offer], queries: Collection[str | None]
) -> dict[str | None, list[Offer]]:
    """Give each query the rows that fit it: those that were read for another, as copies."""
    by_query: dict[str | None, list[Offer]] = {}
    for row in rows:
        for query in queries:
            if not query or fits_query(row, query, row.search_words):
                is_own = query == row.query  # `explain` follows a row by its identity
                own = row if is_own else replace(row, query=query, extra=dict(row.extra))
                by_query.setdefault(query, []).append(own)
    return by_query


def group_rows(
    rows: list[Offer], links: list[str], response: TextResponse
) -> tuple[list[RowGroup], list[str]]:
    """Pair rows with the links to their own pages. Also returns the links that no row has."""
    depth, own_key = response.meta["depth"] + 1, page_key(without_secrets(response.url))
    by_key = {page_key(link): link for link in reversed(links)}
    by_key.pop(own_key, None)
    groups: dict[object, RowGroup] = {}
    for row in rows:
        link = by_key.get(page_key(row.url)) if by_key else None
        groups.setdefault(
            link or id(row), RowGroup([], link, depth, response.encoding)
        ).rows.append(row)
    return list(groups.values()), [
        link for link in links if by_key.get(page_key(link)) not in groups
    ]


def list_own_addresses(response: TextResponse) -> list[str]:
    """Return the page's address, and those that have moved to it for good."""
    hops = zip(
        *(response.meta.get(f"redirect_{key}", ()) for key in ("urls", "reasons")), strict=False
    )
    moved = takewhile(lambda hop: hop[1] in (301, 308), reversed(list(hops)))
    return [without_secrets(url) for url in (response.url, *(url for url, _ in moved))]


def was_redirected_away(response: TextResponse, content: PageContent) -> bool:
    """Did a row's page redirect to a listing or the home page, as a withdrawn product's does?"""
    asked = response.meta.get("redirect_urls")
    path = urlsplit(response.url).path
    if not asked or urlsplit(asked[0]).path.rstrip("/") == path.rstrip("/"):
        return False
    page_url = without_secrets(response.url)
    return path == "/" or (
        content.is_listing and any(offer.url != page_url for offer in content.offers)
    )


def leads_back_to_itself(response: TextResponse, content: PageContent) -> bool:
    """Did a next page name itself as the next, as the first does when a session has lapsed?"""
    asked = page_key(response.meta.get("redirect_urls", [response.url])[0])
    return bool(content.extent and asked in map(page_key, content.extent.next_pages))


def _row_fingerprint(offer: Offer, with_url: bool) -> int:
    content = repr(get_row_key(offer)[0 if with_url else 1 :]).encode(errors="replace")
    return int.from_bytes(blake2b(content, digest_size=7).digest())
