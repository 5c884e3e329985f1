"""The search page, in Chromium."""

import re
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.crawls import listing
from tests.web.proxy import running_nginx

expect.set_options(timeout=30_000)
SERVER_DOCS = Path(__file__).parents[2] / "docs" / "server.md"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def visit(browser):
    """Afterwards checks that the page asked no other server and broke no rule of its policy."""
    surprises = []

    def open_page(server, path="", **options):
        page = pages.enter_context(browser.new_page(**options))
        home = str(getattr(server, "base_url", server))
        page.on("request", lambda asked: asked.url.startswith(home) or surprises.append(asked.url))
        page.on("console", lambda line: "Policy" in line.text and surprises.append(line.text))
        page.on("pageerror", surprises.append)
        page.goto(home + path, wait_until="commit")
        return page

    with ExitStack() as pages:
        yield open_page
    assert not surprises


@pytest.mark.parametrize("scripts", [True, False])
def test_offers_arrive_and_settle(install, start, visit, held, scripts):
    install("quick", listing("kettle", "steel-kettle"), CURRENCY="USD")
    install("slow", held)
    client = start(SERVE_TIMEOUT=60, TIMEOUT=60)
    page = visit(client, java_script_enabled=scripts, viewport={"width": 360, "height": 700})
    page.get_by_label("Search the shops").fill("kettle")
    page.keyboard.press("Enter")
    expect(page.locator(".shelf:visible .mark")).to_have_text(["2 offers", "searching"])
    expect(page.locator(".shelf:visible li").first).to_have_text("kettle $10.00")
    assert page.url.endswith("/?q=kettle")

    held.released.set()
    expect(page.locator(".offer:visible")).to_have_count(3)
    expect(page.locator(".shelf:visible")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator(".controls").is_visible() == scripts


def test_shop_text_and_the_query_stay_text(install, start, visit, held):
    name = MARKUP.replace("<", "&lt;")
    install("quick", f'<li><a href="javascript:alert(1)">{name}</a><b>$1</b></li>', NAME=MARKUP)
    install("slow", held)
    page = visit(start(SERVE_TIMEOUT=60, TIMEOUT=60), f'?q="></title>{MARKUP}')
    for place in (".shelf:visible li", ".product h3"):
        expect(page.locator(place).first).to_contain_text(MARKUP)
        assert page.locator("img, [href^=javascript]").count() == 0
        held.released.set()
    expect(page.get_by_label("Search the shops")).to_have_value(f'"></title>{MARKUP}')


def test_signing_in_keeps_the_address_and_shops_can_be_chosen(install, start, visit):
    install("alder")
    install("birch")
    page = visit(start(token="open sesame&co"), "?q=kettle")
    page.get_by_label("Token").fill("wrong")
    page.get_by_role("button").click()
    expect(page.get_by_role("alert")).to_contain_text("not this server's token")
    page.get_by_label("Token").fill("open sesame&co")
    page.get_by_role("button").click()
    expect(page.locator(".offer")).to_have_count(2)
    assert "sesame" not in str(page.context.cookies())

    page.get_by_text("All 2 shops").click()
    page.get_by_role("checkbox", name="birch").check()
    page.get_by_role("button").click()
    expect(page.locator(".offer .shop")).to_have_text(["birch"])
    assert page.url.endswith("/?q=kettle&sites=birch")


def test_a_link_on_another_site_opens_the_search(install, start, serve, browser):
    install("alder")
    address = f"http://localhost:{start().base_url.port}/?q=kettle"
    with browser.new_page() as page:
        page.goto(serve({"/": f'<a href="{address}">Prices</a>'}).url)
        page.get_by_role("link").click()
        expect(page.locator(".offer")).to_have_count(1)


def test_a_search_that_is_broken_off_says_so(install, start, visit, held):
    install("slow", held)
    page = visit(start(), "?q=kettle")
    expect(page.locator(".shelf:visible")).to_have_count(1)
    page.evaluate("window.stop()")
    expect(page.get_by_role("status")).to_contain_text("broken off")


def ticked(page):
    return page.eval_on_selector_all(".ask :checked", "boxes => boxes.map(box => box.value)")


@pytest.mark.parametrize("scripts", [True, False])
def test_back_shows_the_first_search_in_the_form(install, start, visit, scripts):
    install("alder", lambda asked: listing(asked.params["q"]))
    install("birch", lambda asked: listing(asked.params["q"]))
    page = visit(start(), "?q=kettle&sites=alder", java_script_enabled=scripts)
    expect(page.locator(".product h3")).to_have_text(["kettle"])
    page.get_by_role("checkbox", name="alder").uncheck()
    page.get_by_role("checkbox", name="birch").check()
    page.get_by_label("Search the shops").fill("toaster")
    page.keyboard.press("Enter")
    expect(page.locator(".product h3")).to_have_text(["toaster"])
    page.go_back()
    expect(page.locator(".product h3")).to_have_text(["kettle"])
    assert (page.get_by_label("Search the shops").input_value(), ticked(page)) == (
        "kettle",
        ["alder"],
    )
    if scripts:  # Playwright turns off the cache that would give the page back as it was left
        page.get_by_label("Search the shops").fill("toaster")
        page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
        expect(page.get_by_label("Search the shops")).to_have_value("kettle")


def test_filters_work_on_the_results_and_survive_back(install, start, visit):
    row = '<li><a href="/p/{0}">Acme Kettle K{0}00</a><b>${1}</b></li>'
    install("alder", row.format(1, 20) + row.format(2, 25), CURRENCY="USD")
    install("birch", row.format(1, 32) + row.format(2, 30), CURRENCY="USD")
    client = start()
    page = visit(client, "?q=kettle")
    page.wait_for_load_state()
    page.get_by_label("Shop", exact=True).select_option("birch")
    page.get_by_label("Sort").select_option("price")
    page.get_by_label("Filter").press("Enter")
    expect(page.locator(".winner b")).to_have_text(["$30.00", "$32.00"])
    page.reload()
    page.goto(str(client.base_url))
    page.go_back()
    expect(page.locator(".winner b")).to_have_text(["$30.00", "$32.00"])
    expect(page.get_by_role("status")).to_contain_text("2 of 4 offers")


def test_a_pasted_query_the_focus_and_the_links(install, start, visit, held):
    row = '<li><a href="/ads/click?ad=7&amp;url=%2Fp%2F1">steel kettle</a><b>$9</b></li>'
    shop = install("alder", row)
    install("slow", held)
    page = visit(start(SERVE_TIMEOUT=60, TIMEOUT=60))
    expect(page.get_by_label("Search the shops")).to_be_focused()
    page.keyboard.insert_text("“steel kettle”")
    page.keyboard.press("Enter")
    expect(page.locator(".shelf:visible a")).to_have_attribute("href", f"{shop.url}/p/1")
    held.released.set()
    expect(page.locator(".offer a").first).to_have_attribute("href", f"{shop.url}/p/1")
    assert [asked.params for asked in shop.pages] == [{"q": "steel kettle"}]

    expect(page.get_by_role("heading", name="Prices for steel kettle")).to_be_focused()
    assert page.evaluate("scrollY") == 0
    page.keyboard.press("Tab")
    expect(page.locator("main :focus")).to_have_count(1)
    page.emulate_media(media="print")
    assert page.get_by_role("heading", level=1).is_visible()
    assert not page.get_by_label("Search the shops").is_visible()


def test_a_bookmark_that_names_a_removed_shop(install, start, visit):
    install("alder")
    install("birch")
    client = start()
    page = visit(client, f"?q=kettle&sites={MARKUP},birch")
    expect(page.locator(".offer .shop")).to_have_text(["birch"])
    expect(page.locator(".notice")).to_contain_text(f"no longer has the shop {MARKUP}")
    assert ticked(page) == ["birch"]
    page.goto(f"{client.base_url}?q=kettle&sites=cedar&sites=elm")
    expect(page.locator(".offer")).to_have_count(2)
    expect(page.locator(".notice")).to_contain_text("cedar, elm, so the search covers all the")


def test_an_error_keeps_the_form_and_an_unknown_path_leads_back(install, start, visit):
    client = start()
    page = visit(client)
    expect(page.locator("[role=alert] code").first).to_have_text("sitespiders learn")
    install("alder")
    install("birch")
    assert page.goto(f"{client.base_url}?q={'k' * 201}&sites=birch").status == 422
    expect(page.get_by_role("alert")).to_contain_text("the limit is 200")
    expect(page.get_by_label("Search the shops")).to_be_focused()
    assert (page.locator("[name=q]").input_value(), ticked(page)) == ("k" * 201, ["birch"])

    for path in ("search", "a/b%2Fc/", "api/nothing"):
        assert page.goto(f"{client.base_url}{path}").status == 404
        expect(page.get_by_role("heading")).to_have_text("Page not found")
        page.get_by_role("link", name="Go to the search page").click()
        expect(page).to_have_url(str(client.base_url))
    assert client.get("/api/nothing").json() == {"detail": "Not Found"}


def test_behind_nginx_under_a_sub_path_with_a_token(install, start, visit, held, tmp_path, nginx):
    """The location is the one in the docs."""
    install("quick")
    install("slow", held)
    client = start(token="sesame", SERVE_TIMEOUT=60, TIMEOUT=60)
    location = re.search("```nginx(.*?)```", SERVER_DOCS.read_text(encoding="utf-8"), re.DOTALL)[1]
    location = location.replace("http://127.0.0.1:8700/", str(client.base_url))
    with running_nginx(nginx, tmp_path, location) as port:
        home = f"http://prices.test:{port}/prices/"
        page = visit(home, "?q=kettle")
        page.get_by_label("Token").fill("sesame")
        page.keyboard.press("Enter")
        expect(page.locator(".shelf:visible .mark")).to_have_text(["1 offer", "searching"])
        held.released.set()
        expect(page.locator(".offer")).to_have_count(2)
        assert page.url == f"{home}?q=kettle"
        assert [cookie["path"] for cookie in page.context.cookies()] == ["/prices"]

        page.goto(f"{home}no/such/page")
        page.get_by_label("Search the shops").fill("late")
        page.keyboard.press("Enter")
        expect(page).to_have_url(f"{home}?q=late")
        with page.expect_response(f"{home}openapi.json") as api:
            page.get_by_role("link", name="API").click()
        assert api.value.json()["servers"] == [{"url": "."}]

        page.context.clear_cookies()
        assert page.goto(f"{home}api/sites").status == 401
        page.goto(f"{home}no/such/page")
        page.get_by_label("Token").fill("sesame")
        page.keyboard.press("Enter")
        expect(page).to_have_url(home)
    proxied = client.post("/", content="token=sesame", headers={"X-Forwarded-Proto": "https"})
    assert "Secure" in proxied.headers["Set-Cookie"]
