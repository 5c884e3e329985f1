"""Tells what a shopper can't see, what is struck through, and what is beside the main content."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from sitespiders.page.class_names import (
    compile_kinds,
    get_whole_classes,
    names_say,
    one_name_says,
    split_name,
)
from sitespiders.page.elements import NON_TEXT_TAGS, Element, get_classes

STRUCK_TAGS = ("del", "s", "strike")
# The kinds of name for parts of a page that are neither its results nor its product.
SIDE_PARTS = ("suggestions", "carousel", "navigation", "overlay", "basket")

_OTHER_PARTS = (*SIDE_PARTS, "extras", "filter")
_NOT_THE_PRODUCT_TAGS = NON_TEXT_TAGS | {
    *("nav", "footer", "select", "dialog", "textarea", "picture", "video")
}
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_SHOWN_ON_WIDE_SCREENS = re.compile(
    r"\b(?:d-(?:xs|sm|md|lg|x?xl)-|(?:xs|sm|md|lg|2?xl):)"
    r"(?:block|flex|inline|grid|table|contents|visible)"
)
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none")
_DISPLAYED = re.compile(r"display\s*:\s*(?!none)\w")
_LINE_THROUGH = re.compile("line-through")
_SIMPLE_SELECTOR = re.compile(r"([a-z][a-z0-9]*)?((?:\.[\w-]+)*)")
MAX_RULE_LENGTH = 600


class _Step(NamedTuple):
    """One part of a CSS selector, such as `span.price.old`."""

    tag: str | None
    classes: frozenset[str]

    def matches(self, element: Element) -> bool:
        return self.tag in (None, element.tag) and self.classes.issubset(get_classes(element))


class StyleSheet:
    """The rules in a page's own style elements that hide or strike, read when first needed.

    Only selectors made of tags and classes are understood.
    """

    def __init__(self, styles: Iterable[Element] = ()) -> None:
        self._styles = styles
        self._is_hiding: dict[str, bool] = {}

    def strikes(self, element: Element, classes: str) -> bool:
        selectors = self._striking_selectors
        return bool(selectors) and any(
            _matches(steps, element)
            for name in classes.split()
            for steps in selectors.get(name, ())
        )

    def hides(self, classes: str) -> bool:
        """Tell whether a class is hidden on every screen, and no rule shows the element again."""
        names = classes.split()
        if self._hiding_rules.keys().isdisjoint(names):
            return False
        return any(map(self._always_hides, names)) and not any(map(self._may_show, names))

    @cached_property
    def _css(self) -> str:
        return "\n".join(
            style.text
            for style in self._styles
            if style.text
            and style.get("media", "all") in ("all", "screen")
            and style.getparent().tag != "noscript"
        )

    @cached_property
    def _striking_selectors(self) -> dict[str, list[list[_Step]]]:
        """The selectors, by a class of the element that they strike."""
        selectors = defaultdict(list)
        for selector, _ in self._find_selectors(_LINE_THROUGH):
            steps = _parse_selector(selector)
            if steps and steps[-1].classes:
                selectors[min(steps[-1].classes)].append(steps)
        return selectors

    @cached_property
    def _hiding_rules(self) -> dict[str, int]:
        """Where the first rule stands that hides each lone class."""
        rules = reversed(list(self._find_selectors(_NOT_DISPLAYED)))
        return {selector[1:]: place for selector, place in rules if selector.startswith(".")}

    def _always_hides(self, name: str) -> bool:
        if name not in self._is_hiding:
            place, css = self._hiding_rules.get(name, 0), self._css
            # One more open brace would be that of a media query.
            self._is_hiding[name] = css.count("{", 0, place) - css.count("}", 0, place) == 1
        return self._is_hiding[name]

    def _may_show(self, name: str) -> bool:
        return name in self._displayed_classes

    @cached_property
    def _displayed_classes(self) -> set[str]:
        selectors = " ".join(selector for selector, _ in self._find_selectors(_DISPLAYED))
        return set(re.findall(r"\.([\w-]+)", selectors))

    def _find_selectors(self, declaration: re.Pattern[str]) -> Iterator[tuple[str, int]]:
        """Yield each selector of the rules with `declaration`, and where that stands."""
        css = self._css
        for found in declaration.finditer(css):
            earliest = max(found.start() - MAX_RULE_LENGTH, 0)
            rule = css[max(css.rfind("}", earliest, found.start()) + 1, earliest) : found.start()]
            head = rule.rpartition("{")[0].rpartition("{")[2]
            for selector in head.rpartition("*/")[2].split(","):
                yield selector.strip(), found.start()


NO_STYLES = StyleSheet()


def is_hidden(element: Element, sheet: StyleSheet = NO_STYLES) -> bool:
    """Tell whether the element itself is hidden on a wide screen.

    A copy for screen readers is not hidden: it says what the page shows, often more clearly.
    """
    style = ""
    classes = None
    for attribute, value in element.items():
        if attribute == "class":
            classes = value
        elif attribute == "style":
            style = value
        elif attribute == "hidden":
            return element.tag not in ("html", "body")
    hidden = (style and _HIDING_STYLE.search(style)) or (
        classes
        and (_has_hiding_class(classes) or (sheet.hides(classes) and "display" not in style))
    )
    # A whole page is only hidden until its scripts have run.
    return bool(hidden) and element.tag not in ("html", "body")


def is_struck(element: Element, sheet: StyleSheet = NO_STYLES) -> bool:
    """Tell whether the element itself is struck through, by its tag, its style or its class."""
    if not isinstance(element.tag, str):  # a comment
        return False
    if element.tag in STRUCK_TAGS or "line-through" in element.get("style", "").lower():
        return True
    classes = element.get("class")
    if classes and one_name_says(classes, "struck"):
        return not names_say(classes, "price_to_pay") or sheet.strikes(element, classes)
    return bool(classes) and sheet.strikes(element, classes)


def is_outside_product(element: Element) -> bool:
    """Tell whether the element is hidden, or is a part such as a menu or a row of suggestions."""
    tag = element.tag
    if tag in _NOT_THE_PRODUCT_TAGS or not isinstance(tag, str):
        return True
    attributes = element.keys()
    if not attributes:
        return False
    if ("style" in attributes or "hidden" in attributes) and is_hidden(element):
        return True
    if "class" in attributes and _names_other_part(element.get("class")):
        return True
    return "id" in attributes and _names_other_part(element.get("id"))


@lru_cache(maxsize=8192)
def _has_hiding_class(classes: str) -> bool:
    has_one = not get_whole_classes("hiding").isdisjoint(classes.split())
    return has_one and not _SHOWN_ON_WIDE_SCREENS.search(classes)


@lru_cache(maxsize=8192)
def _names_other_part(names: str) -> bool:
    if _has_hiding_class(names):
        return True
    # Nearly all fail this first test, which is a fraction of the cost of the second.
    if not compile_kinds(*_OTHER_PARTS).search(split_name(names)):
        return False
    return not names_say(names, "price", "amount") and any(
        names_say(name, *_OTHER_PARTS) and not names_say(name, "describes_box", "buy_button")
        for name in names.split()
    )


def _parse_selector(selector: str) -> list[_Step] | None:
    parts = [_SIMPLE_SELECTOR.fullmatch(part) for part in selector.replace(">", " ").split()]
    steps = [_Step(part[1], frozenset(part[2].split(".")[1:])) for part in parts if part]
    return steps if len(steps) == len(parts) else None


def _matches(steps: list[_Step], element: Element) -> bool:
    ancestors = element.iterancestors()
    return steps[-1].matches(element) and all(
        any(map(step.matches, ancestors)) for step in reversed(steps[:-1])
    )
