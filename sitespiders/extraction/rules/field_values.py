"""Turns what a rule found into the value of one of an offer's fields."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import chain, islice, takewhile
from math import inf
from typing import Any, NamedTuple

from lxml import etree

from sitespiders import vocabulary
from sitespiders.extraction.availability import parse_availability, parse_condition
from sitespiders.extraction.codes import clean_gtin
from sitespiders.extraction.rules import scopes
from sitespiders.extraction.rules.evaluation import PLAIN_VIEW, View
from sitespiders.extraction.rules.scopes import Figure, Markup, as_text
from sitespiders.page.buttons import is_disabled, says_buy
from sitespiders.page.class_names import get_names, one_name_says
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, find_common_ancestor, iter_lineage
from sitespiders.page.price_tags import (
    MAX_BOXES,
    MAX_REDUCTION,
    PAYABLE_ROLES,
    find_named_role,
    is_shown_struck,
)
from sitespiders.page.shown_text import get_spaced_text, get_text, iter_pieces, join_pieces
from sitespiders.page.visibility import SIDE_PARTS, is_hidden
from sitespiders.prices.parsing import Price, machine_amount, read_price
from sitespiders.prices.price_units import MAX_DISTANCE, parse_price_unit, unit_after
from sitespiders.prices.roles import Role

_FIGURE = re.compile(r"([^\d.,]*)(\d+\.\d+)(\D*)")
_SCRIPT_ESCAPE = re.compile(r"\\/|\\u00(2[fF6]|3[dDfF])")
_HAS_LINKED_PICTURE = etree.XPath("boolean(descendant-or-self::a[@href]//img)")
_TEXT_TAGS = frozenset({"span", "small", "sub", "sup", "em", "i", "b", "abbr", "p", "div"})
_OTHER_AMOUNT = re.compile(r"\d[.,]\d|\d\W*$(?<!m2)|[$£€] ?\d|\d ?[$£€]")
MAX_ROW_TEXT = 5_000
_LEVELS_TO_CARD = 3
_NOT_IN_STOCK = ("out_of_stock", "discontinued", "pre_order", "back_order")
_MONEY_FIELDS = ("price", "regular_price", "shipping")


class _Match(NamedTuple):
    """One of several things that a selector found."""

    found: Any
    # The element that it is or stands in, and those around that which hold not all the matches.
    boxes: list[Element]


class FieldReader:
    """Reads the values of one page. Each `read_` method gives None for what is not of its kind."""

    def __init__(self, page: Page) -> None:
        self.page = page
        # What the ROWS rules have matched so far.
        self.rows: list[Any] = []

    def get_reader(self, field: str) -> Callable[[Any], Any]:
        readers: dict[str, Callable[[Any], Any]] = {
            "name": self.read_name,
            "price": self.read_price,
            "regular_price": self.read_price,
            "shipping": self.read_shipping,
            "currency": self.read_currency,
            "url": self.read_link,
            "affiliate_url": self.read_link,
            "image": self.read_image,
            "availability": self.read_availability,
            "condition": lambda found: parse_condition(as_text(found)) or self.read_text(found),
            "price_per": self.read_price_unit,
            "gtin": lambda found: clean_gtin(as_text(found)),
        }
        return readers.get(field, self.read_text)

    def get_view(self, field: str) -> View:
        """Return how a field's rules see the page. Money and stock follow what a shopper sees."""
        if field == "price":
            return View(self._get_money_text, self._order_prices, self._restore_unit)
        if field in _MONEY_FIELDS:
            return View(self._get_money_text, self._order_shown_first)
        return View(as_text, self._order_shown_first) if field == "availability" else PLAIN_VIEW

    def read_text(self, found: Any) -> str | None:
        return as_text(found) or None

    def read_name(self, found: Any) -> str | None:
        """Read a name. One that ends in "…" is completed from its link's or picture's caption."""
        text = as_text(found)
        if not (text.endswith(("…", "...")) and etree.iselement(found)):
            return text or None
        stump = text.rstrip(".… ")
        own = (*found.iter("*"), *found.iterancestors("a"))
        links = {part.get("href") for part in own} - {None}
        boxes = islice(found.iterancestors(), _LEVELS_TO_CARD)
        alike = (a for box in boxes for a in box.iter("a") if a.get("href") in links)
        parts = chain(own, (part for anchor in alike for part in anchor.iter("*")))
        captions = (get_text(part.get(name, "")) for part in parts for name in ("title", "alt"))
        longer = (c for c in captions if len(c.rstrip(".… ")) > len(stump) and c.startswith(stump))
        return next(longer, text) if stump else text

    def read_price(self, found: Any) -> Price | None:
        """Read a price, with the unit that stands in it or right after it."""
        if isinstance(found, Price):
            return found
        price = self._read_price_alone(found)
        if price and self.is_struck(found):
            price = replace(price, role=Role.FORMER)
        if price and not price.per and (unit := _find_unit_after(found)):
            return replace(price, per=unit)
        return price

    def _read_price_alone(self, found: Any) -> Price | None:
        page = self.page
        if isinstance(found, Markup) and "<" in found:
            found = scopes.as_tree(found)
        if etree.iselement(found):
            if found.tag != "meta":
                return page.tag_finder.read_element(found)
            found = machine_amount(found.get("content"))
        if isinstance(found, Figure) and (plain := _FIGURE.fullmatch(found)):
            signed = read_price(f"{plain[1]}1{plain[3]}", page.locale, page.currency)
            amount = machine_amount(plain[2])
            return Price(amount, signed.currency) if amount and signed else None
        if isinstance(found, str):
            return read_price(as_text(found), page.locale, page.currency)
        amount = machine_amount(found) if type(found) in (int, float, Decimal) else None
        return Price(amount, page.currency) if amount else None

    def _restore_unit(self, found: Any, filtered: Any) -> Any:
        """Put back the "/kg" of a price that a filter cut down to its number."""
        if not (isinstance(filtered, str) and (isinstance(found, str) or etree.iselement(found))):
            return filtered
        whole = self.read_price(found)
        if not (whole and whole.per) or (left := self.read_price(filtered)) is None:
            return filtered
        return replace(left, per=whole.per) if left.amount == whole.amount else filtered

    def read_price_unit(self, found: Any) -> str | None:
        """Read the unit that the price is for. A unit price, such as "£6.00/kg", gives none."""
        text = as_text(found)
        price = read_price(text, self.page.locale)
        return None if price and price.currency else parse_price_unit(text)

    def read_amount(self, found: Any) -> Decimal | None:
        price = self.read_price(found)
        return price.amount if price else None

    def read_shipping(self, found: Any) -> Decimal | None:
        text = self._get_shown_text(found)
        digits = re.findall(r"\d", text)
        # With an amount it is "free from 50", which settles nothing.
        if vocabulary.mentions(text, "free"):
            return None if digits else Decimal(0)
        if digits and not any(map(int, digits)):
            return Decimal(0)
        return self.read_amount(found)

    def read_currency(self, found: Any) -> str | None:
        text = as_text(found)
        if re.fullmatch("[A-Za-z]{3}", text) and text.isupper():
            return text
        price = read_price(f"1 {text}", self.page.locale, self.page.currency) if text else None
        return price.currency if price else None

    def read_availability(self, found: Any) -> str | None:
        return parse_availability(self._get_shown_text(found))

    def read_buy_button(self, row: Any) -> str | None:
        """Give `InStock` if a row has a buy button that works, and says nothing against it."""
        if not etree.iselement(row):
            return None
        buttons = filter(says_buy, row.iter("button", "input", "a"))
        has_working = any(
            not any(is_disabled(box) or is_hidden(box, self.page.styles) for box in boxes)
            for boxes in (iter_lineage(button, row) for button in buttons)
        )
        if not has_working:
            return None
        said = get_spaced_text(row, MAX_ROW_TEXT)
        return None if vocabulary.mentions(said, *_NOT_IN_STOCK) else "InStock"

    def read_link(self, found: Any) -> str | None:
        return self.page.resolve_url(find_link(found, "href"))

    def read_image(self, found: Any) -> str | None:
        return self.page.resolve_url(find_link(found, "src"))

    def is_struck(self, found: Any) -> bool:
        """Tell whether `found` is an element that is struck through."""
        return etree.iselement(found) and is_shown_struck([found], self.page.styles)

    def _get_shown_text(self, found: Any) -> str:
        """Return the text without hidden or struck parts, unless it has no others."""
        if etree.iselement(found) and len(found):
            return get_text(found, self.page.tag_finder.is_hidden_or_struck) or as_text(found)
        return as_text(found)

    def _get_money_text(self, found: Any) -> str:
        """As `_get_shown_text`, with superscript cents joined on."""
        if etree.iselement(found) and len(found):
            pieces = iter_pieces(found, self.page.tag_finder.is_hidden_or_struck)
            return join_pieces(pieces)[0] or as_text(found)
        return as_text(found)

    def _order_shown_first(self, found: list[Any]) -> Iterator[Any]:
        return _postpone(_locate(found), self._is_hidden)

    def _order_prices(self, found: list[Any]) -> Iterator[Any]:
        """Put the shown prices first, then the hidden ones, then the struck and the old ones."""
        matches = _locate(found)
        return _postpone(
            matches,
            lambda match: 2 if self._is_old_price(match, matches) else self._is_hidden(match),
        )

    def _is_hidden(self, match: _Match) -> bool:
        # What is written for machines is often hidden, and none the less meant.
        is_data = getattr(match.found, "is_attribute", False) or any(
            "content" in box.attrib for box in match.boxes[:1]
        )
        return not is_data and any(is_hidden(box, self.page.styles) for box in match.boxes)

    def _is_old_price(self, match: _Match, matches: list[_Match]) -> bool:
        """Tell whether it is struck, or is named as an old price and stands beside a lower one."""
        if is_shown_struck(match.boxes, self.page.styles):
            return True
        if find_named_role(match.boxes) is not Role.FORMER:
            return False
        # "Regular price" is also what themes call the only price, so it takes a second one.
        parent = match.boxes[:MAX_BOXES][-1].getparent()
        amount = self.read_amount(match.found) or 0
        return any(
            amount / MAX_REDUCTION < (self.read_amount(other.found) or amount) < amount
            and find_named_role(other.boxes) in PAYABLE_ROLES
            and not self._is_hidden(other)
            for other in matches
            if 0 < len(other.boxes) <= MAX_BOXES
            and other.boxes[-1].getparent() is parent
            and not _is_of_another_product(other)
        )


def _find_unit_after(found: Any) -> str | None:
    """Find the unit in `<b>£12</b>/kg`, or in an element that follows and holds no other price."""
    if etree.iselement(found):
        following, tail = found.getnext(), found.tail
    elif (parent := getattr(found, "getparent", lambda: None)()) is None:
        return None
    elif found.is_text and len(parent):
        following, tail = parent[0], None
    else:
        following, tail = parent.getnext(), None if found.is_tail else parent.tail
    if tail and not tail.isspace():
        text = tail + (following.text or "" if following is not None else "")
    elif following is not None and following.tag in _TEXT_TAGS:
        text = "".join(following.itertext())
    else:
        return None
    text = text.strip()[:MAX_DISTANCE]
    # "Per kg £6.00" is another price with its own label.
    is_possible = text.startswith("/") or (" " in text and not _OTHER_AMOUNT.search(text))
    return unit_after(text) if is_possible else None


def find_link(found: Any, attribute: str) -> str:
    """Return the address in an element's `attribute`, or in text, which may come from a script."""
    if etree.iselement(found):
        holder = found if attribute in found.attrib else found.find(f".//*[@{attribute}]")
        found = found if holder is None else holder.get(attribute)
    link = found.strip() if type(found) is str else as_text(found)
    if "\\" not in link:
        return link
    return _SCRIPT_ESCAPE.sub(lambda code: chr(int(code[1], 16)) if code[1] else "/", link)


def _locate(found: list[Any]) -> list[_Match]:
    """Pair what a selector found with the elements that set each match apart from the others."""
    holders = list(map(get_holder, found))
    if any(holder is None for holder in holders):
        return [_Match(value, []) for value in found]
    shared = find_common_ancestor(holders)
    return [
        _Match(value, list(takewhile(lambda box: box is not shared, iter_lineage(holder))))
        for value, holder in zip(found, holders, strict=True)
    ]


def get_holder(found: Any) -> Element | None:
    if etree.iselement(found):
        return found
    parent = found.getparent() if hasattr(found, "getparent") else None
    return parent.getparent() if parent is not None and found.is_tail else parent


def _postpone(matches: list[_Match], rank: Callable[[_Match], int]) -> Iterator[Any]:
    """Yield the matches of rank 0 in page order, then the others by their rank."""
    postponed: list[tuple[float, Any]] = []
    for match in matches:
        # A hidden price of the page's own product is still better than a neighbour's.
        if postponed and _is_of_another_product(match):
            postponed.append((inf, match.found))
        elif own_rank := rank(match):
            postponed.append((own_rank, match.found))
        else:
            yield match.found
    for _, found in sorted(postponed, key=lambda ranked: ranked[0]):
        yield found


def _is_of_another_product(match: _Match) -> bool:
    """Tell whether the match is in a row of suggestions, or in a tile with a linked picture."""
    boxes = takewhile(lambda box: box.find(".//h1") is None, match.boxes)
    return any(
        one_name_says(get_names(box), *SIDE_PARTS) or _HAS_LINKED_PICTURE(box) for box in boxes
    )
