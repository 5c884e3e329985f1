"""Pay before the first search for what it would otherwise wait for."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from importlib import import_module

from fastapi import HTTPException

from sitespiders.comparison.report.html import render_comparison
from sitespiders.items import Offer
from sitespiders.middlewares.browser.chromium import CHROMIUM
from sitespiders.middlewares.browser.renderer import launch_options
from sitespiders.pipelines.report import compare_offers
from sitespiders.prices.parsing import parse_price
from sitespiders.runner import reactor
from sitespiders.runner.calls import crawl
from sitespiders.spiders.failures import PageRefused
from sitespiders.web.crawling import IdleSpider
from sitespiders.web.searches import Searcher

_CLOSING_SECONDS = 5


@contextmanager
def kept_warm(searcher: Searcher) -> Iterator[None]:
    """Also raises InputError for a setting that would fail every search."""
    crawl(IdleSpider, searcher.settings)
    CHROMIUM.keep(searcher)
    try:
        with suppress(HTTPException, PageRefused):  # each search will say so
            _launch_if_needed(searcher)
        _rehearse(searcher)
        yield
    finally:
        with suppress(Exception):  # Ctrl-C reaches the browser's driver too
            reactor.submit(CHROMIUM.release(searcher)).result(_CLOSING_SECONDS)


def _launch_if_needed(searcher: Searcher) -> None:
    if any(site.is_rendered for site in searcher.sites.all().values()):
        reactor.submit(CHROMIUM.hold(searcher, launch_options(searcher.settings))).result()


def _rehearse(searcher: Searcher) -> None:
    parse_price("1.299,00 €", "de-DE")
    offers = [
        Offer(site=code, url=code, name=f"Acme K2 kettle {code}", price=Decimal(9), currency=code)
        for code in ("EUR", "USD")
    ]
    render_comparison(compare_offers(offers, [], searcher.settings, ["kettle"]))
    for module in ("store", "migrations"):
        import_module(f"sitespiders.history.{module}")
    # A finished crawl is cyclic garbage. With the libraries' objects set aside, full collections
    # come often enough to free it, and take no time.
    gc.collect()
    gc.freeze()
    gc.collect()
