"""A proxy on loopback that holds all of one page's traffic to the address guard."""

import asyncio
from asyncio import StreamReader, StreamWriter
from contextlib import closing, suppress
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.exceptions import CannotResolveHostError

from sitespiders import limits
from sitespiders.middlewares.credentials import HAS_SECRETS
from sitespiders.middlewares.guard import AddressGuardMiddleware
from sitespiders.outcomes import PageError
from sitespiders.spiders.failures import PageRefused
from sitespiders.urls import site_and_port, site_of

Endpoint = tuple[str, int]
Streams = tuple[StreamReader, StreamWriter]

_END = b"\r\n\r\n"
_HEAD_MAX_BYTES = 256 * 1024
_HOP_HEADERS = (b"connection:", b"proxy-connection:", b"keep-alive:")
# The browser may connect a moment before we hear what for.
_ADMISSION_SECONDS = 2
_FAULTS = (OSError, ValueError, EOFError, asyncio.LimitOverrunError, CannotResolveHostError)


def endpoint_of(url: str) -> Endpoint:
    parts = urlsplit(url)
    return parts.hostname or "", parts.port or (443 if parts.scheme in ("https", "wss") else 80)


class FilteringProxy:
    """Connects only to hosts that the page asked for, so never for Chromium's own requests."""

    def __init__(self, guard: AddressGuardMiddleware, request: Request) -> None:
        self.guard = guard
        self.users_proxy: str | None = request.meta.get("proxy")
        self.credentials = request.headers.get("Proxy-Authorization")
        self.shop = request.url if request.meta.get(HAS_SECRETS) else None
        self.refusals: dict[Endpoint, PageError] = {}
        self._admitted: dict[Endpoint, asyncio.Event] = {}
        self._connections: set[asyncio.Task[None]] = set()
        self._bytes_left = limits.RENDER_MAX_BYTES

    async def start(self) -> None:
        self._server = await asyncio.start_server(
            self._accept, "127.0.0.1", 0, limit=_HEAD_MAX_BYTES
        )
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def admit(self, url: str) -> None:
        self._admitted.setdefault(endpoint_of(url), asyncio.Event()).set()

    def close(self) -> None:
        self._server.close()
        for connection in self._connections:
            connection.cancel()

    def _accept(self, reader: StreamReader, writer: StreamWriter) -> None:
        connection = asyncio.create_task(self._serve(reader, writer))
        self._connections.add(connection)
        connection.add_done_callback(self._connections.discard)
        connection.add_done_callback(lambda _: writer.close())

    async def _serve(self, reader: StreamReader, writer: StreamWriter) -> None:
        with suppress(*_FAULTS, PageRefused):
            head = await reader.readuntil(_END)
            method, target, _ = head.decode("latin-1").split(" ", 2)
            is_tunnel = method == "CONNECT"
            url = f"//{target}" if is_tunnel else target
            if self._is_another_port(url):
                if is_tunnel:
                    return
                head = _without_headers(head, b"cookie:") + _END
            far_reader, far_writer = await self._connect(endpoint_of(url))
            with closing(far_writer):
                if is_tunnel and not self.users_proxy:
                    writer.write(b"HTTP/1.1 200 OK" + _END)
                else:
                    far_writer.write(self._forwarded(head, is_tunnel))
                sending = asyncio.create_task(self._copy(reader, far_writer))
                try:
                    if not is_tunnel:
                        writer.write(_with_connection_close(await far_reader.readuntil(_END)))
                    await self._copy(far_reader, writer)
                finally:
                    sending.cancel()

    def _is_another_port(self, url: str) -> bool:
        """Would Chromium send the shop's cookies there, although it is another site?"""
        shop = self.shop
        return bool(
            shop and site_of(url) == site_of(shop) and site_and_port(url) != site_and_port(shop)
        )

    async def _connect(self, endpoint: Endpoint) -> Streams:
        async with asyncio.timeout(_ADMISSION_SECONDS):
            await self._admitted.setdefault(endpoint, asyncio.Event()).wait()
        try:
            addresses = await self.guard.check(*endpoint, may_be_unknown=bool(self.users_proxy))
        except PageRefused as refusal:
            self.refusals[endpoint] = refusal.error
            raise
        if proxy := self.users_proxy:
            return await _open(*endpoint_of(proxy), is_tls=proxy.startswith("https:"))
        for address in addresses[:-1]:
            with suppress(OSError):
                return await asyncio.wait_for(_open(str(address), endpoint[1]), _ADMISSION_SECONDS)
        return await _open(str(addresses[-1]), endpoint[1])

    def _forwarded(self, head: bytes, is_tunnel: bool) -> bytes:
        if not self.users_proxy:
            method, url, rest = head.split(b" ", 2)
            head = b"%s /%s %s" % (method, url.split(b"/", 3)[-1], rest)
        elif self.credentials:
            head = head.removesuffix(_END) + b"\r\nProxy-Authorization: " + self.credentials + _END
        return head if is_tunnel else _with_connection_close(head)

    async def _copy(self, reader: StreamReader, writer: StreamWriter) -> None:
        with closing(writer), suppress(OSError, RuntimeError):
            while self._bytes_left > 0 and (data := await reader.read(65_536)):
                self._bytes_left -= len(data)
                writer.write(data)
                await writer.drain()


async def _open(host: str, port: int, is_tls: bool = False) -> Streams:
    return await asyncio.open_connection(host, port, ssl=is_tls or None, limit=_HEAD_MAX_BYTES)


def _with_connection_close(head: bytes) -> bytes:
    """Add `Connection: close`, or the browser would reuse the connection for another host."""
    return _without_headers(head, *_HOP_HEADERS) + b"\r\nConnection: close" + _END


def _without_headers(head: bytes, *names: bytes) -> bytes:
    """Return a request's or an answer's head without these headers, and without its end."""
    lines = head.removesuffix(_END).split(b"\r\n")
    return b"\r\n".join(line for line in lines if not line.lower().startswith(names))
