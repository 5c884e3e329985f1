"""What a basket holds. Its amounts are in `Comparison.currency`; an `Offer` keeps its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from sitespiders.comparison.products import RankedOffer
from sitespiders.description.model import Shipping


@dataclass(frozen=True)
class BasketLine:
    line: int
    query: str
    quantity: int = 1


@dataclass(frozen=True)
class BasketRequest:
    """What to buy, and on which terms."""

    lines: Sequence[BasketLine]
    max_shops: int | None = None
    # Each description's SHIPPING, by site.
    shipping: Mapping[str, Shipping] = field(default_factory=dict)
    # About the list's file.
    warnings: Sequence[str] = ()


@dataclass(kw_only=True)
class LineOffers:
    """A line beside the offers that fit it, sound or not."""

    own: BasketLine
    offers: list[RankedOffer]
    # How many different products can be bought for it.
    products: int
    # Sites that were not read far enough to say that they have nothing cheaper for it.
    unread_sites: list[str]


@dataclass(frozen=True)
class Purchase:
    line: LineOffers
    ranked: RankedOffer
    # Of the whole quantity.
    total: Decimal


@dataclass(frozen=True, kw_only=True)
class Order:
    """What is bought from one shop, or from one seller at a marketplace."""

    site: str
    shop: str
    seller: str | None
    # The one that the shop charges in, and `free_from` is in.
    currency: str | None
    purchases: list[Purchase]
    # None if it is unknown, and nothing in the comparison gives an estimate.
    shipping: Decimal | None
    is_shipping_known: bool
    free_from: Decimal | None

    @property
    def goods(self) -> Decimal:
        return sum((purchase.total for purchase in self.purchases), Decimal(0))

    @property
    def total(self) -> Decimal:
        return self.goods + (self.shipping or 0)

    @property
    def own_goods(self) -> Decimal:
        """The goods in the shop's own currency."""
        prices = (
            (p.ranked.offer.price or Decimal(0)) * p.line.own.quantity for p in self.purchases
        )
        return sum(prices, Decimal(0))


@dataclass(frozen=True)
class Plan:
    """Orders that together buy a list, the largest first."""

    orders: list[Order]

    @property
    def goods(self) -> Decimal:
        return sum((order.goods for order in self.orders), Decimal(0))

    @property
    def shipping(self) -> Decimal:
        return self.total - self.goods

    @property
    def total(self) -> Decimal:
        return sum((order.total for order in self.orders), Decimal(0))

    @property
    def is_estimate(self) -> bool:
        return not all(order.is_shipping_known for order in self.orders)

    @property
    def lacks_shipping(self) -> bool:
        return any(order.shipping is None for order in self.orders)

    @property
    def sites(self) -> set[str]:
        return {order.site for order in self.orders}


@dataclass(frozen=True, kw_only=True)
class Basket:
    lines: list[LineOffers]
    plan: Plan
    # The cheapest way to buy the same lines from one shop, if any shop has them all.
    single_shop: Plan | None
    max_shops: int | None
    # False if time ran out before the plan was proved to be the cheapest.
    is_cheapest: bool

    @property
    def missing(self) -> list[LineOffers]:
        bought = {p.line.own for order in self.plan.orders for p in order.purchases}
        return [line for line in self.lines if line.own not in bought]

    @property
    def saving(self) -> Decimal | None:
        """What the plan saves. A single shop's total that lacks its shipping can't tell."""
        single = self.single_shop
        if single is None or (single.lacks_shipping and single.total < self.plan.total):
            return None
        return max(single.total - self.plan.total, Decimal(0))
