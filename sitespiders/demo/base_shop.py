"""The base class of the demo shops, with their requests, responses and stock."""

import csv
import json
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from html import escape
from importlib.resources import files
from math import ceil
from typing import ClassVar, Self

from sitespiders.items import Offer


@dataclass(frozen=True)
class ShopRequest:
    origin: str
    path: str
    params: dict[str, str]
    endless_paging: bool = False

    def number(self, name: str, default: int) -> int:
        text = self.params.get(name, "")
        return int(text) if text.isdecimal() and len(text) < 10 else default


@dataclass(frozen=True)
class ShopResponse:
    body: bytes
    content_type: str = "text/html; charset=utf-8"
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of_json(cls, value: object) -> Self:
        return cls(json.dumps(value).encode(), "application/json")

    @classmethod
    def notice(cls, title: str, text: str, status: int, **headers: str) -> Self:
        """A bare page, as a web server or a firewall writes it."""
        page = (
            f"<!doctype html><html><head><title>{escape(title)}</title></head>"
            f"<body><h1>{escape(title)}</h1><p>{escape(text)}</p></body></html>"
        )
        named = {name.replace("_", "-").title(): value for name, value in headers.items()}
        return cls(page.encode(), status=status, headers=named)


@dataclass(frozen=True)
class StockItem:
    """A product as one shop words and prices it."""

    product: str
    brand: str
    gtin: str
    keywords: str
    sku: str
    title: str
    price: Decimal
    was: Decimal | None
    shipping: Decimal | None
    in_stock: bool
    used: bool

    def matches(self, query: str) -> bool:
        text = f"{self.title} {self.brand} {self.keywords}".casefold()
        return all(word in text for word in re.findall(r"\w+", query.casefold()))


@cache
def load_stock(site: str) -> tuple[StockItem, ...]:
    products = {row["product"]: row for row in _rows("products")}
    return tuple(
        StockItem(
            **products[row["product"]],
            sku=row["sku"],
            title=row["title"],
            price=Decimal(row["price"]),
            was=Decimal(row["was"]) if row["was"] else None,
            shipping=Decimal(row["shipping"]) if row["shipping"] else None,
            in_stock=row["state"] != "sold out",
            used=row["state"] == "used",
        )
        for row in _rows(site)
    )


def _rows(name: str) -> list[dict[str, str]]:
    text = (files("sitespiders.demo.shops") / f"{name}.csv").read_text(encoding="utf-8")
    return list(csv.DictReader(text.splitlines()))


@dataclass(frozen=True)
class SearchResults:
    """One page of a search."""

    query: str
    listings: list[StockItem]
    total: int
    page: int
    has_next: bool


class Shop(ABC):
    id: ClassVar[str]
    name: ClassVar[str]
    search_path: ClassVar[str]
    query_key: ClassVar[str] = "q"
    page_key: ClassVar[str] = "page"
    page_size: ClassVar[int] = 6
    currency: ClassVar[str] = "GBP"
    charset: ClassVar[str] = "utf-8"
    sends_etags: ClassVar[bool] = False
    needs_javascript: ClassVar[bool] = False

    def __init__(self) -> None:
        self.stock = load_stock(self.id)
        self._by_path = {self.path_of(listing): listing for listing in self.stock}

    @abstractmethod
    def path_of(self, listing: StockItem) -> str: ...

    @abstractmethod
    def layout(self, title: str, content: str) -> str:
        """A whole page, with the search form, around `content`."""

    @abstractmethod
    def results_page(self, results: SearchResults) -> str: ...

    @abstractmethod
    def product_page(self, listing: StockItem, origin: str) -> str: ...

    def answer(self, visit: ShopRequest) -> ShopResponse:
        if visit.path == "/":
            return self._page("Home", self.home_page())
        if visit.path == "/robots.txt":
            return ShopResponse(self.robots(visit.origin).encode(), "text/plain")
        if visit.path == self.search_path:
            results = self.search(visit)
            return self._page(results.query, self.results_page(results))
        if listing := self._by_path.get(visit.path):
            return self._page(listing.title, self.product_page(listing, visit.origin))
        return ShopResponse.notice("Not Found", "There is no such page.", 404)

    def home_page(self) -> str:
        return f"<h1>{escape(self.name)}</h1><p>Try portable SSD, kettle or coffee.</p>"

    def robots(self, origin: str) -> str:
        return "User-agent: *\nDisallow: /basket\n"

    def search(self, visit: ShopRequest) -> SearchResults:
        query = visit.params.get(self.query_key, "")
        found = self.find(query)
        page, last = max(visit.number(self.page_key, 1), 1), ceil(len(found) / self.page_size)
        shown = min(page, last) if visit.endless_paging else page
        listings = found[(shown - 1) * self.page_size : shown * self.page_size]
        return SearchResults(query, listings, len(found), page, page < last or visit.endless_paging)

    def find(self, query: str) -> list[StockItem]:
        return [listing for listing in self.stock if listing.matches(query)]

    def true_offer(self, listing: StockItem, origin: str) -> Offer:
        """What a crawl with this shop's description should make of `listing`."""
        return Offer(
            site=self.id,
            shop=self.name,
            name=listing.title,
            price=listing.price,
            currency=self.currency,
            regular_price=listing.was,
            shipping=listing.shipping,
            availability="InStock" if listing.in_stock else "OutOfStock",
            condition="used" if listing.used else None,
            url=origin + self.path_of(listing),
            sku=listing.sku,
        )

    def _page(self, title: str, content: str) -> ShopResponse:
        page = self.layout(escape(f"{title} | {self.name}"), content)
        body = page.encode(self.charset, "xmlcharrefreplace")
        return ShopResponse(body, f"text/html; charset={self.charset}")
