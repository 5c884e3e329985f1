"""Reads what a product page tells the shopper about stock."""

import re

from sitespiders.extraction.availability import parse_availability, stock_wording
from sitespiders.extraction.product.surroundings import Surroundings, find_button
from sitespiders.extraction.product.wording import NOTIFY
from sitespiders.items import SOLD_OUT
from sitespiders.page.class_names import get_names, names_say
from sitespiders.page.elements import Element, get_classes
from sitespiders.page.lines import Line

MAX_LINES_BEFORE, MAX_LINES_AFTER = 4, 45
MAX_NOTICE_LENGTH = 140
MAX_SENTENCE_LENGTH = 90
# Wording about something other than whether the product can be ordered.
_BESIDE_THE_POINT = re.compile(
    r"\b(?:images?|photos?|videos?|chat|list|if|sizes?|colou?rs?|options?|manufacturer|stores?"
    r"|pick ?up|collect\w*|delivery|shipping|financ\w+|gift|for this item|to select|reviews?"
    r"|(?:service|server|page|site) (?:is|temporarily|currently)"
    r"|offers?|paypal|klarna|payments?|price (?:drop|fall|chang|goe)\w*|almost|nearly|before"
    r"|fast(?= ausver)|presque|bientôt(?= épuis)|casi|quasi|quase|bijna|abhol\w+|retrait|recogida"
    r"|afhalen"
    r"|(?<!un)(?<!longer )available (?:in|with) (?!stock|[\d-]+ (?:\w+ )?(?:day|week))\w+"
    r"|magasins?|filiale\w*|markt|tiendas?|lojas?|negozio|winkels?|größe|tailles?|tallas?)\b|\?"
)
# Names the product as a whole, whatever else the sentence is about.
_OF_THE_PRODUCT = re.compile(
    r"(?:\w+\W+){0,3}(?:this|the) (?:item|product) is (?:\w+ )?(?:out of stock|sold out)(?! (?:in"
    r"|at))"
    r"|(?:out of stock|sold out|unavailable) (?:online|for (?:home )?delivery|in all )"
)
_SOLD_OUT_CLASS = re.compile(r"(?:^|\s)(?:product-+|is-)?(?:out-?of-?stock|sold-?out)(?:\s|$)")
_TAG_ON_NAME = re.compile(
    r"^\W*sold[- ]?out\W* [|:-] |[(\[*-] ?(?:sold out|discontinued)\W*$", re.I
)
_APOLOGY = re.compile(r"sorry|unfortunately|leider|désolé|lo sentimos|spiacenti|helaas", re.I)
_PICKER_LABEL = re.compile(
    r"(?:(?:select|choose) (?:a |your )?)?(?:size|größe|taille|talla|taglia|tamanho|maat|storlek"
    r"|rozmiar|размер) ?:?",
    re.I,
)
_OF_ONE_VARIANT = re.compile(r"(?:X*[SML]|(?:EU |UK |US )?\d\d?(?:[.,]5)?) ?[:(-] ?")


def read_availability(around: Surroundings, stated: str | None) -> str | None:
    """Return `stated`, the availability in markup, unless the page plainly says otherwise."""
    end = max([MAX_LINES_AFTER, *(button.place + 3 for button in around.buy_buttons[:1])])
    near = [line for line in around.lines if -MAX_LINES_BEFORE <= line.place <= end]
    pairs = zip(near, [*(line.text for line in near[1:]), ""], strict=False)
    notices = [notice for line, below in pairs if (notice := _read_notice(line, below, around))]
    notices.sort(key=_is_in_passing)
    said = [value for value, _ in notices]
    can_buy = any(map(_can_be_pressed, around.buy_buttons))
    if stated in SOLD_OUT:
        if can_buy and set(said) == {"InStock"}:
            return "InStock"
        # One offer can't speak for every size that the page still sells.
        return None if can_buy and not said and _has_sizes(around) else stated
    if stated not in (None, "InStock"):
        return stated
    if not said:
        return "OutOfStock" if not can_buy and _implies_sold_out(near, around) else stated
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


def _implies_sold_out(near: list[Line], around: Surroundings) -> bool:
    """Look for a waiting list, or a "sold out" mark on the product's box or name."""
    boxes = around.heading.iterancestors()
    if any(_SOLD_OUT_CLASS.search(box.get("class", "")) for box in boxes):
        return True
    if any(_TAG_ON_NAME.search(line.text) for line in near if not line.place):
        return True
    # A disabled button may only wait for a size to be chosen, with the list kept for some sizes.
    if not all(map(_offers_to_notify, around.buy_buttons)):
        return False
    offers = (line for line in near if line.place > 0 and _offers_to_notify(line))
    is_offered = any(not around.is_neighbour(line.holder) for line in offers)
    return is_offered and not around.has_distant_buy_button


def _is_in_passing(notice: tuple[str, Line]) -> bool:
    """Tell whether the notice is only a word such as "available" in some sentence."""
    value, line = notice
    return value == "InStock" and line.text.count(" ") > 2 and not _is_stock_line(line)


def _offers_to_notify(line: Line) -> bool:
    return len(line.text) < MAX_SENTENCE_LENGTH and bool(NOTIFY.match(line.text.lower()))


def _is_about_something_else(text: str, phrase_end: int) -> bool:
    start, end = text[:phrase_end].lower(), text[phrase_end : phrase_end + 25].lower()
    sentence = start.rpartition(". ")[2] + end.partition(". ")[0]
    if _OF_THE_PRODUCT.match(sentence):
        return False
    return bool(_BESIDE_THE_POINT.search(sentence))


def _is_one_of_a_list(holder: Element, text: str) -> bool:
    """Tell whether the notice is about one choice in a list, as "Red - sold out" is."""
    is_choice = holder.tag == "li" and len(holder.getparent()) > 1
    return is_choice and bool(re.match(r"[^:]+ [(-]", text))


def _read_notice(line: Line, below: str, around: Surroundings) -> tuple[str, Line] | None:
    if not line.place:
        return None
    text = line.text.partition(". ")[0] if len(line.text) > MAX_SENTENCE_LENGTH else line.text
    if len(text) > MAX_SENTENCE_LENGTH and not _APOLOGY.search(text[:25]):
        return None
    if text.endswith(":") or below.lower() in ("no", "nein", "non"):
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
    return any(_PICKER_LABEL.fullmatch(line.text) for line in around.lines if 0 < line.place < end)


def _is_meant(line: Line, around: Surroundings) -> bool:
    """Tell whether the notice is this product's, and not one that styles choose from."""
    if not any(box.keys() for box in around.get_boxes(line.holder)[:3]):
        return True
    return _is_stock_line(line) and not names_say(get_names(line.holder), "message")


def _is_stock_line(line: Line) -> bool:
    return names_say(get_names(line.holder), "stock")


def _can_be_pressed(line: Line) -> bool:
    button = find_button(line)
    control = line.holder if button is None else button
    if control.get("disabled") is not None or control.get("aria-disabled") == "true":
        return False
    if any(name.endswith("disabled") for name in control.get("class", "").split()):
        return False
    return parse_availability(line.text) not in SOLD_OUT and not _offers_to_notify(line)
