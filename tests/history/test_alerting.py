import json
import logging
import threading
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from sitespiders.history.alerts import outbox
from sitespiders.history.alerts.notifications import SendError
from sitespiders.history.alerts.watch_list import Watch
from sitespiders.history.alerts.watcher import Watcher
from sitespiders.history.store import record_offers
from tests.history.samples import dump, seen
from tests.loopback import Reply

TOKEN = "hook-t0ken"


class Runs:
    """`runs(offers...)` is one run of a watch, and gives the news that it printed."""

    def __init__(self, url, **keys):
        self.watcher = Watcher(Watch.model_validate({"query": "kettle"} | keys), url)
        self.days = count()

    def __call__(self, *offers):
        self.notes = self.watcher.observe(offers)
        alerts = [each for target in self.watcher.targets for each in self.watcher.deliver(target)]
        return [alert.splitlines()[0].partition(": ")[2] for alert in alerts]

    def at(self, price, **fields):
        return self(seen(next(self.days), price, **fields))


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


def test_small_cuts_add_up_to_a_drop(sqlite_url):
    runs = Runs(sqlite_url, drop="10%")
    assert not any(runs.at(price) for price in ("90", "100", "95", None))
    assert runs.at("50", availability="OutOfStock") == []
    assert runs.at("90") == ["down 10% from €100.00"]
    assert runs.at("90") == runs.at("85") == runs.at("8", currency="GBP") == []


def test_back_in_stock_needs_the_shop_to_say_both(sqlite_url):
    runs = Runs(sqlite_url, back_in_stock="yes")
    stock = ["InStock", "OutOfStock", None, "PreOrder", "InStock", None, "InStock"]
    news = [runs.at("5", availability=each) for each in stock]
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


def test_a_limit_is_never_compared_with_another_currency(sqlite_url):
    pounds = seen(0, "190", "G", currency="GBP")
    runs = Runs(sqlite_url, under="200")
    assert runs(seen(0, "250"), seen(0, "260", "K2"), pounds) == []
    assert runs(pounds, seen(1, "1", "X", currency=None)) == []
    assert "1 in GBP can't be compared with €200.00" in runs.notes
    assert Runs(sqlite_url, under="£200")(seen(0, "100"), pounds) == ["under £200.00"]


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
    runs.watcher.observe([seen(0, "150")])
    monkeypatch.setattr(outbox, "CLAIM", timedelta(seconds=-1))
    never_finished = outbox.claimed(sqlite_url, [dump(sqlite_url)["alerts"][0][0]], len)
    assert len(never_finished.__enter__()) == 1
    assert runs() == ["under €200.00"]


def test_alerts_go_together_cheapest_first_in_messages_that_the_service_takes(sqlite_url, webhook):
    hook = webhook()
    offers = [seen(0, str(200 - n), f"K{n}", name=f"Kettle {n} {'x' * 150}") for n in range(150)]
    assert len(Runs(sqlite_url, under="500", notify=hook.target)(*offers)) == 150
    assert 1 < len(hook.visits) < 5
    assert messages(hook)[0].startswith("Kettle 149 ")
    assert "".join(messages(hook)).count("under €500.00") == 150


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
