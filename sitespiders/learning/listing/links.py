"""Which of a row's links is the product's, and which picture."""

import re
from collections import Counter
from collections.abc import Sequence

from sitespiders.learning.listing.induction import Spot
from sitespiders.page.class_names import get_name_words, is_named
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, contains, iter_lineage

_ACTION = re.compile(r"cart|basket|wish|compare|login|review|quick.?view", re.IGNORECASE)
_LINK_ATTRIBUTE = re.compile(r"data-.*(href|url|link)")
_IMAGE_ATTRIBUTE = re.compile(r"src|data-(?!.*set$).*(src|original|lazy|image|img).*")
_PLACEHOLDER = re.compile(r"^data:|placeholder|blank\.|spacer|loading|pixel\.|\.svg", re.I)


def row_links(page: Page, rows: Sequence[Element], names: list[list[Spot]]) -> list[list[Spot]]:
    spots = [_link_spots(page, row) for row in rows]
    rows_with = Counter(url for own in spots for url in {page.get_link(*spot) for spot in own})
    links = []
    for own, name, images in zip(spots, names, row_images(rows), strict=True):
        times = Counter(page.get_link(*spot) for spot in own)
        merits = {
            spot: _link_merit(spot, name, images)
            + 0.3 * min(times[page.get_link(*spot)], 3)
            - 8 * (rows_with[page.get_link(*spot)] - 1) / len(rows)
            for spot in own
        }
        ranked = sorted(own, key=lambda spot: -merits[spot])
        links.append([spot for spot in ranked if page.get_link(*spot) == page.get_link(*ranked[0])])
    return links if len(rows_with) > 1 or len(rows) == 1 else [[] for _ in rows]


def _link_spots(page: Page, row: Element) -> list[Spot]:
    anchors = [Spot(anchor, "href") for anchor in row.iter("a") if page.get_link(anchor)]
    return anchors or [
        Spot(element, name)
        for element in row.iter("*")
        for name, value in element.items()
        if _LINK_ATTRIBUTE.fullmatch(name) and not re.search("img|image", name) and "/" in value
    ]


def _link_merit(spot: Spot, name: list[Spot], images: list[Spot]) -> float:
    anchor = spot.element
    is_the_name = any(contains(anchor, each) or contains(each, anchor) for each, _ in name)
    return (
        3.0 * is_the_name
        + 0.5 * (anchor.find(".//img") is not None)
        + 1.0 * any(contains(anchor, image) for image, _ in images)
        - 1.5 * bool(_ACTION.search(f"{get_name_words(anchor)} {anchor.get('href', '')}"))
    )


def row_images(rows: Sequence[Element]) -> list[list[Spot]]:
    spots = [_image_spots(row) for row in rows]
    rows_with = Counter(url for own in spots for url in {image_at(*spot) for spot in own})
    few = max(1, len(rows) // 3)
    images = []
    for row, own in zip(rows, spots, strict=True):
        distinct = [spot for spot in own if rows_with[image_at(*spot)] <= few]
        images.append(sorted(distinct, key=lambda spot: _is_ornament(spot.element, row))[:1])
    return images


def image_at(element: Element, attribute: str | None) -> str | None:
    written = element.get(attribute or "src", "").strip()
    return str(written) if written and not written.startswith("data:") else None


def _image_spots(row: Element) -> list[Spot]:
    """A lazy loader's attribute comes before `src`, which may hold a stand-in."""
    return [
        Spot(image, name)
        for image in row.iter("img")
        for name, value in sorted(image.items(), key=lambda pair: pair[0] == "src")
        if _IMAGE_ATTRIBUTE.fullmatch(name) and re.search("[./]", value)
        if not re.search(r"\d[wx],|^\s*[\[{]", value) and not value.startswith("data:")
    ]


def _is_ornament(image: Element, row: Element) -> bool:
    named = any(is_named(each, "ornament") for each in list(iter_lineage(image, row))[:-1][:2])
    return named or bool(_PLACEHOLDER.search(image.get("data-src") or image.get("src", "")))
