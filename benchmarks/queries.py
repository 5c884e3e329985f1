"""Measure how often a query for one product gives all its offers and no others."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from benchmarks.matching_data import Labelled, read_set
from sitespiders.comparison.comparing import compare
from sitespiders.comparison.ranking import ComparisonOptions
from sitespiders.extraction.query_fit import Fit, fits_query
from sitespiders.items import Offer

QUERIES_IN_A_CATALOGUE = 100
_CODE = re.compile(r"\b(?=\w*[a-z])(?=\w*\d\d)[a-z\d]{6,}\b")


def measure(data: Path) -> dict[str, float]:
    """For each way of answering, the share of queries for which each thing holds."""
    verdicts: defaultdict[str, list[bool]] = defaultdict(list)
    for folder in sorted(data.glob("matching/pricerunner-*")):
        catalogue = read_set(folder)
        for query, code, wanted in _list_queries(catalogue):
            # A shop's search is loose: it returns whatever has the code's number.
            number = max(re.findall(r"\d+", code), key=len)
            rows = [offer for offer in catalogue.offers if number in (offer.name or "")]
            findable = {offer.url for offer in wanted if code in _bare(offer)}
            for way, answer in _answer(query, rows).items():
                is_clean = answer <= {offer.url for offer in wanted}
                verdicts[f"{way}: exact"].append(is_clean and len(answer) == len(wanted))
                verdicts[f"{way}: exact for titles with the code"].append(
                    is_clean and findable <= answer
                )
                verdicts[f"{way}: no other product"].append(is_clean)
    return {name: fmean(held) for name, held in sorted(verdicts.items())}


def _list_queries(catalogue: Labelled) -> Iterator[tuple[str, str, list[Offer]]]:
    """Ask for products of three shops or more, by their commonest first word and code."""
    products = defaultdict(list)
    for offer, product in zip(catalogue.offers, catalogue.products, strict=True):
        products[product].append(offer)
    queries = []
    for offers in products.values():
        names = [offer.name or "" for offer in offers]
        codes = Counter(max(_CODE.findall(name), key=len, default="") for name in names)
        del codes[""]
        if len(offers) > 2 and codes and max(codes.values()) > 1:
            [(code, _)] = codes.most_common(1)
            [(brand, _)] = Counter(name.partition(" ")[0] for name in names).most_common(1)
            queries.append((code if brand == code else f"{brand} {code}", code, offers))
    yield from random.Random(0).sample(queries, QUERIES_IN_A_CATALOGUE)


def _answer(query: str, rows: list[Offer]) -> dict[str, set[str]]:
    products = compare([replace(row, query=query) for row in rows], ComparisonOptions()).products
    matches = (product for product in products if product.fit is Fit.MATCH)
    return {
        "the comparison": {ranked.offer.url for product in matches for ranked in product.offers},
        "every word": {row.url for row in rows if fits_query(row, query)},
    }


def _bare(offer: Offer) -> str:
    return (offer.name or "").replace(" ", "")
