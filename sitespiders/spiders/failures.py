"""From a failed download to words for the user."""

import re
from http.client import responses

from scrapy import exceptions
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError

from sitespiders import limits
from sitespiders.outcomes import PageError, Status
from sitespiders.page.kinds import is_bot_wall

PAST_THE_LAST_PAGE = (400, 404, 410)
_BLOCKING = (401, 403, 429, 451)
_CAUSES: dict[type, str] = {
    exceptions.CannotResolveHostError: "the shop's name was not found",
    exceptions.DownloadConnectionRefusedError: "the connection was refused",
    exceptions.ResponseDataLossError: "the page broke off before its end",
}


class PageRefused(exceptions.IgnoreRequest):
    """One of our middlewares gave up on a page. Being an IgnoreRequest, it is not retried."""

    def __init__(self, status: Status, cause: str) -> None:
        super().__init__(cause)
        self.error = PageError(status, cause)


class RequestNotNeeded(exceptions.IgnoreRequest):
    """The crawl no longer needs this page."""


def page_error_from(error: BaseException, timeout: float) -> PageError:
    if isinstance(error, PageRefused):
        return error.error
    if isinstance(error, HttpError):
        return _http_error(error.response)
    if isinstance(error, exceptions.DownloadTimeoutError | TimeoutError):
        return PageError(Status.TIMED_OUT, f"no whole answer within {timeout:g} s")
    return PageError(Status.FAILED, _CAUSES.get(type(error)) or _network_cause(error))


def _http_error(response: Response) -> PageError:
    cause = f"HTTP {response.status} {responses.get(response.status, '')}".strip()
    if is_bot_wall(response) and response.status not in _BLOCKING:
        return PageError(Status.BLOCKED, f"{cause}, with a bot wall")
    if 300 <= response.status < 400:
        return PageError(Status.REFUSED, f"{cause}: a redirect to no http(s) address")
    return PageError(Status.BLOCKED if response.status in _BLOCKING else Status.FAILED, cause)


def _network_cause(error: BaseException) -> str:
    text = str(error)
    if "max redirections" in text:
        return f"more than {limits.MAX_REDIRECTS} redirects"
    if re.search("certificate verify failed|VerificationError|CertificateError", text):
        return "the shop's certificate could not be verified"
    if re.search("ConnectionLost|ConnectionDone", text):
        return "the connection was closed before an answer"
    return f"{type(error).__name__}: {' '.join(text.split())[:200]}".removesuffix(": ")
