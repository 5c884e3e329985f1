"""The Page: one response as a shopper sees it, with each part worked out when first asked for."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from lxml.html import HtmlElement
from scrapy.http import Response, TextResponse

from sitespiders.page.elements import Element, iter_lineage
from sitespiders.page.price_tags import PriceTag, TagFinder
from sitespiders.page.shown_text import get_spaced_text, get_text
from sitespiders.page.source import decode_response, load_json, parse_response, parse_script_data
from sitespiders.page.visibility import StyleSheet
from sitespiders.prices.amounts import plain_text
from sitespiders.prices.currencies import currency_code
from sitespiders.prices.locales import currency_of_country, split_locale
from sitespiders.urls import absolute_url, clean_url

MAX_MAIN_TEXT = 200_000
# Gathered in one pass, since each pass over a large tree is slow.
_GATHERED_TAGS = ("meta", "script", "link", "base", "title", "h1", "style", "form")
_MARKUP_START = re.compile(rb"\s*<")
_JSON_START = re.compile(r"\s*[\[{]")
_JSON_WRAPPER = re.compile(r"\s*(?:/\*\*/\s*)?[\w$.]+\s*[(=]|\)\]\}'")
_HEADER_LINK = re.compile(r'<([^<>]*)>((?:"[^"]*"|[^",<])*)')
_LINK_PARAMETER = re.compile(r';\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^;]*))')
# Country domains that are sold to the whole world.
_VANITY_DOMAINS = frozenset(
    {"ai", "am", "cc", "co", "fm", "gg", "io", "la", "ly", "me", "nu", "sh", "so", "to", "tv", "ws"}
)
_CURRENCY_TAGS = ("product:price:currency", "og:price:currency", "pricecurrency", "currency")
_CURRENCY_IN_SCRIPT = re.compile(
    r"""urrency(?:_?[cC]ode|_?[iI]so(?:[cC]ode)?)?\\?["']?\s*[:=]\s*"""
    r"""(?:\{\s*\\?"(?:active|code|iso_code)\\?":\s*)?\\?["']([A-Z]{3})\\?["']"""
)


class Page:
    """A response, as rules, the product reader and the learner all read it.

    `encoding`, `locale` and `currency` are a description's, and overrule what the page says.
    Pages of the same response share one tree, so never change it.
    """

    def __init__(
        self,
        response: Response,
        encoding: str | None = None,
        locale: str | None = None,
        currency: str | None = None,
    ) -> None:
        self.url = response.url
        self.response = decode_response(response, encoding)
        self.stated_currency = currency
        self._is_text = isinstance(response, TextResponse)
        self._stated_locale = locale
        self._takes_unsigned = False
        self._links: dict[str, str | None] = {}

    # The source

    @cached_property
    def is_json(self) -> bool:
        """Judged by the body, since shops mislabel their content."""
        return self._strict_json is not None

    @cached_property
    def is_html(self) -> bool:
        return self._is_text and not self.is_json and isinstance(self.root, HtmlElement)

    @cached_property
    def data(self) -> Any:
        """The JSON that the response is, or that a JSONP call or an assignment wraps."""
        if self.is_json:
            return self._strict_json
        text = self.response.text
        return parse_script_data(text) if _JSON_WRAPPER.match(text) else None

    @cached_property
    def root(self) -> Element:
        return parse_response(self.response)

    def get_elements(self, tag: str) -> Sequence[Element]:
        """Return the page's meta, script, link, base, title, h1, style or form elements."""
        return self._gathered[tag]

    @cached_property
    def scripts(self) -> list[str]:
        """The text of each script that is not JSON-LD."""
        others = (s for s in self.get_elements("script") if "ld+json" not in s.get("type", ""))
        return [text for script in others if (text := script.text)]

    @cached_property
    def _strict_json(self) -> Any:
        # The first test spares an HTML page from being decoded at all.
        if _MARKUP_START.match(self.response.body) or not _JSON_START.match(self.response.text):
            return None
        return load_json(self.response.text)

    @cached_property
    def _gathered(self) -> dict[str, list[Element]]:
        elements: dict[str, list[Element]] = {tag: [] for tag in _GATHERED_TAGS}
        for element in () if self.is_json else self.root.iter(*_GATHERED_TAGS):
            elements[element.tag].append(element)
        return elements

    # What the page says of itself

    @cached_property
    def title(self) -> str:
        return next(map(get_text, self.get_elements("title")), "")

    @cached_property
    def meta(self) -> dict[str, str]:
        """The first content of each meta tag, by its name in lower case."""
        contents: dict[str, str] = {}
        for element in self.get_elements("meta"):
            get = element.get
            name = get("property") or get("name") or get("itemprop") or get("http-equiv")
            if name and (content := get("content", "").strip()):
                contents.setdefault(name.strip().lower(), content)
        return contents

    @cached_property
    def locale(self) -> str | None:
        """The page's language and, where its tags or its domain tell, its country."""
        if self._stated_locale or not self.is_html:
            return self._stated_locale
        names = self.root.get("lang"), self.root.get("xml:lang"), self.meta.get("og:locale")
        stated = [split_locale(name) for name in (*names, self.meta.get("content-language"))]
        language = next((language for language, _ in stated if language), None)
        country = next((place for tongue, place in stated if place and tongue == language), None)
        # en-US is what a template says when nobody has set it.
        if country in (None, "US"):
            country = _get_domain_country(self.url) or country
        return f"{language or 'und'}-{country}" if country else language

    @cached_property
    def currency(self) -> str | None:
        """The currency that the page declares, or else that of its country domain."""
        return self._currency_and_source[0]

    @property
    def currency_source(self) -> str:
        return self._currency_and_source[1]

    @cached_property
    def _currency_and_source(self) -> tuple[str | None, str]:
        if self.stated_currency or self.is_json:
            return self.stated_currency, "CURRENCY"
        tagged = (currency_code(self.meta.get(name)) for name in _CURRENCY_TAGS)
        if code := next(filter(None, tagged), None):
            return code, "the page's meta tags"
        if code := _find_script_currency(self.get_elements("script")):
            return code, "the page's scripts"
        return currency_of_country(_get_domain_country(self.url)), "the domain's country"

    # Links

    @cached_property
    def base_url(self) -> str:
        bases = (base.get("href") for base in self.get_elements("base"))
        href = next((href for href in bases if href is not None), None)
        return (href and absolute_url(self.url, href)) or self.url

    @cached_property
    def canonical_url(self) -> str | None:
        links = (link for link in self.get_elements("link") if link.get("rel") == "canonical")
        return next((self.resolve_url(link.get("href")) for link in links), None)

    def get_header(self, name: str) -> list[str]:
        return [value.decode("latin-1") for value in self.response.headers.getlist(name)]

    def find_header_links(self, relation: str) -> list[str]:
        """Return the addresses that the Link header gives for a relation such as `next`."""
        links = _HEADER_LINK.findall(",".join(self.get_header("Link")))
        named = (link for link, rest in links if relation.lower() in _list_relations(rest))
        return list(filter(None, (absolute_url(self.url, link) for link in named)))

    def find_related_urls(self, relation: str) -> list[str]:
        """Return the addresses of a relation, by the Link header or else by `rel` attributes."""
        if (in_header := self.find_header_links(relation)) or not self.is_html:
            return in_header
        links = self.root.iter("link", "a")
        named = (link for link in links if relation.lower() in link.get("rel", "").lower().split())
        return list(filter(None, map(self.get_link, named)))

    def resolve_url(self, link: str | None) -> str | None:
        """Return `link` as a whole http(s) address without tracking parameters, or None."""
        url = absolute_url(self.base_url, link) if link and link != "#" else None
        return clean_url(url) if url else None

    def get_link(self, element: Element, attribute: str | None = "href") -> str | None:
        """Return the address in an attribute, unless it only leads to a place on this page."""
        link = element.get(attribute or "href", "").strip()
        if link not in self._links:
            self._links[link] = None if link.startswith("#") else self.resolve_url(link)
        return self._links[link]

    def find_anchors(self, element: Element) -> list[Element]:
        """Return the links in the element, or the one around it, that lead to another page."""
        anchors = (*element.iter("a"), *element.iterancestors("a"))
        return [anchor for anchor in anchors if self.get_link(anchor)]

    # Text and prices

    @cached_property
    def styles(self) -> StyleSheet:
        return StyleSheet(self.get_elements("style"))

    @cached_property
    def main_text(self) -> str:
        """The text outside menus, side columns and the page's header and footer."""
        return plain_text(get_spaced_text(self.root, MAX_MAIN_TEXT, _is_page_frame))

    @cached_property
    def tag_finder(self) -> TagFinder:
        return TagFinder(self.styles, self.locale, self.currency)

    def get_price_tags(self, element: Element) -> Sequence[PriceTag]:
        """Return the price tags in the element, in page order. The first call finds them all."""
        return self._tags_by_holder.get(element, ())

    @cached_property
    def priced_elements(self) -> frozenset[Element]:
        """The elements that hold a price tag, at any depth."""
        return frozenset(self._tags_by_holder)

    def with_unsigned_prices(self) -> "Page":
        """Return the page with tags also for numbers that have no sign and no name of a price."""
        page = copy(self)
        page._takes_unsigned = True
        for name in ("_tags_by_holder", "priced_elements"):
            vars(page).pop(name, None)
        return page

    @cached_property
    def _tags_by_holder(self) -> dict[Element, list[PriceTag]]:
        tags = defaultdict(list)
        for tag in self.tag_finder.find_in_tree(self.root, unsigned=self._takes_unsigned):
            for holder in iter_lineage(tag.element):
                tags[holder].append(tag)
        return tags


def get_html_root(response: Response) -> Element | None:
    """Return the response's tree, if it is HTML."""
    page = Page(response)
    return page.root if page.is_html else None


def _list_relations(parameters: str) -> list[str]:
    pairs = _LINK_PARAMETER.findall(parameters.lower())
    return next(((quoted or bare).split() for name, quoted, bare in pairs if name == "rel"), [])


def _is_page_frame(element: Element) -> bool:
    if element.tag in ("header", "footer"):
        return next(element.iterancestors("li", "article"), None) is None
    return element.tag in ("select", "nav", "aside")


def _find_script_currency(scripts: Iterable[Element]) -> str | None:
    """Find the currency that scripts name nearly every time. A currency switcher names many."""
    codes = (code for script in scripts for code in _CURRENCY_IN_SCRIPT.findall(script.text or ""))
    named = Counter(filter(None, map(currency_code, codes)))
    return next((code for code, count in named.items() if count > 0.8 * named.total()), None)


def _get_domain_country(url: str) -> str | None:
    host = urlsplit(url).hostname or ""
    ending = host.rpartition(".")[2]
    if len(ending) != 2 or not ending.isalpha() or ending in ("eu", "su"):
        return None
    if ending in _VANITY_DOMAINS and not host.endswith(f".com.{ending}"):
        return None
    return "GB" if ending == "uk" else ending.upper()
