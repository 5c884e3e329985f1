"""The parts of a page that are not its results: menus, carousels, baskets and the like."""

import re

from sitespiders.page.elements import Element, classes, label, lineage, short_text
from sitespiders.page.text import is_hidden

_SIDE_TAGS = frozenset({"aside", "nav", "header", "footer", "dialog"})
_SIDE_LABEL = re.compile(
    r"\b(carousel|slider|swiper|slick|splide|owl|glide|recommend\w*|related|recently|viewed"
    r"|similar|suggest\w*|up ?sells?|cross ?sells?|best ?sellers?|trending|popular|mini ?cart"
    r"|(?<!with )(?<!has )(?<!no )sidebar|(mega ?)?menu|navigation|footer|dropdown|modal|drawer)\b"
)
_SIDE_HEADING = re.compile(
    r"recommend|recently|also (like|bought|viewed)|m(ay|ight) like|related|similar|best ?sell"
    r"|trending|popular|top (sell|pick|deal)|deals? of|empfehl|zuletzt|beliebt|ähnlich|récemment"
    r"|aimerez|meilleures ventes|recomend|más vendid|mais vendid|consigliat|рекоменд|смотрели"
    r"|популярн|おすすめ|最近|추천",
    re.IGNORECASE,
)


def is_at_the_side(element: Element) -> bool:
    return any(is_side_box(each) and not _is_page_wrapper(each) for each in lineage(element))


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
        or bool(_SIDE_LABEL.search(_box_label(element)))
        or _has_side_heading(element)
    )


def _box_label(element: Element) -> str:
    """A card's own classes often carry its tags and categories, which say nothing of its place."""
    return label(element) if len(classes(element)) < 7 and element.tag != "li" else ""


def _has_side_heading(box: Element) -> bool:
    """Does the box open with, or directly follow, a heading such as "You may also like"?"""
    first = box[0] if len(box) else None
    nested = first[0] if first is not None and 0 < len(first) < 3 else None
    return any(
        each is not None
        and each.tag in ("h2", "h3", "h4")
        and each.find(".//a") is None
        and _SIDE_HEADING.search(short_text(each, 60) or "")
        for each in (first, nested, box.getprevious())
    )
