"""robots.txt, as RFC 9309 has it."""

import pytest

from sitespiders.middlewares.robots import find_product_token
from sitespiders.outcomes import Status
from tests.crawls import ask, listing, shop
from tests.loopback import Reply

OTHERS = "".join(
    f"User-agent: {name}\nDisallow: /\n\n"
    for name in ("price", "site", "s", "comparison", "sitespiders-images", "0.1", "*bot")
)


@pytest.mark.parametrize(
    ("robots", "is_allowed"),
    [
        (OTHERS, True),
        ("User-agent: site\nAllow: /\nUser-agent: * # all\nDisallow: /", False),
        ("\ufeffuser-agent:SiteSpiders/0.1\rDisallow: /search\rUser-agent: *\rAllow: /", False),
        ("User-agent: *\nDisallow: /\nUser-agent: a\nUser-agent: sitespiders\nDisallow:", True),
        (Reply("User-agent: *\nDisallow: /", 203), False),
        (Reply("User-agent: *\nDisallow: /", 403), True),
        (Reply("", 302, {"Location": "/robots.txt"}), True),
        (Reply("Busy", 503), False),
        (Reply("", 501), False),
    ],
)
def test_what_robots_txt_allows(serve, robots, is_allowed):
    server = serve({"/robots.txt": robots, "/search": listing("a")})
    outcome = ask(shop(server)).outcome
    expected = (Status.OK, 1) if is_allowed else (Status.ROBOTS, 0)
    assert (outcome.status, len(server.pages)) == expected


def test_no_page_is_fetched_while_robots_txt_is_out_of_reach(serve):
    broken = Reply("User-agent: *", headers={"Content-Length": 900})
    server = serve({"/robots.txt": broken, "/search": listing("a")})
    assert (ask(shop(server)).outcome.status, server.pages) == (Status.FAILED, [])


@pytest.mark.parametrize(
    ("agent", "token"),
    [
        ("sitespiders/0.1.0 (price comparison)", "sitespiders"),
        ("Mozilla/5.0 (compatible; Foo-bot/1.0)", "foo-bot"),
        ("ACME (+https://acme.example)", "acme"),
    ],
)
def test_the_product_token(agent, token):
    assert find_product_token(agent) == token
