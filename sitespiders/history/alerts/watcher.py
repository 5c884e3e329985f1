"""From a watch and the offers found for it to notifications."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import partial
from hashlib import blake2b

from sitespiders.comparison.ranking import ComparisonOptions, is_used
from sitespiders.comparison.report.wording import count, day, money
from sitespiders.extraction.query_fit import Fit, QueryJudge, clean_query
from sitespiders.formats.feed_values import make_printable
from sitespiders.history.alerts import notifications, outbox
from sitespiders.history.alerts.watch_list import BackInStock, Condition, Drop, Under, Watch
from sitespiders.history.identity import is_same_product
from sitespiders.history.lookup import load_known_offers
from sitespiders.history.price_history import PriceState
from sitespiders.history.recording import Recorded
from sitespiders.history.store import load_spans_by_identity
from sitespiders.items import Offer

# The target of a watch that names none: its alerts are only printed.
STANDARD_OUTPUT = ""
# A change that history saw this lately is still news to a new watch or target.
RECENT = timedelta(days=1)
NAME_LENGTH = 200
_NEVER = datetime.min.replace(tzinfo=UTC)


class OtherGoods(Exception):
    """A watched address shows another product than it did."""


class Watcher:
    """One watch, and its memory in the store at `url`."""

    def __init__(self, watch: Watch, url: str, options: ComparisonOptions) -> None:
        """`options` has the exchange rates, and the currency of a bare amount."""
        self.watch = watch
        self.url = url
        self.options = options
        self.targets = list(dict.fromkeys(watch.notify)) or [STANDARD_OUTPUT]

    def observe(self, found: Sequence[Offer], recorded: Recorded) -> list[str]:
        """Store the alerts that a recorded crawl calls for. Returns notes on what was left out.

        Raises OtherGoods if a watched address no longer shows its product.
        """
        if self.watch.url:
            self._check_goods([*recorded.sound, *recorded.held])
        latest = dict(sorted(recorded.sound, key=lambda pair: pair[1].seen_at or _NEVER))
        is_wanted = partial(self._is_wanted, QueryJudge(clean_query(self.watch.query or ""), found))
        judged = [(key, offer) for key, offer in latest.items() if is_wanted(offer)]
        currency = self._limit_currency([offer for _, offer in judged])
        earlier = self._earlier_terms([key for key, _ in judged])
        for rule, condition in self._conditions(currency).items():
            for target in self.targets:
                subscription = self._subscription(rule, target)
                outbox.observe(self.url, subscription, condition, judged, earlier, _alert_text)
        return list(self._notes(found, recorded, currency, is_wanted))

    def deliver(self, target: str) -> Iterator[str]:
        """Send the target all that it is owed, and yield each alert once it is sent."""
        subscriptions = [self._subscription(rule, target) for rule in self.list_rules()]
        how_many = partial(notifications.how_many_fit, target) if target else len
        title = f"Price alert: {to_single_line(self.watch.label)}"
        while True:
            with outbox.claimed(self.url, subscriptions, how_many) as alerts:
                texts = [alert.text for alert in alerts]
                if texts and target:
                    notifications.send(target, title, texts)
            if not texts:
                return
            yield from texts

    def list_rules(self) -> list[str]:
        return list(self._conditions(None))

    def _check_goods(self, shown: Sequence[tuple[str, Offer]]) -> None:
        rules = self._conditions(None)
        keys = [self._subscription(rule, target) for rule in rules for target in self.targets]
        watched = outbox.list_identities(self.url, keys)
        if not shown or not set(watched).isdisjoint(key for key, _ in shown):
            return
        known = load_known_offers(self.url, watched)
        if known and not any(is_same_product(offer, old) for _, offer in shown for old in known):
            old, new = (
                (offer.name or offer.url)[:NAME_LENGTH] for offer in (known[0], shown[0][1])
            )
            raise OtherGoods(f'"{old}" is gone: the address now shows other goods, "{new}"')

    def _is_wanted(self, judge: QueryJudge, offer: Offer) -> bool:
        """Stricter than a report, which shows the nearest results when none has all the words."""
        watch = self.watch
        fits = not watch.query or watch.all_results or judge.grade(offer) is Fit.MATCH
        return fits and (watch.used or not is_used(offer))

    def _conditions(self, currency: str | None) -> dict[str, Condition]:
        """By a spelling that is part of the stored key, and so must never change."""
        watch = self.watch
        conditions: dict[str, Condition] = {}
        if watch.under:
            conditions[self._under_rule] = Under(watch.under.amount, currency, self.options.rates)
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
        seen = Counter(offer.currency for offer in offers if offer.price and offer.currency)
        commonest = max(sorted(seen), key=seen.__getitem__, default=None)
        keys = [self._subscription(self._under_rule, target) for target in self.targets]
        return outbox.keep_currency(
            self.url, keys, commonest and (self.options.currency or commonest)
        )

    def _earlier_terms(self, identities: Sequence[str]) -> dict[str, PriceState]:
        """Each offer's terms before its latest change, if that was recent."""
        cutoff = datetime.now(UTC) - RECENT
        return {
            key: spans[-2].terms
            for key, spans in load_spans_by_identity(self.url, identities)
            if len(spans) > 1 and spans[-1].first_seen >= cutoff
        }

    def _notes(
        self,
        found: Sequence[Offer],
        recorded: Recorded,
        currency: str | None,
        is_wanted: Callable[[Offer], bool],
    ) -> Iterator[str]:
        watch = self.watch
        offers = list(filter(is_wanted, found))
        yield f"watching {len(offers):,} of {count(len(found), 'offer')}"
        if found and not offers:
            yield "the rest are used, accessories or other products; see `used` and `all_results`"
        for doubt, number in Counter(offer.doubt for offer in offers if offer.doubt).items():
            yield f"{number:,} left for the next run: {doubt}"
        for offer in filter(is_wanted, (offer for _, offer in recorded.held)):
            price = money(offer.price or Decimal(0), offer.currency)
            yield f"{price} at {offer.shop or offer.site} waits for a later run to confirm it"
        if offers and (watch.under or watch.drop) and not any(offer.price for offer in offers):
            yield "none shows a price"
        if offers and watch.back_in_stock and not any(offer.availability for offer in offers):
            yield "none says whether it is in stock"
        if watch.under:
            shown = money(watch.under.amount, currency)
            for other, number in Counter(offer.currency for offer in offers if offer.price).items():
                if self.options.rates.convert(Decimal(1), other, currency) is None:
                    name = other or "an unknown currency"
                    yield f"{number:,} in {name} can't be compared with {shown}"


def _alert_text(offer: Offer, news: str) -> str:
    """With its time, because a retried alert may be sent much later."""
    price = money(offer.price, offer.currency) if offer.price else "no price shown"
    shipping = f" + {money(offer.shipping, offer.currency)} shipping" if offer.shipping else ""
    used = f" ({offer.condition})" if is_used(offer) else ""
    doubt = " (read by automatic repair; check the price)" if offer.repaired else ""
    seen = (offer.seen_at or datetime.now(UTC)).astimezone(UTC)
    lines = (
        f"{(offer.full_name or offer.site)[:NAME_LENGTH]}{used}: {news}{doubt}",
        f"{price}{shipping} at {offer.shop or offer.site}, seen {day(seen)} {seen:%H:%M} UTC",
        offer.affiliate_url or offer.url,
    )
    return "\n".join(map(to_single_line, lines))


def to_single_line(text: str) -> str:
    return " ".join(make_printable(text).split())
