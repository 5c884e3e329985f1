"""What a comparison holds. Its amounts are in `Comparison.currency`; an `Offer` keeps its own."""

from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from enum import StrEnum

from sitespiders.comparison.exchange_rates import Rate
from sitespiders.comparison.trends import Trend
from sitespiders.items import SOLD_OUT, Offer
from sitespiders.outcomes import SiteOutcome
from sitespiders.urls import unwrap_redirect


class Standing(StrEnum):
    """The class that an offer is ranked in. An earlier class comes first, whatever it costs."""

    RANKED = "ranked"
    USED = "used"
    SUSPICIOUS = "suspicious"
    OLD = "old price"
    SOLD_OUT = "sold out"
    NO_RATE = "no rate"
    NO_PRICE = "no price"


class Fit(StrEnum):
    """How a product answers the query, best first."""

    MATCH = "match"
    PARTLY = "partly"
    ACCESSORY = "accessory"
    OTHER = "other"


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
    trend: Trend | None = None
    all_time_low: bool = False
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
    def link(self) -> str | None:
        """Where to buy. Never a click counter or a javascript: address, whatever a feed says."""
        return web_link(self.offer.affiliate_url) or web_link(unwrap_redirect(self.offer.url))


@dataclass(kw_only=True)
class Product:
    id: str
    name: str
    # Best first.
    offers: list[RankedOffer]
    reasons: list[str]
    query: str | None = None
    fit: Fit = Fit.MATCH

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


@dataclass(frozen=True, kw_only=True)
class PriceListLine:
    """One line of the user's own price list."""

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


@dataclass(kw_only=True)
class CheckedLine:
    """A line of the price list beside the shops' offers for it, best first."""

    own: PriceListLine
    total: Decimal | None
    rivals: list[RankedOffer]
    product_id: str | None
    # Sites that show no offer for it, but were not read far enough to say that they have none.
    unread_sites: list[str] = field(default_factory=list)

    @property
    def cheapest(self) -> RankedOffer | None:
        """The best new offer in stock. A used one is no rival to a retailer's new goods."""
        return next((ranked for ranked in self.rivals if ranked.standing is Standing.RANKED), None)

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
    def status(self) -> str:
        if self.cheapest is None and self.unread_sites:
            return "incomplete"
        if self.cheapest is None:
            return "no rival" if self.rivals else "no match"
        if self.gap is None:
            return "not compared"
        return "dearer" if self.gap > 0 else "cheaper" if self.gap < 0 else "level"

    def at(self, site: str) -> RankedOffer | None:
        return next((ranked for ranked in self.rivals if ranked.offer.site == site), None)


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
    # What the reader should know: cells that couldn't be read, a history that was out of reach.
    warnings: list[str] = field(default_factory=list)
    price_list: list[CheckedLine] | None = None

    @property
    def offers(self) -> list[RankedOffer]:
        return [ranked for product in self.products for ranked in product.offers]


def percent(part: Decimal, whole: Decimal) -> Decimal:
    return Decimal(f"{100 * part / whole:.1f}") if whole else Decimal(0)


def web_link(url: str | None) -> str | None:
    is_web = url and url.lower().startswith(("http://", "https://")) and url.isprintable()
    return url if is_web else None
