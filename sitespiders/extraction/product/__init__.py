"""Read any shop's product page without a description. docs/product-pages.md says how."""

from dataclasses import dataclass, field
from enum import StrEnum

from scrapy.http import Response

from sitespiders.extraction.product.reader import Reader
from sitespiders.extraction.product.sources import ProductSources
from sitespiders.extraction.product.verdict import lists_products
from sitespiders.items import Offer
from sitespiders.page.diagnosis import find_block, is_soft_404
from sitespiders.page.document import Page


class PageKind(StrEnum):
    PRODUCT = "product"
    CATEGORY = "category page"
    SOFT_404 = "soft 404"
    BOT_WALL = "bot wall"
    NO_PRODUCT = "no product"


@dataclass(frozen=True)
class ProductPage:
    kind: PageKind
    offers: list[Offer] = field(default_factory=list)


def read_product(response: Response) -> list[Offer]:
    """The offers on a product page, in page order, the selected variant first.

    A page that isn't about one product, such as a category or a bot wall, gives none.
    """
    return read_page(Page(response)).offers


def read_page(page: Page, default_currency: str | None = None) -> ProductPage:
    """Return the page's offers as `read_product` does, and what kind of page it is.

    `default_currency` is for a price whose currency nothing reveals.
    """
    if not page.is_html:
        return ProductPage(PageKind.NO_PRODUCT)
    reader = Reader(ProductSources(page))
    # A book may be called "Not Found", and then its markup says so too.
    if not reader.is_vouched_for():
        if find_block(page):
            return ProductPage(PageKind.BOT_WALL)
        if is_soft_404(page):
            return ProductPage(PageKind.SOFT_404)
    offers = reader.offers(default_currency)
    if not offers:
        is_category = lists_products(reader.sources, reader.around)
        return ProductPage(PageKind.CATEGORY if is_category else PageKind.NO_PRODUCT)
    return ProductPage(PageKind.PRODUCT, offers)
