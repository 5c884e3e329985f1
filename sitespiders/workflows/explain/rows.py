"""Says what each rule matched in each row, and what became of the row."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from lxml import etree

from sitespiders.description.rules import ROWS, Rule
from sitespiders.extraction.query_fit import fits_query
from sitespiders.extraction.rules.evaluation import find_all, find_matches, refine
from sitespiders.extraction.rules.field_values import get_holder
from sitespiders.extraction.rules.offers import get_policies
from sitespiders.extraction.rules.policies import Field
from sitespiders.extraction.rules.scopes import as_text
from sitespiders.extraction.trace import TracedRow
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, iter_lineage
from sitespiders.page.price_tags import MAX_BOXES, PAYABLE_ROLES, find_named_role, is_shown_struck
from sitespiders.page.shown_text import get_spaced_text
from sitespiders.page.visibility import is_hidden, is_struck
from sitespiders.prices.amounts import find_amounts, plain_text
from sitespiders.prices.locales import conventions
from sitespiders.prices.parsing import Price, roles_of
from sitespiders.workflows.explain.one_page import ReadPage
from sitespiders.workflows.explain.wording import Wording

MAX_MATCHES = 5
MAX_TEXT_LENGTH = 2_000
# What a field takes, where that is not any text.
_KINDS = {
    **dict.fromkeys(("price", "regular_price"), "price above 0"),
    **dict.fromkeys(("url", "image", "affiliate_url"), "http(s) address"),
    "shipping": "one cost of shipping",
    "currency": "currency",
    "availability": "known wording of stock",
    "gtin": "GTIN with a right check digit",
    "price_per": "known unit",
}
# For these, the matches that were not taken matter too.
_SHOPPER_FIELDS = ("price", "regular_price", "shipping", "availability")


def explain_rows(read: ReadPage, words: Wording) -> Iterator[str]:
    page, is_first = read.trace.page, True
    for number, row in enumerate(read.trace.rows, 1):
        values = (words.value(value) for value in (row.values or {}).values())
        text = "" if isinstance(row.scope, Page) else _get_text(row.scope)
        if page is None or not words.is_wanted(text, *values, row.offer and row.offer.price):
            continue
        yield from () if is_first else [""]
        is_first = False
        yield "The whole page" if _is_whole_page(row) else f"Row {number}"
        if row.values is None:
            quoted = f" in {words.quote(text)}" if text else ""
            yield f"  dropped: no rule found anything{quoted}"
            continue
        explainer = _RowExplainer(row, page, words)
        width = max(len(field.name) for field in row.fields)
        for field in row.fields:
            first, *notes = explainer.explain_field(field)
            yield f"  {field.name:{width}}  {first}"
            yield from (f"  {'':{width}}    {note}" for note in notes)
        yield from _explain_fate(row, read, words, explainer.sign)


def sum_up_rules(read: ReadPage, words: Wording) -> Iterator[str]:
    """Say how often each rule matched, which shows a broken one at a glance."""
    description, page = read.description, read.trace.page
    if not (description and page):
        return
    lines = []
    for policy in get_policies(description, page.url):
        for rule in policy.get(ROWS, ()):
            matches = len(find_all([rule], page))
            lines.append(f"  ROWS {words.rule(rule)}: {words.count(matches, 'row')}")
    rows = [row for row in read.trace.rows if row.values and not _is_whole_page(row)]
    filled = Counter(
        name for row in rows for name, value in (row.values or {}).items() if value is not None
    )
    for name in dict.fromkeys(field.name for row in rows for field in row.fields):
        lines.append(f"  {name}: a value in {filled[name]} of {words.count(len(rows), 'row')}")
    yield from ["Rules", *lines] if lines else ()


def _is_whole_page(row: TracedRow) -> bool:
    return isinstance(row.scope, Page) and row.nodes is None


class _RowExplainer:
    """Runs a row's rules once more, a step at a time, to show what each step gave."""

    def __init__(self, row: TracedRow, page: Page, words: Wording) -> None:
        self._row, self._page, self._words = row, page, words
        # The currency sign beside the price that was taken.
        self.sign: str | None = None

    def explain_field(self, field: Field) -> list[str]:
        """Return the value with the rule that gave it, then notes on all that was not taken."""
        words, value = self._words, (self._row.values or {})[field.name]
        # Which rule won is not always the first that matched: a struck price is a last resort.
        winner = field.find(self._row.scope)[1] if self._row.nodes is None else None
        source, notes = None, []
        for rule in field.rules:
            matches = self._find_matches(rule, field)
            if not matches:
                notes.append(f"{words.rule(rule)} matches nothing")
            for found in matches:
                refined = list(refine(rule, [found], field.view))
                given = field.first(refined)
                may_win = winner is rule or self._row.nodes is not None
                if not source and may_win and given is not None and given == value:
                    source = words.rule(rule)
                    notes += self._explain_taken(found, field.name, value)
                elif not source or field.name in _SHOPPER_FIELDS:
                    reason = self._find_reason(found, refined, given, field.name)
                    quoted = words.quote(_get_text(found))
                    notes.append(f"{words.rule(rule)} matches {quoted}: {reason}")
            if source:
                break
        if not source and value is not None:
            source = "the rule's default" if field.default() == value else "its working buy button"
        return [words.value(value) + (f"  by {source}" if source else ""), *notes]

    def _find_matches(self, rule: Rule, field: Field) -> list[Any]:
        nodes = self._row.nodes
        if nodes is not None and rule.is_slice:
            return [] if nodes[id(rule)] is None else [nodes[id(rule)]]
        return list(islice(find_matches(rule, self._row.scope, view=field.view), MAX_MATCHES))

    def _explain_taken(self, found: Any, name: str, value: Any) -> Iterator[str]:
        if name not in _SHOPPER_FIELDS:
            return
        words, text = self._words, _get_text(found)
        yield f"read from {words.quote(text)}"
        if name != "regular_price" and (mark := self._find_mark(found)):
            yield f"it is {mark}, but no rule found a better one"
        left_out = list(self._list_left_out(found))
        yield from (f"{words.quote(part)} is {mark}, and left out" for part, mark in left_out)
        if name == "price" and isinstance(value, Price):
            text = plain_text(text)
            spans = find_amounts(text, conventions(self._page.locale), self._page.currency)
            money = [span for span in spans if span.has_sign]
            self.sign = next((span.sign for span in money if span.currency == value.currency), None)
            for span, role in zip(money, roles_of(text, money), strict=False):
                shown = text[span.start : span.end]
                is_told = any(shown in plain_text(part) for part, _ in left_out)
                if role not in PAYABLE_ROLES and not is_told:
                    yield f"{words.quote(shown)} is labelled as: {role}"

    def _list_left_out(self, found: Any) -> Iterator[tuple[str, str]]:
        """Yield the text of each hidden or struck part of an element, and which it is."""
        styles = self._page.styles
        for child in found.iterchildren("*") if etree.iselement(found) else ():
            if not (is_hidden(child, styles) or is_struck(child, styles)):
                yield from self._list_left_out(child)
            elif (text := _get_text(child)) and text != _get_text(found):
                yield text, "hidden" if is_hidden(child, styles) else "struck through"

    def _find_reason(self, found: Any, refined: list[Any], given: Any, name: str) -> str:
        if not refined:
            return "`then` or a filter leaves nothing of it"
        if given is None:
            text = _get_text(refined[0])
            left = "" if text == _get_text(found) else f"{self._words.quote(text)} is left, "
            return f"{left}that is no {_KINDS[name]}" if text and name in _KINDS else "it is empty"
        return f"it is {self._find_mark(found) or 'not the first'}"

    def _find_mark(self, found: Any) -> str | None:
        if (holder := get_holder(found)) is None:
            return None
        top: Element | None = self._row.scope if etree.iselement(self._row.scope) else None
        boxes = list(iter_lineage(holder, top))
        if is_shown_struck(boxes[:MAX_BOXES], self._page.styles):
            return "struck through"
        is_data = getattr(found, "is_attribute", False) or "content" in holder.attrib
        if not is_data and any(is_hidden(box, self._page.styles) for box in boxes):
            return "hidden"
        role = find_named_role(boxes[:1])
        return None if role in PAYABLE_ROLES else f"in an element named as: {role}"


def _explain_fate(
    row: TracedRow, read: ReadPage, words: Wording, sign: str | None
) -> Iterator[str]:
    offer, as_read, values = row.offer, row.as_read, row.values or {}
    if offer is None or as_read is None:
        return
    if not any(offer is kept for kept in read.offers):
        yield f"  {_find_why_dropped(row, read)}"
        return
    yield f"  offer: {words.offer(offer)}"
    notes = []
    if offer.price:
        notes.append(words.explain_currency(offer, sign, values.get("currency") and "its rule"))
    if values.get("regular_price") and not as_read.regular_price:
        notes.append("regular_price is left out, as it is not above the price")
    yield from (f"    {note}" for note in (*notes, *words.explain_changes(as_read, offer)))


def _find_why_dropped(row: TracedRow, read: ReadPage) -> str:
    content, offer = read.content, row.offer
    if offer and any(offer is kept for kept in content.offers):
        description = read.description
        is_sifted = description and (description.catalogue or description.phrase_search)
        if is_sifted and not fits_query(offer, read.query or "", offer.search_words):
            return "dropped: it doesn't fit the query"
        return "dropped: it repeats an earlier row"
    if _is_whole_page(row) and read.trace.product and read.trace.product.offers:
        return "these values fill the gaps in the product reader's offers, below"
    if content.single_hit:
        return "dropped: this is a product's own page, not a listing"
    if content.error and (not content.offers or row is read.trace.rows[-1]):
        return f"dropped: {content.error.cause or content.error.status}"
    return "dropped: it is an advert for another row"


def _get_text(found: Any) -> str:
    if etree.iselement(found):
        return get_spaced_text(found, MAX_TEXT_LENGTH) or found.get("content") or as_text(found)
    if isinstance(found, dict | list):
        return json.dumps(found, ensure_ascii=False, default=str)
    return as_text(found)
