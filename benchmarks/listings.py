"""Learning and repair, measured on saved pages of real shops.

python -m benchmarks.listings DATA_FOLDER
"""

import gzip
import json
import random
import string
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from difflib import SequenceMatcher
from itertools import combinations
from pathlib import Path
from statistics import mean
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import lxml.html
from scrapy.http import HtmlResponse

from sitespiders import InputError, Offer, extract
from sitespiders.description.model import Description
from sitespiders.learning.listing import LearntListing, learn_listing
from sitespiders.learning.repair import repair_description

SEED = 1


class Row(NamedTuple):
    name: str
    place: tuple[str, str]
    price: Decimal

    @classmethod
    def of(cls, name: str | None, url: str | None, price: object) -> "Row":
        parts = urlsplit(unquote(url or ""))
        squeezed = "".join((name or "").casefold().split())
        return cls(squeezed, (parts.netloc, parts.path), Decimal(str(price)))

    def is_product_of(self, other: "Row") -> bool:
        if self.place != other.place:
            return False
        return SequenceMatcher(None, self.name, other.name, autojunk=False).ratio() >= 0.7


@dataclass(frozen=True)
class LabelledPage:
    response: HtmlResponse
    rows: list[Row]


@dataclass(frozen=True)
class Tally:
    right: int
    wrong_price: int
    given: int
    wanted: int

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.given + self.wanted)


def measure(data: Path) -> dict[str, float]:
    shops = {
        path.parent.name: pages_of(path) for path in sorted(data.glob("listings/*/labels.json"))
    }
    listings, seconds = {}, []
    for shop, pages in shops.items():
        start = time.process_time()
        listings[shop] = _learnt(pages[0])
        seconds.append(time.process_time() - start)
    learnt = {
        shop: tally(listing.description if listing else None, shops[shop][-1])
        for shop, listing in listings.items()
    }
    real = [
        _repaired(listings[old], shops[new][0], shops[new][-1]) for old, new in redesigns(shops)
    ]
    synthetic = [_after_redesign(listings[shop], pages, shop) for shop, pages in shops.items()]
    return {
        "mean F1": mean(score.f1 for score in learnt.values()),
        "on a second page": mean(score.f1 for shop, score in learnt.items() if shops[shop][1:]),
        "shops at 0.9": mean(score.f1 >= 0.9 for score in learnt.values()),
        "seconds a page": mean(seconds),
        "seconds for the slowest page": max(seconds),
        "repair F1, real redesigns": mean(score.f1 for score in real),
        "repair F1, synthetic redesign": mean(score.f1 for score in synthetic),
        "wrong prices, synthetic redesign": sum(score.wrong_price for score in synthetic)
        / sum(score.given for score in synthetic),
    }


def pages_of(labels: Path) -> list[LabelledPage]:
    pages = []
    for page in json.loads(labels.read_bytes())["pages"]:
        body = gzip.decompress((labels.parent / page["file"]).read_bytes())
        response = HtmlResponse(page["url"], body=body, encoding=page.get("encoding"))
        priced = [row for row in page["rows"] if row["price"]]
        pages.append(
            LabelledPage(response, [Row.of(r["name"], r["url"], r["price"]) for r in priced])
        )
    return pages


def tally(description: Description | None, page: LabelledPage) -> Tally:
    """A row is right with the label's price, its link less the query, and much the same name."""
    offers: list[Offer] = extract(description, page.response) if description else []
    given = [
        Row.of(offer.name, offer.url, offer.price) for offer in offers if offer.price is not None
    ]
    unclaimed, unmatched = list(page.rows), []
    for row in given:
        same = (
            label for label in unclaimed if label.price == row.price and row.is_product_of(label)
        )
        if label := next(same, None):
            unclaimed.remove(label)
        else:
            unmatched.append(row)
    wrong_price = sum(any(map(row.is_product_of, unclaimed)) for row in unmatched)
    return Tally(len(given) - len(unmatched), wrong_price, len(given), len(page.rows))


def redesigns(shops: dict[str, list[LabelledPage]]) -> Iterator[tuple[str, str]]:
    """Each layout of a shop with each later one; their folders end in a year."""
    years = defaultdict(list)
    for shop in shops:
        name, _, year = shop.rpartition("-")
        years[name if year.isdecimal() else shop].append(shop)
    for layouts in years.values():
        yield from combinations(layouts, 2)


def _learnt(page: LabelledPage) -> LearntListing | None:
    try:
        return learn_listing(page.response)
    except InputError:
        return None


def _repaired(listing: LearntListing | None, seen: LabelledPage, scored: LabelledPage) -> Tally:
    """Repair on one page with the old offers as the sample; score on the shop's last page."""
    try:
        done = listing and repair_description(listing.description, seen.response, listing.offers)
    except InputError:
        done = None
    return tally(done.description if done else None, scored)


def _after_redesign(listing: LearntListing | None, pages: list[LabelledPage], shop: str) -> Tally:
    seen, scored = (redesigned(page, f"{SEED} {shop}") for page in (pages[0], pages[-1]))
    return _repaired(listing, seen, scored)


def redesigned(page: LabelledPage, seed: str) -> LabelledPage:
    """Rename every class and id, add wrappers, and reorder cards' parts, alike on every page."""
    root = lxml.html.document_fromstring(lxml.html.tostring(page.response.selector.root))

    def dice(*about: object) -> random.Random:
        return random.Random(f"{seed} {about}")

    def renamed(name: str) -> str:
        return "".join(dice(name).choices(string.ascii_letters, k=7))

    for card in _cards(root, page):
        parts = list(card.iterchildren("*"))
        card[:] = dice(len(parts)).sample(parts, len(parts))
    for element in list(root.body.iterdescendants("*")):
        look = element.tag, element.get("class", "").split()[:1]
        if element.tag in ("div", "ul", "a", "p", "h2", "h3") and dice(look).random() < 0.2:
            _wrap(element, renamed(f"{look}"))
        _rename(element, renamed)
    body = lxml.html.tostring(root, encoding="utf-8")
    return LabelledPage(HtmlResponse(page.response.url, body=body, encoding="utf-8"), page.rows)


def _cards(root: lxml.html.HtmlElement, page: LabelledPage) -> set[lxml.html.HtmlElement]:
    """For each labelled link, the outermost box of several parts that has no other product's."""
    places = {row.place for row in page.rows}
    links = {a: page.response.urljoin(a.get("href").strip()) for a in root.xpath("//a[@href]")}
    anchors = {a: url for a, url in links.items() if Row.of("", url, 0).place in places}
    held = defaultdict(set)
    for anchor, url in anchors.items():
        place = Row.of("", url, 0).place if len(places) > 1 else url
        for box in (anchor, *anchor.iterancestors()):
            held[box].add(place)
    boxes = (
        [box for box in (a, *a.iterancestors()) if len(held[box]) == 1 and len(box) > 1]
        for a in anchors
    )
    return {line[-1] for line in boxes if line}


def _wrap(element: lxml.html.HtmlElement, name: str) -> None:
    wrapper = element.makeelement("span" if element.tag == "a" else "div", {"class": name})
    wrapper.tail, element.tail = element.tail, None
    element.addprevious(wrapper)
    wrapper.append(element)


def _rename(element: lxml.html.HtmlElement, renamed: Callable[[str], str]) -> None:
    for attribute in ("class", "id"):
        if attribute in element.attrib:
            element.set(attribute, " ".join(map(renamed, element.get(attribute).split())))


if __name__ == "__main__":
    print(
        json.dumps({name: round(figure, 3) for name, figure in measure(Path(sys.argv[1])).items()})
    )
