"""SESSION: hold a shop's requests until its steps are made, and make them again when it lapses."""

import asyncio
import time
from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum, auto
from hashlib import sha256
from typing import Any, Self
from urllib.parse import parse_qsl, urlencode, urlsplit

import lxml.html
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadFailedError
from scrapy.http import HtmlResponse, Response
from scrapy.http.request import NO_CALLBACK
from scrapy.spidermiddlewares.httperror import HttpError

from sitespiders import limits
from sitespiders.description.model import Render, SessionStep
from sitespiders.description.placeholders import (
    SECRET,
    find_marked_names,
    make_mark,
    make_variable_name,
    with_marks,
)
from sitespiders.description.rules import Rule
from sitespiders.description.secrets import Secrets
from sitespiders.extraction.rules.evaluation import find_all
from sitespiders.extraction.rules.offers import build_page
from sitespiders.extraction.rules.scopes import as_text
from sitespiders.middlewares.credentials import STEP, get_secrets
from sitespiders.outcomes import PageError, Status
from sitespiders.page.diagnosis import explain_empty, find_block, find_wall, is_bot_wall
from sitespiders.page.document import Page
from sitespiders.page.elements import Element
from sitespiders.page.walls import WALLS
from sitespiders.spiders.failures import PageRefused, RequestNotNeeded, page_error_from
from sitespiders.urls import is_web_url, site_and_port

# In a request's meta: the request as the spider made it, which session it was sent in, and whether
# the session was renewed for it.
_FIRST, _NUMBER, _RENEWED = "session_request", "session_number", "session_renewed"
_SIGNED_OUT = (401, 419, 440)
_BAD_TOKEN = (400, 422)
_LAPSED_AGAIN = PageError(
    Status.BLOCKED, "the shop turns the session down, although SESSION has just made it again"
)

_FORM = "application/x-www-form-urlencoded"
_INHERITED = ("secrets", "download_slot", "download_timeout", "delay", "dont_obey_robotstxt")
_REFUSING = (400, 401, 403, 422)
_NO_RETRY = {"dont_retry": True, "max_retry_times": 0}

# For the whole process, by a digest of the sign-in: a watch list or a server crawls many times, and
# a shop locks an account after a few wrong passwords.
_refusals: dict[bytes, tuple[float, PageError]] = {}
_turns: defaultdict[bytes, asyncio.Lock] = defaultdict(asyncio.Lock)


class LapseSign(Enum):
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
    false_alarms: set[tuple[LapseSign, bool]] = field(default_factory=set)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def jar(self) -> object:
        """A jar for each session, so that a late answer from a lapsed one can't spoil the next."""
        return "session", self.secrets.description.site, self.number

    def find_sign_in_address(self, url: str) -> LapseSign | None:
        """Judge where a redirect leads."""
        description = self.secrets.description
        for step, step_url in zip(description.session, description.step_urls, strict=True):
            if is_web_url(url) and _get_place(url) == _get_place(step_url):
                if step.sends_password and _get_place(url)[1]:
                    return LapseSign.SENT_BACK
                if step.sends_password or urlsplit(url).query == urlsplit(step_url).query:
                    return LapseSign.SENT_HOME
        return None

    def find_sign(self, response: Response) -> LapseSign | None:
        description = self.secrets.description
        if response.status in _SIGNED_OUT:
            return LapseSign.WALL
        if response.status == 403 or (response.status in _BAD_TOKEN and description.kept_names):
            return None if is_bot_wall(response) else LapseSign.REFUSED
        if response.status != 200:
            return None
        page = build_page(description, response.replace(cls=HtmlResponse))
        wall = explain_empty(page) if page.is_json else find_wall(page)
        if wall in WALLS.values() and wall != WALLS["queue"]:
            return LapseSign.WALL
        return LapseSign.GUEST_PAGE if page.is_html and self._is_guest_page(page) else None

    def _is_guest_page(self, page: Page) -> bool:
        """Is it an ordinary page, but with the prices that anyone gets?"""
        steps = self.secrets.description.session
        entries = [step for step in steps if step.expect and (step.form or step.fields)]
        if entries and _finds_any(entries[-1].expect or [], page):
            self.shows_expected = True
            return False
        forms = (_find_form(step, page) for step in steps)
        asks = any(form is not None and _has_password_field(form) for form in forms)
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
            sign == LapseSign.WALL
            and "page" not in first.meta
            and session.find_sign_in_address(first.url)
        ):
            return response  # a link to the sign-in page
        if sign and (again := self._repeat(session, request, sign)):
            return again
        if (
            sign != LapseSign.WALL
            and response.status == 200
            and request.meta[_NUMBER] == session.number
        ):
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
        if _get_place(first.url) == _get_place(request.url):
            return None
        # The goods on a home page are no results of a search.
        is_search = not (request.meta.get("rows") or "given" in request.meta)
        is_lost = sign == LapseSign.SENT_BACK or (is_search and not _get_place(request.url)[1])
        again = self._repeat(session, request, LapseSign.SENT_BACK if is_lost else sign)
        if is_lost and not again:
            raise PageRefused(*_LAPSED_AGAIN)
        return again

    def _repeat(self, session: Session, request: Request, sign: LapseSign) -> Request | None:
        """Return the request to make again in a new session, or None if that would not help."""
        first: Request = request.meta[_FIRST]
        alarm = sign, bool(request.meta.get("rows"))
        if alarm in session.false_alarms:
            return None
        again = first.replace(priority=first.priority + 1)
        if request.meta[_NUMBER] < session.number or not session.is_live:
            return again  # another request has found out first
        if request.meta.get(_RENEWED):
            if sign not in (LapseSign.SENT_BACK, LapseSign.WALL):
                session.false_alarms.add(alarm)
            return None
        if session.number > 1 and not session.has_given_page:
            return None
        session.is_live = False
        again.meta[_RENEWED] = True
        return again


def _get_place(url: str) -> tuple[str, str]:
    return site_and_port(url), urlsplit(url).path.rstrip("/")


class StepRunner:
    """Runs a description's steps once, with the options of the request that waits for them."""

    def __init__(self, crawler: Crawler, secrets: Secrets, waiting: Request, jar: object) -> None:
        self.crawler, self.secrets = crawler, secrets
        self.description = secrets.description
        self.meta = {name: waiting.meta[name] for name in _INHERITED if name in waiting.meta}
        self.meta |= {"cookiejar": jar, "dont_cache": True}
        if proxy := waiting.meta.get("proxy"):
            self.meta["proxy"] = proxy
        if self.description.render:  # without its steps, which are for the results
            self.meta["render"] = Render.model_validate({})

    async def run(self) -> None:
        """Raises PageRefused, with the step and the cause, if the shop can't be entered."""
        steps = zip(self.description.session, self.description.step_urls, strict=True)
        for number, (step, url) in enumerate(steps, 1):
            self.meta[STEP] = number
            try:
                await self._run_step(step, url)
            except PageRefused as refusal:
                status, cause = refusal.error
                raise PageRefused(status, f"step {number} of SESSION: {cause}") from None

    async def _run_step(self, step: SessionStep, url: str) -> None:
        fields = with_marks(step.fields, self.description.kept_names)
        if step.form:
            page = await self._fetch(Request(url))
            if (form := _find_form(step, page)) is None:
                raise _refuse_for_lack("no such `form`", page)
            request, is_sign_in = self._submit(form, page, fields), _has_password_field(form)
        else:
            post: dict[str, Any] = {"method": "POST", "headers": {"Content-Type": _FORM}}
            request = Request(url, body=urlencode(fields), **post) if fields else Request(url)
            is_sign_in = False
        if step.sends_password or (is_sign_in and fields):
            page = await self._sign_in(step, request, fields)
        else:
            page = await self._fetch(request)
            if step.expect and not _finds_any(step.expect, page):
                raise _refuse_for_lack("nothing that `expect` names", page, Status.BLOCKED)
        for name, rules in step.keep.items():
            if not (value := next(filter(None, map(as_text, find_all(rules, page))), "").strip()):
                raise _refuse_for_lack(f"nothing to keep as {name}", page)
            self.secrets.set_value(name, value)

    async def _sign_in(self, step: SessionStep, request: Request, fields: dict[str, str]) -> Page:
        """Send a password, unless the shop has refused it before."""
        written = ascii((self.secrets.address, step.url, fields))
        values = [self.secrets.fill(make_mark(name)) for name in self.description.secret_names]
        key = sha256(ascii((written, values)).encode()).digest()
        async with _turns[key]:
            until, error = _refusals.get(key, (0.0, None))
            if error is None or time.monotonic() > until:
                page = await self._fetch(request, accepted=_REFUSING)
                if not _was_refused(step, page):
                    return page
                error = PageError(Status.BLOCKED, self._explain_refusal(step, written))
                _refusals[key] = time.monotonic() + limits.REFUSED_SIGN_IN_SECONDS, error
            raise PageRefused(*error)

    def _explain_refusal(self, step: SessionStep, fields: str) -> str:
        names = [name for name in find_marked_names(fields) if name.startswith(SECRET)]
        variables = [make_variable_name(self.description.site, name) for name in names]
        places = [*dict.fromkeys(variables), "`fields`", *(["`expect`"] if step.expect else [])]
        return f"the sign-in was refused, as for a wrong password; check {', '.join(places)}"

    def _submit(self, form: Element, page: Page, fields: dict[str, str]) -> Request:
        """Build the request that a browser would send for the form, with these fields."""
        from form2request import form2request  # few crawls need it

        base = page.base_url if form.get("action") else page.url
        source = lxml.html.tostring(form, encoding="unicode", with_tail=False)
        own = lxml.html.fragment_fromstring(source, base_url=base)
        names_button = fields.keys() & own.xpath(".//button/@name|.//input[@type='submit']/@name")
        try:
            sent = form2request(own, fields, click=False if names_button else None, enctype=_FORM)
        except (ValueError, NotImplementedError):
            raise PageRefused(Status.FAILED, "its form can't be submitted") from None
        if not is_web_url(sent.url):
            raise PageRefused(Status.FAILED, "its form is one that only a script submits")
        if fields and not self.secrets.is_own_site(sent.url, with_steps=True):
            place = f"{sent.url.partition(':')[0]}://{site_and_port(sent.url)}"
            cause = (
                f"its form posts to {place}; if you trust that site, add a step with a url there"
            )
            raise PageRefused(Status.REFUSED, cause)
        encoding = page.response.encoding
        pairs = parse_qsl(sent.body.decode(), keep_blank_values=True)
        body = urlencode(pairs, encoding=encoding, errors="xmlcharrefreplace")
        origin = "/".join(page.url.split("/")[:3])
        headers = [*sent.headers, ("Referer", page.url), ("Origin", origin)]
        return Request(sent.url, None, sent.method, headers, body, encoding=encoding)

    async def _fetch(self, request: Request, accepted: tuple[int, ...] = ()) -> Page:
        meta = self.meta | (_NO_RETRY if accepted else {})
        request = request.replace(callback=NO_CALLBACK, meta=meta)
        try:
            response = await self._download(request)
            if not (200 <= response.status < 300 or response.status in accepted):
                raise HttpError(response)
        except RequestNotNeeded:
            raise
        except Exception as error:
            raise PageRefused(*page_error_from(error, request)) from None
        page = build_page(self.description, response.replace(cls=HtmlResponse))
        if blocked := find_block(page):
            raise PageRefused(*blocked)
        return page

    async def _download(self, request: Request) -> Response:
        try:
            return await self.crawler.engine.download_async(request.copy())
        except DownloadFailedError:
            # No answer at all, as on a kept-alive connection that the shop had just closed.
            if not request.meta.get("dont_retry"):
                raise
        return await self.crawler.engine.download_async(request)


def _finds_any(rules: list[Rule], page: Page) -> bool:
    return any(found is not False for found in find_all(rules, page))


def _find_form(step: SessionStep, page: Page) -> Element | None:
    """Return the form that the step's rule finds, or that is around or inside what it finds."""
    for found in find_all(step.form or [], page):
        if isinstance(found, lxml.html.HtmlElement):
            for form in (*found.iter("form"), *found.iterancestors("form")):
                return form
    return None


def _has_password_field(form: Element) -> bool:
    return any(field.get("type", "").lower() == "password" for field in form.iter("input"))


def _was_refused(step: SessionStep, answer: Page) -> bool:
    if answer.response.status in _REFUSING:
        return True
    if step.expect:
        return not _finds_any(step.expect, answer)
    form = _find_form(step, answer)
    return (form is not None and _has_password_field(form)) or find_wall(answer) == WALLS["sign in"]


def _refuse_for_lack(what: str, page: Page, status: Status = Status.FAILED) -> PageRefused:
    wall = find_wall(page)
    return PageRefused(status, f"the page has {what}" + (f" ({wall.cause})" if wall else ""))
