"""Which address an offer has, and whether an address is the page's own."""

import re
from urllib.parse import parse_qsl, unquote, urlsplit

_VARIANT_PARAMETER = re.compile(r"varia|sku|colou?r|size|dwvar|attribute|option|style|^p?id$", re.I)


def is_same_page(url: str, page_url: str) -> bool:
    """Same path, and no parameter that the two give different values."""
    if _path(url) != _path(page_url):
        return False
    ours, theirs = _parameters(url), _parameters(page_url)
    differing = (key for key in ours.keys() & theirs.keys() if ours[key] != theirs[key])
    return all(key == "variant" for key in differing)


def chooses(page_url: str, variant_url: str) -> bool:
    """Does the page's address ask for all that the variant's does?"""
    wanted = _parameters(variant_url).items()
    return _path(variant_url) == _path(page_url) and wanted <= _parameters(page_url).items()


def own_address(declared: str | None, fetched: str) -> str:
    """The declared address, unless it is the home page or forgets the variant that was fetched."""
    if not declared or (not _path(declared) and not _parameters(declared)):
        return fetched
    lost = _parameters(fetched).keys() - _parameters(declared).keys()
    return fetched if any(map(_VARIANT_PARAMETER.search, lost)) else declared


def _path(url: str) -> str:
    return unquote(urlsplit(url).path).strip("/").lower()


def _parameters(url: str) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(url).query))
