"""The real command line against real shop software. `make test-shop` runs this."""

import json
import os
import sqlite3
import subprocess
from collections import Counter
from contextlib import closing
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace

import pytest

BRINDLES = {f"Brindle Mug No. {number}": 6 + Decimal(number) / 4 for number in range(1, 44)}
MUGS = BRINDLES | {"Speckled Mug": 5}
KETTLES = {
    "Fenwold Steel Kettle 1.7 L": 36,
    "Hale & Daughter's Copper Kettle": 1249,
    "Tarn Glass Kettle": 22,
    "Orrin Travel Kettle": Decimal("18.50"),
    "Canteen Kettle 20 L": None,
}
VARIANTS = {"Aldous Pouring Kettle, Black": 41, "Aldous Pouring Kettle, Brass": 58}
SIGN_IN = """SESSION:
  - url: /accounts/login/
    form: {css: "form#login_form"}
    fields: {login-username: buyer@trade.example, login-password: "{secret:password}"}
    expect: {css: "#logout_link"}
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("oscar")
    python = Path(os.environ.get("SHOP_VENV", ".venv-shop")) / "bin" / "python"
    command = [python, Path(__file__).with_name("oscar_site.py"), "0", folder]
    log = folder / "log"
    with log.open("w") as errors:
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True)
    with process:
        try:
            url = process.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:"), log.read_text()
            yield SimpleNamespace(url=url, database=folder / "shop.sqlite", log=log, learnt=None)
        finally:
            process.terminate()


@pytest.fixture
def run(cli, tmp_path):
    """Run a command with no delay, and give what it printed and the offers of its feed."""

    def run_command(*args, env=None):
        feed = ["-O", "offers.jsonl"] if args[0] == "crawl" else []
        done = cli(*args, *feed, "-s", "DOWNLOAD_DELAY=0", env=env, timeout=300)
        assert "Traceback" not in done.stderr, done.stderr
        lines = (
            (tmp_path / feed[1]).read_text().splitlines() if feed and not done.returncode else []
        )
        done.offers = list(map(json.loads, lines))
        return done

    return run_command


@pytest.fixture
def describe(shop, run, tmp_path):
    """Write what `learn` makes of the home page, with further keys."""
    file = tmp_path / "descriptions" / "oscar.yaml"
    if not shop.learnt:
        done = run("learn", shop.url, "--query", "mug", "--name", "oscar")
        assert (done.returncode, "(sure)" in done.stdout) == (0, True), done.stdout + done.stderr
        shop.learnt = file.read_text()
    file.parent.mkdir(exist_ok=True)
    return lambda keys="": file.write_text(shop.learnt + keys)


def prices(offers):
    assert max(Counter(offer["name"] for offer in offers).values()) == 1
    return {offer["name"]: offer["price"] and Decimal(offer["price"]) for offer in offers}


def set_price(shop, title, price):
    product = "SELECT id FROM catalogue_product WHERE title = ?"
    update = f"UPDATE partner_stockrecord SET price = ? WHERE product_id = ({product})"
    with closing(sqlite3.connect(shop.database)) as database, database:
        assert database.execute(update, (str(price), title)).rowcount == 1


def test_the_learnt_search_reads_all_its_pages(run, describe):
    describe()
    done = run("crawl", "site", "-a", "query=mug")
    assert prices(done.offers) == MUGS
    assert Counter(offer["availability"] for offer in done.offers) == {
        "InStock": 40,
        "OutOfStock": 4,
    }
    assert "3 pages" in done.stderr and "partial" not in done.stderr


def test_a_product_that_the_shops_own_paging_skips_is_admitted(run, describe):
    """Of 43 results, its search backend gives the 40th twice and the last not at all."""
    describe()
    done = run("crawl", "site", "-a", "query=brindle")
    assert prices(done.offers).items() < BRINDLES.items()
    assert "partial: the shop states 43 results, but 42 were read" in done.stderr


def test_other_queries_give_whole_names_or_nothing(run, describe):
    describe()
    assert prices(run("crawl", "site", "-a", "query=kettle").offers).items() >= KETTLES.items()
    assert "no results" in run("crawl", "site", "-a", "query=sofa").stderr
    assert "£1,249.00" in run("search", "copper kettle").stdout


def test_a_crawl_of_the_catalogue_gives_each_product_once(shop, run):
    start = f"urls={shop.url}/catalogue/"
    done = run("crawl", "product", "-a", start, "-a", "depth=4", "-a", "exclude=facets|/category/")
    assert prices(done.offers) == MUGS | KETTLES | VARIANTS
    assert not [offer for offer in done.offers if "review" in offer["url"]]
    assert "/reviews/add/" in shop.log.read_text()


def test_the_home_page_leads_to_the_sitemap(shop, run):
    done = run("crawl", "product", "-a", f"urls={shop.url}/")
    assert prices(done.offers) == MUGS | KETTLES | VARIANTS


def test_a_changed_price_sets_off_one_alert_for_each_watch(shop, run, describe, tmp_path):
    describe()
    title, page = (
        "Fenwold Steel Kettle 1.7 L",
        f"{shop.url}/catalogue/fenwold-steel-kettle-17-l_45/",
    )
    watches = [{"query": "fenwold kettle", "drop": "10%"}, {"url": page, "under": "30 GBP"}]
    (tmp_path / "watches.yaml").write_text(json.dumps({"watches": watches}))
    before = run("watch", "watches.yaml")
    set_price(shop, title, 29)
    try:
        after, again = run("watch", "watches.yaml", "--fresh"), run("watch", "watches.yaml")
    finally:
        set_price(shop, title, KETTLES[title])
    assert [done.returncode for done in (before, after, again)] == [0, 0, 0], before.stderr
    assert (before.stdout, again.stdout, after.stdout.count(page)) == ("", "", 2)
    assert "29.00" in after.stdout


def test_signing_in_through_the_form_gives_trade_prices(shop, run, describe):
    describe(SIGN_IN)
    search = "crawl", "site", "-a", "query=mug", "-L", "DEBUG"
    done = run(*search, env={"SITESPIDERS_OSCAR_PASSWORD": "marmalade-47"})
    assert prices(done.offers) == {name: price * Decimal("0.8") for name, price in MUGS.items()}
    assert "marmalade" not in done.stderr

    refused = run(*search, env={"SITESPIDERS_OSCAR_PASSWORD": "strawberry-1"})
    assert (refused.returncode, "SITESPIDERS_OSCAR_PASSWORD" in refused.stderr) == (1, True)
    assert shop.log.read_text().count("POST /accounts/login/") == 2

    describe()
    assert prices(run(*search).offers) == MUGS
