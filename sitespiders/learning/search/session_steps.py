"""Writes the steps of SESSION: for a search form's token, and for a sign-in or postcode form."""

import json
import re
from dataclasses import replace
from typing import Any

from scrapy.http import TextResponse

from sitespiders.description.model import QUERY
from sitespiders.learning.listing import find_unique_css
from sitespiders.learning.search.addresses import Search
from sitespiders.outcomes import PageError
from sitespiders.page.class_names import names_say
from sitespiders.page.document import Page
from sitespiders.page.elements import Element
from sitespiders.page.walls import WALLS, takes_postcode
from sitespiders.urls import drop_parameters, without_secrets

Step = dict[str, Any]

_TYPED = ("text", "email", "tel", "number", "search")


def with_session(search: Search, home: TextResponse) -> Search:
    """Return the search with a step that fetches the form's page, for its cookies and tokens."""
    keep: dict[str, dict[str, str]] = {}
    parameters = list(search.parameters)
    for field, value in search.tokens:
        name = f"token{len(keep) + 1 if keep else ''}"
        if value:
            keep[name] = {"css": f"input[name={json.dumps(field)}]::attr(value)"}
        parameters.append((field, value and f"{{{name}}}"))
    step = {"url": without_secrets(home.url)} | ({"keep": keep} if keep else {})
    return replace(search, parameters=parameters, session=[step])


def may_hide_token(search: Search) -> bool:
    """Tell whether a field that is not named like a token has a value like one."""
    values = (value for _, value in search.parameters if value != QUERY)
    return any(len(value) >= 4 and re.search(r"\d|[a-z][A-Z]", value) for value in values)


def with_changed_as_tokens(search: Search, later: list[Search]) -> Search:
    """Take for tokens the fields that have other values when the form is fetched again."""
    for other in later:
        if (other.address, dict(other.parameters).keys()) == (
            search.address,
            dict(search.parameters).keys(),
        ):
            changed = [pair for pair in search.parameters if pair not in other.parameters]
            steady = [pair for pair in search.parameters if pair not in changed]
            return replace(search, parameters=steady, tokens=[*search.tokens, *changed])
    return search


def build_wall_step(page: Page, wall: PageError) -> Step | None:
    """Return the step that fills in the page's form with secrets, or None if it has none."""
    find_fields = _find_sign_in_fields if wall == WALLS["sign in"] else _find_postcode_fields
    for form in page.root.iter("form") if page.is_html else ():
        if fields := find_fields([field for field in form.iter("input") if field.get("name")]):
            # Less the address to go back to, which was that of the search.
            url = drop_parameters(page.url, lambda _, value: value.startswith(("/", "http")))
            css = find_unique_css(form)
            return {"url": without_secrets(url), "form": {"css": css}, "fields": fields}
    return None


def find_sign_in_link(page: Page, wall: PageError) -> str | None:
    links = page.root.iter("a") if page.is_html and wall == WALLS["sign in"] else ()
    return next((page.get_link(a) for a in links if names_say(a.get("href", ""), "sign_in")), None)


def _find_sign_in_fields(inputs: list[Element]) -> dict[str, str]:
    """Find the fields that a sign-in form needs filled.

    A form with two passwords makes an account, and is never sent.
    """
    passwords = [field for field in inputs if _get_type(field) == "password"]
    if len(passwords) != 1 or passwords[0].get("autocomplete") == "new-password":
        return {}
    before = inputs[: inputs.index(passwords[0])]
    users = [field for field in before if _get_type(field) in _TYPED]
    if len(users) > 2:
        return {}
    names = ["user"] if len(users) == 1 else ["account", "user"]
    fields = {
        field.get("name"): f"{{secret:{name}}}" for field, name in zip(users, names, strict=False)
    }
    return fields | {passwords[0].get("name"): "{secret:password}"}


def _find_postcode_fields(inputs: list[Element]) -> dict[str, str]:
    return {field.get("name"): "{secret:postcode}" for field in filter(takes_postcode, inputs)}


def _get_type(field: Element) -> str:
    return str(field.get("type") or "text").lower()
