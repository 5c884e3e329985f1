"""Serves the demo shops over HTTP on loopback."""

import os
import re
import socket
import struct
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import parse_qsl
from zlib import crc32

from scrapy.settings import BaseSettings

from sitespiders.demo.base_shop import Shop, ShopRequest, ShopResponse
from sitespiders.demo.faults import Hostility
from sitespiders.demo.shops import SHOPS
from sitespiders.description.shipped import shipped_folder
from sitespiders.items import Offer
from sitespiders.middlewares.browser.executable import NoChromium, find_chromium

HOST = "127.0.0.1"
MAX_FORM_BYTES = 65_536
DRIPS = 100


@dataclass(frozen=True)
class Hit:
    """A request that reached a shop. `request` is its method, target and form."""

    site: str
    request: str
    fault: str | None


class ShopServer(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128
    # On Windows this option would let us take a port that is in use.
    allow_reuse_address = os.name != "nt"

    def __init__(self, shop: Shop, port: int, hostile: Hostility | None) -> None:
        super().__init__((HOST, port), _Handler)
        self.shop = shop
        self.hostile = hostile
        self.address = f"{HOST}:{self.server_address[1]}"
        self.origin = f"http://{self.address}"
        self.hits: list[Hit] = []
        self.closing = threading.Event()
        self._attempts: Counter[str] = Counter()
        self._lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def admit(self, request: str, path: str) -> str | None:
        """Record a request, and name the fault that it meets."""
        hostile, fault = self.hostile, None
        with self._lock:
            self._attempts[request] += 1
            if hostile and not (hostile.spare_robots and path == "/robots.txt"):
                fault = hostile.fault_for(f"{self.shop.id} {request}", self._attempts[request])
            self.hits.append(Hit(self.shop.id, request, fault))
        return fault

    def close(self) -> None:
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: ShopServer
    timeout = 30

    def handle(self) -> None:
        with suppress(OSError):
            super().handle()

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        form = self._read_form()
        fault = self.server.admit(f"{self.command} {self.path} {form}".strip(), path)
        params = dict(parse_qsl(f"{query}&{form}", encoding=self.server.shop.charset))
        visit = ShopRequest(
            self.server.origin, path, params, endless_paging=fault == "endless_paging"
        )
        reply = self.server.shop.answer(visit)
        if fault and (hostile := self.server.hostile):
            self._misbehave(fault, hostile.spoil(reply, fault, visit, self.path), hostile)
        else:
            self._send(self._revalidated(reply) if self.server.shop.sends_etags else reply)

    do_POST = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _read_form(self) -> str:
        length = self.headers.get("Content-Length", "")
        size = min(int(length), MAX_FORM_BYTES) if length.isdecimal() else 0
        return self.rfile.read(size).decode("latin-1")

    def _revalidated(self, reply: ShopResponse) -> ShopResponse:
        if reply.status != 200:
            return reply
        etag = f'"{crc32(reply.body):08x}"'
        if self.headers.get("If-None-Match") == etag:
            reply = replace(reply, body=b"", status=304)
        return replace(reply, headers={"ETag": etag})

    def _misbehave(self, fault: str, reply: ShopResponse, hostile: Hostility) -> None:
        match fault:
            case "reset":
                self._reset()
            case "stall":
                self.server.closing.wait(hostile.slow_seconds)
            case "drip":
                self._drip(reply, hostile.slow_seconds)
            case "cut":
                self._send_head(reply)
                self.wfile.write(reply.body[: len(reply.body) * 2 // 3])
            case _:
                self._send(reply)

    def _reset(self) -> None:
        """Closing with no time to linger sends RST, where a shutdown would send FIN."""
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.connection.close()

    def _drip(self, reply: ShopResponse, seconds: float) -> None:
        self._send_head(reply)
        size = len(reply.body)
        for drip in range(DRIPS):
            if self.server.closing.wait(seconds / DRIPS):
                return
            self.wfile.write(reply.body[size * drip // DRIPS : size * (drip + 1) // DRIPS])

    def _send(self, reply: ShopResponse) -> None:
        self._send_head(reply)
        self.wfile.write(reply.body)

    def _send_head(self, reply: ShopResponse) -> None:
        self.send_response(reply.status)
        if reply.status != 304:
            self.send_header("Content-Type", reply.content_type)
            self.send_header("Content-Length", str(len(reply.body)))
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()


_ADDRESS = re.compile(rf"{re.escape(HOST)}:(\d+)")


class RunningShops:
    """The running shops, and the truth about them."""

    def __init__(self, servers: list[ShopServer], descriptions_dir: Path) -> None:
        self._servers = servers
        self.descriptions_dir = descriptions_dir
        self.urls = {server.shop.id: f"{server.origin}/" for server in servers}
        self.allow_private = [server.address for server in servers]

    @property
    def hits(self) -> list[Hit]:
        """Every request so far, robots.txt included, shop by shop."""
        return [hit for server in self._servers for hit in server.hits]

    @property
    def products(self) -> dict[str, str]:
        """The product at each offer's URL: offers with the same value are the same thing."""
        return {
            server.origin + server.shop.path_of(listing): listing.product
            for server in self._servers
            for listing in server.shop.stock
        }

    def true_offers(self, query: str, site: str | None = None) -> list[Offer]:
        """What a search should give, tax and shipping included. `*` finds the whole stock."""
        return [
            replace(server.shop.true_offer(listing, server.origin), query=query)
            for server in self._servers
            if site in (None, server.shop.id)
            for listing in server.shop.find(query)
        ]


@contextmanager
def running_shops(
    *, hostile: Hostility | None = None, javascript: bool = False, free_ports: bool = False
) -> Iterator[RunningShops]:
    """Each shop takes the port in its description, unless that is busy or `free_ports` is set."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="sitespiders-demo-")))
        servers = []
        for shop in (kind() for kind in SHOPS if javascript or not kind.needs_javascript):
            name = f"{shop.id}.yaml"
            text = (shipped_folder() / "demo" / name).read_text(encoding="utf-8")
            port = 0 if free_ports else int(_ADDRESS.findall(text)[0])
            servers.append(stack.enter_context(closing(_start(shop, port, hostile))))
            (folder / name).write_text(_ADDRESS.sub(servers[-1].address, text), encoding="utf-8")
        yield RunningShops(servers, folder)


def _start(shop: Shop, port: int, hostile: Hostility | None) -> ShopServer:
    try:
        return ShopServer(shop, port, hostile)
    except OSError:
        return ShopServer(shop, 0, hostile)


@contextmanager
def serve_demo_shops(settings: BaseSettings) -> Iterator[RunningShops]:
    with running_shops(javascript=_has_chromium(settings)) as shops:
        settings.set("DESCRIPTIONS_DIR", str(shops.descriptions_dir), "cmdline")
        settings.set("ALLOW_PRIVATE", shops.allow_private, "cmdline")
        # Made-up prices stay out of the user's history and cache, unless they ask.
        settings.set("HISTORY_URL", "", "spider")
        settings.set("HTTPCACHE_ENABLED", False, "spider")
        settings.set("HTTPPROXY_ENABLED", False, "spider")
        yield shops


def _has_chromium(settings: BaseSettings) -> bool:
    try:
        find_chromium(settings)
    except NoChromium as missing:
        print(f"Left out glimmerbox, the JavaScript shop: {missing}.", file=sys.stderr)
        return False
    return True
