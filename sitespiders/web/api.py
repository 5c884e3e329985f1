"""The JSON routes."""

import asyncio
import json
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request, Response

from sitespiders import limits
from sitespiders.comparison.report.data import as_data
from sitespiders.comparison.report.wording import troubled_sites
from sitespiders.formats.feed_values import offer_to_record, serialize_value
from sitespiders.history.location import require_history_url
from sitespiders.history.store import load_price_histories
from sitespiders.outcomes import Status
from sitespiders.urls import clean_url, is_web_url
from sitespiders.web import schemas
from sitespiders.web.questions import checked_address, checked_query, leaving_of, refuse_others
from sitespiders.web.searches import Searcher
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


def _answers(model: type[schemas.Shape], *codes: int) -> dict[str, Any]:
    problems = {c: {"model": schemas.Problem, "description": _PROBLEMS[c]} for c in (401, *codes)}
    return {"response_model": model, "responses": problems}


router = APIRouter(prefix="/api", generate_unique_id_function=lambda route: route.name)


@router.get("/search", **_answers(schemas.Comparison, 422, 429, 503))
async def search(
    request: Request,
    q: Annotated[str, Query(description=_QUERY)],
    sites: Annotated[list[str], Query(description=_SITES, default_factory=list)],
) -> Response:
    """Search the shops and compare their offers. One that fails or is slow is named in `sites`."""
    refuse_others(request, "q", "sites")
    running = searcher_of(request).search(checked_query(q), sites, leaving_of(request))
    comparison = await running.comparison
    return JsonResponse({"partial": bool(troubled_sites(comparison))} | as_data(comparison))


@router.get("/product", **_answers(schemas.ProductPage, 403, 422, 429, 502, 504))
async def product(
    request: Request, url: Annotated[str, Query(description="One http or https address.")]
) -> Response:
    """Read one product page, of any shop. No link is followed."""
    refuse_others(request, "url")
    read = await searcher_of(request).read_product(checked_address(url), leaving_of(request))
    outcome = read.outcomes[0]
    if not outcome.was_read:
        raise HTTPException(_STATUS_CODES.get(outcome.status, 502), outcome.status_text)
    told = {"status": outcome.status, "cause": outcome.cause, "warnings": read.problems}
    return JsonResponse({"offers": [offer_to_record(offer) for offer in read.offers]} | told)


@router.get("/history", **_answers(schemas.History, 422, 503))
async def history(
    request: Request,
    q: Annotated[
        str, Query(description="Words, a code or an offer's address. Empty for all.")
    ] = "",
) -> Response:
    """The recorded prices of the offers that `q` names, or that a search for it has found."""
    refuse_others(request, "q")
    query = q.strip()
    if query:
        query = clean_url(checked_address(query)) if is_web_url(query) else checked_query(query)
    store, most = require_history_url(searcher_of(request).settings), limits.SERVE_MAX_HISTORIES
    found = await asyncio.to_thread(load_price_histories, store, query, most + 1)
    rows = [each.as_row() for each in found[:most]]
    return JsonResponse({"offers": rows, "truncated": len(found) > most})


@router.get("/sites", **_answers(schemas.Sites, 503))
async def sites(request: Request) -> Response:
    """The installed sites, and how each one's last search went."""
    installed = searcher_of(request).sites
    rows = [_site_data(site, installed.health.get(id)) for id, site in installed.all().items()]
    return JsonResponse({"sites": rows})


def searcher_of(request: Request) -> Searcher:
    searcher: Searcher = request.app.state.searcher
    return searcher


def _site_data(site: Site, health: Health | None) -> dict[str, Any]:
    return {
        "id": site.id,
        "name": site.shop,
        "rendered": site.is_rendered,
        "error": site.error,
        "health": health and _health_data(health),
    }


def _health_data(health: Health) -> dict[str, Any]:
    told = {
        name: getattr(health.outcome, name) for name in ("status", "cause", "offers", "seconds")
    }
    return told | {"at": health.at, "last_read_at": health.last_read_at}
