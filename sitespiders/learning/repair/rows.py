"""Whether ROWS still finds the results, and today's rows either way."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from lxml import etree

from sitespiders.extraction.rules.evaluation import find_all
from sitespiders.learning.listing.choice import results_of
from sitespiders.learning.listing.columns import Columns
from sitespiders.learning.listing.drafts import CannotLearn, Doubt
from sitespiders.learning.listing.hints import Hints
from sitespiders.learning.listing.markup import ShownList
from sitespiders.learning.listing.scripted import ScriptedList
from sitespiders.learning.listing.side_boxes import is_at_the_side
from sitespiders.learning.repair.edits import Spelt
from sitespiders.learning.repair.sheets import HtmlSheet, JsonSheet, Sheet
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, iter_lineage


@dataclass(frozen=True)
class Rows:
    sheet: Sheet
    # None where the old rule stays.
    rule: Spelt | None = None
    doubts: list[Doubt] = field(default_factory=list)


def todays_rows(page: Page, hints: Hints, old: Sequence[Any]) -> Rows | None:
    """`old` is what ROWS finds now. None where the page has no list that can be told."""
    if old and all(isinstance(row, dict) for row in old):
        sheet = JsonSheet(page, hints, old)
        if sheet.learnt("price"):
            return Rows(sheet)
    elements = [row for row in old if etree.iselement(row)]
    found = results_of(page, hints, whole_cards=True)
    if _still_fit(page, hints, elements, found):
        return Rows(HtmlSheet(Columns(page, elements, hints)))
    if found is None:
        return None
    rule = Spelt.of(found.rows_rule)
    if isinstance(found, ShownList):
        _refuse_teasers(found, hints)
        return Rows(HtmlSheet(found.columns), rule, found.doubts)
    return Rows(JsonSheet(page, hints, find_all([rule.rule], page)), rule)


def _refuse_teasers(found: ShownList, hints: Hints) -> None:
    columns = found.columns
    is_wanted = any(columns.earlier) or hints.share_asked_for(columns.name_texts) > 0.3
    if found.at_the_side and not is_wanted:
        raise CannotLearn("the only products are in a carousel or side box; are there no results?")


def _still_fit(
    page: Page, hints: Hints, old: list[Element], found: ShownList | ScriptedList | None
) -> bool:
    """Do the old rows each hold one result, and leave out no more than a user might choose to?"""
    priced = [row for row in old if page.get_price_tags(row)]
    if not isinstance(found, ShownList):
        return bool(priced) and not any(is_at_the_side(row) for row in priced if found)
    columns = found.columns
    members = set(old)
    holders = {
        number: next((up for up in iter_lineage(core) if up in members), None)
        for number, core in enumerate(columns.cores())
        if columns.prices[number].current
    }
    held = [row for row in holders.values() if row is not None]
    if len(set(held)) < 0.9 * len(held):
        return False
    if not held:
        return _is_another_list(page, hints, priced, found)
    lost_known = sum(row is None and bool(columns.earlier[at]) for at, row in holders.items())
    if hints.known and lost_known > 0.05 * len(holders):
        return False
    is_chosen_part = any(columns.earlier) or len(held) >= 0.6 * len(holders)
    return is_chosen_part and len(priced) <= 1.5 * len(columns.rows)


def _is_another_list(page: Page, hints: Hints, old: list[Element], found: ShownList) -> bool:
    """Rows outside the likeliest list are the user's choice if the known offers are in them."""
    if not old or any(set(found.columns.rows).intersection(iter_lineage(row)) for row in old):
        return False
    ours, theirs = Columns(page, old, hints).earlier, found.columns.earlier
    if any(ours) or any(theirs):
        return sum(map(bool, ours)) >= sum(map(bool, theirs))
    return found.is_contested
