"""How the offers that a description gives differ from those that it should."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal

from sitespiders.items import FIELDS, Offer
from sitespiders.learning.samples import sampled_values

_MONEY = ("price", "regular_price", "shipping")
# Ways to know a row again, surest first. Rows that are left over pair up in order.
_KEYS: tuple[Callable[[Offer], object], ...] = (
    lambda offer: (offer.url, offer.name, offer.sku),
    lambda offer: offer.url,
    lambda offer: offer.name,
    lambda offer: None,
)


def differences(expected: Sequence[Offer], found: Sequence[Offer]) -> list[str]:
    """A line for each field of each row that differs, and for each row too few or too many."""
    if not found:
        return [f"no rows were found; the sample has {len(expected)}"]
    # A field that is newer than the sample has nothing to differ from.
    fields = {*FIELDS, *(name for offer in expected for name in offer.extra)}
    for name in ("variant", "price_per"):
        if not any(getattr(offer, name) for offer in expected):
            fields.remove(name)
    partners, surplus = _paired(expected, found)
    lines = []
    for index, offer in enumerate(expected):
        row = f"row {index + 1} ({_label(offer)})"
        if (partner := partners.get(index)) is None:
            lines.append(f"{row}: is missing")
        else:
            lines += (f"{row}: {each}" for each in _fields_apart(offer, partner, fields))
    return lines + [f"a row that the sample lacks: {_label(offer)}" for offer in surplus]


def _paired(
    expected: Sequence[Offer], found: Sequence[Offer]
) -> tuple[dict[int, Offer], list[Offer]]:
    """The found row for each expected one, so that a lost row shifts nothing; and the rest."""
    partners: dict[int, Offer] = {}
    surplus = list(found)
    for key in _KEYS:
        waiting: dict[object, list[Offer]] = {}
        for offer in surplus:
            waiting.setdefault(key(offer), []).append(offer)
        for index, offer in enumerate(expected):
            if index not in partners and waiting.get(key(offer)):
                partners[index] = waiting[key(offer)].pop(0)
        taken = set(map(id, partners.values()))
        surplus = [offer for offer in surplus if id(offer) not in taken]
    return partners, surplus


def _fields_apart(expected: Offer, found: Offer, fields: set[str]) -> Iterator[str]:
    wanted, given = sampled_values(expected), sampled_values(found)
    for name in wanted | given:
        was, now = wanted.get(name), given.get(name)
        is_same = Decimal(was) == Decimal(now) if name in _MONEY and was and now else was == now
        if not is_same and name in fields:
            yield f"{name}: expected {_shown(was, name)}, got {_shown(now, name)}"


def _shown(value: str | None, name: str) -> str:
    return "nothing" if value is None else value if name in _MONEY else repr(value)


def _label(offer: Offer) -> str:
    label = offer.full_name or offer.url
    return label if len(label) <= 40 else f"{label[:37]}..."
