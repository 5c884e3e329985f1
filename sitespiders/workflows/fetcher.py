"""Single pages from a shop, for the commands that write and keep up descriptions."""

from scrapy import Request
from scrapy.http import TextResponse
from scrapy.settings import Settings

from sitespiders.description.model import Description
from sitespiders.description.search_request import build_search_request
from sitespiders.errors import InputError
from sitespiders.extraction.rules.offers import get_policies
from sitespiders.formats.lists import as_url
from sitespiders.learning.search.addresses import saved_from
from sitespiders.runner.calls import fetch, open_page
from sitespiders.spiders.options import DescribedShop, DownloadOptions
from sitespiders.urls import site_and_port


class PageFetcher:
    """Fetches fresh pages one at a time, each in a crawl of its own."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings.copy()
        self.settings.frozen = False
        self.settings.set("HTTPCACHE_EXPIRATION_SECS", 0, "cmdline")
        self._manners = DownloadOptions.from_settings(settings)

    def page(self, url: str, render: bool = False) -> TextResponse:
        return fetch(url, self.settings, render)

    def results(self, description: Description, query: str | None, index: int = 0) -> TextResponse:
        """Page `index`, from 0, of the results, asked for as a crawl would."""
        if description.needs_query and not query:
            raise InputError("has no sample to take a query from; add --query", description.path)
        question = build_search_request(description, query, index)
        headers = {"Content-Type": question.content_type} if question.content_type else {}
        request = Request(question.url, method=question.method, body=question.body, headers=headers)
        return self._as_described(description, request)

    def given(self, description: Description, url_or_file: str, usual_url: str) -> TextResponse:
        """A page that the user names. A file that tells no fitting address gets `usual_url`."""
        if url := as_url(url_or_file):
            return self._as_described(description, Request(url))
        page = open_page(url_or_file, self.settings)
        url = saved_from(page)
        return page.replace(url=url if url and get_policies(description, url) else usual_url)

    def _as_described(self, description: Description, request: Request) -> TextResponse:
        shop = DescribedShop.of(description, self._manners, None)
        options = shop.options(request.url, {site_and_port(shop.address)})
        request.headers.update(options["headers"])
        meta = shop.download_options.meta(site_and_port(request.url))
        described = request.replace(cookies=options.get("cookies"), meta=meta)
        return fetch(described, self.settings, shop.download_options.render is not None)
