"""A policy for the list that a page shows in its HTML."""

from collections import Counter
from dataclasses import dataclass

from sitespiders.description.rules import Rule as ModelRule
from sitespiders.extraction.rules.evaluation import run
from sitespiders.extraction.rules.field_values import FieldReader
from sitespiders.extraction.rules.scopes import as_text
from sitespiders.learning.listing.cards import ProductList, product_lists
from sitespiders.learning.listing.columns import LEARNT_FIELDS, Columns
from sitespiders.learning.listing.drafts import BEFORE_TAX, Doubt, Draft
from sitespiders.learning.listing.hints import Hints, folded
from sitespiders.learning.listing.induction import Rule, as_written
from sitespiders.learning.listing.product_pages import is_about_one_product
from sitespiders.learning.listing.rows import rows_for
from sitespiders.learning.listing.steps import is_brittle
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, iter_content
from sitespiders.page.shown_text import get_own_text
from sitespiders.prices.roles import Role

MIN_COMPLETENESS = 0.15


@dataclass(frozen=True)
class ShownList:
    rows_css: str
    columns: Columns
    doubts: list[Doubt]
    is_contested: bool
    at_the_side: bool

    @property
    def rows_rule(self) -> Rule:
        return {"css": self.rows_css}

    @property
    def priced_rows(self) -> int:
        return sum(bool(row.current) for row in self.columns.prices)

    def draft(self) -> Draft:
        rules = {field: self.columns.rules(field) for field in LEARNT_FIELDS}
        fields = {field: as_written(each) for field, each in rules.items() if each}
        return Draft({"ROWS": self.rows_rule} | fields, self.doubts + price_doubts(self.columns))


def shown_list(page: Page, hints: Hints, whole_cards: bool = False) -> ShownList | None:
    """With `whole_cards` a row holds all of its card's text, for fields that aren't learnt."""
    lists = [each for each in product_lists(page, hints) if each.completeness > MIN_COMPLETENESS]
    example = hints.example
    if example.name or example.price:
        lists = [each for each in lists if any(_shows(page, card, hints) for card in each.cards)][
            :1
        ]
    if not lists:
        return None
    cards = lists[0].cards
    columns = Columns(page, cards, hints)
    parts = columns.parts()
    for card, own in zip(cards, parts, strict=True) if whole_cards else ():
        own += filter(get_own_text, iter_content(card))
    rows = rows_for(page, cards, parts)
    elements = _one_a_card([each for each in page.root.iter() if each in rows.elements], cards)
    if elements and elements != cards:
        columns = Columns(page, elements, hints)
    if not elements or not columns.rules("price"):
        return None
    doubts = [] if example.name or example.price else _list_doubts(lists)
    if not (example.name or example.price) and is_about_one_product(page, cards, hints):
        doubts.append(
            Doubt("The page seems to be one product's, and the list its suggestions.", 0.6)
        )
    is_contested = bool(doubts)
    if is_brittle(rows.css):
        cause = (
            "ROWS relies on generated class names or on positions, which a shop may soon change."
        )
        doubts.append(Doubt(cause, 0.05))
    return ShownList(rows.css, columns, doubts, is_contested, lists[0].at_the_side)


def price_doubts(columns: Columns) -> list[Doubt]:
    return _guesses(columns) + _shaky_rules(columns) + _untaxed(columns)


def _untaxed(columns: Columns) -> list[Doubt]:
    roles = [each.role for row in columns.prices for each in row.current[:1]]
    return [BEFORE_TAX] if roles.count(Role.BEFORE_TAX) > len(roles) / 2 else []


def _shaky_rules(columns: Columns) -> list[Doubt]:
    rules = [ModelRule.model_validate(rule) for rule in columns.rules("price")]
    reader = FieldReader(columns.page)
    view = reader.get_view("price")
    astray = 0
    for row, prices in zip(columns.rows, columns.prices, strict=True):
        found = (reader.read_amount(match) for rule in rules for match in run(rule, row, view=view))
        given = next(filter(None, found), None)
        astray += given is not None and all(given != each.tag.amount for each in prices.current)
    if astray:
        cause = f"In {astray} of {len(columns.rows)} rows the rule for price may find another sum."
        return [Doubt(cause, 0.1 + 0.8 * astray / len(columns.rows))]
    if any("nth-child" in str(rule.css) for rule in rules):
        return [Doubt("The rule for price counts positions, which other rows may not share.", 0.15)]
    return []


def _guesses(columns: Columns) -> list[Doubt]:
    guessed = [
        number for number, each in enumerate(columns.prices) if each.guessed and each.current
    ]
    if not guessed:
        return []
    row = columns.prices[guessed[0]]
    sums = ", ".join(dict.fromkeys(f"{each.tag.amount:f}" for each in row.candidates))
    cause = (
        f"{len(guessed)} of {len(columns.rows)} rows show several prices without saying which one "
        f"everyone pays; of {sums}, {row.current[0].tag.amount:f} was taken."
    )
    return [Doubt(cause, 0.15 + 0.25 * len(guessed) / len(columns.rows))]


def _shows(page: Page, card: Element, hints: Hints) -> bool:
    example = hints.example
    if example.name:
        captions = card.xpath("descendant-or-self::*/@title | .//@alt")
        return folded(example.name) in folded(" ".join([as_text(card), *captions]))
    return any(tag.amount == example.price for tag in page.get_price_tags(card))


def _one_a_card(elements: list[Element], cards: list[Element]) -> list[Element]:
    """Less matches within a card, and less boxes around several."""
    around = Counter(ancestor for card in cards for ancestor in card.iterancestors())
    chosen = {each for each in elements if around[each] < 2}
    return [each for each in elements if each in chosen and chosen.isdisjoint(each.iterancestors())]


def _list_doubts(lists: list[ProductList]) -> list[Doubt]:
    best, *others = lists
    doubts = []
    if best.at_the_side:
        doubts.append(Doubt("The list that was found looks like a carousel or a side box.", 0.55))
    if others and others[0].score > 0.6 * best.score:
        cause = f"Another list, of {len(others[0].cards)} products, could be the results."
        doubts.append(Doubt(cause, 0.35))
    return doubts
