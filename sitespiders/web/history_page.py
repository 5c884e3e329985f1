"""The history page: what fell, what came back, and each product's chart."""

import asyncio
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, NamedTuple
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse

from sitespiders import limits
from sitespiders.comparison.report.chart import shop_colours
from sitespiders.comparison.report.html import templates
from sitespiders.errors import get_program_name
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
    settings = get_searcher(request).settings
    choice = Choice(check_history_query(q), show, days, start)
    url, since, page = get_history_url(settings), datetime.now(UTC) - timedelta(days=days), None
    if url:
        options = comparison_options(settings)
        page = await asyncio.to_thread(load_page, url, show, choice.q, since, start, options)
    values = {"since": since, "is_on": bool(url), "program": get_program_name()}
    return HTMLResponse(_render(request, choice, page, problem=None, **values))


def render_error_page(request: Request, status: int, cause: str) -> Response:
    """Render an error under the history's own search box."""
    choice = Choice(request.query_params.get("q", "")[: limits.SERVE_MAX_URL_LENGTH])
    return HTMLResponse(_render(request, choice, None, problem=cause), status)


def _render(request: Request, choice: Choice, page: EntryPage | None, **values: Any) -> bytes:
    template, root = templates(__package__).get_template("history.html"), path_to_root(request)
    body = template.render(root=root, choice=choice, page=page, colours=_colours(page), **values)
    return render_page(request, None, body.encode(errors="replace"), "Price history")


def _colours(page: EntryPage | None) -> dict[str, int]:
    entries = page.entries if page else []
    charted = (own.ranked for entry in entries for own in entry.product.history)
    return shop_colours({x.offer.site for x in (*charted, *(entry.ranked for entry in entries))})
