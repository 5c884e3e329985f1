"""The unit that a price is for, where it is not for one piece: the `kg` of "£12.00/kg"."""

import re
from decimal import Decimal
from functools import cache, lru_cache

from sitespiders import vocabulary
from sitespiders.vocabulary.units import find_unit

# The keys of the vocabulary's `units` that a price can be for.
PRICED_UNITS = (
    *("g", "kg", "oz", "lb", "ml", "cl", "dl", "l", "floz", "gal"),
    *("m", "ft", "m2", "sqft"),
)
# The UN/CEFACT codes that schema.org uses.
_CODES = {
    "GRM": "g",
    "KGM": "kg",
    "ONZ": "oz",
    "LBR": "lb",
    "MLT": "ml",
    "CLT": "cl",
    "DLT": "dl",
    "LTR": "l",
    "OZA": "floz",
    "GLL": "gal",
    "MTR": "m",
    "FOT": "ft",
    "MTK": "m2",
    "FTK": "sqft",
}
_AMOUNT = re.compile(r"(?:(\d{1,4}(?:[.,]\d{1,2})?) ?)?")
_NEXT_LABEL = re.compile(r"\.? ?[:=]")
# How far from its amount a unit is looked for, in characters.
MAX_DISTANCE = 40


@lru_cache(maxsize=1024)
def parse_price_unit(text: str) -> str | None:
    """Read `kg` or `100 g` from a text that is about the unit: "KGM", "Kilo", "per 100g"."""
    amount, _, code = text.strip().rpartition(" ")
    folded = f"{amount} {_CODES[code]}".strip() if code in _CODES else vocabulary.fold(text)
    starts = (0, *(found.end() for found in _joiner().finditer(folded, 0, MAX_DISTANCE)))
    return next((found[0] for start in starts if (found := _read_unit(folded, start))), None)


@lru_cache(maxsize=4096)
def unit_after(text: str) -> str | None:
    """Read the unit that `text` starts with, as that of the amount before it."""
    folded = vocabulary.fold(text)
    joiner = _joiner_after().match(folded)
    found = _read_unit(folded, joiner.end()) if joiner else None
    # Grocers write "$4.99 lb".
    if not joiner and (bare := folded.strip(" .")) in ("kg", "lb"):
        return bare
    return found[0] if found and not _NEXT_LABEL.match(folded, found[1]) else None


@lru_cache(maxsize=4096)
def unit_before(text: str) -> str | None:
    """Read the unit that `text` ends with, as in "Price per kg:"."""
    folded = vocabulary.fold(text)
    if (compound := _compound().search(folded)) and (found := _read_unit(compound[1], 0)):
        return found[0]
    for joiner in _joiner().finditer(folded):
        found = _read_unit(folded, joiner.end())
        if found and not any(map(str.isalnum, folded[found[1] :])):
            # In "£2/kg" and "80 g/m²" the unit is the number's.
            return None if _has_number(folded[: joiner.start()][-8:]) else found[0]
    return None


def unit_around(before: str, after: str) -> str | None:
    """Read the unit of the amount between these texts."""
    return (unit_after(after[:MAX_DISTANCE]) if after else None) or (
        unit_before(before[-MAX_DISTANCE:]) if before else None
    )


def _has_number(text: str) -> bool:
    return any(map(str.isdigit, text))


def _read_unit(folded: str, start: int) -> tuple[str, int] | None:
    number = _AMOUNT.match(folded, start)
    unit = find_unit(folded, number.end()) if number else None
    if not number or not unit or unit[0] not in PRICED_UNITS:
        return None
    key, amount = unit[0], Decimal((number[1] or "1").replace(",", "."))
    if amount == 1000 and key in ("g", "ml"):
        key, amount = {"g": "kg", "ml": "l"}[key], Decimal(1)
    name = key if amount == 1 else f"{amount.normalize():f} {key}"
    return (name, unit[1]) if amount else None


@cache
def _joiner() -> re.Pattern[str]:
    return re.compile(rf"(?:/|{vocabulary.folded_regex('per')}) ?")


@cache
def _compound() -> re.Pattern[str]:
    endings = "|".join(sorted(vocabulary.folded_words("unit_price_ending")))
    return re.compile(rf"\b([^\W\d]{{2,}})-?(?:{endings})\W*$")


@cache
def _joiner_after() -> re.Pattern[str]:
    tax = vocabulary.folded_regex("current_price_after", "before_tax_after")
    per = vocabulary.folded_regex("per", "per_after")
    return re.compile(rf"[ *(,.-]{{0,3}}(?:{tax}\.? ?)?(?:/|{per}) ?")
