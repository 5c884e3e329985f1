"""One Scrapyd job's folder of results."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from scrapy import signals as scrapy_signals
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings
from scrapy.utils.asyncio import create_looping_call
from scrapy.utils.defer import deferred_from_coro

from sitespiders import limits
from sitespiders.errors import InputError
from sitespiders.formats.files import write_file
from sitespiders.items import Offer
from sitespiders.outcomes import SiteOutcome
from sitespiders.scrapyd import results
from sitespiders.scrapyd.results import JobOutcome, State
from sitespiders.spiders import signals

_HEARTBEAT_SECONDS = 1


class JobFolder:
    def __init__(self, path: Path, is_resumable: bool) -> None:
        self.path = path
        self.is_dispatched = path.name.startswith(results.DISPATCHED)
        self._scrapyd_pid = os.getppid()
        if not (is_resumable and self._was_cancelled()):
            shutil.rmtree(path, ignore_errors=True)
        self.write_outcome(JobOutcome(State.RUNNING))
        self._offers = (path / results.OFFERS).open("ab", buffering=0)
        _delete_old_folders(path.parent)

    @classmethod
    def beside_log(cls, job: str, settings: BaseSettings) -> Self | None:
        """None on a node without a logs_dir."""
        log = Path(settings["LOG_FILE"] or "")
        if log.name != f"{job}.log" or job in (".", ".."):
            return None
        return cls(log.absolute().parents[1] / results.FOLDER / job, bool(settings["JOBDIR"]))

    def take_report(self, settings: BaseSettings) -> None:
        """A REPORT without a folder would land where Scrapyd serves nothing."""
        name = "report.html" if settings["REPORT"] is None else str(settings["REPORT"])
        if name and Path(name).name == name:
            settings.set("REPORT", str(self.path / name), priority="cmdline")

    def follow(self, crawler: Crawler) -> None:
        self._crawler = crawler
        crawler.signals.connect(self._write_offer, scrapy_signals.item_scraped)
        crawler.signals.connect(self._start_beating, scrapy_signals.spider_opened)

    def write_outcome(self, outcome: JobOutcome) -> None:
        write_file(self.path / results.OUTCOME, outcome.to_json())

    def close(self, outcome: JobOutcome) -> None:
        self._offers.close()
        self.write_outcome(outcome)

    def _was_cancelled(self) -> bool:
        with suppress(OSError, ValueError):
            outcome = JobOutcome.from_json((self.path / results.OUTCOME).read_bytes())
            return outcome.state == State.CANCELLED
        return False

    def _write_offer(self, item: Any) -> None:
        try:
            if isinstance(item, Offer):
                self._offers.write(results.offer_line(item, with_identity=self.is_dispatched))
        except OSError as error:
            message = f"{results.OFFERS} can't be written: {error.strerror}"
            self._crawler.signals.send_catch_log(signals.run_problem, message=message, fatal=True)

    def _start_beating(self) -> None:
        create_looping_call(self._beat).start(_HEARTBEAT_SECONDS, now=False)

    def _beat(self) -> None:
        if self.is_dispatched and os.getppid() != self._scrapyd_pid:
            # Scrapyd has died, so another node is about to read this shop.
            deferred_from_coro(self._crawler.stop_async())
        sites: list[SiteOutcome] = getattr(self._crawler.spider, "outcomes", list)()
        with suppress(InputError):
            self.write_outcome(JobOutcome(State.RUNNING, sites=sites))


def _delete_old_folders(parent: Path) -> None:
    oldest = time.time() - limits.JOB_RESULTS_DAYS * 24 * 3600
    for folder in parent.iterdir():
        with suppress(OSError):  # another job is at it too
            if folder.stat().st_mtime < oldest:
                shutil.rmtree(folder)
