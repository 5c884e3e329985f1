"""Refuse addresses that are not public: anyone may paste a link."""

import asyncio
import logging
from ipaddress import ip_address
from typing import Self
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError
from scrapy.http.request import NO_CALLBACK

from sitespiders.middlewares.address_policy import Address, AddressPolicy, look_up
from sitespiders.middlewares.resolver import pin
from sitespiders.outcomes import Status
from sitespiders.spiders.failures import PageRefused
from sitespiders.urls import is_web_url

logger = logging.getLogger(__name__)


class AddressGuardMiddleware:
    """Sees every request, redirects and robots.txt too, after its proxy is settled."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.policy = AddressPolicy.from_setting(crawler.settings["ALLOW_PRIVATE"])
        self.known: dict[str, list[Address]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        try:
            await self._admit(request)
        except PageRefused as refusal:
            if not request.errback and request.callback is not NO_CALLBACK:
                logger.error("%s", refusal)  # as in `scrapy fetch`, where nobody else would say it
            raise

    async def _admit(self, request: Request) -> None:
        if not is_web_url(request.url):
            raise PageRefused(Status.REFUSED, "only http and https addresses are fetched")
        url = urlsplit(request.url)
        host, port = url.hostname or "", url.port or (443 if url.scheme == "https" else 80)
        if proxy := request.meta.get("proxy"):
            # The user chose the proxy, and it may know names that we don't.
            await self.checked(host, port, may_be_unknown=True)
            proxy_host = urlsplit(proxy).hostname or ""
            pin(proxy_host, await self._addresses(proxy_host))
        else:
            pin(host, await self.checked(host, port))

    async def checked(self, host: str, port: int, may_be_unknown: bool = False) -> list[Address]:
        """The addresses of `host`, all of which may be fetched."""
        try:
            addresses = await self._addresses(host)
        except CannotResolveHostError:
            if may_be_unknown:
                return []
            raise
        if refusal := self.policy.refusal(host, port, addresses):
            self.crawler.stats.inc_value("guard/refused")
            raise PageRefused(Status.REFUSED, refusal)
        return addresses

    async def _addresses(self, host: str) -> list[Address]:
        if host not in self.known:
            try:
                addresses = [ip_address(host)]
            except ValueError:
                try:
                    addresses = await asyncio.to_thread(look_up, host)
                except OSError as error:
                    raise CannotResolveHostError(host) from error
            self.known.setdefault(host, addresses)
        return self.known[host]
