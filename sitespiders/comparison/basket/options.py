"""The ways to buy each line, and what a choice of them costs, in exact decimals."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple


@dataclass(frozen=True, eq=False)
class Sender:
    """Whoever sends an order, and charges its shipping once."""

    site: str
    # The value of goods from which shipping is free, in the order's own currency.
    free_from: Decimal | None = None


@dataclass(frozen=True, eq=False)
class Option:
    """One way to buy a whole line. `cost` and `shipping` are in the basket's currency."""

    line: Hashable
    sender: Sender
    cost: Decimal
    # The same in the order's currency, which is what counts towards `free_from`.
    value: Decimal
    # What an order that holds it pays at least.
    shipping: Decimal
    can_ship_free: bool = True
    # It loses a tie.
    is_unsure: bool = False


class Solution(NamedTuple):
    options: list[Option]
    # False if time ran out before it was proved to be the cheapest.
    is_cheapest: bool = True


def list_charged(order: Sequence[Option]) -> list[Option]:
    """Return the options of one order whose shipping counts. The order pays the highest."""
    free_from = order[0].sender.free_from
    is_free = free_from is not None and sum(option.value for option in order) >= free_from
    return [option for option in order if not (is_free and option.can_ship_free)]


def group_orders(options: Iterable[Option]) -> dict[Sender, list[Option]]:
    orders: defaultdict[Sender, list[Option]] = defaultdict(list)
    for option in options:
        orders[option.sender].append(option)
    return orders


def measure_cost(options: Iterable[Option]) -> Decimal:
    """Add up goods and shipping."""
    total = Decimal(0)
    for order in group_orders(options).values():
        total += sum(option.cost for option in order)
        total += max((option.shipping for option in list_charged(order)), default=0)
    return total
