"""The pages and the API as one application."""

from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sitespiders import __version__
from sitespiders.errors import InputError
from sitespiders.web import api, history_page, search_page
from sitespiders.web.access import Access
from sitespiders.web.searcher import Searcher

_HEADERS = {
    "Cache-Control": "private, no-cache",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_app(searcher: Searcher, access: Access) -> FastAPI:
    app = FastAPI(
        title="sitespiders",
        version=__version__,
        # These pages would load their scripts from other hosts.
        docs_url=None,
        redoc_url=None,
        # An absolute address would lose a proxy's sub-path.
        servers=[{"url": "."}],
        redirect_slashes=False,
    )
    app.state.searcher, app.state.access = searcher, access
    app.include_router(api.router)
    app.include_router(search_page.router)
    app.include_router(history_page.router)
    app.add_middleware(AccessMiddleware, access=access)
    for kind in (HTTPException, RequestValidationError, InputError):
        app.add_exception_handler(kind, _error_response)
    if access.token:
        _declare_token(app.openapi())
    return app


class AccessMiddleware:
    """Checks every request, and gives every response the security headers."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app = app
        self.access = access
        self.headers = _HEADERS | {"Content-Security-Policy": search_page.content_security_policy()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self.headers)
            await send(message)

        request, answer = Request(scope), self.app
        try:
            self.access.check(request)
        except HTTPException as refusal:
            answer = await _error_response(request, refusal)
        await answer(scope, receive, send_with_headers)


async def _error_response(request: Request, error: Exception) -> Response:
    headers: Mapping[str, str] | None = None
    if isinstance(error, HTTPException):
        status, cause, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RequestValidationError):
        status, cause = (
            422,
            "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors()),
        )
    else:  # the operator's mistake, not the caller's
        status, cause = 503, str(error)
    if request.scope["path"] == "/history" and status in (422, 503):
        return history_page.render_error_page(request, status, cause)
    if _wants_page(request, status):
        return search_page.render_error_page(request, status, cause, headers)
    return api.JsonResponse({"detail": cause}, status, headers)


def _wants_page(request: Request, status: int) -> bool:
    """Is the error for a person? In the API, only a browser that has lost its way gets a page."""
    if request.scope["path"].startswith((f"{api.router.prefix}/", "/openapi.json")):
        return status == 404 and "text/html" in request.headers.get("accept", "")
    return True


def _declare_token(document: dict[str, Any]) -> None:
    document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    document["security"] = [{"token": []}]
