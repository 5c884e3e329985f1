import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitespiders import load_description
from sitespiders.description.search_request import build_search_request

HOME = "http://a.example/s"


def question(query="tea & co", page=0, **keys):
    return build_search_request(load_description({"QHANDL": HOME} | keys), query, page)


@pytest.mark.parametrize(
    ("keys", "url"),
    [
        ({"KEY": "q", "PARAM": [["d", "a"], ["d", "b"]]}, "?d=a&d=b&q=tea+%26+co"),
        ({"KEY": "q", "PARAM": {"q": "", "x": "1"}}, "?x=1&q=tea+%26+co"),
        ({"KEY": "q", "QHANDL": f"{HOME}?q=old&l=de"}, "?l=de&q=tea+%26+co"),
        ({"QHANDL": HOME + "/{query}/{page}"}, "/tea%20%26%20co/1"),
        ({"KEY": "q", "PARAM": {"x": "1"}, "METHOD": "plain"}, ""),
    ],
)
def test_the_address(keys, url):
    assert question(**keys).url == HOME + url


def test_numbered_pages():
    pages = {"parameter": "from", "start": 0, "step": 24}
    assert question("a", 2, KEY="q", PAGES=pages).url == f"{HOME}?q=a&from=48"


def test_a_form_in_a_legacy_charset():
    asked = question("é ☃", KEY="q", METHOD="POST", ENCODING="latin-1")
    assert (asked.method, asked.body) == ("POST", b"q=%E9+%26%239731%3B")


def test_a_json_body_keeps_its_types(tmp_path):
    path = tmp_path / "api.yaml"
    path.write_text(
        f"QHANDL: {HOME}\nPOLICY: {{.: auto}}\n"
        "BODY: {q: {query}, page: '{page}', size: 20, zip: '10', code: 010, all: true, no: null}"
    )
    assert json.loads(build_search_request(load_description(path), "5070", 1).body) == {
        "q": "5070",
        "page": 2,
        "size": 20,
        "zip": "10",
        "code": "010",
        "all": True,
        "no": None,
    }


@given(st.text() | st.just("{page}"))
def test_a_query_stays_one_string_in_a_json_body(query):
    assert json.loads(question(query, BODY='{"q": {query}}').body) == {"q": query}
