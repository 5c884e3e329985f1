"""A resolver that only repeats what the address guard has checked."""

from collections.abc import Sequence
from typing import Any, Self

from scrapy.resolver import HostResolution
from twisted.internet.address import IPv4Address, IPv6Address
from twisted.internet.interfaces import IHostnameResolver
from zope.interface import implementer

from sitespiders.middlewares.address_policy import Address

# Twisted has one resolver for the process, so this is shared by its crawls.
_pinned: dict[str, list[Address]] = {}


def pin(host: str, addresses: list[Address]) -> None:
    _pinned[_ascii(host)] = addresses


@implementer(IHostnameResolver)
class PinnedResolver:
    """Asking DNS again could give another address than the checked one. Other names fail."""

    def __init__(self, reactor: Any) -> None:
        self.reactor = reactor

    @classmethod
    def from_crawler(cls, crawler: object, reactor: Any) -> Self:
        return cls(reactor)

    def install_on_reactor(self) -> None:
        self.reactor.installNameResolver(self)

    def resolveHostName(
        self,
        resolutionReceiver: Any,
        hostName: str,
        portNumber: int = 0,
        addressTypes: Sequence[Any] | None = None,
        transportSemantics: str = "TCP",
    ) -> HostResolution:
        resolution = HostResolution(hostName)
        resolutionReceiver.resolutionBegan(resolution)
        for address in _pinned.get(_ascii(hostName), ()):
            kind = IPv4Address if address.version == 4 else IPv6Address
            resolutionReceiver.addressResolved(kind("TCP", str(address), portNumber))
        resolutionReceiver.resolutionComplete()
        return resolution


def _ascii(host: str) -> str:
    """Twisted hands over an international name decoded."""
    labels = host.lower().rstrip(".").split(".")
    return ".".join(
        label if label.isascii() else f"xn--{label.encode('punycode').decode()}" for label in labels
    )
