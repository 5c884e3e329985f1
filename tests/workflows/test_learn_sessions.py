"""`learn` at a shop that wants a token, a sign-in or a postcode first."""

from itertools import count

import pytest

from sitespiders import load_description
from tests.crawls import ask
from tests.loopback import Reply
from tests.workflows.shops import STOCK, Shop, page

NAMES = sorted(name for name, _ in STOCK)
SIGN_IN = """<h1>Sign in</h1><form action="/enter" method="post"><input name="mail" type="email">
<input name="pw" type="password"><input name="again" type="password"></form>
<form class="old" action="/enter" method="post"><input type="hidden" name="t" value="1">
<input name="mail" type="email"><input name="pw" type="password"></form>"""
POSTCODE = """<h1>Enter your postcode</h1>
<form action="/enter" method="post"><input name="zip"><button>Go</button></form>"""


def behind(routes, is_in, refusal):
    def guard(route):
        return lambda visit: (
            (route(visit) if callable(route) else route) if is_in(visit) else refusal
        )

    return {path: guard(route) for path, route in routes.items()}


@pytest.mark.parametrize(
    ("field", "start"), [("_token", "/search?_token=old&q=kettle"), ("h", "/")]
)
def test_a_forms_token_becomes_a_step(serve, command, folder, field, start):
    numbers = count(100)

    def home(visit):
        token = f"t{next(numbers)}x"
        inputs = (
            f'<input type="search" name="q"><input type="hidden" name="{field}" value="{token}">'
        )
        form = f'<form action="/search">{inputs}</form>'
        return Reply(page(form), headers={"Set-Cookie": f"sid={token}"})

    def has_token(visit):
        is_later_page = "page" in visit.params and visit.headers["Cookie"]
        return is_later_page or visit.headers["Cookie"] == f"sid={visit.params.get(field)}"

    routes = behind(Shop().routes, has_token, Reply("", 302, {"Location": "/"}))
    server = serve(routes | {"/": home})
    result = command("learn", server.url + start, "--query", "kettle", "--name", "shop")
    assert result.code == 0, result.err
    assert load_description(folder / "shop.yaml").param == [(field, "{token}")]
    assert ask(folder / "shop.yaml").names == NAMES


@pytest.mark.parametrize(
    ("wall", "values", "sent"),
    [
        (SIGN_IN, {"USER": "me", "PASSWORD": "HUSH"}, b"t=1&mail=me&pw=HUSH"),
        (POSTCODE, {"POSTCODE": "LS1 4AP"}, b"zip=LS1+4AP"),
    ],
    ids=["sign-in", "postcode"],
)
def test_a_wall_is_named_and_passed_once_its_values_are_given(
    serve, command, folder, monkeypatch, wall, values, sent
):
    def enter(visit):
        is_right = visit.body == sent
        return Reply("Hello", headers={"Set-Cookie": "in=1"}) if is_right else page(wall)

    refusal = Reply("", 302, {"Location": "/gate?back=/search"})
    routes = behind(Shop().routes, lambda visit: visit.headers["Cookie"], refusal)
    home = {"/": Shop().routes["/"]} if wall == POSTCODE else {}
    server = serve(routes | home | {"/gate": page(wall), "/enter": enter, "/robots.txt": ""})
    arguments = ("learn", server.url, "--query", "kettle", "--name", "shop")

    first = command(*arguments)
    assert (first.code, "sign-in" in first.err) == (1, wall == SIGN_IN)
    assert all(f"SITESPIDERS_SHOP_{name}" in first.err for name in values)
    assert load_description(folder / "shop.yaml").step_urls == [f"{server.url}/gate"]
    assert all(visit.method == "GET" for visit in server.visits)

    for name, value in values.items():
        monkeypatch.setenv(f"SITESPIDERS_SHOP_{name}", value)
    second = command(*arguments, "--force")
    assert second.code == 0, second.err
    assert ask(folder / "shop.yaml").names == NAMES
    assert "HUSH" not in (folder / "shop.yaml").read_text()


def test_a_login_in_the_address_is_kept(serve, command, folder):
    routes = behind(Shop().routes, lambda visit: visit.headers["Authorization"], Reply("", 401))
    address = serve(routes).url.replace("//", "//me:HUSH@")
    result = command("learn", address, "--query", "kettle", "--name", "shop")
    assert (result.code, "HUSH" in result.out + result.err) == (0, False)
    assert ask(folder / "shop.yaml").names == NAMES
