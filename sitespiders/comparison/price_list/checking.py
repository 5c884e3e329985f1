"""Checking a price list: each line's rivals, what changed, and what to charge."""

from collections.abc import Sequence
from dataclasses import replace

from sitespiders.comparison.matching import Overrides
from sitespiders.comparison.price_list.changes import PreviousOffers, add_changes
from sitespiders.comparison.price_list.lines import CheckedLine, PriceListLine
from sitespiders.comparison.price_list.rivals import find_rivals, find_unread_sites
from sitespiders.comparison.price_list.suggestions import (
    PricingRules,
    measure_margin,
    suggest_price,
)
from sitespiders.comparison.products import Product
from sitespiders.comparison.ranking import ComparisonOptions
from sitespiders.outcomes import ListOutcome, SiteOutcome


def check_lines(
    lines: Sequence[PriceListLine],
    products: list[Product],
    outcomes: Sequence[SiteOutcome],
    options: ComparisonOptions,
    overrides: Overrides | None,
    rules: PricingRules,
    past: PreviousOffers,
) -> list[CheckedLine]:
    if not lines:
        return []
    lines = [replace(line, vat=rules.vat) if line.vat is None else line for line in lines]
    asked = (outcome for outcome in outcomes if isinstance(outcome, ListOutcome))
    if moves := {url: to for outcome in asked for url, to in outcome.redirects.items()}:
        lines = [
            replace(line, urls=(*line.urls, *filter(None, map(moves.get, line.urls))))
            for line in lines
        ]
    checked = find_rivals(lines, products, options, overrides)
    for line in checked:
        line.unread_sites = find_unread_sites(line, outcomes)
    add_changes(checked, past, outcomes, options, overrides)
    for line in checked:
        line.margin_percent = measure_margin(line.own, line.own.price)
        line.suggestion = suggest_price(line, rules, options)
    return checked
