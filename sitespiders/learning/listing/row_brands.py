"""Finds where a row shows the product's brand apart from its name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from statistics import fmean
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from sitespiders import vocabulary
from sitespiders.extraction.availability import stock_wording
from sitespiders.learning.listing.induction import Location
from sitespiders.learning.listing.row_names import (
    is_brand_name,
    is_named_brand,
    keep_alphanumeric,
    read_text,
)
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, Slot, get_slot, iter_content, iter_lineage
from sitespiders.page.shown_text import get_own_text, get_short_text

# The place in the rows whose texts score best on average holds the brands, if that is enough.
BRAND_WEIGHTS = {
    "marked as the brand for machines": 3.0,
    "element named as a brand": 2.0,
    "box around it named as a brand": 1.5,
    "labelled as the brand": 2.0,
    "in a folder of brands": 1.5,
    "attribute named as a brand": 1.75,
    "stands before the name in the link or a caption": 1.5,
}
MIN_SCORE = 1.0
# Where only the link or a caption speaks for it, one text in all rows may as well be a category.
MIN_SCORE_OF_CONSTANT = 1.6
MIN_SHARE_WITH_BRAND = 0.25
MIN_CAPTIONS_AGREEING = 2
MAX_BRAND_LENGTH = 40
MAX_LEVELS_NAMING_BRAND = 3
# So much of the name must follow the brand in a link or a caption.
NAME_START_LENGTH = 8

_BRACKETS = ("[]", "()", "【】")


class _BrandPlace(NamedTuple):
    slot: Slot
    attribute: str | None
    # Among the row's texts that have both the same.
    number: int


@dataclass(frozen=True)
class _Candidate:
    location: Location
    text: str
    score: float
    # None where no link or caption has anything before the name.
    precedes_name: bool | None


def find_brands(
    page: Page, rows: Sequence[Element], names: list[list[Location]]
) -> list[list[Location]]:
    """Return for each row the location of its brand, if it has one."""
    by_place: dict[_BrandPlace, dict[int, _Candidate]] = defaultdict(dict)
    for number, (row, name) in enumerate(zip(rows, names, strict=True)):
        seen = Counter[tuple[Slot, str | None]]()
        for candidate in _iter_candidates(page, row, name[0]) if name else ():
            element, attribute = candidate.location
            slot = get_slot(element, row)
            seen[slot, attribute] += 1
            by_place[_BrandPlace(slot, attribute, seen[slot, attribute])][number] = candidate
    scores = {
        place: _score_place(list(found.values()), len(rows)) for place, found in by_place.items()
    }
    likely = [place for place, score in scores.items() if score]
    if not likely:
        return [[] for _ in rows]
    best = max(likely, key=scores.__getitem__)
    brands = dict(by_place[best])
    # In other rows the same element may stand in other boxes.
    for place, found in by_place.items():
        if (place.slot[:1], place.attribute) == (best.slot[:1], best.attribute):
            brands = {number: one for number, one in found.items() if one.score} | brands
    return [[brands[number].location] if number in brands else [] for number in range(len(rows))]


def find_brand_filter(texts: Sequence[str]) -> list[dict[str, Any]]:
    """Return the filters that remove what all the texts have around the brand, such as "by"."""
    labels = {_find_label(text).casefold() for text in texts}
    if len(labels) == 1 and (label := labels.pop()):
        return [{"substitute": [rf"(?i)^{re.escape(label)}\b[\s:]*", ""]}]
    ends = {text[0] + text[-1] for text in texts}
    return [{"strip": ends.pop()}] if len(ends) == 1 and ends.issubset(_BRACKETS) else []


def may_be_brand(text: Any) -> bool:
    is_short = isinstance(text, str) and len(text) <= MAX_BRAND_LENGTH
    return is_short and any(map(str.isalpha, text)) and not text.startswith(("/", "http"))


def _score_place(candidates: list[_Candidate], row_count: int) -> float:
    """Return the sum of the rows' scores, or 0 if the place is unlikely to hold brands."""
    score = fmean(candidate.score for candidate in candidates)
    # Pictures that load late have no caption yet, so only the rows that have one are asked.
    verdicts = [one.precedes_name for one in candidates if one.precedes_name is not None]
    if sum(verdicts) >= MIN_CAPTIONS_AGREEING:
        score += BRAND_WEIGHTS["stands before the name in the link or a caption"] * fmean(verdicts)
    is_constant = len({candidate.text for candidate in candidates}) == 1
    is_enough = score >= (MIN_SCORE_OF_CONSTANT if is_constant else MIN_SCORE)
    is_common = len(candidates) >= MIN_SHARE_WITH_BRAND * row_count
    return score * len(candidates) if is_enough and is_common else 0


def _iter_candidates(page: Page, row: Element, name: Location) -> Iterator[_Candidate]:
    name_text = read_text(*name) or ""
    name_boxes = set(iter_lineage(name.element, row))
    name_start = keep_alphanumeric(name_text)[:NAME_START_LENGTH]
    captions = [caption for caption in _list_captions(page, row) if caption.find(name_start) > 0]
    previous_text = ""
    for element in iter_content(row):
        outside_name = takewhile(lambda box: box not in name_boxes, iter_lineage(element, row))
        boxes = list(islice(outside_name, MAX_LEVELS_NAMING_BRAND))
        for attribute, text in _iter_texts(page, element, is_name_box=not boxes):
            if not may_be_brand(text) or text == name_text or _is_other_text(text):
                continue
            is_data = bool(attribute and attribute.startswith("data-"))
            with_name = keep_alphanumeric(text) + name_start
            evidence = {
                **({} if is_data else _list_markup_evidence(page, boxes)),
                "attribute named as a brand": is_data,
                "labelled as the brand": _is_label(previous_text) or _is_label(_get_head(text)),
            }
            score = sum(BRAND_WEIGHTS[sign] * holds for sign, holds in evidence.items())
            precedes = any(with_name in caption for caption in captions) if captions else None
            yield _Candidate(Location(element, attribute), text, score, precedes)
        previous_text = get_own_text(element) or previous_text


def _iter_texts(
    page: Page, element: Element, is_name_box: bool
) -> Iterator[tuple[str | None, str]]:
    """Yield the element's text, its logo's caption and the attributes that may hold a brand."""
    if not is_name_box and get_own_text(element) and element not in page.priced_elements:
        yield None, get_short_text(element, MAX_BRAND_LENGTH) or ""
    for attribute, value in element.items():
        is_data = re.fullmatch(r"data-[\w-]+", attribute) and is_brand_name(attribute)
        if is_data or (attribute in ("alt", "content") and not is_name_box):
            yield attribute, " ".join(value.split())


def _list_markup_evidence(page: Page, boxes: list[Element]) -> dict[str, bool]:
    is_named = list(map(is_named_brand, boxes))
    links = (page.get_link(box, "src" if box.tag == "img" else "href") for box in boxes)
    paths = (urlsplit(link).path for link in links if link)
    folders = (folder for path in paths for folder in path.strip("/").split("/")[:-1])
    return {
        "marked as the brand for machines": any(box.get("itemprop") == "brand" for box in boxes),
        "element named as a brand": is_named[0],
        "box around it named as a brand": not is_named[0] and any(is_named),
        "in a folder of brands": any(is_brand_name(name.removesuffix("s")) for name in folders),
    }


def _list_captions(page: Page, row: Element) -> list[str]:
    """List the row's alt texts, its titles and each part of its addresses, in bare letters."""
    urls = {unquote(page.get_link(anchor) or "") for anchor in page.find_anchors(row)}
    parts = (part for url in urls for part in re.split("[/?&=]", url))
    return list(map(keep_alphanumeric, {*parts, *row.xpath(".//@alt | .//@title")}))


def _is_other_text(text: str) -> bool:
    """Tell a label on its own, a button and a stock notice, which may all be in brand colours."""
    return (
        _find_label(text) == text.rstrip(" :")
        or vocabulary.starts_with(text, "add_to_cart", "buy")
        or stock_wording(text) is not None
    )


def _get_head(text: str) -> str:
    """Return the text up to and including its first colon."""
    return text[: text.find(":") + 1]


def _is_label(text: str) -> bool:
    """Tell "Brand" and "Vendor:". A bare "by" may as well come before the seller."""
    words = vocabulary.lower(text.rstrip(" :"))
    is_lead_in = text.endswith(":") and words in vocabulary.words("brand_lead_in")
    return is_lead_in or words in vocabulary.words("brand_label")


def _find_label(text: str) -> str:
    """Return the words such as "by" or "Brand" that the text starts with."""
    found = vocabulary.pattern("brand_label", "brand_lead_in").match(vocabulary.lower(text))
    return text[: found.end()] if found and text[found.end() :][:1] in " :" else ""
