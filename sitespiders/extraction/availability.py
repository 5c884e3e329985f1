"""Stock and condition, from schema.org's names and from shops' own words."""

import re
from functools import cache, lru_cache

from sitespiders import vocabulary
from sitespiders.vocabulary.phrases import Step, find_spans

# What markup and APIs call each state, in lower case and without separators.
_MACHINE_NAMES = {
    "InStock": "instock limitedavailability onlineonly instoreonly available true yes 1 y"
    " availablefororder lowstock",
    "OutOfStock": "outofstock soldout oos reserved unavailable notavailable nostock false no 0 n",
    "PreOrder": "preorder presale",
    "BackOrder": "backorder onbackorder madetoorder",
    "Discontinued": "discontinued",
}
_BY_MACHINE_NAME = {
    name: state for state, names in _MACHINE_NAMES.items() for name in names.split()
}
# Of phrases that start at the same place, the one listed first wins.
_CONCEPT_OF_STATE = {
    "Discontinued": "discontinued",
    "PreOrder": "pre_order",
    "BackOrder": "back_order",
    "OutOfStock": "out_of_stock",
    "InStock": "in_stock",
}
STOCK_CONCEPTS = ("stock_label", *_CONCEPT_OF_STATE.values())
# Of the conditions in one text, the one listed first wins.
_CONDITIONS = ("refurbished", "damaged", "used", "new")
# The joint in UsedCondition, or in the texts of two elements run together.
_JOINED_WORDS = re.compile(r"(?<=[a-z])(?=[A-Z])|_")
MAX_TEXT_LENGTH = 300


def parse_availability(text: object) -> str | None:
    """Read `InStock`, `OutOfStock`, `PreOrder`, `BackOrder` or `Discontinued`, if it is said."""
    return _availability(str(text)[:MAX_TEXT_LENGTH]) if isinstance(text, str | int) else None


def stock_wording(text: str) -> tuple[str, int, int] | None:
    """Find the availability that a sentence states, and where the phrase starts and ends.

    The phrase that starts first decides, so "not in stock" is never read as "in stock".
    """
    text = vocabulary.lower(text)
    if not vocabulary.pattern(*STOCK_CONCEPTS).search(text):
        return None
    found = [
        (state, start, end)
        for state, steps in _list_stock_wordings()
        for start, end in sorted(find_spans(steps, text), reverse=True)
    ]
    return min(found, key=lambda wording: wording[1], default=None)


def parse_condition(text: object) -> str | None:
    """Read `new`, `used`, `refurbished` or `damaged`, if it is said."""
    return _condition(text[:MAX_TEXT_LENGTH]) if isinstance(text, str) else None


@lru_cache(maxsize=1024)
def _availability(text: str) -> str | None:
    name = text.strip().rstrip("/").rpartition("/")[2] if "schema.org" in text else text
    if named := _BY_MACHINE_NAME.get(re.sub(r"^schema:|[\W_]", "", name.lower())):
        return named
    if text.strip().isdecimal():
        return "InStock" if int(text) else "OutOfStock"
    words = _separate_words(text)
    first = stock_wording(words)
    if not first:
        return None
    # "Out of stock. Available on back order" can still be ordered.
    then = stock_wording(words[first[2] :]) if first[0] == "OutOfStock" else None
    return then[0] if then and then[0] != "InStock" else first[0]


@lru_cache(maxsize=1024)
def _condition(text: str) -> str | None:
    words = vocabulary.pattern("not_a_condition").sub("", vocabulary.lower(_separate_words(text)))
    said = (name for name in _CONDITIONS if vocabulary.mentions(words, f"condition_{name}"))
    return next(said, None)


def _separate_words(text: str) -> str:
    return " ".join(_JOINED_WORDS.sub(" ", text).split())


@cache
def _list_stock_wordings() -> list[tuple[str, list[Step]]]:
    """List each state with the steps of a wording for it. Of two at one place, the first wins."""
    label, no = vocabulary.pattern("stock_label", "in_stock"), vocabulary.pattern("answer_no")
    have, soon = vocabulary.pattern("in_stock"), vocabulary.pattern("in_the_future")
    end = re.compile(r"\W*$")
    denials: list[list[Step]] = [
        [label, re.compile(r" ?: ?0(?![.,]?\d)\b")],
        [label, re.compile(" ?: ?"), no, end],
        [have, re.compile(" "), soon, end],
        [have, re.compile(r" \w+ "), soon, end],
    ]
    for words_between in range(4):
        denials.append([soon, re.compile(rf"(?: [\w']+){{{words_between}}} "), have])
    wordings: list[tuple[str, list[Step]]] = []
    for state, concept in _CONCEPT_OF_STATE.items():
        wordings.append((state, [vocabulary.pattern(concept)]))
        wordings += [(state, steps) for steps in denials if state == "OutOfStock"]
    return wordings
