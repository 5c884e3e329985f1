"""Chooses which of a row's texts is the product's name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from urllib.parse import unquote, urlsplit

from rapidfuzz.fuzz import ratio

from sitespiders.learning.listing.hints import Hints, compact_text
from sitespiders.learning.listing.induction import OWN_TEXT, Location
from sitespiders.page.class_names import get_names, is_named, names_say
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, get_slot, iter_content, iter_lineage
from sitespiders.page.shown_text import get_first_own_text, get_own_text, get_short_text, get_text
from sitespiders.page.visibility import is_hidden

# A text's score is the sum of these, each times how far it holds.
# The place in the rows whose texts score best holds the names.
NAME_WEIGHTS = {
    # Its markup
    "marked as the name for machines": 2.0,
    "element named as a name": 1.5,
    "in a heading": 1.5,
    "in a link": 1.0,
    "a link that leads where the picture does": 1.0,
    "element named as something else": -2.0,
    "element named as the brand": -3.0,
    "hidden, or on a button": -2.0,
    "a picture's or a screen reader's text": -0.3,
    "in another attribute": -0.8,
    "each further run of text": -0.5,
    # Its words
    "agrees with an alt text, a title or the link": 3.0,
    "completes a shortened text": 3.0,
    "long enough": 1.5,
    "too long": -1.0,
    "has a word of the query": 0.7,
    "a known offer's name": 8.0,
    "the same in other rows": -5.0,
    # Its place, over all the rows
    "differs from row to row": 4.0,
    "filled in every row": 2.0,
    "often shortened": -3.0,
    "holds the user's example": 45.0,
    "is exactly the user's example": 5.0,
}
# A mark on a box around the text counts this much less for each level.
DECAY_A_LEVEL = 0.7
MAX_LEVELS_NEAR = 3
MAX_FURTHER_RUNS = 6
# Unrelated texts agree this far.
CHANCE_AGREEMENT = 0.4
OFTEN_SHORTENED = 0.1
# An attribute that more rows share says nothing about one product.
MAX_ROWS_SHARING_CAPTION = 3
# In characters.
FULL_LENGTH = 30
MAX_USUAL_LENGTH = 220
MAX_LENGTH = 400
MIN_LENGTH_BESIDE_PRICE = 13
MAX_LETTERS_IN_PRICE = 11

_HEADING = re.compile(r"h[1-6]")
_EMPHASIS = frozenset({"b", "em", "mark", "strong", "i"})
_ELLIPSES = ("...", "…")

Place = tuple[object, ...]


@dataclass(frozen=True)
class _RowText:
    location: Location
    text: str
    # The same for its like in other rows.
    place: Place


def find_names(page: Page, rows: Sequence[Element], hints: Hints) -> list[list[Location]]:
    """Return for each row the locations that hold its name, the best first."""
    texts = [list(_iter_texts(page, row)) for row in rows]
    scores = _score_places(page, rows, texts, hints)
    names = []
    for own in texts:
        ranked = sorted(own, key=lambda found: -scores[found.place])
        names.append(
            [
                found.location
                for found in ranked
                if found.text == ranked[0].text
                and found.location.attribute == ranked[0].location.attribute
            ]
        )
    return names


def read_text(element: Element, attribute: str | None) -> str | None:
    if attribute == OWN_TEXT:
        return get_first_own_text(element) or None
    return get_text(element.get(attribute, "") if attribute else element) or None


def is_brand_name(name: str) -> bool:
    """Tell whether a class, an attribute's name or a key of JSON calls its value the brand."""
    return names_say(name, "brand") and not names_say(name, "not_the_brand", "describes_box")


def is_named_brand(element: Element) -> bool:
    return any(map(is_brand_name, re.split(r"[\s/]", get_names(element))))


def _iter_texts(page: Page, row: Element) -> Iterator[_RowText]:
    tags = page.get_price_tags(row)
    price_parts = {part for tag in tags for part in tag.list_parts()}
    priced = {
        element
        for tag in tags
        if tag.letter_count <= MAX_LETTERS_IN_PRICE
        for element in (*iter_lineage(tag.element, row), *tag.list_parts())
    }
    seen = Counter[Place]()
    for element in iter_content(row):
        texts: dict[str | None, str | None] = {
            name: element.get(name) for name in ("title", "alt", "aria-label")
        }
        if element.get("itemprop") == "name":
            texts["content"] = element.get("content")
        if element not in priced:
            if get_own_text(element) or _may_wrap_name(element):
                texts[None] = get_short_text(element, MAX_LENGTH)
        elif element not in price_parts:
            own_text = get_first_own_text(element)
            texts[OWN_TEXT] = own_text if len(own_text) >= MIN_LENGTH_BESIDE_PRICE else None
        for attribute, text in texts.items():
            if text and any(map(str.isalpha, text)):
                place = (*get_slot(element, row), attribute)
                seen[place] += 1
                location = Location(element, attribute)
                yield _RowText(location, " ".join(text.split()), (*place, seen[place]))


def _may_wrap_name(element: Element) -> bool:
    return bool(element.tag == "a" or _HEADING.fullmatch(element.tag) or is_named(element, "name"))


def _weigh(evidence: Mapping[str, float]) -> float:
    return sum(NAME_WEIGHTS[sign] * strength for sign, strength in evidence.items())


def _score_places(
    page: Page, rows: Sequence[Element], texts: list[list[_RowText]], hints: Hints
) -> dict[Place, float]:
    scores: dict[Place, list[float]] = defaultdict(list)
    texts_at: dict[Place, list[str]] = defaultdict(list)
    rows_with = Counter(text for own in texts for text in {found.text for found in own})
    for row, own in zip(rows, texts, strict=True):
        captions = [
            found
            for found in own
            if found.location.attribute and rows_with[found.text] <= MAX_ROWS_SHARING_CAPTION
        ]
        slugs = {_get_slug(page.get_link(anchor) or "") for anchor in page.find_anchors(row)}
        stumps = tuple(found.text.rstrip(".… ") for found in own if found.text.endswith(_ELLIPSES))
        picture_links = {
            page.get_link(anchor) for anchor in row.iter("a") if anchor.find(".//img") is not None
        } - {None}
        for found in own:
            text, location = found.text, found.location
            others = [
                other.text for other in captions if other.location.element is not location.element
            ]
            evidence = {
                **_list_markup_evidence(location, row),
                **_list_text_evidence(text, [*others, *slugs], hints),
                "completes a shortened text": text.startswith(stumps)
                and not text.endswith(_ELLIPSES),
                "a link that leads where the picture does": _is_text_link(location)
                and page.get_link(location.element) in picture_links,
                "the same in other rows": (rows_with[text] - 1) / len(rows),
            }
            scores[found.place].append(_weigh(evidence))
            texts_at[found.place].append(text)
    return {
        place: fmean(scores[place]) + _weigh(_list_place_evidence(own, len(rows), hints))
        for place, own in texts_at.items()
    }


def _is_text_link(location: Location) -> bool:
    element, attribute = location
    is_plain = not attribute and len(element) <= 1 and element.find(".//img") is None
    return bool(is_plain and element.tag == "a")


def _list_place_evidence(texts: list[str], row_count: int, hints: Hints) -> dict[str, float]:
    # "4.5 out of 5 stars" differs from row to row, but only in its digits.
    wordings = {re.sub(r"[\d\W]+", "", text) for text in texts}
    shortened = sum(text.endswith(_ELLIPSES) for text in texts) / len(texts)
    example = compact_text(hints.example.name)
    compacted = set(map(compact_text, texts)) if example else set()
    return {
        "differs from row to row": fmean([len(set(texts)), len(wordings)]) / (len(texts) + 1),
        "filled in every row": len(texts) / row_count,
        "often shortened": min(shortened / OFTEN_SHORTENED, 1),
        "holds the user's example": any(example in text for text in compacted),
        "is exactly the user's example": example in compacted,
    }


def _list_markup_evidence(location: Location, row: Element) -> dict[str, float]:
    element, attribute = location
    if attribute in ("alt", "aria-label"):
        return {"a picture's or a screen reader's text": 1}
    lineage = list(iter_lineage(element, row))
    near = lineage[:-1][:MAX_LEVELS_NEAR] or lineage
    children = list(element.iterchildren("*"))
    runs = sum(
        1 for part in iter_content(element) if part.tag not in _EMPHASIS and get_own_text(part)
    )
    best_mark = max(map(_list_name_mark, near, range(len(near))), key=_weigh)
    return {
        **best_mark,
        "in a heading": any(_HEADING.fullmatch(box.tag) for box in (*near, *children)),
        "in a link": any(box.tag == "a" for box in (*lineage, *children)),
        "element named as something else": is_named(element, "not_the_name"),
        "element named as the brand": is_named_brand(element),
        "hidden, or on a button": any(box.tag == "button" or is_hidden(box) for box in near),
        "in another attribute": bool(attribute),
        "each further run of text": 0 if attribute else min(max(runs - 1, 0), MAX_FURTHER_RUNS),
    }


def _list_name_mark(box: Element, level: int) -> dict[str, float]:
    if box.get("itemprop") == "name":
        return {"marked as the name for machines": DECAY_A_LEVEL**level}
    return {"element named as a name": DECAY_A_LEVEL**level} if is_named(box, "name") else {}


def _list_text_evidence(text: str, captions: list[str], hints: Hints) -> dict[str, float]:
    """List what a text's own words say for or against its being the name.

    `captions` are the row's other statements of its name: alt texts, titles and the link.
    """
    letters = keep_alphanumeric(text)
    percent = max((ratio(letters, keep_alphanumeric(other)) for other in captions), default=0)
    agreement = max(percent / 100 - CHANCE_AGREEMENT, 0) / (1 - CHANCE_AGREEMENT)
    return {
        "agrees with an alt text, a title or the link": agreement,
        "long enough": min(len(text) / FULL_LENGTH, 1),
        "too long": len(text) > MAX_USUAL_LENGTH,
        "has a word of the query": hints.measure_fit([text]) > 0,
        "a known offer's name": compact_text(text) in hints.known_names,
    }


def keep_alphanumeric(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _get_slug(url: str) -> str:
    return max(unquote(urlsplit(url).path).split("/"), key=len)
