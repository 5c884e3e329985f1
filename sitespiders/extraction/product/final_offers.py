"""Settles the offers of a product's page: their variants, prices, stock and codes."""

from dataclasses import dataclass, field, replace
from decimal import Decimal

from sitespiders.extraction.product.main_product import (
    add_urls,
)
from sitespiders.extraction.product.marked_products import MarkedProduct
from sitespiders.extraction.product.price_choice import (
    get_best_price,
    is_lowest_of_a_range,
    settle_price,
    settle_variant_prices,
)
from sitespiders.extraction.product.price_evidence import PriceCandidate
from sitespiders.extraction.product.product_codes import add_codes
from sitespiders.extraction.product.product_signs import (
    is_priced_on_request,
)
from sitespiders.extraction.product.sources import ProductSources, choose_state_price
from sitespiders.extraction.product.stock_notices import has_working_buy_button, read_availability
from sitespiders.extraction.product.surroundings import Surroundings
from sitespiders.extraction.product.variant_data import VariantData, find_variant_data
from sitespiders.extraction.product.variants import (
    Choice,
    can_be_bought,
    complete_variants,
    find_shown_variant,
    get_parameters,
    is_of_another_variant,
    name_variants,
    names_a_variant,
    put_first,
    select_by_address,
    split_into_variants,
)
from sitespiders.items import SOLD_OUT, Offer
from sitespiders.page.price_tags import PAYABLE_ROLES


@dataclass
class OfferSettler:
    """Checks the offers in markup against what the page shows, and completes them from it."""

    sources: ProductSources
    products: list[MarkedProduct]
    around: Surroundings
    around_buy_box: Surroundings
    candidates: list[PriceCandidate]
    codes: dict[str, str]
    currency: str | None
    # The variants that the address selects.
    selection: Choice | None = None
    # What was decided and why, for `explain`.
    notes: list[str] = field(default_factory=list)

    def settle(self, offers: list[Offer]) -> list[Offer]:
        as_marked = replace(offers[0])
        for offer in offers:
            add_urls(offer, self.sources, has_variants=len(offers) > 1)
        self._drop_expired_prices(offers)
        offers, data = self._list_variants(offers)
        for offer in offers:
            offer.currency = offer.currency or (self.currency if offer.price else None)
        if data or len(offers) > 1:
            offers = self._settle_variants(offers, data, as_marked.price if data else None)
        else:
            self._settle_only_offer(offers[0], as_marked.url)
        return offers

    def _list_variants(self, offers: list[Offer]) -> tuple[list[Offer], VariantData | None]:
        """Return the offers with the platform's variants, and its data if they are all from it."""
        data = find_variant_data(self.sources.page, self.sources.asked)
        if data and len(offers) > 1:
            complete_variants(offers, data)
        elif data and self._may_split(offers[0], data):
            self.notes.append(f"The variants are from the page's {data.platform} data.")
            return split_into_variants(offers[0], data), data
        if len(offers) > 1:
            names = [product.name for product in self.products if product.name]
            name_variants(offers, self.sources.page, names)
        return offers, None

    def _may_split(self, parent: Offer, data: VariantData) -> bool:
        prices = {parent.price, *(c.amount for c in self.candidates if c.is_own)} - {None}
        if (
            prices
            and not data.is_shown_as_it_is
            and prices.isdisjoint(offer.price for offer in data.offers)
        ):
            return False
        # Without its stock, a sold-out variant would pass for a bargain.
        has_stock = all(offer.availability for offer in data.offers)
        asked = self.sources.asked
        is_chosen = any(key in asked for offer in data.offers for key in get_parameters(offer.url))
        return has_stock or is_chosen or names_a_variant(asked)

    def _settle_only_offer(self, offer: Offer, marked_url: str) -> None:
        asked = self.sources.asked
        if is_other := is_of_another_variant(marked_url, asked):
            self.notes.append("Markup describes another variant than the address selects.")
            _clear_price(offer)
            offer.availability = offer.sku = offer.gtin = offer.mpn = offer.variant = None
        lowest = (
            offer.price if gives_only_a_range(self.products) and names_a_variant(asked) else None
        )
        if lowest:
            _clear_price(offer)
        self._note_price(settle_price(offer, self.candidates))
        is_range = lowest and not offer.price
        if is_range or (
            names_a_variant(asked) and is_lowest_of_a_range(offer.price, self.candidates)
        ):
            _clear_price(offer)
            offer.doubt = "the address selects a variant, but the page gives only a price range"
        if not get_best_price(self.candidates) and is_priced_on_request(self.around):
            self.notes.append("The page says that the price is on request.")
            _clear_price(offer)
        self._settle_stock(offer, has_own_button=not is_other)
        if not (is_other or offer.price or offer.doubt):
            self._add_price_from_state(offer)
        number = next((product.number for product in self.products if product.number), None)
        add_codes(offer, self.sources, self.around, self.codes, number)

    def _add_price_from_state(self, offer: Offer) -> None:
        """Price a product that can be bought, on a page that leaves prices to its scripts."""
        can_buy = self.around.buy_buttons and offer.availability not in SOLD_OUT
        if not can_buy or is_priced_on_request(self.around):
            return
        if not any(candidate.is_own and candidate.score > 0 for candidate in self.candidates):
            offer.price = choose_state_price(self.sources.state_prices)
            if offer.price:
                offer.source, offer.currency = "page", self.currency
                self.notes.append("The page shows no price, and its scripts state just this one.")

    def _drop_expired_prices(self, offers: list[Offer]) -> None:
        """Keep prices that are past their date only if the page still asks one of them."""
        priced = [
            product for product in self.products if any(offer.price for offer in product.offers)
        ]
        if not priced or not all(product.has_expired for product in priced):
            return
        asked = {c.amount for c in self.candidates if c.is_own and c.role in PAYABLE_ROLES}
        if asked.isdisjoint(offer.price for offer in offers):
            self.notes.append("The price in markup is past its date, and the page doesn't ask it.")
            for offer in offers:
                _clear_price(offer)

    def _settle_variants(
        self, offers: list[Offer], data: VariantData | None, usual_price: Decimal | None
    ) -> list[Offer]:
        """Return the variants, led by the selected one or else by one that can be bought."""
        sources, best = self.sources, get_best_price(self.candidates)
        aliases = data.aliases if data else {}
        asked = {aliases.get(key, key): value for key, value in sources.asked.items()}
        self.selection = select_by_address(
            offers, sources.page, sources.url, sources.fragment, asked
        )
        price = self._get_shown_price() if best else usual_price
        shown = find_shown_variant(offers, sources.page, self.codes.get("sku"), price)
        selected = self.selection.offers if self.selection else []
        pool = selected or offers
        first = next((offer for offer in pool if shown and shown.holds(offer)), pool[0])
        offers = put_first(first, offers)
        is_shown = bool(shown and shown.holds(first) and shown.reason != "price")
        self._note_price(settle_variant_prices(offers, self.candidates, is_first_shown=is_shown))
        if not any(offer.sku for offer in offers) and "sku" in self.codes:
            first.sku = self.codes["sku"]
        for offer in offers:
            offer.brand = offer.brand or self.codes.get("brand")
        # Where markup tells one variant's stock from another's, it is no template's constant.
        is_unsure = not first.availability or (
            not data and all(offer.availability == "InStock" for offer in offers)
        )
        if is_unsure and (is_shown or not best or best.amount == first.price):
            self._settle_stock(first)
        if selected and data:
            offers = [offer for offer in offers if self.selection and self.selection.holds(offer)]
        return put_first(self._choose_first(first, pool, shown), offers)

    def _get_shown_price(self) -> Decimal:
        """Return the best price or, where that ends a range, the range's lowest."""
        best = self.candidates[0]
        beside = (other.amount for other in self.candidates if other.tag.line is best.tag.line)
        return next(
            (low for low in beside if is_lowest_of_a_range(low, self.candidates)), best.amount
        )

    def _choose_first(self, first: Offer, pool: list[Offer], shown: Choice | None) -> Offer:
        if self.selection:
            lacking = "" if self.selection.offers else ", which the page doesn't offer"
            self.notes.append(f"The address selects a variant by {self.selection.reason}{lacking}.")
        elif shown:
            self.notes.append(f"The page's {shown.reason} stands for {first.full_name}.")
        buyable = list(filter(can_be_bought, pool))
        if can_be_bought(first) or not buyable:
            return first
        self.notes.append(f"{first.full_name} can't be bought, so another variant comes first.")
        return min(buyable, key=lambda offer: (offer.price != first.price, offer.price))

    def _settle_stock(self, offer: Offer, has_own_button: bool = True) -> None:
        stated = offer.availability
        offer.availability = read_availability(self.around, stated)
        if self.around_buy_box is not self.around:
            offer.availability = read_availability(self.around_buy_box, offer.availability)
        is_unsaid = not (stated or offer.availability)
        if is_unsaid and has_own_button and has_working_buy_button(self.around):
            offer.availability = "InStock"
            self.notes.append("Nothing speaks of stock, but the buy button works.")
        if stated and offer.availability != stated:
            self.notes.append(f"The page contradicts {stated}, which its markup states.")

    def _note_price(self, reason: str | None) -> None:
        if reason:
            self.notes.append(f"The shown price is taken: {reason}.")


def gives_only_a_range(products: list[MarkedProduct]) -> bool:
    priced = [product for product in products if any(offer.price for offer in product.offers)]
    return bool(priced) and all(product.highest_price for product in priced)


def _clear_price(offer: Offer) -> None:
    offer.price = offer.regular_price = offer.price_per = offer.source = None
