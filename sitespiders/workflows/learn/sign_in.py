"""Learns a shop behind a sign-in or postcode wall, and writes the steps that pass it."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit

from scrapy.http import TextResponse

from sitespiders.description.model import Description
from sitespiders.description.secrets import Secrets
from sitespiders.description.yaml_loader import load_description
from sitespiders.errors import InputError, SearchError
from sitespiders.learning.search.session_steps import build_wall_step, find_sign_in_link
from sitespiders.outcomes import PageError
from sitespiders.page.diagnosis import find_wall
from sitespiders.page.document import Page
from sitespiders.page.walls import WALLS
from sitespiders.runner.configuration import GivenSettings
from sitespiders.runner.fetcher import PageFetcher
from sitespiders.urls import site_and_port, without_login
from sitespiders.workflows.learn.proposal import Proposal

_PASSABLE = (WALLS["sign in"], WALLS["postcode"])
_SEARCH_KEYS = ("QHANDL", "METHOD", "KEY", "PARAM", "ENCODING", "RENDER")


class NeedsSession(SearchError):
    """The shop is behind a wall. `written` has the steps, which need these `variables`."""

    def __init__(self, wall: PageError, written: dict[str, Any], variables: list[str]) -> None:
        super().__init__(wall.cause)
        self.written, self.variables = written, variables


class SessionFetcher(PageFetcher):
    """Fetches a shop's pages with its login and SESSION, and notes the wall that it meets."""

    def __init__(self, settings: GivenSettings, url: str, path: Path) -> None:
        super().__init__(settings)
        self.url, self.site = url, path.stem
        self.keys = _read_session_keys(path, url)
        # The page that stood in for the results, or for the shop; and the search that was tried.
        self.wall_page: TextResponse | None = None
        self.search: dict[str, Any] = {}

    def page(self, url: str, render: bool = False) -> TextResponse:
        if (self.keys or without_login(self.url) != self.url) and self._is_own(url):
            description = self.describe({"QHANDL": urljoin(url, "/"), "RENDER": render})
            page = self.given(description, url, url)
        else:
            page = super().page(url, render)
        if url == without_login(self.url):
            self.wall_page = page if find_wall(Page(page)) in _PASSABLE else None
        return page

    def results(self, description: Description, *args: Any, **kwargs: Any) -> TextResponse:
        page = super().results(self.describe(description.written), *args, **kwargs)
        self.wall_page = page if find_wall(Page(page)) in _PASSABLE else None
        if self.wall_page and not self.search and not description.extends:
            self.search = description.written
        return page

    def complete(self, written: dict[str, Any]) -> dict[str, Any]:
        """Add the login, and put the steps that pass the wall before any for a search's token."""
        keys = {"QHANDL": written["QHANDL"]} | self.keys | written
        if "SESSION" in self.keys:
            keys["SESSION"] = [*self.keys["SESSION"], *written.get("SESSION", ())]
        login, at, _ = urlsplit(self.url).netloc.rpartition("@")
        if at and self._is_own(keys["QHANDL"]):
            keys["QHANDL"] = without_login(keys["QHANDL"]).replace("://", f"://{login}@", 1)
        return keys

    def describe(self, written: dict[str, Any]) -> Description:
        keys = self.complete(written)
        return load_description(keys).with_source(self.site, None, keys)

    def _is_own(self, url: str) -> bool:
        return site_and_port(url) == site_and_port(self.url)


def learn_past_walls(fetcher: SessionFetcher, learn: Callable[[str], Proposal]) -> Proposal:
    """Learn, and at a wall add a step for it. Raises NeedsSession while its secrets are unset."""
    while True:
        try:
            proposal = learn(without_login(fetcher.url))
            if proposal.answers_query or not _add_step(fetcher):
                return proposal.with_keys(fetcher.complete(proposal.written))
        except (InputError, SearchError):
            if not _add_step(fetcher):
                raise


def _add_step(fetcher: SessionFetcher) -> bool:
    """Add a step for the wall that was met, and tell whether there is a new one to try."""
    response, fetcher.wall_page = fetcher.wall_page, None
    if response is None or (wall := find_wall(page := Page(response))) is None:
        return False
    step = build_wall_step(page, wall)
    if step is None and (link := find_sign_in_link(page, wall)):
        with suppress(SearchError):
            step = build_wall_step(Page(fetcher.page(link, "rendered" in response.flags)), wall)
    if step is None:
        advice = "no form for it was found; try --render, or write SESSION by hand"
        raise SearchError(f"{wall.cause}, and {advice}")
    steps = fetcher.keys.setdefault("SESSION", [])
    if any(isinstance(old, dict) and old.get("url") == step["url"] for old in steps):
        raise SearchError(f"{wall.cause}, even after the steps of SESSION")
    steps.append(step)
    search = {key: fetcher.search[key] for key in _SEARCH_KEYS if key in fetcher.search}
    draft = fetcher.describe((search or {"QHANDL": fetcher.url}) | {"POLICY": {".": "auto"}})
    if variables := Secrets(draft).read_environment():
        raise NeedsSession(wall, draft.written, variables)
    return True


def _read_session_keys(path: Path, url: str) -> dict[str, Any]:
    """Take the user's steps from the description that is being learnt again."""
    with suppress(InputError):
        old = load_description(path)
        if old.session and site_and_port(old.qhandl or "") == site_and_port(url):
            keys = {name.upper(): value for name, value in old.written.items()}
            given = keys.get("SESSION", [])
            steps = zip(given if isinstance(given, list) else [given], old.session, strict=False)
            kept = {name: keys[name] for name in ("HEADERS", "COOKIES") if name in keys}
            # A step that only fetches the search's token is found again.
            used = set(re.findall(r"[\w-]+", str([kept, [step.fields for step in old.session]])))
            own = [
                text for text, step in steps if step.form or step.fields or used & set(step.keep)
            ]
            return {"SESSION": own} | kept if own else {}
    return {}
