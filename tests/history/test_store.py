from dataclasses import replace
from datetime import timedelta, timezone
from decimal import Decimal
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from sitespiders.history import recording
from sitespiders.history.evidence import CrawlEvidence
from sitespiders.history.price_history import PriceState, merge_spans
from sitespiders.history.store import (
    load_changes,
    load_price_histories,
    load_trends,
)
from sitespiders.items import offer_key
from tests.history.samples import day, dump, read_whole, record_offers, seen


def points(url, offer):
    return [
        (point.at, str(point.price)) for point in load_trends(url, [offer])[offer_key(offer)].points
    ]


def record_vanished(url, outcomes, oldest_pages):
    evidence = CrawlEvidence(max(oldest_pages.values()), oldest_pages)
    recording.record_vanished(url, outcomes, evidence)


def gone(url):
    return [found.offer.sku for found in load_price_histories(url) if found.offer.vanished_at]


def test_the_store_grows_with_changes_not_with_runs(url):
    for on, price in enumerate(["10.00", "10", "10.0", "8.50", "8.50"]):
        record_offers(url, [seen(on, price)])
    assert len(dump(url)["prices"]) == 2
    record_offers(url, [seen(5, "8.50", availability="OutOfStock")])
    record_offers(url, [seen(6, "8.50", availability="OutOfStock", regular_price=Decimal(12))])
    assert len(dump(url)["prices"]) == 4
    (trend,) = load_trends(url, [seen(7, "1")]).values()
    assert [(found.at, found.price) for found in trend.points] == [(day(0), 10), (day(3), 8.5)]
    assert (trend.first_seen, trend.last_seen, trend.seen_off_sale) == (day(0), day(6), True)


def test_recording_twice_changes_nothing(url):
    observations = [
        seen(0, "10"),
        seen(1, "10"),
        seen(2, "9"),
        seen(3, "10", name="Acme Kettle K1, steel"),
    ]
    for offer in observations:
        record_offers(url, [offer])
    before = dump(url)
    for offer in observations:
        record_offers(url, [offer, offer])
    assert dump(url) == before


def test_a_cached_page_read_by_a_broken_rule_erases_no_price(url):
    record_offers(url, [seen(0, "10")])
    record_offers(url, [replace(seen(0, "10"), price=None, currency=None)])
    assert points(url, seen(0, "10")) == [(day(0), "10")]


def test_late_observations_take_their_place_in_time(url):
    for offer in [
        seen(5, "10", name="Now: Acme Kettle K1"),
        seen(1, "10"),
        seen(3, "7"),
        seen(2, "7"),
        seen(0, "10"),
    ]:
        record_offers(url, [offer])
    assert points(url, seen(9, "1")) == [(day(0), "10"), (day(2), "7"), (day(5), "10")]
    assert [(found.offer.name, found.last_seen) for found in load_price_histories(url)] == [
        ("Now: Acme Kettle K1", day(5))
    ]


def test_a_page_read_again_by_a_mended_rule_corrects_its_price(url):
    for offer in [seen(0, "12.99"), seen(1, "19.99"), seen(1, "12.99")]:
        record_offers(url, [offer])
    assert points(url, offer) == [(day(0), "12.99")]


@given(st.dictionaries(st.integers(0, 12), st.integers(1, 3), min_size=1), st.randoms())
def test_spans_never_claim_a_price_that_was_not_seen(prices, random):
    truth = {day(on): PriceState(Decimal(price), None, None, None) for on, price in prices.items()}
    spans = []
    for at in random.sample(list(truth), len(truth)):
        spans = merge_spans(spans, {at: truth[at]})
    assert all(truth[found.first_seen] == found.terms == truth[found.last_seen] for found in spans)
    assert (spans[0].first_seen, spans[-1].last_seen) == (min(truth), max(truth))
    assert merge_spans(spans, truth) == merge_spans([], truth)


def test_money_times_and_odd_text_come_back(url):
    moment = day(0).replace(microsecond=7).astimezone(timezone(timedelta(hours=9)))
    name = "Ket\0tle \ud83d '; DROP TABLE offers; --"
    offer = seen(0, "12345678901234567.8910", name=name, query="\0" + "語" * 5000, seen_at=moment)
    record_offers(url, [offer, seen(1, "1E+16", name=name)])
    assert points(url, offer) == [(moment, "12345678901234567.8910"), (day(1), f"{10**16}")]
    record_offers(url, [seen(0, "1", "K2", name=name)])
    assert load_price_histories(url, "drop\0")[0].offer.name == "Kettle ? '; DROP TABLE offers; --"


def test_currencies_are_never_mixed_and_no_price_is_no_change(url):
    record_offers(url, [seen(0, "1000", currency="JPY"), seen(1, "9"), seen(2, None), seen(3, "9")])
    record_offers(url, [seen(0, None, "never priced")])
    assert points(url, seen(4, "9")) == [(day(1), "9")]
    assert load_trends(url, [seen(4, "9", currency="USD")]) == {}
    (history,) = load_price_histories(url)
    assert (history.currency, history.trend.high, history.current) == ("EUR", 9, 9)
    assert [found.kind for found in load_changes(url, "", day(0))] == ["new"]


def test_search_by_words_query_site_or_url(url):
    phones = seen(0, "1", "S", name="Sony WH-1000XM5 KOPFHÖRER", query="cans", site="other")
    record_offers(url, [phones, seen(0, "1"), seen(0, "1", "N", name="100% Descaler")])

    def skus(query, **options):
        return [found.offer.sku for found in load_price_histories(url, query, **options)]

    for query in ("kopfhörer wh1000xm5", "Cans", "sony other", "https://shop.example/S"):
        assert skus(query) == ["S"]
    assert skus("kettle") == ["K1", "N"]
    assert skus("kettle", limit=1) == ["K1"]
    assert (skus("%"), skus("_")) == (["N"], [])
    assert (skus("100"), skus("10")) == (["N"], [])


def test_a_straight_apostrophe_finds_a_curly_one(sqlite_url):
    record_offers(sqlite_url, [seen(0, "1", name="Baker’s 12” pan")])
    assert load_price_histories(sqlite_url, "baker's 12\" pan")


def test_the_model_asked_for_comes_before_its_siblings(sqlite_url):
    names = ["Acme K170 Max Kettle", "Acme K170 Steel Kettle", "Acme K170S Kettle"]
    record_offers(sqlite_url, [seen(0, "9", str(sku), name=name) for sku, name in enumerate(names)])
    assert load_price_histories(sqlite_url, "acme k170")[0].offer.name == names[1]


def test_turkish_is_found_in_either_case(url):
    names = ["IŞIKLI İPEK AYNA", "ışıklı ipek ayna"]
    record_offers(url, [seen(0, "9", str(sku), name=name) for sku, name in enumerate(names)])
    assert [len(load_price_histories(url, query)) for query in names] == [2, 2]


def test_only_a_whole_read_of_a_query_that_found_it_makes_an_offer_vanish(url):
    others = [seen(0, "5", "T", query="toaster"), seen(0, "5", "E", site="elsewhere")]
    record_offers(url, [seen(0, "10"), seen(0, "20", "K2"), *others])
    record_offers(url, [seen(1, "10")])
    record_vanished(url, [read_whole(), read_whole("mug")], {"shop": day(1)})
    assert gone(url) == []
    record_vanished(url, [read_whole("kettle")], {"shop": day(1)})
    assert gone(url) == ["K2"]
    record_offers(url, [seen(0.5, "20", "K2")])
    assert gone(url) == ["K2"]
    record_offers(url, [seen(2, "20", "K2")])
    assert gone(url) == []


def test_an_offer_that_another_query_still_finds_does_not_keep_vanishing(url):
    record_offers(url, [seen(0, "10"), seen(1, "10", "K2")])
    record_vanished(url, [read_whole("kettle")], {"shop": day(1)})
    assert gone(url) == ["K1"]
    record_offers(url, [seen(2, "10", query="acme")])
    record_offers(url, [seen(3, "10", "K2")], read_whole("kettle"))
    assert gone(url) == []


def test_when_most_offers_vanish_at_once_the_next_run_must_agree(url):
    def run(on, skus):
        record_offers(url, [seen(on, "10", sku) for sku in skus], read_whole("kettle"))
        return "".join(gone(url))

    assert [run(0, "ABCDE"), run(1, "A"), run(2, "ABCDE"), run(3, "AB")] == [""] * 4
    assert run(3, "AB") == ""  # the same pages, from the cache
    assert [run(4, "ABC"), run(5, "AC")] == ["DE", "BDE"]


def test_neither_an_unsound_reading_nor_an_implausible_price_makes_an_offer_vanish(url):
    record_offers(url, [seen(0, "10", sku) for sku in "ABC"])
    rest = [seen(1, "10", "A"), seen(1, "10", "B")]
    record_offers(url, [*rest, seen(1, "10", None, doubt="its page failed")], read_whole("kettle"))
    record_offers(url, [*rest, seen(1, "1", "C")], read_whole("kettle"))
    assert gone(url) == []


def test_changes_since(url):
    record_offers(url, [seen(0, "100", sku) for sku in ("same", "down", "up", "gone", "early")])
    record_offers(url, [seen(1, "50", "early")])
    latest = {"same": "100", "down": "80", "up": "100.5", "early": "50", "fresh": "7"}
    record_offers(url, [seen(3, price, sku) for sku, price in latest.items()])
    record_vanished(url, [read_whole("kettle")], {"shop": day(3)})
    rows = [found.as_row() for found in load_changes(url, "kettle", day(2))]
    assert [(r["change"], r["sku"], r["old_price"], r["price"], r["percent"]) for r in rows] == [
        ("drop", "down", 100, 80, -20),
        ("rise", "up", 100, 100.5, 0.5),
        ("vanished", "gone", 100, None, None),
        ("new", "fresh", None, 7, None),
    ]


def test_many_offers_at_once(url):
    offers = [seen(0, "3", f"K{number}") for number in range(1_100)]
    record_offers(url, offers)
    assert len(load_trends(url, offers)) == len(load_price_histories(url)) == 1_100


def test_looking_makes_no_file(sqlite_url):
    assert (load_price_histories(sqlite_url), load_trends(sqlite_url, [seen(0, "1")])) == ([], {})
    assert not Path(sqlite_url.removeprefix("sqlite:///")).parent.exists()
