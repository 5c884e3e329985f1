"""Hold a shop's requests until its SESSION is made, and make it again when it has lapsed."""

import asyncio
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Self
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from sitespiders.description.secrets import Secrets
from sitespiders.extraction.rules.offers import build_page
from sitespiders.middlewares.credentials import STEP, get_secrets
from sitespiders.middlewares.session.steps import StepRunner, find_form, finds, has_password_field
from sitespiders.outcomes import PageError, Status
from sitespiders.page import diagnosis
from sitespiders.page.document import Page
from sitespiders.page.walls import WALLS
from sitespiders.spiders.failures import PageRefused, RequestNotNeeded
from sitespiders.urls import is_web_url, site_and_port

# In a request's meta: the request as the spider made it, which session it was sent in, and whether
# the session was renewed for it.
_FIRST, _NUMBER, _RENEWED = "session_request", "session_number", "session_renewed"
_SIGNED_OUT = (401, 419, 440)
_BAD_TOKEN = (400, 422)
_LAPSED_AGAIN = PageError(
    Status.BLOCKED, "the shop turns the session down, although SESSION has just made it again"
)


class Sign(Enum):
    """What suggests that a session has lapsed."""

    SENT_BACK = auto()  # to the sign-in page
    WALL = auto()
    # Each of the rest may be how the shop's pages always are.
    SENT_HOME = auto()  # to the page of another step, as a withdrawn product may be
    REFUSED = auto()
    GUEST_PAGE = auto()


@dataclass
class Session:
    """One shop's session in one crawl."""

    secrets: Secrets
    # How many times the steps have been begun.
    number: int = 0
    is_live: bool = False
    has_given_page: bool = False
    error: PageError | None = None
    # Whether the shop's pages have shown what the sign-in's `expect` names.
    shows_expected: bool = False
    # The signs that renewing did not end, each with whether it was on a row's own page.
    false_alarms: set[tuple[Sign, bool]] = field(default_factory=set)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def jar(self) -> object:
        """A jar for each session, so that a late answer from a lapsed one can't spoil the next."""
        return "session", self.secrets.description.site, self.number

    def find_sign_in_address(self, url: str) -> Sign | None:
        """Judge where a redirect leads."""
        description = self.secrets.description
        for step, step_url in zip(description.session, description.step_urls, strict=True):
            if is_web_url(url) and _place(url) == _place(step_url):
                if step.sends_password and _place(url)[1]:
                    return Sign.SENT_BACK
                if step.sends_password or urlsplit(url).query == urlsplit(step_url).query:
                    return Sign.SENT_HOME
        return None

    def find_sign(self, response: Response) -> Sign | None:
        description = self.secrets.description
        if response.status in _SIGNED_OUT:
            return Sign.WALL
        if response.status == 403 or (response.status in _BAD_TOKEN and description.kept_names):
            return None if diagnosis.is_bot_wall(response) else Sign.REFUSED
        if response.status != 200:
            return None
        page = build_page(description, response.replace(cls=HtmlResponse))
        wall = diagnosis.explain_empty(page) if page.is_json else diagnosis.find_wall(page)
        if wall in WALLS.values() and wall != WALLS["queue"]:
            return Sign.WALL
        return Sign.GUEST_PAGE if page.is_html and self._is_guest_page(page) else None

    def _is_guest_page(self, page: Page) -> bool:
        """Is it an ordinary page, but with the prices that anyone gets?"""
        steps = self.secrets.description.session
        entries = [step for step in steps if step.expect and (step.form or step.fields)]
        if entries and finds(entries[-1].expect or [], page):
            self.shows_expected = True
            return False
        forms = (find_form(step, page) for step in steps)
        asks = any(form is not None and has_password_field(form) for form in forms)
        return self.shows_expected or asks


class SessionMiddleware:
    """Runs SESSION before a shop's first request, and once more for a request that it fails."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.sessions: dict[str, Session] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> Request | None:
        if (session := self._get_session(request)) is None:
            return None
        if _FIRST in request.meta:
            return self._check_redirect(session, request)
        try:
            await self._enter(session, request)
        except RequestNotNeeded:
            return request  # the crawl is stopping, and a resumed one must ask for this page
        request.meta[_FIRST] = request.copy()
        request.meta.update({_NUMBER: session.number, "cookiejar": session.jar})
        return None

    def process_response(self, request: Request, response: Response) -> Request | Response:
        session, first = self._get_session(request), request.meta.get(_FIRST)
        if session is None or first is None or not session.secrets.is_own_site(first.url):
            return response
        sign = session.find_sign(response)
        if (
            sign == Sign.WALL
            and "page" not in first.meta
            and session.find_sign_in_address(first.url)
        ):
            return response  # a link to the sign-in page
        if sign and (again := self._repeat(session, request, sign)):
            return again
        if sign != Sign.WALL and response.status == 200 and request.meta[_NUMBER] == session.number:
            session.has_given_page = True
        return response

    def _get_session(self, request: Request) -> Session | None:
        secrets = get_secrets(self.crawler, request)
        if secrets is None or not secrets.description.session or STEP in request.meta:
            return None
        if (key := request.meta["secrets"]) not in self.sessions:
            self.sessions[key] = Session(secrets)
        return self.sessions[key]

    async def _enter(self, session: Session, request: Request) -> None:
        """Wait until the session is live. A failure holds for the rest of the crawl."""
        async with session.lock:
            if not (session.is_live or session.error):
                session.number += 1
                session.has_given_page = False
                self.crawler.stats.inc_value("session/begun")
                try:
                    await StepRunner(self.crawler, session.secrets, request, session.jar).run()
                    session.is_live = True
                except PageRefused as refusal:
                    session.error = refusal.error
        if session.error:
            raise PageRefused(*session.error)

    def _check_redirect(self, session: Session, request: Request) -> Request | None:
        first: Request = request.meta[_FIRST]
        if "redirect_urls" not in request.meta or not (
            sign := session.find_sign_in_address(request.url)
        ):
            return None
        if _place(first.url) == _place(request.url):
            return None
        # The goods on a home page are no results of a search.
        is_search = not (request.meta.get("rows") or "given" in request.meta)
        is_lost = sign == Sign.SENT_BACK or (is_search and not _place(request.url)[1])
        again = self._repeat(session, request, Sign.SENT_BACK if is_lost else sign)
        if is_lost and not again:
            raise PageRefused(*_LAPSED_AGAIN)
        return again

    def _repeat(self, session: Session, request: Request, sign: Sign) -> Request | None:
        """Return the request to make again in a new session, or None if that would not help."""
        first: Request = request.meta[_FIRST]
        alarm = sign, bool(request.meta.get("rows"))
        if alarm in session.false_alarms:
            return None
        again = first.replace(priority=first.priority + 1)
        if request.meta[_NUMBER] < session.number or not session.is_live:
            return again  # another request has found out first
        if request.meta.get(_RENEWED):
            if sign not in (Sign.SENT_BACK, Sign.WALL):
                session.false_alarms.add(alarm)
            return None
        if session.number > 1 and not session.has_given_page:
            return None
        session.is_live = False
        again.meta[_RENEWED] = True
        return again


def _place(url: str) -> tuple[str, str]:
    return site_and_port(url), urlsplit(url).path.rstrip("/")
