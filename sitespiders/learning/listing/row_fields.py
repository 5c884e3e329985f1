"""Finds where each field stands in a list's rows, and the rules that read it there."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from itertools import islice
from math import inf

from sitespiders.description.selectors import compile_css
from sitespiders.extraction.rules.field_values import FieldReader
from sitespiders.items import Offer
from sitespiders.learning.listing.css_selectors import Chain, SelectorIndex
from sitespiders.learning.listing.hints import Hints, compact_text
from sitespiders.learning.listing.induction import (
    OWN_TEXT,
    FieldGoal,
    Location,
    Penalties,
    RawRule,
    Reader,
    induce_field_rules,
)
from sitespiders.learning.listing.row_brands import find_brand_filter, find_brands
from sitespiders.learning.listing.row_links import find_images, find_links, read_image
from sitespiders.learning.listing.row_names import find_names, read_text
from sitespiders.learning.listing.row_prices import RowPrices, RowTag, find_prices
from sitespiders.learning.listing.row_stock import (
    find_stock_class_holder,
    find_stock_notices,
    write_stock_class_rules,
)
from sitespiders.page.class_names import is_named, names_say
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, find_common_ancestor, get_classes, iter_lineage
from sitespiders.page.price_tags import MAX_LABEL_LENGTH, MAX_TAG_LENGTH
from sitespiders.page.shown_text import get_own_pieces, get_short_text

LEARNT_FIELDS = ("name", "brand", "url", "price", "regular_price", "image", "availability")

PENALTIES = {
    "price": Penalties(wrong=3, unwanted=1.5),
    # Where no rule agrees with every row's reading, some rows were probably misread.
    "price, on a second try": Penalties(wrong=0.5, unwanted=1.5),
    "the box around the price": Penalties(wrong=0, unwanted=0),
    "regular_price": Penalties(wrong=2, unwanted=1),
    "brand": Penalties(wrong=2, unwanted=1),
    "availability": Penalties(wrong=2, unwanted=1),
    "image": Penalties(wrong=0.5, unwanted=0.1),
}
# Added to the cost of a selector.
SELECTOR_COSTS = {
    "a name that is neither a heading nor named as one": 0.3,
    "a price that is not named as one": 1.2,
    # The box still reads rightly on the day that it gains a struck price.
    "a price in place of the box around it": 0.7,
    # A bare `span` would find the first old price or badge that a row gains.
    "a vague selector for the price": 2.0,
    "a price's class that an old price would share": 2.0,
}
MAX_LEVELS_TO_PRICE_BOX = 3


class RowFields:
    """The fields of one list's rows. Each attribute has one entry for each row."""

    def __init__(self, page: Page, rows: Sequence[Element], hints: Hints) -> None:
        self.page, self.rows, self.hints = page, rows, hints
        self.names = find_names(page, rows, hints)
        self.images = find_images(rows)
        self.links = find_links(page, rows, self.names, self.images)
        self._reader = FieldReader(page)
        self._rules: dict[str, list[RawRule]] = {}

    @cached_property
    def index(self) -> SelectorIndex:
        return SelectorIndex(self.rows)

    @cached_property
    def name_texts(self) -> list[str]:
        return [read_text(*own[0]) or "" if own else "" for own in self.names]

    @cached_property
    def known_offers(self) -> list[Offer | None]:
        urls = [self.page.get_link(*own[0]) if own else None for own in self.links]
        return list(map(self.hints.find_known_offer, self.name_texts, urls))

    @cached_property
    def prices(self) -> list[RowPrices]:
        known = [offer.price if offer else None for offer in self.known_offers]
        example_row = max(range(len(self.rows)), key=self._compare_with_example)
        return find_prices(self.page, self.rows, known, self.hints.example, example_row)

    @cached_property
    def brands(self) -> list[list[Location]]:
        return find_brands(self.page, self.rows, self.names)

    @cached_property
    def stock_class_holders(self) -> list[Element | None]:
        return list(map(find_stock_class_holder, self.rows, self.list_cores()))

    def list_parts(self) -> list[list[Element]]:
        """Return the elements that each row must hold."""
        columns = zip(self.names, self.links, self.images, self.brands, strict=True)
        parts = [[own[0].element for own in row if own] for row in columns]
        for own, prices, holder in zip(parts, self.prices, self.stock_class_holders, strict=True):
            tags = prices.current[:1] + prices.former[:1]
            own += (location.element for location in self._locate_prices(tags))
            own += [] if holder is None else [holder]
        return parts

    def list_cores(self) -> list[Element]:
        """Return the smallest element of each row that holds its name, its link and its price."""
        cores = []
        for row, names, links, prices in zip(
            self.rows, self.names, self.links, self.prices, strict=True
        ):
            parts = [location.element for location in names[:1] + links[:1]]
            parts += (price.tag.element for price in prices.current[:1])
            cores.append(find_common_ancestor(parts or [row]))
        return cores

    def learn_rules(self, field: str) -> list[RawRule]:
        """Return the alternatives for one of LEARNT_FIELDS; none if the rows don't show it."""
        if field not in self._rules:
            learners = {
                "name": self._learn_name,
                "brand": self._learn_brand,
                "url": self._learn_url,
                "price": self._learn_price,
                "regular_price": self._learn_regular_price,
                "image": self._learn_image,
                "availability": self._learn_availability,
            }
            self._rules[field] = learners[field]()
        return self._rules[field]

    def _learn_name(self) -> list[RawRule]:
        goal = FieldGoal(self.names, read_text, element_cost=_cost_name_element)
        return induce_field_rules(self.index, goal)

    def _learn_brand(self) -> list[RawRule]:
        # A selector with an attribute may name the row itself: it finds nothing else there.
        is_text = any(own[0].attribute is None for own in self.brands if own)
        goal = FieldGoal(self.brands, read_text, PENALTIES["brand"])
        if is_text:
            goal = replace(goal, chain_cost=self._forbid_loose_chain)
        filters = find_brand_filter([read_text(*own[0]) or "" for own in self.brands if own])
        rules = induce_field_rules(self.index, goal)
        return [rule | {"filter": filters} for rule in rules] if filters else rules

    def _learn_url(self) -> list[RawRule]:
        return induce_field_rules(self.index, FieldGoal(self.links, self.page.get_link))

    def _learn_image(self) -> list[RawRule]:
        goal = FieldGoal(self.images, read_image, PENALTIES["image"])
        return induce_field_rules(self.index, goal)

    def _learn_price(self) -> list[RawRule]:
        vague_cost = SELECTOR_COSTS["a vague selector for the price"]
        goal = FieldGoal(
            [self._locate_prices(row.current) for row in self.prices],
            self._read_amount,
            PENALTIES["price"],
            may_wrap=_is_price_box,
            element_cost=_cost_price_element,
            chain_cost=lambda chain: vague_cost * self.index.is_vague(chain),
        )
        return _induce_price_rules(self.index, goal, self.prices)

    def _learn_regular_price(self) -> list[RawRule]:
        unreduced = (row for row in self.prices if not row.former)
        goal = FieldGoal(
            [self._locate_prices(row.former) for row in self.prices],
            self._read_amount,
            PENALTIES["regular_price"],
            # An old price that is not above the price is dropped when a page is read.
            harmless=[{price.amount for price in row.current} for row in self.prices],
            also_right=[price.tag.element for row in unreduced for price in row.current],
        )
        return induce_field_rules(self.index, goal)

    def _learn_availability(self) -> list[RawRule]:
        notices = find_stock_notices(self.rows, self.name_texts)
        goal = FieldGoal(
            [[] if notice is None else [Location(notice)] for notice in notices],
            lambda element, _: self._reader.read_availability(element),
            PENALTIES["availability"],
            chain_cost=self._forbid_loose_chain,
        )
        by_class = write_stock_class_rules(self.rows, self.stock_class_holders)
        # A row that is in stock by its class may still say "pre-order".
        return [*by_class[:1], *induce_field_rules(self.index, goal), *by_class[1:]]

    def _compare_with_example(self, number: int) -> tuple[bool, ...]:
        example = self.hints.example
        wanted, name = compact_text(example.name), compact_text(self.name_texts[number])
        tags = self.page.get_price_tags(self.rows[number])
        return wanted in name, any(tag.amount == example.price for tag in tags), wanted == name

    def _locate_prices(self, prices: list[RowTag]) -> list[Location]:
        """Use an element's own text where its whole text would read as another amount."""
        locations = []
        for price in prices:
            element = price.tag.element
            is_loose = len(element) and len(price.tag.list_parts()) == 1
            for attribute in (OWN_TEXT,) if is_loose else (None, OWN_TEXT):
                if self._read_amount(element, attribute) == price.amount:
                    locations.append(Location(element, attribute))
                    break
        return locations

    def _read_amount(self, element: Element, attribute: str | None) -> Decimal | None:
        if attribute == OWN_TEXT:
            runs = (run for run, _ in get_own_pieces(element))
            return next(filter(None, map(self._reader.read_amount, runs)), None)
        return self._reader.read_amount(element)

    def _forbid_loose_chain(self, chain: Chain) -> float:
        """Forbid a selector that could find a name: "Sold Out Tour" would read as the stock."""
        finds_names = not self._name_holders.isdisjoint(self.index.select(chain))
        return inf if finds_names or self.index.is_vague(chain) else 0

    @cached_property
    def _name_holders(self) -> set[Element]:
        return {box for own in self.names for name, _ in own for box in iter_lineage(name)}


def _cost_name_element(element: Element) -> float:
    is_marked = re.fullmatch(r"h\d", element.tag) or is_named(element, "name")
    return 0 if is_marked else SELECTOR_COSTS["a name that is neither a heading nor named as one"]


# Rules for the price that also hold in the kinds of row that the page doesn't show


def _induce_price_rules(
    index: SelectorIndex, goal: FieldGoal, prices: Sequence[RowPrices]
) -> list[RawRule]:
    reduced = {bool(row.former) for row in prices if row.current}
    is_none_reduced = reduced == {False}
    inner = _induce_inner_rule(index, goal) if is_none_reduced else []
    lenient = replace(goal, penalties=PENALTIES["price, on a second try"])
    rules = inner or induce_field_rules(index, goal) or induce_field_rules(index, lenient)
    if len(rules) != 1 or len(reduced) > 1:
        return rules
    css = rules[0]["css"]
    if css.endswith(OWN_TEXT) and is_none_reduced:
        # A loose price gets an element of its own when it is reduced.
        whole = {"css": css.removesuffix(OWN_TEXT)}
        return [*rules, whole] if _reads_every_row(whole, index, goal) else rules
    if inner or names_say(css, "sale_or_regular"):
        return rules + [rule for rule in _induce_box_rule(index, goal) if rule not in rules]
    return rules


def _induce_inner_rule(index: SelectorIndex, goal: FieldGoal) -> list[RawRule]:
    """Name a price that stands right in its box, which may gain an old one that CSS strikes."""
    elements = {own[0].element for own in goal.locations if own}
    for element in elements:
        are_named = [is_named(box, "price") for box in islice(iter_lineage(element), 3)]
        if are_named != [True, True, False] or is_named(element, "sale_or_regular"):
            return []
    # The old price is likely to share a plain "price" class, but not a second one.
    has_second_class = all(
        sum(names_say(name, "price") for name in get_classes(element)) > 1 for element in elements
    )
    shared_cost = SELECTOR_COSTS["a price's class that an old price would share"] * has_second_class
    narrow = replace(
        goal,
        element_cost=lambda element: 0 if element in elements else inf,
        chain_cost=lambda chain: shared_cost * str(chain).endswith(".price"),
    )
    rules = induce_field_rules(index, narrow)
    return rules if len(rules) == 1 and names_say(rules[0]["css"], "price") else []


def _induce_box_rule(index: SelectorIndex, goal: FieldGoal) -> list[RawRule]:
    """Name the box around the price. Where all rows or none are on sale, it serves the others."""
    boxes = [_find_price_box(own[0], goal.read) if own else [] for own in goal.locations]
    if list(map(bool, boxes)) != list(map(bool, goal.locations)):
        return []
    box_goal = replace(goal, locations=boxes, penalties=PENALTIES["the box around the price"])
    are_cells = all(box.element.tag == "td" for own in boxes for box in own)
    return [
        rule
        for rule in induce_field_rules(index, box_goal)[:1]
        if (are_cells or names_say(rule["css"], "price")) and _reads_every_row(rule, index, goal)
    ]


def _reads_every_row(rule: RawRule, index: SelectorIndex, goal: FieldGoal) -> bool:
    """Tell whether the rule gives each row its price, and nothing where there is none."""
    select = compile_css(rule["css"])
    return all(
        next(filter(None, (goal.read(match, None) for match in select(row))), None)
        == (goal.read(*own[0]) if own else None)
        for row, own in zip(index.scopes, goal.locations, strict=True)
    )


def _find_price_box(price: Location, read: Reader) -> list[Location]:
    around = islice(price.element.iterancestors(), MAX_LEVELS_TO_PRICE_BOX)
    boxes = (box for box in around if _is_price_box(box) or _is_short_cell(box))
    return [Location(box) for box in boxes if read(box, None) == read(*price)][:1]


def _is_price_box(element: Element) -> bool:
    return is_named(element, "price") and get_short_text(element, MAX_TAG_LENGTH) is not None


def _is_short_cell(element: Element) -> bool:
    return element.tag == "td" and get_short_text(element, MAX_LABEL_LENGTH) is not None


def _cost_price_element(element: Element) -> float:
    if not is_named(element, "price"):
        return SELECTOR_COSTS["a price that is not named as one"]
    parent = element.getparent()
    if parent is not None and is_named(parent, "price") and not is_named(element, "price_to_pay"):
        return SELECTOR_COSTS["a price in place of the box around it"]
    return 0
