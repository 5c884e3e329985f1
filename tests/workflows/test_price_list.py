"""A retailer's mornings, with real shops and a real history."""

import json
from decimal import Decimal

import pytest

from sitespiders import InputError, check_prices
from sitespiders.history.alerts.watch_list import load_watches
from sitespiders.runner.configuration import load_settings
from sitespiders.workflows.watch import WatchRun
from tests.crawls import ROWS, SETTINGS, shop
from tests.loopback import Reply

NAMES = {"K": "Brewick Kettle", "M": "Ondara Mug", "T": "Halvik Teapot", "S": "Tessaro Sieve"}
MONDAY = {
    "ash": {"K": "32.00", "M": "9.00", "T": "24.00", "S": "7.00"},
    "birch": {"K": "35.00", "M": "12.00", "T": "25.00", "S": "6.00"},
    "cedar": {"T": "21.00"},
}
# Ash undercuts the kettle and sells out of mugs, Birch drops the sieve, and Cedar is down.
TUESDAY = {
    "ash": MONDAY["ash"] | {"K": "29.00", "M": "sold out 9.00"},
    "birch": {"K": "35.00", "M": "12.00", "T": "25.00"},
    "cedar": None,
}


class Market:
    def __init__(self, serve, folder):
        self.day = MONDAY
        self.list = folder / "mine.csv"
        prices = {"K": 30, "M": 10, "T": 20, "S": 5}
        rows = (f"{sku}-1,{NAMES[sku]},{price}\n" for sku, price in prices.items())
        self.list.write_text("sku,name,price\n" + "".join(rows))
        self.sites = [folder / f"{site}.json" for site in MONDAY]
        for path in self.sites:
            server = serve({"/search": lambda visit, site=path.stem: self.answer(site, visit)})
            rules = {"/search": ROWS | {"availability": {"css": "i"}}}
            shipping = "0.50" if path.stem == "cedar" else "0"
            path.write_text(
                json.dumps(shop(server, POLICY=rules, SHIPPING=shipping, CURRENCY="USD"))
            )

    def answer(self, site, visit):
        if (stock := self.day[site]) is None:
            return Reply("Forbidden", 403)
        rows = [
            f'<li><a href="/p/{sku}">{NAMES[sku]}</a><b>${price}</b><i>{state}</i></li>'
            for sku, text in stock.items()
            for state, _, price in [text.rpartition(" ")]
            if NAMES[sku] == visit.params["q"]
        ]
        return f"<html><body><ul>{''.join(rows) or 'No results found'}</ul></body></html>"


@pytest.fixture
def market(serve, tmp_path):
    return Market(serve, tmp_path)


def summarize(lines):
    names = ("previous_cheapest_total", "suggested_price")
    return [
        (*(line[name] and Decimal(line[name]) for name in names), *line["actions"])
        for line in lines
    ]


TUESDAYS_NEWS = [
    (32, 29, "newly undercut"),
    (9, 12, "rival sold out", "room to raise"),
    (Decimal("21.50"), 20),
    (6, 7, "rival sold out", "room to raise"),
]


@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_three_mornings(market, tmp_path, request, store):
    is_sqlite = store == "sqlite"
    url = f"sqlite:///{tmp_path}/h.sqlite" if is_sqlite else request.getfixturevalue("postgres_url")

    def morning(day):
        market.day, settings = day, SETTINGS | {"HISTORY_URL": url}
        return summarize(
            check_prices(market.list, sites=market.sites, undercut=0, settings=settings)
        )

    raised = "room to raise"
    assert morning(MONDAY) == [
        *[(None, 32, raised), (None, 9), (None, Decimal("21.50"), raised), (None, 6, raised)]
    ]
    assert morning(TUESDAY) == TUESDAYS_NEWS
    assert morning(TUESDAY) == [(29, 29), (12, 12, raised), (Decimal("21.50"), 20), (7, 7, raised)]


@pytest.mark.parametrize(
    ("is_described", "status", "news"),
    [
        (False, 503, (32, 30)),
        (False, 404, (32, 30)),
        (True, 503, (32, 30)),
        (True, 404, (32, 35, "rival sold out", "room to raise")),
        (False, None, (35, 35, "room to raise")),
    ],
)
def test_a_rivals_address_that_fails_or_is_dropped(
    market, serve, tmp_path, is_described, status, news
):
    def page(name, price):
        return f"<h1>{name}</h1><b class=price>USD {price}</b><button>Add to cart</button>"

    name = "Own Brand Jug" if status else NAMES["K"]
    routes = {"/p/1": page(name, 32), "/p/2": page("Cup", 12), "/search": "No results found"}
    rival, sites = serve(routes), market.sites[1:2]
    if is_described:
        sites.append(tmp_path / "elm.json")
        sites[-1].write_text(json.dumps(shop(rival, CURRENCY="USD")))
    settings = SETTINGS | {"HISTORY_URL": f"sqlite:///{tmp_path}/h.sqlite", "RETRY_TIMES": 0}

    def morning(address):
        rows = f"{NAMES['K']},30,{address}\n{NAMES['M']},10,{rival.url}/p/2\n"
        market.list.write_text(f"name,price,rival\n{rows}")
        return summarize(check_prices(market.list, sites=sites, undercut=0, settings=settings))[0]

    assert morning(f"{rival.url}/p/1") == (None, 32, "room to raise")
    routes["/p/1"] = Reply("Sorry", status or 200)
    assert morning(f"{rival.url}/p/1" if status else "") == news


@pytest.mark.parametrize("is_described", [False, True])
def test_an_address_that_leads_elsewhere(market, serve, cli, tmp_path, is_described):
    page = "<h1>{}</h1><b class=price>USD {}</b><button>Add to cart</button>".format
    moved = Reply("", 302, {"Location": "/en/1"})
    rival = serve({"/p/1": moved, "/en/1": page("Jug", 32), "/p/2": page("Large Mug", 11)})
    rows = zip("KMT", (30, 10, 20), ("1", "2#reviews", "3"), strict=True)
    text = "".join(f"{NAMES[sku]},{price},{rival.url}/p/{path}\n" for sku, price, path in rows)
    market.list.write_text(f"name,price,rival\n{text}")
    (tmp_path / "elm.json").write_text(json.dumps(shop(rival, CURRENCY="USD")))
    sites = "birch.json" + ",elm.json" * is_described
    search = ("search", "--sites", sites, "-s", "DOWNLOAD_DELAY=0", "-O", "feed.jl")
    for command in [search] if is_described else [search, ("compare", "feed.jl")]:
        cli(*command, "--against", "mine.csv", "--undercut", "0", "--report", "r.json")
        lines = json.loads((tmp_path / "r.json").read_text())["price_list"]
        assert [float(line["suggested_price"]) for line in lines] == [32, 11, 20]
        assert ["doubtful" in line["suggested_why"] for line in lines] == [True, False, False]


def test_search_and_compare_tell_the_same(market, cli, tmp_path):
    options = ["--against", "mine.csv", "--undercut", "0", "--report", "r.json"]
    sites = ["--sites", "ash.json,birch.json,cedar.json", "-s", "DOWNLOAD_DELAY=0", "--fresh"]
    cli("search", *options, *sites)
    market.day = TUESDAY
    for command in (("search", *sites, "-O", "tuesday.jl"), ("compare", "tuesday.jl")):
        done = cli(*command, *options)
        assert done.stdout.startswith("── Newly undercut: 1 line"), done.stderr
        assert "ash asks $29.00; was $32.00" in done.stdout
        assert "keep $20.00: no raise while cedar can't be read" in done.stdout
        assert (
            summarize(json.loads((tmp_path / "r.json").read_text())["price_list"]) == TUESDAYS_NEWS
        )


def test_a_watch_tells_once_of_each_new_undercut(market, tmp_path, capsys):
    (path := tmp_path / "watch.yaml").write_text(
        "- against: mine.csv\n  sites: [ash.json, birch.json, cedar.json]\n  undercut: 1%\n"
    )
    url = f"sqlite:///{tmp_path}/h.sqlite"

    def told(day):
        market.day, run = day, WatchRun(url, load_settings(SETTINGS))
        run.check(*load_watches(path))
        assert not run.has_failed
        return [alert.splitlines()[:2] for alert in capsys.readouterr().out.split("\n\n")[:-1]]

    kettle = "K-1 Brewick Kettle: undercut by ash"
    assert told(MONDAY) == []
    assert told(TUESDAY) == [[kettle, "$29.00 (was $32.00) against your $30.00; suggested $28.71"]]
    assert told(TUESDAY | {"ash": None}) == []
    market.list.write_text(market.list.read_text().replace("Teapot,20", "Teapot,23"))
    assert told(TUESDAY | {"cedar": MONDAY["cedar"]}) == []
    assert [alert[0] for alert in told(MONDAY)] == ["M-1 Ondara Mug: undercut by ash"]
    assert [alert[0] for alert in told(TUESDAY)] == [kettle]


@pytest.mark.parametrize(
    ("watch", "message"),
    [
        ("{against: mine.csv, under: 5}", "under: doesn't go with against"),
        ("{query: tea, under: 5, vat: 20%}", "vat: goes with against"),
        ("{against: mine.csv, min_margin: lots}", "takes a percentage"),
    ],
)
def test_a_bad_watch_is_refused(tmp_path, watch, message):
    (tmp_path / "watch.yaml").write_text(f"- {watch}\n")
    with pytest.raises(InputError, match=f"watch.yaml:1: .*{message}"):
        load_watches(tmp_path / "watch.yaml")
