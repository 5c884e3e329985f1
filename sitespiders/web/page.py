"""The search page. One response grows as the shops answer, so it needs no JavaScript."""

import asyncio
from base64 import b64encode
from collections.abc import AsyncIterator, Mapping, Sequence
from functools import cache
from hashlib import sha256
from typing import Any
from urllib.parse import parse_qs

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse, StreamingResponse
from markupsafe import Markup

from sitespiders import limits
from sitespiders.comparison.model import RankedOffer, Standing
from sitespiders.comparison.report.html import render_comparison, shop_colours, templates
from sitespiders.errors import InputError
from sitespiders.runner.live import GLANCE_SECONDS, Progress
from sitespiders.web.access import Access
from sitespiders.web.api import searcher_of
from sitespiders.web.questions import checked_query, leaving_of
from sitespiders.web.searches import Search, with_broken
from sitespiders.web.sites import Site

_FORM_MAX_BYTES = 4096

router = APIRouter(include_in_schema=False)


@router.get("/")
async def search_page(request: Request) -> Response:
    searcher, asked = searcher_of(request), request.query_params.getlist("sites")
    if not request.query_params.get("q", "").strip():
        chosen = searcher.sites.choose(asked)
        shops = _part("welcome", chosen, searcher.sites.health, _colours(chosen))
        return HTMLResponse(_top(request, chosen) + shops + _part("bottom"))
    query = checked_query(request.query_params["q"])
    search = searcher.search(query, asked, leaving_of(request))
    parts = _growing(_top(request, search.sites), search)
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
    access.admit(request, response)
    return response


def problem_page(
    request: Request, status: int, cause: str, headers: Mapping[str, str] | None
) -> Response:
    """Names no site: the caller may not have been let in."""
    if status == 401:
        body = _top(request, None, locked=True) + _part("sign_in", request.method == "POST")
    else:
        body = _top(request, None) + _part("problem", cause)
    return HTMLResponse(body + _part("bottom"), status, headers)


@cache
def content_security_policy() -> str:
    style, script = (b64encode(sha256(each.encode()).digest()).decode() for each in _assets())
    return (
        f"default-src 'none'; style-src 'sha256-{style}'; script-src 'sha256-{script}'; "
        "img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    )


async def _growing(top: bytes, search: Search) -> AsyncIterator[bytes]:
    """The style sheet shows only the last of these parts."""
    yield top
    shown = None
    while not search.comparison.done():
        progress = with_broken(search.crawl.progress, search.sites)
        if shown != (shown := (progress.pending, len(progress.offers))):
            yield _arrivals(progress, search.sites)
        await asyncio.wait([search.comparison], timeout=GLANCE_SECONDS)
    try:
        yield render_comparison(search.comparison.result()).encode(errors="replace")
    except InputError as error:
        yield _part("problem", str(error))
    yield _part("bottom")


def _arrivals(progress: Progress, sites: Sequence[Site]) -> bytes:
    offers: dict[str, list[RankedOffer]] = {site.id: [] for site in sites}
    for offer in progress.offers:
        offers[offer.site].append(RankedOffer(offer=offer, standing=Standing.RANKED))
    return _part("arrivals", progress, offers, _colours(sites))


def _top(request: Request, chosen: Sequence[Site] | None, locked: bool = False) -> bytes:
    style, script = _assets()
    form = {
        "query": request.query_params.get("q", "").strip()[: limits.SERVE_MAX_QUERY_LENGTH * 2],
        "max_length": limits.SERVE_MAX_QUERY_LENGTH,
        "sites": list(searcher_of(request).sites.all().values()) if chosen else [],
        "chosen": [site.id for site in chosen or ()],
    }
    return _part("top", style, script, None if locked else form)


def _colours(sites: Sequence[Site]) -> dict[str, int]:
    return shop_colours(site.id for site in sites)


def _part(macro: str, *values: Any) -> bytes:
    html: str = getattr(templates(__package__).get_template("search.html").module, macro)(*values)
    return html.encode(errors="replace")


@cache
def _assets() -> tuple[Markup, Markup]:
    asset: Any = templates(__package__).globals["asset"]
    return asset("report.css") + asset("search.css"), asset("report.js") + asset("search.js")
