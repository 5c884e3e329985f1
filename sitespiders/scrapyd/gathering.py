"""What `scrapy dispatch` does on this machine, before and after the jobs."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

from scrapy.settings import BaseSettings

from sitespiders.description.shipped import SUFFIXES
from sitespiders.errors import InputError
from sitespiders.history.location import HistoryError, get_history_url
from sitespiders.pipelines.exporters import check_feeds
from sitespiders.scrapyd.arguments import history_for_jobs
from sitespiders.scrapyd.dispatching import SiteRun
from sitespiders.spiders.arguments import catalog_from


def plan(sites: str, arguments: Mapping[str, str], settings: BaseSettings) -> list[SiteRun]:
    """Named sites are not looked up here: a node may have a description that we lack."""
    named = [site.strip() for site in sites.split(",") if site.strip()]
    chosen: dict[str, str] = {}
    catalog = catalog_from(settings)
    for given in named or catalog.select():
        id = Path(given).stem if given.lower().endswith(SUFFIXES) else given
        # The egg holds the user's descriptions by id, and not at their paths on this machine.
        site = id if Path(given).parent == catalog.folder else given
        if chosen.setdefault(id, site) != site:
            raise InputError(f"two different descriptions have the id {id!r}")
    return [SiteRun(id, {**arguments, "sites": site}) for id, site in chosen.items()]


def prepare_feeds(settings: BaseSettings) -> None:
    """Fill in the feeds' names as Scrapy would, and refuse those that can't be written."""
    time = datetime.now(UTC).isoformat(timespec="seconds").replace(":", "-")
    feeds = {
        str(uri).replace("%(time)s", time).replace("%(name)s", "site"): options
        for uri, options in settings.getdict("FEEDS").items()
    }
    if any("%(" in uri or ("://" in uri and not uri.startswith("file:")) for uri in feeds):
        raise InputError("a feed must be a file on this machine; its name may hold name and time")
    settings.set("FEEDS", feeds, priority="cmdline")
    check_feeds(settings)


def record_history(runs: Sequence[SiteRun], began: datetime, settings: BaseSettings) -> list[str]:
    """Record what the jobs could not be asked to. Gives the problem, if there is one."""
    if history_for_jobs(settings) or not (url := get_history_url(settings)):
        return []
    from sitespiders.history.store import record_offers, record_vanished

    try:
        for run in runs:
            record_offers(url, run.offers)
            if run.outcome.whole_queries:
                oldest = min((offer.seen_at or began for offer in run.offers), default=began)
                record_vanished(url, [run.outcome], {run.outcome.site: oldest})
    except HistoryError as error:
        return [f"Prices were not recorded: {error}"]
    return []
