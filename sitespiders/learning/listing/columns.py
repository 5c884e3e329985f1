"""Where each field stands in a list's rows, and the rules that find it there."""

import re
from collections.abc import Hashable, Sequence
from decimal import Decimal
from functools import cached_property
from math import inf

from sitespiders.extraction.rules.field_values import FieldReader
from sitespiders.extraction.rules.scopes import as_text
from sitespiders.items import Offer
from sitespiders.learning.listing.hints import Hints, folded
from sitespiders.learning.listing.induction import OWN_TEXT, Goal, Rule, Spot, induce
from sitespiders.learning.listing.links import image_at, row_images, row_links
from sitespiders.learning.listing.names import row_names
from sitespiders.learning.listing.price_candidates import PriceCandidate
from sitespiders.learning.listing.price_rules import price_goal, price_rules
from sitespiders.learning.listing.prices import Prices, row_prices
from sitespiders.learning.listing.selectors import Chain, Index
from sitespiders.learning.listing.stock import row_stock
from sitespiders.page.class_names import is_named
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, find_common_ancestor, iter_lineage
from sitespiders.page.shown_text import get_first_own_text, get_own_pieces

LEARNT_FIELDS = ("name", "url", "price", "regular_price", "image", "availability")


class Columns:
    def __init__(self, page: Page, rows: Sequence[Element], hints: Hints) -> None:
        self.page, self.rows, self.hints = page, rows, hints
        self._rules: dict[str, list[Rule]] = {}
        self.names = row_names(page, rows, hints)
        self.links = row_links(page, rows, self.names)

    @cached_property
    def index(self) -> Index:
        return Index(self.rows)

    @cached_property
    def name_texts(self) -> list[str]:
        return [text_at(*spots[0]) or "" if spots else "" for spots in self.names]

    @cached_property
    def earlier(self) -> list[Offer | None]:
        """Each row's offer among the known ones, by its link or else by its name."""
        urls = [self.page.get_link(*spots[0]) if spots else None for spots in self.links]
        return list(map(self.hints.recognise, self.name_texts, urls))

    @cached_property
    def prices(self) -> list[Prices]:
        known = [offer.price if offer else None for offer in self.earlier]
        return row_prices(self.page, self.rows, known, self._taught())

    def _taught(self) -> list[tuple[Decimal | None, Decimal | None]]:
        """The example's prices, at the one row that it describes best."""
        example = self.hints.example
        wanted = folded(example.name or "")

        def fit(number: int) -> tuple[bool, ...]:
            name, row = folded(self.name_texts[number]), self.rows[number]
            shows_price = any(tag.amount == example.price for tag in self.page.get_price_tags(row))
            return wanted in name, shows_price, wanted == name

        best = max(range(len(self.rows)), key=fit)
        prices = example.price, example.regular_price
        return [prices if number == best else (None, None) for number in range(len(self.rows))]

    def parts(self) -> list[list[Element]]:
        """The elements that each row must hold."""
        prices = [self._price_spots(each.current[:1] + each.former[:1]) for each in self.prices]
        columns = (self.names, self.links, row_images(self.rows))
        firsts = ([spots[:1] for spots in column] for column in columns)
        return [
            [spot.element for spots in row for spot in spots]
            for row in zip(*firsts, prices, strict=True)
        ]

    def cores(self) -> list[Element]:
        """The smallest element of each row that holds its name, its link and its price."""
        prices = [[each.tag.element for each in row.current[:1]] for row in self.prices]
        return [
            find_common_ancestor([*(spot.element for spot in name[:1] + link[:1]), *price] or [row])
            for row, name, link, price in zip(
                self.rows, self.names, self.links, prices, strict=True
            )
        ]

    def rules(self, field: str) -> list[Rule]:
        if field not in self._rules:
            goal = self._goal(field)
            is_price = field == "price"
            self._rules[field] = (
                price_rules(self.index, goal, self.prices) if is_price else induce(self.index, goal)
            )
        return self._rules[field]

    def _goal(self, field: str) -> Goal:
        if field == "name":
            return Goal(self.names, text_at, bias=_name_bias)
        if field == "url":
            return Goal(self.links, self.page.get_link)
        if field == "image":
            return Goal(row_images(self.rows), image_at, wrong=0.5, unwanted=0.1)
        if field == "availability":
            stock = row_stock(self.rows, self.name_texts)
            return Goal(stock, self._stock_at, wrong=2, unwanted=1, surcharge=self._stock_surcharge)
        if field == "price":
            spots = [self._price_spots(each.current) for each in self.prices]
            return price_goal(self.index, spots, self._amount_at)
        return self._old_price_goal()

    def _old_price_goal(self) -> Goal:
        spots = [self._price_spots(each.former) for each in self.prices]
        # An old price that is not above the price is dropped when a page is read.
        harmless = [{each.tag.amount for each in row.current} for row in self.prices]
        alone = [each.tag.element for row in self.prices if not row.former for each in row.current]
        return Goal(
            spots, self._amount_at, wrong=2, unwanted=1, harmless=harmless, also_right=alone
        )

    def _price_spots(self, candidates: list[PriceCandidate]) -> list[Spot]:
        """An element that holds a second sum may read as that one; its own text doesn't."""
        spots = []
        for each in candidates:
            is_loose = len(each.tag.element) and len(each.tag.list_parts()) == 1
            attributes = (OWN_TEXT,) if is_loose else (None, OWN_TEXT)
            options = (Spot(each.tag.element, attribute) for attribute in attributes)
            spots += [spot for spot in options if self._amount_at(*spot) == each.tag.amount][:1]
        return spots

    def _amount_at(self, element: Element, attribute: str | None) -> Decimal | None:
        if attribute == OWN_TEXT:
            runs = (run for run, _ in get_own_pieces(element))
            return next(filter(None, map(FieldReader(self.page).read_amount, runs)), None)
        return FieldReader(self.page).read_amount(element)

    def _stock_surcharge(self, chain: Chain) -> float:
        """A rule that also finds names would one day read "Sold Out Tour" as the stock."""
        finds_names = self._name_holders.intersection(self.index.select(chain))
        return inf if finds_names or self.index.is_vague(chain) else 0

    @cached_property
    def _name_holders(self) -> set[Element]:
        return {
            each for spots in self.names for spot in spots for each in iter_lineage(spot.element)
        }

    def _stock_at(self, element: Element, attribute: str | None) -> Hashable | None:
        state: str | None = FieldReader(self.page).get_reader("availability")(element)
        return state


def text_at(element: Element, attribute: str | None) -> str | None:
    if attribute == OWN_TEXT:
        return get_first_own_text(element) or None
    return as_text(element.get(attribute, "") if attribute else element) or None


def _name_bias(element: Element) -> float:
    return 0.0 if re.fullmatch(r"h\d", element.tag) or is_named(element, "name") else 0.3
