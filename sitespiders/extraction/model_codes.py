"""When letters after a model code make another model, and when they only give a colour or region.

Matching and the fit of a query both ask here.
"""

import re
from collections.abc import Iterable

from sitespiders.extraction.title_words import known_words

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
