"""The role of an amount (old price, unit price, shipping ...), from the words around it."""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import cache, lru_cache

from sitespiders.prices.price_units import PRICED_UNITS
from sitespiders.vocabulary import any_of, lower, phrases_to_regex, regex, words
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
# Beside a price a unit is short. CLDR's long forms would only slow the patterns' compiling.
MAX_UNIT_LENGTH = 10
# How far from its amount a label is looked for, in characters.
LABEL_LENGTH = 48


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
    return _role_of(_label_before().search(lower(text[-LABEL_LENGTH:]))) if text.strip() else None


@lru_cache(maxsize=4096)
def role_after(text: str) -> Role | None:
    """Read the label that `text` starts with, as the role of the amount before it."""
    label = lower(text[:LABEL_LENGTH]).rstrip()
    return _role_of(_label_after().match(label)) if label else None


def _role_of(label: re.Match[str] | None) -> Role | None:
    return Role.__members__.get(label.lastgroup or "") if label else None


@cache
def _measure() -> str:
    units = (word for key in PRICED_UNITS for word in spellings()[key])
    return phrases_to_regex(words("measure").union(w for w in units if len(w) <= MAX_UNIT_LENGTH))


@cache
def _label_before() -> re.Pattern[str]:
    """Match a label at the end of a text. The one that starts first wins, then the first here."""
    tax, measure = regex("tax"), _measure()
    per_unit = rf"(?:{regex('per')} ?(?:1 ?|100 ?)?|{regex('price')} ?/ ?|\b1 ?(?=\w+ ?=)){measure}"
    free_above = rf"{regex('free')}.{{0,25}}{regex('starting_from')}"
    labels = {
        Role.OTHER.name: f"{regex('other_amount')}|{free_above}",
        "NONE": regex("not_a_label"),
        Role.FORMER.name: regex("former_price"),
        Role.SAVING.name: regex("saving"),
        Role.UNIT.name: f"{regex('unit_price')}|{per_unit}",
        Role.INSTALMENT.name: regex("instalment"),
        Role.MEMBER.name: regex("member_price"),
        Role.SHIPPING.name: regex("shipping"),
        Role.BEFORE_TAX.name: rf"{regex('before_tax')}|{regex('excluding')}\.? ?{tax}",
        Role.SECOND_HAND.name: regex("second_hand_price"),
        Role.CURRENT.name: rf"{regex('current_price')}|{regex('including')}\.? ?{tax}",
    }
    filler = rf"{regex('price', 'starting_from', 'label_filler')}|\b\d+ ?%"
    return re.compile(rf"{any_of(labels)}(?:\W{{0,3}}(?:{filler}))*\W{{0,5}}$")


@cache
def _label_after() -> re.Pattern[str]:
    """Match a label at the start of a text, unless it reads better as the next amount's."""
    tax = rf"\.? ?(?:\d+ ?% )?{regex('tax')}"
    with_tax = regex("current_price_after")
    per_unit = rf"(?:/|{regex('per', 'per_after')}) ?(?:\d+ ?)?{_measure()}"
    per_period = f"(?:/|{regex('per', 'per_after', 'per_period')}) ?{regex('period')}"
    labels = {
        Role.FORMER.name: rf"{regex('former_price_after')}(?!.{{0,9}}\d)",
        Role.SAVING.name: f"{regex('saving_after')}(?!:)",
        Role.UNIT.name: f"(?:{with_tax} ?)?{per_unit}",
        Role.INSTALMENT.name: f"{regex('instalment_after')}|{per_period}",
        Role.MEMBER.name: rf"{regex('member_price_after')}(?!.{{0,3}}\d)",
        Role.SHIPPING.name: rf"{regex('shipping_after')}\)?\.?$",
        Role.BEFORE_TAX.name: f"{regex('before_tax_after')}|{regex('excluding', 'plus')}{tax}",
        Role.OTHER.name: regex("other_amount_after"),
        Role.CURRENT.name: f"{with_tax}|{regex('including')}{tax}",
    }
    return re.compile(rf"[ *(,.]{{0,3}}{any_of(labels)}")
