"""The history page: what fell, what came back, and each product's chart."""

import asyncio
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, NamedTuple
from urllib.parse import urlencode

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import HTMLResponse

from sitespiders.comparison.report.html import shop_colours, templates
from sitespiders.errors import InputError, get_program_name
from sitespiders.history.browsing import EntryPage, View, load_page
from sitespiders.history.location import get_history_url
from sitespiders.pipelines.report import comparison_options
from sitespiders.web.api import check_history_query, get_searcher
from sitespiders.web.search_page import path_to_root, render_page

_DEFAULT_DAYS = 7

router = APIRouter(include_in_schema=False)


class Choice(NamedTuple):
    """What the page's address asks for."""

    q: str = ""
    show: View = View.FELL
    days: int = _DEFAULT_DAYS
    start: int = 0

    def build_link(self, **changes: Any) -> str:
        """Link to the first page, or that at `start`, of a changed choice."""
        changed = (self._asdict() | {"start": 0} | changes).items()
        given = {name: value for name, value in changed if value != self._field_defaults[name]}
        return f"history?{urlencode(given)}".removesuffix("?")


@router.get("/history")
async def history_page(
    request: Request,
    q: str = "",
    show: View = View.FELL,
    days: Annotated[int, Query(ge=1, le=36_500)] = _DEFAULT_DAYS,
    start: Annotated[int, Query(ge=0, le=10**9)] = 0,
) -> Response:
    settings, choice = get_searcher(request).settings, Choice(q, show, days, start)
    url, since = get_history_url(settings), datetime.now(UTC) - timedelta(days=days)
    status, problem, page = 200, None, None
    try:
        choice = choice._replace(q=check_history_query(q))
        if url:
            options = comparison_options(settings)
            page = await asyncio.to_thread(load_page, url, show, choice.q, since, start, options)
    except HTTPException as error:
        status, problem = error.status_code, error.detail
    except InputError as error:
        status, problem = 503, str(error)
    body = (
        templates(__package__)
        .get_template("history.html")
        .render(
            root=path_to_root(request),
            choice=choice,
            since=since,
            page=page,
            problem=problem,
            is_on=bool(url),
            colours=_colours(page),
            program=get_program_name(),
        )
    )
    html = render_page(request, None, body.encode(errors="replace"), "Price history")
    return HTMLResponse(html, status)


def _colours(page: EntryPage | None) -> dict[str, int]:
    entries = page.entries if page else []
    charted = (own.ranked for entry in entries for own in entry.product.history)
    return shop_colours({x.offer.site for x in (*charted, *(entry.ranked for entry in entries))})
