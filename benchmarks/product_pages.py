"""How well, and how fast, product pages are read without a description.

python -m benchmarks.product_pages DATA_FOLDER
"""

import gc
import gzip
import json
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from statistics import mean
from time import process_time
from typing import Any

import extruct
from scrapy.http import HtmlResponse

from sitespiders import Offer, parse_price, read_product
from sitespiders.items import SOLD_OUT


@dataclass
class Tally:
    right: int = 0
    answered: int = 0
    labelled: int = 0

    def add(self, answer: object, labels: list[Any]) -> None:
        self.right += answer in labels
        self.answered += answer is not None
        self.labelled += bool(labels)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.answered + self.labelled, 1)


def measure(data: Path) -> dict[str, float]:
    older, recent = data / "product-pages", data / "product-pages-recent"
    figures = _time_pages(older)  # first, so that it includes what a process does once
    keys = sorted(_json(recent / "ground-truth.json"))
    for name, scores in (
        ("2021", _score_pages(older, _json(older / "ground-truth.json"), "sku")),
        ("recent", _score_pages(recent, keys, "currency")),
        ("recent, set aside", _score_pages(recent, keys[2::3], "currency")),
    ):
        figures |= {f"{name}: {measure}": score for measure, score in scores.items()}
    return figures | _reported_faults(data / "reported-faults")


def _time_pages(folder: Path) -> dict[str, float]:
    truths = _json(folder / "ground-truth.json")
    ours = theirs = 0.0
    gc.collect()  # or one side pays for the collection that the imports are due
    for key, truth in truths.items():
        body = _read_body(folder, key)
        # Each side decodes and parses the page for itself.
        start = process_time()
        read_product(HtmlResponse(truth["url"], body=body))
        middle = process_time()
        _extruct_pass(HtmlResponse(truth["url"], body=body))
        ours, theirs = ours + middle - start, theirs + process_time() - middle
    return {"CPU ms a page": 1000 * ours / len(truths), "CPU ratio to extruct": ours / theirs}


def _score_pages(folder: Path, keys: Iterable[str], field: str) -> dict[str, float]:
    price, other, stock, sold_out = Tally(), Tally(), Tally(), Tally()
    truths = _json(folder / "ground-truth.json")
    for key in keys:
        truth = truths[key]
        offers = read_product(HtmlResponse(truth["url"], body=_read_body(folder, key)))
        first = offers[0] if offers else Offer(site="", url="")
        is_gone = first.availability in SOLD_OUT
        price.add(first.price, [Decimal(label) for label in truth.get("price", [])])
        other.add(getattr(first, field), truth.get(field, []))
        stock.add("OutOfStock" if is_gone else "InStock", truth.get("availability", []))
        sold_out.add("OutOfStock" if is_gone else None, truth.get("OutOfStock", []))
    return {
        "price F1": price.f1,
        "price precision": price.right / max(price.answered, 1),
        f"{field} F1": other.f1,
        "availability F1": stock.f1,
        "out of stock F1": sold_out.f1,
    }


def _read_body(folder: Path, key: str) -> bytes:
    return gzip.decompress((folder / "html" / f"{key}.html.gz").read_bytes())


def _extruct_pass(response: HtmlResponse) -> None:
    syntaxes = ["json-ld", "microdata", "opengraph"]
    extruct.extract(response.text, base_url=response.url, syntaxes=syntaxes, errors="ignore")


def _reported_faults(folder: Path) -> dict[str, float]:
    pages = _json(folder / "expected.json").items()
    return {
        "fault pages right": mean(
            _page_is_right((folder / "pages" / f"{name}.html").read_bytes(), case)
            for name, case in pages
        ),
        "fault prices right": mean(map(_price_is_right, _json(folder / "prices.json"))),
    }


def _page_is_right(body: bytes, case: dict[str, Any]) -> bool:
    offers = read_product(HtmlResponse(case["url"], body=body))
    return len(offers) == len(case["offers"]) and all(
        _has_value(offer, field, label)
        for offer, labels in zip(offers, case["offers"], strict=True)
        for field, label in labels.items()
    )


def _has_value(offer: Offer, field: str, label: str | None) -> bool:
    value = getattr(offer, field)
    if value is None or label is None:
        return value is label
    if field == "gtin":
        return int(value) == int(label)
    return bool(value == type(value)(label))


def _price_is_right(case: dict[str, Any]) -> bool:
    price = parse_price(case["text"], case["locale"])
    if price is None or case["price"] is None:
        return price is case["price"]
    return (price.amount, price.currency) == (Decimal(case["price"]), case["currency"])


def _json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


if __name__ == "__main__":
    for name, figure in measure(Path(sys.argv[1])).items():
        print(f"  {name:50}{figure:9.3f}")
