"""The role of an amount (old price, unit price, shipping ...), from the words around it."""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import cache, lru_cache

from sitespiders.prices.price_units import PRICED_UNITS
from sitespiders.vocabulary import lower, pattern, words
from sitespiders.vocabulary.phrases import Phrases, Step, find_ends, find_spans
from sitespiders.vocabulary.units import spellings


class Role(StrEnum):
    CURRENT = "current"
    FORMER = "former"
    SAVING = "saving"
    UNIT = "unit"
    INSTALMENT = "instalment"
    MEMBER = "member"
    SHIPPING = "shipping"
    BEFORE_TAX = "before tax"
    SECOND_HAND = "second hand"
    OTHER = "other"


_USUALLY_AFTER = frozenset({Role.BEFORE_TAX, Role.UNIT, Role.INSTALMENT, Role.CURRENT})
# Beside a price a unit is short. CLDR's long forms would only slow the start.
MAX_UNIT_LENGTH = 10
# How far from its amount a label is looked for, in characters.
LABEL_LENGTH = 48
_SHORT_GAP = re.compile(r"\W{0,3}")
_PERCENTAGE = re.compile(r"\b\d+ ?%")
_END = re.compile(r"\W{0,5}$")

_Label = tuple[Role | None, list[Step]]


def roles_between(gaps: Sequence[str]) -> list[Role | None]:
    """Tell each amount's role, from the text before the first, between them and after the last."""
    roles: list[Role | None] = []
    label = role_before(gaps[0])
    for index, gap in enumerate(gaps[1:], 2):
        suffix = role_after(gap)
        next_label = role_before(gap) if index < len(gaps) else None
        # The same words can't both close one amount and open the next.
        if suffix and suffix is next_label:
            if suffix in _USUALLY_AFTER and label is None and ":" not in gap:
                next_label = None
            else:
                suffix = None
        roles.append(suffix if label in (None, Role.CURRENT) and suffix else label)
        label = next_label
    return roles


@lru_cache(maxsize=4096)
def role_before(text: str) -> Role | None:
    """Read the label that `text` ends with, as the role of the amount that follows."""
    if text.endswith("-") and text[-2:-1] in ("", " ", "("):
        return Role.SAVING
    if text.rstrip().endswith("+") and text.replace(" ", "") != "1+":
        return Role.OTHER
    if not text.strip():
        return None
    text = lower(text[-LABEL_LENGTH:])
    found = [
        (start, role)
        for role, steps in _list_labels_before()
        for start, end in find_spans(steps, text)
        if _is_followed_by_fillers(text, end)
    ]
    # The label that starts first wins, and then the first in the list.
    return min(found, key=lambda label: label[0])[1] if found else None


@lru_cache(maxsize=4096)
def role_after(text: str) -> Role | None:
    """Read the label that `text` starts with, as the role of the amount before it."""
    label = lower(text[:LABEL_LENGTH]).rstrip()
    start = len(label[:3]) - len(label[:3].lstrip(" *(,."))
    labels = _list_labels_after() if label[start:] else ()
    return next((role for role, steps in labels if find_ends(steps, label, start)), None)


def _is_followed_by_fillers(text: str, start: int) -> bool:
    """Tell whether nothing but words such as "price" and "of" stand from `start` to the end."""
    if _END.match(text, start):
        return True
    fillers = pattern("price", "starting_from", "label_filler"), _PERCENTAGE
    ends = {end for filler in fillers for end in find_ends([_SHORT_GAP, filler], text, start)}
    return any(_is_followed_by_fillers(text, end) for end in ends)


@cache
def _get_measures() -> Phrases:
    units = (word for key in PRICED_UNITS for word in spellings()[key])
    return Phrases(words("measure").union(word for word in units if len(word) <= MAX_UNIT_LENGTH))


def _build_labels(*rows: tuple[Role | None, *tuple[Step | str, ...]]) -> list[_Label]:
    return [
        (role, [re.compile(step) if isinstance(step, str) else step for step in steps])
        for role, *steps in rows
    ]


@cache
def _list_labels_before() -> list[_Label]:
    """List the labels that may stand before an amount.

    Each row is a role, then the phrases, regexes and gaps that make up one of its labels.
    """
    tax, measure = pattern("tax"), _get_measures()
    return _build_labels(
        (Role.OTHER, pattern("other_amount")),
        (Role.OTHER, pattern("free"), range(26), pattern("starting_from")),
        (None, pattern("not_a_label")),
        (Role.FORMER, pattern("former_price")),
        (Role.SAVING, pattern("saving")),
        (Role.UNIT, pattern("unit_price")),
        (Role.UNIT, pattern("per"), " ?(?:100|1)? ?", measure),
        (Role.UNIT, pattern("price"), " ?/ ?", measure),
        (Role.UNIT, r"\b1 ?(?=\w+ ?=)", measure),
        (Role.INSTALMENT, pattern("instalment")),
        (Role.MEMBER, pattern("member_price")),
        (Role.SHIPPING, pattern("shipping")),
        (Role.BEFORE_TAX, pattern("before_tax")),
        (Role.BEFORE_TAX, pattern("excluding"), r"\.? ?", tax),
        (Role.SECOND_HAND, pattern("second_hand_price")),
        (Role.CURRENT, pattern("current_price")),
        (Role.CURRENT, pattern("including"), r"\.? ?", tax),
    )


@cache
def _list_labels_after() -> list[_Label]:
    """List the labels that may follow an amount.

    The last regex of a row rules out a label that reads better as the next amount's.
    """
    tax = r"\.? ?(?:\d+ ?% )?", pattern("tax")
    with_tax, per = pattern("current_price_after"), Phrases(words("per", "per_after") | {"/"})
    measure = r" ?(?:\d+ ?)?", _get_measures()
    return _build_labels(
        (Role.FORMER, pattern("former_price_after"), r"(?!.{0,9}\d)"),
        (Role.SAVING, pattern("saving_after"), "(?!:)"),
        (Role.UNIT, per, *measure),
        (Role.UNIT, r"(?:kg|lb)\.?$"),
        (Role.UNIT, with_tax, " ?", per, *measure),
        (Role.INSTALMENT, pattern("instalment_after")),
        (Role.INSTALMENT, per, " ?", pattern("period")),
        (Role.INSTALMENT, pattern("per_period"), " ?", pattern("period")),
        (Role.MEMBER, pattern("member_price_after"), r"(?!.{0,3}\d)"),
        (Role.SHIPPING, pattern("shipping_after"), r"\)?\.?$"),
        (Role.BEFORE_TAX, pattern("before_tax_after")),
        (Role.BEFORE_TAX, pattern("excluding", "plus"), *tax),
        (Role.OTHER, pattern("other_amount_after")),
        (Role.CURRENT, with_tax),
        (Role.CURRENT, pattern("including"), *tax),
    )
