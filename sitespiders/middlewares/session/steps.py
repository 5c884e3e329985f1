"""Make the steps of SESSION: fetch a page, submit its form, check the answer and keep values."""

import asyncio
import time
from collections import defaultdict
from hashlib import sha256
from typing import Any
from urllib.parse import parse_qsl, urlencode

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
from sitespiders.middlewares.credentials import STEP
from sitespiders.outcomes import PageError, Status
from sitespiders.page.diagnosis import find_block, find_wall
from sitespiders.page.document import Page
from sitespiders.page.elements import Element
from sitespiders.page.walls import WALLS
from sitespiders.spiders.failures import PageRefused, RequestNotNeeded, page_error_from
from sitespiders.urls import is_web_url, site_and_port

_FORM = "application/x-www-form-urlencoded"
_INHERITED = ("secrets", "download_slot", "download_timeout", "delay", "dont_obey_robotstxt")
_REFUSING = (400, 401, 403, 422)
_NO_RETRY = {"dont_retry": True, "max_retry_times": 0}

# For the whole process, by a digest of the sign-in: a watch list or a server crawls many times, and
# a shop locks an account after a few wrong passwords.
_refusals: dict[bytes, tuple[float, PageError]] = {}
_turns: defaultdict[bytes, asyncio.Lock] = defaultdict(asyncio.Lock)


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
            if (form := find_form(step, page)) is None:
                raise _lacks("no such `form`", page)
            request, is_sign_in = self._submit(form, page, fields), has_password_field(form)
        else:
            post: dict[str, Any] = {"method": "POST", "headers": {"Content-Type": _FORM}}
            request = Request(url, body=urlencode(fields), **post) if fields else Request(url)
            is_sign_in = False
        if step.sends_password or (is_sign_in and fields):
            page = await self._sign_in(step, request, fields)
        else:
            page = await self._fetch(request)
            if step.expect and not finds(step.expect, page):
                raise _lacks("nothing that `expect` names", page, Status.BLOCKED)
        for name, rules in step.keep.items():
            if not (value := next(filter(None, map(as_text, find_all(rules, page))), "").strip()):
                raise _lacks(f"nothing to keep as {name}", page)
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


def finds(rules: list[Rule], page: Page) -> bool:
    return any(found is not False for found in find_all(rules, page))


def find_form(step: SessionStep, page: Page) -> Element | None:
    """Return the form that the step's rule finds, or that is around or inside what it finds."""
    for found in find_all(step.form or [], page):
        if isinstance(found, lxml.html.HtmlElement):
            for form in (*found.iter("form"), *found.iterancestors("form")):
                return form
    return None


def has_password_field(form: Element) -> bool:
    return any(field.get("type", "").lower() == "password" for field in form.iter("input"))


def _was_refused(step: SessionStep, answer: Page) -> bool:
    if answer.response.status in _REFUSING:
        return True
    if step.expect:
        return not finds(step.expect, answer)
    form = find_form(step, answer)
    return (form is not None and has_password_field(form)) or find_wall(answer) == WALLS["sign in"]


def _lacks(what: str, page: Page, status: Status = Status.FAILED) -> PageRefused:
    wall = find_wall(page)
    return PageRefused(status, f"the page has {what}" + (f" ({wall.cause})" if wall else ""))
