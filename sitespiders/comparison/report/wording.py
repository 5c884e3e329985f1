"""The words and figures that the terminal table and the HTML report share."""

import shlex
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import cache
from typing import Literal, NamedTuple

from babel.numbers import get_currency_precision, get_currency_symbol

from sitespiders.comparison.products import Comparison, Match, Product, RankedOffer, Standing
from sitespiders.comparison.ranking import MAX_AGE, is_used
from sitespiders.errors import get_program_name
from sitespiders.items import Offer
from sitespiders.outcomes import SiteOutcome, Status

Tone = Literal["good", "plain", "warn", "bad"]

ESTIMATE = "~"
FEED_NOTE = "Saved offers don't tell how their shops were read: a shop may sell more than is here."
_AVAILABILITY: dict[str | None, tuple[str, Tone]] = {
    "OutOfStock": ("sold out", "bad"),
    "Discontinued": ("discontinued", "bad"),
    "PreOrder": ("pre-order", "warn"),
    "BackOrder": ("back-order", "warn"),
}
_WHY_NOT_BEST = {
    Standing.SUSPICIOUS: "is suspiciously cheap",
    Standing.OLD: "is an old price",
    Standing.SOLD_OUT: "is sold out",
}
_WHY_NO_BEST = {
    Standing.SUSPICIOUS: "Suspicious price",
    Standing.OLD: "No current price",
    Standing.SOLD_OUT: "Sold out",
    Standing.NO_RATE: "Not ranked",
}
_UNIT_NAMES = {"l": "litre", "m": "metre", "m2": "m²"}


class Badge(NamedTuple):
    text: str
    tone: Tone


def money(amount: Decimal, currency: str | None, signed: bool = False) -> str:
    """Format an amount as `€1,299.00`, rounding away no digit that counts."""
    symbol, places = _style(currency)
    places = max(places, len(f"{amount:f}".partition(".")[2].rstrip("0")))
    sign = "−" if amount < 0 else "+" if signed and amount else ""
    return f"{sign}{symbol}{abs(amount):,.{places}f}"


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def moment(when: datetime) -> str:
    when = when.astimezone(UTC)
    return f"{day(when)}, {when:%H:%M} UTC"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def cost(ranked: RankedOffer, currency: str | None) -> str:
    """Format the total, or for an offer with no rate its own price."""
    if ranked.total is not None:
        return ESTIMATE * bool(ranked.estimated_shipping) + money(ranked.total, currency)
    offer = ranked.offer
    return money(offer.price, offer.currency) if offer.price else "no price"


def breakdown(ranked: RankedOffer, currency: str | None) -> str:
    """Say what the cost is made of, in the shop's own currency."""
    offer = ranked.offer
    if not offer.price:
        return ""
    price = money(offer.price, offer.currency)
    if offer.shipping:
        shipping = f"+ {money(offer.shipping, offer.currency)} shipping"
        return shipping if ranked.total is None else f"{price} {shipping}"
    if estimate := ranked.estimated_shipping:
        return f"{price}, shipping unknown ({ESTIMATE}{money(estimate, currency)})"
    shipping = "shipping unknown" if offer.shipping is None else "free shipping"
    converted = ranked.total is not None and offer.currency != currency
    return f"{price}, {shipping}" if converted else shipping


def unit_price(ranked: RankedOffer, currency: str | None) -> str:
    if ranked.unit_price is None:
        return ""
    return f"{money(ranked.unit_price, currency)}/{ranked.unit}"


def unit_name(unit: str) -> str:
    return _UNIT_NAMES.get(unit, unit)


def offers_and_shops(product: Product) -> str:
    shops = {ranked.offer.site for ranked in product.offers}
    return f"{count(len(product.offers), 'offer')} from {count(len(shops), 'shop')}"


def explain_lower_prices(product: Product, currency: str | None) -> list[str]:
    """Say why the offers that show a lower figure are not the best, naming one for each reason."""
    best = product.best
    by_reason: defaultdict[str, list[str]] = defaultdict(list)
    for ranked in product.offers:
        if best and (found := _explain_lower_price(ranked, best, currency)):
            by_reason[found[0]].append(found[1])
    return [
        f"{first} (and {len(more):,} more like it)" if more else first
        for first, *more in by_reason.values()
    ]


def explain_no_best(product: Product) -> str:
    return _WHY_NO_BEST.get(product.offers[0].standing, "")


def caveats(ranked: RankedOffer) -> Iterator[Badge]:
    """Yield the reasons why this price may not be one to act on."""
    offer = ranked.offer
    if ranked.suspicious:
        yield Badge(f"suspiciously {'dear' if ranked.is_too_dear else 'cheap'}", "bad")
    if ranked.is_old and offer.seen_at:
        yield Badge(f"old price, seen {day(offer.seen_at)}", "warn")
    if offer.doubt:
        yield Badge(f"unconfirmed: {offer.doubt.partition(':')[0]}", "warn")
    if offer.availability in _AVAILABILITY:
        yield Badge(*_AVAILABILITY[offer.availability])
    if is_used(offer):
        yield Badge(_condition(offer), "warn")
    if offer.price_per:
        yield Badge(f"price per {offer.price_per}", "warn")
    if ranked.standing is Standing.NO_RATE:
        yield Badge("no exchange rate" if offer.currency else "currency unknown", "warn")
    if offer.repaired:
        yield Badge("read by automatic repair", "warn")


def marks(ranked: RankedOffer) -> Iterator[Badge]:
    offer = ranked.offer
    yield from caveats(ranked)
    if ranked.all_time_low:
        yield (
            Badge("this offer's lowest", "plain")
            if ranked.was_cheaper_elsewhere
            else Badge("all-time low", "good")
        )
    if offer.price and offer.regular_price and offer.regular_price > offer.price:
        yield _sale(ranked, money(offer.regular_price, offer.currency))
    if offer.tax_added:
        yield Badge(f"{offer.tax_added.normalize():f}% tax added", "plain")


def sureness(match: Match) -> Badge:
    tone: Tone = "warn" if match.is_doubtful else "plain"
    return Badge(f"{match.confidence:.0%} sure", tone)


def correction(match: Match | None, comparison: Comparison) -> str | None:
    """Return the command that undoes a doubtful match, quoted for a POSIX shell."""
    if not (match and match.pair):
        return None
    setting = ["-s", f"MATCH_FILE={comparison.match_file}"] if comparison.match_file else []
    return f"{get_program_name()} matches different {shlex.join([*match.pair, *setting])}"


def corrections(product: Product, comparison: Comparison) -> list[str]:
    """List the command for each of a product's doubtful matches, once."""
    commands = (correction(ranked.match, comparison) for ranked in product.offers)
    return list(dict.fromkeys(filter(None, commands)))


def lowest(product: Product, currency: str | None) -> str:
    """Name the product's lowest recorded price, unless one of today's offers asks it."""
    if not (found := product.lowest):
        return ""
    series = found.series
    if not series.is_absent and series.ranked.price == found.price:
        return ""
    where = f"at {series.ranked.shop} on {day(found.at)}"
    return f"lowest seen: {money(found.price, currency)} {where}, without shipping"


def saving(product: Product, currency: str | None) -> str:
    if not product.spread:
        return ""
    return f"{spread(product, currency)} ({product.spread_percent:.0f}%)"


def spread(product: Product, currency: str | None) -> str:
    best, dearest = product.contenders[0], product.contenders[-1]
    is_estimate = best.estimated_shipping != dearest.estimated_shipping
    return ESTIMATE * is_estimate + money(product.spread or Decimal(0), currency)


def site_status(outcome: SiteOutcome) -> str:
    return "cut off" if outcome.cut_off and outcome.is_complete else outcome.status


def unread_status(outcome: SiteOutcome) -> str:
    """Say why a shop may sell a line unseen. One that was read well had only a near match."""
    return site_status(outcome) if outcome.may_lack_offers else "not asked in full"


def site_tone(outcome: SiteOutcome) -> Tone:
    if outcome.may_lack_offers:
        return "warn" if outcome.offers or outcome.is_complete else "bad"
    return "good" if outcome.status == Status.OK else "plain"


def sites_with_problems(comparison: Comparison) -> list[SiteOutcome]:
    return [outcome for outcome in comparison.sites if outcome.may_lack_offers]


def details(offer: Offer) -> list[tuple[str, str]]:
    """List a description's own fields, which are all that a row without a price can show."""
    return [] if offer.price else [(name, str(text)) for name, text in offer.extra.items() if text]


def footnotes(comparison: Comparison) -> Iterator[str]:
    priced = [ranked for ranked in comparison.offers if ranked.offer.price]
    currency = comparison.currency
    estimate = next(filter(None, (ranked.estimated_shipping for ranked in priced)), None)
    if priced and currency:
        yield f"Totals are in {currency}, with shipping{'' if estimate else ' where it is known'}."
    elif priced:
        yield "No shop states a currency, so amounts are compared as they stand."
    if estimate:
        usual = f"the usual paid shipping here, {money(estimate, currency)}"
        yield f"{ESTIMATE} marks an estimate: unknown shipping counts as {usual}."
    if comparison.price_list is None and any(ranked.unit for ranked in priced):
        yield "Unit prices leave out shipping."
    yield from _age_notes(priced, comparison.made_at)
    if any(ranked.standing is Standing.SUSPICIOUS for ranked in priced):
        yield "A suspicious price is never the best, and sets no saving or gap. Check its page."
    yield from rate_notes(comparison)
    unrated = {ranked.offer.currency for ranked in priced if ranked.standing is Standing.NO_RATE}
    if codes := ", ".join(sorted(filter(None, unrated))):
        yield f"No rate converts {codes} to {currency}, so those offers aren't ranked. Set RATES."
    if None in unrated:
        yield "Offers in an unknown currency aren't ranked. Give their descriptions a CURRENCY."


def is_of_saved_offers(comparison: Comparison) -> bool:
    return any(outcome.status == Status.UNKNOWN for outcome in comparison.sites)


def _explain_lower_price(
    ranked: RankedOffer, best: RankedOffer, currency: str | None
) -> tuple[str, str] | None:
    """Return the reason and its clause, if the offer shows a lower figure than the best one."""
    offer = ranked.offer
    if not (offer.price and ranked.price and ranked.total and best.price and best.total):
        return None
    if ranked.total < best.total:
        reason = _WHY_NOT_BEST.get(ranked.standing) or f"is {_condition(offer)}"
        return reason, f"{cost(ranked, currency)} at {ranked.shop} {reason}"
    # In the comparison's currency, a foreign best offer shows only its total.
    shown = best.total if offer.currency == currency != best.offer.currency else best.price
    if ranked.price >= shown:
        return None
    shipping = "estimated shipping" if ranked.estimated_shipping else "shipping"
    price, total = money(offer.price, offer.currency), cost(ranked, currency)
    if offer.currency != currency:
        price = f"{money(ranked.price, currency)} ({price})"
    return "shipping", f"{price} at {ranked.shop} comes to {total} with {shipping}"


def _condition(offer: Offer) -> str:
    return (offer.condition or "").lower().removesuffix("condition")


def _age_notes(priced: list[RankedOffer], now: datetime) -> Iterator[str]:
    seen = [ranked.offer.seen_at for ranked in priced if ranked.offer.seen_at and not ranked.is_old]
    if seen and now - min(seen) > MAX_AGE:
        days = " to ".join(dict.fromkeys((day(min(seen)), day(max(seen)))))
        yield f"The prices that are compared were seen {'from' if ' to ' in days else 'on'} {days}."
    if any(ranked.is_old for ranked in priced):
        yield "A price more than a week older than the newest is never the best."


def rate_notes(comparison: Comparison) -> Iterator[str]:
    for when in dict.fromkeys(rate.day for rate in comparison.rates.values()):
        rates = comparison.rates.items()
        figures = ", ".join(f"{rate.per_euro:f} {code}" for code, rate in rates if rate.day == when)
        yield f"{f'ECB rates of {day(when)}' if when else 'Your RATES'}: 1 EUR = {figures}."


def _sale(ranked: RankedOffer, regular: str) -> Badge:
    if ranked.unseen_regular_price and ranked.trend:
        return Badge(f"“was {regular}” never seen since {day(ranked.trend.first_seen)}", "warn")
    return Badge(f"was {regular}", "plain")


@cache
def _style(currency: str | None) -> tuple[str, int]:
    if not currency:
        return "", 2
    symbol = get_currency_symbol(currency, "en")
    return f"{symbol} " if symbol[-1].isalpha() else symbol, get_currency_precision(currency)
