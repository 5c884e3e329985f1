from datetime import timedelta
from decimal import Decimal

import pytest
from currency_converter import CurrencyConverter

from sitespiders.comparison.comparing import compare
from sitespiders.comparison.exchange_rates import parse_rates
from sitespiders.comparison.products import Standing
from sitespiders.comparison.ranking import ComparisonOptions, rank
from sitespiders.comparison.report import wording
from sitespiders.errors import InputError
from sitespiders.extraction.query_fit import Fit
from sitespiders.items import offer_key
from tests.comparison.market import NOW, XM5, offer, trend


def sites(offers, **options):
    return [row.offer.site for row in rank(offers, ComparisonOptions(currency="EUR", **options))]


def test_shipping_counts_and_a_sure_total_wins_a_tie():
    offers = [
        offer("a", price="95", shipping="9.90"),
        offer("b", price="100"),
        offer("c", price="100", shipping=0),
    ]
    ranked = rank(offers, ComparisonOptions(currency="EUR"))
    assert [(row.offer.site, row.total, wording.breakdown(row, "EUR")) for row in ranked] == [
        ("c", 100, "free shipping"),
        ("b", 100, "shipping unknown"),
        ("a", Decimal("104.90"), "€95.00 + €9.90 shipping"),
    ]


def test_what_cannot_be_bought_new_comes_later_whatever_it_costs():
    offers = [
        offer("unpriced", price=None),
        offer("no-rate", price="1", currency="TWD"),
        offer("gone", price="60", availability="OutOfStock"),
        offer("used", price="70", condition="refurbished"),
        offer("new", price="100", condition="new", availability="PreOrder"),
    ]
    assert sites(offers) == ["new", "used", "gone", "no-rate", "unpriced"]
    assert sites(offers, used_can_win=True)[:3] == ["used", "new", "gone"]


def test_a_product_that_is_sold_out_everywhere_has_no_best_offer():
    gone = [offer(price=price, gtin=XM5, availability="Discontinued") for price in ("90", "99")]
    (product,) = compare(gone, ComparisonOptions()).products
    assert (product.best, product.spread) == (None, None)


def test_the_commonest_currency_at_the_banks_latest_rate():
    prices = {"GBP": "100", "RUB": "100", None: "1"}
    offers = [offer(price=p, currency=c, gtin=XM5) for c, p in prices.items()]
    offers += [offer(price=price, currency="USD", gtin=XM5) for price in ("900", "950")]
    comparison = compare(offers, ComparisonOptions())
    bank = CurrencyConverter(decimal=True)
    assert comparison.currency == "USD"
    pounds = next(row for row in comparison.offers if row.offer.currency == "GBP")
    assert pounds.total == round(bank.convert(100, "GBP", "USD"), 2)
    assert {rate.day for rate in comparison.rates.values()} == {bank.bounds["USD"].last_date}
    # The bank last quoted the rouble in 2022.
    apart = [row.offer.currency for row in comparison.offers if row.standing is Standing.NO_RATE]
    assert apart == [None, "RUB"]


@pytest.mark.parametrize(
    "setting", ["twd=35, USD=1.25", '{"TWD": 35, "USD": 1.25}', {"TWD": "35", "USD": 1.25}]
)
def test_own_rates_override_and_add(setting):
    comparison = compare(
        [offer(price="3500", currency="TWD")],
        ComparisonOptions(currency="USD", rates=parse_rates(setting)),
    )
    assert str(comparison.offers[0].total) == "125.00"
    assert "Your RATES: 1 EUR = 35 TWD, 1.25 USD." in wording.footnotes(comparison)


@pytest.mark.parametrize(
    "setting",
    ["USD", "USD=0", "USD=-1", "USD=nan", "USD=1,1", "dollar=1", "{USD: 1}", "[1]", "EUR=2"],
)
def test_bad_rates_are_refused(setting):
    with pytest.raises(InputError, match="RATES"):
        parse_rates(setting)


def test_an_absurd_price_spoils_nothing_else():
    absurd = offer(price="9" * 120, currency="USD", gtin=XM5)
    (product,) = compare([absurd, offer(gtin=XM5)], ComparisonOptions(currency="EUR")).products
    cheap, dear = product.offers
    assert product.best is None
    assert wording.cost(cheap, "EUR") == "€100.00"
    assert wording.cost(dear, "EUR").endswith(",000.00")


def test_unit_prices_also_for_the_title_without_a_quantity():
    offers = [offer(name="Espresso beans 250 g", price="6"), offer(name="Espresso", price="7")]
    ranked = rank(offers, ComparisonOptions(currency="EUR"))
    assert [wording.unit_price(row, "EUR") for row in ranked] == ["€24.00/kg", "€28.00/kg"]


@pytest.mark.parametrize(
    ("prices", "flagged", "best", "spread"),
    [
        (["29.90", "299", "310"], ["29.90"], 299, 11),
        (["29", "30", "299", "310"], ["29", "30"], 299, 11),
        (["100", "105", "1000"], ["1000"], 100, 5),
        (["60", "100"], [], 60, 40),
    ],
)
def test_an_offer_far_from_its_group_is_flagged_and_no_headline(prices, flagged, best, spread):
    (product,) = compare(
        [offer(price=price, gtin=XM5) for price in prices], ComparisonOptions()
    ).products
    assert [str(row.price) for row in product.offers if row.suspicious] == flagged
    assert (product.best.total, product.spread) == (best, spread)


def test_unknown_shipping_counts_as_the_usual_paid_shipping_of_the_whole_comparison():
    offers = [
        offer("unknown", price="100", gtin=XM5),
        offer("known", price="99", shipping="4", gtin=XM5),
        offer(name="Garden hose", shipping="10", currency="USD"),
        offer(name="Piano", shipping="90"),
        offer(name="Teapot", shipping=0),
    ]
    comparison = compare(offers, ComparisonOptions(rates=parse_rates("USD=2")))
    known, unknown = comparison.products[0].offers
    assert (known.total, known.total_is_estimate) == (103, False)
    assert (unknown.total, unknown.estimated_shipping, unknown.total_is_estimate) == (105, 5, True)
    assert wording.cost(unknown, "EUR") == "~€105.00"
    assert wording.saving(comparison.products[0], "EUR") == "~€2.00 (2%)"


def test_an_old_price_is_never_best_and_shows_its_date():
    offers = [
        offer("today", price="100", gtin=XM5),
        offer("last-week", price="99", gtin=XM5, seen_at=NOW - timedelta(days=7)),
        offer("undated", price="101", gtin=XM5, seen_at=None),
        offer("old", price="30", gtin=XM5, seen_at=NOW - timedelta(days=8)),
        offer("old", name="Teapot", seen_at=NOW - timedelta(days=8)),
    ]
    comparison = compare(offers, ComparisonOptions())
    headphones, teapot = comparison.products
    assert [row.offer.site for row in headphones.offers] == ["last-week", "today", "undated", "old"]
    assert (headphones.spread, teapot.best) == (2, None)
    assert [mark.text for mark in wording.marks(headphones.offers[-1])] == [
        "old price, seen 22 Feb 2026"
    ]
    assert any("23 Feb 2026 to 2 Mar 2026" in note for note in wording.footnotes(comparison))


@pytest.mark.parametrize(
    ("past", "off_sale", "low", "unseen"),
    [
        ([(9, "120"), (5, "110")], False, True, True),
        ([(9, "150"), (5, "90")], False, False, False),
        ([(2, "100")], False, False, False),
        ([(2, "100")], True, False, True),
        ([(40, "100")], False, False, True),
    ],
)
def test_history_marks_with_and_without_this_runs_record(past, off_sale, low, unseen):
    sale = offer(price="100", regular_price="150")
    before = trend(*past, seen_off_sale=off_sale)
    for recorded in (before, before.including(sale.price, NOW)):
        (ranked,) = rank(
            [sale], ComparisonOptions(currency="EUR", trends={offer_key(sale): recorded})
        )
        assert (ranked.all_time_low, ranked.unseen_regular_price) == (low, unseen)


def test_an_offer_found_twice_shows_once_as_last_seen():
    url = "https://ash.example/xm5"
    new = offer(price="90", url=url, query="kettle")
    old = offer(price="100", url=url, query="sony", seen_at=NOW - timedelta(days=1))
    (product,) = compare([new, old], ComparisonOptions()).products
    assert ([row.total for row in product.offers], product.query) == ([90], "sony")


def test_what_fits_the_query_comes_before_cheaper_accessories_and_noise():
    prices = {
        "Garden hose 20 m": "5",
        "Case for Apple iPhone 15": "9",
        "Apple iPhone 14 128GB": "600",
        "Apple iPhone 15 128GB": "800",
    }
    offers = [offer(name=name, price=price, query="iphone 15") for name, price in prices.items()]
    products = compare(offers, ComparisonOptions()).products
    assert [product.name for product in products] == list(prices)[::-1]
    assert [product.fit for product in products] == list(Fit)


def test_a_cheaper_sibling_comes_below_the_model_asked_for():
    prices = {"Norvik P3 Pro 1TB SSD": "40", "Norvik P3S 1TB SSD": "45", "Norvik P3 1TB SSD": "50"}
    offers = [offer(name=name, price=price, query="norvik p3") for name, price in prices.items()]
    first, *rest = compare(offers, ComparisonOptions()).products
    assert (first.name, first.fit) == ("Norvik P3 1TB SSD", Fit.MATCH)
    assert [product.fit for product in rest] == [Fit.PARTLY, Fit.PARTLY]


@pytest.mark.parametrize(
    ("name", "fit"),
    [
        ("Norvik P3 1TB", Fit.MATCH),
        ("Norvik P3 2TB SSD", Fit.PARTLY),
        ("Norvik P5 1TB SSD", Fit.PARTLY),
        ("Norvik P3 Pro 1TB SSD", Fit.PARTLY),
    ],
)
def test_the_nearest_result_is_a_match_unless_it_is_something_else(name, fit):
    offers = [offer(name=name, price="50", query="norvik p3 1tb ssd")]
    assert compare(offers, ComparisonOptions()).products[0].fit is fit


@pytest.mark.parametrize(
    ("amount", "currency", "text"),
    [("1299", "EUR", "€1,299.00"), ("1.5", "KWD", "KWD 1.500"), ("0.0425", None, "0.0425")],
)
def test_money_keeps_every_digit_that_counts(amount, currency, text):
    assert wording.money(Decimal(amount), currency) == text
