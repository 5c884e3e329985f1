"""Amounts with units in a title, and how much of a thing the title offers."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from sitespiders import vocabulary
from sitespiders.vocabulary.units import find_unit


@dataclass(frozen=True, slots=True)
class Quantity:
    amount: Decimal
    # kg, l or piece; or, of a price's unit, also m or m2.
    unit: str


class Measure(NamedTuple):
    """An amount in its dimension's own unit, and where in the text it stands."""

    amount: Decimal
    unit: str
    start: int
    end: int
    # The unit as written, by its key in the vocabulary.
    key: str = "piece"


# Longer titles only go on with keywords, and would cost time in every comparison.
MAX_TITLE_LENGTH = 400
# For each key of the vocabulary's `units`: its dimension's unit, and what it is worth in that.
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
    "qt": ("ml", "946.352946"),
    "gal": ("ml", "3785.411784"),
    # A British pint is a fifth more than an American one, so pints are compared only with pints.
    "pint": ("pt", "1"),
    "mb": ("gb", "0.001"),
    "gb": ("gb", "1"),
    "tb": ("gb", "1000"),
    "mm": ("mm", "1"),
    "cm": ("mm", "10"),
    "m": ("mm", "1000"),
    "in": ("mm", "25.4"),
    "ft": ("mm", "304.8"),
    "m2": ("sqm", "1"),
    "sqft": ("sqm", "0.09290304"),
    "cuft": ("cuft", "1"),
    "w": ("w", "1"),
    "v": ("v", "1"),
    "mah": ("mah", "1"),
    "ah": ("mah", "1000"),
    "hz": ("hz", "1"),
    "mhz": ("mhz", "1"),
    "ghz": ("mhz", "1000"),
    "rpm": ("rpm", "1"),
    "mp": ("mp", "1"),
    "percent": ("%", "1"),
    "piece": ("pack", "1"),
}
# What a unit price is for in each dimension, and how many of the dimension's own unit that is.
_PRICED_BY = {"g": ("kg", 1000), "ml": ("l", 1000), "mm": ("m", 1000), "sqm": ("m2", 1)}
# In millilitres, by the currency of the shop that sells them.
_PINTS = {"USD": "473.176473", "GBP": "568.26125", "EUR": "568.26125"}
_IMPERIAL_GALLON = Decimal("1.20094993")
# Units that are sold in halves and quarters.
_DIVIDED = frozenset({"gal", "qt", "pint", "lb"})
_NUMBER = r"\d{1,3}(?:,\d{3}){1,2}(?!\d)|\d{1,6}(?:[.,]\d{1,4})?|(?<![^\s(])\.\d{1,3}"
# An asterisk, or a Cyrillic or Greek letter, that stands for x after a number or its unit.
_TIMES_SIGN = re.compile(r"(\d ?(?:[^\W\d]{1,3}?\.? ?)??)[*хχ✕](?= ?\d)")
_TIMES_BEFORE = re.compile(r"(?<![\w.,])(\d{1,3}) ?x ?$")
_TIMES_AFTER = re.compile(r"\.? ?x ?(\d{1,3})(?![.,]?\d) ?")
_FRACTION = re.compile(r"(?<![\d.,/])(?<!\d )([13])[/⁄]$")
_SUM = re.compile(r"\+ ?\D{0,12}\d")
_ELECTRONIC_UNITS = frozenset({"gb", "w", "mah", "hz", "mhz", "mp"})
_CODE_SO_FAR = re.compile(r"[a-z]-?\d{1,4}x$")
_GENERATION = re.compile(r"[2-6]g|2[.,]4g")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_COUNT = re.compile(r"\d{1,4}(?![.,]?\d|\w)")
_NO_UNIT = re.compile(r"in[ -]?\d|(?<=1)st")
_BARE_NUMBER = re.compile(r"[ -]\d+(?!\w)")
_USUAL_GIGABYTES = re.compile(
    r"[123468]|12|16|18|24|32|36|48|64|96|12[08]|240|25[06]|320|480|500|512|825|960|[12]000|1024"
)
_USUAL_TERABYTES = re.compile(r"[1-9]|[12]\d|3[02]|1[.,][56]|\d\d?[.,]\d\d(?<!25)")
_RANGE_OF_CAPACITIES = re.compile(r"[ -]?\d+ ?tb")
_MEMORY = re.compile(r"(?:8|12|16|20|24|32|64|128|256|512)g")


def measures_in(folded: str) -> list[Measure]:
    """Find every amount with a unit in a folded title. `6 x 330 ml` is a pack of 6, then 330 ml."""
    text = _with_plain_times(folded)
    measures: list[Measure] = []
    for found in _amount_pattern().finditer(text):
        done = measures[-1].end if measures else 0
        if found.start() < done or not (measure := _read_measure(found, text)):
            continue
        if measures and _is_count_of(measures[-1], measure, text):
            measures[-1] = measures[-1]._replace(end=measure.start)
        measures += _with_multiplier(measure, text, done)
    return measures


def quantity_of(title: str | None, currency: str | None = None) -> Quantity | None:
    """Read the whole weight, volume or number of pieces on offer; None if it is doubtful.

    The shop's currency tells British pints and gallons from American ones.
    """
    if not title or len(title) > MAX_TITLE_LENGTH:
        return None
    folded = _with_plain_times(vocabulary.fold(title))
    measures = measures_in(folded)
    counts = {measure.amount for measure in measures if measure.unit == "pack"}
    contents = _find_contents(measures, currency)
    if len(counts) > 1 or _SUM.search(folded):
        return None
    if any(_is_doubtful(measure, folded) for measure in measures if measure.unit == "pack"):
        return None
    if contents and not _is_durable(title, measures):
        if any(_is_doubtful(measure, folded) for measure in contents):
            return None
        if not counts and _hints_at_several(contents, folded):
            return None
        is_each = _is_amount_of_each(measures, contents, folded)
        return _total_contents(contents, min(counts, default=Decimal(1)), is_each=is_each)
    return Quantity(counts.pop(), "piece") if counts else None


def quantity_of_unit(price_per: str) -> Quantity | None:
    """Return how much an offer's `price_per` is: `100 g` is 0.1 kg."""
    number, _, key = price_per.rpartition(" ")
    unit, worth = _UNITS.get(key, ("", ""))
    if unit not in _PRICED_BY or not re.fullmatch(r"|(?=.*[1-9])\d+(?:\.\d+)?", number):
        return None
    return _in_priced_unit(Decimal(number or 1) * Decimal(worth), unit)


def _with_plain_times(folded: str) -> str:
    """Write every sign of multiplication as x, keeping each character in its place."""
    return _TIMES_SIGN.sub(r"\1x", folded) if "*" in folded or not folded.isascii() else folded


def _read_measure(found: re.Match[str], text: str) -> Measure | None:
    if found["times"]:
        return Measure(Decimal(found["times"]), "pack", *found.span())
    if not (written := _find_unit_after(text, found.end())):
        is_count = found["pack_of"] and _COUNT.match(text, found.start("number"))
        return Measure(Decimal(found["number"]), "pack", *found.span()) if is_count else None
    (key, end), number = written, found["number"] or "0.5"
    unit, worth = _UNITS[key]
    # 1.000 g is a thousand grams, but 1,250 kg is a kilo and a quarter.
    is_thousands = _THOUSANDS.fullmatch(number) and Decimal(worth) <= 1
    if is_thousands or number.count(",") > 1:
        number = re.sub("[.,]", "", number)
    amount, start = Decimal(number.replace(",", ".")), found.start(found.lastgroup or 0)
    if key in _DIVIDED and amount in (2, 4) and (part := _FRACTION.search(text, 0, start)):
        amount, start = Decimal(part[1]) / amount, part.start()
    measure = Measure(amount * Decimal(worth), unit, start, end, key)
    if found["half"]:
        return measure if key in _DIVIDED else None
    return _in_context(measure, number, text)


def _find_unit_after(text: str, end: int) -> tuple[str, int] | None:
    """Find the unit after a number. "3 in 1", "1st" and "6 Gb/s" have none."""
    start = end + (text[end : end + 1] in (" ", "-"))
    found = find_unit(text, start)
    return (
        None
        if not found or _NO_UNIT.match(text, start) or text.startswith("/s", found[1])
        else found
    )


def _in_context(measure: Measure, number: str, text: str) -> Measure | None:
    """Drop a measure whose letters are no unit, as in KD-55X85L, a 5G phone or "USB 3 to HDMI"."""
    written = text[measure.start : measure.end]
    spelling = written.lstrip("0123456789., -")
    if len(spelling) == 1 and _CODE_SO_FAR.search(text, max(measure.start - 7, 0), measure.start):
        return None
    if spelling in vocabulary.words("capacity_lookalikes"):
        return measure if _is_capacity(measure, number, text) else None
    if spelling == "g" and measure.amount > 10_000:
        return None
    if spelling != "g" or " " in written:
        return measure
    if not vocabulary.pattern("electronics").search(text):
        return None if _GENERATION.fullmatch(written) else measure
    return measure._replace(unit="gb") if _MEMORY.fullmatch(written) else None


def _is_capacity(measure: Measure, number: str, text: str) -> bool:
    """Tell the French terabytes of "SSD 2 To" from "2 to 4 players", and 128 Gt from a 208 GT."""
    before, after = text[: measure.start], text[measure.end :]
    is_storage = bool(_folded_pattern("storage").search(f"{before} {after}"))
    if measure.key != "tb":
        return is_storage or (measure.key == "gb" and bool(_USUAL_GIGABYTES.fullmatch(number)))
    if not _USUAL_TERABYTES.fullmatch(number) or _RANGE_OF_CAPACITIES.match(after):
        return False
    if not re.match(r"[ -]\w", after):
        return True
    if _version_label().search(before[-16:]):
        return False
    is_range_or_adapter = _BARE_NUMBER.match(after) or _folded_pattern("adapters").search(text)
    return is_storage or (number in ("1", "2") and not is_range_or_adapter)


def _is_count_of(pack: Measure, measure: Measure, text: str) -> bool:
    """Tell whether these are the two halves of "3 pcs x 500 g" or "4 pots of 125 g"."""
    return (
        pack.unit == "pack"
        and measure.unit in ("g", "ml")
        and bool(_each_joiner().fullmatch(text, pack.end, measure.start))
    )


def _with_multiplier(measure: Measure, text: str, done: int) -> list[Measure]:
    if measure.unit in ("g", "ml", "pt", "pack", "gb"):
        if times := _TIMES_BEFORE.search(text, max(done, measure.start - 6), measure.start):
            return _multiplied(measure, Measure(Decimal(times[1]), "pack", *times.span()))
        if measure.unit != "gb" and (count := _find_count_after(measure, text)):
            return _multiplied(measure, count)
    return [measure]


def _find_count_after(measure: Measure, text: str) -> Measure | None:
    """Find the 5 of "700 g x 5" or "700 g x 5 pcs"."""
    if not (times := _TIMES_AFTER.match(text, measure.end)):
        return None
    key, end = find_unit(text, times.end()) or ("", times.end(1))
    if key != "piece" and (key or re.match("[a-z]", text[end : end + 1])):
        return None
    return Measure(Decimal(times[1]), "pack", times.start(), end)


def _multiplied(measure: Measure, times: Measure) -> list[Measure]:
    first, last = sorted((measure, times), key=lambda measure: measure.start)
    if measure.unit == "pack":
        return [Measure(measure.amount * times.amount, "pack", first.start, last.end)]
    if measure.unit == "gb":
        total = measure._replace(amount=measure.amount * times.amount)
        return sorted((total, times._replace(unit="modules")), key=lambda measure: measure.start)
    return [first, last]


def _find_contents(measures: list[Measure], currency: str | None) -> list[Measure]:
    """Return the weights and volumes. Pints count only where no other measure is given."""
    contents = [
        measure._replace(amount=measure.amount * _IMPERIAL_GALLON)
        if currency == "GBP" and measure.key == "gal"
        else measure
        for measure in measures
        if measure.unit in ("g", "ml")
    ]
    return contents or [
        measure._replace(amount=measure.amount * Decimal(pint), unit="ml")
        for measure in measures
        if measure.unit == "pt" and (pint := _PINTS.get(currency or ""))
    ]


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


def _hints_at_several(contents: list[Measure], folded: str) -> bool:
    """Spot a twin pack, or a count with a word that we don't know: "6 flasks of 1 l"."""
    before = folded[: contents[0].start]
    return bool(_several_pattern().search(folded) or _unknown_count().search(before))


def _starts_with_nutrient(text: str) -> bool:
    is_named = _folded_pattern("nutrient").match(text)
    return bool(is_named and not _folded_pattern("without_nutrient").match(text))


def _is_durable(title: str, measures: list[Measure]) -> bool:
    """Tell whether a weight or a volume is what the thing holds or weighs, not what is sold."""
    return bool(
        any(measure.unit in _ELECTRONIC_UNITS for measure in measures)
        or vocabulary.mentions(title, "durable_goods", "electronics")
    )


def _total_contents(contents: list[Measure], count: Decimal, *, is_each: bool) -> Quantity | None:
    amounts = sorted(measure.amount for measure in contents)
    if len({measure.unit for measure in contents}) > 1:
        return None
    # The same amount in two units (16 oz, 454 g): the metric one is the round one.
    one_piece = min(amounts, key=lambda amount: len(amount.normalize().as_tuple().digits))
    if _is_close(amounts[0], amounts[-1]):
        if count > 1 and not is_each:
            return None
        total = one_piece * count
    elif len(amounts) == 2 and _is_close(amounts[0] * count, amounts[1]):
        total = amounts[1]
    else:
        return None
    return _in_priced_unit(total, contents[0].unit)


def _in_priced_unit(amount: Decimal, unit: str) -> Quantity:
    name, size = _PRICED_BY[unit]
    return Quantity(Decimal(format((amount / size).normalize(), "f")), name)


def _is_amount_of_each(measures: list[Measure], contents: list[Measure], folded: str) -> bool:
    """Tell `330 ml, pack of 6` from `80 bags 250 g`, which may be 250 g in all."""
    ends_of_counts = {measure.end for measure in measures if measure.unit == "pack"}
    return bool(
        contents[0].unit == "ml"
        or any(measure.start in ends_of_counts for measure in contents)
        or re.search(r"\d ?x|x ?\d", folded)
        or _folded_pattern("each").search(folded)
    )


def _is_close(one: Decimal, other: Decimal) -> bool:
    return abs(one - other) <= other * Decimal("0.03")


@cache
def _amount_pattern() -> re.Pattern[str]:
    """Match a count of pieces, or a number that a unit may follow."""
    pack_of, half = (
        "|".join(map(re.escape, sorted(vocabulary.folded_words(concept))))
        for concept in ("pack_of", "half")
    )
    return re.compile(
        rf"""
        (?<![\da-wyzа-я])(?<![a-z]x)(?<!\d[.,])
        (?!(?<=[a-z]-)\d+(?:[a-z]|pc)(?:\b|x\d))  # CLI-8M is a code, not 8 metres
        (?:
            ^(?P<times>\d{{1,2}})\ ?x(?=\ [^\W\d])
          | (?P<pack_of>(?:{pack_of})\ )?(?P<number>{_NUMBER})
          | (?P<half>{half})
        )
        """,
        re.VERBOSE,
    )


@cache
def _each_joiner() -> re.Pattern[str]:
    return re.compile(rf"\.? ?(?:x|{vocabulary.folded_regex('each_of')}) ?")


@cache
def _several_pattern() -> re.Pattern[str]:
    twins = map(vocabulary.fold, ("twinpack", *vocabulary.table("synonyms")["twinpack"]))
    lookalikes = vocabulary.folded_regex("piece_lookalikes")
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, twins))})\b|\d ?{lookalikes}")


@cache
def _unknown_count() -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:[2-9]|[1-4]\d) [^\W\d]{{3,}}(?= ){_each_joiner().pattern}$")


@cache
def _version_label() -> re.Pattern[str]:
    return re.compile(rf"{vocabulary.folded_regex('version_label')}[ .-]?$")


@cache
def _doubtful_before() -> re.Pattern[str]:
    to, per = _folded_pattern("range_joiner").pattern, _folded_pattern("per_amount").pattern
    return re.compile(rf"(?:(?<![a-z\d])\d+ ?(?:[-~/⁄]|{to} )|{per} |\d ?x ?\d+ ?x ?)$")


@cache
def _folded_pattern(concept: str) -> re.Pattern[str]:
    return re.compile(vocabulary.folded_regex(concept))
