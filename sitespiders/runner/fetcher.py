"""Fetching single pages, for the commands that write and keep up descriptions."""

import gzip
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from scrapy import Request
from scrapy.http import HtmlResponse, TextResponse

from sitespiders.addon import add_all_defaults
from sitespiders.description.model import Description, Render
from sitespiders.description.search_request import build_search_request
from sitespiders.description.secrets import Secrets
from sitespiders.errors import InputError, SearchError
from sitespiders.extraction.query_fit import list_search_terms
from sitespiders.extraction.rules.offers import get_policies
from sitespiders.formats.files import read_bytes
from sitespiders.learning.search.addresses import find_original_url
from sitespiders.outcomes import Status
from sitespiders.runner.configuration import NO_OUTPUT, GivenSettings, load_settings
from sitespiders.runner.crawl import crawl
from sitespiders.spiders.base import Output, ShopSpider
from sitespiders.spiders.lists import as_url, checked_url
from sitespiders.spiders.options import DescribedShop, DownloadOptions
from sitespiders.spiders.state import CrawlState
from sitespiders.urls import site_and_port, site_of


class FetchError(SearchError):
    """A page could not be fetched. `status` says in which way."""

    def __init__(self, cause: str, status: Status) -> None:
        super().__init__(cause)
        self.status = status


class PageFetcher:
    """Fetches fresh pages one at a time, each in a crawl of its own."""

    def __init__(self, settings: GivenSettings) -> None:
        self.settings = load_settings(settings)
        self.settings.set("HTTPCACHE_EXPIRATION_SECS", 0, "cmdline")
        add_all_defaults(self.settings)
        self._download_options = DownloadOptions.from_settings(self.settings)

    def page(self, url: str, render: bool = False) -> TextResponse:
        return fetch(url, self.settings, render)

    def results(
        self, description: Description, query: str | None, index: int = 0, cursor: Any = None
    ) -> TextResponse:
        """Fetch page `index`, from 0, of the results, as a crawl would."""
        if description.needs_query and not query:
            raise InputError("has no sample to take a query from; add --query", description.path)
        if description.phrase_search and query:
            query = next(iter(list_search_terms(query)), query)
        search = build_search_request(description, query, index, cursor)
        headers = {"Content-Type": search.content_type} if search.content_type else {}
        request = Request(search.url, method=search.method, body=search.body, headers=headers)
        request.meta["page"] = index
        return self._fetch_as_described(description, request)

    def given(self, description: Description, url_or_file: str, usual_url: str) -> TextResponse:
        """Fetch or read the user's page. A file that tells no fitting address gets `usual_url`."""
        if url := as_url(url_or_file):
            return self._fetch_as_described(description, Request(url))
        page = open_page(url_or_file, self.settings)
        url = find_original_url(page)
        return page.replace(url=url if url and get_policies(description, url) else usual_url)

    def _fetch_as_described(self, description: Description, request: Request) -> TextResponse:
        shop = DescribedShop.of(description, self._download_options, None)
        options = shop.options(request.url, {site_and_port(shop.address)})
        request.headers.update(options["headers"])
        meta = shop.download_options.meta(site_and_port(request.url)) | request.meta
        render = shop.download_options.render is not None
        return fetch(request.replace(meta=meta), self.settings, render, description)


def fetch(
    wanted: str | Request,
    settings: GivenSettings,
    render: bool = False,
    description: Description | None = None,
) -> TextResponse:
    """Download one page, or raise FetchError with the cause."""
    request = Request(checked_url(wanted)) if isinstance(wanted, str) else wanted
    loaded = load_settings(settings)
    loaded.setdict(NO_OUTPUT, priority="cmdline")
    responses: list[TextResponse] = []
    result = crawl(
        FetchSpider,
        loaded,
        wanted=request,
        render=render,
        responses=responses,
        description=description,
    )
    if not responses:
        outcome = result.outcomes[0]
        raise FetchError(f"{outcome.failed_pages[0].url}: {outcome.status_text}", outcome.status)
    return responses[0]


def open_page(url_or_file: str, settings: GivenSettings, render: bool = False) -> TextResponse:
    """Download a page or read a saved one, which may be gzipped."""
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


class FetchSpider(ShopSpider):
    """Fetches one page, with the same guard and politeness as any crawl."""

    name = "fetch"
    wanted: Request
    render: bool
    responses: list[TextResponse]
    description: Description | None

    def prepare(self) -> None:
        if self.description:
            self.secrets[self.description.site] = Secrets.load(self.description)
        else:
            self.add_address(self.wanted.url)
            self.wanted.meta["secrets"] = site_and_port(self.wanted.url)

    def new_states(self) -> Iterable[CrawlState]:
        return [CrawlState(site_of(self.wanted.url))]

    def first_requests(self, state: CrawlState) -> Iterable[Request]:
        download_options = replace(
            self.download_options, render=Render.model_validate({}) if self.render else None
        )
        parts = {name: getattr(self.wanted, name) for name in ("method", "headers", "body")}
        parts |= {"meta": self.wanted.meta}
        return [self.build_request(self.wanted.url, state, download_options, **parts)]

    def parse_page(self, response: TextResponse, state: CrawlState) -> Output:
        self.responses.append(response)
        return iter(())
