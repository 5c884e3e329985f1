"""What a comparison holds. Its amounts are in `Comparison.currency`; an `Offer` keeps its own."""

from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from sitespiders.comparison.exchange_rates import Rate
from sitespiders.comparison.trends import Trend
from sitespiders.extraction.query_fit import Fit
from sitespiders.items import SOLD_OUT, Offer
from sitespiders.outcomes import SiteOutcome
from sitespiders.urls import is_web_url, unwrap_redirect

if TYPE_CHECKING:
    from sitespiders.comparison.basket.orders import Basket
    from sitespiders.comparison.price_list.lines import CheckedLine
    from sitespiders.comparison.price_list.reading import OwnTable

# A match that is less sure than this should be checked before it is acted on.
DOUBTFUL_BELOW = 0.7


class Standing(StrEnum):
    """The class that an offer is ranked in. An earlier class comes first, whatever it costs."""

    RANKED = "ranked"
    USED = "used"
    SUSPICIOUS = "suspicious"
    OLD = "old price"
    SOLD_OUT = "sold out"
    NO_RATE = "no rate"
    NO_PRICE = "no price"


class Match(NamedTuple):
    """The chance that an offer is its product, or a price list's line, and what says that it is."""

    confidence: float
    reason: str
    # For a doubtful one: the two that were matched, as the `matches` command takes them.
    pair: tuple[str, str] | None = None

    @property
    def is_doubtful(self) -> bool:
        return self.confidence < DOUBTFUL_BELOW


@dataclass(kw_only=True, slots=True)
class RankedOffer:
    offer: Offer
    standing: Standing
    # The price alone, and with shipping.
    price: Decimal | None = None
    total: Decimal | None = None
    # The part of `total` that stands in for unknown shipping.
    estimated_shipping: Decimal | None = None
    unit_price: Decimal | None = None
    unit: str | None = None
    # Far from the product's usual price: under it, unless `is_too_dear`.
    suspicious: bool = False
    is_too_dear: bool = False
    is_old: bool = False
    # None for a product's only offer.
    match: Match | None = None
    trend: Trend | None = None
    # In the offer's own history.
    all_time_low: bool = False
    was_cheaper_elsewhere: bool = False
    unseen_regular_price: bool = False

    @property
    def shop(self) -> str:
        return self.offer.shop or self.offer.site

    @property
    def is_sold_out(self) -> bool:
        return self.offer.availability in SOLD_OUT

    @property
    def total_is_estimate(self) -> bool:
        return self.total is not None and self.offer.shipping is None

    @property
    def can_win(self) -> bool:
        return self.standing in (Standing.RANKED, Standing.USED)

    @property
    def is_sound_rival(self) -> bool:
        """Can it be had now, at a price that a retailer may act on?"""
        is_awaited = self.offer.availability in ("PreOrder", "BackOrder")
        return self.standing is Standing.RANKED and not (is_awaited or self.offer.doubt)

    @property
    def link(self) -> str | None:
        """Where to buy. Never a click counter or a javascript: address, whatever a feed says."""
        return web_link(self.offer.affiliate_url) or web_link(unwrap_redirect(self.offer.url))


class Series(NamedTuple):
    """One offer's part in its product's history: prices without shipping, at today's rate."""

    ranked: RankedOffer
    trend: Trend
    # This run didn't find the offer.
    is_absent: bool


class Lowest(NamedTuple):
    price: Decimal
    at: datetime
    series: Series


@dataclass(kw_only=True)
class Product:
    id: str
    name: str
    # Best first.
    offers: list[RankedOffer]
    reasons: list[str]
    query: str | None = None
    fit: Fit = Fit.MATCH
    former_ids: list[str] = field(default_factory=list)
    history: list[Series] = field(default_factory=list)
    # Earlier offers that `history` lacks, as their currency can't be converted.
    absent_without_rate: list[RankedOffer] = field(default_factory=list)
    lowest: Lowest | None = None

    @property
    def best(self) -> RankedOffer | None:
        return self.offers[0] if self.offers[0].can_win else None

    @property
    def contenders(self) -> list[RankedOffer]:
        """The offers with the best one's standing."""
        best = self.best
        return [ranked for ranked in self.offers if best and ranked.standing is best.standing]

    @property
    def totals(self) -> list[Decimal]:
        return [ranked.total for ranked in self.contenders if ranked.total is not None]

    @property
    def spread(self) -> Decimal | None:
        totals = self.totals
        return totals[-1] - totals[0] if len(totals) > 1 else None

    @property
    def spread_percent(self) -> Decimal | None:
        """The spread as a share of the dearest offer."""
        return None if self.spread is None else percent(self.spread, self.totals[-1])


@dataclass(kw_only=True)
class Comparison:
    products: list[Product]
    sites: list[SiteOutcome]
    queries: list[str]
    # None where no offer states one.
    currency: str | None
    # The rates that were used.
    rates: dict[str, Rate]
    made_at: datetime
    # MATCH_FILE, where a correction must go to another file than the usual.
    match_file: str | None = None
    # REPORT_NOTE.
    note: str | None = None
    # What the reader should know: cells that couldn't be read, a history that was out of reach.
    warnings: list[str] = field(default_factory=list)
    price_list: "list[CheckedLine] | None" = None
    # The price list's file as it came, to be written out again.
    own_table: "OwnTable | None" = None
    basket: "Basket | None" = None

    @property
    def offers(self) -> list[RankedOffer]:
        return [ranked for product in self.products for ranked in product.offers]


def percent(part: Decimal, whole: Decimal) -> Decimal:
    return Decimal(f"{100 * part / whole:.1f}") if whole else Decimal(0)


def web_link(url: str | None) -> str | None:
    return url if url and url.isprintable() and is_web_url(url) else None
