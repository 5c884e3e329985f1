"""The parts of a page that are not its results: menus, carousels, baskets and the like."""

import re

from sitespiders.page.class_names import get_names, one_name_says
from sitespiders.page.elements import Element, get_classes, iter_lineage
from sitespiders.page.shown_text import get_short_text
from sitespiders.page.visibility import SIDE_PARTS, is_hidden

_SIDE_TAGS = frozenset({"aside", "nav", "header", "footer", "dialog"})
_SIDE_HEADING = re.compile(
    r"recommend|recently|also (like|bought|viewed)|m(ay|ight) like|related|similar|best ?sell"
    r"|trending|popular|top (sell|pick|deal)|deals? of|empfehl|zuletzt|beliebt|ähnlich|récemment"
    r"|aimerez|meilleures ventes|recomend|más vendid|mais vendid|consigliat|рекоменд|смотрели"
    r"|популярн|おすすめ|最近|추천",
    re.IGNORECASE,
)


def is_at_the_side(element: Element) -> bool:
    return any(is_side_box(each) and not _is_page_wrapper(each) for each in iter_lineage(element))


def _is_page_wrapper(box: Element) -> bool:
    """A class such as "menu-open" on the box around everything makes no side box of it."""
    has_title = box.xpath("boolean(.//h1 | .//main | .//form)")
    return bool(has_title and box.xpath("count(.//a) > count(//a) div 2"))


def is_side_box(element: Element) -> bool:
    if element.tag in ("html", "body", "main"):
        return False
    return (
        element.tag in _SIDE_TAGS
        or is_hidden(element)
        or _is_named_side_box(element)
        or _has_side_heading(element)
    )


def _is_named_side_box(element: Element) -> bool:
    """A card's own classes often carry its tags and categories, which say nothing of its place."""
    is_card = len(get_classes(element)) >= 7 or element.tag == "li"
    return not is_card and one_name_says(get_names(element), *SIDE_PARTS, "side_column")


def _has_side_heading(box: Element) -> bool:
    """Does the box open with, or directly follow, a heading such as "You may also like"?"""
    first = box[0] if len(box) else None
    nested = first[0] if first is not None and 0 < len(first) < 3 else None
    return any(
        each is not None
        and each.tag in ("h2", "h3", "h4")
        and each.find(".//a") is None
        and _SIDE_HEADING.search(get_short_text(each, 60) or "")
        for each in (first, nested, box.getprevious())
    )
