"""Reads what a product page tells the shopper about stock."""

import re

from sitespiders import vocabulary
from sitespiders.extraction.availability import STOCK_CONCEPTS, parse_availability, stock_wording
from sitespiders.extraction.product.surroundings import Surroundings, find_button
from sitespiders.items import SOLD_OUT
from sitespiders.page.buttons import is_disabled
from sitespiders.page.class_names import get_names, get_whole_classes, names_say
from sitespiders.page.elements import Element, get_classes
from sitespiders.page.lines import Line

MAX_LINES_BEFORE, MAX_LINES_AFTER = 4, 45
MAX_NOTICE_LENGTH = 140
MAX_SENTENCE_LENGTH = 90
# As in "SOLD OUT | Kettle" and "Kettle (discontinued)".
_TAGS_ON_NAME = (
    re.compile(r"^\W*([\w ]+?)\W* [|:-] "),
    re.compile(r"(?:[(\[*]| -) ?(\w[\w -]*?)\W*$"),
)
_OF_ONE_VARIANT = re.compile(r"(?:X*[SML]|(?:EU |UK |US )?\d\d?(?:[.,]5)?) ?[:(-] ?")


def read_availability(around: Surroundings, stated: str | None) -> str | None:
    """Return `stated`, the availability in markup, unless the page plainly says otherwise."""
    notices = list_notices(around)
    said = [value for value, _ in notices]
    can_buy = has_working_buy_button(around)
    if stated in SOLD_OUT:
        if can_buy and set(said) == {"InStock"}:
            return "InStock"
        # One offer can't speak for every size that the page still sells.
        return None if can_buy and not said and _has_sizes(around) else stated
    if stated not in (None, "InStock"):
        return stated
    if not said:
        return "OutOfStock" if not can_buy and _implies_sold_out(around) else stated
    if can_buy:
        # Themes keep a "Sold out" badge in every page and show it with styles.
        said = [
            value for value, line in notices if value not in SOLD_OUT or _is_meant(line, around)
        ]
        if "InStock" in said:
            said = [value for value in said if value not in SOLD_OUT]
    if said and said[0] in SOLD_OUT:
        return next((value for value in said if value in ("PreOrder", "BackOrder")), said[0])
    return said[0] if said else stated


def has_working_buy_button(around: Surroundings) -> bool:
    return any(map(_can_be_pressed, around.buy_buttons))


def list_notices(around: Surroundings) -> list[tuple[str, Line]]:
    """List what the lines near the name say of the product's stock, the plainest first."""
    worded = _keep_near(around.sift_lines(*STOCK_CONCEPTS), around)
    notices = (_read_notice(line, around) for line in worded)
    return sorted(filter(None, notices), key=_is_in_passing)


def _keep_near(lines: list[Line], around: Surroundings) -> list[Line]:
    end = max([MAX_LINES_AFTER, *(button.place + 3 for button in around.buy_buttons[:1])])
    return [line for line in lines if -MAX_LINES_BEFORE <= line.place <= end]


def _implies_sold_out(around: Surroundings) -> bool:
    """Look for a waiting list, or a "sold out" mark on the product's box or name."""
    near = _keep_near(around.lines, around)
    boxes = around.heading.iterancestors()
    if any(not get_whole_classes("sold_out").isdisjoint(get_classes(box)) for box in boxes):
        return True
    if any(_has_sold_out_tag(line.text) for line in near if not line.place):
        return True
    # A disabled button may only wait for a size to be chosen, with the list kept for some sizes.
    if not all(map(_offers_to_notify, around.buy_buttons)):
        return False
    offers = (line for line in near if line.place > 0 and _offers_to_notify(line))
    is_offered = any(not around.is_neighbour(line.holder) for line in offers)
    return is_offered and not around.distant_buy_buttons


def _has_sold_out_tag(name: str) -> bool:
    tags = (found[1] for pattern in _TAGS_ON_NAME if (found := pattern.search(name)))
    return any(stock_wording(tag) in [(state, 0, len(tag)) for state in SOLD_OUT] for tag in tags)


def _is_in_passing(notice: tuple[str, Line]) -> bool:
    """Tell whether the notice is only a word such as "available" in some sentence."""
    value, line = notice
    return value == "InStock" and line.text.count(" ") > 2 and not _is_stock_line(line)


def _offers_to_notify(line: Line) -> bool:
    return len(line.text) < MAX_SENTENCE_LENGTH and vocabulary.starts_with(line.text, "notify_me")


def _is_about_something_else(text: str, phrase_end: int) -> bool:
    start, end = text[:phrase_end].lower(), text[phrase_end : phrase_end + 25].lower()
    sentence = start.rpartition(". ")[2] + end.partition(". ")[0]
    seems_so = "?" in sentence or vocabulary.mentions(sentence, "stock_of_something_else")
    return seems_so and not vocabulary.mentions(sentence, "stock_of_the_product")


def _is_one_of_a_list(holder: Element, text: str) -> bool:
    """Tell whether the notice is about one choice in a list, as "Red - sold out" is."""
    is_choice = holder.tag == "li" and len(holder.getparent()) > 1
    return is_choice and bool(re.match(r"[^:]+ [(-]", text))


def _read_notice(line: Line, around: Surroundings) -> tuple[str, Line] | None:
    if not line.place:
        return None
    text = line.text.partition(". ")[0] if len(line.text) > MAX_SENTENCE_LENGTH else line.text
    if len(text) > MAX_SENTENCE_LENGTH and not vocabulary.mentions(text[:25], "apology"):
        return None
    below = around.get_text_below(line)
    if text.endswith(":") or below.lower() in vocabulary.words("answer_no"):
        text = f"{text.rstrip(':')}: {below}"
    found = stock_wording(text) if 1 < len(text) <= MAX_NOTICE_LENGTH else None
    if not found or _is_about_something_else(text, found[2]):
        return None
    holder = line.get_holder_at(found[1])
    if around.is_neighbour(holder) or around.is_in_link(holder) or holder.tag == "label":
        return None
    boxes = around.get_boxes(holder)[:3]
    in_picker = any(names_say(name, "variant_picker") for box in boxes for name in get_classes(box))
    if (in_picker and not _is_stock_line(line)) or _OF_ONE_VARIANT.match(text):
        return None
    if _is_one_of_a_list(holder, text):
        return None
    return parse_availability(text) or found[0], line


def _has_sizes(around: Surroundings) -> bool:
    end = around.buy_buttons[0].place
    labels = (vocabulary.lower(line.text) for line in around.lines if 0 < line.place < end)
    return any(label.rstrip(" :") in vocabulary.words("size_picker") for label in labels)


def _is_meant(line: Line, around: Surroundings) -> bool:
    """Tell whether the notice is this product's, and not one that styles choose from."""
    if not any(box.keys() for box in around.get_boxes(line.holder)[:3]):
        return True
    return _is_stock_line(line) and not names_say(get_names(line.holder), "message")


def _is_stock_line(line: Line) -> bool:
    return names_say(get_names(line.holder), "stock")


def _can_be_pressed(line: Line) -> bool:
    button = find_button(line)
    if is_disabled(line.holder if button is None else button):
        return False
    return parse_availability(line.text) not in SOLD_OUT and not _offers_to_notify(line)
