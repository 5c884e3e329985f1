"""A policy for a list that is only there as JSON."""

import re
from dataclasses import dataclass

from sitespiders.learning.listing.drafts import Draft
from sitespiders.learning.listing.hints import Hints
from sitespiders.learning.listing.induction import Rule, as_written
from sitespiders.learning.listing.json_fields import Table, is_address
from sitespiders.learning.listing.json_lists import Source, leaves, lists_in, sources
from sitespiders.page.class_names import split_name
from sitespiders.page.document import Page

_SIDE_LIST = re.compile(r"recommend|related|similar|recent|carousel|suggest|facet|filter|cart|menu")


@dataclass(frozen=True)
class ScriptedList:
    source: Source
    path: str
    table: Table

    @property
    def rows_rule(self) -> Rule:
        return self.source.rule_for(self.path)

    def draft(self) -> Draft:
        fields, doubts = self.table.fields()
        policy = {name: as_written(rules) for name, rules in fields.items() if rules}
        return Draft({"ROWS": self.rows_rule} | policy, doubts, _next_rules(self.source))


def scripted_list(page: Page, hints: Hints) -> ScriptedList | None:
    lists = [
        ScriptedList(source, path, Table(page, hints, rows))
        for source in sources(page)
        for path, rows in lists_in(source.data)
    ]
    best = max(lists, key=lambda each: each.table.merit * _prominence(each.path), default=None)
    return best if best and best.table.merit else None


def _prominence(path: str) -> float:
    return (0.15 if _SIDE_LIST.search(path.lower()) else 1) * 0.98 ** path.count("[")


def _next_rules(source: Source) -> list[Rule]:
    for path, value in leaves(source.data):
        if "next" in split_name(path).split() and "[" not in path and is_address(value):
            return [source.rule_for(path)]
    return []
