"""Amounts with units in a title, and how much of a thing the title offers."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Literal, NamedTuple

from sitespiders import vocabulary


@dataclass(frozen=True, slots=True)
class Quantity:
    amount: Decimal
    unit: Literal["kg", "l", "piece"]


class Measure(NamedTuple):
    """An amount in its dimension's own unit, and where in the text it stands."""

    amount: Decimal
    unit: str
    start: int
    end: int


# Longer titles only go on with keywords, and would cost time in every comparison.
MAX_TITLE_LENGTH = 400
# For measure key of the vocabulary's `units`: its dimension's unit, and what it is worth in that.
_UNITS = {
    "mg": ("mg", "1"),
    "g": ("g", "1"),
    "kg": ("g", "1000"),
    "oz": ("g", "28.349523125"),
    "lb": ("g", "453.59237"),
    "ml": ("ml", "1"),
    "cl": ("ml", "10"),
    "dl": ("ml", "100"),
    "l": ("ml", "1000"),
    "floz": ("ml", "29.5735295625"),
    "mb": ("gb", "0.001"),
    "gb": ("gb", "1"),
    "tb": ("gb", "1000"),
    "mm": ("mm", "1"),
    "cm": ("mm", "10"),
    "m": ("mm", "1000"),
    "in": ("mm", "25.4"),
    "ft": ("mm", "304.8"),
    "cuft": ("cuft", "1"),
    "w": ("w", "1"),
    "v": ("v", "1"),
    "mah": ("mah", "1"),
    "ah": ("mah", "1000"),
    "hz": ("hz", "1"),
    "mhz": ("mhz", "1"),
    "ghz": ("mhz", "1000"),
    "mp": ("mp", "1"),
    "percent": ("%", "1"),
    "piece": ("pack", "1"),
}
_NUMBER = r"\d{1,3}(?:,\d{3}){1,2}(?!\d)|\d{1,6}(?:[.,]\d{1,4})?|(?<![^\s(])\.\d{1,3}"
_TIMES_BEFORE = re.compile(r"(?<![\w.,])(\d{1,3}) ?x ?$")
_TIMES_AFTER = re.compile(r" ?x ?(\d{1,3})(?![.,]?\d|[a-z])")
_SUM = re.compile(r"\+ ?\D{0,12}\d")
_ELECTRONIC_UNITS = frozenset({"gb", "w", "mah", "hz", "mhz", "mp"})
_CODE_SO_FAR = re.compile(r"[a-z]-?\d{1,4}x$")
_GENERATION = re.compile(r"[2-6]g|2[.,]4g")
_MEMORY = re.compile(r"(?:8|12|16|20|24|32|64|128|256|512)g")


def measures_in(folded: str) -> list[Measure]:
    """Find every amount with a unit in a folded title. `6 x 330 ml` is a pack of 6, then 330 ml."""
    measures: list[Measure] = []
    for found in _measure_pattern().finditer(folded):
        done = measures[-1].end if measures else 0
        if found.start() >= done and (measure := _read_in_context(found, folded)):
            measures += _with_multiplier(measure, folded, done)
    return measures


def quantity_of(title: str | None) -> Quantity | None:
    """Read the whole weight, volume or number of pieces on offer; None if it is doubtful."""
    if not title or len(title) > MAX_TITLE_LENGTH:
        return None
    folded = vocabulary.fold(title)
    measures = measures_in(folded)
    counts = {measure.amount for measure in measures if measure.unit == "pack"}
    contents = [measure for measure in measures if measure.unit in ("g", "ml")]
    if len(counts) > 1 or _SUM.search(folded):
        return None
    if any(_is_doubtful(measure, folded) for measure in measures if measure.unit == "pack"):
        return None
    if contents and not _is_durable(title, measures):
        if any(_is_doubtful(measure, folded) for measure in contents):
            return None
        return _total_contents(contents, min(counts, default=Decimal(1)), folded)
    return Quantity(counts.pop(), "piece") if counts else None


def _read_in_context(found: re.Match[str], folded: str) -> Measure | None:
    """Read a match, unless its letter is no unit, as in KD-55X85L, a 5G phone or a Ryzen 5600G."""
    measure = _read_measure(found)
    if len(found["unit"] or "") == 1 and _CODE_SO_FAR.search(folded, 0, found.start()):
        return None
    if found["unit"] == "g" and measure.amount > 10_000:
        return None
    if found["unit"] != "g" or " " in found[0]:
        return measure
    if not vocabulary.pattern("electronics").search(folded):
        return None if _GENERATION.fullmatch(found[0]) else measure
    return measure._replace(unit="gb") if _MEMORY.fullmatch(found[0]) else None


def _read_measure(found: re.Match[str]) -> Measure:
    if count := found["count"] or found["times"]:
        return Measure(Decimal(count), "pack", *found.span())
    unit, worth = _units_by_spelling()[found["unit"]]
    number = found["number"]
    # 1.000 g is a thousand grams, but 1,250 kg is a kilo and a quarter.
    if (worth <= 1 and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", number)) or number.count(",") > 1:
        number = re.sub("[.,]", "", number)
    return Measure(Decimal(number.replace(",", ".")) * worth, unit, *found.span())


def _with_multiplier(measure: Measure, folded: str, done: int) -> list[Measure]:
    if measure.unit in ("g", "ml", "pack", "gb"):
        if times := _TIMES_BEFORE.search(folded, max(done, measure.start - 6), measure.start):
            return _multiplied(measure, Measure(Decimal(times[1]), "pack", *times.span()))
        if measure.unit != "gb" and (times := _TIMES_AFTER.match(folded, measure.end)):
            return _multiplied(measure, Measure(Decimal(times[1]), "pack", *times.span()))
    return [measure]


def _multiplied(measure: Measure, times: Measure) -> list[Measure]:
    first, last = sorted((measure, times), key=lambda measure: measure.start)
    if measure.unit == "pack":
        return [Measure(measure.amount * times.amount, "pack", first.start, last.end)]
    if measure.unit == "gb":
        total = measure._replace(amount=measure.amount * times.amount)
        return sorted((total, times._replace(unit="modules")), key=lambda measure: measure.start)
    return [first, last]


def _is_doubtful(measure: Measure, folded: str) -> bool:
    """Spot zero, the end of a range, a fraction, a rate (g/m²), a nutrient or a Russian year."""
    before, after = folded[: measure.start], folded[measure.end :]
    return bool(
        not measure.amount
        or _doubtful_before().search(before[-12:])
        or re.match(r"/(?:m|l\b|h\b|kg)", after)
        or _starts_with_nutrient(after.lstrip())
        or re.fullmatch(r"(?:19\d\d|20[012][1-9]) ?г", folded[measure.start : measure.end])
    )


def _starts_with_nutrient(text: str) -> bool:
    is_named = _folded_pattern("nutrient").match(text)
    return bool(is_named and not _folded_pattern("without_nutrient").match(text))


def _is_durable(title: str, measures: list[Measure]) -> bool:
    """Tell whether a weight or a volume is what the thing holds or weighs, not what is sold."""
    return bool(
        any(measure.unit in _ELECTRONIC_UNITS for measure in measures)
        or vocabulary.mentions(title, "durable_goods", "electronics")
    )


def _total_contents(contents: list[Measure], count: Decimal, folded: str) -> Quantity | None:
    amounts = sorted(measure.amount for measure in contents)
    if len({measure.unit for measure in contents}) > 1:
        return None
    # The same amount in two units (16 oz, 454 g): the metric one is the round one.
    one_piece = min(amounts, key=lambda amount: len(amount.normalize().as_tuple().digits))
    if _is_close(amounts[0], amounts[-1]):
        if count > 1 and _may_be_the_total(folded):
            return None
        total = one_piece * count
    elif len(amounts) == 2 and _is_close(amounts[0] * count, amounts[1]):
        total = amounts[1]
    else:
        return None
    amount = Decimal(format((total / 1000).normalize(), "f"))
    return Quantity(amount, "kg" if contents[0].unit == "g" else "l")


def _may_be_the_total(folded: str) -> bool:
    """Tell `80 bags 250 g`, which is 250 g in all, from `330 ml, pack of 6`."""
    times_or_volume = r"\d ?x|x ?\d|(?:ml|cl|\dl| l|fl\.? ?oz)\b"
    return not (re.search(times_or_volume, folded) or _folded_pattern("each").search(folded))


def _is_close(one: Decimal, other: Decimal) -> bool:
    return abs(one - other) <= other * Decimal("0.03")


@cache
def _units_by_spelling() -> dict[str, tuple[str, Decimal]]:
    return {
        vocabulary.fold(spelling): (unit, Decimal(worth))
        for key, (unit, worth) in _UNITS.items()
        for spelling in vocabulary.table("units")[key]
    }


@cache
def _measure_pattern() -> re.Pattern[str]:
    unit = _longest_first(_units_by_spelling())
    pack_of = _longest_first(vocabulary.folded_words("pack_of"))
    return re.compile(
        rf"""
        (?<![\da-wyzа-я])(?<![a-z]x)(?<!\d[.,])
        (?!(?<=[a-z]-)\d+(?:[a-z]|pc)(?:\b|x\d))  # CLI-8M is a code, not 8 metres
        (?:
            (?:{pack_of})\ (?P<count>\d{{1,4}})(?![.,]?\d|\w|\ (?:{unit})\b)
          | ^(?P<times>\d{{1,2}})\ ?x(?=\ [^\W\d])
          | (?P<number>{_NUMBER})[ -]?(?!in[ -]?\d)(?P<unit>{unit})
            (?:(?<=\W)|(?![^\W_x])(?!x[^\d ])(?!/s))
        )
        """,
        re.VERBOSE,
    )


@cache
def _doubtful_before() -> re.Pattern[str]:
    to, per = _folded_pattern("range_joiner").pattern, _folded_pattern("per_amount").pattern
    return re.compile(rf"(?:(?<![a-z\d])\d+ ?(?:[-~/⁄]|{to} )|{per} |\d ?x ?\d+ ?x ?)$")


@cache
def _folded_pattern(concept: str) -> re.Pattern[str]:
    return re.compile(vocabulary.phrases_to_regex(vocabulary.folded_words(concept)))


def _longest_first(texts: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(texts, key=lambda text: (-len(text), text))))
