"""What an address means: its site, and the parts of it that are noise or secret."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import urljoin, urlsplit

if TYPE_CHECKING:
    from tldextract import TLDExtract

_TRACKING = re.compile(
    r"utm_.*|ref_?|psc|(?:g|d|fb|ms|y|tt|tw|sr|ys|rb|ir)cli?c?k?id|[gw]braid|gad_\w+|gclsrc"
    r"|srsltid|click_?id|mc_[ce]id|_g[al]|igshid|li_fat_id|epik|cjevent|awc|_hs(?:enc|mi)"
    r"|mkt_tok|p[df]_rd_\w+|(?:pk|mtm)_\w+|_(?:pos|sid|ss|psq)|phpsessid|jsessionid",
    re.IGNORECASE,
)
_SECRET = re.compile(
    r"(?:\w+[-_])?(?:token|secret|passw(?:or)?d|signature|auth)"
    r"|(?:api|access|app|auth|consumer|client|secret)[-_]?(?:key|token|secret)",
    re.IGNORECASE,
)
# Here `ref` is all that tells the script which product to show.
_REFERENCE_NUMBER = re.compile(r"(?<!/index)\.(?:php|aspx?|jsp|cgi|pl|cfm)\?ref=[\w-]*\d[\w-]*$")
_CREDENTIALS = re.compile(r"^(\w+://)[^/?#]*@")
_PLAIN_LINK = re.compile(r"(?:https?://[a-z0-9.-]+(?::\d+)?)?/(?!/)[!-~]*")


def is_web_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def absolute_url(base: str, link: str) -> str | None:
    """Resolve `link` against `base`, or return None unless that gives an http(s) address."""
    # Nearly every link, and ten times as fast as urljoin.
    if "/." not in link and _PLAIN_LINK.fullmatch(link):
        if link[0] != "/":
            return link
        if origin := _origin(base):
            return origin + link
    try:
        url = urljoin(base, link.strip())
    except ValueError:
        return None
    return url if is_web_url(url) else None


def clean_url(url: str) -> str:
    """Remove tracking parameters and any password. The rest stays as written, in order."""
    if "?" not in url and "@" not in url:
        return url
    if "?ref=" in url and _REFERENCE_NUMBER.search(url):
        return _CREDENTIALS.sub(r"\1", url)
    return _without(_TRACKING, url)


def without_secrets(url: str) -> str:
    """Remove keys and tokens too, so that a URL is fit for a feed, a log or a report."""
    return _without(_SECRET, clean_url(url))


def site_of(url: str) -> str:
    return (urlsplit(url).hostname or "").rstrip(".").removeprefix("www.")


def site_and_port(url: str) -> str:
    """Return a key for the URL's site, in which www. and http or https make no difference."""
    port = urlsplit(url).port
    return site_of(url) if port in (None, 80, 443) else f"{site_of(url)}:{port}"


@lru_cache(maxsize=16)
def _origin(url: str) -> str | None:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}" if parts.scheme in ("http", "https") else None


def registered_domain(url: str) -> str:
    """Return the name that the host's owner registered: `shop.co.uk` for `m.shop.co.uk`."""
    host = site_of(url)
    parts = _suffix_splitter()(host)
    if parts.ipv4 or ":" in host:
        return host
    return parts.top_domain_under_public_suffix or ".".join(host.split(".")[-2:])


@cache
def _suffix_splitter() -> "TLDExtract":
    """Use the bundled list of suffixes, with those like myshopify.com that many owners share."""
    from tldextract import TLDExtract

    return TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)


def _without(names: re.Pattern[str], url: str) -> str:
    if "@" in url:
        url = _CREDENTIALS.sub(r"\1", url)
    if "?" not in url:
        return url
    url, hash_sign, fragment = url.partition("#")
    path, _, query = url.partition("?")
    kept = [pair for pair in query.split("&") if pair and not names.fullmatch(pair.split("=")[0])]
    return f"{path}{'?' if kept else ''}{'&'.join(kept)}{hash_sign}{fragment}"
