"""The JSON routes, and the checks of what callers send."""

import asyncio
import json
import unicodedata
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request, Response

from sitespiders import limits
from sitespiders.comparison.report.data import as_data
from sitespiders.comparison.report.wording import sites_with_problems
from sitespiders.errors import unknown_name_message
from sitespiders.extraction.query_fit import clean_query
from sitespiders.formats.feed_values import offer_to_record, serialize_value
from sitespiders.history.location import require_history_url
from sitespiders.history.store import load_price_histories
from sitespiders.outcomes import Status
from sitespiders.urls import clean_url, is_web_url
from sitespiders.web import schemas
from sitespiders.web.searcher import Searcher
from sitespiders.web.sites import Health, Site

_STATUS_CODES = {Status.REFUSED: 403, Status.ROBOTS: 403, Status.TIMED_OUT: 504}
_PROBLEMS = {
    401: "The server has a token, and the request lacks it.",
    403: "The address is not public, or robots.txt forbids it.",
    422: "A parameter is missing, unknown, too long or wrong.",
    429: "Too many searches are running.",
    502: "The shop failed, or blocked us.",
    503: "The server's sites, settings or history can't be used.",
    504: "The shop took too long.",
}
_QUERY = f"What to search for, in at most {limits.SERVE_MAX_QUERY_LENGTH} characters."
_SITES = "Ids from /api/sites, repeated or with commas between. By default all."


class JsonResponse(Response):
    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return json.dumps(content, default=serialize_value, ensure_ascii=False).encode(
            errors="replace"
        )


def _responses(model: type[schemas.Schema], *codes: int) -> dict[str, Any]:
    problems = {
        code: {"model": schemas.Problem, "description": _PROBLEMS[code]} for code in (401, *codes)
    }
    return {"response_model": model, "responses": problems}


router = APIRouter(prefix="/api", generate_unique_id_function=lambda route: route.name)


@router.get("/search", **_responses(schemas.Comparison, 422, 429, 503))
async def search(
    request: Request,
    q: Annotated[str, Query(description=_QUERY)],
    sites: Annotated[list[str], Query(description=_SITES, default_factory=list)],
) -> Response:
    """Search the shops and compare their offers. One that fails or is slow is named in `sites`."""
    _refuse_other_parameters(request, "q", "sites")
    running = get_searcher(request).search(
        check_query(q), sites, partial(wait_for_disconnect, request)
    )
    comparison = await running.comparison
    flags = {"failed": running.result.has_failed, "partial": bool(sites_with_problems(comparison))}
    return JsonResponse(flags | as_data(comparison))


@router.get("/product", **_responses(schemas.ProductPage, 403, 422, 429, 502, 504))
async def product(
    request: Request, url: Annotated[str, Query(description="One http or https address.")]
) -> Response:
    """Read one product page, of any shop. No link is followed."""
    _refuse_other_parameters(request, "url")
    result = await get_searcher(request).read_product(
        _check_url(url), partial(wait_for_disconnect, request)
    )
    outcome = result.outcomes[0]
    if result.has_failed:
        cause = result.failure if result.is_broken else outcome.status_text
        raise HTTPException(_STATUS_CODES.get(outcome.status, 502), cause)
    fields = {"status": outcome.status, "cause": outcome.cause, "warnings": result.problems}
    return JsonResponse({"offers": [offer_to_record(offer) for offer in result.offers]} | fields)


@router.get("/history", **_responses(schemas.History, 422, 503))
async def history(
    request: Request,
    q: Annotated[
        str, Query(description="Words, a code or an offer's address. Empty for all.")
    ] = "",
) -> Response:
    """The recorded prices of the offers that `q` names, or that a search for it has found."""
    _refuse_other_parameters(request, "q")
    query = check_history_query(q)
    store, limit = require_history_url(get_searcher(request).settings), limits.SERVE_MAX_HISTORIES
    found = await asyncio.to_thread(load_price_histories, store, query, limit + 1)
    rows = [history.as_row() for history in found[:limit]]
    return JsonResponse({"offers": rows, "truncated": len(found) > limit})


@router.get("/sites", **_responses(schemas.Sites, 503))
async def sites(request: Request) -> Response:
    """The installed sites, and how each one's last search went."""
    installed = get_searcher(request).sites
    rows = [_site_data(site, installed.health.get(id)) for id, site in installed.all().items()]
    return JsonResponse({"sites": rows})


def get_searcher(request: Request) -> Searcher:
    searcher: Searcher = request.app.state.searcher
    return searcher


def check_query(text: str) -> str:
    query, limit = clean_query(text), limits.SERVE_MAX_QUERY_LENGTH
    if not query:
        raise HTTPException(422, "say what to search for: q is empty")
    if len(query) > limit:
        raise HTTPException(422, f"the query has {len(query):,} characters; the limit is {limit}")
    if any(unicodedata.category(char) == "Cc" for char in query):
        raise HTTPException(422, "the query holds a control character")
    return query


def check_history_query(text: str) -> str:
    """Check words or an offer's address, or nothing, which means all."""
    if not (query := text.strip()):
        return ""
    return clean_url(_check_url(query)) if is_web_url(query) else check_query(query)


def _check_url(text: str) -> str:
    url, limit = text.strip(), limits.SERVE_MAX_URL_LENGTH
    if len(url) > limit:
        raise HTTPException(422, f"the address has {len(url):,} characters; the limit is {limit:,}")
    if " " in url or not url.isprintable() or not is_web_url(url):
        raise HTTPException(422, "url must be one address that starts with http:// or https://")
    return url


def _refuse_other_parameters(request: Request, *names: str) -> None:
    """Refuse parameters besides `names`: ignoring `site=a` would search every shop."""
    for name in request.query_params:
        if name not in names:
            raise HTTPException(422, unknown_name_message("parameter", name[:80], names))
        if name != "sites" and len(request.query_params.getlist(name)) > 1:
            raise HTTPException(422, f"{name} may be given only once")


async def wait_for_disconnect(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


def _site_data(site: Site, health: Health | None) -> dict[str, Any]:
    return {
        "id": site.id,
        "name": site.shop,
        "rendered": site.is_rendered,
        "error": site.error,
        "health": health and _health_data(health),
    }


def _health_data(health: Health) -> dict[str, Any]:
    fields = {
        name: getattr(health.outcome, name) for name in ("status", "cause", "offers", "seconds")
    }
    return fields | {"at": health.at, "last_read_at": health.last_read_at}
