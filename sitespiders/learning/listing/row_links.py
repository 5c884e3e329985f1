"""Chooses which of a row's links is the product's, and which picture."""

import re
from collections import Counter
from collections.abc import Sequence

from sitespiders.learning.listing.induction import Location
from sitespiders.page.class_names import compile_kinds, is_named
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, contains, iter_lineage

LINK_WEIGHTS = {
    "holds the name, or is in it": 3.0,
    "holds the product's picture": 1.0,
    "holds any picture": 0.5,
    "each time that the row has it": 0.3,
    "leads to an action, such as the basket": -1.5,
    "the same in other rows": -8.0,
}
MAX_REPEATS_COUNTED = 3
# A picture that more of the rows have is a badge or a stand-in.
MAX_SHARE_WITH_PICTURE = 1 / 3
MAX_LEVELS_NAMING_PICTURE = 2

_LINK_ATTRIBUTE = re.compile(r"data-(?!.*(img|image)).*(href|url|link)")
_IMAGE_ATTRIBUTE = re.compile(r"src|data-(?!.*set$).*(src|original|lazy|image|img).*")
_NOT_ONE_ADDRESS = re.compile(r"\d[wx],|^\s*[\[{]|^data:")


def find_links(
    page: Page, rows: Sequence[Element], names: list[list[Location]], images: list[list[Location]]
) -> list[list[Location]]:
    """Return for each row the locations of the product's address, the best first."""
    urls = [{link: page.get_link(*link) for link in _list_links(page, row)} for row in rows]
    rows_with = Counter(url for own in urls for url in set(own.values()))
    if len(rows_with) <= 1 < len(rows):
        return [[] for _ in rows]
    links = []
    for own, name, image in zip(urls, names, images, strict=True):
        repeats = Counter(own.values())
        scores = {
            link: _score_link(link.element, name, image, repeats[url])
            + LINK_WEIGHTS["the same in other rows"] * (rows_with[url] - 1) / len(rows)
            for link, url in own.items()
        }
        ranked = sorted(own, key=scores.__getitem__, reverse=True)
        links.append([link for link in ranked if own[link] == own[ranked[0]]])
    return links


def _list_links(page: Page, row: Element) -> list[Location]:
    anchors = [Location(anchor, "href") for anchor in row.iter("a") if page.get_link(anchor)]
    return anchors or [
        Location(element, name)
        for element in row.iter("*")
        for name, value in element.items()
        if _LINK_ATTRIBUTE.fullmatch(name) and "/" in value
    ]


def _score_link(
    anchor: Element, names: list[Location], images: list[Location], repeats: int
) -> float:
    evidence = {
        "holds the name, or is in it": any(
            contains(anchor, name) or contains(name, anchor) for name, _ in names
        ),
        "holds any picture": anchor.find(".//img") is not None,
        "holds the product's picture": any(contains(anchor, image) for image, _ in images),
        "leads to an action, such as the basket": is_named(anchor, "action")
        or _address_says(anchor.get("href", ""), "action"),
        "each time that the row has it": min(repeats, MAX_REPEATS_COUNTED),
    }
    return sum(LINK_WEIGHTS[sign] * strength for sign, strength in evidence.items())


def _address_says(address: str, kind: str) -> bool:
    return bool(compile_kinds(kind).search(re.sub(r"[\W_]", " ", address.lower())))


def find_images(rows: Sequence[Element]) -> list[list[Location]]:
    """Return for each row the location of the product's picture, if it has one."""
    locations = [_list_images(row) for row in rows]
    rows_with = Counter(url for own in locations for url in {read_image(*image) for image in own})
    few = max(1, len(rows) * MAX_SHARE_WITH_PICTURE)
    images = []
    for row, own in zip(rows, locations, strict=True):
        distinct = [image for image in own if rows_with[read_image(*image)] <= few]
        images.append(sorted(distinct, key=lambda image: _is_ornament(image.element, row))[:1])
    return images


def read_image(element: Element, attribute: str | None) -> str | None:
    written = element.get(attribute or "src", "").strip()
    return str(written) if written and not written.startswith("data:") else None


def _list_images(row: Element) -> list[Location]:
    """List a lazy loader's attribute before `src`, which may hold a stand-in."""
    return [
        Location(image, name)
        for image in row.iter("img")
        for name, value in sorted(image.items(), key=lambda pair: pair[0] == "src")
        if _IMAGE_ATTRIBUTE.fullmatch(name) and re.search("[./]", value)
        if not _NOT_ONE_ADDRESS.search(value)
    ]


def _is_ornament(image: Element, row: Element) -> bool:
    boxes = list(iter_lineage(image, row))[:-1][:MAX_LEVELS_NAMING_PICTURE]
    address = image.get("data-src") or image.get("src", "")
    return (
        any(is_named(box, "ornament") for box in boxes)
        or address.startswith("data:")
        or _address_says(address, "placeholder_picture")
    )
