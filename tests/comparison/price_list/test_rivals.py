import csv
import io
from decimal import Decimal

import pytest

from sitespiders.comparison.comparing import compare
from sitespiders.comparison.exchange_rates import parse_rates
from sitespiders.comparison.lookup.queries import queries_for
from sitespiders.comparison.price_list.lines import PriceListLine
from sitespiders.comparison.price_list.reading import read_price_list
from sitespiders.comparison.ranking import ComparisonOptions
from sitespiders.comparison.report.data import as_data, as_table
from sitespiders.comparison.saved_feeds import outcomes_of
from sitespiders.outcomes import SiteOutcome, Status
from tests.comparison.market import XM5, market, offer, retailer


def as_csv(comparison):
    return as_table(comparison, "csv").decode()


@pytest.fixture
def read(tmp_path):
    def saved(text):
        (tmp_path / "mine.csv").write_text(text, encoding="utf-8")
        return read_price_list(tmp_path / "mine.csv").lines

    return saved


def test_shops_are_also_asked_for_the_model_alone_once():
    names = ["Brewick K170, steel", "Brewick K170 1.7L cream", "Ondara Espresso 250 g", "Tea 1kg"]
    queries = queries_for(PriceListLine(line=2, name=name) for name in names)
    assert [query for query in queries if query not in names] == ["Brewick K170", "Ondara Espresso"]
    assert queries_for([PriceListLine(line=2, name="“Arc” lamp")]) == ["Arc lamp"]


@pytest.mark.parametrize("mpn", ["Does not apply", "Nicht zutreffend", "N/A", "XXXXXX", "0"])
@pytest.mark.parametrize("title", ["Garden hose reel", "Oak lamp shade"])
def test_a_stand_in_for_a_part_number_finds_no_rival(mpn, title):
    line = PriceListLine(line=2, name="Oak table lamp", mpn=mpn)
    comparison = compare([offer(name=title, mpn=mpn)], ComparisonOptions(), price_list=[line])
    assert comparison.price_list[0].cheapest is None
    assert queries_for([line]) == ["Oak table lamp"]


def test_a_match_can_be_checked():
    offers = [offer(name="Acme Volt V1 1TB SSD", gtin=XM5), offer(name="ACME Volt V2 SSD, 1 TB")]
    names = ("Our drive", "Acme Volt V2 1TB", "Acme Volt V2 4TB SSD", "Teapot")
    lines = [PriceListLine(line=n, name=name, gtin=XM5 * (n == 0)) for n, name in enumerate(names)]
    comparison = compare(offers, ComparisonOptions(), price_list=lines)
    by_code, by_title, near, far = as_data(comparison)["price_list"]
    assert (by_code["cheapest_name"], by_code["match_confidence"]) == (offers[0].name, 1)
    assert 0.5 < by_title["match_confidence"] == by_title["offers"][0]["match_confidence"] < 1
    assert (near["nearest_misses"][0]["name"], far["nearest_misses"]) == (offers[1].name, [])
    assert "ACME Volt V2 SSD, 1 TB (Ash Audio, €100.00): another capacity" in as_csv(comparison)


@pytest.mark.parametrize(
    "titles",
    [
        ["Zentra RTX 4070 12GB", "Zentra RTX 4070 Ti 12GB", "Zentra RTX 4070 OC 12GB"],
        ["Brewick K170 Kettle", "Brewick K170 Kettle White", "Brewick K170 Pro Kettle"],
        ["Acme Volt V2 SSD", "Acme Volt V2 SSD OEM"],
    ],
)
def test_each_sibling_has_its_own_rival_whichever_query_found_it(titles):
    for line in (PriceListLine(line=2, name=title) for title in titles):
        for query in queries_for([line]):
            offers = [offer(name=title, query=query) for title in titles]
            (checked,) = compare(offers, ComparisonOptions(), price_list=[line]).price_list
            assert [ranked.offer.name for ranked in checked.rivals] == [line.name]


@pytest.mark.parametrize(("gtin", "is_rival"), [(None, False), (XM5, True)])
def test_a_sibling_with_the_lines_code_is_a_rival_only_by_its_gtin(gtin, is_rival):
    line = PriceListLine(line=2, name="Acme Volt V2 SSD", mpn="AV2-SSD9", gtin=gtin)
    offers = [offer(name="Acme Volt V2 Pro SSD", mpn=line.mpn, gtin=gtin, query=line.name)]
    (checked,) = compare(offers, ComparisonOptions(), price_list=[line]).price_list
    assert bool(checked.rivals) == is_rival


def test_the_table_of_product_by_shop():
    dearer, cheaper, unmatched = csv.DictReader(io.StringIO(as_csv(retailer())))
    columns = ["status", "cheapest_shop", "gap", "gap_percent", "ash", "elm", "fir"]
    assert [[row[name] for name in columns] for row in (dearer, cheaper, unmatched)] == [
        ["dearer", "Ash Audio", "25.05", "8.8", "283.95", "used", "blocked"],
        ["cheaper", "Birch & Sons", "-19.43", "-8.9", "sold out", "partial", "blocked"],
        ["incomplete", "", "", "", "", "partial", "blocked"],
    ]
    assert cheaper["notes"] == "shipping unknown, estimated at €4.23"


@pytest.mark.parametrize(
    ("rivals", "own", "status", "cheapest"),
    [
        (["9.99", "99", "101"], "95", "cheaper", 99),
        (["9.99", "99"], "95", "cheaper", 99),
        (["100", "1000"], "105", "dearer", 100),
        (["10", "11"], "95", "dearer", 10),
    ],
)
def test_a_suspicious_price_sets_no_verdict(rivals, own, status, cheapest):
    offers = [offer(price=price, gtin=XM5) for price in rivals]
    lines = [PriceListLine(line=2, gtin=XM5, price=Decimal(own))]
    comparison = compare(offers, ComparisonOptions(), price_list=lines)
    (checked,) = comparison.price_list
    assert (checked.status, checked.cheapest.total) == (status, cheapest)
    assert comparison.products[0].best is checked.cheapest


def test_a_shop_that_was_cut_off_may_still_sell_what_it_did_not_show():
    lines = [PriceListLine(line=n, name=name) for n, name in enumerate(("Teapot", "Mug"))]
    cut_off = SiteOutcome(site="ash", status=Status.OK, cut_off=True, whole_queries=["teapot"])
    comparison = compare([offer()], ComparisonOptions(), outcomes=[cut_off], price_list=lines)
    rows = csv.DictReader(as_csv(comparison).splitlines())
    assert [(row["status"], row["ash"]) for row in rows] == [
        *[("no match", ""), ("incomplete", "cut off")]
    ]


def test_a_saved_feed_claims_no_status():
    offers, lines = [offer()], [PriceListLine(line=2, name="Teapot", price=Decimal(9))]
    comparison = compare(
        offers, ComparisonOptions(), outcomes=outcomes_of(offers), price_list=lines
    )
    assert as_data(comparison)["sites"][0]["status"] == "unknown"
    assert "may sell more" in as_csv(comparison)


def test_a_price_list_changes_no_products_id():
    data = as_data(retailer())
    ids = [product["id"] for product in data["products"]]
    assert ids == [product.id for product in market().products]
    assert [line["product_id"] for line in data["price_list"]] == [ids[0], ids[1], None]


@pytest.mark.parametrize(
    ("line", "gap"),
    [
        ({"name": "Bosch GSR 12V-15 cordless drill"}, 10),
        ({"name": "Our best seller", "mpn": "0601-868-1AB"}, 10),
        ({"sku": "0601868 1AB", "currency": "USD", "shipping": Decimal(10)}, -40),
        ({"name": "Blue teapot", "sku": "1001"}, None),
        ({"name": "Our best seller", "mpn": "06018681AB", "gtin": "036000291452"}, None),
    ],
)
def test_a_line_is_found_by_name_or_code_but_not_by_a_chance_sku(line, gap):
    drill = offer(name="Bosch GSR 12V-15 Cordless Drill", mpn="06018681AB", sku="1001", gtin=XM5)
    own = PriceListLine(line=2, price=Decimal(110), **line)
    (checked,) = compare(
        [drill], ComparisonOptions(rates=parse_rates("USD=2")), price_list=[own]
    ).price_list
    assert checked.gap == gap


@pytest.mark.parametrize(
    ("ours", "theirs", "code"),
    [
        ("Acme Kettle K200 Black 1L", "Acme Kettle K100 Black 1L", {"sku": "1001"}),
        ("Ondara Oro Coffee 1kg", "Ondara Oro Coffee 250g", {"sku": "77"}),
        ("Voltix Plus AA 24 pack", "Voltix Plus AA 4 pack", {"mpn": "MN1500"}),
    ],
)
def test_a_shared_code_does_not_outweigh_titles_that_conflict(ours, theirs, code):
    own = PriceListLine(line=2, name=ours, price=Decimal(20), **code)
    (checked,) = compare(
        [offer(name=theirs, **code)], ComparisonOptions(), price_list=[own]
    ).price_list
    assert checked.status == "no match"


@pytest.mark.parametrize(
    ("price", "currency", "total"),
    [("$20", "EUR", 10), ("$20", "CAD", 20), ("20 kr", "SEK", 20), ("20 kr", "EUR", None)],
)
def test_a_shared_sign_is_never_taken_for_a_currency_that_lacks_it(read, price, currency, total):
    options = ComparisonOptions(currency=currency, rates=parse_rates("USD=2"))
    lines = read(f"name,price\nAcme K100,{price}\n")
    (checked,) = compare([offer(name="Acme K100")], options, price_list=lines).price_list
    assert checked.total == total
