"""Repairs a description from one page: its ROWS, then its fields, then NEXT."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from scrapy.http import TextResponse

from sitespiders import vocabulary
from sitespiders.description.model import Description, Follow
from sitespiders.description.rules import ROWS
from sitespiders.extraction.page_links import find_next_links
from sitespiders.extraction.rules.evaluation import find_all
from sitespiders.extraction.rules.offers import build_page, extract
from sitespiders.extraction.rules.policies import is_listing
from sitespiders.items import Offer
from sitespiders.learning.confidence import (
    DOUBT_WEIGHTS,
    Doubt,
    compute_confidence,
    list_sentences,
)
from sitespiders.learning.listing.hints import Hints
from sitespiders.learning.listing.induction import unwrap_single
from sitespiders.learning.listing.json_lists import find_json_list
from sitespiders.learning.listing.learner import EVERY_PAGE, LearntDescription, iter_offer_doubts
from sitespiders.learning.listing.pager import learn_next_rules
from sitespiders.learning.listing.unusable_pages import (
    FULL_PAGE,
    CannotLearn,
    check_are_results,
    check_is_readable,
    explain_no_list,
)
from sitespiders.learning.repair.current_rows import CurrentRows, find_current_rows
from sitespiders.learning.repair.edits import Change, Edits, WrittenRule
from sitespiders.learning.repair.field_repair import ESSENTIAL_FIELDS, FieldRepair
from sitespiders.learning.samples import load_known_offers
from sitespiders.learning.search.addresses import find_page_number, find_query
from sitespiders.page.class_names import names_say
from sitespiders.page.document import Page

# Rules without rows still work if they give this share of the names and prices that are learnt.
MIN_SHARE_STILL_READ = 0.8

OldRules = dict[str, list[WrittenRule]]


@dataclass(frozen=True)
class Repair:
    """`changes` are (keys into the old description's `written`, the value to put there).

    A key may be new, and so may the mappings on the way to it.
    """

    changes: list[Change]
    description: Description
    before: list[Offer]
    after: list[Offer]
    confidence: float
    doubts: list[str]


def repair(description: Description, response: TextResponse) -> Description:
    """Return the description with its broken rules found again; the same one if none is broken.

    Raises InputError, with the cause, for a bot wall or a page without results.
    """
    if isinstance(description, LearntDescription):
        return repair_description(description, response, description.offers).description
    return repair_description(description, response, load_known_offers(description)).description


def repair_description(
    description: Description, response: TextResponse, known: Sequence[Offer] = ()
) -> Repair:
    """Repair from one page. `known` are offers that the description gave while it worked."""
    check_is_readable(response)
    page = build_page(description, response)
    query = find_query(response.url) or next((offer.query for offer in known), None)
    hints = Hints(query, known=known)
    before = extract(description, response)
    edits = Edits(description)
    doubts = _repair_rules(edits, page, hints, before)
    repaired = edits.build_description()
    after = extract(repaired, response) if edits.changes else before
    recognised = sum(bool(hints.find_known_offer(offer.name, offer.url)) for offer in after)
    if recognised <= len(after) / 2 and (edits.changes or len(after) < FULL_PAGE):
        check_are_results(page, hints, after)
    if edits.changes:
        if not after:
            raise CannotLearn("no rules could be found that read this page")
        fields = {name for _, policy in description.policy for name in policy}
        doubts += iter_offer_doubts(after, page, fields)
    confidence = compute_confidence(doubts)
    return Repair(edits.changes, repaired, before, after, confidence, list_sentences(doubts))


def _repair_rules(edits: Edits, page: Page, hints: Hints, before: list[Offer]) -> list[Doubt]:
    entry, new_pattern = _find_listing_policy(edits, page.url)
    old = edits.get_rules(entry)
    found = find_current_rows(page, hints, find_all([rule for rule, _ in old.get(ROWS, [])], page))
    if found is None:
        if any(offer.price or "price" not in old for offer in before):
            return []
        raise explain_no_list(page, hints)
    if found.new_rules and _works_without_rows(old, found.rows, before):
        return _repair_next(edits, found.rows, False, None)
    if found.new_rules:
        edits.set_field(entry, ROWS, found.new_rules)
    doubts = found.doubts + _repair_fields(edits, entry, found.rows, old)
    if new_pattern:
        sentence = "No POLICY matched this page's address; check QHANDL too."
        doubts.append(Doubt(sentence, DOUBT_WEIGHTS["the results have moved"]))
    return doubts + _repair_next(edits, found.rows, bool(edits.changes), new_pattern)


def _find_listing_policy(edits: Edits, url: str) -> tuple[int, str | None]:
    """Return the number of the page's policy, and its new pattern if the address has changed."""
    policies = edits.description.policy
    listings = [entry for entry, (_, policy) in enumerate(policies) if is_listing(policy)]
    if matching := [entry for entry in listings if policies[entry][0].search(url)]:
        return matching[0], None
    if not listings:
        raise CannotLearn("only a policy for a list of results can be repaired, and there is none")
    if any(pattern.search(url) for pattern, _ in policies):
        raise CannotLearn("the description reads this page as one product; give it a results page")
    folder = urlsplit(url).path.lstrip("/").partition("/")[0]
    new_pattern = f"/{re.escape(folder)}\\b" if folder[-1:].isalnum() else EVERY_PAGE
    return edits.copy_policy(listings[0], new_pattern), new_pattern


def _works_without_rows(old: OldRules, rows: CurrentRows, before: list[Offer]) -> bool:
    """Judge slices and text rules, which have no rows to compare, by their offers."""
    if any(rule.css or rule.xpath for rule, _ in old.get(ROWS, []) if not rule.then):
        return False
    for field in {"name", "price"} & old.keys():
        wanted = set(filter(None, rows.read(field, rows.learn_rules(field))))
        given = [value for offer in before if (value := getattr(offer, field))]
        if field == "name":
            right = len(set(given))
        elif any(rule.filter for rule, _ in old[field]):
            right = len(given)
        else:
            right = sum(price in wanted for price in given)
        if right < MIN_SHARE_STILL_READ * len(wanted):
            return False
    return bool(before)


def _repair_fields(edits: Edits, entry: int, rows: CurrentRows, old: OldRules) -> list[Doubt]:
    is_redesigned = bool(edits.changes) or any(
        FieldRepair(rows, name, old[name], is_redesigned=False).find_new_rules()
        for name in ESSENTIAL_FIELDS
        if name in old
    )
    doubts = []
    for name in (name for name in old if name != ROWS):
        field_repair = FieldRepair(rows, name, old[name], is_redesigned)
        if new := field_repair.find_new_rules():
            edits.set_field(entry, name, new)
        doubts += field_repair.doubts
    return doubts


# NEXT


def _repair_next(
    edits: Edits, rows: CurrentRows, is_redesigned: bool, new_pattern: str | None
) -> list[Doubt]:
    """Repair the entries of NEXT that apply to the page. `new_pattern` is for a moved page."""
    description, page = edits.description, rows.page
    if not description.next:
        return []

    def find_links(follow: Follow) -> list[str]:
        return find_next_links(description.model_copy(update={"next": [follow]}), page)

    entries = {
        at: follow for at, follow in enumerate(description.next) if follow.on.search(page.url)
    }
    pager = _learn_pager(rows)
    if not entries and new_pattern and pager:
        edits.add_next(new_pattern, pager)
    next_pages = find_links(Follow.model_validate((EVERY_PAGE, pager))) if pager else []
    links = {at: find_links(follow) for at, follow in entries.items()}
    is_paged = any(_include_next_page(found, next_pages) for found in links.values())
    reads_products = not all(is_listing(policy) for _, policy in description.policy)
    doubts = []
    for at, follow in entries.items():
        if reads_products and not _is_for_paging(follow):
            rule = None if links[at] else _learn_product_links(edits, rows)
        elif is_paged or (links[at] and not (is_redesigned and _is_for_paging(follow))):
            continue
        else:
            rule, is_paged = pager, pager is not None
        if not (rule and edits.set_next(at, rule)) and is_redesigned and not links[at]:
            sentence = f"Entry {at + 1} of NEXT finds no link on this page."
            doubts.append(Doubt(sentence, DOUBT_WEIGHTS["NEXT finds no link"]))
    return doubts


def _learn_pager(rows: CurrentRows) -> Any:
    if rows.page.is_json:
        found = find_json_list(rows.page, rows.hints)
        rules = found.find_next_rules() if found else []
    else:
        rules = learn_next_rules(rows.page)
    return unwrap_single(rules) if rules else None


def _include_next_page(links: list[str], next_pages: list[str]) -> bool:
    numbers = set(map(find_page_number, next_pages)) - {None}
    return any(link in next_pages or find_page_number(link) in numbers for link in links)


def _is_for_paging(follow: Follow) -> bool:
    """Tell by its words whether an entry of NEXT is meant to find further pages of results."""
    parts = (
        f"{rule.css} {rule.xpath} {rule.regex} {rule.json_path}" for rule in follow.rules or ()
    )
    source = follow.links.pattern if follow.links else " ".join(parts)
    return names_say(source, "paging") or vocabulary.mentions(source, "next_page", "page_in_url")


def _learn_product_links(edits: Edits, rows: CurrentRows) -> Any:
    """Build the rule for the rows' own links: ROWS, then the rule for url."""
    links = [rule.written for rule in rows.learn_rules("url")]
    for entry, (pattern, _) in enumerate(edits.build_description().policy):
        written = [rule.written for rule in edits.get_rules(entry).get(ROWS, [])]
        are_plain = all(
            isinstance(rule, dict) and list(rule) in (["css"], ["json"]) for rule in written
        )
        if links and written and are_plain and pattern.search(rows.page.url):
            return unwrap_single([rule | {"then": unwrap_single(links)} for rule in written])
    return None
