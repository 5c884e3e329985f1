"""Retry, but don't let a shop that hangs take many timeouts."""

from scrapy import Request, Spider
from scrapy.downloadermiddlewares.retry import RetryMiddleware
from scrapy.exceptions import DownloadTimeoutError
from scrapy.http import Response

from sitespiders.spiders.base import ShopSpider


class TimeoutRetryMiddleware(RetryMiddleware):
    """Retries a timeout only once, until the shop has given a page."""

    def process_exception(
        self, request: Request, exception: Exception, spider: Spider | None = None
    ) -> Request | Response | None:
        if isinstance(exception, DownloadTimeoutError):
            shop_spider = self.crawler.spider
            state = shop_spider.state_of(request) if isinstance(shop_spider, ShopSpider) else None
            if request.meta.get("timed_out_before") and not (state and state.pages):
                return None
            request.meta["timed_out_before"] = True
        return super().process_exception(request, exception)
