"""Which of a row's texts is the product's name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import mean
from urllib.parse import unquote, urlsplit

from rapidfuzz.fuzz import ratio

from sitespiders.learning.listing.hints import Hints, folded
from sitespiders.learning.listing.induction import OWN_TEXT, Spot
from sitespiders.page.class_names import is_named
from sitespiders.page.document import Page
from sitespiders.page.elements import Element, get_slot, iter_content, iter_lineage
from sitespiders.page.shown_text import get_first_own_text, get_own_text, get_short_text
from sitespiders.page.visibility import is_hidden

_LONGEST = 400
_HEADING = re.compile(r"h[1-6]")
_EMPHASIS = frozenset({"b", "em", "mark", "strong", "i"})
_CUT_SHORT = ("...", "…")


@dataclass(frozen=True)
class _Text:
    spot: Spot
    text: str
    place: tuple[object, ...]


def row_names(page: Page, rows: Sequence[Element], hints: Hints) -> list[list[Spot]]:
    """For each row, the spots that hold its name, the best first."""
    texts = [list(_texts(page, row)) for row in rows]
    merits = _place_merits(page, rows, texts, hints)
    names = []
    for own in texts:
        ranked = sorted(own, key=lambda each: -merits[each.place])
        same = (each for each in ranked if each.text == ranked[0].text)
        names.append([each.spot for each in same if each.spot[1] == ranked[0].spot[1]])
    return names


def _texts(page: Page, row: Element) -> Iterator[_Text]:
    tags = [tag for tag in page.get_price_tags(row) if tag.letter_count < 12]
    priced = {each for tag in tags for each in (*iter_lineage(tag.element, row), *tag.list_parts())}
    holders = {part for tag in page.get_price_tags(row) for part in tag.list_parts()}
    seen = Counter[tuple[object, ...]]()
    for element in iter_content(row):
        found: dict[str | None, str | None] = {
            name: element.get(name) for name in ("title", "alt", "aria-label")
        }
        if element.get("itemprop") == "name":
            found["content"] = element.get("content")
        if element not in priced and (get_own_text(element) or _is_named_box(element)):
            found[None] = get_short_text(element, _LONGEST)
        elif element in priced and element not in holders and len(get_first_own_text(element)) > 12:
            found[OWN_TEXT] = get_first_own_text(element)
        for attribute, text in found.items():
            if text and any(map(str.isalpha, text)):
                place = (*get_slot(element, row), attribute)
                seen[place] += 1
                yield _Text(Spot(element, attribute), " ".join(text.split()), (*place, seen[place]))


def _is_named_box(element: Element) -> bool:
    return bool(element.tag == "a" or _HEADING.fullmatch(element.tag) or is_named(element, "name"))


def _place_merits(
    page: Page, rows: Sequence[Element], texts: list[list[_Text]], hints: Hints
) -> dict[tuple[object, ...], float]:
    by_place: dict[tuple[object, ...], list[tuple[_Text, float]]] = defaultdict(list)
    rows_with = Counter(text for own in texts for text in {each.text for each in own})
    for row, own in zip(rows, texts, strict=True):
        witnesses = [each for each in own if each.spot.attribute and rows_with[each.text] < 4]
        slugs = {_slug(page.get_link(anchor) or "") for anchor in page.find_anchors(row)}
        stumps = tuple(e.text.rstrip(".… ") for e in own if e.text.endswith(_CUT_SHORT))
        pictured = {
            page.get_link(each) for each in row.iter("a") if each.find(".//img") is not None
        }
        for each in own:
            others = [w.text for w in witnesses if w.spot.element is not each.spot.element]
            merit = _markup_merit(each.spot, row) + _text_merit(each.text, [*others, *slugs], hints)
            merit += 3 * (each.text.startswith(stumps) and not each.text.endswith(_CUT_SHORT))
            merit += _captions_picture(page, each.spot, pictured)
            common = (rows_with[each.text] - 1) / len(rows)
            by_place[each.place].append((each, merit - 5 * common))
    return {
        place: _place_merit(found, len(rows)) + 50 * _holds_example(found, hints)
        for place, found in by_place.items()
    }


def _captions_picture(page: Page, spot: Spot, pictured: set[str | None]) -> bool:
    """Is it the whole text of a link that leads where the picture's does?"""
    element, attribute = spot
    is_plain = not attribute and len(element) < 2 and element.find(".//img") is None
    return is_plain and element.tag == "a" and page.get_link(element) in pictured - {None}


def _place_merit(found: list[tuple[_Text, float]], rows: int) -> float:
    texts = [each.text for each, _ in found]
    # "4.5 out of 5 stars" differs from row to row, but only in its digits.
    wordings = {re.sub(r"[\d\W]+", "", text) for text in texts}
    variety = (len(set(texts)) + len(wordings)) / (2 * len(texts) + 2)
    cut_short = sum(text.endswith(_CUT_SHORT) for text in texts) / len(texts)
    spread = 4 * variety + 2 * len(found) / rows
    return mean(merit for _, merit in found) + spread - min(3, 30 * cut_short)


def _holds_example(found: list[tuple[_Text, float]], hints: Hints) -> float:
    wanted = folded(hints.example.name or "")
    texts = (folded(each.text) for each, _ in found)
    return max(
        (0.9 + 0.1 * (wanted == text) for text in texts if wanted and wanted in text), default=0
    )


def _markup_merit(spot: Spot, row: Element) -> float:
    element, attribute = spot
    line = list(iter_lineage(element, row))
    near = line[:-1][:3] or line
    if attribute in ("alt", "aria-label"):
        return -0.3
    children = list(element.iterchildren("*"))
    labelled = max(_label_merit(each) * 0.7**height for height, each in enumerate(near))
    pieces = sum(
        1 for each in iter_content(element) if get_own_text(each) and each.tag not in _EMPHASIS
    )
    return float(
        labelled
        + 1.5 * any(_HEADING.fullmatch(each.tag) for each in (*near, *children))
        + 1.0 * any(each.tag == "a" for each in (*line, *children))
        - 2.0 * is_named(element, "not_the_name")
        - 2.0 * any(each.tag == "button" or is_hidden(each) for each in near)
        - (0.8 if attribute else 0.5 * min(max(pieces - 1, 0), 6))
    )


def _label_merit(element: Element) -> float:
    if element.get("itemprop") == "name":
        return 2.0
    return 1.5 if is_named(element, "name") else 0.0


def _text_merit(text: str, witnesses: list[str], hints: Hints) -> float:
    """Witnesses are the row's other statements of its name: alt texts, titles and the link."""
    letters = _letters(text)
    agreement = max((ratio(letters, _letters(each)) / 100 for each in witnesses), default=0)
    return (
        3 * max(agreement - 0.4, 0) / 0.6
        + 1.5 * min(len(text), 30) / 30
        - 1.0 * (len(text) > 220)
        + 0.7 * (hints.share_asked_for([text]) > 0)
        + 8.0 * (folded(text) in hints.known_names)
    )


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _slug(url: str) -> str:
    return max(unquote(urlsplit(url).path).split("/"), key=len)
