"""How units are spelt: CLDR's words for each of our languages, and then the language files' own.

Babel takes a quarter of a second to load so many locales, so its words are kept in
cldr_units.json. `make units` writes that file.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from sitespiders import vocabulary

# For each key of the vocabulary's `units` that CLDR knows, its name there.
_CLDR_NAMES = {
    "mg": "mass-milligram",
    "g": "mass-gram",
    "kg": "mass-kilogram",
    "oz": "mass-ounce",
    "lb": "mass-pound",
    "ml": "volume-milliliter",
    "cl": "volume-centiliter",
    "dl": "volume-deciliter",
    "l": "volume-liter",
    "floz": "volume-fluid-ounce",
    "pint": "volume-pint",
    "qt": "volume-quart",
    "gal": "volume-gallon",
    "mb": "digital-megabyte",
    "gb": "digital-gigabyte",
    "tb": "digital-terabyte",
    "mm": "length-millimeter",
    "cm": "length-centimeter",
    "m": "length-meter",
    "in": "length-inch",
    "ft": "length-foot",
    "m2": "area-square-meter",
    "sqft": "area-square-foot",
    "w": "power-watt",
    "v": "electric-volt",
    "hz": "frequency-hertz",
    "mhz": "frequency-megahertz",
    "ghz": "frequency-gigahertz",
    "mp": "graphics-megapixel",
}
# In other languages these are seldom sold by, and are everyday words: a foot, a quarter.
_ENGLISH_ONLY = ("floz", "pint", "qt", "ft", "sqft")
# Between them, these numbers take every plural form.
_SAMPLE_NUMBERS = (1, 2, 3, 5, 11, 21, 100, 1.5)
# After these scripts' units, a word may follow without a space.
_FIRST_UNSPACED = "\u0e00"


@cache
def spellings() -> dict[str, list[str]]:
    """Return each unit's spellings as they are written, by its key in the vocabulary's `units`."""
    cldr = json.loads((files(__package__) / "cldr_units.json").read_bytes())["units"]
    unwanted = vocabulary.folded_words("not_units")
    return {
        key: [*(word for word in cldr.get(key, ()) if vocabulary.fold(word) not in unwanted), *own]
        for key, own in vocabulary.table("units").items()
    }


def find_unit(folded: str, start: int = 0) -> tuple[str, int] | None:
    """Return the key of the unit that is spelt at `start`, and where its spelling ends.

    The x of `330mlx24` may follow it directly.
    """
    index = _by_opening()
    opening = folded[start : start + 2]
    for spelling, key in index.get(opening if opening in index else opening[:1], []):
        if folded.startswith(spelling, start):
            end = start + len(spelling)
            if not folded[end : end + 1].isalnum() or _may_run_on(spelling, folded[end : end + 2]):
                return key, end
    return None


def _may_run_on(spelling: str, following: str) -> bool:
    if not spelling[-1].isalnum() or (following[0] == "x" and following[1:] in "0123456789 "):
        return True
    # 500g装 and 500克装 are weights, but 2本体 is no count and 5米色 no length.
    return following[0] >= _FIRST_UNSPACED and (
        spelling.isascii() or following[0] in vocabulary.words("after_unit")
    )


@cache
def _by_opening() -> dict[str, list[tuple[str, str]]]:
    """Index the folded spellings, longest first, by the one or two letters that they may open."""
    keys = {vocabulary.fold(word): key for key, words in spellings().items() for word in words}
    index = defaultdict(list)
    for spelling in sorted(keys, key=len, reverse=True):
        index[spelling[:2]].append((spelling, keys[spelling]))
    for opening, found in index.items():
        if len(opening) == 2 and opening[0] in keys:
            found.append((opening[0], keys[opening[0]]))
    return dict(index)


def build_cldr_file() -> str:
    """Return the text of cldr_units.json, for the languages that have a file."""
    languages = sorted(vocabulary.load().languages)
    lines = []
    for key, name in _CLDR_NAMES.items():
        asked = ["en"] if key in _ENGLISH_ONLY else languages
        words = sorted({word for language in asked for word in _ask_babel(name, language)})
        lines.append(f' "{key}": {json.dumps(words, ensure_ascii=False)}')
    source = "Unicode CLDR through Babel. Copyright Unicode, Inc., under the Unicode License v3."
    head = f'"source": "{source}",\n"languages": {json.dumps(languages)},\n"units": {{\n'
    return "{\n" + head + ",\n".join(lines) + "\n}}\n"


def _ask_babel(unit: str, language: str) -> Iterator[str]:
    from babel.units import format_unit

    for number in _SAMPLE_NUMBERS:
        for length in ("short", "long"):
            text = format_unit(number, unit, length, locale=language)
            if found := re.fullmatch(r"[\d.,]+\W*?([^\W\d]\D*)", text):
                yield " ".join(vocabulary.lower(found[1]).split()).removesuffix(".")
