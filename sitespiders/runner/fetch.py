"""A spider for one page, with the same guard and manners as any crawl."""

from collections.abc import Iterable
from dataclasses import replace

from scrapy import Request
from scrapy.http import TextResponse

from sitespiders.description.model import Render
from sitespiders.spiders.base import Output, ShopSpider
from sitespiders.spiders.state import CrawlState
from sitespiders.urls import site_of

NO_OUTPUT: dict[str, object] = {"FEEDS": {}, "ITEM_PIPELINES": {}, "JOBDIR": None}


class FetchSpider(ShopSpider):
    name = "fetch"
    wanted: Request
    render: bool
    responses: list[TextResponse]

    def new_states(self) -> Iterable[CrawlState]:
        return [CrawlState(site_of(self.wanted.url))]

    def first_requests(self, state: CrawlState) -> Iterable[Request]:
        download_options = replace(
            self.download_options, render=Render.model_validate({}) if self.render else None
        )
        parts = {name: getattr(self.wanted, name) for name in ("method", "headers", "body")}
        parts |= {"cookies": self.wanted.cookies, "meta": self.wanted.meta}
        return [self.build_request(self.wanted.url, state, download_options, **parts)]

    def parse_page(self, response: TextResponse, state: CrawlState) -> Output:
        self.responses.append(response)
        return iter(())
