import io
from datetime import UTC, datetime
from decimal import Decimal
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook
from openpyxl.chart import BarChart

from sitespiders import InputError, limits
from sitespiders.formats import workbooks
from sitespiders.formats.appending import append_file, check_appendable
from sitespiders.formats.tables import build_table, read_rows, read_table
from tests.workbooks import read_records, save_workbook


@pytest.fixture
def path(tmp_path):
    return tmp_path / "list.xlsx"


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (4006381333931, "4006381333931"),
        (4006381333931.0, "4006381333931"),
        ((123, "00000"), "00123"),
        (" 00123 ", "00123"),
        (0.1 + 0.2, "0.3"),
        ((12.5, '#,##0.00\\ "€"'), "12.50"),
        ((12.345, "0.00"), "12.345"),
        ((0.055, "0.0%"), "5.5%"),
        (True, "true"),
        (datetime(2026, 3, 2, 9, 30), "2026-03-02T09:30:00"),
        ("=B1*2", "=B1*2"),
    ],
)
def test_a_cell_is_read_with_every_digit(path, cell, text):
    assert read_rows(save_workbook(path, [[], [None, cell]])) == [(2, ["", text])]


def test_the_sheet_with_the_header_is_read_and_another_is_named(path):
    rows = [["March"], [], ["name", "price"], ["Tea", 2, "a note"]]
    save_workbook(path, [["Read me"]], Tea=rows, Mugs=rows)
    table = read_table(path, lambda cells: "price" in cells, "a price")
    assert (table.headings, table.rows) == (["name", "price", ""], [(4, ["Tea", "2", "a note"])])
    assert table.warnings == [f"{path}: only the sheet 'Tea' was read, not 'Mugs'."]


def test_text_stays_text_and_amounts_are_numbers(path):
    row = [
        "=1+1",
        "#N/A",
        "0036000291452",
        "a\x00b",
        Decimal("8.20"),
        datetime(2026, 3, 2, tzinfo=UTC),
    ]
    path.write_bytes(build_table("xlsx", "Offers", list("abcde="), [row]))
    (record,) = read_records(path)
    assert list(record.values()) == [*row[:3], "ab", 8.2, datetime(2026, 3, 2)]
    assert load_workbook(path).active["E2"].number_format == "0.00"


@settings(max_examples=10)
@given(st.lists(st.decimals(0, 10**9, places=2), min_size=20))
def test_amounts_come_back_exactly(tmp_path_factory, amounts):
    path = tmp_path_factory.getbasetemp() / "amounts.xlsx"
    path.write_bytes(build_table("xlsx", "Offers", ["price"], [[amount] for amount in amounts]))
    assert [cells[0] for _, cells in read_rows(path)[1:]] == [f"{amount:f}" for amount in amounts]


def test_rows_past_a_sheets_end_go_on_in_another(monkeypatch):
    monkeypatch.setattr(workbooks, "_MAX_SHEET_ROWS", 3)
    book = load_workbook(io.BytesIO(build_table("xlsx", "Offers", ["n"], [[1], [2], [3]])))
    assert [list(sheet.values) for sheet in book] == [[("n",), (1,), (2,)], [("n",), (3,)]]


def test_appended_values_go_under_their_headings(path):
    save_workbook(path, [["Price", "Name", "Own"], [1, "a", "x"]], Notes=[["=1+1"]])
    added = build_table("xlsx", "Offers", ["name", "sku", "price"], [["=b", "007", Decimal("2.5")]])
    append_file(path, io.BytesIO(added), "xlsx")
    assert read_records(path) == [
        {"Price": 1, "Name": "a", "Own": "x", "sku": None},
        {"Price": 2.5, "Name": "=b", "Own": None, "sku": "007"},
    ]
    assert load_workbook(path)["Notes"]["A1"].data_type == "f"


def test_appending_never_costs_a_chart(path):
    book = load_workbook(save_workbook(path, [["name"]]))
    book.active.add_chart(BarChart())
    book.save(path)
    with pytest.raises(InputError, match="has charts"):
        check_appendable(path, "xlsx", ["name"])


def test_a_workbook_that_unpacks_too_far_is_refused(path, monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_MAX_BYTES", 1024**2)
    with ZipFile(save_workbook(path, [["a"]]), "a", ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 1024**2)
    with pytest.raises(InputError, match="unpacks to more than the limit of 1 MB"):
        read_rows(path)


def test_cells_far_apart_are_refused(path, monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_MAX_CELLS", 20_000)
    book = load_workbook(save_workbook(path, [["a"]]))
    book.active["XFD1"] = book.active["XFD2"] = 1
    book.save(path)
    with pytest.raises(InputError, match="spans more than the limit of 20,000 cells"):
        read_rows(path)


@pytest.mark.parametrize("part", ["xl/workbook.xml", "xl/styles.xml", "xl/worksheets/sheet1.xml"])
def test_a_damaged_workbook_is_named(path, part):
    whole = ZipFile(io.BytesIO(save_workbook(path, [["a", 1]]).read_bytes()))
    with ZipFile(path, "w") as archive:
        for name in whole.namelist():
            archive.writestr(name, whole.read(name)[: -20 if name == part else None])
    with pytest.raises(InputError, match=r"list\.xlsx: is damaged"):
        read_rows(path)


def test_an_old_workbook_is_named(path):
    path.write_bytes(b"\xd0\xcf\x11\xe0" + bytes(500))
    with pytest.raises(InputError, match=r"is an \.xls workbook or has a password"):
        read_rows(path)
