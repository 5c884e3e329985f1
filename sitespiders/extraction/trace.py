"""Records how a page was read, for `explain`. In a crawl there is no trace, and nothing is kept."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from sitespiders.items import Offer

if TYPE_CHECKING:
    from sitespiders.extraction.product.reader import ReadResult
    from sitespiders.extraction.rules.policies import Field, Item
    from sitespiders.page.document import Page


@dataclass
class TracedRow:
    """One row of a listing, or the whole page where a policy has no rows."""

    fields: list["Field"]
    scope: Any
    # For a policy of slices: each slice's node in this row, by the `id` of its rule.
    nodes: dict[int, Any] | None
    # What the rules gave, or None if that made no item.
    values: "Item | None"
    offer: Offer | None = None
    # The offer before anything else changed it.
    as_read: Offer | None = None


@dataclass
class Trace:
    page: "Page | None" = None
    rows: list[TracedRow] = field(default_factory=list)
    # What the product reader made of the page, if its offers or its verdict were used.
    product: "ReadResult | None" = None
    # Its offers as they were before TAX, SHIPPING and the pipelines.
    adopted: list[Offer] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    _rows_by_item: dict[int, TracedRow] = field(default_factory=dict)

    def add_row(
        self, fields: list["Field"], scope: Any, item: "Item | None", nodes: Any = None
    ) -> None:
        self.rows.append(TracedRow(fields, scope, nodes, item and dict(item)))
        self._rows_by_item[id(item)] = self.rows[-1]

    def add_product(self, found: "ReadResult", offers: list[Offer]) -> None:
        self.product, self.adopted = found, [replace(offer) for offer in offers]

    def add_offer(self, item: "Item", offer: Offer) -> None:
        row = self._rows_by_item.pop(id(item))
        row.offer, row.as_read = offer, replace(offer)


_current: ContextVar[Trace | None] = ContextVar("trace", default=None)
get_trace = _current.get


@contextmanager
def tracing() -> Iterator[Trace]:
    token = _current.set(trace := Trace())
    try:
        yield trace
    finally:
        _current.reset(token)
