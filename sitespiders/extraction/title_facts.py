"""What a title says about the offer itself: that it is not new, or is priced by the kilo."""

import re
from functools import lru_cache
from typing import NamedTuple

from sitespiders import vocabulary
from sitespiders.extraction.availability import parse_condition
from sitespiders.extraction.quantities import MAX_TITLE_LENGTH, quantity_of
from sitespiders.items import Offer
from sitespiders.prices.price_units import MAX_DISTANCE, unit_before

_NOT_NEW = ("condition_refurbished", "condition_damaged", "condition_used")
_CLAUSE_BREAK = re.compile(r"[,;:|·•*!()\[\]{}【】（）]|\s[-–—/]|[-–—/]\s")
# A model's code or number, a size in gigabytes: signs of goods that are sold second hand.
_MODEL = re.compile(r"[a-z]-?\d|\d ?(?:[gt][bo]|[гт]б)\b|\b\d{3,4}\b")


class StatedCondition(NamedTuple):
    condition: str
    # The words that say so.
    phrases: tuple[str, ...]


def add_title_facts(offer: Offer) -> None:
    """Set the condition and the price's unit from the title, where nothing else has.

    A title outweighs a stated `new`, which many shops' templates give every product.
    """
    if not (title := offer.full_name):
        return
    if offer.condition in (None, "new") and (stated := find_condition(title)):
        offer.condition, offer.is_condition_inferred = stated.condition, True
    if offer.price is not None and offer.price_per is None:
        offer.price_per = find_price_unit(title)


def find_price_unit(title: str) -> str | None:
    """Read the `kg` of "Loose Carrots (per kg)"."""
    lowered = title.lower()
    if "/" not in title and vocabulary.words("per").isdisjoint(lowered.replace("(", " ").split()):
        return None
    # "Black/L" is a size, and "protein per 100 g" says nothing of the price.
    unit = unit_before(title[-MAX_DISTANCE:])
    return unit if unit in ("kg", "lb", "m2", "sqft") else None


@lru_cache(maxsize=1024)
def find_condition(title: str) -> StatedCondition | None:
    """Find the words by which a title says that its item is used, refurbished or damaged."""
    text = vocabulary.lower(title[:MAX_TITLE_LENGTH])
    pattern = vocabulary.pattern(*_NOT_NEW)
    if not pattern.search(text):
        return None
    text = vocabulary.pattern("not_a_condition").sub(lambda found: "x" * len(found[0]), text)
    phrases = tuple(found[0] for found in pattern.finditer(text) if _is_meant(found, text, title))
    condition = parse_condition(", ".join(phrases))
    return StatedCondition(condition, phrases) if condition else None


def _is_meant(found: re.Match[str], text: str, title: str) -> bool:
    """Tell the "occasion" of a used bicycle from that of an occasion dress."""
    if not vocabulary.pattern("condition_lookalike").fullmatch(found[0]):
        return True
    if text[: found.start()][-1:].isalnum():
        return False
    # Nobody sells used juice or shampoo.
    if (quantity := quantity_of(title)) and quantity.unit != "piece":
        return False
    before = _CLAUSE_BREAK.split(text[: found.start()])[-1].strip()
    after = _CLAUSE_BREAK.split(text[found.end() :])[0].strip()
    if not (before or after):
        return True
    is_at_an_end = not (before and after)
    if _MODEL.search(text) or vocabulary.mentions(text, "durable_goods", "product_kinds"):
        return is_at_an_end or not vocabulary.mentions(found[0], "condition_damaged")
    return is_at_an_end and not vocabulary.pattern("condition_by_model_only").fullmatch(found[0])
