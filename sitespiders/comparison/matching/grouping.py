"""Groups offers into products, names them, and says why an offer belongs or only came near."""

import gc
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

from sitespiders.comparison.matching.candidates import find_most_alike
from sitespiders.comparison.matching.clusters import SAME_TITLE, Clusters, Join, JoinCause
from sitespiders.comparison.matching.conflicts import find_any_conflict
from sitespiders.comparison.matching.match_file import Overrides
from sitespiders.comparison.matching.records import GTIN, PRICE_UNIT, Record, build_records
from sitespiders.comparison.matching.scoring import Model, compare_pairs, score_links, shipped_model
from sitespiders.comparison.matching.titles import FILLER, Pair
from sitespiders.extraction.title_words import parse_title
from sitespiders.items import Offer, offer_key

MAX_REASONS = 5
MAX_WORDS = 8

# A title less alike than this is no near miss.
MIN_LIKENESS = 0.2
_KEY_CLASHES = {GTIN: "another GTIN", PRICE_UNIT: "priced by another unit"}


@dataclass(frozen=True, slots=True)
class Evidence:
    """Why an offer is in its group, and the chance that it belongs there."""

    confidence: float
    cause: JoinCause = field(repr=False)
    # Its own record, or that of the offer that brought it in, and that offer's partner.
    records: tuple[Record, Record] = field(repr=False)

    @property
    def is_by_identifier(self) -> bool:
        """Whether the match file, a GTIN or an MPN put it there, and not its title."""
        return self.cause is not JoinCause.TITLE

    @property
    def reason(self) -> str:
        one, other = self.records
        if self.cause is JoinCause.USER:
            return "listed as the same in your match file"
        if self.cause is JoinCause.GTIN:
            return f"same GTIN {one.keys[GTIN].removeprefix('0')}"
        if self.cause is JoinCause.MPN:
            return f"same brand and MPN {one.title.mpn.upper()}"
        if one is other:
            return "same title" if one.title.words else "same offer"
        return _describe_agreement(Pair(one.title, other.title))


@dataclass(eq=False)
class Group:
    """One product: its offers in the order given, and why they are together."""

    id: str
    offers: list[Offer]
    # For each offer. That of an offer alone is None.
    evidence: list[Evidence | None]

    @property
    def confidence(self) -> float:
        """The chance that its least sure offer belongs."""
        return min((evidence.confidence for evidence in self.evidence if evidence), default=1.0)

    @property
    def is_forced(self) -> bool:
        """Did the match file join any of its offers?"""
        return any(evidence and evidence.cause is JoinCause.USER for evidence in self.evidence)

    @cached_property
    def reasons(self) -> list[str]:
        """What holds it together, surest first."""
        found = sorted(filter(None, self.evidence), key=lambda evidence: -evidence.confidence)
        reasons = (evidence.reason for evidence in found[: 4 * MAX_REASONS])
        return list(dict.fromkeys(reasons))[:MAX_REASONS]

    def get_evidence(self, offer: Offer) -> Evidence | None:
        """Return the evidence for one of `offers`."""
        pairs = zip(self.offers, self.evidence, strict=True)
        return next(evidence for member, evidence in pairs if member is offer)


@contextmanager
def _without_collecting_cycles() -> Iterator[None]:
    """Pause the garbage collector, which would go through a catalogue's records again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collecting_cycles()
def group_offers(
    offers: Iterable[Offer], overrides: Overrides | None = None, *, model: Model | None = None
) -> list[Group]:
    """Group offers into products, in the order of their first offers."""
    offers, trees = list(offers), model or shipped_model()
    records = build_records(offers, overrides)
    links = score_links(compare_pairs(records), trees.titles)
    clusters = Clusters(records)
    clusters.join_by_identifiers()
    clusters.join_by_titles(links, lambda pairs, _: trees.groups.log_odds(pairs.rows))
    products = [[records[member] for member in cluster.members] for cluster in clusters]
    groups = {}
    for id_, cluster in zip(_product_ids(products, offers), clusters, strict=True):
        evidence = {
            place: found
            for member in cluster.members
            for found in [_find_evidence(records[member], clusters.weakest[member], records)]
            for place in records[member].places
        }
        places = sorted(evidence)
        groups[places[0]] = Group(
            id_, [offers[at] for at in places], [evidence[at] for at in places]
        )
    return [groups[first] for first in sorted(groups)]


def are_ruled_out(
    ours: Sequence[Offer], theirs: Sequence[Offer], overrides: Overrides | None = None
) -> bool:
    """Tell whether the match file, a code or a conflict of titles parts two sets of offers."""
    records = build_records([*ours, *theirs], overrides)
    return any(
        find_any_conflict(one.title, other.title)
        or any(other.keys.get(key, value) != value for key, value in one.keys.items())
        for one in records
        if one.places[0] < len(ours)
        for other in records
        if other.places[-1] >= len(ours) and other is not one
    )


def _find_evidence(record: Record, join: Join | None, records: Sequence[Record]) -> Evidence | None:
    if join:
        return Evidence(
            round(join.chance, 2), join.cause, (records[join.record], records[join.partner])
        )
    if len(record.places) == 1:
        return None
    if GTIN in record.keys:
        return Evidence(1.0, JoinCause.GTIN, (record, record))
    if record.title.brand and record.title.mpn:
        return Evidence(1.0, JoinCause.MPN, (record, record))
    if record.forced:
        return Evidence(1.0, JoinCause.USER, (record, record))
    return Evidence(SAME_TITLE, JoinCause.TITLE, (record, record))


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
        wordings[" ".join(record.title.key_words or record.title.words)] += len(record.shops)
    return min(
        wordings, key=lambda wording: (-wordings[wording], not wording, len(wording), wording)
    )


def _describe_agreement(pair: Pair) -> str:
    side = min(pair.sides, key=lambda side: (len(side.title.words), side.title.words))
    agreed = [word for word in side.title.kinds if word not in side.unshared]
    significant = [word for word in agreed if side.title.kinds[word] != FILLER] or agreed
    parsed = parse_title(side.title.name)
    measures = {word: parsed.text[at.start : at.end] for word, at in parsed.measures.items()}
    shown = [measures.get(word, word) for word in significant[:MAX_WORDS]]
    return f"titles agree on {', '.join(shown)}" if shown else "titles are alike"


class NearMiss(NamedTuple):
    offer: Offer
    # Of the two titles, from 0 to 1.
    likeness: float
    # Such as "another capacity".
    reason: str


def find_near_misses(
    wanted: Sequence[Offer], offers: Sequence[Offer], limit: int = 3
) -> list[list[NearMiss]]:
    """List, for each of `wanted`, the nearest of `offers`: one for each title, nearest first."""
    everything = [*offers, *wanted]
    records = build_records(everything)
    record_at = {place: at for at, record in enumerate(records) for place in record.places}
    asked = [record_at[place] for place in range(len(offers), len(everything))]
    on_offer = [at for at, record in enumerate(records) if record.places[0] < len(offers)]
    nearest = find_most_alike([record.title for record in records], asked, on_offer, limit)
    return [
        [
            NearMiss(
                offers[records[at].places[0]], likeness, _explain_miss(records[own], records[at])
            )
            for at, likeness in found
            if likeness >= MIN_LIKENESS
        ]
        for own, found in zip(asked, nearest, strict=True)
    ]


def _explain_miss(one: Record, other: Record) -> str:
    for key, reason in _KEY_CLASHES.items():
        if key in one.keys and other.keys.get(key, one.keys[key]) != one.keys[key]:
            return reason
    return find_any_conflict(one.title, other.title) or "not alike enough, or as like another"
