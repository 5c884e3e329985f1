"""The search page. One response grows as the shops answer, so it needs no JavaScript."""

import asyncio
from base64 import b64encode
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache, partial
from hashlib import sha256
from typing import Any
from urllib.parse import parse_qs

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse, StreamingResponse
from markupsafe import Markup

from sitespiders import limits
from sitespiders.comparison.products import RankedOffer, Standing
from sitespiders.comparison.report.chart import shop_colours
from sitespiders.comparison.report.html import render_comparison, templates
from sitespiders.errors import InputError
from sitespiders.extraction.query_fit import clean_query
from sitespiders.runner.live import REFRESH_SECONDS
from sitespiders.runner.result import CrawlResult
from sitespiders.web.access import PAGES, Access
from sitespiders.web.api import check_query, get_searcher, wait_for_disconnect
from sitespiders.web.searcher import Search
from sitespiders.web.sites import Site

_FORM_MAX_BYTES = 4096

router = APIRouter(include_in_schema=False)


@dataclass
class SearchForm:
    """The form, filled in from the page's address."""

    query: str
    sites: list[Site] = field(default_factory=list)
    # The ids that the address names, less those in `removed`. Empty means all.
    chosen: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    max_length: int = limits.SERVE_MAX_QUERY_LENGTH


@router.get("/")
async def search_page(request: Request) -> Response:
    searcher, form = get_searcher(request), _fill_form(request)
    if not form.query:
        sites, note = searcher.sites.choose(form.chosen), searcher.settings["REPORT_NOTE"]
        shops = _render("welcome", sites, searcher.sites.health, _colours(sites), note)
        return HTMLResponse(render_page(request, form, shops))
    query = check_query(request.query_params["q"])
    search = searcher.search(query, form.chosen, partial(wait_for_disconnect, request))
    top = _render("top", *_assets(), "./", form, searched_at=datetime.now(UTC))
    parts = _stream_page(top, search)
    return StreamingResponse(parts, media_type="text/html", headers={"X-Accel-Buffering": "no"})


@router.post("/")
@router.post("/history")
async def sign_in(request: Request) -> Response:
    access: Access = request.app.state.access
    form = b""
    async for chunk in request.stream():
        if len(form := form + chunk) > _FORM_MAX_BYTES:
            raise HTTPException(413, "the form is too large")
    if access.token and not access.is_token(parse_qs(form.decode("latin-1")).get("token", [""])[0]):
        raise HTTPException(401, "wrong token", {"WWW-Authenticate": "Bearer"})
    response = RedirectResponse(_link_to_page(request), 303)
    access.set_cookie(request, response)
    return response


def render_error_page(
    request: Request, status: int, cause: str, headers: Mapping[str, str] | None
) -> Response:
    """Render an error. A caller who is not let in gets no form, since it names the shops."""
    if status == 401:
        body = _render("sign_in", _link_to_page(request), request.method == "POST")
        page = render_page(request, None, body, "Sign in")
    elif status == 403 or request.method != "GET":
        page = render_page(request, None, _render("dead_end", cause, path_to_root(request)))
    elif status == 404:
        body = _render("dead_end", "nothing is at this address", path_to_root(request))
        page = render_page(request, _fill_form(request), body, "Page not found")
    else:
        page = render_page(request, _fill_form(request), _render("problem", cause))
    return HTMLResponse(page, status, headers)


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
    yield _render("bottom", "./")


def _render_arrivals(result: CrawlResult, sites: Sequence[Site]) -> bytes:
    offers: dict[str, list[RankedOffer]] = {site.id: [] for site in sites}
    for offer in result.offers:
        offers[offer.site].append(RankedOffer(offer=offer, standing=Standing.RANKED))
    return _render("arrivals", result, offers, _colours(sites))


def _fill_form(request: Request) -> SearchForm:
    installed = get_searcher(request).sites
    # Long enough to show a query that is refused for its length.
    query = clean_query(request.query_params.get("q", ""))[: limits.SERVE_MAX_QUERY_LENGTH * 2]
    try:
        chosen, removed = installed.split_ids(request.query_params.getlist("sites"))
        return SearchForm(query, list(installed.all().values()), chosen, removed)
    except HTTPException:  # the folder can't be read, as the page will say
        return SearchForm(query)


def render_page(
    request: Request, form: SearchForm | None, body: bytes, heading: str | None = None
) -> bytes:
    root = path_to_root(request)
    return _render("top", *_assets(), root, form, heading) + body + _render("bottom", root)


def path_to_root(request: Request) -> str:
    """Return a relative link to the search page, which also holds under a proxy's sub-path."""
    depth: int = request.scope["raw_path"].count(b"/") - 1
    return "../" * depth or "./"


def _link_to_page(request: Request) -> str:
    """Link to the page that was asked for, or to the search page if there is no such."""
    name = request.scope["path"][1:] if request.scope["path"] in PAGES else ""
    return f"{path_to_root(request)}{name}?{request.query_params}".removesuffix("?")


def _colours(sites: Sequence[Site]) -> dict[str, int]:
    return shop_colours(site.id for site in sites)


def _render(macro: str, *values: Any, **options: Any) -> bytes:
    macros = templates(__package__).get_template("search.html").module
    html: str = getattr(macros, macro)(*values, **options)
    return html.encode(errors="replace")


@cache
def _assets() -> tuple[Markup, Markup]:
    asset: Any = templates(__package__).globals["asset"]
    return asset("report.css") + asset("search.css"), asset("report.js") + asset("search.js")
