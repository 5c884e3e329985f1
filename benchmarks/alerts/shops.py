"""Six loopback shops that show the simulated listings, each in a way of its own."""

import json
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random
from typing import Any, ClassVar, NamedTuple
from urllib.parse import parse_qsl, quote, urlsplit

from benchmarks.alerts.truth import Habits, Listing, Shop

PAGE_SIZE = 8
_ROWS = {
    "ROWS": {"css": "li.row"},
    "name": {"css": "a"},
    "url": {"css": "a::attr(href)"},
    "price": {"css": ".price"},
}
_NEXT = ["/find", {"css": "a.next::attr(href)"}]
_SIGN_IN = (
    '<h1>Sign in</h1><form method="post"><input name="email">'
    '<input type="password" name="pw"><button>Sign in</button></form>'
)


class Reply(NamedTuple):
    body: str = ""
    status: int = 200
    location: str | None = None
    # Sent with no length, up to the middle of a price.
    is_cut: bool = False


class Front:
    """A shop's pages on one day. This one has a paged list of results."""

    habits: ClassVar[Habits]
    description: ClassVar[dict[str, Any]]

    def __init__(self, shop: Shop, day: int, seed: int) -> None:
        self.shop, self.day, self.fault = shop, day, shop.faults[day]
        self.rng = Random(f"{seed} {shop.name} {day}")
        self.listings = self.rng.sample(shop.listings[day], len(shop.listings[day]))
        self.token = f"{self.rng.getrandbits(40):010x}"
        # The page or the listing that a fault of a single page strikes.
        self.unlucky = self.rng.randrange(2)
        self.results = {"no results": [], "half an index": self.listings[:3]}.get(
            self.fault or "", self.listings
        )

    def answer(self, path: str, params: dict[str, str]) -> Reply:
        if path == "/robots.txt":
            return Reply(status=404)
        if self.fault in ("down", "blocked"):
            return Reply("Sorry", 503 if self.fault == "down" else 403)
        if self.fault == "sign-in wall":
            return Reply(_document("Sign in", _SIGN_IN))
        reply = self.search(int(params.get("page", 1))) if path == "/find" else self.show(path)
        if self.fault == "layout":
            return reply._replace(body=re.sub(r'"price"', '"amount"', reply.body))
        return reply

    def search(self, page: int) -> Reply:
        if self.fault == "page 2 fails" and page == 2:
            return Reply("Sorry", 500)
        results = self.results
        if self.fault == "unstable order":
            results = Random(f"{self.token} {page}").sample(results, len(results))
        start = (page - 1) * PAGE_SIZE
        shown = list(enumerate(results, 1))[start : start + PAGE_SIZE]
        if not shown:
            return Reply(_document("Search", "<p>No results found for your search.</p>"))
        rows = [*self.list_adverts(), *(self.row(listing, rank) for rank, listing in shown)]
        pager = ""
        if start + PAGE_SIZE < len(results):
            name = "onward" if self.fault == "pager renamed" else "next"
            pager = f'<a class="{name}" rel="next" href="/find?q=lamp&amp;page={page + 1}">Next</a>'
        body = _document("Search", f"<ul>{''.join(rows)}</ul>{pager}")
        return Reply(body, is_cut=self.fault == "cut" and page == 1 + self.unlucky)

    def show(self, path: str) -> Reply:
        return Reply(status=404)

    def list_adverts(self) -> list[str]:
        return []

    def row(self, listing: Listing, rank: int) -> str:
        raise NotImplementedError

    def find(self, path: str) -> Listing | None:
        address = int(re.findall(r"\d{5}", path)[0])
        return next((listing for listing in self.listings if listing.address == address), None)


class Marketplace(Front):
    """Sellers share an item's address and SKU. Adverts hold their target, and links a token."""

    habits = Habits(22, ("page 2 fails", "pager renamed"), has_codes=True, siblings="seller")
    description: ClassVar = {
        "POLICY": {
            "/find": _ROWS | {"seller": {"css": "u"}, "sku": {"css": "li::attr(data-item)"}},
        },
        "NEXT": [_NEXT],
    }

    def row(self, listing: Listing, rank: int, is_advert: bool = False) -> str:
        link = f"/itm/{listing.address}{'-v' * listing.moves}?amdata={self.token}&n={rank}"
        title = listing.title
        if is_advert:
            link, title = (
                f"/sp/click?c={self.token}&url={quote(link, safe='')}",
                f"Sponsored {title}",
            )
        row = _row(title, link, _price(listing), f"<u>{listing.sibling}</u>")
        return row.replace("<li ", f'<li data-item="{listing.address}" ')

    def list_adverts(self) -> list[str]:
        return [self.row(listing, 0, is_advert=True) for listing in self.results[-2:]]


class Boutique(Front):
    """No codes, prices in euros, a path that follows the title, and a button for stock."""

    habits = Habits(20, ("page 2 fails", "unstable order"), "EUR", shows_stock=True)
    description: ClassVar = {
        "POLICY": {"/find": _ROWS | {"availability": {"css": ".badge"}}},
        "PAGES": {"parameter": "page"},
    }

    def row(self, listing: Listing, rank: int) -> str:
        slug = "-".join(re.findall(r"[a-z\d]+", listing.title.lower()))
        link = f"/shop/{listing.address}-{slug}.html?q=lamp&position={rank}&utm_source=search"
        if not listing.in_stock:
            return _row(listing.title, link, "", '<p class="badge">Sold out</p>')
        return _row(listing.title, link, _price(listing, "€"), "<button>Add to basket</button>")


class Wholesaler(Front):
    """The list has prices without tax. The true ones are on pages that fail, and move."""

    habits = Habits(7, ("a detail fails",), has_codes=True)
    description: ClassVar = {
        "POLICY": {"/find": _ROWS, "/p/": {"price": {"css": ".price"}, "sku": {"css": "i"}}},
        "NEXT": [_NEXT, ["/find", "/p/"]],
    }

    def row(self, listing: Listing, rank: int) -> str:
        net = round(listing.price / Decimal("1.2"), 2)
        return _row(listing.title, f"/p/{listing.address}", f"£{net}")

    def show(self, path: str) -> Reply:
        listing = self.find(path)
        assert listing
        if self.fault == "a detail fails" and listing.number % 2 == self.unlucky:
            return Reply("Sorry", 500)
        if path != (own := f"/p/{'new/' * listing.moves}{listing.address}"):
            return Reply(status=301, location=own)
        price = f'<p class="price">{_price(listing)}</p>'
        body = f"<h1>{listing.title}</h1><i>W{listing.number}</i>{price}"
        return Reply(
            _document(listing.title, body), is_cut=self.fault == "cut" and listing.number % 2 == 0
        )


class OldScript(Front):
    """No codes, rows that differ only in price, ids that are used again, and one relaunch."""

    habits = Habits(
        18, ("pager renamed", "unstable order"), siblings="price", reuses_addresses=True
    )
    description: ClassVar = {"POLICY": {"/find": _ROWS}, "NEXT": [_NEXT]}

    def row(self, listing: Listing, rank: int) -> str:
        link = f"/item.php?id={listing.address}&osCsid={self.token}"
        if self.day >= self.shop.relaunch:
            link = f"/goods/{listing.address * 7}"
        return _row(
            listing.title.upper() if self.day % 9 > 5 else listing.title, link, _price(listing)
        )


class Api(Front):
    """JSON. A product's colours share its name and SKU, and differ in the address alone."""

    habits = Habits(18, has_codes=True, shows_stock=True, siblings="colour")
    description: ClassVar = {
        "POLICY": {
            "/find": {"ROWS": {"json": "items[]"}}
            | {name: {"json": name} for name in ("name", "url", "price", "sku", "availability")}
        }
    }

    def search(self, page: int) -> Reply:
        items = [
            {
                "name": listing.title,
                "url": f"/products/{listing.address}?variant={listing.number}&_pos={rank}",
                "sku": f"A{listing.address}",
                "availability": listing.in_stock,
                "price": str(listing.slip or listing.price),
            }
            for rank, listing in enumerate(self.results)
        ]
        return Reply(json.dumps({"items": items}), is_cut=self.fault == "cut")


class ProductPages(Front):
    """Pages that are watched by address: they move, and give way to a cheap bulb when withdrawn."""

    habits = Habits(3, shows_stock=True, is_watched_by_url=True)

    def show(self, path: str) -> Reply:
        listing = None if path == "/bulb" else self.find(path)
        if listing is None and path != "/bulb":
            return Reply(status=302, location="/bulb")
        if listing and path != (own := f"/{'range/' * listing.moves}item-{listing.address}"):
            return Reply(status=301, location=own)
        shown = listing or replace(self.shop.listings[0][0], price=Decimal("6.50"))
        title = listing.title if listing else "Pellin LED Bulb E27"
        button = "<button>Add to basket" if shown.in_stock else "<button disabled>Sold out"
        body = f'<main><h1>{title}</h1><p class="price">{_price(shown)}</p>{button}</button></main>'
        return Reply(_document(title, body), is_cut=self.fault == "cut")


FRONTS: dict[str, type[Front]] = {
    front.__name__.lower(): front
    for front in (Marketplace, Boutique, Wholesaler, OldScript, Api, ProductPages)
}


def _price(listing: Listing, sign: str = "£") -> str:
    return f"{sign}{listing.slip or listing.price:,}"


def _row(title: str, link: str, price: str, more: str = "") -> str:
    link = link.replace("&", "&amp;")
    cells = f'<a href="{link}">{title}</a> <span class="price">{price}</span>{more}'
    return f'<li class="row">{cells}</li>'


def _document(title: str, body: str) -> str:
    return f'<!doctype html><html lang="en-GB"><title>{title}</title><body>{body}</body></html>'


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: "Server"

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        self._send(self.server.front.answer(url.path, dict(parse_qsl(url.query))))

    def do_POST(self) -> None:
        sent = self.rfile.read(int(self.headers["Content-Length"]))
        if not self.server.is_down:
            self.server.received.append(json.loads(sent))
        self._send(Reply(status=500 if self.server.is_down else 200))

    def _send(self, reply: Reply) -> None:
        text = reply.body
        self.send_response(reply.status)
        kind = "application/json" if text.startswith("{") else "text/html; charset=utf-8"
        self.send_header("Content-Type", kind)
        if reply.location:
            self.send_header("Location", reply.location)
        # So that what is left is a price too, and no implausible one: £129.99 becomes £129.
        if reply.is_cut and (points := list(re.finditer(r"(?<=\d)\.\d\d", text))):
            text = text[: points[len(points) // 2].start()]
            self.send_header("Connection", "close")
        else:
            self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    """A shop if it is given a `front`, and a webhook."""

    front: Front
    received: list[dict[str, str]]
    is_down = False

    @property
    def host(self) -> str:
        return f"127.0.0.1:{self.server_port}"


@contextmanager
def running_server() -> Iterator[Server]:
    with Server(("127.0.0.1", 0), _Handler) as server:
        server.received = []
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()
