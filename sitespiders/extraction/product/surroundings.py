"""Reads the part of a page around the product's name: prices, buttons and other products."""

import re
from collections import defaultdict
from functools import cached_property
from itertools import chain, islice, takewhile

from sitespiders import vocabulary
from sitespiders.extraction.availability import STOCK_CONCEPTS, parse_availability
from sitespiders.extraction.product.heading import MAX_NAME_LENGTH, measure_likeness
from sitespiders.items import SOLD_OUT
from sitespiders.page.buttons import says_buy
from sitespiders.page.class_names import get_name_words_around, get_names, is_named, names_say
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, get_classes
from sitespiders.page.lines import Line, read_lines_around
from sitespiders.page.price_tags import MAX_LABEL_LENGTH, PriceTag, TagFinder
from sitespiders.page.shown_text import get_short_text, get_spaced_text
from sitespiders.page.visibility import is_outside_product
from sitespiders.vocabulary.phrases import Texts

MAX_LINES = 90
MAX_TAGS = 24
# Labels, notices and headings end within so many characters of a line.
MAX_WORDED_LENGTH = 140
MAX_OPTION_LENGTH = 160
_CHOSEN_STATES = ("aria-checked", "aria-pressed", "aria-selected", "aria-current", "data-selected")
_NOT_OF_ALL_TILES = re.compile(r"\d{3}|^(?:is-)?(?:selected|active|checked)$")
_BUY_BOXES = "//@class[contains(., 'uy') or contains(., 'urchase')]/.."
_BUYING = ("add_to_cart", "buy")
_OPENING_WORDS = re.compile(r"(?:\w+ ){0,4}")
_PICTURE_FILE = re.compile(r"\.(?:jpe?g|png|webp|gif|avif)\b", re.I)
_DIGIT = re.compile(r"\d")


class Surroundings:
    def __init__(self, page: Page, heading: Element, reach: int, currency: str | None) -> None:
        self.heading = heading
        self.lines = read_lines_around(heading, reach)
        self._texts = Texts(line.text[:MAX_WORDED_LENGTH] for line in self.lines)
        self._finder = TagFinder(page.styles, page.locale, currency)
        self._around_heading = {heading, *heading.iterancestors()}
        self._boxes: dict[Element, list[Element]] = {}

    @cached_property
    def tags(self) -> list[PriceTag]:
        """The price tags nearest to the name, in page order."""
        near = (i for i, line in enumerate(self.lines) if _measure_distance(line) <= MAX_LINES)
        order = sorted(near, key=lambda index: _measure_distance(self.lines[index]))
        found = (self._finder.find_in_line(self.lines, index, self.get_boxes) for index in order)
        return sorted(islice(chain.from_iterable(found), MAX_TAGS), key=lambda tag: tag.line.place)

    @cached_property
    def buy_buttons(self) -> list[Line]:
        """The product's own buttons, whether or not they can be pressed."""
        worded = {
            line.place
            for line in self.sift_lines(*_BUYING)
            if vocabulary.starts_with(line.text, *_BUYING)
        }
        return [
            line
            for line in self.lines
            if len(line.text) <= MAX_LABEL_LENGTH
            and (line.place in worded or _is_in_buy_button(line))
            and _measure_distance(line) <= MAX_LINES
            and not self.is_neighbour(line.holder)
        ]

    @cached_property
    def distant_buy_buttons(self) -> list[Element]:
        """The whole page's, if it has just one or two. Styles may set them beside the name."""
        controls = self.heading.getroottree().iter("button", "input")
        buttons = filter(says_buy, islice(controls, 600))
        shown = [one for one in buttons if not any(map(is_outside_product, self.get_boxes(one)))]
        return shown if len(shown) <= 2 else []

    def find_distant_buy_box(self) -> Element | None:
        """Find where to buy, in a layout whose source has that far from the name."""
        if self.buy_buttons:
            return None
        named = (box for box in self.heading.xpath(_BUY_BOXES) if is_named(box, "buy_box"))
        box = next(chain(self.distant_buy_buttons, named), None)
        if box is None or box in self._around_heading or self.is_neighbour(box):
            return None
        tiles = (tile for tile in self.get_boxes(box)[:3] if box.tag in ("button", "input"))
        return None if any(map(_find_card_link, tiles)) else box

    @cached_property
    def cards(self) -> set[Element]:
        """Like siblings that each hold a price, and a link to a page of its own or a name."""
        cards: set[Element] = set()
        for boxes in self._alike_boxes:
            links = {box: _find_card_link(box) for box in boxes}
            if len(set(filter(None, links.values()))) > 1:
                cards.update(box for box, link in links.items() if link)
            elif len(boxes) > 2 and all(map(_has_own_name_and_button, boxes)):
                cards.update(boxes)
        return cards

    @cached_property
    def _unchosen_options(self) -> set[Element]:
        """Like siblings that each hold a price, less the one that is marked as chosen."""
        unchosen: set[Element] = set()
        for boxes in self._alike_boxes:
            texts = {box: get_short_text(box, MAX_OPTION_LENGTH) for box in boxes}
            chosen = [box for box in boxes if all(texts.values()) and _is_chosen(box)]
            # A shop may tick its subscription, and the price for anyone is then the other one.
            if len(chosen) == 1 and not vocabulary.mentions(texts[chosen[0]] or "", "member_price"):
                unchosen.update(boxes.difference(chosen))
        return unchosen

    @cached_property
    def _alike_boxes(self) -> list[set[Element]]:
        alike: defaultdict[object, set[Element]] = defaultdict(set)
        for tag in self.tags:
            for box in self.get_boxes(tag.element):
                alike[_get_tile_key(box)].add(box)
        return [boxes for boxes in alike.values() if len(boxes) > 1]

    def is_in_unchosen_option(self, holder: Element) -> bool:
        """Tell whether the element is in the tile of a size, pack or model other than this one."""
        return not self._unchosen_options.isdisjoint(self.get_boxes(holder))

    def sift_lines(self, *concepts: str) -> list[Line]:
        """Return the lines that may have a phrase of these concepts, which are few."""
        return [self.lines[index] for index in vocabulary.pattern(*concepts).sift(self._texts)]

    def get_text_below(self, line: Line) -> str:
        index = line.place - self.lines[0].place + 1
        return self.lines[index].text if index < len(self.lines) else ""

    def get_boxes(self, element: Element) -> list[Element]:
        """Return `element` and those around it, short of the first that also holds the name."""
        if element not in self._boxes:
            outwards = chain([element], element.iterancestors())
            within = takewhile(lambda box: box not in self._around_heading, outwards)
            self._boxes[element] = list(within)
        return self._boxes[element]

    def is_neighbour(self, holder: Element) -> bool:
        """Tell whether the element's text is about another product."""
        boxes = self.get_boxes(holder)
        return not self.cards.isdisjoint(boxes) or not self._suggestions.isdisjoint(boxes)

    def is_in_link(self, holder: Element) -> bool:
        return any(box.tag == "a" and _leads_away(box) for box in self.get_boxes(holder))

    def find_card_links_before(self, holder: Element) -> list[Element]:
        """Find the linked names and pictures that open the box in which the element stands."""
        boxes = self.get_boxes(holder)
        around = (box for box in boxes if box.tag == "a")
        earlier = (part for box in boxes[:-1] for part in box.itersiblings("*", preceding=True))
        return [
            link
            for link in chain(around, (link for part in earlier for link in part.iter("a")))
            if _is_card_link(link, shortest=8)
            and not _PICTURE_FILE.search(link.get("href"))
            and not names_say(get_name_words_around(link, 2), "not_the_name")
        ]

    def is_beside_picture_link(self, holder: Element) -> bool:
        small = (box for box in self.get_boxes(holder)[:6] if len(box) <= 6)
        pictures = (picture for box in small for picture in islice(box.iter("img"), 1))
        return any(map(self.is_in_link, pictures))

    @cached_property
    def _suggestions(self) -> set[Element]:
        """The sections under headings such as "You may also like"."""
        sections: set[Element] = set()
        for line in self.sift_lines("suggestions_heading"):
            is_heading = 5 < len(line.text) < 70 and _heads_suggestions(line.text)
            if is_heading and 0 < line.place <= MAX_LINES:
                sections.update(self._find_section_under(line))
        for line in self.sift_lines(*STOCK_CONCEPTS):
            if 0 < line.place <= 4 and parse_availability(line.text) in SOLD_OUT:
                sections.update(filter(self._offers_a_substitute, self._find_section_under(line)))
        return sections

    def _offers_a_substitute(self, box: Element) -> bool:
        """Tell whether `box` opens with a heading, or links to a name like the product's."""
        if (
            len(box)
            and box[0].tag in ("h2", "h3", "h4")
            and not _DIGIT.search(get_spaced_text(box[0], MAX_NAME_LENGTH))
        ):
            return True
        name = get_spaced_text(self.heading, MAX_NAME_LENGTH)
        texts = (
            get_spaced_text(link, MAX_NAME_LENGTH)
            for link in islice(box.iter("a"), 8)
            if _leads_away(link)
        )
        return any(" " in text and 0.4 <= measure_likeness(text, name) < 1 for text in texts)

    def _find_section_under(self, line: Line) -> list[Element]:
        for box in self.get_boxes(line.holder)[:4]:
            if box.tag in ("a", "button", "li"):
                break
            following = list(islice(box.itersiblings("*"), 8))
            if any(_find_card_link(sibling, shortest=3) for sibling in following[:2]):
                return [sibling for sibling in following if _find_card_link(sibling, shortest=3)]
        return []


def _is_in_buy_button(line: Line) -> bool:
    button = find_button(line)
    return button is not None and names_say(
        f"{get_names(button)} {button.get('name')}", "buy_button"
    )


def find_button(line: Line) -> Element | None:
    holder = line.holder
    if holder.tag in ("button", "input"):
        return holder
    return next(holder.iterancestors("button"), None)


def _heads_suggestions(text: str) -> bool:
    found = vocabulary.pattern("suggestions_heading").search(vocabulary.lower(text))
    return bool(found and _OPENING_WORDS.fullmatch(text, 0, found.start()))


def _has_own_name_and_button(box: Element) -> bool:
    has_name = next(box.iter("h2", "h3", "h4"), None) is not None
    return has_name and any(map(says_buy, islice(box.iter("button"), 4)))


def _get_tile_key(box: Element) -> tuple[object, ...]:
    """Return a key that the tiles of one list share. An id without a number names a section."""
    identifier = box.get("id", "")
    section = "" if _DIGIT.search(identifier) else identifier
    classes = (name for name in get_classes(box) if not _NOT_OF_ALL_TILES.search(name))
    return box.getparent(), box.tag, section, next(classes, "")


def _is_chosen(option: Element) -> bool:
    """Tell whether the option, or a control in it or before it, is ticked or marked as selected."""
    before = option.getprevious()
    is_labelled = option.tag == "label" and before is not None and before.tag == "input"
    parts = (option, *islice(option.iterdescendants("*"), 6), *([before] if is_labelled else ()))
    return any(
        (part.get("type") == "radio" and part.get("checked") is not None)
        or "true" in map(part.get, _CHOSEN_STATES)
        or (part.tag != "span" and _is_named_chosen(part))
        for part in parts
    )


def _is_named_chosen(element: Element) -> bool:
    # In a utility class such as `active:underline` the word only names a state.
    names = (name for name in get_classes(element) if ":" not in name)
    return any(
        names_say(name, "chosen") and not names_say(name, "describes_box", "carousel", "price")
        for name in names
    )


def _measure_distance(line: Line) -> int:
    return line.place if line.place >= 0 else -3 * line.place


def _leads_away(link: Element) -> bool:
    address = link.get("href", "").strip()
    return bool(address) and not address.startswith(("#", "?", "javascript:", "tel:", "mailto:"))


def _find_card_link(box: Element, shortest: int = 8) -> str | None:
    """Find the address of the first link in `box` that is a picture or a name."""
    links = (link for link in islice(box.iter("a"), 8) if _is_card_link(link, shortest))
    return next((str(link.get("href")) for link in links), None)


def _is_card_link(link: Element, shortest: int) -> bool:
    has_picture = next(link.iter("img"), None) is not None
    return _leads_away(link) and (has_picture or len(link.text_content().strip()) > shortest)
