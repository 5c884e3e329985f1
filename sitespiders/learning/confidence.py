"""How sure learning and repair are: confidence starts at 1, and each doubt takes a share away."""

from collections.abc import Iterable
from math import prod
from typing import NamedTuple

# From this confidence on, rules are called sure, and a crawl may use a repair.
SURE = 0.8

# The share of the confidence that each doubt takes away.
# One that ends in "all rows" is multiplied by the share of the rows that it holds for.
DOUBT_WEIGHTS = {
    # The list
    "the page is one product's": 0.6,
    "the list is in a side box": 0.55,
    "another list could be the results": 0.35,
    "products spread over several elements": 0.25,
    "few rows": 0.2,
    "ROWS is brittle": 0.05,
    # The prices
    "prices may be in cents": 0.5,
    "prices have no currency sign": 0.45,
    "a price was guessed": 0.15,
    "a price was guessed in all rows": 0.25,
    "the price rule finds another amount": 0.1,
    "the price rule finds another amount in all rows": 0.8,
    "the price rule counts positions": 0.15,
    "prices are without tax": 0.1,
    "the currency is unknown or guessed": 0.05,
    # The offers
    "no row is as the example says": 0.7,
    "no name in all rows": 0.7,
    "no price in all rows": 0.7,
    "no url in all rows": 0.3,
    "rows share their names": 0.3,
    # The search
    "no search was found": 0.3,
    "no name holds the query": 0.3,
    # Each of these alone leaves less than SURE.
    "the shop was not asked": 0.25,
    "a second query was not read": 0.3,
    "an empty result was not read": 0.25,
    # A repair
    "the name was not found again": 0.9,
    "the price was not found again": 0.9,
    "another field was not found again": 0.2,
    "a filter was left out": 0.2,
    "a field was found by its name alone": 0.15,
    "the results have moved": 0.1,
    "the brand was not found again": 0.05,
    "NEXT finds no link": 0.05,
}


class Doubt(NamedTuple):
    """What to tell the user, and the share of the confidence that it takes away."""

    sentence: str
    weight: float = 0


BEFORE_TAX = Doubt(
    "The page seems to show these prices without tax; if so, add TAX with the percentage.",
    DOUBT_WEIGHTS["prices are without tax"],
)


def compute_confidence(doubts: Iterable[Doubt]) -> float:
    return round(prod((1 - doubt.weight for doubt in doubts), start=1.0), 2)


def list_sentences(doubts: Iterable[Doubt]) -> list[str]:
    """Return what the doubts say, the gravest first."""
    return [doubt.sentence for doubt in sorted(doubts, key=lambda doubt: -doubt.weight)]
