import csv
import io
from datetime import timedelta
from decimal import Decimal

import pytest
from openpyxl import load_workbook

from sitespiders.comparison.basket.orders import BasketLine, BasketRequest
from sitespiders.comparison.comparing import compare
from sitespiders.comparison.exchange_rates import Rates
from sitespiders.comparison.ranking import ComparisonOptions
from sitespiders.comparison.report.data import as_data, as_table
from sitespiders.comparison.report.html import render_report
from sitespiders.description.model import Shipping
from sitespiders.outcomes import SiteOutcome, Status
from sitespiders.terminal.comparison_table import print_comparison
from tests.comparison.market import NOW, offer

DRIVE, KETTLE = "Norvane Pebble P3 1TB Portable SSD", "Brewick K170 Kettle Steel"


def plan(offers, wanted, max_shops=None, outcomes=(), used_can_win=False, **terms):
    wanted = wanted if isinstance(wanted, dict) else dict.fromkeys(wanted, 1)
    lines = [BasketLine(at, *pair) for at, pair in enumerate(wanted.items(), 2)]
    shipping = {site: Shipping.model_validate(given) for site, given in terms.items()}
    rates = Rates({"GBP": Decimal("0.8")})
    options = ComparisonOptions(currency="EUR", rates=rates, used_can_win=used_can_win)
    request = BasketRequest(lines, max_shops, shipping)
    return compare(offers, options, outcomes=outcomes, basket=request)


def basket(*arguments, **options):
    return as_data(plan(*arguments, **options))["basket"]


def orders(found):
    return [(order["site"], order["shipping"], order["total"]) for order in found["orders"]]


def two_shops():
    return [
        offer("ash", DRIVE, "80.00", shipping="5.00"),
        offer("ash", KETTLE, "30.00", shipping="5.00"),
        offer("birch", DRIVE, "90.00", shipping="4.00"),
        offer("birch", KETTLE, "27.00", shipping="4.00"),
    ]


def test_shipping_is_paid_once_and_quantities_tip_the_balance():
    one = basket(two_shops(), [DRIVE, KETTLE])
    assert (orders(one), one["saving"]) == ([("ash", "5.00", "115.00")], "0.00")
    three = basket(two_shops(), {DRIVE: 1, KETTLE: 3})
    assert orders(three) == [("ash", "5.00", "85.00"), ("birch", "4.00", "85.00")]
    assert (three["total"], three["saving"], three["best_single_shop"]["site"]) == (
        "170.00",
        "5.00",
        "ash",
    )
    assert orders(basket(two_shops(), {DRIVE: 1, KETTLE: 3}, 1)) == [("ash", "5.00", "175.00")]


def test_a_threshold_is_met_by_the_order_in_the_shops_own_currency():
    offers = [offer("elm", KETTLE, "20.00", "GBP", shipping="4.00")]
    terms = {"cost": 4, "free_from": 60}
    assert orders(basket(offers, {KETTLE: 2}, elm=terms)) == [("elm", "5.00", "55.00")]
    assert orders(basket(offers, {KETTLE: 3}, elm=terms)) == [("elm", "0", "75.00")]


@pytest.mark.parametrize(("price", "shipping"), [("40.00", "29.00"), ("70.00", "4.00")])
def test_a_threshold_does_not_cover_what_a_page_asks_beyond_the_terms(price, shipping):
    offers = [offer("ash", KETTLE, price, shipping=shipping)]
    found = basket(offers, {KETTLE: 2}, ash={"cost": 4, "free_from": 60})
    assert found["orders"][0]["shipping"] == shipping


def test_unknown_shipping_is_not_free():
    unknown = offer("ash", KETTLE, "29.00")
    assert orders(basket([unknown, offer("birch", KETTLE, "30.00", shipping="0")], [KETTLE])) == [
        ("birch", "0", "30.00")
    ]
    estimated = basket([unknown, offer("birch", KETTLE, "35.00", shipping="3.00")], [KETTLE])
    assert (orders(estimated), estimated["total_is_estimate"]) == ([("ash", "3.00", "32.00")], True)
    alone = basket([unknown], [KETTLE])
    assert (orders(alone), alone["total_is_estimate"]) == ([("ash", None, "29.00")], True)
    assert not basket([unknown], {KETTLE: 2}, ash={"free_from": 50})["total_is_estimate"]


def test_each_seller_of_a_marketplace_sends_its_own():
    offers = [
        offer("ash", DRIVE, "80.00", shipping="5.00", seller="Ann"),
        offer("ash", KETTLE, "30.00", shipping="5.00", seller="Bob"),
    ]
    found = basket(offers, [DRIVE, KETTLE], 1)
    assert ([order["seller"] for order in found["orders"]], found["total"]) == (
        ["Ann", "Bob"],
        "120.00",
    )


@pytest.mark.parametrize(
    "changes",
    [
        {"name": "Norvane Pebble P3 Pro 1TB Portable SSD"},
        {"name": "Norvane Pebble P3S 1TB Portable SSD"},
        {"name": "Norvane Pebble P3 500GB Portable SSD"},
        {"name": "Norvane Pebble P2 1TB Portable SSD"},
        {"name": "Norvane 1TB Portable SSD"},
        {"name": "Carry Case for Norvane Pebble P3 1TB"},
        {"condition": "used"},
        {"availability": "OutOfStock"},
        {"availability": "PreOrder"},
        {"doubt": "its own page failed"},
        {"price": "9.00"},
        {"price": None},
        {"currency": "XTS"},
        {"price_per": "kg"},
        {"seen_at": NOW - timedelta(days=9)},
    ],
    ids=str,
)
def test_what_is_never_bought(changes):
    query = "norvane pebble p3 1tb"
    bait = offer(
        "elm", **{"name": DRIVE, "price": "60.00", "shipping": "0", "query": query} | changes
    )
    found = basket([*two_shops(), bait], [query], used_can_win=True)
    assert orders(found) == [("ash", "5.00", "85.00")]


def test_a_line_takes_any_product_that_fits_and_any_wording_of_it():
    whistler = "9520417104333"
    offers = [
        offer("ash", "Halvik Whistler Stovetop Kettle 2L", "25", shipping="0", gtin=whistler),
        offer("birch", "Halvik Whistler Flötenkessel, 2 l", "23", shipping="0", gtin=whistler),
        offer("ash", KETTLE, "30", shipping="0", gtin="9520417103220"),
        offer("ash", "Brewick Kettle Descaler Sachets", "4", shipping="0"),
    ]
    wanted = ["halvik whistler stovetop kettle", "kettle", "9520417103220"]
    bought = {x["query"]: x for order in basket(offers, wanted)["orders"] for x in order["lines"]}
    assert [(bought[query]["price"], bought[query]["products"]) for query in wanted] == [
        ("23", 1),
        ("23", 2),
        ("30", 1),
    ]


def test_every_format_states_what_is_missing_and_unread(capsys):
    trap = '=1+1 <script>"teapot"'
    offers = [
        offer("ash", DRIVE, "80.00", shipping="5.00"),
        offer("ash", "Ostrella GN9 Kettle", "70.00", shipping="5.00"),
        offer("birch", KETTLE, "27.00", shipping="4.00"),
        offer("birch", "Sony WH-1000XM5", "200.00", availability="OutOfStock"),
    ]
    outcomes = [SiteOutcome(site=site, status=Status.OK) for site in ("ash", "birch")]
    outcomes.append(SiteOutcome(site="elm", status=Status.BLOCKED))
    wanted = {DRIVE: 2, "ostrella gn9": 1, KETTLE: 1, "sony wh-1000xm5": 1, trap: 1}
    comparison = plan(offers, wanted, 1, outcomes)
    found = as_data(comparison)["basket"]
    assert (found["total"], found["unread_sites"]) == ("235.00", ["elm"])
    assert found["missing"] == [KETTLE, "sony wh-1000xm5", trap]
    reasons = ["--max-shops 1; it is sold by Birch", "(sold out)", "nothing fitted"]
    assert all(
        part in why for part, why in zip(reasons, found["missing_why"].values(), strict=True)
    )

    rows = list(csv.DictReader(io.StringIO(as_table(comparison, "csv").decode("utf-8-sig"))))
    assert [row["status"] for row in rows] == ["buy"] * 2 + ["missing"] * 3
    assert sum(Decimal(row["total"] or 0) for row in rows) == 235
    assert (rows[-1]["query"], "not read at elm" in rows[0]["notes"]) == (f"'{trap}", True)

    book = load_workbook(io.BytesIO(as_table(comparison, "xlsx")))
    summary = dict(book["Summary"].values)
    assert (summary["total"], summary["missing lines"], book["Orders"]["G2"].value) == (235, 3, 235)
    assert (book["Basket"]["B6"].value, book["Basket"]["B6"].data_type) == (trap, "s")

    print_comparison(comparison)
    html = render_report(comparison)
    for text in (" ".join(capsys.readouterr().out.split()), html):
        expected = ("€235.00", "Not in the basket", "elm (blocked) could not be read", "teapot")
        assert all(part in text for part in (*expected, *reasons))
    assert '<script>"teapot' not in html


def test_an_empty_market_is_no_basket():
    comparison = plan([], [KETTLE])
    assert as_data(comparison)["basket"]["missing"] == [KETTLE]
    assert "Nothing on the list can be bought" in render_report(comparison)
