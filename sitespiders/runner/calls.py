"""Blocking calls that crawl."""

import gzip
import logging
from pathlib import Path
from typing import Any

from scrapy import Request, Spider
from scrapy.http import HtmlResponse, TextResponse

from sitespiders.description.catalog import Sites
from sitespiders.errors import InputError, SearchError
from sitespiders.formats.files import read_bytes
from sitespiders.formats.lists import as_url, checked_url
from sitespiders.items import Offer
from sitespiders.outcomes import Status
from sitespiders.runner import reactor
from sitespiders.runner.crawl import CrawlResult, GivenSettings, full_settings, run_crawl
from sitespiders.runner.fetch import NO_OUTPUT, FetchSpider

logger = logging.getLogger(__name__)


def search(query: str, sites: Sites = None, settings: GivenSettings = None) -> list[Offer]:
    """Send `query` to the shops and wait for their offers.

    `sites` are ids, paths, mappings or descriptions; by default all in DESCRIPTIONS_DIR.
    A shop that fails is logged as a warning. If all do, SearchError is raised.
    """
    result = crawl("site", settings, query=query, sites=sites)
    failed = [each for each in result.outcomes if each.status not in (Status.OK, Status.NO_RESULTS)]
    causes = [f"{outcome.site}: {outcome.status_text}" for outcome in failed]
    if not any(outcome.was_read for outcome in result.outcomes):
        raise SearchError(f"no shop could be read. {'; '.join(causes)}")
    for message in (*causes, *result.problems):
        logger.warning("%s", message)
    return result.offers


def crawl(spider: str | type[Spider], settings: GivenSettings, **spider_args: Any) -> CrawlResult:
    running = reactor.submit(run_crawl(spider, settings, spider_args))
    try:
        return running.result()
    except KeyboardInterrupt:
        running.cancel()
        raise


def fetch(wanted: str | Request, settings: GivenSettings, render: bool = False) -> TextResponse:
    request = Request(checked_url(wanted)) if isinstance(wanted, str) else wanted
    quiet = full_settings(settings)
    quiet.setdict(NO_OUTPUT, priority="cmdline")
    responses: list[TextResponse] = []
    result = crawl(FetchSpider, quiet, wanted=request, render=render, responses=responses)
    if not responses:
        outcome = result.outcomes[0]
        raise SearchError(f"{outcome.failed_pages[0].url}: {outcome.status_text}")
    return responses[0]


def open_page(url_or_file: str, settings: GivenSettings, render: bool = False) -> TextResponse:
    """A page from the web, or a saved one, which may be gzipped."""
    if url := as_url(url_or_file):
        return fetch(url, settings, render)
    path = Path(url_or_file).expanduser()
    if render:
        raise InputError("--render needs an address, not a file", path)
    body = read_bytes(path)
    try:
        body = gzip.decompress(body) if path.suffix == ".gz" else body
    except (OSError, EOFError) as error:
        raise InputError(f"can't be unpacked: {error}", path) from error
    return HtmlResponse(path.absolute().as_uri(), body=body)
