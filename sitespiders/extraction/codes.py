"""A product's codes: GTINs, part numbers and SKUs, and what a model code's ending means.

Matching, price lists and the fit of a query all ask here.
"""

import re
from collections.abc import Iterable
from functools import cache
from itertools import cycle

from sitespiders.extraction.title_words import known_words
from sitespiders.vocabulary import fold_to_key, words

_GTIN = re.compile(r"(?:(?:GTIN|EAN|UPC|ISBN|JAN)(?:-?(?:8|1[0234]|A)\b)?\W*)?([\d -]+X?)", re.I)
_PLACEHOLDER_MPN = re.compile(r".{0,2}|(.)\1*")

# A code this long is one product's, where a shorter one may be a whole range's.
FULL_CODE_LENGTH = 7
# Two titles seldom share a code of this length by chance.
SHORT_CODE_LENGTH = 6
PROCESSOR = re.compile(r"i[3579]\d{4,5}[a-z]{0,2}\d?|\d{4,5}(?:u|h|hs|hx|hq|f|g\d)|n\d{4}")
# Looks like a code, but many products share it: DDR4, 1080p.
SPECIFICATION = re.compile(
    r"(?:g|lp)?ddr\d.*|pc\dl?\d{4,}.*|(?:usb|sata|pcie|lga|cl|ipx?|wifi|am|hdmi|hdr|win|class)\d+"
    r"|(?:rtx|gtx?|rx)\d+\D*|80211.*|[2-8][kg]|\d+x\d+.*"
    r"|[rw]?\d+(?:p|x|[mg]bp?s|pin|bits?|ports?|cores?|dpi|fps|ms)"
)
_NUMBERED_NAME = re.compile(r"(?=(?:[a-z]*[aeiouy]){2})[a-z]{5,}\d{1,4}")
REGIONS = frozenset({"na", "us", "uk", "eu", "de"})


def clean_gtin(text: object) -> str | None:
    """Return the digits of a GTIN-8, -12, -13 or -14 whose check digit is right, or None.

    An ISBN-10 becomes its GTIN-13, and a UPC that lost its leading zero gets it back.
    """
    found = _GTIN.fullmatch(str(text).strip()) if isinstance(text, str | int) else None
    if not found or not found[1].isascii():
        return None
    digits = found[1].replace(" ", "").replace("-", "")
    if len(digits) == 10 and "isbn" in found[0].lower():
        return convert_isbn(digits)
    if len(digits) == 11 and isinstance(text, int):
        digits = "0" + digits
    if len(digits) not in (8, 12, 13, 14) or not digits.isdecimal() or not int(digits):
        return None
    return digits if _check_digit(digits[:-1]) == digits[-1] else None


def convert_isbn(text: str) -> str | None:
    from stdnum import isbn

    return str(isbn.compact(isbn.to_isbn13(text))) if isbn.is_valid(text) else None


def _check_digit(digits: str) -> str:
    weighted = zip(reversed(digits), cycle((3, 1)))
    return str(-sum(int(digit) * weight for digit, weight in weighted) % 10)


def gtin_key(gtin: str | None) -> str:
    """Return a GTIN as it is compared, the same with any number of leading zeros. None is empty."""
    return gtin.zfill(14) if gtin else ""


def code_key(code: str | None) -> str:
    """Return a code as it is compared: its letters and digits. "Does not apply" is empty."""
    key = fold_to_key(code or "")
    return "" if not key or key in _list_words_for_no_code() else key


def mpn_key(mpn: str | None) -> str:
    """Return `code_key`, which for a maker's part number such as "00" or "XXXX" is empty too."""
    key = code_key(mpn)
    return "" if _PLACEHOLDER_MPN.fullmatch(key) else key


@cache
def _list_words_for_no_code() -> frozenset[str]:
    return frozenset(map(fold_to_key, words("no_part_number", "no_value")))


def is_full_code(code: str) -> bool:
    """Tell a maker's code for one product from a number, a chip or a name such as iPhone16."""
    patterns = (PROCESSOR, SPECIFICATION, _NUMBERED_NAME)
    is_common = code.isdigit() or any(pattern.fullmatch(code) for pattern in patterns)
    return len(code) >= FULL_CODE_LENGTH and not is_common


def may_be_left_off(ending: str, code: str) -> bool:
    """Tell whether shops write this code without the ending, as they do with a long one's."""
    return (
        len(code) + (len(ending) > 1) > FULL_CODE_LENGTH
        and not (code[-1].isdigit() and ending[:1].isdigit())
        and is_full_code(code)
        and ending not in known_words().editions
    )


def abbreviates_colour(letters: str, colours: Iterable[str]) -> bool:
    """Tell whether letters stand for one of the colours: BK, BLK or a printer's K for black."""
    pattern = "black" if letters == "k" else ".*".join(map(re.escape, letters))
    return any(re.match(pattern, colour) for colour in colours)


def is_colour_ending(ending: str, code: str, colours: Iterable[str]) -> bool:
    """Tell whether an ending gives the colour. After a short code, one letter is not enough.

    A silver 265S is not a 265.
    """
    is_short = len(code) < SHORT_CODE_LENGTH or code.isdigit()
    return not (is_short and len(ending) == 1) and abbreviates_colour(ending, colours)
