"""Tells a page that asks something of its visitor, in place of results, from an ordinary page.

Ordinary pages have a login box, a postcode field and a cookie banner too. So one of those makes a
wall only if it is what the page is about, or all that the page has.
"""

import re

from sitespiders import vocabulary
from sitespiders.outcomes import PageError, Status
from sitespiders.page.class_names import get_names, names_say, one_name_says
from sitespiders.page.document import Page
from sitespiders.page.elements import NON_TEXT_TAGS, Element, iter_lineage
from sitespiders.page.shown_text import get_short_text, get_spaced_text
from sitespiders.page.visibility import is_hidden

# By the keys of the vocabulary's `wall_title` and `wall_demand`.
WALLS = {
    "sign in": PageError(Status.BLOCKED, "the shop answered with a sign-in wall"),
    "postcode": PageError(Status.BLOCKED, "the shop asks for a postcode or a store first"),
    "consent": PageError(Status.BLOCKED, "the shop answered with a cookie consent wall"),
    "age": PageError(Status.BLOCKED, "the shop asks for the visitor's age first"),
    "queue": PageError(Status.BLOCKED, "the shop answered with a waiting room"),
}
MAX_WALL_TEXT = 3_000
# Beside its notice, a consent wall shows a logo and little else.
MAX_TEXT_BESIDE_NOTICE = 40
_TITLE_SEPARATOR = re.compile(r" [|–—:·-] |: ")
_FRAME_TAGS = NON_TEXT_TAGS | {"header", "footer", "nav", "aside"}


def find_announced_wall(page: Page) -> PageError | None:
    """Return the wall that the page's title or main heading names."""
    headings = _list_own_headings(page)
    # A shop repeats the query in these, and people search for "cookies" and "sign in book".
    if any(map(_speaks_of_results, (page.title, *headings))):
        return None
    parts = [part for text in (page.title, *headings) for part in _TITLE_SEPARATOR.split(text)]
    return next(filter(None, (_find_by_words(part, "wall_title") for part in parts)), None)


def find_demand(text: str) -> PageError | None:
    """Return the wall that a text speaks of, as "Sign in to see prices" does."""
    return _find_by_words(text, "wall_demand")


def find_unannounced_wall(page: Page) -> PageError | None:
    """Return the wall that makes up a page with no prices, whatever the page is called."""
    text = get_spaced_text(page.root, MAX_WALL_TEXT, _is_frame)
    if len(text) > MAX_WALL_TEXT:
        return None
    own_text = get_text_beside_notices(page)
    if has_place_for_results(page):
        return find_demand(own_text)
    is_bare = len(own_text) <= MAX_TEXT_BESIDE_NOTICE and not _list_own_headings(page)
    if wall := find_demand(text if is_bare else own_text):
        return wall
    controls = [
        control
        for control in page.root.iter("input", "button", "a")
        if not any(
            _is_frame(box) or (_is_overlay(box) and not is_bare) for box in iter_lineage(control)
        )
    ]
    fields = [control for control in controls if control.tag == "input"]
    if any(field.get("type", "").lower() == "password" for field in fields):
        return WALLS["sign in"]
    if any(map(takes_postcode, fields)):
        return WALLS["postcode"]
    for button in filter(_gives_consent, controls):
        around = (get_spaced_text(box, MAX_WALL_TEXT, _is_frame) for box in button.iterancestors())
        label = get_spaced_text(button, MAX_WALL_TEXT)
        notices = (
            box for box in around if vocabulary.mentions(box.replace(label, ""), "consent_topic")
        )
        if (notice := next(notices, "")) and len(text) - len(notice) <= MAX_TEXT_BESIDE_NOTICE:
            return WALLS["consent"]
    return None


def get_text_beside_notices(page: Page) -> str:
    """Return the start of the page's text, less its frame, banners and dialogs."""
    return get_spaced_text(page.root, MAX_WALL_TEXT, lambda box: _is_frame(box) or _is_overlay(box))


def _list_own_headings(page: Page) -> list[str]:
    return [
        get_spaced_text(heading, 300)
        for heading in page.get_elements("h1")[:3]
        if not any(_is_frame(box) or _is_overlay(box) for box in iter_lineage(heading))
    ]


def _find_by_words(text: str, concept: str) -> PageError | None:
    lowered = vocabulary.lower(text)
    for kind, phrases in vocabulary.table(concept).items():
        if re.search(vocabulary.phrases_to_regex(phrases), lowered):
            return WALLS[kind]
    return None


def has_place_for_results(page: Page) -> bool:
    """Tell whether this is the page of results itself: by its words, or by its empty list."""
    own_text = get_text_beside_notices(page)
    if _speaks_of_results(page.title) or vocabulary.mentions(own_text, "listing_control"):
        return True
    return any(
        _speaks_of_results(get_spaced_text(box, 300))
        if box.tag in ("h1", "h2")
        else _is_empty_list(box)
        for box in page.root.iter("h1", "h2", "ul", "ol", "table", "div", "section")
    )


def _is_empty_list(box: Element) -> bool:
    if len(box) or (box.text or "").strip():
        return False
    is_list = box.tag in ("ul", "ol", "table") or names_say(get_names(box), "result_list")
    return is_list and not any(_is_frame(up) or up.tag == "form" for up in iter_lineage(box))


def _speaks_of_results(text: str) -> bool:
    words = re.findall(r"\w+", vocabulary.lower(text))
    stems = tuple(vocabulary.words("search_stem"))
    is_search = bool(words) and words[0].startswith(stems)
    return (is_search or vocabulary.mentions(text, "results_heading")) and not find_demand(text)


def takes_postcode(field: Element) -> bool:
    names = " ".join(field.get(name, "") for name in ("name", "id", "autocomplete", "placeholder"))
    return field.get("type") != "hidden" and names_say(names, "postcode_field")


def _gives_consent(control: Element) -> bool:
    label = control.get("value") if control.tag == "input" else get_short_text(control, 40)
    return vocabulary.starts_with(label or "", "consent_button")


def _is_frame(element: Element) -> bool:
    return element.tag in _FRAME_TAGS or is_hidden(element)


def _is_overlay(element: Element) -> bool:
    is_named = element.tag not in ("html", "body") and one_name_says(get_names(element), "notice")
    return is_named or element.tag == "dialog"
