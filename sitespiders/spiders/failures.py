"""Why a download failed, in words for the user."""

from http.client import responses

from OpenSSL import SSL
from scrapy import Request, exceptions
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError
from service_identity import CertificateError, VerificationError
from twisted.internet.error import ConnectionClosed
from twisted.web.client import RequestTransmissionFailed, ResponseFailed

from sitespiders.outcomes import PageError, Status
from sitespiders.page.diagnosis import is_bot_wall

PAST_THE_LAST_PAGE = (400, 404, 410)
_BLOCKING = (401, 403, 429, 451)
_CAUSES: dict[type | tuple[type, ...], str] = {
    exceptions.CannotResolveHostError: "the shop's name was not found",
    exceptions.DownloadConnectionRefusedError: "the connection was refused",
    exceptions.ResponseDataLossError: "the page broke off before its end",
    (CertificateError, VerificationError): "the shop's certificate could not be verified",
    ConnectionClosed: "the connection was closed before an answer",
}


class PageRefused(exceptions.IgnoreRequest):
    """One of our middlewares gave up on a page. Being an IgnoreRequest, it is not retried."""

    def __init__(self, status: Status, cause: str) -> None:
        super().__init__(cause)
        self.error = PageError(status, cause)


class RequestNotNeeded(exceptions.IgnoreRequest):
    """The crawl no longer needs this page."""


def page_error_from(error: BaseException, request: Request) -> PageError:
    """Say why `request` failed, in words for the user."""
    if isinstance(error, PageRefused):
        return error.error
    if isinstance(error, HttpError):
        return _http_error(error.response)
    if isinstance(error, exceptions.DownloadTimeoutError | TimeoutError):
        timeout = request.meta["download_timeout"]
        return PageError(Status.TIMED_OUT, f"no whole answer within {timeout:g} s")
    if isinstance(error, exceptions.IgnoreRequest) and request.meta.get("redirect_ttl") == 0:
        return PageError(Status.FAILED, f"more than {request.meta['redirect_times']} redirects")
    return PageError(Status.FAILED, _network_cause(error))


def _http_error(response: Response) -> PageError:
    cause = f"HTTP {response.status} {responses.get(response.status, '')}".strip()
    if is_bot_wall(response) and response.status not in _BLOCKING:
        return PageError(Status.BLOCKED, f"{cause}, with a bot wall")
    if 300 <= response.status < 400:
        return PageError(Status.REFUSED, f"{cause}: a redirect to no http(s) address")
    return PageError(Status.BLOCKED if response.status in _BLOCKING else Status.FAILED, cause)


def _network_cause(error: BaseException) -> str:
    """Describe a failed connection. Twisted wraps the cause, and Scrapy wraps that."""
    wrapper = error.__cause__ if isinstance(error, exceptions.DownloadFailedError) else error
    if isinstance(wrapper, ResponseFailed | RequestTransmissionFailed) and wrapper.reasons:
        error = wrapper.reasons[0].value
    if isinstance(error, SSL.Error) and error.args and isinstance(error.args[0], list):
        reasons = ", ".join(reason for *_, reason in error.args[0])
        return f"no secure connection could be made: {reasons}".removesuffix(": ")
    if known := next((cause for kind, cause in _CAUSES.items() if isinstance(error, kind)), None):
        return known
    return f"{type(error).__name__}: {' '.join(str(error).split())[:200]}".removesuffix(": ")
