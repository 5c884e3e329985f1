"""Chooses one option for each line, so that goods and shipping together cost least."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import combinations
from math import comb
from time import monotonic

import numpy as np
from numpy.typing import NDArray

from sitespiders import limits
from sitespiders.comparison.basket.options import Option, Solution, group_orders, measure_cost
from sitespiders.comparison.basket.programme import solve

# Choices of sites times lines: 80 MB of floats.
_MAX_CELLS = 10_000_000
# After so many choices of sites, one programme for all that are left is quicker.
_MAX_TRIES = 60
_FLOAT_ERROR = 1e-12

Floats = NDArray[np.float64]


def choose_cheapest(options: Sequence[Option], max_shops: int | None = None) -> Solution:
    """Choose an option for each line, or for as many as `max_shops` sites can supply."""
    if not options:
        return Solution([])
    deadline = monotonic() + limits.BASKET_SECONDS
    sites, lines = (
        len({option.sender.site for option in options}),
        len({option.line for option in options}),
    )
    if max_shops is None or max_shops >= sites:
        return solve(options, None, deadline)
    if sum(comb(sites, size + 1) for size in range(max_shops)) * lines > _MAX_CELLS:
        return solve(options, max_shops, deadline)
    return _choose_sites(options, max_shops, deadline)


def _choose_sites(options: Sequence[Option], max_shops: int, deadline: float) -> Solution:
    """Try choices of sites, the most promising first, until none that is left can be cheaper.

    One programme takes many times as long to pick a few sites among twenty.
    """
    market = _SiteBounds(options)
    choices, bounds = market.list_choices(max_shops)
    best, least, is_proved = Solution([]), np.inf, True
    for tries, place in enumerate(np.argsort(bounds, kind="stable")):
        if bounds[place] > least * (1 + _FLOAT_ERROR):
            break
        if tries == _MAX_TRIES:
            if bounds[place] >= least * (1 - _FLOAT_ERROR):
                break  # it could only tie
            hopeful = np.flatnonzero(bounds <= least * (1 + _FLOAT_ERROR))
            sites = sorted({site for at in hopeful for site in choices[at]})
            return solve(market.list_options(sites), max_shops, deadline)
        found = solve(market.list_options(choices[place]), None, deadline)
        best, is_proved = min(best, found, key=_rank), is_proved and found.is_cheapest
        least = market.measure(best)
    return best._replace(is_cheapest=is_proved)


def _rank(solution: Solution) -> tuple[int, Decimal, int]:
    options = solution.options
    doubts = len(group_orders(options)) + sum(option.is_unsure for option in options)
    return -len(options), measure_cost(options), doubts


class _SiteBounds:
    """Each site's terms as arrays, to bound from below what a choice of sites costs."""

    def __init__(self, options: Sequence[Option]) -> None:
        sites = {
            site: at for at, site in enumerate({option.sender.site: None for option in options})
        }
        lines = {line: at for at, line in enumerate({option.line: None for option in options})}
        self._options: list[list[Option]] = [[] for _ in sites]
        # A line that is left out costs more than any basket.
        self._lacking = 2 * float(sum(option.cost + option.shipping for option in options))
        self._costs = np.full((len(sites), len(lines)), self._lacking)
        for option in sorted(options, key=lambda option: -option.cost):
            self._options[sites[option.sender.site]].append(option)
            self._costs[sites[option.sender.site], lines[option.line]] = option.cost
        self._shipping = np.array(list(map(_find_least_shipping, self._options)))

    def list_options(self, sites: Sequence[int]) -> list[Option]:
        return [option for site in sites for option in self._options[site]]

    def measure(self, solution: Solution) -> float:
        left_out = self._costs.shape[1] - len(solution.options)
        return float(measure_cost(solution.options)) + left_out * self._lacking

    def list_choices(self, most: int) -> tuple[list[tuple[int, ...]], Floats]:
        """List every choice of up to `most` sites, and the least that using all of them costs."""
        sites = range(len(self._options))
        by_size = [list(combinations(sites, size + 1)) for size in range(most)]
        bounds = [self._find_bounds(np.array(choices)) for choices in by_size]
        return [choice for choices in by_size for choice in choices], np.concatenate(bounds)

    def _find_bounds(self, choices: NDArray[np.intp]) -> Floats:
        least = self._costs[choices[:, 0]]
        for sites in choices.T[1:]:
            np.minimum(least, self._costs[sites], out=least)
        bounds: Floats = least.sum(axis=1) + self._shipping[choices].sum(axis=1)
        return bounds


def _find_least_shipping(options: Sequence[Option]) -> float:
    """Return what a site charges at least for any order."""
    if any(option.can_ship_free and option.sender.free_from is not None for option in options):
        return 0
    return float(min(option.shipping for option in options))
