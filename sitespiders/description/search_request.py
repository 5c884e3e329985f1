"""The request that sends a query to a shop."""

import json
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, quote, unquote_plus, urldefrag, urlencode, urlsplit

from sitespiders.description.model import QUERY, Description
from sitespiders.description.placeholders import with_marks
from sitespiders.urls import without_login

_PLACEHOLDER = re.compile(r"\{(query|page|cursor)\}")
# Quoted, the cursor is a value in GraphQL or JSON. Bare in a BODY, it is a GraphQL selection.
_BODY_PLACEHOLDER = re.compile(r'\{(query|page)\}|"\{(cursor)\}"')
_PARAM_PLACEHOLDER = re.compile(r'\{(query|page|cursor)\}|"\{(cursor)\}"')
# What a browser sends for a character that the form's charset lacks.
_UNENCODABLE = "xmlcharrefreplace"


@dataclass(frozen=True)
class SearchRequest:
    url: str
    method: str = "GET"
    body: bytes = b""
    content_type: str | None = None


def build_search_request(
    description: Description, query: str | None, page_index: int = 0, cursor: Any = None
) -> SearchRequest:
    """Build the request for page `page_index`, from 0. `cursor` is from the page before it.

    It holds marks for secrets and kept values, and not the login, which middlewares add.
    """
    paging, encoding = description.paging, description.encoding or "utf-8"
    page = paging.start + page_index * paging.step if paging else 1
    values: dict[str, Any] = {"query": query or "", "page": page}
    if paging and paging.cursor:
        values["cursor"] = cursor
    kept = description.kept_names
    url = _PLACEHOLDER.sub(
        lambda found: (
            quote_query(_as_text(values[found[1]]), encoding) if found[1] in values else found[0]
        ),
        urldefrag(without_login(with_marks(description.qhandl or "", kept))).url,
    )
    key, position = _get_key(description, values), _get_position(description, values)
    fixed = [] if description.method == "PLAIN" else with_marks(description.param, kept)
    filled = ((name, _filled(value, values, _PARAM_PLACEHOLDER)) for name, value in fixed)
    pairs = [pair for pair in filled if pair[0] not in key | position and pair[1] is not None]
    if description.body is not None:
        body = _filled(with_marks(description.body, kept), values, _BODY_PLACEHOLDER)
        body = body | key if isinstance(body, dict) else body
        in_address = dict([*parse_qsl(urlsplit(url).query, keep_blank_values=True), *fixed])
        for name in list(position):
            if (holder := _find_holder(body, name, may_add=name not in in_address)) is not None:
                holder[name] = position.pop(name)
        url = _with_parameters(url, [*pairs, *position.items()], encoding, replacing=position)
        return SearchRequest(url, "POST", json.dumps(body).encode(), "application/json")
    pairs += (key | position).items()
    if description.method == "POST":
        form = _encode(pairs, encoding)
        return SearchRequest(url, "POST", form.encode(), "application/x-www-form-urlencoded")
    return SearchRequest(_with_parameters(url, pairs, encoding, replacing=key | position))


def quote_query(query: str, encoding: str | None) -> str:
    """Spell a query for any part of an address."""
    return quote(query, "", encoding, _UNENCODABLE)


def _get_key(description: Description, values: dict[str, Any]) -> dict[str, Any]:
    """Return the parameter that KEY names, unless a placeholder carries the query."""
    if description.key and description.method != "PLAIN" and not description.mentions(QUERY):
        return {description.key: values["query"]}
    return {}


def _get_position(description: Description, values: dict[str, Any]) -> dict[str, Any]:
    """Return the parameter that PAGES names. The first page has no cursor, and goes as written."""
    pages = description.pages
    if not (pages and pages.parameter) or description.mentions(pages.placeholder):
        return {}
    value = values["cursor" if pages.cursor else "page"]
    return {} if value is None else {pages.parameter: value}


def _find_holder(body: Any, name: str, may_add: bool) -> dict[str, Any] | None:
    """Find the object in a JSON body that has the key `name`, or else should get it."""
    parts = [body]
    for part in parts:
        if isinstance(part, dict) and name in part:
            return part
        if isinstance(part, dict | list):
            parts += part.values() if isinstance(part, dict) else part
    if not (may_add and isinstance(body, dict)):
        return None
    if f"${name}" in str(body.get("query")) and not body.get("variables"):
        body["variables"] = {}
    variables = body.get("variables")  # GraphQL's
    return variables if isinstance(variables, dict) else body


def _filled(template: Any, values: dict[str, Any], placeholder: re.Pattern[str]) -> Any:
    """Fill in a JSON value. A placeholder that is the whole of a text keeps its value's type."""
    if isinstance(template, dict):
        return {key: _filled(item, values, placeholder) for key, item in template.items()}
    if isinstance(template, list):
        return [_filled(item, values, placeholder) for item in template]
    if not isinstance(template, str):
        return template
    if (whole := _PLACEHOLDER.fullmatch(template)) and whole[1] in values:
        return values[whole[1]]

    def fill(found: re.Match[str]) -> str:
        if (name := found[1] or found[2]) not in values:
            return found[0]
        return _as_text(values[name]) if found[1] else json.dumps(values[name])

    return placeholder.sub(fill, template)


def _as_text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, separators=(",", ":"))


def _encode(pairs: list[tuple[str, Any]], encoding: str) -> str:
    texts = [(name, _as_text(value)) for name, value in pairs]
    return urlencode(texts, encoding=encoding, errors=_UNENCODABLE)


def _with_parameters(
    url: str, pairs: list[tuple[str, Any]], encoding: str, replacing: Any = ()
) -> str:
    path, _, query = url.partition("?")
    kept = [pair for pair in query.split("&") if unquote_plus(pair.split("=")[0]) not in replacing]
    added = _encode(pairs, encoding)
    query = "&".join(part for part in (*kept, added) if part)
    return f"{path}?{query}" if query else path
