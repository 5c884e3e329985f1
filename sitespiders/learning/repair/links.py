"""Whether NEXT still finds its links, and what takes its place."""

import re
from typing import Any

from sitespiders.description.model import Follow
from sitespiders.extraction.page_links import find_next_links
from sitespiders.extraction.rules.policies import is_listing
from sitespiders.learning.listing.drafts import Doubt
from sitespiders.learning.listing.induction import as_written
from sitespiders.learning.listing.pager import next_rules, page_number
from sitespiders.learning.listing.scripted import scripted_list
from sitespiders.learning.repair.edits import Edits
from sitespiders.learning.repair.sheets import Sheet

_PAGING = re.compile(r"next|pag|more|offset|start|weiter|suiv", re.IGNORECASE)


def mend_next(edits: Edits, sheet: Sheet, redesigned: bool, moved_to: str | None) -> list[Doubt]:
    """`moved_to` is the pattern for the page's address, if the description had none."""
    description, page = edits.description, sheet.page
    entries = {at: e for at, e in enumerate(description.next) if e.on.search(page.url)}
    if not description.next:
        return []
    pager = _pager(sheet)
    if not entries and moved_to and pager:
        edits.add_next(moved_to, pager)
    onward = _links(edits, sheet, Follow.model_validate((".", pager))) if pager else []
    found = {at: _links(edits, sheet, entry) for at, entry in entries.items()}
    is_paged = any(_lead_on(links, onward) for links in found.values())
    doubts = []
    for at, entry in entries.items():
        if _follows_products(edits, entry):
            rule = None if found[at] else _product_links(edits, sheet)
        elif is_paged or (found[at] and not (redesigned and _PAGING.search(_spelling(entry)))):
            continue
        else:
            rule, is_paged = pager, pager is not None
        if not (rule and edits.set_next(at, rule)) and redesigned and not found[at]:
            doubts.append(Doubt(f"Entry {at + 1} of NEXT finds no link on this page.", 0.05))
    return doubts


def _pager(sheet: Sheet) -> Any:
    if not sheet.page.is_json:
        rules = next_rules(sheet.page)
    else:
        found = scripted_list(sheet.page, sheet.hints)
        rules = found.draft().next if found else []
    return as_written(rules) if rules else None


def _links(edits: Edits, sheet: Sheet, entry: Follow) -> list[str]:
    return find_next_links(edits.description.model_copy(update={"next": [entry]}), sheet.page)


def _lead_on(links: list[str], onward: list[str]) -> bool:
    numbers = set(map(page_number, onward)) - {None}
    return any(link in onward or page_number(link) in numbers for link in links)


def _spelling(entry: Follow) -> str:
    rules = (f"{rule.css} {rule.xpath} {rule.regex} {rule.json_path}" for rule in entry.rules or ())
    return entry.links.pattern if entry.links else " ".join(rules)


def _follows_products(edits: Edits, entry: Follow) -> bool:
    reads_details = any(not is_listing(policy) for _, policy in edits.description.policy)
    return reads_details and not _PAGING.search(_spelling(entry))


def _product_links(edits: Edits, sheet: Sheet) -> dict[str, Any] | None:
    """The rows' own links: ROWS, then the rule for url."""
    url = sheet.page.url
    for at, (pattern, _) in enumerate(edits.result().policy):
        rows = edits.rules_of(at).get("ROWS", [])
        spelling = rows[0].written if len(rows) == 1 and pattern.search(url) else None
        links = [each.written for each in sheet.learnt("url")]
        if links and isinstance(spelling, dict) and list(spelling) in (["css"], ["json"]):
            return spelling | {"then": as_written(links)}
    return None
