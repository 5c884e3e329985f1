"""What an element's tag, class and id say about the part of the page that it is."""

import re
from functools import lru_cache

from lxml.html import HtmlElement

from sitespiders.page.text import UNSHOWN_TAGS, is_hidden
from sitespiders.prices.roles import Role


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_SKIPPED_TAGS = UNSHOWN_TAGS | _set("nav footer select dialog textarea picture video")
_HIDING_CLASSES = _set("hidden hide d-none is-hidden u-hidden ng-hide aok-hidden a-hidden")
_SHOWN_WHEN_WIDE = re.compile(
    r"\b(?:d-(?:sm|md|lg|xl)-|(?:sm|md|lg|xl):)(?:block|flex|inline|grid)"
)
# Parts of a page that are never the product's own box.
_ELSEWHERE = _set("""
    related recommend recommended recommendation recommendations reco recs upsell upsells crosssell
    crosssells xsell similar recently viewed sponsored accessories suggestions carousel swiper slick
    owl minicart modal popup popover dialog drawer tooltip menu megamenu nav navbar navigation
    breadcrumb breadcrumbs footer cookie cookies newsletter reviews comments filter filters facet
    facets announcement
""")
_PRICE_WORDS = _set("""
    price prices pricing pricebox priceblock prix preis precio preco prezzo prijs pris cena hinta
    fiyat pret cost amount money
""")
_ROLE_WORDS = {
    Role.FORMER: _set("old was regular list rrp msrp mrp uvp compare before original previous"),
    Role.SAVING: _set("save saving savings saved economy diff"),
    Role.UNIT: _set("unit per ppu grundpreis measure"),
    Role.INSTALMENT: _set("installment installments instalment monthly finance financing parcela"),
    Role.MEMBER: _set("member members club loyalty vip subscription tier bulk"),
    Role.SHIPPING: _set("shipping delivery postage freight"),
    Role.BEFORE_TAX: _set("excl excluding exvat notax net netto"),
    Role.CURRENT: _set("sale sales final current special now our ourprice new actual main selling"),
}
_LONGEST_RULE = 600
_ONE_CLASS = re.compile(r"\s*\w*\.([\w-]+)\s*")
_LOWER_WORD = re.compile("[a-z]+")
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


@lru_cache(maxsize=8192)
def words_in(names: str) -> frozenset[str]:
    """The words of a class or id, however they are joined."""
    if names.islower():
        return frozenset(_LOWER_WORD.findall(names))
    return frozenset(map(str.lower, _NAME_WORD.findall(names)))


def names_of(element: HtmlElement) -> str:
    get = element.get
    return f"{get('class', '')} {get('id', '')} {get('itemprop', '')} {get('data-testid', '')}"


def struck_classes(styles: list[HtmlElement]) -> set[str]:
    """The classes that the page's own style elements strike through wherever they stand."""
    classes: set[str] = set()
    for css in filter(None, (style.text for style in styles)):
        for before in css.split("line-through")[:-1]:
            rule = before[-_LONGEST_RULE:].rpartition("}")[2]
            selectors = rule.partition("{")[0].rpartition("*/")[2].split(",")
            classes.update(one[1] for one in map(_ONE_CLASS.fullmatch, selectors) if one)
    return classes


def is_out_of_sight(element: HtmlElement) -> bool:
    """Hidden, or a part of the page such as a menu or a row of suggestions."""
    tag = element.tag
    if tag in _SKIPPED_TAGS or not isinstance(tag, str):
        return True
    attributes = element.keys()
    if ("style" in attributes or "hidden" in attributes) and is_hidden(element):
        return True
    if "class" in attributes and _is_elsewhere(element.get("class")):
        return True
    return "id" in attributes and _is_elsewhere(element.get("id"))


@lru_cache(maxsize=8192)
def _is_elsewhere(names: str) -> bool:
    if not _HIDING_CLASSES.isdisjoint(names.split()):
        return not _SHOWN_WHEN_WIDE.search(names)
    words = words_in(names)
    if "cart" in words and not words.isdisjoint(("mini", "header", "top", "side")):
        return words.isdisjoint(("add", "form"))
    if _ELSEWHERE.isdisjoint(words):
        return False
    return _PRICE_WORDS.isdisjoint(words) and words.isdisjoint(("has", "with", "no"))


@lru_cache(maxsize=4096)
def names_a_price(names: str) -> bool:
    return "price" in names.lower() or not _PRICE_WORDS.isdisjoint(words_in(names))


@lru_cache(maxsize=4096)
def role_in_names(names: str) -> Role | None:
    """The role that a class such as `old-price` or `savings` gives."""
    telling = [
        words
        for name in names.split()
        if (len(words := words_in(name)) == 1 or names_a_price(name))
        and words.isdisjoint(("has", "with", "no", "on", "prices"))
    ]
    found = frozenset().union(*telling)
    return next((role for role, words in _ROLE_WORDS.items() if found & words), None)
