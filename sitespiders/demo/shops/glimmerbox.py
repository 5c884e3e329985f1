"""A shop with no products in its HTML: a script fetches them, and more at each press."""

from html import escape

from sitespiders.demo.base_shop import SearchResults, Shop, ShopRequest, ShopResponse, StockItem

SCRIPT = b"""
const add = (parent, tag, properties) =>
  parent.appendChild(Object.assign(document.createElement(tag), properties));
const app = document.querySelector("#app");

function addTerms(parent, item) {
  add(parent, "p", {className: "price", textContent: item.price});
  add(parent, "p", {className: "stock", textContent: item.stock});
}

async function showResults(page) {
  const found = await (await fetch(`/data/search${location.search || "?"}&page=${page}`)).json();
  app.querySelector(".more")?.remove();
  if (!found.items.length) add(app, "p", {className: "empty", textContent: "No results found."});
  for (const item of found.items) {
    const tile = add(app, "div", {className: "tile"});
    tile.dataset.sku = item.sku;
    add(tile, "a", {href: item.path, textContent: item.title});
    addTerms(tile, item);
  }
  if (!found.more) return;
  const more = add(app, "button", {className: "more", textContent: "Show more"});
  more.onclick = () => { more.disabled = true; showResults(page + 1); };
}

async function showProduct(sku) {
  const item = await (await fetch(`/data/item/${sku}`)).json();
  add(app, "h1", {textContent: item.title});
  addTerms(app, item);
  add(app, "button", {textContent: "Add to basket"});
}

if (app) app.dataset.sku ? showProduct(app.dataset.sku) : showResults(1);
"""


class Glimmerbox(Shop):
    id = "glimmerbox"
    name = "Glimmerbox"
    search_path = "/find"
    page_size = 3
    needs_javascript = True

    def path_of(self, listing: StockItem) -> str:
        return f"/item/{listing.sku}"

    def answer(self, visit: ShopRequest) -> ShopResponse:
        if visit.path == "/app.js":
            return ShopResponse(SCRIPT, "text/javascript")
        if visit.path == "/data/search":
            results = self.search(visit)
            items = [self._item(listing) for listing in results.listings]
            return ShopResponse.of_json({"items": items, "more": results.has_next})
        for listing in self.stock:
            if visit.path == f"/data{self.path_of(listing)}":
                return ShopResponse.of_json(self._item(listing))
        return super().answer(visit)

    def _item(self, listing: StockItem) -> dict[str, str]:
        return {
            "sku": listing.sku,
            "title": listing.title,
            "path": self.path_of(listing),
            "price": f"£{listing.price}",
            "stock": "In stock" if listing.in_stock else "Sold out",
        }

    def layout(self, title: str, content: str) -> str:
        return f"""<!doctype html><html lang="en-GB"><head><title>{title}</title></head><body>
<a href="/">Glimmerbox</a><form action="/find"><input type="search" name="q">
<button>Search</button></form><noscript>Please enable JavaScript to use this shop.</noscript>
{content}<script src="/app.js"></script></body></html>"""

    def results_page(self, results: SearchResults) -> str:
        return '<div id="app"></div>'

    def product_page(self, listing: StockItem, origin: str) -> str:
        return f'<div id="app" data-sku="{escape(listing.sku)}"></div>'
