"""When an offer is worth an alert.

A condition takes what it remembered of an offer and the offer's terms now. It gives what to
remember next, and the news if there is any. What a page doesn't state changes nothing.
"""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from sitespiders.comparison.report.wording import money
from sitespiders.history.spans import Terms
from sitespiders.items import SOLD_OUT


class Memory(NamedTuple):
    armed: bool
    price: Decimal | None = None
    currency: str | None = None


Verdict = tuple[Memory | None, str | None]


@dataclass(frozen=True)
class Under:
    """Remembers the price that it last told of, until the offer stops being a deal."""

    limit: Decimal
    currency: str | None

    def judge(self, memory: Memory | None, now: Terms) -> Verdict:
        if not now.price or now.currency != self.currency:
            return memory, None
        if now.price >= self.limit or now.availability in SOLD_OUT:
            return Memory(True, None, now.currency), None
        if memory and memory.price is not None and now.price >= memory.price:
            return memory, None
        return Memory(False, now.price, now.currency), f"under {money(self.limit, self.currency)}"


@dataclass(frozen=True)
class Drop:
    """Remembers the highest price since its last alert, so that small cuts add up."""

    percent: Decimal

    def judge(self, memory: Memory | None, now: Terms) -> Verdict:
        if not now.price:
            return memory, None
        from_here = Memory(True, now.price, now.currency)
        if not memory or not memory.price or memory.currency != now.currency:
            return from_here, None
        if now.availability in SOLD_OUT:
            return memory, None
        fall = (memory.price - now.price) * 100 / memory.price
        if fall < self.percent:
            return (from_here if fall < 0 else memory), None
        return from_here, f"down {fall:.0f}% from {money(memory.price, now.currency)}"


@dataclass(frozen=True)
class BackInStock:
    """Armed by an offer that can't be had now."""

    def judge(self, memory: Memory | None, now: Terms) -> Verdict:
        if not now.availability:
            return memory, None
        if now.availability != "InStock":
            return Memory(True), None
        return Memory(False), "back in stock" if memory and memory.armed else None


Condition = Under | Drop | BackInStock
