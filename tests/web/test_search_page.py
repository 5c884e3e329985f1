"""The search page, in Chromium."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.crawls import listing

expect.set_options(timeout=30_000)
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def visit(browser):
    """Afterwards checks that the page asked no other server and broke no rule of its policy."""
    surprises = []

    def open_page(client, path="", **options):
        page, home = pages.enter_context(browser.new_page(**options)), str(client.base_url)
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
