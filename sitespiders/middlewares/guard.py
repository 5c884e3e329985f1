"""Refuse addresses that are not public: anyone may paste a link."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Any, Self
from urllib.parse import urlsplit
from weakref import WeakSet

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError
from scrapy.http.request import NO_CALLBACK
from scrapy.resolver import HostResolution
from twisted.internet.address import IPv4Address, IPv6Address
from twisted.internet.interfaces import IHostnameResolver, IResolutionReceiver
from zope.interface import implementer

from sitespiders.errors import InputError
from sitespiders.middlewares.address_policy import Address, AddressPolicy, look_up
from sitespiders.outcomes import Status
from sitespiders.spiders.failures import PageRefused
from sitespiders.urls import is_web_url

logger = logging.getLogger(__name__)


class AddressGuardMiddleware:
    """Checks the addresses of each request's host, and has the connection go to those.

    It sees every request, redirects and robots.txt too, after its proxy is settled.
    """

    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("TWISTED_REACTOR_ENABLED"):
            raise InputError("the address guard needs TWISTED_REACTOR_ENABLED")
        self.crawler = crawler
        self.policy = AddressPolicy.from_setting(crawler.settings["ALLOW_PRIVATE"])
        self.known: dict[str, list[Address]] = {}
        crawler.signals.connect(self._release_resolver, signals.engine_stopped)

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
            await self.check(host, port, may_be_unknown=True)
            proxy_host = urlsplit(proxy).hostname or ""
            _resolver.pin(self, proxy_host, await self._look_up(proxy_host))
        else:
            _resolver.pin(self, host, await self.check(host, port))

    async def check(self, host: str, port: int, may_be_unknown: bool = False) -> list[Address]:
        """Return the addresses of `host`, or raise PageRefused if any may not be fetched."""
        try:
            addresses = await self._look_up(host)
        except CannotResolveHostError:
            if may_be_unknown:
                return []
            raise
        if refusal := self.policy.refusal(host, port, addresses):
            self.crawler.stats.inc_value("guard/refused")
            raise PageRefused(Status.REFUSED, refusal)
        return addresses

    async def _look_up(self, host: str) -> list[Address]:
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

    def _release_resolver(self) -> None:
        _resolver.release(self)


@implementer(IHostnameResolver)
class PinnedResolver:
    """Answers with the addresses that a guard has checked, since DNS could change its answer.

    Any other name goes to the resolver that was there before. Twisted may spell a name otherwise
    than the guard did, so while a guarded crawl runs, those answers are held to its policy too.
    """

    wrapped: Any

    def __init__(self) -> None:
        self.guards: WeakSet[AddressGuardMiddleware] = WeakSet()
        self.pinned: dict[str, list[Address]] = {}

    def pin(self, guard: AddressGuardMiddleware, host: str, addresses: list[Address]) -> None:
        from twisted.internet import reactor

        # Only now, since Scrapy installs its own resolver after it has built the middlewares.
        if reactor.nameResolver is not self:
            self.wrapped = reactor.installNameResolver(self)
        self.guards.add(guard)
        self.pinned[_ascii(host)] = addresses

    def release(self, guard: AddressGuardMiddleware) -> None:
        self.guards.discard(guard)
        if not self.guards:
            self.pinned.clear()

    def resolveHostName(
        self,
        resolutionReceiver: Any,
        hostName: str,
        portNumber: int = 0,
        addressTypes: Sequence[Any] | None = None,
        transportSemantics: str = "TCP",
    ) -> Any:
        if (addresses := self.pinned.get(_ascii(hostName))) is None:
            policies = [guard.policy for guard in self.guards]
            receiver = _FilteringReceiver(resolutionReceiver, hostName, policies)
            return self.wrapped.resolveHostName(
                receiver, hostName, portNumber, addressTypes, transportSemantics
            )
        resolution = HostResolution(hostName)
        resolutionReceiver.resolutionBegan(resolution)
        for address in addresses:
            kind = IPv4Address if address.version == 4 else IPv6Address
            resolutionReceiver.addressResolved(kind("TCP", str(address), portNumber))
        resolutionReceiver.resolutionComplete()
        return resolution


@implementer(IResolutionReceiver)
@dataclass
class _FilteringReceiver:
    """Passes on only the addresses that every policy allows."""

    receiver: Any
    host: str
    policies: list[AddressPolicy]

    def resolutionBegan(self, resolutionInProgress: Any) -> None:
        self.receiver.resolutionBegan(resolutionInProgress)

    def addressResolved(self, address: Any) -> None:
        found = [ip_address(address.host)]
        if not any(policy.refusal(self.host, address.port, found) for policy in self.policies):
            self.receiver.addressResolved(address)

    def resolutionComplete(self) -> None:
        self.receiver.resolutionComplete()


# Twisted has one resolver for the process, so its crawls share this.
_resolver = PinnedResolver()


def _ascii(host: str) -> str:
    """Spell a name in ASCII. Twisted hands over an international name decoded."""
    labels = host.lower().rstrip(".").split(".")
    return ".".join(
        label if label.isascii() else f"xn--{label.encode('punycode').decode()}" for label in labels
    )
