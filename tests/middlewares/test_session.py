"""SESSION: signing in, keeping values, and renewing a session that has lapsed."""

import json
import logging
import sqlite3
from contextlib import closing

import pytest

from sitespiders import InputError, load_description
from sitespiders.outcomes import Status
from tests.crawls import ask, listing, run, shop
from tests.loopback import Reply
from tests.middlewares.trade_shop import FORM, PASSWORD, TradeShop
from tests.own_project import run_scrapy, write_project

VARIABLE = "SITESPIDERS_TRADE_PASSWORD"
GUEST_PAGE = listing("guest").replace("10.00", "99.00")


@pytest.fixture
def describe(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(VARIABLE, PASSWORD)
    (tmp_path / "descriptions").mkdir()

    def save(description, site="trade"):
        (tmp_path / f"descriptions/{site}.json").write_text(json.dumps(description))
        return site

    return save


@pytest.mark.parametrize(
    "lapsed",
    [
        None,
        Reply("", 302, {"Location": "/"}),
        Reply("", 401),
        Reply("", 403),
        f"<title>Sign in</title>{FORM}",
        {"error": "Please log in to continue"},
        GUEST_PAGE,
    ],
    ids=["to sign-in", "to home", "401", "403", "wall", "JSON", "guest prices"],
)
def test_a_lapsed_session_is_renewed_and_the_request_repeated(serve, describe, lapsed):
    trade = TradeShop(serve, lasts=1, lapsed=lapsed and (lambda visit: lapsed))
    result = ask(describe(trade.describe()))
    assert (result.names, result.outcome.status_text) == (["kettle1", "kettle2"], "")
    assert trade.attempts == 2


def test_queries_share_one_session_and_nothing_leaks(serve, describe, caplog, tmp_path):
    trade = TradeShop(serve)
    settings = {"FEEDS": {"o.jl": {}}, "REPORT": "r.html", "HISTORY_URL": "sqlite:///h.sqlite"}
    settings |= {"HTTPCACHE_ENABLED": True, "LOG_LEVEL": "DEBUG", "JOBDIR": "job"}
    arguments = {"queries": ["a", "{secret:password}"], "sites": describe(trade.describe())}
    with caplog.at_level(logging.DEBUG):
        names = run("site", settings | {"CLOSESPIDER_ITEMCOUNT": 1}, **arguments).names
        stored = (tmp_path / "job/job.sqlite").read_bytes()
        names += run("site", settings, **arguments).names
    assert (len(names), trade.attempts) == (4, 2)
    searches = [visit.params["q"] for visit in trade.server.pages if visit.path == "/search"]
    assert searches == ["a", "a", "{secret:password}", "{secret:password}"]
    stored += b"".join(file.read_bytes() for file in tmp_path.glob("*.*")) + caplog.text.encode()
    assert (b"HUSH" in stored, b"KEPT" in stored, b"/p/a1" in stored) == (False, False, True)
    with closing(sqlite3.connect(next(tmp_path.rglob("cache-*.sqlite")))) as cache:
        assert cache.execute("SELECT count(*) FROM entries").fetchall() == [(1,)]  # robots.txt


def test_a_wrong_password_is_sent_once_and_named(serve, describe, monkeypatch):
    trade = TradeShop(serve)
    monkeypatch.setenv(VARIABLE, "HUSH")
    for _ in range(2):
        outcome = run("site", queries=["a", "b"], sites=describe(trade.describe())).outcome
        assert (outcome.status, trade.attempts) == (Status.BLOCKED, 1)
        assert f"wrong password; check {VARIABLE}" in outcome.cause
    monkeypatch.setenv(VARIABLE, PASSWORD)
    assert ask("trade").outcome.status == Status.OK


def test_a_sign_in_is_sent_again_only_if_no_answer_came(serve, describe):
    trade, answers = TradeShop(serve), iter([None, Reply("", 503)])
    trade.server.routes["/session"] = lambda visit: next(answers)
    assert "HTTP 503" in ask(describe(trade.describe())).outcome.cause
    assert [visit.method for visit in trade.server.pages] == ["GET", "POST", "POST"]


def test_a_session_that_never_holds_is_renewed_once(serve, describe):
    trade = TradeShop(serve, lasts=0)
    outcome = run("site", queries=["a", "b", "c"], sites=describe(trade.describe())).outcome
    assert (outcome.status, trade.attempts) == (Status.BLOCKED, 2)
    assert "turns the session down" in outcome.cause


def test_the_product_spider_uses_the_session_of_the_site(serve, describe):
    trade = TradeShop(serve, lasts=1)
    describe(trade.describe())
    describe({"TIMOUT": 1}, "broken")
    result = run("product", urls=[f"{trade.url}/p/a", f"{trade.url}/p/b"])
    assert ([str(offer.price) for offer in result.offers], trade.attempts) == (["7.00"] * 2, 2)
    describe({"EXTENDS": "trade"}, "other")
    with pytest.raises(InputError, match="SITESPIDERS_OTHER_PASSWORD"):
        run("product", urls=f"{trade.url}/p/a")
    assert run("product", urls=f"{trade.url}/p/a", sites="trade").names == ["Tea"]


def test_verify_and_repair_sign_in(serve, describe, cli, tmp_path):
    trade = TradeShop(serve)
    describe(trade.describe())
    done = cli("verify", "trade", "--record", "--live", "--query", "tea")
    assert done.returncode == 0, done.stdout
    assert "KEPT" not in (tmp_path / "descriptions/trade.sample/expected.json").read_text()
    assert "Nothing to repair" in cli("repair", "trade").stdout


def test_a_form_that_posts_to_another_site_is_not_sent(serve, describe):
    trade, other = TradeShop(serve), serve({})
    trade.server.routes["/login"] = FORM.replace("/session", f"{other.url}/session")
    outcome = ask(describe(trade.describe())).outcome
    assert (outcome.status, other.visits) == (Status.REFUSED, [])


def test_a_postcode_and_a_short_kept_value(serve, describe):
    def results(visit):
        sent = json.loads(visit.body), visit.headers["Cookie"]
        return listing("10") if sent == ({"store": "10", "q": "10"}, "area=LS1") else Reply("", 500)

    def choose(visit):
        return Reply({"store": 10}, headers={"Set-Cookie": f"area={visit.body.decode()[4:]}"})

    server = serve({"/search": results, "/area": choose})
    step = {"url": "/area", "fields": {"zip": "LS1"}, "keep": {"store": {"json": "store"}}}
    (offer,) = ask(shop(server, SESSION=step, BODY={"store": "{store}"}), "10").offers
    assert (offer.name, str(offer.price), offer.url) == ("10", "10.00", f"{server.url}/p/10")


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ({"form": {"css": "#out"}}, "step 1 of SESSION: the page has no such `form`"),
        ({"expect": {"css": "#out"}}, "nothing that `expect` names"),
        ({"keep": {"token": {"css": "#out"}}}, "nothing to keep as token"),
        ({"url": "/absent"}, "step 1 of SESSION: HTTP 404"),
    ],
)
def test_a_step_that_fails_is_named_and_nothing_is_searched(serve, step, cause):
    server = serve({"/login": FORM, "/search": listing("a")})
    assert cause in ask(shop(server, SESSION=[{"url": "/login"} | step])).outcome.cause
    assert len(server.pages) == 1


def test_a_description_reads_only_its_own_variables(serve, describe, monkeypatch):
    server = serve({})
    monkeypatch.setenv("SITESPIDERS_TRADE_EU_KEY", "HUSH")
    with pytest.raises(InputError, match=r"a\.json: needs a secret: set SITESPIDERS_A_KEY"):
        ask(describe(shop(server, PARAM={"k": "{secret:key}"}), "a"))
    describe(shop(server, PARAM={"k": "{secret:key}"}), "trade-eu")
    with pytest.raises(InputError, match="would be a secret of trade-eu too"):
        ask(describe(shop(server, PARAM={"k": "{secret:eu_key}"})))
    assert server.visits == []


def test_scrapys_own_crawl_names_a_missing_secret_with_no_traceback(serve, tmp_path):
    write_project(tmp_path, a=shop(serve({}), PARAM={"k": "{secret:key}"}))
    done = run_scrapy(tmp_path, "crawl", "site", "-a", "query=tea")
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert "set SITESPIDERS_A_KEY" in done.stderr


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"SESSION": {"url": "login"}}, "SESSION > url: expected an address"),
        ({"SESSION": {"url": "/", "fields": {"pw": "{password}"}}}, "write {secret:password}"),
        ({"SESSION": "/", "HEADERS": {"X": "{tokn}"}}, "HEADERS: no earlier step of SESSION keeps"),
        ({"SESSION": {"url": "/", "keep": {"query": {"css": "a"}}}}, "can't name a kept value"),
    ],
)
def test_a_mistake_in_session_is_refused(keys, cause):
    with pytest.raises(InputError, match=cause):
        load_description({"QHANDL": "https://shop.example/"} | keys)
