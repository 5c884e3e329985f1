"""Send a shop its HEADERS, COOKIES, login and secrets, and send them to no other site."""

import json
from functools import partial
from typing import Self
from urllib.parse import quote, quote_plus, urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.python import to_unicode

from sitespiders.description.placeholders import MARK, with_marks
from sitespiders.description.secrets import Secrets, edit_bytes
from sitespiders.outcomes import Status
from sitespiders.spiders.base import ShopSpider
from sitespiders.spiders.failures import PageRefused
from sitespiders.urls import is_web_url, site_and_port

# In a request's meta: the number of the step of SESSION that it makes.
STEP = "session_step"
# Whether its shop has secrets or COOKIES, for the browser.
HAS_SECRETS = "has_secrets"
_MARKED_URL = "marked_url"
_OWN_JAR = "own_cookiejar"


class CredentialsMiddleware:
    """Fills in a request's marks as it leaves, and puts marks for the values in its answer.

    It judges each redirect afresh. Scrapy's own would carry headers, a body, a Referer and, on
    another port, cookies to wherever a shop points.
    """

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> Request | None:
        if not {"crawl_state", STEP} & request.meta.keys() or not is_web_url(request.url):
            return None
        _drop_foreign_referer(request)
        if (secrets := get_secrets(self.crawler, request)) is None:
            return None
        _set_credentials(request, secrets)
        request.meta[HAS_SECRETS] = bool(secrets or secrets.description.cookies)
        if secrets.is_own_site(request.url, with_steps=STEP in request.meta):
            request.meta["cookiejar"] = request.meta.pop(_OWN_JAR, request.meta.get("cookiejar"))
            return _fill(request, secrets) if secrets else None
        return _leave_site(request, secrets)

    def process_response(self, request: Request, response: Response) -> Response:
        secrets = get_secrets(self.crawler, request)
        if secrets is None or not secrets.description.is_private or STEP in request.meta:
            return response
        urls = [secrets.mask(url) for url in (*request.meta.get("redirect_urls", ()), response.url)]
        urls[0] = request.meta.get(_MARKED_URL, urls[0])
        masked = request.replace(url=urls[-1])
        if urls[:-1]:
            masked.meta["redirect_urls"] = urls[:-1]
        headers = response.headers.copy()
        if links := headers.getlist("Link"):
            headers.setlist("Link", [edit_bytes(link, secrets.mask) for link in links])
        body = edit_bytes(response.body, secrets.mask)
        return response.replace(url=urls[-1], headers=headers, body=body, request=masked)


def get_secrets(crawler: Crawler, request: Request) -> Secrets | None:
    key, spider = request.meta.get("secrets"), crawler.spider
    return spider.secrets.get(key) if key and isinstance(spider, ShopSpider) else None


def _drop_foreign_referer(request: Request) -> None:
    """Keep a page's whole address from being sent to another site.

    A page may ask for its whole address to be told to others, and Scrapy would obey.
    """
    if referer := request.headers.get("Referer"):
        page = to_unicode(referer, errors="replace")
        if not is_web_url(page) or site_and_port(page) != site_and_port(request.url):
            del request.headers["Referer"]


def _set_credentials(request: Request, secrets: Secrets) -> None:
    """Give the request the description's headers and cookies, or off its site take them away."""
    description, kept = secrets.description, secrets.description.kept_names
    login = {"Authorization": header.decode()} if (header := secrets.authorization) else {}
    if not (login or description.headers or description.cookies):
        return
    is_own = secrets.is_own_site(request.url)
    for name, template in (login | description.headers).items():
        value = secrets.fill(with_marks(template, kept))
        if STEP in request.meta and name.lower() == "content-type":
            continue
        if is_own and not MARK.search(value):
            request.headers[name] = value
        else:
            request.headers.pop(name, None)
    # The jar has them after that, and a redirect may have changed them there.
    earlier = map(urlsplit, request.meta.get("redirect_urls", ()))
    is_first = all(url.hostname != urlsplit(request.url).hostname for url in earlier)
    cookies = with_marks(description.cookies, kept) if is_own and is_first else {}
    request.cookies = [
        {"name": name, "value": value, "path": "/"}
        for name, marked in cookies.items()
        if not MARK.search(value := secrets.fill(marked))
    ]


def _fill(request: Request, secrets: Secrets) -> Request | None:
    encoding = secrets.description.encoding or request.encoding
    in_url = partial(quote, safe="", encoding=encoding, errors="xmlcharrefreplace")
    in_form = partial(quote_plus, encoding=encoding, errors="xmlcharrefreplace")
    if referer := request.headers.get("Referer"):
        request.headers["Referer"] = edit_bytes(referer, partial(secrets.fill, escape=in_url))
    is_form = b"urlencoded" in (request.headers.get("Content-Type") or b"")
    escape = in_form if is_form and not request.body.startswith((b"{", b"[")) else _escape_json
    url = secrets.fill(request.url, in_url)
    body = edit_bytes(request.body, partial(secrets.fill, escape=escape))
    if (url, body) == (request.url, request.body):
        return None
    request.meta.setdefault(_MARKED_URL, request.url)
    return request.replace(url=url, body=body, priority=request.priority + 1)


def _leave_site(request: Request, secrets: Secrets) -> Request | None:
    site, url = site_and_port(request.url), secrets.clean_address(request.url)
    if request.body or secrets.redact(url) != url:
        place = "plain http" if site == site_and_port(secrets.address) else f"another site, {site}"
        cause = f"it leads to {place}, which is sent no form, BODY or secret"
        raise PageRefused(Status.REFUSED, f"{cause}; if the shop has moved, change QHANDL")
    if site.partition(":")[2] != site_and_port(secrets.address).partition(":")[2]:
        # Cookies belong to a host, whatever its port.
        jar = request.meta.setdefault(_OWN_JAR, request.meta.get("cookiejar"))
        request.meta["cookiejar"] = jar, site
    return request.replace(url=url) if url != request.url else None


def _escape_json(value: str) -> str:
    return json.dumps(value)[1:-1]
