"""The history page, from a real history, in Chromium."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from sitespiders.pipelines.report import compare_offers
from sitespiders.runner.configuration import load_settings
from tests.history.samples import record_offers, seen
from tests.web.proxy import running_nginx
from tests.web.test_access import CLICK

MARKUP = "<img src=x onerror=alert(1)>"


def list_offers(days_ago):
    """The kettle falls at two shops of three, the toaster comes back, and the mugs stay."""

    def offer(site, sku, name, price, **fields):
        at, url = datetime.now(UTC) - timedelta(days=days_ago), f"https://{site}.example/{sku}"
        return seen(0, price, sku, site=site, name=name, url=url, seen_at=at, **fields)

    prices = {"ash": "50" if days_ago > 3 else "40", "elm": "48" if days_ago else "47", "oak": "55"}
    if days_ago < 8:
        del prices["oak"]
    stock = "OutOfStock" if days_ago else "InStock"
    return [
        *(offer(x, "K1", "Acme Kettle", prices[x], gtin="4006381333931") for x in prices),
        offer("ash", "T2", f"Toaster {MARKUP}", "30", availability=stock, shop=MARKUP),
        *(offer("oak", f"M{n}", f"Mug M{n}", "5", query="mug") for n in range(20)),
    ]


@pytest.fixture
def store(tmp_path):
    url = f"sqlite:///{tmp_path}/history.db"
    for days_ago in (10, 8, 4, 2, 0):
        record_offers(url, list_offers(days_ago))
    compare_offers(list_offers(0)[:3], [], load_settings({"HISTORY_URL": url}))
    return url


def test_it_is_browsed_under_a_sub_path_with_a_token(
    install, start, browser, store, tmp_path, nginx
):
    install("ash")
    client = start(token="sesame", HISTORY_URL=store)
    refused = client.get("/history", headers=CLICK)
    assert refused.status_code == 401 and "Acme" not in refused.text
    assert client.get("/history", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
    location = f"location /prices/ {{ proxy_pass {client.base_url}; }}"
    with (
        running_nginx(nginx, tmp_path, location) as port,
        browser.new_page(viewport={"width": 375, "height": 700}) as page,
    ):
        home, names = f"http://prices.test:{port}/prices/", page.locator(".product h3")
        page.goto(f"{home}history?q=acme")
        page.get_by_label("Token").fill("sesame")
        page.keyboard.press("Enter")
        expect(page).to_have_url(f"{home}history?q=acme")
        page.get_by_role("link", name="Search").click()
        expect(page).to_have_url(home)
        page.get_by_role("link", name="History").click()
        expect(names).to_have_text(["Acme Kettle"])
        expect(page.locator(".tally")).to_contain_text("−€10.00 (20.0%) from €50.00")
        expect(page.locator(".legend li b")).to_have_text(["€40.00", "€47.00", "€55.00"])
        expect(page.locator(".legend li").last).to_contain_text("oak €55.00, last seen")
        page.get_by_role("link", name="1 day").click()
        expect(page.locator(".winner")).to_have_text("€47.00 at elm")

        page.get_by_role("link", name="Came back").click()
        expect(names).to_have_text([f"Toaster {MARKUP}"])
        assert page.locator("img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 375

        page.get_by_label("Search the history").fill("mug m17")
        page.keyboard.press("Enter")
        page.get_by_role("link", name="all that is recorded").click()
        expect(names).to_have_text(["Mug M17"])
        page.goto(f"{home}history?show=all")
        expect(names).to_have_count(20)
        page.get_by_role("link", name="Next page").click()
        expect(names).to_have_text(["Mug M9", f"Toaster {MARKUP}"])


def test_it_says_why_it_has_nothing_to_show(install, start, tmp_path):
    install("ash")
    assert "History is off" in start(HISTORY_URL="").get("/history").text
    path = tmp_path / "history.db"
    client = start(HISTORY_URL=f"sqlite:///{path}")
    assert "No prices are recorded yet" in client.get("/history").text
    assert not path.exists()
    for address in ("?days=0", "?show=rose", "?start=-1", f"?q={'x' * 201}"):
        refused = client.get(f"/history{address}")
        assert refused.status_code == 422 and "Search the history" in refused.text
    path.write_text("not a database " * 20)
    broken = client.get("/history")
    assert broken.status_code == 503 and "be used" in broken.text
