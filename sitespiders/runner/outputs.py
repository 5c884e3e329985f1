"""Refusing an output that can't be written, or that would harm a file the run reads."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Self
from urllib.parse import unquote, urlsplit

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import apply_uri_params
from scrapy.settings import BaseSettings
from scrapy.utils.conf import closest_scrapy_cfg

from sitespiders.errors import InputError
from sitespiders.formats import appending
from sitespiders.formats.files import is_same_file
from sitespiders.history.location import get_history_url
from sitespiders.items import FIELDS
from sitespiders.runner.feeds import LocalFeed, get_feed_options

# A file, and what it is to the run: "the price list".
Roles = Iterable[tuple[Any, str]]
MATCH_FILE_ROLE = "the match file"


class OutputCheck:
    """An extension that checks a crawl's outputs, before a shop is asked for anything."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        check_outputs(crawler.settings, getattr(crawler.spider, "input_files", ()), crawler.spider)
        return cls()


def check_outputs(settings: BaseSettings, inputs: Roles = (), spider: Spider | None = None) -> None:
    """Raise InputError for a feed or report that can't be written, or must not be."""
    refuse_overlap(list_outputs(settings, spider), [*inputs, *list_inputs(settings)])
    for feed, options in _local_feeds(settings, spider):
        path = feed.path
        assert path
        nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
        if nearest.is_dir() == (nearest == path) or not os.access(nearest, os.W_OK):
            raise InputError("the feed can't be written there", path)
        if not (feed.overwrite or feed.is_stream):
            _check_appendable(path, feed, options, spider)


def refuse_overlap(outputs: Roles, inputs: Roles) -> None:
    """Raise InputError if an output is an input or another output, by whatever path or link."""
    taken = [(Path(name).expanduser(), role) for name, role in inputs if _is_file(name)]
    for path, kind in outputs:
        if role := next((role for other, role in taken if is_same_file(path, other)), None):
            raise InputError(f"is {role}; give the {kind} another name", path)
        taken.append((path, f"{'a' if kind == 'feed' else 'the'} {kind}"))


def list_outputs(settings: BaseSettings, spider: Spider | None = None) -> Roles:
    """Yield the files that the settings have a run write to."""
    from sitespiders.pipelines.report import report_path  # not at every command's start

    if (log := settings["LOG_FILE"]) and not LocalFeed(Path(log), "").is_stream:
        yield Path(log), "log"
    for feed, _ in _local_feeds(settings, spider):
        if not feed.is_stream:
            yield feed.path, "feed"
    if settings["REPORT"]:
        yield report_path(settings, spider.name if spider else "compare"), "report"


def list_inputs(settings: BaseSettings) -> Roles:
    """Yield the files that the settings have any run read."""
    yield settings["AGAINST"], "the price list"
    yield settings["MATCH_FILE"] or "matches.yaml", MATCH_FILE_ROLE
    yield closest_scrapy_cfg(), "the project's configuration"
    yield getattr(sys.modules.get(settings["SETTINGS_MODULE"]), "__file__", None), "the settings"
    if (url := get_history_url(settings) or "").startswith("sqlite"):
        yield unquote(url.partition(":///")[2].partition("?")[0]), "the price history"
    # Not JSON, which may be a feed. A crawl names those of its own descriptions.
    for file in Path(settings["DESCRIPTIONS_DIR"] or "descriptions").expanduser().glob("*.y*ml"):
        yield file, "a description"


def _is_file(name: Any) -> bool:
    # Not Path's, which raises for a name as long as a URL can be.
    return isinstance(name, str | Path) and os.path.isfile(os.path.expanduser(name))  # noqa: PTH111, PTH113


def _local_feeds(
    settings: BaseSettings, spider: Spider | None
) -> Iterator[tuple[LocalFeed, dict[str, Any]]]:
    """Yield the feeds that are files, but for those whose name is not known yet."""
    elsewhere = set(settings.getwithbase("FEED_STORAGES")) - {"", "file"}
    for uri, options in get_feed_options(settings).items():
        with suppress(AttributeError, TypeError, ValueError):
            names = re.findall(r"%\((\w+)\)", uri)
            uri = apply_uri_params(uri, {name: getattr(spider, name) for name in names})
        is_elsewhere = "://" in uri.removeprefix("file:") or urlsplit(uri).scheme in elsewhere
        if "%(" not in uri and not is_elsewhere:
            yield LocalFeed.of(uri, options), options


def _check_appendable(
    path: Path, feed: LocalFeed, options: dict[str, Any], spider: Spider | None
) -> None:
    is_packed = options.get("postprocessing") and options["format"] in appending.STRUCTURED
    if is_packed and appending.has_content(path):
        raise InputError("a packed file can be appended to only as JSON Lines", path)
    is_ours = spider is None or hasattr(spider, "own_fields")
    fields = options["fields"] or (FIELDS if is_ours else ())
    headings = fields.values() if isinstance(fields, dict) else fields
    appending.check_appendable(path, feed.format, headings)
