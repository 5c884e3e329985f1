"""The search page. One response grows as the shops answer, so it needs no JavaScript."""

import asyncio
from base64 import b64encode
from collections.abc import AsyncIterator, Mapping, Sequence
from functools import cache, partial
from hashlib import sha256
from typing import Any
from urllib.parse import parse_qs

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse, StreamingResponse
from markupsafe import Markup

from sitespiders import limits
from sitespiders.comparison.products import RankedOffer, Standing
from sitespiders.comparison.report.html import render_comparison, shop_colours, templates
from sitespiders.errors import InputError
from sitespiders.runner.live import REFRESH_SECONDS
from sitespiders.runner.result import CrawlResult
from sitespiders.web.access import Access
from sitespiders.web.api import check_query, get_searcher, wait_for_disconnect
from sitespiders.web.searcher import Search
from sitespiders.web.sites import Site

_FORM_MAX_BYTES = 4096

router = APIRouter(include_in_schema=False)


@router.get("/")
async def search_page(request: Request) -> Response:
    searcher, asked = get_searcher(request), request.query_params.getlist("sites")
    if not request.query_params.get("q", "").strip():
        chosen = searcher.sites.choose(asked)
        shops = _render("welcome", chosen, searcher.sites.health, _colours(chosen))
        return HTMLResponse(_render_top(request, chosen) + shops + _render("bottom"))
    query = check_query(request.query_params["q"])
    search = searcher.search(query, asked, partial(wait_for_disconnect, request))
    parts = _stream_page(_render_top(request, search.sites), search)
    return StreamingResponse(parts, media_type="text/html", headers={"X-Accel-Buffering": "no"})


@router.post("/")
async def sign_in(request: Request) -> Response:
    access: Access = request.app.state.access
    form = b""
    async for chunk in request.stream():
        if len(form := form + chunk) > _FORM_MAX_BYTES:
            raise HTTPException(413, "the form is too large")
    if access.token and not access.is_token(parse_qs(form.decode("latin-1")).get("token", [""])[0]):
        raise HTTPException(401, "wrong token", {"WWW-Authenticate": "Bearer"})
    response = RedirectResponse(f"./?{request.query_params}".removesuffix("?"), 303)
    access.set_cookie(request, response)
    return response


def render_error_page(
    request: Request, status: int, cause: str, headers: Mapping[str, str] | None
) -> Response:
    """Render an error. It names no site, since the caller may not have been let in."""
    if status == 401:
        body = _render_top(request, None, locked=True) + _render(
            "sign_in", request.method == "POST"
        )
    else:
        body = _render_top(request, None) + _render("problem", cause)
    return HTMLResponse(body + _render("bottom"), status, headers)


@cache
def content_security_policy() -> str:
    style, script = (b64encode(sha256(text.encode()).digest()).decode() for text in _assets())
    return (
        f"default-src 'none'; style-src 'sha256-{style}'; script-src 'sha256-{script}'; "
        "img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    )


async def _stream_page(top: bytes, search: Search) -> AsyncIterator[bytes]:
    """Send a part whenever offers arrive. The style sheet shows only the last."""
    yield top
    shown = None
    while not search.comparison.done():
        result = search.result
        if shown != (shown := (result.pending, len(result.offers))):
            yield _render_arrivals(result, search.sites)
        await asyncio.wait([search.comparison], timeout=REFRESH_SECONDS)
    try:
        yield render_comparison(search.comparison.result()).encode(errors="replace")
    except InputError as error:
        yield _render("problem", str(error))
    yield _render("bottom")


def _render_arrivals(result: CrawlResult, sites: Sequence[Site]) -> bytes:
    offers: dict[str, list[RankedOffer]] = {site.id: [] for site in sites}
    for offer in result.offers:
        offers[offer.site].append(RankedOffer(offer=offer, standing=Standing.RANKED))
    return _render("arrivals", result, offers, _colours(sites))


def _render_top(request: Request, chosen: Sequence[Site] | None, locked: bool = False) -> bytes:
    style, script = _assets()
    form = {
        "query": request.query_params.get("q", "").strip()[: limits.SERVE_MAX_QUERY_LENGTH * 2],
        "max_length": limits.SERVE_MAX_QUERY_LENGTH,
        "sites": list(get_searcher(request).sites.all().values()) if chosen else [],
        "chosen": [site.id for site in chosen or ()],
    }
    return _render("top", style, script, None if locked else form)


def _colours(sites: Sequence[Site]) -> dict[str, int]:
    return shop_colours(site.id for site in sites)


def _render(macro: str, *values: Any) -> bytes:
    html: str = getattr(templates(__package__).get_template("search.html").module, macro)(*values)
    return html.encode(errors="replace")


@cache
def _assets() -> tuple[Markup, Markup]:
    asset: Any = templates(__package__).globals["asset"]
    return asset("report.css") + asset("search.css"), asset("report.js") + asset("search.js")
