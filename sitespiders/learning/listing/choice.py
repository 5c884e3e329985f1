"""Whether the results are the list that a page shows, or one in its JSON."""

from dataclasses import replace

from sitespiders.learning.listing.drafts import Doubt
from sitespiders.learning.listing.hints import Hints
from sitespiders.learning.listing.markup import ShownList, shown_list
from sitespiders.learning.listing.scripted import ScriptedList, scripted_list
from sitespiders.page.document import Page

_FEW = 6
_NO_SIGNS = Doubt("The numbers taken as prices have no currency sign; check them.", 0.45)


def results_of(
    page: Page, hints: Hints, whole_cards: bool = False
) -> ShownList | ScriptedList | None:
    """What the shopper sees is the better evidence, unless it is only a few teasers."""
    shown = None if page.is_json else shown_list(page, hints, whole_cards)
    if shown and shown.priced_rows > _FEW and not shown.is_contested:
        return shown
    scripted = scripted_list(page, _with_shown(hints, shown))
    if scripted and (not shown or _outweighs(scripted, shown)):
        return scripted
    if page.is_json or (shown and not _is_scant(shown)):
        return shown
    return _unsigned(page, hints, whole_cards, shown) or shown


def _with_shown(hints: Hints, shown: ShownList | None) -> Hints:
    """The few rows that are shown tell which of the JSON's prices a shopper sees."""
    if hints.known or not shown or shown.at_the_side:
        return hints
    prices = (each.tag.amount for row in shown.columns.prices for each in row.current[:1])
    return replace(hints, shown_prices=frozenset(prices))


def _is_scant(shown: ShownList) -> bool:
    return shown.at_the_side or shown.priced_rows < max(3, len(shown.columns.rows) / 2)


def _unsigned(
    page: Page, hints: Hints, whole_cards: bool, signed: ShownList | None
) -> ShownList | None:
    """A fuller list whose prices have no currency sign."""
    found = shown_list(page.with_unsigned_prices(), hints, whole_cards)
    if not found or _is_scant(found):
        return None
    if signed and not signed.at_the_side and found.priced_rows < 2 * signed.priced_rows:
        return None
    return replace(found, doubts=[*found.doubts, _NO_SIGNS])


def _outweighs(scripted: ScriptedList, shown: ShownList) -> bool:
    is_longer = scripted.table.size > 1.5 * len(shown.columns.rows)
    return shown.at_the_side or (is_longer and "variant" not in scripted.path.lower())
