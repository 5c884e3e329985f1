import json
import subprocess
import sys
from ipaddress import ip_address

import pytest

from sitespiders import InputError
from sitespiders.middlewares.address_policy import AddressPolicy, is_public
from sitespiders.outcomes import Status
from tests.crawls import ask, listing, shop
from tests.loopback import Reply

NOT_PUBLIC = """
    127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 100.64.0.1 169.254.169.254 224.0.0.1
    240.0.0.1 255.255.255.255 192.0.2.1 198.51.100.1 203.0.113.1 198.18.0.1 192.0.0.8
    :: ::1 fc00::1 fe80::1 fec0::1 ff02::1 2001:db8::1 3fff::1
    ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::7f00:1 64:ff9b:1::1 2002:a00:1::
"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_addresses_that_are_not_public(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize(
    "address", ["8.8.8.8", "2606:4700::1", "::ffff:8.8.8.8", "64:ff9b::808:808"]
)
def test_public_addresses(address):
    assert is_public(ip_address(address))


@pytest.mark.parametrize(
    ("setting", "allowed"),
    [
        *[(value, True) for value in (True, "True", "10.0.0.0/8", "x, NAS.lan", "10.0.0.5:81")],
        *[(value, True) for value in (["nas.lan:81"], '["10.0.0.5"]')],
        *[(value, False) for value in (None, "False", "0", "10.0.1.0/24", "lan", "nas.lan:80")],
    ],
)
def test_allow_private(setting, allowed):
    addresses = [ip_address("8.8.8.8"), ip_address("10.0.0.5")]
    assert (
        AddressPolicy.from_setting(setting).refusal("nas.lan", 81, addresses) is None
    ) == allowed


@pytest.mark.parametrize(
    "entry", ["10.0.0.0/99", "127.0.0.1:", "a, [::1]:", "http://localhost:/", ":80", "nas.lan:x"]
)
def test_a_bad_entry(entry):
    with pytest.raises(InputError, match="ALLOW_PRIVATE"):
        AddressPolicy.from_setting(entry)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
def test_loopback_is_refused_however_it_is_written(serve, host):
    server = serve({"/search": listing("a")})
    address = f"http://{host}:{server.server_port}/search"
    result = ask(shop(server, QHANDL=address), settings={"ALLOW_PRIVATE": False})
    assert (result.outcome.status, server.visits) == (Status.REFUSED, [])
    assert "ALLOW_PRIVATE" in result.outcome.cause
    assert "retry/count" not in result.stats


@pytest.mark.parametrize("how", ["redirect", "refresh", "proxy"])
def test_the_guard_holds_past_the_first_address(serve, how):
    inside = serve({"/search": listing("secret")})
    target = f"{inside.url}/search"
    refresh = f'<meta http-equiv="refresh" content="0;url={target}">'
    outside = serve(
        {"/search": refresh if how == "refresh" else Reply("", 302, {"Location": target})}
    )
    description = shop(inside, HTTP_PROXY=outside.url) if how == "proxy" else shop(outside)
    result = ask(description, settings={"ALLOW_PRIVATE": outside.url})
    assert (result.outcome.status, inside.visits) == (Status.REFUSED, [])


def test_scrapy_s_own_commands_are_guarded_too(cli, serve):
    server = serve({"/": "secret"})
    done = cli("fetch", server.url, allow_loopback=False)
    assert (done.stdout, server.visits) == ("", [])
    assert "ALLOW_PRIVATE=127.0.0.1" in done.stderr


WITH_A_FAKE_RESOLVER = """
import json, socket, sys

asked = []
def fake(host, port, *args, **kwargs):
    asked.append(host)
    answers = {
        "mixed.example": ["127.0.0.1", "127.0.0.3"],
        "xn--bcher-kva.example": ["127.0.0.1" if asked.count(host) == 1 else "127.0.0.3"],
    }
    if host not in answers:
        raise socket.gaierror(-2, "unknown")
    return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (a, port or 0)) for a in answers[host]]
socket.getaddrinfo = fake

import sitespiders
for description in json.loads(sys.argv[1]):
    try:
        found = sitespiders.search("a", description, {"ALLOW_PRIVATE": "127.0.0.1"})
        print([offer.name for offer in found])
    except sitespiders.SearchError as error:
        print(error)
"""


def test_every_address_is_checked_and_the_checked_one_is_used(serve):
    server = serve({"/search": listing("a")})
    hosts = ["mixed.example", "bücher.example", "unknown.example"]
    shops = [shop(server, QHANDL=f"http://{host}:{server.server_port}/search") for host in hosts]
    shops.append(shops[-1] | {"HTTP_PROXY": server.url})
    done = subprocess.run(
        [sys.executable, "-c", WITH_A_FAKE_RESOLVER, json.dumps(shops)],
        capture_output=True,
        text=True,
        timeout=90,
        check=True,
    )
    mixed, rebinding, unknown, through_a_proxy = done.stdout.splitlines()
    assert "mixed.example is at 127.0.0.3, not a public address" in mixed
    assert rebinding == through_a_proxy == "['a']"
    assert "name was not found" in unknown


BESIDE_ANOTHER_SPIDER = """
import socket, sys

asked = []
def fake(host, port, *args, **kwargs):
    asked.append(host)
    address = "127.0.0.3" if host == "inside.example" else "127.0.0.1"
    return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, port or 0))]
socket.getaddrinfo = fake
socket.gethostbyname = lambda host: fake(host, 0)[0][4][0]

import scrapy
from scrapy.crawler import CrawlerProcess

class Unchecked:
    def process_request(self, request):
        if "inside" in request.url:  # a name that the guard has not seen
            request.meta["proxy"] = sys.argv[2]

class Guarded(scrapy.Spider):
    name = "guarded"
    custom_settings = {"ALLOW_PRIVATE": "127.0.0.1", "DOWNLOADER_MIDDLEWARES": {
        "sitespiders.middlewares.guard.AddressGuardMiddleware": 90, Unchecked: 95}}

    def parse(self, response):
        print("guarded:", response.text, asked.count("shop.example"))
        yield response.follow("/inside", errback=lambda failure: print(failure.type.__name__))

class Own(scrapy.Spider):
    name = "own"

    def parse(self, response):
        print("own:", response.text)

process = CrawlerProcess({"LOG_LEVEL": "CRITICAL", "RETRY_TIMES": 0, "TELNETCONSOLE_ENABLED": False,
                          "REMOTE_CONTROL_ENABLED": False, "COOKIES_ENABLED": False})
first = process.crawl(Guarded, start_urls=[sys.argv[1]])
first.addCallback(lambda _: process.crawl(Own, start_urls=[sys.argv[2]]))
process.start()
"""


def test_the_guard_installs_its_resolver_and_leaves_later_spiders_alone(serve):
    outside, inside = serve({"/": "shop"}), serve({"/": "intranet"}, host="127.0.0.3")
    urls = [
        f"http://shop.example:{outside.server_port}/",
        f"http://inside.example:{inside.server_port}/",
    ]
    command = [sys.executable, "-c", BESIDE_ANOTHER_SPIDER, *urls]
    done = subprocess.run(command, capture_output=True, text=True, timeout=90, check=True)
    assert done.stdout.splitlines() == [
        "guarded: shop 1",
        "CannotResolveHostError",
        "own: intranet",
    ]
    assert len(inside.visits) == 1
