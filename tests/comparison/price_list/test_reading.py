from collections import defaultdict
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitespiders import InputError, vocabulary
from sitespiders.comparison.price_list.columns import parse_heading
from sitespiders.comparison.price_list.lines import PriceListLine
from sitespiders.comparison.price_list.reading import read_price_list
from sitespiders.vocabulary import fold_to_key
from tests.comparison.market import XM4, XM5
from tests.workbooks import save_workbook

# Invented products, under the headings that the shop systems write.
EXPORTS = Path(__file__).parent / "exports"


@pytest.fixture
def read(tmp_path):
    def saved(text):
        (tmp_path / "mine.csv").write_text(text, encoding="utf-8")
        return read_price_list(tmp_path / "mine.csv").lines

    return saved


def pick(lines, *names):
    return [tuple(getattr(line, name) for name in names) for line in lines]


def test_a_list_with_a_title_and_sums(read):
    lines = read(
        "Stock, March\n\nTitle;Description;EAN;Our price (EUR);Cost;VAT;Rival 1;Competitor URLs\n"
        f"XM5  black;Nice;{XM5};1.309,00;200;5,5 %;"
        "www.a.example/1;https://b.example/2 | c.example/3\n"
        "Subtotal;;;1.309,00\nStand;;;;5;0,2;12,99\n"
        ";Total;;1.309,00\nSumme (2 Artikel):;;;1.309,00\n"
    )
    urls = ("https://www.a.example/1", "https://b.example/2", "https://c.example/3")
    assert pick(lines, "line", "name", "price", "currency", "gtin", "cost", "vat", "urls") == [
        (4, "XM5  black", 1309, "EUR", XM5, 200, Decimal("5.5"), urls),
        (6, "Stand", None, "EUR", None, 5, 20, ()),
    ]


def test_a_product_called_total_has_a_code(read):
    assert pick(read("name,sku,price\nTotal,T-1,3\n,Total,3\n"), "sku") == [("T-1",)]


def test_woocommerce():
    lines = read_price_list(EXPORTS / "woocommerce.csv").lines
    assert pick(lines, "line", "name", "sku", "gtin", "brand", "price", "cost") == [
        (2, "Salt & Pepper", "K-1", XM5, "Brewick", 25, 11),
        (4, "Jacket - M", "J-M", None, "Tarn", 40, None),
        (5, "Jacket - L", None, None, "Tarn", 36, None),
    ]


@pytest.mark.parametrize("name", ["shopify.csv", "shopify-old.csv"])
def test_shopify(read, name):
    lines = read((EXPORTS / name).read_text().replace("Warm", "Warm. " * 30_000))
    assert pick(lines, "name", "sku", "gtin", "brand", "price", "cost") == [
        ("Jacket - M / Blue", "J-M", XM5, "Tarn", 40, 18),
        ("Jacket - L / Blue", "J-L", XM4, "Tarn", 42, None),
        ("Mug", "M-1", None, "Elm", 8, None),
    ]


@pytest.mark.parametrize("name", ["google.txt", "google.xml"])
def test_google_merchant(name):
    amounts = {"price": 25, "shipping": Decimal("4.95"), "cost": 11, "min_price": 20, "vat": 0}
    codes = {"sku": "K-1", "gtin": XM5, "currency": "GBP", "condition": "new"}
    expected = PriceListLine(line=2, name="Kettle", is_on_sale=True, **amounts, **codes)
    assert read_price_list(EXPORTS / name).lines == [expected]


def test_a_workbook(tmp_path):
    euros = "#,##0.00\\ [$€-407]"
    rows = [
        ["Preisliste"],
        ["Artikel-Nr.", "Bezeichnung", "EAN", "VK brutto", "EK", "MwSt."],
        [(42, "00000"), "Tee", 36000291452, (1.234, euros), "1.000,50", (0.07, "0%")],
        ["Summe", None, None, "=SUM(D3:D3)"],
    ]
    lines = read_price_list(save_workbook(tmp_path / "mine.xlsx", rows)).lines
    assert pick(lines, "line", "sku", "name", "gtin", "price", "currency", "cost", "vat") == [
        (3, "00042", "Tee", "036000291452", Decimal("1.234"), "EUR", Decimal("1000.5"), 7)
    ]


@pytest.mark.parametrize(
    ("header", "row", "currency"),
    [
        ("Référence;Désignation;Prix de vente TTC", "7;Tea;2", None),
        ("REFERENCE;LIBELLE;PRIX HT;Prix TTC (€)", "7;Tea;1;2", "EUR"),
        ("Artikel;Preis;Art.-Nr.", "Tea;2;7", None),
        ("Artikel;Bezeichnung;Nettopreis;Preis inkl. 19% MwSt. in CHF;SKU", "x;Tea;1;2;7", "CHF"),
        ("Artikelnummer;Name;Beschreibung;Angebotspreis;Regulärer Preis", "7;Tea;x;2;3", None),
        ("Código;Nombre;PVP", "7;Tea;2", None),
        ("Kod produktu;Nazwa;Cena netto;Cena brutto [zł]", "7;Tea;1;2", "PLN"),
        ("STOK KODU;ÜRÜN ADI;SATIŞ FİYATI (KDV DAHİL)", "7;Tea;2", None),
        ("Артикул;Наименование;Цена, RUB", "7;Tea;2", "RUB"),
        ("商品コード;商品名;価格(税込)", "7;Tea;２", None),
        ("sku;name;price;price_incl_vat;VAT", "7;Tea;1;2;T1", None),
        ("sku;Item;Description;price;Delivery", "7;Tea;x;2;2-3 days", None),
        ("sku;name;Sale price £", "7;Tea;2", "GBP"),
        ("sku;name;price;sale_price", "7;Tea;2;0", None),
    ],
)
def test_headings_in_many_languages(read, header, row, currency):
    lines = read(f"{header}\n{row}\n")
    assert pick(lines, "sku", "name", "price", "currency") == [("7", "Tea", 2, currency)]


def test_every_language_names_the_main_columns_and_no_heading_names_two():
    fields = defaultdict(set)
    for language, file in vocabulary.load().languages.items():
        table = file.table("price_list_headings", None)
        assert {"name", "price", "sale_price", "cost", "min_price"} <= set(table), language
        assert file.phrases("total_row"), language
        assert {parse_heading(word).field for word in file.phrases("price")} == {"price"}
        for field, headings in (*table.items(), *file.table("vague_headings", None).items()):
            for heading in headings:
                fields[fold_to_key(heading)].add(field)
    assert {key: names for key, names in fields.items() if len(names) > 1} == {}


@given(st.lists(st.sampled_from([*"()[€$/-_:1 ", "in", "vat", "ex", "price", "eur"])))
def test_any_heading_is_known_or_passed_over(parts):
    column = parse_heading(heading := "".join(parts))
    assert column is None or any(word in heading for word in ("price", "vat"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,cost\nTea,2\n", "no header row with a price column.*line 1 has 'name', 'cost'"),
        ("name,price\n", "has no lines"),
        ("name,price\nTea,ask us\n", "mine.csv:2: price 'ask us' is not an amount"),
        ("name,our price,retail price\nTea,2,3\n", "'our price' and 'retail price' may each be"),
        ("name,Price (EUR),Price (GBP)\nTea,2,3\n", "may each be the price"),
        ("Nom;Prix HT\nTea;2\n", "mine.csv:1: column 'Prix HT' is without tax"),
        ("name,price,Cost inc VAT\nTea,2,1\n", "column 'Cost inc VAT' has tax in it"),
        ("name,Price (EUR),Cost (USD)\nTea,2,1\n", "differ in currency"),
        ("name,price,cost\nTea,€2,£1\n", ":2: the cost is in GBP, but its currency is EUR"),
        ("name,price,cost,vat\nTV,600,1,100\n", ":2: vat '100' is not a rate of tax"),
        ("name,price,min_price,max_price\nTea,2,3,1\n", ":2: min_price 3 is above max_price 1"),
        ("name,price,sale price,sale ends\nTea,2,1,01/02/2026\n", ":2: .* may be day first"),
    ],
)
def test_a_bad_list_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
