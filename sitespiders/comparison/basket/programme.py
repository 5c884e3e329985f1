"""A basket as a mixed integer programme in whole coins. scipy is imported only to solve one."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from decimal import Decimal
from math import inf
from time import monotonic

from sitespiders.comparison.basket.options import (
    Option,
    Sender,
    Solution,
    group_orders,
    list_charged,
)
from sitespiders.errors import SearchError

_OPTIMAL = 0


def solve(options: Sequence[Option], max_shops: int | None, deadline: float) -> Solution:
    """Choose an option for as many lines as `max_shops` sites can supply, at the least cost."""
    if max_shops is None:
        return _OrderProgramme(options, _find_ceilings(options)).solve(deadline)
    most_lines = _count_most_lines(options, max_shops, deadline)
    return _OrderProgramme(options, {}, max_shops, most_lines).solve(deadline)


def _find_ceilings(options: Sequence[Option]) -> dict[Hashable, Decimal]:
    """Return what each line costs at most: its cheapest as an order of its own."""
    ceilings: dict[Hashable, Decimal] = {}
    for option in options:
        alone = option.cost + (option.shipping if list_charged([option]) else 0)
        ceilings[option.line] = min(alone, ceilings.get(option.line, alone))
    return ceilings


def _count_most_lines(options: Sequence[Option], max_shops: int, deadline: float) -> int:
    programme = _Programme()
    is_used = {
        site: programme.add_variable() for site in {option.sender.site: None for option in options}
    }
    programme.add_row(dict.fromkeys(is_used.values(), 1), most=max_shops)
    suppliers: defaultdict[Hashable, set[int]] = defaultdict(set)
    for option in options:
        suppliers[option.line].add(is_used[option.sender.site])
    for sites in suppliers.values():
        programme.add_row({programme.add_variable(-1): 1} | dict.fromkeys(sites, -1), most=0)
    chosen, _ = programme.solve(deadline)
    return sum(not chosen.isdisjoint(sites) for sites in suppliers.values())


class _OrderProgramme:
    """The programme for a basket.

    An order is either under its threshold or over it, and each of its options has a variable for
    each case. That bounds the cost far more tightly than one variable for both.
    """

    def __init__(
        self,
        options: Sequence[Option],
        ceilings: Mapping[Hashable, Decimal],
        max_shops: int | None = None,
        most_lines: int | None = None,
    ) -> None:
        self._programme = programme = _Programme()
        self._ceilings = ceilings
        self._options: dict[int, Option] = {}
        # For the variable of each order over its threshold, those of its options.
        self._free_orders: dict[int, list[int]] = {}
        orders = group_orders(options)
        # The smallest coin outweighs all that breaks a tie: one for an order, one for a doubt.
        coin = _find_scale(
            amount for option in options for amount in (option.cost, option.shipping)
        )
        self._scale = coin * (
            len(orders) + len({option.line for option in options if option.is_unsure}) + 1
        )
        is_used = {site: programme.add_variable() for site in {s.site: None for s in orders}}
        for sender, own in orders.items():
            cases = self._add_sender(sender, own)
            programme.add_row(dict.fromkeys(cases, 1) | {is_used[sender.site]: -1}, most=0)
        if max_shops:
            programme.add_row(dict.fromkeys(is_used.values(), 1), most=max_shops)
        by_line = _group_by_line(self._options)
        is_whole = most_lines in (None, len(by_line))
        for variables in by_line:
            programme.add_row(dict.fromkeys(variables, 1), least=int(is_whole), most=1)
        if not is_whole:
            programme.add_row(dict.fromkeys(self._options, 1), least=most_lines or 0)

    def solve(self, deadline: float) -> Solution:
        """Solve it, and check in decimals what floats may have let pass for a threshold."""
        while True:
            chosen, is_optimal = self._programme.solve(deadline)
            short = [order for order in self._free_orders if self._falls_short(order, chosen)]
            if not (short and is_optimal):
                options = [option for at, option in self._options.items() if at in chosen]
                return Solution(options, is_optimal)
            for order in short:  # it needs something else in it to be free
                others = (at for at in self._free_orders[order] if at not in chosen)
                self._programme.add_row(dict.fromkeys(others, 1) | {order: -1}, least=0)

    def _falls_short(self, order: int, chosen: set[int]) -> bool:
        held = [self._options[at] for at in self._free_orders[order] if at in chosen]
        return bool(held) and sum(option.value for option in held) < (held[0].sender.free_from or 0)

    def _add_sender(self, sender: Sender, options: list[Option]) -> list[int]:
        """Add a sender's cases, and return the variable that says that each is taken."""
        paid = {
            option: option.shipping
            for option in options
            if self._is_worth_trying(option, Decimal(0))
        }
        cases = [self._add_order(paid)[0]] if paid else []
        saved = max(
            (option.shipping for option in options if option.can_ship_free), default=Decimal(0)
        )
        if sender.free_from is None or not saved:
            return cases
        free = {
            option: Decimal(0) if option.can_ship_free else option.shipping
            for option in options
            if self._is_worth_trying(option, saved)
        }
        if free and sum(option.value for option in free) >= sender.free_from:
            order, variables = self._add_order(free, is_free=True)
            shares = (min(float(option.value / (sender.free_from or 1)), 1) for option in free)
            row = dict(zip(variables, shares, strict=True))
            self._programme.add_row(row | {order: -bool(sender.free_from)}, least=-1e-9)
            self._free_orders[order] = variables
            cases.append(order)
        return cases

    def _is_worth_trying(self, option: Option, saved: Decimal) -> bool:
        """Rule out what costs more than the line's ceiling, and any shipping that it may save."""
        return not self._ceilings or option.cost <= self._ceilings[option.line] + saved

    def _add_order(
        self, shipping: Mapping[Option, Decimal], is_free: bool = False
    ) -> tuple[int, list[int]]:
        """Add an order that pays the highest shipping among its options, a step at a time."""
        programme, steps, below = self._programme, {}, None
        for amount in sorted(set(shipping.values())):
            rise = (amount - (below or 0)) * self._scale + (below is None)
            steps[amount] = programme.add_variable(float(rise))
            if below is not None:
                programme.add_row({steps[amount]: 1, steps[below]: -1}, most=0)
            below = amount
        variables = []
        for option, amount in shipping.items():
            is_unsure = option.is_unsure and not (is_free and option.can_ship_free)
            variables.append(programme.add_variable(float(option.cost * self._scale) + is_unsure))
            programme.add_row({variables[-1]: 1, steps[amount]: -1}, most=0)
            self._options[variables[-1]] = option
        return steps[min(steps)], variables


def _group_by_line(options: Mapping[int, Option]) -> list[list[int]]:
    by_line: defaultdict[Hashable, list[int]] = defaultdict(list)
    for variable, option in options.items():
        by_line[option.line].append(variable)
    return list(by_line.values())


def _find_scale(amounts: Iterable[Decimal]) -> int:
    """Return the power of ten that makes all the amounts whole."""
    return int(10 ** max(0, *(-int(amount.normalize().as_tuple().exponent) for amount in amounts)))


class _Programme:
    """Variables that are 0 or 1, each with a cost, and bounds on their weighted sums."""

    def __init__(self) -> None:
        self._costs: list[float] = []
        self._rows: list[tuple[Mapping[int, float], float, float]] = []

    def add_variable(self, cost: float = 0) -> int:
        self._costs.append(cost)
        return len(self._costs) - 1

    def add_row(self, weights: Mapping[int, float], least: float = -inf, most: float = inf) -> None:
        self._rows.append((weights, least, most))

    def solve(self, deadline: float) -> tuple[set[int], bool]:
        """Return the variables that are 1 at the least cost, and whether that is proved."""
        from scipy.optimize import Bounds, LinearConstraint, milp
        from scipy.sparse import coo_array

        rows, least, most = zip(*self._rows, strict=True)
        cells = [
            (at, column, weight) for at, row in enumerate(rows) for column, weight in row.items()
        ]
        places, columns, weights = zip(*cells, strict=True)
        matrix = coo_array((weights, (places, columns)), shape=(len(rows), len(self._costs)))
        result = milp(
            self._costs,
            integrality=1,
            bounds=Bounds(0, 1),
            constraints=LinearConstraint(matrix, least, most),
            options={
                "mip_rel_gap": 0,
                "presolve": False,
                "time_limit": max(deadline - monotonic(), 1),
            },
        )
        if result.x is None:
            raise SearchError(f"the basket could not be worked out: {result.message}")
        return {at for at, value in enumerate(result.x) if value > 0.5}, result.status == _OPTIMAL
