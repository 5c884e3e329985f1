"""The request that sends a query to a shop."""

import json
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote_plus, urldefrag, urlencode

from sitespiders.description.model import Description
from sitespiders.description.placeholders import with_marks
from sitespiders.urls import without_login

_PLACEHOLDER = re.compile(r"\{(query|page)\}")
# What a browser sends for a character that the form's charset lacks.
_UNENCODABLE = "xmlcharrefreplace"


@dataclass(frozen=True)
class SearchRequest:
    url: str
    method: str = "GET"
    body: bytes = b""
    content_type: str | None = None


def build_search_request(
    description: Description, query: str | None, page_index: int = 0
) -> SearchRequest:
    """The request for page `page_index`, from 0, of the results for `query`.

    It holds marks for secrets and kept values, and not the login, which middlewares add.
    """
    paging, encoding = description.paging, description.encoding or "utf-8"
    page = paging.start + page_index * paging.step if paging else 1
    values: dict[str, Any] = {"query": query or "", "page": page}
    kept = description.kept_names
    url = _PLACEHOLDER.sub(
        lambda found: quote(str(values[found[1]]), "", encoding, _UNENCODABLE),
        urldefrag(without_login(with_marks(description.qhandl or "", kept))).url,
    )
    carried = _carried(description, values)
    fixed = [] if description.method == "PLAIN" else with_marks(description.param, kept)
    pairs = [(name, _filled(value, values)) for name, value in fixed if name not in carried]
    if description.body is not None:
        body = _filled(with_marks(description.body, kept), values)
        body = body | carried if isinstance(body, dict) else body
        url = _with_parameters(url, pairs, encoding)
        return SearchRequest(url, "POST", json.dumps(body).encode(), "application/json")
    pairs += carried.items()
    if description.method == "POST":
        form = urlencode(pairs, encoding=encoding, errors=_UNENCODABLE)
        return SearchRequest(url, "POST", form.encode(), "application/x-www-form-urlencoded")
    return SearchRequest(_with_parameters(url, pairs, encoding, replacing=carried))


def _carried(description: Description, values: dict[str, Any]) -> dict[str, Any]:
    """The parameters that KEY and PAGES name, unless a placeholder carries their value."""
    carried = {}
    if description.key and description.method != "PLAIN" and not description.mentions("{query}"):
        carried[description.key] = values["query"]
    if description.pages and description.pages.parameter and not description.mentions("{page}"):
        carried[description.pages.parameter] = values["page"]
    return carried


def _filled(template: Any, values: dict[str, Any]) -> Any:
    if isinstance(template, dict):
        return {key: _filled(item, values) for key, item in template.items()}
    if isinstance(template, list):
        return [_filled(item, values) for item in template]
    if template == "{page}":
        return values["page"]
    if isinstance(template, str):
        return _PLACEHOLDER.sub(lambda found: str(values[found[1]]), template)
    return template


def _with_parameters(
    url: str, pairs: list[tuple[str, Any]], encoding: str, replacing: Any = ()
) -> str:
    path, _, query = url.partition("?")
    kept = [pair for pair in query.split("&") if unquote_plus(pair.split("=")[0]) not in replacing]
    added = urlencode(pairs, encoding=encoding, errors=_UNENCODABLE)
    query = "&".join(part for part in (*kept, added) if part)
    return f"{path}?{query}" if query else path
