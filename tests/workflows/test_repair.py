import json
import subprocess
import sys
import zipfile
from decimal import Decimal

import pytest

from sitespiders.outcomes import Status
from tests.crawls import SETTINGS, ask
from tests.workflows.shops import CARD, REDESIGNED, STOCK, WALL, cards, page

PRICES = {name: Decimal(price) for name, price in STOCK}


def test_a_repair_is_shown_then_written_with_the_users_own_lines(learnt, command):
    own = "    # what we sort by\n    colour: {css: .colour, filter: [{prefix: 'in '}]}  # mine\n"
    before = learnt.file.read_text() + own + "\nDELAY:   0   # they asked us to\n"
    learnt.file.write_text(before)
    assert "Nothing to repair" in command("repair", "shop", "--write").out

    learnt.card = REDESIGNED
    shown = command("repair", "shop")
    assert (shown.code, learnt.file.read_text()) == (0, before)
    for part in ("-    ROWS: {css: .card}", "+    ROWS:", "Before: 0 rows", "After: 6 rows"):
        assert part in shown.out

    assert command("repair", "shop", "--write").code == 0
    for kept in ("# what we sort by\n", "  # mine\n", "\nDELAY:   0   # they asked us to\n"):
        assert kept in learnt.file.read_text()
    result = ask(learnt.file)
    assert result.outcome.status == Status.OK
    assert {offer.name: offer.price for offer in result.offers} == PRICES
    assert {offer.extra["colour"] for offer in result.offers} == {"in Red", "in Blue"}
    assert command("verify", "--live").code == 0


def test_a_field_that_is_gone_for_good_is_not_called_repaired(learnt, command):
    learnt.card = CARD.replace('<img src="/i/{n}.jpg">', "")
    result = command("repair", "shop", "--write")
    assert (result.code, "image has gone empty" in result.err) == (1, True)


def test_a_saved_page_serves_too(learnt, command, tmp_path):
    (tmp_path / "today.html").write_text(page(cards(card=REDESIGNED)), encoding="utf-8")
    learnt.server.visits.clear()
    assert "After: 9 rows" in command("repair", "shop", tmp_path / "today.html", "--write").out
    assert (command("verify").code, learnt.server.visits) == (0, [])


@pytest.mark.parametrize(
    ("answer", "cause"), [(WALL, "bot wall"), (page("<p>No results found.</p>"), "no results")]
)
def test_a_wall_or_an_empty_search_is_refused(learnt, command, answer, cause):
    before = learnt.file.read_text()
    learnt.server.routes["/search"] = answer
    result = command("repair", "shop", "--write")
    assert (result.code, learnt.file.read_text()) == (1, before)
    assert cause in result.err


def test_drift_shows_in_the_summary_the_stats_and_the_report(learnt, cli, tmp_path):
    assert ask(learnt.file, "aldra").outcome.status == Status.OK
    learnt.card = CARD.replace("<img src", "<img data-lazy")
    assert ask(learnt.file).stats["sites/shop/status"] == "layout changed"
    result = cli("search", "kettle", "--report", "report.json", "-s", "DOWNLOAD_DELAY=0")
    assert "layout changed: 1 page: image has gone empty" in result.stderr
    assert (
        json.loads((tmp_path / "report.json").read_text())["sites"][0]["status"] == "layout changed"
    )


def test_prices_that_leapt_against_the_sample_are_left_out_on_every_page(learnt):
    learnt.card = CARD.replace("£{price}", "£1.{price:.2}")
    result = ask(learnt.file)
    assert result.outcome.status == Status.LAYOUT_CHANGED
    assert {offer.name: offer.price for offer in result.offers} == dict.fromkeys(PRICES)


def test_auto_repair_is_opt_in_marks_its_offers_and_writes_nothing(learnt):
    before, on = learnt.file.read_text(), {"AUTO_REPAIR": "1"}
    assert not any(offer.repaired for offer in ask(learnt.file, settings=on).offers)
    learnt.card = REDESIGNED.replace('<img src="/i/{n}.jpg">', "")
    assert ask(learnt.file).outcome.status == Status.LAYOUT_CHANGED

    result = ask(learnt.file, settings=on)
    assert {offer.name: offer.price for offer in result.offers} == PRICES
    assert all(offer.repaired and offer.query == "kettle" for offer in result.offers)
    assert "repaired for this run" in result.outcome.cause
    assert result.outcome.whole_queries == []
    assert learnt.file.read_text() == before

    learnt.server.routes["/search"] = page("<p>Gift cards from £10.00 or £25.00</p>")
    result = ask(learnt.file, settings=on)
    assert (result.offers, result.outcome.status) == ([], Status.LAYOUT_CHANGED)


def test_drift_is_noticed_from_a_zipped_egg_without_the_learner(learnt, folder, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.egg", "w") as egg:
        for file in folder.rglob("*"):
            egg.write(file, "descriptions" / file.relative_to(folder))
    learnt.card = CARD.replace("h2", "h3")
    script = f"""
import sys, zipfile
from sitespiders.runner.crawl import crawl
site = zipfile.Path({str(tmp_path / "a.egg")!r}) / "descriptions" / "shop.yaml"
print(crawl("site", {SETTINGS!r}, query="kettle", sites=[site]).outcomes[0].cause)
print("sitespiders.learning.listing" in sys.modules)
"""
    printed = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert printed.stdout.splitlines() == ["2 pages: name has gone empty", "False"]
