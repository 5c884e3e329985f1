"""Which keys of a list's objects hold the name, the link and the prices."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from statistics import median
from typing import Any

from sitespiders.extraction.availability import parse_availability
from sitespiders.extraction.rules.field_values import FieldReader
from sitespiders.learning.listing.drafts import BEFORE_TAX, Doubt
from sitespiders.learning.listing.hints import Hints, folded
from sitespiders.learning.listing.induction import Rule
from sitespiders.learning.listing.json_lists import leaves
from sitespiders.page.class_names import names_say, split_name
from sitespiders.page.document import Page
from sitespiders.prices.currencies import NO_DECIMALS, currency_code

MAX_ROWS = 200
_NAME = re.compile(r"\b(name|title|label|headline|description|nom|nombre|nome|titel)$")
_NOT_NAME = re.compile(r"brand|categor|seller|vendor|type|image|colou?r|badge|shop|store")
_MONEY = re.compile(
    r"\b(amount|mrp|msrp|rrp|cents|pence|gross)$|\bpricing (now|was|current|sale|list)$"
)
_NOT_PRICE = re.compile(
    r"\b(per|sav\w+|discount(?! price)|percent\w*|ship\w*|delivery|install?ments?|month\w*|member"
    r"|club|id|count|quantity|max\w*|high\w*|currency|type|digits|precision|valid|date|rate"
    r"|minor unit|weight|fee|description)\b|(^|price )(tax|vat)( amount| value| cents)?$"
)
_UNTAXED = re.compile(r"\b(net|netto|(ex|excl|excluding|without|before) (tax|vat))\b")
# Taken only where there is no other.
_LAST_RESORT = re.compile(rf"\bunit\b|{_UNTAXED.pattern}")
_FORMER = re.compile(
    r"\b(old|was|before|previous|orig\w*|regular|list|compare|rrp|msrp|mrp|strike\w*|crossed|base)\b"
)
_CURRENT = re.compile(r"\b(sale|special|final|current|now|selling|discount\w*|actual|promo\w*)\b")
_IMAGE = re.compile(r"image|\bimg|thumb|picture|photo|media")
_IN_STOCK = re.compile(r"(availability( status)?|stock|available|stock status)$")
_LINK = re.compile(r"\b(url|link|href|uri|permalink|path)\b")
_SLUG = re.compile(r"\b(slug|handle|url key|id|sku)$")


@dataclass(frozen=True)
class _Column:
    path: str
    values: dict[int, Any]

    @cached_property
    def words(self) -> str:
        return split_name(self.path)

    @cached_property
    def texts(self) -> list[str]:
        return [value for value in self.values.values() if isinstance(value, str)]

    @property
    def rule(self) -> Rule:
        return {"json": self.path}


class Table:
    """One list of objects, read as columns."""

    def __init__(self, page: Page, hints: Hints, rows: Sequence[Any]) -> None:
        self.page, self.hints = page, hints
        rows = rows[:MAX_ROWS]
        self.size = len(rows)
        by_path: dict[str, dict[int, Any]] = {}
        for number, row in enumerate(rows):
            for leaf, value in leaves(row):
                by_path.setdefault(leaf, {})[number] = value
        columns = (_Column(leaf, values) for leaf, values in by_path.items())
        self.columns = sorted(columns, key=lambda each: len(re.findall(r"[.\[]", each.path)))

    @cached_property
    def name(self) -> _Column | None:
        wanted = self.hints.known_names | {folded(self.hints.example.name or "")} - {""}

        def merit(column: _Column) -> float:
            worded = {text for text in column.texts if re.search(r"[^\W\d]{2}", text)}
            hinted = any(name in folded(text) for text in worded for name in wanted)
            named = _NAME.search(column.words) and not _NOT_NAME.search(column.words)
            weight = 3 * hinted + bool(named) * (0.7 if "descr" in column.words else 1)
            return weight * len(worded) * 0.95 ** column.path.count(".")

        return _best(self.columns, merit, 0.5)

    def amounts(self, column: _Column) -> dict[int, Decimal]:
        read = {
            row: FieldReader(self.page).read_amount(value) for row, value in column.values.items()
        }
        return {row: amount for row, amount in read.items() if amount}

    @cached_property
    def money(self) -> list[_Column]:
        found = [
            each
            for each in self.columns
            if names_say(each.words, "price") or _MONEY.search(each.words)
            if not _NOT_PRICE.search(each.words) and self.amounts(each)
        ]
        return [each for each in found if not _LAST_RESORT.search(each.words)] or found

    @cached_property
    def prices(self) -> list[_Column]:
        """The price's column, after a sale price's that only some rows fill."""
        taught = [c for c in self.columns if self.hints.example.price in self.amounts(c).values()]
        best = _best(taught or self.money, self._price_merit, 0)
        if best is None:
            return []
        lower = (each for each in self.money if _CURRENT.search(each.words))
        if not taught and (sale := next((c for c in lower if self._is_below(c, best)), None)):
            return [sale, best]
        fuller = (each for each in self.money if self._is_below(best, each))
        rest = next((c for c in fuller if self.amounts(c).keys() - self.amounts(best).keys()), None)
        return [best, rest] if rest else [best]

    def _price_merit(self, column: _Column) -> float:
        amounts = self.amounts(column)
        known = self.hints.prices
        confirmed = len(known.intersection(amounts.values())) / (min(len(known), len(amounts)) or 1)
        # A formatted price shows where the decimal mark goes; a whole number may be in cents.
        is_plain = not _are_whole(column)
        return (
            3 * len(amounts) / self.size
            + 2 * confirmed
            + 0.5 * is_plain
            + 0.5 * bool(_CURRENT.search(column.words))
            - 1.0 * bool(_FORMER.search(column.words))
            - 0.1 * len(column.words.split())
            + 2
        )

    def _is_below(self, low: _Column, high: _Column) -> bool:
        lows, highs = self.amounts(low), self.amounts(high)
        ratios = [lows[row] / highs[row] for row in lows.keys() & highs.keys()]
        return bool(ratios) and 0.05 < min(ratios) < 1 and max(ratios) <= 1

    @cached_property
    def merit(self) -> float:
        if self.name is None or not self.prices:
            return 0
        rows = self.name.values.keys() & {row for each in self.prices for row in self.amounts(each)}
        names = [str(self.name.values[row]) for row in rows]
        example = folded(self.hints.example.name or "")
        if len(set(map(folded, names))) < 2 or not any(example in folded(name) for name in names):
            return 0
        linked = 1 if self._link_column() else 0.6
        fit = self.hints.fit(names, [set()] * len(names))
        return float(len(set(names)) ** 0.6 * linked * fit)

    def fields(self) -> tuple[dict[str, list[Rule]], list[Doubt]]:
        scale, doubts = self._scale()
        money = {"price": self.prices, "regular_price": self._old_prices()}
        fields = {
            "name": [self.name.rule] if self.name else [],
            "url": self._links(),
            **{name: [each.rule | scale for each in found] for name, found in money.items()},
            "currency": self._first(lambda c: "currency" in c.words, currency_code),
            "image": self._first(lambda c: bool(_IMAGE.search(c.words)), is_address),
            "availability": self._first(lambda c: bool(_IN_STOCK.search(c.words)), _is_stock),
        }
        is_untaxed = any(_UNTAXED.search(each.words) for each in self.prices)
        return fields, [*doubts, BEFORE_TAX] if is_untaxed else doubts

    def _old_prices(self) -> list[_Column]:
        named = [each for each in self.money if _FORMER.search(each.words)] + self.prices[1:]
        return [each for each in named for price in self.prices[:1] if self._is_below(price, each)][
            :1
        ]

    def _scale(self) -> tuple[Rule, list[Doubt]]:
        """Prices in cents are scaled; where only their size suggests it, the user is asked."""
        if not self.prices:
            return {}, []
        price = self.prices[-1]
        amounts = list(self.amounts(price).values())
        if not _are_whole(price) or self.hints.example.price in amounts:
            return {}, []
        stated = (c for c in self.columns if re.search(r"minor unit|fraction digits", c.words))
        places = next((str(value) for column in stated for value in column.values.values()), "")
        shown = {self.hints.example.price, *self.hints.prices}
        in_cents = re.search(r"\b(cents?|minor|pence)\b", price.words)
        if places.isdecimal() or in_cents or any(amount / 100 in shown for amount in amounts):
            return {"filter": [{"scale": -int(places) if places.isdecimal() else -2}]}, []
        if self.page.currency in NO_DECIMALS or median(amounts) < 300 or shown & {*amounts}:
            return {}, []
        return {}, [Doubt(f"Prices such as {amounts[0]} are whole numbers, perhaps of cents.", 0.5)]

    def _first(self, named: Callable[[_Column], bool], fits: Callable[[Any], Any]) -> list[Rule]:
        fitting = (c for c in self.columns if named(c) and all(map(fits, c.values.values())))
        return [each.rule for each in fitting if len(each.values) >= self.size / 3][:1]

    def _link_column(self) -> _Column | None:
        links = [c for c in self.columns if _LINK.search(c.words) and not _IMAGE.search(c.words)]
        return _best(links, lambda c: len(set(filter(is_address, c.texts))), 1)

    def _links(self) -> list[Rule]:
        if column := self._link_column():
            return [column.rule]
        return list(self._links_from_slugs())[:1]

    def _links_from_slugs(self) -> Iterator[Rule]:
        """A known or a shown address reveals what goes around a row's slug."""
        shown = [] if self.page.is_json else self.page.root.xpath("//a/@href")
        addresses = [*(offer.url for offer in self.hints.known), *map(str, shown)]
        for column in (each for each in self.columns if _SLUG.search(each.words)):
            slugs = {str(value) for value in column.values.values() if len(str(value)) > 3}
            for address in addresses:
                found = re.fullmatch(r"(.*[/=])([^/=?]+?)(/|\.html?)?", address)
                if found and found[2] in slugs:
                    suffix = [{"suffix": found[3]}] if found[3] else []
                    yield column.rule | {"filter": [{"prefix": found[1]}, *suffix]}


def _best(
    columns: list[_Column], merit: Callable[[_Column], float], above: float
) -> _Column | None:
    best = max(columns, key=merit, default=None)
    return best if best and merit(best) > above else None


def _are_whole(column: _Column) -> bool:
    return all(re.fullmatch(r"\d+", str(value)) for value in column.values.values())


def is_address(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"\S*[/?]\S*|\S+\.\w{3,4}", value))


def _is_stock(value: Any) -> bool:
    return parse_availability(value) is not None
