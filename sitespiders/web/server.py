"""The server's life: it warms up, then listens on a socket until told to stop."""

import gc
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from importlib import import_module
from ipaddress import ip_address
from types import FrameType

import uvicorn
from fastapi import HTTPException

from sitespiders.comparison.report.html import render_comparison
from sitespiders.errors import InputError
from sitespiders.items import Offer
from sitespiders.middlewares.browser.chromium import CHROMIUM
from sitespiders.middlewares.browser.renderer import launch_options
from sitespiders.pipelines.report import compare_offers
from sitespiders.prices.parsing import parse_price
from sitespiders.runner import reactor
from sitespiders.runner.crawl import crawl
from sitespiders.spiders.failures import PageRefused
from sitespiders.web.access import Access
from sitespiders.web.app import create_app
from sitespiders.web.components import IdleSpider
from sitespiders.web.searcher import Searcher

_SHUTDOWN_SECONDS = 2
_BROWSER_CLOSING_SECONDS = 5


class Server(uvicorn.Server):
    def __init__(self, searcher: Searcher, access: Access) -> None:
        config = uvicorn.Config(
            create_app(searcher, access),
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        super().__init__(config)
        self.searcher = searcher

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Stop without raising the signal again, as uvicorn would, so the caller can tidy up."""
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self.searcher.stop()
        await super().shutdown(sockets)


@contextmanager
def listen(access: Access, port: int) -> Iterator[socket.socket]:
    if not 0 <= port <= 65535:
        raise InputError(f"--port must be from 0 to 65535, not {port}")
    try:
        found = socket.getaddrinfo(access.host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda info: info[0] != socket.AF_INET)
        if not (access.token or ip_address(address[0]).is_loopback):
            raise InputError(
                f"other machines can reach {access.host}, so the server needs a token: "
                "set SITESPIDERS_TOKEN in the environment, or the setting SERVE_TOKEN"
            )
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise InputError(f"can't listen on {access.host}, port {port}: {cause}") from None
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield listener


def get_url(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


@contextmanager
def keep_warm(searcher: Searcher) -> Iterator[None]:
    """Do now what the first search would wait for, and keep Chromium running if it is needed.

    Raises InputError for a setting that would fail every search.
    """
    crawl(IdleSpider, searcher.settings)
    CHROMIUM.keep(searcher)
    try:
        with suppress(HTTPException, PageRefused):  # each search will say so
            _launch_browser_if_needed(searcher)
        _warm_up(searcher)
        yield
    finally:
        with suppress(Exception):  # Ctrl-C reaches the browser's driver too
            reactor.submit(CHROMIUM.release(searcher)).result(_BROWSER_CLOSING_SECONDS)


def _launch_browser_if_needed(searcher: Searcher) -> None:
    if any(site.is_rendered for site in searcher.sites.all().values()):
        reactor.submit(CHROMIUM.hold(searcher, launch_options(searcher.settings))).result()


def _warm_up(searcher: Searcher) -> None:
    parse_price("1.299,00 €", "de-DE")
    offers = [
        Offer(site=code, url=code, name=f"Acme K2 kettle {code}", price=Decimal(9), currency=code)
        for code in ("EUR", "USD")
    ]
    render_comparison(compare_offers(offers, [], searcher.without_history, ["kettle"]))
    for module in ("products", "migrations"):
        import_module(f"sitespiders.history.{module}")
    # A finished crawl is cyclic garbage. With the libraries' objects set aside, full collections
    # come often enough to free it, and take no time.
    gc.collect()
    gc.freeze()
    gc.collect()
