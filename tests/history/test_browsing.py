"""The history page's lists, in SQLite and PostgreSQL."""

from sitespiders.comparison.ranking import ComparisonOptions
from sitespiders.history import browsing
from sitespiders.history.browsing import View, load_page
from tests.history.samples import day, read_whole, record_offers, seen

IN, OUT = {"availability": "InStock"}, {"availability": "OutOfStock"}
# Each offer on days 0, 2, 4 and 6. The period begins on day 3.
LOOKS = {
    "SLIGHT": ["100", "100", "99", "99"],
    "STEEP": ["200", "100", "70", "80"],
    "NEWER": [None, None, "100", "90"],
    "EARLY": ["100", "80", "80", "80"],
    "BOUNCED": ["100", "100", "120", "110"],
    "UNCONFIRMED": ["100", "100", "90", "2"],
    "BLANK": ["100", "100", "90", ""],
    "VANISHED": ["100", "100", "90", None],
    "DOLLARS": ["100", "100", "100", ("90", {"currency": "USD"})],
    "EMPTIED": ["100", "100", "100", ("90", OUT)],
    "RETURNED": [("9", IN), ("9", OUT), ("9", IN), ("10", IN)],
    "LONGBACK": [("9", OUT), ("9", IN), ("9", IN), ("10", IN)],
    "UNKNOWN": [("9", IN), ("9", OUT), ("9", OUT), "9"],
}


def test_what_fell_and_came_back_is_searched_and_paged(url, monkeypatch):
    def load(view, query="", start=0):
        return load_page(url, view, query, day(3), start, ComparisonOptions())

    def list_codes(*choice):
        entries, next_start = load(*choice)
        return [entry.ranked.offer.sku for entry in entries], next_start

    assert load(View.ALL) is None
    for place in range(4):
        looks = {sku: own[place] for sku, own in LOOKS.items() if own[place] is not None}
        terms = {sku: x if isinstance(x, tuple) else (x or None, {}) for sku, x in looks.items()}
        offers = [seen(2 * place, price, sku, **more) for sku, (price, more) in terms.items()]
        record_offers(url, offers, read_whole("kettle"))

    assert list_codes(View.FELL) == (["STEEP", "NEWER", "SLIGHT"], None)
    assert {entry.get_first_price(day(3)).price for entry in load(View.FELL).entries} == {100}
    assert list_codes(View.BACK) == (["RETURNED"], None)
    assert load(View.BACK).entries[0].back_at == day(4)
    assert list_codes(View.ALL) == (sorted(LOOKS), None)
    for query in ("acme newer", "https://shop.example/NEWER"):
        assert list_codes(View.FELL, query) == (["NEWER"], None)
    assert list_codes(View.FELL, "cme") == ([], None)

    monkeypatch.setattr(browsing, "PAGE_SIZE", 2)
    codes, next_start = list_codes(View.FELL, "Kettle")
    assert codes == ["STEEP", "NEWER"]
    assert list_codes(View.FELL, "Kettle", next_start) == (["SLIGHT"], None)
    monkeypatch.setattr(browsing, "MAX_TESTED", 2)
    assert list_codes(View.FELL, "cme") == ([], 2)
