"""The order in which requests leave the scheduler."""

from collections import Counter
from typing import Any

from scrapy import Request
from scrapy.core.scheduler import Scheduler
from scrapy.pqueues import DownloaderAwarePriorityQueue


class MemoryScheduler(Scheduler):
    """Keeps no queue in JOBDIR, where `runner/jobdir.py` keeps the requests."""

    def __init__(self, **options: Any) -> None:
        options["jobdir"] = None
        super().__init__(**options)


class ShopQueue(DownloaderAwarePriorityQueue):
    """Lets shops take turns, and gives none more requests than its CONCURRENCY.

    Scrapy's own queue lets a slow shop's backlog fill the downloader, where it holds up the
    other shops.
    """

    def pop(self) -> Request | None:
        if not self.pqueues:
            return None
        active = self.crawler.engine.downloader.active
        busy = Counter(request.meta.get("download_slot") for request in active)
        concurrency = self.crawler.spider.concurrency  # type: ignore[union-attr]
        site = next((site for site in self.pqueues if busy[site] < concurrency(site)), None)
        if site is None:
            return None
        queue = self.pqueues.pop(site)
        request = queue.pop()
        if len(queue):
            self.pqueues[site] = queue
        else:
            queue.close()
        return request
