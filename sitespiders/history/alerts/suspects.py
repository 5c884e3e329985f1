"""Prices that other offers of the same product make implausible."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from statistics import median

from sitespiders.comparison.exchange_rates import Rates
from sitespiders.comparison.ranking import is_used
from sitespiders.history.recording import is_plausible
from sitespiders.items import Offer

# Of two prices that are far apart, nothing says which is wrong.
MIN_OFFERS = 3


class SuspectPrices:
    """Judges one search's offers by each other, for those that have no history to go by."""

    def __init__(self, offers: Sequence[Offer], rates: Rates) -> None:
        self._offers = [offer for offer in offers if offer.price and not is_used(offer)]
        self._rates = rates

    def includes(self, offer: Offer) -> bool:
        return id(offer) in self._found

    @cached_property
    def _found(self) -> set[int]:
        if len(self._offers) < MIN_OFFERS:
            return set()
        from sitespiders.comparison.matching import group_offers  # slow to import

        found = set()
        for group in group_offers(self._offers):
            currency = group.offers[0].currency
            prices = {
                id(offer): price
                for offer in group.offers
                if (
                    price := self._rates.convert(
                        offer.price or Decimal(0), offer.currency, currency
                    )
                )
            }
            if len(prices) >= MIN_OFFERS:
                usual = median(prices.values())
                found |= {key for key, price in prices.items() if not is_plausible(price, usual)}
        return found
