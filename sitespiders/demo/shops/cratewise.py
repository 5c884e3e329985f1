"""A trade supplier with a JSON API. It counts in pence, and leaves VAT out."""

from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal
from html import escape
from urllib.parse import urlencode

from sitespiders.demo.base_shop import SearchResults, Shop, ShopRequest, ShopResponse, StockItem
from sitespiders.items import Offer

VAT = Decimal("1.2")


class Cratewise(Shop):
    id = "cratewise"
    name = "Cratewise Trade"
    search_path = "/catalogue"

    def path_of(self, listing: StockItem) -> str:
        return f"/p/{listing.sku}"

    def true_offer(self, listing: StockItem, origin: str) -> Offer:
        price = (listing.price * VAT).quantize(Decimal("0.01"), ROUND_HALF_UP)
        offer = super().true_offer(listing, origin)
        return replace(offer, price=price, brand=listing.brand, gtin=listing.gtin or None)

    def answer(self, visit: ShopRequest) -> ShopResponse:
        if visit.path != "/api/products":
            return super().answer(visit)
        results = self.search(visit)
        items = [self._item(listing) for listing in results.listings]
        return ShopResponse.of_json({"total": results.total, "page": results.page, "items": items})

    def _item(self, listing: StockItem) -> dict[str, object]:
        return {
            "code": listing.sku,
            "title": listing.title,
            "maker": listing.brand,
            "barcode": listing.gtin or None,
            "net": {"pence": int(listing.price * 100)},
            "stock": "Y" if listing.in_stock else "N",
            "grade": "used" if listing.used else None,
            "link": self.path_of(listing),
        }

    def layout(self, title: str, content: str) -> str:
        return f"""<!doctype html><html lang="en-GB"><head><title>{title}</title></head><body>
<div id="top"><a href="/">Cratewise Trade</a><form action="/catalogue">
<input name="q" aria-label="Search"><input type="submit" value="Search"></form></div>
<div id="content">{content}</div>
<div id="legal">Prices exclude VAT. Carriage is quoted at checkout.
Account holders can use <a href="/api/products">our API</a>.</div></body></html>"""

    def results_page(self, results: SearchResults) -> str:
        if not results.listings:
            return f"<p>No products match your search for {escape(results.query)}.</p>"
        lines = "".join(
            f'<div class="line"><a href="{self.path_of(listing)}">{escape(listing.title)}</a> '
            f"{_terms(listing)}</div>"
            for listing in results.listings
        )
        following = escape(urlencode({"q": results.query, "page": results.page + 1}))
        return lines + (f'<p><a href="?{following}">Next</a></p>' if results.has_next else "")

    def product_page(self, listing: StockItem, origin: str) -> str:
        return (
            f"<h1>{escape(listing.title)}</h1><p>Product code: {listing.sku}</p>"
            f"<p>{_terms(listing)}</p><button>Add to order</button>"
        )


def _terms(listing: StockItem) -> str:
    stock = "In stock" if listing.in_stock else "Out of stock"
    return f'<span class="price">£{listing.price}</span> <small>ex VAT</small> <em>{stock}</em>'
