import json
from decimal import Decimal

import pytest
from babel.numbers import format_decimal
from hypothesis import given
from hypothesis import strategies as st

from sitespiders.comparison.comparing import latest
from sitespiders.comparison.saved_feeds import read_feed
from sitespiders.comparison.spreadsheets import AmountReader, CellError, TimeReader, read_gtin
from sitespiders.errors import InputError
from sitespiders.formats.feed_values import offer_to_record
from sitespiders.items import Offer
from tests.comparison.market import NOW, offer

URL = "https://ash.example/tv"
TV = Offer(
    site="ash",
    name="=TV",
    price=Decimal("1299.5"),
    currency="EUR",
    shipping=Decimal(0),
    url=URL,
    gtin="036000291452",
    seen_at=NOW,
    extra={"Colour": "red"},
)
RECORD = json.dumps(offer_to_record(TV))
HEADER = "Site;NAME;Price;Currency;Shipping;URL;GTIN;Seen At;Colour\n"


@pytest.fixture
def read(tmp_path):
    def saved(text, name="feed.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_feed(tmp_path / name)

    return saved


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("feed.json", f"[\n{RECORD}\n]"),
        ("feed.json", f"[\n][\n{RECORD}\n]"),
        ("feed.jl", f"\ufeff{RECORD}\r\n\r\n"),
        (
            "feed.csv",
            f"\ufeff{HEADER}ash;'=TV;1.299,50;eur;0;{URL};36000291452;02.03.2026 09:30;red",
        ),
        ("feed.csv", f"{HEADER}ash;=TV;1 299,50 €;;0,00;{URL};3,6000291452E+10;46083,395833;red"),
        ("feed.txt", f"{HEADER}ash;=TV;1,299.50;EUR;0;{URL};'036000291452;2-Mar-26 9:30 AM;red"),
    ],
)
def test_every_form_of_a_feed_gives_the_same_offer(read, name, text):
    assert read(text, name) == ([TV], [])


@pytest.mark.parametrize(
    ("others", "amount"), [("ash;u2;2,50", "1299"), ("ash;u2;2.50", "1.299"), ("ash;u2;3", None)]
)
def test_other_cells_say_what_a_lone_separator_means(read, others, amount):
    text = f"site;url;price\nash;u1;1.299\n{others}\n"
    if amount:
        assert read(text).offers[0].price == Decimal(amount)
    else:
        with pytest.raises(InputError, match=r"feed.csv:2: price '1.299' is ambiguous"):
            read(text)


def test_mangled_codes_and_dates_are_left_out_with_a_warning(read):
    rows = [f"ash;u{n};5;4,00638E+12;1.23457E+11;#####" for n in range(3)]
    offers, warnings = read("\n".join(["site;url;price;gtin;mpn;seen_at", *rows]))
    assert {(offer.gtin, offer.mpn, offer.seen_at) for offer in offers} == {(None, None, None)}
    assert "feed.csv:2: gtin '4,00638E+12' has lost digits" in warnings[0]
    assert "2 more lines" in warnings[0]
    assert "is not a date" in warnings[2]


@pytest.mark.parametrize(
    ("written", "days"),
    [
        (["02/01/2025 09:30"], ["2025-01-02"]),
        (["01/02/2025 09:30"], ["2025-01-02"]),
        (["12/02/2025", "02/03/2025"], ["2025-02-12", "2025-03-02"]),
        (["03/01/2025", "03/02/2025"], ["2025-03-01", "2025-03-02"]),
    ],
)
def test_a_date_in_an_unknown_order_still_dates_its_price(read, written, days):
    rows = [f"ash;u{n};5;{day}" for n, day in enumerate(written)]
    offers, (warning,) = read("\n".join(["site;url;price;seen_at", *rows]))
    assert [f"{offer.seen_at:%Y-%m-%d}" for offer in offers] == days
    assert warning.partition("feed.csv:2: ")[2].count(f"was read as {days[0]}") == 1


def test_a_row_of_totals_is_no_offer(read):
    offers, warnings = read(f"site,url,price\nash,{URL},5\nTotal,,5\n")
    assert [offer.url for offer in offers] == [URL]
    assert "feed.csv:3: rows with no url or name were left out" in warnings[0]


def test_one_date_settles_the_order_for_its_column():
    assert TimeReader.for_cells(["03/02/2026", "12/31/2025"]).read("03/02/2026 09:30") == NOW
    assert TimeReader.for_cells(["02/03/2026", "31/12/2025"]).read("02/03/2026 09:30") == NOW


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("feed.csv", "site,url,price\nash,u,5\nash,u,Dez 99\n", r":3: price 'Dez 99' is not an"),
        ("feed.csv", "site,url,price\nash,u,-5\n", r":2: price '-5' is not an amount"),
        ("feed.csv", "site,url,price\nash,u,5k\n", r":2: price '5k' is not an amount"),
        ("feed.csv", "url,Price,PRICE\nu,1,2\n", "'Price' and 'PRICE' may each be the price"),
        ("feed.xml", "<items></items>", "has no header row with a url column"),
        ("feed.jl", f'{RECORD}\n{{"site": "a', "feed.jl:2: isn't valid JSON"),
        ("feed.json", f"[\n{RECORD},\n", "ends before its closing"),
        (
            "feed.json",
            '[\n{"name": "TV"}]',
            "feed.json:2: has an offer with neither a site nor a url",
        ),
        ("feed.json", '{"products": [], "sites": []}', "is a report"),
    ],
)
def test_a_bad_feed_names_the_place_and_the_cause(read, name, text, message):
    with pytest.raises(InputError, match=message):
        read(text, name)


def test_rows_of_one_page_stay_apart_and_copies_do_not(read):
    rows = [offer(price=price, url="https://ash.example/list") for price in ("5", "6")]
    again = [offer(price=price, url=rows[0].url, query="again") for price in ("5", "6")]
    text = "\n".join(json.dumps(offer_to_record(offer)) for offer in (*rows, *again, TV, TV))
    both = read(text, "a.jl").offers + read(text, "b.jl").offers
    assert [offer.price for offer in latest(both)] == [5, 6, TV.price]


@given(
    st.decimals(0, 10**9, places=2),
    st.sampled_from(["en_US", "de_DE", "fr_FR", "de_CH", "en_IN"]),
)
def test_amounts_in_any_locale_come_back(amount, locale):
    cells = [format_decimal(number, locale=locale) for number in (amount, Decimal("0.5"))]
    assert AmountReader.for_cells(cells).read(cells[0]) == amount


@given(st.text("0123456789.,-+E/: €'T٣", max_size=24))
def test_any_cell_is_read_or_refused(text):
    for reader, kind in [(AmountReader(None).read, Decimal), (read_gtin, str)]:
        try:
            assert isinstance(reader(text), kind)
        except CellError as error:
            assert str(error).startswith(("is ", "has "))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (f"{URL},$9,EUR,", "the price is in USD, but its currency is EUR"),
        (f"{URL},9,EUR,£5", "the shipping is in GBP, but its currency is EUR"),
        (f"{URL},$9,,\n{URL}2,90 kr,,", "add a currency column"),
    ],
)
def test_signs_that_disagree_are_named(read, rows, message):
    with pytest.raises(InputError, match=message):
        read(f"url,price,currency,shipping\n{rows}\n")


def test_a_feed_typed_by_hand_with_a_default_currency(tmp_path):
    rows = f"url,price,shipping,condition\n{URL}1,9,Free,n/a\n{URL}2,$9,,-\n{URL}3,£9,,used\n"
    (tmp_path / "feed.csv").write_text(rows, encoding="utf-8")
    offers = read_feed(tmp_path / "feed.csv", "CAD").offers
    assert [(offer.currency, offer.shipping, offer.condition) for offer in offers] == [
        ("CAD", 0, None),
        ("CAD", None, None),
        ("GBP", None, "used"),
    ]


def test_an_sku_that_lost_its_zeros_is_still_the_same_offer(read):
    rows = f"{URL},7,10,2026-01-01\n{URL},007,12,2026-01-02\n"
    assert [offer.price for offer in latest(read(f"url,sku,price,seen_at\n{rows}").offers)] == [12]
