"""Reads a page's offers: markup first, checked against and completed by what the page shows."""

from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import StrEnum

from scrapy.http import Response

from sitespiders.extraction.product.final_offers import OfferSettler, gives_only_a_range
from sitespiders.extraction.product.heading import measure_likeness
from sitespiders.extraction.product.main_product import (
    collect_offers,
    find_main_products,
    merge_offers,
)
from sitespiders.extraction.product.price_choice import (
    get_best_price,
)
from sitespiders.extraction.product.price_evidence import (
    confirm_by_scripts,
    weigh_distant_prices,
    weigh_prices,
)
from sitespiders.extraction.product.product_codes import find_labelled_codes
from sitespiders.extraction.product.product_signs import (
    LISTING_SIGNS,
    is_category_page,
    is_product,
    list_product_signs,
)
from sitespiders.extraction.product.sources import (
    ProductSources,
    choose_state_price,
    find_product_name,
)
from sitespiders.extraction.product.stock_notices import read_availability
from sitespiders.extraction.product.surroundings import Surroundings
from sitespiders.extraction.title_facts import add_title_facts
from sitespiders.items import SOLD_OUT, Offer, tell_apart
from sitespiders.page.diagnosis import find_block, is_soft_404
from sitespiders.page.document import Page
from sitespiders.prices.currencies import currency_of_sign
from sitespiders.prices.parsing import machine_amount

# A price range over more offers than this may be a whole category's.
MAX_PRODUCT_RANGE = 5
MAX_SHELL_LINES = 8
# How many elements after the product's name are read. This bounds the time that a page takes.
_REACH_TO_CHECK, _REACH_TO_SEARCH, _REACH_IN_BOX = 220, 700, 60


class PageKind(StrEnum):
    PRODUCT = "product"
    CATEGORY = "category page"
    SOFT_404 = "soft 404"
    BOT_WALL = "bot wall"
    NO_PRODUCT = "no product"
    NO_SUCH_VARIANT = "no such variant"


@dataclass(frozen=True)
class ReadResult:
    kind: PageKind
    offers: list[Offer] = field(default_factory=list)
    # With the evidence that it weighed.
    reader: "ProductReader | None" = None

    def keep_selected(self) -> "ReadResult":
        """Return the result without the variants that the address rules out."""
        if not (choice := self.reader and self.reader.settler.selection):
            return self
        offers = list(filter(choice.holds, self.offers))
        return ReadResult(self.kind if offers else PageKind.NO_SUCH_VARIANT, offers, self.reader)


def read_product(response: Response) -> list[Offer]:
    """Return the offers on a product page, in page order but with the selected variant first.

    A page that isn't about one product, such as a category or a bot wall, gives none.
    """
    offers = read_page(Page(response)).offers
    for offer in offers:
        add_title_facts(offer)
    return offers


def read_page(
    page: Page, default_currency: str | None = None, asked_url: str | None = None
) -> ReadResult:
    """Return the page's offers as `read_product` does, and what kind of page it is.

    `default_currency` is for a price whose currency nothing reveals. `asked_url` is the address
    as it was given, with its fragment and before any redirect.
    """
    if not page.is_html:
        return ReadResult(PageKind.NO_PRODUCT)
    reader = ProductReader(ProductSources(page, asked_url))
    # A book may be called "Not Found", and then its markup says so too.
    if not reader.is_vouched_for():
        if find_block(page):
            return ReadResult(PageKind.BOT_WALL)
        if is_soft_404(page):
            return ReadResult(PageKind.SOFT_404)
    offers = reader.read_offers(default_currency)
    if not offers:
        is_category = is_category_page(reader.sources, reader.around)
        return ReadResult(PageKind.CATEGORY if is_category else PageKind.NO_PRODUCT, [], reader)
    return ReadResult(PageKind.PRODUCT, offers, reader)


class ProductReader:
    """Holds what one page states and shows, and finds whether it is about one product."""

    def __init__(self, sources: ProductSources) -> None:
        self.sources = sources
        by_syntax = [
            find_main_products(sources, found) for found in (sources.json_ld, sources.microdata)
        ]
        self.products = [product for products in by_syntax for product in products]
        # A price range is the poorest of sources.
        by_syntax.sort(key=gives_only_a_range)
        self.marked = merge_offers(*map(collect_offers, by_syntax))
        stated = [
            *(offer for product in self.products for offer in product.offers),
            sources.opengraph,
        ]
        self.stated_currency = next((offer.currency for offer in stated if offer.currency), None)
        self.currency = self.stated_currency or sources.page.currency
        is_marked = any(offer.price and (offer.sku or offer.gtin) for offer in self.marked)
        reach = _REACH_TO_CHECK if is_marked else _REACH_TO_SEARCH
        self.around = Surroundings(sources.page, sources.anchor, reach, self.currency)
        prices = {offer.price for offer in stated if offer.price}
        self.candidates = weigh_prices(self.around, prices)
        self.codes = find_labelled_codes(self.around)
        # The lines around the buy box, which are mostly those around the name.
        self.around_buy_box = self.around
        if not prices and sources.heading and not get_best_price(self.candidates):
            self._look_further()
        self.settler = OfferSettler(
            sources,
            self.products,
            self.around,
            self.around_buy_box,
            self.candidates,
            self.codes,
            self.currency,
        )

    def read_offers(self, default_currency: str | None) -> list[Offer]:
        """Return the page's offers, or none if it isn't about one product."""
        tagged = replace(
            self.sources.opengraph, name=find_product_name(self.sources), url="", sku=None
        )
        if self._add_price_from_state(tagged) or self._has_product():
            offers = merge_offers(self.marked, [tagged])
        else:
            return []
        offers = self.settler.settle(offers)
        for offer in offers:
            if offer.price and not offer.currency:
                currencies = filter(None, (self.sources.announced_currency, default_currency))
                offer.currency = next(
                    (code for code in currencies if self._may_be_in(offer, code)), None
                )
        tell_apart(offers)
        return offers

    def _look_further(self) -> None:
        """Look for a price in the page's scripts and by a distant buy button."""
        amounts = set(filter(None, map(machine_amount, self.sources.state_prices)))
        confirm_by_scripts(self.candidates, amounts)
        # Beside a product that is sold out, the only price and button are another's.
        if get_best_price(self.candidates) or read_availability(self.around, None) in SOLD_OUT:
            return
        if (box := self.around.find_distant_buy_box()) is not None:
            self.around_buy_box = Surroundings(self.sources.page, box, _REACH_IN_BOX, self.currency)
            self.candidates += weigh_distant_prices(self.around_buy_box)
            self.candidates.sort(key=lambda candidate: -candidate.score)

    def is_vouched_for(self) -> bool:
        """Tell whether markup gives a price to something that bears the page's own title."""
        names = {offer.name for offer in self.marked if offer.price and offer.name}
        return any(
            measure_likeness(name, title) > 0.7 for name in names for title in self.sources.titles
        )

    def list_shown_amounts(self) -> list[Decimal]:
        return [candidate.amount for candidate in self.candidates if candidate.is_own]

    def list_signs(self) -> list[str]:
        stock = read_availability(self.around, None)
        return list_product_signs(self.sources, self.around, self.candidates, self.codes, stock)

    def _has_product(self) -> bool:
        if self._is_range_of_a_category():
            return False
        if any(offer.price or offer.availability or offer.sku for offer in self.marked):
            return any(product.name for product in self.products) or self._is_loose_offer_own()
        if self.marked and not self.around.cards:
            return True
        return is_product(self.list_signs())

    def _is_range_of_a_category(self) -> bool:
        size = max((product.range_size for product in self.products), default=0)
        if size < 2 or LISTING_SIGNS.isdisjoint(self.list_signs()):
            return False
        has_code = any(offer.sku or offer.gtin for offer in self.marked)
        return size > MAX_PRODUCT_RANGE or not (has_code or get_best_price(self.candidates))

    def _add_price_from_state(self, offer: Offer) -> bool:
        """Take the price from scripts, if the page shows next to nothing until they run."""
        is_priced = offer.price or self.candidates or any(marked.price for marked in self.marked)
        if is_priced or not offer.name or len(self.around.lines) > MAX_SHELL_LINES:
            return False
        offer.price = choose_state_price(self.sources.state_prices)
        offer.source = "page" if offer.price else None
        return offer.price is not None

    def _may_be_in(self, offer: Offer, currency: str | None) -> bool:
        """Tell whether the page's sign allows `currency`: "kr" rules out dollars."""
        signs = (
            candidate.tag.sign for candidate in self.candidates if candidate.amount == offer.price
        )
        return all(currency_of_sign(sign, currency, None) == currency for sign in signs if sign)

    def _is_loose_offer_own(self) -> bool:
        shown = [
            candidate for candidate in self.candidates if candidate.amount == self.marked[0].price
        ]
        return not shown or any(candidate.is_own for candidate in shown)
