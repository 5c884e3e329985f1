"""Unchanged since 2001: tables with no classes, unclosed tags, a POST form and Latin-1."""

from dataclasses import replace
from decimal import Decimal
from html import escape
from urllib.parse import urlencode

from sitespiders.demo.base_shop import SearchResults, Shop, StockItem
from sitespiders.items import Offer

POSTAGE = Decimal("4.95")
FREE_FROM = 100


class Quillby(Shop):
    id = "quillby"
    name = "Quillby & Sons"
    search_path = "/cgi-bin/search.cgi"
    query_key = "words"
    page_key = "pg"
    page_size = 8
    charset = "iso-8859-1"

    def path_of(self, listing: StockItem) -> str:
        return f"/items/{listing.sku}.htm"

    def true_offer(self, listing: StockItem, origin: str) -> Offer:
        postage = POSTAGE if listing.price < FREE_FROM else Decimal(0)
        return replace(super().true_offer(listing, origin), shipping=postage)

    def layout(self, title: str, content: str) -> str:
        return f"""<html><head><title>{title}</title></head><body>
<table width=100% bgcolor=#ffffcc><tr>
<td><a href="/"><font size=5><b>Quillby &amp; Sons</b></font></a>
<td align=right><form method=post action="{self.search_path}">
<input type=hidden name=dept value=all><input type=text name=words>
<input type=submit value=Search></form>
</table>
<table width=100%><tr>
<td valign=top width=150><a href="/">Front page</a><br><a href="/basket">Your basket</a><br>
<a href="mailto:orders@quillby.example">Write to us</a>
<td valign=top>{content}
</table>
<hr><font size=1>Postage £{POSTAGE}, free on orders of £{FREE_FROM} or more. © 2001</font>
</body></html>"""

    def results_page(self, results: SearchResults) -> str:
        if not results.listings:
            return f"<p>Sorry, no results were found for {escape(results.query)}.</p>"
        following = urlencode(
            {"words": results.query, "pg": results.page + 1},
            encoding=self.charset,
            errors="replace",
        )
        more = f'<p><a href="search.cgi?{escape(following)}">Next page</a></p>'
        return (
            "<table border=1 cellpadding=4><tr><th>Cat. no.<th>Article<th>Price<th>Stock\n"
            + "".join(map(self._row, results.listings))
            + f"</table>{more if results.has_next else ''}"
        )

    def _row(self, listing: StockItem) -> str:
        return (
            f'<tr><td>{listing.sku}<td><a href="..{self.path_of(listing)}">'
            f"{escape(listing.title)}</a><td align=right><b>£{listing.price}</b>"
            f"<td>{_stock(listing)}\n"
        )

    def product_page(self, listing: StockItem, origin: str) -> str:
        return f"""<h1>{escape(listing.title)}</h1>
<table><tr><td>Cat. no.<td>{listing.sku}
<tr><td>Our price<td><font size=5 color=red><b>£{listing.price}</b></font>
<tr><td>Stock<td>{_stock(listing)}</table>
<form action="/basket"><input type=submit value="Add to basket"></form>"""


def _stock(listing: StockItem) -> str:
    return "In stock" if listing.in_stock else "Sold out"
