"""The user's file of offers that are, or are not, the same product."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any, Self

from pydantic import field_validator, model_validator

from sitespiders.formats.yamlfile import FileModel, KeyPathError, YamlDocument
from sitespiders.items import Offer
from sitespiders.urls import clean_url, is_web_url, unwrap_redirect
from sitespiders.vocabulary import fold

# The `site` by which the file names a line of the price list.
OWN_SITE = "price-list"


class OfferReference(FileModel):
    """The offers that agree with every key given."""

    url: str | None = None
    site: str | None = None
    sku: str | None = None
    name: str | None = None
    variant: str | None = None
    gtin: str | None = None
    # Its entry's. Of entries that disagree about two offers the higher wins, or else `different`.
    priority: int | None = None

    @property
    def key(self) -> frozenset[tuple[str, str]]:
        """What is equal for two spellings of one name."""
        return frozenset(_keys(self))

    def may_name_as(self, other: "OfferReference") -> bool:
        """Tell whether both may name one offer, for all that their keys say."""
        ours, theirs = (
            {key: text.partition("#")[0] if key == "url" else text for key, text in _keys(named)}
            for named in (self, other)
        )
        is_line = OWN_SITE in (ours.get("site"), theirs.get("site"))
        if is_line and (self.url or other.url):
            return False
        return all(theirs.get(key, text) == text for key, text in ours.items())

    @classmethod
    def expand(cls, value: Any) -> Any:
        return {"url": value} if isinstance(value, str) else value

    @field_validator("url")
    @classmethod
    def _is_absolute(cls, url: str) -> str:
        if not is_web_url(url.strip()):
            raise ValueError(f"{url!r} is not a URL; {HOW_TO_NAME}")
        return url

    @model_validator(mode="after")
    def _names_an_offer(self) -> Self:
        if not (self.url or (self.site and (self.sku or self.name or self.gtin))):
            raise ValueError(HOW_TO_NAME)
        return self


HOW_TO_NAME = "name an offer by its URL, or by site with sku or name"


def get_priority(entry: Iterable[OfferReference]) -> int:
    return max(named.priority or 0 for named in entry)


class MatchFile(FileModel):
    same: tuple[tuple[OfferReference, ...], ...] = ()
    different: tuple[tuple[OfferReference, ...], ...] = ()

    @field_validator("same", "different", mode="before")
    @classmethod
    def _are_lists(cls, entries: Any) -> Any:
        for place, entry in enumerate(entries if isinstance(entries, list) else [entries]):
            if not isinstance(entry, list):
                raise KeyPathError("each entry is a list of offers, such as `- [URL, URL]`", place)
        return entries

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        for key, entries in (("same", self.same), ("different", self.different)):
            for place, entry in enumerate(entries):
                if len(set(entry)) < 2:
                    raise KeyPathError("an entry lists two offers or more", key, place)
        joined: dict[OfferReference, set[OfferReference]] = {}
        for entry in self.same:
            union = set(entry).union(*(joined.get(named, ()) for named in entry))
            joined |= dict.fromkeys(union, union)
        for place, entry in enumerate(self.different):
            if any(one in joined.get(other, ()) for one, other in combinations(set(entry), 2)):
                raise KeyPathError("these offers are also listed as the same", "different", place)
        return self


@dataclass(frozen=True)
class Overrides:
    same: Sequence[Sequence[OfferReference]] = ()
    different: Sequence[Sequence[OfferReference]] = ()

    def find_places(self, offers: Sequence[Offer]) -> dict[bool, list[list[set[int]]]]:
        """Find the places of the offers that each entry names, under True for those of `same`.

        A `different` entry is split up where a `same` one of higher priority joins its offers.
        """
        index = OfferIndex(offers)
        same, different = [list(map(index.find, entry)) for entry in self.same], []
        overruling = [
            (priority, set[int]().union(*places))
            for entry, places in zip(self.same, same, strict=True)
            if (priority := get_priority(entry))
        ]
        for entry in self.different:
            parts = [list(map(index.find, entry))]
            for priority, joined in overruling:
                if priority > get_priority(entry):
                    parts = [split for part in parts for split in _split_entry(part, joined)]
            different += parts
        return {True: same, False: different}

    def find_disobeyed(self, offers: Sequence[Offer], products: Sequence[object]) -> set[int]:
        """Return the places of the offers in entries that their `products` contradict."""
        found = set[int]()
        for is_same, entries in self.find_places(offers).items():
            for places in entries:
                homes = [{products[place] for place in own} for own in places]
                count = len(set().union(*homes))
                if count > 1 if is_same else count < sum(map(len, homes)):
                    found.update(*places)
        return found


def _split_entry(entry: list[set[int]], joined: set[int]) -> list[list[set[int]]]:
    """Return entries that part the same offers as this one, but none of `joined` from another."""
    holders = [own for own in entry if own & joined]
    if len(holders) < 2:
        return [entry]
    return [[own if own is kept else own - joined for own in entry] for kept in holders]


class Rulings:
    """Tells what the match file says of two of a run's offers."""

    def __init__(self, offers: Sequence[Offer], overrides: Overrides | None) -> None:
        # By the offer's `id`: each entry that names it, and its place there.
        self._named: defaultdict[int, dict[tuple[bool, int], int]] = defaultdict(dict)
        if not overrides:
            return
        for is_same, entries in overrides.find_places(offers).items():
            for number, entry in enumerate(entries):
                for rank, places in enumerate(entry):
                    for place in places:
                        self._named[id(offers[place])][is_same, number] = rank

    def are_same(self, one: Offer, other: Offer) -> bool | None:
        """Return None where no entry names both."""
        ours, theirs = self._named.get(id(one), {}), self._named.get(id(other), {})
        said = (key[0] for key, rank in ours.items() if theirs.get(key, rank) != rank)
        return min(said, default=None)


def load_overrides(path: str | Path) -> Overrides:
    """Read a match file. Raises InputError with the line of a mistake."""
    file = YamlDocument.read(Path(path)).validate(MatchFile)
    return Overrides(file.same, file.different)


class OfferIndex:
    """Finds the places of the offers that an entry names."""

    def __init__(self, offers: Sequence[Offer]) -> None:
        self._places: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
        for place, offer in enumerate(offers):
            for key in _keys(offer):
                self._places[key].add(place)

    def find(self, named: OfferReference) -> set[int]:
        found = set.intersection(*(self._places[key] for key in _keys(named)))
        if not found and named.url and "#" in named.url:
            return self.find(named.model_copy(update={"url": named.url.partition("#")[0]}))
        return found


def _keys(offer: Offer | OfferReference) -> list[tuple[str, str]]:
    texts = {"site": offer.site, "sku": offer.sku, "name": offer.name}
    texts |= {"variant": offer.variant, "gtin": offer.gtin and offer.gtin.lstrip("0")}
    keys = [(key, fold(text)) for key, text in texts.items() if text]
    return [*keys, ("url", clean_url(unwrap_redirect(offer.url.strip())))] if offer.url else keys
