"""Finds today's rows, in HTML or in JSON, and tells what any rule gives in them."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Any

from lxml import etree

from sitespiders.description.rules import Rule
from sitespiders.extraction.rules.evaluation import find_all, refine, run
from sitespiders.extraction.rules.field_values import FieldReader
from sitespiders.items import Offer
from sitespiders.learning.confidence import Doubt
from sitespiders.learning.listing.hints import Hints
from sitespiders.learning.listing.html_lists import HtmlList, list_price_doubts
from sitespiders.learning.listing.induction import (
    FieldGoal,
    Location,
    Penalties,
    RawRule,
    induce_field_rules,
)
from sitespiders.learning.listing.json_fields import JsonFields, iter_leaves
from sitespiders.learning.listing.json_lists import JsonList
from sitespiders.learning.listing.learner import find_results
from sitespiders.learning.listing.product_lists import is_in_side_box
from sitespiders.learning.listing.row_fields import LEARNT_FIELDS, RowFields
from sitespiders.learning.listing.unusable_pages import CannotLearn
from sitespiders.learning.repair.edits import WrittenRule
from sitespiders.page.class_names import get_name_words, split_name
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, iter_content, iter_lineage
from sitespiders.prices.parsing import Price
from sitespiders.prices.roles import Role

# One for each row.
Values = list[Any]

# The old ROWS stays if its rows, set against the learnt results, are within these limits.
MIN_SHARE_IN_OWN_ROW = 0.9
MAX_SHARE_OF_KNOWN_LOST = 0.05
MIN_SHARE_FOUND = 0.6
MAX_ROWS_A_RESULT = 1.5
# Products in a side box are the results if they have more than this share of the query's words.
MIN_FIT_IN_SIDE_BOX = 0.3
JSON_ROWS_SAMPLED = 20

# A user may well want the members' price or the one before tax, but never one of these.
_NEVER_THE_PRICE = (Role.FORMER, Role.SAVING, Role.UNIT, Role.INSTALMENT, Role.SHIPPING, Role.OTHER)


def count_agreeing(values: Values, others: Values) -> int:
    pairs = zip(values, others, strict=True)
    return sum(value is not None and value == other for value, other in pairs)


class CurrentRows(ABC):
    def __init__(self, page: Page, hints: Hints, rows: Sequence[Any]) -> None:
        self.page, self.hints, self.rows = page, hints, rows
        self._reader = FieldReader(page)

    def read(self, field: str, rules: Sequence[WrittenRule]) -> Values:
        """Return what the alternatives give in each row, defaults aside."""
        view = self._reader.get_view(field)
        return [
            self._read_first(
                field, (match for rule, _ in rules for match in run(rule, row, view=view))
            )
            for row in self.rows
        ]

    def learn_rules(self, field: str) -> list[WrittenRule]:
        return list(map(WrittenRule.parse, self._learn(field))) if field in LEARNT_FIELDS else []

    def list_known_values(self, field: str) -> Values:
        """Return the value that each row's product had while the description worked."""
        return [
            offer and (offer.extra[field] if field in offer.extra else getattr(offer, field, None))
            for offer in self._known_offers
        ]

    @abstractmethod
    def list_price_doubts(self) -> list[Doubt]:
        """Return the reasons to doubt the learnt price."""

    @abstractmethod
    def has_other_role(self, row: int, amount: Decimal) -> bool:
        """Tell whether the row shows this amount as something else, such as the old price."""

    @abstractmethod
    def may_be_money(self, row: int, amount: Decimal | None) -> bool:
        """Tell whether this amount could be money in the row, and not a rating or a count."""

    @abstractmethod
    def find_by_values(self, field: str, wanted: Values, after: Rule) -> list[WrittenRule]:
        """Find rules that give the wanted values, once `after`'s `then` and filters have run."""

    @abstractmethod
    def find_by_name(self, field: str) -> list[WrittenRule]:
        """Find rules for what the page itself calls by the field's name."""

    @abstractmethod
    def _learn(self, field: str) -> list[RawRule]: ...

    @cached_property
    def _known_offers(self) -> list[Offer | None]:
        names, urls = (self.read(field, self.learn_rules(field)) for field in ("name", "url"))
        return list(map(self.hints.find_known_offer, names, urls))

    def _read_first(self, field: str, matches: Iterable[Any]) -> Hashable | None:
        values = map(self._reader.get_reader(field), matches)
        value = next((value for value in values if value is not None), None)
        return value.amount if isinstance(value, Price) else value


class HtmlRows(CurrentRows):
    def __init__(self, fields: RowFields) -> None:
        super().__init__(fields.page, fields.hints, fields.rows)
        self._fields = fields

    def list_price_doubts(self) -> list[Doubt]:
        return list_price_doubts(self._fields)

    def has_other_role(self, row: int, amount: Decimal) -> bool:
        prices = self._fields.prices[row]
        tags = [tag for tag in prices.candidates if tag.amount == amount]
        is_old = any(tag in prices.former for tag in tags) and not prices.is_guessed
        return is_old or (bool(tags) and all(tag.role in _NEVER_THE_PRICE for tag in tags))

    def may_be_money(self, row: int, amount: Decimal | None) -> bool:
        return any(tag.amount == amount for tag in self._fields.prices[row].candidates)

    def find_by_values(self, field: str, wanted: Values, after: Rule) -> list[WrittenRule]:
        def read(element: Element, attribute: str | None) -> Hashable | None:
            found = element.get(attribute) if attribute else element
            return None if found is None else self._read_first(field, refine(after, [found]))

        locations = [
            [] if value is None else [at for at in _list_locations(row) if read(*at) == value]
            for row, value in zip(self.rows, wanted, strict=True)
        ]
        return self._induce(FieldGoal(locations, read, Penalties(unwanted=0)))

    def find_by_name(self, field: str) -> list[WrittenRule]:
        named = (
            [part for part in iter_content(row) if _names_field(get_name_words(part), field)]
            for row in self.rows
        )
        innermost = [list(map(Location, parts[-1:])) for parts in named]
        return self._induce(FieldGoal(innermost, lambda part, _: self._read_first(field, [part])))

    def _learn(self, field: str) -> list[RawRule]:
        return self._fields.learn_rules(field)

    def _induce(self, goal: FieldGoal) -> list[WrittenRule]:
        return list(map(WrittenRule.parse, induce_field_rules(self._fields.index, goal)))


def _list_locations(row: Element) -> list[Location]:
    """List the innermost texts first, then the attributes."""
    elements = list(iter_content(row))
    attributes = [
        Location(element, name)
        for element in elements
        for name in element.attrib
        if name.replace("-", "").isalnum()
    ]
    return [*map(Location, reversed(elements)), *attributes]


def _names_field(words: str, field: str) -> bool:
    return bool(split_name(field)) and f" {split_name(field)} " in f" {words} "


class JsonRows(CurrentRows):
    def list_price_doubts(self) -> list[Doubt]:
        return self._rules_and_doubts[1]

    def has_other_role(self, row: int, amount: Decimal) -> bool:
        return bool(amount == self._old_prices[row])

    def may_be_money(self, row: int, amount: Decimal | None) -> bool:
        return amount is not None

    def find_by_values(self, field: str, wanted: Values, after: Rule) -> list[WrittenRule]:
        def count_hits(path: WrittenRule) -> int:
            rule = path.rule.model_copy(update={"then": after.then, "filter": after.filter})
            return count_agreeing(self.read(field, [WrittenRule(rule, None)]), wanted)

        best = max(self._paths, key=count_hits, default=None)
        return [best] if best and count_hits(best) else []

    def find_by_name(self, field: str) -> list[WrittenRule]:
        named = (
            path for path in self._paths if _names_field(split_name(path.written["json"]), field)
        )
        return list(named)[:1]

    def _learn(self, field: str) -> list[RawRule]:
        return self._rules_and_doubts[0][field]

    @cached_property
    def _rules_and_doubts(self) -> tuple[dict[str, list[RawRule]], list[Doubt]]:
        return JsonFields(self.page, self.hints, self.rows).learn_rules()

    @cached_property
    def _paths(self) -> list[WrittenRule]:
        paths = (path for row in self.rows[:JSON_ROWS_SAMPLED] for path, _ in iter_leaves(row))
        return [WrittenRule.parse({"json": path}) for path in dict.fromkeys(paths) if path]

    @cached_property
    def _old_prices(self) -> Values:
        return self.read("regular_price", self.learn_rules("regular_price"))


# Whether ROWS still finds the results


@dataclass(frozen=True)
class FoundRows:
    rows: CurrentRows
    # Empty where the old ROWS stays.
    new_rules: list[WrittenRule] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)


def find_current_rows(page: Page, hints: Hints, old_rows: Sequence[Any]) -> FoundRows | None:
    """Keep `old_rows`, which the old ROWS finds now, or find the page's list anew."""
    if old_rows and all(isinstance(row, dict) for row in old_rows):
        rows = JsonRows(page, hints, old_rows)
        if rows.learn_rules("price"):
            return FoundRows(rows)
    elements = [row for row in old_rows if etree.iselement(row)]
    results = find_results(page, hints, whole_cards=True)
    if _are_still_results(page, hints, elements, results):
        return FoundRows(HtmlRows(RowFields(page, elements, hints)))
    if results is None:
        return None
    rules = list(map(WrittenRule.parse, results.rows_rules))
    if isinstance(results, JsonList):
        return FoundRows(JsonRows(page, hints, find_all([rule for rule, _ in rules], page)), rules)
    fields = results.fields
    fits = hints.measure_fit(fields.name_texts) > MIN_FIT_IN_SIDE_BOX
    if results.is_in_side_box and not (fits or any(fields.known_offers)):
        raise CannotLearn("the only products are in a carousel or side box; are there no results?")
    return FoundRows(HtmlRows(fields), rules, results.doubts)


def _are_still_results(
    page: Page, hints: Hints, old_rows: list[Element], results: HtmlList | JsonList | None
) -> bool:
    """Tell whether the old rows each hold one result, and omit no more than a user might."""
    priced = [row for row in old_rows if page.get_price_tags(row)]
    if not isinstance(results, HtmlList):
        return bool(priced) and not (results and any(map(is_in_side_box, priced)))
    fields, members = results.fields, set(old_rows)
    old_row_of = {
        number: next((box for box in iter_lineage(core) if box in members), None)
        for number, core in enumerate(fields.list_cores())
        if fields.prices[number].current
    }
    found = [row for row in old_row_of.values() if row is not None]
    if len(set(found)) < MIN_SHARE_IN_OWN_ROW * len(found):
        return False
    if not found:
        return _is_chosen_list(page, hints, priced, results)
    lost = [number for number, row in old_row_of.items() if row is None]
    known_lost = sum(bool(fields.known_offers[number]) for number in lost)
    if known_lost > MAX_SHARE_OF_KNOWN_LOST * len(old_row_of):
        return False
    is_chosen_part = any(fields.known_offers) or len(found) >= MIN_SHARE_FOUND * len(old_row_of)
    return is_chosen_part and len(priced) <= MAX_ROWS_A_RESULT * len(fields.rows)


def _is_chosen_list(page: Page, hints: Hints, old_rows: list[Element], results: HtmlList) -> bool:
    """Tell whether rows outside the likeliest list are the user's choice, by the known offers."""
    boxes = {box for row in old_rows for box in iter_lineage(row)}
    if not old_rows or not boxes.isdisjoint(results.fields.rows):
        return False
    in_old, in_results = RowFields(page, old_rows, hints).known_offers, results.fields.known_offers
    if any(in_old) or any(in_results):
        return sum(map(bool, in_old)) >= sum(map(bool, in_results))
    return results.is_contested
