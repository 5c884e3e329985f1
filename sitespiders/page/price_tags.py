"""Every sum of money that a page shows, with what its markup and its words say that it is."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from sitespiders.page.elements import Element, label, labels, own_text, shown
from sitespiders.page.text import Piece, join_pieces, text_pieces
from sitespiders.prices.amounts import PriceSpan, find_amounts
from sitespiders.prices.locales import conventions
from sitespiders.prices.parsing import machine_amount, roles_of
from sitespiders.prices.roles import Role

PRICE_LABEL = re.compile(
    r"pri[cs]e|preis|prix|precio|preco|prezzo|prijs"
    r"|\b(cena|cost|prc|fiyat|harga|hinta|kaina|(pris|pret|gia)\b)"
)

_LONGEST_TAG = 120
_LONGEST_CONTEXT = 70
MAX_PIECES = 14
_DIGIT = re.compile(r"\d")
_RANGE = re.compile(r" ?([-~〜]|to|bis|à) ?")
_BARE_NUMBER = re.compile(r"\d[\d .,']*(-|\*)?")
_FIGURE = re.compile(r"\d[.,]\d\d(?!\d)|\d[ .,']\d{3}(?!\d)|^\d{3,6}$")
_SIGN_ICON = re.compile(
    r"currency|rupee|ro?uble|\b(inr|rs|rub|rur|eur|euro|usd|gbp|try|kr|yen|won)\b"
)


@dataclass(frozen=True, eq=False)
class PriceTag:
    element: Element
    value: Decimal
    currency: str | None = None
    has_sign: bool = False
    # What the element's own words make of it, and what the words next to the element do.
    role: Role | None = None
    role_nearby: Role | None = None
    # How many letters stand in the element beside the sum.
    letters: int = 0

    def parts(self) -> list[Element]:
        return [self.element] if _is_loose(self.element) else list(self.element.iter())


class _Line(NamedTuple):
    """A short element's text, and the numbers in it."""

    pieces: list[Piece]
    text: str
    starts: list[int]
    numbers: list[PriceSpan]


class _Sighting(NamedTuple):
    element: Element
    line: _Line
    amount: PriceSpan


class TagFinder:
    """A `lenient` one also takes numbers that have no currency sign and are not called a price."""

    def __init__(self, locale: str | None, currency: str | None, lenient: bool = False) -> None:
        self._is_price = _could_be_price if lenient else _is_bare_price
        self._local = conventions(locale)
        self._currency = currency
        self._lines: dict[Element, _Line | None] = {}

    def tags(self, root: Element) -> list[PriceTag]:
        """In page order."""
        found: dict[tuple[Element, Decimal], PriceTag] = {}
        for element in shown(root):
            for tag in self._tags_at(element):
                if tag.value > 0:
                    found.setdefault((tag.element, tag.value), tag)
        return list(found.values())

    def _tags_at(self, element: Element) -> Iterator[PriceTag]:
        if _DIGIT.search(own_text(element)):
            for sightings in self._sightings(element):
                if tag := _tag_of(sightings, self._is_price):
                    yield tag
        elif element.get("itemprop") in ("price", "lowPrice") and not len(element):
            yield PriceTag(element, machine_amount(element.get("content")) or Decimal(0))

    def _sightings(self, element: Element) -> Iterator[list[_Sighting]]:
        """Each number of the element's own text, as it reads there and in ever wider context."""
        line = self._line_of(_own_pieces(element)) if _is_loose(element) else self._line(element)
        if line is None:
            return
        for amount in line.numbers:
            digit = _DIGIT.search(line.text, amount.start)
            first = digit.start() if digit else amount.start
            number = max(at for at, start in enumerate(line.starts) if start <= first)
            if line.pieces[number][1] is element:
                offset = first - line.starts[number]
                piece = line.pieces[number]
                wider = () if _is_loose(element) else self._wider(element, piece, offset)
                yield [_Sighting(element, line, amount), *wider]

    def _wider(self, element: Element, piece: Piece, offset: int) -> Iterator[_Sighting]:
        for ancestor in islice(element.iterancestors(), 4):
            line = self._line(ancestor)
            if line is None or piece not in line.pieces:
                return
            at = line.starts[line.pieces.index(piece)] + offset
            if amount := next((each for each in line.numbers if each.start <= at < each.end), None):
                yield _Sighting(ancestor, line, amount)

    def _line(self, element: Element) -> _Line | None:
        if element not in self._lines:
            self._lines[element] = self._line_of(text_pieces(element, with_everything=True))
        return self._lines[element]

    def _line_of(self, runs: Iterable[Piece]) -> _Line | None:
        worded = (each for each in runs if each[0].strip())
        pieces = list(islice(worded, MAX_PIECES + 1))
        if len(pieces) > MAX_PIECES or sum(len(raw.strip()) for raw, _ in pieces) > 600:
            return None
        text, starts = join_pieces(pieces)
        if len(text) > _LONGEST_TAG:
            return None
        return _Line(pieces, text, starts, find_amounts(text, self._local, self._currency))


def _is_loose(element: Element) -> bool:
    """Does the element's own text stand beside a product's name, with no box of its own?"""
    titles = element.iterdescendants("a", "h2", "h3", "h4")
    return any(sum(map(str.isalpha, "".join(each.itertext()))) > 8 for each in titles)


def _own_pieces(element: Element) -> list[Piece]:
    return [(run, element) for run in (element.text, *(child.tail for child in element)) if run]


def _tag_of(sightings: list[_Sighting], is_price: Callable[[_Sighting], bool]) -> PriceTag | None:
    whole = _whole_price(sightings, is_price)
    if whole is None:
        return None
    element, line, amount = sightings[whole]
    context = (each for each in sightings[whole + 1 :] if _is_context(each))
    letters = sum(map(str.isalpha, line.text[: amount.start] + line.text[amount.end :]))
    nearby = next(filter(None, map(_role, context)), None)
    role = _role(sightings[whole])
    return PriceTag(element, amount.value, amount.currency, amount.has_sign, role, nearby, letters)


def _whole_price(sightings: list[_Sighting], is_price: Callable[[_Sighting], bool]) -> int | None:
    """Which is the smallest element that holds the number with its sign and its cents?"""
    signed = next((at for at, each in enumerate(sightings) if each.amount.has_sign), None)
    if signed is None or not _sign_is_its_own(sightings[0], sightings[signed]):
        if not is_price(sightings[0]):
            return None
        signed = 0
    value = sightings[signed].amount.value
    if value >= 1 and value.as_tuple().exponent == -2:
        return signed
    for at, wider in enumerate(sightings[signed : signed + 3], signed):
        whole, fraction = divmod(wider.amount.value, 1)
        if whole and fraction and value in (whole, fraction, fraction * 100):
            return at
    return signed


def _sign_is_its_own(inner: _Sighting, signed: _Sighting) -> bool:
    """A name that ends in a number doesn't take the sign of the price that follows it."""
    text = inner.line.text
    return inner is signed or (sum(map(str.isalpha, text)) < 4 and "%" not in text)


def _is_bare_price(sighting: _Sighting) -> bool:
    """Shops that draw the currency sign with CSS still call the element a price."""
    return bool(
        _BARE_NUMBER.fullmatch(sighting.line.text)
        and (PRICE_LABEL.search(labels(sighting.element, 2)) or _has_sign_icon(sighting.element))
    )


def _has_sign_icon(element: Element) -> bool:
    icons = (each for each in element.iterchildren("i", "span") if not own_text(each))
    return any(_SIGN_ICON.search(label(each)) for each in icons)


def _could_be_price(sighting: _Sighting) -> bool:
    element, line, _ = sighting
    letters = sum(map(str.isalpha, line.text))
    if len(line.numbers) > 1 or "%" in line.text or line.text.startswith("("):
        return False
    if PRICE_LABEL.search(f"{labels(element, 3)} {line.text.lower()}"):
        return letters < 16
    return _is_bare_price(sighting) or (letters < 5 and bool(_FIGURE.search(line.text)))


def _is_context(sighting: _Sighting) -> bool:
    is_whole_card = any(True for _ in sighting.element.iter("img", "h2", "h3", "h4"))
    return len(sighting.line.text) <= _LONGEST_CONTEXT and not is_whole_card


def _role(sighting: _Sighting) -> Role | None:
    _, line, amount = sighting
    money = [each for each in line.numbers if each.has_sign or each is amount]
    at = money.index(amount)
    ends_range = at and _RANGE.fullmatch(line.text, money[at - 1].end, amount.start)
    if ends_range and money[at - 1].value < amount.value:
        return Role.OTHER
    return roles_of(line.text, money)[at]
