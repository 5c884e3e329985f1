import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from sitespiders import InputError
from sitespiders.formats.appending import append_file, check_appendable

ADDED = "name,variant,price\r\nTé,red,2.50\r\n".encode()


def append(path, old, added, format):
    path.write_bytes(old)
    append_file(path, io.BytesIO(added), format)
    return path.read_bytes()


@pytest.mark.parametrize(
    ("old", "expected"),
    [
        (b"name,variant,price\na,,1", "name,variant,price\na,,1\nTé,red,2.50\r\n"),
        (b"name,price,own\r\na,1,x\r\n", "name,price,own,variant\r\na,1,x,\r\nTé,2.50,,red\r\n"),
        (b"name,price\na,1,stray\n", "name,price,,variant\r\na,1,stray,\r\nTé,2.50,,red\r\n"),
        (
            "sep=;\r\nPrice;Name\r\n1,5;Café\r\n".encode("cp1252"),
            "\ufeffsep=;\r\nPrice;Name;variant\r\n1,5;Café;\r\n2.50;Té;red\r\n",
        ),
        (
            "name\tprice\r\né\t1\r\n".encode("utf-16"),
            "\ufeffname\tprice\tvariant\r\né\t1\t\r\nTé\t2.50\tred\r\n",
        ),
        (b"\n", "name,variant,price\r\nTé,red,2.50\r\n"),
    ],
)
def test_each_value_goes_under_its_heading(tmp_path, old, expected):
    assert append(tmp_path / "o.csv", old, ADDED, "csv").decode() == expected


ROW = st.dictionaries(st.sampled_from("abcd"), st.text('x,;"\né', min_size=1), min_size=1)


@given(st.lists(ROW, min_size=1, max_size=4))
def test_rows_appended_one_by_one_are_read_back(tmp_path_factory, rows):
    path, rows = tmp_path_factory.mktemp("csv") / "o.csv", [{"url": "u"} | row for row in rows]
    for row in rows:
        csv.writer(text := io.StringIO()).writerows([row, row.values()])
        append_file(path, io.BytesIO(text.getvalue().encode()), "csv")
    with path.open(encoding="utf-8", newline="") as file:
        read = [{name: cell for name, cell in row.items() if cell} for row in csv.DictReader(file)]
    assert read == rows


@pytest.mark.parametrize("old", [b"[]", b" ", b'\xef\xbb\xbf[\n {"a": 1.10}\n]\n'])
@pytest.mark.parametrize("added", [b"[\n\n]", b'[\n{"b": "]"}\n]'])
def test_json_stays_one_array(tmp_path, old, added):
    joined = append(tmp_path / "o.json", old, added, "json")
    assert json.loads(joined) == json.loads(old.strip() or "[]") + json.loads(added)


def test_xml_keeps_one_root_and_lines_stay_apart(tmp_path):
    feed = b'<?xml version="1.0" encoding="utf-8"?>\n<items>\n<item><a>%d</a></item>\n</items>'
    joined = etree.fromstring(append(tmp_path / "o.xml", feed % 1, feed % 2, "xml"))
    assert joined.xpath("item/a/text()") == ["1", "2"]
    assert append(tmp_path / "o.jl", b"{}", b"{}\n", "jl") == b"{}\n{}\n"


@pytest.mark.parametrize(
    ("format", "old"),
    [("json", "[1][2]"), ("json", "{}"), ("jl", "[{}]"), ("xml", "<a>"), ("csv", "x,y\n1,2")],
)
def test_a_file_of_another_kind_is_refused(tmp_path, format, old):
    (tmp_path / "o").write_text(old)
    with pytest.raises(InputError, match="can't be appended to"):
        check_appendable(tmp_path / "o", format, ["name"])
