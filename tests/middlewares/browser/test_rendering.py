import re
import time

import psutil
import pytest

from sitespiders.outcomes import Status
from sitespiders.runner.fetcher import fetch
from tests.loopback import Reply
from tests.middlewares.browser import app
from tests.middlewares.trade_shop import FORM, PASSWORD, TradeShop

pytestmark = pytest.mark.usefixtures("warm_browser")

MORE = app(
    "let n = 0; load('/rows?n=0')",
    '<button onclick="load(`/rows?n=${++n}`)">More</button>'
    '<div style="position: fixed; inset: 0">A cookie banner</div>',
)


def numbered(visit):
    return [f"tea {visit.params['n']}"]


def test_a_page_is_rendered_once_with_our_name_and_no_pictures(serve, search):
    heavy = """<img src="/a.png"><video src="/a.mp4" autoplay></video><p style="font-family: f">x
    <style>@font-face {font-family: f; src: url(/a.woff)}</style>"""
    server = serve({"/s": app("setTimeout(() => load('/rows'), 300)", heavy), "/rows": ["thé"]})
    for status in (Status.OK, Status.CACHED):
        outcome, names = search(server)
        assert (outcome.status, names) == (status, ["thé"])
    assert [visit.path for visit in server.pages] == ["/s", "/rows"]
    assert all(visit.headers["User-Agent"].startswith("sitespiders/") for visit in server.visits)
    assert search(server, RENDER=False)[1] == []


def test_we_disable_every_feature_that_playwright_does():
    children = psutil.Process().children(recursive=True)
    commands = (" ".join(child.as_dict(["cmdline"])["cmdline"] or ()) for child in children)
    browser = next(line for line in commands if "--disable-quic" in line and "--type" not in line)
    playwrights, ours = re.findall(r"--disable-features=(\S+)", browser)
    assert set(playwrights.split(",")) < set(ours.split(","))


def test_fetch_waits_for_the_pages_requests(serve):
    server = serve({"/s": app("load('/rows')"), "/rows": lambda _: time.sleep(1) or ["late"]})
    page = fetch(f"{server.url}/s", {"ALLOW_PRIVATE": "127.0.0.1"}, render=True)
    assert page.css("li b::text").getall() == ["late"] and "rendered" in page.flags


def test_a_post_search_keeps_its_headers_cookies_and_session(serve, search):
    other = serve({"/rows": Reply(["other"], headers={"Access-Control-Allow-Origin": "*"})})
    script = f"document.cookie = 'js=3'; load('/rows').then(() => load('{other.url}/rows'))"
    server = serve(
        {
            "/s": Reply(app(script, '<a href="/next">2</a>'), headers={"Set-Cookie": "id=2"}),
            "/rows": ["tea"],
            "/next": app("add(document.cookie.split('; ').sort())"),
        }
    )
    keys = {"HEADERS": {"X-Store": "7"}, "COOKIES": {"own": "1"}, "NEXT": [["/s", "/next"]]}
    assert search(server, METHOD="POST", **keys)[1] == ["tea", "other", "id=2,js=3,own=1"]
    first, rows, _ = server.pages
    assert (first.method, first.body) == ("POST", b"q=tea")
    assert first.headers["X-Store"] == rows.headers["X-Store"] == "7"
    assert sorted(rows.headers["Cookie"].split("; ")) == ["id=2", "js=3", "own=1"]
    assert "X-Store" not in other.pages[0].headers


def test_numbered_paging_ends_at_an_empty_page(serve, search):
    script = "const p = new URLSearchParams(location.search).get('p'); if (p < 3) add(`tea ${p}`)"
    outcome, names = search(serve({"/s": app(script)}), PAGES="p", TIMEOUT=1.5)
    assert (outcome.status, names) == (Status.OK, ["tea 1", "tea 2"])


def test_presses_are_bounded_and_the_bound_is_reported(serve, search):
    server = serve({"/s": MORE, "/rows": numbered})
    for _ in range(2):  # the second time from the cache
        outcome, names = search(server, RENDER={"wait": "li", "more": "button", "clicks": 2})
        assert names == ["tea 0", "tea 1", "tea 2"]
        assert outcome.status == Status.PARTIAL and "clicks (2)" in outcome.cause
    assert len(server.pages) == 4


def test_scrolls_are_bounded(serve, search):
    script = """let n = 0; add("tea 0"); new IntersectionObserver(([end]) =>
      end.isIntersecting && load(`/rows?n=${++n}`)).observe(document.querySelector("p"))"""
    server = serve({"/s": app(script, "<p>End</p>"), "/rows": numbered})
    outcome, names = search(server, RENDER={"wait": "li", "scroll": 2})
    assert names == ["tea 0", "tea 1", "tea 2"] and not outcome.whole_queries


def test_a_press_that_fails_is_tried_again_or_named(serve, search):
    def rows(visit):
        return Reply("", 503) if visit.params["n"] == "1" else numbered(visit)

    server = serve({"/s": MORE, "/rows": rows})
    steps = {"wait": "li", "more": "button"}
    outcome, names = search(server, {"RETRY_TIMES": 1}, RENDER=steps)
    assert (outcome.status, names) == (Status.PARTIAL, ["tea 0"])
    assert "/rows got HTTP 503" in outcome.cause
    assert [visit.path for visit in server.pages].count("/s") == 2


def test_an_honest_empty_page_is_no_results(serve, search):
    server = serve({"/s": app("document.body.append('No results found.')")})
    outcome, _ = search(server, TIMEOUT=60)
    assert (outcome.status, outcome.cause) == (Status.NO_RESULTS, None)


def test_another_hosts_silence_is_not_taken_for_no_results(serve, search):
    api = serve({"/rows": lambda _: time.sleep(5) or []})
    server = serve({"/s": app(f"load('http://localhost:{api.server_port}/rows')", "Tea. " * 50)})
    outcome, _ = search(server, {"ALLOW_PRIVATE": "127.0.0.1,localhost"}, TIMEOUT=1)
    assert outcome.status == Status.TIMED_OUT


def test_no_results_after_a_failed_request_is_a_failure_and_not_cached(serve, search):
    script = "load('/rows').catch(() => document.body.append('No results found.'))"
    server = serve({"/s": app(script), "/rows": Reply("", 500)})
    assert search(server, TIMEOUT=1)[0].status == Status.FAILED
    server.routes["/rows"] = ["tea"]
    assert search(server)[1] == ["tea"]


@pytest.mark.parametrize(
    ("script", "cause"), [("add('tea')", "'.final' did not appear"), ("for (;;);", "did not end")]
)
def test_a_page_that_is_never_ready_times_out_and_is_closed(serve, search, script, cause):
    from sitespiders.middlewares.browser.chromium import CHROMIUM

    outcome, names = search(serve({"/s": app(script)}), RENDER=".final", TIMEOUT=0.5)
    assert (outcome.status, names) == (Status.TIMED_OUT, []) and cause in outcome.cause
    assert [browser.contexts for browser in CHROMIUM._browsers.values()] == [[]]


def test_a_scripts_redirects_are_followed_up_to_the_limit(serve, search):
    server = serve({"/s": app("location.replace('/found')"), "/found": app("add('tea')")})
    assert search(server)[1] == ["tea"]
    server.routes["/s"] = app("location.reload()")
    assert search(server, query="loop")[0].cause == "more than 5 redirects"


def test_the_rendered_page_is_cut_at_the_limit(serve, search):
    server = serve({"/s": app("for (let n = 0; n < 500; n++) add(n)")})
    outcome, names = search(server, {"PAGE_MAX_BYTES": 2000})
    assert 0 < len(names) < 50 and "PAGE_MAX_BYTES" in outcome.cause


def test_a_misstated_encoding_is_corrected(serve, search):
    body = app("add('чай')").encode("cp1251")
    server = serve({"/s": Reply(body, headers={"Content-Type": "text/html; charset=utf-8"})})
    assert search(server, ENCODING="cp1251")[1] == ["чай"]


def test_a_page_s_requests_take_no_secret_to_another_site(serve, search):
    cors = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*"}
    other = serve({"/rows": Reply(["far"], headers=cors), "/lib.js": ""})
    body = f'<meta name="referrer" content="unsafe-url"><script src="{other.url}/lib.js"></script>'
    moved = Reply("", 302, {"Location": f"{other.url}/rows"})
    server = serve({"/s": app("load('/rows')", body), "/rows": moved})
    keys = {"HEADERS": {"X-Key": "HUSH1"}, "COOKIES": {"a": "HUSH2"}, "PARAM": {"key": "HUSH3"}}
    assert search(server, **keys)[1] == ["far"]
    assert server.pages[-1].headers["X-Key"] == "HUSH1"
    assert "HUSH" not in str([dict(visit.headers) for visit in other.visits])


def test_a_session_whose_form_and_rows_come_from_scripts(serve, search, monkeypatch):
    monkeypatch.setenv("SITESPIDERS_127_0_0_1_PASSWORD", PASSWORD)
    trade = TradeShop(serve)
    script = f"<script>document.body.innerHTML = `{FORM}`</script>"
    trade.server.routes["/login"] = f"<html><body>{script}</body></html>"
    trade.server.routes["/s"] = app("load('/rows')")
    trade.server.routes["/rows"] = lambda visit: [visit.headers["Cookie"], visit.headers["X-Token"]]
    keys = trade.describe()
    keys["SESSION"][0] |= keys["SESSION"].pop() | {"url": "/login"}
    _, names = search(trade.server, SESSION=keys["SESSION"], HEADERS=keys["HEADERS"])
    assert names == ["sid=0", "***"]
