"""Crawl speed. Each row sets two whole processes side by side, taking turns."""

import compileall
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple
from uuid import uuid4

import sitespiders
from benchmarks.shop import OFFERS_A_PAGE, running_shop

PAGES = 400
SHOPS = 50
RULES = {
    "ROWS": {"css": "li.card"},
    "name": {"css": "h2 a"},
    "url": {"css": "h2 a::attr(href)"},
    "price": {"css": ".price"},
    "sku": {"xpath": "@data-sku"},
    "image": {"css": "img::attr(src)"},
}


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.cpu:.2f} CPU s, {self.wall:.2f} s, {self.megabytes:.0f} MB"


class Row(NamedTuple):
    work: str
    ours: Cost
    beside: Cost
    result: str
    floor: str
    is_met: bool


class Bench:
    def __init__(self, folder: Path, rounds: int) -> None:
        self.folder = folder
        self.rounds = rounds

    def ours(self, shops: list[str], pages: int, *settings: str) -> Cost:
        descriptions = self.folder / uuid4().hex
        descriptions.mkdir()
        for number, shop in enumerate(shops):
            description = {"QHANDL": f"{shop}/search", "KEY": "q", "POLICY": {"/search": RULES}}
            description |= {"NEXT": [["/search", {"css": ".pager a::attr(href)"}]]}
            # As many requests at once as Scrapy's default gives the other spider.
            description |= {"DELAY": 0, "CONCURRENCY": 8, "MAX_PAGES": 100_000}
            (descriptions / f"shop{number}.json").write_text(json.dumps(description))
        usual = ["ALLOW_PRIVATE=127.0.0.1", "HTTPCACHE_ENABLED=0", "HISTORY_URL="]
        command = ["sitespiders", "crawl", "site", "-a", "query=kettle"]
        settings = (f"DESCRIPTIONS_DIR={descriptions}", *usual, *settings)
        return self._run(command, settings, len(shops) * pages)

    def handwritten(self, shop: str, pages: int) -> Cost:
        spider = str(Path(__file__).with_name("handwritten.py"))
        # Logging every item, as Scrapy does by default, would flatter us.
        quiet = ("LOG_LEVEL=WARNING", "TELNETCONSOLE_ENABLED=0", "REMOTE_CONTROL_ENABLED=0")
        return self._run(["scrapy", "runspider", spider, "-a", f"shop={shop}"], quiet, pages)

    def medians(self, *runs: Callable[[], Cost]) -> list[Cost]:
        rounds = [[run() for run in runs] for _ in range(self.rounds)]
        by_run = zip(*rounds, strict=True)
        return [Cost(*map(median, zip(*costs, strict=True))) for costs in by_run]

    def _run(self, command: list[str], settings: tuple[str, ...], pages: int) -> Cost:
        options = [part for setting in settings for part in ("-s", setting)]
        feed, log = self.folder / "offers.jsonl", self.folder / "log"
        began = time.perf_counter()
        with log.open("w") as errors:
            process = subprocess.Popen(
                [sys.executable, "-m", *command, *options, "-O", str(feed)],
                cwd=self.folder,
                stderr=errors,
            )
            _, process.returncode, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - began
        with feed.open("rb") as lines:
            if process.returncode or sum(1 for _ in lines) != pages * OFFERS_A_PAGE:
                raise SystemExit(f"{command} lost offers:\n{log.read_text()}")
        kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
        return Cost(usage.ru_utime + usage.ru_stime, wall, kilobytes / 1024)


def listing_rows(bench: Bench) -> Iterator[Row]:
    def stored(is_new: bool) -> Cost:
        if is_new:
            (bench.folder / "history.sqlite").unlink(missing_ok=True)
        return bench.ours([shop], PAGES, "HISTORY_URL=sqlite:///history.sqlite")

    def cached(cache: list[str], is_cold: bool) -> Cost:
        cache[:] = [f"HTTPCACHE_DIR={bench.folder / uuid4().hex}"] if is_cold else cache
        return bench.ours([shop], PAGES, "HTTPCACHE_ENABLED=1", *cache)

    cache: list[str] = []
    with running_shop(PAGES) as shop:
        theirs, plain, history, again, cold, warm = bench.medians(
            lambda: bench.handwritten(shop, PAGES),
            lambda: bench.ours([shop], PAGES),
            lambda: stored(is_new=True),
            lambda: stored(is_new=False),
            lambda: cached(cache, is_cold=True),
            lambda: cached(cache, is_cold=False),
        )
    yield _by_cpu(f"{PAGES} pages, beside a hand-written spider", plain, theirs, 0.67)
    yield _by_cpu("with SQLite history, beside without", history, plain, 1.25)
    yield _by_cpu("with a history that has the offers", again, plain, 1.25)
    yield _by_cpu("with a warm cache, beside a cold one", warm, cold, 1 / 1.5)
    with running_shop(10 * PAGES) as shop:
        large = bench.ours([shop], 10 * PAGES)
    time_grew, memory_grew = large.cpu / plain.cpu, large.megabytes / plain.megabytes
    result = f"{time_grew:.1f} × CPU, {memory_grew:.2f} × memory"
    is_met = time_grew <= 11 and memory_grew <= 1.5
    yield Row("ten times the pages", large, plain, result, "11 ×, 1.5 ×", is_met)


def start_up_row(bench: Bench) -> Row:
    with running_shop(1) as shop:
        theirs, ours = bench.medians(
            lambda: bench.handwritten(shop, 1), lambda: bench.ours([shop], 1)
        )
    return _by_cpu("one page, beside a bare spider", ours, theirs, 1.4)


def many_shops_row(bench: Bench) -> Row:
    with ExitStack() as stack:
        shops = [stack.enter_context(running_shop(1, seconds=0.2)) for _ in range(SHOPS)]
        one, many = bench.medians(lambda: bench.ours(shops[:1], 1), lambda: bench.ours(shops, 1))
    more = many.wall - one.wall
    work = f"{SHOPS} slow shops, beside one"
    return Row(work, many, one, f"{more:+.2f} s", "+1.5 s", more <= 1.5)


def measure(rounds: int) -> Iterator[Row]:
    # As pip does on installing, and has done for Scrapy.
    compileall.compile_dir(Path(sitespiders.__file__).parent, quiet=1)
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder), rounds)
        yield start_up_row(bench)
        yield many_shops_row(bench)
        yield from listing_rows(bench)


def _by_cpu(work: str, ours: Cost, beside: Cost, most: float) -> Row:
    ratio = ours.cpu / beside.cpu
    return Row(work, ours, beside, f"{ratio:.2f} × CPU", f"{most:.2f} ×", ratio <= most)
