"""Read a page's offers: markup first, checked against and completed by what the page shows."""

from dataclasses import replace

from sitespiders.extraction.product.codes import labelled_codes
from sitespiders.extraction.product.completion import add_addresses, add_codes, page_name
from sitespiders.extraction.product.evidence import weigh
from sitespiders.extraction.product.heading import likeness
from sitespiders.extraction.product.main_product import main_products, merged, offers_of
from sitespiders.extraction.product.reconcile import best_price, carry_over, settle_price
from sitespiders.extraction.product.sources import ProductSources
from sitespiders.extraction.product.state import state_price
from sitespiders.extraction.product.stock import availability_of
from sitespiders.extraction.product.surroundings import Surroundings
from sitespiders.extraction.product.variants import selected_first
from sitespiders.extraction.product.verdict import (
    LISTING_SIGNS,
    is_priced_on_request,
    is_product,
    signs_of_a_product,
)
from sitespiders.items import Offer, tell_apart
from sitespiders.prices.currencies import currency_of_sign

# A price range over more offers than this may be a whole category's.
_LARGE_RANGE = 5
_LINES_OF_A_SHELL = 8
# How many elements after the product's name are read. This bounds the time that a page takes.
_REACH_TO_CHECK, _REACH_TO_SEARCH = 220, 700


class Reader:
    def __init__(self, sources: ProductSources) -> None:
        self.sources = sources
        by_syntax = [
            main_products(sources, found) for found in (sources.json_ld, sources.microdata)
        ]
        self.products = [product for products in by_syntax for product in products]
        self.marked = merged(*map(offers_of, by_syntax))
        stated = [*(offer for each in self.products for offer in each.offers), sources.opengraph]
        self.currency = (
            next((offer.currency for offer in stated if offer.currency), None)
            or sources.page.currency
        )
        is_marked = any(offer.price and (offer.sku or offer.gtin) for offer in self.marked)
        reach = _REACH_TO_CHECK if is_marked else _REACH_TO_SEARCH
        self.around = Surroundings(sources.page, sources.anchor, reach, self.currency)
        prices = {offer.price for offer in stated if offer.price}
        self.candidates = weigh(self.around, prices)
        self.codes = labelled_codes(self.around)

    def offers(self, default_currency: str | None) -> list[Offer]:
        """The page's offers; none if it isn't about one product."""
        tagged = replace(self.sources.opengraph, name=page_name(self.sources), url="", sku=None)
        if self._add_price_from_state(tagged) or self._has_product():
            offers = merged(self.marked, [tagged])
        else:
            return []
        for offer in offers:
            add_addresses(offer, self.sources, has_variants=len(offers) > 1)
            offer.currency = offer.currency or (self.currency if offer.price else None)
        best = best_price(self.candidates)
        offers = selected_first(
            offers, self.sources, self.codes.get("sku"), best.amount if best else None
        )
        self._check_against_page(offers)
        for offer in offers:
            if offer.price and not offer.currency:
                currencies = filter(None, (self.sources.announced_currency, default_currency))
                offer.currency = next((c for c in currencies if self._may_be_in(offer, c)), None)
        tell_apart(offers)
        return offers

    def is_vouched_for(self) -> bool:
        """Does markup price something that bears the page's own title?"""
        names = {offer.name for offer in self.marked if offer.price and offer.name}
        return any(likeness(name, title) > 0.7 for name in names for title in self.sources.titles)

    def signs(self) -> list[str]:
        stock = availability_of(self.around, None)
        return signs_of_a_product(self.sources, self.around, self.candidates, self.codes, stock)

    def _has_product(self) -> bool:
        if self._is_range_of_a_category():
            return False
        if any(offer.price or offer.availability or offer.sku for offer in self.marked):
            return any(each.name for each in self.products) or self._loose_offer_is_own()
        if self.marked and not self.around.cards:
            return True
        return is_product(self.signs())

    def _is_range_of_a_category(self) -> bool:
        size = max((each.range_size for each in self.products), default=0)
        if size < 2 or LISTING_SIGNS.isdisjoint(self.signs()):
            return False
        has_code = any(offer.sku or offer.gtin for offer in self.marked)
        return size > _LARGE_RANGE or not (has_code or best_price(self.candidates))

    def _add_price_from_state(self, offer: Offer) -> bool:
        """For a page that shows next to nothing until a browser runs its scripts."""
        is_priced = offer.price or self.candidates or any(each.price for each in self.marked)
        if is_priced or not offer.name or len(self.around.lines) > _LINES_OF_A_SHELL:
            return False
        offer.price = state_price(self.sources.page.get_elements("script"), offer.name)
        offer.source = "page" if offer.price else None
        return offer.price is not None

    def _may_be_in(self, offer: Offer, currency: str | None) -> bool:
        """False where the page's sign rules `currency` out, as "kr" does dollars."""
        signs = (each.tag.sign for each in self.candidates if each.amount == offer.price)
        return all(currency_of_sign(sign, currency, None) == currency for sign in signs if sign)

    def _loose_offer_is_own(self) -> bool:
        shown = [each for each in self.candidates if each.amount == self.marked[0].price]
        return not shown or any(each.is_own for each in shown)

    def _check_against_page(self, offers: list[Offer]) -> None:
        first, has_variants = offers[0], len(offers) > 1
        stated = first.price
        settle_price(first, self.candidates, has_variants=has_variants)
        if not has_variants:
            if not best_price(self.candidates) and is_priced_on_request(self.around):
                first.price = first.regular_price = first.source = None
            first.availability = availability_of(self.around, first.availability)
            number = next((each.number for each in self.products if each.number), None)
            add_codes(first, self.sources, self.around, self.codes, number)
            return
        if not any(offer.sku for offer in offers) and "sku" in self.codes:
            first.sku = self.codes["sku"]
        # Where markup tells one variant's stock from another's, it is no template's constant.
        if not first.availability or all(each.availability == "InStock" for each in offers):
            first.availability = availability_of(self.around, first.availability)
        for offer in offers:
            offer.brand = offer.brand or self.codes.get("brand")
            if offer is not first and stated:
                carry_over(first, stated, offer)
