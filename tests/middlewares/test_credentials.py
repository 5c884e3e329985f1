"""What a description sends its shop reaches no other site, no log and no feed."""

import gzip
import json
import logging
import sqlite3
from base64 import b64encode
from contextlib import closing

import pytest

from sitespiders.errors import SearchError
from sitespiders.middlewares.cache.storage import FILE_NAME, zstd
from sitespiders.outcomes import Status
from sitespiders.runner.jobdir import JOB_FILE
from tests.crawls import ROWS, ask, listing, run, shop
from tests.loopback import Reply

PRODUCT = '<title>Tea</title><h1>Tea</h1><p class="price">$2.00</p><button>Add to cart</button>'


def with_login(server, login="me:HUSH%401"):
    return server.url.replace("//", f"//{login}@")


def everything_sent(server):
    return str([(visit.target, visit.body, dict(visit.headers)) for visit in server.visits])


def test_a_login_in_the_address_is_basic_authentication(serve):
    server = serve({"/search": listing("a"), "/p/a": PRODUCT})
    description = shop(server, QHANDL=f"{with_login(server)}/search", NEXT=[["/search", "/p/"]])
    offers = ask(description).offers
    offers += run("product", urls=f"{with_login(server)}/p/a?api_key=HUSH2", delay=0).offers
    expected = f"Basic {b64encode(b'me:HUSH@1').decode()}"
    assert [visit.headers["Authorization"] for visit in server.pages] == [expected] * 3
    assert [offer.url for offer in offers] == [f"{server.url}/p/a"] * 2


@pytest.mark.parametrize("status", [302, 307])
def test_nothing_follows_a_redirect_to_another_port(serve, status):
    other = serve({"/search": listing("far"), "/p/far": PRODUCT})

    def moved(visit):
        headers = {"Location": other.url + visit.target, "Referrer-Policy": "unsafe-url"}
        return Reply("", status, headers | {"Set-Cookie": "session=HUSH5; Path=/"})

    server = serve({"/search": moved})
    keys = {"PARAM": {"k": "HUSH2", "sort": "PRICE_ASC"}, "COOKIES": {"a": "HUSH3"}}
    keys |= {"HEADERS": {"X-Store": "HUSH4"}, "QHANDL": f"{with_login(server)}/search"}
    assert ask(shop(server, NEXT=[["/search", "/p/"]], **keys)).names == ["far"]
    assert [visit.target for visit in other.pages] == ["/search?sort=PRICE_ASC&q=kettle", "/p/far"]
    assert not any(visit.headers["Authorization"] for visit in other.visits)

    posted = ask(shop(server, BODY={"api_key": "HUSH6"})).outcome
    assert posted.status == (Status.REFUSED if status == 307 else Status.OK)
    assert "HUSH" not in everything_sent(other)


def test_a_link_to_another_site_gets_no_referer_and_no_key(serve):
    other = serve({"/more": listing("far")})
    link = f'<meta name="referrer" content="unsafe-url"><a href="{other.url}/more?key=HUSH">2</a>'
    server = serve({"/search": listing("a", after=link)})
    keys = {"PARAM": {"key": "HUSH"}, "OFFSITE": True, "POLICY": {".": ROWS}}
    assert ask(shop(server, NEXT=[["/search", "/more"]], **keys)).names == ["a", "far"]
    assert "HUSH" not in everything_sent(other)


def test_no_written_secret_reaches_a_log_a_feed_or_a_report(serve, caplog, tmp_path):
    def results(visit):
        if visit.params["page"] == "1":
            return "<li><b>$1.00</b></li>" + listing("a").replace("/p/a", "/p/a?v=2&amp;k=HUSH2")
        if visit.params["page"] == "2":
            return Reply("", 302, {"Location": visit.target.replace("page=2", "page=x")})
        return {"error": f"bad keys {visit.params['key']}, {visit.headers['Cookie']}"}

    server, down = serve({"/search": results}), serve({"/v1/9f8e7d6c5b4a39281706": Reply("", 500)})
    keys = {"PARAM": {"k": "HUSH2", "key": "HUSH/3"}, "COOKIES": {"sid": "HUSH4"}, "PAGES": "page"}
    failing = f"{with_login(down)}/v1/9f8e7d6c5b4a39281706?licence=opensesame"
    (tmp_path / "down.json").write_text(json.dumps(shop(down, QHANDL=failing)))
    settings = {"FEEDS": {str(tmp_path / "o.jl"): {}}, "REPORT": tmp_path / "r.json"}
    settings |= {"LOG_LEVEL": "DEBUG", "COOKIES_DEBUG": True}
    with caplog.at_level(logging.DEBUG):
        result = ask([shop(server, **keys), tmp_path / "down.json"], settings=settings)
    shown = caplog.text + (tmp_path / "o.jl").read_text() + (tmp_path / "r.json").read_text()
    assert [secret in shown for secret in ("HUSH", "opensesame", "9f8e7d")] == [False] * 3
    assert ("Retrying" in shown, "bad keys ***" in shown) == (True, True)
    urls = {offer.url.removeprefix(server.url) for offer in result.offers}
    assert urls == {"/p/a?v=2", "/search?q=kettle&page=1"}


def test_a_watch_names_its_address_without_its_secrets(serve, cli, tmp_path):
    url = f"{with_login(serve({'/p/a': PRODUCT}))}/p/a?api_key=HUSH2"
    (tmp_path / "w.yaml").write_text(json.dumps({"watches": [{"url": url, "under": "5 USD"}]}))
    done = cli("watch", "w.yaml")
    assert (done.returncode, "/p/a" in done.stderr) == (0, True)
    assert "HUSH" not in done.stdout + done.stderr


def test_a_sample_holds_no_secret(serve, cli, tmp_path):
    server = serve({"/search": lambda visit: listing("a", after=f"<!-- {visit.target} -->")})
    description = shop(server, PARAM={"key": "HUSH1", "code": "{secret:code}"}, DELAY=0)
    (tmp_path / "a.json").write_text(json.dumps(description))
    env = {"SITESPIDERS_A_CODE": "HUSH 2"}
    done = cli("verify", "a.json", "--record", "--query", "tea", env=env)
    assert (done.returncode, server.pages[0].params["code"]) == (0, "HUSH 2")
    page = gzip.decompress((tmp_path / "a.sample/page.gz").read_bytes()).decode()
    assert "HUSH" not in page + (tmp_path / "a.sample/expected.json").read_text()


def test_the_cache_holds_no_written_secret_and_still_answers(serve, tmp_path):
    def results(visit):
        more = f'<a href="{visit.target}&amp;page=2">2</a>'
        return listing("b") if "page" in visit.params else listing("a", after=more)

    server = serve({"/search": results})
    description = shop(server, PARAM={"apikey": "HUSH/1"}, NEXT=[["/search", "page=2"]])
    settings = {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": str(tmp_path)}
    assert [ask(description, settings=settings).names for _ in "12"] == [["a", "b"]] * 2
    assert len(server.pages) == 2
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as cache:
        values = [zstd.decompress(value) for (value,) in cache.execute("SELECT value FROM entries")]
    assert b"page=2" in b"".join(values) and b"HUSH" not in b"".join(values)


def test_a_job_holds_no_written_secret_and_still_resumes(serve, tmp_path):
    pages = {"1": listing("a"), "2": listing("b"), "3": listing("c")}
    server = serve({"/search": lambda visit: pages.get(visit.params["page"], listing())})
    description = shop(server, PARAM={"apikey": "HUSH/1"}, PAGES="page", CONCURRENCY=1)
    settings = {"JOBDIR": str(tmp_path / "job")}
    names = ask(description, settings=settings | {"CLOSESPIDER_ITEMCOUNT": 1}).names
    assert b"HUSH" not in (tmp_path / "job" / JOB_FILE).read_bytes()
    with pytest.raises(SearchError, match="key that has changed"):
        ask(description | {"PARAM": {"apikey": "HUSH/2"}}, settings=settings)
    assert names + ask(description, settings=settings).names == ["a", "b", "c"]
    assert {visit.params["apikey"] for visit in server.pages} == {"HUSH/1"}
