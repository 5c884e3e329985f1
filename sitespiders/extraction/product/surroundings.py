"""The part of a page around the product's name: its lines, amounts, buttons and neighbours."""

import re
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import chain, islice, takewhile

from lxml.html import HtmlElement

from sitespiders.extraction.availability import parse_availability
from sitespiders.extraction.product.heading import likeness
from sitespiders.extraction.product.lines import Line, lines_around
from sitespiders.extraction.product.wording import BUY, BUY_NAMES, SUGGESTIONS
from sitespiders.items import SOLD_OUT
from sitespiders.page.class_names import is_out_of_sight, names_a_price, names_of
from sitespiders.page.document import text_of
from sitespiders.prices.amounts import PriceSpan, find_amounts, gaps_around
from sitespiders.prices.locales import conventions
from sitespiders.prices.parsing import LARGEST_AMOUNT, bare_prices, signed_amounts
from sitespiders.prices.roles import Role, roles_between

_LINES_IN_REACH = 90
MAX_AMOUNTS = 24
_LONGEST_LINE = 200
_LONGEST_LABEL = 40
_DIGIT = re.compile(r"\d")
_MAYBE_MONEY = re.compile(r"[$€£¥₹₽₺₩₪฿₫¢円元원]|\d[.,]\d\d\b|\d ?(?:kr|zł|Kč|Ft|TL|руб|грн)")
_PER_SOMETHING = re.compile(r"/|per |a month|pro |par ")


@dataclass
class ShownAmount:
    value: Decimal
    currency: str | None
    has_sign: bool
    sign: str | None
    role: Role | None
    line: Line
    holder: HtmlElement
    # The words before it on its line.
    label: str
    # All of its line but the amounts.
    words: str


class Surroundings:
    def __init__(
        self, heading: HtmlElement, reach: int, locale: str | None, currency: str | None
    ) -> None:
        self.heading = heading
        self.lines = lines_around(heading, reach)
        self._local = conventions(locale)
        self._currency = currency
        self._around_heading = {heading, *heading.iterancestors()}
        self._boxes: dict[HtmlElement, list[HtmlElement]] = {}

    @cached_property
    def amounts(self) -> list[ShownAmount]:
        """The amounts nearest to the name, in page order."""
        near = (i for i, line in enumerate(self.lines) if _remoteness(line) <= _LINES_IN_REACH)
        order = sorted(near, key=lambda index: _remoteness(self.lines[index]))
        found = (amount for index in order for amount in self._amounts_in(index))
        return sorted(islice(found, MAX_AMOUNTS), key=lambda amount: amount.line.place)

    @cached_property
    def buy_buttons(self) -> list[Line]:
        """The product's own buttons, whether or not they can be pressed."""
        near = (line for line in self.lines if _remoteness(line) <= _LINES_IN_REACH)
        return [line for line in near if self._is_buy_button(line)]

    @cached_property
    def has_distant_buy_button(self) -> bool:
        """Is there just one or two in the whole page? Styles may set them beside the name."""
        controls = self.heading.getroottree().iter("button", "input")
        buttons = filter(_says_buy, islice(controls, 600))
        shown = (not any(map(is_out_of_sight, self.boxes_of(each))) for each in buttons)
        return 0 < sum(shown) <= 2

    @cached_property
    def cards(self) -> set[HtmlElement]:
        """Like siblings that each hold a price, and a link to a page of its own or a name."""
        alike: defaultdict[object, set[HtmlElement]] = defaultdict(set)
        for amount in self.amounts:
            for box in self.boxes_of(amount.holder):
                alike[_kind_of(box)].add(box)
        cards: set[HtmlElement] = set()
        for boxes in alike.values():
            links = {box: _card_link(box) for box in boxes} if len(boxes) > 1 else {}
            if len(set(filter(None, links.values()))) > 1:
                cards.update(box for box, link in links.items() if link)
            elif len(boxes) > 2 and all(map(_has_own_name_and_button, boxes)):
                cards.update(boxes)
        return cards

    def boxes_of(self, element: HtmlElement) -> list[HtmlElement]:
        """`element` and those around it, up to the first that also holds the name."""
        if element not in self._boxes:
            outwards = chain([element], element.iterancestors())
            within = takewhile(lambda box: box not in self._around_heading, outwards)
            self._boxes[element] = list(within)
        return self._boxes[element]

    def is_neighbour(self, holder: HtmlElement) -> bool:
        """Is this text about another product?"""
        boxes = self.boxes_of(holder)
        return not self.cards.isdisjoint(boxes) or not self._suggestions.isdisjoint(boxes)

    def is_in_link(self, holder: HtmlElement) -> bool:
        return any(box.tag == "a" and _leads_away(box) for box in self.boxes_of(holder))

    def is_beside_picture_link(self, holder: HtmlElement) -> bool:
        small = (box for box in self.boxes_of(holder)[:6] if len(box) <= 6)
        pictures = (picture for box in small for picture in islice(box.iter("img"), 1))
        return any(map(self.is_in_link, pictures))

    @cached_property
    def _suggestions(self) -> set[HtmlElement]:
        """The sections under headings such as "You may also like"."""
        sections: set[HtmlElement] = set()
        for line in self.lines:
            if not 0 < line.place <= _LINES_IN_REACH:
                continue
            if 5 < len(line.text) < 70 and SUGGESTIONS.match(line.text.lower()):
                sections.update(self._section_under(line))
            elif line.place <= 4 and parse_availability(line.text) in SOLD_OUT:
                sections.update(filter(self._offers_a_substitute, self._section_under(line)))
        return sections

    def _offers_a_substitute(self, box: HtmlElement) -> bool:
        """Does `box` open with a heading in any language, or link to a name like the product's?"""
        if len(box) and box[0].tag in ("h2", "h3", "h4") and not _DIGIT.search(text_of(box[0])):
            return True
        name = text_of(self.heading)
        texts = (text_of(link) for link in islice(box.iter("a"), 8) if _leads_away(link))
        return any(" " in text and 0.4 <= likeness(text, name) < 1 for text in texts)

    def _section_under(self, line: Line) -> list[HtmlElement]:
        for box in self.boxes_of(line.holder)[:4]:
            if box.tag in ("a", "button", "li"):
                break
            following = list(islice(box.itersiblings("*"), 8))
            if any(_card_link(each, shortest=3) for each in following[:2]):
                return [each for each in following if _card_link(each, shortest=3)]
        return []

    def _is_buy_button(self, line: Line) -> bool:
        if len(line.text) > _LONGEST_LABEL:
            return False
        if not BUY.match(line.text.lower()):
            button = button_of(line)
            if button is None or not BUY_NAMES.search(f"{names_of(button)} {button.get('name')}"):
                return False
        return not self.is_neighbour(line.holder)

    def _amounts_in(self, index: int) -> list[ShownAmount]:
        line = self.lines[index]
        if len(line.text) > _LONGEST_LINE or not _DIGIT.search(line.text):
            return []
        is_short = len(line.text) <= _LONGEST_LABEL and line.place <= 30
        worth_reading = is_short or _MAYBE_MONEY.search(line.text)
        amounts = self._money_in(line) if worth_reading else []
        if not amounts:
            return []
        gaps = gaps_around(line.text, amounts)
        first, *middle, last = gaps
        wider = [first or self._label_above(index), *middle, last or self._unit_below(index)]
        return [
            ShownAmount(
                value=each.value,
                currency=each.currency,
                has_sign=each.has_sign,
                sign=each.sign,
                role=role,
                line=line,
                holder=line.holder_at(_first_digit(line.text, each)),
                label=label,
                words="".join(gaps),
            )
            for each, role, label in zip(amounts, roles_between(wider), gaps, strict=False)
            if 0 < each.value < LARGEST_AMOUNT
        ]

    def _money_in(self, line: Line) -> list[PriceSpan]:
        numbers = find_amounts(line.text, self._local, self._currency)
        if signed := signed_amounts(line.text, numbers):
            return signed
        bare = bare_prices(line.text, numbers)
        if not bare or line.text[: bare[0].start].strip(" :(*"):
            return bare
        boxes = self.boxes_of(line.holder_at(bare[0].start))[:3]
        is_price = "(" not in line.text and any(names_a_price(names_of(box)) for box in boxes)
        return bare if is_price else []

    def _label_above(self, index: int) -> str:
        """A label in a cell or block of its own."""
        if not index or self.lines[index - 1].place == 0:
            return ""
        above, line = self.lines[index - 1], self.lines[index]
        if len(above.text) > _LONGEST_LABEL or (
            _DIGIT.search(above.text) and above.text[-1] != "+"
        ):
            return ""
        shared = set(self.boxes_of(above.holder)[:3]).intersection(self.boxes_of(line.holder)[:4])
        is_pair = above.holder.tag == "dt" or any(len(box) <= 3 for box in shared)
        return above.text + " " if is_pair or above.text.endswith(":") else ""

    def _unit_below(self, index: int) -> str:
        below = self.lines[index + 1].text if index + 1 < len(self.lines) else ""
        return below if len(below) < 14 and _PER_SOMETHING.match(below) else ""


def button_of(line: Line) -> HtmlElement | None:
    holder = line.holder
    if holder.tag in ("button", "input"):
        return holder
    return next(holder.iterancestors("button"), None)


def _has_own_name_and_button(box: HtmlElement) -> bool:
    has_name = next(box.iter("h2", "h3", "h4"), None) is not None
    return has_name and any(map(_says_buy, islice(box.iter("button"), 4)))


def _says_buy(control: HtmlElement) -> bool:
    label = control.text_content().strip() or control.get("value", "")
    return bool(BUY.match(label[:_LONGEST_LABEL].lower()))


def _kind_of(box: HtmlElement) -> tuple[object, ...]:
    """Equal for the tiles of one list. An id without a number names a section, not a tile."""
    identifier = box.get("id", "")
    section = "" if _DIGIT.search(identifier) else identifier
    classes = (name for name in box.get("class", "").split() if not re.search(r"\d{3}", name))
    return box.getparent(), box.tag, section, next(classes, "")


def _remoteness(line: Line) -> int:
    return line.place if line.place >= 0 else -3 * line.place


def _first_digit(text: str, amount: PriceSpan) -> int:
    digit = _DIGIT.search(text, amount.start)
    return digit.start() if digit else amount.start


def _leads_away(link: HtmlElement) -> bool:
    address = link.get("href", "").strip()
    return bool(address) and not address.startswith(("#", "?", "javascript:", "tel:", "mailto:"))


def _card_link(box: HtmlElement, shortest: int = 8) -> str | None:
    """The address of the first link in `box` that is a picture or a name."""
    for link in islice(box.iter("a"), 8):
        has_picture = next(link.iter("img"), None) is not None
        if _leads_away(link) and (has_picture or len(link.text_content().strip()) > shortest):
            return str(link.get("href"))
    return None
