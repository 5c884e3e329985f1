"""What an address means: its site, and the parts of it that are noise or secret."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import unquote, unquote_plus, urljoin, urlsplit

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
_PASSWORD = re.compile(r".*pass(?:w.*|code|phrase|\W*)|.*(?<![a-z])(?:pwd?|pin)(?![a-z]).*", re.I)
# Wider than _SECRET, which decides what an offer's address may lose.
_MAYBE_SECRET = re.compile(
    r".*(?:token|secret|signature|credential|auth(?!ors?$)|licen[cs]e|session|sessid|csrf|xsrf).*"
    r"|(?!.*(?:sort|order|search|cat|filter|facet|product|item|group|field)).*key"
    r"|sig|sid|jwt|(?:app|client)[-_]?id|access[-_]?code",
    re.IGNORECASE,
)
# Here `ref` is all that tells the script which product to show.
_REFERENCE_NUMBER = re.compile(r"(?<!/index)\.(?:php|aspx?|jsp|cgi|pl|cfm)\?ref=[\w-]*\d[\w-]*$")
_CREDENTIALS = re.compile(r"^(\w+://)[^/?#]*@")
_IN_TEXT = re.compile(r"https?://[^\s<>\"]*[^\s<>\"'.,:;)]")
_PLAIN_LINK = re.compile(r"(?:https?://[a-z0-9.-]+(?::\d+)?)?/(?!/)[!-~]*")
# A part of the host or path of a link that counts a click and then sends the shopper on.
_REDIRECTOR = re.compile(
    r"[./](?:[a-z]*[-_]?(?:click|clk|redir|track(?:ing|er)?\b|sponsor)[a-z]*"
    r"|ads?|advert[a-z]*|adservice|r|rd|go|goto|out|away|jump|url|(?:deep)?link)(?:[./]|$)",
    re.IGNORECASE,
)
_TARGET = re.compile(r"(?:ad|m|dest|target|redirect)?_?ur[il]|target|dest(?:ination)?", re.I)
_NOT_A_TARGET = re.compile(r".*(?:from|return|back|refer|source|origin|im(?:a?ge?)|next).*", re.I)
# These say how the shopper came to a link. A shop may need them, so they stay in an offer's url.
_CONTEXT = re.compile(
    r"(?:search|query|request|session|track(?:ing)?|impression|visit)[-_]?(?:id|token|key)"
    r"|qid|crid|sprefix|dib(?:_tag)?|_?trk\w*|spm|otracker\d?|ssid|iid|ie|lnk|sponsored\w*"
    r"|src|source|from|referr?er|campaign\w*|kampagne|campagne|clk|via|list[-_]?name|index_?name"
)
# The same, but only where the path or an id names the product, as one of these otherwise might.
_CONTEXT_BESIDE_ID = re.compile(
    r"(?:click|tracking|aff(?:iliate)?(?![a-z])|ga_|ref_|rec_|algo|ath[a-z]{3}$).*"
    r"|.*[-_](?:source|src|ref)|cmp(?:id)?|tag|list|index|hash|ts|timestamp|_"
)
_RANK = re.compile(
    r"(?:list(?:ing)?|search|result|click|item|ad)?[-_]?(?:pos(?:ition)?|rank|slot)|sr(?:no)?"
    r"|(?:list(?:ing)?|search|result|click)[-_]?(?:index|idx)|hit|treffer|rang"
    r"|posici[oó]n|posizione|positie|pozycja"
)
_SEARCH_WORDS = re.compile(r"q|query|kw|keywords?|search(?:_?(?:term|query|text))?")
_ADVERT_ID = re.compile(r"ad(?:vert)?[-_]?(?:id)?")
# These choose a variant or a seller, or name the product.
CHOICE_PARAMETER = re.compile(
    r"varia|sku|colou?r|size|dwvar|attribute|option|style|finish|material|flavou?r|preselect"
    r"|seller|merchant|vendor|smid|(?:shop|store)[-_]?id|condition"
)
ID_PARAMETER = re.compile(
    r"(?:(?:prod(?:uct)?s?|item|art(?:icle|ikel)?|goods|listing|offer|ad|p|l)[-_]?)?"
    r"(?:id|no|nr|code|number)?|asin|ean|gtin|isbn|model|ref|q"
)
# A session, as Java and ASP.NET write it, the way to a product, and a collection that it is in.
_PATH_NOISE = re.compile(
    r";(?:\w*sess\w*|sid|pgid)=[^/]*|/\((?:[a-z]\([\w-]+\))+\)|/ref=.*"
    r"|/collections/[^/]+(?=/products/)",
    re.IGNORECASE,
)
_ID_IN_QUERY = re.compile(r"(?:^|&)(?:p|products?_?|item_?)?id=", re.IGNORECASE)
_SCRIPT = re.compile(r"(?:\.(?:php|aspx?|jsp|cgi|pl|cfm)|[-/](?:details?|view|show))$")
_OWN_PATH = re.compile(r"/.*[-\d]")
_MAX_WRAPPINGS = 3
_TYPED_ADDRESS = re.compile(r'https?://(?:(?![,;|]https?://)[^\s"<>])+', re.IGNORECASE)
_BARE_ADDRESS = re.compile(r"www\.\S+|(?:[\w-]+\.)+[a-z]{2,}(?::\d+)?/\S*", re.IGNORECASE)


def is_web_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def check_web_url(url: str) -> str:
    """Return the address, or raise ValueError. The message leaves it out: it may hold a key."""
    if not is_web_url(url):
        raise ValueError("expected an address that starts with http:// or https://")
    return url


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
        return without_login(url)
    return _without(_TRACKING, url)


def without_secrets(url: str) -> str:
    """Remove keys and tokens too, so that a URL is fit for a feed, a log or a report."""
    return _without(_SECRET, clean_url(url))


def is_password_name(name: str) -> bool:
    return _PASSWORD.fullmatch(name) is not None


def is_secret_name(name: str) -> bool:
    """May a parameter, header or cookie of this name hold a secret?"""
    return is_password_name(name) or _MAYBE_SECRET.fullmatch(name) is not None


def has_secrets(url: str) -> bool:
    """Does the address hold a login, or a parameter that may be a secret?"""
    return redact_address(url) != url


def redact_address(url: str) -> str:
    """Remove the login and every parameter that may be a secret, for a log or a message."""
    return drop_parameters(without_login(url), lambda name, _: is_secret_name(name))


def redact_addresses(text: str) -> str:
    """Redact each address in a text."""
    return _IN_TEXT.sub(lambda url: redact_address(url[0]), text) if "://" in text else text


def without_login(url: str) -> str:
    return _CREDENTIALS.sub(r"\1", url) if "@" in url else url


def drop_parameters(url: str, is_dropped: Callable[[str, str], bool]) -> str:
    """Remove the parameters that `is_dropped` picks by their decoded names and values."""
    address, hash_sign, fragment = url.partition("#")
    path, _, query = address.partition("?")
    pairs = query.split("&") if query else []
    kept = [pair for pair in pairs if not is_dropped(*map(unquote_plus, pair.partition("=")[::2]))]
    if len(kept) == len(pairs):
        return url
    return f"{path}{'?' if kept else ''}{'&'.join(kept)}{hash_sign}{fragment}"


def is_redirect_link(url: str) -> bool:
    """Tell whether a link goes through a click counter, as an advert's does."""
    return "?" in url and (unwrap_redirect(url) != url or _is_redirector(url))


def unwrap_redirect(url: str) -> str:
    """Return the address that a link such as `/click?url=%2Fp%2F1` holds, or else the link."""
    for _ in range(_MAX_WRAPPINGS):
        if "?" not in url or not (target := _find_target(url)):
            break
        url = target
    return url


@lru_cache(maxsize=8192)  # the spider, the duplicates pipeline and the history each ask
def address_key(url: str) -> str:
    """Return what an offer's address says of the offer, whichever search or advert led to it.

    That is `host/path?parameters`, sorted, with a fragment among the parameters.
    """
    url, _, fragment = clean_url(unwrap_redirect(url)).partition("#")
    place, _, query = url.partition("?")
    path = place.partition("://")[2].removeprefix("www.")
    has_noise = "=" in path or "/(" in path or "/collections/" in path
    path = (_PATH_NOISE.sub("", path) if has_noise else path).rstrip("/")
    path = unquote(path, errors="backslashreplace") if "%" in path else path
    if not (query or fragment):
        return path
    pairs = f"{query}&{fragment if '=' in fragment else '#=' + fragment}".split("&")
    # On a site of small ads, an advert's id is all that names the goods.
    has_own_path = _is_redirector(place) or _OWN_PATH.search(path) is not None
    is_named = bool(_ID_IN_QUERY.search(query) or (has_own_path and not _SCRIPT.search(path)))
    kept = sorted(
        f"{name}={value}"
        for name, _, value in (unquote(pair).partition("=") for pair in pairs)
        if value and not _is_context(name.lower(), value, has_own_path, is_named)
    )
    return f"{path}?{'&'.join(kept)}" if kept else path


def target_key(url: str) -> str:
    """Return `address_key` less unknown parameters, in which an advert and its row differ."""
    address = address_key(url)
    path, _, query = address.partition("?")
    names = {pair: pair.partition("=")[0].lower() for pair in query.split("&") if pair}
    ids = [pair for pair, name in names.items() if ID_PARAMETER.fullmatch(name)]
    if not (ids or _OWN_PATH.search(path)):
        return address
    kept = [pair for pair, name in names.items() if pair in ids or CHOICE_PARAMETER.search(name)]
    return f"{path}?{'&'.join(kept)}" if kept else path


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
    url = without_login(url)
    if "?" not in url:
        return url
    url, hash_sign, fragment = url.partition("#")
    path, _, query = url.partition("?")
    kept = [pair for pair in query.split("&") if pair and not names.fullmatch(pair.split("=")[0])]
    return f"{path}{'?' if kept else ''}{'&'.join(kept)}{hash_sign}{fragment}"


def _is_redirector(url: str) -> bool:
    return _REDIRECTOR.search(url.partition("?")[0].partition(":/")[2]) is not None


def _find_target(url: str) -> str | None:
    """Find the one parameter that holds where a redirect link leads."""
    place, _, query = url.partition("#")[0].partition("?")
    links = {
        name: link
        for name, _, value in (pair.partition("=") for pair in query.split("&"))
        if (link := _decode_link(value)) and not _NOT_A_TARGET.fullmatch(name)
    }
    named = [link for name, link in links.items() if _TARGET.fullmatch(name)]
    if not links:
        targets = []
    elif _is_redirector(place):
        targets = named or list(links.values())
    else:
        # A product's own path has a number or a long name, and index.php is a shop's router.
        is_own_page = re.search(r"\d|[-_].*[-_]|index\.|^/?$", "/".join(place.split("/")[3:]))
        targets = (
            [] if is_own_page or re.search(r"(?:^|&)(?:id|sku|variant|page)=", query) else named
        )
    return absolute_url(place, targets[0]) if len(targets) == 1 else None


def _decode_link(value: str) -> str | None:
    """Decode a parameter that holds an address, which some shops encode twice."""
    for _ in range(2):
        if (value := unquote(value)).startswith(("http://", "https://", "/")):
            return value.replace(" ", "%20")
    return None


def _is_context(name: str, value: str, has_own_path: bool, is_named: bool) -> bool:
    if _SEARCH_WORDS.fullmatch(name):
        # `?q=product/12` and `?q=12` name a product.
        return has_own_path or not ("/" in value or value.isdecimal())
    if _ADVERT_ID.fullmatch(name):
        return has_own_path
    if is_named and _CONTEXT_BESIDE_ID.fullmatch(name):
        return True
    if name == "sid":  # a number is as likely a seller's
        return is_named and value.isalnum() and not value.isdecimal()
    if _RANK.fullmatch(name):
        return any(map(str.isdigit, value))  # `position=front` chooses a part
    return _CONTEXT.fullmatch(name) is not None


def add_scheme(text: str) -> str:
    """Put https:// before an address that was typed without it."""
    return f"https://{text}" if _BARE_ADDRESS.fullmatch(text) else text


def find_addresses(text: str) -> list[str]:
    """Find the addresses in a cell or a line that a user typed."""
    words = re.split(r"[,;|]?\s+", text)
    return [url for word in words for url in _TYPED_ADDRESS.findall(add_scheme(word))]
