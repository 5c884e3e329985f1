"""Gathers what a page states about its product: in markup, its title, its heading and scripts."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property

from sitespiders import vocabulary
from sitespiders.extraction.codes import clean_gtin
from sitespiders.extraction.product.heading import Heading, find_heading, split_title, split_words
from sitespiders.extraction.product.marked_products import (
    MarkedProduct,
    find_marked_products,
    read_opengraph,
)
from sitespiders.extraction.product.schema_org import (
    clean_markup_text,
    read_json_ld,
    read_microdata,
)
from sitespiders.extraction.product.variants import get_parameters
from sitespiders.page.document import MAX_MAIN_TEXT, Page
from sitespiders.page.elements import Element
from sitespiders.page.price_tags import TagFinder
from sitespiders.page.shown_text import get_spaced_text
from sitespiders.prices.currencies import currency_code
from sitespiders.prices.parsing import machine_amount
from sitespiders.urls import clean_url, site_of

_LAST_PART = re.compile(r"(.+) [|–—·»:-]+ (.+)")
# A search is quickest when it starts from a rare letter.
_ITEM_TYPE = re.compile(rb"ype(?<=item[tT]ype)")
_CURRENCY_CODE = re.compile(r"\b[A-Z]{3}\b")
# Between "prices are in" and the code may stand the currency's name.
_CURRENCY_NAME = re.compile(r" ?(?:\w+ ){0,2}\(?")

_STATE_KEYS = {
    "sku": r"(?:product_?)?sku",
    "gtin": r"gtin(?:8|1[234])?|ean(?:13)?|upc|barcode",
    "mpn": r"mpn",
    "brand": r"brand(?:_?name)?|vendor",
}
_STATE_PAIR = re.compile(
    r'"(?:'
    + "|".join(f"(?P<{field}>{keys})" for field, keys in _STATE_KEYS.items())
    + r')\\?" ?: ?(?:\{\\?"name\\?": ?)?(?:\\?"(?P<text>[^"\\]{1,60})\\?"|(?P<digits>\d{3,14})\b)',
    re.I,
)
MAX_STATE_REACH = 1_500
_PRICE_PAIR = re.compile(
    r'"(?:sale_?|current_?|final_?)?price\\?" ?: ?(?:\{\\?"(?:amount|value)\\?": ?)?\\?"?([\d.]+)',
    re.I,
)


class ProductSources:
    def __init__(self, page: Page, asked_url: str | None = None) -> None:
        self.page = page
        self.url = clean_url(page.url)
        self.fragment = (asked_url or page.url).partition("#")[2]
        self.asked = get_parameters(asked_url or "") | get_parameters(page.url)
        self.opengraph = read_opengraph(page.meta)
        self.title = clean_markup_text(page.title) or ""
        self.json_ld = find_marked_products(read_json_ld(page.get_elements("script")), "json-ld")

    @cached_property
    def announced_currency(self) -> str | None:
        """That of a note such as "All prices are in AUD"."""
        text = get_spaced_text(self.page.root, MAX_MAIN_TEXT)
        codes = {
            currency_code(code[0])
            for code in _CURRENCY_CODE.finditer(text)
            if currency_code(code[0]) and _announces_currency(text[: code.start()][-80:])
        }
        return codes.pop() if len(codes) == 1 else None

    @cached_property
    def microdata(self) -> list[MarkedProduct]:
        if not _ITEM_TYPE.search(self.page.response.body):
            return []
        # Without the page's currency, which must not overrule that of other markup.
        finder = TagFinder(self.page.styles, self.page.locale, None)
        things = read_microdata(self.page, finder.read_element)
        return find_marked_products(things, "microdata")

    @cached_property
    def titles(self) -> list[str]:
        """What the page calls itself."""
        return [
            part for text in (self.opengraph.name, self.title) for part in split_title(text or "")
        ]

    @cached_property
    def heading(self) -> Heading | None:
        names = {product.name for product in (*self.json_ld, *self.microdata) if product.name}
        known = [*self.titles, *(names if len(names) <= 2 else ())]
        return find_heading(self.page.root, self.page.get_elements("h1"), known)

    @cached_property
    def state_prices(self) -> set[str]:
        name = find_product_name(self)
        return list_state_prices(self.page.scripts, name) if name else set()

    @property
    def anchor(self) -> Element:
        """Where reading starts: the product's name or, failing that, the top of the content."""
        if self.heading:
            return self.heading.element
        places = (next(self.page.root.iter(tag), None) for tag in ("main", "body"))
        return next((place for place in places if place is not None), self.page.root)


def _announces_currency(before: str) -> bool:
    notes = vocabulary.pattern("prices_are_in").finditer(vocabulary.lower(before))
    return any(_CURRENCY_NAME.fullmatch(before, note.end()) for note in notes)


def find_product_name(sources: ProductSources) -> str | None:
    """Find the product's name, for a page whose JSON-LD and microdata give none."""
    heading = clean_markup_text(sources.heading.text) if sources.heading else None
    tagged = sources.opengraph.name
    if tagged and sources.opengraph.price and not (heading and heading in tagged):
        return _drop_shop_name(tagged, sources)
    return heading or _drop_shop_name(tagged or sources.title or None, sources)


def _drop_shop_name(title: str | None, sources: ProductSources) -> str | None:
    parts = _LAST_PART.fullmatch(title or "")
    if not parts:
        return title
    shop = split_words(f"{sources.opengraph.shop or ''} {site_of(sources.url)}")
    ending = split_words(parts[2])
    is_shop = " | " in parts[0] or ending <= shop or parts[2].replace(" ", "").lower() in shop
    return parts[1] if is_shop else title


def find_state_codes(scripts: Sequence[str], name: str) -> dict[str, str]:
    """Find codes in the page's scripts, in the object that carries the product's name."""
    codes: dict[str, str] = {}
    for text in _find_objects_naming(scripts, name):
        values: dict[str, set[str]] = {}
        for pair in _STATE_PAIR.finditer(text):
            field = next(name for name in _STATE_KEYS if pair[name])
            stated = pair["text"] or pair["digits"]
            if value := clean_gtin(stated) if field == "gtin" else clean_markup_text(stated):
                values.setdefault(field, set()).add(value)
        codes = {field: found.pop() for field, found in values.items() if len(found) == 1} | codes
    return codes


def list_state_prices(scripts: Sequence[str], name: str) -> set[str]:
    """List the prices that scripts give the product, as they are written."""
    objects = _find_objects_naming(scripts, name)
    return {text for state in objects for text in _PRICE_PAIR.findall(state)}


def choose_state_price(stated: set[str]) -> Decimal | None:
    """Return the only price. 1999 may be cents and 50.700 thousands, so neither is one."""
    amounts = set(map(machine_amount, stated))
    has_cents = any(re.search(r"\.\d\d?$", text) for text in stated)
    return amounts.pop() if len(amounts) == 1 and has_cents else None


def _find_objects_naming(scripts: Sequence[str], name: str) -> Iterator[str]:
    """Yield the text of each script object that has `name` as a value."""
    # Scripts escape quotes and accents in many ways, so only a plain stretch is looked for.
    plain = max(re.findall(r"[\w .,-]+", name, re.A), key=len, default="")
    if len(plain) < 6:
        return
    wanted = '"' * name.startswith(plain) + plain
    closings = ('"', '\\"') if name.endswith(plain) else ("",)
    for text in scripts:
        at = text.find(wanted)
        while at >= 0 and not text.startswith(closings, at + len(wanted)):
            at = text.find(wanted, at + 1)
        if at >= 0:
            yield _cut_enclosing_object(text, at)


def _cut_enclosing_object(text: str, at: int) -> str:
    start, depth = max(at - MAX_STATE_REACH, 0), 0
    for brace in reversed(list(re.finditer(r"[{}]", text[start:at]))):
        depth += 1 if brace[0] == "}" else -1
        if depth < 0:
            start += brace.start()
            break
    end, depth = at + 2 * MAX_STATE_REACH, 0
    for brace in re.finditer(r"[{}]", text[at:end]):
        depth += 1 if brace[0] == "{" else -1
        if depth < 0:
            end = at + brace.end()
            break
    return text[start:end]
