"""Learns a policy for the list that a page shows in its HTML."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice

from sitespiders.description.rules import Rule
from sitespiders.description.selectors import compile_css
from sitespiders.extraction.rules.evaluation import run
from sitespiders.extraction.rules.field_values import FieldReader
from sitespiders.learning.confidence import BEFORE_TAX, DOUBT_WEIGHTS, Doubt
from sitespiders.learning.listing.css_selectors import is_brittle
from sitespiders.learning.listing.hints import Hints, compact_text
from sitespiders.learning.listing.induction import (
    DraftPolicy,
    RawRule,
    induce_rows_selector,
    write_rows_rules,
)
from sitespiders.learning.listing.product_lists import (
    ProductList,
    find_product_lists,
    is_in_side_box,
    iter_priced_groups,
)
from sitespiders.learning.listing.row_fields import LEARNT_FIELDS, RowFields
from sitespiders.learning.listing.unusable_pages import is_product_page
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, iter_content
from sitespiders.page.shown_text import get_own_text, get_text
from sitespiders.prices.roles import Role

MIN_COMPLETENESS = 0.15
# Another list with this share of the best one's score could be the results.
RIVAL_SCORE_SHARE = 0.6

# Products that spread over neighbouring elements
MAX_SIBLINGS_TO_PRICE = 3
MIN_SPLIT_PRODUCTS = 3
MIN_SHARE_WITH_OWN_NAME = 0.7

_PRODUCT_PAGE = Doubt(
    "The page seems to be one product's, and the list its suggestions.",
    DOUBT_WEIGHTS["the page is one product's"],
)
_SIDE_BOX = Doubt(
    "The list that was found looks like a carousel or a side box.",
    DOUBT_WEIGHTS["the list is in a side box"],
)
_BRITTLE_ROWS = Doubt(
    "ROWS relies on generated class names or on positions, which a shop may soon change.",
    DOUBT_WEIGHTS["ROWS is brittle"],
)
_PRICE_BY_POSITION = Doubt(
    "The rule for price counts positions, which other rows may not share.",
    DOUBT_WEIGHTS["the price rule counts positions"],
)
_SPLIT = Doubt(
    "Each price stands in an element after its product's; check the first rows.",
    DOUBT_WEIGHTS["products spread over several elements"],
)


@dataclass(frozen=True)
class HtmlList:
    rows_rules: list[RawRule]
    fields: RowFields
    doubts: list[Doubt]
    # Could the results be elsewhere, or missing?
    is_contested: bool
    is_in_side_box: bool

    @property
    def priced_row_count(self) -> int:
        return sum(bool(row.current) for row in self.fields.prices)

    def draft_policy(self) -> DraftPolicy:
        rules = {name: self.fields.learn_rules(name) for name in LEARNT_FIELDS}
        doubts = self.doubts + list_price_doubts(self.fields)
        return DraftPolicy.build(self.rows_rules, rules, doubts)


def find_html_list(page: Page, hints: Hints, whole_cards: bool = False) -> HtmlList | None:
    """Find the likeliest list. With `whole_cards`, a row holds all of its card's text."""
    has_example = bool(hints.example.name or hints.example.price)
    lists = [
        found
        for found in find_product_lists(page, hints)
        if found.completeness > MIN_COMPLETENESS
        and (not has_example or any(_shows_example(page, card, hints) for card in found.cards))
    ]
    if not lists:
        return None
    cards = lists[0].cards
    fields = RowFields(page, cards, hints)
    parts = fields.list_parts()
    if whole_cards:
        for card, own in zip(cards, parts, strict=True):
            own += filter(get_own_text, iter_content(card))
    selector = induce_rows_selector(page, cards, parts, hints.empty_page)
    matches = [element for element in page.root.iter() if element in selector.elements]
    rows = _keep_one_a_card(matches, cards)
    if rows and rows != cards:
        fields = RowFields(page, rows, hints)
    if not rows or not fields.learn_rules("price"):
        return None
    doubts = [] if has_example else _list_choice_doubts(page, lists, hints)
    is_contested = bool(doubts)
    if is_brittle(selector.css):
        doubts.append(_BRITTLE_ROWS)
    rows_rules = write_rows_rules(selector.css, hints.empty_page)
    return HtmlList(rows_rules, fields, doubts, is_contested, lists[0].is_in_side_box)


def _shows_example(page: Page, card: Element, hints: Hints) -> bool:
    example = hints.example
    if example.name:
        captions = card.xpath("descendant-or-self::*/@title | .//@alt")
        return compact_text(example.name) in compact_text(" ".join([get_text(card), *captions]))
    return any(tag.amount == example.price for tag in page.get_price_tags(card))


def _keep_one_a_card(matches: list[Element], cards: list[Element]) -> list[Element]:
    """Drop the matches inside another, and those around several cards."""
    cards_in = Counter(ancestor for card in cards for ancestor in card.iterancestors())
    kept = {match for match in matches if cards_in[match] <= 1}
    return [match for match in matches if match in kept and kept.isdisjoint(match.iterancestors())]


# Doubts


def _list_choice_doubts(page: Page, lists: list[ProductList], hints: Hints) -> list[Doubt]:
    best, *others = lists
    doubts = [_SIDE_BOX] if best.is_in_side_box else []
    if others and others[0].score > RIVAL_SCORE_SHARE * best.score:
        sentence = f"Another list, of {len(others[0].cards)} products, could be the results."
        doubts.append(Doubt(sentence, DOUBT_WEIGHTS["another list could be the results"]))
    if is_product_page(page, best.cards, hints):
        doubts.append(_PRODUCT_PAGE)
    return doubts


def list_price_doubts(fields: RowFields) -> list[Doubt]:
    doubts = [_doubt_guesses(fields), _doubt_price_rules(fields)]
    roles = [row.current[0].role for row in fields.prices if row.current]
    if roles.count(Role.BEFORE_TAX) > len(roles) / 2:
        doubts.append(BEFORE_TAX)
    return list(filter(None, doubts))


def _doubt_guesses(fields: RowFields) -> Doubt | None:
    guessed = [row for row in fields.prices if row.is_guessed and row.current]
    if not guessed:
        return None
    amounts = ", ".join(dict.fromkeys(f"{price.amount:f}" for price in guessed[0].candidates))
    return Doubt(
        f"{len(guessed)} of {len(fields.rows)} rows show several prices without saying which one "
        f"everyone pays; of {amounts}, {guessed[0].current[0].amount:f} was taken.",
        DOUBT_WEIGHTS["a price was guessed"]
        + DOUBT_WEIGHTS["a price was guessed in all rows"] * len(guessed) / len(fields.rows),
    )


def _doubt_price_rules(fields: RowFields) -> Doubt | None:
    rules = [Rule.model_validate(rule) for rule in fields.learn_rules("price")]
    reader = FieldReader(fields.page)
    view = reader.get_view("price")
    misread, row_count = 0, len(fields.rows)
    for row, prices in zip(fields.rows, fields.prices, strict=True):
        matches = (match for rule in rules for match in run(rule, row, view=view))
        given = next(filter(None, map(reader.read_amount, matches)), None)
        misread += given is not None and all(given != price.amount for price in prices.current)
    if misread:
        return Doubt(
            f"In {misread} of {row_count} rows the rule for price may find another amount.",
            DOUBT_WEIGHTS["the price rule finds another amount"]
            + DOUBT_WEIGHTS["the price rule finds another amount in all rows"]
            * misread
            / row_count,
        )
    return _PRICE_BY_POSITION if any("nth-child" in str(rule.css) for rule in rules) else None


# Lists whose products each spread over neighbouring elements, such as two rows of a table


@dataclass(frozen=True)
class _SplitProducts:
    """Each product's element with its name, and the sibling `distance` later with its price."""

    heads: list[Element]
    tails: list[Element]
    distance: int

    def start_at_head(self, rule: RawRule) -> RawRule:
        """Rewrite the rule for a tail to start at its head."""
        css, tail = rule["css"], self.tails[0]
        way = " + ".join([self.heads[0].tag, *["*"] * (self.distance - 1)])
        options = f"{way} + {tail.tag} {css}", f"{way} + {css}"
        return {"css": max(options, key=self._count_heads_served)}

    def _count_heads_served(self, css: str) -> int:
        return sum(bool(compile_css(css)(head)) for head in self.heads)


def draft_split_policy(page: Page, hints: Hints, min_products: int) -> DraftPolicy | None:
    """Learn the longest list of products that spread over siblings, if it is long enough."""
    groups = (group for group in iter_priced_groups(page) if len(group) >= min_products)
    found = filter(None, (_find_heads(page, group) for group in groups if _are_siblings(group)))
    products = max(found, key=lambda products: len(products.heads), default=None)
    if not products:
        return None
    heads, tails = RowFields(page, products.heads, hints), RowFields(page, products.tails, hints)
    if not tails.learn_rules("price"):
        return None
    rules = {
        "name": heads.learn_rules("name"),
        "brand": heads.learn_rules("brand"),
        "url": heads.learn_rules("url"),
        "price": list(map(products.start_at_head, tails.learn_rules("price"))),
        "regular_price": list(map(products.start_at_head, tails.learn_rules("regular_price"))),
        "image": heads.learn_rules("image"),
        "availability": heads.learn_rules("availability"),
    }
    rows_rule = _induce_heads_rule(heads, rules["price"])
    return DraftPolicy.build([rows_rule], rules, [_SPLIT, *list_price_doubts(tails)])


def _induce_heads_rule(heads: RowFields, price_rules: list[RawRule]) -> RawRule:
    """Select the heads by their own marks, or else by the price that follows them."""
    parts = [[head, *own] for head, own in zip(heads.rows, heads.list_parts(), strict=True)]
    selector = induce_rows_selector(heads.page, heads.rows, parts)
    if selector.elements == set(heads.rows) and not is_brittle(selector.css):
        return {"css": selector.css}
    paths = (compile_css(rule["css"]).path for rule in price_rules)
    has_price = " | ".join(path.replace("descendant-or-self", "self", 1) for path in paths)
    return {"xpath": f"//{heads.rows[0].tag}[.//a][{has_price}]"}


def _are_siblings(tails: list[Element]) -> bool:
    """Tell whether they share their parents. Otherwise each has a card around it."""
    parents = {tail.getparent() for tail in tails}
    return len(tails) >= MIN_SPLIT_PRODUCTS * len(parents) and not is_in_side_box(tails[0])


def _find_heads(page: Page, tails: list[Element]) -> _SplitProducts | None:
    earlier = [
        list(islice(tail.itersiblings("*", preceding=True), MAX_SIBLINGS_TO_PRICE))
        for tail in tails
    ]
    for distance in range(1, MAX_SIBLINGS_TO_PRICE + 1):
        tail_of = {
            before[distance - 1]: tail
            for before, tail in zip(earlier, tails, strict=True)
            if len(before) >= distance and not any(map(page.get_price_tags, before[:distance]))
        }
        names = {head: name for head in tail_of if (name := _get_linked_text(page, head))}
        distinct = len(set(names.values()))
        if distinct >= MIN_SPLIT_PRODUCTS and distinct > MIN_SHARE_WITH_OWN_NAME * len(tails):
            return _SplitProducts(list(names), [tail_of[head] for head in names], distance)
    return None


def _get_linked_text(page: Page, element: Element) -> str:
    return "".join(get_text(anchor) for anchor in element.iter("a") if page.get_link(anchor))
