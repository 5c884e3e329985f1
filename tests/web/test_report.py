"""The HTML report, in Chromium."""

from contextlib import ExitStack
from datetime import timedelta
from decimal import Decimal

import pytest
from playwright.sync_api import expect

from sitespiders.comparison.comparing import compare
from sitespiders.comparison.exchange_rates import Rates
from sitespiders.comparison.price_list.lines import PriceListLine
from sitespiders.comparison.ranking import ComparisonOptions
from sitespiders.comparison.report.html import render_comparison, render_report
from sitespiders.comparison.saved_feeds import outcomes_of
from sitespiders.outcomes import FailedPage, SiteOutcome, Status
from sitespiders.pipelines.report import write_report
from tests.comparison.market import NOW, XM5, market, offer, retailer


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report, and afterwards checks that it asked for nothing and raised no error."""
    path, surprises = tmp_path / "report.html", []

    def open_report(comparison, **options):
        write_report(comparison, path)
        page = pages.enter_context(browser.new_page(offline=True, **options))
        page.on("request", lambda request: surprises.append(request.url))
        page.on("pageerror", surprises.append)
        page.goto(path.as_uri())
        return page

    with ExitStack() as pages:
        yield open_report
    assert set(surprises) == {path.as_uri()}


def winners(page):
    return page.locator(".product:visible .winner b").all_inner_texts()


def test_sorts(visit):
    page = visit(market())
    at_first = winners(page)
    assert at_first[0] == "€283.95"
    page.get_by_label("Sort").select_option("price")
    assert winners(page) == ["~€218.43", "€219.00", "€283.95", "~€16.73"]
    page.get_by_label("Sort").select_option("-saving")
    assert winners(page) == ["€283.95", "~€218.43", "€219.00", "~€16.73"]
    page.get_by_label("Sort").select_option("place")
    assert winners(page) == at_first


def choose(page, shop=None, order=None):
    if shop is not None:
        page.get_by_label("Shop", exact=True).select_option(shop)
    if order is not None:
        page.get_by_label("Sort").select_option(order)


def headlines(page):
    return page.locator(".product:visible :is(.winner b, .no-winner)").all_inner_texts()


def names(page):
    return page.locator(".product:visible h3").all_inner_texts()


def lamps():
    """At birch, the lamps come in another order than at ash, and some can't win."""
    at_birch = [
        {"price": "90"},
        {"price": "70"},
        {"price": "65", "availability": "OutOfStock"},
        {"price": "4"},
        {"price": "50", "seen_at": NOW - timedelta(days=30)},
        {"price": "60", "condition": "used"},
        {"price": "69"},
    ]
    offers = []
    for number, fields in enumerate(at_birch, 1):
        name = f"Acme Lamp AL{number}00"
        offers.append(offer("ash", name, str(60 + number), shipping=5))
        shipping = {} if fields is at_birch[-1] else {"shipping": 0}
        offers.append(offer("birch", name, **fields, **shipping))
    return compare(offers, ComparisonOptions())


def test_only_the_offers_that_are_shown_count(visit):
    page = visit(lamps())
    choose(page, order="price")
    at_first = headlines(page)
    assert at_first == ["€66.00", "€67.00", "€68.00", "€69.00", "€70.00", "€71.00", "€72.00"]
    assert page.inner_text("[data-biggest-saving]") == "€24.00"

    choose(page, "birch")
    buyable = ["€60.00", "€70.00", "~€74.00", "€90.00", "Suspicious price", "No current price"]
    assert headlines(page) == [*buyable, "Sold out"]
    assert set(page.locator(".offer:visible .shop").all_inner_texts()) == {"Birch & Sons"}
    assert page.locator(".best:visible .cost").all_inner_texts() == buyable[:4]
    assert page.locator(".winner").first.inner_text().endswith("used, at Birch & Sons")
    assert "Ash" not in "".join(page.locator(".product:visible").all_inner_texts())
    assert page.inner_text("[data-biggest-saving]") == "none"

    page.get_by_label("Hide sold out").check()
    assert headlines(page) == buyable
    count = "Showing 6 of 7 products, 6 of 14 offers · Birch & Sons · not sold out"
    assert page.get_by_role("status").inner_text() == count
    page.emulate_media(media="print")
    assert page.locator(".controls").inner_text().strip() == count
    page.emulate_media(media="screen")

    page.get_by_label("Hide sold out").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert (headlines(page), page.locator(".offer:visible").count()) == (at_first, 14)
    assert page.locator(".best .shop").all_inner_texts() == ["Ash Audio"] * 7
    assert page.locator(".shown").inner_text().strip() == ""
    assert page.evaluate("document.activeElement.name") == "words"


def test_the_best_offer_says_why_it_is_not_the_lowest_figure(visit):
    page = visit(lamps())
    assert page.locator(".why").all_inner_texts() == [
        "Lower, but not best: €65.00 at Birch & Sons is sold out.",
        "Lower, but not best: €4.00 at Birch & Sons is suspiciously cheap.",
        "Lower, but not best: €50.00 at Birch & Sons is an old price.",
        "Lower, but not best: €60.00 at Birch & Sons is used.",
    ]
    page.get_by_label("Hide sold out").check()
    assert "is sold out" not in page.inner_text("main")

    dear_shipping = [offer(site, price="90", shipping="20") for site in ("birch", "cedar")]
    offers = [offer(shipping=0), *dear_shipping, offer("elm", price="85", condition="refurbished")]
    assert visit(compare(offers, ComparisonOptions())).inner_text(".why") == (
        "Lower, but not best: €90.00 at Birch & Sons comes to €110.00 with shipping"
        " (and 2 more like it)."
    )

    offers = [offer(shipping=0), offer("birch", price="45", currency="GBP", shipping="10")]
    options = ComparisonOptions(currency="EUR", rates=Rates({"GBP": Decimal("0.5")}))
    why = visit(compare(offers, options)).inner_text(".why")
    assert "€90.00 (£45.00) at Birch & Sons comes to €110.00 with shipping" in why


def test_filters_survive_back_and_reload_and_give_way_to_a_link(visit):
    page = visit(market())
    choose(page, "birch", "-price")
    page.get_by_label("Filter").fill("wh1000")
    page.get_by_label("Filter").press("Enter")
    page.get_by_label("Hide sold out").check()
    page.get_by_role("link", name="See why").click()
    page.reload()
    page.goto("about:blank")
    page.go_back()
    assert winners(page) == ["~€303.23", "~€218.43"]
    assert page.get_by_label("Filter").input_value() == "wh1000"
    assert page.get_by_label("Hide sold out").is_checked()

    hidden = page.locator(".product", has_text="Earbuds")
    page.evaluate("id => { location.hash = id }", hidden.get_attribute("id"))
    expect(hidden).to_be_in_viewport()
    page.go_back()
    expect(hidden).to_be_hidden()


def test_the_filter_box_reads_sizes_and_commas(visit):
    titles = {
        "a": "Tessaro TD500-2TB SSD, Black",
        "b": "Orlo Vault 2 TB drive, Café",
        "c": "Nimbus 12TB drive",
        "d": "Kestrel 1TB USB 3.2 Gen 2 (black)",
        "e": "Aldra Flask 0,5 l",
    }
    offers = [offer(name=title, gtin=XM5 if key == "e" else None) for key, title in titles.items()]
    page = visit(compare(offers, ComparisonOptions()))
    finds = {"2 tb": "ab", "2TB": "ab", "1tb, black": "d", "black,1 TB": "d", "“cafe”": "b"}
    finds |= {"td 500": "a", "0.5l": "e", XM5[-6:]: "e", "ash driv": "bc", "(*": "abcde", "x": ""}
    for typed, keys in finds.items():
        page.get_by_label("Filter").fill(typed)
        assert set(names(page)) == {titles[key] for key in keys}, typed
    assert page.get_by_text("Nothing fits this filter").is_visible()
    assert page.get_by_role("status").inner_text().startswith("Showing 0 of 5 products")


def test_only_like_unit_prices_are_sorted_together(visit):
    goods = {"Ondara Beans 1 kg": "20", "Mossa Milk 1 l": "2", "Pellin Beans 250 g": "4"}
    goods |= {"Brewick Filters, 100 pack": "3", "Tavo Syrup 500 ml": "9"}
    page = visit(compare([offer(name=n, price=p) for n, p in goods.items()], ComparisonOptions()))
    for unit, first in (("kg", ["€16.00/kg", "€20.00/kg"]), ("litre", ["€2.00/l", "€18.00/l"])):
        page.get_by_label("Sort").select_option(label=f"Lowest price per {unit}")
        assert [text.split()[-1] for text in page.locator(".winner").all_inner_texts()[:2]] == first


def test_a_price_list_counts_its_lines(visit):
    page = visit(retailer())
    choose(page, "ash")
    assert page.get_by_role("status").inner_text() == "Showing 2 of 3 lines · Ash Audio"
    page.get_by_label("Hide sold out").check()
    assert page.get_by_role("status").inner_text().startswith("Showing 1 of 3 lines")
    choose(page, "")
    assert page.get_by_role("status").inner_text().startswith("Showing 3 of 3 lines")


def test_a_saved_feeds_click_counter_gives_way_to_the_product(visit):
    advert = offer(url="https://ash.example/ads/click?ad=7&url=%2Fp%2F1")
    page = visit(compare([advert], ComparisonOptions()))
    assert page.get_attribute(".offer a", "href") == "https://ash.example/p/1"


def test_everything_is_there_without_javascript(visit):
    page = visit(market(), java_script_enabled=False)
    text = page.inner_text("body")
    for words in ("Save €62.63", "all-time low", "“was €419.00” never seen", "403 at /search"):
        assert words in text
    assert not page.locator(".controls").is_visible()
    best, _, dearest, _ = page.locator(".product").first.locator(".bar rect:first-child").all()
    share = best.bounding_box()["width"] / dearest.bounding_box()["width"]
    assert share == pytest.approx(279 / float(market().products[0].totals[-1]), abs=0.01)
    cheapest = page.locator(".history path").last.get_attribute("d")
    assert cheapest == "M0.0 0.0H32.2V28.6H66.7V14.3H86.7V71.4H96.7V100.0H100.0"


def test_the_price_list_sorts_by_gap(visit):
    page = visit(retailer())
    page.get_by_label("Sort").select_option("gap")
    assert page.locator("[data-label=Gap] b").all_inner_texts() == ["~ −€19.43", "+€25.05"]
    assert "Walnut record stand" in page.inner_text(".unmatched")


@pytest.mark.parametrize("with_list", [False, True])
def test_hostile_text_stays_text_and_fits_a_phone(visit, with_list):
    text = """'"></title></script><img src=x onerror=alert(1)>{{7*7}}""" + "W" * 90
    links = {"url": "javascript:alert(1)", "affiliate_url": " JavaScript:alert(2)"}
    offers = [offer(text, text, seller=text, query=text, gtin=XM5, **links), offer(gtin=XM5)]
    offers.append(offer(text, None, None, url="data:text/html,x", extra={text: text}))
    failed = [FailedPage("file:///etc/passwd", Status.FAILED, text)]
    outcome = SiteOutcome(site=text, status=Status.FAILED, cause=text, failed_pages=failed)
    lines = [PriceListLine(line=2, name=text, gtin=XM5)] if with_list else None
    comparison = compare(offers, ComparisonOptions(), outcomes=[outcome], price_list=lines)
    page = visit(comparison, viewport={"width": 320, "height": 640}, color_scheme="dark")
    assert text in page.inner_text("main")
    assert page.locator("img").count() == 0
    targets = page.eval_on_selector_all("a", "links => links.map(a => a.getAttribute('href'))")
    assert {target for target in targets if target[0] != "#"} == {offers[1].url}
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_the_comparison_renders_alone_for_another_page():
    comparison = market()
    part = render_comparison(comparison)
    assert part.startswith('<div class="comparison">')
    assert part in render_report(comparison)


def test_an_empty_report_says_why():
    robots = SiteOutcome(site="ash", status=Status.ROBOTS, cause="robots.txt forbids /search")
    html = render_report(compare([], ComparisonOptions(), outcomes=[robots]))
    assert "No offers were found" in html
    assert "robots.txt forbids /search" in html


def long_list(lines, shops):
    """Line n costs 100 n, and its rivals ask 5 + n less, so money and percent sort apart."""
    names = [f"Acme Lamp AL{number}00" for number in range(1, lines + 1)]
    offers = [
        offer(f"shop-with-a-long-name-{site}", name, str(99 * number - 5 + site), shipping=0)
        for number, name in enumerate(names, 1)
        for site in range(shops)
    ]
    own = [
        PriceListLine(line=n, name=name, price=Decimal(100 * n)) for n, name in enumerate(names, 1)
    ]
    return compare(offers, ComparisonOptions(), outcomes=outcomes_of(offers), price_list=own)


def test_the_gap_sorts_in_money_and_in_percent(visit):
    page = visit(long_list(3, 1))
    gaps = page.locator("[data-label=Gap] b")
    page.get_by_label("Sort").select_option(label="Most undercut, in money")
    assert gaps.all_inner_texts() == ["+€8.00", "+€7.00", "+€6.00"]
    page.get_by_label("Sort").select_option(label="Most undercut, in percent")
    assert gaps.all_inner_texts() == ["+€6.00", "+€7.00", "+€8.00"]


@pytest.mark.parametrize(("shops", "width"), [(4, 1280), (12, 1280), (4, 720)])
def test_the_header_stays_in_sight_on_a_long_list(visit, shops, width):
    page = visit(long_list(20, shops), viewport={"width": width, "height": 600})
    page.locator("#line-15").scroll_into_view_if_needed()
    heading = page.get_by_role("columnheader", name="Suggested price")
    box = heading.bounding_box()
    on_top = page.evaluate(
        "([x, y]) => document.elementFromPoint(x, y + 3).innerText", [box["x"] + 9, box["y"]]
    )
    assert (0 < box["y"] < 150, on_top) == (True, "Suggested price")
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_printing_keeps_every_shop(visit):
    page = visit(long_list(2, 12), viewport={"width": 700, "height": 1000})
    page.emulate_media(media="print")
    cells = page.locator("#line-1 td:visible")
    edges = cells.evaluate_all("cells => cells.map(cell => cell.getBoundingClientRect().right)")
    assert (len(edges), max(edges) <= 700) == (4 + 12, True)


def test_the_summary_counts_every_line_once_and_action_comes_first(visit):
    offers = [offer(gtin=XM5), offer(name="Sony WH-1000XM4", availability="OutOfStock")]
    lines = [
        PriceListLine(line=number, gtin=XM5, price=price and Decimal(price))
        for number, price in enumerate((110, 100, 90, 80, None))
    ]
    lines += [PriceListLine(line=8, name="Sony WH-1000XM4"), PriceListLine(line=9, name="Mug")]
    page = visit(compare(offers, ComparisonOptions(), price_list=lines))
    assert page.locator(".figures dd").all_inner_texts() == ["1 of 7 lines", *"12111"]
    assert page.locator("h2").first.inner_text() == "Room to raise 2 lines"
    assert page.locator(".actions b").all_inner_texts() == ["€80.00 → €99.99", "€90.00 → €99.99"]
    assert "“Sony WH-1000XM5” 100% sure" in page.inner_text("#line-0")


def test_the_demos_report_says_why_its_links_are_dead(browser, cli, tmp_path):
    done = cli("demo", "--sites", "zwirbel", "--report", "demo.html", allow_loopback=False)
    assert "The shops have stopped" in done.stderr
    with browser.new_page(offline=True) as page:
        page.goto((tmp_path / "demo.html").as_uri())
        note = page.locator(".note").inner_text()
    assert "invented. The shops have stopped" in note
    assert "run python -m sitespiders serve --demo" in note
