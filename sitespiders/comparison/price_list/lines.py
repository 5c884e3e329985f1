"""A line of the user's price list, and what a comparison makes of it."""

from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from typing import TYPE_CHECKING

from sitespiders.comparison.products import Match, RankedOffer, percent

if TYPE_CHECKING:  # a watch list reads the pricing rules, and needn't wait for the matcher
    from sitespiders.comparison.matching import NearMiss


@dataclass(frozen=True, kw_only=True)
class PriceListLine:
    """One line of the user's own price list. Its amounts are in its own currency."""

    line: int
    name: str | None = None
    price: Decimal | None = None
    currency: str | None = None
    # Beside the price. One such as $ tells a currency only once the comparison's is known.
    sign: str | None = field(default=None, compare=False)
    shipping: Decimal | None = None
    gtin: str | None = None
    mpn: str | None = None
    sku: str | None = None
    brand: str | None = None
    condition: str | None = None
    # `price` is the list's sale_price, and it has a regular one too.
    is_on_sale: bool = False
    # What the user pays for it, without tax.
    cost: Decimal | None = None
    min_price: Decimal | None = None
    max_price: Decimal | None = None
    # The percentage of tax in the price.
    vat: Decimal | None = None
    # Rivals' pages for it.
    urls: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return self.name or self.gtin or self.mpn or self.sku or f"Line {self.line}"

    def get_currency(self, compared_in: str | None) -> str | None:
        """Return its currency. One that shows no sign is taken to be in the comparison's."""
        return self.currency if self.sign else self.currency or compared_in


class Verdict(StrEnum):
    """The user's price against the cheapest rival's, or why that can't be said."""

    DEARER = "dearer"
    LEVEL = "level"
    CHEAPER = "cheaper"
    NO_RIVAL = "no rival"
    NOT_COMPARED = "not compared"
    NO_MATCH = "no match"
    INCOMPLETE = "incomplete"


class Action(StrEnum):
    """Why a line needs looking at today, most pressing first."""

    NEWLY_UNDERCUT = "newly undercut"
    RIVAL_SOLD_OUT = "rival sold out"
    ROOM_TO_RAISE = "room to raise"
    BELOW_FLOOR = "below floor"


@dataclass(frozen=True, kw_only=True)
class Suggestion:
    """What to charge for a line, in the line's own currency and without its shipping."""

    why: str
    price: Decimal | None = None
    currency: str | None = None
    # At the suggested price.
    margin_percent: Decimal | None = None
    # ROOM_TO_RAISE or BELOW_FLOOR.
    action: Action | None = None


@dataclass(kw_only=True)
class CheckedLine:
    """A line of the price list beside the shops' offers for it, best first."""

    own: PriceListLine
    total: Decimal | None
    rivals: list[RankedOffer]
    product_id: str | None
    # For each of `rivals`.
    matches: list[Match]
    # Where there are no rivals.
    near_misses: "list[NearMiss]" = field(default_factory=list)
    # Sites that show no offer for it, but were not read far enough to say that they have none.
    unread_sites: list[str] = field(default_factory=list)
    # Shops that had it, or for all we know have it, and whose price we lack. They forbid a raise.
    unread_rivals: list[str] = field(default_factory=list)
    # The cheapest sound rival before this run, and the sound ones that now can't be bought.
    previous_cheapest: RankedOffer | None = None
    sold_out: list[RankedOffer] = field(default_factory=list)
    is_newly_undercut: bool = False
    margin_percent: Decimal | None = None
    suggestion: Suggestion = field(default_factory=lambda: Suggestion(why=""))

    @property
    def sound_rivals(self) -> list[RankedOffer]:
        """The offers that count, cheapest first."""
        return [ranked for ranked in self.rivals if ranked.is_sound_rival]

    @property
    def cheapest(self) -> RankedOffer | None:
        return next((ranked for ranked in self.rivals if ranked.is_sound_rival), None)

    @property
    def rival_totals(self) -> list[Decimal]:
        """The lowest total of each seller with a sound offer."""
        dearest_first = reversed(self.sound_rivals)
        by_seller = {(r.offer.site, r.offer.seller): r.total for r in dearest_first if r.total}
        return sorted(by_seller.values())

    @property
    def position(self) -> int | None:
        """The line's place among its rivals. 1 is the cheapest, and a tie shares the place."""
        if self.total is None or not (totals := self.rival_totals):
            return None
        return 1 + sum(total < self.total for total in totals)

    @property
    def gap(self) -> Decimal | None:
        """The line's total less the cheapest rival's."""
        rival = self.cheapest.total if self.cheapest else None
        return None if self.total is None or rival is None else self.total - rival

    @property
    def gap_percent(self) -> Decimal | None:
        rival = self.cheapest.total if self.cheapest else None
        return None if self.gap is None or rival is None else percent(self.gap, rival)

    @property
    def status(self) -> Verdict:
        if self.cheapest is None and self.unread_sites:
            return Verdict.INCOMPLETE
        if self.cheapest is None:
            return Verdict.NO_RIVAL if self.rivals else Verdict.NO_MATCH
        if (gap := self.gap) is None:
            return Verdict.NOT_COMPARED
        return Verdict.DEARER if gap > 0 else Verdict.CHEAPER if gap < 0 else Verdict.LEVEL

    @property
    def actions(self) -> list[Action]:
        actions = [Action.NEWLY_UNDERCUT] if self.is_newly_undercut else []
        actions += [Action.RIVAL_SOLD_OUT] if self.sold_out else []
        return actions + ([self.suggestion.action] if self.suggestion.action else [])

    @property
    def has_doubtful_match(self) -> bool:
        return any(match.is_doubtful for match in self.matches)

    def at(self, site: str) -> RankedOffer | None:
        """Return a site's best offer: a sound one, if it has any."""
        offers = (*self.sound_rivals, *self.rivals)
        return next((ranked for ranked in offers if ranked.offer.site == site), None)

    def get_match(self, ranked: RankedOffer) -> Match:
        pairs = zip(self.rivals, self.matches, strict=True)
        return next(match for rival, match in pairs if rival is ranked)
