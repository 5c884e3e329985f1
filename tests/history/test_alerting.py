import json
import logging
import re
import threading
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from apprise import NotifyBase

from sitespiders.history.alerts import notifications, outbox
from sitespiders.history.alerts.notifications import SendError
from sitespiders.history.alerts.variants import is_variant
from sitespiders.history.alerts.watcher import NoSuchVariant, OtherGoods
from tests.history.samples import Runs, dump, record_offers, seen
from tests.loopback import Reply

TOKEN = "hook-t0ken"


@pytest.fixture
def webhook(serve):
    def start(reply=lambda visit: "ok"):
        server = serve({f"/{TOKEN}": reply})
        server.target = f"json://127.0.0.1:{server.server_port}/{TOKEN}"
        return server

    return start


def messages(server):
    return [json.loads(visit.body)["message"] for visit in server.visits]


def test_under_is_told_once_then_for_a_new_low_or_after_a_lapse(url):
    runs = Runs(url, under="200 EUR")
    prices = ["200", "199", "199", "199.50", "199", None, "199", "150", "210", "190"]
    assert [price for price in prices if runs.at(price)] == ["199", "150", "190"]
    assert runs() == runs.at("190") == []
    assert runs.at("100", availability="OutOfStock") == []
    assert runs.at("190") == ["under €200.00"]
    assert runs.at(None, availability="OutOfStock") == []
    assert runs.at("190") == ["under €200.00"]


def test_small_cuts_add_up_to_a_drop(sqlite_url):
    runs = Runs(sqlite_url, drop="10%")
    assert not any(runs.at(price) for price in ("90", "100", "95", None))
    assert runs.at("50", availability="OutOfStock") == []
    assert runs.at("90") == ["down 10% from €100.00"]
    assert runs.at("90") == runs.at("85") == runs.at("8", currency="GBP") == []


def test_a_change_is_any_sound_move_of_a_price_that_can_be_paid(url):
    runs = Runs(url, change="true")
    assert runs.at("100") == runs.at("100.00") == runs.at(None) == []
    assert runs.at("70", doubt="the page broke off") == runs.at("10") == []
    assert runs.at("60", availability="OutOfStock") == runs.at("100") == []
    assert [runs.at("110"), runs.at("109.99")] == [["up 10% from €100.00"], ["down from €110.00"]]
    assert runs.at("95", currency="GBP") == []


def test_small_moves_add_up_to_a_change(sqlite_url):
    runs = Runs(sqlite_url, change="5%")
    assert [p for p in ("100", "103", "97", "105", "101", "99") if runs.at(p)] == ["105", "99"]


def test_an_all_time_low_is_below_all_that_any_crawl_recorded(url):
    runs = Runs(url, all_time_low="true")
    assert runs.at("100") == runs.at("120") == runs.at("100") == []
    assert runs.at("50", doubt="it broke off") == runs.at("9") == []
    assert runs.at("60", availability="OutOfStock") == []
    assert runs.at("90") == ["lowest price yet, below €100.00"]
    assert runs.at("90") == runs.at("70", currency="GBP") == runs.at("90") == []
    record_offers(url, [seen(next(runs.days), "80")])
    assert runs.at("85") == runs.at("80") == []
    record_offers(url, [seen(next(runs.days), "75")])
    assert runs.at("75") == ["lowest price yet, below €80.00"]


@pytest.mark.parametrize(
    ("variant", "fitting", "others"),
    [
        (
            "M",
            ["m", "M / Blue", "Blue M", "Size: M", "M/Blue"],
            ["XM", "Mint", "L / Mint", "5 m", "M&S"],
        ),
        ("blue m", ["M / Blue", "Colour: Blue, Size: M"], ["M / Light Blue", "L / Blue", "M"]),
        ("Large", ["Large / Red"], ["X-Large", "Extra Large", "X Large"]),
        ("42", ["EU 42", "42 / Black"], ["42.5", "42,5", "42 2/3", "142"]),
        ("128GB", ["128 GB Black"], ["1128 GB", "256 GB"]),
        ("grun", ["S - Grün"], ["Hellgrün"]),
    ],
)
def test_a_variant_is_named_by_whole_options(variant, fitting, others):
    labels = [x for x in fitting + others if is_variant(seen(0, "5", variant=x), variant)]
    assert labels == fitting


def test_each_variant_has_its_own_watch_and_a_missing_one_is_named(sqlite_url):
    def page(on, **prices):
        return [
            seen(on, price, size, name="Kettle", variant=size) for size, price in prices.items()
        ]

    medium, large = (Runs(sqlite_url, variant=size, under="50") for size in "ML")
    assert medium(*page(0, M="60", XM="40", L="45")) == []
    assert large(*page(0, M="60", XM="40", L="45")) == ["under €50.00"]
    with pytest.raises(NoSuchVariant, match='"M": the results have "XM", "L"'):
        medium(*page(1, XM="40", L="45"))


def test_back_in_stock_needs_the_shop_to_say_both(sqlite_url):
    runs = Runs(sqlite_url, back_in_stock="yes")
    stock = ["InStock", "OutOfStock", None, "PreOrder", "InStock", None, "InStock"]
    news = [runs.at("5", availability=state) for state in stock]
    assert news == [[], [], [], [], ["back in stock"], [], []]


def test_accessories_noise_and_used_offers_are_no_deals_unasked(sqlite_url):
    others = [
        seen(0, "9", "A", name="Replacement filter for Acme Kettle"),
        seen(0, "9", "N", name="Acme Toaster"),
        seen(0, "9", "U", condition="used"),
    ]
    runs = Runs(sqlite_url, under="200")
    assert runs(*others) == []
    assert runs.notes[0] == "watching 0 of 3 offers"
    assert len(Runs(sqlite_url, under="201", used="true")(*others)) == 1
    assert len(Runs(sqlite_url, under="202", all_results="true")(*others)) == 2


def test_a_sibling_of_the_model_sets_off_no_alert(sqlite_url):
    runs = Runs(sqlite_url, query="acme k170", under="30 EUR")
    plain = seen(0, "40", "A", name="Acme K170 Kettle")
    names = ["Acme K170 Mini Kettle", "Acme K170S Kettle", "Acme K170 Kettle White"]
    siblings = [seen(0, "25", str(sku), name=name) for sku, name in enumerate(names)]
    assert runs(plain, *siblings) == []
    assert len(runs(seen(1, "29", "A", name=plain.name), *siblings)) == 1


def test_a_closing_quote_in_a_watch_is_no_inch_mark(sqlite_url):
    runs = Runs(sqlite_url, query="“acme phone 15”", under="200")
    assert runs.at("150", name="Acme Phone 15") == ["under €200.00"]


def test_a_limit_converts_other_currencies_and_a_bare_one_keeps_its_first(url):
    runs = Runs(url, {"GBP": Decimal("0.8")}, under="200")
    assert runs(seen(0, "250"), seen(0, "260", "K2"), seen(0, "170", "G", currency="GBP")) == []
    news = runs(seen(1, "152", "G", currency="GBP"), seen(1, "150", "X", currency=None))
    assert news == ["about €190.00, under €200.00"]
    assert "1 in an unknown currency can't be compared with €200.00" in runs.notes


def test_rates_that_move_and_a_shop_that_changes_currency_repeat_no_alert(sqlite_url):
    def run(on, rate, price="160", currency="GBP"):
        runs = Runs(sqlite_url, {"GBP": Decimal(rate)}, under="200 EUR")
        return bool(runs(seen(on, price, currency=currency)))

    told = [run(on, rate) for on, rate in enumerate(["0.79", "0.81", "0.79", "0.85"])]
    assert told == [False, True, False, False]
    assert [run(5, "0.85", "187", "EUR"), run(6, "0.85", "180", "EUR")] == [False, True]


def test_an_unsound_reading_sets_off_nothing_and_is_not_recorded(sqlite_url):
    runs = Runs(sqlite_url, drop="10%", under="90")
    assert runs.at("100") == runs.at("70", doubt="the page broke off") == []
    assert "1 left for the next run: the page broke off" in runs.notes
    assert runs.at("100") == runs.at("130", doubt="its page failed") == runs.at("100") == []
    assert len(dump(sqlite_url)["prices"]) == 1


def test_an_implausible_price_waits_for_a_later_run_to_confirm_it(url):
    runs = Runs(url, drop="10%")
    prices = ["129.99", "12.99", "129.99", "12.99", "1.29", "12999", "129.99", "30"]
    assert not any(runs.at(price) for price in prices)
    assert "€30.00 at shop waits for a later run to confirm it" in runs.notes
    assert runs(seen(len(prices) - 1, "30")) == []  # the same page, from the cache
    assert [row[3] for row in dump(url)["prices"]] == [Decimal("129.99")] * 2  # a gap parts them
    assert runs.at("29") == ["down 78% from €129.99"]


def test_a_first_price_far_below_its_rivals_waits_too(sqlite_url):
    def market(on):
        prices = {"a": "9.99", "b": "99", "c": "101"}
        return [
            seen(on, price, site=site, name="Acme K170 Kettle") for site, price in prices.items()
        ]

    runs = Runs(sqlite_url, under="50")
    assert [runs(*market(on)) for on in range(3)] == [[], ["under €50.00"], []]


def test_a_watched_address_that_shows_other_goods_has_lost_its_offer(sqlite_url):
    page = {"url": "https://shop.example/K1", "query": None}
    runs = Runs(sqlite_url, url=page["url"], under="150")
    assert runs.at("189", **page) == []
    for other in (
        {"name": "Pellin Bulb", "sku": "B", "url": "https://shop.example/bulb"},
        {"name": "Pellin Bulb", "sku": None},
        {"name": "Acme Kettle K1", "sku": "K1S", "url": "https://shop.example/small"},
    ):
        with pytest.raises(OtherGoods, match='"Acme Kettle K1" is gone'):
            runs.at("99", **page | other)
    assert runs.at("140", seller="Bo", **page) == ["under €150.00"]


def test_a_new_watch_starts_from_recent_history(sqlite_url):
    now = datetime.now(UTC)
    offers = [seen(0, "80", seen_at=now), seen(1, "80", "old news")]
    before = [seen(0, "100", seen_at=now - timedelta(days=2)), seen(0, "100", "old news")]
    record_offers(sqlite_url, before + offers)
    assert Runs(sqlite_url, drop="15%")(*offers) == ["down 20% from €100.00"]


def test_a_slower_run_with_an_older_page_does_not_rearm(sqlite_url):
    runs = Runs(sqlite_url, under="200")
    assert runs(seen(2, "190")) == ["under €200.00"]
    assert runs(seen(1, "210")) == runs(seen(3, "190")) == []


def test_a_failed_send_is_retried_for_that_target_only(url, webhook, caplog):
    caplog.set_level(logging.DEBUG)
    replies = [Reply("down", 500), "ok"]
    good, flaky = webhook(), webhook(lambda visit: replies.pop(0))
    runs = Runs(url, drop="10%", notify=[good.target, flaky.target])
    runs.at("100")
    with pytest.raises(SendError, match="500") as raised:
        runs.at("80")
    assert runs.at("100") == ["down 20% from €100.00"]
    assert runs.at("100") == []
    assert len(good.visits) == 1
    assert messages(flaky) == messages(good) * 2
    assert TOKEN not in f"{raised.value} {caplog.text} {dump(url)}"


def test_overlapping_runs_do_not_both_send(url, webhook):
    sending, finish = threading.Event(), threading.Event()
    hook = webhook(lambda visit: (sending.set(), finish.wait(30), "ok")[-1])
    first, second = (Runs(url, under="200", notify=hook.target) for _ in range(2))
    thread = threading.Thread(target=first.at, args=["150"])
    thread.start()
    assert sending.wait(30)
    assert second.at("150") == []
    finish.set()
    thread.join()
    assert second.at("150") == []
    assert len(hook.visits) == 1


def test_the_claim_of_a_killed_run_runs_out(sqlite_url, monkeypatch):
    runs = Runs(sqlite_url, under="200")
    runs.watcher.observe([], record_offers(sqlite_url, [seen(0, "150")]))
    monkeypatch.setattr(outbox, "CLAIM", timedelta(seconds=-1))
    never_finished = outbox.claimed(sqlite_url, [dump(sqlite_url)["alerts"][0][0]], list)
    assert len(never_finished.__enter__()) == 1
    assert runs() == ["under €200.00"]


@pytest.mark.parametrize(("number", "sent", "links"), [(100, 1, 100), (400, 1, 0), (800, 2, 0)])
def test_a_sale_goes_cheapest_first_in_the_fewest_messages(
    sqlite_url, webhook, number, sent, links
):
    hook = webhook()
    offers = [seen(0, str(1000 - n), f"K{n}", name=f"Acme Steel Kettle {n}") for n in range(number)]
    assert len(Runs(sqlite_url, under="5000", notify=hook.target)(*offers)) == number
    received = "\n".join(messages(hook))
    assert (len(hook.visits), received.count("https://")) == (sent, links)
    assert re.findall(r"Kettle (\d+): under", received) == [str(n) for n in range(number)][::-1]


def test_shop_text_stays_text(sqlite_url, webhook):
    hook = webhook()
    runs = Runs(sqlite_url, under="200", notify=f"{hook.target}?format=html")
    runs.at("5", name="Kettle <img src=x>\x1b[2J\0\n@everyone")
    (message,) = messages(hook)
    assert "&lt;img" in message
    assert not any(raw in message for raw in ("<img", "\x1b", "\0", "@everyone"))


@pytest.mark.parametrize(
    ("query", "name", "is_told"),
    [
        ("acme k100", "Acme K1000 Kettle", False),
        ("acme k100", "Acme K 100 1.7L Kettle", True),
        ("rtx 4070", "Acme RTX4070 Ventus", True),
        ("rtx 4070", "Acme RTX4060 Ventus", False),
    ],
)
def test_a_model_number_counts_whole_however_it_is_spaced(sqlite_url, query, name, is_told):
    assert bool(Runs(sqlite_url, query=query, under="200").at("90", name=name)) == is_told


def test_an_alert_says_when_a_repair_read_its_price(sqlite_url):
    [news] = Runs(sqlite_url, under="200").at("90", repaired=True)
    assert "automatic repair" in news


@pytest.mark.parametrize("lines", [1, 2, 4, 10])
@pytest.mark.parametrize("has_title", [True, False])
@pytest.mark.parametrize("length", [70, 5_000])
def test_no_alert_is_cut_to_a_services_lines_or_length(
    sqlite_url, monkeypatch, lines, has_title, length
):
    bodies = []

    class Cramped(NotifyBase):
        body_max_line_count, body_maxlen, title_maxlen = lines, length, 250 * has_title
        request_rate_per_sec, overflow_mode = 0, "truncate"

        def send(self, body, **options):
            bodies.append(body)
            return True

        def url(self, **options):
            return "cramped://"

    monkeypatch.setattr(notifications, "_service", lambda target: Cramped())
    offers = [seen(0, "150", f"K{n}") for n in range(6)]
    assert len(Runs(sqlite_url, under="200", notify="cramped://")(*offers)) == 6
    received = "".join("".join(bodies).split())
    assert all(offer.url in received for offer in offers)
    assert received.count("under€200.00") == received.count("€150.00atshop") == 6
    assert max(map(len, bodies)) <= length


def test_kodi_gets_every_alert_whole_in_its_two_lines(sqlite_url, serve, monkeypatch):
    monkeypatch.setattr(NotifyBase, "throttle", lambda *args, **options: None)
    kodi = serve({"/jsonrpc": "ok"})
    runs = Runs(sqlite_url, under="200", notify=f"kodi://127.0.0.1:{kodi.server_port}")
    runs(*(seen(0, "150", f"K{n}") for n in range(3)))
    shown = [json.loads(visit.body)["params"]["message"] for visit in kodi.visits]
    assert sorted(text.rpartition(" | ")[2] for text in shown) == [
        f"https://shop.example/K{n}" for n in range(3)
    ]


def test_no_library_logs_a_target_while_it_is_sent_to(sqlite_url, webhook, caplog):
    caplog.set_level(logging.DEBUG)
    hook = webhook(lambda visit: logging.getLogger("oauthlib").warning(visit.path) or "ok")
    assert Runs(sqlite_url, under="200", notify=hook.target).at("150")
    logging.getLogger("oauthlib").warning("afterwards")
    assert (TOKEN in caplog.text, "afterwards" in caplog.text) == (False, True)
