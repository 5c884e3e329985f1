"""Which network addresses may be fetched."""

import json
import socket
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Any, Self
from urllib.parse import urlsplit

from sitespiders.errors import InputError
from sitespiders.formats.scalars import as_boolean

Address = IPv4Address | IPv6Address

_NAT64 = IPv6Network("64:ff9b::/96")
# Not public, although some Python versions say so.
_SPECIAL = [ip_network(text) for text in ("192.0.0.0/24", "192.88.99.0/24", "3fff::/20")]


@dataclass(frozen=True)
class AddressPolicy:
    """Public addresses, and whatever else ALLOW_PRIVATE names."""

    everything: bool = False
    networks: tuple[IPv4Network | IPv6Network, ...] = ()
    hosts: frozenset[tuple[str, int | None]] = frozenset()

    @classmethod
    def from_setting(cls, value: Any) -> Self:
        if (everything := as_boolean(value)) is not None:
            return cls(everything=everything)
        networks, hosts = [], set()
        for entry in _entries(value):
            try:
                networks.append(ip_network(entry, strict=False))
            except ValueError:
                hosts.add(_host_and_port(entry))
        return cls(networks=tuple(networks), hosts=frozenset(hosts))

    def refusal(self, host: str, port: int, addresses: list[Address]) -> str | None:
        """Say why `host`, which has these addresses, may not be fetched; or return None."""
        name = host.rstrip(".").lower()
        if self.everything or {(name, None), (name, port)} & self.hosts:
            return None
        for address in addresses:
            if not is_public(address) and not self._allows(address, port):
                subject = f"{host} is" if str(address) == host else f"{host} is at {address},"
                return f"{subject} not a public address; to fetch it, set ALLOW_PRIVATE={host}"
        return None

    def _allows(self, address: Address, port: int) -> bool:
        address = getattr(address, "ipv4_mapped", None) or address
        return (str(address), port) in self.hosts or any(address in net for net in self.networks)


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        nat64 = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        if (inner := address.ipv4_mapped or address.sixtofour or nat64) is not None:
            return is_public(inner)
        if address.is_site_local:
            return False
    special = address.is_multicast or address.is_reserved or any(address in net for net in _SPECIAL)
    return address.is_global and not special


def look_up(host: str) -> list[Address]:
    """Look up every address of `host`. This blocks, and raises OSError if it has none."""
    try:
        found = socket.getaddrinfo(host, 0, type=socket.SOCK_STREAM)
    except UnicodeError as error:
        raise OSError(f"{host} is no host name") from error
    return list(dict.fromkeys(ip_address(entry[4][0]) for entry in found))


def _entries(value: Any) -> list[str]:
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except ValueError:
            value = value.replace(",", " ").split()
    return [str(entry).strip() for entry in (value if hasattr(value, "__iter__") else [value])]


def _host_and_port(entry: str) -> tuple[str, int | None]:
    try:
        parts = urlsplit(entry if "://" in entry else f"//{entry}")
        # An empty port, as from an unset variable, must not open every port.
        if parts.hostname and parts.path in ("", "/") and not parts.netloc.endswith(":"):
            return parts.hostname.rstrip("."), parts.port
    except ValueError:
        pass
    raise InputError(f"ALLOW_PRIVATE: {entry!r} is no host, host:port or network")
