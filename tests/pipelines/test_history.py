import asyncio
import pickle
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.statscollectors import MemoryStatsCollector

from sitespiders.history.schema import REVISION
from sitespiders.history.store import load_price_histories
from sitespiders.pipelines import history
from sitespiders.pipelines.history import HistoryPipeline
from sitespiders.spiders import signals
from sitespiders.spiders.base import ShopSpider
from tests.history.samples import read_whole, seen


class Run:
    """The pipeline, driven as Scrapy drives it."""

    def __init__(self, url, state=None):
        self.crawler = Crawler(Spider, {"HISTORY_URL": url})
        self.crawler.stats = MemoryStatsCollector(self.crawler)
        self.crawler.spider = ShopSpider("shop")
        self.crawler.spider.state = pickle.loads(pickle.dumps(state or {}))
        self.problems = []
        self.crawler.signals.connect(self.note, signals.run_problem)
        self.pipeline = HistoryPipeline.from_crawler(self.crawler)

    def note(self, message, fatal):
        self.problems.append((message, fatal))

    def crawl(self, offers, *outcomes, before_closing=None):
        async def drive():
            await self.pipeline.open_spider()
            for offer in offers:
                assert await self.pipeline.process_item(offer) is offer
            if before_closing:
                await before_closing()
            await self.pipeline.close_spider()

        self.crawler.spider.outcomes = lambda: list(outcomes)
        asyncio.run(drive())
        return self.crawler.spider.state


@pytest.fixture
def url(tmp_path):
    return f"sqlite:///{tmp_path}/history.db"


def gone(url):
    return [known.offer.sku for known in load_price_histories(url) if known.offer.vanished_at]


def test_off_costs_no_import():
    with pytest.raises(NotConfigured):
        Run("")
    modules = (
        "sitespiders.pipelines.history, sitespiders.commands.history, sitespiders.commands.watch"
    )
    code = f"import sys, {modules}; assert not {{'sqlalchemy', 'apprise'}} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_cached_pages_and_resumed_crawls_make_nothing_vanish(url):
    Run(url).crawl([seen(0, "1", sku) for sku in "ABC"], read_whole("kettle"))
    Run(url).crawl([seen(0, "1", "A"), seen(1, "1", "B"), seen(1, "1", "C")], read_whole("kettle"))
    assert gone(url) == []
    paused = Run(url).crawl([seen(2, "1", "A")], read_whole())
    assert gone(url) == []
    Run(url, paused).crawl([seen(3, "1", "B")], read_whole("kettle"))
    assert gone(url) == ["C"]
    Run(url).crawl([], read_whole("kettle"))
    assert gone(url) == ["C"]
    Run(url).crawl([], read_whole("kettle"))
    assert gone(url) == ["A", "B", "C"]


def test_an_offer_in_a_later_batch_keeps_its_identity_from_one_that_shares_its_code(
    url, monkeypatch
):
    monkeypatch.setattr(history, "BATCH_SIZE", 1)
    Run(url).crawl([seen(0, "50")])
    Run(url).crawl([seen(1, "30", url="https://shop.example/other"), seen(1, "50")])
    assert [len(known.trend.points) for known in load_price_histories(url)] == [1, 1]
    Run(url).crawl([seen(2, "25", name="SALE Acme Kettle K1", url="https://shop.example/other")])
    assert [known.trend.high for known in load_price_histories(url)] == [50, 30]


def test_full_batches_and_slow_crawls_are_written_before_the_end(url, monkeypatch):
    monkeypatch.setattr(history, "BATCH_SIZE", 2)
    monkeypatch.setattr(history, "BATCH_SECONDS", 0.01)
    run = Run(url)

    async def until_all_are_stored():
        async with asyncio.timeout(30):
            while run.crawler.stats.get_value("history/recorded") != 3:
                await asyncio.sleep(0.01)
        assert len(load_price_histories(url)) == 3

    run.crawl([seen(0, "1", sku) for sku in "ABC"], before_closing=until_all_are_stored)


def test_a_store_that_comes_back_is_used_again_but_lost_offers_have_not_vanished(url, monkeypatch):
    Run(url).crawl([seen(0, "1", sku) for sku in "AB"])
    monkeypatch.setattr(history, "BATCH_SIZE", 1)
    monkeypatch.setattr(history, "PAUSE_AFTER_FAILURE_SECONDS", 0)

    def set_version(version):
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as store, store:
            store.execute("UPDATE alembic_version SET version_num = ?", [version])

    def offers():
        set_version("9999")
        yield from (seen(1, "1", "A"), seen(1, "1", "A"))
        set_version(REVISION)
        yield seen(1, "2", "B")

    run = Run(url)
    run.crawl(offers(), read_whole("kettle"))
    assert len(run.problems) == 1
    assert [known.current for known in load_price_histories(url)] == [1, 2]


def test_a_server_that_never_answers_does_not_hang_the_crawl(monkeypatch):
    monkeypatch.setattr(history, "WRITE_SECONDS", 0.2)
    monkeypatch.setattr(history, "BATCH_SIZE", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        run = Run(f"postgresql://me:s3cret@127.0.0.1:{silent.getsockname()[1]}/prices")
        run.crawl([seen(0, "1", sku) for sku in "ABC"], read_whole("kettle"))
    ((message, fatal),) = run.problems
    assert ("no answer" in message, fatal) == (True, False)
    assert run.crawler.stats.get_value("history/lost") == 3
