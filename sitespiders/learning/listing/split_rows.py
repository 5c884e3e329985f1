"""Lists whose products each spread over neighbouring elements, such as two rows of a table."""

from dataclasses import dataclass
from itertools import islice

from sitespiders.description.selectors import compile_css
from sitespiders.learning.listing.cards import repeated
from sitespiders.learning.listing.columns import Columns
from sitespiders.learning.listing.drafts import Doubt, Draft
from sitespiders.learning.listing.hints import Hints
from sitespiders.learning.listing.induction import Rule, as_written
from sitespiders.learning.listing.markup import price_doubts
from sitespiders.learning.listing.rows import rows_for
from sitespiders.learning.listing.side_boxes import is_at_the_side
from sitespiders.learning.listing.steps import is_brittle
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, iter_content
from sitespiders.page.shown_text import get_own_text

_FARTHEST = 3
_SPLIT = Doubt("Each price stands in an element after its product's; check the first rows.", 0.25)


@dataclass(frozen=True)
class _Halves:
    """Each product's element with its name, and the sibling `distance` later with its price."""

    heads: list[Element]
    tails: list[Element]
    distance: int

    def from_head(self, rule: Rule) -> Rule:
        """The rule for a tail, rewritten to start at its head."""
        css, tail = rule["css"], self.tails[0]
        way = " + ".join([self.heads[0].tag, *["*"] * (self.distance - 1)])
        options = f"{way} + {tail.tag} {css}", f"{way} + {css}"
        return {"css": max(options, key=self._heads_served)}

    def _heads_served(self, css: str) -> int:
        return sum(bool(compile_css(css)(head)) for head in self.heads)


def split_draft(page: Page, hints: Hints, least: float) -> Draft | None:
    """Nothing, unless the list has at `least` so many products."""
    groups = (each for each in repeated(page) if len(each) >= least and _is_a_run(each))
    found = filter(None, (_halves(page, group) for group in groups))
    halves = max(found, key=lambda each: len(each.heads), default=None)
    if not halves:
        return None
    heads, tails = Columns(page, halves.heads, hints), Columns(page, halves.tails, hints)
    if not tails.rules("price"):
        return None
    rules = {
        "name": heads.rules("name"),
        "url": heads.rules("url"),
        **{
            key: list(map(halves.from_head, tails.rules(key))) for key in ("price", "regular_price")
        },
        "image": heads.rules("image"),
    }
    rows = _rows_rule(heads, rules["price"])
    fields = {field: as_written(each) for field, each in rules.items() if each}
    return Draft({"ROWS": rows} | fields, [_SPLIT, *price_doubts(tails)])


def _rows_rule(heads: Columns, price: list[Rule]) -> Rule:
    """Heads that have no mark of their own are told by the price that follows them."""
    parts = [[head, *own] for head, own in zip(heads.rows, heads.parts(), strict=True)]
    rows = rows_for(heads.page, heads.rows, parts)
    if rows.elements == set(heads.rows) and not is_brittle(rows.css):
        return {"css": rows.css}
    paths = (
        compile_css(each["css"]).path.replace("descendant-or-self", "self", 1) for each in price
    )
    return {"xpath": f"//{heads.rows[0].tag}[.//a][{' | '.join(paths)}]"}


def _is_a_run(tails: list[Element]) -> bool:
    """Are they one another's siblings? Otherwise each has a card around it."""
    parents = {each.getparent() for each in tails}
    return len(parents) <= len(tails) / 3 and not is_at_the_side(tails[0])


def _halves(page: Page, tails: list[Element]) -> _Halves | None:
    earlier = [list(islice(tail.itersiblings("*", preceding=True), _FARTHEST)) for tail in tails]
    for distance in range(1, _FARTHEST + 1):
        pairs = {
            before[distance - 1]: tail
            for before, tail in zip(earlier, tails, strict=True)
            if len(before) >= distance and not any(map(page.get_price_tags, before[:distance]))
        }
        titles = {head: _linked_words(page, head) for head in pairs}
        if len(set(titles.values()) - {""}) > max(2, 0.7 * len(tails)):
            heads = [head for head in pairs if titles[head]]
            return _Halves(heads, [pairs[head] for head in heads], distance)
    return None


def _linked_words(page: Page, element: Element) -> str:
    anchors = (each for each in element.iter("a") if page.get_link(each))
    return "".join(get_own_text(part) for anchor in anchors for part in iter_content(anchor))
