"""From a watch and the offers found for it to notifications."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from hashlib import blake2b

from sitespiders.comparison.ranking import ComparisonOptions, find_commonest_currency, is_used
from sitespiders.comparison.report.wording import count, money
from sitespiders.extraction.query_fit import Fit, QueryJudge, clean_query
from sitespiders.history.alerts import outbox
from sitespiders.history.alerts.conditions import (
    AlertState,
    AllTimeLow,
    BackInStock,
    Change,
    Condition,
    Drop,
    Under,
)
from sitespiders.history.alerts.messages import NAME_LENGTH, write_alert
from sitespiders.history.alerts.variants import is_variant
from sitespiders.history.alerts.watch_list import Watch
from sitespiders.history.identity import is_same_product
from sitespiders.history.lookup import load_known_offers
from sitespiders.history.price_history import Span, get_price_state
from sitespiders.history.recording import RecordingResult
from sitespiders.history.store import load_spans_by_identity
from sitespiders.items import SOLD_OUT, Offer

# The target of a watch that names none: its alerts are only printed.
STANDARD_OUTPUT = ""
# A change that history saw this lately is still news to a new watch or target.
RECENT = timedelta(days=1)
MAX_VARIANTS_LISTED = 40
_NEVER = datetime.min.replace(tzinfo=UTC)


class NotOffered(Exception):
    """What was read lacks the thing that the watch is for."""


class NoSuchVariant(NotOffered):
    """None of the offers is the watched variant."""


class OtherGoods(NotOffered):
    """A watched address shows another product than it did."""


class Watcher:
    """One watch, and its memory in the store at `url`."""

    def __init__(self, watch: Watch, url: str, options: ComparisonOptions) -> None:
        """`options` has the exchange rates, and the currency of a bare amount."""
        self.watch = watch
        self.url = url
        self.options = options
        self.targets = list(dict.fromkeys(watch.notify)) or [STANDARD_OUTPUT]
        self._query_judge: QueryJudge | None = None

    def observe(self, found: Sequence[Offer], recorded: RecordingResult) -> list[str]:
        """Store the alerts that a recorded crawl calls for. Returns notes on what was left out.

        Raises NotOffered if the watched variant, or a watched address's product, is not there.
        """
        if self.watch.query and not self.watch.all_results:
            self._query_judge = QueryJudge(clean_query(self.watch.query), found)
        self._check_variant(found)
        if self.watch.url:
            keys = [key for target in self.targets for key in self.list_subscriptions(target)]
            self._check_goods(keys, recorded)
        judged = self._list_judged(recorded)
        currency = self._limit_currency([offer for _, offer in judged])
        spans = dict(load_spans_by_identity(self.url, [key for key, _ in judged]))
        for rule, condition in self._conditions(currency).items():
            for target in self.targets:
                with outbox.open_memory(self.url, self._subscription(rule, target)) as memory:
                    for key, offer in judged:
                        _judge(condition, memory, key, offer, spans.get(key, []))
        return list(self._notes(found, recorded, currency))

    def list_subscriptions(self, target: str) -> list[str]:
        return [self._subscription(rule, target) for rule in self.list_rules()]

    def list_rules(self) -> list[str]:
        return list(self._conditions(None))

    def _list_judged(self, recorded: RecordingResult) -> list[tuple[str, Offer]]:
        latest = dict(sorted(recorded.sound, key=lambda pair: pair[1].seen_at or _NEVER))
        return [(key, offer) for key, offer in latest.items() if self._is_wanted(offer)]

    def _check_variant(self, found: Sequence[Offer]) -> None:
        variant, offers = self.watch.variant, list(filter(self._fits_query, found))
        if not variant or not offers or any(is_variant(offer, variant) for offer in offers):
            return
        labels = list(dict.fromkeys(filter(None, (offer.variant for offer in offers))))
        if not labels and len(offers) > 1:
            labels = list(
                dict.fromkeys(filter(None, (offer.sku or offer.name for offer in offers)))
            )
        listed = ", ".join(f'"{label[:NAME_LENGTH]}"' for label in labels[:MAX_VARIANTS_LISTED])
        if left_out := labels[MAX_VARIANTS_LISTED:]:
            listed += f" and {len(left_out):,} more"
        source = "the results have" if self.watch.query else "the page has"
        raise NoSuchVariant(f'no such variant as "{variant}": {source} {listed or "no variants"}')

    def _check_goods(self, keys: Sequence[str], recorded: RecordingResult) -> None:
        """Compare what a page shows with the offers that these subscriptions remember."""
        shown = [*recorded.sound, *recorded.held]
        watched = outbox.list_identities(self.url, keys)
        if not shown or not set(watched).isdisjoint(key for key, _ in shown):
            return
        known = load_known_offers(self.url, watched)
        if known and not any(is_same_product(offer, old) for _, offer in shown for old in known):
            old, new = (
                (offer.name or offer.url)[:NAME_LENGTH] for offer in (known[0], shown[0][1])
            )
            raise OtherGoods(f'"{old}" is gone: the address now shows other goods, "{new}"')

    def _is_wanted(self, offer: Offer) -> bool:
        watch = self.watch
        fits = self._fits_query(offer) and (not watch.variant or is_variant(offer, watch.variant))
        return fits and (watch.used or not is_used(offer))

    def _fits_query(self, offer: Offer) -> bool:
        """Tell whether an offer is what the watch's query asks for.

        This is stricter than a report, which shows the nearest results when none has all the words.
        """
        return self._query_judge is None or self._query_judge.grade(offer) is Fit.MATCH

    def _conditions(self, currency: str | None) -> dict[str, Condition]:
        """Build the watch's conditions.

        Their keys are spelt as in the stored keys, and so must never change.
        """
        watch = self.watch
        conditions: dict[str, Condition] = {}
        if watch.under:
            conditions[self._under_rule] = Under(watch.under.amount, currency, self.options.rates)
        if watch.drop:
            conditions[f"drop {watch.drop.normalize():f}"] = Drop(watch.drop)
        if watch.back_in_stock:
            conditions["back in stock"] = BackInStock()
        if watch.change is not None:
            conditions[f"change {watch.change.normalize():f}"] = Change(watch.change)
        if watch.all_time_low:
            conditions["all-time low"] = AllTimeLow()
        return conditions

    @property
    def _under_rule(self) -> str:
        limit = self.watch.under
        return f"under {limit.amount.normalize():f} {limit.currency or ''}" if limit else ""

    def _subscription(self, rule: str, target: str) -> str:
        """Return the stored key for one condition and target.

        It is a digest, so that the target's token is not stored.
        """
        variant = [self.watch.variant.casefold()] if self.watch.variant else []
        parts = "\0".join((self.watch.subject, rule, target, *variant))
        return blake2b(parts.encode(errors="replace"), digest_size=16).hexdigest()

    def _limit_currency(self, offers: Sequence[Offer]) -> str | None:
        """Return the currency of `under`.

        A bare amount keeps the currency it first had, whichever shops answer later.
        """
        if not self.watch.under:
            return None
        if self.watch.under.currency:
            return self.watch.under.currency
        commonest = find_commonest_currency(offers, self.options.rates)
        keys = [self._subscription(self._under_rule, target) for target in self.targets]
        return outbox.keep_currency(
            self.url, keys, commonest and (self.options.currency or commonest)
        )

    def _notes(
        self, found: Sequence[Offer], recorded: RecordingResult, currency: str | None
    ) -> Iterator[str]:
        watch = self.watch
        offers = list(filter(self._is_wanted, found))
        yield f"watching {len(offers):,} of {count(len(found), 'offer')}"
        if found and not offers:
            yield "the rest are used, accessories or other products; see `used` and `all_results`"
        for doubt, number in Counter(offer.doubt for offer in offers if offer.doubt).items():
            yield f"{number:,} left for the next run: {doubt}"
        for offer in filter(self._is_wanted, (offer for _, offer in recorded.held)):
            price = money(offer.price or Decimal(0), offer.currency)
            yield f"{price} at {offer.shop or offer.site} waits for a later run to confirm it"
        if offers and watch.judges_prices and not any(offer.price for offer in offers):
            yield "none shows a price"
        if offers and watch.back_in_stock and not any(offer.availability for offer in offers):
            yield "none says whether it is in stock"
        if watch.under:
            shown = money(watch.under.amount, currency)
            for other, number in Counter(offer.currency for offer in offers if offer.price).items():
                if self.options.rates.convert(Decimal(1), other, currency) is None:
                    name = other or "an unknown currency"
                    yield f"{number:,} in {name} can't be compared with {shown}"


def find_earlier_low(spans: Sequence[Span], offer: Offer) -> Decimal | None:
    """Return the lowest at which an offer could be had before it came to its present price."""
    prices = [
        (terms.price, terms.currency)
        for _, _, terms in spans
        if terms.price and terms.availability not in SOLD_OUT
    ]
    while prices and prices[-1] == (offer.price, offer.currency):
        prices.pop()
    return min((price for price, currency in prices if currency == offer.currency), default=None)


def _judge(
    condition: Condition, memory: outbox.Memory, key: str, offer: Offer, spans: Sequence[Span]
) -> None:
    at = offer.seen_at or datetime.now(UTC)
    if memory.is_newer(key, at):
        return
    state = memory.get(key) or _start_from_history(condition, spans)
    if isinstance(condition, AllTimeLow):
        condition = AllTimeLow(find_earlier_low(spans, offer))
    state, news = condition.judge(state, get_price_state(offer))
    # Even with nothing to remember, the row says which goods a watched page showed.
    memory.put(key, at, state or AlertState(False), news and write_alert(offer, news))


def _start_from_history(condition: Condition, spans: Sequence[Span]) -> AlertState | None:
    """Return the state before an offer's latest change, if that was recent.

    Only a state that is still armed: nobody was told what the earlier terms would have said.
    """
    if len(spans) < 2 or spans[-1].first_seen < datetime.now(UTC) - RECENT:
        return None
    state, _ = condition.judge(None, spans[-2].terms)
    return state if state and state.armed else None
