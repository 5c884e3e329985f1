"""The words and figures of a basket that the terminal, the HTML report and the tables share."""

from collections.abc import Iterator

from sitespiders import limits
from sitespiders.comparison.basket.fit import can_buy
from sitespiders.comparison.basket.orders import Basket, LineOffers, Order, Plan, Purchase
from sitespiders.comparison.basket.planning import NOMINAL_SHIPPING
from sitespiders.comparison.products import Comparison, percent
from sitespiders.comparison.report import wording
from sitespiders.comparison.report.wording import ESTIMATE, Badge, count, money

_MAX_REASONS = 3


def sender(order: Order) -> str:
    return f"{order.shop}, sold by {order.seller}" if order.seller else order.shop


def total(plan: Plan | Order, currency: str | None) -> str:
    """Format a total, with the marks for shipping that is estimated or left out."""
    orders = plan.orders if isinstance(plan, Plan) else [plan]
    is_estimate = any(order.shipping and not order.is_shipping_known for order in orders)
    lacks_shipping = any(order.shipping is None for order in orders)
    return ESTIMATE * is_estimate + money(plan.total, currency) + " + shipping" * lacks_shipping


def shipping(order: Order, currency: str | None) -> str:
    if not order.shipping:
        return "free" if order.is_shipping_known else "unknown"
    return ESTIMATE * (not order.is_shipping_known) + money(order.shipping, currency)


def shipping_note(order: Order) -> str:
    notes = [] if order.is_shipping_known else ["not stated by the shop"]
    if order.free_from:
        short = order.free_from - order.own_goods
        free = f"free from {money(order.free_from, order.currency)}"
        if short > 0:
            notes.append(f"{money(short, order.currency)} short of {free}")
        else:
            notes.append(f"{free}, but a page asks for this" if order.shipping else free)
    return "; ".join(notes)


def each(purchase: Purchase, currency: str | None) -> str:
    """Say what the shop asks for one, where the total doesn't."""
    offer, quantity = purchase.ranked.offer, purchase.line.own.quantity
    if not offer.price or (quantity == 1 and offer.currency == currency):
        return ""
    return money(offer.price, offer.currency) + " each" * (quantity > 1)


def marks(purchase: Purchase) -> Iterator[Badge]:
    yield from wording.caveats(purchase.ranked)
    if purchase.line.products > 1:
        yield Badge(f"one of {purchase.line.products:,} products that fit", "warn")


def saving(basket: Basket, currency: str | None) -> str:
    """Format the saving over the best single shop, or nothing where there is none."""
    if not (basket.saving and basket.single_shop):
        return ""
    is_estimate = basket.plan.is_estimate or basket.single_shop.is_estimate
    return ESTIMATE * is_estimate + money(basket.saving, currency)


def single_shop(basket: Basket, currency: str | None) -> str:
    """Set the plan beside the best single shop, in a sentence."""
    single, lines = basket.single_shop, "these lines" if basket.missing else "the whole list"
    if not basket.plan.orders:
        return ""
    if single is None:
        return f"No single shop has {'all of ' * bool(basket.missing)}{lines}."
    if basket.max_shops == 1:
        return f"This is the best single shop for {lines}."
    if len(basket.plan.sites) == 1:
        return f"One shop is the cheapest way to buy {lines}."
    other = f"the best single shop, {single.orders[0].shop} at {total(single, currency)}"
    if not basket.saving:
        return f"This is set against {other}."
    share = percent(basket.saving, single.total)
    return f"This saves {saving(basket, currency)} ({share}%) over {other}."


def why_missing(line: LineOffers, basket: Basket) -> str:
    if buyable := list(dict.fromkeys(r.shop for r in line.offers if can_buy(r))):
        limit = f"left out by --max-shops {basket.max_shops}"
        return f"{limit}; it is sold by {_shorten(buyable)}"
    reasons = (
        f"{ranked.shop} ({next((mark.text for mark in wording.caveats(ranked)), 'no price')})"
        for ranked in line.offers
    )
    if listed := _shorten(list(dict.fromkeys(reasons))):
        return f"no sound offer in stock: {listed}"
    return "nothing fitted it"


def unread_shops(line: LineOffers, comparison: Comparison) -> str:
    return ", ".join(
        outcome.shop or outcome.site
        for outcome in comparison.sites
        if outcome.site in line.unread_sites
    )


def cautions(basket: Basket, comparison: Comparison) -> Iterator[str]:
    """Yield the reasons why a cheaper or fuller basket may exist."""
    for outcome in comparison.sites:
        if unread := sum(outcome.site in line.unread_sites for line in basket.lines):
            lines = "the list" if unread == len(basket.lines) else count(unread, "line")
            cause = f"{outcome.shop or outcome.site} ({wording.unread_status(outcome)})"
            yield f"{cause} could not be read for {lines}, so a cheaper basket may exist."
    if not basket.is_cheapest:
        yield f"It is the best basket found in {limits.BASKET_SECONDS} s; a cheaper one may exist."


def footnotes(basket: Basket, comparison: Comparison) -> Iterator[str]:
    plans, currency = [basket.plan, *filter(None, [basket.single_shop])], comparison.currency
    if not basket.plan.orders:
        return
    if currency:
        yield f"Totals are in {currency}, with each order's shipping once."
    else:
        yield "No shop states a currency, so amounts are compared as they stand."
    advice = "SHIPPING in a shop's description makes it exact."
    if any(plan.lacks_shipping for plan in plans):
        weighed = f"weighed at about {money(NOMINAL_SHIPPING, 'EUR')} an order"
        yield f"Unknown shipping is in no total, but was {weighed}. {advice}"
    elif any(plan.is_estimate for plan in plans):
        yield f"{ESTIMATE} marks an estimate: unknown shipping counts as the usual here. {advice}"
    if any(p.line.products > 1 for order in basket.plan.orders for p in order.purchases):
        yield "Where several products fit a line, the price decides. Name a model to choose."
    yield from wording.rate_notes(comparison)


def _shorten(entries: list[str]) -> str:
    more = len(entries[_MAX_REASONS:])
    return ", ".join(entries[:_MAX_REASONS]) + (f" and {more:,} more" if more else "")
