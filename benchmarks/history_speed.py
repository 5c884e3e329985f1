"""The CPU time of `history --since` and of the history page, when every offer has changed."""

import asyncio
import os
import subprocess
import sys
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from sitespiders.history.browsing import PAGE_SIZE
from sitespiders.history.recording import record_crawl
from sitespiders.items import Offer
from sitespiders.runner.configuration import load_settings
from sitespiders.web.access import Access
from sitespiders.web.app import create_app
from sitespiders.web.searcher import Searcher

OFFERS = 200_000
# The history page's addresses, and how many products each must show.
PAGES = {
    "": PAGE_SIZE,
    "?start=1000": PAGE_SIZE,
    "?q=kettle": PAGE_SIZE,
    "?q=limescale+filter": PAGE_SIZE,
    "?q=K0123456": 1,
    "?q=mes": 0,
    "?days=1": PAGE_SIZE,
    "?show=back": PAGE_SIZE,
    "?show=all": PAGE_SIZE,
}


def measure() -> dict[str, float]:
    with TemporaryDirectory() as folder:
        url = f"sqlite:///{folder}/history.sqlite"
        for days_ago in (2, 0):
            at = datetime.now(UTC) - timedelta(days=days_ago)
            record_crawl(url, [_build_offer(n, at, days_ago) for n in range(OFFERS)], [], at)
        export = f"{folder}/changes.csv"
        figures = {"the table, CPU s": _time(url), "a CSV export, CPU s": _time(url, "-O", export)}
        with Path(export).open() as rows:
            if sum(row.startswith("drop,") for row in rows) != OFFERS:
                raise SystemExit("the export lacks changes")
        _restock_a_tenth(url)
        return figures | asyncio.run(_time_pages(url))


def _restock_a_tenth(url: str) -> None:
    for stock in ("OutOfStock", "InStock"):
        at = datetime.now(UTC)
        offers = [replace(_build_offer(n, at, 0), availability=stock) for n in range(0, OFFERS, 10)]
        record_crawl(url, offers, [], at)


async def _time_pages(url: str) -> dict[str, float]:
    app = create_app(Searcher(load_settings({"HISTORY_URL": url})), Access("127.0.0.1"))
    client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1")
    figures = {}
    await client.get("/history?show=back")  # compiles the templates
    for address, products in PAGES.items():
        began = time.process_time()
        page = (await client.get(f"/history{address}")).raise_for_status().text
        figures[f"/history{address}, CPU s"] = time.process_time() - began
        if page.count('<figure class="history">') != products:
            raise SystemExit(f"/history{address} lacks products")
    return figures


def _build_offer(number: int, at: datetime, surcharge: int) -> Offer:
    return Offer(
        site="shop",
        query="kettle",
        name=f"Steel kettle {number}, 1.7 l, with a limescale filter",
        url=f"https://shop.example/product/kettle-{number}",
        sku=f"K{number:07}",
        price=Decimal(10 + number % 900 + surcharge),
        currency="USD",
        seen_at=at,
    )


def _time(url: str, *options: str) -> float:
    command = ["sitespiders", "history", "--since", "1d", "-s", f"HISTORY_URL={url}", *options]
    process = subprocess.Popen([sys.executable, "-m", *command], stdout=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    return usage.ru_utime + usage.ru_stime
