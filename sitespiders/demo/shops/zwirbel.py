"""A German shop: euros, decimal commas, numbered pages and microdata."""

from decimal import Decimal
from html import escape
from urllib.parse import urlencode

from sitespiders.demo.base_shop import SearchResults, Shop, StockItem


class Zwirbel(Shop):
    id = "zwirbel"
    name = "Zwirbel Versand"
    search_path = "/suche"
    query_key = "begriff"
    page_key = "seite"
    page_size = 5
    currency = "EUR"

    def path_of(self, listing: StockItem) -> str:
        return f"/artikel/{listing.sku}"

    def layout(self, title: str, content: str) -> str:
        return f"""<!doctype html><html lang="de"><head><title>{title}</title></head><body>
<div class="kopf"><a href="/">Zwirbel Versand</a><form action="/suche">
<input type="text" name="begriff" placeholder="Suche"><button>Suchen</button></form></div>
<div class="inhalt">{content}</div>
<div class="fuss">Alle Preise inkl. MwSt. Wir liefern in ganz Europa.</div></body></html>"""

    def home_page(self) -> str:
        return "<h1>Willkommen</h1><p>Suchen Sie nach SSD, Wasserkocher oder Kaffee.</p>"

    def results_page(self, results: SearchResults) -> str:
        if not results.listings:
            return f"<p>Keine Ergebnisse für „{escape(results.query)}“.</p>"
        following = escape(urlencode({"begriff": results.query, "seite": results.page + 1}))
        more = f'<p class="seiten"><a href="/suche?{following}">Weiter</a></p>'
        rows = "".join(map(self._row, results.listings))
        return f'<div class="liste">{rows}</div>{more if results.has_next else ""}'

    def _row(self, listing: StockItem) -> str:
        was = f'statt <s class="uvp">{_euros(listing.was)}</s>' if listing.was else ""
        return f"""<div class="artikel">
<h3><a href="{self.path_of(listing)}">{escape(listing.title)}</a></h3>
<div class="nummer">Art.-Nr. {listing.sku}</div>
<div><span class="preis">{_euros(listing.price)}</span> {was}</div>{_delivery(listing)}</div>"""

    def product_page(self, listing: StockItem, origin: str) -> str:
        availability = "InStock" if listing.in_stock else "OutOfStock"
        return f"""<div itemscope itemtype="https://schema.org/Product">
<h1 itemprop="name">{escape(listing.title)}</h1>
<p>Art.-Nr. <span itemprop="sku">{listing.sku}</span></p>
<div itemprop="offers" itemscope itemtype="https://schema.org/Offer">
<span class="preis" itemprop="price" content="{listing.price}">{_euros(listing.price)}</span>
<meta itemprop="priceCurrency" content="EUR">
<link itemprop="availability" href="https://schema.org/{availability}">
{_delivery(listing)}<button>In den Warenkorb</button></div></div>"""


def _delivery(listing: StockItem) -> str:
    stock = f'<div class="lager">{"Auf Lager" if listing.in_stock else "Ausverkauft"}</div>'
    if listing.shipping is None:
        return stock
    return (
        f'{stock}<div class="versand">zzgl. <span>{_euros(listing.shipping)}</span> Versand</div>'
    )


def _euros(amount: Decimal) -> str:
    return f"{amount:,}\N{NO-BREAK SPACE}€".translate(str.maketrans(",.", ".,"))
