from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from sitespiders.errors import InputError
from sitespiders.history.alerts.watch_list import Watch, load_watches

LIST = """\
notify: json://127.0.0.1/all
watches:
  - query: Kopfhörer
    sites: demo, mine.yaml
    under: 199,99 €
  - URL: https://shop.example/kettle
    drop: 12.5 %
    back_in_stock: yes
    notify: [json://127.0.0.1/own]
"""


@pytest.fixture
def load(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "watch.yaml").write_bytes(text.encode(encoding))
        return load_watches(tmp_path / "watch.yaml")

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_list_as_editors_save_it(load, tmp_path, encoding):
    (tmp_path / "mine.yaml").touch()
    search, page = load(LIST.replace("\n", "\r\n"), encoding)
    assert (search.query, search.sites) == ("Kopfhörer", ["demo", str(tmp_path / "mine.yaml")])
    assert (search.under.amount, search.under.currency) == (Decimal("199.99"), "EUR")
    assert (page.drop, page.back_in_stock) == (Decimal("12.5"), True)
    assert search.notify + page.notify == ["json://127.0.0.1/all", "json://127.0.0.1/own"]


@pytest.mark.parametrize(
    ("typed", "currency"), [("200", None), ("200 usd", "USD"), ("£200", "GBP"), ("CHF 200", "CHF")]
)
def test_limits_in_a_bare_list(load, typed, currency):
    (watch,) = load(f"- query: kettle\n  under: {typed}")
    assert (watch.under.amount, watch.under.currency) == (200, currency)


@pytest.mark.parametrize(
    ("lines", "error"),
    [
        ("under: 1.299", ":2: under: expected an amount"),
        ("under: -5", ":2: under: expected an amount"),
        ("under: €200 USD", ":2: under: expected an amount"),
        ("under: 2k", ":2: under: 'k' doesn't name one currency"),
        ("under: 200 kr", ":2: under: 'kr' doesn't name one currency"),
        ("drop: 0.1", ":2: drop: expected a percentage"),
        ("drop: 100%", ":2: drop: expected a percentage"),
        ("undr: 5", ":2: .*did you mean under"),
        ("used: true", ":1: a watch needs a condition"),
        ("change: false", ":1: a watch needs a condition"),
        ("change: 5", ":2: change: expected true, or a percentage"),
        ("all_time_low: 5 EUR", ":2: all_time_low: "),
        ("under: 5\n  variant: /", ":3: variant: expected a variant"),
        ("under: 5\n  urls: [https://a.example/]", ":3: urls: doesn't go with query"),
        ("urls:\n  - https://a.example/\n  - b.example", ":4: urls.*expected an address"),
        ("urls: []", ":2: urls: "),
        ("url: https://shop.example/", ":1: a watch needs either a query or a url"),
        ("under: 5\n  notify: nosuch://t0ken", ":3: notify: not a URL that Apprise"),
    ],
)
def test_mistakes_are_named_with_their_line(load, lines, error):
    with pytest.raises(InputError, match=f"watch.yaml{error}") as raised:
        load(f"- query: kettle\n  {lines}")
    assert "t0ken" not in str(raised.value)


@given(st.text("0123456789.,-+e€$k %", max_size=8))
def test_a_limit_is_refused_or_is_the_one_number_typed(typed):
    try:
        limit = Watch.model_validate({"query": "kettle", "under": typed}).under
    except ValidationError:
        return
    assert limit.amount == Decimal(typed.strip(" €.").replace(",", ".")) > 0


def test_a_target_that_a_slip_made_a_key_is_not_quoted(tmp_path):
    slip = "watches: [{query: a, under: 5, notify: json://a.example, json://b.example/t0ken}]"
    (tmp_path / "w.yaml").write_text(slip)
    with pytest.raises(InputError, match=r"w\.yaml:1: .*unknown key 'json://…") as raised:
        load_watches(tmp_path / "w.yaml")
    assert "t0ken" not in str(raised.value)
