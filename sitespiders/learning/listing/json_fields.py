"""Chooses which keys of a list's objects hold the name, the link and the prices."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from statistics import median
from typing import Any

from sitespiders.extraction.availability import parse_availability
from sitespiders.extraction.rules.field_values import FieldReader
from sitespiders.learning.confidence import BEFORE_TAX, DOUBT_WEIGHTS, Doubt
from sitespiders.learning.listing.hints import Hints, compact_text
from sitespiders.learning.listing.induction import RawRule
from sitespiders.learning.listing.product_lists import LENGTH_EXPONENT
from sitespiders.learning.listing.row_brands import may_be_brand
from sitespiders.learning.listing.row_names import is_brand_name
from sitespiders.page.class_names import compile_kinds, names_say, split_name
from sitespiders.page.document import Page
from sitespiders.prices.currencies import NO_DECIMALS, currency_code

# What each different text of a column adds to its score as the name.
NAME_WEIGHTS = {
    "holds the example or a known name": 3.0,
    "named as a name": 1.0,
    "named as a description": -0.3,
}
MIN_NAME_SCORE = 0.5
PRICE_WEIGHTS = {
    "holds amounts": 2.0,
    "filled in every row": 3.0,
    "holds the known or shown prices": 2.0,
    # That shows where the decimal mark goes; a whole number may be in cents.
    "has more than digits": 0.5,
    "named as the current price": 0.5,
    "named as a former price": -1.0,
    "each word of its path": -0.1,
}
FACTORS = {"a name, for each object around it": 0.95, "a list without links": 0.6}
# A sale price is no smaller a share of the old one.
MIN_SALE_RATIO = Decimal("0.05")
# Whole numbers from this size on may be cents.
MIN_MEDIAN_IN_CENTS = 300
CENT_PLACES = 2
MIN_SHARE_FILLED = 1 / 3
MIN_SLUG_LENGTH = 4
MAX_ROWS = 200
MAX_DEPTH = 5


def iter_leaves(value: Any, path: str = "", depth: int = MAX_DEPTH) -> Iterator[tuple[str, Any]]:
    """Yield an object's plain values with their JMESPath; of a list, the first item's."""
    if isinstance(value, dict):
        for key, inner in value.items() if depth else ():
            yield from iter_leaves(inner, add_key(path, key), depth - 1)
    elif isinstance(value, list):
        for first in value[:1] if depth else ():
            yield from iter_leaves(first, f"{path}[0]", depth - 1)
    elif value is not None and value != "":
        yield path, value


def add_key(path: str, key: str) -> str:
    is_plain = re.fullmatch(r"[A-Za-z_]\w*", key, re.ASCII)
    step = key if is_plain else json.dumps(key, ensure_ascii=False)
    return f"{path}.{step}" if path else step


def is_address(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"\S*[/?]\S*|\S+\.\w{3,4}", value))


@dataclass(frozen=True)
class _Column:
    """The values at one path, by the number of their row."""

    path: str
    values: dict[int, Any]
    reader: FieldReader

    @property
    def rule(self) -> RawRule:
        return {"json": self.path}

    @cached_property
    def texts(self) -> list[str]:
        return [value for value in self.values.values() if isinstance(value, str)]

    @cached_property
    def amounts(self) -> dict[int, Decimal]:
        amounts = zip(self.values, map(self.reader.read_amount, self.values.values()), strict=True)
        return {row: amount for row, amount in amounts if amount}

    @property
    def has_only_digits(self) -> bool:
        return all(str(value).isdecimal() for value in self.values.values())

    def is_named(self, *kinds: str) -> bool:
        return names_say(self.path, *kinds)

    def is_below(self, other: "_Column") -> bool:
        """Tell whether these amounts could be the other's after a reduction."""
        rows = self.amounts.keys() & other.amounts.keys()
        ratios = [self.amounts[row] / other.amounts[row] for row in rows]
        return bool(ratios) and MIN_SALE_RATIO < min(ratios) < 1 and max(ratios) <= 1


class JsonFields:
    """The fields of one list of objects."""

    def __init__(self, page: Page, hints: Hints, rows: Sequence[Any]) -> None:
        self.page, self.hints = page, hints
        self.row_count = min(len(rows), MAX_ROWS)
        values_at: dict[str, dict[int, Any]] = {}
        for number, row in enumerate(rows[:MAX_ROWS]):
            for path, value in iter_leaves(row):
                values_at.setdefault(path, {})[number] = value
        paths = sorted(values_at, key=lambda path: path.count(".") + path.count("["))
        self._columns = [_Column(path, values_at[path], FieldReader(page)) for path in paths]

    @cached_property
    def score(self) -> float:
        """How likely the list is to be the results; 0 if it holds no products."""
        if self._name is None or not self._prices:
            return 0
        rows = self._name.values.keys() & {row for price in self._prices for row in price.amounts}
        names = [str(self._name.values[row]) for row in rows]
        distinct, example = set(map(compact_text, names)), compact_text(self.hints.example.name)
        if len(distinct) <= 1 or not any(example in name for name in distinct):
            return 0
        score = len(set(names)) ** LENGTH_EXPONENT
        score *= 1 if self._link else FACTORS["a list without links"]
        return float(score * self.hints.rate_list(names, [set()] * len(names)))

    def learn_rules(self) -> tuple[dict[str, list[RawRule]], list[Doubt]]:
        scale, doubts = self._find_scale()
        rules = {
            "name": [self._name.rule] if self._name else [],
            "brand": self._find_brand_rule(),
            "url": [self._link.rule] if self._link else list(self._iter_slug_rules())[:1],
            "price": [column.rule | scale for column in self._prices],
            "regular_price": [column.rule | scale for column in self._find_former_price()],
            "currency": self._find_rule("currency_key", currency_code),
            "image": self._find_rule("picture", is_address),
            "availability": self._find_rule("stock_key", parse_availability),
        }
        is_before_tax = any(column.is_named("before_tax_key") for column in self._prices)
        return rules, [*doubts, BEFORE_TAX] if is_before_tax else doubts

    def _find_rule(self, kind: str, is_valid: Callable[[Any], Any]) -> list[RawRule]:
        """Find the first column that is named as `kind`, is often filled and has valid values."""
        for column in self._columns:
            is_filled = len(column.values) >= MIN_SHARE_FILLED * self.row_count
            if is_filled and column.is_named(kind) and all(map(is_valid, column.values.values())):
                return [column.rule]
        return []

    # The name, the brand and the link

    @cached_property
    def _name(self) -> _Column | None:
        return _find_best(self._columns, self._score_as_name, above=MIN_NAME_SCORE)

    def _score_as_name(self, column: _Column) -> float:
        texts = {text for text in column.texts if re.search(r"[^\W\d]{2}", text)}
        wanted = self.hints.known_names | {compact_text(self.hints.example.name)} - {""}
        is_named = column.is_named("name_key") and not column.is_named("not_the_name_key")
        evidence = {
            "holds the example or a known name": any(
                name in text for text in map(compact_text, texts) for name in wanted
            ),
            "named as a name": is_named,
            "named as a description": is_named and column.is_named("description_key"),
        }
        weight = sum(NAME_WEIGHTS[sign] * holds for sign, holds in evidence.items())
        nesting = FACTORS["a name, for each object around it"] ** column.path.count(".")
        return weight * len(texts) * nesting

    def _find_brand_rule(self) -> list[RawRule]:
        """Find a key such as `brand` or `brand.name`, but not `brand.logo`."""
        for column in self._columns:
            last_word = split_name(column.path).rpartition(" ")[2]
            is_named = is_brand_name(column.path) and names_say(last_word, "brand", "name_key")
            if is_named and sum(map(may_be_brand, column.texts)) > len(column.values) / 2:
                return [column.rule]
        return []

    @cached_property
    def _link(self) -> _Column | None:
        named = (column for column in self._columns if column.is_named("link_key"))
        links = (column for column in named if not column.is_named("picture"))
        return _find_best(links, lambda column: len(set(filter(is_address, column.texts))), above=1)

    def _iter_slug_rules(self) -> Iterator[RawRule]:
        """Yield rules that put around a row's slug what a known or a shown address has there."""
        shown = [] if self.page.is_json else self.page.root.xpath("//a/@href")
        addresses = [*(offer.url for offer in self.hints.known), *map(str, shown)]
        for column in (column for column in self._columns if column.is_named("slug_key")):
            slugs = set(map(str, column.values.values()))
            for address in addresses:
                parts = re.fullmatch(r"(.*[/=])([^/=?]+?)(/|\.html?)?", address)
                if parts and len(parts[2]) >= MIN_SLUG_LENGTH and parts[2] in slugs:
                    suffix = [{"suffix": parts[3]}] if parts[3] else []
                    yield column.rule | {"filter": [{"prefix": parts[1]}, *suffix]}

    # The prices

    @cached_property
    def _money(self) -> list[_Column]:
        """The columns that may be a price. One for a unit or before tax is a last resort."""
        found = [
            column for column in self._columns if _is_price_key(column.path) and column.amounts
        ]
        plain = [
            column for column in found if not column.is_named("unit_price_key", "before_tax_key")
        ]
        return plain or found

    @cached_property
    def _prices(self) -> list[_Column]:
        """The price's column, after that of a sale price which only some rows have."""
        example = self.hints.example.price
        with_example = [
            column for column in self._columns if example and example in column.amounts.values()
        ]
        best = _find_best(with_example or self._money, self._score_as_price, above=0)
        if best is None:
            return []
        for column in () if with_example else self._money:
            if column.is_named("current_price_key") and column.is_below(best):
                return [column, best]
        for column in self._money:
            if best.is_below(column) and column.amounts.keys() - best.amounts.keys():
                return [best, column]
        return [best]

    def _score_as_price(self, column: _Column) -> float:
        amounts, known = column.amounts.values(), self.hints.prices
        confirmed = len(known.intersection(amounts)) / (min(len(known), len(amounts)) or 1)
        evidence = {
            "holds amounts": 1,
            "filled in every row": len(amounts) / self.row_count,
            "holds the known or shown prices": confirmed,
            "has more than digits": not column.has_only_digits,
            "named as the current price": column.is_named("current_price_key"),
            "named as a former price": column.is_named("former_price_key"),
            "each word of its path": len(split_name(column.path).split()),
        }
        return sum(PRICE_WEIGHTS[sign] * strength for sign, strength in evidence.items())

    def _find_former_price(self) -> list[_Column]:
        if not self._prices:
            return []
        price, *fallback = self._prices
        named = [column for column in self._money if column.is_named("former_price_key")]
        return list(filter(price.is_below, named + fallback))[:1]

    def _find_scale(self) -> tuple[RawRule, list[Doubt]]:
        """Return the filter for prices in cents, or a doubt where only their size suggests it."""
        if not self._prices:
            return {}, []
        price = self._prices[-1]
        amounts = list(price.amounts.values())
        if not price.has_only_digits or self.hints.example.price in amounts:
            return {}, []
        stating = (column for column in self._columns if column.is_named("decimal_places_key"))
        places = next((str(value) for column in stating for value in column.values.values()), "")
        if places.isdecimal():
            return {"filter": [{"scale": -int(places)}]}, []
        shown = {self.hints.example.price, *self.hints.prices}
        in_units = (amount.scaleb(-CENT_PLACES) for amount in amounts)
        if price.is_named("cents_key") or not shown.isdisjoint(in_units):
            return {"filter": [{"scale": -CENT_PLACES}]}, []
        are_small = median(amounts) < MIN_MEDIAN_IN_CENTS
        if self.page.currency in NO_DECIMALS or are_small or shown.intersection(amounts):
            return {}, []
        sentence = f"Prices such as {amounts[0]} are whole numbers, perhaps of cents."
        return {}, [Doubt(sentence, DOUBT_WEIGHTS["prices may be in cents"])]


def _is_price_key(path: str) -> bool:
    other_words = compile_kinds("discount_price_key").sub("price", split_name(path))
    return names_say(path, "price", "money_key") and not names_say(other_words, "not_the_price_key")


def _find_best(
    columns: Iterable[_Column], score: Callable[[_Column], float], above: float
) -> _Column | None:
    best = max(columns, key=score, default=None)
    return best if best and score(best) > above else None
