"""The list goes out as it came in, with our columns added."""

import csv
from decimal import Decimal
from pathlib import Path

import pytest
from openpyxl import load_workbook

from sitespiders import check_prices
from tests.comparison.market import XM5, offer
from tests.workbooks import read_records, save_workbook

EXPORTS = Path(__file__).parent / "exports"
RIVALS = [offer(price="28.50", currency="GBP", gtin=XM5)]
GERMAN = f"Liste\nArt.-Nr.;EAN;Preis;Lager;Notes\n007;{XM5};1.030,00 £;-1;=A1\nSumme;;1.030,00 £\n"


def write(source, path):
    return check_prices(source, RIVALS, settings={"REPORT": path, "HISTORY_URL": ""})


def read_csv(path, **options):
    return list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines(), **options))


@pytest.mark.parametrize("name", ["woocommerce.csv", "shopify.csv"])
def test_an_export_keeps_every_row_and_gains_no_heading_that_it_has(tmp_path, name):
    write(EXPORTS / name, tmp_path / "out.csv")
    before, after = read_csv(EXPORTS / name), read_csv(tmp_path / "out.csv")
    assert [row[: len(before[0])] for row in after] == before
    assert len({heading.casefold() for heading in after[0]}) == len(after[0])
    new_prices = [row[after[0].index("new_price")] for row in after[1:]]
    assert new_prices in (["28.49", "", "40", "36"], ["28.49", "42.00", "", "8.00"])


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
def test_a_report_is_tomorrows_list(tmp_path, suffix):
    (mine := tmp_path / "mine.csv").write_text(GERMAN, encoding="cp1252")
    first, second = tmp_path / f"1.{suffix}", tmp_path / f"2.{suffix}"
    (line,), (again,) = write(mine, first), write(first, second)
    assert again == line | {"line": 2}
    assert (line["your_price"], line["suggested_price"]) == (1030, Decimal("28.49"))
    if suffix == "xlsx":
        assert list(read_records(first)[0]) == list(read_records(second)[0])
    else:
        assert read_csv(first)[0] == read_csv(second)[0]


def test_semicolons_and_decimal_commas_stay(tmp_path):
    (mine := tmp_path / "mine.csv").write_text(GERMAN.replace("1.030,00", "20,00"))
    write(mine, tmp_path / "out.csv")
    headings, row = read_csv(tmp_path / "out.csv", delimiter=";")
    assert row[:5] == ["007", XM5, "20,00 £", "-1", "'=A1"]
    assert (row[headings.index("gap")], headings[-1]) == ("-8,50", "sitespiders_notes")


def test_a_workbook_has_numbers_for_amounts_and_text_for_codes(tmp_path):
    (mine := tmp_path / "mine.csv").write_text(GERMAN)
    write(mine, tmp_path / "out.xlsx")
    (record,) = read_records(tmp_path / "out.xlsx")
    names = ("Art.-Nr.", "EAN", "Preis", "Notes", "suggested_price", "position")
    assert [record[name] for name in names] == ["007", XM5, 1030, "=A1", 28.49, 2]


def test_a_workbooks_own_cells_keep_their_values_and_formats(tmp_path):
    rows = [["sku", "gtin", "price"], [(7, "000"), XM5, (30, '"£"0.00')]]
    write(save_workbook(tmp_path / "mine.xlsx", rows), tmp_path / "out.xlsx")
    cells = load_workbook(tmp_path / "out.xlsx").active[2][:3]
    assert [(cell.value, cell.number_format) for cell in cells] == [
        *[(7, "000"), (XM5, "General"), (30, '"£"0.00')]
    ]
