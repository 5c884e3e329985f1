"""Joins offers into products, surest first and never across a conflict, and names the products."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import product

from sitespiders.comparison.matching.conflicts import conflicts, details_differ
from sitespiders.comparison.matching.match_file import Overrides
from sitespiders.comparison.matching.records import (
    FORBIDDEN,
    GTIN,
    PRICE_UNIT,
    Record,
    build_records,
)
from sitespiders.comparison.matching.scoring import Link, Model, link, match_chances, shipped_model
from sitespiders.comparison.matching.titles import FILLER, NAME, Pair, Title
from sitespiders.items import Offer, offer_key

_LIKELY = 0.42
# Two groups join only if their compared pairs are, on average, this likely.
_LIKELY_ON_AVERAGE = 0.25
# Of the titles that state the same facts, so many are checked for conflicts with a newcomer.
MAX_REPRESENTATIVES = 12
BY_USER, BY_GTIN, BY_MPN, BY_TITLE = "user", "gtin", "mpn", "title"

MAX_REASONS = 5
MAX_WORDS = 8


@dataclass(slots=True)
class Group:
    """One product: its offers in the order given, and why they are together."""

    id: str
    offers: list[Offer]
    reasons: list[str]


def group_offers(
    offers: Iterable[Offer], overrides: Overrides | None = None, *, model: Model | None = None
) -> list[Group]:
    """Group offers into products, in the order of their first offers."""
    offers = list(offers)
    records = build_records(offers, overrides)
    clusters = build_clusters(records, model or shipped_model())
    products = [[records[member] for member in cluster.members] for cluster in clusters]
    groups = {}
    for id_, cluster, members in zip(
        _product_ids(products, offers), clusters, products, strict=True
    ):
        places = sorted(place for record in members for place in record.places)
        groups[places[0]] = Group(
            id_, [offers[at] for at in places], _match_reasons(cluster, members)
        )
    return [groups[first] for first in sorted(groups)]


@dataclass(slots=True, eq=False)
class Cluster:
    members: list[int]
    keys: dict[str, str]
    joins: list[tuple[str, Record, Record]] = field(default_factory=list)


def build_clusters(records: Sequence[Record], model: Model) -> list[Cluster]:
    clusters = Clusters(records)
    clusters.join_by_key(BY_USER, (record.forced for record in records))
    clusters.join_by_key(
        BY_GTIN, ([record.keys[GTIN]] if GTIN in record.keys else [] for record in records)
    )
    clusters.join_by_key(BY_MPN, (_makers_number(record.title) for record in records))
    clusters.join_likely(match_chances(records, model))
    return list(dict.fromkeys(clusters.by_record))


def _makers_number(title: Title) -> list[tuple[str, str]]:
    return [(title.brand[0], title.mpn)] if title.brand and title.mpn else []


class Clusters:
    def __init__(self, records: Sequence[Record]) -> None:
        self._records = records
        self.by_record = [
            Cluster([place], dict(record.keys)) for place, record in enumerate(records)
        ]

    def join_by_key(self, cause: str, keys: Iterable[Iterable[object]]) -> None:
        """Join the records that share a key, whatever their titles say."""
        firsts: defaultdict[object, list[int]] = defaultdict(list)
        for place, own_keys in enumerate(keys):
            for key in own_keys:
                fitting = (
                    first
                    for first in firsts[key][:MAX_REPRESENTATIVES]
                    if self._may_join(cause, first, place)
                )
                if (first := next(fitting, None)) is None:
                    firsts[key].append(place)
                else:
                    self._join(cause, first, place)

    def join_likely(self, chances: dict[Link, float]) -> None:
        likely = sorted((-chance, pair) for pair, chance in chances.items() if chance >= _LIKELY)
        refused = set()
        for _, (one, other) in likely:
            ours, theirs = self.by_record[one], self.by_record[other]
            if ours is theirs or (ours, theirs) in refused:
                continue
            if self._may_join(BY_TITLE, one, other) and self._agree(ours, theirs, chances):
                self._join(BY_TITLE, one, other)
            else:
                refused |= {(ours, theirs), (theirs, ours)}

    def _may_join(self, cause: str, one: int, other: int) -> bool:
        ours, theirs = sorted((self.by_record[one].keys, self.by_record[other].keys), key=len)
        clashes = [key for key, value in ours.items() if theirs.get(key, value) != value]
        if cause == BY_GTIN and PRICE_UNIT in clashes:
            return False
        if cause in (BY_USER, BY_GTIN):
            return not any(key.startswith(FORBIDDEN) for key in clashes)
        return not clashes

    def _agree(self, ours: Cluster, theirs: Cluster, chances: dict[Link, float]) -> bool:
        known = []
        for one, other in product(self._representatives(ours), self._representatives(theirs)):
            first, second = self._records[one], self._records[other]
            if (chance := chances.get(link(one, other))) is not None:
                known.append(chance)
            elif _in_conflict(first.title, second.title):
                return False
            in_one_shop = not set(first.sites).isdisjoint(second.sites)
            if in_one_shop and not _listed_twice(first.title, second.title):
                return False
        return sum(known) >= _LIKELY_ON_AVERAGE * len(known)

    def _representatives(self, cluster: Cluster) -> list[int]:
        if len(cluster.members) <= MAX_REPRESENTATIVES:
            return cluster.members
        by_facts = {_facts(self._records[member].title): member for member in cluster.members}
        return list({*cluster.members[:MAX_REPRESENTATIVES], *by_facts.values()})

    def _join(self, cause: str, one: int, other: int) -> None:
        small, large = sorted(
            (self.by_record[one], self.by_record[other]), key=lambda cluster: len(cluster.members)
        )
        if small is large:
            return
        large.members += small.members
        large.keys |= small.keys
        large.joins += [*small.joins, (cause, self._records[one], self._records[other])]
        for member in small.members:
            self.by_record[member] = large


def _facts(title: Title) -> tuple[object, ...]:
    stated = frozenset(word for word, kind in title.kinds.items() if kind not in (NAME, FILLER))
    return stated, title.accessories, title.imitation, title.brand


def _in_conflict(one: Title, other: Title) -> bool:
    if not (one.words and other.words):
        return False
    return details_differ(one, other) or conflicts(Pair(one, other))


def _listed_twice(one: Title, other: Title) -> bool:
    """Tell whether two titles of one shop are for one product.

    A shop that words two titles differently usually means two products.
    """
    pair = Pair(one, other)
    if any(pair.differs_only_in(*title.words[:1], *title.part_numbers) for title in pair.titles):
        return True
    kinds = {side.title.kinds[word] for side in pair.sides for word in side.significant}
    return kinds == {NAME} and pair.shares_full_code


def _product_ids(products: Sequence[Sequence[Record]], offers: Sequence[Offer]) -> list[str]:
    """Hash what each product is, so that prices and the order of offers play no part."""
    keys = [_id_key(records) for records in products]
    claims = Counter(keys)
    ids, taken = [], Counter[str]()
    for key, records in zip(keys, products, strict=True):
        if not key or claims[key] > 1:
            key += min(offer_key(offers[place]) for record in records for place in record.places)
        taken[key] += 1
        text = f"{key} {taken[key]}".encode(errors="replace")
        ids.append(blake2b(text, digest_size=8).hexdigest())
    return ids


def _id_key(records: Sequence[Record]) -> str:
    """Return the GTIN, or else the brand and MPN, or else the wording that most offers have."""
    gtins = [record.keys[GTIN] for record in records if GTIN in record.keys]
    titles = [record.title for record in records]
    numbers = [f"{title.brand[0]}/{title.mpn}" for title in titles if title.brand and title.mpn]
    if gtins or numbers:
        return min(gtins or numbers)
    wordings: Counter[str] = Counter()
    for record in records:
        wordings[" ".join(record.title.key_words or record.title.words)] += len(record.sites)
    return min(
        wordings, key=lambda wording: (-wordings[wording], not wording, len(wording), wording)
    )


def _match_reasons(cluster: Cluster, records: Sequence[Record]) -> list[str]:
    found = [_reason(*join) for join in cluster.joins[: 2 * MAX_REASONS]]
    found += [_reason_within(record) for record in records if len(record.places) > 1]
    return list(dict.fromkeys(found))[:MAX_REASONS]


def _reason_within(record: Record) -> str:
    if GTIN in record.keys:
        return _reason(BY_GTIN, record, record)
    if record.title.brand and record.title.mpn:
        return _reason(BY_MPN, record, record)
    return "same title" if record.title.words else "same offer"


def _reason(cause: str, one: Record, other: Record) -> str:
    if cause == BY_USER:
        return "listed as the same in your match file"
    if cause == BY_GTIN:
        return f"same GTIN {one.keys[GTIN].removeprefix('0')}"
    if cause == BY_MPN:
        return f"same brand and MPN {one.title.mpn.upper()}"
    side = min(Pair(one.title, other.title).sides, key=lambda side: len(side.title.words))
    agreed = [word for word in side.title.kinds if word not in side.unshared]
    significant = [word for word in agreed if side.title.kinds[word] != FILLER] or agreed
    shown = [side.title.as_written.get(word, word) for word in significant[:MAX_WORDS]]
    return f"titles agree on {', '.join(shown)}" if shown else "titles are alike"
