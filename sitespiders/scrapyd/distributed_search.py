"""What `scrapy dispatch` does on this machine, before and after the jobs."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from sitespiders import limits
from sitespiders.comparison.products import Comparison
from sitespiders.description.shipped import SUFFIXES
from sitespiders.errors import InputError
from sitespiders.formats.appending import has_content
from sitespiders.formats.scalars import parse_number
from sitespiders.history.location import HistoryError, get_history_url
from sitespiders.history.recording import record_crawl
from sitespiders.outcomes import nothing_was_read
from sitespiders.pipelines import report
from sitespiders.runner.feeds import write_feeds
from sitespiders.runner.outputs import check_outputs
from sitespiders.scrapyd.client import SPIDER, read_targets
from sitespiders.scrapyd.dispatcher import Dispatcher, SiteTask
from sitespiders.spiders.arguments import catalog_from, refuse_misspelt, split_argument
from sitespiders.spiders.lists import distinct_queries, read_queries

_LOCAL_SETTINGS = re.compile(
    r"FEED.*|REPORT.*|AGAINST|COMPARE_.*|RATES|MATCH_FILE|HISTORY_URL|JOBDIR"
    r"|UNDERCUT|MIN_MARGIN|VAT|LOG_(FILE.*|ENABLED)"
)
_SECRET_SETTING = re.compile(r".*_(PASS|PASSWORD|TOKEN|SECRET\w*|API_KEY)")
_PASSWORD = re.compile(r"(?:://|^)[^\s:/]*:(?!//).*@|password=", re.IGNORECASE)


class DistributedSearch:
    """A search split into one job for each site. Whatever is wrong is refused before any job."""

    def __init__(
        self,
        spider_args: Mapping[str, Any],
        settings: BaseSettings,
        on_event: Callable[[str], None],
    ) -> None:
        given = dict(spider_args)
        refuse_misspelt(given, ("query", "queries", "sites", "limit", "tag"))
        parse_number("limit", given.get("limit"), int)
        listed = read_queries(given.pop("queries", None) or [])
        self.queries = distinct_queries([given.pop("query", ""), *listed])
        if not self.queries:
            raise InputError("say what to search for")
        self.settings = settings
        self.targets = read_targets()
        sites = given.pop("sites", "")
        shared = {name: str(value) for name, value in given.items()} | encode_queries(self.queries)
        tasks = _plan_tasks(sites, shared, settings)
        _prepare_feeds(settings)
        report.check_settings(settings)
        self.dispatcher = Dispatcher(tasks, build_job_settings(settings), on_event)
        self._began = datetime.now(UTC)

    def write_output(self) -> Comparison | None:
        """Write the feeds, the history and the report from the jobs' offers.

        If no job finished there is no comparison. If no shop was read, the last run's files stay.
        """
        tasks = self.dispatcher.tasks
        if not any(task.result for task in tasks):
            return None
        offers = [offer for task in tasks for offer in task.offers]
        outcomes = [task.outcome for task in tasks]
        keep_old = nothing_was_read(outcomes)
        write_feeds(offers, self.settings, keep_old)
        if (url := get_history_url(self.settings)) and not _shared_history_url(self.settings):
            try:
                record_crawl(url, offers, outcomes, self._began)
            except HistoryError as error:
                self.dispatcher.problems.append(f"Prices were not recorded: {error}")
        comparison = report.compare_offers(offers, outcomes, self.settings, self.queries)
        path = report.report_path(self.settings, SPIDER)
        if path and not (keep_old and has_content(path)):
            report.write_report(comparison, path)
        return comparison


def encode_queries(queries: Sequence[str]) -> dict[str, str]:
    """Turn queries into spider arguments."""
    text = json.dumps(queries)
    if len(text) > limits.DISPATCH_MAX_QUERY_BYTES:
        raise InputError(
            f"the queries are longer than the limit of {limits.DISPATCH_MAX_QUERY_BYTES:,} bytes; "
            "dispatch them in parts"
        )
    return split_argument("queries", text)


def build_job_settings(settings: BaseSettings) -> dict[str, str]:
    """Pick the settings to send to a job: what -s gave. The project's own are in the egg."""
    given = {
        name: json.dumps(value.copy_to_dict()) if isinstance(value, BaseSettings) else str(value)
        for name, value in settings.items()
        if settings.getpriority(name) == SETTINGS_PRIORITIES["cmdline"]
        and not _LOCAL_SETTINGS.fullmatch(name)
    }
    for name, value in given.items():
        if _PASSWORD.search(value) or _SECRET_SETTING.fullmatch(name):
            raise InputError(
                f"{name} holds a password, and Scrapyd shows a job's settings in its log and in "
                "listjobs.json; put it in settings.py and deploy again"
            )
    return given | {"FEEDS": "{}", "REPORT": "", "HISTORY_URL": _shared_history_url(settings) or ""}


def _shared_history_url(settings: BaseSettings) -> str | None:
    """HISTORY_URL, unless it is a file on this machine or would show Scrapyd a password."""
    url = get_history_url(settings) or ""
    return url if url.startswith("postgres") and not _PASSWORD.search(url) else None


def _plan_tasks(sites: str, arguments: Mapping[str, str], settings: BaseSettings) -> list[SiteTask]:
    """Make a task for each site. A named one is not looked up: a node may have what we lack."""
    named = [site.strip() for site in sites.split(",") if site.strip()]
    chosen: dict[str, str] = {}
    catalog = catalog_from(settings)
    for given in named or catalog.select():
        id = Path(given).stem if given.lower().endswith(SUFFIXES) else given
        # The egg holds the user's descriptions by id, and not at their paths on this machine.
        site = id if Path(given).absolute().parent == catalog.folder.absolute() else given
        if chosen.setdefault(id, site) != site:
            raise InputError(f"two different descriptions have the id {id!r}")
    return [SiteTask(id, {**arguments, "sites": site}) for id, site in chosen.items()]


def _prepare_feeds(settings: BaseSettings) -> None:
    """Fill in the feeds' names as Scrapy would, and refuse those that can't be written."""
    time = datetime.now(UTC).isoformat(timespec="seconds").replace(":", "-")
    feeds = {
        str(uri).replace("%(time)s", time).replace("%(name)s", SPIDER): options
        for uri, options in settings.getdict("FEEDS").items()
    }
    if any("%(" in uri or ("://" in uri and not uri.startswith("file:")) for uri in feeds):
        raise InputError("a feed must be a file on this machine; its name may hold name and time")
    settings.set("FEEDS", feeds, priority="cmdline")
    check_outputs(settings)
