"""Repair a description from one page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from scrapy.http import TextResponse

from sitespiders.description.model import Description
from sitespiders.description.rules import ROWS
from sitespiders.extraction.rules.evaluation import find_all
from sitespiders.extraction.rules.offers import build_page, extract
from sitespiders.extraction.rules.policies import is_listing
from sitespiders.items import Offer
from sitespiders.learning.listing.drafts import CannotLearn, Doubt, confidence_despite
from sitespiders.learning.listing.hints import Hints, query_in
from sitespiders.learning.listing.lesson import Learnt, offer_doubts
from sitespiders.learning.listing.refusals import (
    FULL_PAGE,
    refuse_suggestions,
    refuse_wall,
    why_no_list,
)
from sitespiders.learning.repair.edits import Change, Edits, Spelt
from sitespiders.learning.repair.fields import FieldRepair
from sitespiders.learning.repair.links import mend_next
from sitespiders.learning.repair.rows import Rows, todays_rows
from sitespiders.learning.repair.sheets import Sheet
from sitespiders.learning.samples import known_offers
from sitespiders.page.document import Page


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
    """The description with its broken rules found again; the same one if none is broken.

    Raises InputError, with the cause, for a bot wall or a page without results.
    """
    known = description.offers if isinstance(description, Learnt) else known_offers(description)
    return repair_description(description, response, known).description


def repair_description(
    description: Description, response: TextResponse, known: Sequence[Offer] = ()
) -> Repair:
    """`known` are offers that the description gave while it worked."""
    refuse_wall(response)
    page = build_page(description, response)
    query = query_in(response.url) or next((offer.query for offer in known), None)
    hints = Hints(query, known=known)
    before = extract(description, response)
    edits = Edits(description)
    doubts = _mend(edits, page, hints, before)
    after = extract(edits.result(), response) if edits.changes else before
    recognised = sum(bool(hints.recognise(offer.name, offer.url)) for offer in after)
    if recognised <= len(after) / 2 and (edits.changes or len(after) < FULL_PAGE):
        refuse_suggestions(page, hints, [offer.name for offer in after])
    if edits.changes:
        doubts += _unmet_promises(description, after, page)
    sentences = [doubt.sentence for doubt in sorted(doubts, key=lambda each: -each.weight)]
    confidence = confidence_despite(doubts)
    return Repair(edits.changes, edits.result(), before, after, confidence, sentences)


def _mend(edits: Edits, page: Page, hints: Hints, before: list[Offer]) -> list[Doubt]:
    entry, moved_to = _listing_entry(edits, page.url)
    old = edits.rules_of(entry)
    rows = todays_rows(page, hints, find_all([e.rule for e in old.get(ROWS, [])], page))
    if rows is None:
        if any(offer.price or "price" not in old for offer in before):
            return []
        raise CannotLearn(why_no_list(page, hints))
    if rows.rule and _works_another_way(old, rows, before):
        return mend_next(edits, rows.sheet, False, None)
    if rows.rule:
        edits.set_field(entry, ROWS, [rows.rule])
    doubts = rows.doubts + _mend_fields(edits, entry, rows.sheet, old)
    if moved_to:
        doubts.append(Doubt("No POLICY matched this page's address; check QHANDL too.", 0.1))
    return doubts + mend_next(edits, rows.sheet, bool(edits.changes), moved_to)


def _listing_entry(edits: Edits, url: str) -> tuple[int, str | None]:
    """The policy that reads this page, and the new pattern if its address has changed."""
    policies = edits.description.policy
    listings = [at for at, (_, policy) in enumerate(policies) if is_listing(policy)]
    if matching := [at for at in listings if policies[at][0].search(url)]:
        return matching[0], None
    if not listings:
        raise CannotLearn("only a policy for a list of results can be repaired, and there is none")
    first_folder = urlsplit(url).path.lstrip("/").partition("/")[0]
    pattern = f"/{re.escape(first_folder)}\\b" if first_folder[-1:].isalnum() else "."
    if any(each.search(url) for each, _ in policies):
        raise CannotLearn("the description reads this page as one product; give it a results page")
    return edits.copy_policy(listings[0], pattern), pattern


def _works_another_way(old: dict[str, list[Spelt]], rows: Rows, before: list[Offer]) -> bool:
    """Slices and text rules have no rows to compare, so their offers are compared."""
    if any(each.rule.css or each.rule.xpath for each in old.get(ROWS, []) if not each.rule.then):
        return False
    sheet = rows.sheet
    for field in {"name", "price"} & old.keys():
        wanted = [each for each in sheet.values(field, sheet.learnt(field)) if each]
        given = [value for offer in before if (value := getattr(offer, field))]
        agreeing = sum(value in wanted for value in given) if field == "price" else len(set(given))
        is_filtered = any(each.rule.filter for each in old[field]) and field == "price"
        if (len(given) if is_filtered else agreeing) < 0.8 * len(set(wanted)):
            return False
    return bool(before)


def _mend_fields(
    edits: Edits, entry: int, sheet: Sheet, old: dict[str, list[Spelt]]
) -> list[Doubt]:
    fields = {name: rules for name, rules in old.items() if name != ROWS}
    redesigned = bool(edits.changes) or any(
        FieldRepair(sheet, name, fields[name], False).new_rules()
        for name in {"name", "url", "price"} & fields.keys()
    )
    doubts = []
    for name, rules in fields.items():
        mending = FieldRepair(sheet, name, rules, redesigned)
        if new := mending.new_rules():
            edits.set_field(entry, name, new)
        doubts += mending.doubts
    return doubts


def _unmet_promises(description: Description, offers: list[Offer], page: Page) -> list[Doubt]:
    """Doubts about the new offers, less those about fields that the description never had."""
    if not offers:
        raise CannotLearn("no rules could be found that read this page")
    fields = {name for _, policy in description.policy for name in policy}
    return list(offer_doubts(offers, page, fields))
