"""Recognises today's offers among those that the store knows. docs/history.md gives the rules.

An offer gets its identity at first sight and keeps it. Where the evidence leaves a doubt, the offer
counts as new: that may miss a drop, but a wrong match would invent one.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from hashlib import blake2b
from operator import attrgetter
from typing import NamedTuple
from zlib import crc32

from sitespiders.extraction.title_facts import find_condition
from sitespiders.history.likeness import (
    AddressLikeness,
    NameLikeness,
    compare_addresses,
    compare_names,
    find_changed_parameters,
    get_page,
    get_shape,
    loses_extras,
    share_short_id,
)
from sitespiders.items import Offer
from sitespiders.urls import address_key

# So many links must change at once before the change counts as the shop's, not the goods'.
MIN_MOVED_TOGETHER = 3
# Where both the link and the name changed, each reading is compared with each missing offer.
MAX_COMPARISONS = 20_000
# Two offers that were seen this soon after each other may have stood on two pages of one search.
ONE_CRAWL = timedelta(minutes=15)
_NOT_YET = datetime.max.replace(tzinfo=UTC)
_get_details = attrgetter("site", "url", "name", "sku", "gtin", "seller", "condition", "variant")


@dataclass(slots=True, eq=False)
class KnownOffer:
    """What recognising and recording need of a row of `offers`."""

    identity: str
    site: str
    url: str
    name: str | None
    sku: str | None
    gtin: str | None
    seller: str | None
    condition: str | None
    variant: str | None
    # None until it is written.
    id: int | None = None
    price: Decimal | None = None
    currency: str | None = None
    availability: str | None = None
    first_seen: datetime | None = None
    last_seen: datetime | None = None
    vanished_at: datetime | None = None
    held_price: Decimal | None = None
    held_at: datetime | None = None
    # As `address_key` gives them.
    aliases: list[str] = field(default_factory=list)

    @classmethod
    def from_offer(cls, identity: str, offer: Offer) -> "KnownOffer":
        return cls(identity, *_get_details(offer))


class Lookups(NamedTuple):
    """The indexed numbers under which an offer is found. Two offers may share one by chance."""

    by_address: int
    by_page: int
    by_name: int | None
    by_sku: int | None
    by_gtin: int | None


@dataclass(slots=True, eq=False)
class Reading:
    """One offer as one query showed it, once or several times."""

    offer: Offer
    # That one, and any repeats.
    sightings: list[Offer]
    address: str
    description: tuple[str | None, ...]
    # Does the query or the store have two offers that are described in this way?
    has_twin: bool = False
    known: KnownOffer | None = None
    # Is `known` described exactly as this is?
    is_unchanged: bool = False
    # Was `known` one of several look-alikes, none of which had this price?
    is_guess: bool = False
    _lookups: Lookups | None = None

    @property
    def aliases(self) -> list[str]:
        return [key for url in self.offer.aliases if (key := address_key(url)) != self.address]

    @property
    def lookups(self) -> Lookups:
        self._lookups = self._lookups or build_lookups(self.offer, self.address)
        return self._lookups

    @property
    def alias_lookups(self) -> list[int]:
        aliases = self.aliases if self.offer.aliases else ()
        return [to_lookup(self.offer.site, get_page(alias)) for alias in aliases]

    def get_lookups_of(self, known: KnownOffer) -> Lookups:
        """Return the lookups with the name and codes that the store keeps where this has none."""
        offer = self.offer
        if (known.name, known.sku, known.gtin) == (offer.name, offer.sku, offer.gtin):
            return self.lookups
        return build_lookups(known, self.address)


def to_lookup(site: str, text: str) -> int:
    return crc32(f"{site}\0{text}".encode(errors="replace"))


def build_lookups(offer: Offer | KnownOffer, address: str) -> Lookups:
    site, name, sku, gtin = offer.site, offer.name, offer.sku, offer.gtin
    return Lookups(
        to_lookup(site, address),
        to_lookup(site, get_page(address)),
        to_lookup(site, name.casefold()) if name else None,
        to_lookup(site, sku) if sku else None,
        to_lookup(site, gtin.lstrip("0")) if gtin else None,
    )


def describe(offer: Offer | KnownOffer, address: str) -> tuple[str | None, ...]:
    """Return all that must be equal for an offer to be recognised without a second look."""
    terms = offer.seller, offer.condition or "new", offer.variant
    return offer.site, address, (offer.name or "").casefold(), offer.sku, offer.gtin, *terms


def group_readings(offers: Iterable[Offer]) -> list[Reading]:
    readings: dict[object, Reading] = {}
    for offer in offers:
        address = address_key(offer.url)
        description = describe(offer, address)
        key = offer.query, description, offer.twin
        readings.setdefault(key, Reading(offer, [], address, description)).sightings.append(offer)
    if any(reading.offer.twin for reading in readings.values()):
        counts = Counter(
            (reading.offer.query, reading.description) for reading in readings.values()
        )
        for reading in readings.values():
            reading.has_twin = counts[reading.offer.query, reading.description] > 1
    return list(readings.values())


def make_identity(offer: Offer, attempt: int = 0) -> str:
    """Return an identity for an offer at first sight. Try again if another offer has it.

    Alerts may remember an offer that never showed a price under the first attempt's alone,
    so its parts must not change.
    """
    thing = offer.sku or offer.gtin or (offer.name or "").casefold()
    condition = None if offer.is_condition_inferred else offer.condition
    parts = [offer.site, offer.url, thing, offer.seller or "", condition or "new", offer.twin]
    if attempt:
        parts += [offer.full_name or "", str(offer.seen_at), str(attempt)]
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=16).hexdigest()


class Candidates:
    """The known offers that some readings may be."""

    def __init__(self) -> None:
        self.by_id: dict[int, KnownOffer] = {}
        self.by_description: defaultdict[object, list[KnownOffer]] = defaultdict(list)
        self.by_lookup: defaultdict[int | None, list[KnownOffer]] = defaultdict(list)

    def add(self, reading: Reading, known: KnownOffer) -> None:
        """Add an offer that is new in this batch, for the batch's other queries to find."""
        self.by_description[reading.description].append(known)
        for lookup in filter(None, reading.lookups):
            self.by_lookup[lookup].append(known)

    def find_near(self, reading: Reading) -> list[KnownOffer]:
        """Return those that share an address, a name or a code with it, the latest seen first."""
        lookups = (*reading.lookups, *reading.alias_lookups)
        near = {known: None for key in lookups for known in self.by_lookup.get(key, ())}
        own = (known for known in near if known.site == reading.offer.site)
        return sorted(own, key=lambda known: known.last_seen or _NOT_YET, reverse=True)


Rule = Callable[[Reading, KnownOffer], bool]


class Recogniser:
    """Sets `known` on the readings of one crawl, so that no query takes a known offer twice."""

    def __init__(self) -> None:
        # By query and identity: the `twin` of the reading that took it.
        self._taken: defaultdict[str | None, dict[str, str]] = defaultdict(dict)
        self._prices: dict[str, Decimal | None] = {}
        # By site and query: how many addresses of each shape it has shown.
        self._shapes: defaultdict[object, Counter[str]] = defaultdict(Counter)
        self._may_guess = self._has_deferred = False

    def take(self, reading: Reading, known: KnownOffer) -> None:
        offer, reading.known = reading.offer, known
        self._taken[offer.query][known.identity] = offer.twin
        self._prices[known.identity] = offer.price
        self._shapes[offer.site, offer.query][get_shape(reading.address)] += 1

    def take_if_unchanged(self, reading: Reading, candidates: Candidates) -> bool:
        """Recognise a reading that is described exactly as one listed offer is."""
        alike = candidates.by_description.get(reading.description)
        if not alike:
            return False
        taken, twin = self._taken[reading.offer.query], reading.offer.twin
        reading.has_twin = reading.has_twin or len(alike) > 1
        if reading.has_twin or alike[0].identity in taken:
            alike = [known for known in alike if taken.get(known.identity) == twin]
        elif alike[0].vanished_at or _came_as_other_choice(reading, alike[0]):
            return False
        if alike:
            self.take(reading, alike[0])
            reading.is_unchanged = True
        return bool(alike)

    def has_candidates(self, reading: Reading, candidates: Candidates) -> bool:
        taken = self._taken[reading.offer.query]
        keys = candidates.by_lookup.keys() & (*reading.lookups, *reading.alias_lookups)
        near = (known for key in keys for known in candidates.by_lookup[key])
        return bool(keys) and any(known.identity not in taken for known in near)

    def needs_price(self, reading: Reading, candidates: Candidates) -> bool:
        """Tell whether only the price that a reading lacks can say if it is a reworded offer."""
        return reading.offer.price is None and any(
            known.identity not in self._taken[reading.offer.query]
            and not known.vanished_at
            and _has_same_terms(reading.offer, known)
            and _compare_addresses(reading, known) is AddressLikeness.SAME_PAGE
            and _compare_names(reading, known) is NameLikeness.REWORDED
            for known in candidates.find_near(reading)
        )

    def take_rest(
        self,
        readings: Sequence[Reading],
        candidates: Candidates,
        load_listed: Callable[[], list[KnownOffer]],
    ) -> None:
        """Recognise the rest of one shop's readings for one query, by the best evidence first.

        `load_listed` gives the offers that the query used to find.
        """
        near_some = [reading for reading in readings if self.has_candidates(reading, candidates)]
        # Where rows compete for too few offers, one of them may yet be found at another address.
        for may_guess in (False, True):
            self._may_guess, self._has_deferred = may_guess, False
            self._take_changed(near_some, candidates)
            if lost := [reading for reading in readings if not reading.known]:
                self._take_moved(lost, load_listed)
            if not self._has_deferred:
                break

    def _take_changed(self, readings: Sequence[Reading], candidates: Candidates) -> None:
        near = {reading: candidates.find_near(reading) for reading in readings}
        codes = Counter(code for reading in readings for code in _list_codes(reading.offer))
        addresses = Counter(reading.address for reading in readings)
        noise: set[str] = set()

        def by_code(reading: Reading, known: KnownOffer) -> bool:
            shared = _list_codes(reading.offer) & _list_codes(known)
            return any(
                codes[code] == 1 and _find_holders(code, reading, near[reading]) == [known]
                for code in shared
            ) and _fits_by_code(reading, known)

        def by_address(reading: Reading, known: KnownOffer) -> bool:
            # Rows without links share their page's address, which then says nothing of a name.
            return _fits_by_address(reading, known, noise) and (
                _compare_names(reading, known) is NameLikeness.SAME
                or (addresses[reading.address] == 1 and _has_own_address(known, near[reading]))
            )

        def by_listed_address(reading: Reading, known: KnownOffer) -> bool:
            return not known.vanished_at and by_address(reading, known)

        self._pair(near, _is_listed_alike, is_loose=False)
        for rule in (by_code, by_listed_address):
            self._pair(near, rule, is_loose=True)
        # A parameter that has changed for several recognised offers is noise for the others too.
        changes = Counter(
            name
            for reading in readings
            if reading.known
            for name in _list_changed(reading, reading.known)
        )
        noise.update(name for name, count in changes.items() if count >= MIN_MOVED_TOGETHER)
        self._pair(near, by_address, is_loose=True)

    def _take_moved(
        self, readings: Sequence[Reading], load_listed: Callable[[], list[KnownOffer]]
    ) -> None:
        """Recognise what is left of a query by name alone, if the shop has changed its links."""
        first = readings[0].offer
        shapes = self._shapes[first.site, first.query] + Counter(
            get_shape(reading.address) for reading in readings
        )
        if shapes.total() < MIN_MOVED_TOGETHER:
            return
        missing = [
            known for known in load_listed() if known.identity not in self._taken[first.query]
        ]
        by_name: defaultdict[str, list[KnownOffer]] = defaultdict(list)
        for known in missing:
            by_name[(known.name or "").casefold()].append(known)
        near = {reading: by_name[(reading.offer.name or "").casefold()] for reading in readings}
        fitting = [
            (reading, self._list_fitting(reading, near[reading], _has_moved, True))
            for reading in readings
        ]
        kept = [any(_has_same_price(x, known) for known in own) for x, own in fitting if own]
        # Most links changed at once, and most prices didn't.
        have_all_moved = MIN_MOVED_TOGETHER <= sum(kept) > len(kept) / 2 > shapes.total() / 4
        shape, count = shapes.most_common(1)[0]
        if not have_all_moved:
            # Or the move is over, and these were out of sight while it happened.
            is_settled = first.query and 2 * count > shapes.total()
            missing = [
                known
                for known in missing
                if is_settled and get_shape(address_key(known.url)) not in shapes
            ]
        old = set(missing)
        near = {
            reading: near[reading]
            for reading in readings
            if have_all_moved or get_shape(reading.address) == shape
        }
        self._pair(near, lambda x, known: known in old and _has_moved(x, known), is_loose=True)
        if (
            len(near := {reading: missing for reading in near if not reading.known}) * len(missing)
            <= MAX_COMPARISONS
        ):
            self._pair(near, _has_moved, is_loose=True)

    def _list_fitting(
        self, reading: Reading, near: list[KnownOffer], rule: Rule, is_loose: bool
    ) -> list[KnownOffer]:
        taken = self._taken[reading.offer.query]

        def fits(known: KnownOffer) -> bool:
            if known.identity in taken or not _has_same_terms(reading.offer, known):
                return False
            # Another query of this crawl has found it, and one offer has one price at a time.
            is_elsewhere = is_loose and known.identity in self._prices
            prices = (self._prices.get(known.identity), known.price)
            return not (is_elsewhere and reading.offer.price not in prices) and rule(reading, known)

        return _list_current(near, fits)

    def _pair(self, near: dict[Reading, list[KnownOffer]], rule: Rule, is_loose: bool) -> None:
        rivals: defaultdict[tuple[KnownOffer, ...], list[Reading]] = defaultdict(list)
        for reading in (reading for reading in near if not reading.known):
            if fitting := self._list_fitting(reading, near[reading], rule, is_loose):
                rivals[tuple(fitting)].append(reading)
        for options, readings in rivals.items():
            taken = self._taken[readings[0].offer.query]
            free = [known for known in options if known.identity not in taken]
            pairs = _pair_by_price(readings, free)
            is_contested = len(readings) > max(sum(not known.vanished_at for known in free), 1)
            if is_contested and free and not self._may_guess:
                self._has_deferred = True
            else:
                pairs += _pair_changed_prices(readings, free)
            for reading, known in pairs:
                self.take(reading, known)


def is_same_product(offer: Offer, known: KnownOffer) -> bool:
    """Tell whether an offer is for a known one's goods, though its seller or SKU changed."""
    (reading,) = group_readings([offer])
    has_same_sku = bool(offer.sku) and offer.sku == known.sku
    is_in_place = _compare_addresses(reading, known) > AddressLikeness.OTHER_PAGE
    return (has_same_sku or is_in_place) and _has_same_name(reading, known)


def _list_current(near: list[KnownOffer], fits: Callable[[KnownOffer], bool]) -> list[KnownOffer]:
    """Return those that fit, but for any that was gone before another of them first came."""
    current: list[KnownOffer] = []
    came = None
    for known in near:
        if came and known.last_seen and known.last_seen < came:
            if came - known.last_seen > ONE_CRAWL:
                break
            if known.vanished_at:
                continue
        if fits(known):
            current.append(known)
            came = min(filter(None, (came, known.first_seen)), default=None)
    return current


def _pair_by_price(
    readings: list[Reading], options: list[KnownOffer]
) -> list[tuple[Reading, KnownOffer]]:
    """Take the pairs that agree in price out of both lists. Order never tells look-alikes apart."""
    pairs: list[tuple[Reading, KnownOffer]] = []
    # Stable, so that the latest seen comes first among the listed and among the vanished.
    options.sort(key=lambda known: known.vanished_at is not None)
    tests: tuple[Callable[[Offer, KnownOffer], bool], ...] = (
        lambda offer, known: (offer.price, offer.availability) == (known.price, known.availability),
        lambda offer, known: offer.price == known.price,
        lambda offer, known: offer.price == (known.held_price or known.price),
    )
    for is_same in tests:
        for reading in list(readings):
            if match := next((known for known in options if is_same(reading.offer, known)), None):
                pairs.append((reading, match))
                readings.remove(reading)
                options.remove(match)
    return pairs


def _pair_changed_prices(
    readings: list[Reading], options: list[KnownOffer]
) -> list[tuple[Reading, KnownOffer]]:
    """Pair the rest so that the smallest drop is claimed."""
    listed = [known for known in options if not known.vanished_at]
    for reading in readings:
        reading.is_guess = len(listed) > len(readings)
    options = sorted(
        listed if len(listed) >= len(readings) else options, key=lambda x: x.price or 0
    )
    dearest = sorted(readings, key=lambda x: x.offer.price or 0)[-len(options) :]
    return list(zip(dearest, options, strict=False))


def _has_same_terms(offer: Offer, known: KnownOffer) -> bool:
    """Tell whether nothing that both state sets them apart."""
    conditions = {known.condition or "new"}
    if offer.is_condition_inferred and (titled := find_condition(known.name or "")):
        conditions.add(titled.condition)
    if offer.seller != known.seller or (offer.condition or "new") not in conditions:
        return False
    if offer.variant != known.variant:
        has_proof = offer.price == known.price or _list_codes(offer) & _list_codes(known)
        if (offer.variant and known.variant) or not has_proof:
            return False
    if offer.gtin and known.gtin:
        has_same_gtin = offer.gtin.lstrip("0") == known.gtin.lstrip("0")
        # A shop may renumber its goods, but a second listing of them has an address of its own.
        if has_same_gtin and address_key(offer.url) == address_key(known.url):
            return True
        if not has_same_gtin and not (offer.sku and offer.price == known.price):
            return False
    return not (offer.sku and known.sku) or offer.sku == known.sku


def _list_codes(offer: Offer | KnownOffer) -> set[tuple[str, str, str | None, str]]:
    codes = {"sku": offer.sku, "gtin": offer.gtin and offer.gtin.lstrip("0")}
    terms = offer.seller, offer.condition or "new"
    return {(kind, code, *terms) for kind, code in codes.items() if code}


def _find_holders(code: object, reading: Reading, near: list[KnownOffer]) -> list[KnownOffer]:
    """Return the known offers that have this code, less the reading's other variants."""
    variants = (None, reading.offer.variant)
    return _list_current(
        near, lambda known: code in _list_codes(known) and known.variant in variants
    )


def _has_own_address(known: KnownOffer, near: list[KnownOffer]) -> bool:
    address = address_key(known.url)
    terms = known.seller, known.condition
    return [known] == _list_current(
        near,
        lambda other: (
            address_key(other.url) == address and (other.seller, other.condition) == terms
        ),
    )


def _compare_names(reading: Reading, known: KnownOffer) -> NameLikeness:
    return compare_names(known.name, reading.offer.name)


def _compare_addresses(reading: Reading, known: KnownOffer) -> AddressLikeness:
    """Compare the best pair of their addresses, unless their own name two choices."""
    address = address_key(known.url)
    move = compare_addresses(address, reading.address)
    if move is AddressLikeness.OTHER_CHOICE or _came_as_other_choice(reading, known):
        return AddressLikeness.OTHER_CHOICE
    if move is AddressLikeness.OTHER_PAGE and share_short_id(
        address, reading.address, known.name or ""
    ):
        return AddressLikeness.SAME_PAGE
    ours, theirs = (address, *known.aliases), (reading.address, *reading.aliases)
    return max(compare_addresses(old, new) for old in ours for new in theirs)


def _came_as_other_choice(reading: Reading, known: KnownOffer) -> bool:
    """Tell whether a reading was fetched as another variant than the known offer.

    A shop may give the pages of all a product's colours one canonical address.
    """
    if not known.aliases:
        return False
    moves = {compare_addresses(old, new) for old in known.aliases for new in reading.aliases}
    return moves == {AddressLikeness.OTHER_CHOICE}


def _has_same_price(reading: Reading, known: KnownOffer) -> bool:
    return known.price is not None and reading.offer.price == known.price


def _costs_under_half(reading: Reading, known: KnownOffer) -> bool:
    price = reading.offer.price
    return bool(price and known.price and 2 * price < known.price)


def _is_listed_alike(reading: Reading, known: KnownOffer) -> bool:
    return (
        (reading.offer.name or "").casefold() == (known.name or "").casefold()
        and reading.address == address_key(known.url)
        and not _came_as_other_choice(reading, known)
    )


def _fits_by_code(reading: Reading, known: KnownOffer) -> bool:
    """Tell whether a reading is the known offer, going by its SKU or GTIN.

    A code may be cut from the address, or be a whole range's, so the name still has a say.
    """
    likeness, move = _compare_names(reading, known), _compare_addresses(reading, known)
    if likeness is NameLikeness.CONFLICTING or move is AddressLikeness.OTHER_CHOICE:
        return False
    if likeness >= NameLikeness.EXTENDED:
        return True
    if _has_same_price(reading, known):
        return likeness is NameLikeness.REWORDED or move > AddressLikeness.OTHER_PAGE
    is_reworded_in_place = likeness is NameLikeness.REWORDED and move > AddressLikeness.OTHER_PAGE
    return is_reworded_in_place and not _costs_under_half(reading, known)


def _fits_by_address(reading: Reading, known: KnownOffer, noise: set[str]) -> bool:
    move = _compare_addresses(reading, known)
    if move in (AddressLikeness.OTHER_PARAMETERS, AddressLikeness.OTHER_NUMBERS):
        # The links that a user gives differ on purpose; only those of a search gather noise.
        is_rank = move is AddressLikeness.OTHER_NUMBERS and reading.offer.query
        is_noise = noise and _list_changed(reading, known) <= noise
        if is_noise or (is_rank and _has_same_price(reading, known)):
            move = AddressLikeness.SAME_PAGE
    return move is AddressLikeness.SAME_PAGE and _has_same_name(reading, known)


def _list_changed(reading: Reading, known: KnownOffer) -> set[str]:
    return set(find_changed_parameters(address_key(known.url), reading.address))


def _has_same_name(reading: Reading, known: KnownOffer) -> bool:
    """Tell whether a reading is the known offer, going by its name.

    The more a name has changed, the less its price may have.
    """
    likeness = _compare_names(reading, known)
    price = reading.offer.price
    if (
        price
        and known.price
        and price < known.price
        and loses_extras(known.name, reading.offer.name)
    ):
        return False
    if likeness is NameLikeness.EXTENDED:
        return not _costs_under_half(reading, known)
    return likeness >= NameLikeness.LABELLED or (
        likeness is NameLikeness.REWORDED and _has_same_price(reading, known)
    )


def _has_moved(reading: Reading, known: KnownOffer) -> bool:
    return (
        bool(known.name)
        and known.currency in (reading.offer.currency or known.currency, None)
        and _compare_names(reading, known) >= NameLikeness.LABELLED
        and _compare_addresses(reading, known) is not AddressLikeness.OTHER_CHOICE
    )
