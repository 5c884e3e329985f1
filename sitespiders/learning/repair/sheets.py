"""Today's rows, in HTML or in JSON: what any rule gives in them, and what would be learnt."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any

from sitespiders.description.rules import Rule
from sitespiders.extraction.rules.evaluation import refine, run
from sitespiders.extraction.rules.field_values import FieldReader
from sitespiders.items import Offer
from sitespiders.learning.listing.columns import LEARNT_FIELDS, Columns
from sitespiders.learning.listing.drafts import Doubt
from sitespiders.learning.listing.hints import Hints
from sitespiders.learning.listing.induction import Goal, Spot, induce
from sitespiders.learning.listing.json_fields import Table
from sitespiders.learning.listing.json_lists import leaves
from sitespiders.learning.listing.markup import price_doubts
from sitespiders.learning.repair.edits import Spelt
from sitespiders.page.class_names import get_name_words, split_name
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, iter_content
from sitespiders.prices.parsing import Price
from sitespiders.prices.roles import Role

Values = list[Any]
# A user may well want the members' price or the one before tax, but never one of these.
_NEVER_THE_PRICE = (Role.FORMER, Role.SAVING, Role.UNIT, Role.INSTALMENT, Role.SHIPPING, Role.OTHER)


class Sheet(ABC):
    def __init__(self, page: Page, hints: Hints, rows: Sequence[Any]) -> None:
        self.page, self.hints, self.rows = page, hints, rows

    def values(self, field: str, rules: Sequence[Spelt]) -> Values:
        """What the alternatives give in each row, defaults aside."""
        view = FieldReader(self.page).get_view(field)
        return [
            self._first(
                field, (found for each in rules for found in run(each.rule, row, view=view))
            )
            for row in self.rows
        ]

    def _first(self, field: str, found: Any) -> Hashable | None:
        values = map(FieldReader(self.page).get_reader(field), found)
        value = next((each for each in values if each is not None), None)
        return value.amount if isinstance(value, Price) else value

    def learnt(self, field: str) -> list[Spelt]:
        return [Spelt.of(rule) for rule in self._learnt(field)] if field in LEARNT_FIELDS else []

    @cached_property
    def earlier(self) -> list[Offer | None]:
        names, urls = (self.values(field, self.learnt(field)) for field in ("name", "url"))
        return list(map(self.hints.recognise, names, urls))

    def known(self, field: str) -> Values:
        return [
            offer and (offer.extra[field] if field in offer.extra else getattr(offer, field, None))
            for offer in self.earlier
        ]

    @abstractmethod
    def _learnt(self, field: str) -> list[dict[str, Any]]: ...

    @abstractmethod
    def doubts(self) -> list[Doubt]:
        """Reasons to doubt the learnt price."""

    @abstractmethod
    def is_no_price(self, row: int, amount: Decimal) -> bool:
        """Does the row show this amount as something else, such as the old price?"""

    @abstractmethod
    def shows_sum(self, row: int, amount: Decimal | None) -> bool:
        """Could this amount be money in the row, and not a rating or a count?"""

    @abstractmethod
    def showing(self, field: str, wanted: Values, after: Rule) -> list[Spelt]:
        """Rules that give the wanted values, once `after`'s `then` and filters have run."""

    @abstractmethod
    def called(self, field: str) -> list[Spelt]:
        """Rules for what the page itself calls by the field's name."""


class HtmlSheet(Sheet):
    def __init__(self, columns: Columns) -> None:
        super().__init__(columns.page, columns.hints, columns.rows)
        self.columns = columns

    def _learnt(self, field: str) -> list[dict[str, Any]]:
        return self.columns.rules(field)

    def doubts(self) -> list[Doubt]:
        return price_doubts(self.columns)

    def is_no_price(self, row: int, amount: Decimal) -> bool:
        prices = self.columns.prices[row]
        sums = [each for each in prices.candidates if each.tag.amount == amount]
        is_old = any(each in prices.former for each in sums) and not prices.guessed
        return is_old or (bool(sums) and all(each.role in _NEVER_THE_PRICE for each in sums))

    def shows_sum(self, row: int, amount: Decimal | None) -> bool:
        return any(each.tag.amount == amount for each in self.columns.prices[row].candidates)

    def showing(self, field: str, wanted: Values, after: Rule) -> list[Spelt]:
        def read(element: Element, attribute: str | None) -> Hashable | None:
            found = element.get(attribute) if attribute else element
            return None if found is None else self._first(field, refine(after, [found]))

        spots = [
            [] if value is None else [spot for spot in _spots(row) if read(*spot) == value]
            for row, value in zip(self.rows, wanted, strict=True)
        ]
        return list(map(Spelt.of, induce(self.columns.index, Goal(spots, read, unwanted=0))))

    def called(self, field: str) -> list[Spelt]:
        def read(element: Element, attribute: str | None) -> Hashable | None:
            return self._first(field, [element])

        spots = [
            [Spot(each) for each in iter_content(row) if _is_called(get_name_words(each), field)][
                -1:
            ]
            for row in self.rows
        ]
        return list(map(Spelt.of, induce(self.columns.index, Goal(spots, read))))


def _spots(row: Element) -> list[Spot]:
    """The innermost texts first, then attributes."""
    elements = list(iter_content(row))
    names = ((each, name) for each in elements for name in each.attrib)
    attributes = [Spot(each, name) for each, name in names if name.replace("-", "").isalnum()]
    return [*map(Spot, reversed(elements)), *attributes]


def _is_called(words: str, field: str) -> bool:
    return bool(split_name(field)) and f" {split_name(field)} " in f" {words} "


class JsonSheet(Sheet):
    @cached_property
    def _fields(self) -> tuple[dict[str, list[dict[str, Any]]], list[Doubt]]:
        return Table(self.page, self.hints, self.rows).fields()

    @cached_property
    def _paths(self) -> list[Spelt]:
        paths = dict.fromkeys(path for row in self.rows[:20] for path, _ in leaves(row) if path)
        return [Spelt.of({"json": path}) for path in paths]

    @cached_property
    def _old_prices(self) -> Values:
        return self.values("regular_price", self.learnt("regular_price"))

    def _learnt(self, field: str) -> list[dict[str, Any]]:
        return self._fields[0][field]

    def doubts(self) -> list[Doubt]:
        return self._fields[1]

    def is_no_price(self, row: int, amount: Decimal) -> bool:
        return bool(amount == self._old_prices[row])

    def shows_sum(self, row: int, amount: Decimal | None) -> bool:
        return amount is not None

    def showing(self, field: str, wanted: Values, after: Rule) -> list[Spelt]:
        def hits(each: Spelt) -> int:
            steps = {"then": after.then, "filter": after.filter}
            given = self.values(field, [Spelt(each.rule.model_copy(update=steps), None)])
            return sum(a is not None and a == b for a, b in zip(given, wanted, strict=True))

        return [
            best for best in sorted(self._paths, key=lambda each: -hits(each))[:1] if hits(best)
        ]

    def called(self, field: str) -> list[Spelt]:
        return [e for e in self._paths if _is_called(split_name(e.written["json"]), field)][:1]
