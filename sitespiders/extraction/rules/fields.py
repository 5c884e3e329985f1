"""From what a rule found to the value of one of an offer's fields."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import Any

from lxml import etree

from sitespiders.description.model import Description
from sitespiders.extraction.availability import parse_availability, parse_condition
from sitespiders.extraction.cleaning import clean_gtin
from sitespiders.extraction.rules import scopes
from sitespiders.extraction.rules.scopes import Figure, Markup, as_text
from sitespiders.page.model import Page
from sitespiders.page.shown_price import page_currency, page_locale, price_of_element
from sitespiders.page.text import join_pieces, text_pieces
from sitespiders.prices.parsing import Price, machine_amount, read_price
from sitespiders.urls import absolute_url, clean_url

_FREE = re.compile(
    r"\b(?:free|gratis|grátis|gratuit\w*|offerte?|kostenlos\w*|darmow\w+|zdarma|ücretsiz"
    r"|бесплатн\w+|ingyenes|ilmainen|fri)\b|frei\b|無料|包邮|무료",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"([^\d.,]*)(\d+\.\d+)(\D*)")
_STRUCK_WITHIN = 2
_SCRIPT_ESCAPE = re.compile(r"\\/|\\u00(2[fF6]|3[dDfF])")


class FieldReader:
    """Types the values of one page. Each method gives None for what is not of its kind."""

    def __init__(self, description: Description, page: Page) -> None:
        self.description = description
        self.page = page

    def for_field(self, name: str) -> Callable[[Any], Any]:
        readers: dict[str, Callable[[Any], Any]] = {
            "price": self.price_now,
            "regular_price": self.price,
            "shipping": self.shipping,
            "currency": self.currency_code,
            "url": self.link,
            "affiliate_url": self.link,
            "image": self.image,
            "availability": lambda found: parse_availability(as_text(found)),
            "condition": lambda found: parse_condition(as_text(found)) or self.text(found),
            "gtin": lambda found: clean_gtin(as_text(found)),
        }
        return readers.get(name, self.text)

    @cached_property
    def locale(self) -> str | None:
        if self.description.locale or self.page.is_json:
            return self.description.locale
        return page_locale(self.page.response)

    @cached_property
    def currency(self) -> str | None:
        if self.description.currency or self.page.is_json:
            return self.description.currency
        return page_currency(self.page.response)

    def text(self, found: Any) -> str | None:
        return as_text(found) or None

    def text_for(self, name: str) -> Callable[[Any], str]:
        """What a field's filters work on. For money, superscript cents are joined on first."""
        return _price_text if name in ("price", "regular_price", "shipping") else as_text

    def price_now(self, found: Any) -> Price | None:
        if etree.iselement(found):
            around = (found, *islice(found.iterancestors(), _STRUCK_WITHIN))
            if any(element.tag in ("del", "s", "strike") for element in around):
                return None
        return self.price(found)

    def price(self, found: Any) -> Price | None:
        if isinstance(found, Markup) and "<" in found:
            found = scopes.as_tree(found)
        if etree.iselement(found):
            if found.tag != "meta":
                return price_of_element(found, self.locale, self.currency)
            found = machine_amount(found.get("content"))
        if isinstance(found, Figure) and (plain := _FIGURE.fullmatch(found)):
            signed = read_price(f"{plain[1]}1{plain[3]}", self.locale, self.currency)
            amount = machine_amount(plain[2])
            return Price(amount, signed.currency) if amount and signed else None
        if isinstance(found, str):
            return read_price(as_text(found), self.locale, self.currency)
        amount = machine_amount(found) if type(found) in (int, float, Decimal) else None
        return Price(amount, self.currency) if amount else None

    def shipping(self, found: Any) -> Decimal | None:
        text = as_text(found)
        digits = re.findall(r"\d", text)
        if _FREE.search(text):  # with an amount it is "free from 50", which settles nothing
            return None if digits else Decimal(0)
        if digits and not any(map(int, digits)):
            return Decimal(0)
        price = self.price(found)
        return price.amount if price else None

    def currency_code(self, found: Any) -> str | None:
        text = as_text(found)
        if re.fullmatch("[A-Za-z]{3}", text) and text.isupper():
            return text
        price = read_price(f"1 {text}", self.locale, self.currency) if text else None
        return price.currency if price else None

    def link(self, found: Any) -> str | None:
        return self._url(link_in(found, "href"))

    def image(self, found: Any) -> str | None:
        return self._url(link_in(found, "src"))

    def _url(self, link: str) -> str | None:
        url = absolute_url(self.page.base_url, link) if link and link != "#" else None
        return clean_url(url) if url else None


def _price_text(found: Any) -> str:
    if etree.iselement(found) and len(found):
        return join_pieces(text_pieces(found))[0] or as_text(found)
    return as_text(found)


def link_in(found: Any, attribute: str) -> str:
    """The address in an element's `attribute`, or in text, which may come from a script."""
    if etree.iselement(found):
        holder = found if attribute in found.attrib else found.find(f".//*[@{attribute}]")
        found = found if holder is None else holder.get(attribute)
    link = found.strip() if type(found) is str else as_text(found)
    if "\\" not in link:
        return link
    return _SCRIPT_ESCAPE.sub(lambda code: chr(int(code[1], 16)) if code[1] else "/", link)
