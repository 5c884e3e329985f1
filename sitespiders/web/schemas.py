"""The API's answers, for its OpenAPI document. They are the JSON of reports and feeds."""

from datetime import date, datetime
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from sitespiders.comparison.products import Standing
from sitespiders.extraction.query_fit import Fit
from sitespiders.outcomes import SiteOutcome, Status

Amount = Annotated[str, Field(pattern=r"^-?\d+(\.\d+)?$", examples=["19.99"])]


class Schema(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Problem(Schema):
    detail: str
    """What is wrong, in words."""


class OfferBase(Schema):
    site: str
    shop: str | None
    name: str | None
    url: str
    currency: str | None
    availability: str | None
    condition: str | None
    brand: str | None
    seller: str | None
    sku: str | None
    gtin: str | None
    mpn: str | None
    variant: str | None


class Offer(OfferBase):
    """One thing for sale at one shop, as in a feed. A description's own fields come too."""

    model_config = ConfigDict(extra="allow")

    query: str | None
    price: Amount | None
    regular_price: Amount | None
    shipping: Amount | None
    """0 is free, null is unknown."""
    image: str | None
    source: str | None
    seen_at: datetime | None
    affiliate_url: str | None
    tax_added: Amount | None
    repaired: bool | None
    doubt: str | None
    price_per: str | None
    """Such as `kg`, where the price is for that unit and not for one piece."""


class PricePoint(Schema):
    at: datetime
    price: Amount


class RankedOffer(Offer):
    standing: Standing
    total: Amount | None
    """Price and shipping, in the comparison's currency."""
    total_is_estimate: bool
    """Shipping is unknown."""
    estimated_shipping: Amount | None
    """What `total` holds in its place: the comparison's usual paid shipping."""
    unit_price: Amount | None
    unit: str | None
    suspicious: bool
    all_time_low: bool
    unseen_regular_price: bool
    history: list[PricePoint]
    match_confidence: float | None
    """The chance that it is this product. Null for a product's only offer."""
    match_reason: str | None
    match_command: str | None
    """What undoes a doubtful match."""


class Lowest(PricePoint):
    site: str
    shop: str
    url: str


class Series(Schema):
    site: str
    shop: str
    name: str | None
    url: str
    condition: str | None
    absent: bool
    """This search didn't find the offer."""
    last_seen: datetime
    prices: list[PricePoint]


class Product(Schema):
    id: str
    former_ids: list[str]
    name: str
    query: str | None
    fit: Fit
    best_total: Amount | None
    spread: Amount | None
    reasons: list[str]
    offers: list[RankedOffer]
    """Best first."""
    lowest: Lowest | None
    history: list[Series]
    """Without shipping, in the comparison's currency."""


class Rate(Schema):
    per_euro: Amount
    date: date | None


class Comparison(Schema):
    failed: bool
    """No shop could be read, or offers were lost: `sites` and `warnings` say why."""
    partial: bool
    """Offers may be missing: `sites` says whose, and why."""
    made_at: datetime
    queries: list[str]
    currency: str | None
    rates: dict[str, Rate]
    warnings: list[str]
    products: list[Product]
    sites: list[SiteOutcome]


class ProductPage(Schema):
    offers: list[Offer]
    """In page order, the selected variant first."""
    status: Status
    cause: str | None
    """Why the page gave no offer, or not all."""
    warnings: list[str]


class PriceHistory(OfferBase):
    identity: str
    product_id: str | None
    current: Amount | None
    low: Amount
    high: Amount
    first_seen: datetime
    last_seen: datetime
    vanished_at: datetime | None
    prices: list[PricePoint]


class History(Schema):
    offers: list[PriceHistory]
    truncated: bool
    """More offers match than are given."""


class Health(Schema):
    """How the site's last search on this server went."""

    status: Status
    cause: str | None
    offers: int
    seconds: float
    at: datetime
    last_read_at: datetime | None
    """When the shop last answered."""


class Site(Schema):
    id: str
    name: str | None
    rendered: bool
    error: str | None
    """What is wrong with its description."""
    health: Health | None
    """Null until it has been searched."""


class Sites(Schema):
    sites: list[Site]
