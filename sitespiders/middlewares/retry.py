"""Retry, but don't let a shop that hangs take many timeouts."""

from scrapy import Request, Spider
from scrapy.downloadermiddlewares.retry import RetryMiddleware
from scrapy.exceptions import DownloadTimeoutError
from scrapy.http import Response


class TimeoutRetryMiddleware(RetryMiddleware):
    """Until a shop has given a page, a request that times out gets one more try only."""

    def process_exception(
        self, request: Request, exception: Exception, spider: Spider | None = None
    ) -> Request | Response | None:
        if isinstance(exception, DownloadTimeoutError):
            states = getattr(self.crawler.spider, "crawl_states", {})
            state = states.get(request.meta.get("crawl_state"))
            if request.meta.get("timed_out_before") and not (state and state.pages):
                return None
            request.meta["timed_out_before"] = True
        return super().process_exception(request, exception)
