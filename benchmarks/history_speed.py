"""The CPU time of `history --since`, as a whole process, when every offer has changed."""

import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

from sitespiders.history.recording import record_crawl
from sitespiders.items import Offer

OFFERS = 200_000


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
