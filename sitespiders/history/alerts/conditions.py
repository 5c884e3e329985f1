"""The conditions of a watch.

A condition's `judge` takes its stored state for an offer and the offer's current price. It returns
the state to store next, and the reason for an alert, if any. What a page omits changes nothing.
"""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from sitespiders.comparison.exchange_rates import Rates
from sitespiders.comparison.report.wording import money
from sitespiders.history.price_history import PriceState
from sitespiders.items import SOLD_OUT


class AlertState(NamedTuple):
    armed: bool
    price: Decimal | None = None
    currency: str | None = None


ConditionResult = tuple[AlertState | None, str | None]


@dataclass(frozen=True)
class Under:
    """Remembers the price that it last told of, until the offer stops being a deal.

    That price is in the offer's own currency, so that a change of rates is never news twice.
    """

    limit: Decimal
    currency: str | None
    rates: Rates

    def judge(self, memory: AlertState | None, now: PriceState) -> ConditionResult:
        if now.availability in SOLD_OUT:
            return AlertState(True), None
        price = now.price and self.rates.convert(now.price, now.currency, self.currency)
        if not now.price or price is None:
            return memory, None
        told = memory.price if memory and memory.currency == now.currency else None
        if price >= self.limit and (told or 0) < now.price:
            return AlertState(True), None
        if price >= self.limit or (told is not None and now.price >= told):
            return memory, None
        from_here = AlertState(False, now.price, now.currency)
        if memory and memory.price is not None and told is None:
            return from_here, None  # the same deal, shown in another currency
        about = "" if now.currency == self.currency else f"about {money(price, self.currency)}, "
        return from_here, f"{about}under {money(self.limit, self.currency)}"


@dataclass(frozen=True)
class Drop:
    """Remembers the highest price since its last alert, so that small cuts add up."""

    percent: Decimal

    def judge(self, memory: AlertState | None, now: PriceState) -> ConditionResult:
        if not now.price:
            return memory, None
        from_here = AlertState(True, now.price, now.currency)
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

    def judge(self, memory: AlertState | None, now: PriceState) -> ConditionResult:
        if not now.availability:
            return memory, None
        if now.availability != "InStock":
            return AlertState(True), None
        return AlertState(False), "back in stock" if memory and memory.armed else None


@dataclass(frozen=True)
class Change:
    """Remembers the price of its last alert, so that moves below `percent` add up."""

    percent: Decimal

    def judge(self, memory: AlertState | None, now: PriceState) -> ConditionResult:
        if not now.price or now.availability in SOLD_OUT:
            return memory, None
        from_here = AlertState(True, now.price, now.currency)
        if not memory or not memory.price or memory.currency != now.currency:
            return from_here, None
        move = abs(now.price - memory.price) * 100 / memory.price
        if not move or move < self.percent:
            return memory, None
        way = "up" if now.price > memory.price else "down"
        size = f" {move:.0f}%" if move >= 1 else ""
        return from_here, f"{way}{size} from {money(memory.price, now.currency)}"


@dataclass(frozen=True)
class AllTimeLow:
    """Remembers the lowest price at which the offer could be had."""

    # The history's lowest before the present price, in its currency. Other crawls add to that.
    recorded: Decimal | None = None

    def judge(self, memory: AlertState | None, now: PriceState) -> ConditionResult:
        if not now.price or now.availability in SOLD_OUT:
            return memory, None
        if not memory or not memory.price or memory.currency != now.currency:
            return AlertState(True, min(now.price, self.recorded or now.price), now.currency), None
        lowest = min(memory.price, self.recorded or memory.price)
        if now.price >= lowest:
            return (memory if lowest == memory.price else memory._replace(price=lowest)), None
        news = f"lowest price yet, below {money(lowest, now.currency)}"
        return AlertState(True, now.price, now.currency), news


Condition = Under | Drop | BackInStock | Change | AllTimeLow
