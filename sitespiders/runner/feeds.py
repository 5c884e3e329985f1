"""Feed storages that never cost the user the last run's file."""

import io
import os
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.extensions import feedexport
from scrapy.settings import BaseSettings
from scrapy.utils.conf import feed_complete_default_values_from_settings
from scrapy.utils.misc import load_object
from w3lib.url import file_uri_to_path

from sitespiders.errors import InputError
from sitespiders.formats import appending
from sitespiders.formats.files import replacing, write_error
from sitespiders.items import Offer
from sitespiders.pipelines.exporters import CsvExporter
from sitespiders.runner.result import get_result
from sitespiders.spiders.signals import feed_finished, run_problem


@dataclass(frozen=True)
class LocalFeed:
    """A feed on this machine: a file, or standard output where `path` is None."""

    path: Path | None
    format: str
    overwrite: bool = False
    encoding: str = "utf-8"

    @classmethod
    def of(cls, uri: str, options: Mapping[str, Any]) -> Self:
        path = Path(file_uri_to_path(uri) if uri.startswith("file:") else uri)
        has_heading = options.get("item_export_kwargs", {}).get("include_headers_line", True)
        is_plain = has_heading and not options.get("postprocessing")
        return cls(
            None if uri.startswith("stdout:") else path,
            options.get("format", "") if is_plain else "",
            bool(options.get("overwrite")),
            options.get("encoding") or "utf-8",
        )

    @property
    def is_stream(self) -> bool:
        """Is it standard output, a pipe or a device, which can't be read or replaced?"""
        if self.path is None or self.path.absolute().is_relative_to("/dev/fd"):
            return True
        is_special = self.path.exists() and not self.path.is_file()
        return is_special or self.path.parent == Path("/dev")

    @property
    def would_replace(self) -> bool:
        return bool(self.path and self.overwrite and appending.has_content(self.path))

    @property
    def can_grow(self) -> bool:
        """May rows go straight into the file, because a run that breaks off harms nothing there?"""
        is_lines = self.format in appending.JSON_LINES or (self.format == "csv" and self.overwrite)
        return self.is_stream or (is_lines and not self.would_replace)

    def open(self) -> IO[bytes]:
        """Open the file itself, to add to it."""
        if self.path is None:
            return sys.stdout.buffer
        self.path.parent.mkdir(parents=True, exist_ok=True)
        file = self.path.open("ab")
        file.write(b"" if self.is_stream else appending.missing_line_end(self.path))
        return file

    def deliver(self, rows: IO[bytes]) -> None:
        """Write a finished feed. If that fails, InputError is raised and the file is as it was."""
        rows.seek(0)
        if self.path is None or self.is_stream:
            file = _FailSafeFile(self.open, keep_open=self.path is None)
            shutil.copyfileobj(rows, file)
            if error := file.finish():
                raise write_error(error, self)
        elif self.overwrite:
            with replacing(self.path) as draft:
                shutil.copyfileobj(rows, draft)
        else:
            appending.append_file(self.path, rows, self.format, self.encoding)

    def __str__(self) -> str:
        return str(self.path or "standard output")


class _FailSafeFile(io.BufferedIOBase):
    """A file that keeps its first error and writes no more. Scrapy would log one for each item."""

    def __init__(self, open_file: Callable[[], IO[bytes]], keep_open: bool = False) -> None:
        self.error: OSError | None = None
        self._keep_open = keep_open
        try:
            self.file = open_file()
        except OSError as error:
            self.error, self.file = error, io.BytesIO()

    def writable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self.file.seekable()

    def tell(self) -> int:
        return self.file.tell()

    def write(self, data: Any) -> int:
        try:
            if self.error is None:
                self.file.write(data)
        except OSError as error:
            self.error = error
        return len(data)

    def finish(self) -> OSError | None:
        """Write what is buffered, and return the first error."""
        try:
            self.file.flush() if self._keep_open else self.file.close()
        except OSError as error:
            self.error = self.error or error
        if self.error and self.file is getattr(sys.stdout, "buffer", None):
            discard_stdout()
        return self.error


def discard_stdout() -> None:
    """Give up on standard output, or Python would complain of it again at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class LocalFeedStorage:
    """Writes a feed to a temporary file, and from there to its place once it is whole.

    JSON Lines and a new CSV file grow in place, unless the crawl has a JOBDIR.
    """

    def __init__(self, crawler: Crawler, feed: LocalFeed) -> None:
        self.crawler = crawler
        self.feed = feed

    @classmethod
    def from_crawler(
        cls, crawler: Crawler, uri: str, *, feed_options: Mapping[str, Any] | None = None
    ) -> Self:
        return cls(crawler, LocalFeed.of(uri, feed_options or {}))

    def open(self, spider: Spider) -> _FailSafeFile:
        self.job = getattr(spider, "job", None)
        self.grows = self.feed.can_grow and not self.job
        if self.grows:
            return _FailSafeFile(self.feed.open, keep_open=self.feed.path is None)
        return _FailSafeFile(self.job.open_feed if self.job else self._open_temporary, True)

    def store(self, file: _FailSafeFile) -> None:
        try:
            if error := file.finish():
                self._fail(error)
            elif self.feed.would_replace and not self.grows and _gave_nothing(self.crawler):
                _report(self.crawler, f"{self.feed} is left as it was.")
            elif self.job:
                self.crawler.signals.send_catch_log(feed_finished, feed=self.feed, file=file.file)
            elif not self.grows:
                self.feed.deliver(file.file)
        except InputError as error:
            _report(self.crawler, f"A feed could not be written. {error}", fatal=True)
        finally:
            if not self.grows:
                with suppress(OSError):
                    file.file.close()

    def _fail(self, error: OSError) -> None:
        if self.job:
            self.job.fail(error)
        elif not isinstance(error, BrokenPipeError):  # as after `| head`
            if self.grows and self.feed.path and not self.feed.is_stream:
                _cut_unfinished_line(self.feed.path)
            raise write_error(error, self.feed)

    def _open_temporary(self) -> IO[bytes]:
        """Open a file with no name, by choice on the feed's own disk."""
        assert self.feed.path
        folder = next(filter(Path.is_dir, self.feed.path.absolute().parents))
        beside = folder if os.access(folder, os.W_OK) else None
        return TemporaryFile(dir=self.crawler.settings["FEED_TEMPDIR"] or beside)


class _KeepsLastUpload(feedexport.BlockingFeedStorage):
    """Uploads nothing after a run that gave nothing."""

    def open(self, spider: Spider) -> IO[bytes]:
        self.crawler = spider.crawler
        return super().open(spider)

    def store(self, file: IO[bytes]) -> Any:
        if not _gave_nothing(self.crawler):
            return super().store(file)
        file.close()
        return _report(self.crawler, "No feed was uploaded.")


class FTPFeedStorage(_KeepsLastUpload, feedexport.FTPFeedStorage):
    pass


class GCSFeedStorage(_KeepsLastUpload, feedexport.GCSFeedStorage):
    pass


class S3FeedStorage(_KeepsLastUpload, feedexport.S3FeedStorage):
    pass


def _gave_nothing(crawler: Crawler) -> bool:
    result = get_result(crawler)
    offers = [outcome.offers for outcome in result.outcomes]
    return result.has_failed and bool(offers) and not any(offers)


def _report(crawler: Crawler, message: str, fatal: bool = False) -> None:
    crawler.signals.send_catch_log(run_problem, message=message, fatal=fatal)


def _cut_unfinished_line(path: Path) -> None:
    with suppress(OSError), path.open("r+b") as file:
        start = file.seek(max(path.stat().st_size - (1 << 20), 0))
        if (end := file.read().rfind(b"\n") + 1) or not start:
            file.truncate(start + end)


def get_feed_options(settings: BaseSettings) -> dict[str, dict[str, Any]]:
    """Return each feed's address with its options, the defaults filled in."""
    return {
        str(uri): feed_complete_default_values_from_settings(options, settings, str(uri))
        for uri, options in settings.getdict("FEEDS").items()
    }


def write_feeds(offers: Sequence[Offer], settings: BaseSettings, keep_old: bool = False) -> None:
    """Write offers that come from no crawl to the local FEEDS. `keep_old` replaces no file."""
    own_fields = list(dict.fromkeys(name for offer in offers for name in offer.extra))
    for uri, options in get_feed_options(settings).items():
        feed, rows = LocalFeed.of(uri, options | {"postprocessing": None}), io.BytesIO()
        kind = load_object(settings.getwithbase("FEED_EXPORTERS")[options["format"]])
        exporter = kind(
            rows,
            fields_to_export=options["fields"],
            encoding=options["encoding"],
            indent=options["indent"],
            **({"own_fields": own_fields} if issubclass(kind, CsvExporter) else {}),
            **options["item_export_kwargs"],
        )
        exporter.start_exporting()
        for offer in offers:
            exporter.export_item(offer)
        exporter.finish_exporting()
        if not (keep_old and feed.would_replace):
            feed.deliver(rows)
