"""Which of a shop's rows go out under `limit`: those that fit the query best."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from sitespiders.extraction.query_fit import (
    MIN_PARTIAL_SHARE,
    Fit,
    QueryJudge,
    share_of_query,
)
from sitespiders.extraction.title_words import title_words
from sitespiders.items import Offer

_THE_VERY_WORDS, _FITS, _FITS_PARTLY, _ACCESSORY, _OTHER = range(5)


class RowGroup(NamedTuple):
    """A row, or all the rows that lead to one detail page."""

    rows: list[Offer]
    # The detail page, and what its request needs.
    link: str | None
    depth: int
    encoding: str


@dataclass
class Quota:
    """What one query has had of its limit."""

    taken: int = 0
    # Rows that wait to see whether later pages have better ones.
    held_rows: list[RowGroup] = field(default_factory=list)
    is_cut_off: bool = False

    def is_full(self, limit: int) -> bool:
        return self.taken + count_rows(self.held_rows) >= limit


def choose_rows(
    groups: list[RowGroup], query: str | None, room: int, may_wait: bool
) -> tuple[list[RowGroup], list[RowGroup]]:
    """Return the groups that go out now, in page order, and the others.

    With `may_wait`, further pages are to come. Rows that don't fit the query then wait, since
    those pages may have better ones. A group is never split: a lone variant would get the price
    of its page.
    """
    if not may_wait and count_rows(groups) <= room:
        return groups, []
    judge = QueryJudge(query or "", (row for group in groups for row in group.rows))
    grades = [min(_grade(row, judge) for row in group.rows) for group in groups]
    chosen = set()
    for place in sorted(range(len(groups)), key=grades.__getitem__):
        if room <= 0 or (may_wait and grades[place][0] > _FITS):
            break
        chosen.add(place)
        room -= len(groups[place].rows)
    return (
        [group for place, group in enumerate(groups) if place in chosen],
        [group for place, group in enumerate(groups) if place not in chosen],
    )


def count_rows(groups: Iterable[RowGroup]) -> int:
    return sum(len(group.rows) for group in groups)


def _grade(row: Offer, judge: QueryJudge) -> tuple[int, float]:
    """Order rows as the comparison does. Lower is better."""
    if not (query := judge.query) or not row.name:
        return (_OTHER if query else _FITS), 0
    if (fit := judge.grade(row)) is Fit.MATCH:
        has_no_other_words = set(title_words(row.name)) <= set(title_words(query))
        return (_THE_VERY_WORDS if has_no_other_words else _FITS), 0
    if (share := share_of_query(row, query)) < MIN_PARTIAL_SHARE:
        return _OTHER, -share
    return (_ACCESSORY if fit is Fit.ACCESSORY else _FITS_PARTLY), -share
