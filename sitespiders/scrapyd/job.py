"""The folder of results that a Scrapyd job leaves for its user, or for `scrapy dispatch`.

Scrapyd itself keeps neither a job's exit status nor its standard error.
"""

import json
import logging
import os
import shutil
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from scrapy import signals as scrapy_signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.settings import BaseSettings
from scrapy.utils.asyncio import create_looping_call
from scrapy.utils.defer import deferred_from_coro

from sitespiders import limits
from sitespiders.errors import InputError, SearchError
from sitespiders.formats.feed_values import offer_to_record
from sitespiders.formats.files import write_file
from sitespiders.items import FIELDS, Offer
from sitespiders.outcomes import SiteOutcome
from sitespiders.pipelines.item_conversion import ItemConverter
from sitespiders.runner.result import CrawlResult, get_result
from sitespiders.spiders import signals

if TYPE_CHECKING:
    from pydantic import TypeAdapter

logger = logging.getLogger(__name__)

# Under logs/PROJECT/. Scrapyd serves all of that, and deletes only from the spiders' folders.
RESULTS_FOLDER = "results"
OFFERS_FILE = "offers.jl"
OUTCOME_FILE = "outcome.json"
DISPATCH_PREFIX = "dispatch-"

_HEARTBEAT_SECONDS = 1
# The parts of an identity that feeds leave out, by their keys in offers.jl.
_IDENTITY_KEYS = {"#twin": "twin", "#inferred": "is_condition_inferred", "#aliases": "aliases"}


class JobState(StrEnum):
    RUNNING = "running"
    OK = "ok"
    FAILED = "failed"
    CANCELLED = "cancelled"


@dataclass
class JobOutcome:
    """What outcome.json holds."""

    state: JobState
    # Why the job itself broke. One that failed without an error could read none of its shops.
    error: str | None = None
    sites: list[SiteOutcome] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    updated: datetime = field(default_factory=lambda: datetime.now(UTC))

    @classmethod
    def from_result(cls, result: CrawlResult) -> Self:
        state = JobState.FAILED if result.has_failed else JobState.OK
        return cls(
            JobState.CANCELLED if result.was_interrupted else state,
            error=" ".join(result.problems) if result.is_broken else None,
            sites=result.outcomes,
            problems=result.problems,
        )

    @staticmethod
    def from_json(data: bytes) -> "JobOutcome":
        outcome: JobOutcome = _validator(JobOutcome).validate_python(json.loads(data))
        return outcome

    def to_json(self) -> bytes:
        return json.dumps(asdict(self), indent=2, default=datetime.isoformat).encode() + b"\n"


def offer_to_line(offer: Offer, with_identity: bool) -> bytes:
    """Write a line of offers.jl. History needs the part of an identity that feeds leave out."""
    parts = {key: part for key, name in _IDENTITY_KEYS.items() if (part := getattr(offer, name))}
    line = json.dumps(offer_to_record(offer) | (parts if with_identity else {}), ensure_ascii=False)
    return line.encode(errors="backslashreplace") + b"\n"


def offer_from_line(line: bytes) -> Offer:
    record = dict(json.loads(line))
    fields = {name: record.pop(name) for name in FIELDS if name in record}
    fields |= {name: record.pop(key) for key, name in _IDENTITY_KEYS.items() if key in record}
    fields["extra"] = record
    offer: Offer = _validator(Offer).validate_python(fields)
    return offer


@cache
def _validator(kind: type) -> "TypeAdapter[Any]":
    """Built on first use, since every crawl imports this module."""
    from pydantic import TypeAdapter

    return TypeAdapter(kind)


class JobRecorder:
    """An extension that fills the job's folder. It is off where Scrapyd didn't start the crawl."""

    def __init__(self, crawler: Crawler, folder: Path) -> None:
        self.crawler = crawler
        self.folder = folder
        self._is_dispatched = folder.name.startswith(DISPATCH_PREFIX)
        self._scrapyd_pid = os.getppid()
        self._converter = ItemConverter(crawler.settings)
        self._heartbeat = create_looping_call(self._beat)
        self._redirect_report(crawler.settings)
        has_crashed = _read_state(folder) == JobState.RUNNING
        _reset_folder(folder, crawler.settings, JobOutcome(JobState.RUNNING))
        self._offers = (folder / OFFERS_FILE).open("ab", buffering=0)
        if has_crashed:  # JOBDIR passes on the crashed run's offers again
            self._offers.truncate(min(self._sizes.get(folder, 0), self._offers.tell()))
        crawler.signals.connect(self._spider_opened, scrapy_signals.spider_opened)
        crawler.signals.connect(self._write_offer, scrapy_signals.item_scraped)
        crawler.signals.connect(self._spider_closed, scrapy_signals.spider_closed)
        crawler.signals.connect(self._engine_stopped, scrapy_signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not (folder := _find_folder(getattr(crawler.spider, "_job", None), crawler.settings)):
            raise NotConfigured
        return cls(crawler, folder)

    def _redirect_report(self, settings: BaseSettings) -> None:
        """Put REPORT into the job's folder.

        A REPORT without a folder would land where Scrapyd serves nothing.
        """
        name = "report.html" if settings["REPORT"] is None else str(settings["REPORT"])
        if name and Path(name).name == name:
            settings.set("REPORT", str(self.folder / name), priority="cmdline")

    def _spider_opened(self) -> None:
        self._heartbeat.start(_HEARTBEAT_SECONDS, now=False)

    @property
    def _sizes(self) -> dict[Path, int]:
        """The size of offers.jl when a job last stopped in good order, which JOBDIR keeps."""
        sizes: dict[Path, int] = getattr(self.crawler.spider, "state", {}).setdefault("sizes", {})
        return sizes

    def _spider_closed(self) -> None:
        self._sizes[self.folder] = os.fstat(self._offers.fileno()).st_size

    def _write_offer(self, item: Any) -> None:
        try:
            if offer := self._converter.convert(item):
                self._offers.write(offer_to_line(offer, with_identity=self._is_dispatched))
        except OSError as error:
            message = f"{OFFERS_FILE} can't be written: {error.strerror}"
            self.crawler.signals.send_catch_log(signals.run_problem, message=message, fatal=True)

    def _beat(self) -> None:
        if self._is_dispatched and os.getppid() != self._scrapyd_pid:
            # Scrapyd has died, so another node is about to read this shop.
            deferred_from_coro(self.crawler.stop_async())
        outcome = JobOutcome(JobState.RUNNING, sites=get_result(self.crawler).outcomes)
        with suppress(InputError):
            write_file(self.folder / OUTCOME_FILE, outcome.to_json())

    def _engine_stopped(self) -> None:
        if self._heartbeat.running:
            self._heartbeat.stop()
        self._offers.close()
        outcome = JobOutcome.from_result(get_result(self.crawler))
        try:
            write_file(self.folder / OUTCOME_FILE, outcome.to_json())
        except InputError as error:
            logger.error("%s", error)


def record_start_error(job: str | None, settings: BaseSettings, error: Exception) -> None:
    """If this is a Scrapyd job, say in its folder why the crawl could not start."""
    if not (folder := _find_folder(job, settings)):
        return
    message = str(error)
    if not isinstance(error, InputError | SearchError):
        message = f"the job raised {type(error).__name__}"
        logger.error("%s", message, exc_info=error)
    _reset_folder(folder, settings, JobOutcome(JobState.FAILED, message))


def _find_folder(job: str | None, settings: BaseSettings) -> Path | None:
    """Find the job's folder from its log. None outside Scrapyd, and on a node without logs_dir."""
    log = Path(settings["LOG_FILE"] or "")
    if not job or log.name != f"{job}.log" or job in (".", ".."):
        return None
    return log.absolute().parents[1] / RESULTS_FOLDER / job


def _reset_folder(folder: Path, settings: BaseSettings, outcome: JobOutcome) -> None:
    """Set aside an earlier job of this id, unless this one resumes it, and delete old folders."""
    is_resumed = settings["JOBDIR"] and _read_state(folder) in (
        JobState.CANCELLED,
        JobState.RUNNING,
    )
    if folder.exists() and not is_resumed:
        _set_aside(folder)
    write_file(folder / OUTCOME_FILE, outcome.to_json())
    oldest = time.time() - limits.JOB_RESULTS_DAYS * 24 * 3600
    for other in folder.parent.iterdir():
        with suppress(OSError):  # another job is at it too
            if other.stat().st_mtime < oldest:
                shutil.rmtree(other)


def _set_aside(folder: Path) -> None:
    """Rename JOB to JOB.1, or to the number after the highest in use."""
    names = (other.name.rpartition(".") for other in folder.parent.iterdir())
    taken = (int(number) for job, _, number in names if job == folder.name and number.isdecimal())
    folder.rename(folder.with_name(f"{folder.name}.{max(taken, default=0) + 1}"))


def _read_state(folder: Path) -> JobState | None:
    with suppress(OSError, ValueError):
        return JobOutcome.from_json((folder / OUTCOME_FILE).read_bytes()).state
    return None
