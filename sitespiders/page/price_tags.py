"""Finds the amounts of money on a page, with what their words and markup say that they are.

This is the evidence that rules, the product reader and the learner share. Each chooses for itself.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import islice, takewhile
from typing import NamedTuple

from sitespiders import vocabulary
from sitespiders.page.class_names import (
    get_name_words_around,
    get_named_role,
    get_names,
    is_named,
    names_say,
)
from sitespiders.page.elements import Element, iter_content, iter_lineage
from sitespiders.page.lines import Line
from sitespiders.page.shown_text import (
    ElementTest,
    Piece,
    get_own_pieces,
    get_own_text,
    get_short_text,
    iter_pieces,
    join_pieces,
)
from sitespiders.page.visibility import STRUCK_TAGS, StyleSheet, is_hidden, is_struck
from sitespiders.prices.amounts import PriceSpan, find_amounts, gaps_around
from sitespiders.prices.locales import conventions
from sitespiders.prices.parsing import (
    MAX_AMOUNT,
    Price,
    bare_prices,
    joins_a_range,
    machine_amount,
    read_price,
    roles_of,
    signed_amounts,
)
from sitespiders.prices.price_units import unit_around
from sitespiders.prices.roles import Role, roles_between

PAYABLE_ROLES = (None, Role.CURRENT)
# An old price is less than so many times the new one.
MAX_REDUCTION = 5
# How many elements, from the one that shows a price outwards, may say what it is.
MAX_BOXES = 4
# Lengths of text, in characters.
MAX_LABEL_LENGTH = 40
MAX_WRAPPER_LENGTH = 60
MAX_CONTEXT_LENGTH = 70
MAX_TAG_LENGTH = 120
MAX_LINE_LENGTH = 200
MAX_WORDS_IN_LABEL = 2
# Runs of text.
MAX_PIECES_IN_TAG = 14
MAX_PIECES_IN_BOX = 60

_SIDE_ROLES = (Role.SAVING, Role.UNIT, Role.INSTALMENT, Role.MEMBER, Role.SHIPPING)
_DIGIT = re.compile(r"\d")
_WITH_CENTS = re.compile(r"(?<![.,])\d+[.,]\d\d(?![.,]?\d)")
_CODE = re.compile(r"(?<![\w.,])(?=[A-Z]*\d+[A-Z]+\d)[A-Z\d]+\b(?![.,]\d)")
_BARE_NUMBER = re.compile(r"\d[\d .,']*(-|\*)?")
_FIGURE = re.compile(r"\d[.,]\d\d(?!\d)|\d[ .,']\d{3}(?!\d)|^\d{3,6}$")


@dataclass(frozen=True, eq=False)
class PriceTag:
    """An amount of money on a page."""

    price: Price
    # The element that shows it, then those around it whose markup may speak of it.
    boxes: Sequence[Element]
    line: Line
    styles: StyleSheet
    has_sign: bool = False
    sign: str | None = None
    # The words before it on its line, and all of that line's words.
    label: str = ""
    words: str = ""
    # What the words on its line make of it, and what those next to its element do.
    role: Role | None = None
    role_nearby: Role | None = None

    @property
    def amount(self) -> Decimal:
        return self.price.amount

    @property
    def currency(self) -> str | None:
        return self.price.currency

    @property
    def element(self) -> Element:
        return self.boxes[0]

    @cached_property
    def letter_count(self) -> int:
        return _count_letters(self.words)

    @cached_property
    def is_struck(self) -> bool:
        return is_shown_struck(self.boxes, self.styles)

    @cached_property
    def is_named_price(self) -> bool:
        return _names_a_price(self.boxes)

    @cached_property
    def named_role(self) -> Role | None:
        """What a name such as `old-price` or `cashback` on one of its boxes makes of it."""
        return find_named_role(self.boxes)

    def is_hidden_in(self, top: Element) -> bool:
        """Tell whether it, `top` or an element between them is hidden."""
        return any(is_hidden(box, self.styles) for box in iter_lineage(self.element, top))

    def list_parts(self) -> list[Element]:
        """Return the elements whose text is the tag's."""
        return [self.element] if _holds_a_name(self.element) else list(self.element.iter())


class _Numbers(NamedTuple):
    """A short element's text, and the numbers in it."""

    line: Line
    spans: list[PriceSpan]


class _Match(NamedTuple):
    """A number, as it reads in the text of one element."""

    element: Element
    numbers: _Numbers
    span: PriceSpan

    @property
    def text(self) -> str:
        return self.numbers.line.text


class TagFinder:
    """Reads the prices of one page: in its whole tree, along some lines, or in one element."""

    def __init__(self, styles: StyleSheet, locale: str | None, currency: str | None) -> None:
        self._styles = styles
        self._locale = locale
        self._currency = currency
        self._numbers: dict[Element, _Numbers | None] = {}

    def read_element(self, element: Element) -> Price | None:
        """Return the price to pay in `element`. A hidden or struck one is the last resort."""
        if not len(element):
            price = read_price(element.text or "", self._locale, self._currency)
        else:
            pieces = self._get_pieces(element, self.is_hidden_or_struck)
            price = (
                self._read_beside_other_amounts(element, pieces)
                or self._read_pieces(pieces)
                or self._read_last_resort(element)
            )
        if price is None and (amount := machine_amount(element.get("content"))):
            return Price(amount, self._currency)
        return price

    def is_hidden_or_struck(self, element: Element) -> bool:
        return is_struck(element, self._styles) or is_hidden(element, self._styles)

    def find_in_tree(self, root: Element, *, unsigned: bool = False) -> list[PriceTag]:
        """Find every tag in page order, each at the smallest element that shows all of it.

        With `unsigned`, numbers count that have no currency sign and are not named as prices.
        """
        is_price = _may_be_price if unsigned else _is_bare_price
        tags: dict[tuple[Element, Decimal], PriceTag] = {}
        for element in iter_content(root):
            for tag in self._find_at(element, is_price):
                if tag.amount > 0:
                    tags.setdefault((tag.element, tag.amount), tag)
        return _add_wrappers(list(tags.values()))

    def find_in_line(
        self, lines: Sequence[Line], index: int, get_boxes: Callable[[Element], list[Element]]
    ) -> list[PriceTag]:
        """Find the tags on one of `lines`, whose labels may be on the lines above and below.

        `get_boxes` gives an element and those around it that may speak of a price in it.
        """
        line = lines[index]
        if len(line.text) > MAX_LINE_LENGTH or not _DIGIT.search(line.text):
            return []
        spans = self._find_money_in_line(line, get_boxes)
        if not spans:
            return []
        gaps = gaps_around(line.text, spans)
        before = gaps[0] or _find_label_above(lines, index, get_boxes)
        after = gaps[-1] or _find_unit_below(lines, index)
        tags = []
        around = [before, *gaps[1:-1], after]
        for place, (span, role) in enumerate(zip(spans, roles_between(around), strict=True)):
            holder = line.get_holder_at(_find_first_digit(line.text, span))
            boxes = get_boxes(holder)[:MAX_BOXES] or [holder]
            tag = self._build_tag(span, boxes, line, gaps[place], "".join(gaps), role)
            if role is not None and (unit := _find_unit(around, place, role)):
                tag = replace(tag, price=replace(tag.price, per=unit))
            tags.append(tag)
        return [tag for tag in tags if 0 < tag.amount < MAX_AMOUNT]

    def _build_tag(
        self,
        span: PriceSpan,
        boxes: list[Element],
        line: Line,
        label: str,
        words: str,
        role: Role | None,
        role_nearby: Role | None = None,
    ) -> PriceTag:
        price = Price(span.value, span.currency)
        return PriceTag(
            price,
            boxes,
            line,
            self._styles,
            span.has_sign,
            span.sign,
            label,
            words,
            role,
            role_nearby,
        )

    def _find_numbers(self, text: str) -> list[PriceSpan]:
        return find_amounts(text, conventions(self._locale), self._currency)

    # In one element

    def _get_pieces(self, element: Element, skip: ElementTest | None) -> list[Piece]:
        return list(islice(iter_pieces(element, skip), MAX_PIECES_IN_BOX))

    def _read_pieces(self, pieces: list[Piece]) -> Price | None:
        return read_price(join_pieces(pieces)[0], self._locale, self._currency)

    def _read_last_resort(self, box: Element) -> Price | None:
        if (price := self._read_pieces(self._get_pieces(box, None))) is None:
            return None
        unstruck = self._get_pieces(box, lambda part: is_struck(part, self._styles))
        return price if self._read_pieces(unstruck) else replace(price, role=Role.FORMER)

    def _read_beside_other_amounts(self, box: Element, pieces: list[Piece]) -> Price | None:
        """Read the plain price in a box where a class calls another amount something else."""
        holders = [holder for text, holder in pieces if _DIGIT.search(text)]
        if len(holders) < 2:
            return None
        others = {
            holder
            for holder in holders
            if find_named_role(list(iter_lineage(holder, box))[:-1]) in _SIDE_ROLES
        }
        if not others:
            return None
        rest = [piece for piece in pieces if piece[1] not in others]
        text = join_pieces(rest)[0]
        signed = [span for span in self._find_numbers(text) if span.has_sign]
        is_plain = any(role in PAYABLE_ROLES for role in roles_of(text, signed))
        return self._read_pieces(rest) if is_plain else None

    # Along lines

    def _find_money_in_line(
        self, line: Line, get_boxes: Callable[[Element], list[Element]]
    ) -> list[PriceSpan]:
        numbers = self._find_numbers(line.text)
        if any(span.sign for span in numbers):
            # The R and the RM of a part number such as 82R400B3RM are no currencies.
            codes = [word.span() for word in _CODE.finditer(line.text)]
            numbers = [n for n in numbers if not any(a <= n.start < b for a, b in codes)]
        if signed := signed_amounts(line.text, numbers):
            return signed
        is_short = len(line.text) <= MAX_LABEL_LENGTH and line.place <= 30
        bare = bare_prices(line.text, numbers) if is_short or _WITH_CENTS.search(line.text) else []
        if not bare or line.text[: bare[0].start].strip(" :(*"):
            return bare
        boxes = get_boxes(line.get_holder_at(bare[0].start))[:3]
        return bare if "(" not in line.text and _names_a_price(boxes) else []

    # In the whole tree

    def _find_at(self, element: Element, is_price: Callable[[_Match], bool]) -> Iterator[PriceTag]:
        if _DIGIT.search(get_own_text(element)):
            for matches in self._match_numbers(element):
                if (whole := _find_whole_price(matches, is_price)) is not None:
                    yield self._build_tag_of_match(matches[whole], matches[whole + 1 :])
        elif element.get("itemprop") in ("price", "lowPrice") and not len(element):
            price = Price(machine_amount(element.get("content")) or Decimal(0), None)
            yield PriceTag(price, [element], Line([("", element)], "", [0]), self._styles)

    def _build_tag_of_match(self, match: _Match, wider: list[_Match]) -> PriceTag:
        label = match.text[: match.span.start]
        words = label + match.text[match.span.end :]
        nearby = next(filter(None, map(_read_role, filter(_is_context, wider))), None)
        return self._build_tag(
            match.span, [match.element], match.numbers.line, label, words, _read_role(match), nearby
        )

    def _match_numbers(self, element: Element) -> Iterator[list[_Match]]:
        """Yield each number of the element's own text, as it reads there and in its ancestors."""
        is_loose = _holds_a_name(element)
        numbers = self._read_line(get_own_pieces(element)) if is_loose else self._read(element)
        if numbers is None:
            return
        pieces, starts = numbers.line.pieces, numbers.line.starts
        for span in numbers.spans:
            digit = _find_first_digit(numbers.line.text, span)
            index = max(index for index, start in enumerate(starts) if start <= digit)
            if pieces[index][1] is element:
                wider = () if is_loose else self._widen(pieces[index], digit - starts[index])
                yield [_Match(element, numbers, span), *wider]

    def _widen(self, piece: Piece, offset: int) -> Iterator[_Match]:
        for ancestor in islice(piece[1].iterancestors(), 4):
            numbers = self._read(ancestor)
            if numbers is None or piece not in numbers.line.pieces:
                return
            digit = numbers.line.starts[numbers.line.pieces.index(piece)] + offset
            if span := next(
                (span for span in numbers.spans if span.start <= digit < span.end), None
            ):
                yield _Match(ancestor, numbers, span)

    def _read(self, element: Element) -> _Numbers | None:
        if element not in self._numbers:
            self._numbers[element] = self._read_line(iter_pieces(element))
        return self._numbers[element]

    def _read_line(self, runs: Iterable[Piece]) -> _Numbers | None:
        pieces = list(islice((run for run in runs if run[0].strip()), MAX_PIECES_IN_TAG + 1))
        if len(pieces) > MAX_PIECES_IN_TAG or sum(len(raw.strip()) for raw, _ in pieces) > 600:
            return None
        line = Line(pieces, *join_pieces(pieces))
        if len(line.text) > MAX_TAG_LENGTH:
            return None
        return _Numbers(line, self._find_numbers(line.text))


def looks_like_money(text: str, span: PriceSpan) -> bool:
    """Tell whether a number in running text has a currency sign or cents."""
    return bool(span.value and (span.has_sign or _WITH_CENTS.search(text, span.start, span.end)))


def count_signed_amounts(text: str) -> int:
    """Count the amounts in running `plain_text` that have a currency sign."""
    spans = find_amounts(text, conventions(None), None)
    return sum(not _is_inside_a_code(text, span) for span in spans if span.sign)


def find_named_role(boxes: Sequence[Element]) -> Role | None:
    """Find the role that the names of an element and of those around it give to its price."""
    for level, box in enumerate(boxes[:MAX_BOXES]):
        if role := get_named_role(box, in_any_name=True):
            if _is_short(box):
                return role
            if level < MAX_BOXES - 1 and (role := get_named_role(box)):
                return role
    return None


def is_shown_struck(boxes: Sequence[Element], styles: StyleSheet) -> bool:
    """Tell whether the first of `boxes` is struck through, or one around it strikes it."""
    for level, box in enumerate(boxes[:MAX_BOXES]):
        if is_struck(box, styles) and (level < MAX_BOXES - 1 or _is_short(box)):
            return True
    return bool(boxes) and any(map(_is_short, boxes[0].iterancestors(*STRUCK_TAGS)))


def _is_short(box: Element) -> bool:
    return get_short_text(box, MAX_WRAPPER_LENGTH) is not None


def _is_inside_a_code(text: str, span: PriceSpan) -> bool:
    """Tell whether letters only happen to spell a currency, as KD does in x9KD41."""
    if not (span.sign and span.sign.isalpha() and span.sign.isascii()):
        return False
    beside = text[span.start - 1 : span.start], text[span.end : span.end + 1]
    return any(letter.isascii() and letter.isalnum() for letter in beside)


def _names_a_price(boxes: Iterable[Element]) -> bool:
    return any(names_say(get_names(box), "price", "amount") for box in boxes)


def _count_letters(text: str) -> int:
    return sum(map(str.isalpha, text))


def _find_first_digit(text: str, span: PriceSpan) -> int:
    digit = _DIGIT.search(text, span.start)
    return digit.start() if digit else span.start


def _find_label_above(
    lines: Sequence[Line], index: int, get_boxes: Callable[[Element], list[Element]]
) -> str:
    """Find a label that stands in a cell or block of its own."""
    if not index or lines[index - 1].place == 0:
        return ""
    above, line = lines[index - 1], lines[index]
    if len(above.text) > MAX_LABEL_LENGTH or (_DIGIT.search(above.text) and above.text[-1] != "+"):
        return ""
    shared = set(get_boxes(above.holder)[:3]).intersection(get_boxes(line.holder)[:4])
    is_pair = above.holder.tag == "dt" or any(len(box) <= 3 for box in shared)
    return above.text + " " if is_pair or above.text.endswith(":") else ""


def _find_unit(gaps: Sequence[str], place: int, role: Role) -> str | None:
    """Find the unit that an amount is for. "Now £12/kg" has one, though its role is another."""
    is_last = place + 2 == len(gaps)
    is_own = role is Role.UNIT or is_last or gaps[place + 1].lstrip().startswith("/")
    return unit_around(gaps[place] * (role is Role.UNIT), gaps[place + 1]) if is_own else None


def _find_unit_below(lines: Sequence[Line], index: int) -> str:
    below = lines[index + 1].text if index + 1 < len(lines) else ""
    is_per = below.startswith("/") or below.partition(" ")[0] in vocabulary.words(
        "per", "per_after"
    )
    return below if is_per and len(below) < 14 else ""


def _add_wrappers(tags: list[PriceTag]) -> list[PriceTag]:
    """Add to each tag's boxes the ancestors that hold no other amount and little else."""
    amounts: dict[Element, set[Decimal]] = defaultdict(set)
    for tag in tags:
        for holder in iter_lineage(tag.element):
            amounts[holder].add(tag.amount)

    def is_wrapper(box: Element) -> bool:
        return len(amounts[box]) == 1 and _is_short(box)

    def list_boxes(element: Element) -> list[Element]:
        return [element, *takewhile(is_wrapper, islice(element.iterancestors(), MAX_BOXES - 1))]

    return [replace(tag, boxes=list_boxes(tag.element)) for tag in tags]


def _holds_a_name(element: Element) -> bool:
    """Tell whether the element's own text stands beside a product's name, in no box of its own."""
    titles = element.iterdescendants("a", "h2", "h3", "h4")
    return any(_count_letters(title.text_content()) > 8 for title in titles)


def _find_whole_price(matches: list[_Match], is_price: Callable[[_Match], bool]) -> int | None:
    """Find which match is in the smallest element that holds the number's sign and its cents."""
    signed = next((index for index, match in enumerate(matches) if match.span.has_sign), None)
    if signed is None or not _is_own_sign(matches[0], matches[signed]):
        if not is_price(matches[0]):
            return None
        signed = 0
    value = matches[signed].span.value
    if value >= 1 and value.as_tuple().exponent == -2:
        return signed
    for index, wider in enumerate(matches[signed : signed + 3], signed):
        whole, fraction = divmod(wider.span.value, 1)
        if whole and fraction and value in (whole, fraction, fraction * 100):
            return index
    return signed


def _is_own_sign(inner: _Match, signed: _Match) -> bool:
    """Tell whether the sign is the number's. A name that ends in one doesn't take the next sign."""
    return inner is signed or (_count_letters(inner.text) < 4 and "%" not in inner.text)


def _is_bare_price(match: _Match) -> bool:
    """Tell whether a lone number is a price whose currency sign is drawn with CSS."""
    if not _BARE_NUMBER.fullmatch(match.text):
        return False
    icons = (icon for icon in match.element.iterchildren("i", "span") if not get_own_text(icon))
    return names_say(get_name_words_around(match.element, 2), "price") or any(
        is_named(icon, "currency_icon") for icon in icons
    )


def _may_be_price(match: _Match) -> bool:
    text = match.text
    if len(match.numbers.spans) > 1 or "%" in text or text.startswith("("):
        return False
    if names_say(f"{get_name_words_around(match.element, 3)} {text.lower()}", "price"):
        return _count_letters(text) < 16
    return _is_bare_price(match) or (_count_letters(text) < 5 and bool(_FIGURE.search(text)))


def _is_context(match: _Match) -> bool:
    is_whole_card = next(match.element.iter("img", "h2", "h3", "h4"), None) is not None
    return len(match.text) <= MAX_CONTEXT_LENGTH and not is_whole_card


def _read_role(match: _Match) -> Role | None:
    span = match.span
    money = [other for other in match.numbers.spans if other.has_sign or other is span]
    index = money.index(span)
    lower = money[index - 1] if index and money[index - 1].value < span.value else None
    if lower and joins_a_range(match.text[lower.end : span.start].strip()):
        return Role.OTHER
    role = roles_of(match.text, money)[index]
    return None if role is Role.SECOND_HAND and _follows_a_name(match) else role


def _follows_a_name(match: _Match) -> bool:
    """Tell whether the words before a number end a linked name, as in "Zenit X2 (Used)"."""
    line = match.numbers.line
    before = line.text[: match.span.start].rstrip()
    link = next(
        (box for box in iter_lineage(line.get_holder_at(len(before) - 1)) if box.tag == "a"), None
    )
    own = line.get_holder_at(_find_first_digit(line.text, match.span))
    if link is None or link in iter_lineage(own):
        return False
    return len(link.text_content().split()) > MAX_WORDS_IN_LABEL
