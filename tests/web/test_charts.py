"""A product's chart, from a real history, in Chromium."""

from playwright.sync_api import expect

from sitespiders.pipelines.report import compare_offers, write_report
from sitespiders.runner.configuration import load_settings
from tests.history.samples import record_offers, seen

SHOPS = ["ash", "birch", "cedar", "elm", "fir", "hazel", "larch", "oak", "pine", "yew"]
GTIN = "4006381333931"
DAYS = (0, 2, 4, 6, 8, 20, 22, 24)


def list_offers(on):
    """Ash drops twice, once while nobody looks. Yew leaves, and three shops are odd."""
    prices = {site: str(42 + 2 * place) for place, site in enumerate(SHOPS)}
    prices |= {"ash": "50" if on < 4 else "45" if on < 20 else "39", "slip": "4", "far": "50"}
    currencies = {"birch": "USD", "far": "XXX"}
    return [
        seen(
            on,
            price,
            site=site,
            url=f"https://{site}.example/1",
            gtin=GTIN,
            currency=currencies.get(site, "EUR"),
        )
        for site, price in prices.items()
        if site != "yew" or on < 20
    ]


def write_chart(tmp_path, *crawls):
    url, path = f"sqlite:///{tmp_path}/history.db", tmp_path / "report.html"
    settings = load_settings({"HISTORY_URL": url, "RATES": "USD=1.1", "RATES_URL": ""})
    for offers in crawls:
        record_offers(url, offers)
        comparison = compare_offers(offers, [], settings)
    write_report(comparison, path)
    return path.as_uri()


def test_a_reader_can_tell_how_when_and_where_the_price_moved(browser, tmp_path):
    with browser.new_page(viewport={"width": 375, "height": 700}) as page:
        page.goto(write_chart(tmp_path, *map(list_offers, DAYS)))
        legend = page.locator(".legend li").all_inner_texts()
        assert len(legend) == len(SHOPS)
        assert "birch €40.00" in legend[1]
        assert "yew €60.00, last seen 9 Mar 2026" in legend[-1]
        left_out = "Not drawn: slip (suspicious price); far (no exchange rate)."
        expect(page.get_by_text(left_out)).to_be_visible()

        lines = page.locator(".plot path:not(.unwatched)")
        colours = lines.evaluate_all("all => all.map(line => getComputedStyle(line).stroke)")
        assert len(set(colours)) == len(SHOPS)
        # Nothing is drawn solid from day 8 to day 20, even where the price is the same after it.
        assert lines.last.get_attribute("d") == "M0.0 47.6H16.7V71.4H33.3M83.3 100.0H100.0"
        assert page.locator(".plot .unwatched").count() == len(SHOPS) - 1

        page.get_by_text("Prices by date").focus()
        page.keyboard.press("Enter")
        assert page.locator(".legend dl > div").first.locator("dd:visible").all_inner_texts() == [
            "1 Mar 2026: €50.00",
            "5 Mar 2026: €45.00 (−€5.00)",
            "21 Mar 2026: €39.00 (−€6.00 since 9 Mar 2026)",
        ]
        assert page.evaluate("document.documentElement.scrollWidth") <= 375

        page.keyboard.press("Enter")
        change = page.get_by_text("5 Mar 2026: €45.00")
        expect(change).to_be_hidden()
        page.emulate_media(media="print")
        assert change.evaluate("change => change.checkVisibility()")


def kettle(on, site, **fields):
    return seen(on, "40", site=site, url=f"https://{site}.example/1", gtin=GTIN, **fields)


def test_two_of_many_shops_differ_in_colour_and_one_is_sold_out(browser, tmp_path):
    def crawl(on):
        mugs = [seen(on, "5", "M7", site=f"m{n}", name="Orlo Mug M7") for n in range(11)]
        return [kettle(on, "ash"), *mugs, kettle(on, "yew", availability="OutOfStock")]

    with browser.new_page() as page:
        page.goto(write_chart(tmp_path, crawl(0), crawl(2)))
        card = page.locator(".product", has_text="Acme Kettle")
        expect(card.locator(".legend li")).to_have_text(["●ash €40.00", "■yew €40.00, sold out"])
        lines = card.locator(".plot path")
        assert len(set(lines.evaluate_all("all => all.map(x => getComputedStyle(x).stroke)"))) == 2


def test_minutes_without_a_change_make_no_chart(browser, tmp_path):
    with browser.new_page() as page:
        both = [kettle(0, "ash"), kettle(0, "yew")]
        page.goto(write_chart(tmp_path, both, [kettle(0.01, "ash")]))
        expect(page.locator(".offer")).to_have_count(1)
        expect(page.locator(".history")).to_have_count(0)
