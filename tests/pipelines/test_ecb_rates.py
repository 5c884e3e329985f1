import io
import json
import os
import time
import zipfile
from datetime import date
from decimal import Decimal

import pytest

from sitespiders import limits
from sitespiders.comparison.exchange_rates import Rates, load_bundled_rates, parse_bank_rates
from sitespiders.outcomes import SiteOutcome, Status
from sitespiders.pipelines import ecb_rates
from sitespiders.runner.configuration import load_settings
from tests.comparison.market import offer
from tests.crawls import ask, listing, shop
from tests.loopback import Reply

XML = """<?xml version="1.0" encoding="UTF-8"?>
<g:Envelope xmlns:g="urn:envelope" xmlns="urn:rates"><Cube>
<Cube time='2099-01-30'><Cube currency='USD' rate='2'/><Cube currency='GBP' rate='0.5'/></Cube>
<Cube time='2099-01-29'><Cube currency='USD' rate='3'/><Cube currency='RUB' rate='90'/></Cube>
</Cube></g:Envelope>"""
DAILY_CSV = "Date, USD, GBP, \n30 January 2099, 2, 0.5, \n"
HISTORY_CSV = "Date,USD,RUB,GBP,\n2099-01-30,2,N/A,0.5,\n2099-01-29,3,90,0.6,\n"
OFFERS = [offer("a", currency="USD"), offer("b", currency="GBP")]


def zipped(text):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("eurofxref.csv", text)
    return packed.getvalue()


def refresh(public="", offers=OFFERS, **settings):
    outcomes = [SiteOutcome(site=site, status=Status.OK, is_public=site in public) for site in "ab"]
    rates, warnings = ecb_rates.refresh_rates(Rates(), load_settings(settings), offers, outcomes)
    return rates.get("USD").day, warnings


@pytest.mark.parametrize("body", [XML.encode(), DAILY_CSV.encode(), zipped(HISTORY_CSV)])
def test_the_banks_formats_give_its_latest_day_and_no_start_of_them_a_wrong_rate(body):
    bank = parse_bank_rates(body)
    assert (bank.day, bank.per_euro) == (
        date(2099, 1, 30),
        {"EUR": 1, "USD": 2, "GBP": Decimal("0.5")},
    )
    for length in range(len(body)):
        try:
            assert parse_bank_rates(body[:length]) == bank
        except ValueError:
            continue


def test_only_public_shops_in_several_currencies_ask_the_bank_and_only_daily(
    serve, monkeypatch, tmp_path
):
    bank = serve({"/rates": XML})
    monkeypatch.setattr(ecb_rates, "ECB_URL", f"{bank.url}/rates")
    bundled, fresh = (load_bundled_rates().day, []), (date(2099, 1, 30), [])
    assert refresh() == refresh("a") == refresh("ab", RATES_URL="") == bundled
    assert refresh("ab", OFFERS[:1], RATES_URL=f"{bank.url}/rates") == bundled
    assert bank.visits == []
    assert refresh("ab") == refresh("ab") == refresh() == fresh
    assert len(bank.visits) == 1

    bank.routes["/rates"] = Reply("", 503)
    yesterday = time.time() - 25 * 60 * 60
    os.utime(next(tmp_path.rglob("*.tried")), (yesterday, yesterday))
    day, (warning,) = refresh("ab")
    assert (day, "could not be refreshed" in warning) == (fresh[0], True)
    assert (refresh("ab"), len(bank.visits)) == (fresh, 2)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [("<html>Sign in</html>", "no rates"), (lambda visit: time.sleep(1) or XML, "no answer")],
)
def test_a_failed_download_falls_back_on_the_bundled_rates(serve, monkeypatch, reply, cause):
    monkeypatch.setattr(limits, "RATES_TIMEOUT_SECONDS", 0.2 if callable(reply) else 10)
    day, (warning,) = refresh(RATES_URL=f"{serve({'/': reply}).url}/?key=hunter2")
    assert (day, cause in warning, "hunter2" in warning) == (load_bundled_rates().day, True, False)


def test_a_loopback_shop_is_not_public(serve):
    assert not ask(shop(serve({"/search": listing("a")}))).outcome.is_public


def test_compare_downloads_from_rates_url(cli, serve, tmp_path):
    bank = serve({"/rates": XML})
    row = {"url": "https://a.example/1", "name": "Lamp", "price": "10", "currency": "GBP"}
    (tmp_path / "o.jl").write_text(json.dumps(row))
    options = ["-s", f"RATES_URL={bank.url}/rates", "-s", "COMPARE_CURRENCY=USD"]
    shown = cli("compare", "o.jl", *options).stdout
    assert "$40.00" in shown
    assert "ECB rates of 30 Jan 2099" in shown


def test_a_watch_converts_at_the_downloaded_rates(cli, serve, tmp_path):
    bank, store = serve({"/rates": XML}), serve({"/search": listing("kettle")})
    (tmp_path / "a.json").write_text(json.dumps(shop(store, CURRENCY="USD", DELAY=0)))
    (tmp_path / "w.yaml").write_text("watches: [{query: kettle, sites: a.json, under: 3 GBP}]")
    assert "under £3" in cli("watch", "w.yaml", "-s", f"RATES_URL={bank.url}/rates").stdout
