"""From a watch and the offers found for it to notifications."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import partial
from hashlib import blake2b

from sitespiders.comparison.ranking import is_used
from sitespiders.comparison.report.wording import count, day, money
from sitespiders.extraction.query_fit import fits_query, is_accessory
from sitespiders.formats.feed_values import make_printable
from sitespiders.history.alerts import notifications, outbox
from sitespiders.history.alerts.watch_list import BackInStock, Condition, Drop, Under, Watch
from sitespiders.history.price_history import PriceState
from sitespiders.history.store import load_spans_by_identity
from sitespiders.items import Offer, offer_key

# The target of a watch that names none: its alerts are only printed.
STANDARD_OUTPUT = ""
# A change that history saw this lately is still news to a new watch or target.
RECENT = timedelta(days=1)
_NAME_LENGTH = 200


class Watcher:
    """One watch, and its memory in the store at `url`."""

    def __init__(self, watch: Watch, url: str, default_currency: str | None = None) -> None:
        self.watch = watch
        self.url = url
        self.default_currency = default_currency
        self.targets = list(dict.fromkeys(watch.notify)) or [STANDARD_OUTPUT]

    def observe(self, found: Sequence[Offer]) -> list[str]:
        """Store the alerts that these offers call for. Returns notes on what was left out."""
        offers = self._wanted(found)
        currency = self._limit_currency(offers)
        earlier = self._earlier_terms(offers)
        for rule, condition in self._conditions(currency).items():
            for target in self.targets:
                subscription = self._subscription(rule, target)
                outbox.observe(self.url, subscription, condition, offers, earlier, _alert_text)
        return list(self._notes(found, offers, currency))

    def deliver(self, target: str) -> Iterator[str]:
        """Send the target all that it is owed, and yield each alert once it is sent."""
        subscriptions = [self._subscription(rule, target) for rule in self._conditions(None)]
        how_many = partial(notifications.how_many_fit, target) if target else len
        title = f"Price alert: {to_single_line(self.watch.subject)}"
        while True:
            with outbox.claimed(self.url, subscriptions, how_many) as alerts:
                texts = [alert.text for alert in alerts]
                if texts and target:
                    notifications.send(target, title, texts)
            if not texts:
                return
            yield from texts

    def _wanted(self, found: Sequence[Offer]) -> list[Offer]:
        watch = self.watch
        offers = list({offer_key(offer): offer for offer in found}.values())
        if watch.query and not watch.all_results:
            offers = [offer for offer in offers if _is_the_thing(offer, watch.query)]
        return [offer for offer in offers if watch.used or not is_used(offer)]

    def _conditions(self, currency: str | None) -> dict[str, Condition]:
        """By a spelling that is part of the stored key, and so must never change."""
        watch = self.watch
        conditions: dict[str, Condition] = {}
        if watch.under:
            conditions[self._under_rule] = Under(watch.under.amount, currency)
        if watch.drop:
            conditions[f"drop {watch.drop.normalize():f}"] = Drop(watch.drop)
        if watch.back_in_stock:
            conditions["back in stock"] = BackInStock()
        return conditions

    @property
    def _under_rule(self) -> str:
        limit = self.watch.under
        return f"under {limit.amount.normalize():f} {limit.currency or ''}" if limit else ""

    def _subscription(self, rule: str, target: str) -> str:
        """A digest, so that the target's token is not stored."""
        parts = "\0".join((self.watch.subject, rule, target))
        return blake2b(parts.encode(errors="replace"), digest_size=16).hexdigest()

    def _limit_currency(self, offers: Sequence[Offer]) -> str | None:
        """A bare amount keeps the currency it first had, whichever shops answer later."""
        if not self.watch.under:
            return None
        if self.watch.under.currency:
            return self.watch.under.currency
        subscriptions = [self._subscription(self._under_rule, target) for target in self.targets]
        if kept := outbox.currencies(self.url, subscriptions):
            return kept[0]
        seen = Counter(offer.currency for offer in offers if offer.price and offer.currency)
        if seen and self.default_currency:
            return self.default_currency.upper()
        return max(sorted(seen), key=seen.__getitem__, default=None)

    def _earlier_terms(self, offers: Sequence[Offer]) -> dict[str, PriceState]:
        """Each offer's terms before its latest change, if that was recent."""
        cutoff = datetime.now(UTC) - RECENT
        return {
            key: spans[-2].terms
            for key, spans in load_spans_by_identity(
                self.url, [offer_key(offer) for offer in offers]
            )
            if len(spans) > 1 and spans[-1].first_seen >= cutoff
        }

    def _notes(
        self, found: Sequence[Offer], offers: Sequence[Offer], currency: str | None
    ) -> Iterator[str]:
        watch = self.watch
        yield f"watching {len(offers):,} of {count(len(found), 'offer')}"
        if found and not offers:
            yield "the rest are used, accessories or other products; see `used` and `all_results`"
        if offers and (watch.under or watch.drop) and not any(offer.price for offer in offers):
            yield "none shows a price"
        if offers and watch.back_in_stock and not any(offer.availability for offer in offers):
            yield "none says whether it is in stock"
        if watch.under:
            yield from _currency_notes(offers, watch.under.amount, currency)


def _currency_notes(offers: Sequence[Offer], limit: Decimal, currency: str | None) -> Iterator[str]:
    shown = money(limit, currency)
    for other, number in Counter(offer.currency for offer in offers if offer.price).items():
        if other != currency:
            yield f"{number:,} in {other or 'an unknown currency'} can't be compared with {shown}"


def _is_the_thing(offer: Offer, query: str) -> bool:
    """Stricter than a report, which shows the nearest results when none has all the words."""
    return fits_query(offer, query) and not is_accessory(offer.name or "", query)


def _alert_text(offer: Offer, news: str) -> str:
    """With its time, because a retried alert may be sent much later."""
    price = money(offer.price, offer.currency) if offer.price else "no price shown"
    shipping = f" + {money(offer.shipping, offer.currency)} shipping" if offer.shipping else ""
    used = f" ({offer.condition})" if is_used(offer) else ""
    doubt = " (read by automatic repair; check the price)" if offer.repaired else ""
    seen = (offer.seen_at or datetime.now(UTC)).astimezone(UTC)
    lines = (
        f"{(offer.full_name or offer.site)[:_NAME_LENGTH]}{used}: {news}{doubt}",
        f"{price}{shipping} at {offer.shop or offer.site}, seen {day(seen)} {seen:%H:%M} UTC",
        offer.affiliate_url or offer.url,
    )
    return "\n".join(map(to_single_line, lines))


def to_single_line(text: str) -> str:
    return " ".join(make_printable(text).split())
