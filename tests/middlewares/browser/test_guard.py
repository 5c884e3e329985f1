"""The "private" server is on loopback too: ALLOW_PRIVATE names only the shop's own port."""

import select
import socket
from base64 import b64encode

import pytest

from sitespiders.middlewares.guard import AddressGuardMiddleware
from sitespiders.outcomes import Status
from tests.loopback import Reply
from tests.middlewares.browser import app

pytestmark = pytest.mark.usefixtures("warm_browser")


def only(server):
    return {"ALLOW_PRIVATE": server.url}


@pytest.fixture
def private():
    """A TCP and a UDP socket that nothing may reach."""
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        yield "{}:{}".format(*tcp.getsockname()), "{}:{}".format(*udp.getsockname())
        assert select.select([tcp, udp], [], [], 0)[0] == []


def test_nothing_on_a_page_reaches_a_private_address(serve, search, private):
    tcp, udp = private
    script = f"""
    fetch("http://{tcp}/"); fetch("https://{tcp}/"); fetch("/hop"); new WebSocket("ws://{tcp}/");
    window.open("http://{tcp}/"); navigator.sendBeacon("http://{tcp}/"); new Worker("/worker.js");
    navigator.serviceWorker.register("/worker.js");
    try {{
      const call = new RTCPeerConnection({{iceServers: [{{urls: "stun:{udp}"}}]}});
      call.createDataChannel(""); call.setLocalDescription();
    }} catch {{}}
    setTimeout(() => add("tea"), 700)"""
    body = f"""<iframe src="http://{tcp}/"></iframe><script async src="http://{tcp}/"></script>
    <link rel="stylesheet" href="http://{tcp}/"><link rel="preconnect" href="http://{tcp}/">"""
    worker = f'fetch("http://{tcp}/"); new WebSocket("ws://{tcp}/")'
    server = serve(
        {
            "/s": app(script, body),
            "/hop": Reply("", 302, {"Location": f"http://{tcp}/"}),
            "/worker.js": Reply(worker, headers={"Content-Type": "text/javascript"}),
        }
    )
    outcome, names = search(server, only(server))
    assert (outcome.status, names) == (Status.OK, ["tea"])
    assert {"/hop", "/worker.js"} <= {visit.path for visit in server.pages}


@pytest.mark.parametrize("how", ["header", "script", "data"])
def test_a_refusal_that_costs_the_page_has_the_guards_words(serve, search, private, how):
    url = f"http://{private[0]}/"
    pages = {
        "header": Reply("", 302, {"Location": url}),
        "script": app(f"location = '{url}'"),
        "data": app(f"load('{url}')"),
    }
    server = serve({"/s": pages[how]})
    outcome, _ = search(server, only(server), TIMEOUT=1)
    assert outcome.status == Status.REFUSED and "ALLOW_PRIVATE=127.0.0.1" in outcome.cause


def test_an_allowed_websocket_connects(serve, search):
    server = serve(
        {"/s": app("new WebSocket(`ws://${location.host}/live`).onerror = () => add(1)")}
    )
    assert search(server)[1] == ["1"]
    assert server.pages[-1].headers["Upgrade"] == "websocket"


def test_only_what_the_page_asks_for_is_looked_up(serve, search, monkeypatch):
    """A form makes Chromium ask Google how to fill it in."""
    asked = set()

    async def check(self, host, port, may_be_unknown=False):
        asked.add(host)
        if port != server.server_port:
            raise OSError
        return await real(self, "127.0.0.1", port)

    real = AddressGuardMiddleware.check
    monkeypatch.setattr(AddressGuardMiddleware, "check", check)
    form = "<form><input name=name><input name=email><input name=zip><input type=password></form>"
    hint = '<link rel="preconnect" href="https://hint.test">'
    rows = Reply(["tea"], headers={"Access-Control-Allow-Origin": "*"})
    script = "setTimeout(() => load(`http://api.test:${location.port}/rows`), 500)"
    server = serve({"/s": app(script, form + hint), "/rows": rows})
    assert search(server)[1] == ["tea"]
    assert asked == {"127.0.0.1", "api.test"}


def test_the_users_proxy_carries_the_pages_requests(serve, search):
    shop, proxy = serve({}), serve({"/s": app("load('/rows')"), "/rows": ["tea"]})
    assert search(shop, HTTP_PROXY=proxy.url.replace("//", "//me:secret@"))[1] == ["tea"]
    assert proxy.pages[1].target == f"{shop.url}/rows" and not shop.visits
    credentials = {visit.headers["Proxy-Authorization"] for visit in proxy.visits}
    assert credentials == {f"Basic {b64encode(b'me:secret').decode()}"}
