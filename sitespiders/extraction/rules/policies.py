"""Runs one policy on a page: on its rows, on slices, or on the page as one item."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from sitespiders.description.rules import ROWS, Rule
from sitespiders.description.selectors import get_index_ranges
from sitespiders.extraction.rules.evaluation import View, find_all, refine, run
from sitespiders.extraction.rules.field_values import FieldReader
from sitespiders.extraction.rules.node_paths import Node, follow
from sitespiders.extraction.trace import get_trace

Policy = dict[str, list[Rule]]
Item = dict[str, Any]
Position = tuple[int, ...]


class Field(NamedTuple):
    name: str
    rules: list[Rule]
    read: Callable[[Any], Any]
    view: View
    # Tells a match that counts only where no later alternative gives a value.
    is_last_resort: Callable[[Any], bool] | None = None

    def find(self, scope: Any) -> tuple[Any, Rule | None]:
        """Return the value in `scope` and the rule that gave it, or else the default."""
        last_resort = None
        for rule in self.rules:
            for found in run(rule, scope, view=self.view):
                if (value := self.read(found)) is None:
                    continue
                if not (self.is_last_resort and self.is_last_resort(found)):
                    return value, rule
                last_resort = last_resort or (value, rule)
                break
        return last_resort or (self.default(), None)

    def first(self, found: Iterable[Any]) -> Any:
        for match in found:
            if (value := self.read(match)) is not None:
                return value
        return None

    def default(self) -> Any:
        return self.first([rule.default for rule in self.rules if rule.default is not None])


def is_listing(policy: Policy) -> bool:
    return ROWS in policy or bool(_list_slices(policy))


def read_items(policy: Policy, reader: FieldReader) -> Iterator[Item]:
    fields = [_build_field(name, rules, reader) for name, rules in policy.items() if name != ROWS]
    if ROWS in policy:
        rows = find_all(policy[ROWS], reader.page)
        reader.rows += rows
        items = (_read_row(fields, row, reader) for row in rows)
    elif slices := _list_slices(policy):
        return _read_sliced_items(fields, slices, reader)
    else:
        items = (_read_row(fields, page, reader) for page in [reader.page])
    return (item for item in items if item)


def _build_field(name: str, rules: list[Rule], reader: FieldReader) -> Field:
    is_last_resort = reader.is_struck if name == "price" and len(rules) > 1 else None
    return Field(name, rules, reader.get_reader(name), reader.get_view(name), is_last_resort)


def _read_row(fields: list[Field], row: Any, reader: FieldReader) -> Item | None:
    item = _read_item(fields, row)
    # A rule for a "sold out" notice finds nothing once a buy button has taken its place.
    if item and item.get("availability", "") is None:
        item["availability"] = reader.read_buy_button(row)
    if trace := get_trace():
        trace.add_row(fields, row, item)
    return item


def _read_item(fields: list[Field], scope: Any) -> Item | None:
    """Read the item in `scope`, or None where only constants and defaults would fill it."""
    item, is_real = {}, False
    for field in fields:
        item[field.name], rule = field.find(scope)
        is_real = is_real or (rule is not None and rule.value is None)
    only_constants = not is_real and all(rule.value for field in fields for rule in field.rules)
    return item if is_real or only_constants else None


def _list_slices(policy: Policy) -> list[Rule]:
    return [rule for rules in policy.values() for rule in rules if rule.is_slice]


def _read_sliced_items(
    fields: list[Field], slices: list[Rule], reader: FieldReader
) -> Iterator[Item]:
    columns = dict(zip(map(id, slices), _align_slices(slices, [reader.page.root]), strict=True))
    shared = {
        id(rule): field.first(run(rule, reader.page, view=field.view))
        for field in fields
        for rule in field.rules
        if not rule.is_slice
    }
    for position in sorted({position for column in columns.values() for position in column}):
        item, is_real = {}, False
        for field in fields:
            for rule in field.rules:
                node = columns.get(id(rule), {}).get(position)
                value = shared.get(id(rule))
                if node is not None:
                    value = field.first(refine(rule, [node], field.view))
                if value is not None:
                    item[field.name], is_real = value, is_real or node is not None
                    break
            else:
                item[field.name] = field.default()
        if trace := get_trace():
            nodes = {key: column.get(position) for key, column in columns.items()}
            trace.add_row(fields, reader.page, item if is_real else None, nodes)
        if is_real:
            yield item


def _align_slices(slices: list[Rule], top: list[Node]) -> list[dict[Position, Node]]:
    """Key each slice's nodes by the item they belong to, so that a missing node shifts nothing."""
    shapes = [tuple(run.size for run in get_index_ranges(rule.path)) for rule in slices]
    columns = [dict(follow(rule.path, top)) for rule in slices]
    if not any(None in shape[1:] for shape in shapes):
        return [
            _number_positions(column, shape) for column, shape in zip(columns, shapes, strict=True)
        ]
    # Groups of any size: a slice with fewer runs names the group, and goes into all its items.
    deepest = max(map(len, shapes))
    items = {position for column in columns for position in column if len(position) == deepest}
    return [
        {item: column[item[: len(shape)]] for item in items if item[: len(shape)] in column}
        for column, shape in zip(columns, shapes, strict=True)
    ]


def _number_positions(
    column: dict[Position, Node], shape: tuple[int | None, ...]
) -> dict[Position, Node]:
    numbered: dict[Position, Node] = {}
    for position, node in column.items():
        number = 0
        for steps, size in zip(position, shape, strict=True):
            number = number * (size or 0) + steps
        numbered[number,] = node
    return numbered
