"""The labelled offers that the matcher is fitted on and measured by."""

import csv
import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from itertools import combinations
from math import fsum, log
from pathlib import Path

from sitespiders.items import Offer

Link = tuple[int, int]
# Nothing was fitted on it or tuned by it, so its figures say what to expect of other goods.
UNSEEN_CATALOGUE = "pricerunner-washing-machines"
_LARGE_SHOPS = 12
# From each shop, in one search.
_RESULTS = 10


@dataclass
class Labelled:
    """Offers, and for pairs of their places (lower first) whether they are one product."""

    name: str
    offers: list[Offer]
    labels: dict[Link, bool]
    # Then any other pair across its shops is not one.
    lists_every_match: bool = True

    @cached_property
    def products(self) -> list[int]:
        """Number each offer's product, by following the pairs that are the same."""
        numbers = list(range(len(self.offers)))

        def find(place: int) -> int:
            while numbers[place] != place:
                place = numbers[place]
            return place

        for (one, other), same in self.labels.items():
            if same:
                numbers[find(one)] = find(other)
        return [find(place) for place in range(len(numbers))]

    def thinned(self, share: float) -> "Labelled":
        """A share of the offers, so that most lose their match, as between real shops."""
        size = len(self.offers)
        kept = sorted(random.Random(size + share).sample(range(size), round(share * size)))
        return self.part(kept)

    def part(self, kept: list[int]) -> "Labelled":
        """The offers at these places, which are in order."""
        new = {old: place for place, old in enumerate(kept)}
        labels = {
            (new[one], new[other]): same
            for (one, other), same in self.labels.items()
            if one in new and other in new
        }
        return Labelled(
            self.name, [self.offers[old] for old in kept], labels, self.lists_every_match
        )


def read_set(folder: Path) -> Labelled:
    rows = _rows(folder / "offers.csv")
    place = {row["id"]: number for number, row in enumerate(rows)}
    offers = [_offer(row["site"], row["id"], row["name"], row["brand"], row["mpn"]) for row in rows]
    labels = {}
    for row in _rows(folder / "pairs.csv"):
        first, second = sorted((place[row["left"]], place[row["right"]]))
        if first != second:
            labels[first, second] = row["same"] == "1"
    return Labelled(folder.name, offers, labels, all(labels.values()))


def searches(shares: tuple[float, ...] = (1,), repeated: float = 0) -> Iterator[Labelled]:
    """Each search of searches.txt dealt out to three shops, once for each share of its titles.

    `repeated` is the chance that a shop lists a title three times, as marketplaces do.
    """
    dice = random.Random(0)
    text = Path(__file__).with_name("searches.txt").read_text(encoding="utf-8")
    for number, search in enumerate(text.strip().split("\n\n")[1:]):
        for share in shares:
            dealt = [
                (line, _offer(site, title, title))
                for line in search.splitlines()
                for title, site in zip(line.split(" == "), dice.sample("abc", 3), strict=False)
                if dice.random() < share
                for _ in range(3 if repeated and dice.random() < repeated else 1)
            ]
            labels = {
                (first, second): one == other
                for (first, (one, ours)), (second, (other, theirs)) in combinations(
                    enumerate(dealt), 2
                )
                if ours.site != theirs.site
            }
            yield Labelled(f"search {number}", [offer for _, offer in dealt], labels)


def searches_in(catalogue: Labelled, number: int) -> Iterator[Labelled]:
    """What a search for some product might return: a few shops' titles that are most like its."""
    dice = random.Random(len(catalogue.offers))
    words = [set((offer.name or "").split()) for offer in catalogue.offers]
    counts = Counter(word for title in words for word in title)
    by_shop, sellers = defaultdict(list), defaultdict(set)
    for place, offer in enumerate(catalogue.offers):
        by_shop[offer.site].append(place)
        sellers[catalogue.products[place]].add(offer.site)
    large = sorted(by_shop, key=lambda shop: -len(by_shop[shop]))[:_LARGE_SHOPS]
    for wanted in dice.sample(range(len(words)), number):
        weights = {word: log(len(words) / counts[word]) for word in words[wanted]}
        own = sorted(sellers[catalogue.products[wanted]])
        shops = {*dice.sample(own, min(len(own), 3)), *dice.sample(large, 2)}
        found = [
            place
            for shop in sorted(shops)
            for place in nlargest(
                _RESULTS,
                by_shop[shop],
                key=lambda at: fsum(weights.get(word, 0) for word in words[at]),
            )
        ]
        yield catalogue.part(sorted(found))


def result_pages(data: Path) -> Iterator[Labelled]:
    """Different titles on one shop's result page, as look-alikes that are different products."""
    for file in sorted(data.glob("listings/*/labels.json")):
        pages = json.loads(file.read_text(encoding="utf-8"))["pages"]
        names = sorted({row["name"] for page in pages for row in page["rows"] if row["name"]})[:60]
        offers = [_offer("ab"[place % 2], str(place), name) for place, name in enumerate(names)]
        labels = dict.fromkeys(combinations(range(len(names)), 2), False)
        yield Labelled(file.parent.name, offers, labels, lists_every_match=False)


def _offer(site: str, key: str, name: str, brand: str = "", mpn: str = "") -> Offer:
    url = f"https://{site}.example/{key}"
    return Offer(site=site, url=url, name=name, brand=brand or None, mpn=mpn or None)


def _rows(file: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(file.read_text(encoding="utf-8").splitlines(keepends=True)))
