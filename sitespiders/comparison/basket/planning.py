"""Turns a comparison's offers into the cheapest orders for a shopping list."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from statistics import median
from typing import NamedTuple

from sitespiders.comparison.basket.fit import can_buy, find_offers
from sitespiders.comparison.basket.options import Option, Sender, group_orders, list_charged
from sitespiders.comparison.basket.orders import (
    Basket,
    BasketRequest,
    LineOffers,
    Order,
    Plan,
    Purchase,
)
from sitespiders.comparison.basket.solver import choose_cheapest
from sitespiders.comparison.exchange_rates import rounded
from sitespiders.comparison.products import Product, RankedOffer
from sitespiders.comparison.ranking import ComparisonOptions
from sitespiders.description.model import Shipping
from sitespiders.items import Offer
from sitespiders.outcomes import SiteOutcome

# Where no shop states any paid shipping, an order of unknown shipping is weighed at so many euros.
NOMINAL_SHIPPING = Decimal(5)


def plan_basket(
    request: BasketRequest,
    products: Sequence[Product],
    found_by: Mapping[str, Iterable[str]],
    outcomes: Sequence[SiteOutcome],
    options: ComparisonOptions,
) -> Basket:
    """Find the cheapest orders. `found_by` has the queries that found each `offer_key`."""
    lines = find_offers(request.lines, products, found_by, outcomes)
    market = _Market(lines, products, request.shipping, options)
    cheapest = choose_cheapest(market.options, request.max_shops)
    plan, single = market.build_plan(cheapest.options), cheapest.options
    if len(plan.sites) > 1:
        single = _choose_single_shop(market.options, {option.line for option in single})
    return Basket(
        lines=lines,
        plan=plan,
        single_shop=market.build_plan(single) if single else None,
        max_shops=request.max_shops,
        is_cheapest=cheapest.is_cheapest,
    )


def _choose_single_shop(options: Sequence[Option], lines: set[object]) -> list[Option]:
    chosen = choose_cheapest([option for option in options if option.line in lines], 1).options
    return chosen if len(chosen) == len(lines) else []


class _SenderKey(NamedTuple):
    site: str
    seller: str | None
    currency: str | None


class _Market:
    """The options for a list, each with the purchase that it stands for."""

    def __init__(
        self,
        lines: Sequence[LineOffers],
        products: Sequence[Product],
        terms: Mapping[str, Shipping],
        options: ComparisonOptions,
    ) -> None:
        self._terms, self._comparison = terms, options
        purchases = [(line, r) for line in lines for r in line.offers if can_buy(r)]
        self._marketplaces = _find_marketplaces(ranked for _, ranked in purchases)
        self._estimates = self._estimate_shipping([r.offer for p in products for r in p.offers])
        nominal = options.rates.convert(NOMINAL_SHIPPING, "EUR", options.currency)
        self._nominal = nominal or NOMINAL_SHIPPING
        self._senders: dict[_SenderKey, Sender] = {}
        self._purchases = dict(self._build_option(*purchase) for purchase in purchases)
        self.options = list(self._purchases)

    def build_plan(self, chosen: Iterable[Option]) -> Plan:
        orders = map(self._build_order, group_orders(chosen).values())
        return Plan(sorted(orders, key=lambda order: (-order.total, order.site)))

    def _build_option(self, line: LineOffers, ranked: RankedOffer) -> tuple[Option, Purchase]:
        offer = ranked.offer
        terms = self._terms.get(offer.site) or Shipping.model_validate({})
        sender = self._senders.setdefault(
            self._get_key(ranked), Sender(offer.site, terms.free_from)
        )
        value = (offer.price or Decimal(0)) * line.own.quantity
        if offer.shipping is None:
            shipping = self._estimates.get(offer.site) or self._nominal
        else:
            shipping = self._convert(offer.shipping, offer)
        option = Option(
            line=line.own,
            sender=sender,
            cost=self._convert(value, offer),
            value=value,
            shipping=shipping,
            can_ship_free=not _is_surcharged(offer, terms),
            is_unsure=offer.shipping is None,
        )
        return option, Purchase(line, ranked, option.cost)

    def _build_order(self, options: list[Option]) -> Order:
        purchases = sorted(map(self._purchases.__getitem__, options), key=lambda p: p.line.own.line)
        first, charged = purchases[0].ranked, list_charged(options)
        site, seller, currency = self._get_key(first)
        is_known = not any(option.is_unsure for option in charged)
        shipping = max((option.shipping for option in charged), default=Decimal(0))
        return Order(
            site=site,
            shop=first.shop,
            seller=seller,
            currency=currency,
            purchases=purchases,
            shipping=shipping if is_known or site in self._estimates else None,
            is_shipping_known=is_known,
            free_from=options[0].sender.free_from,
        )

    def _get_key(self, ranked: RankedOffer) -> _SenderKey:
        offer = ranked.offer
        seller = _get_seller(ranked) if offer.site in self._marketplaces else None
        return _SenderKey(offer.site, seller, offer.currency)

    def _convert(self, amount: Decimal, offer: Offer) -> Decimal:
        comparison = self._comparison
        converted = comparison.rates.convert(amount, offer.currency or None, comparison.currency)
        assert converted is not None  # an offer without a rate is not ranked
        return converted if amount else amount

    def _estimate_shipping(self, offers: Sequence[Offer]) -> dict[str, Decimal]:
        """Estimate each site's unknown shipping from what it charges elsewhere, or others do."""
        comparison = self._comparison
        paid: defaultdict[str, list[Decimal]] = defaultdict(list)
        for offer in offers:
            terms = self._terms.get(offer.site)
            amount = offer.shipping or (terms.cost if terms else None)
            if converted := amount and comparison.rates.convert(
                amount, offer.currency or None, comparison.currency
            ):
                paid[offer.site].append(converted)
        if not paid:
            return {}
        usual = {site: median(amounts) for site, amounts in paid.items()}
        elsewhere = median(usual.values())
        sites = {offer.site for offer in offers}
        return {site: rounded(usual.get(site, elsewhere), comparison.currency) for site in sites}


def _is_surcharged(offer: Offer, terms: Shipping) -> bool:
    """Tell whether an offer's page asks for shipping that the shop's usual terms don't explain.

    Bulky goods do, and a threshold is not taken to cover them.
    """
    if not offer.shipping or not offer.price:
        return False
    is_over = terms.free_from is not None and offer.price >= terms.free_from
    return is_over or (terms.cost is not None and offer.shipping > terms.cost)


def _find_marketplaces(offers: Iterable[RankedOffer]) -> set[str]:
    """Return the sites whose offers come from several sellers, who each send their own."""
    sellers: defaultdict[str, set[str]] = defaultdict(set)
    for ranked in offers:
        if seller := ranked.offer.seller:
            sellers[ranked.offer.site].add(seller.casefold())
    return {site for site, names in sellers.items() if len(names) > 1}


def _get_seller(ranked: RankedOffer) -> str | None:
    seller = ranked.offer.seller
    return None if not seller or seller.casefold() == ranked.shop.casefold() else seller
