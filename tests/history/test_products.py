"""Products keep their ids and their prices from run to run."""

import json
from dataclasses import replace

import pytest

from sitespiders.comparison.matching import load_overrides
from sitespiders.comparison.report.data import as_data
from sitespiders.comparison.report.html import render_report
from sitespiders.history.products import update_products
from sitespiders.history.store import load_price_histories
from sitespiders.pipelines.report import compare_offers
from sitespiders.runner.configuration import load_settings
from tests.history.samples import read_whole, record_offers, seen
from tests.history.test_migration import restore

KETTLE = "Brewick K170 Jug Kettle"


def at(site, on, price, name=KETTLE, **fields):
    url = f"https://{site}.example/1"
    return seen(on, price, **{"sku": None, "site": site, "name": name, "url": url} | fields)


@pytest.fixture
def run(tmp_path):
    """`run(url, offers...)` is one search, and gives its products by the sites that they have."""

    def run(url, *offers, record=True, **matches):
        entries = {key: [[f"https://{s}.example/1" for s in v]] for key, v in matches.items()}
        (tmp_path / "m.yaml").write_text(json.dumps(entries))
        if record:
            record_offers(url, offers)
        settings = load_settings({"HISTORY_URL": url, "MATCH_FILE": str(tmp_path / "m.yaml")})
        comparison = compare_offers(offers, [], settings)
        assert comparison.warnings == []
        run.html = render_report(comparison)
        products = as_data(comparison)["products"]
        return {"".join(sorted(o["site"] for o in p["offers"])): p for p in products}

    return run


def lowest(product):
    return product["lowest"]["site"], product["lowest"]["price"]


@pytest.mark.parametrize("record", [True, False])
def test_the_id_outlasts_every_offer_and_title(url, run, record):
    first = run(url, at("a", 0, "25", gtin="4006381333931"), at("b", 0, "30"), record=record)["ab"]
    second = run(url, at("b", 1, "29", f"{KETTLE}, Steel"), record=record)["b"]
    third = run(url, at("c", 2, "32", "BREWICK K-170 kettle"), record=record)["c"]
    assert first["id"] == second["id"] == third["id"]
    if record:
        assert lowest(third) == ("a", "25")
        prices = {own["site"]: [x["price"] for x in own["prices"]] for own in third["history"]}
        assert prices == {"a": ["25"], "b": ["30", "29"], "c": ["32"]}
        assert "Lowest seen: €25.00 at a on 1 Mar 2026" in run.html


def test_a_merge_keeps_both_ids_and_undoing_it_gives_them_back(url, run):
    def offers(on):
        return at("a", on, "30"), at("b", on, "22", "Théière"), at("c", on, "24", "Théière")

    one = run(url, offers(0)[0])["a"]["id"]
    other = run(url, *offers(1))["bc"]["id"]
    merged = run(url, *offers(2), same="abc")["abc"]
    assert (merged["id"], merged["former_ids"], lowest(merged)) == (one, [other], ("b", "22"))
    found = load_price_histories(url, other)
    assert [history.offer.product_id for history in found] == [one] * 3
    alone = run(url, offers(3)[0])["a"]
    assert (alone["id"], alone["former_ids"], lowest(alone)) == (one, [], ("a", "30"))
    assert run(url, *offers(4))["bc"]["id"] == other


@pytest.mark.parametrize("is_listed", [True, False])
def test_a_corrected_match_takes_its_prices_along(url, run, is_listed):
    def offers(on):
        return at("w", on, "20"), at("a", on, "30"), at("b", on, "31")

    before = run(url, *offers(0))["abw"]
    after = run(url, *offers(1)[not is_listed :], same="ab", different="aw")["ab"]
    assert (after["id"], lowest(after)) == (before["id"], ("a", "30"))
    assert {own["site"] for own in after["history"]} == {"a", "b"}
    assert {x.offer.site for x in load_price_histories(url, before["id"])} == {"a", "b"}


def test_an_absent_sibling_leaves_when_a_title_tells_it_apart(sqlite_url, run):
    name = "Norvane Pebble P3 Portable SSD"
    assert "ab" in run(sqlite_url, at("a", 0, "90", name), at("b", 0, "60", f"{name} 1TB"))
    after = run(sqlite_url, at("a", 1, "90", f"{name} 2TB"), at("c", 1, "95", f"{name} 2TB"))["ac"]
    assert lowest(after) == ("a", "90")


def test_the_lowest_price_is_one_that_could_be_paid(sqlite_url, run):
    unsound = at("b", 0, "20", availability="OutOfStock"), at("c", 0, "21", condition="used")
    record_offers(sqlite_url, [*unsound, at("d", 0, "3"), at("e", 0, "28"), at("a", 0, "35")])
    product = run(sqlite_url, at("a", 1, "30"))["a"]
    assert (len(product["history"]), lowest(product)) == (5, ("e", "28"))
    assert "all-time low" not in run.html


def test_without_history_a_product_has_this_runs_prices(run):
    product = run("", at("a", 0, "30"), at("b", 0, "25"), record=False)["ab"]
    assert (len(product["history"]), lowest(product)) == (2, ("b", "25"))


def test_history_obeys_a_correction_as_the_next_search_will(sqlite_url, run, tmp_path):
    listed = at("a", 0, "30", f"SALE {KETTLE}"), at("c", 0, "26", "Brewick K170 Kettle Rapid Boil")
    before = run(sqlite_url, *listed, at("b", 0, "22", "BREWICK K-170 kettle"))["abc"]["id"]
    for on in (1, 2):
        record_offers(
            sqlite_url, [at("b", on, "9", "Toaster", sku="T")], read_whole("kettle", site="b")
        )
    path = tmp_path / "m.yaml"
    path.write_text("different: [[https://a.example/1, https://b.example/1]]")
    identities = [x.offer.identity for x in load_price_histories(sqlite_url, before)]
    for _ in range(2):
        update_products(sqlite_url, identities, load_overrides(path))
        assert {x.offer.site for x in load_price_histories(sqlite_url, before)} == {"a", "c"}


def test_history_groups_a_released_store(url, cli, run):
    restore(url)
    shown = cli("history", "-O", "-:json", "-s", f"HISTORY_URL={url}")
    rows = json.loads(shown.stdout)
    assert all(row["product_id"] for row in rows)
    row = next(row for row in rows if row["name"] == "Desk Lamp")
    today = replace(at("z", 0, row["high"], "Desk Lamp"), currency=row["currency"], query="lamp")
    assert run(url, today)["z"]["id"] == row["product_id"]
