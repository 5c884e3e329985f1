"""Find the sums of money in a text."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache

from sitespiders import vocabulary
from sitespiders.prices.currencies import (
    CODES,
    MAX_SIGN_LENGTH,
    NO_DECIMALS,
    THREE_DECIMALS,
    currency_of_sign,
    is_money,
    known_sign,
)
from sitespiders.prices.locales import Conventions

NUMBER = (
    r"\d{1,2}(?:,\d\d){1,3},\d{3}(?:\.\d+)?(?!\d)"  # 1,23,456 in India
    r"|(?!0)\d{1,3}(?P<group>[ '.,])\d{3}(?:(?P=group)\d{3})*(?:[.,]\d+)?(?!\d)"
    r"|\d+(?:[.,]\d+)?"
    r"|(?<![\w.,])[.,]\d\d(?!\d)"
)
_NUMBER = re.compile(NUMBER)
MAX_DIGITS = 20
# Letters of the scripts that put spaces between words, and so around a sign.
_SPACED_LETTERS = re.compile(r"[A-Za-zÀ-ÖØ-öø-\u06ff\u1e00-\u1fff]+")
_ONLY_BEFORE = frozenset({"rm", "rp", "s/", "b/", "R", "Q", "K", "L", "N", "P"})
_ONLY_AFTER = frozenset({"円", "元", "원", "р"})
_NO_CENTS = re.compile(r"[.,:/] ?[-=]{1,2}(?!\d)")
_CENTS_AFTER_SIGN = re.compile(r" ?(\d\d)(?![\w%]|[.,]\d| ?[%€$£x×])")
_NAMED_CENTS = re.compile(r"\.? ?(\d\d?) ?([^\W\d]+)\b")
_SUBUNIT = re.compile(r" ?(¢|cents?\b|ct\b\.?|(?<! )c$)|(p)\b(?!\.\w)")
# "-.95" and "249:50 kr", as Swiss and Swedish shops write them, and cents in raised digits.
_ODD_CENTS = re.compile(
    r"(?P<nought>(?<![\w.,-])--?)(?=[.,]\d\d(?!\d))|(?<=\d):(?=\d\d ?(?:kr|SEK)\b)"
    r"|(?<=\d)[.,]?(?P<raised>[⁰¹²³⁴-⁹]{2})"
)
_HINT_OF_ODD_CENTS = re.compile(r"[-:⁰¹²³⁴-⁹]")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_MYRIADS = re.compile(r"[万萬만](?: (?=[\d,]+원))?(\d{1,4}|\d,\d{3})?(?![\d,])")
# Powers of ten: by the keys of the vocabulary's `multiples`, and by the letter after a number.
_POWERS = {"thousand": 3, "lakh": 5, "million": 6, "crore": 7, "billion": 9}
_POWER_OF_LETTER = {"k": 3, "K": 3, "M": 6}
_MULTIPLE = re.compile(r"(?P<letter>[kKM])\b| ?(?P<word>[^\W\d]{2,9})(?![\w-])\.?")
_FOREIGN_FORMS = re.compile(
    r"[’‘`´ʼ٬٫،–—−‒\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff！-～￠-￦]"
)
_PLAIN_FORMS = {
    **dict(zip("’‘`´ʼ٬٫،–—−‒￠￡￥￦", "''''',.,----¢£¥₩", strict=True)),
    **{chr(code): chr(code - 0xFEE0) for code in range(ord("！"), ord("～") + 1)},
}


@dataclass(slots=True)
class PriceSpan:
    """A number, and where it stands in the text together with its currency sign."""

    value: Decimal
    currency: str | None
    has_sign: bool
    start: int
    end: int
    sign: str | None = None


def plain_text(text: str) -> str:
    """Return `text` with one kind of space, apostrophe and dash, and no invisible marks."""
    if not text.isascii():
        text = _FOREIGN_FORMS.sub(lambda found: _PLAIN_FORMS.get(found[0], ""), text)
    return " ".join(text.split())


def with_plain_cents(text: str) -> str:
    """Rewrite a `plain_text` so that cents follow a whole number and a decimal mark."""
    if not _HINT_OF_ODD_CENTS.search(text):
        return text

    def plain(found: re.Match[str]) -> str:
        mark = "," if "." in text[max(found.start() - 4, 0) : found.start()] else "."
        return "0" if found["nought"] else mark + (found["raised"] or "").translate(_LOWERED)

    return _ODD_CENTS.sub(plain, text)


def find_amounts(text: str, local: Conventions, stated: str | None) -> list[PriceSpan]:
    """Find every number in a `plain_text`. `stated` is the currency that the shop declares."""
    amounts: list[PriceSpan] = []
    position = 0
    while number := _NUMBER.search(text, position):
        if len(number[0]) > MAX_DIGITS:
            position = number.end()
            continue
        amounts.append(_read_amount(text, number, position, local, stated))
        position = amounts[-1].end
    return amounts


def gaps_around(text: str, amounts: list[PriceSpan]) -> list[str]:
    """Return the text before the first amount, between each two, and after the last."""
    ends = [0, *(amount.end for amount in amounts)]
    starts = [*(amount.start for amount in amounts), len(text)]
    return [text[end:start] for end, start in zip(ends, starts, strict=True)]


def _read_amount(
    text: str, number: re.Match[str], floor: int, local: Conventions, stated: str | None
) -> PriceSpan:
    start, end = number.span()
    if suffix := _NO_CENTS.match(text, end) or _MYRIADS.match(text, end):
        end = suffix.end()
    hints = stated, local.currency
    before, lead = _sign_before(text[max(floor, start - MAX_SIGN_LENGTH - 3) : start], hints)
    after, trail = _sign_after(text[end : end + MAX_SIGN_LENGTH + 3], hints)
    power = 0
    if not (after or suffix) and (multiple := _MULTIPLE.match(text, end)):
        # "4K" and "a million" are money only with a sign before, or one after the word.
        rest = text[multiple.end() : multiple.end() + MAX_SIGN_LENGTH + 3]
        later = _sign_after(rest, hints) if multiple["word"] else (None, 0)
        if (before or later[0]) and (power := _read_power(multiple)):
            end, (after, trail) = multiple.end(), later
    if after and _belongs_to_next(text, end, end + trail, before, after):
        after, trail = None, 0
    # In "$25 CAD" the code settles what the sign leaves open.
    sign = after if after and (not before or after.upper() in CODES) else before
    currency = currency_of_sign(sign, stated, local.currency) if sign else stated
    value = decimal_of(number[0], local, currency, has_sign=bool(sign))
    amount = PriceSpan(value, currency, bool(sign), start - lead, end + trail, sign)
    if suffix and suffix.re is _MYRIADS:
        amount.value = Decimal(int(value * 10_000) + int((suffix[1] or "0").replace(",", "")))
    elif suffix and not sign:  # the dash of "1 795:-" stands for the money of the country
        amount.currency = stated or local.currency
        amount.has_sign = suffix[0][0] in ",:" and " " not in suffix[0]
    elif power:
        amount.value = Decimal(int(value.scaleb(power)))
    elif not sign:
        _apply_subunit(amount, text, local, stated)
    elif not before and number[0].replace(" ", "").replace(".", "", 1).isdecimal():
        _add_trailing_cents(amount, text)
    return amount


def _read_power(multiple: re.Match[str]) -> int:
    word = multiple["word"]
    return _list_powers().get(vocabulary.lower(word), 0) if word else _POWER_OF_LETTER[multiple[0]]


@cache
def _list_powers() -> dict[str, int]:
    multiples = vocabulary.table("multiples")
    return {word: _POWERS[key] for key, words in multiples.items() for word in words}


def _belongs_to_next(text: str, start: int, end: int, before: str | None, sign: str) -> bool:
    """Tell whether the sign after this number is the next one's, as in `2 for 1 $5.99`."""
    if before:
        return sign.upper() not in CODES or before.upper() in CODES or text[end:][:1].isdecimal()
    following = _NUMBER.match(text, end + (text[end : end + 1] == " "))
    if not following or text[start] != " ":
        return False
    if _sign_after(text[following.end() :][: MAX_SIGN_LENGTH + 3], ())[0] == sign:
        return False
    return text[end] != " " and not (sign == "€" and len(following[0]) == 2)


def _add_trailing_cents(amount: PriceSpan, text: str) -> None:
    """Add the cents that follow the sign, as in 34€90 and 49 zł 99 gr."""
    found = _NAMED_CENTS.match(text, amount.end)
    named = found if found and found[2] in vocabulary.words("cents") else None
    cents = named or (text[amount.end - 1] in "€$£" and _CENTS_AFTER_SIGN.match(text, amount.end))
    if not cents or amount.value.as_tuple().exponent != 0:
        return
    if named or cents[0][0] != " " or cents.end() == len(text):
        amount.value += Decimal(cents[1]).scaleb(-2)
        amount.end = cents.end()


def _apply_subunit(amount: PriceSpan, text: str, local: Conventions, stated: str | None) -> None:
    """Read 79¢ and 85p as money, but not 1080p or a box of 24 ct."""
    subunit = _SUBUNIT.match(text, amount.end)
    if not subunit or (amount.value >= 100 and subunit[1] != "¢"):
        return
    in_euros = (stated or local.currency) == "EUR"
    if subunit[2]:
        if (stated or local.currency or "GBP") != "GBP":
            return
        amount.currency = "GBP"
    elif in_euros:
        amount.currency = "EUR"
    elif subunit[1].startswith("ct"):
        return
    else:
        amount.currency = currency_of_sign("$", stated, local.currency)
    amount.value, amount.has_sign, amount.end = amount.value.scaleb(-2), True, subunit.end()


@lru_cache(maxsize=4096)
def _sign_before(text: str, hints: tuple[str | None, ...]) -> tuple[str | None, int]:
    """Find the longest sign that `text` ends with, and how many characters it takes."""
    core = text.rstrip().removesuffix(".")
    for start in range(max(len(core) - MAX_SIGN_LENGTH, 0), len(core)):
        if start and _one_word(core[start - 1], core[start]):
            continue
        sign = known_sign(core[start:])
        if sign and (sign == "R" == text or is_money(sign, hints)) and sign not in _ONLY_AFTER:
            return sign, len(text) - start
    return None, 0


@lru_cache(maxsize=4096)
def _sign_after(text: str, hints: tuple[str | None, ...]) -> tuple[str | None, int]:
    """Find the longest sign that `text` starts with, and how many characters it takes."""
    start = len(text) - len(text.lstrip())
    for end in range(min(len(text), start + MAX_SIGN_LENGTH), start, -1):
        if end < len(text) and _one_word(text[end - 1], text[end]):
            continue
        sign = known_sign(text[start:end])
        if sign and is_money(sign, hints) and sign not in _ONLY_BEFORE:
            return sign, end
    return None, 0


def _one_word(left: str, right: str) -> bool:
    return bool(_SPACED_LETTERS.fullmatch(left + right))


def decimal_of(number: str, local: Conventions, currency: str | None, *, has_sign: bool) -> Decimal:
    """Return the value of a match of NUMBER."""
    if number.isdecimal():
        return Decimal(number)
    cut = max(number.rfind("."), number.rfind(","))
    digits = number.replace(" ", "").replace("'", "").replace(",", "").replace(".", "")
    if cut < 0:
        return Decimal(digits)
    whole, mark, places = number[:cut], number[cut], len(number) - cut - 1
    if places == 3 and _groups_thousands(whole, mark, local, currency, has_sign):
        return Decimal(digits)
    return Decimal(f"{digits[:-places]}.{digits[-places:]}")


def _groups_thousands(
    whole: str, mark: str, local: Conventions, currency: str | None, has_sign: bool
) -> bool:
    """Tell whether `whole`, `mark` and three more digits are a whole number."""
    if not whole.isdecimal():
        return mark in whole or currency in NO_DECIMALS
    if len(whole) > 3 or int(whole) == 0:
        return False
    if currency in NO_DECIMALS:
        return True
    if currency in THREE_DECIMALS:
        return mark == "," and currency != "TND" and local.decimal_mark != ","
    # Templates often misstate their language, so a locale speaks for its own currency only.
    at_home = currency == local.currency or not has_sign
    return not (at_home and mark == local.decimal_mark)
