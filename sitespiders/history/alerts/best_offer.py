"""The watch with `urls`, whose conditions judge one product's best offer at several addresses.

Each address's last sound reading is remembered, so that a shop which can't be read changes
nothing. And a run first judges those earlier readings without an alert, at today's rates and with
any address that is new, so that only what a shop has changed is news.
"""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from sitespiders.comparison.ranking import ComparisonOptions, find_commonest_currency
from sitespiders.history.alerts import outbox
from sitespiders.history.alerts.conditions import (
    AlertState,
    AllTimeLow,
    BackInStock,
    Condition,
    ConditionResult,
    Under,
)
from sitespiders.history.alerts.messages import write_alert
from sitespiders.history.alerts.watch_list import Watch
from sitespiders.history.alerts.watcher import Watcher, find_earlier_low
from sitespiders.history.price_history import PriceState
from sitespiders.history.recording import RecordingResult
from sitespiders.history.store import load_spans_by_identity
from sitespiders.items import SOLD_OUT, Offer

# How long an address that can't be read keeps its last reading.
MAX_TIME_UNREAD = timedelta(days=7)
# The product's key in a subscription's memory.
_PRODUCT = "product"
_NO_PRICE = Decimal("Infinity")


class BestOfferWatcher(Watcher):
    """Takes each page in `add_page`, and then judges them together in `observe_pages`."""

    def __init__(self, watch: Watch, url: str, options: ComparisonOptions) -> None:
        super().__init__(watch, url, options)
        self._found: list[Offer] = []
        self._recorded = RecordingResult()
        # By each address's key, its wanted offers, if all of them are sound.
        self._pages: dict[str, list[Offer]] = {}
        # The currency in which the addresses are ranked.
        self._currency: str | None = None

    def add_page(self, address: str, found: Sequence[Offer], recorded: RecordingResult) -> None:
        """Take what an address shows. Raises NotOffered if that is not the watched thing."""
        key = self._page_key(address)
        self._check_variant(found)
        self._check_goods([key], recorded)
        judged = self._list_judged(recorded)
        with outbox.open_memory(self.url, key) as goods:
            for identity, offer in judged:
                goods.put(identity, _get_time(offer), AlertState(False))
        self._found += found
        self._recorded.sound += judged
        self._recorded.held += recorded.held
        unsound = [
            *(offer for offer in found if offer.doubt),
            *(offer for _, offer in recorded.held),
        ]
        if not any(map(self._is_wanted, unsound)):
            self._pages[key] = [offer for _, offer in judged]

    def observe_pages(self) -> list[str]:
        """Store the alerts that the pages call for. Returns notes on what was left out."""
        offers = [offer for _, offer in self._recorded.sound]
        keys = [self._subscription("currency", "")]
        commonest = find_commonest_currency(offers, self.options.rates)
        self._currency = outbox.keep_currency(self.url, keys, commonest)
        limit_currency = self._limit_currency(offers)
        unit_notes = self._drop_unlike_units()
        for rule, condition in self._conditions(limit_currency).items():
            is_stock = isinstance(condition, BackInStock)
            best = {key: self._pick(page, is_stock) for key, page in self._pages.items()}
            shown = {key: offer for key, offer in best.items() if offer}
            if not shown:
                continue
            lowest = self._find_earlier_low() if isinstance(condition, AllTimeLow) else None
            for target in self.targets:
                with outbox.open_memory(self.url, self._subscription(rule, target)) as memory:
                    self._judge(condition, memory, shown, lowest)
        notes = [*self._notes(self._found, self._recorded, limit_currency), *unit_notes]
        for offer in offers:
            if offer.price and self._convert(offer.price, offer.currency) == _NO_PRICE:
                name = offer.currency or "an unknown currency"
                notes.append(f"{offer.shop or offer.site} is left out: no rate for {name}")
        return list(dict.fromkeys(notes))

    def _drop_unlike_units(self) -> list[str]:
        """Leave out prices by the kilo or litre, unless every address shows one by that unit."""
        offers = [offer for page in self._pages.values() for offer in page]
        is_all_read = len(self._pages) == len(set(map(self._page_key, self.watch.urls)))
        if is_all_read and len({offer.price_per for offer in offers}) == 1:
            return []
        for key, page in self._pages.items():
            self._pages[key] = [offer for offer in page if not offer.price_per]
        return [
            f"{offer.shop or offer.site} is left out: only some prices are per {offer.price_per}"
            for offer in offers
            if offer.price_per
        ]

    def _subscription(self, rule: str, target: str) -> str:
        # With used offers the best is another, and one address is not the `url` watch on it.
        return super()._subscription(f"best {'used ' * self.watch.used}{rule}", target)

    def _page_key(self, address: str) -> str:
        return self._subscription(f"page {address}", "")

    def _convert(self, price: Decimal | None, currency: str | None) -> Decimal:
        return (price and self.options.rates.convert(price, currency, self._currency)) or _NO_PRICE

    def _pick(self, page: list[Offer], is_stock: bool) -> Offer | None:
        """Return a page's best offer, or None if it doesn't say what the condition needs."""
        if is_stock:
            telling = [offer for offer in page if offer.availability]
        else:
            on_sale = [offer for offer in page if offer.availability not in SOLD_OUT]
            priced = [
                offer for offer in on_sale if self._convert(offer.price, offer.currency) < _NO_PRICE
            ]
            telling = priced if on_sale else page
        return min(telling, key=lambda x: self._rank(_to_reading(x, is_stock)), default=None)

    def _rank(self, reading: AlertState) -> tuple[bool, Decimal]:
        return reading.armed, self._convert(reading.price, reading.currency)

    def _find_earlier_low(self) -> PriceState | None:
        """Return the lowest earlier price that the history has for any of the offers."""
        offers = dict(self._recorded.sound)
        lows = [
            PriceState(price, offers[key].currency, None, None)
            for key, spans in load_spans_by_identity(self.url, list(offers))
            if (price := find_earlier_low(spans, offers[key]))
        ]
        return min(lows, key=lambda low: self._convert(low.price, low.currency), default=None)

    def _judge(
        self,
        condition: Condition,
        memory: outbox.Memory,
        shown: Mapping[str, Offer],
        lowest: PriceState | None,
    ) -> None:
        is_stock, at = isinstance(condition, BackInStock), max(map(_get_time, shown.values()))
        known = self._recall(memory, shown, at)
        fresh = {
            key: _to_reading(offer, is_stock)
            for key, offer in shown.items()
            if not memory.is_newer(key, _get_time(offer))
        }
        now = known | fresh
        best = min(now, key=lambda key: (*self._rank(now[key]), key not in fresh))
        if best not in fresh:
            return  # Only that shop can say what the best offer is now.
        state = memory.get(_PRODUCT)
        earlier = fresh | known
        if isinstance(condition, Under):
            # A price under the limit is news even at first sight, unless it has been told.
            earlier = known if state and not state.armed else {}
        if earlier:
            state, _ = self._apply(condition, state, min(earlier.values(), key=self._rank), None)
        state, news = self._apply(condition, state, now[best], lowest)
        memory.put(
            _PRODUCT, at, state or AlertState(False), news and write_alert(shown[best], news)
        )
        for key, reading in fresh.items():
            memory.put(key, _get_time(shown[key]), reading)

    def _recall(
        self, memory: outbox.Memory, shown: Mapping[str, Offer], at: datetime
    ) -> dict[str, AlertState]:
        """Return each address's last reading, but forget one that has long been unreadable."""
        keys = list(map(self._page_key, self.watch.urls))
        for key in keys:
            missed = f"missed {key}"
            if key in shown:
                memory.forget(missed)
            elif missed not in memory.entries:
                memory.put(missed, at, AlertState(False))
            elif at - memory.entries[missed].seen_at > MAX_TIME_UNREAD:
                memory.forget(key)
        return {key: reading for key in keys if (reading := memory.get(key))}

    def _apply(
        self,
        condition: Condition,
        state: AlertState | None,
        reading: AlertState,
        lowest: PriceState | None,
    ) -> ConditionResult:
        """Judge a reading in its own currency, to which the remembered prices are converted."""
        convert, currency = self.options.rates.convert, reading.currency
        if lowest and lowest.price:
            condition = AllTimeLow(convert(lowest.price, lowest.currency, currency))
        local = state
        if state and state.price and (price := convert(state.price, state.currency, currency)):
            local = AlertState(state.armed, price, currency)
        stock = "OutOfStock" if reading.armed else "InStock"
        judged, news = condition.judge(local, PriceState(reading.price, currency, None, stock))
        if news and local != state and not isinstance(condition, Under):
            news += " at today's rates"
        return state if judged == local else judged, news


def _to_reading(offer: Offer, is_stock: bool) -> AlertState:
    """Return what is remembered of an address. It is armed if the offer can't be had."""
    is_lacking = offer.availability != "InStock" if is_stock else offer.availability in SOLD_OUT
    if is_lacking or not offer.price:
        return AlertState(is_lacking)
    return AlertState(False, offer.price, offer.currency)


def _get_time(offer: Offer) -> datetime:
    return offer.seen_at or datetime.now(UTC)
