"""The ROWS selector: one that finds each card once, and nothing else."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sitespiders.learning.listing.selectors import Chain, Index, index_page
from sitespiders.learning.listing.steps import POSITION, steps_of
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, find_common_ancestor, iter_lineage

MAX_PARTS = 3
MAX_TRIED = 1500


@dataclass(frozen=True)
class Rows:
    css: str
    cost: float
    elements: frozenset[Element]


def rows_for(page: Page, cards: Sequence[Element], parts: Sequence[Sequence[Element]]) -> Rows:
    """`parts` are the elements that each card's row must hold: its name, its price and so on."""
    levels = [
        list(iter_lineage(find_common_ancestor(needed or [card]), card))
        for card, needed in zip(cards, parts, strict=True)
    ]
    judge = _Judge(page, levels)
    candidates = sorted(_plain(index_page(page), levels), key=judge.worth, reverse=True)
    widest = sorted(candidates, key=lambda each: (-judge.covered(each), each.cost))[:30]
    candidates += _narrowed(index_page(page), widest, max(parts, key=len), page.priced_elements)
    best = max(candidates, key=judge.worth)
    for _ in range(MAX_PARTS - 1 if judge.covered(best) < len(cards) else 0):
        best = max((best, *(_joined(best, other) for other in candidates)), key=judge.worth)
    return best


class _Judge:
    def __init__(self, page: Page, levels: list[list[Element]]) -> None:
        self._priced = page.priced_elements
        self._card_at = {element: number for number, line in enumerate(levels) for element in line}
        self._around = {ancestor for line in levels for ancestor in line[-1].iterancestors()}
        self._thrift = 0.03 + 0.004 * len(levels)

    def covered(self, rows: Rows) -> int:
        return len({self._card_at[each] for each in rows.elements.intersection(self._card_at)})

    def worth(self, rows: Rows) -> float:
        strays, covered = rows.elements.difference(self._card_at), self.covered(rows)
        twice = len(rows.elements) - len(strays) - covered
        harm = 0.3 * len(strays) + 0.7 * len(strays & self._priced)
        # A box around the cards would be read as one more row, with the first card's values.
        harm += 3 * len(strays & self._around)
        return covered - twice - harm - self._thrift * rows.cost


def _plain(index: Index, levels: list[list[Element]]) -> Iterator[Rows]:
    costs: dict[Chain, float] = {}
    shapes = {(len(line), line[-1].get("class"), line[0].get("class")): line for line in levels}
    lines = list(shapes.values())
    for line in (levels[0], *lines[:: len(lines) // 4 + 1]):
        for depth, element in enumerate(line[::-1][:6]):
            for chain, cost in index.chains(element, reach=10):
                # The outermost is safest: another page's cards may hold more than these do.
                costs.setdefault(chain, cost + 0.05 * depth + 2 * str(chain).isalnum())
    # Long paths cost the most, but in bare tables they are all there is.
    paths = [(chain, cost) for chain, cost in costs.items() if len(chain.steps) > 2]
    paths.sort(key=lambda each: each[1])
    cheapest: dict[frozenset[Element], Rows] = {}
    for chain, cost in sorted(costs.items(), key=lambda each: each[1])[:MAX_TRIED] + paths:
        elements = frozenset(index.select(chain))
        cheapest.setdefault(elements, Rows(str(chain), cost, elements))
    yield from cheapest.values()


def _narrowed(
    index: Index, wide: list[Rows], parts: Sequence[Element], priced: frozenset[Element]
) -> Iterator[Rows]:
    """Selectors that ask for a part as well, which leaves out headers and spacers."""
    steps = {step: cost for part in parts for step, cost in steps_of(part).items()}
    # A price's markup differs in sale rows, which this page may lack.
    of_prices = {step for part in priced.intersection(parts) for step in steps_of(part)}
    for step, cost in steps.items():
        extra = 2 + 3 * (step in of_prices)
        holders = {up for each in index.select(Chain((step,))) for up in each.iterancestors()}
        for rows in wide if cost < POSITION else ():
            yield Rows(f"{rows.css}:has({step})", rows.cost + cost + extra, rows.elements & holders)


def _joined(one: Rows, other: Rows) -> Rows:
    cost = one.cost + other.cost + 2
    return Rows(f"{one.css}, {other.css}", cost, one.elements | other.elements)
