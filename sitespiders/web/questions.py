"""What callers may send, checked alike for the page and the API."""

import unicodedata
from functools import partial

from fastapi import HTTPException, Request

from sitespiders import limits
from sitespiders.errors import unknown_name_message
from sitespiders.urls import is_web_url
from sitespiders.web.searches import Leaving


def checked_query(text: str) -> str:
    query, most = " ".join(text.split()), limits.SERVE_MAX_QUERY_LENGTH
    if not query:
        raise HTTPException(422, "say what to search for: q is empty")
    if len(query) > most:
        raise HTTPException(422, f"the query has {len(query):,} characters; the limit is {most}")
    if any(unicodedata.category(each) == "Cc" for each in query):
        raise HTTPException(422, "the query holds a control character")
    return query


def checked_address(text: str) -> str:
    url, most = text.strip(), limits.SERVE_MAX_URL_LENGTH
    if len(url) > most:
        raise HTTPException(422, f"the address has {len(url):,} characters; the limit is {most:,}")
    if " " in url or not url.isprintable() or not is_web_url(url):
        raise HTTPException(422, "url must be one address that starts with http:// or https://")
    return url


def refuse_others(request: Request, *names: str) -> None:
    """Ignoring `site=a` would search every shop."""
    for name in request.query_params:
        if name not in names:
            raise HTTPException(422, unknown_name_message("parameter", name[:80], names))
        if name != "sites" and len(request.query_params.getlist(name)) > 1:
            raise HTTPException(422, f"{name} may be given only once")


def leaving_of(request: Request) -> Leaving:
    return partial(_until_gone, request)


async def _until_gone(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
