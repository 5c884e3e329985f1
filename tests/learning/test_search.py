import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scrapy.http import HtmlResponse

from sitespiders import load_description
from sitespiders.description.search_request import build_search_request
from sitespiders.learning.search.addresses import find_original_url, parse_results_url
from sitespiders.learning.search.declared import iter_search_actions
from sitespiders.learning.search.forms import find_search_forms

SHOP = "https://a.example"


def page(body):
    return HtmlResponse(f"{SHOP}/en/", body=body, encoding="utf-8")


@pytest.mark.parametrize(
    ("url", "query", "found", "keys"),
    [
        ("/s?k=red+kettle&page=2&utm_source=x", None, "red kettle", {"QHANDL": "/s", "KEY": "k"}),
        (
            "/?post_type=product&s=mug",
            None,
            "mug",
            {"QHANDL": "/", "KEY": "s", "PARAM": {"post_type": "product"}},
        ),
        (
            "/l?search_type=all&x=Mug",
            "mug",
            "Mug",
            {"QHANDL": "/l", "KEY": "x", "PARAM": {"search_type": "all"}},
        ),
        (
            "/l?q=mug&d=a&d=b",
            None,
            "mug",
            {"QHANDL": "/l", "KEY": "q", "PARAM": [["d", "a"], ["d", "b"]]},
        ),
        (
            "/l?q=mug&oq=mug",
            None,
            "mug",
            {"QHANDL": "/l", "PARAM": {"q": "{query}", "oq": "{query}"}},
        ),
        ("/suche?begriff=k%C3%A4se", None, "käse", {"QHANDL": "/suche", "KEY": "begriff"}),
        ("/search/red%20kettle/page/2/", None, "red kettle", {"QHANDL": "/search/{query}/"}),
        ("/search/en/word/mug/x", None, "mug", {"QHANDL": "/search/en/word/{query}/x"}),
        ("/w/mug.html?v=1", "mug", "mug", {"QHANDL": "/w/{query}.html", "PARAM": {"v": "1"}}),
    ],
)
def test_a_results_address_is_taken_apart(url, query, found, keys):
    results_url = parse_results_url(SHOP + url, query)
    assert (results_url.query, results_url.search.to_keys()) == (
        found,
        keys | {"QHANDL": SHOP + keys["QHANDL"]},
    )


@pytest.mark.parametrize("url", ["/", "/?lang=en", "/c/kitchen?sort=price", "/search/results"])
def test_other_addresses_hold_no_query(url):
    assert parse_results_url(SHOP + url, None) is None


@settings(max_examples=40)
@given(st.text(st.characters(exclude_categories=["Cs"]), min_size=1).filter(str.strip))
def test_a_query_survives_being_sent_and_found_again(query):
    description = load_description({"QHANDL": f"{SHOP}/find", "KEY": "x", "PARAM": {"all": ""}})
    results_url = parse_results_url(build_search_request(description, query).url, query)
    assert (results_url.query, results_url.search.to_keys()["KEY"]) == (query, "x")


def test_a_form_is_sent_as_a_browser_would():
    [search] = find_search_forms(
        page("""<form action="/login" method=post><input name=q><input type=password name=p></form>
        <form action="/stores"><input name="postcode" placeholder="Find a shop"></form>
        <form id=f action="find?old=1" accept-charset="Shift_JIS"><input type=hidden name=a value=1>
        <select name=d><option value=0>All<option selected>Pots</select><input name=min>
        <input type=checkbox name=off><input type=radio name=r value=x checked>
        <input name=gone disabled><input type=hidden name=form_key value=z>
        <button name=go value=1>Go</button><button name=other>More</button></form>
        <input type=search name=w form=f>""")
    )
    assert search.to_keys() == {
        "QHANDL": f"{SHOP}/en/find",
        "KEY": "w",
        "PARAM": {"a": "1", "d": "Pots", "min": "", "r": "x", "go": "1"},
        "ENCODING": "cp932",
    }


def test_a_search_action_may_be_microdata_or_deep_in_a_graph():
    body = """<script type="application/ld+json">{"@graph": [null, {"potentialAction":
        {"@type": "SearchAction", "target": "https://a.example/s/%7Bterm%7D"}}]}</script>
        <div itemscope itemtype="https://schema.org/SearchAction">
        <meta itemprop="target" content="/?s={q}"></div>"""
    assert [search.to_keys() for search in iter_search_actions(page(body))] == [
        {"QHANDL": SHOP + "/s/{query}"},
        {"QHANDL": f"{SHOP}/", "KEY": "s"},
    ]


def test_the_browsers_note_comes_before_the_canonical_address():
    canonical = f'<link rel="canonical" href="{SHOP}/s">'
    assert (
        find_original_url(page(f"<!-- saved from url=(0023){SHOP}/s?q=x -->{canonical}"))
        == f"{SHOP}/s?q=x"
    )
    assert find_original_url(page('<link rel="canonical" href="/s">')) is None
