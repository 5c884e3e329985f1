"""What really happens in the simulated shops, and which alerts that calls for.

Nothing here imports sitespiders: the conditions are written again from docs/history.md.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import count, product
from random import Random
from typing import NamedTuple

LIMIT = Decimal(60)
DROP_PERCENT = 10
POUNDS_A_EURO = Decimal("0.8")
# An event must be told within this many sound runs, so a listing rests for as long after a change.
SOUND_RUNS = 2

# Siblings differ in one word, as real ranges do.
_MODELS = ("Arc", "Arc 2", "Arc Mini", "Nova", "Tor 300", "Tor 500", "Lume", "Halo", "Halo Pro")
_GOODS = list(product(("Wexley", "Pellin", "Orsa"), _MODELS, ("Floor", "Desk")))
_COLOURS = ("Black", "White", "Green")
# Half of these are in no vocabulary file.
_LABELS = (
    *("SALE {}", "{} - 20% off", "NEW! {}", "Clearance: {}", "{} | Free delivery"),
    *("Staff pick: {}", "{} - Mega Week", "[Weekend only] {}", "★ {} ★", "Fabulous {}"),
)
_OUTAGES = ("down", "blocked", "sign-in wall", "cut", "layout")
_ONE_DAY_FAULTS = ("no results", "half an index")


@dataclass(frozen=True)
class Habits:
    """How one shop behaves, beyond what its pages look like."""

    listings: int
    faults: tuple[str, ...] = ()
    currency: str = "GBP"
    has_codes: bool = False
    shows_stock: bool = False
    # What one product's several listings differ in: "seller", "colour", or only the "price".
    siblings: str | None = None
    # Does a withdrawn listing's address go to other goods?
    reuses_addresses: bool = False
    # Its pages are watched one by one, so nothing is new there and nothing can be called vanished.
    is_watched_by_url: bool = False


@dataclass(frozen=True)
class Listing:
    """One offer on one day."""

    number: int
    address: int
    goods: tuple[str, str, str]
    price: Decimal
    sibling: str | None = None
    in_stock: bool = True
    label: str = "{}"
    is_reworded: bool = False
    # How often its page has moved.
    moves: int = 0
    # What the shop shows by mistake today.
    slip: Decimal | None = None

    @property
    def model(self) -> str:
        return " ".join(self.goods[:2])

    @property
    def title(self) -> str:
        kind = self.goods[2]
        kind = {"Floor": "Standing", "Desk": "Table"}[kind] if self.is_reworded else kind
        return self.label.format(f"{self.model} {kind} Lamp")


class Event(NamedTuple):
    shop: str
    # "under", "down", "back" or "vanished".
    kind: str
    model: str
    price: Decimal
    day: int
    # The last day on which telling it is in time.
    due: int


@dataclass
class Shop:
    name: str
    habits: Habits
    # By day.
    faults: list[str | None] = field(default_factory=list)
    listings: list[list[Listing]] = field(default_factory=list)
    # From this day on, every link is another.
    relaunch: int = 0


def build_shop(name: str, habits: Habits, hook_is_down: list[bool], rng: Random) -> Shop:
    days = len(hook_is_down)
    shop = Shop(name, habits, _plan_faults(habits, days, rng), [], rng.randrange(3, days - 3))
    numbers, unsold = count(1), rng.sample(_GOODS, len(_GOODS))

    def open_listings(address: int | None = None) -> list[Listing]:
        goods, first = unsold.pop(), next(numbers)
        price = Decimal(rng.randrange(40, 150)) - Decimal("0.01")
        base = Listing(first, address or 50_400 + first, goods, price)
        if not habits.siblings:
            return [base]
        names = {"seller": ("Al", "Bo"), "colour": _COLOURS, "price": (None, None)}[habits.siblings]
        steps = (0, 17) if habits.siblings == "price" else (0, rng.choice((0, 9)), 0)
        return [
            replace(base, number=next(numbers), sibling=sibling, price=price + step)
            for sibling, step in list(zip(names, steps, strict=False))[: rng.choice((1, 1, 3))]
        ]

    today: list[Listing] = []
    while len(today) < habits.listings:
        today += open_listings()
    # By address: the sound runs since the last change there.
    rested: dict[int, int] = {}
    for day in range(days):
        if day:
            tomorrow = []
            for listing in (replace(listing, slip=None) for listing in today):
                may_change = rested.get(listing.address, 0) >= SOUND_RUNS and day < days - 2
                changed = _change(listing, habits, rng) if may_change else listing
                if changed != listing:
                    rested[listing.address] = -bool(changed and changed.slip)
                tomorrow += [changed] if changed else []
                is_free = sum(other.address == listing.address for other in today) == 1
                if not changed and is_free and habits.reuses_addresses and unsold:
                    tomorrow += open_listings(listing.address)
            if unsold and day < days - 2 and not habits.is_watched_by_url and rng.random() < 0.2:
                tomorrow += open_listings()
            today = tomorrow
        if not (shop.faults[day] or hook_is_down[day]):
            for address in {listing.address for listing in today}:
                rested[address] = rested.get(address, 0) + 1
        shop.listings.append(today)
    return shop


def list_events(shop: Shop, hook_is_down: list[bool]) -> Iterator[Event]:
    sound = [day for day, fault in enumerate(shop.faults) if not (fault or hook_is_down[day])]
    lives: dict[int, list[tuple[int, Listing]]] = {}
    for day, listings in enumerate(shop.listings):
        for listing in listings:
            lives.setdefault(listing.number, []).append((day, listing))
    for life in lives.values():
        for kind, day, listing in _follow(life, shop):
            due = [later for later in sound if later >= day][SOUND_RUNS - 1]
            yield Event(shop.name, kind, listing.model, listing.price, day, due)


def _follow(life: list[tuple[int, Listing]], shop: Shop) -> Iterator[tuple[str, int, Listing]]:
    rate = POUNDS_A_EURO if shop.habits.currency == "EUR" else 1
    told, highest, was_in_stock = None, life[0][1].price, True
    for day, listing in life:
        price = listing.price
        if not listing.in_stock or round(price * rate, 2) >= LIMIT:
            told = None
        elif told is None or price < told:
            told = price
            yield "under", day, listing
        if listing.in_stock and (highest - price) * 100 >= DROP_PERCENT * highest:
            highest = price
            yield "down", day, listing
        highest = max(highest, price)
        if listing.in_stock and not was_in_stock:
            yield "back", day, listing
        was_in_stock = listing.in_stock
    if day + 1 < len(shop.listings) and not shop.habits.is_watched_by_url:
        yield "vanished", day + 1, listing


def _plan_faults(habits: Habits, days: int, rng: Random) -> list[str | None]:
    """Spells of one to three days, with a sound day after each and two at the end."""
    kinds = [*_OUTAGES, *habits.faults, *habits.faults]
    kinds += () if habits.is_watched_by_url else _ONE_DAY_FAULTS
    faults: list[str | None] = []
    while len(faults) < days:
        if rng.random() < 0.22:
            kind = rng.choice(kinds)
            faults += [kind] * (1 if kind in _ONE_DAY_FAULTS else rng.choice((1, 1, 2, 3)))
        faults.append(None)
    return [*faults[: days - 2], None, None]


def _change(listing: Listing, habits: Habits, rng: Random) -> Listing | None:
    """Return the listing as it is the next day, or None if it is withdrawn."""

    def priced(low: int, high: int) -> Listing:
        price = round(listing.price * rng.randrange(low, high) / 100, 2)
        return replace(listing, price=price, in_stock=True)

    roll = rng.random()
    if not listing.in_stock:
        return listing if roll > 0.3 else priced(*rng.choice(((100, 101), (75, 115))))
    # Look-alikes have nothing to be labelled apart by.
    labels = ("{}",) if habits.siblings == "price" else _LABELS
    if roll < 0.015:
        return None
    if roll < 0.075 and listing.price > 20:
        # Mostly a sale; now and then a clearance, which is as deep as a misread price.
        cut = priced(*rng.choice([(55, 88)] * 5 + [(25, 50)]))
        return replace(cut, label=rng.choice((listing.label, rng.choice(labels))))
    if roll < 0.105:
        return priced(94, 99)
    if roll < 0.165:
        return replace(priced(105, 170 if listing.price < 90 else 110), label="{}")
    if roll < 0.185:
        return replace(listing, slip=round(listing.price * rng.choice((1, 10, 10_000)) / 100, 2))
    if roll < 0.215 and habits.shows_stock:
        return replace(listing, in_stock=False)
    if roll < 0.245:
        return replace(listing, label=rng.choice(labels))
    if roll < 0.255 and not habits.siblings:
        # Without a code, new words at a new price are what other goods look like too.
        changed = priced(70, 100) if habits.has_codes else listing
        return replace(changed, is_reworded=not listing.is_reworded)
    if roll < 0.28:
        return replace(priced(*rng.choice(((100, 101), (70, 88)))), moves=listing.moves + 1)
    return listing
