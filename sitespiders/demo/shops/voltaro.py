"""A modern shop: cards, paging, product pages with JSON-LD, a sitemap and ETags."""

import json
import re
from dataclasses import replace
from html import escape
from urllib.parse import urlencode

from sitespiders.demo.base_shop import SearchResults, Shop, ShopRequest, ShopResponse, StockItem
from sitespiders.items import Offer

PICTURE = (
    b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 5">'
    b'<rect width="8" height="5" fill="#dde"/><circle cx="4" cy="2.5" r="1.4" fill="#88b"/></svg>'
)


class Voltaro(Shop):
    id = "voltaro"
    name = "Voltaro"
    search_path = "/search"
    sends_etags = True

    def path_of(self, listing: StockItem) -> str:
        return "/product/" + "-".join(re.findall(r"[a-z0-9]+", listing.title.lower()))

    def true_offer(self, listing: StockItem, origin: str) -> Offer:
        offer = super().true_offer(listing, origin)
        return replace(offer, brand=listing.brand, gtin=listing.gtin or None)

    def answer(self, visit: ShopRequest) -> ShopResponse:
        if visit.path == "/sitemap.xml":
            return ShopResponse(self._sitemap(visit.origin).encode(), "application/xml")
        if visit.path.startswith("/media/"):
            return ShopResponse(PICTURE, "image/svg+xml")
        return super().answer(visit)

    def robots(self, origin: str) -> str:
        return f"{super().robots(origin)}Sitemap: {origin}/sitemap.xml\n"

    def _sitemap(self, origin: str) -> str:
        urls = "".join(
            f"<url><loc>{origin}{self.path_of(listing)}</loc></url>" for listing in self.stock
        )
        return (
            '<?xml version="1.0" encoding="UTF-8"?>'
            f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{urls}</urlset>'
        )

    def layout(self, title: str, content: str) -> str:
        return f"""<!doctype html><html lang="en-GB"><head><meta charset="utf-8">
<title>{title}</title><meta property="og:site_name" content="Voltaro">
<style>body{{font:16px sans-serif;max-width:60em;margin:auto}}header{{display:flex;gap:2em;
padding:1em 0}}.grid{{display:grid;grid-template-columns:repeat(3,1fr);gap:1em;padding:0}}
.card{{list-style:none}}h2{{font-size:1em}}img{{width:100%;max-width:20em}}</style></head><body>
<header><a class="logo" href="/">Voltaro</a>
<form role="search" action="/search"><input type="search" name="q" placeholder="Search">
<button>Search</button></form><a href="/basket">Basket (£0.00)</a></header>
<main>{content}</main><footer>Spread the cost from £5.00 a month.</footer></body></html>"""

    def home_page(self) -> str:
        cards = "".join(map(self._card, self.stock[::7]))
        return f'{super().home_page()}<ul class="grid">{cards}</ul>'

    def results_page(self, results: SearchResults) -> str:
        query = escape(results.query)
        if not results.listings:
            return f'<h1>Search</h1><p class="empty">No results for “{query}”.</p>'
        following = escape(urlencode({"q": results.query, "page": results.page + 1}))
        more = f'<a class="next" rel="next" href="/search?{following}">Next</a>'
        return (
            f"<h1>{results.total} results for “{query}”</h1>"
            f'<ul class="grid">{"".join(map(self._card, results.listings))}</ul>'
            f'<nav class="pager">Page {results.page} {more if results.has_next else ""}</nav>'
        )

    def _card(self, listing: StockItem) -> str:
        return f"""<li class="card" data-sku="{listing.sku}">
<img src="/media/{listing.sku}.svg" alt="">
<h2><a href="{self.path_of(listing)}?utm_source=search">{escape(listing.title)}</a></h2>
{_price_and_stock(listing)}</li>"""

    def product_page(self, listing: StockItem, origin: str) -> str:
        return f"""<script type="application/ld+json">{self._markup(listing, origin)}</script>
<article><h1>{escape(listing.title)}</h1><img src="/media/{listing.sku}.svg" alt="">
{_price_and_stock(listing)}<p>Delivery: <span class="delivery">£{listing.shipping}</span></p>
<form action="/basket"><button>Add to basket</button></form></article>"""

    def _markup(self, listing: StockItem, origin: str) -> str:
        rate = {"@type": "MonetaryAmount", "value": str(listing.shipping), "currency": "GBP"}
        offer = {
            "@type": "Offer",
            "url": origin + self.path_of(listing),
            "price": str(listing.price),
            "priceCurrency": "GBP",
            "availability": f"https://schema.org/{'InStock' if listing.in_stock else 'OutOfStock'}",
            "shippingDetails": {"@type": "OfferShippingDetails", "shippingRate": rate},
        }
        product = {
            "@context": "https://schema.org",
            "@type": "Product",
            "name": listing.title,
            "sku": listing.sku,
            "image": f"{origin}/media/{listing.sku}.svg",
            "brand": {"@type": "Brand", "name": listing.brand},
            "offers": offer,
        }
        return json.dumps(product | ({"gtin13": listing.gtin} if listing.gtin else {}))


def _price_and_stock(listing: StockItem) -> str:
    was = f'<del class="was">£{listing.was}</del> ' if listing.was else ""
    stock = "In stock" if listing.in_stock else "Out of stock"
    return (
        f'<p class="pricing">{was}<strong class="price">£{listing.price}</strong></p>'
        f'<p class="stock">{stock}</p>'
    )
