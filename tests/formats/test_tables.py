import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitespiders.errors import InputError
from sitespiders.formats.tables import normalize_heading, read_rows, read_table


def priced(path):
    return read_table(path, lambda cells: "net_price" in map(normalize_heading, cells), "a price")


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ('Name,Net Price\nCafé,"1,50"\n'.encode(), 2),
        ("\ufeffNAME;net-price\r\nCafé;1,50\r\n".encode(), 2),
        ("name\tnet_price\rCafé\t1,50\r".encode("utf-16"), 2),
        ("sep=|\nname | net price\n Café | 1,50\n".encode("cp1252"), 3),
        ("Prices, March\n;\nname;net price\n\nCafé;1,50;;\n;\nname;net price\n".encode(), 5),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content, line):
    (path := tmp_path / "list.csv").write_bytes(content)
    assert priced(path).rows == [(line, ["Café", "1,50"])]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,cost\nTea,2\n", "list.csv: has no header row with a price; line 1 has 'name'"),
        ("name,net price\nTea,2\nCoffee,1,50\n", "list.csv:3: has 3 cells under 2 headings"),
        ('name,net price\n"Tea,2\nCoffee,3\n', "list.csv:2: isn't valid CSV"),
        ("PK\x03\x04", "is damaged, or no .xlsx workbook"),
    ],
)
def test_a_broken_table_names_its_place(tmp_path, text, message):
    (path := tmp_path / "list.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        priced(path)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("tea\n\ncable, 2 m\nmug\n", [(1, ["tea"]), (3, ["cable, 2 m"]), (4, ["mug"])]),
        ('"cable, 2 m"\n"27"" screen"\n', [(1, ["cable, 2 m"]), (2, ['27" screen'])]),
        ('"earl grey" tea\nmug\n', [(1, ['"earl grey" tea']), (2, ["mug"])]),
        ('q;max\n"a\nb";1,5\nc;2\n', [(1, ["q", "max"]), (2, ["a\nb", "1,5"]), (4, ["c", "2"])]),
    ],
)
def test_rows_of_lists_and_tables(tmp_path, text, rows):
    (path := tmp_path / "list.txt").write_text(text)
    assert read_rows(path) == rows


cells = st.text('aé1 ,;|"\n\t', min_size=1).map(str.strip).filter(bool)


@given(st.lists(st.lists(cells, min_size=2, max_size=2), max_size=5), st.sampled_from(",;\t"))
def test_whatever_csv_writes_comes_back(tmp_path_factory, rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([["name", "net price"], *rows])
    (path := tmp_path_factory.getbasetemp() / "written.csv").write_bytes(text.getvalue().encode())
    assert [row for _, row in priced(path).rows] == rows
