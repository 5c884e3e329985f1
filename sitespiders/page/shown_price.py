"""The price that an element shows, and what its page reveals about how prices are written."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from urllib.parse import urlsplit

from lxml.html import HtmlElement
from scrapy.http import Response

from sitespiders.page.document import html_root, meta_tags
from sitespiders.page.text import join_pieces, text_pieces
from sitespiders.prices.currencies import currency_code
from sitespiders.prices.locales import currency_of_country, split_locale
from sitespiders.prices.parsing import Price, machine_amount, read_price

MAX_PIECES = 60
# Country domains that are sold to the whole world.
_VANITY_DOMAINS = frozenset(
    {"ai", "am", "cc", "co", "fm", "gg", "io", "la", "ly", "me", "nu", "sh", "so", "to", "tv", "ws"}
)
_CURRENCY_TAGS = ("product:price:currency", "og:price:currency", "pricecurrency", "currency")
_CURRENCY_IN_SCRIPT = re.compile(
    r"""urrency(?:_?[cC]ode|_?[iI]so(?:[cC]ode)?)?\\?["']?\s*[:=]\s*"""
    r"""(?:\{\s*\\?"(?:active|code|iso_code)\\?":\s*)?\\?["']([A-Z]{3})\\?["']"""
)


def price_of_element(
    element: HtmlElement, locale: str | None = None, currency: str | None = None
) -> Price | None:
    """The price to pay that `element` shows. A struck one counts only where there is no other."""
    if not len(element):
        return read_price(element.text or "", locale, currency) or _stated(element, currency)
    for with_everything in (False, True):
        pieces = islice(text_pieces(element, with_everything=with_everything), MAX_PIECES)
        if price := read_price(join_pieces(pieces)[0], locale, currency):
            return price
    return _stated(element, currency)


def _stated(element: HtmlElement, currency: str | None) -> Price | None:
    amount = machine_amount(element.get("content"))
    return Price(amount, currency) if amount else None


def page_locale(response: Response) -> str | None:
    """The page's language and, where its tags or its domain tell, its country."""
    root = html_root(response)
    return None if root is None else locale_from(root, meta_tags(root), response.url)


def locale_from(root: HtmlElement, tags: dict[str, str], url: str) -> str | None:
    names = root.get("lang"), root.get("xml:lang"), tags.get("og:locale")
    stated = [split_locale(name) for name in (*names, tags.get("content-language"))]
    language = next((language for language, _ in stated if language), None)
    country = next((place for tongue, place in stated if place and tongue == language), None)
    # en-US is what a template says when nobody has set it.
    if country in (None, "US"):
        country = _country_of_domain(url) or country
    if not country:
        return language
    return f"{language or 'und'}-{country}"


def page_currency(response: Response) -> str | None:
    """The currency that the page declares, or else that of its country domain."""
    root = html_root(response)
    if root is None:
        return currency_from({}, (), response.url)
    return currency_from(meta_tags(root), root.iter("script"), response.url)


def currency_from(tags: dict[str, str], scripts: Iterable[HtmlElement], url: str) -> str | None:
    tagged = next(filter(None, (currency_code(tags.get(tag)) for tag in _CURRENCY_TAGS)), None)
    return tagged or _currency_in(scripts) or currency_of_country(_country_of_domain(url))


def _currency_in(scripts: Iterable[HtmlElement]) -> str | None:
    """The currency that scripts name nearly every time: a currency switcher names many."""
    codes = (code for script in scripts for code in _CURRENCY_IN_SCRIPT.findall(script.text or ""))
    named = Counter(filter(None, map(currency_code, codes)))
    return next((code for code, count in named.items() if count > 0.8 * named.total()), None)


def _country_of_domain(url: str) -> str | None:
    host = urlsplit(url).hostname or ""
    ending = host.rpartition(".")[2]
    if len(ending) != 2 or not ending.isalpha() or ending in ("eu", "su"):
        return None
    if ending in _VANITY_DOMAINS and not host.endswith(f".com.{ending}"):
        return None
    return "GB" if ending == "uk" else ending.upper()
